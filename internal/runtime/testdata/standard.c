/* What the standard asks for and glibc does not give, or what ends the program. It prints each line that fails. */
#include <stdio.h>
#include <stdlib.h>

#define WANT(condition) ((condition) || printf("%s\n", #condition))

int main(void)
{
	char text[8];
	float f;
	int n;
	WANT(sscanf("infin", "%f", &f) == 0);
	WANT(sscanf("100ergs", "%f", &f) == 0);
	WANT(sscanf("0xz", "%x", &n) == 0);
	WANT(sscanf("ab", "%3c", text) == 0);
	WANT(snprintf(text, sizeof text, "%0$d", 1) < 0);
	WANT(freopen(NULL, "wb", stdout) == stdout);
	WANT(setvbuf(stdout, NULL, 7, 0) != 0);
	setvbuf(stdout, NULL, _IONBF, 0);
	fputs("shown", stdout);
	setvbuf(stdout, NULL, _IOFBF, 0);
	fputs(" and held\n", stdout);
	_Exit(0);
}
