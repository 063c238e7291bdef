package offsets

import (
	"context"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// Pieces of all sizes shrink and grow, and are held against a list of every byte's place.
func TestTableAgreesWithCountingBytes(t *testing.T) {
	job := obj.NewJob(context.Background(), ldflags.General{}, ldflags.CPUOptions{})
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		data := make([]byte, random.IntN(600))
		for i := range data {
			data[i] = byte(random.Uint32())
		}
		table, claims := New(job, len(data)), new(Claims)
		claims.Reset(&table)
		var places []uint64
		var isKept []bool
		var newSizes []uint32
		size := uint64(0)
		for len(places) < len(data) {
			at := uint32(len(places))
			old := uint32(min(1+random.IntN(1<<random.IntN(8)), len(data)-len(places)))
			now := uint32(random.IntN(int(old) + 3))
			claims.Claim(at, old)
			table.Keep(at, old, now)
			table.Cuts = append(table.Cuts, Cut{At: at, Size: old, Site: int32(len(newSizes))})
			newSizes = append(newSizes, now)
			for i := range old {
				places, isKept = append(places, size+uint64(min(i, now))), append(isKept, i < now)
			}
			size += uint64(now)
		}
		require.True(t, claims.Allow(table.Cuts))
		require.Equal(t, size, table.LayOut(func(c *Cut) uint32 { return newSizes[c.Site] }))
		code := make([]byte, size+Stretch)
		table.Copy(code, data)
		for at, want := range append(places, size) {
			require.Equal(t, want, table.Map(uint64(at)), "seed %d, offset %d", seed, at)
			require.True(t, at == len(data) || !isKept[at] || code[want] == data[at], "seed %d, offset %d", seed, at)
		}
		if len(data) > 0 {
			claims.Protect(uint32(random.IntN(len(data))), 0)
			require.False(t, claims.Allow(table.Cuts))
		}
	}
}
