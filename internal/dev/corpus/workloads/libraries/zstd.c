/* Compresses text with each family of Zstandard's match finders, and restores it. */
#include "zstd.h"

enum { SIZE = 200000 };
static char text[SIZE], packed[ZSTD_COMPRESSBOUND(SIZE)], restored[SIZE];

int main(void) {
  static const int settings[][2] = {{1, SIZE}, {2, SIZE}, {3, SIZE}, {5, SIZE / 2}, {8, SIZE / 4}, {16, SIZE / 16}};
  fill_with_prose(text, SIZE);
  for (int round = 0; round < ROUNDS; round++)
    for (unsigned i = 0; i < sizeof settings / sizeof *settings; i++) {
      size_t length = settings[i][1], size = ZSTD_compress(packed, sizeof packed, text, length, settings[i][0]);
      if (ZSTD_isError(size) || ZSTD_decompress(restored, SIZE, packed, size) != length || memcmp(text, restored, length))
        return 1;
      printf("%zu to %zu bytes, %08x\n", length, size, checksum(packed, size));
    }
  return 0;
}
