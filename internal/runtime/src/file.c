/* Opening, positioning and closing streams. */
#include "stream.h"
#include "system.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#ifdef ONLY_SHORT_DIVISION
enum { FILE_BUFFER = 512 }; /* these CPUs have little memory */
#else
enum { FILE_BUFFER = 4096 };
#endif

enum { CLOSED = -1, ANYONE = 0666, OWNER = 0600 };

struct file {
	FILE stream;
	struct input input;
	struct file *next;
	u8 output_buffer[FILE_BUFFER], input_buffer[PUSH_BACK + FILE_BUFFER];
};

static struct file *files;

static bool flush_all(void)
{
	bool written = __cmodel_stream_flush(&__cmodel_stdout);
	written &= __cmodel_stream_flush(&__cmodel_stderr);
	for (struct file *file = files; file; file = file->next)
		written &= __cmodel_stream_flush(&file->stream);
	return written;
}

static void flush_at_exit(void) { flush_all(); }

static void watch_all_streams(void)
{
	__cmodel_flush_files = flush_all;
	__cmodel_flush_at_exit = flush_at_exit;
}

/* The stream keeps its own buffer, as the standard allows. */
int setvbuf(FILE *f, char *buffer, int mode, size_t size)
{
	if (mode != _IOFBF && mode != _IOLBF && mode != _IONBF)
		return EOF;
	if (f->input && mode == _IONBF)
		f->input->size = 1;
	if (f != &__cmodel_stdin)
		f->patience = mode == _IONBF ? ANY_OUTPUT : mode == _IOLBF ? LINE_ENDED : OUTPUT_LOST;
	watch_all_streams();
	return __cmodel_stream_flush(f) ? 0 : EOF;
}

void setbuf(FILE *f, char *buffer) { setvbuf(f, buffer, buffer ? _IOFBF : _IONBF, BUFSIZ); }

static int read_ahead(const FILE *f) { return f->input ? f->input->end - f->input->next : 0; }

static bool seek(FILE *f, long offset, int from)
{
	if (with_errno(_lseek(f->descriptor, from == SEEK_CUR ? offset - read_ahead(f) : offset, from)) < 0)
		return false;
	if (f->input)
		f->input->next = f->input->end = 0;
	return true;
}

static bool give_back(FILE *f) { return read_ahead(f) == 0 || seek(f, 0, SEEK_CUR); }

int fseek(FILE *f, long offset, int from)
{
	if (from != SEEK_SET && from != SEEK_CUR && from != SEEK_END)
		return with_errno(-EINVAL);
	if (!__cmodel_stream_flush(f) || !seek(f, offset, from))
		return -1;
	set_indicators(f, f->indicators & ~ENDED);
	return 0;
}

/* Only writing shows where output goes in a file that is open for appending. */
long ftell(FILE *f)
{
	long position = __cmodel_stream_flush(f) ? with_errno(_lseek(f->descriptor, 0, SEEK_CUR)) : -1;
	return position < 0 ? -1 : position - read_ahead(f);
}

int fseeko(FILE *f, off_t offset, int from) { return fseek(f, offset, from); }
off_t ftello(FILE *f) { return ftell(f); }
int fgetpos(FILE *f, fpos_t *position) { return (position->__offset = ftell(f)) < 0 ? -1 : 0; }
int fsetpos(FILE *f, const fpos_t *position) { return fseek(f, position->__offset, SEEK_SET); }

void rewind(FILE *f)
{
	fseek(f, 0, SEEK_SET);
	set_indicators(f, f->indicators & ~FAILED);
}

/* Returns the flags of open for a mode of fopen, or -1. */
static int flags_for(const char *mode)
{
	int flags = *mode == 'w' ? O_CREAT | O_TRUNC : *mode == 'a' ? O_CREAT | O_APPEND : 0;
	if (!flags && *mode != 'r')
		return with_errno(-EINVAL);
	if (flags && strchr(mode, 'x'))
		flags |= O_EXCL;
	return flags | (strchr(mode, '+') ? O_RDWR : flags ? O_WRONLY : O_RDONLY);
}

static int positioned(int descriptor, int flags)
{
	if (descriptor >= 0 && flags & O_APPEND && (flags & O_ACCMODE) == O_WRONLY)
		_lseek(descriptor, 0, SEEK_END);
	return descriptor;
}

static int open_descriptor(const char *path, int flags, int permissions)
{
	return flags < 0 ? -1 : positioned(with_errno(_open(path, flags, permissions)), flags);
}

