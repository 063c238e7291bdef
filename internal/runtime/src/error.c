/* Error numbers in words. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

char *strerror(int number)
{
	switch (number) {
	case 0: return "Success";
	case EINTR: return "Interrupted system call";
	case EIO: return "Input/output error";
	case EBADF: return "Bad file descriptor";
	case EAGAIN: return "Resource temporarily unavailable";
	case ENOMEM: return "Cannot allocate memory";
	case EINVAL: return "Invalid argument";
	case EDOM: return "Numerical argument out of domain";
	case ERANGE: return "Numerical result out of range";
	default: return "Unknown error";
	}
}

void perror(const char *subject)
{
	if (subject && *subject) {
		fputs(subject, stderr);
		fputs(": ", stderr);
	}
	fputs(strerror(errno), stderr);
	fputc('\n', stderr);
}
