.macro load_base register, name
	lis	\register, \name@ha
	addi	\register, \register, \name@l
.endm

# This keeps the first stack pointer, makes a frame, and points at small data that has a fixed address.
.macro open_stack keep
	mr	\keep, %r1
	li	%r0, 0
	stwu	%r0, -16(%r1)
.ifndef .Lmoves
	load_base %r13, _SDA_BASE_
.endif
.endm

.macro start_at function
	open_stack %r31
.ifdef .Lmoves
	bcl	20, 31, 1f		# There is no GOT to ask yet.
1:	mflr	%r3
.ifdef .Lsmall_data
	addis	%r13, %r3, _SDA_BASE_-1b@ha
	addi	%r13, %r13, _SDA_BASE_-1b@l
.endif
	addis	%r3, %r3, __cmodel_image-1b@ha
	addi	%r3, %r3, __cmodel_image-1b@l
	bl	__cmodel_relocate
.else
.ifdef .Lconstants_area
	load_base %r2, _SDA2_BASE_
.endif
.endif
	mr	%r3, %r31
	bl	\function
.endm

# These store or load, at r3, the registers that a call preserves.
# r11 and r12 stand for the link and the condition register.
.macro move_state word, double
.ifndef .Lsoft_float
.irp n, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
	\double	%f\n, 8*(\n-14)(%r3)
.endr
.endif
	\word	%r1, 144(%r3)
	\word	%r11, 148(%r3)
	\word	%r12, 152(%r3)
.irp n, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
	\word	%r\n, 156+4*(\n-14)(%r3)
.endr
.endm

# This stores or loads the floating-point registers from .Ln up, which lie just below r11.
.macro move_floats op
.irp n, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
.if \n >= .Ln
	\op	%f\n, 8*(\n-32)(%r11)
.endif
.endr
.endm

# This takes down a frame whose top is at r11, and returns to its function's caller.
.macro leave_frame
	lwz	%r0, 4(%r11)
	mr	%r1, %r11
	mtlr	%r0
	blr
.endm

_start:
.ifdef .Lglibc
	open_stack %r8			# The loader leaves five more arguments in registers.
	bl	__cmodel_start_glibc
.else
	start_at __cmodel_start
.endif

__cmodel_syscall:
	mr	%r0, %r9
	sc
	bnslr
	neg	%r3, %r3		# Linux has marked the result as an error number.
	blr

__cmodel_set_thread_pointer:
	mr	%r2, %r3
	blr

_mask_interrupts:
	mfmsr	%r3
	rlwinm	%r4, %r3, 0, 17, 15	# all but the bit for external interrupts
	mtmsr	%r4
	blr

_restore_interrupts:
	mtmsr	%r3
	blr

__cmodel_publish_line:
	dcbst	0, %r3
	sync
	icbi	0, %r3
	sync
	isync
	blr

setjmp:
_setjmp:
	mflr	%r11
	mfcr	%r12
	move_state stw, stfd
	li	%r3, 0
	blr

longjmp:
_longjmp:
	move_state lwz, lfd
	mtlr	%r11
	mtcrf	0xff, %r12
	mr.	%r3, %r4
	bnelr
	li	%r3, 1
	blr

# Under the EABI, main calls this first.
__eabi:
.ifdef .Leabi_loads
	load_base %r13, _SDA_BASE_
.ifdef .Lconstants_area
	load_base %r2, _SDA2_BASE_
.endif
.endif
	b	__init

# Small code, gcc's too, leaves its saved registers to these.
_savegpr_N:
	stmw	.Ln, 4*(.Ln-32)(%r11)
	blr

_restgpr_N:
	lmw	.Ln, 4*(.Ln-32)(%r11)
	blr

_restgpr_N_x:
	lmw	.Ln, 4*(.Ln-32)(%r11)
	leave_frame

_savefpr_N:
	move_floats stfd
	blr

_restfpr_N:
	move_floats lfd
	blr

_restfpr_N_x:
	move_floats lfd
	leave_frame
