/* Values that must outlast inline assembly, rare calls and a longjmp. */
#include <setjmp.h>
#include <stdlib.h>

#define KEEP __attribute__((noinline))
#define TWELVE(each, set) \
  each(set, 0) each(set, 1) each(set, 2) each(set, 3) each(set, 4) each(set, 5) \
  each(set, 6) each(set, 7) each(set, 8) each(set, 9) each(set, 10) each(set, 11)
#define MANY(each, set) TWELVE(each, set) TWELVE(each, set##1) TWELVE(each, set##2)
#define TAKE(set, i) int set##_##i = source++;
#define GIVE(set, i) sink += set##_##i;

static volatile int source, sink;
static jmp_buf place;

KEEP void pause_here(void) { sink += 0; }
KEEP void leave(void) { if (source) longjmp(place, 1); }

/* Only the second return reads the first values, so the later ones seem free to take their slots. */
KEEP void returns_twice(void) {
  MANY(TAKE, a)
  if (setjmp(place)) {
    sink = 0;
    MANY(GIVE, a)
    return;
  }
  MANY(TAKE, b)
  leave();
  MANY(GIVE, b)
}

/* The load cannot become an operand of the sum. */
KEEP long behind_assembly(int *p, long x) {
  int old = *p;
#if defined __x86_64__
  __asm__ volatile("movl $0, (%0)" : : "r"(p) : "memory");
  return old + (int)x;
#elif defined __aarch64__
  __asm__ volatile("str wzr, [%0]" : : "r"(p) : "memory");
#endif
  return old + x;
}

/* The sum lives in a register that calls change, and changes between two of them. */
KEEP double between_calls(double sum, int trips) {
  for (int i = 0; i < trips; i++) {
    sum = sum * 2 + 1;
    if (__builtin_expect(i == source, 0)) {
      pause_here();
      sum += sink;
      pause_here();
    }
  }
  return sum;
}

int main(void) {
  returns_twice();
  if (sink != 35 * 36 / 2) abort();
  int word = sink;
  if (behind_assembly(&word, source) != sink + source) abort();
  source = 1, sink = 100;
  return between_calls(0, sink - 97) != 207;
}
