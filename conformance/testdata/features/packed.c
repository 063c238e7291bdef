/* Every way of reaching data that lies at an odd address. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))
#define CHECK(x) ((x) ? (void)0 : abort())

struct __attribute__((packed)) record {
	char tag;
	short s;
	int i;
	long long l;
	double d;
	float f;
	const char *name;
	unsigned low : 3, wide : 21;
	short list[3];
};

struct __attribute__((packed)) pair { short a, b; };
struct bytes { char c[6]; };

_Alignas(8) struct { struct record first; char skip; struct record second; } pool;
_Alignas(8) char buffer[80];
volatile int one = 1;

APART void fill(struct record *r, int n)
{
	r->s = n, r->i = n << 20, r->l = (long long)n << 40, r->d = n, r->f = n, r->name = "name";
	r->low = n, r->wide = n << 12;
	for (int i = 0; i < n; i++)
		r->list[i] = i << 8;
}

APART void update(struct record *r) { r->s++, r->i |= 0x10001, r->l -= 1, r->wide += 5; }
APART int test_bit(const struct record *r) { return r->i & 0x10000 ? 1 : 0; }
APART short low_half(const struct record *r) { return r->i; }
APART int watch(volatile struct record *r) { return r->i += 2; }
APART void assign(struct pair *to, const struct pair *from) { *to = *from; }
APART int by_value(struct record r, struct pair p, struct bytes b) { return r.s + p.b + b.c[5]; }
APART struct pair returned(short n) { return (struct pair){n, -n}; }

APART int unnamed(int n, ...)
{
	va_list list;
	va_start(list, n);
	n += va_arg(list, struct pair).a;
	va_end(list);
	return n;
}

APART int through_memcpy(char *p)
{
	int value;
	memset(p, 7, 4);
	memcpy(p + 6, p, 8);
	memcpy(&value, p + 6, sizeof value);
	return value;
}

static void exercise(struct record *r)
{
	fill(r, 2 + one);
	update(r);
	CHECK(r->s == 4 && r->i == 0x310001 && r->l == (3LL << 40) - 1 && r->d == 3 && r->f == 3 && r->name[1] == 'a');
	CHECK(r->low == 3 && r->wide == 0x3005 && r->list[2] == 0x200);
	CHECK(test_bit(r) && low_half(r) == 1 && watch(r) == 0x310003);
}

int main(void)
{
	struct { char skip; struct record r; } local;
	exercise(&pool.first);
	exercise(&pool.second);
	exercise(&local.r);
	for (int at = 0; at < 4; at += one) {
		struct pair *p = (struct pair *)(buffer + at), *q = (struct pair *)(buffer + 41);
		struct bytes *b = (struct bytes *)(buffer + 50 + at);
		CHECK(through_memcpy(buffer + at) == 0x07070707);
		*p = returned(300);
		assign(q, p);
		b->c[5] = 9;
		CHECK(by_value(pool.second, *q, *b) == 4 - 300 + 9 && unnamed(1, *q) == 301);
	}
	return 0;
}
