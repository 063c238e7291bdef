/* Code that a program writes while it runs. */
#include "system.h"

/* Machine code. It lets the CPU fetch what has been stored in the cache line at an address. */
void __cmodel_publish_line(uintptr_t address);

/* Machine code, for the 68000's family. */
int __cmodel_may_have_caches(void);
void __cmodel_flush_caches(void);

static void publish_lines(void *start, void *end)
{
	enum { SHORTEST_LINE = 16 };
	for (uintptr_t line = (uintptr_t)start & -SHORTEST_LINE; line < (uintptr_t)end; line += SHORTEST_LINE)
		__cmodel_publish_line(line);
}

/* On MIPS and the 68020, only the kernel may touch the caches. */
void __clear_cache(void *start, void *end)
{
#if defined(__aarch64__) || defined(__powerpc__)
	publish_lines(start, end);
#elif defined(__mips__)
	enum { SYS_CACHEFLUSH = 4147, BOTH_CACHES = 3 };
	if (__cmodel_on_linux())
		__cmodel_syscall((long)start, end - start, BOTH_CACHES, 0, 0, 0, SYS_CACHEFLUSH);
	else
		publish_lines(start, end);
#elif defined(__m68k__)
	enum { SYS_CACHEFLUSH = 123, BY_LINE = 1, BOTH_CACHES = 3, LINE = 16 };
	if (__cmodel_on_linux()) {
		__cmodel_syscall((long)start, BY_LINE, BOTH_CACHES, end - start + LINE, 0, 0, SYS_CACHEFLUSH);
	} else if (__cmodel_may_have_caches()) {
		uintptr_t state = _mask_interrupts(); /* under TOS, that also enters supervisor mode */
		__cmodel_flush_caches();
		_restore_interrupts(state);
	}
#endif
}

#ifdef __powerpc__
void __trampoline_setup(u32 *code, int size, uintptr_t function, uintptr_t chain)
{
	u32 *next = code;
	*next++ = 0x3c000000 | function >> 16; /* lis r0 */
	*next++ = 0x60000000 | (u16)function;  /* ori r0, r0 */
	*next++ = 0x7c0903a6;                  /* mtctr r0 */
	*next++ = 0x3d600000 | chain >> 16;    /* lis r11 */
	*next++ = 0x616b0000 | (u16)chain;     /* ori r11, r11 */
	*next++ = 0x4e800420;                  /* bctr */
	__clear_cache(code, next);
}
#endif
