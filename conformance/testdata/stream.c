/* STREAM's four loops over three arrays of 2 GiB, touching few of their pages. */
int printf(const char *, ...);

#define LENGTH (1L << 28)
#define EACH for (long i = LENGTH - 1; i >= 0; i -= stride)
static double a[LENGTH], b[LENGTH];
double c[LENGTH];
volatile long stride = (LENGTH - 1) / 3;

int main(void) {
  double sum = 0;
  EACH a[i] = 1;
  EACH c[i] = a[i];
  EACH b[i] = 0.5 * c[i];
  EACH c[i] = a[i] + b[i];
  EACH a[i] = b[i] + 5 * c[i];
  EACH sum += a[i] + b[i] + c[i];
  printf("%g\n", sum + c[0] + b[LENGTH - 1]);
  return 0;
}
