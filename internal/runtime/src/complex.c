/* The helpers of complex_type.h for each floating-point type. */
#include "runtime.h"
#include <math.h>

#define real float
#define MODE s
#include "complex_type.h"

#define real double
#define MODE d
#include "complex_type.h"

#if __LDBL_MANT_DIG__ > __DBL_MANT_DIG__
#define real long double
#define MODE t
#include "complex_type.h"
#endif
