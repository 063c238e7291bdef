/* IEEE binary128, where that is long double. */
#include "number.h"

#if HAS_BINARY128
#define real long double
#define storage u128
#define word u128
#define FRACTION_BITS 112
#define SUFFIX tf
#define LETTER l
#include "ieee_format.h"
#include "ieee_arithmetic.h"
#include "ieee_exact.h"
#endif
