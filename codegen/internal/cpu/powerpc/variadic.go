package powerpc

// This file starts a va_list and steps through it.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	ppc "github.com/cmodelgen/cmodel/isa/powerpc"
)

// The fields of a va_list, and the layout of the registers that it points to.
const (
	vaGenerals, vaFloats, vaStack, vaSaved = 0, 1, 4, 8
	vaListSize                             = 12
	savedFloats                            = argumentRegs * wordSize
	savedSize                              = savedFloats + argumentRegs*8
)

func (b *Backend) startArguments(list ir.Value) {
	if b.unnamed == 0 {
		b.unnamed = b.Out.NewSlot(mach.Slot{Size: savedSize, Align: 8})
	}
	var named argumentArea
	named.place(nil, b.F.Signature.Params)
	base := b.Reg(list)
	b.Emit(immediate(ppc.STH, b.Int(ir.I32, int64(named.general<<8|named.float)), base, vaGenerals))
	for field, slot := range [...]isa.Target{b.Incoming(named.stack, 0), b.unnamed} {
		address, cost := b.addressOf(slot, 0)
		b.Emit(immediate(ppc.STW, b.Remade(ir.I32, address, cost), base, vaStack+wordSize*int64(field)))
	}
}

func (b *Backend) saveUnnamed() {
	if b.unnamed == 0 {
		return
	}
	var named argumentArea
	named.place(nil, b.F.Signature.Params)
	for i := named.general; i < argumentRegs; i++ {
		b.Emit(slotAccess(ppc.STW, ppc.R3+isa.Reg(i), b.unnamed, wordSize*int64(i), 0))
	}
	hasFloats := b.F.Attrs&ir.NoImplicitFloat == 0 && !b.Model.Options.SoftFloat
	for i := named.float; i < argumentRegs && hasFloats; i++ {
		b.Emit(slotAccess(ppc.STFD, ppc.F1+isa.Reg(i), b.unnamed, savedFloats+8*int64(i), 0))
	}
}

// nextAsInteger is nextArgument for soft float.
func nextAsInteger(f *ir.Func, emit func(ir.Inst) ir.Value, list ir.Value, t ir.Type) ir.Value {
	return stepOver(f, emit, list, t, true)
}

// nextArgument steps a va_list over an argument of type t.
func nextArgument(f *ir.Func, emit func(ir.Inst) ir.Value, list ir.Value, t ir.Type) ir.Value {
	return stepOver(f, emit, list, t, t.IsInt())
}

func stepOver(f *ir.Func, emit func(ir.Inst) ir.Value, list ir.Value, t ir.Type, isInt bool) ir.Value {
	size := ir.AlignUp(int64(t.Bytes()), wordSize)
	field, start, each, align := int64(vaGenerals), int64(0), int64(wordSize), min(size, 8)
	if !isInt {
		field, start, each = vaFloats, savedFloats, 8
	} else if t == ir.DoubleDouble {
		align = wordSize
	}
	code := ir.Expression{F: f, Emit: emit}
	used := emit(ir.Inst{Op: ir.ZExt, Type: ir.I32, A: code.Load(ir.I8, list, field)})
	if isInt {
		used = code.AlignUp(used, align/wordSize)
	}
	next, limit := code.With(ir.Add, used, max(size/each, 1)), f.Const(ir.I32, argumentRegs)
	saved := emit(ir.Inst{Op: ir.ICmp, Type: ir.I1, Aux: uint8(ir.ULE), A: next, B: limit})
	stack := code.Load(ir.I32, list, vaStack)
	onStack := code.AlignUp(stack, align)
	code.Store(list, field, emit(ir.Inst{Op: ir.Trunc, Type: ir.I8, A: code.Select(saved, next, limit)}))
	code.Store(list, vaStack, code.Select(saved, stack, code.With(ir.Add, onStack, size)))
	offset := code.With(ir.Add, code.With(ir.Mul, used, each), start)
	address := code.Select(saved, emit(ir.Inst{Op: ir.Add, Type: ir.I32, A: code.Load(ir.I32, list, vaSaved), B: offset}), onStack)
	return code.With(ir.Add, address, size-int64(t.Bytes()))
}
