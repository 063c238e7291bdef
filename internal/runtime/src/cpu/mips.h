/* What the runtime needs to know about MIPS. */
#define LINUX
enum { SYS_READ = 4003, SYS_WRITE = 4004, SYS_EXIT_GROUP = 4246, SYS_MMAP = 4210, MAP_ANONYMOUS = 0x800 };

/* The distance from the thread pointer to thread-local data of that alignment. */
#define THREAD_DATA_OFFSET(alignment) (-0x7000)
