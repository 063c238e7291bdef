package opt

// This file serves a search such as "while (a[i] < x) i++", whose counter is wanted afterwards
// as it was before its last step. Taking that step back spares a copy on every trip.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

func (o *Optimizer) stepBackAtExits() {
	const limit = 24
	f := o.f
	for _, b := range o.g.Order {
		if o.g.Nodes[b].Loop != b {
			continue
		}
		block := &f.Blocks[b]
		if len(block.Preds) != 2 || block.Preds[1] != b || len(block.Insts) > limit ||
			o.inst(f.Terminator(b)).Op != ir.Branch {
			continue
		}
		l, exit := loop{block.Preds[0], b, b}, block.Succs[0]^block.Succs[1]^b
		for _, phi := range f.Phis(b) {
			c, counts := o.counterOf(phi, l)
			if !counts || o.readsIn(b, phi) >= o.values[phi].uses {
				continue
			}
			if len(f.Blocks[exit].Preds) > limit {
				break
			}
			if len(f.Blocks[exit].Preds) > 1 || len(f.Phis(exit)) > 0 {
				exit, o.reshaped = f.SplitEdge(b, exit), true
			}
			o.stepBack(c, b, exit)
		}
	}
	if o.reshaped {
		o.reanalyze()
	}
}

func (o *Optimizer) readsIn(b ir.BlockID, v ir.Value) (n int32) {
	for _, reader := range o.f.Blocks[b].Insts {
		o.f.Operands(o.inst(reader), func(x *ir.Value) {
			if *x == v {
				n++
			}
		})
	}
	return n
}

// stepBack gives the loop b a new phi, and computes the old one at the start of its only exit.
func (o *Optimizer) stepBack(c counter, b, exit ir.BlockID) {
	f, old := o.f, *o.inst(c.phi)
	phi, insts := f.New(old), f.Blocks[b].Insts
	insts[slices.Index(insts, c.phi)] = phi
	for _, v := range insts {
		f.Operands(o.inst(v), func(x *ir.Value) {
			if *x == c.phi {
				*x = phi
			}
		})
	}
	back := f.Const(old.Type, -c.step)
	// The step may be poison on the last trip.
	o.inst(c.next).Flags = 0
	*o.inst(c.phi) = ir.Inst{Op: ir.Add, Type: old.Type, A: c.next, B: back}
	f.Blocks[exit].Insts = slices.Insert(f.Blocks[exit].Insts, 0, c.phi)
	o.info(phi).block = b
	o.values[phi].uses, o.values[c.phi].block = o.values[c.phi].uses, exit
	o.info(c.next).uses++
}
