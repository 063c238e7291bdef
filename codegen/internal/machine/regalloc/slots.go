package regalloc

// This file lets spilled values that are never live at once share a slot, which
// keeps the frame small and its offsets short.

import (
	"cmp"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/isa"
)

// sharedSlot is a spill slot, and where its tenants need it.
type sharedSlot struct {
	target isa.Target
	// owner is the first of them.
	owner int32
	busy  []segment
}

// The limits keep the search linear.
const (
	maxSharedSlots    = 48
	maxSharedSegments = 64
)

// findSlot returns a slot for the whole interval v, and the interval that had it first.
func (a *Allocator) findSlot(v int32) (slot isa.Target, owner int32) {
	it := &a.intervals[v]
	class := &a.m.Classes[it.class]
	fresh := mach.Slot{Size: class.Size, Align: class.Align}
	// After a longjmp, a slot must still hold the value that it had at setjmp.
	if a.f.ReturnsTwice || it.crowdedOut || len(it.segments) > maxSharedSegments {
		return a.f.NewSlot(fresh), v
	}
	a.findSlotUse(it)
	for i := range a.slots {
		shared := &a.slots[i]
		if slot := &a.f.Slots[shared.target.Index()]; slot.Size != fresh.Size || slot.Align != fresh.Align ||
			len(shared.busy) > maxSharedSegments || overlap(shared.busy, a.built) {
			continue
		}
		shared.busy = append(append(carve(&a.segments, len(shared.busy)+len(a.built)), shared.busy...), a.built...)
		slices.SortFunc(shared.busy, func(x, y segment) int { return cmp.Compare(x.start, y.start) })
		return shared.target, shared.owner
	}
	if len(a.slots) == maxSharedSlots {
		a.slots = slices.Delete(a.slots, 0, 1)
	}
	slot = a.f.NewSlot(fresh)
	a.slots = append(a.slots, sharedSlot{slot, v, append(carve(&a.segments, len(a.built)), a.built...)})
	return slot, v
}

// findSlotUse leaves in built where an interval may touch its slot. Spill code stands outside glued groups.
func (a *Allocator) findSlotUse(it *interval) {
	a.built = a.built[:0]
	for _, s := range it.segments {
		start, end := 2*a.groupStart(s.start/2), 2*a.groupEnd((s.end-1)/2)+2
		if n := len(a.built); n > 0 && a.built[n-1].end >= start {
			a.built[n-1].end = max(a.built[n-1].end, end)
		} else {
			a.built = append(a.built, segment{start: start, end: end})
		}
	}
}
