package relax_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/isa"
)

// The section is large enough for its records to be shared among the workers.
func TestOneLargeSectionLinksAlikeWithAnyWorkers(t *testing.T) {
	const functions, calls = 600, 16
	for _, name := range []string{"aarch64", "x86_64", "m68k"} {
		m, random := newModule(t, name), rand.New(rand.NewPCG(3, 4))
		for i := range functions {
			f := m.function(isa.Symbol{Name: fmt.Sprint("f", i), Align: 4 << (i % 3)})
			for range calls {
				f.refer("call", isa.SymbolTarget.At(random.IntN(functions)), func(int) int { return 1 + random.IntN(4) })
			}
		}
		object := m.write(asmout.Object)
		alone := mustLink(t, "", []string{"-e0", "--threads=1"}, object)
		require.Len(t, alone.Sites, functions*calls)
		require.Less(t, alone.Sites[0].Size, alone.Sites[0].CompiledSize)
		for _, threads := range []string{"--threads=2", "--threads=5"} {
			require.True(t, bytes.Equal(alone.Output, mustLink(t, "", []string{"-e0", threads}, object).Output), name)
		}
	}
}
