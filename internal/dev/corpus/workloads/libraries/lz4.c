/* Compresses text with both of LZ4's compressors, and restores it. */
#include "lz4hc.h"

enum { SIZE = 200000 };
static char text[SIZE], packed[LZ4_COMPRESSBOUND(SIZE)], restored[SIZE];

int main(void) {
  fill_with_prose(text, SIZE);
  for (int round = 0; round < ROUNDS; round++)
    for (int i = 0; i < 8; i++) {
      int size = i < 6    ? LZ4_compress_fast(text, packed, SIZE, sizeof packed, 1 + i)
                 : i == 6 ? LZ4_compress_HC(text, packed, SIZE, sizeof packed, 4)
                          : LZ4_compress_HC(text, packed, SIZE / 8, sizeof packed, 10);
      int length = LZ4_decompress_safe(packed, restored, size, SIZE);
      if (length <= 0 || memcmp(text, restored, length))
        return 1;
      printf("%d to %d bytes, %08x\n", length, size, checksum(packed, size));
    }
  return 0;
}
