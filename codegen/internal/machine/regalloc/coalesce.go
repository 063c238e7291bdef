package regalloc

// This file joins the two sides of copies, frequent ones first.

import (
	"slices"

	"github.com/cmodelgen/cmodel/isa"
)

func (a *Allocator) coalesce() {
	a.shifted = 0
	// After a longjmp, a slot must still hold the value that it had at setjmp.
	if !a.f.ReturnsTwice {
		a.queue.sorter.Sort(a.copies)
		for _, key := range a.copies {
			if in := a.code[int32(key)].inst; in.R[0].IsVirtual() && in.R[1].IsVirtual() {
				a.join(a.leader(in.R[0]), a.leader(in.R[1]))
			}
		}
	}
	for _, key := range a.copies {
		p := &a.code[int32(key)]
		dst, src, weight := a.current(p.inst.R[0]), a.current(p.inst.R[1]), a.blocks[p.block].weight
		if dst == src && dst.IsVirtual() {
			a.intervals[index(dst)].cost -= 2 * weight
			a.intervals[index(dst)].writes -= weight
			p.inst.Op = isa.Deleted
			continue
		}
		a.suggest(dst, src, weight)
		a.suggest(src, dst, weight)
	}
}

func (a *Allocator) leader(r isa.Reg) int32 {
	v := index(r)
	for a.intervals[v].leader != v {
		next := a.intervals[a.intervals[v].leader].leader
		a.intervals[v].leader, v = next, next
	}
	return v
}

// current returns the register that stands for r and all that it has joined.
func (a *Allocator) current(r isa.Reg) isa.Reg {
	if r.IsVirtual() {
		return virtual(a.leader(r))
	}
	return r
}

// suggest notes that r would save a copy by sharing a register with other.
func (a *Allocator) suggest(r, other isa.Reg, weight float32) {
	if !r.IsVirtual() {
		return
	}
	it := &a.intervals[index(r)]
	if !other.IsVirtual() {
		if !it.allowed.Has(other) {
			return
		}
		weight *= 1.5
	}
	if it.hint == other {
		it.hintWeight += weight
	} else if weight > it.hintWeight {
		it.hint, it.hintWeight = other, weight
	}
}

func (a *Allocator) join(x, y int32) {
	if len(a.intervals[x].segments) < len(a.intervals[y].segments) {
		x, y = y, x
	}
	big, small := &a.intervals[x], &a.intervals[y]
	class, fits := a.m.Holder(big.class, small.class)
	if !fits {
		class, fits = big.class, a.m.Classes[big.class].Size == a.m.Classes[small.class].Size
	}
	if x == y || !fits || big.crowdedOut || small.crowdedOut || big.allowed&small.allowed == 0 || clash(big.segments, small.segments) {
		return
	}
	if !a.affordsShift(len(big.segments) - firstEndingAfter(big.segments, small.segments[0].start)) {
		return
	}
	big.class = class
	a.mergeSegments(big, small.segments)
	big.allowed &= small.allowed
	big.cost, big.writes, big.uses = big.cost+small.cost, big.writes+small.writes, big.uses+small.uses
	big.remake = 0
	a.intervals[big.last].next, big.last = y, small.last
	small.leader, small.segments = x, nil
}

// affordsShift keeps the time linear where many joins each add to the middle of one very long list.
// Past the budget their copies stay, though the hints still remove most.
func (a *Allocator) affordsShift(segments int) bool {
	const free, budgetPerInst = 1024, 256
	if segments > free {
		a.shifted += segments
	}
	return segments <= free || a.shifted <= budgetPerInst*len(a.code)
}

// firstEndingAfter returns the index of the first segment that ends after pos.
func firstEndingAfter(segments []segment, pos int32) int {
	lo, hi := 0, len(segments)
	for lo < hi {
		if mid := (lo + hi) / 2; segments[mid].end <= pos {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

// clash reports whether the two lists hold different values at some position.
func clash(big, small []segment) bool {
	for _, s := range small {
		big = big[firstEndingAfter(big, s.start):]
		for _, b := range big {
			if b.start >= s.end {
				break
			}
			if b.value != s.value || b.value == 0 {
				return true
			}
		}
	}
	return false
}

// overlap reports whether the two lists share a position.
func overlap(x, y []segment) bool {
	if len(x) < len(y) {
		x, y = y, x
	}
	for _, s := range y {
		if x = x[firstEndingAfter(x, s.start):]; len(x) == 0 {
			return false
		}
		if x[0].start < s.end {
			return true
		}
	}
	return false
}

// mergeSegments rebuilds only the stretch of its list that added touches, so
// that a phi with very many inputs stays linear.
func (a *Allocator) mergeSegments(it *interval, added []segment) {
	lo := firstEndingAfter(it.segments, added[0].start-1)
	hi := lo
	a.built = a.built[:0]
	for _, s := range added {
		for ; hi < len(it.segments) && it.segments[hi].start <= s.start; hi++ {
			a.absorb(it.segments[hi])
		}
		a.absorb(s)
	}
	for ; hi < len(it.segments) && it.segments[hi].start <= added[len(added)-1].end; hi++ {
		a.absorb(it.segments[hi])
	}
	if need := len(it.segments) - (hi - lo) + len(a.built); need > cap(it.segments) {
		it.segments = append(carve(&a.segments, 2*need), it.segments...)
	}
	it.segments = slices.Replace(it.segments, lo, hi, a.built...)
}

func (a *Allocator) absorb(s segment) {
	if n := len(a.built); n > 0 && a.built[n-1].end >= s.start && a.built[n-1].value == s.value {
		a.built[n-1].end = max(a.built[n-1].end, s.end)
		return
	}
	a.built = append(a.built, s)
}
