package aarch64

// This file starts a va_list and steps through it.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
)

// The fields of a va_list. Each offset is negative, and counts from its top.
const (
	vaStack, vaGeneralTop, vaFloatTop = 0, 8, 16
	vaGeneralOffset, vaFloatOffset    = 24, 28
	vaListSize                        = 32
)

// saveArea holds the argument registers of one file that no parameter names.
type saveArea struct {
	slot  isa.Target
	first isa.Reg
	count int
	size  uint8
}

func (a *saveArea) bytes() int64 { return int64(a.count) << a.size }

func (b *Backend) startArguments(list ir.Value) {
	var named argumentArea
	b.places = named.place(b.places[:0], b.F.Signature.Params)
	if b.F.Attrs&ir.NoImplicitFloat != 0 {
		named.float = argumentRegs
	}
	if b.unnamed[0].slot == 0 {
		b.unnamed = [2]saveArea{
			{first: a64.X0 + isa.Reg(named.general), count: argumentRegs - named.general, size: a64.X},
			{first: a64.V0 + isa.Reg(named.float), count: argumentRegs - named.float, size: a64.Q},
		}
		for i := range b.unnamed {
			area := &b.unnamed[i]
			area.slot = b.Out.NewSlot(mach.Slot{Size: area.bytes(), Align: 1 << area.size})
		}
	}
	base := b.Reg(list)
	set := func(field int64, slot isa.Target, offset int64) {
		address := b.Remade(ir.I64, isa.Inst{Op: mach.Address, Target: slot, Imm: offset}, 1)
		b.Emit(immediate(a64.STR, a64.X, address, base, field))
	}
	generals, floats := &b.unnamed[0], &b.unnamed[1]
	set(vaStack, b.Incoming(named.stack, 0), 0)
	set(vaGeneralTop, generals.slot, generals.bytes())
	set(vaFloatTop, floats.slot, floats.bytes())
	offsets := int64(uint32(-generals.bytes())) | -floats.bytes()<<32
	b.Emit(immediate(a64.STR, a64.X, b.Int(ir.I64, offsets), base, vaGeneralOffset))
}

func (b *Backend) saveUnnamed() {
	for _, area := range b.unnamed {
		for i := range area.count {
			store := slotAccess(a64.STR, area.size, area.first+isa.Reg(i), area.slot, 0)
			store.Imm = int64(i) << area.size
			b.Emit(store)
		}
	}
}

// nextArgument steps a va_list over an argument of type t, with no branch.
func nextArgument(f *ir.Func, emit func(ir.Inst) ir.Value, list ir.Value, t ir.Type) ir.Value {
	topField, offsetField := int64(vaGeneralTop), int64(vaGeneralOffset)
	size := ir.AlignUp(int64(t.Bytes()), 8)
	step, align := size, min(size&-size, 16)
	if !t.IsInt() {
		topField, offsetField, step = vaFloatTop, vaFloatOffset, 16
	}
	code := ir.Expression{F: f, Emit: emit}
	offset, stack := code.AlignUp(code.Load(ir.I32, list, offsetField), align), code.Load(ir.I64, list, vaStack)
	next, zero, onStack := code.With(ir.Add, offset, step), f.Const(ir.I32, 0), code.AlignUp(stack, align)
	saved := emit(ir.Inst{Op: ir.ICmp, Type: ir.I1, Aux: uint8(ir.SLE), A: next, B: zero})
	code.Store(list, offsetField, code.Select(saved, next, zero))
	code.Store(list, vaStack, code.Select(saved, stack, code.With(ir.Add, onStack, size)))
	distance := emit(ir.Inst{Op: ir.SExt, Type: ir.I64, A: offset})
	return code.Select(saved, emit(ir.Inst{Op: ir.Add, Type: ir.I64, A: code.Load(ir.I64, list, topField), B: distance}), onStack)
}
