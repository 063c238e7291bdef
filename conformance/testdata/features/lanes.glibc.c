/* Vectors as intrinsics write them: shuffled with constants and with scalars, and multiplied by halves. */
#include <stdint.h>

typedef uint8_t bytes __attribute__((vector_size(16)));
typedef uint16_t words __attribute__((vector_size(16)));
typedef uint32_t longs __attribute__((vector_size(16)));
typedef uint64_t quads __attribute__((vector_size(16)));
typedef int32_t signed_longs __attribute__((vector_size(16)));
typedef uint16_t half_words __attribute__((vector_size(8)));

static volatile bytes given = {0x91, 2, 0xf3, 4, 0x85, 6, 7, 0xe8, 9, 0xaa, 11, 0xfc, 13, 0x8e, 15, 0xd0};
static volatile bytes other = {0xff, 0xfe, 3, 0x94, 5, 0xb6, 0x77, 0x88, 0x99, 10, 0xbb, 0xcc, 0xdd, 14, 0xef, 0xf1};
static volatile int failure;

/* Result is computed in one piece, and its lanes from volatile copies. */
#define CHECK(type, result, lane) { \
    type x = (type)given, y = (type)other; \
    volatile type vx = x, vy = y; \
    volatile __typeof__(result) got = result; \
    failure++; \
    for (volatile unsigned i = 0; i < sizeof got / sizeof got[0]; i++) \
      if (got[i] != (__typeof__(got[0]))(lane)) \
        return failure; \
  }
#define SHUFFLE __builtin_shufflevector
#define LOW(v) ((quads)(v) & 0xffffffff)

int main(void) {
  CHECK(bytes, SHUFFLE((bytes){0} + 0x80, x, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23), i % 2 ? vx[i / 2] : 0x80)
  CHECK(words, SHUFFLE(x, (words){0}, 4, 12, 5, 13, 6, 14, 7, 15), i % 2 ? 0 : vx[4 + i / 2])
  CHECK(words, SHUFFLE((words){0} + y[3], x, 7, 8, 9, 10, 11, 12, 13, 14), i ? vx[i - 1] : vy[3])
  CHECK(longs, SHUFFLE(x, (longs){1, 2, 3, 4}, 6, 3, 4, 0), ((uint32_t[]){3, vx[3], 1, vx[0]})[i])
  CHECK(quads, LOW(x) * LOW(SHUFFLE((longs)y, (longs)y, 1, 0, 3, 2)), (vx[i] & 0xffffffff) * (vy[i] >> 32))
  CHECK(quads, LOW(x) * LOW(SHUFFLE((longs)x, (longs)y, 3, 3, 4, 4)),
        (vx[i] & 0xffffffff) * (i ? ((longs)vy)[0] : ((longs)vx)[3]))
  CHECK(quads, (x & 0x1ffffffff) * (y & 0xfffffeff), (vx[i] & 0x1ffffffff) * (vy[i] & 0xfffffeff))
  CHECK(quads, (x >> 31) * (y >> 32), (vx[i] >> 31) * (vy[i] >> 32))
  CHECK(longs, __builtin_convertvector(x >> 16, half_words), vx[i] >> 16)
  CHECK(signed_longs, __builtin_convertvector(x >> 17, half_words), vx[i] >> 17)
  CHECK(signed_longs, __builtin_convertvector(x >> 1, half_words), vx[i] >> 1)
  return 0;
}
