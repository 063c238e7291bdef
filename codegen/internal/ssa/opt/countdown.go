package opt

// This file makes a counter that only ends its loop count to zero, which spares
// the comparison and the register of the bound.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

func (o *Optimizer) countToZero() {
	changed := false
	for _, header := range o.g.Order {
		if preds := o.f.Blocks[header].Preds; o.g.Nodes[header].Loop == header && len(preds) == 2 &&
			o.g.Nodes[preds[0]].Depth < o.g.Nodes[header].Depth {
			changed = o.endAtZero(loop{preds[0], header, preds[1]}) || changed
		}
	}
	if changed {
		o.sweep()
	}
}

// endAtZero reports whether it has left an alias.
func (o *Optimizer) endAtZero(l loop) bool {
	f, end := o.f, o.f.Terminator(l.latch)
	if o.inst(end).Op != ir.Branch {
		return false
	}
	test := *o.inst(o.inst(end).A)
	if test.Op != ir.ICmp || !ir.Cond(test.Aux).IsEquality() || o.info(o.inst(end).A).uses != 1 ||
		o.inst(test.A).Op != ir.Add || o.isInt(test.B, 0) || !o.isOutside(test.B, l.header) {
		return false
	}
	c, counts := o.counterOf(o.inst(test.A).A, l)
	t := o.inst(test.A).Type
	if !counts || c.next != test.A || o.info(c.next).uses != 2 || t > o.caps.Word || t < o.caps.MinInt {
		return false
	}
	uses := o.info(c.phi).uses
	if uses > 2 || uses == 2 && !o.deriveCounter(c, l) {
		return false
	}
	start := o.computeAs(t, l.entry, ir.Sub, c.first, test.B)
	_, test.A = o.newCounter(l, start, f.Const(t, c.step))
	test.B = f.Const(t, 0)
	again := o.placeBeforeEnd(l.latch, f.New(test))
	o.inst(end).A = again
	return uses == 2
}

// deriveCounter tries to give a counter of its own to the one sum of c and an invariant.
func (o *Optimizer) deriveCounter(c counter, l loop) bool {
	const window = 16
	insts, seen := o.f.Blocks[l.header].Insts, c.phi
	for _, v := range insts[:min(len(insts), window)] {
		in := *o.inst(v)
		if in.Op == ir.Trunc && in.A == c.phi && o.info(v).uses == 1 {
			seen = v
		}
		if in.Op != ir.Add || v == c.next || in.A != seen && in.B != seen {
			continue
		}
		// An index is added for nothing.
		other := in.A ^ in.B ^ seen
		if seen == c.phi || !o.isOutside(other, l.header) {
			return false
		}
		start := o.computeAs(in.Type, l.entry, ir.Add, o.computeAs(in.Type, l.entry, ir.Trunc, c.first, 0), other)
		phi, _ := o.newCounter(l, start, o.f.Const(in.Type, c.step))
		o.replace(v, phi)
		return true
	}
	return false
}

// newCounter adds a phi that starts at first, and grows by step at the end of each trip.
func (o *Optimizer) newCounter(l loop, first, step ir.Value) (phi, next ir.Value) {
	f, t := o.f, o.inst(first).Type
	phi = f.New(ir.Inst{Op: ir.Phi, Type: t})
	next = o.placeBeforeEnd(l.latch, f.New(ir.Inst{Op: ir.Add, Type: t, A: phi, B: step}))
	*o.inst(phi) = f.WithEdges(*o.inst(phi), ir.Edge{From: l.entry, Value: first}, ir.Edge{From: l.latch, Value: next})
	f.Blocks[l.header].Insts = slices.Insert(f.Blocks[l.header].Insts, 0, phi)
	o.info(phi).block = l.header
	return phi, next
}
