package opt

// This file turns a branch around next to nothing into a Select.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// maxSpeculated bounds the instructions of both arms, and the Selects, that replace a branch.
const maxSpeculated = 3

// MakeSelects does so on a CPU that has them.
func (o *Optimizer) MakeSelects() {
	if !o.HasSelects {
		return
	}
	for _, b := range o.g.Order {
		if len(o.f.Blocks[b].Insts) > 0 && o.inst(o.f.Terminator(b)).Op == ir.Branch {
			o.flatten(b)
		}
	}
	if o.reshaped {
		o.reanalyze()
		o.Combine()
	}
}

// arm returns, for the edge from b to succ, the last block ahead of the join, the join, and the cost of getting there.
func (o *Optimizer) arm(b, succ ir.BlockID) (last, join ir.BlockID, cost int) {
	block := &o.f.Blocks[succ]
	work := block.Insts[:len(block.Insts)-1]
	isCostly := func(v ir.Value) bool {
		in := o.inst(v)
		return !isSmallInt(in.Type) || !in.Op.Is(ir.Binary|ir.Resize) || in.Op.MayTrap() || in.Op == ir.Mul
	}
	if len(block.Preds) != 1 || block.Symbol != 0 || block.Unlikely || len(work) > maxSpeculated ||
		o.inst(o.f.Terminator(succ)).Op != ir.Jump || slices.ContainsFunc(work, isCostly) {
		return b, succ, 0
	}
	return succ, block.Succs[0], len(work)
}

func (o *Optimizer) flatten(b ir.BlockID) {
	f := o.f
	yes, join, cost := o.arm(b, f.Blocks[b].Succs[0])
	no, other, more := o.arm(b, f.Blocks[b].Succs[1])
	const maxPreds = 16
	if join != other || len(f.Blocks[join].Preds) > maxPreds {
		return
	}
	cost += more
	for _, phi := range f.Phis(join) {
		if f.Input(phi, yes).Value != f.Input(phi, no).Value {
			if cost++; !isPlainScalar(o.inst(phi).Type) {
				return
			}
		}
	}
	if cost > maxSpeculated {
		return
	}
	for _, side := range [...]ir.BlockID{yes, no} {
		if insts := f.Blocks[side].Insts; side != b {
			for _, v := range insts[:len(insts)-1] {
				o.inst(v).Flags &^= ir.NoSignedWrap | ir.NoUnsignedWrap | ir.Disjoint
				o.placeBeforeEnd(b, f.Unanchor(v))
			}
			f.Blocks[side].Insts = insts[len(insts)-1:]
		}
	}
	end := *o.inst(f.Terminator(b))
	for _, phi := range slices.Clone(f.Phis(join)) {
		ifTrue, ifFalse := f.Input(phi, yes).Value, f.Input(phi, no).Value
		choice := ir.Inst{Op: ir.Select, Type: o.inst(phi).Type, A: end.A, B: ifTrue, C: ifFalse, Pos: end.Pos}
		chosen := ir.Edge{From: b, Value: o.placeBeforeEnd(b, f.New(choice))}
		*f.Input(phi, no) = ir.Edge{From: ir.NoBlock}
		*f.Input(phi, yes) = chosen
		in := o.inst(phi)
		in.B = ir.Value(len(slices.DeleteFunc(f.Edges(in), func(e ir.Edge) bool { return e.From == ir.NoBlock })))
	}
	o.jumpTo(b, join)
}
