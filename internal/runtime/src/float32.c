/* IEEE binary32: float. */
#define real float
#define storage u32
#define word u32
#define FRACTION_BITS 23
#define SUFFIX sf
#define LETTER f
#include "ieee_format.h"
#include "ieee_arithmetic.h"
#include "ieee_exact.h"
