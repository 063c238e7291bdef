package h8300

// This file selects loads, stores and their addressing modes.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	h8 "github.com/cmodelgen/cmodel/isa/h8300"
)

func (b *Backend) load(v ir.Value, in *ir.Inst) {
	size := sizeOf(in.Type)
	b.Emit(flagged(h8.New(h8.MOV, size, b.address(in.A, 0, size), h8.Reg(b.Def(v))), isel.AccessFlags(in.Flags)))
}

func (b *Backend) store(in *ir.Inst) {
	size, data := sizeOf(b.Type(in.B)), b.stored(in.B)
	b.Emit(flagged(h8.New(h8.MOV, size, data, b.address(in.A, 0, size)), isel.AccessFlags(in.Flags)))
}

// stored returns the part of a register from which v can be stored.
func (b *Backend) stored(v ir.Value) h8.Operand {
	if b.Folds(v, ir.Trunc) != nil {
		return b.lane(v)
	}
	return h8.Reg(b.Reg(v))
}

// address returns the operand for an access of the given size, extra bytes from v.
func (b *Backend) address(v ir.Value, extra int64, size uint8) h8.Operand {
	base, offset := b.BaseOffset(v)
	offset += extra
	switch def := b.Inst(base); {
	case def.Op == ir.Const:
		return b.fixedAddress(def.Int()+offset, size)
	case b.isSymbol(base):
		return h8.Operand{Mode: h8.Abs32, Target: def.Target(), Value: def.Int() + offset}
	case def.Op == ir.Addr:
		return inSlot(def.Target(), def.Int()+offset)
	case isel.IsSum(def) && b.OnlyAddresses(base) && b.Uses(base) <= 2 && !b.Invariant(base):
		index, table := def.A, def.B
		if b.isSymbol(index) {
			index, table = table, index
		}
		if symbol := b.Inst(table); b.isSymbol(table) {
			index, step := b.BaseOffset(index)
			return h8.Operand{Mode: h8.Disp32, Reg: b.Reg(index), Target: symbol.Target(), Value: int64(int32(symbol.Int() + offset + step))}
		}
	}
	return h8.At(b.Reg(base), int64(int32(offset)))
}

// fixedAddress returns the shortest operand for an address that is a number,
// such as that of an I/O register.
func (b *Backend) fixedAddress(address int64, size uint8) h8.Operand {
	wrapped := ir.SignExtend(address, int(b.Model.Target.AddressBits))
	switch {
	case size == h8.B && wrapped < 0 && wrapped >= -0x100:
		return h8.Operand{Mode: h8.Abs8, Value: wrapped}
	case wrapped == int64(int16(wrapped)):
		return h8.Operand{Mode: h8.Abs16, Value: wrapped}
	}
	return h8.Operand{Mode: h8.Abs32, Value: int64(int32(address))}
}
