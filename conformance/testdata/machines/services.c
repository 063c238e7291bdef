/* What the runtime does for a program in a machine's own format. */
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char zeros[3000];
static int constructed;
__attribute__((constructor)) static void construct(void) { constructed = 1 + zeros[rand() % sizeof zeros]++; }

/* The pointers lie just inside and just outside one step of TOS's table. */
struct {
	int *first;
	char gap[250];
	int *second;
	char wider[252];
	int *third;
} spread = {&constructed, "", &constructed, "", &constructed};

/* TOS gives no more than an even address, so the program must find such a place itself. */
#ifdef ALIGN
static _Alignas(ALIGN) char screen[2] = {1}, blank[2];
char *volatile aligned[] = {screen, blank};
#endif

extern int absent __attribute__((weak));
int *nowhere = &absent;

_Atomic long long counter = 40;

#ifdef __m68k__
unsigned long _mask_interrupts(void);
void _restore_interrupts(unsigned long);
static int status_register(void)
{
	short status;
	__asm__ volatile("move.w %%sr,%0" : "=d"(status)::"memory");
	return status & 0x2700;
}
#endif

int main(int argc, char **argv)
{
#ifdef TOS
	int before = status_register();
	unsigned long state = _mask_interrupts();
	counter += 0; /* it masks them again */
	int during = status_register();
	_restore_interrupts(state);
	if (before & 0x2000 || during != 0x2700 || status_register() != before)
		printf("status %x %x %x\n", before, during, status_register());
#endif
#ifdef ALIGN
	if (((unsigned long)aligned[0] | (unsigned long)aligned[1]) % ALIGN || *aligned[0] != 1 || *aligned[1])
		printf("status %p %p\n", aligned[0], aligned[1]);
#endif
	char *copy = strcpy(malloc(20000), "heap");
	counter += *spread.first + *spread.second + *spread.third - 1;
	int refused = !fopen("file", "r") && errno == ENOSYS;
	printf("%s %lld %d %d %d: all served\n", copy, (long long)counter, !nowhere, refused, !argv[argc]);
}
