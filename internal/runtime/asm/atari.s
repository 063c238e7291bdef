| With 0 this enters supervisor mode, and with 1 it asks whether that is the mode.
.macro call_super argument
	clr.l	-(%sp)
	move.l	#\argument<<16, -(%sp)
	move.l	#0x20<<16, -(%sp)
	.cmodel_call __cmodel_gemdos
	lea	12(%sp), %sp
.endm

| The stack goes at the end of the program's memory, which the basepage tells.
_start:
	move.l	4(%sp), %a0
	move.l	4(%a0), %sp
	move.l	%a0, -(%sp)
	.cmodel_call __cmodel_tos_start

| This hands GEMDOS its three arguments. That changes two more registers than C expects.
__cmodel_gemdos:
	movem.l	%d2/%a2, -(%sp)
	move.l	20(%sp), -(%sp)
	move.l	20(%sp), -(%sp)
	move.l	20(%sp), -(%sp)
	trap	#1
	lea	12(%sp), %sp
	movem.l	(%sp)+, %d2/%a2
	rts

| This first becomes the supervisor, on the user's stack, if it must. It returns the address at which the
| old status then lies on the supervisor's own stack; or else twice that status, plus one.
_mask_interrupts:
	compare_with_68000
	beq.s	3f
	call_super 1			| A later CPU hides its status from the user.
	tst.l	%d0
	bra.s	4f
3:	move.w	%sr, %d0
	and.w	#0x2000, %d0		| the supervisor's bit
4:	beq.s	2f
	move.w	%sr, %d0
	add.l	%d0, %d0
	addq.l	#1, %d0
1:	or.w	#0x700, %sr
	rts
2:	call_super 0
	move.l	%d0, %a0
	move.w	%sr, %d1
	eor.w	#0x2000, %d1
	move.w	%d1, -(%a0)
	move.l	%a0, %d0
	bra.s	1b

_restore_interrupts:
	move.l	4(%sp), %d0
	move.l	%d0, %a0
	lsr.l	#1, %d0
	bcc.s	1f
	move.w	%d0, %sr
	rts
1:	move.l	%sp, %usp
	move.l	%a0, %sp
	move.w	(%sp)+, %sr
	rts
