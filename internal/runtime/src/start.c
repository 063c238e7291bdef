/*
 * From the entry point to main. The CPU's entry code sets up its registers,
 * calls __cmodel_relocate if the program may have moved, and then __cmodel_start.
 */
#include "runtime.h"
#include <stdlib.h>

typedef void constructor(int, char **, char **);
FROM_LINKER constructor *const __preinit_array_start[], *const __preinit_array_end[];
FROM_LINKER constructor *const __init_array_start[], *const __init_array_end[];

int main(int, char **, char **);

/* Calls those of the steps below that the program needs. The link writes it. */
void __cmodel_prepare(char **stack);

char **__cmodel_environment;

/* Set only where atomic.c has to tell Linux from a bare machine. */
char **__cmodel_entry_stack;

/* The linker writes __cmodel_image. Its addresses are those that the program was linked for. */
struct image {
	uintptr_t self, table, table_end;

	/* Only in a program that may have no loader. */
	uintptr_t probe, loaded;
	struct copy {
		uintptr_t size, to, from;
	} copies[];
};

/* The linker writes __cmodel_zeros, a list of these. Both lists end with a size of 0. */
struct zeros {
	uintptr_t size, distance_from_list;
};

/*
 * The next two steps refer to no symbol, since that could take a word which is
 * not yet in place. This one copies the sections that have a load address of
 * their own, unless a loader has put them where they run.
 */
void __cmodel_copy_data(const struct image *image)
{
	uintptr_t moved = (uintptr_t)image - image->self;
	if (image->probe && *(uintptr_t *)(image->probe + moved) == image->loaded)
		return;
	for (const struct copy *c = image->copies; c->size != 0; c++) {
		char *to = (char *)(c->to + moved), *end = to + c->size;
		for (const char *from = (char *)(c->from + moved); to != end;)
			*to++ = *from++;
	}
}

/* Adds the distance that the program moved to each word that the RELR table names. */
void __cmodel_fix_pointers(const struct image *image)
{
	uintptr_t moved = (uintptr_t)image - image->self, *next = NULL;
	const uintptr_t *entry = (const void *)(image->table + moved);
	const uintptr_t *end = (const void *)(image->table_end + moved);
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

void __cmodel_clear_data(const struct zeros *list)
{
	for (const struct zeros *z = list; z->size != 0; z++) {
		char *start = (char *)((uintptr_t)list + z->distance_from_list);
		for (char *p = start + z->size; p != start;)
			*--p = 0;
	}
}

static NOINLINE void construct(constructor *const *next, constructor *const *end, int argc, char **argv)
{
	for (; (uintptr_t)next != (uintptr_t)end; next++)
		(*next)(argc, argv, __cmodel_environment);
}

/* For start-up code of the program's own that leaves this to main, which may be called again. */
void __cmodel_construct_once(void)
{
	/* Such code need not clear .bss. */
	static volatile char is_first = 1;
	if (!is_first)
		return;
	is_first = 0;
	construct(__preinit_array_start, __preinit_array_end, 0, NULL);
	construct(__init_array_start, __init_array_end, 0, NULL);
}

/* The stack holds argc, the arguments and the environment, as Linux leaves them. */
NORETURN void __cmodel_start(char **stack)
{
	int argc = (uintptr_t)stack[0];
	char **argv = stack + 1;
	__cmodel_prepare(stack);
	__cmodel_environment = argv + argc + 1;
	construct(__preinit_array_start, __preinit_array_end, argc, argv);
	construct(__init_array_start, __init_array_end, argc, argv);
	exit(main(argc, argv, __cmodel_environment));
}
