/* Runs libsodium's portable hashes, a cipher's core and a curve's arithmetic. */
#include "crypto_core_salsa20.h"
#include "crypto_hash_sha256.h"
#include "crypto_hash_sha512.h"
#include "crypto_shorthash_siphash24.h"
#include "private/ed25519_ref10.h"

/* The library's own versions of these two would bring in its allocator and its source of entropy. */
void sodium_memzero(void *p, size_t size) { memset(p, 0, size); }

int sodium_is_zero(const unsigned char *p, size_t size) {
  while (size && !p[size - 1])
    size--;
  return !size;
}

enum { SIZE = 200000 };
static unsigned char text[SIZE], digest[64];

static void show(const char *name) { printf("%s %08x\n", name, checksum(digest, sizeof digest)); }

int main(void) {
  fill_with_prose((char *)text, SIZE);
  for (int round = 0; round < ROUNDS; round++) {
    crypto_hash_sha256(digest, text, SIZE);
    show("sha256");
    crypto_hash_sha512(digest, text, SIZE);
    show("sha512");
    for (int i = 0; i < 10000; i++)
      crypto_shorthash_siphash24(digest + i % 8 * 8, text + i, i % 200, digest);
    show("siphash");
    for (int i = 0; i < 4000; i++)
      crypto_core_salsa20(digest, digest, text + i, NULL);
    show("salsa20");
    for (int i = 0; i < 16; i++) {
      ge25519_p3 point;
      sc25519_reduce(digest);
      ge25519_scalarmult_base(&point, digest);
      ge25519_p3_tobytes(digest + i % 2 * 32, &point);
    }
    show("ed25519");
  }
  return 0;
}
