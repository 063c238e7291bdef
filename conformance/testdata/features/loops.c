/* Each function is compiled twice, once with every variable volatile, and the two must agree. They have
   counters that only end a loop, differences that set the flags, invariant parts of addresses, rotated
   operands, loads that pair up, and long blocks that need more registers than there are. */
#include <stdint.h>

enum { N = 40 };
static uint32_t words[2][3 * N];

static uint32_t rotate(uint32_t x, int n) { return x << n | x >> (32 - n); }

#define MIX(a, b, c, n) a ^= rotate(b + c, n);
#define QUARTER(a, b, c, d) MIX(b, a, d, 7) MIX(c, b, a, 9) MIX(d, c, b, 13) MIX(a, d, c, 18)
#define TERM(i) p##i = (int64_t)(int32_t)w[i] * (int32_t)(w[i + 1] >> 4)

#define FUNCTIONS(X) \
  X(wraps, for (V uint8_t i = x; i != (uint8_t)y; i++) sum = sum * 3 + 1) \
  X(strides, for (V long i = 0; i != 4L * (y % 8 + 1); i += 4) sum = sum * 5 + w[(int)((int)i + x % 32)]) \
  X(down, V long n = y % N; do sum = sum * 3 + w[n]; while (n-- > 1); sum += n) \
  X(chunks, V uint32_t n = x % 200; for (; n > 15; n -= 16) sum = sum * 7 + n; sum += n) \
  X(search, V long i = x % 8, j = 3 * N - 2; w[N] = ~0u; while (w[i] < y) i++; \
    if (x & 1) { w[N + 1] = 0; while (w[j] > x) j--; } sum = i * 256 + j + w[i]) \
  X(distance, V uint32_t d = x - y; if (x > y) sum = w[d % N]; else if ((int32_t)y < (int32_t)x) sum = w[1] / (d | 1)) \
  X(chase, V int k = x % N; for (V int i = 0; i < N; i++) { sum += (w + y % 8)[(long)k + 3] ^ w[(long)k + 4]; k = sum % N; }) \
  X(rows, for (V long i = 1; i < N; i++) w[i + x % N + y % 8] += w[i + y % N - 1] + w[i + y % N + 1]) \
  X(sigma, sum = (rotate(x, 30) ^ rotate(x, 19) ^ y >> 3) + (~rotate(y, 5) & x) + (rotate(y, 1) | rotate(x, 31))) \
  X(overlaps, V uint32_t a = w[0]; w[x % 3] = y; V uint32_t b = w[1], c = w[4]; w[5] = a; w[6] = b; \
    sum = c * 3 + w[3] * a + w[5] * b) \
  X(halves, V uint64_t z = (uint64_t)x << 32 | w[0]; z ^= z << 9; z = (z & 0xffffffff) * (z >> 32) + y; sum = z ^ z >> 32) \
  X(extends, V int64_t z = (uint64_t)x << 32 | y; V int64_t a = (int32_t)z, b = (int8_t)(z + x); \
    V int32_t c = (int16_t)(x + y); sum = (a * (uint64_t)z >> 32) + (b * (uint64_t)z >> 32) + c * x) \
  X(hidden, uint32_t z = x; __asm__("" : "+r"(z)); uint8_t k = 200; __asm__("" : "+r"(k)); sum = z * k + x) \
  X(crowded, V int64_t TERM(0), TERM(1), TERM(2), TERM(3), TERM(4), TERM(5), TERM(6), TERM(7), TERM(8), TERM(9), \
    TERM(10), TERM(11), TERM(12), TERM(13), TERM(14); V uint32_t old = w[20]; w[20 + x % 2] = y; \
    sum = old + ((p0 + p14 + p7) >> 9) + ((p1 + p13 - p6) >> 19) + ((p2 + p12 + p8) >> 29) + ((p3 - p11 + p5) >> 7) + \
    ((p4 + p10 + p9) >> 31)) \
  X(rounds, V uint32_t a = w[0], b = w[1], c = w[2], d = w[3], e = w[4], f = w[5], g = w[6], h = w[7], i = w[8], \
    j = w[9], k = w[10], l = w[11], m = w[12], n = w[13], o = w[14], p = x; \
    for (V uint32_t r = 0; r < y % 4; r++) { \
      QUARTER(a, e, i, m) QUARTER(f, j, n, b) QUARTER(k, o, c, g) QUARTER(p, d, h, l) \
      QUARTER(a, b, c, d) QUARTER(f, g, h, e) QUARTER(k, l, i, j) QUARTER(p, m, n, o) \
    } \
    sum = a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p)

#define DEFINE(name, ...) \
  __attribute__((noinline)) static uint32_t name(uint32_t *w, V uint32_t x, V uint32_t y) { \
    V uint32_t sum = 0; \
    __VA_ARGS__; \
    return sum; \
  }
#define FAST(name, ...) DEFINE(name##_fast, __VA_ARGS__)
#define PLAIN(name, ...) DEFINE(name##_plain, __VA_ARGS__)
#define V
FUNCTIONS(FAST)
#undef V
#define V volatile
FUNCTIONS(PLAIN)

int main(void) {
  static const uint32_t values[] = {0, 1, 2, 15, 16, 17, 255, 0x7fffffff, 0x80000000, 0xfffffffe, 0x9e3779b9};
  enum { COUNT = sizeof values / sizeof *values };
  for (int i = 0; i < 3 * N; i++)
    words[0][i] = words[1][i] = 0x9e3779b9u * (i + 1);
  for (int i = 0; i < COUNT * COUNT; i++) {
    uint32_t x = values[i / COUNT], y = values[i % COUNT];
    int failure = 0;
#define CHECK(name, ...) \
  if (failure++, name##_fast(words[0], x, y) != name##_plain(words[1], x, y)) \
    return failure;
    FUNCTIONS(CHECK)
  }
  for (int i = 0; i < 3 * N; i++)
    if (words[0][i] != words[1][i])
      return 100;
  return 0;
}
