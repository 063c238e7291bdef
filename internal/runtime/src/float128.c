/* IEEE binary128, where C has it. */
#include "x87.h"

#if HAS_X87
#define real qf
#define NUMBER_SUFFIX qf
#define LETTER f128
#else
#define real long double
#define LETTER l
#endif

#if HAS_BINARY128 || HAS_X87
#define storage u128
#define word u128
#define FRACTION_BITS 112
#define SUFFIX tf
#include "ieee_format.h"
#include "ieee_arithmetic.h"
#include "ieee_exact.h"

/* The names of libquadmath, which Zig calls. */
#define QUAD(name, parameters, ...) real name##q parameters { return MATH(name)(__VA_ARGS__); }
QUAD(fabs, (real x), x)
QUAD(trunc, (real x), x)
QUAD(floor, (real x), x)
QUAD(ceil, (real x), x)
QUAD(round, (real x), x)
QUAD(sqrt, (real x), x)
QUAD(fmin, (real x, real y), x, y)
QUAD(fmax, (real x, real y), x, y)
QUAD(fmod, (real x, real y), x, y)
QUAD(fma, (real x, real y, real z), x, y, z)

#if !HAS_X87
/* Zig's checks print the x87's format on any CPU, and pass it as an integer. */
real __extendxftf2(u128 a)
{
	return real_of((word)(u16)(a >> 64) << FRACTION_BITS | (a & INT64_MAX) << (FRACTION_BITS - 63));
}
#endif
#endif
