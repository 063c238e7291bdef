	.set	noreorder

.macro start_at function
	move	$s0, $sp
	addiu	$sp, $sp, -16		# A caller sets this aside for the argument registers.
.ifdef .Lmoves
.ifdef .Lsmall_data
	.cmodel_address _gp, $gp
.endif
	.cmodel_address __cmodel_image, $a0
	.cmodel_call __cmodel_relocate
.else
	.cmodel_address _gp, $gp
	.cmodel_call __cmodel_check_gp
.endif
	nop
	.cmodel_call \function
	move	$a0, $s0
.endm

# These store or load, at $a0, the registers that a call preserves.
.macro move_state word, float
	.set	.Lat, 0
.irp n, 16, 17, 18, 19, 20, 21, 22, 23, 29, 30, 31
	\word	$\n, .Lat($a0)
	.set	.Lat, .Lat+4
.endr
.ifndef .Lsoft_float
.irp n, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
	\float	$f\n, 4*(\n-9)($a0)
.endr
.endif
.endm

__start:
	start_at __cmodel_start

# This stops a program whose $gp is not the one that the linker counted from.
# Nothing else would show it: most data would merely be at the wrong place.
__cmodel_check_gp:
	addiu	$t0, $gp, %gp_rel(_gp)
	.cmodel_address _gp, $t1
	beq	$t0, $t1, 1f
	nop
	break	28
1:	jr	$ra
	nop

# The fifth and sixth arguments stay on the stack, where the kernel wants them.
__cmodel_syscall:
	lw	$v0, 24($sp)
	nop
	syscall
	beq	$a3, $zero, 1f
	nop
	subu	$v0, $zero, $v0
1:	jr	$ra
	nop

_mask_interrupts:
	mfc0	$v0, $12
	addiu	$t0, $zero, ~1
	and	$t0, $t0, $v0
	mtc0	$t0, $12
	nop				# The change may take three instructions.
	jr	$ra
	nop

_restore_interrupts:
	mtc0	$a0, $12
	jr	$ra
	nop

# This is for the kernel's mode.
__cmodel_publish_line:
.ifdef .Lmips32
	cache	0x15, 0($a0)		# Write the data back,
	sync
	cache	0x10, 0($a0)		# and drop the instructions.
	sync
	jr.hb	$ra
	nop
.else
	break				# Nothing calls it on MIPS I.
.endif

__cmodel_exchanges_words:
	jr	$ra
.ifdef .Lmips32
	li	$v0, 1
.else
	li	$v0, 0
.endif

__cmodel_exchange_word:
.ifdef .Lmips32
	sync
1:	ll	$t0, 0($a0)
	move	$v0, $zero
	bne	$t0, $a1, 2f
	nop
	move	$v0, $a2
	sc	$v0, 0($a0)
	beq	$v0, $zero, 1b
	nop
2:	sync
	jr	$ra
	nop
.else
	break				# Nothing calls it on MIPS I.
.endif

setjmp:
_setjmp:
	move_state sw, swc1
	jr	$ra
	move	$v0, $zero

longjmp:
_longjmp:
	move_state lw, lwc1
	sltiu	$v0, $a1, 1
	jr	$ra
	addu	$v0, $v0, $a1