/* Output to a stream that is only for input is not buffered, so that it fails at once. */
static FILE *attach(FILE *f, int descriptor, int flags)
{
	f->descriptor = descriptor;
	if (f->descriptor != descriptor) {
		f->descriptor = CLOSED;
		errno = EMFILE;
		return NULL;
	}
	set_indicators(f, 0);
	bool unbuffered = (flags & O_ACCMODE) == O_RDONLY || f == &__cmodel_stdin || f == &__cmodel_stderr;
	f->patience = unbuffered ? ANY_OUTPUT : OUTPUT_LOST;
	if (f->input) {
		f->input->next = f->input->end = 0;
		f->input->give_back = give_back;
	}
	watch_all_streams();
	return f;
}

static FILE *new_file(int descriptor, int flags)
{
	struct file *file = malloc(sizeof *file);
	if (!file)
		return NULL;
	file->stream = (FILE){.buffer = file->output_buffer, .room = FILE_BUFFER, .input = &file->input};
	file->input = (struct input){.buffer = file->input_buffer, .size = FILE_BUFFER};
	if (!attach(&file->stream, descriptor, flags)) {
		free(file);
		return NULL;
	}
	file->next = files;
	files = file;
	return &file->stream;
}

static FILE *open_file(const char *path, int flags, int permissions)
{
	int descriptor = open_descriptor(path, flags, permissions);
	FILE *f = descriptor < 0 ? NULL : new_file(descriptor, flags);
	if (!f && descriptor >= 0)
		_close(descriptor);
	return f;
}

FILE *fopen(const char *path, const char *mode) { return open_file(path, flags_for(mode), ANYONE); }

FILE *fdopen(int descriptor, const char *mode)
{
	int flags = descriptor < 0 ? with_errno(-EBADF) : flags_for(mode);
	return flags < 0 ? NULL : new_file(positioned(descriptor, flags), flags);
}

static bool detach(FILE *f)
{
	bool written = fflush(f) == 0;
	written &= with_errno(_close(f->descriptor)) == 0;
	f->descriptor = CLOSED;
	f->patience = ANY_OUTPUT;
	return written;
}

static void release(FILE *f)
{
	for (struct file **link = &files; *link; link = &(*link)->next) {
		if (&(*link)->stream == f) {
			*link = (*link)->next;
			return free(f);
		}
	}
}

int fclose(FILE *f)
{
	bool written = detach(f);
	release(f);
	return written ? 0 : EOF;
}

/* Programs ask for a binary standard stream in this way, and it is one already. No other change of mode is allowed. */
static bool has_mode(FILE *f, const char *mode)
{
	int access = flags_for(mode) & O_ACCMODE;
	if (f == &__cmodel_stdin)
		return access == O_RDONLY;
	return access == O_WRONLY && (f == &__cmodel_stdout || f == &__cmodel_stderr);
}

/* Closing comes first, so that a standard stream gets its descriptor back. */
FILE *freopen(const char *path, const char *mode, FILE *f)
{
	if (!path && has_mode(f, mode)) {
		fflush(f);
		clearerr(f);
		return f;
	}
	detach(f);
	int flags = path ? flags_for(mode) : with_errno(-EINVAL);
	int descriptor = open_descriptor(path, flags, ANYONE);
	if (descriptor >= 0 && !f->input && (flags & O_ACCMODE) != O_WRONLY) {
		if ((f->input = malloc(sizeof *f->input + BUFSIZ)))
			*f->input = (struct input){.buffer = (u8 *)(f->input + 1), .size = BUFSIZ - PUSH_BACK};
	}
	if (descriptor >= 0 && attach(f, descriptor, flags))
		return f;
	release(f);
	return NULL;
}

int rename(const char *from, const char *to) { return with_errno(_rename(from, to)); }

FILE *tmpfile(void)
{
	enum { TRIES = 100, LETTERS = 6 };
	char path[] = "/tmp/tmpf......";
	struct timespec now = {0};
	_clock_gettime(CLOCK_REALTIME, &now);
	for (u32 i = 0; i < TRIES; i++) {
		u32 number = now.tv_nsec + i;
		for (char *letter = path + sizeof path - 1 - LETTERS; *letter; letter++, number >>= 4)
			*letter = 'a' + number % 16;
		FILE *f = open_file(path, O_RDWR | O_CREAT | O_EXCL, OWNER);
		if (!f && errno == EEXIST)
			continue;
		if (f)
			_unlink(path);
		return f;
	}
	return NULL;
}
