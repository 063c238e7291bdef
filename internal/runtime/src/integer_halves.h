/* The part of integer.h for a width that takes two registers or more. */

#include "multiply.h"

#define HALF BITS(half)

static half high(uint a) { return a >> HALF; }
static uint pair(half upper, half lower) { return (uint)upper << HALF | lower; }

DEFINE_MULTIPLY_WIDE(half)

uint NAME(mul, 3)(uint a, uint b)
{
	half lower, upper = multiply_wide(a, b, &lower);
	return pair(upper + high(a) * (half)b + (half)a * high(b), lower);
}

uint NAME(ashl, 3)(uint a, int count)
{
	if (count >= HALF)
		return pair((half)a << (count - HALF), 0);
	if (count == 0)
		return a;
	return pair(high(a) << count | (half)a >> (HALF - count), (half)a << count);
}

uint NAME(lshr, 3)(uint a, int count)
{
	if (count >= HALF)
		return high(a) >> (count - HALF);
	if (count == 0)
		return a;
	return pair(high(a) >> count, (half)a >> count | high(a) << (HALF - count));
}

sint NAME(ashr, 3)(sint a, int count)
{
	return a < 0 ? ~NAME(lshr, 3)(~a, count) : NAME(lshr, 3)(a, count);
}
