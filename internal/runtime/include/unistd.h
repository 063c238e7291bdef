/* The calls that reach the system. */
#ifndef _CMODEL_UNISTD_H
#define _CMODEL_UNISTD_H

#include <sys/types.h>

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2

ssize_t read(int, void *, size_t);
ssize_t write(int, const void *, size_t);
void _exit(int) __attribute__((__noreturn__));

#endif
