/* The defaults of the hooks for files, clocks and commands, and POSIX's names for them. */
#include "system.h"
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef LINUX

enum { WORKING_DIRECTORY = -100 };

static NOINLINE long call(long number, long a, long b, long c, long d)
{
	return __cmodel_syscall(a, b, c, d, 0, 0, number);
}

int _open(const char *path, int flags, int permissions)
{
	return call(SYS_OPENAT, WORKING_DIRECTORY, (long)path, flags, permissions);
}

int _close(int descriptor) { return call(SYS_CLOSE, descriptor, 0, 0, 0); }
long _lseek(int descriptor, long offset, int from) { return call(SYS_LSEEK, descriptor, offset, from, 0); }
int _unlink(const char *path) { return call(SYS_UNLINKAT, WORKING_DIRECTORY, (long)path, 0, 0); }

int _rename(const char *from, const char *to)
{
	return call(SYS_RENAMEAT, WORKING_DIRECTORY, (long)from, WORKING_DIRECTORY, (long)to);
}

int _clock_gettime(int clock, struct timespec *now) { return call(SYS_CLOCK_GETTIME, clock, (long)now, 0, 0); }

int _nanosleep(const struct timespec *span, struct timespec *left)
{
	return call(SYS_NANOSLEEP, (long)span, (long)left, 0, 0);
}

int _system(const char *command)
{
	enum { NOT_FOUND = 127 };
	if (!command)
		return 1;
	long child = call(SYS_CLONE, CHILD_SIGNAL, 0, 0, 0), result;
	if (child < 0)
		return child;
	if (child == 0) {
		const char *arguments[] = {"sh", "-c", "--", command, NULL};
		call(SYS_EXECVE, (long)"/bin/sh", (long)arguments, (long)__cmodel_environment, 0);
		call(SYS_EXIT_GROUP, NOT_FOUND, 0, 0, 0);
	}
	int status;
	while ((result = call(SYS_WAIT4, child, (long)&status, 0, 0)) == -EINTR) {
	}
	return result < 0 ? result : status;
}

#else

/* _open, _close and _lseek are machine code. */
int _unlink(const char *path) { return -ENOSYS; }
int _rename(const char *from, const char *to) { return -ENOSYS; }
int _clock_gettime(int clock, struct timespec *now) { return -ENOSYS; }
int _nanosleep(const struct timespec *span, struct timespec *left) { return -ENOSYS; }
int _system(const char *command) { return command ? -ENOSYS : 0; }

#endif

int open(const char *path, int flags, ...)
{
	va_list args;
	va_start(args, flags);
	int permissions = flags & O_CREAT ? va_arg(args, int) : 0;
	va_end(args);
	return with_errno(_open(path, flags, permissions));
}

int close(int descriptor) { return with_errno(_close(descriptor)); }
off_t lseek(int descriptor, off_t offset, int from) { return with_errno(_lseek(descriptor, offset, from)); }
int unlink(const char *path) { return with_errno(_unlink(path)); }
int system(const char *command) { return with_errno(_system(command)); }

/* Unlike unlink, it takes an empty directory too. */
int remove(const char *path)
{
	int result = _unlink(path);
#ifdef LINUX
	enum { REMOVE_DIRECTORY = 0x200 };
	if (result == -EISDIR && __cmodel_on_linux())
		result = call(SYS_UNLINKAT, WORKING_DIRECTORY, (long)path, REMOVE_DIRECTORY, 0);
#endif
	return with_errno(result);
}
