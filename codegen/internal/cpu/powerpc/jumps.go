package powerpc

// This file gives __builtin_setjmp and __builtin_longjmp as inline assembly.

import (
	"fmt"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// jumps keeps r31, the place to go on, r1, the condition register and r30. The two that
// may serve the frame cannot be given up, and callers count on three fields of the condition register.
func jumps(bool) ir.Jumps {
	j := ir.Jumps{
		Set: "stw 31, 0($1)\nmfcr 0\nstw 0, 12($1)\nstw 30, 16($1)\nbcl 20, 31, 1f\nli $0, 1\nb 2f\n" +
			"1: mflr 0\nstw 0, 4($1)\nli $0, 0\n2:",
		SetConstraints: "={r3},{r4},~{memory},~{cc},~{lr},~{ctr},~{r0}",
		Long: "lwz 0, 4($0)\nmtctr 0\nlwz 0, 12($0)\nmtcrf 255, 0\nlwz 31, 0($0)\nlwz 30, 16($0)\nlwz 1, 8($0)\n" +
			"bctr",
		LongConstraints: "{r4},~{memory},~{r0}",
	}
	const smallDataBase, lastFree = 13, 29
	for n := range 32 {
		if j.SetConstraints += fmt.Sprintf(",~{f%d}", n); n >= 4 && n != smallDataBase && n <= lastFree {
			j.SetConstraints += fmt.Sprintf(",~{r%d}", n)
		}
	}
	return j
}
