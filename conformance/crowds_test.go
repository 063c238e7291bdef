// Generated code, past the budgets at which passes take a cheaper way.

package conformance

import (
	"strings"
	"testing"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/dev/shapes"
)

func TestCrowds(t *testing.T) {
	judge.EachCPU(t, func(t *testing.T, cpu *judge.CPU) {
		b := newWorkbench(t, cpu)
		for _, shape := range shapes.Crowds {
			var text strings.Builder
			shape.Write(&text, 600)
			judge.Check(t, judge.Do(tools(t).Gen(cpu, []string{"--exe", "-o", b.program(), b.write("crowd.ll", text.String())})))
			if result := cpu.Run(t, b.program()); result.Status != 0 {
				t.Errorf("%s: %s", shape.Name, result.Ending)
			}
		}
	})
}

func TestGeneratedModulesCompile(t *testing.T) {
	const n = 300
	b := newWorkbench(t, judge.AArch64)
	for _, shape := range append(shapes.Modules, shapes.Macros) {
		var text strings.Builder
		shape.Write(&text, n)
		input := b.write("shape"+shape.Suffix(), text.String())
		judge.Check(t, judge.Do(tools(t).Gen(judge.AArch64, []string{"-c", "-o", b.program(), input})))
		size, err := judge.TextSize(b.program())
		judge.Check(t, err)
		// Each of the functions calls the one before, and inlining must not pile them up.
		if shape.Name == "functions" && size > 100*n {
			t.Errorf("%d functions of four instructions take %d bytes", n, size)
		}
	}
}
