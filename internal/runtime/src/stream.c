/*
 * The standard streams. Standard output is written at the end of a call that
 * ends a line, before input is awaited, and at exit; standard error after
 * every call. So a program that crashes has shown every whole line.
 */
#include "stream.h"
#include <string.h>
#include <unistd.h>

static u8 input_buffer[BUFSIZ], output_buffer[BUFSIZ], error_buffer[BUFSIZ];
static FILE input = {STDIN_FILENO, .buffer = input_buffer};
static FILE output = {STDOUT_FILENO, .buffer = output_buffer};
static FILE errors = {STDERR_FILENO, .buffer = error_buffer};
FILE *stdin = &input, *stdout = &output, *stderr = &errors;

/* IR that was made with newlib's headers finds the streams here. */
static struct {
	int error;
	FILE *streams[3];
} newlib_state = {0, {&input, &output, &errors}};
void *_impure_ptr = &newlib_state;

static NOINLINE void drain(FILE *f)
{
	for (int done = 0; done < f->used && !f->failed;) {
		ptrdiff_t count = _write(f->descriptor, f->buffer + done, f->used - done);
		f->failed = count <= 0;
		done += count;
	}
	f->used = 0;
	f->due = false;
}

static void drain_output(void) { drain(&output); }

NOINLINE void __cmodel_stream_put(FILE *f, int byte)
{
	if (f->used == BUFSIZ)
		drain(f);
	f->buffer[f->used++] = byte;
	f->due |= byte == '\n';
}

NOINLINE bool __cmodel_stream_finish(FILE *f)
{
	__cmodel_flush_at_exit = drain_output;
	if (f->due || f->descriptor != STDOUT_FILENO)
		drain(f);
	return !f->failed;
}

int fflush(FILE *f)
{
	if (!f)
		f = &output;
	if (f->descriptor != STDIN_FILENO)
		drain(f);
	return f->failed ? EOF : 0;
}

int fputc(int c, FILE *f)
{
	__cmodel_stream_put(f, (u8)c);
	return __cmodel_stream_finish(f) ? (u8)c : EOF;
}

int putc(int c, FILE *f) { return fputc(c, f); }
int putchar(int c) { return fputc(c, &output); }

size_t fwrite(const void *data, size_t size, size_t count, FILE *f)
{
	for (size_t i = 0; i < size * count; i++)
		__cmodel_stream_put(f, ((const u8 *)data)[i]);
	return __cmodel_stream_finish(f) && size != 0 ? count : 0;
}

static void put_string(FILE *f, const char *s)
{
	while (*s)
		__cmodel_stream_put(f, (u8)*s++);
}

int fputs(const char *s, FILE *f)
{
	put_string(f, s);
	return __cmodel_stream_finish(f) ? 0 : EOF;
}

int puts(const char *s)
{
	put_string(&output, s);
	return fputc('\n', &output);
}

/* The start of the buffer is left free for ungetc. */
enum { PUSH_BACK = 8 };

NOINLINE int fgetc(FILE *f)
{
	if (f->next == f->used) {
		if (f->ended)
			return EOF;
		if (__cmodel_flush_at_exit)
			__cmodel_flush_at_exit();
		ptrdiff_t count = _read(f->descriptor, f->buffer + PUSH_BACK, BUFSIZ - PUSH_BACK);
		f->ended = count == 0;
		f->failed |= count < 0;
		if (count <= 0)
			return EOF;
		f->next = PUSH_BACK;
		f->used = PUSH_BACK + count;
	}
	return f->buffer[f->next++];
}

int getc(FILE *f) { return fgetc(f); }
int getchar(void) { return fgetc(&input); }

int ungetc(int c, FILE *f)
{
	if (f->used == 0)
		f->next = f->used = PUSH_BACK;
	if (c == EOF || f->next == 0)
		return EOF;
	f->ended = false;
	return f->buffer[--f->next] = c;
}

char *fgets(char *line, int size, FILE *f)
{
	int length = 0, c = 0;
	while (length + 1 < size && c != '\n' && (c = fgetc(f)) != EOF)
		line[length++] = c;
	if (size < 1 || (length == 0 && c == EOF))
		return NULL;
	line[length] = 0;
	return line;
}

size_t fread(void *data, size_t size, size_t count, FILE *f)
{
	size_t done = 0;
	for (int c; done < size * count && (c = fgetc(f)) != EOF;)
		((u8 *)data)[done++] = c;
	return size == 0 ? 0 : done / size;
}

/* The buffering is fixed. */
int setvbuf(FILE *f, char *buffer, int mode, size_t size) { return 0; }
void setbuf(FILE *f, char *buffer) {}

void clearerr(FILE *f) { f->ended = f->failed = false; }
int fileno(FILE *f) { return f->descriptor; }
int feof(FILE *f) { return f->ended; }
int ferror(FILE *f) { return f->failed; }
