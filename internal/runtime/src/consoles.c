/* What the systems with a format of their own share, and the two consoles, which can only print. */
#include "system.h"

#if defined __m68k__ || defined __mips__ || defined __powerpc__
long __cmodel_no_service(void) { return -ENOSYS; }

NORETURN void __cmodel_halt(void)
{
	for (;;) {
	}
}

NORETURN void __cmodel_start_without_arguments(void)
{
	char *count_arguments_environment[3] = {0};
	__cmodel_start(count_arguments_environment);
}
#endif

#ifdef __mips__
/* Machine code. */
void __cmodel_bios_putchar(int);
void __cmodel_bios_flush_cache(void);

void __cmodel_playstation_clear_cache(void *start, void *end)
{
	uintptr_t state = _mask_interrupts();
	__cmodel_bios_flush_cache();
	_restore_interrupts(state);
}

ptrdiff_t __cmodel_playstation_write(int descriptor, const u8 *data, size_t size)
{
	for (size_t i = 0; i < size; i++)
		__cmodel_bios_putchar(data[i]);
	return size;
}
#endif

#ifdef __powerpc__
/* The first channel of the expansion bus. Its second device has the serial port that debuggers and emulators show. */
struct channel {
	u32 status, address, length, control, data;
};
#define CHANNEL ((volatile struct channel *)0xcc006800)

static void send(u32 bytes, int count)
{
	enum { START = 1, WRITE = 4 };
	CHANNEL->data = bytes;
	CHANNEL->control = (count - 1) << 4 | WRITE | START;
	while (CHANNEL->control & START) {
	}
}

ptrdiff_t __cmodel_gamecube_write(int descriptor, const u8 *data, size_t size)
{
	enum { SECOND_DEVICE = 0x100, AT_8_MHZ = 0x30, TO_SERIAL_PORT = 0xa0010000 };
	CHANNEL->status = SECOND_DEVICE | AT_8_MHZ;
	send(TO_SERIAL_PORT, 4);
	for (size_t i = 0; i < size; i++)
		send((u32)(data[i] == '\n' ? '\r' : data[i]) << 24, 1);
	CHANNEL->status = 0;
	return size;
}
#endif
