/* Whichever array comes second starts beyond the reach of ADRP. */
int printf(const char *, ...);

#define LENGTH (1L << 30)
int first[LENGTH], second[LENGTH];
volatile long last = LENGTH - 1;

/* The linker fills these in, so they check the addresses that the code forms. */
int *volatile ends[] = {&first[0], &first[LENGTH - 1], &second[0], &second[LENGTH - 1]};

int main(void) {
  first[0] = 2;
  first[last] = 8;
  second[0] = 12;
  second[LENGTH - 1] = 20;
  printf("%d\n", *ends[0] + *ends[1] + *ends[2] + *ends[3]);
  return 0;
}
