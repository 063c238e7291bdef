package mips

// This file selects floating point, and the moves between the register files.

import (
	"math"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/mips"
)

func formatOf(t ir.Type) uint8 {
	if t == ir.F64 {
		return mips.Double
	}
	return mips.Single
}

func floatInst(op isa.Op, t ir.Type, regs ...isa.Reg) isa.Inst {
	in := inst(op, regs...)
	in.Mode[0] = formatOf(t)
	return in
}

func (b *Backend) floatArithmetic(v ir.Value, in *ir.Inst) {
	if in.Op == ir.Sqrt {
		b.Emit(floatInst(mips.FSQRT, in.Type, b.Def(v), b.Reg(in.A)))
	} else {
		b.Emit(floatInst(mips.FADD+isa.Op(in.Op-ir.FAdd), in.Type, b.Def(v), b.Reg(in.A), b.Reg(in.B)))
	}
}

// changeSign works on the bits, since neg.fmt and abs.fmt do not keep a NaN as it is.
func (b *Backend) changeSign(v ir.Value, in *ir.Inst) {
	x, upper, changed := b.Reg(in.A), b.word(), b.word()
	b.Emit(half(mips.MFC1, upper, x, formatOf(in.Type)))
	if in.Op == ir.FNeg {
		b.Emit(inst(mips.XOR, changed, upper, b.Int(ir.I32, math.MinInt32)))
	} else {
		b.Emit(immediate(mips.SLL, changed, upper, 1))
		b.Emit(immediate(mips.SRL, changed, changed, 1))
	}
	if in.Type == ir.F32 {
		b.Emit(inst(mips.MTC1, changed, b.Def(v)))
		return
	}
	b.Copy(b.Def(v), x, in.Type)
	b.Emit(inst(setUpperWord, changed, b.Def(v)))
}

func (b *Backend) convert(v ir.Value, in *ir.Inst) {
	switch dst := b.Def(v); {
	case in.Op == ir.FPTrunc:
		b.Emit(inst(mips.CVTSD, dst, b.Reg(in.A)))
	case in.Op == ir.FPExt:
		b.Emit(inst(mips.CVTDS, dst, b.Reg(in.A)))
	case in.Op == ir.SIToFP:
		word := b.Temp(ir.F32)
		b.toFloatFile(word, in.A)
		b.Emit(inst(mips.CVTSW+isa.Op(formatOf(in.Type)), dst, word))
	case in.Op == ir.FPToSI:
		b.Emit(inst(mips.MFC1, dst, b.truncated(in.A)))
	case in.Type.IsInt():
		b.Emit(inst(mips.MFC1, dst, b.Reg(in.A)))
	default:
		b.toFloatFile(dst, in.A)
	}
}

func (b *Backend) toFloatFile(dst isa.Reg, word ir.Value) {
	if load := b.Folds(word, ir.Load); load != nil && load.Align() >= wordSize {
		b.Emit(b.accessTo(mips.LWC1, dst, load, 0))
	} else {
		b.Emit(inst(mips.MTC1, b.operand(word), dst))
	}
}

// truncated returns a floating-point register that holds the integer part of v.
func (b *Backend) truncated(v ir.Value) isa.Reg {
	const modeBits, towardsZero = 3, 1
	x, result := b.Reg(v), b.Temp(ir.F32)
	if b.mips32 {
		b.Emit(floatInst(mips.TRUNC, b.Type(v), result, x))
		return result
	}
	old, changed := b.word(), b.word()
	b.Emit(immediate(mips.CFC1, old, 0, mips.FloatControl))
	b.Emit(immediate(mips.ORI, changed, old, modeBits))
	b.Emit(immediate(mips.XORI, changed, changed, modeBits^towardsZero))
	b.Emit(immediate(mips.CTC1, changed, 0, mips.FloatControl))
	b.Emit(floatInst(mips.CVTW, b.Type(v), result, x))
	b.Emit(immediate(mips.CTC1, old, 0, mips.FloatControl))
	return result
}

// roundingMode swaps the field's values 0 and 1, which C numbers the other way round.
func (b *Backend) roundingMode(v ir.Value) {
	field, swapped := b.word(), b.word()
	b.Emit(immediate(mips.CFC1, field, 0, mips.FloatControl))
	b.Emit(immediate(mips.ANDI, field, field, 3))
	b.Emit(immediate(mips.SLTIU, swapped, field, 2))
	b.Emit(inst(mips.XOR, b.Def(v), field, swapped))
}
