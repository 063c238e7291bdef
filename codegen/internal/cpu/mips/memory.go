package mips

// This file selects loads, stores and their addresses.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/mips"
)

// wordAligned, as the Cond of an LDC1 or SDC1, says that it must be made as two.
const wordAligned = 1

// narrowLoads is indexed by the size in bytes, and by whether to extend the sign.
var narrowLoads = [...][2]isa.Op{1: {mips.LBU, mips.LB}, 2: {mips.LHU, mips.LH}}

func boolIndex(x bool) int {
	if x {
		return 1
	}
	return 0
}

func (b *Backend) loadOp(t ir.Type, signed bool) isa.Op {
	if t.Bytes() < wordSize {
		return narrowLoads[t.Bytes()][boolIndex(signed)]
	}
	return loadOf[b.Class(t)]
}

func (b *Backend) storeOp(t ir.Type) isa.Op {
	if t.Bytes() < wordSize {
		return mips.SB + isa.Op(t.Bytes()-1)
	}
	return storeOf[b.Class(t)]
}

// load emits the Load in. It fills all of dst, with zeros or else with the sign.
func (b *Backend) load(dst isa.Reg, in *ir.Inst, signed bool) {
	if in.Align() < min(in.Type.Bytes(), wordSize) {
		b.loadUnaligned(dst, in, signed)
	} else {
		b.Emit(b.accessTo(b.loadOp(in.Type, signed), dst, in, 0))
	}
}

func (b *Backend) store(in *ir.Inst) {
	value, t := in.B, b.Type(in.B)
	switch c := b.Inst(value); {
	case in.Align() < min(t.Bytes(), wordSize):
		b.storeUnaligned(in)
	case c.Op == ir.Const && c.Int() == 0 && t == ir.F64:
		b.Emit(b.accessTo(mips.SW, mips.Zero, in, 0))
		b.Emit(b.accessTo(mips.SW, mips.Zero, in, wordSize))
	case c.Op == ir.Const && t == ir.F32:
		b.Emit(b.accessTo(mips.SW, b.wordOf(value, 0), in, 0))
	default:
		if cast := b.Folds(value, ir.Bitcast); cast != nil {
			value = cast.A
		}
		b.Emit(b.accessTo(b.storeOp(b.Type(value)), b.operand(value), in, 0))
	}
}

// wordOf returns a general register that holds v, or the half of a double that odd names.
func (b *Backend) wordOf(v ir.Value, odd uint8) isa.Reg {
	in := b.Inst(v)
	switch word := int64(int32(in.Int() >> (32 * odd))); {
	case in.Type.IsInt():
		return b.operand(v)
	case in.Op == ir.Const && word == 0:
		return mips.Zero
	case in.Op == ir.Const:
		return b.Int(ir.I32, word)
	}
	r := b.word()
	b.Emit(half(mips.MFC1, r, b.Reg(v), odd))
	return r
}

// accessTo returns a load or store of data, at an offset from the address of the Load or Store in.
func (b *Backend) accessTo(op isa.Op, data isa.Reg, in *ir.Inst, extra int64) isa.Inst {
	code := b.addressing(in, true)
	code.Op, code.R[0], code.Imm = op, data, code.Imm+extra
	if in.Align() < stackAlign && (op == mips.LDC1 || op == mips.SDC1) {
		code.Cond = wordAligned
	}
	return code
}

// addressing returns an access to the address of the Load or Store in, with no
// opcode or data yet. Only a lone access may name a symbol.
func (b *Backend) addressing(in *ir.Inst, lone bool) (code isa.Inst) {
	code.Flags = isel.AccessFlags(in.Flags)
	base, offset := b.BaseOffset(in.A)
	switch def := b.Inst(base); {
	case def.Op == ir.Addr && def.Target().Kind() == isa.SlotTarget:
		code.R[1], code.Target, code.Imm = mips.Zero, def.Target(), def.Int()+offset
	case def.Op == ir.Addr && lone && !b.moves && b.isNear(def.Target(), def.Int()+offset):
		code.R[1], code.Target, code.Imm = mips.Zero, def.Target(), def.Int()+offset
	case def.Op == ir.Addr:
		offset += def.Int()
		code.R[1], code.Imm = b.SymbolBase(def.Target(), offset, mips.IsSigned16(offset))
	case def.Op == ir.Const:
		address := def.Int() + offset
		if code.R[1], code.Imm = mips.Zero, int64(int16(address)); address != code.Imm {
			code.R[1] = b.Int(ir.I32, address-code.Imm)
		}
	case lone && b.indexed(&code, base, offset):
	case mips.IsSigned16(offset):
		code.R[1], code.Imm = b.Reg(base), offset
	case lone && b.Uses(in.A) == 1 && !b.Invariant(in.A):
		code.R[1], code.Imm = b.word(), int64(int16(offset))
		b.Emit(inst(mips.ADDU, code.R[1], b.Reg(base), b.Int(ir.I32, offset-code.Imm)))
	default:
		code.R[1] = b.Reg(in.A)
	}
	return code
}

// indexed tries to make code name the array of which address is an element.
func (b *Backend) indexed(code *isa.Inst, address ir.Value, offset int64) bool {
	sum := b.Inst(address)
	if !isel.IsSum(sum) || b.Uses(address) != 1 || !b.Local(address) {
		return false
	}
	array, index := b.Inst(sum.A), sum.B
	if array.Op != ir.Addr {
		array, index = b.Inst(sum.B), sum.A
	}
	if array.Op != ir.Addr || array.Target().Kind() == isa.SlotTarget {
		return false
	}
	if (b.moves || b.InLoop() && !b.Out.ForSize) && !b.isNear(array.Target(), array.Int()+offset) {
		return false
	}
	code.R[1], code.Target, code.Imm = b.Reg(index), array.Target(), array.Int()+offset
	return true
}

func (b *Backend) jumpThroughTable(in *ir.Inst) {
	offset, destination, table := b.word(), b.word(), b.Table(in)
	b.Emit(immediate(mips.SLL, offset, b.Reg(in.C), 2))
	load := isa.Inst{Op: mips.LW, R: [4]isa.Reg{destination, offset}, Target: table, Flags: isa.Invariant}
	if b.moves {
		start, _ := b.SymbolBase(table, 0, true)
		load.R[1], load.Target = b.word(), 0
		b.Emit(inst(mips.ADDU, load.R[1], start, offset))
	}
	b.Emit(load)
	b.Emit(inst(mips.JR, destination))
}
