/* Comparisons with the numbers that have short forms, of values at the edges. */
void abort(void);

static volatile int count;

#define ONE(type, op, n)                          \
  {                                               \
    volatile type left = value, right = n;        \
    count = 0;                                    \
    if (left op n) count = 1;                     \
    if (count != (left op right)) abort();        \
  }
#define NUMBER(type, n) ONE(type, <, n) ONE(type, >, n) ONE(type, ==, n)
#define CHECK(type) \
  NUMBER(type, -3) NUMBER(type, -2) NUMBER(type, -1) NUMBER(type, 0) NUMBER(type, 1) NUMBER(type, 2) NUMBER(type, 3)

__attribute__((noinline)) static void check(unsigned value) { CHECK(signed char) CHECK(short) CHECK(int) CHECK(unsigned) }

int main(void) {
  static const unsigned edges[] = {0, 0x80, 0x8000, 0x80000000};
  for (int i = 0; i < 4; i++)
    for (int step = -4; step <= 4; step++) check(edges[i] + step);
  return 0;
}
