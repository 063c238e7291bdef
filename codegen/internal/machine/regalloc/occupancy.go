package regalloc

import (
	"math/bits"

	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// occupancy records which registers are taken at which positions, as bit maps
// cut into words of 64 positions. Most intervals fit in one word.
type occupancy struct {
	// taken and fixed have stride entries for each word, one for each register.
	// Fixed has the part of taken that no eviction can free.
	taken, fixed []uint64
	stride       int
	// anyFixed has, for each word, the registers that have bits in fixed.
	anyFixed []isa.RegSet
	calls    []uint64
	// heads starts, for each word, a list of the intervals placed in it. An
	// entry may be stale.
	heads   []int32
	tenants []tenant
}

// A footprint is the positions of some segments, word by word.
type footprint []wordBits

type wordBits struct {
	word int
	mask uint64
}

type tenant struct{ interval, next int32 }

func (o *occupancy) reset(positions int, regs isa.RegSet) {
	words := positions/64 + 1
	o.stride = bits.Len64(uint64(regs)) + 1
	o.taken = workspace.Zeroed(o.taken, words*o.stride)
	o.fixed = workspace.Zeroed(o.fixed, words*o.stride)
	o.calls, o.anyFixed = workspace.Zeroed(o.calls, words), workspace.Zeroed(o.anyFixed, words)
	o.heads = workspace.Zeroed(o.heads, words)
	o.tenants = append(o.tenants[:0], tenant{})
}

// words yields each word that s touches, with the bits that it covers there.
func (s segment) words(yield func(word int, mask uint64) bool) {
	last := int(s.end-1) >> 6
	mask := ^uint64(0) << (s.start & 63)
	for word := int(s.start) >> 6; word <= last; word++ {
		if word == last {
			mask &= ^uint64(0) >> (63 - (s.end-1)&63)
		}
		if !yield(word, mask) {
			return
		}
		mask = ^uint64(0)
	}
}

// cover returns the footprint of segments, in the memory of f.
func (f footprint) cover(segments ...segment) footprint {
	f = f[:0]
	for _, s := range segments {
		for word, mask := range s.words {
			if n := len(f); n > 0 && f[n-1].word == word {
				f[n-1].mask |= mask
			} else {
				f = append(f, wordBits{word, mask})
			}
		}
	}
	return f
}

func (o *occupancy) markCall(pos int32) { o.calls[pos>>6] |= 1 << (pos & 63) }

func (o *occupancy) fix(r isa.Reg, start, end int32) {
	for word, mask := range (segment{start: start, end: end}).words {
		o.taken[word*o.stride+int(r)] |= mask
		o.fixed[word*o.stride+int(r)] |= mask
		o.anyFixed[word] |= r.Set()
	}
}

func (o *occupancy) hasCall(s segment) bool {
	for word, mask := range s.words {
		if o.calls[word]&mask != 0 {
			return true
		}
	}
	return false
}

func (o *occupancy) meetsCall(f footprint) bool {
	for _, w := range f {
		if o.calls[w.word]&w.mask != 0 {
			return true
		}
	}
	return false
}

// isClear reports whether r is free within the footprint.
func (o *occupancy) isClear(r isa.Reg, f footprint) bool {
	for _, w := range f {
		if o.taken[w.word*o.stride+int(r)]&w.mask != 0 {
			return false
		}
	}
	return true
}

// withoutFixed returns those of regs that the code itself does not occupy within the footprint.
func (o *occupancy) withoutFixed(regs isa.RegSet, f footprint) isa.RegSet {
	for _, w := range f {
		for r := range (regs & o.anyFixed[w.word]).All {
			if o.fixed[w.word*o.stride+int(r)]&w.mask != 0 {
				regs &^= r.Set()
			}
		}
	}
	return regs
}

func (o *occupancy) take(r isa.Reg, interval int32, f footprint) {
	for _, w := range f {
		o.taken[w.word*o.stride+int(r)] |= w.mask
		if head := o.heads[w.word]; head == 0 || o.tenants[head].interval != interval {
			o.heads[w.word] = int32(len(o.tenants))
			o.tenants = append(o.tenants, tenant{interval, head})
		}
	}
}

func (o *occupancy) release(r isa.Reg, segments []segment) {
	for _, s := range segments {
		for word, mask := range s.words {
			o.taken[word*o.stride+int(r)] &^= mask
		}
	}
}
