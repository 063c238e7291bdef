/*
 * Complex products and quotients with the infinities of C's Annex G, and whole
 * powers, for one type. The including file defines real, and MODE, libgcc's
 * letter for it.
 */

#define LOCAL(name) JOIN(name, _, MODE)

static real LOCAL(magnitude)(real x) { return signbit(x) ? -x : x; }

/* Gives 1 for an infinity and 0 for the rest, with the sign of x. */
static NOINLINE real LOCAL(direction)(real x)
{
	real size = isinf(x) ? 1 : 0;
	return signbit(x) ? -size : size;
}

/* Turns an infinite number into its direction, and clears NaNs from any other. */
static NOINLINE bool LOCAL(tame)(real *x, real *y)
{
	bool infinite = isinf(*x) || isinf(*y);
	if (infinite || isnan(*x))
		*x = LOCAL(direction)(*x);
	if (infinite || isnan(*y))
		*y = LOCAL(direction)(*y);
	return infinite;
}

_Complex real JOIN(__mul, MODE, c3)(real a, real b, real c, real d)
{
	real ac = a * c, bd = b * d, ad = a * d, bc = b * c;
	real x = ac - bd, y = ad + bc;
	if (isnan(x) && isnan(y)) {
		bool infinite = isinf(ac) || isinf(bd) || isinf(ad) || isinf(bc);
		infinite |= LOCAL(tame)(&a, &b);
		infinite |= LOCAL(tame)(&c, &d);
		if (infinite) {
			x = INFINITY * (a * c - b * d);
			y = INFINITY * (a * d + b * c);
		}
	}
	return __builtin_complex(x, y);
}

/* Smith's method: dividing through by the larger part avoids squaring it. */
_Complex real JOIN(__div, MODE, c3)(real a, real b, real c, real d)
{
	real x, y;
	if (LOCAL(magnitude)(c) < LOCAL(magnitude)(d)) {
		real ratio = c / d, denominator = c * ratio + d;
		x = (a * ratio + b) / denominator;
		y = (b * ratio - a) / denominator;
	} else {
		real ratio = d / c, denominator = d * ratio + c;
		x = (b * ratio + a) / denominator;
		y = (b - a * ratio) / denominator;
	}
	if (!isnan(x) || !isnan(y))
		return __builtin_complex(x, y);
	if (c == 0 && d == 0)
		return __builtin_complex(a / c, b / c);

	real scale = NAN;
	if (isfinite(c) && isfinite(d) && LOCAL(tame)(&a, &b))
		scale = INFINITY;
	else if (isfinite(a) && isfinite(b) && LOCAL(tame)(&c, &d))
		scale = 0;
	return __builtin_complex(scale * (a * c + b * d), scale * (b * c - a * d));
}

real JOIN(__powi, MODE, f2)(real x, int power)
{
	real result = 1;
	for (unsigned n = power < 0 ? -(unsigned)power : (unsigned)power; n != 0; n >>= 1, x *= x)
		if (n & 1)
			result *= x;
	return power < 0 ? 1 / result : result;
}

#undef real
#undef MODE
