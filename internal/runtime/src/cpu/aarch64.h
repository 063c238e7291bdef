/* What the runtime needs to know about AArch64. */
#define HARDWARE_SQRT
#define HARDWARE_FMA
#define HALF_IN_FLOAT_REGISTER

#define LINUX
enum { SYS_READ = 63, SYS_WRITE = 64, SYS_EXIT_GROUP = 94, SYS_MMAP = 222, MAP_ANONYMOUS = 0x20 };

/* The distance from the thread pointer to thread-local data of that alignment. */
#define THREAD_DATA_OFFSET(alignment) MAX(16, alignment)
