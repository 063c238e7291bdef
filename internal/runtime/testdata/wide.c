/* Prints what the helpers for long double and 128-bit integers give, which must be what libgcc's do. */
#include <stdint.h>
#include <stdio.h>

typedef unsigned __int128 u128;
long double ldexpl(long double, int), sqrtl(long double), fabsl(long double);

static uint64_t random_word(void)
{
	static uint64_t state = 88172645463325252;
	state ^= state << 13;
	state ^= state >> 7;
	return state ^= state << 17;
}

static u128 random_integer(void)
{
	u128 n = random_word();
	n = n << 64 | random_word();
	return n >> random_word() % 128 | 1;
}

static long double random_float(void)
{
	long double x = (__int128)random_integer();
	int exponent = random_word() % 32800;
	return ldexpl(x, exponent % 2 ? exponent % 200 - 150 : exponent - 16550);
}

#define BITS(x) ((union { long double from; u128 to; }){x}).to

static void put(u128 n) { printf("%llx:%llx ", (unsigned long long)(n >> 64), (unsigned long long)n); }

int main(void)
{
	for (int i = 0; i < 2000; i++) {
		u128 a = random_integer(), b = random_integer();
		put(a / b), put(a % b), put((__int128)-a / (__int128)b), put((__int128)-a % (__int128)b);
		printf("%a %a %La\n", (double)a, (float)(__int128)b, (long double)a);
		long double x = random_float(), y = random_float();
		put(BITS(x + y)), put(BITS(x - y)), put(BITS(x * y)), put(BITS(y == 0 ? 0 : x / y)), put(BITS(sqrtl(fabsl(x))));
		if (i % 200 == 0)
			printf("%.36Lg ", x);
		printf("%d %.17g %a %a ", x < y, (double)x, (float)x, (double)(_Float16)x);
		put(fabsl(x) < 0x1p127L ? (__int128)x : 0);
		putchar('\n');
	}
	return 0;
}
