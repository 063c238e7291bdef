/* Input and output of wide characters. A stream has no orientation, and takes these among bytes. */
#include "format.h"
#include "utf8.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static void put_wide(FILE *f, wchar_t c)
{
	char bytes[LONGEST_SEQUENCE];
	int length = __cmodel_encode(bytes, c);
	if (length == 0)
		__cmodel_stream_fail(f, EILSEQ);
	for (int i = 0; i < length; i++)
		__cmodel_stream_put(f, (u8)bytes[i]);
}

wint_t fputwc(wchar_t c, FILE *f)
{
	put_wide(f, c);
	return __cmodel_stream_finish(f) ? (wint_t)c : WEOF;
}

wint_t putwc(wchar_t c, FILE *f) { return fputwc(c, f); }
wint_t putwchar(wchar_t c) { return fputwc(c, stdout); }

int fputws(const wchar_t *s, FILE *f)
{
	while (*s)
		put_wide(f, *s++);
	return __cmodel_stream_finish(f) ? 0 : EOF;
}

wint_t fgetwc(FILE *f)
{
	mbstate_t state = {0};
	for (int c; (c = fgetc(f)) != EOF;) {
		wchar_t wide;
		size_t length = mbrtowc(&wide, &(char){c}, 1, &state);
		if (length <= 1)
			return wide;
		if (length == (size_t)-1)
			break;
	}
	if (!mbsinit(&state) || !(f->indicators & (ENDED | FAILED))) {
		set_indicators(f, f->indicators | FAILED);
		errno = EILSEQ;
	}
	return WEOF;
}

wint_t getwc(FILE *f) { return fgetwc(f); }
wint_t getwchar(void) { return fgetwc(stdin); }

wint_t ungetwc(wint_t c, FILE *f)
{
	char bytes[LONGEST_SEQUENCE];
	int length = __cmodel_encode(bytes, c);
	if (length == 0 || !f->input || (f->input->end != 0 && f->input->next < length))
		return WEOF;
	while (length > 0)
		ungetc((u8)bytes[--length], f);
	return c;
}

wchar_t *fgetws(wchar_t *line, int size, FILE *f)
{
	int length = 0;
	wint_t c = 0;
	while (length + 1 < size && c != '\n' && (c = fgetwc(f)) != WEOF)
		line[length++] = c;
	if (size < 1 || (c == WEOF && (length == 0 || !feof(f))))
		return NULL;
	line[length] = 0;
	return line;
}

/* Where wprintf's text goes. */
struct wide_printer {
	FILE *stream; /* or, if there is none, a string */
	wchar_t *string;
	size_t room, count;
};

static void print(struct wide_printer *w, wchar_t c)
{
	if (w->stream)
		put_wide(w->stream, c);
	else if (w->count < w->room)
		w->string[w->count] = c;
	w->count++;
}

/* Prints, if w is not null, at most limit characters of a string of either width. It returns their number, or -1. */
static ptrdiff_t print_string(struct wide_printer *w, const void *s, bool is_wide, size_t limit)
{
	size_t count = 0;
	for (; count < limit; count++) {
		wchar_t c;
		int size = is_wide ? (c = *(const wchar_t *)s, (int)sizeof c) : mbtowc(&c, s, LONGEST_SEQUENCE);
		if (size < 0)
			return -1;
		if (c == 0)
			break;
		if (w)
			print(w, c);
		s = (const char *)s + size;
	}
	return count;
}

/* Widths and precisions count characters here, where printf's count bytes. */
static bool print_text(struct wide_printer *w, struct printer *p, bool is_wide, va_list *args)
{
	const void *s = NULL;
	wint_t c = 0;
	ptrdiff_t length = 1;
	if (p->conversion == 'c') {
		c = is_wide ? va_arg(*args, wint_t) : btowc((u8)va_arg(*args, int));
	} else {
		s = va_arg(*args, const void *) ?: is_wide ? (const void *)L"(null)" : "(null)";
		length = print_string(NULL, s, is_wide, p->precision);
	}
	if (length < 0 || c == WEOF)
		return false;
	ptrdiff_t spaces = p->width - length;
	for (; spaces > 0 && !(p->flags & LEFT); spaces--)
		print(w, ' ');
	if (s)
		print_string(w, s, is_wide, length);
	else
		print(w, c);
	for (; spaces > 0; spaces--)
		print(w, ' ');
	return true;
}

/* Has printf make the text, a second time if that is long. */
static bool print_number(struct wide_printer *w, const struct printer *layout, const struct length *length, va_list *args)
{
	char short_text[64];
	struct printer p = *layout;
	p.string = short_text;
	p.room = sizeof short_text;
	va_list again;
	va_copy(again, *args);
	bool done = __cmodel_convert(&p, length, args);
	if (done && p.count > p.room) {
		size_t room = p.count;
		p = *layout;
		p.room = room;
		done = (p.string = malloc(room)) && __cmodel_convert(&p, length, &again);
	}
	va_end(again);
	for (size_t i = 0; done && i < p.count; i++)
		print(w, p.string[i]);
	if (p.string != short_text)
		free(p.string);
	return done;
}

/* Carries out the conversion after a "%", and steps over it. */
static bool convert(struct wide_printer *w, const char **format, struct arguments *args)
{
	struct printer p = {0};
	struct length length;
	*format = __cmodel_read_conversion(&p, *format, &length, args) + 1;
	if (p.conversion == 'c' || p.conversion == 's')
		return print_text(w, &p, length.is_long || p.upper_case, &args->next);
	if (p.conversion != 'n')
		return print_number(w, &p, &length, &args->next);
	__cmodel_store_integer(va_arg(args->next, void *), length.size, w->count);
	return true;
}

/* Conversions are read from a copy of the format with a byte for each character. */
static int print_all(struct wide_printer *w, const wchar_t *format, va_list given)
{
	char narrow[wcslen(format) + 1];
	for (size_t i = 0; i < sizeof narrow; i++)
		narrow[i] = wctob(format[i]);
	struct arguments args;
	open_arguments(&args, narrow, given);
	bool done = true;
	for (const char *next = narrow; done && *next;) {
		if (*next++ == '%')
			done = convert(w, &next, &args);
		else
			print(w, format[next - 1 - narrow]);
	}
	close_arguments(&args);
	return done && w->count <= INT_MAX ? (int)w->count : -1;
}

int vfwprintf(FILE *f, const wchar_t *format, va_list args)
{
	int count = print_all(&(struct wide_printer){f}, format, args);
	return __cmodel_stream_finish(f) ? count : -1;
}

int vswprintf(wchar_t *string, size_t room, const wchar_t *format, va_list args)
{
	struct wide_printer w = {.string = string, .room = room};
	int count = print_all(&w, format, args);
	if (room > 0)
		string[MIN(w.count, room - 1)] = 0;
	return w.count < room ? count : -1;
}

int vwprintf(const wchar_t *format, va_list args) { return vfwprintf(stdout, format, args); }
int wprintf(const wchar_t *format, ...) { RETURN_WITH_ARGS(vwprintf(format, args)); }
int fwprintf(FILE *f, const wchar_t *format, ...) { RETURN_WITH_ARGS(vfwprintf(f, format, args)); }
int swprintf(wchar_t *string, size_t room, const wchar_t *format, ...) { RETURN_WITH_ARGS(vswprintf(string, room, format, args)); }
