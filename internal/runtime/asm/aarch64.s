// \op stores or loads, at x0, the registers that a call preserves. x2 stands for the stack pointer.
.macro move_state op
	\op	x2, x3, [x0]
	\op	x19, x20, [x0, 16]
	\op	x21, x22, [x0, 32]
	\op	x23, x24, [x0, 48]
	\op	x25, x26, [x0, 64]
	\op	x27, x28, [x0, 80]
	\op	x29, x30, [x0, 96]
	\op	d8, d9, [x0, 112]
	\op	d10, d11, [x0, 128]
	\op	d12, d13, [x0, 144]
	\op	d14, d15, [x0, 160]
.endm

_start:
	mov	x29, 0
.ifdef .Lglibc
	mov	x1, x0
	mov	x0, sp
	.cmodel_call __cmodel_start_glibc
.else
.ifdef .Lmoves
	.cmodel_address __cmodel_image, x0
	.cmodel_call __cmodel_relocate
.endif
	mov	x0, sp
	.cmodel_call __cmodel_start
.endif

__cmodel_syscall:
	mov	x8, x6
	svc	0
	ret

__cmodel_set_thread_pointer:
	msr	tpidr_el0, x0
	ret

_mask_interrupts:
	mrs	x0, daif
	orr	x1, x0, 0xc0		// IRQ and FIQ
	msr	daif, x1
	ret

_restore_interrupts:
	msr	daif, x0
	ret

__cmodel_publish_line:
	dc	cvau, x0
	dsb	ish
	ic	ivau, x0
	dsb	ish
	isb
	ret

setjmp:
_setjmp:
	mov	x2, sp
	move_state stp
	mov	x0, 0
	ret

longjmp:
_longjmp:
	move_state ldp
	mov	sp, x2
	cmp	w1, 0
	csinc	w0, w1, wzr, ne
	ret
