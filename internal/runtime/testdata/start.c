/* Uses what the start-up code prepares, and replaces a function of the library. */
#include <stdio.h>
#include <stdlib.h>

#ifdef THREADS
static _Thread_local int initialised = 5, zeroed;
#else
static int initialised = 5, zeroed;
#endif

/* More pointers than one word of the relocation table covers, with a gap. */
static int cell;
static int *volatile pointers[150] = {[0 ... 69] = &cell, [140] = &cell};

int abs(int n) { return 99; }

int main(int argc, char **argv)
{
	int found = 0, number = 0;
	char line[16] = "";
	for (int i = 0; i < 150; i++)
		found += pointers[i] == &cell;
	printf("%d %d %d %d\n", found, ++initialised, ++zeroed, abs(-1));
	if (argc > 1) {
		scanf("%d", &number);
		getchar();
		printf("%s %d %s", argv[1], number, fgets(line, sizeof line, stdin));
		fprintf(stderr, "%s %d", getenv("GREETING"), getchar());
	}
	return 0;
}
