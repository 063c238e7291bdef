/* The printf family. */
#include "decimal.h"
#include "format.h"
#include "utf8.h"
#include <errno.h>
#include <stdlib.h>

NOINLINE int __cmodel_encode(char bytes[LONGEST_SEQUENCE], u32 c)
{
	if (!is_character(c))
		return 0;
	int length = 1 + (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
	for (int i = length - 1; i > 0; i--, c >>= CONTINUATION_BITS)
		bytes[i] = CONTINUATION | c % (1 << CONTINUATION_BITS);
	bytes[0] = length == 1 ? c : 0xff00 >> length | c;
	return length;
}

NOINLINE void __cmodel_print(struct printer *p, int c)
{
	if (p->stream)
		__cmodel_stream_put(p->stream, (u8)c);
	else if (p->count < p->room)
		p->string[p->count] = c;
	p->count++;
	p->width--;
}

NOINLINE void __cmodel_print_cased(struct printer *p, int c)
{
	if (c < 16)
		c += c < 10 ? '0' : 'a' - 10;
	__cmodel_print(p, p->upper_case && c >= 'a' ? c - 'a' + 'A' : c);
}

/* Fills until the field has room for just length more bytes. */
static NOINLINE void pad(struct printer *p, int fill, size_t length)
{
	while (p->width > 0 && (size_t)p->width > length)
		__cmodel_print(p, fill);
}

NOINLINE void __cmodel_open_field(struct printer *p, int sign, const char *prefix, size_t length)
{
	if (!(p->flags & (LEFT | ZEROS)))
		pad(p, ' ', (sign != 0) + (*prefix ? sizeof "0x" - 1 : 0) + length);
	if (sign)
		__cmodel_print(p, sign);
	while (*prefix)
		__cmodel_print_cased(p, *prefix++);
	if (!(p->flags & LEFT))
		pad(p, '0', length);
}

void __cmodel_close_field(struct printer *p) { pad(p, ' ', 0); }

/* Measures or prints a string, or with a count of 1 any one character. What has no UTF-8 gives SIZE_MAX. */
static NOINLINE size_t walk_text(struct printer *p, const void *text, size_t count, bool is_wide, bool printing)
{
	size_t length = 0, limit = p->precision;
	for (size_t i = 0; i < count && length < limit; i++) {
		u32 c = is_wide ? ((const wchar_t *)text)[i] : ((const u8 *)text)[i];
		if (c == 0 && count != 1)
			break;
		char bytes[LONGEST_SEQUENCE];
		bytes[0] = c;
		size_t size = is_wide ? __cmodel_encode(bytes, c) : 1;
		if (size == 0)
			return SIZE_MAX;
		if (size > limit - length)
			break;
		length += size;
		for (size_t k = 0; printing && k < size; k++)
			__cmodel_print(p, bytes[k]);
	}
	return length;
}

static NOINLINE bool print_text(struct printer *p, const void *text, size_t count, bool is_wide)
{
	size_t length = walk_text(p, text, count, is_wide, false);
	if (length == SIZE_MAX)
		return false;
	p->flags &= ~ZEROS;
	__cmodel_open_field(p, 0, "", length);
	walk_text(p, text, count, is_wide, true);
	__cmodel_close_field(p);
	return true;
}

static void print_integer(struct printer *p, int sign, u64 value, unsigned base)
{
	u8 buffer[BITS(u64)], *end = buffer + sizeof buffer;
	u8 *digit = __cmodel_digits(end, value, base);
	int count = end - digit, least = p->precision < 0 ? 1 : p->precision;
	const char *prefix = "";
	if (p->flags & ALTERNATE) {
		if (base == 8)
			least = MAX(least, count + 1);
		else if (base != 10 && value != 0)
			prefix = base == 16 ? "0x" : "0b";
	}
	if (p->precision >= 0)
		p->flags &= ~ZEROS;
	__cmodel_open_field(p, sign, prefix, MAX(count, least));
	for (; least > count; least--)
		__cmodel_print(p, '0');
	while (digit < end)
		__cmodel_print_cased(p, *digit++);
	__cmodel_close_field(p);
}

static u64 take_integer(va_list *args, int size, bool is_signed)
{
	if (size == sizeof(u64))
		return va_arg(*args, u64);
	u32 sign = 1u << (size * CHAR_BIT - 1);
	u32 value = va_arg(*args, u32) & (2 * sign - 1);
	return is_signed ? (u64)(i32)((value ^ sign) - sign) : value;
}

/* No floating-point operation is done, so printf links no software floating point. */
static void take_float(va_list *args, bool is_long_double, struct number *n)
{
	if (is_long_double)
		__cmodel_unpack_tf(va_arg(*args, long double), n);
	else
		__cmodel_unpack_df(va_arg(*args, double), n);
}

static unsigned flag_for(char c)
{
	static const char flags[] = "-+ #0'"; /* in the order of enum flag */
	for (int i = 0; flags[i]; i++)
		if (flags[i] == c)
			return 1u << i;
	return 0;
}

/* Returns the conversion of a numbered argument. One that has none is a width or a precision. */
static const char *find_conversion(const char *format, int position)
{
	while (*format) {
		if (*format++ != '%')
			continue;
		if (__cmodel_read_position(&format) == position)
			return format;
		format += *format == '%';
	}
	return "d";
}

/* Makes a numbered argument the next. Printing the earlier ones to nowhere takes less code than a table of types. */
static NOINLINE void seek_argument(struct arguments *args, int position)
{
	if (!args || position == 0)
		return;
	rewind_arguments(args);
	for (int earlier = 1; earlier < position; earlier++) {
		struct printer nowhere;
		struct length length;
		nowhere.stream = NULL;
		nowhere.room = nowhere.count = 0;
		__cmodel_read_conversion(&nowhere, find_conversion(args->format, earlier), &length, NULL);
		if (nowhere.conversion == 'n')
			nowhere.conversion = 'p';
		__cmodel_convert(&nowhere, &length, &args->next);
	}
}

static NOINLINE int take_count(const char **format, struct arguments *args)
{
	if (**format != '*')
		return __cmodel_read_count(format);
	++*format;
	seek_argument(args, __cmodel_read_position(format));
	return args ? va_arg(args->next, int) : 0;
}

/* Reads the flags, width and precision. */
static void read_layout(struct printer *p, const char **format, struct arguments *args)
{
	p->flags = 0;
	for (unsigned flag; (flag = flag_for(**format)); ++*format)
		p->flags |= flag;
	p->width = take_count(format, args);
	if (p->width < 0) {
		p->flags |= LEFT;
		p->width = -p->width;
	}
	p->precision = -1;
	if (**format == '.') {
		++*format;
		p->precision = take_count(format, args);
	}
}

NOINLINE const char *__cmodel_read_conversion(struct printer *p, const char *format, struct length *length,
	struct arguments *args)
{
	int position = __cmodel_read_position(&format);
	read_layout(p, &format, args);
	seek_argument(args, position);
	__cmodel_read_length(&format, length);
	p->upper_case = *format >= 'A' && *format <= 'Z';
	p->conversion = p->upper_case ? *format - 'A' + 'a' : *format;
	return format;
}

NOINLINE bool __cmodel_convert(struct printer *p, const struct length *length, va_list *args)
{
	char c = p->conversion;
	int error = 0;
	if (c == 'd' || c == 'i' || c == 'u' || c == 'o' || c == 'x' || c == 'b' || c == 'p') {
		bool is_signed = c == 'd' || c == 'i';
		u64 value = take_integer(args, c == 'p' ? sizeof(void *) : length->size, is_signed);
		bool negative = is_signed && (i64)value < 0;
		unsigned base = c == 'x' || c == 'p' ? 16 : c == 'o' ? 8 : c == 'b' ? 2 : 10;
		if (c == 'p')
			p->flags |= ALTERNATE;
		if (c == 'p' && value == 0)
			print_text(p, "(nil)", SIZE_MAX, false);
		else
			print_integer(p, is_signed ? sign_for(p, negative) : 0, negative ? -value : value, base);
	} else if (c == 'a' || c == 'e' || c == 'f' || c == 'g') {
		struct number n;
		take_float(args, length->is_long_double, &n);
		__cmodel_print_float(p, &n);
	} else if (c == 's' || c == 'c') {
		bool is_wide = length->is_long || p->upper_case;
		wchar_t wide;
		const void *text = is_wide ? (void *)&wide : &c;
		size_t count = c == 'c' ? 1 : SIZE_MAX;
		if (c == 'c') {
			c = wide = va_arg(*args, int);
			p->precision = -1;
		} else if (!(text = va_arg(*args, const void *))) {
			text = "(null)";
			is_wide = false;
		}
		if (!print_text(p, text, count, is_wide))
			error = EILSEQ;
	} else if (c == 'n') {
		__cmodel_store_integer(va_arg(*args, void *), length->size, p->count);
	} else if (c == '%') {
		__cmodel_print(p, c);
	} else {
		error = EINVAL;
	}
	if (error)
		errno = error;
	return !error;
}

/* What cannot be converted is printed as it stands, and makes the result negative. */
static NOINLINE int print_all(struct printer *p, const char *format, va_list given)
{
	struct arguments args;
	open_arguments(&args, format, given);
	int failed = 0;
	for (; *format; format++) {
		if (*format == '%') {
			struct length length;
			const char *letter = __cmodel_read_conversion(p, format + 1, &length, &args);
			if (__cmodel_convert(p, &length, &args.next)) {
				format = letter;
				continue;
			}
			failed = EOF;
		}
		__cmodel_print(p, *format);
	}
	close_arguments(&args);
	return p->count > INT_MAX ? EOF : (int)p->count | failed;
}

NOINLINE int vfprintf(FILE *f, const char *format, va_list args)
{
	struct printer p;
	p.stream = f;
	p.count = p.width = 0;
	int count = print_all(&p, format, args);
	return __cmodel_stream_finish(f) ? count : EOF;
}

NOINLINE int vsnprintf(char *string, size_t room, const char *format, va_list args)
{
	struct printer p = {.string = string, .room = room};
	int count = print_all(&p, format, args);
	if (room > 0)
		string[MIN(p.count, room - 1)] = 0;
	return count;
}

int vprintf(const char *format, va_list args) { return vfprintf(stdout, format, args); }
int vsprintf(char *string, const char *format, va_list args) { return vsnprintf(string, SIZE_MAX, format, args); }

int printf(const char *format, ...) { RETURN_WITH_ARGS(vprintf(format, args)); }
int fprintf(FILE *f, const char *format, ...) { RETURN_WITH_ARGS(vfprintf(f, format, args)); }
int sprintf(char *string, const char *format, ...) { RETURN_WITH_ARGS(vsprintf(string, format, args)); }
int snprintf(char *string, size_t room, const char *format, ...) { RETURN_WITH_ARGS(vsnprintf(string, room, format, args)); }

int vasprintf(char **string, const char *format, va_list args)
{
	va_list again;
	va_copy(again, args);
	int count = vsnprintf(NULL, 0, format, again);
	va_end(again);
	return count >= 0 && (*string = malloc(count + 1u)) ? vsprintf(*string, format, args) : EOF;
}

int asprintf(char **string, const char *format, ...) { RETURN_WITH_ARGS(vasprintf(string, format, args)); }
