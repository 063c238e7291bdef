/* Each loop is compiled twice, with and without clang's vectoriser, and the two must agree. They have
   widening products and sums, and arrays of structures whose fields are taken apart and interleaved. */
#include <stdint.h>
#include <string.h>

enum { N = 131, ROOM = 8 * 4 * N };
static _Alignas(16) unsigned char first[ROOM], second[ROOM], fast[ROOM], plain[ROOM];

#define LOOPS(X) \
  X(square16, int32_t, int16_t, out[i] = a[i] * b[i]) \
  X(squareu16, uint32_t, uint16_t, out[i] = (uint32_t)a[i] * b[i]) \
  X(mixed, int32_t, int8_t, out[i] = a[i] * (uint8_t)b[i]) \
  X(long16, int64_t, int16_t, out[i] += (int64_t)a[i] * b[i]) \
  X(long32, int64_t, int32_t, out[i] = (int64_t)a[i] * b[i] + a[i]) \
  X(longu32, uint64_t, uint32_t, out[i] += (uint64_t)a[i] * b[i]) \
  X(halves, uint64_t, uint64_t, out[i] = (a[i] & 0xffffffff) * (b[i] >> 32)) \
  X(whole, uint64_t, uint64_t, out[i] = (a[i] * b[i] >> 3 ^ a[i] * (b[i] >> 31)) + (a[i] >> 32) * b[i]) \
  X(constants, int32_t, uint8_t, out[i] = a[i] * 255 + b[i] * 257 + a[i] * b[i] * -129) \
  X(signs, int32_t, int16_t, out[i] = (a[i] * -32768 >> 1) - (b[i] * 32769 >> 1)) \
  X(sums, uint16_t, uint8_t, out[i] += a[i] - b[i]) \
  X(differences, int32_t, int16_t, out[i] = (unsigned)out[i] - a[i] + (a[i] - (uint16_t)b[i]) * 7) \
  X(drop, uint8_t, uint8_t, out[3 * i] = a[4 * i], out[3 * i + 1] = a[4 * i + 1], out[3 * i + 2] = a[4 * i + 2]) \
  X(pad, uint8_t, uint8_t, out[4 * i] = a[3 * i + 2], out[4 * i + 1] = a[3 * i + 1], out[4 * i + 2] = a[3 * i], \
    out[4 * i + 3] = b[i]) \
  X(grey, uint16_t, uint16_t, out[i] = (a[4 * i] * 77 + a[4 * i + 1] * 150 + a[4 * i + 2] * 29) >> 8) \
  X(words, uint32_t, uint8_t, out[i] = (uint32_t)a[4 * i] << 24 | a[4 * i + 1] << 16 | a[4 * i + 3] << 8 | a[4 * i + 2]) \
  X(triples, uint32_t, uint32_t, out[3 * i] += a[3 * i + 1], out[3 * i + 1] ^= a[3 * i], out[3 * i + 2] -= b[i]) \
  X(scaled, float, int8_t, out[3 * i] = a[3 * i] * 0.5f, out[3 * i + 1] = a[3 * i + 1] * 0.5f, \
    out[3 * i + 2] = a[3 * i + 2] * 0.5f) \
  X(doubles, double, uint32_t, out[i] = a[i], out[N + i] = (int32_t)b[i], out[2 * N + i] = (uint8_t)a[i]) \
  X(floats, float, uint32_t, out[i] = a[i], out[N + i] = (uint16_t)b[i], out[2 * N + i] = (int8_t)b[i]) \
  X(rounded, int32_t, int32_t, out[i] = (int32_t)(a[i] * 0.75) ^ (uint16_t)((uint16_t)b[i] * 0.99f)) \
  X(fused, double, int16_t, _Pragma("clang fp contract(fast)") double x = a[i]; double p = x * b[i]; out[i] = x - p; \
    out[N + i] = x * x + b[i])

#define DEFINE(name, suffix, hint, to, from, ...) \
  __attribute__((noinline)) static void name##suffix(to *restrict out, const from *a, const from *b, int n) { \
    _Pragma(hint) for (int i = 0; i < n; i++) { __VA_ARGS__; } \
  }
#define BOTH(name, ...) \
  DEFINE(name, _fast, "clang loop vectorize(enable)", __VA_ARGS__) \
  DEFINE(name, _plain, "clang loop vectorize(disable) unroll(disable)", __VA_ARGS__)
LOOPS(BOTH)

static volatile int length = N;

int main(void) {
  uint32_t state = 1;
  for (int i = 0; i < ROOM; i++) {
    state = state * 1103515245 + 12345;
    /* The start has the ends of each range. */
    first[i] = i < 64 ? "\0\x80\xff\xff\xff\x7f\0\0"[i % 8] : state >> 16;
    second[i] = i < 64 ? "\0\x80\xff\xff\0\x80"[i % 6] : state >> 24;
  }
  int failure = 0;
#define CHECK(name, ...) \
  failure++; \
  for (int i = 0; i < ROOM; i++) \
    fast[i] = plain[i] = second[i] & 0x3f; \
  name##_fast((void *)fast, (void *)first, (void *)second, length); \
  name##_plain((void *)plain, (void *)first, (void *)second, length); \
  if (memcmp(fast, plain, ROOM)) \
    return failure;
  LOOPS(CHECK)
  return 0;
}
