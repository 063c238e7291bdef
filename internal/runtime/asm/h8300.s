; GDB's simulator takes a call through the vectors from 0xc5 on as a request to its host.

start:
	.cmodel_address __stack_top, sp
	sub.l	er6, er6
	push.l	er6			; no arguments, and an empty environment
	push.l	er6
	push.l	er6
	mov.l	sp, er0
	.cmodel_call __cmodel_start

; The simulator looks for the flags where a variadic function has them: on the stack, above a return address.
_open:
	push.l	er1
	subs	#4, sp
	jsr	@@0xc5
	adds	#4, sp
	adds	#4, sp
	rts

_read:
	jsr	@@0xc6
	rts

_write:
	jsr	@@0xc7
	rts

_lseek:
	jsr	@@0xc8
	rts

_close:
	jsr	@@0xc9
	rts

; The simulator tells an exit by these numbers.
_exit:
	mov.b	r0l, r0h
	sub.b	r0l, r0l
	mov.w	#0xdead, r1
	mov.w	#0xbeef, r2
1:	sleep
	bra	1b

; This sets the masks of every interrupt mode: I and UI, and on the H8S the level too.
_mask_interrupts:
	stc	ccr, r0l
	orc	#0xc0, ccr
.ifdef .Lh8300s
	stc	exr, r0h
	orc	#7, exr
.endif
	rts

_restore_interrupts:
.ifdef .Lh8300s
	ldc	r0h, exr
.endif
	ldc	r0l, ccr
	rts

setjmp:
_setjmp:
	mov.l	@sp, er1
	mov.l	er1, @er0
	mov.l	er4, @(4,er0)
	mov.l	er5, @(8,er0)
	mov.l	er6, @(12,er0)
	mov.l	sp, @(16,er0)
	sub.l	er0, er0
	rts

longjmp:
_longjmp:
	mov.l	@er0+, er2
	mov.l	@er0+, er4
	mov.l	@er0+, er5
	mov.l	@er0+, er6
	mov.l	@er0+, sp
	mov.l	er2, @sp
	mov.l	er1, er0
	bne	1f
	adds	#1, er0
1:	rts
