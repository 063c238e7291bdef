package regalloc

// This file writes the allocation into the code.

import (
	"cmp"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// edit is a change to the code at one instruction.
type edit struct {
	at     int32
	origin int32
	reg    isa.Reg
	kind   editKind
}

type editKind uint8

// The kinds of edit, in the order in which they happen.
const (
	storeBefore editKind = iota
	loadBefore
	dropped
	storeAfter
	loadAfter
)

func (e edit) stores() bool { return e.kind == storeBefore || e.kind == storeAfter }

func (a *Allocator) rewrite() {
	for v := range int32(len(a.f.VRegs)) {
		if it := &a.intervals[v]; it.saves && a.m.CallerSaved.Has(it.reg) {
			a.planSaves(v)
		}
	}
	for v := len(a.f.VRegs); v < len(a.intervals); v++ {
		if piece := &a.intervals[v]; piece.reg != 0 {
			a.planSpillCode(piece)
		}
	}
	slices.SortFunc(a.edits, func(x, y edit) int {
		return cmp.Or(int(x.at-y.at), int(x.kind)-int(y.kind), int(x.origin-y.origin))
	})
	a.listAssigned()
	edits := a.edits
	for b := range a.blocks {
		n := 0
		for n < len(edits) && edits[n].at < a.blocks[b].end {
			n++
		}
		a.rewriteBlock(b, edits[:n])
		edits = edits[n:]
	}
	a.remakes = a.remakes[:0]
}

func (a *Allocator) listAssigned() {
	for r := len(a.assigned); r < int(isa.FirstVirtual); r++ {
		a.assigned = append(a.assigned, isa.Reg(r))
	}
	a.assigned = slices.Grow(a.assigned[:isa.FirstVirtual], len(a.intervals))
	for v := range int32(len(a.intervals)) {
		a.assigned = append(a.assigned, a.intervals[a.leader(virtual(v))].reg)
	}
}

// rewriteBlock works in place, unless the block may grow.
func (a *Allocator) rewriteBlock(b int, edits []edit) {
	block := &a.f.Blocks[b]
	if a.out = block.Insts[:0]; len(edits) > 0 {
		a.out = a.f.Room(len(block.Insts) + len(edits))
	}
	for i := a.blocks[b].first; i < a.blocks[b].end; i++ {
		if len(edits) == 0 || edits[0].at != i {
			a.rewriteInst(i)
			continue
		}
		for ; len(edits) > 0 && edits[0].at == i && edits[0].kind < dropped; edits = edits[1:] {
			a.apply(edits[0])
		}
		if len(edits) > 0 && edits[0].at == i && edits[0].kind == dropped {
			edits = edits[1:]
			a.code[i].inst.Op = isa.Deleted
		}
		a.rewriteInst(i)
		for ; len(edits) > 0 && edits[0].at == i; edits = edits[1:] {
			a.apply(edits[0])
		}
	}
	block.Insts = a.out
}

func (a *Allocator) planSpillCode(piece *interval) {
	if piece.reloadAt >= 0 {
		a.edits = workspace.Push(a.edits, edit{piece.reloadAt, piece.origin, piece.reg, loadBefore})
	}
	overwrittenIn := int32(-1)
	for _, ref := range slices.Backward(piece.refs) {
		if ref.role&isa.Def == 0 {
			continue
		}
		p := &a.code[ref.inst]
		if p.block != overwrittenIn && p.inst.Op != mach.Undefined && a.outlives(piece, ref.inst) {
			a.edits = workspace.Push(a.edits, edit{a.groupEnd(ref.inst), piece.origin, piece.reg, storeAfter})
		}
		overwrittenIn = p.block
	}
}

// outlives reports whether the value written at i may be read outside the piece.
func (a *Allocator) outlives(piece *interval, i int32) bool {
	if a.intervals[piece.origin].crowdedOut {
		return true
	}
	live := a.intervals[piece.origin].segments
	end := 2*i + 1
	limit := min(2*a.blocks[a.code[i].block].end-1, piece.segments[0].end)
	for _, s := range live[firstEndingAfter(live, end):] {
		if s.start > end || end > limit {
			break
		}
		end = s.end
	}
	return end > limit
}

func (a *Allocator) apply(e edit) {
	origin := &a.intervals[e.origin]
	in := a.reload(e.origin, e.reg)
	if e.stores() {
		in = a.m.Spill(e.reg, origin.class, origin.slot)
	} else {
		a.f.Written |= e.reg.Set()
	}
	if a.f.Trail != nil {
		a.traceEdit(e, &in)
	}
	a.keep(&in)
	if a.proof != nil {
		a.proof.spillCode(e)
	}
}

func (a *Allocator) rewriteInst(i int32) {
	p, assigned := &a.code[i], a.assigned
	in := p.inst
	if a.f.Trail != nil {
		a.traceInst(i)
	}
	r0, r1, r2, r3 := assigned[in.R[0]], assigned[in.R[1]], assigned[in.R[2]], assigned[in.R[3]]
	idle := in.Op == isa.Deleted || in.Op == mach.Undefined || in.Op == isa.Copy && r0 == r1
	if !idle {
		in = a.keep(in)
	}
	in.R[0], in.R[1], in.R[2], in.R[3] = r0, r1, r2, r3
	if !idle {
		a.f.Written |= a.f.WritesAs(in, &p.roles)
	}
	if a.proof != nil {
		a.proof.original(i, in)
	}
}

// keep adds in to the block's new code, and returns its place there.
func (a *Allocator) keep(in *isa.Inst) *isa.Inst {
	if in.Target.Kind() == isa.SlotTarget {
		slot := &a.f.Slots[in.Target.Index()]
		slot.Used = true
		slot.Mentions++
	}
	n := len(a.out)
	a.out = a.out[:n+1]
	a.out[n] = *in
	return &a.out[n]
}
