/*
 * Applies the arithmetic helpers to edge cases and to CASES seeded ones. For
 * each it writes a, b, x, y and the results as little-endian 64-bit words, in
 * the order of the table in arithmetic_test.go. The helpers are called by name,
 * so that they run on a CPU with the instructions too.
 */
#include <stdint.h>
#include <string.h>
#include <unistd.h>

typedef uint32_t u32;
typedef uint64_t u64;
typedef int32_t i32;
typedef int64_t i64;

#define FLOAT_HELPERS(T, s)                                                                       \
	T __add##s##3(T, T), __sub##s##3(T, T), __mul##s##3(T, T), __div##s##3(T, T);             \
	int __eq##s##2(T, T), __lt##s##2(T, T), __le##s##2(T, T), __gt##s##2(T, T), __ge##s##2(T, T); \
	int __unord##s##2(T, T);                                                                  \
	T __floatsi##s(i32), __floatunsi##s(u32), __floatdi##s(i64), __floatundi##s(u64);         \
	i32 __fix##s##si(T);                                                                      \
	u32 __fixuns##s##si(T);                                                                   \
	i64 __fix##s##di(T);                                                                      \
	u64 __fixuns##s##di(T);
#define INTEGER_HELPERS(U, S, s)                                \
	U __mul##s##3(U, U), __udiv##s##3(U, U), __umod##s##3(U, U); \
	S __div##s##3(S, S), __mod##s##3(S, S);                 \
	int __clz##s##2(U), __ctz##s##2(U), __popcount##s##2(U);
FLOAT_HELPERS(double, df)
FLOAT_HELPERS(float, sf)
INTEGER_HELPERS(u32, i32, si)
INTEGER_HELPERS(u64, i64, di)
u64 __ashldi3(u64, int), __lshrdi3(u64, int), __ashrdi3(u64, int);
double __extendsfdf2(float), sqrt(double), floor(double), ceil(double), round(double), rint(double);
double fmod(double, double), fma(double, double, double);
float __truncdfsf2(double), sqrtf(float);

static unsigned char record[1024], *next = record;

static __attribute__((noinline)) void put(u64 word)
{
	for (int i = 0; i < 8; i++, word >>= 8)
		*next++ = word;
}

#define CAST(T, value) ((union { __typeof__(value) from; T to; }){value}).to

#define PUT_FLOATS(s, U, p, q)                                                                         \
	put(CAST(U, __add##s##3(p, q))), put(CAST(U, __sub##s##3(p, q)));                              \
	put(CAST(U, __mul##s##3(p, q))), put(CAST(U, __div##s##3(p, q)));                              \
	put((__eq##s##2(p, q) == 0) | (__lt##s##2(p, q) < 0) << 1 | (__le##s##2(p, q) <= 0) << 2 |     \
	    (__gt##s##2(p, q) > 0) << 3 | (__ge##s##2(p, q) >= 0) << 4 | (__unord##s##2(p, q) != 0) << 5); \
	put(CAST(U, __floatsi##s(b))), put(CAST(U, __floatunsi##s(b)));                                \
	put(CAST(U, __floatdi##s(a))), put(CAST(U, __floatundi##s(a)));                                \
	put(__fix##s##si(p)), put(__fixuns##s##si(p)), put(__fix##s##di(p)), put(__fixuns##s##di(p));
/* Dividing by zero traps on some CPUs. */
#define PUT_INTEGERS(s, p, q)                                                                \
	put(__mul##s##3(p, q)), put(q ? __udiv##s##3(p, q) : 0), put(q ? __umod##s##3(p, q) : 0); \
	put(q ? __div##s##3(p, q) : 0), put(q ? __mod##s##3(p, q) : 0);                      \
	put(__clz##s##2(p)), put(__ctz##s##2(p)), put(__popcount##s##2(p));

static void try(u64 a, u64 b, u32 x, u32 y)
{
	double c = CAST(double, a), d = CAST(double, b);
	float f = CAST(float, x), g = CAST(float, y);
	put(a), put(b), put(x), put(y);
	PUT_FLOATS(df, u64, c, d)
	PUT_FLOATS(sf, u32, f, g)
	put(CAST(u64, __extendsfdf2(f))), put(CAST(u32, __truncdfsf2(c))), put(CAST(u32, sqrtf(f)));
	put(CAST(u64, sqrt(c))), put(CAST(u64, floor(c))), put(CAST(u64, ceil(c))), put(CAST(u64, round(c)));
	put(CAST(u64, rint(c))), put(CAST(u64, fmod(c, d))), put(CAST(u64, fma(c, d, __extendsfdf2(f))));
	b >>= x % 64;
	PUT_INTEGERS(di, a, b)
	y >>= x % 32;
	PUT_INTEGERS(si, x, y)
	put(__ashldi3(a, x % 64)), put(__lshrdi3(a, x % 64)), put(__ashrdi3(a, x % 64));
	write(STDOUT_FILENO, record, next - record);
	next = record;
}

static u64 random_word(void)
{
	static u64 state = 0x2545f4914f6cdd1d;
	state ^= state << 13;
	state ^= state >> 7;
	return state ^= state << 17;
}

/* Runs of zeros and ones make ties and carries, and close exponents make cancellation. */
static u64 random_float(int fraction_bits, int exponent_bits)
{
	u32 choice = random_word();
	u64 fraction = random_word(), run = ~(u64)0 >> choice % 64;
	u32 top = (1 << exponent_bits) - 1, near = choice >> 8 & 63;
	u32 exponents[] = {choice >> 16 & top, near, top - near, top / 2 + near, top / 2 + near % 4, top / 2 - near, top / 2, 0};
	u64 fractions[] = {fraction, fraction, fraction | run, fraction & ~run};
	u64 head = choice >> 31 << exponent_bits | exponents[choice >> 28 & 7];
	return head << fraction_bits | (fractions[choice >> 6 & 3] & (((u64)1 << fraction_bits) - 1));
}

int main(void)
{
	static const struct {
		u64 wide;
		u32 narrow;
	} edges[] = {
		{0, 0}, {1, 1}, {0x000fffffffffffff, 0x007fffff}, {0x0010000000000000, 0x00800000},
		{0x3fe0000000000000, 0x3f000000}, {0x3ff0000000000000, 0x3f800000}, {0x3ff0000000000001, 0x3f800001},
		{0x3ca0000000000000, 0x33800000}, {0x41dfffffffc00000, 0x4effffff}, {0x43e0000000000000, 0x5f000000},
		{0x7fefffffffffffff, 0x7f7fffff}, {0x7ff0000000000000, 0x7f800000}, {0x7fffffffffffffff, 0x7fffffff},
	};
	enum { EDGES = 2 * sizeof edges / sizeof edges[0] };
	for (u32 i = 0; i < EDGES; i++)
		for (u32 j = 0; j < EDGES; j++)
			try(edges[i / 2].wide | (u64)i << 63, edges[j / 2].wide | (u64)j << 63,
			    edges[i / 2].narrow | i << 31, edges[j / 2].narrow | j << 31);
	for (int i = 0; i < CASES; i++)
		try(random_float(52, 11), random_float(52, 11), random_float(23, 8), random_float(23, 8));
	return 0;
}
