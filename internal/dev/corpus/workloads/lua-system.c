// What Lua asks of a system, beyond cmodel's runtime. There are no signals, and no names for temporary files.

#include <stddef.h>

typedef void (*handler)(int);

handler signal(int number, handler action) { return (handler)-1; }

char *tmpnam(char *name) { return NULL; }
