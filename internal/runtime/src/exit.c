/* The ends of a program. */
#include "runtime.h"
#include <stdio.h>
#include <stdlib.h>

typedef void destructor(void);
FROM_LINKER destructor *const __fini_array_start[], *const __fini_array_end[];

void (*__cmodel_flush_at_exit)(void);
void (*__cmodel_call_at_exit)(void);

void exit(int status)
{
	static size_t destroyed; /* a destructor may call exit */
	if (__cmodel_call_at_exit)
		__cmodel_call_at_exit();
	while ((uintptr_t)(__fini_array_end - destroyed) != (uintptr_t)__fini_array_start)
		__fini_array_end[-++destroyed]();
	if (__cmodel_flush_at_exit)
		__cmodel_flush_at_exit();
	_exit(status);
}

void _Exit(int status) { _exit(status); }

/* There are no signals, so it gives the status that a shell shows for SIGABRT. */
void abort(void) { _exit(134); }

static struct handler {
	void (*call)(void *);
	void *argument;
} handlers[32];
static int handler_count;

static void call_handlers(void)
{
	while (handler_count > 0) {
		struct handler *h = &handlers[--handler_count];
		h->call(h->argument);
	}
}

void *__dso_handle;

int __cxa_atexit(void (*call)(void *), void *argument, void *module)
{
	if (handler_count == COUNT(handlers))
		return -1;
	handlers[handler_count++] = (struct handler){call, argument};
	__cmodel_call_at_exit = call_handlers;
	return 0;
}

static void call_plain(void *function) { ((destructor *)function)(); }

int atexit(destructor *function) { return __cxa_atexit(call_plain, function, NULL); }

void __assert_fail(const char *condition, const char *file, unsigned line, const char *function)
{
	fflush(stdout);
	fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, condition);
	abort();
}
