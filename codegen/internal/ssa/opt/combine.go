package opt

// This file is the thorough form of number.go, for code that no optimiser has
// seen. It knows the branches that lead to an instruction, and what memory holds.

import (
	"math/bits"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
)

// Combine simplifies each instruction, and forwards what memory holds.
func (o *Optimizer) Combine() {
	f, c := o.f, &o.contents
	o.findEscapes()
	o.summarizeLoops()
	c.atEnd, c.pool = workspace.Zeroed(c.atEnd, len(f.Blocks)), c.pool[:0]
	o.table = workspace.Zeroed(o.table, min(2<<bits.Len(uint(len(f.Insts))), maxTable))
	for i := range o.values {
		o.values[i].mark = 0
	}
	for _, b := range o.g.Order {
		o.current = b
		o.findGuards(b)
		o.enterContents(b)
		for _, v := range o.reopen(b) {
			f.ResolveOperands(o.inst(v))
			o.pos = o.inst(v).Pos
			o.combineInst(v)
		}
		o.leaveContents(b)
	}
	o.tidyBlocks()
	o.sweep()
}

func (o *Optimizer) combineInst(v ir.Value) {
	var same ir.Value
	switch in := o.inst(v); {
	case in.Op == ir.Phi:
		same = o.soleInput(v, o.current)
	case in.Op.IsTerminator():
		if in.Op == ir.Branch {
			condition := o.guarded(in.A)
			o.inst(v).A = condition
		}
		o.foldTerminator(o.current, o.inst(o.place(o.current, v)))
		return
	case effectOf(in) == loads:
		same = o.forwardLoad(v)
	case in.Op.IsPure():
		same = o.combinePure(v)
	case o.noteEffect(in):
		return
	}
	if same != 0 {
		o.replace(v, same)
	} else {
		o.place(o.current, v)
	}
}

func (o *Optimizer) combinePure(v ir.Value) ir.Value {
	const maxNesting = 8
	same := o.fold(v)
	if same == 0 && o.nesting < maxNesting {
		o.nesting++
		same = o.rewrite(v)
		o.nesting--
	}
	if same == 0 {
		o.info(v).block = o.current
		same = o.earlier(v)
	}
	return same
}

// emit returns the value of an operation, which it adds to the current block if it must.
func (o *Optimizer) emit(op ir.Op, t ir.Type, a, b ir.Value) ir.Value {
	return o.emitInst(ir.Inst{Op: op, Type: t, A: a, B: b})
}

func (o *Optimizer) emitInst(in ir.Inst) ir.Value {
	in.Pos = o.pos
	v := o.f.New(in)
	o.info(v).uses = 1
	if p := &o.addresses; o.isOffset(&in) {
		// Folding may hide where the address comes from.
		p.origins = append(p.origins, make([]ir.Value, int(v)-len(p.origins))...)
		p.origins = append(p.origins, o.originOf(in.A))
	}
	if same := o.combinePure(v); same != 0 {
		return same
	}
	return o.place(o.current, v)
}

func (o *Optimizer) compare(cond ir.Cond, a, b ir.Value) ir.Value {
	return o.emitInst(ir.Inst{Op: ir.ICmp, Aux: uint8(cond), Type: ir.I1, A: a, B: b})
}

// isOnly reports whether v applies op, and was read once when last counted.
func (o *Optimizer) isOnly(v ir.Value, op ir.Op) bool {
	return o.inst(v).Op == op && o.info(v).uses <= 1
}
