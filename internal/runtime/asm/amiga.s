| This passes on the command line and its length.
_start:
	move.l	%d0, -(%sp)
	move.l	%a0, -(%sp)
	.cmodel_call __cmodel_amiga_start
	addq.l	#8, %sp
	rts

| This takes a library, the offset of a function, and the values for %d0 to %d3 and %a1.
__cmodel_amiga_call:
	movem.l	%d2/%d3/%a6, -(%sp)
	move.l	16(%sp), %a6
	move.l	%a6, %a0
	add.l	20(%sp), %a0
	movem.l	24(%sp), %d0-%d3/%a1
	jsr	(%a0)
	movem.l	(%sp)+, %d2/%d3/%a6
	rts

| Exec has a function for this since its version 37.
__cmodel_flush_caches:
	movem.l	%a5/%a6, -(%sp)
	move.l	4.w, %a6
	cmp.w	#37, 20(%a6)
	bcs.s	1f
	jsr	-636(%a6)		| CacheClearU
	bra.s	2f
1:	lea	3f(%pc), %a5
	jsr	-30(%a6)		| Supervisor
2:	movem.l	(%sp)+, %a5/%a6
	rts
3:	flush_caches
	rte
