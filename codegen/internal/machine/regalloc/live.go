package regalloc

// This file finds where each virtual register is live, by walking back from its
// uses to its definition. The work is in proportion to the size of the answer,
// which bit sets of all registers for all blocks would not be.

import (
	"slices"

	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

type liveness struct {
	counts  []int32
	marks   []blockMarks
	touched []int32
	built   []segment
}

type blockMarks struct {
	// in and out hold a register's index plus one.
	in, out int32
	// preds has the predecessors if there are one or two, and else -1.
	preds [2]int32
}

func (a *Allocator) findLive() {
	a.marks, a.touched = workspace.Zeroed(a.marks, len(a.blocks)), workspace.Emptied(a.touched, len(a.blocks)+1)
	for b := range a.marks {
		a.marks[b].preds[0] = -1
		if preds := a.f.Flow[b].Preds; len(preds) == 1 || len(preds) == 2 {
			a.marks[b].preds = [2]int32{preds[0], preds[len(preds)-1]}
		}
	}
	a.nameValues()
	for v := range a.intervals {
		it := &a.intervals[v]
		if len(it.refs) == 0 || it.crowdedOut {
			continue
		}
		a.built = a.built[:0]
		home := a.code[it.refs[0].inst].block
		switch {
		case a.f.VRegs[v].Phi:
			a.livePhi(it)
		case a.code[it.refs[len(it.refs)-1].inst].block == home:
			a.liveAtHome(it, it.refs, 0)
		default:
			a.liveAcrossBlocks(int32(v), home)
		}
		it.segments = append(carve(&a.segments, len(a.built)), a.built...)
	}
}

// nameValues gives a register that is last written by a copy the value of its source.
func (a *Allocator) nameValues() {
	for _, key := range a.copies {
		i := int32(key)
		dst := a.code[i].inst.R[0]
		if !dst.IsVirtual() || a.f.VReg(dst).Phi {
			continue
		}
		if value := a.valueCopiedAt(i); value != 0 && a.lastDef(dst) == i {
			a.intervals[index(dst)].value = value
		}
	}
}

// valueCopiedAt returns the value that instruction i copies, or zero.
func (a *Allocator) valueCopiedAt(i int32) int32 {
	in := a.code[i].inst
	src := in.R[1]
	if in.Op != isa.Copy || !src.IsVirtual() || a.f.VReg(src).Phi || a.lastDef(src) >= i {
		return 0
	}
	it := &a.intervals[index(src)]
	if a.m.Classes[it.class].Part && a.intervals[it.value-1].class != it.class {
		// It may have lost the rest of the value that it was copied from.
		return 0
	}
	return it.value
}

// lastDef returns the last instruction that writes r, which is not a phi's. It
// is remembered in counts, as a negative number.
func (a *Allocator) lastDef(r isa.Reg) int32 {
	v := index(r)
	if a.counts[v] >= 0 {
		a.counts[v] = -1
		for _, ref := range a.intervals[v].refs {
			if ref.role&isa.Def != 0 {
				a.counts[v] = ^ref.inst
			}
		}
	}
	return ^a.counts[v]
}

func defPosition(r ref) int32 {
	if r.role&isa.Early != 0 {
		return 2 * r.inst
	}
	return 2*r.inst + 1
}

func (a *Allocator) livePhi(it *interval) {
	for _, ref := range it.refs {
		block := &a.blocks[a.code[ref.inst].block]
		if ref.role&isa.Def != 0 {
			a.addSegment(segment{defPosition(ref), 2 * block.end, a.valueCopiedAt(ref.inst)})
			continue
		}
		var value int32
		if dst := a.code[ref.inst].inst.R[0]; a.lastDef(dst) == ref.inst {
			value = a.intervals[index(dst)].value
		}
		a.addSegment(segment{2 * block.first, 2*ref.inst + 1, value})
	}
}

// liveAtHome covers the references in the defining block, and then goes on to
// the position until.
func (a *Allocator) liveAtHome(it *interval, refs []ref, until int32) {
	current := segment{start: 2 * refs[0].inst}
	for _, ref := range refs {
		if ref.role&isa.Use != 0 {
			current.end = 2*ref.inst + 1
		}
		if ref.role&isa.Def != 0 {
			current.end = min(current.end, defPosition(ref))
			if current.end > current.start {
				a.addSegment(current)
			}
			current = segment{defPosition(ref), 2*ref.inst + 2, a.valueCopiedAt(ref.inst)}
		}
	}
	current.end, current.value = max(current.end, until), it.value
	a.addSegment(current)
}

func (a *Allocator) liveAcrossBlocks(v, home int32) {
	it, mark := &a.intervals[v], v+1
	atHome := 0
	for a.code[it.refs[atHome].inst].block == home {
		atHome++
	}
	a.markLiveBlocks(it.refs[atHome:], home, mark)
	a.liveAtHome(it, it.refs[:atHome], 2*a.blocks[home].end)

	refs := it.refs[atHome:]
	for _, b := range a.touched {
		block := &a.blocks[b]
		end := 2 * block.end
		for ; len(refs) > 0 && refs[0].inst < block.end; refs = refs[1:] {
			if a.marks[b].out != mark {
				end = 2*refs[0].inst + 1
			}
		}
		a.addSegment(segment{2 * block.first, end, it.value})
	}
}

// markLiveBlocks leaves in touched, in order, the blocks that the register is
// live into. All lie behind home, which dominates them.
func (a *Allocator) markLiveBlocks(uses []ref, home, mark int32) {
	marks, touched := a.marks, a.touched[:len(a.blocks)+1]
	marks[home].in = mark
	last, n := home, 0
	// Each block is written down, and kept if it is new: that needs no branch.
	enter := func(b int32) {
		touched[n], last = b, max(last, b)
		n += int(min(uint32(marks[b].in^mark), 1))
		marks[b].in = mark
	}
	for _, use := range uses {
		enter(a.code[use.inst].block)
	}
	for i := 0; i < n; i++ {
		if preds := &marks[touched[i]].preds; preds[0] >= 0 {
			one, other := preds[0], preds[1]
			marks[one].out, marks[other].out = mark, mark
			enter(one)
			enter(other)
			continue
		}
		for _, pred := range a.f.Flow[touched[i]].Preds {
			marks[pred].out = mark
			enter(pred)
		}
	}
	a.touched = touched[:n]
	const denseEnoughToScan = 16
	if int(last-home) > denseEnoughToScan*n {
		slices.Sort(a.touched)
		return
	}
	n = 0
	for b := home + 1; b <= last; b++ {
		touched[n] = b
		n += 1 - int(min(uint32(marks[b].in^mark), 1))
	}
	a.touched = touched[:n]
}

func (a *Allocator) addSegment(s segment) {
	if n := len(a.built); n > 0 && a.built[n-1].end == s.start && a.built[n-1].value == s.value {
		a.built[n-1].end = s.end
		return
	}
	a.built = append(a.built, s)
}
