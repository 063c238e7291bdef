/* PowerPC's long double, which is a pair of doubles. */
#include "pair.h"
#include "runtime.h"
#include <math.h>

#if __LDBL_MANT_DIG__ == 106

/* The two views meet in memory: through registers, clang would use a 128-bit integer. */
typedef volatile union {
	long double whole;
	struct pair parts;
} views;

static long double joined(const struct pair *p)
{
	views v;
	v.parts.high = p->high;
	v.parts.low = p->low;
	return v.whole;
}

#define DEFINE_OPERATION(name, operation, sign)                                    \
	long double name(double a_high, double a_low, double b_high, double b_low) \
	{                                                                          \
		struct pair a = {a_high, a_low}, b = {sign b_high, sign b_low};    \
		operation(&a, &b);                                                 \
		return joined(&a);                                                 \
	}

DEFINE_OPERATION(__gcc_qadd, __cmodel_pair_add, +)
DEFINE_OPERATION(__gcc_qsub, __cmodel_pair_add, -)
DEFINE_OPERATION(__gcc_qmul, __cmodel_pair_multiply, +)
DEFINE_OPERATION(__gcc_qdiv, __cmodel_pair_divide, +)

long double __floatditf(i64 a) { return __gcc_qadd((i32)(a >> 32) * 0x1p32, 0, (u32)a, 0); }
long double __floatunditf(u64 a) { return __gcc_qadd((u32)(a >> 32) * 0x1p32, 0, (u32)a, 0); }
long double __floatsitf(i32 a) { return __floatditf(a); }
long double __floatunsitf(u32 a) { return __floatditf(a); }

/* A long double arrives in the same registers as two doubles. */
u64 __fixunstfdi(double high, double low)
{
	if (!(high > 0))
		return 0;
	u64 whole = high >= 0x1p64 ? 0 : (u64)high; /* 2^64 wraps, and low brings it back */
	return high == floor(high) ? whole + (i64)floor(low) : whole;
}

i64 __fixtfdi(double high, double low) { return high < 0 ? -__fixunstfdi(-high, -low) : __fixunstfdi(high, low); }
u32 __fixunstfsi(double high, double low) { return __fixunstfdi(high, low); }
i32 __fixtfsi(double high, double low) { return __fixtfdi(high, low); }

#endif
