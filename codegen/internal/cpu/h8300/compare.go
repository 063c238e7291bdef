package h8300

// This file selects comparisons, and what reads their flags.

import (
	"math/bits"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	h8 "github.com/cmodelgen/cmodel/isa/h8300"
)

var conditions = [...]uint8{
	ir.EQ: h8.EQ, ir.NE: h8.NE, ir.SLT: h8.LT, ir.SGE: h8.GE, ir.SGT: h8.GT, ir.SLE: h8.LE,
	ir.ULT: h8.CS, ir.UGE: h8.CC, ir.UGT: h8.HI, ir.ULE: h8.LS,
}

func (b *Backend) branchOn(v ir.Value) {
	cond := b.test(v)
	b.glue()
	b.Emit(branch(cond, b.Succ(0)))
	b.Jump(b.Succ(1))
}

// test sets the flags, and returns the condition under which v is true.
func (b *Backend) test(v ir.Value) uint8 {
	switch in := b.Inst(v); {
	case in.Op == ir.ICmp && (b.Local(v) || b.Uses(v) == 1 || b.Inst(in.B).Op == ir.Const),
		in.Op.Is(ir.Overflow) && b.Folds(v, in.Op) != nil:
		return b.compare(in)
	case b.Folds(v, ir.Xor) != nil && b.Inst(in.B).Op == ir.Const && b.Inst(in.B).Uint() == 1:
		return b.test(in.A) ^ 1
	}
	b.emit(h8.TEST, h8.B, h8.Reg(b.Reg(v)))
	return h8.NE
}

// setIf gives r the value 0 or 1. Clearing it changes the flags, so that comes first.
func (b *Backend) setIf(r isa.Reg, size uint8, test *ir.Inst) {
	cond := b.compare(test)
	last := *b.Last()
	*b.Last() = h8.New(h8.CLEAR, size, h8.Reg(r))
	b.Emit(flagged(last, isa.Glued))
	b.Emit(pseudo(countIf, cond, r, 0))
}

// compare ends in the one instruction that sets the flags, and returns the
// condition under which in is true.
func (b *Backend) compare(in *ir.Inst) uint8 {
	if in.Op != ir.ICmp {
		return b.overflow(in)
	}
	x, y, cond := in.A, in.B, ir.Cond(in.Aux)
	if b.Inst(x).Op.IsConstant() {
		x, y, cond = y, x, cond.Swapped()
	}
	size := sizeOf(b.Type(x))
	n, isNumber := b.F.IntValue(y)
	if isNumber {
		cond, n = towardsZero(cond, n)
	}
	if isNumber && n == 0 && cond.IsEquality() {
		b.testZero(x)
		return conditions[cond]
	}
	otherBits := b.possibleBits(y)
	if isNumber {
		otherBits = uint32(uint64(n) & ir.Mask(widthOf(size)))
	}
	if narrow := sizeFor(b.possibleBits(x) | otherBits); narrow < size {
		size, cond = narrow, cond.Unsigned()
	} else if width := max(b.F.SignedWidth(x), b.F.SignedWidth(y)); width <= 16 {
		size = min(size, uint8(width-1)/8)
	}
	left := h8.Reg(b.Reg(b.low(x, size)))
	switch {
	case isNumber && n == 0 && cond.IsSigned():
		b.emit(h8.TEST, size, left)
		return [...]uint8{ir.SLT: h8.MI, ir.SGE: h8.PL, ir.SGT: h8.GT, ir.SLE: h8.LE}[cond]
	case isNumber:
		b.emit(h8.CMP, size, h8.Imm(n), left)
	case b.isSymbol(y) && size == h8.L:
		b.emit(h8.CMP, size, h8.Operand{Mode: h8.Immediate, Target: b.Inst(y).Target(), Value: b.Inst(y).Int()}, left)
	default:
		b.emit(h8.CMP, size, h8.Reg(b.Reg(b.low(y, size))), left)
	}
	return conditions[cond]
}

// towardsZero restates a comparison with a neighbour of zero as one with zero.
func towardsZero(cond ir.Cond, n int64) (ir.Cond, int64) {
	switch {
	case n == 1 && cond == ir.ULT, n == 0 && cond == ir.ULE:
		return ir.EQ, 0
	case n == 1 && cond == ir.UGE, n == 0 && cond == ir.UGT:
		return ir.NE, 0
	}
	return isel.TowardsZero(cond, n)
}

// testZero sets Z if v is zero.
func (b *Backend) testZero(v ir.Value) {
	mask, masked := b.possibleBits(v), false
	if and := b.Inst(v); and.Op == ir.And && b.Uses(v) == 1 && b.Inst(and.B).Op == ir.Const {
		v, masked = and.A, true
	}
	size, shift, lane := sizeFor(mask), 0, h8.Reg
	switch {
	case mask&^0xff00 == 0 && mask != 0:
		size, shift, lane = h8.B, 8, h8.High
	case mask&0xffff == 0 && mask != 0:
		size, shift, lane = h8.W, 16, h8.High
	}
	v, mask = b.low(v, sizeFor(mask)), mask>>shift
	switch {
	case !masked || uint64(mask) == ir.Mask(widthOf(size)):
		b.emit(h8.TEST, size, lane(b.Reg(v)))
	case size == h8.B && bits.OnesCount32(mask) == 1:
		b.emit(h8.BTST, size, h8.By(bits.TrailingZeros32(mask)), lane(b.Reg(v)))
	default:
		b.emit(h8.AND, size, h8.Imm(int64(mask)), lane(b.copyOf(v)))
	}
}

func (b *Backend) overflow(in *ir.Inst) uint8 {
	size, other := sizeOf(b.Type(in.A)), b.operand(in.B)
	if in.Op == ir.SAddOverflow || in.Op == ir.UAddOverflow {
		b.emit(h8.ADD, size, other, h8.Reg(b.copyOf(in.A)))
	} else {
		b.emit(h8.CMP, size, other, h8.Reg(b.Reg(in.A)))
	}
	if in.Op == ir.SAddOverflow || in.Op == ir.SSubOverflow {
		return h8.VS
	}
	return h8.CS
}
