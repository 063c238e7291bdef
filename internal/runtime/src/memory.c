/* Blocks of memory. Aligned blocks move a word at a time. */
#include "runtime.h"
#include <string.h>

#ifndef WORD_ALIGNMENT
#define WORD_ALIGNMENT sizeof(size_t)
#endif

typedef size_t __attribute__((may_alias, aligned(WORD_ALIGNMENT))) word;

static bool aligned(uintptr_t addresses) { return addresses % WORD_ALIGNMENT == 0; }

/* It copies upwards, which memmove relies on. */
static inline void copy_upwards(u8 *to, const u8 *from, size_t size)
{
	if (aligned((uintptr_t)to | (uintptr_t)from))
		for (; size >= sizeof(word); size -= sizeof(word), to += sizeof(word), from += sizeof(word))
			*(word *)to = *(const word *)from;
	while (size--)
		*to++ = *from++;
}

void *memcpy(void *to, const void *from, size_t size)
{
	copy_upwards(to, from, size);
	return to;
}

void *mempcpy(void *to, const void *from, size_t size) { return (u8 *)memcpy(to, from, size) + size; }

void *memmove(void *to, const void *from, size_t size)
{
	if ((uintptr_t)to - (uintptr_t)from >= size) {
		copy_upwards(to, from, size);
		return to;
	}
	u8 *p = (u8 *)to + size;
	const u8 *q = (const u8 *)from + size;
	if (aligned((uintptr_t)p | (uintptr_t)q))
		for (; size >= sizeof(word); size -= sizeof(word))
			*(word *)(p -= sizeof(word)) = *(const word *)(q -= sizeof(word));
	while (size--)
		*--p = *--q;
	return to;
}

void *memset(void *to, int value, size_t size)
{
	u8 *p = to;
	if (size >= 2 * sizeof(word)) {
		for (; !aligned((uintptr_t)p); size--)
			*p++ = value;
		/* Filling in memory avoids a multiplication, which some CPUs lack. */
		volatile union {
			u8 bytes[sizeof(word)];
			word whole;
		} pattern;
		for (size_t i = 0; i < sizeof(word); i++)
			pattern.bytes[i] = value;
		for (word whole = pattern.whole; size >= sizeof(word); size -= sizeof(word), p += sizeof(word))
			*(word *)p = whole;
	}
	while (size--)
		*p++ = value;
	return to;
}

void bzero(void *to, size_t size) { memset(to, 0, size); }

int memcmp(const void *a, const void *b, size_t size)
{
	for (const u8 *p = a, *q = b; size > 0; size--, p++, q++)
		if (*p != *q)
			return *p - *q;
	return 0;
}

int bcmp(const void *a, const void *b, size_t size) { return memcmp(a, b, size); }

void *memchr(const void *block, int value, size_t size)
{
	for (const u8 *p = block; size > 0; size--, p++)
		if (*p == (u8)value)
			return (void *)p;
	return NULL;
}
