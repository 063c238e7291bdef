package radix

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSortIsStable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var sorter Sorter
	for n := range 300 {
		// Sparse masks leave digits that never vary, and many ties.
		mask := random.Uint64()&random.Uint64() | 1<<32 - 1
		numbers := make([]uint64, n)
		for i := range numbers {
			numbers[i] = random.Uint64() & mask
		}
		want := slices.Clone(numbers)
		slices.SortStableFunc(want, func(x, y uint64) int { return cmp.Compare(x>>32, y>>32) })
		sorter.Sort(numbers)
		require.Equal(t, want, numbers)
	}
}
