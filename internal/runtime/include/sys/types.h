/* The types that <unistd.h> needs. */
#ifndef _CMODEL_SYS_TYPES_H
#define _CMODEL_SYS_TYPES_H

#include <stddef.h>

typedef __PTRDIFF_TYPE__ ssize_t;
typedef long off_t;

#endif
