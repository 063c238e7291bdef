/* Numbers that are read and written byte by byte, in both orders, and near misses that must stay apart.
   Each function is compiled twice, once on volatile bytes, and the two must agree. */
#include <stdint.h>

#define GET(i, shift) (uint64_t)p[i] << shift
#define GET32(i, shift) (uint32_t)p[i] << shift
#define PUT(i, shift) p[i] = x >> shift;

#define FUNCTIONS(X) \
  X(big16, return p[1] << 8 | p[2]) \
  X(signed16, return (int16_t)(p[1] << 8 | p[2])) \
  X(big24, return GET32(1, 16) | GET32(2, 8) | p[3]) \
  X(big32, return GET32(1, 24) | GET32(2, 16) | GET32(3, 8) | p[4]) \
  X(big64, return GET(1, 56) | GET(2, 48) | GET(3, 40) | GET(4, 32) | GET(5, 24) | GET(6, 16) | GET(7, 8) | p[8]) \
  X(little32, return GET(6, 24) | GET(3, 0) | GET(5, 16) | GET(4, 8)) \
  X(shuffled, return GET32(1, 24) | GET32(3, 16) | GET32(2, 8) | p[4]) \
  X(gap, return GET32(1, 8) | p[3]) \
  X(twice, return GET32(1, 8) | p[1]) \
  X(bases, return GET32(0, 8) | q[1]) \
  X(lost, return (uint16_t)(GET32(1, 16) | GET32(2, 8) | p[3]) | GET(0, 24)) \
  X(changed, uint32_t high = GET32(0, 8); q[0] = x; return high | p[1]) \
  X(put16, PUT(1, 8) PUT(2, 0) return 0) \
  X(put32, PUT(4, 0) PUT(3, 8) PUT(2, 16) PUT(1, 24) return 0) \
  X(put64, PUT(1, 56) PUT(2, 48) PUT(3, 40) PUT(4, 32) PUT(5, 24) PUT(6, 16) PUT(7, 8) PUT(8, 0) return 0) \
  X(putLittle, PUT(1, 0) PUT(2, 8) PUT(3, 16) PUT(4, 24) PUT(5, 32) return 0) \
  X(putHigh, PUT(1, 40) PUT(2, 32) PUT(3, 12) PUT(4, 0) return 0) \
  X(putShort, p[1] = (uint16_t)x >> 8 >> 8; PUT(2, 8) PUT(3, 0) return 0) \
  X(putRead, PUT(0, 8) uint8_t seen = q[0]; PUT(1, 0) return seen) \
  X(putAround, PUT(0, 8) q[0] = 7; PUT(1, 0) return 0) \
  X(putConstants, p[1] = 1; p[2] = 0x80; p[3] = 3; p[4] = 0xfe; p[5] = 5; p[6] = 6; p[7] = 7; p[8] = 0x88; return 0) \
  X(copy, x = GET32(0, 8) | p[1]; PUT(3, 0) PUT(4, 8) x = GET32(3, 8) | p[4]; PUT(7, 8) PUT(8, 0) return x)

#define DEFINE(name, ...) \
  __attribute__((noinline)) uint64_t name##_fast(uint8_t *p, uint8_t *q, uint64_t x) { __VA_ARGS__; } \
  __attribute__((noinline)) uint64_t name##_plain(volatile uint8_t *p, volatile uint8_t *q, uint64_t x) { __VA_ARGS__; }
FUNCTIONS(DEFINE)

enum { SIZE = 16 };
static uint8_t fast[SIZE], plain[SIZE];

int main(void) {
  for (int round = 0; round < 4; round++) {
    uint64_t x = 0xf1e2d3c4b5a69788u >> round;
    int failure = 0;
#define CHECK(name, ...) \
  failure++; \
  for (int i = 0; i < SIZE; i++) \
    fast[i] = plain[i] = 0x91 + 37 * (i + round); \
  if (name##_fast(fast, fast + round, x) != name##_plain(plain, plain + round, x)) \
    return failure; \
  for (int i = 0; i < SIZE; i++) \
    if (fast[i] != plain[i]) \
      return 100 + failure;
    FUNCTIONS(CHECK)
  }
  return 0;
}
