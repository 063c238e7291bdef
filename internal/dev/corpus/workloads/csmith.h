/* Stands in for csmith's header: it needs no C library but printf, and its
   checksum is cheap enough for a simulator. */
#include <stdint.h>
#define CHAR_BIT 8
#define INT_MAX __INT_MAX__
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX (INT_MAX * 2U + 1)
#define FLT_MAX __FLT_MAX__
#define DBL_MAX __DBL_MAX__
#define fabs __builtin_fabs
#define fabsf __builtin_fabsf
#ifdef __clang__
#define STATIC static
#else
#define STATIC static inline /* or gcc -O0 spends most of its time on unused functions */
#endif
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define FUNC_NAME(name) (safe_##name)
#include <safe_math.h>

int printf(const char *, ...);

static uint32_t crc32_context = 1;

static void crc32_gentab(void) {}

#ifdef __clang__
static void platform_main_begin(void) {}
#else
/* gcc's build gives the answer. One that is not done in a tenth of a second seldom ever is. */
int setitimer(int, const void *, void *);
static void platform_main_begin(void) {
  enum { ITIMER_VIRTUAL = 1 };
  static const struct { long seconds, microseconds; } repeat_and_first[2] = {{0, 0}, {0, 100000}};
  setitimer(ITIMER_VIRTUAL, repeat_and_first, 0);
}
#endif

static void platform_main_end(uint32_t sum, int verbose) {
  printf("checksum = %X\n", (unsigned)sum);
}

static void mix(uint32_t word) {
  uint32_t sum = crc32_context ^ word;
  sum += sum << 10;
  crc32_context = sum ^ sum >> 6;
}

static __attribute__((noinline)) void transparent_crc(uint64_t value, char *name, int verbose) {
  mix(value);
  mix(value >> 32);
  if (verbose)
    printf("%s: %X\n", name, (unsigned)crc32_context);
}

#ifdef UNALIGNED
#pragma pack(1)
#define LOOSE(type) typedef type loose_##type __attribute__((aligned(1)));
LOOSE(int16_t) LOOSE(uint16_t) LOOSE(int32_t) LOOSE(uint32_t) LOOSE(int64_t) LOOSE(uint64_t)
#define int16_t loose_int16_t
#define uint16_t loose_uint16_t
#define int32_t loose_int32_t
#define uint32_t loose_uint32_t
#define int64_t loose_int64_t
#define uint64_t loose_uint64_t
#endif
