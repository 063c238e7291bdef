package h8300

// This file selects sums, logic and extensions.

import (
	"math/bits"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	h8 "github.com/cmodelgen/cmodel/isa/h8300"
)

func (b *Backend) add(v ir.Value, in *ir.Inst) {
	size, op := sizeOf(in.Type), h8.ADD
	if in.Op == ir.Sub {
		op = h8.SUB
	}
	first, second := b.commuted(in)
	x, isNumber := b.F.IntValue(second)
	switch minuend, ok := b.F.IntValue(first); {
	case isNumber && op == h8.SUB:
		b.Emit(pseudo(addConstant, size, b.startFrom(v, first), -x))
	case isNumber:
		b.Emit(pseudo(addConstant, size, b.startFrom(v, first), x))
	case ok && op == h8.SUB && minuend == 0:
		b.emit(h8.NEG, size, h8.Reg(b.startFrom(v, second)))
	case op == h8.ADD && b.isSymbol(second):
		address := b.Inst(second)
		b.emit(h8.ADD, h8.L, h8.Operand{Mode: h8.Immediate, Target: address.Target(), Value: address.Int()}, h8.Reg(b.startFrom(v, first)))
	default:
		b.combine(op, size, v, first, second)
	}
}

func (b *Backend) isSymbol(v ir.Value) bool {
	in := b.Inst(v)
	return in.Op == ir.Addr && in.Target().Kind() != isa.SlotTarget
}

func (b *Backend) combine(op isa.Op, size uint8, v, first, second ir.Value) {
	source := b.Reg(second)
	b.emit(op, size, h8.Reg(source), h8.Reg(b.startFrom(v, first)))
}

func (b *Backend) pair(in *ir.Inst) {
	op, carry := h8.ADD, h8.ADDS
	if in.Op == ir.SubPair {
		op, carry = h8.SUB, h8.SUBS
	}
	args := b.F.Args(in)
	low, high := b.ResultReg(0, ir.I32), b.ResultReg(1, ir.I32)
	b.MoveTo(high, args[1])
	if other := b.operand(args[3]); other != h8.Imm(0) {
		b.emit(op, h8.L, other, h8.Reg(high))
	}
	other := b.operand(args[2])
	b.MoveTo(low, args[0])
	b.emit(op, h8.L, other, h8.Reg(low))
	b.glue()
	b.Emit(isa.Inst{Op: carryInto, R: [4]isa.Reg{high}, Imm2: int32(carry)})
}

var logicOps = [...]isa.Op{ir.And: h8.AND, ir.Or: h8.OR, ir.Xor: h8.XOR}

func (b *Backend) logic(v ir.Value, in *ir.Inst) {
	first, second := b.commuted(in)
	op, size := logicOps[in.Op], sizeOf(in.Type)
	if c := b.Inst(second); c.Op == ir.Const {
		b.logicWithConstant(op, size, b.startFrom(v, first), uint32(c.Uint()), b.possibleBits(first))
		return
	}
	if size < h8.L {
		if op == h8.AND || !b.mergeByte(op, size, v, first, second) && !b.mergeByte(op, size, v, second, first) {
			b.combine(op, size, v, first, second)
		}
		return
	}
	// Where one operand has an empty upper half, a shorter instruction will do.
	if isShort := b.possibleBits(first)>>16 == 0; isShort == (op != h8.AND) && (b.possibleBits(second)>>16 == 0) != isShort {
		first, second = second, first
	}
	switch {
	case op == h8.AND && b.possibleBits(first)>>16 == 0:
		b.combine(op, h8.W, v, first, b.low(second, h8.W))
	case op != h8.AND && (b.mergeByte(op, size, v, first, second) || b.mergeByte(op, size, v, second, first)):
	case op != h8.AND && b.possibleBits(second)>>16 == 0:
		b.combine(op, h8.W, v, first, b.low(second, h8.W))
	case op == h8.OR && b.possibleBits(first)&b.possibleBits(second) == 0:
		b.combine(h8.ADD, size, v, first, second)
	default:
		b.combine(op, size, v, first, second)
	}
}

