package opt

// This file keeps in memory what longjmp must find there.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// pinResumedSlots lets the addresses of all slots escape. C lets longjmp spoil a variable that has changed, but
// not memory from alloca, nor a copy that promotion would merge with such a variable. Other languages count on llc,
// which promotes nothing.
func (o *Optimizer) pinResumedSlots() {
	if !o.callsSetjmp() {
		return
	}
	f := o.f
	pins := make([]ir.Value, len(f.Slots))
	for i := range pins {
		pins[i] = f.New(ir.Inst{Op: ir.Pin, Type: f.Pointer, A: f.Addr(isa.SlotTarget.At(i), 0)})
	}
	entry := &f.Blocks[0]
	at := slices.IndexFunc(entry.Insts, func(v ir.Value) bool { return o.inst(v).Op != ir.Param })
	entry.Insts = slices.Insert(entry.Insts, at, pins...)
}

func (o *Optimizer) callsSetjmp() bool {
	return slices.ContainsFunc(o.f.Insts, func(in ir.Inst) bool {
		return in.Op == ir.Call && in.Flags&ir.ReturnsTwice != 0
	})
}
