/*
 * Atomic operations that a CPU has no instructions for, on a single core with
 * one thread. They do not mask interrupts. The memory-order arguments, which
 * come last, are ignored.
 */
#include "runtime.h"
#include <string.h>

/* The names are clang's built-ins, so they can be given only as assembler names. */
#define DEFINE(result, name, parameters)                                \
	result atomic_##name parameters __asm__("__atomic_" #name);     \
	result atomic_##name parameters

DEFINE(void, load, (size_t size, const void *object, void *old)) { memcpy(old, object, size); }
DEFINE(void, store, (size_t size, void *object, const void *value)) { memcpy(object, value, size); }
DEFINE(bool, is_lock_free, (size_t size, const void *object)) { return false; }

DEFINE(void, exchange, (size_t size, u8 *object, const u8 *value, u8 *old))
{
	for (size_t i = 0; i < size; i++) {
		u8 byte = object[i];
		object[i] = value[i];
		old[i] = byte;
	}
}

DEFINE(bool, compare_exchange, (size_t size, void *object, void *expected, const void *value))
{
	bool equal = memcmp(object, expected, size) == 0;
	memcpy(equal ? object : expected, equal ? value : object, size);
	return equal;
}

#define DEFINE_UPDATE(name, size, type, result)                         \
	DEFINE(type, name##_##size, (volatile type * object, type value)) \
	{                                                               \
		type old = *object;                                     \
		*object = result;                                       \
		return old;                                             \
	}

#define DEFINE_SIZE(size, type)                                                                      \
	DEFINE(type, load_##size, (const volatile type *object)) { return *object; }                 \
	DEFINE(void, store_##size, (volatile type * object, type value)) { *object = value; }        \
	DEFINE(bool, compare_exchange_##size, (volatile type * object, type * expected, type value)) \
	{                                                                                            \
		type old = *object;                                                                  \
		bool equal = old == *expected;                                                       \
		if (equal)                                                                           \
			*object = value;                                                             \
		else                                                                                 \
			*expected = old;                                                             \
		return equal;                                                                        \
	}                                                                                            \
	DEFINE_UPDATE(exchange, size, type, value)                                                   \
	DEFINE_UPDATE(fetch_add, size, type, old + value)                                            \
	DEFINE_UPDATE(fetch_sub, size, type, old - value)                                            \
	DEFINE_UPDATE(fetch_and, size, type, (old & value))                                          \
	DEFINE_UPDATE(fetch_or, size, type, old | value)                                             \
	DEFINE_UPDATE(fetch_xor, size, type, old ^ value)                                            \
	DEFINE_UPDATE(fetch_nand, size, type, ~(old & value))

DEFINE_SIZE(1, u8)
DEFINE_SIZE(2, u16)
DEFINE_SIZE(4, u32)
DEFINE_SIZE(8, u64)
#if HAS_INT128
DEFINE_SIZE(16, u128)
#endif
