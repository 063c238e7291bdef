/* Parses a YAML document into events, and emits them again. */
#include "yaml.h"

static char text[100000];
static unsigned char emitted[200000];

int main(void) {
  char *p = text;
  for (int i = 0; i < 400; i++) {
    p += sprintf(p, "- name: %s of entry %d # A comment.\n", word(), i);
    p += sprintf(p, "  list: [%s, 'single', \"double\\t\", {a: 1}]\n", word());
    p += sprintf(p, "  text: |\n    %s is the first of two lines\n    and this is the second\n", word());
  }
  for (int round = 0; round < ROUNDS; round++) {
    yaml_parser_t parser;
    yaml_emitter_t emitter;
    size_t size;
    if (!yaml_parser_initialize(&parser) || !yaml_emitter_initialize(&emitter))
      return 1;
    yaml_parser_set_input_string(&parser, (unsigned char *)text, p - text);
    yaml_emitter_set_output_string(&emitter, emitted, sizeof emitted, &size);
    for (int done = 0; !done;) {
      yaml_event_t event;
      if (!yaml_parser_parse(&parser, &event))
        return 2;
      done = event.type == YAML_STREAM_END_EVENT;
      if (!yaml_emitter_emit(&emitter, &event))
        return 3;
    }
    printf("%zu bytes, %08x\n", size, checksum(emitted, size));
    yaml_parser_delete(&parser);
    yaml_emitter_delete(&emitter);
  }
  return 0;
}
