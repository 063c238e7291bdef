/* Standard output as newlib's headers reach it on MIPS and PowerPC, in a program with much other data. */
extern struct {
	int error;
	void *in, *out;
} *_impure_ptr __attribute__((section(".sdata")));

int fputs(const char *, void *);

char text[1 << 17] = "reached";

int main(void) { return fputs(text, _impure_ptr->out) < 0; }
