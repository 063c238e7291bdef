/* What compilers call for stack protection, and for C++ without exceptions. */
#include "runtime.h"
#include <stdlib.h>

/* The bytes that end strings and lines, so that a string cannot overwrite it unseen. */
uintptr_t __stack_chk_guard = 0xff0a0d00;

void __stack_chk_fail(void) { abort(); }
void __cxa_pure_virtual(void) { abort(); }

int __cxa_guard_acquire(u8 *done) { return !*done; }
void __cxa_guard_release(u8 *done) { *done = true; }
