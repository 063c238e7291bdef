/* Solves Broyden's tridiagonal system with MINPACK, as equations and as a problem of least squares. */
enum { N = 60, WORK = N * (3 * N + 13) };
static double x[N], residuals[N], work[WORK];

void hybrd1_(void *, int *n, double *x, double *f, double *tolerance, int *info, double *work, int *size);
void lmdif1_(void *, int *m, int *n, double *x, double *f, double *tolerance, int *info, int *, double *work, int *size);

static void equations(int *n, double *x, double *f, int *flag) {
  for (int i = 0; i < *n; i++)
    f[i] = (3 - 2 * x[i]) * x[i] - (i ? x[i - 1] : 0) - 2 * (i + 1 < *n ? x[i + 1] : 0) + 1;
}

static void squares(int *m, int *n, double *x, double *f, int *flag) { equations(n, x, f, flag); }

int main(void) {
  int n = N, size = WORK, info, pivots[N];
  double tolerance = 1e-6;
  for (int round = 0; round < ROUNDS * 6; round++) {
    for (int i = 0; i < N; i++)
      x[i] = -1 - round % 6;
    if (round % 2)
      lmdif1_(squares, &n, &n, x, residuals, &tolerance, &info, pivots, work, &size);
    else
      hybrd1_(equations, &n, x, residuals, &tolerance, &info, work, &size);
    printf("%d: %.4f %.4f %.4f\n", info, x[0], x[N / 2], x[N - 1]);
  }
  return 0;
}
