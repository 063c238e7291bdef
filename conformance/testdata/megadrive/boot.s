| The vectors, the header and the start of a cartridge. It ends by a Linux
| system call, so that an emulator of the CPU alone can report its result.
	.section .text.keepboot,"ax"
	.globl	reset, header
	.long	__stack, reset
	.rept	28
	.long	ignore
	.endr
	.long	vertical_blank
	.rept	33
	.long	ignore
	.endr
header:	.ascii	"SEGA MEGA DRIVE "
	.org	0x1a0, ' '
	.long	0, _rom_end-1, _sdata, __stack-1
	.org	0x200, ' '

reset:	lea	_data_load,%a0
	lea	_sdata,%a1
	bra.s	2f
1:	move.w	(%a0)+,(%a1)+
2:	cmp.l	#_edata,%a1
	bcs.s	1b
	lea	_sbss,%a1
	bra.s	2f
1:	clr.w	(%a1)+
2:	cmp.l	#_ebss,%a1
	bcs.s	1b
	jsr	main
	move.l	%d0,%d1
	moveq	#1,%d0
	trap	#0

vertical_blank:
	movem.l	%d0-%d1/%a0-%a1,-(%sp)
	jsr	tick
	movem.l	(%sp)+,%d0-%d1/%a0-%a1
ignore:	rte
