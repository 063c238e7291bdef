package opt

// This file keeps in memory what longjmp must find there.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// pinResumedSlots lets the addresses of all slots escape, where promotion would lose a value.
func (o *Optimizer) pinResumedSlots() {
	if !o.resumesFromMemory() {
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

// resumesFromMemory reports whether the function calls setjmp, and needs its variables in memory then.
// C lets longjmp spoil only one that has changed since. But in a loop, one that has not would share
// its place with the value that it copied, which the next trip overwrites. A jump back to one setjmp
// closes a loop around another. Other languages count on llc, which promotes nothing.
func (o *Optimizer) resumesFromMemory() bool {
	seen := false
	for _, b := range o.g.Order {
		for _, v := range o.f.Blocks[b].Insts {
			if in := o.inst(v); in.Op != ir.Call || in.Flags&ir.ReturnsTwice == 0 {
				continue
			}
			if seen || !o.FromClang || o.g.Nodes[b].Loop != ir.NoBlock {
				return true
			}
			seen = true
		}
	}
	return seen && o.g.IsIrreducible(o.f)
}
