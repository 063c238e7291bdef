/* Parses, copies, compares and prints a JSON document. */
#include "cJSON.h"

static char text[200000];

/* The C library's allocator would be most of the work. */
static long long arena[1 << 19];
static size_t used;

static void *allocate(size_t size) {
  void *block = arena + used;
  used += (size + sizeof *arena - 1) / sizeof *arena;
  return used <= sizeof arena / sizeof *arena ? block : NULL;
}

static void release(void *block) {}

int main(void) {
  cJSON_InitHooks(&(cJSON_Hooks){allocate, release});
  char *p = text;
  for (int i = 0; i < 600; i++) {
    char prose[80];
    fill_with_prose(prose, sizeof prose);
    for (char *c = prose; (c = strchr(c, '\n'));)
      *c = ' ';
    p += sprintf(p, "%c\n  {\"%s\": \"%s\\n\\u00e9\",", i ? ',' : '[', word(), prose);
    p += sprintf(p, " \"Flags\": [true, false, null, \"%s\"], \"Inner\": {\"Name\": \"x\"}}", word());
  }
  strcpy(p, ", 1.5, -20]");
  for (int round = 0; round < ROUNDS * 6; round++) {
    used = 0;
    cJSON *tree = cJSON_Parse(text), *copy = cJSON_Duplicate(tree, 1);
    char *printed = cJSON_Print(copy);
    if (!printed || !cJSON_Compare(tree, copy, 0))
      return 1;
    cJSON_Minify(printed);
    printf("%08x\n", checksum(printed, strlen(printed)));
    cJSON_Delete(tree);
  }
  return 0;
}
