.macro negate_if_minus register
	bpl.s	1f
	neg.l	\register
1:
.endm

| This divides the arguments without their signs.
.macro divide_magnitudes
	move.l	4(%sp), %d0
	negate_if_minus %d0
	move.l	%d0, %a0
	move.l	8(%sp), %d1
	negate_if_minus %d1
	.cmodel_call __cmodel_divide
.endm

| This finds "equal" on the 68000 and 68010, which ignore the scale of an index. It changes %d0 and %a0.
.macro compare_with_68000
	moveq	#1, %d0
	sub.l	%a0, %a0
	.word	0x41f0, 0x0200		| lea (0,%a0,%d0.w*2), %a0
	sub.l	%a0, %d0
.endm

| This is for the supervisor of a 68020 or later. Only a 68040 or 68060 has the two bits that enable its caches.
.macro flush_caches
	.word	0x4e7a, 0x0002		| movec %cacr, %d0
	move.l	%d0, %d1
	and.l	#0x80008000, %d1
	beq.s	8f
	.word	0xf4f8			| cpusha %bc
	bra.s	9f
8:	or.w	#8, %d0			| the bit that clears the instruction cache
	.word	0x4e7b, 0x0002		| movec %d0, %cacr
9:
.endm

_start:
	sub.l	%fp, %fp
	move.l	%sp, -(%sp)
.ifdef .Lmoves
	.cmodel_address __cmodel_image, %a0
	move.l	%a0, -(%sp)
	.cmodel_call __cmodel_relocate
	addq.l	#4, %sp
.endif
	.cmodel_call __cmodel_start

__cmodel_syscall:
	movem.l	%d2-%d5, -(%sp)
	movem.l	20(%sp), %d1-%d5/%a0
	move.l	44(%sp), %d0
	trap	#0
	movem.l	(%sp)+, %d2-%d5
	rts

_mask_interrupts:
	move.w	%sr, %d0
	move.w	%d0, %d1
	or.w	#0x700, %d1
	move.w	%d1, %sr
	rts

_restore_interrupts:
	move.w	6(%sp), %sr
	rts

__cmodel_may_have_caches:
	compare_with_68000
	rts

| Interrupts are masked. The CPU32 has no register for caches, and is known by its lack of a master stack.
__cmodel_flush_caches:
	move.w	%sr, %d1
	or.w	#0x1000, %sr
	move.w	%sr, %d0
	move.w	%d1, %sr
	and.w	#0x1000, %d0
	beq.s	1f
	flush_caches
1:	rts

| %a1 holds the return address.
setjmp:
_setjmp:
	move.l	(%sp)+, %a1
	move.l	(%sp), %a0
	movem.l	%d2-%d7/%a1-%a7, (%a0)
	moveq	#0, %d0
	jmp	(%a1)

longjmp:
_longjmp:
	move.l	4(%sp), %a0
	move.l	8(%sp), %d0
	bne.s	1f
	moveq	#1, %d0
1:	movem.l	(%a0), %d2-%d7/%a1-%a7
	jmp	(%a1)

__mulsi3:
	move.w	4(%sp), %d1
	mulu.w	10(%sp), %d1
	move.w	6(%sp), %d0
	mulu.w	8(%sp), %d0
	add.w	%d0, %d1
	move.w	6(%sp), %d0
	mulu.w	10(%sp), %d0
	swap	%d0
	add.w	%d1, %d0
	swap	%d0
	rts

__udivsi3:
	move.l	4(%sp), %d0
	move.l	%d0, %a0
	move.l	8(%sp), %d1
	.cmodel_tailcall __cmodel_divide

__umodsi3:
	move.l	4(%sp), %d0
	move.l	%d0, %a0
	move.l	8(%sp), %d1
	.cmodel_call __cmodel_divide
	move.l	%d1, %d0
	rts

__divsi3:
	divide_magnitudes
	move.b	4(%sp), %d1
	eor.b	%d1, 8(%sp)
	negate_if_minus %d0
	rts

__modsi3:
	divide_magnitudes
	move.l	%d1, %d0
	move.b	4(%sp), %d1
	negate_if_minus %d0
	rts

| This divides %a0 by %d1, without signs, to a quotient in %d0 and a remainder in %d1.
__cmodel_divide:
	move.l	%a0, %d0
	move.l	%d2, %a0
	cmp.l	#0xffff, %d1
	bhi.s	1f

	move.l	%d0, %d2		| two steps of long division, in digits of 16 bits
	clr.w	%d2
	swap	%d2
	divu.w	%d1, %d2
	swap	%d0
	move.w	%d2, %d0
	swap	%d0
	move.w	%d0, %d2
	divu.w	%d1, %d2
	move.w	%d2, %d0
	swap	%d2
	move.w	%d2, %d1
	move.l	%a0, %d2
	rts

1:	move.l	%d1, %a1		| With a divisor of more than 16 bits, the quotient has no more than that.
	move.l	%d0, %d1
	clr.w	%d1
	swap	%d1
	swap	%d0
	clr.w	%d0
	moveq	#15, %d2
2:	add.l	%d0, %d0
	addx.l	%d1, %d1
	cmp.l	%a1, %d1
	bcs.s	3f
	sub.l	%a1, %d1
	addq.w	#1, %d0
3:	dbf	%d2, 2b
	move.l	%a0, %d2
	rts
