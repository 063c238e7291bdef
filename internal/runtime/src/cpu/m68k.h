/* What the runtime needs to know about the 68000. */
#define ONLY_SHORT_DIVISION
#define WORD_ALIGNMENT 2

#define LINUX
enum { SYS_READ = 3, SYS_WRITE = 4, SYS_EXIT_GROUP = 247, SYS_MMAP = 192, MAP_ANONYMOUS = 0x20 };
