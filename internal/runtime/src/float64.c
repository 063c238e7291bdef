/* IEEE binary64: double. */
#define real double
#define storage u64
#define word u64
#define FRACTION_BITS 52
#define SUFFIX df
#define LETTER
#include "ieee_format.h"
#include "ieee_arithmetic.h"
#include "ieee_exact.h"
