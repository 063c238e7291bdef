/* Code that changes after it has run. */
#include <stdio.h>

/* A function that returns a number. Its alignment also makes a TOS program move itself. */
#ifdef __m68k__
static _Alignas(8) volatile unsigned short code[] = {0x7000 /* moveq */, 0x4e75 /* rts */};
enum { NUMBER_AT = 0 };
#else
static volatile unsigned code[] = {0x03e00008 /* jr $ra */, 0x24020000 /* li $v0 */};
enum { NUMBER_AT = 1 };
#endif

#ifdef CACR
static _Alignas(4096) volatile char far_up;
unsigned long _mask_interrupts(void);
void _restore_interrupts(unsigned long);
#endif

#ifdef MALTA
long _write(int descriptor, const char *text, unsigned size)
{
	for (unsigned i = 0; i < size; i++)
		*(volatile char *)0xb80003f8 = text[i];
	return size;
}

void _exit(int status)
{
	for (;;) {
	}
}
#endif

int main(void)
{
	int (*function)(void) = (int (*)(void))code;
#ifdef CACR
	unsigned long state = _mask_interrupts();
	register unsigned long control __asm__("d0") = CACR + far_up;
	__asm__ volatile(".word 0x4e7b, 0x0002" ::"d"(control)); /* movec */
	_restore_interrupts(state);
#endif
#ifdef PLAYSTATION
	/* The test's kernel has no first table. This one notes what it is asked for. */
	volatile unsigned *table = (unsigned *)0xa00000a0;
	table[0] = 0x03e00008; /* jr $ra */
	table[1] = 0xac0900a8; /* sw $t1, 0xa8($0) */
#endif
	code[NUMBER_AT] += 1;
	__builtin___clear_cache((char *)code, (char *)(code + 2));
	function();
	code[NUMBER_AT] += 2;
	int stale = function();
	__builtin___clear_cache((char *)code, (char *)(code + 2));
	printf("stale %d, fresh %d", stale, function());
#ifdef PLAYSTATION
	printf(", service %x", table[2]);
#endif
	puts(" fetched");
}