// mergeByte tries to combine first with a second operand that fills one byte or
// word of the register, without extending or shifting that.
func (b *Backend) mergeByte(op isa.Op, size uint8, v, first, second ir.Value) bool {
	count := int64(0)
	if shift := b.Folds(second, ir.Shl); shift != nil {
		count, second = -1, shift.A
		if n, ok := b.F.IntValue(shift.B); ok {
			count = n
		}
	}
	if size == h8.B {
		return false
	}
	part, lane := h8.B, h8.High
	switch fits := b.possibleBits(second) <= 0xff; {
	case count == 0 && fits:
		lane = h8.Reg
	case count == 8 && (fits || size == h8.W):
	case count == 16 && size == h8.L:
		part = h8.W
	default:
		return false
	}
	source := b.Reg(b.low(second, part))
	b.emit(op, part, h8.Reg(source), lane(b.startFrom(v, first)))
	return true
}

func (b *Backend) possibleBits(v ir.Value) uint32 { return uint32(b.F.PossibleBits(v)) }

// logicWithConstant changes only the parts of r that the constant affects.
// Possible has the bits that may be set in r.
func (b *Backend) logicWithConstant(op isa.Op, size uint8, r isa.Reg, constant, possible uint32) {
	all := uint32(ir.Mask(widthOf(size)))
	changed := constant
	if op == h8.AND {
		changed = ^constant & possible
	}
	apply := func(part uint8, operand h8.Operand, shift int) {
		mask := uint32(ir.Mask(widthOf(part)))
		switch x := constant >> shift & mask; {
		case op == h8.AND && x&(possible>>shift) == 0:
			b.emit(h8.SUB, part, operand, operand)
		case op == h8.XOR && x == mask:
			b.emit(h8.NOT, part, operand)
		default:
			b.emit(op, part, h8.Imm(int64(x)), operand)
		}
	}
	if op == h8.XOR && constant == all {
		apply(size, h8.Reg(r), 0)
		return
	}
	if size == h8.L && changed>>16 != 0 && changed&0xff != 0 && changed&0xff00 != 0 && !isExtreme(constant>>16) && !isExtreme(constant) {
		apply(size, h8.Reg(r), 0)
		return
	}
	switch {
	case changed&0xff != 0 && changed&0xff00 != 0:
		apply(h8.W, h8.Reg(r), 0)
	case changed&0xff != 0:
		apply(h8.B, h8.Reg(r), 0)
	case changed&0xff00 != 0 && op == h8.AND && constant&possible&0xff00 == 0:
		b.emit(h8.EXTU, h8.W, h8.Reg(r))
	case changed&0xff00 != 0:
		apply(h8.B, h8.High(r), 8)
	}
	switch {
	case changed>>16 == 0:
	case op == h8.AND && constant&possible>>16 == 0:
		b.emit(h8.EXTU, h8.L, h8.Reg(r))
	default:
		apply(h8.W, h8.High(r), 16)
	}
}

// isExtreme reports whether the low word of x has all its bits alike.
func isExtreme(x uint32) bool { return bits.OnesCount16(uint16(x))%16 == 0 }

func (b *Backend) extend(v ir.Value, in *ir.Inst) {
	from, to := sizeOf(b.Type(in.A)), sizeOf(in.Type)
	op := h8.EXTU
	if in.Op == ir.SExt {
		op = h8.EXTS
	}
	switch test := b.Folds(in.A, ir.ICmp); {
	case test != nil:
		b.setIf(b.Def(v), to, test)
	case from == to:
		b.Alias(v, b.Reg(in.A))
	default:
		b.widen(op, b.startFrom(v, in.A), from, to)
	}
}

func (b *Backend) widen(op isa.Op, r isa.Reg, from, to uint8) {
	for size := from + 1; size <= to; size++ {
		b.emit(op, size, h8.Reg(r))
	}
}
