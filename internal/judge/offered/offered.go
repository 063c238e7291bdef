// Package offered runs a test on every target that the compiler has.
package offered

import (
	"testing"

	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/judge"
)

// Each runs a parallel subtest for each of [codegen.Targets].
func Each(t *testing.T, test func(*testing.T, *judge.CPU)) {
	for _, name := range codegen.Targets() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cpu, err := judge.Named(name)
			judge.Check(t, err)
			test(t, cpu)
		})
	}
}
