/* A cartridge as Mega Drive kits lay it out. */
OUTPUT_ARCH(m68k)
SEARCH_DIR(.)
ENTRY(reset)

MEMORY
{
	rom (rx)  : ORIGIN = 0x000000, LENGTH = 4M
	ram (rwx) : ORIGIN = 0xff0000, LENGTH = 64K
}

PROVIDE(__stack = ORIGIN(ram) + LENGTH(ram));

SECTIONS
{
	.text : {
		KEEP(*(.text.keepboot))
		*(.text.*) *(.text)
		. = ALIGN(4);
		__CTOR_LIST__ = .;
		LONG((__CTOR_END__ - __CTOR_LIST__) / 4 - 2)
		KEEP(*(SORT(.ctors.*))) KEEP(*(.ctors))
		LONG(0)
		__CTOR_END__ = .;
		*(.rodata .rodata.*)
		. = ALIGN(2);
		_etext = .;
	} > rom =0xff

	.data : {
		_sdata = .;
		*(.data .data.*)
		. = ALIGN(2);
		_edata = .;
	} > ram AT> rom
	_data_load = LOADADDR(.data);
	_rom_end = _data_load + SIZEOF(.data);

	.bss (NOLOAD) : {
		_sbss = .;
		*(.bss .bss.*) *(COMMON)
		. = ALIGN(2);
		_ebss = .;
	} > ram

	/DISCARD/ : { *(.comment) *(.note*) *(.eh_frame) }
}

ASSERT(header == ORIGIN(rom) + 0x100, "the header is out of place")
