/* The scanf family. */
#include "format.h"
#include "scanner.h"
#include <ctype.h>
#include <wchar.h>

/* Tells whether c is in the set that starts after a "[" and ends at end. */
static bool in_set(int c, const char *set, const char *end)
{
	bool inverted = *set == '^';
	for (set += inverted; set < end; set++) {
		int first = (u8)*set;
		if (set[1] == '-' && set + 2 < end)
			set += 2;
		if (first <= c && c <= (u8)*set)
			return !inverted;
	}
	return inverted;
}

/* Takes a character for %lc, %ls or %l[, and counts it as one against the width. */
static bool take_wide(struct scanner *s, wchar_t *to)
{
	mbstate_t state = {0};
	for (;; s->limit += s->limit != SIZE_MAX) {
		size_t length = __cmodel_peek(s) == EOF ? (size_t)-1 : mbrtowc(to, &(char){__cmodel_take(s)}, 1, &state);
		if (length != (size_t)-2)
			return length != (size_t)-1;
	}
}

/* Reads %c, %s or %[. The format is left at the conversion's last character. */
static bool scan_text(struct scanner *s, const char **format, bool is_wide, void *to)
{
	char conversion = tolower(**format);
	const char *set = *format + 1;
	if (conversion == '[') {
		*format = set + (*set == '^');
		while (**format && *++*format != ']') {
		}
		if (!**format)
			return false;
	}
	size_t count = 0;
	for (int c; (c = __cmodel_peek(s)) != EOF; count++) {
		if (conversion == 's' ? isspace(c) : conversion == '[' && !in_set(c, set, *format))
			break;
		if (is_wide ? !take_wide(s, to ? (wchar_t *)to + count : NULL) : __cmodel_take(s) == EOF)
			return false;
		if (to && !is_wide)
			((char *)to)[count] = c;
	}
	if (conversion == 'c')
		return s->count == s->limit;
	if (to && count > 0)
		__cmodel_store_integer((char *)to + count * (is_wide ? sizeof(wchar_t) : 1), is_wide ? sizeof(wchar_t) : 1, 0);
	return count > 0;
}

/* What is only the start of a number, as "0x" or "1e+", does not match. */
static bool is_whole(const struct scanner *s, size_t end) { return end != 0 && end == s->count; }

static bool scan_integer(struct scanner *s, int base, int size, void *to)
{
	struct integer n;
	if (!is_whole(s, __cmodel_scan_integer(s, base, &n)))
		return false;
	if (to)
		__cmodel_store_integer(to, size, n.negative ? -n.magnitude : n.magnitude);
	return true;
}

static bool scan_pointer(struct scanner *s, void **to)
{
	if (__cmodel_peek(s) != '(')
		return scan_integer(s, 16, sizeof *to, to);
	if (!__cmodel_accept_word(s, "(nil)"))
		return false;
	if (to)
		*to = NULL;
	return true;
}

static bool scan_float(struct scanner *s, const struct length *length, void *to)
{
	struct number n;
	if (!is_whole(s, __cmodel_scan_float(s, &n)))
		return false;
	if (!to)
		return true;
	if (length->is_long_double)
		*(long double *)to = __cmodel_pack_tf(&n);
	else if (length->is_long)
		*(double *)to = __cmodel_pack_df(&n);
	else
		*(float *)to = __cmodel_pack_sf(&n);
	return true;
}

static bool scan_value(struct scanner *s, const char **format, const struct length *length, void *to)
{
	switch (tolower(**format)) {
	case 'c':
	case 's':
	case '[':
		return scan_text(s, format, length->is_long || isupper(**format), to);
	case 'd':
	case 'u':
		return scan_integer(s, 10, length->size, to);
	case 'i':
		return scan_integer(s, 0, length->size, to);
	case 'o':
		return scan_integer(s, 8, length->size, to);
	case 'x':
		return scan_integer(s, 16, length->size, to);
	case 'p':
		return scan_pointer(s, to);
	case 'b':
		s->binary_prefix = true;
		return scan_integer(s, 2, length->size, to);
	case 'a':
	case 'e':
	case 'f':
	case 'g':
		return scan_float(s, length, to);
	default:
		return false;
	}
}

enum outcome { MATCHED, ASSIGNED, MISMATCHED, INPUT_ENDED };

/* Carries out the conversion after a "%", and leaves the format at its last character. */
static enum outcome convert(struct scanner *s, const char **format, struct arguments *args)
{
	int position = __cmodel_read_position(format);
	if (position != 0)
		rewind_arguments(args);
	for (; position > 1; position--)
		(void)va_arg(args->next, void *);
	bool discard = **format == '*';
	*format += discard;
	int width = __cmodel_read_count(format);
	struct length length;
	__cmodel_read_length(format, &length);
	void *to = discard ? NULL : va_arg(args->next, void *);

	char conversion = tolower(**format);
	if (conversion == 'n') {
		if (to)
			__cmodel_store_integer(to, length.size, s->count);
		return MATCHED;
	}
	if (conversion != 'c' && conversion != '[')
		__cmodel_skip_space(s);
	if (__cmodel_peek(s) == EOF)
		return INPUT_ENDED;
	if (width > 0 || conversion == 'c')
		s->limit = s->count + MAX(width, 1);
	bool matched = scan_value(s, format, &length, to);
	s->limit = SIZE_MAX;
	s->binary_prefix = false;
	return !matched ? MISMATCHED : to ? ASSIGNED : MATCHED;
}

static enum outcome follow(struct scanner *s, const char **format, struct arguments *args)
{
	if (**format == '%' && *++*format != '%')
		return convert(s, format, args);
	int wanted = (u8)**format;
	if (isspace(wanted) || wanted == '%')
		__cmodel_skip_space(s);
	if (isspace(wanted))
		return MATCHED;
	int c = __cmodel_peek(s);
	if (c != wanted)
		return c == EOF ? INPUT_ENDED : MISMATCHED;
	__cmodel_take(s);
	return MATCHED;
}

static NOINLINE int scan_all(struct scanner *s, const char *format, va_list given)
{
	struct arguments args;
	open_arguments(&args, format, given);
	int assigned = 0;
	enum outcome outcome = MATCHED;
	for (; *format && (outcome = follow(s, &format, &args)) < MISMATCHED; format++)
		assigned += outcome == ASSIGNED;
	close_arguments(&args);
	return assigned == 0 && outcome == INPUT_ENDED ? EOF : assigned;
}

int vfscanf(FILE *f, const char *format, va_list args)
{
	struct scanner s = {fgetc, ungetc, f, .limit = SIZE_MAX};
	return scan_all(&s, format, args);
}

int vsscanf(const char *text, const char *format, va_list args)
{
	struct scanner s = {.string = text, .limit = SIZE_MAX};
	return scan_all(&s, format, args);
}

int vscanf(const char *format, va_list args) { return vfscanf(stdin, format, args); }

int scanf(const char *format, ...) { RETURN_WITH_ARGS(vscanf(format, args)); }
int fscanf(FILE *f, const char *format, ...) { RETURN_WITH_ARGS(vfscanf(f, format, args)); }
int sscanf(const char *text, const char *format, ...) { RETURN_WITH_ARGS(vsscanf(text, format, args)); }
