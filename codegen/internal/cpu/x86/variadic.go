package x86

// This file starts a va_list and steps through it.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/x86"
)

// The fields of a va_list. The two offsets count from the save area, which has
// the general registers and then the vector ones.
const (
	vaGeneralOffset, vaFloatOffset = 0, 4
	vaStack, vaSaveArea            = 8, 16
	vaListSize                     = 24

	generalsEnd = int64(len(generalArguments)) * wordBytes
	floatsEnd   = generalsEnd + floatArguments*16
)

func (b *Backend) startArguments(list ir.Value) {
	if b.F.Signature.Win64 {
		b.startWin64Arguments(list)
		return
	}
	var named argumentArea
	b.places = named.place(b.places[:0], b.F.Signature.Params)
	if b.has(ir.NoImplicitFloat) {
		named.float = floatArguments
	}
	if b.saveArea == 0 {
		b.saveArea = b.Out.NewSlot(mach.Slot{Size: floatsEnd, Align: 16})
	}
	b.op(x86.MOV, x86.Long, x86.Imm(int64(named.general)*wordBytes), b.memoryAt(list, vaGeneralOffset))
	b.op(x86.MOV, x86.Long, x86.Imm(generalsEnd+int64(named.float)*16), b.memoryAt(list, vaFloatOffset))
	point := func(field int64, slot isa.Target) {
		address := b.Remade(ir.I64, isa.Inst{Op: mach.Address, Target: slot}, 1)
		b.op(x86.MOV, x86.Quad, x86.Reg(address), b.memoryAt(list, field))
	}
	point(vaStack, b.Incoming(named.stack, 0))
	point(vaSaveArea, b.saveArea)
}

func (b *Backend) saveUnnamed(named *argumentArea) {
	if b.F.Signature.Win64 {
		b.saveWin64Unnamed()
	}
	if b.saveArea == 0 {
		return
	}
	for i := named.general; i < len(generalArguments); i++ {
		b.op(x86.MOV, x86.Quad, x86.Reg(generalArguments[i]), inSlot(b.saveArea, int64(i)*wordBytes))
	}
	for i := named.float; i < floatArguments && !b.has(ir.NoImplicitFloat); i++ {
		b.op(x86.MOVAPS, 0, x86.Reg(x86.XMM0+isa.Reg(i)), inSlot(b.saveArea, generalsEnd+int64(i)*16))
	}
}

// nextArgument steps a va_list over an argument of type t, with no branch.
func nextArgument(f *ir.Func, emit func(ir.Inst) ir.Value, list ir.Value, t ir.Type) ir.Value {
	code := ir.Expression{F: f, Emit: emit}
	size := ir.AlignUp(int64(t.Bytes()), wordBytes)
	stack := code.Load(ir.I64, list, vaStack)
	onStack := code.AlignUp(stack, min(size&-size, stackAlign))
	after := code.With(ir.Add, onStack, size)
	if t == ir.F80 || size > 16 {
		code.Store(list, vaStack, after)
		return onStack
	}
	field, step, end := int64(vaGeneralOffset), size, generalsEnd
	if !t.IsInt() {
		field, step, end = vaFloatOffset, 16, floatsEnd
	}
	offset := code.Load(ir.I32, list, field)
	saved := emit(ir.Inst{Op: ir.ICmp, Type: ir.I1, Aux: uint8(ir.ULE), A: offset, B: f.Const(ir.I32, end-step)})
	code.Store(list, field, code.Select(saved, code.With(ir.Add, offset, step), offset))
	code.Store(list, vaStack, code.Select(saved, stack, after))
	distance := emit(ir.Inst{Op: ir.ZExt, Type: ir.I64, A: offset})
	inArea := emit(ir.Inst{Op: ir.Add, Type: ir.I64, A: code.Load(ir.I64, list, vaSaveArea), B: distance})
	return code.Select(saved, inArea, onStack)
}
