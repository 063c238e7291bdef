/* 64-bit arithmetic. */
#include "runtime.h"

#define uint u64
#define sint i64
#define half u32
#define SUFFIX di
#include "integer.h"

u64 __bswapdi2(u64 a) { return __builtin_bswap64(a); }
u64 __negdi2(u64 a) { return -a; }

/* These give 0, 1 or 2 for less, equal or greater. */
int __cmpdi2(i64 a, i64 b) { return (a >= b) + (a > b); }
int __ucmpdi2(u64 a, u64 b) { return (a >= b) + (a > b); }
