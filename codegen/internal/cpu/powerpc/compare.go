package powerpc

// This file compares, for a branch or for a truth value.

import (
	"math"
	"math/bits"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	ppc "github.com/cmodelgen/cmodel/isa/powerpc"
)

var intConds = [...]uint8{
	ir.EQ: ppc.EQ, ir.NE: ppc.NE, ir.SLT: ppc.LT, ir.SGE: ppc.GE, ir.SGT: ppc.GT,
	ir.SLE: ppc.LE, ir.ULT: ppc.LT, ir.UGE: ppc.GE, ir.UGT: ppc.GT, ir.ULE: ppc.LE,
}

// outcomes has the bit for each outcome of an ir.FloatCond, lowest first.
var outcomes = [...]uint8{ppc.EQ, ppc.GT, ppc.LT, ppc.UN}

func (b *Backend) branch(v ir.Value) {
	code := isa.Inst{Op: ppc.BC, Cond: ppc.NE, Target: b.Succ(0)}
	in := b.Inst(v)
	if (in.Op == ir.ICmp || in.Op == ir.FCmp) && (b.Local(v) || b.Inst(in.B).Op == ir.Const) {
		code.Mode[0], code.Cond = b.compare(in)
	} else {
		b.Emit(inst(ppc.CMPWI, b.Reg(v)))
	}
	b.Emit(code)
	b.Jump(b.Succ(1))
}

// compare returns the field that it sets, and the condition that then holds if in does.
func (b *Backend) compare(in *ir.Inst) (field, cond uint8) {
	if in.Op == ir.FCmp {
		return floatField, b.compareFloats(ir.FloatCond(in.Aux), b.Reg(in.A), b.Reg(in.B))
	}
	order, x := ir.Cond(in.Aux), b.Reg(in.A)
	n, isConst := b.F.IntValue(in.B)
	// A comparison with zero may come free with the operation before it.
	if isConst {
		order, n = isel.TowardsZero(order, n)
	}
	switch unsigned := !order.IsSigned() && !order.IsEquality(); {
	case isConst && !unsigned && isShort(n):
		b.Emit(immediate(ppc.CMPWI, x, 0, n))
	case isConst && !order.IsSigned() && uint32(n) <= math.MaxUint16:
		b.Emit(immediate(ppc.CMPLWI, x, 0, n))
	case isConst && order.IsEquality():
		b.Emit(immediate(ppc.XORIS, scratch, x, int64(uint32(n)>>16)))
		b.Last().Flags = isa.Glued
		b.Emit(immediate(ppc.CMPLWI, scratch, 0, int64(uint16(n))))
	case unsigned:
		b.Emit(inst(ppc.CMPLW, x, b.Reg(in.B)))
	default:
		b.Emit(inst(ppc.CMPW, x, b.Reg(in.B)))
	}
	return 0, intConds[order]
}

func (b *Backend) compareFloats(set ir.FloatCond, x, y isa.Reg) uint8 {
	b.Emit(isa.Inst{Op: ppc.FCMPU, R: [4]isa.Reg{x, y}, Mode: [2]uint8{floatField}})
	negated := uint8(0)
	if bits.OnesCount8(uint8(set)) > 2 {
		set, negated = set.Not(), 1
	}
	first := outcomes[bits.TrailingZeros8(uint8(set|ir.Unordered))]
	switch last := outcomes[bits.Len8(uint8(set|ir.Equal))-1]; {
	case set == 0:
		b.Emit(onBits(ppc.CRXOR, ppc.Bit(floatField, first), ppc.Bit(floatField, first)))
	case first != last:
		b.Emit(onBits(ppc.CROR, ppc.Bit(floatField, first), ppc.Bit(floatField, last)))
	}
	return first ^ negated
}

// onBits returns x = x op y, on bits of the condition register.
func onBits(op isa.Op, x, y uint8) isa.Inst { return isa.Inst{Op: op, Mode: [2]uint8{x, x}, Cond: y} }

func (b *Backend) setIf(v ir.Value, in *ir.Inst) {
	dst := b.Def(v)
	if in.Op == ir.ICmp && b.setByArithmetic(dst, ir.Cond(in.Aux), in.A, in.B) {
		return
	}
	field, cond := b.compare(in)
	b.Emit(inst(ppc.MFCR, dst))
	b.Emit(rotating(ppc.RLWINM, dst, dst, int(ppc.Bit(field, cond))+1, 1))
	if cond&1 != 0 {
		b.Emit(immediate(ppc.XORI, dst, dst, 1))
	}
}

// setByArithmetic does without the condition register, which is slow to read.
func (b *Backend) setByArithmetic(dst isa.Reg, cond ir.Cond, x, y ir.Value) bool {
	switch t := b.word(); {
	case cond == ir.EQ:
		b.Emit(inst(ppc.CNTLZW, t, b.difference(x, y)))
		b.Emit(rotating(ppc.RLWINM, dst, t, -5, math.MaxUint32>>5))
	case cond == ir.NE:
		difference := b.difference(x, y)
		b.Emit(immediate(ppc.ADDIC, t, difference, -1))
		b.Emit(inst(ppc.SUBFE, dst, t, difference))
	case cond == ir.SLT && b.IsInt(y, 0):
		b.Emit(rotating(ppc.RLWINM, dst, b.Reg(x), 1, 1))
	case cond == ir.SGT && b.IsInt(y, -1):
		b.Emit(inst(ppc.NOT, t, b.Reg(x)))
		b.Emit(rotating(ppc.RLWINM, dst, t, 1, 1))
	default:
		return false
	}
	return true
}

// difference returns a register that is zero if x equals y.
func (b *Backend) difference(x, y ir.Value) isa.Reg {
	n, isConst := b.F.IntValue(y)
	if isConst && n == 0 {
		return b.Reg(x)
	}
	r := b.word()
	if isConst && isShort(-n) {
		b.Emit(immediate(ppc.ADDI, r, b.Reg(x), -n))
	} else {
		b.Emit(inst(ppc.XOR, r, b.Reg(x), b.Reg(y)))
	}
	return r
}
