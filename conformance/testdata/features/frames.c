/* Frames on both sides of each offset's reach, and objects that need more
   alignment than the stack has. */
void abort(void);

#define KEEP __attribute__((noinline))
static volatile int one = 1;

KEEP static void fill(volatile char *p, unsigned long size, unsigned long align) {
  if ((unsigned long)p % align != 0) abort();
  p[0] = 3;
  p[size - 1] = 4;
}

KEEP static int eleven(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k) {
  return a + b + c + d + e + f + g + h + 2 * i + 3 * j + 4 * k;
}

/* The last parameters lie beyond the frame, and the last arguments below it. */
#define FRAME(size, align, dynamic)                                                          \
  KEEP int frame_##size##_##align##_##dynamic(int a, int b, int c, int d, int e, int f,      \
                                              int g, int h, int i, int j) {                  \
    volatile char fixed[size] __attribute__((aligned(align)));                               \
    volatile char *extra = fixed;                                                            \
    if (dynamic) extra = __builtin_alloca_with_align(one * 100, 8 * align);                  \
    fill(extra, dynamic ? 100 : size, align);                                                \
    fill(fixed, size, align);                                                                \
    return eleven(a, b, c, d, e, f, g, h, i, j, one) + fixed[0] + fixed[size - 1] + *extra;  \
  }

#define SIZES(each) \
  each(200) each(232) each(248) each(264) each(456) each(472) each(488) each(504) each(520) each(4056) \
  each(4072) each(4088) each(4104) each(32720) each(32752) each(32768) each(65560) each(300001)
#define DEFINE(size) FRAME(size, 2, 0) FRAME(size, 2, 1) FRAME(size, 64, 0) FRAME(size, 64, 1)
SIZES(DEFINE)

#define CHECK(f) \
  if (f(one, 2 * one, 3 * one, 4 * one, 5 * one, 6 * one, 7 * one, 8 * one, 9 * one, 10 * one) != 98) abort();
#define CALL(size) CHECK(frame_##size##_2_0) CHECK(frame_##size##_2_1) CHECK(frame_##size##_64_0) CHECK(frame_##size##_64_1)

struct __attribute__((aligned(32))) wide { char bytes[40]; };

KEEP int by_value(char before, struct wide object, char after) {
  fill(object.bytes, sizeof object.bytes, 32);
  return before + object.bytes[0] + object.bytes[20] + after;
}

int main(void) {
  struct wide object = {.bytes[20] = 5};
  if (by_value(one, object, one) != 10 || object.bytes[0] != 0) abort();
  SIZES(CALL)
  for (int i = 0; i < 3000; i++) {
    volatile char scoped[one * 10000];
    fill(scoped, sizeof scoped, 1);
  }
  return 0;
}
