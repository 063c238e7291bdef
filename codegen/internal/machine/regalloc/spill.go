package regalloc

// This file cuts an interval that got no register into pieces.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// level says how far an interval has been cut.
type level uint8

const (
	whole    level = iota
	region         // a stretch with one way in
	callFree       // such a stretch with no call
	local          // a short stretch of one block
	single         // one instruction, with what is glued to it
)

// Limits on the instructions between two references of one piece.
const (
	maxRegionGap = 200
	maxLocalGap  = 8
)

func (a *Allocator) spill(v int32) {
	it := &a.intervals[v]
	if it.level == whole {
		a.giveHome(v)
	}
	next, refs, before := it.level+1, it.refs, int32(-1)
	if it.level == whole && it.remake != 0 {
		next, refs = callFree, refs[1:]
	}
	for len(refs) > 0 {
		n, reloadAt, end := a.cut(v, refs, next, before)
		a.addPiece(v, refs[:n], next, reloadAt, end)
		refs, before = refs[n:], end
	}
}

// giveHome gathers the references of a set of joined registers, and gives it a slot.
func (a *Allocator) giveHome(v int32) {
	it := &a.intervals[v]
	if it.remake != 0 {
		it.slot, it.owner = a.f.VRegs[v].Home, v
		def := a.code[it.refs[0].inst].inst
		a.edits = workspace.Push(a.edits, edit{at: it.refs[0].inst, kind: dropped, origin: v})
		it.value = int32(len(a.remakes))
		a.remakes = append(a.remakes, *def)
		return
	}
	it.slot, it.owner = a.findSlot(v)
	total := 0
	for member := v; member >= 0; member = a.intervals[member].next {
		total += len(a.intervals[member].refs)
	}
	refs := carve(&a.refs, total)
	for member := v; member >= 0; member = a.intervals[member].next {
		for _, ref := range a.intervals[member].refs {
			if a.code[ref.inst].inst.Op != isa.Deleted {
				refs = append(refs, ref)
			}
		}
	}
	slices.SortFunc(refs, func(x, y ref) int { return int(x.inst - y.inst) })
	it.refs = refs[:0]
	for _, ref := range refs {
		if n := len(it.refs); n > 0 && it.refs[n-1].inst == ref.inst {
			it.refs[n-1].role |= ref.role
		} else {
			it.refs = append(it.refs, ref)
		}
	}
}

func (a *Allocator) groupStart(i int32) int32 {
	for i > 0 && a.code[i-1].inst.Flags&isa.Glued != 0 {
		i--
	}
	return i
}

func (a *Allocator) groupEnd(i int32) int32 {
	for a.code[i].inst.Flags&isa.Glued != 0 {
		i++
	}
	return i
}

func (a *Allocator) branchStart(b int32) int32 {
	return a.blocks[b].first + int32(a.m.BranchStart(a.f.Blocks[b].Insts))
}

// reloadPoint returns the last place ahead of instruction i where code may be added.
func (a *Allocator) reloadPoint(i int32) int32 {
	return min(a.groupStart(i), a.branchStart(a.code[i].block))
}

// cut decides how many of refs go into the next piece, where that loads its
// value, and the position where it ends. The last piece ended at before.
func (a *Allocator) cut(v int32, refs []ref, lv level, before int32) (n int, reloadAt, end int32) {
	if lv <= callFree {
		if start, end, ok := a.loopAround(v, refs[0].inst, lv, before); ok {
			for n < len(refs) && 2*refs[n].inst < end {
				n++
			}
			return n, start, end
		}
	}
	reloadAt = -1
	if refs[0].role&isa.Use != 0 {
		reloadAt = a.reloadPoint(refs[0].inst)
	}
	entry := a.code[refs[0].inst].block
	for n = 1; n < len(refs) && a.mayExtend(entry, refs[n-1], refs[n], lv); n++ {
	}
	end = 2*refs[n-1].inst + 1
	for _, ref := range slices.Backward(refs[:n]) {
		if ref.role&isa.Def != 0 {
			// The value is stored behind the whole group.
			end = max(end, 2*a.groupEnd(ref.inst)+2)
			break
		}
	}
	return n, reloadAt, end
}

// mayExtend reports whether a piece that starts in block entry and has reached
// last should take in next too.
func (a *Allocator) mayExtend(entry int32, last, next ref, lv level) bool {
	from, to, gap := a.code[last.inst].block, a.code[next.inst].block, next.inst-last.inst
	switch {
	case from == to && a.reloadPoint(next.inst) <= last.inst:
		return true
	case lv == single, next.role&isa.Use == 0, gap > maxRegionGap:
		return false
	case lv == local && (from != to || gap > maxLocalGap):
		return false
	case lv >= callFree && a.busy.hasCall(segment{start: 2*last.inst + 1, end: 2 * next.inst}):
		return false
	}
	for b := from + 1; b <= to; b++ {
		if a.blocks[b].firstPred < entry || a.blocks[b].lastPred >= b {
			return false
		}
	}
	return true
}

