package m68k

// This file selects loads, stores and their addressing modes.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	mc "github.com/cmodelgen/cmodel/isa/m68k"
)

func (b *Backend) load(v ir.Value, in *ir.Inst) {
	b.access(in, mc.MOVE, sizeOf(in.Type), b.memory(in.A, 0), mc.Reg(b.Def(v)))
}

func (b *Backend) store(in *ir.Inst) {
	if in.Flags&ir.Volatile == 0 && b.update(in) {
		return
	}
	size := sizeOf(b.Type(in.B))
	from := b.source(in.B, regsFor(mc.MOVE, size))
	to := b.memory(in.A, 0)
	if from.Mode.IsMemory() && !canPair(from, to) {
		r := mc.Reg(b.Temp(b.Type(in.B)))
		b.emit(mc.MOVE, size, from, r)
		from = r
	}
	b.access(in, mc.MOVE, size, from, to)
}

// canPair reports whether one instruction can hold both operands.
func canPair(x, y mc.Operand) bool {
	return x.Target == 0 && y.Target == 0 || (x.Target == 0 || y.Target == 0) && (x.Mode != mc.AbsL || y.Mode != mc.AbsL)
}

func (b *Backend) access(in *ir.Inst, op isa.Op, size uint8, operands ...mc.Operand) {
	if b.emit(op, size, operands...); in.Flags&ir.Volatile != 0 {
		b.Last().Flags |= isa.Volatile
	}
}

// update tries to make one instruction of a load, an operation and the store of its result.
func (b *Backend) update(store *ir.Inst) bool {
	in := b.Inst(store.B)
	if binaries[in.Op] == 0 || b.Folds(store.B, in.Op) == nil {
		return false
	}
	isOld := func(v ir.Value) bool {
		load := b.Folds(v, ir.Load)
		return load != nil && load.A == store.A
	}
	other, size := in.B, sizeOf(in.Type)
	switch {
	case isOld(in.B) && in.Op == ir.Sub && b.isNumber(in.A, 0):
		b.emit(mc.NEG, size, b.memory(store.A, 0))
		return true
	case isOld(in.B) && in.Op.IsCommutative():
		other = in.A
	case !isOld(in.A):
		return false
	}
	b.emit(binaries[in.Op], size, b.plainSource(other, dataRegs), b.memory(store.A, 0))
	return true
}

// memory returns the operand at skip bytes behind an address.
func (b *Backend) memory(address ir.Value, skip int32) mc.Operand {
	base, wide := b.BaseOffset(address)
	offset := int32(wide) + skip
	switch def := b.Inst(base); {
	case def.Op == ir.Const:
		return b.fixedPlace(int32(def.Int()) + offset)
	case def.Op == ir.Addr:
		return b.symbol(def.Target(), int32(def.Int())+offset)
	case !fitsWord(offset):
		base, offset = address, skip
	case fitsByte(offset):
		if operand, ok := b.indexed(base, address, offset); ok {
			return operand
		}
	}
	return mc.At(b.RegIn(base, addressRegs), offset)
}

// fixedPlace returns the memory at a constant address, such as a device's port. Accesses to it may share a register.
func (b *Backend) fixedPlace(address int32) mc.Operand {
	if fitsWord(address) || !b.Optimize {
		return absolute(address)
	}
	r := b.Remade(ir.I32, constant(0, address, mc.L), 1)
	b.Out.VReg(r).Allowed = addressRegs
	return mc.At(r, 0)
}

// symbol returns the memory at a symbol or a slot. Where a register leads to it,
// the allocator does without that if it is not shared, or not worth keeping.
func (b *Backend) symbol(target isa.Target, offset int32) mc.Operand {
	if target.Kind() == isa.SlotTarget || b.isFixed() && !b.isHot() {
		return named(target, offset)
	}
	kept := offset
	if !fitsWord(offset) {
		kept = 0
	}
	r := b.Remade(ir.I32, isa.Inst{Op: mach.Address, Target: target, Imm: int64(offset - kept)}, 2)
	b.Out.VReg(r).Allowed = addressRegs
	return mc.At(r, kept)
}

// indexed tries to have the operand at address add the two halves of sum itself.
func (b *Backend) indexed(sum, address ir.Value, offset int32) (mc.Operand, bool) {
	in := b.Inst(sum)
	if !isel.IsSum(in) || b.Inst(in.B).Op == ir.Const || !b.Local(sum) {
		return mc.Operand{}, false
	}
	if b.Uses(address) > 2 || !b.OnlyAddresses(address) || sum != address && b.Uses(sum) > 1 {
		return mc.Operand{}, false
	}
	base, index := in.A, in.B
	if b.pointerRank(index) > b.pointerRank(base) {
		base, index = index, base
	}
	if start, step := b.BaseOffset(base); fitsByte(int32(step)+offset) && !b.Inst(start).Op.IsConstant() {
		base, offset = start, int32(step)+offset
	}
	operand := mc.Operand{Mode: mc.IndexL, Reg: b.RegIn(base, addressRegs), Value: offset}
	if in := b.Inst(index); in.Op == ir.SExt && b.Type(in.A) == ir.I16 && b.Uses(index) == 1 {
		operand.Mode, index = mc.IndexW, in.A
	}
	operand.Index = b.Reg(index)
	return operand, true
}

// field returns v as an offset from a pointer that is in an address register
// anyway. Computing that again is cheaper than keeping it from another block.
func (b *Backend) field(v ir.Value) (mc.Operand, bool) {
	base, offset := b.BaseOffset(v)
	if base == v || b.Local(v) || b.Type(v) != ir.I32 || b.isHot() || !fitsWord(int32(offset)) ||
		b.Inst(base).Op.IsConstant() || b.Out.VReg(b.Def(base)).Allowed&dataRegs != 0 {
		return mc.Operand{}, false
	}
	return mc.At(b.Def(base), int32(offset)), true
}

// pointerRank guesses which operand of a sum belongs in an address register.
func (b *Backend) pointerRank(v ir.Value) int {
	switch b.Inst(v).Op {
	case ir.Addr:
		return 2
	case ir.Load, ir.Param, ir.Phi, ir.Result, ir.Add, ir.Alloca:
		return 1
	}
	return 0
}

// lowMemory returns the lowest bytes of v in memory, if v is a load that can be folded.
func (b *Backend) lowMemory(v ir.Value, t ir.Type) (mc.Operand, bool) {
	load := b.Folds(v, ir.Load)
	if load == nil {
		return mc.Operand{}, false
	}
	return b.memory(load.A, int32(load.Type.Bytes()-t.Bytes())), true
}
