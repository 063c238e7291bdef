/* What the parts of printf, and scanf, share. */
#ifndef FORMAT_H
#define FORMAT_H

#include "number.h"
#include "stream.h"

/* A length modifier, as the size of the integer that it means. */
struct length {
	u8 size;
	bool is_long, is_long_double;
};

/* These read a part of a format, and step over it. */
void __cmodel_read_length(const char **format, struct length *);
int __cmodel_read_count(const char **format);
int __cmodel_read_position(const char **format); /* as in "2$", or 0 if there is none */

/* A numbered argument is reached by starting again from the first. */
struct arguments {
	va_list next, first;
	const char *format;
};

static inline void open_arguments(struct arguments *args, const char *format, va_list given)
{
	va_copy(args->next, given);
	va_copy(args->first, given);
	args->format = format;
}

static inline void rewind_arguments(struct arguments *args)
{
	va_end(args->next);
	va_copy(args->next, args->first);
}

static inline void close_arguments(struct arguments *args)
{
	va_end(args->next);
	va_end(args->first);
}

void __cmodel_store_integer(void *to, int size, u64 value);

/* The body of a variadic function that passes what follows its format on, as args. */
#define RETURN_WITH_ARGS(call)  \
	va_list args;           \
	va_start(args, format); \
	int result = call;      \
	va_end(args);           \
	return result

enum flag { LEFT = 1, PLUS = 2, SPACE = 4, ALTERNATE = 8, ZEROS = 16, GROUPS = 32 };

/* Where printf's text goes, and the conversion in hand. */
struct printer {
	FILE *stream; /* or, if there is none, a string */
	char *string;
	size_t room, count;

	unsigned flags;
	int width, precision; /* the precision is negative if absent */
	char conversion;      /* in lower case */
	bool upper_case;
};

/* Reads what follows a "%", and returns where its letter is. Its argument then comes next, unless they are null. */
const char *__cmodel_read_conversion(struct printer *, const char *format, struct length *, struct arguments *);

/* Prints one argument. On failure it sets errno and gives false. */
bool __cmodel_convert(struct printer *, const struct length *, va_list *args);

void __cmodel_print(struct printer *, int c);

/* Prints a character in the conversion's case; below 16, it is the value of a digit. */
void __cmodel_print_cased(struct printer *, int c);

/* Pads a field, around a sign, a prefix, and length bytes that come between the calls. */
void __cmodel_open_field(struct printer *, int sign, const char *prefix, size_t length);
void __cmodel_close_field(struct printer *);

void __cmodel_print_float(struct printer *, struct number *);

static inline int sign_for(const struct printer *p, bool negative)
{
	if (negative)
		return '-';
	return p->flags & PLUS ? '+' : p->flags & SPACE ? ' ' : 0;
}

#endif
