/* The names that glibc's and newlib's headers put into IR in place of the standard ones. */
#include "format.h"
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#define DEFINE_SCANF(prefix)                                                                                      \
	int prefix##scanf(const char *format, ...) { RETURN_WITH_ARGS(vscanf(format, args)); }                    \
	int prefix##fscanf(FILE *f, const char *format, ...) { RETURN_WITH_ARGS(vfscanf(f, format, args)); }      \
	int prefix##sscanf(const char *s, const char *format, ...) { RETURN_WITH_ARGS(vsscanf(s, format, args)); } \
	int prefix##vscanf(const char *format, va_list args) { return vscanf(format, args); }                     \
	int prefix##vfscanf(FILE *f, const char *format, va_list args) { return vfscanf(f, format, args); }       \
	int prefix##vsscanf(const char *s, const char *format, va_list args) { return vsscanf(s, format, args); }

DEFINE_SCANF(__isoc99_)
DEFINE_SCANF(__isoc23_)

FILE *fopen64(const char *path, const char *mode) { return fopen(path, mode); }
size_t __ctype_get_mb_cur_max(void) { return MB_CUR_MAX; }

/* IR that was made with newlib's headers finds the streams here. */
static struct {
	int error;
	FILE *streams[3];
} newlib_state = {0, {&__cmodel_stdin, &__cmodel_stdout, &__cmodel_stderr}};

/* Those headers declare it as small data on two CPUs. */
#if defined(__mips__) || defined(__powerpc__)
__attribute__((section(".sdata")))
#endif
void *_impure_ptr = &newlib_state;

int *__errno(void) { return &errno; }

void __assert_func(const char *file, int line, const char *function, const char *condition)
{
	__assert_fail(condition, file, line, function);
}

/* glibc's tables are indexed by any char, signed or not. They are filled on first use. */
#define DEFINE_TABLE(name, type, entry)                         \
	type **name(void)                                       \
	{                                                       \
		static type table[UCHAR_MAX + 1 - SCHAR_MIN], *zero; \
		if (!zero) {                                    \
			zero = table - SCHAR_MIN;               \
			for (int c = SCHAR_MIN; c <= UCHAR_MAX; c++) \
				zero[c] = entry(c);             \
		}                                               \
		return &zero;                                   \
	}

/* The bits are in big-endian order on every CPU. */
static u16 classes(int c)
{
	u16 bits = isupper(c) | islower(c) << 1 | isalpha(c) << 2 | isdigit(c) << 3 | isxdigit(c) << 4 | isspace(c) << 5 |
		   isprint(c) << 6 | isgraph(c) << 7 | isblank(c) << 8 | iscntrl(c) << 9 | ispunct(c) << 10 | isalnum(c) << 11;
	return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? bits : __builtin_bswap16(bits);
}

DEFINE_TABLE(__ctype_b_loc, u16, classes)
DEFINE_TABLE(__ctype_tolower_loc, i32, tolower)
DEFINE_TABLE(__ctype_toupper_loc, i32, toupper)

/* newlib's table starts at EOF. */
enum { UPPER = 1, LOWER = 2, DIGIT = 4, WHITE = 8, MARK = 16, CONTROL = 32, HEX = 64, BLANK = 128 };

const u8 _ctype_[1 + UCHAR_MAX + 1] = {
	[1 + 0 ... 1 + 8] = CONTROL,       [1 + '\t' ... 1 + '\r'] = CONTROL | WHITE, [1 + 14 ... 1 + 31] = CONTROL,
	[1 + ' '] = WHITE | BLANK,         [1 + '!' ... 1 + '/'] = MARK,              [1 + '0' ... 1 + '9'] = DIGIT,
	[1 + ':' ... 1 + '@'] = MARK,      [1 + 'A' ... 1 + 'F'] = UPPER | HEX,       [1 + 'G' ... 1 + 'Z'] = UPPER,
	[1 + '[' ... 1 + '`'] = MARK,      [1 + 'a' ... 1 + 'f'] = LOWER | HEX,       [1 + 'g' ... 1 + 'z'] = LOWER,
	[1 + '{' ... 1 + '~'] = MARK,      [1 + 127] = CONTROL,
};
