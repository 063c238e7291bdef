/* The whole product of two numbers, from four products of their halves. */
#ifndef MULTIPLY_H
#define MULTIPLY_H

/*
 * Defines multiply_wide, which returns the upper half and stores the lower. The
 * partial products come from a function of their own, or clang would see what
 * they add up to and ask for the wide multiplication that is being defined.
 */
#define DEFINE_MULTIPLY_WIDE(type)                                        \
	static NOINLINE type multiply_low_halves(type a, type b)          \
	{                                                                 \
		const type mask = (type)-1 >> BITS(type) / 2;             \
		return (a & mask) * (b & mask);                           \
	}                                                                 \
                                                                          \
	static type multiply_wide(type a, type b, type *lower)            \
	{                                                                 \
		const int shift = BITS(type) / 2;                         \
		const type mask = (type)-1 >> shift;                      \
		type p = multiply_low_halves(a, b);                       \
		type q = multiply_low_halves(a >> shift, b) + (p >> shift); \
		type r = multiply_low_halves(a, b >> shift) + (q & mask); \
		type s = multiply_low_halves(a >> shift, b >> shift);     \
		*lower = r << shift | (p & mask);                         \
		return s + (q >> shift) + (r >> shift);                   \
	}

#endif
