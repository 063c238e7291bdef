/* What assembly that was written for gcc expects of this name: registers as numbers, and the bounds of a function. */
#ifndef __CMODEL_PPC_ASM_H
#define __CMODEL_PPC_ASM_H

#define sp 1
#define toc 2
#define r0 0
#define r3 3
#define r4 4
#define r5 5
#define r6 6
#define r7 7
#define r8 8
#define r9 9
#define r10 10
#define r11 11
#define r12 12
#define r13 13
#define r14 14
#define r15 15
#define r16 16
#define r17 17
#define r18 18
#define r19 19
#define r20 20
#define r21 21
#define r22 22
#define r23 23
#define r24 24
#define r25 25
#define r26 26
#define r27 27
#define r28 28
#define r29 29
#define r30 30
#define r31 31
#define cr0 0
#define cr1 1
#define cr2 2
#define cr3 3
#define cr4 4
#define cr5 5
#define cr6 6
#define cr7 7
#define f0 0
#define f1 1
#define f2 2
#define f3 3
#define f4 4
#define f5 5
#define f6 6
#define f7 7
#define f8 8
#define f9 9
#define f10 10
#define f11 11
#define f12 12
#define f13 13
#define f14 14
#define f15 15
#define f16 16
#define f17 17
#define f18 18
#define f19 19
#define f20 20
#define f21 21
#define f22 22
#define f23 23
#define f24 24
#define f25 25
#define f26 26
#define f27 27
#define f28 28
#define f29 29
#define f30 30
#define f31 31

#define XGLUE(first, second) first##second
#define GLUE(first, second) XGLUE(first, second)

/* ELF adds nothing to a name. */
#define FUNC_NAME(f) f
#ifdef __PIC__
#define JUMP_TARGET(f) f@plt
#else
#define JUMP_TARGET(f) f
#endif

#define FUNC_START(f) .globl f; .type f, @function; f:
#define HIDDEN_FUNC(f) .hidden f; FUNC_START(f)
#define FUNC_END(f) .size f, . - f

#endif
