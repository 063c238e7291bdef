package opt

// This file moves arithmetic out of the loops of legal code.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// HoistInvariants moves out of each loop what it computes afresh, and alike, on
// every trip. Code that only some trips reach stays: in an interpreter's loop
// there is far more of it than there are registers.
func (o *Optimizer) HoistInvariants() {
	f, g := o.f, o.g
	o.findLatchDominators()
	for _, b := range g.Order {
		if !o.runsEveryTrip(b) {
			continue
		}
		kept := f.Blocks[b].Insts[:0]
		for _, v := range f.Blocks[b].Insts {
			if home := o.invariantHome(v, b); home != b {
				o.placeBeforeEnd(home, f.Unanchor(v))
			} else {
				kept = append(kept, v)
			}
		}
		f.Blocks[b].Insts = kept
	}
}

// findLatchDominators links each header to the last block that all its trips pass.
func (o *Optimizer) findLatchDominators() {
	g := o.g
	o.resetBlocks()
	for _, header := range g.Order {
		if g.Nodes[header].Loop != header {
			continue
		}
		last := ir.NoBlock
		preds := o.f.Blocks[header].Preds
		for i := len(preds) - 1; i >= 0 && g.Dominates(header, preds[i]); i-- {
			if last == ir.NoBlock {
				last = preds[i]
			}
			last = g.CommonDominator(last, preds[i])
		}
		if last == ir.NoBlock {
			last = header
		}
		o.blocks[header].link = last
	}
}

func (o *Optimizer) runsEveryTrip(b ir.BlockID) bool {
	loop := o.g.Nodes[b].Loop
	return loop != ir.NoBlock && o.g.Dominates(b, o.blocks[loop].link)
}

// invariantHome returns the block in which v, now in b, is best computed.
func (o *Optimizer) invariantHome(v ir.Value, b ir.BlockID) ir.BlockID {
	in, g := o.inst(v), o.g
	if !in.Op.IsPure() || in.Op.MayTrap() || in.Type == ir.Void || in.Type == ir.I1 {
		return b
	}
	for o.runsEveryTrip(b) {
		header := g.Nodes[b].Loop
		above, invariant := g.Nodes[header].Dominator, true
		o.f.Operands(in, func(x *ir.Value) { invariant = invariant && g.Dominates(o.values[*x].block, above) })
		if !invariant || g.Nodes[above].Depth >= g.Nodes[header].Depth {
			break
		}
		b = above
	}
	return b
}

// separateLoops puts a block between two loops where one runs straight into the
// other, so that the second has a place for its preparations.
func (o *Optimizer) separateLoops() {
	f, g := o.f, o.g
	for _, header := range g.Order {
		if g.Nodes[header].Loop != header || len(f.Blocks[header].Preds) != 2 {
			continue
		}
		entry := f.Blocks[header].Preds[0]
		if g.Nodes[entry].Loop == g.Nodes[header].Outer || o.inst(f.Terminator(entry)).Op != ir.Branch {
			continue
		}
		f.SplitEdge(entry, header)
		o.reshaped = true
	}
	if o.reshaped {
		o.reanalyze()
	}
}
