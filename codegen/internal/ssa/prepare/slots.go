package prepare

// This file gives stack slots new addresses, where the frame cannot align them.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// alignSlots finds room for each over-aligned object inside a larger slot, so
// that no CPU has to realign its stack pointer.
func (p *Preparer) alignSlots(g *ir.Graph) {
	f, natural := p.f, p.needs.StackAlign
	if !slices.ContainsFunc(f.Slots, func(s ir.Slot) bool { return s.Align > natural }) {
		return
	}
	p.moveSlots(g, func(slot isa.Target) ir.Value {
		align := f.Slots[slot.Index()].Align
		if align <= natural {
			return 0
		}
		return p.emit(ir.Inst{Op: ir.And, Type: f.Pointer, A: f.Addr(slot, align-natural), B: f.Const(f.Pointer,
			-align)})
	})
	for i := range f.Slots {
		if slot := &f.Slots[i]; slot.Align > natural {
			slot.Size, slot.Align = slot.Size+slot.Align-natural, natural
		}
	}
}

// moveSlots gives objects new addresses, which place emits at the start of the
// function. It returns zero for one that stays.
func (p *Preparer) moveSlots(g *ir.Graph, place func(slot isa.Target) ir.Value) {
	f := p.f
	known := len(f.Insts)
	starts, moved := make([]ir.Value, len(f.Slots)), make([]ir.Value, known)
	p.eachOperand(g, func(_ ir.Value, operand *ir.Value) { moved[*operand] = *operand })
	for v := range known {
		in := f.Insts[v]
		if moved[v] == 0 || in.Op != ir.Addr || in.Target().Kind() != isa.SlotTarget {
			continue
		}
		start := &starts[in.Target().Index()]
		if *start == 0 {
			*start = place(in.Target())
		}
		switch {
		case *start == 0:
		case in.Int() == 0:
			moved[v] = *start
		default:
			moved[v] = p.emit(ir.Inst{Op: ir.Add, Type: f.Pointer, A: *start, B: f.Const(f.Pointer, in.Int())})
		}
	}
	p.eachOperand(g, func(_ ir.Value, operand *ir.Value) { *operand = moved[*operand] })
	p.finishAfterParams()
	p.starts = append(p.starts, starts...)
	if f.Debug == nil {
		return
	}
	f.SettleOperands(f.Placed(g))
	for i := range f.Debug.Operands {
		if o := &f.Debug.Operands[i]; o.Target.Kind() == isa.SlotTarget && starts[o.Target.Index()] != 0 {
			if o.Value = starts[o.Target.Index()]; f.Slots[o.Target.Index()].Stale {
				*o = ir.Operand{}
			}
			o.Target = 0
		}
	}
}
