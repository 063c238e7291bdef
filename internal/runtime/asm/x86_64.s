_start:
	movl	$0, %ebp
.ifdef .Lglibc
	movq	%rsp, %rdi
	movq	%rdx, %rsi
	.cmodel_call __cmodel_start_glibc
.else
.ifdef .Lmoves
	.cmodel_address __cmodel_image, %rdi
	.cmodel_call __cmodel_relocate
.endif
	movq	%rsp, %rdi
	.cmodel_call __cmodel_start
.endif

__cmodel_syscall:
	movq	%rcx, %r10		# The instruction changes %rcx.
	movq	8(%rsp), %rax
	syscall
	ret

__cmodel_set_thread_pointer:
	movq	%rdi, (%rdi)		# Code reads the pointer where it points.
	movq	%rdi, %rsi
	movl	$0x1002, %edi		# ARCH_SET_FS
	movl	$158, %eax		# arch_prctl
	syscall
	ret

_mask_interrupts:
	pushfq
	popq	%rax
	cli
	ret

_restore_interrupts:
	pushq	%rdi
	popfq
	ret

setjmp:
_setjmp:
	popq	%rdx
	movq	%rdx, (%rdi)
	movq	%rsp, 8(%rdi)
	movq	%rbx, 16(%rdi)
	movq	%rbp, 24(%rdi)
	movq	%r12, 32(%rdi)
	movq	%r13, 40(%rdi)
	movq	%r14, 48(%rdi)
	movq	%r15, 56(%rdi)
	pushq	%rdx
	movl	$0, %eax
	ret

longjmp:
_longjmp:
	movq	(%rdi), %rdx
	movq	8(%rdi), %rsp
	movq	16(%rdi), %rbx
	movq	24(%rdi), %rbp
	movq	32(%rdi), %r12
	movq	40(%rdi), %r13
	movq	48(%rdi), %r14
	movq	56(%rdi), %r15
	movl	$1, %eax
	testl	%esi, %esi
	cmovne	%esi, %eax
	jmp	*%rdx
