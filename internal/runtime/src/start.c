/*
 * From the entry point to main. The CPU's entry code sets up its registers,
 * calls __cmodel_relocate if the program may have moved, and then __cmodel_start.
 */
#include "runtime.h"
#include <stdlib.h>

typedef void constructor(int, char **, char **);
FROM_LINKER constructor *const __preinit_array_start[], *const __preinit_array_end[];
FROM_LINKER constructor *const __init_array_start[], *const __init_array_end[];
FROM_LINKER const uintptr_t __relr_start[], __relr_end[];
FROM_LINKER char __bss_start[], _end[];
FROM_LINKER char __data_load[], __data_start[], __data_end[];

int main(int, char **, char **);

/* Calls those of the steps below that the program needs. The link writes it. */
void __cmodel_prepare(void);

char **__cmodel_environment;

/* Until the program is relocated, these are the addresses that it was linked for. */
struct image {
	const struct image *self;
	const uintptr_t *table, *table_end;
};

const struct image __cmodel_image = {&__cmodel_image, __relr_start, __relr_end};

/*
 * Adds the distance that the program moved to each word that the RELR table
 * names. It refers to no symbol, since that could take a word not yet fixed.
 */
void __cmodel_relocate(const struct image *image)
{
	uintptr_t moved = (uintptr_t)image - (uintptr_t)image->self, *next = NULL;
	const uintptr_t *entry = (const void *)((uintptr_t)image->table + moved);
	const uintptr_t *end = (const void *)((uintptr_t)image->table_end + moved);
	for (; moved != 0 && entry != end; entry++) {
		if (*entry % 2 == 0) {
			next = (uintptr_t *)(*entry + moved);
			*next++ += moved;
			continue;
		}
		uintptr_t *word = next;
		for (uintptr_t map = *entry >> 1; map != 0; map >>= 1, word++)
			if (map & 1)
				*word += moved;
		next += BITS(uintptr_t) - 1;
	}
}

/* A step for a program that no loader has prepared. */
void __cmodel_clear_bss(void)
{
	for (char *p = __bss_start; (uintptr_t)p < (uintptr_t)_end;)
		*p++ = 0;
}

/* A step for a program whose script keeps the initial data in ROM. */
void __cmodel_load_data(void)
{
	const char *from = __data_load;
	for (char *to = __data_start; (uintptr_t)to < (uintptr_t)__data_end;)
		*to++ = *from++;
}

static NOINLINE void construct(constructor *const *next, constructor *const *end, int argc, char **argv)
{
	for (; (uintptr_t)next != (uintptr_t)end; next++)
		(*next)(argc, argv, __cmodel_environment);
}

/* The stack holds argc, the arguments and the environment, as Linux leaves them. */
NORETURN void __cmodel_start(char **stack)
{
	int argc = (uintptr_t)stack[0];
	char **argv = stack + 1;
	__cmodel_prepare();
	__cmodel_environment = argv + argc + 1;
	construct(__preinit_array_start, __preinit_array_end, argc, argv);
	construct(__init_array_start, __init_array_end, argc, argv);
	exit(main(argc, argv, __cmodel_environment));
}
