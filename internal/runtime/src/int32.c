/* 32-bit arithmetic for the CPUs that lack it. */
#include "runtime.h"

#define uint u32
#define sint i32
#define SUFFIX si
#include "integer.h"

u32 __mulsi3(u32 a, u32 b)
{
	u32 product = 0, larger = MAX(a, b);
	for (u32 smaller = MIN(a, b); smaller != 0; smaller >>= 1, larger <<= 1)
		if (smaller & 1)
			product += larger;
	return product;
}

u32 __bswapsi2(u32 a) { return __builtin_bswap32(a); }
