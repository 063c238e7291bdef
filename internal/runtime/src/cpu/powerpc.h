/* What the runtime needs to know about PowerPC. */
#define HARDWARE_FMA

#define LINUX
enum { SYS_READ = 3, SYS_WRITE = 4, SYS_EXIT_GROUP = 234, SYS_MMAP = 192, MAP_ANONYMOUS = 0x20 };

/* The distance from the thread pointer to thread-local data of that alignment. */
#define THREAD_DATA_OFFSET(alignment) (-0x7000)
