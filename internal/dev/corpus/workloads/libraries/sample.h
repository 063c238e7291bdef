/* Input for the drivers in this folder, and a checksum of their output. Both are the same on every CPU. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned sample_state = 1;

static unsigned pick(unsigned n) {
  sample_state = sample_state * 1103515245 + 12345;
  return (sample_state >> 12) % n;
}

static const char *word(void) {
  static const char *const words[] = {
      "the",   "linker", "shortens", "each",    "far",     "reference", "when",    "a",      "program", "is",
      "small", "and",    "keeps",    "address", "of",      "section",   "symbols", "within", "reach",   "table",
      "to",    "jump",   "in",       "model",   "without", "padding",   "relaxed", "bytes",  "large",   "page"};
  return words[pick(sizeof words / sizeof *words)];
}

/* Words, numbers and punctuation, with a final NUL. */
static void fill_with_prose(char *text, size_t size) {
  for (size_t n = 0; n < size; n++) {
    if (pick(8) == 0)
      for (unsigned digits = 1 + pick(6); digits && n + 1 < size; digits--)
        text[n++] = '0' + pick(10);
    else
      for (const char *p = word(); *p && n + 1 < size; p++)
        text[n++] = *p;
    text[n] = "         ,.\n"[pick(12)];
  }
  text[size - 1] = 0;
}

static unsigned checksum(const void *data, size_t size) {
  unsigned sum = 0;
  for (size_t i = 0; i < size; i++)
    sum = sum * 31 + ((const unsigned char *)data)[i];
  return sum;
}
