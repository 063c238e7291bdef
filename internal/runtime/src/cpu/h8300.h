/* What the runtime needs to know about H8. There is no operating system. */
#define ONLY_SHORT_DIVISION
#define WORD_ALIGNMENT 2
