package x86

// This file gives __builtin_setjmp and __builtin_longjmp as inline assembly.

import (
	"fmt"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// jumps lays out the buffer as LLVM does: RBP, the place to go on, RSP, and the shadow stack's pointer.
func jumps(shadowStack bool) ir.Jumps {
	// Without a shadow stack this gives zero.
	const readShadow = "xorl %eax, %eax\nrdsspq %rax\n"
	j := ir.Jumps{
		Set: "leaq 1f(%rip), %rax\nmovq %rax, 8($1)\nxorl %eax, %eax\njmp 2f\n" +
			"1: endbr64\nmovl $$1, %eax\n2:",
		SetConstraints:  "={ax},{di},~{memory},~{cc},~{rbx},~{rcx},~{rdx},~{rsi},~{rdi}",
		Long:            "movq 8($0), %rax\nmovq 0($0), %rbp\nmovq 16($0), %rsp\njmp *%rax",
		LongConstraints: "{di},~{memory},~{cc},~{rax},~{rcx}",
	}
	for n := range 16 {
		if j.SetConstraints += fmt.Sprintf(",~{xmm%d}", n); n >= 8 {
			j.SetConstraints += fmt.Sprintf(",~{r%d}", n)
		}
	}
	if shadowStack {
		j.Set = readShadow + "movq %rax, 24($1)\n" + j.Set
		j.Long = readShadow + "movq %rax, %rcx\ntestq %rax, %rax\njz 2f\nmovl $$1, %eax\n" +
			"1: cmpq 24($0), %rcx\njae 2f\nincsspq %rax\naddq $$8, %rcx\njmp 1b\n2: " + j.Long
	}
	return j
}
