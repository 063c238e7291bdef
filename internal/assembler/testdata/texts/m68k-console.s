# --register-prefix-optional --bitwise-or
* A comment.
start:	dc.l start, 1|2
	move.w #0x2700|1,sr
	movem.l d2-d4/a2,-(sp)
	lea table,a0
	move.l table,ext
	move.w table(pc,d0.w),d1
	jbsr near
	jra 1f
1:	jeq far
near:	jne near
	dbra d0,start
	dbra d0,ext
table:	dc.w near-table
	ds.b 40000
far:	jbsr start
	jlt start
	rts
	lea (%pc,far),%a5
	move.w (%a0,8),%d0
