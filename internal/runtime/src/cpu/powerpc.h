/* What the runtime needs to know about PowerPC. */
#define HARDWARE_FMA

/*
 * clang's va_arg takes one register for a long double, which is two doubles and
 * is never split between the last register and the stack. This gives the larger.
 */
#define TAKE_LONG_DOUBLE(list) ({                              \
	if ((list)->fpr == 7)                                  \
		(list)->fpr = 8;                               \
	double larger = __builtin_va_arg(list, double);        \
	(void)__builtin_va_arg(list, double);                  \
	larger;                                                \
})

#define LINUX
enum { SYS_READ = 3, SYS_WRITE = 4, SYS_EXIT_GROUP = 234, SYS_MMAP = 192, MAP_ANONYMOUS = 0x20 };

/* The distance from the thread pointer to thread-local data of that alignment. */
#define THREAD_DATA_OFFSET(alignment) (-0x7000)
