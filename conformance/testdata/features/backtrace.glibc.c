/* Unwinding through frames of several shapes, from behind an early return. */
#include <execinfo.h>

#define KEEP __attribute__((noinline, disable_tail_calls))
static volatile int one = 1;
static void *returns[4];

KEEP static int innermost(void) {
  void *found[16];
  int count = backtrace(found, 16);
  returns[0] = __builtin_return_address(0);
  for (int i = 0; i < 4; i++)
    if (count < 5 || found[i + 1] != returns[i]) return 1;
  return 0;
}

KEEP static int large(int n) {
  volatile char space[70000];
  returns[1] = __builtin_return_address(0);
  space[n] = 0;
  if (__builtin_expect(n != 1, 1)) return 2;
  return innermost() + space[n];
}

KEEP static int dynamic(int n) {
  volatile char space[n * 300];
  returns[2] = __builtin_return_address(0);
  space[n] = 0;
  return large(n) + space[n];
}

KEEP static int saving(double x) {
  returns[3] = __builtin_return_address(0);
  return dynamic(one) + (x != one);
}

int main(void) { return saving(one); }
