/* The inside of a FILE. */
#ifndef STREAM_H
#define STREAM_H

#include "runtime.h"
#include <stdio.h>

struct __cmodel_stream {
	int descriptor;
	bool ended, failed;
	bool due;       /* the buffer is to be written before the current call returns */
	int next, used; /* positions in the buffer; only input has a next */
	u8 *buffer;     /* of BUFSIZ bytes */
};

/* An output call puts any number of bytes, and then finishes, which gives false on failure. */
void __cmodel_stream_put(FILE *, int byte);
bool __cmodel_stream_finish(FILE *);

#endif
