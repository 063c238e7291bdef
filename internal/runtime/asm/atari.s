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
	move.w	%sr, %d0
	move.l	%d0, %d1
	and.w	#0x2000, %d1		| the supervisor's bit
	beq.s	2f
	add.l	%d0, %d0
	addq.l	#1, %d0
1:	or.w	#0x700, %sr
	rts
2:	moveq	#0, %d0
	move.l	%d0, -(%sp)
	move.l	%d0, -(%sp)
	move.l	#0x20<<16, -(%sp)	| Super
	.cmodel_call __cmodel_gemdos
	lea	12(%sp), %sp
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
