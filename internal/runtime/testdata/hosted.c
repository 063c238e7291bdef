/* Files, time, wide characters and the corners of the standard, to be compared with glibc. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

#define SHOW(format, value) printf("%s: " format "\n", #value, value)
#define NUMBER(value) printf("%s: %ld\n", #value, (long)(value))
#define ERROR(call) (errno = 0, (void)(call), printf("%s: %s\n", #call, strerror(errno)))

static void files(const char *path, const char *other)
{
	char text[32] = "", *line = NULL;
	size_t room = 0;
	fpos_t position;
	FILE *f = fopen(path, "w");
	for (int i = 0; i < 1200; i++)
		fprintf(f, "%d%c", i, i % 400 == 399 ? '\n' : ' ');
	NUMBER(ftell(f));
	NUMBER(fgetc(f));
	NUMBER(ferror(f) && !feof(f));
	NUMBER(fputs("last", f) >= 0);
	NUMBER(fclose(f));

	f = fopen(path, "r");
	for (ssize_t length; (length = getline(&line, &room, f)) > 0;)
		printf("%d %d %.4s\n", (int)length, strlen(line) == length, line);
	NUMBER(feof(f));
	NUMBER(fseek(f, -6, SEEK_END) | feof(f));
	NUMBER(fread(text, 4, 3, f));
	rewind(f);
	NUMBER(fputc('x', f));
	NUMBER(ungetc(fgetc(f) + 1, f));
	NUMBER(ftell(f));
	NUMBER(fseek(f, 20, SEEK_CUR) | fgetpos(f, &position));
	SHOW("%s", fgets(text, 6, f));
	NUMBER(fsetpos(f, &position) | ftell(f));
	clearerr(f);
	NUMBER(getdelim(&line, &room, '3', f));
	fclose(f);

	f = fopen(path, "rb+");
	fgetc(f);
	fseek(f, 0, SEEK_CUR);
	fputs("--", f);
	rewind(f);
	SHOW("%s", fgets(text, 8, f));
	f = freopen(path, "a", f);
	NUMBER(ftell(f));
	fputs("more", f);
	NUMBER(fflush(NULL));
	FILE *second = fopen(path, "r");
	fseek(second, -8, SEEK_END);
	SHOW("%s", fgets(text, sizeof text, second));
	NUMBER(!fopen(other, "r") && !fopen(path, "wx") && !fopen(path, "z"));
	f = fdopen(open(path, O_WRONLY), "a");
	fputs("end", f);
	fclose(f);
	NUMBER(fseek(second, 0, SEEK_END) | ftell(second));

#ifndef SIMULATED
	ERROR(fopen(other, "r"));
	ERROR(fopen(path, "wx"));
	ERROR(fseek(second, -1, SEEK_SET));
	system("mkdir " FOLDER "/empty");
	ERROR(unlink(FOLDER "/empty"));
	NUMBER(remove(FOLDER "/empty"));
	NUMBER(rename(path, other));
	ERROR(remove(path));
	NUMBER(remove(other));
	FILE *full = fopen("/dev/full", "w");
	NUMBER(fputs("lost", full) >= 0);
	ERROR(NUMBER(fclose(full)));
	f = tmpfile();
	fputs("42 \303\251t\303\251", f);
	rewind(f);
	int number;
	wchar_t word[4];
	NUMBER(fscanf(f, "%d %ls", &number, word) + number + word[2]);
#endif
	fputs("written at exit", fopen(path, "w"));
}

static void calendar(void)
{
	static const time_t times[] = {0, -1, 951782400, 1104537600, 1230508800, 1262476800, 2147483647, -2147483647};
	for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
		char text[200];
		struct tm t = *gmtime(&times[i]);
		strftime(text, sizeof text, "%a %A %b %B %c %C %d %D %e %F %g %G %H %I %j %m %p %r %R %u %U %V %w %W %Ey %z %%", &t);
		printf("%s %s", text, asctime(&t));
		t.tm_mon -= 14, t.tm_mday += 425, t.tm_min -= i % 2 ? -70 : 0;
		NUMBER(i < 6 ? timegm(&t) + t.tm_yday + t.tm_wday : 0);
		NUMBER(strftime(text, 4, "%Y", &t));
	}
	SHOW("%g", difftime(-2147483647, 2147483647));
}

static void outside(void)
{
	struct timespec before, after;
	clock_t start = clock();
	while (clock() == start) {
	}
	clock_gettime(CLOCK_MONOTONIC, &before);
	nanosleep(&(struct timespec){0, 2000000}, NULL);
	clock_gettime(CLOCK_MONOTONIC, &after);
	NUMBER((after.tv_sec - before.tv_sec) * 1000 + (after.tv_nsec - before.tv_nsec) / 1e6 >= 2);
	NUMBER(time(NULL) > 1700000000);
	fflush(stdout);
	NUMBER(system(NULL) != 0);
	fflush(stdout);
	NUMBER(WEXITSTATUS(system("echo from the shell; exit 7")));
}

static void wide(void)
{
	wchar_t w[40], c;
	char text[40];
	mbstate_t state = {0};
	printf("[%ls] [%6ls] [%-4.3ls] [%lc] [%.1ls]\n", L"abc", L"\u00e9\u20ac", L"\u00e9\u20ac", (wint_t)0xe9, L"\u00e9");
	NUMBER(snprintf(text, sizeof text, "%lc", (wint_t)0));
	NUMBER(snprintf(text, sizeof text, "%lc", (wint_t)0xd800));
	NUMBER(mbstowcs(w, "a\303\251\342\202\254", 40) + w[1] + w[2]);
	NUMBER(wcstombs(text, w, 5));
	NUMBER(wcstombs(NULL, w, 0));
	NUMBER(mbrtowc(&c, "\342\202", 2, &state));
	NUMBER(mbrtowc(&c, "\254", 1, &state) + c);
	NUMBER(mbtowc(&c, "\300\200", 2));
	NUMBER(mblen("\355\240\200", 3));
	NUMBER(swprintf(w, 40, L"\u00e9%4ls|%-3s|%c%lc|%05.1f|%%%*d", L"\u20acx", "\303\251", 'c', (wint_t)0xfc, 2.25, 3, 7));
	SHOW("%ls", w);
	NUMBER(swprintf(w, 3, L"%d", 123));
	SHOW("%ls", wcsstr(wcscat(wcscpy(w, L"one "), L"two"), L"e t"));
	NUMBER(wcslen(w) + wcscspn(w, L"t") + (wcsrchr(w, 'o') - w) + (wcscmp(w, L"onf") < 0) + towupper('a') + !iswspace('a'));
	NUMBER(sscanf("\303\251\342\202\254z", "%2lc", w) + w[1]);
}

static void numbered(void)
{
	int a = 0, b = 0;
	wchar_t w[40] = L"...";
	printf("%3$s %%2$d %1$lld %5$c %2$.1f %4$Lg %1$llx\n", 1ll << 40, 2.5, "three", 4.L, '5');
	printf("[%4$*2$.*3$f] [%1$-*2$s] %5$n%6$hhd\n", "ab", 7, 2, 3.14159, &a, 300);
	NUMBER(a);
	NUMBER(sscanf("1 2 3", "%2$d %*d %1$d", &a, &b) * 100 + a * 10 + b);
	NUMBER(sscanf(" xy", "%C", w) + w[0] + w[1]);
	NUMBER(swprintf(w, 40, L"%3$ls\u00e9%2$*1$.1f", 5, 2.5, L"\u20ac"));
	SHOW("%ls", w);
}

static int exits;
static void count_exit(void) { exits++; }
static void show_exits(void) { NUMBER(exits); }

static void corners(void)
{
	char *end, *made;
	void *p = &p;
	NUMBER(isnan(strtod("nan(1_a)x", &end)) + *end);
	NUMBER(isnan(strtod("nan(1", &end)) + *end);
	NUMBER(posix_memalign(&p, 24, 8) + posix_memalign(&p, 2, 8) + (p != &p));
	uintptr_t bits = 0;
	for (int i = 0; i < 300; i++)
		bits |= (uintptr_t)realloc(malloc(i), 3 * i + 1);
	NUMBER(bits % _Alignof(max_align_t));
	NUMBER(sscanf("(nil)", "%p", &p) + !p);
	NUMBER(asprintf(&made, "%" PRIdMAX, strtoimax("-0x10", NULL, 0)) + made[2]);
	ERROR(sqrt(-1));
	ERROR(log(0));
	ERROR(acos(2));
	ERROR(pow(10, 400));
	ERROR(pow(0, -1));
	ERROR(expf(100));
	ERROR(fmod(1, 0));
	ERROR(cosh(711));
	ERROR(sin(INFINITY));
	ERROR(exp(INFINITY) + tanh(800) + sqrt(NAN) + hypot(1e300, 1e300));
	int quotient;
	printf("%.14g %.14g %.14g %g %g %g %d %a %a\n", asinh(-0.5), acosh(3), atanh(0.25), remainder(-7, 2), fdim(3, 1),
	       logb(1e-310), ilogbf(9), nextafter(1, 0), nextafterf(-1, -2));
	NUMBER(remquo(29, -3, &quotient) + quotient % 8);
	atexit(show_exits);
	for (int i = 0; i < 100; i++)
		atexit(count_exit);
}

int main(void)
{
	setlocale(LC_ALL, "C.UTF-8");
	files(FOLDER "/file", FOLDER "/other");
	calendar();
	wide();
	numbered();
	corners();
#ifndef SIMULATED
	outside();
#endif
	return 0;
}
