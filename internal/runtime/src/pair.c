/* The arithmetic of pair.h, from sums and products whose errors are known exactly. */
#include "pair.h"
#include "runtime.h"
#include <math.h>

/* Returns a + b - sum, where sum is a + b rounded. */
static double sum_error(double a, double b, double sum)
{
	double part_of_b = sum - a;
	return (a - (sum - part_of_b)) + (b - part_of_b);
}

/* Returns a * b - product, where product is a * b rounded. */
#ifdef HARDWARE_FMA
static double product_error(double a, double b, double product) { return __builtin_fma(a, b, -product); }
#else
/* It rounds the bits, since splitting by a multiplication would overflow for a large number. */
static double upper_half(double a)
{
	const u64 unit = 1 << 27;
	return __builtin_bit_cast(double, (__builtin_bit_cast(u64, a) + unit / 2) & -unit);
}

static double product_error(double a, double b, double product)
{
	double a1 = upper_half(a), a0 = a - a1;
	double b1 = upper_half(b), b0 = b - b1;
	double error = a1 * b1 - product + a1 * b0 + a0 * b1 + a0 * b0;
	return isfinite(error) ? error : 0; /* next to the largest double, a half may round to infinity */
}
#endif

/* Stores estimate + correction. An infinity, a NaN and the sign of a zero are left as they are. */
static NOINLINE void settle(struct pair *p, double estimate, double correction)
{
	p->high = isfinite(estimate) && correction != 0 ? estimate + correction : estimate;
	p->low = isfinite(p->high) ? sum_error(estimate, correction, p->high) : 0;
}

NOINLINE void __cmodel_pair_add(struct pair *a, const struct pair *b)
{
	double high = a->high + b->high, low = a->low + b->low;
	double low_error = sum_error(a->low, b->low, low);
	settle(a, high, sum_error(a->high, b->high, high) + low);
	settle(a, a->high, a->low + low_error);
}

NOINLINE void __cmodel_pair_multiply(struct pair *a, const struct pair *b)
{
	double high = a->high * b->high;
	settle(a, high, product_error(a->high, b->high, high) + (a->high * b->low + a->low * b->high));
}

void __cmodel_pair_divide(struct pair *a, const struct pair *b)
{
	double high = a->high / b->high;
	struct pair rest = {-high, 0};
	__cmodel_pair_multiply(&rest, b);
	__cmodel_pair_add(&rest, a);
	settle(a, high, isfinite(rest.high) ? rest.high / b->high : 0);
}
