package fold

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// Two candidates are equal unless some path of references leads them to different contents.
func TestClassesAgreeWithComparingEveryPair(t *testing.T) {
	const size = 24
	folded := 0
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		all, contents := make([]*candidate, size), map[*candidate]byte{}
		for i := range all {
			all[i] = new(candidate)
		}
		for i, c := range all {
			contents[c] = byte(random.IntN(7) / 3)
			for range (contents[c] + 1) % 3 {
				c.refersTo = append(c.refersTo, all[(i+1+random.IntN(2))%size])
			}
		}
		differ := map[[2]*candidate]bool{}
		for before := -1; before != len(differ); {
			before = len(differ)
			for i := range size * size {
				a, b := all[i/size], all[i%size]
				alike := func(x, y *candidate) bool { return !differ[[2]*candidate{x, y}] }
				if contents[a] != contents[b] || !slices.EqualFunc(a.refersTo, b.refersTo, alike) {
					differ[[2]*candidate{a, b}] = true
				}
			}
		}
		folded += len(classify(slices.Clone(all), func(key []byte, c *candidate) []byte {
			return append(key, contents[c])
		}))
		for _, c := range all {
			first := slices.IndexFunc(all, func(other *candidate) bool { return !differ[[2]*candidate{c, other}] })
			require.Equal(t, first, slices.Index(all, c.leader), "seed %d", seed)
		}
	}
	require.Greater(t, folded, 1000)
}
