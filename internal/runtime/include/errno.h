/* Error numbers, as on Linux. */
#ifndef _CMODEL_ERRNO_H
#define _CMODEL_ERRNO_H

int *__errno_location(void);
#define errno (*__errno_location())

#define EINTR 4
#define EIO 5
#define EBADF 9
#define EAGAIN 11
#define ENOMEM 12
#define EINVAL 22
#define EDOM 33
#define ERANGE 34

#endif
