/* The printf family, without wide characters and numbered arguments. */
#include "decimal.h"
#include "format.h"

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

static NOINLINE void print_text(struct printer *p, const char *text, size_t length)
{
	p->flags &= ~ZEROS;
	__cmodel_open_field(p, 0, "", length);
	while (length--)
		__cmodel_print(p, *text++);
	__cmodel_close_field(p);
}

static void print_string(struct printer *p, const char *s)
{
	size_t length = 0;
	if (!s)
		s = "(null)";
	while (length < (size_t)p->precision && s[length])
		length++;
	print_text(p, s, length);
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
#if HAS_BINARY128
	if (is_long_double)
		return __cmodel_unpack_tf(va_arg(*args, long double), n);
#endif
#ifdef TAKE_LONG_DOUBLE
	if (is_long_double)
		return __cmodel_unpack_df(TAKE_LONG_DOUBLE(*args), n);
#endif
	__cmodel_unpack_df(va_arg(*args, double), n);
}

static unsigned flag_for(char c)
{
	static const char flags[] = "-+ #0"; /* in the order of enum flag */
	for (int i = 0; flags[i]; i++)
		if (flags[i] == c)
			return 1u << i;
	return 0;
}

static NOINLINE int take_count(const char **format, va_list *args)
{
	if (**format != '*')
		return __cmodel_read_count(format);
	++*format;
	return va_arg(*args, int);
}

/* Reads the flags, width and precision. */
static void read_layout(struct printer *p, const char **format, va_list *args)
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

/* Prints one argument, and gives false for an unknown conversion. */
static bool convert(struct printer *p, const struct length *length, va_list *args)
{
	char c = p->conversion;
	if (c == 'd' || c == 'i' || c == 'u' || c == 'o' || c == 'x' || c == 'b' || c == 'p') {
		bool is_signed = c == 'd' || c == 'i';
		u64 value = take_integer(args, c == 'p' ? sizeof(void *) : length->size, is_signed);
		bool negative = is_signed && (i64)value < 0;
		unsigned base = c == 'x' || c == 'p' ? 16 : c == 'o' ? 8 : c == 'b' ? 2 : 10;
		if (c == 'p')
			p->flags |= ALTERNATE;
		if (c == 'p' && value == 0)
			print_text(p, "(nil)", sizeof "(nil)" - 1);
		else
			print_integer(p, is_signed ? sign_for(p, negative) : 0, negative ? -value : value, base);
	} else if (c == 'a' || c == 'e' || c == 'f' || c == 'g') {
		struct number n;
		take_float(args, length->is_long_double, &n);
		__cmodel_print_float(p, &n);
	} else if (c == 's') {
		print_string(p, va_arg(*args, const char *));
	} else if (c == 'c') {
		c = va_arg(*args, int);
		print_text(p, &c, 1);
	} else if (c == 'n') {
		__cmodel_store_integer(va_arg(*args, void *), length->size, p->count);
	} else if (c == '%') {
		__cmodel_print(p, c);
	} else {
		return false;
	}
	return true;
}

/* What cannot be converted is printed as it stands. */
static NOINLINE void print_all(struct printer *p, const char *format, va_list given)
{
	va_list args;
	va_copy(args, given);
	for (; *format; format++) {
		if (*format == '%') {
			const char *next = format + 1;
			struct length length;
			read_layout(p, &next, &args);
			__cmodel_read_length(&next, &length);
			p->upper_case = *next >= 'A' && *next <= 'Z';
			p->conversion = p->upper_case ? *next - 'A' + 'a' : *next;
			if (convert(p, &length, &args)) {
				format = next;
				continue;
			}
		}
		__cmodel_print(p, *format);
	}
	va_end(args);
}

NOINLINE int vfprintf(FILE *f, const char *format, va_list args)
{
	struct printer p;
	p.stream = f;
	p.count = p.width = 0;
	print_all(&p, format, args);
	return __cmodel_stream_finish(f) ? (int)p.count : EOF;
}

NOINLINE int vsnprintf(char *string, size_t room, const char *format, va_list args)
{
	struct printer p = {.string = string, .room = room};
	print_all(&p, format, args);
	if (room > 0)
		string[MIN(p.count, room - 1)] = 0;
	return p.count;
}

int vprintf(const char *format, va_list args) { return vfprintf(stdout, format, args); }
int vsprintf(char *string, const char *format, va_list args) { return vsnprintf(string, SIZE_MAX, format, args); }

int printf(const char *format, ...) { RETURN_WITH_ARGS(vprintf(format, args)); }
int fprintf(FILE *f, const char *format, ...) { RETURN_WITH_ARGS(vfprintf(f, format, args)); }
int sprintf(char *string, const char *format, ...) { RETURN_WITH_ARGS(vsprintf(string, format, args)); }
int snprintf(char *string, size_t room, const char *format, ...) { RETURN_WITH_ARGS(vsnprintf(string, room, format, args)); }
