package flow

// This file drops the moves that put into a register what it holds already. It
// follows each block into those that only it leads to.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// equalities are the latest few moves whose effect still stands.
type equalities struct {
	list [6]*isa.Inst
	n    int
	// regs has all that they name.
	regs isa.RegSet
}

func (a *Arranger) dropRedundantMoves() {
	a.known = workspace.Zeroed(a.known, len(a.f.Blocks))
	// The others may change unsaid: by a callee, or inside an expansion.
	allocatable := isa.Regs(a.m.Order...) &^ a.f.Reserved
	for b := range a.f.Blocks {
		known, block := &a.known[b], &a.f.Blocks[b]
		if preds := a.f.Flow[b].Preds; len(preds) == 1 && int(preds[0]) < b && block.Symbol == 0 && !a.f.Flow[b].IsPad {
			*known = a.known[preds[0]]
		}
		kept := 0
		for i := range block.Insts {
			// A glued move may be there for the flags that it sets.
			in := &block.Insts[i]
			isMove := (in.Op == isa.Copy || in.Op == mach.Constant || in.Op == mach.Address) && in.Flags&isa.Glued == 0 && in.Effects == 0
			if isMove && known.implies(in) {
				continue
			}
			if kept != i {
				block.Insts[kept] = *in
			}
			if known.n > 0 {
				known.forget(a.f.Writes(in))
			}
			if isMove && mach.Named(in)&^allocatable == 0 {
				known.add(&block.Insts[kept])
			}
			kept++
		}
		block.Insts = block.Insts[:kept]
	}
}

func (e *equalities) implies(move *isa.Inst) bool {
	if !e.regs.Has(move.R[0]) {
		return false
	}
	for _, known := range e.list[:e.n] {
		made := *known
		if made.Equals(move) {
			return true
		}
		if made.R[0], made.R[1] = made.R[1], made.R[0]; made.Equals(move) {
			return true
		}
	}
	return false
}

func (e *equalities) forget(regs isa.RegSet) {
	if e.regs&regs == 0 {
		return
	}
	all := e.list[:e.n]
	e.n, e.regs = 0, 0
	for _, known := range all {
		if named := known.R[0].Set() | known.R[1].Set(); named&regs == 0 {
			e.list[e.n], e.regs = known, e.regs|named
			e.n++
		}
	}
}

func (e *equalities) add(move *isa.Inst) {
	if e.n == len(e.list) {
		e.forget(e.list[e.n/2].R[0].Set())
	}
	e.list[e.n] = move
	e.regs |= move.R[0].Set() | move.R[1].Set()
	e.n++
}
