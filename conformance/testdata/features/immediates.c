/* Comparisons with the numbers on both sides of each immediate field's reach. */
void abort(void);

static volatile int count;

#define ONE(type, op, n)                   \
  {                                        \
    volatile type left = value, right = n; \
    count = 0;                             \
    if (left op (n)) count = 1;              \
    if (count != (left op right)) abort(); \
  }
#define NUMBER(n) ONE(int, <, n) ONE(int, >, n) ONE(int, ==, n) ONE(unsigned, <, n) ONE(unsigned, >, n)
#define EDGE(n) \
  for (volatile int value = (n) - 2; value <= (n) + 1; value++) { NUMBER((n) - 1) NUMBER(n) }

int main(void) {
  EDGE(0x80) EDGE(-0x80) EDGE(0x1000) EDGE(-0xfff) EDGE(0x8000) EDGE(-0x8000) EDGE(0x10000)
  return 0;
}