// loopAround looks for a loop around instruction i, ahead of which the value
// can be loaded once: the outermost for a region, else the innermost.
func (a *Allocator) loopAround(v, i int32, lv level, before int32) (start, end int32, ok bool) {
	live, block := a.intervals[a.intervals[v].origin].segments, a.code[i].block
	for header := a.f.Flow[block].Loop; header > 0; header = a.f.Flow[header].Outer {
		top, last := 2*a.blocks[header].first, a.blocks[header].loopEnd
		entry := a.entryOf(header)
		if entry < 0 || 2*a.branchStart(entry) < before {
			break
		}
		loop := segment{start: 2 * a.branchStart(entry), end: 2 * a.blocks[last].end}
		if !overlap(live, []segment{{start: top, end: top + 1}}) || a.busy.hasCall(loop) {
			break
		}
		if 2*i < loop.start || !a.enteredOnlyAt(entry, last) {
			break
		}
		if a.blocks[entry].weight < a.blocks[block].weight {
			start, end, ok = loop.start/2, loop.end, true
		}
		if lv == callFree {
			break
		}
	}
	return start, end, ok
}

// entryOf returns the one block that leads into a loop from outside, or -1.
func (a *Allocator) entryOf(header int32) int32 {
	entry := a.blocks[header].firstPred
	for _, pred := range a.f.Flow[header].Preds {
		if pred < header && pred != entry {
			return -1
		}
	}
	return entry
}

// enteredOnlyAt reports whether the blocks behind entry, up to last, are
// reached only from each other and from entry.
func (a *Allocator) enteredOnlyAt(entry, last int32) bool {
	for b := entry + 1; b <= last; b++ {
		if a.blocks[b].firstPred < entry || a.blocks[b].lastPred > last {
			return false
		}
	}
	return true
}

func (a *Allocator) addPiece(parent int32, refs []ref, lv level, reloadAt, end int32) {
	old := &a.intervals[parent]
	v := int32(len(a.intervals))
	piece := interval{
		refs: refs, allowed: old.allowed, class: old.class, remake: old.remake,
		leader: v, origin: old.origin, level: lv, reloadAt: reloadAt,
	}
	start := defPosition(refs[0])
	if reloadAt >= 0 {
		start = 2 * reloadAt
	}
	piece.segments = append(carve(&a.segments, 1), segment{start: start, end: end})
	a.intervals = workspace.Push(a.intervals, piece)
	for _, ref := range refs {
		a.adopt(v, parent, ref.inst)
	}
	first, last := refs[0].inst, refs[len(refs)-1].inst
	if point := a.reloadPoint(last); point <= first && start >= 2*point && a.code[(end-1)/2].block == a.code[first].block {
		a.intervals[v].level = single
		if len(refs) == 1 && a.accessInPlace(v) {
			return
		}
	}
	a.discount(&a.intervals[v])
	a.queue.push(a.rank(v))
}

// discount takes off the cost of a piece what a register would not save: its load, and in part its stores.
func (a *Allocator) discount(piece *interval) {
	if piece.reloadAt >= 0 {
		piece.cost -= a.blocks[a.code[piece.reloadAt].block].weight
	}
	for _, ref := range piece.refs {
		if ref.role&isa.Def != 0 {
			piece.cost -= a.blocks[a.code[ref.inst].block].weight / 2
		}
	}
}

// adopt makes instruction i name the piece v in place of its parent.
func (a *Allocator) adopt(v, parent, i int32) {
	in, weight := a.code[i].inst, a.blocks[a.code[i].block].weight
	for k, r := range &in.R {
		if r.IsVirtual() && a.leader(r) == parent {
			in.R[k] = virtual(v)
		}
	}
	a.intervals[v].cost += weight
	if in.Op == isa.Copy {
		a.suggest(virtual(v), a.current(in.R[0]^in.R[1]^virtual(v)), weight)
	}
}

// accessInPlace tries to do without a register for a piece of one reference,
// by having its instruction use the slot.
func (a *Allocator) accessInPlace(v int32) bool {
	piece := &a.intervals[v]
	origin, use := &a.intervals[piece.origin], piece.refs[0]
	in := a.code[use.inst].inst
	glued := in.Flags & isa.Glued
	switch {
	case in.Op == mach.Undefined:
		*in = isa.Inst{}
	case in.Op == isa.Copy && in.Flags&isa.Volatile != 0:
		return false
	case in.Op == isa.Copy && use.role == isa.Def:
		*in = a.m.Spill(in.R[1], piece.class, origin.slot)
	case in.Op == isa.Copy && use.role == isa.Use:
		*in = a.reload(piece.origin, in.R[0])
	case origin.remake != 0 && a.m.Absorb != nil && a.m.Absorb(in, virtual(v), &a.remakes[origin.value]):
	case a.m.Fold == nil || origin.slot == 0 || in.Op == isa.Copy || !a.m.Fold(in, virtual(v), piece.class, origin.slot):
		return false
	}
	in.Flags |= glued
	a.code[use.inst].roles = *a.f.Roles(in)
	if a.proof != nil {
		a.proof.inPlace(use.inst, piece.origin)
	}
	return true
}

// reload returns the instruction that brings a spilled value into r.
func (a *Allocator) reload(origin int32, r isa.Reg) isa.Inst {
	it := &a.intervals[origin]
	if it.remake == 0 {
		return a.m.Reload(r, it.class, it.slot)
	}
	in := a.remakes[it.value]
	in.R[slices.Index(in.R[:], virtual(origin))] = r
	return in
}
