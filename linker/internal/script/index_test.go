package script

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestIndexOffersEveryGlobThatMatches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	spell := func(pieces ...string) (text string) {
		for range random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	wild, plain := []string{"a", "b", "ab", "*", "*", "?", "[ab]", "[", "]", "/"}, []string{"a", "b", "[", "]", "/"}
	var index Index
	var names []Glob
	var files []FilePattern
	for i := range 500 {
		names = append(names, NewGlob(spell(wild...)))
		files = append(files, newFilePattern(spell(append(wild, ":")...)))
		index.Add(i, names[i], files[i].File, files[i].Archive)
	}
	matches := 0
	for range 2000 {
		name, archive, file := spell(plain...), spell(plain...), spell(plain...)
		offered := slices.Concat(slices.Collect(index.Candidates(name, [2]string{archive, file}))...)
		for i := range names {
			if names[i].Match(name) && files[i].Match(archive, file) {
				require.Contains(t, offered, int32(i), "%s(%s) of %s:%s", names[i].Text, name, archive, file)
				matches++
			}
		}
	}
	require.Greater(t, matches, 1000)
}
