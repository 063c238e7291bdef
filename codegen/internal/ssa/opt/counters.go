package opt

// This file brings the counters of loops into the form that pointers.go looks for.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// ShapeCounters also combines what hoisting has brought together.
func (o *Optimizer) ShapeCounters() {
	o.Combine()
	o.countToEquality()
	o.widenCounters()
}

// widenCounters counts at the width of an address where a narrower counter is extended to it on every trip.
func (o *Optimizer) widenCounters() {
	f, widened := o.f, false
	for _, b := range o.g.Order {
		o.old = append(o.old[:0], f.Blocks[b].Insts...)
		for _, v := range o.old {
			if in := *o.inst(v); in.Op == ir.SExt && in.Type == f.Pointer && in.Type <= o.caps.Word {
				if wide := o.widened(in.A); wide != 0 {
					o.replace(v, wide)
					widened = true
				}
			}
		}
	}
	if widened {
		o.widenTests()
		o.sweep()
		o.Combine()
	}
}

// widened returns the wide form of a counter, or of its next value.
func (o *Optimizer) widened(v ir.Value) ir.Value {
	f, in := o.f, *o.inst(v)
	if in.Op == ir.Trunc && o.info(v).mark == moved {
		return in.A
	}
	header := o.info(v).block
	if in.Op != ir.Phi || !o.isHeader(header) || in.B != 2 {
		return 0
	}
	preds := f.Blocks[header].Preds
	l := loop{preds[0], header, preds[1]}
	c, ok := o.counterOf(v, l)
	if !ok || o.inst(c.next).Flags&ir.NoSignedWrap == 0 {
		return 0
	}
	first := o.compute(l.entry, ir.SExt, c.first, 0)
	phi := f.New(ir.Inst{})
	next := f.New(ir.Inst{Op: ir.Add, Flags: ir.NoSignedWrap, Type: f.Pointer, A: phi, B: f.Const(f.Pointer, c.step)})
	*o.inst(phi) = f.WithEdges(ir.Inst{Op: ir.Phi, Type: f.Pointer},
		ir.Edge{From: l.entry, Value: first}, ir.Edge{From: l.latch, Value: next})

	block, phis := &f.Blocks[header], len(f.Phis(header))
	block.Insts[slices.Index(block.Insts, v)] = phi
	block.Insts = slices.Insert(block.Insts, phis, v)
	block = &f.Blocks[o.info(c.next).block]
	block.Insts = slices.Insert(block.Insts, slices.Index(block.Insts, c.next), next)
	*o.inst(v), *o.inst(c.next) = ir.Inst{Op: ir.Trunc, Type: in.Type, A: phi}, ir.Inst{Op: ir.Trunc, Type: in.Type, A: next}
	o.info(next).block = o.info(c.next).block
	o.info(phi).block, o.values[v].mark, o.values[c.next].mark = header, moved, moved
	return phi
}

// widenTests compares a widened counter as it is, with a bound that is extended ahead of the loop.
func (o *Optimizer) widenTests() {
	for _, b := range o.g.Order {
		end, header := o.inst(o.f.Terminator(b)), o.g.Nodes[b].Loop
		if end.Op != ir.Branch || header == ir.NoBlock || !o.g.Nodes[header].EnteredOnce {
			continue
		}
		v := end.A
		test := *o.inst(v)
		if test.Op == ir.ICmp && o.inst(test.A).Op == ir.Trunc && o.info(test.A).mark == moved &&
			o.g.InLoop(header, o.info(v).block) && o.isOutside(test.B, header) {
			test.A, test.B = o.inst(test.A).A, o.compute(o.f.Blocks[header].Preds[0], ir.SExt, test.B, 0)
			*o.inst(v) = test
		}
	}
}

// countToEquality ends a loop that counts up by one with a test for its bound,
// which a pointer that steps can take over.
func (o *Optimizer) countToEquality() {
	for _, header := range o.g.Order {
		preds := o.f.Blocks[header].Preds
		if !o.isHeader(header) || len(preds) != 2 {
			continue
		}
		l := loop{preds[0], header, preds[1]}
		end := o.inst(o.f.Terminator(l.latch))
		if end.Op != ir.Branch || o.f.Blocks[l.latch].Succs[0] != header || o.inLoop(header, o.f.Blocks[l.latch].Succs[1]) {
			continue
		}
		v := end.A
		test := *o.inst(v)
		if test.Op != ir.ICmp || ir.Cond(test.Aux) != ir.SLT && ir.Cond(test.Aux) != ir.ULT || o.info(v).uses != 1 ||
			o.inst(test.A).Op != ir.Add || !isSmallInt(o.inst(test.A).Type) || !o.isOutside(test.B, header) {
			continue
		}
		if c, ok := o.counterOf(o.inst(test.A).A, l); ok && c.step == 1 && c.next == test.A {
			o.findGuards(header)
			if o.isInt(o.decide(ir.Cond(test.Aux), c.first, test.B), -1) {
				o.inst(v).Aux = uint8(ir.NE)
			}
		}
	}
}
