/*
 * Prints what the C library does, which must be what glibc prints. Nothing here
 * depends on the sizes of types. A line that starts with ~ gives a tolerance in
 * units of the last place, and then the bits of a double.
 */
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EACH(item, ...) for (const __typeof__((__VA_ARGS__)[0]) *list = __VA_ARGS__, *item = list; item < list + sizeof(__VA_ARGS__) / sizeof *list; item++)
typedef const char *text;

static uint32_t random_number(void)
{
	static uint32_t state = 1;
	state ^= state << 13;
	state ^= state >> 17;
	return state ^= state << 5;
}

static unsigned long long bits(double x) { return isnan(x) ? 1 : ((union { double d; uint64_t u; }){x}).u; }
static int sign(int n) { return (n > 0) - (n < 0); }

static void printing(void)
{
	EACH(format, (text[]){"%d|", "%6d|", "%-6i|", "%06d|", "%+.3d|", "% d|", "%.0d|", "%u|", "%#x|", "%#10X|", "%#o|", "%hd|", "%hhu|"}) {
		EACH(n, (int[]){0, 7, -42, 65793, INT32_MIN, INT32_MAX})
			printf(*format, *n);
		putchar('\n');
	}
	printf("%lld %llu %llx %jd %zu %c%3c%%\n", (long long)INT64_MIN, ~0ull, 1ull << 40, (intmax_t)-5, sizeof(char), 'a', 'b');
	printf("[%s] [%8s] [%-8s] [%.2s] [%*.*s] [%*d] %p\n", "abc", "abc", "abc", "abc", 5, 1, "abc", -4, 1, (void *)0x1234);
	EACH(format, (text[]){"%f|", "%.0f|", "%#.0f|", "%012.3f|", "%-+12.1e|", "%E|", "%g|", "%#g|", "%.17g|", "%.1G|", "%a|", "%.1a|"}) {
		EACH(x, (double[]){0, -0.0, 0.5, 1.5, 2.5, 0.1, -123456.789, 9.9999995, 1e-5, 1e22, 0x1p-1022, 1.7976931348623157e308, INFINITY})
			printf(*format, *x);
		putchar('\n');
	}
	char small[6];
	printf("%d %s\n", snprintf(small, sizeof small, "%s%d", "abcd", 1234), small);
	printf("%d %d %Lf %f %g\n", snprintf(NULL, 0, "%5d", 1), sprintf(small, "%02x", 10), 1.25L, (double)NAN, 0x1p-1074);
	printf("%Lg %Lg %Lg %g %Lg %g %Lg\n", 1.L, 2.L, 3.L, 4., 5.L, 6., 7.L);
	fputs("fputs ", stdout), fwrite("fwrite", 2, 3, stdout), fputc('!', stdout), puts("");
}

static void scanning(void)
{
	char *end;
	EACH(s, (text[]){"12", "  -0x1Fz", "+017", "0x", "z", "9223372036854775808", "-9223372036854775809", "18446744073709551616"})
		EACH(base, (int[]){0, 10, 16, 36}) {
			errno = 0;
			long long n = strtoll(*s, &end, *base);
			printf("%lld %d %d ", n, (int)(end - *s), errno == ERANGE);
			printf("%llu\n", strtoull(*s, NULL, *base));
		}
	EACH(s, (text[]){"0.1", "-1e23x", "9007199254740993", "2.2250738585072011e-308", "4.9e-324", "1e400", ".5e", "0x1.8p1", "infinity", "e5"}) {
		double x = strtod(*s, &end);
		printf("%llx %d %llx\n", bits(x), (int)(end - *s), bits(strtof(*s, NULL)));
	}
	int a = 0, b = 0, used = 0;
	double x = 0;
	char word[8] = "", set[8] = "", c = 0;
	int count = sscanf(" 12 0x1f skip 2.5e1 hello,abc]z", "%d%i %*s %lf %7[^,],%3s]%c%n", &a, &b, &x, word, set, &c, &used);
	printf("%d %d %d %g %s %s %c %d\n", count, a, b, x, word, set, c, used);
	printf("%d %d %d %d\n", sscanf("", "%d", &a), sscanf("x", "%d", &a), atoi(" -12x"), abs(-3));
}

static void strings(void)
{
	char buffer[40];
	for (int to = 0; to < 9; to++)
		for (int from = 0; from < 9; from += 2) {
			strcpy(buffer, "0123456789abcdefghijklmnopqrstuvwxyz");
			memmove(buffer + to, buffer + from, 17 + to);
			memset(buffer + from, '-', 2 * to + from);
			puts(buffer);
		}
	strncat(strcat(strncpy(buffer, "one", 8), ",two,"), ",three four", 6);
	printf("%s %d %s %s %s %s\n", buffer, (int)strlen(buffer), strchr(buffer, 'w'), strrchr(buffer, ','), strstr(buffer, ",,"), strpbrk(buffer, "th"));
	printf("%d %d %s %s\n", (int)strspn(buffer, "eno"), (int)strcspn(buffer, "w"), strdup(buffer), strndup(buffer, 5));
	for (char *part = strtok(buffer, ","); part; part = strtok(NULL, ","))
		puts(part);
	printf("%d %d %d %d\n", sign(strcmp("a", "\xe9")), sign(strncmp("abc", "abd", 2)), sign(memcmp("\xff", "\1", 1)), sign(strcasecmp("aB", "Ab")));
	for (int c = EOF; c < 130; c++)
		printf("%d%d%d%d%d%d%d%d%d%d%d:%d:%d ", !isalnum(c), !isalpha(c), !iscntrl(c), !isdigit(c), !isgraph(c), !islower(c),
		       !isprint(c), !ispunct(c), !isspace(c), !isupper(c), !isxdigit(c), tolower(c), toupper(c));
	putchar('\n');
}

