package aarch64

// This file selects loads, stores and their addressing modes.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
)

func (b *Backend) load(v ir.Value, in *ir.Inst) {
	if in.Flags&ir.Acquire != 0 {
		b.loadAcquire(v, in)
		return
	}
	if !b.loadWithPartner(v) && !b.leaveToPartner(v, in) {
		b.access(a64.LDR, in.Type, b.Def(v), in.A, in.Flags)
	}
}

func (b *Backend) store(in *ir.Inst) {
	if in.Flags&ir.Release != 0 {
		b.storeRelease(in)
		return
	}
	value, t := in.B, b.Type(in.B)
	if cast := b.Folds(value, ir.Bitcast); cast != nil {
		value = cast.A
	}
	var data isa.Reg
	switch c := b.Inst(value); {
	case c.Op == ir.ExtractLane && b.IsInt(c.B, 0):
		data = b.vector(c.A)
	case c.Op != ir.Const || t.Bits() > 64:
		data = b.Reg(value)
	case c.Int() == 0:
		data = a64.ZR
	case t.IsInt() || moveCount(c.Uint(), a64.X) > 2:
		data = b.Reg(value)
	default:
		data = b.Int(ir.Int(t.Bits()), c.Int())
	}
	b.access(a64.STR, t, data, in.A, in.Flags)
}

// access emits a load or store of data, whose type in memory is t.
func (b *Backend) access(op isa.Op, t ir.Type, data isa.Reg, address ir.Value, flags ir.Flags) {
	in := inst(op, accessSize(t), data)
	in.Flags = isel.AccessFlags(flags)
	b.address(&in, address)
	b.Emit(in)
}

// address completes the load or store in.
func (b *Backend) address(in *isa.Inst, address ir.Value) {
	size := in.Mode[0]
	base, offset := b.BaseOffset(address)
	if b.Invariant(address) && base != address && !a64.IsOffset(offset, size) {
		base, offset = address, 0
	}
	switch def := b.Inst(base); {
	case def.Op == ir.Addr && def.Target().Kind() == isa.SlotTarget:
		in.R[1], in.Target, in.Imm = a64.SP, def.Target(), def.Int()+offset
	case def.Op == ir.Addr:
		target := def.Target()
		offset += def.Int()
		if shared, distance := b.Model.SharedBase(target); a64.IsOffset(offset+distance, size) {
			target, offset = shared, offset+distance
		}
		in.R[1], in.Imm = b.SymbolBase(target, offset, a64.IsOffset(offset, size))
	case offset == 0 && b.indexed(in, base):
	case a64.IsOffset(offset, size):
		in.R[1], in.Imm = b.Reg(base), offset
	case !b.indexed(in, address):
		in.R[1] = b.Reg(address)
	}
}

// indexed tries to make in add the two operands of the address itself.
func (b *Backend) indexed(in *isa.Inst, address ir.Value) bool {
	sum := b.Inst(address)
	if !isel.IsSum(sum) || !b.OnlyAddresses(address) || b.Invariant(address) || !b.Local(address) && b.Uses(address) > 2 {
		return false
	}
	base, index := sum.A, sum.B
	if b.wantsRight(base, index) {
		base, index = index, base
	}
	if x, count, ok := b.ConstantShift(index, ir.Shl); ok && count == int(in.Mode[0]) {
		index, in.Imm = x, int64(count)
	} else if b.Uses(index) == 1 && (ok || b.Folds(index, ir.Mul) != nil) {
		// The sum takes this operand for free, and the access would not.
		return false
	}
	in.Mode[1] = a64.Index
	if x, mode, ok := b.extension(index); ok && mode == a64.SXTW {
		index, in.Mode[1] = x, a64.IndexSXTW
	} else if ok && mode == a64.UXTW {
		index, in.Mode[1] = x, a64.IndexUXTW
	}
	in.R[1], in.R[2] = b.Reg(base), b.Reg(index)
	return true
}
