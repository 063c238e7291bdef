package regalloc

// This file lets an interval keep a register that calls change, where they are
// rare beside its uses: it is saved in a slot, and loaded again behind each.

import (
	"math/bits"

	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// crossedCalls yields the calls that an interval lives through, or -1 for one that writes
// it or has a landing pad, to which no load behind the call would be of use.
func (a *Allocator) crossedCalls(it *interval, yield func(inst int32) bool) {
	for _, s := range it.segments {
		for word, mask := range s.words {
			for calls := a.busy.calls[word] & mask; calls != 0; calls &= calls - 1 {
				pos := int32(64*word + bits.TrailingZeros64(calls))
				inst := pos / 2
				if pos == s.start || a.f.EffectsOf(a.code[inst].inst).Landing != 0 {
					inst = -1
				}
				if !yield(inst) {
					return
				}
			}
		}
	}
}

// priceSaving sets what it costs to save a whole interval around the calls, if that may pay.
func (a *Allocator) priceSaving(it *interval) {
	// The limit keeps the added code in proportion to the function.
	const callsPerRef = 2
	// A spill costs less than it seems, since nearby references share a load.
	const spillShare = 0.4
	if !a.m.SavesAroundCalls || a.f.ReturnsTwice || a.f.ForSize || it.remake != 0 || a.m.Classes[it.class].InMemory {
		return
	}
	var loads float32
	left := callsPerRef * it.uses
	a.crossedCalls(it, func(inst int32) bool {
		if left--; inst < 0 || loads > it.cost {
			left = -1
		} else {
			loads += a.blocks[a.code[inst].block].weight
		}
		return left >= 0
	})
	if saving := loads + min(loads, it.writes); left >= 0 && loads > 0 && saving < it.cost*spillShare {
		it.saving = saving
	}
}

func (it *interval) maySave() bool { return it.saving > 0 }

// planSaves adds the code around the calls for an interval that has such a register.
func (a *Allocator) planSaves(v int32) {
	it := &a.intervals[v]
	a.giveHome(v)
	add := func(at int32, kind editKind) { a.edits = workspace.Push(a.edits, edit{at, v, it.reg, kind}) }
	// Either each write keeps the slot current, or each call does.
	atWrites := it.saving > 2*it.writes
	for _, ref := range it.refs {
		if atWrites && ref.role&isa.Def != 0 {
			add(a.groupEnd(ref.inst), storeAfter)
		}
	}
	refs, previous := it.refs, int32(-1)
	a.crossedCalls(it, func(call int32) bool {
		var between isa.Role
		for ; len(refs) > 0 && refs[0].inst <= call; refs = refs[1:] {
			between |= refs[0].role
		}
		follows := previous >= 0 && a.code[previous].block == a.code[call].block
		if follows && between == 0 {
			// Nothing wants the value since the last call.
			a.edits = a.edits[:len(a.edits)-1]
		}
		if !atWrites && (!follows || between&isa.Def != 0) {
			add(a.groupStart(call), storeBefore)
		}
		add(a.groupEnd(call), loadAfter)
		previous = call
		return true
	})
}