static int ascending(const void *a, const void *b) { return *(const short *)a - *(const short *)b; }

static void sorting(void)
{
	short numbers[200];
	for (int i = 0; i < 200; i++)
		numbers[i] = random_number() % 90;
	qsort(numbers, 200, sizeof *numbers, ascending);
	for (short key = 0; key < 200; key++)
		printf("%d%c", numbers[key], bsearch(&key, numbers, 200, sizeof key, ascending) ? '+' : '-');
	putchar('\n');
}

/* Each block is filled with its number, so that any overlap shows. */
static void heap(void)
{
	static unsigned char *blocks[64];
	static size_t sizes[64];
	int damaged = 0;
	for (int round = 0; round < 2000; round++) {
		uint32_t choice = random_number(), i = choice % 64, size = 1 + (choice >> 16) % (choice & 0x700 ? 40 : 3000);
		if (choice & 0x40) {
			blocks[i] = realloc(blocks[i], size);
			for (size_t j = 0; j < size && j < sizes[i]; j++)
				damaged += blocks[i][j] != i;
		} else {
			free(blocks[i]);
			blocks[i] = choice & 0x80 ? calloc(size, 1) : aligned_alloc(64, size);
			damaged += choice & 0x80 ? blocks[i][size - 1] : (uintptr_t)blocks[i] % 64;
		}
		memset(blocks[i], i, sizes[i] = size);
	}
	volatile size_t huge = SIZE_MAX;
	printf("damaged %d, refused %d %d\n", damaged, !malloc(huge), !calloc(huge / 2, 4));
}

static void mathematics(void)
{
	const struct {
		text name;
		double (*f)(double);
		int tolerance;
	} functions[] = {
		{"exp", exp, 1}, {"exp2", exp2, 1}, {"log", log, 1}, {"log2", log2, 1}, {"log10", log10, 2}, {"sin", sin, 1},
		{"cos", cos, 1}, {"tan", tan, 1}, {"atan", atan, 1}, {"asin", asin, 4}, {"acos", acos, 4}, {"sinh", sinh, 4},
		{"cosh", cosh, 4}, {"tanh", tanh, 4}, {"cbrt", cbrt, 4}, {"expm1", expm1, 4}, {"log1p", log1p, 4}, {"trunc", trunc, 0},
	};
#ifdef BRIEF
	EACH(x, (double[]){-0.75, INFINITY}) {
#else
	EACH(x, (double[]){0, -0.0, 1e-9, 0.3, -0.75, 1, 3.141592653589793, -10.5, 700, 1e22, 1e-310, INFINITY, NAN}) {
#endif
		for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
			printf("~ %d %llx %s(%g)\n", functions[i].tolerance, bits(functions[i].f(*x)), functions[i].name, *x);
		EACH(y, (double[]){0, 0.5, -1, 2, 7, -33.3, INFINITY}) {
			printf("~ 1 %llx pow(%g, %g)\n", bits(pow(*x, *y)), *x, *y);
			printf("~ 1 %llx atan2(%g, %g)\n", bits(atan2(*x, *y)), *x, *y);
			printf("~ 2 %llx hypot(%g, %g)\n", bits(hypot(*x, *y)), *x, *y);
		}
		int exponent;
		double fraction = frexp(*x, &exponent), whole;
		printf("%llx %d %llx %llx\n", bits(fraction), exponent, bits(ldexp(*x, -1030)), bits(modf(*x, &whole)));
	}
	printf("%.17g %.17g %.9g\n", pow(10, 15), pow(-2, -3), powf(3, 4));
}

static jmp_buf place;

static __attribute__((noinline)) void leave(int depth, int value)
{
	if (depth == 0)
		longjmp(place, value);
	leave(depth - 1, value);
	puts("not reached");
}

static __attribute__((noinline)) void jumping(void)
{
	volatile int jumps = 0;
	int value = setjmp(place);
	printf("setjmp %d\n", value);
	if (jumps++ < 2)
		leave(3, jumps == 1 ? 0 : 77);
}

static void say_goodbye(void) { printf("atexit, with no newline"); }
__attribute__((constructor)) static void before(void) { puts("constructor"); }
__attribute__((destructor)) static void after(void) { printf("; destructor"); }

int main(void)
{
	atexit(say_goodbye);
	printing(), scanning(), strings(), sorting(), heap(), mathematics();
	/* These stay in the registers that longjmp must restore. */
	uint32_t a = random_number(), b = random_number(), c = random_number();
	double x = random_number() / 4.0;
	jumping();
	printf("%u %u %u %f\n", a, b, c, x);
	return 3;
}
