package x86

// This file puts truth values into the flags, and acts on them.

import (
	"math"
	"math/bits"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/x86"
)

var intConds = [...]uint8{
	ir.EQ: x86.E, ir.NE: x86.NE, ir.SLT: x86.L, ir.SGE: x86.GE, ir.SGT: x86.G,
	ir.SLE: x86.LE, ir.ULT: x86.B, ir.UGE: x86.AE, ir.UGT: x86.A, ir.ULE: x86.BE,
}

// floatConds has O, which no comparison of floats sets, for the outcomes that
// need exchanged operands or two conditions.
var floatConds = [ir.Always]uint8{
	ir.Greater: x86.A, ir.Greater | ir.Equal: x86.AE, ir.Less | ir.Greater: x86.NE, ir.Ordered: x86.NP,
	ir.Unordered | ir.Less: x86.B, ir.Unordered | ir.Less | ir.Equal: x86.BE, ir.Unordered | ir.Equal: x86.E,
	ir.Unordered: x86.P,
}

// needsParity reports whether in tests floats for equality, which takes two conditions.
func needsParity(in *ir.Inst) bool {
	cond := ir.FloatCond(in.Aux)
	return in.Op == ir.FCmp && (cond == ir.Equal || cond.Not() == ir.Equal)
}

// isComparison reports whether v is a comparison that is best made again here.
func (b *Backend) isComparison(v ir.Value) bool {
	in := b.Inst(v)
	return (in.Op == ir.ICmp || in.Op == ir.FCmp || in.Op.Is(ir.Overflow)) && b.Repeats(v)
}

// flags sets the flags, and returns the condition that then holds if v does.
func (b *Backend) flags(v ir.Value) uint8 {
	if not := b.Folds(v, ir.Xor); not != nil && b.IsInt(not.B, -1) {
		return b.flags(not.A) ^ 1
	}
	if in := b.Inst(v); b.isComparison(v) && !needsParity(in) {
		return b.compare(in)
	}
	r := b.reg(v)
	b.op(x86.TEST, x86.Byte, r, r)
	return x86.NE
}

// compare is flags for a comparison. If that needs parity too, it is for the caller to test.
func (b *Backend) compare(in *ir.Inst) uint8 {
	size := exactSize(b.Type(in.A))
	switch in.Op {
	case ir.ICmp:
		return b.compareInts(ir.Cond(in.Aux), in.A, in.B)
	case ir.FCmp:
		return b.compareFloats(ir.FloatCond(in.Aux), in.A, in.B)
	case ir.SAddOverflow:
		b.update(x86.ADD, size, b.Temp(b.Type(in.A)), in.A, b.held(in.B))
	case ir.SSubOverflow:
		b.op(x86.CMP, size, b.held(in.B), b.reg(in.A))
	case ir.SMulOverflow:
		b.update(x86.IMUL, size, b.Temp(b.Type(in.A)), in.A, b.reg(in.B))
	default:
		b.multiplyWide(false, in.A, in.B)
	}
	return x86.O
}

func (b *Backend) compareInts(cond ir.Cond, x, y ir.Value) uint8 {
	size := exactSize(b.Type(x))
	if size >= x86.Long {
		if d, ok := b.TakeDifference(cond, x, y); ok {
			subtrahend := x86.Imm(d.Number)
			if d.Y != 0 {
				subtrahend = b.held(d.Y)
			}
			b.update(x86.SUB, size, b.Def(d.Value), d.X, subtrahend)
			return intConds[d.Cond]
		}
	}
	n, isImmediate := b.immediate(y)
	if isImmediate && !cond.IsEquality() && n+cond.Step() == 0 && (cond.IsSigned() || n > 0) {
		cond, n = cond.Neighbour(), 0
	}
	switch {
	case isImmediate && n == 0:
		return b.compareWithZero(cond, x)
	case isImmediate:
		if !cond.IsEquality() && size > x86.Byte && n != int64(int8(n)) && n+cond.Step() == int64(int8(n+cond.Step())) {
			cond, n = cond.Neighbour(), n+cond.Step()
		}
		b.op(x86.CMP, size, x86.Imm(n), b.loaded(x, 1<<size))
	case b.foldedLoad(x, 1<<size) != nil:
		b.op(x86.CMP, size, b.reg(y), b.loaded(x, 1<<size))
	default:
		b.op(x86.CMP, size, b.loaded(y, 1<<size), b.reg(x))
	}
	return intConds[cond]
}

func (b *Backend) compareWithZero(cond ir.Cond, x ir.Value) uint8 {
	size := exactSize(b.Type(x))
	if and := b.Folds(x, ir.And); and != nil && cond.IsEquality() {
		return b.testBits(and.A, and.B) ^ pick[uint8](cond == ir.EQ, 1, 0)
	}
	if operand := b.loaded(x, 1<<size); operand.Kind == x86.Memory {
		b.op(x86.CMP, size, x86.Imm(0), operand)
	} else {
		b.op(x86.TEST, size, operand, operand)
	}
	// These read only the sign, which arithmetic on x may have left already.
	switch cond {
	case ir.SLT:
		return x86.S
	case ir.SGE:
		return x86.NS
	}
	return intConds[cond]
}

// testBits returns the condition that holds if x and y share a bit.
func (b *Backend) testBits(x, y ir.Value) uint8 {
	size := exactSize(b.Type(x))
	x, y = b.commute(x, y)
	if word, bit, ok := b.oneBit(x, y); ok && size >= x86.Long {
		b.op(x86.BT, size, b.reg(b.lowBits(bit, shiftMask(size))), b.reg(word))
		return x86.B
	}
	c := b.Inst(y)
	if c.Op != ir.Const {
		b.op(x86.TEST, size, b.reg(x), b.loaded(y, 1<<size))
		return x86.NE
	}
	mask := c.Uint()
	if wider := b.Free(x, ir.ZExt); wider != nil && b.Type(wider.A) != ir.I1 && b.Uses(x) == 1 {
		x, size = wider.A, exactSize(b.Type(wider.A))
		mask &= ir.Mask(b.Type(x).Bits())
	}
	low := bits.TrailingZeros64(mask) &^ 7
	switch load := b.foldedLoad(x, 1<<size); {
	case load != nil && mask != 0 && mask>>low <= math.MaxUint8:
		b.op(x86.TEST, x86.Byte, x86.Imm(int64(mask>>low)), b.memoryAt(load.A, int64(low/8)))
	case mask <= math.MaxUint8:
		b.op(x86.TEST, x86.Byte, x86.Imm(int64(mask)), b.reg(x))
	case mask <= math.MaxUint32:
		b.op(x86.TEST, x86.Long, x86.Imm(int64(mask)), b.loaded(x, 4))
	case bits.OnesCount64(mask) == 1:
		b.op(x86.BT, x86.Quad, x86.Imm(int64(bits.TrailingZeros64(mask))), b.reg(x))
		return x86.B
	default:
		b.op(x86.TEST, x86.Quad, b.held(y), b.loaded(x, 8))
	}
	return x86.NE
}

// oneBit recognises word>>bit & 1 and word & 1<<bit, for a bit that varies.
func (b *Backend) oneBit(x, y ir.Value) (word, bit ir.Value, ok bool) {
	if down := b.Folds(x, ir.LShr); down != nil && b.IsInt(y, 1) {
		word, bit = down.A, down.B
	}
	for range 2 {
		if up := b.Free(x, ir.Shl); up != nil && b.IsInt(up.A, 1) {
			word, bit = y, up.B
		}
		x, y = y, x
	}
	return word, bit, word != 0 && b.Inst(bit).Op != ir.Const
}

func (b *Backend) compareFloats(cond ir.FloatCond, x, y ir.Value) uint8 {
	if floatConds[cond] == x86.O && cond != cond.Swapped() {
		cond, x, y = cond.Swapped(), y, x
	}
	if t := b.Type(x); t == ir.F80 {
		b.pushExtended(y, 0)
		b.pushExtended(x, 1)
		b.op(x86.FUCOMIP, 0, x86.Reg(x86.ST1), x86.Reg(x86.ST0))
		b.op(x86.FSTP, 0, x86.Reg(x86.ST0))
	} else {
		b.op(pick(t == ir.F32, x86.UCOMISS, x86.UCOMISD), 0, b.loaded(y, t.Bytes()), b.reg(x))
	}
	if floatConds[cond] == x86.O {
		return pick(cond == ir.Equal, x86.E, x86.NE)
	}
	return floatConds[cond]
}

// setTruth says in dst whether cond holds. With ofFloats, unordered operands count as unequal.
func (b *Backend) setTruth(dst isa.Reg, cond uint8, ofFloats bool) {
	b.Emit(isa.Inst{Op: setIf, Cond: cond, R: [4]isa.Reg{dst}})
	if ofFloats {
		parity := b.Temp(ir.I1)
		b.Emit(isa.Inst{Op: setIf, Cond: pick(cond == x86.E, x86.NP, x86.P), R: [4]isa.Reg{parity}})
		b.op(pick(cond == x86.E, x86.AND, x86.OR), x86.Byte, x86.Reg(parity), x86.Reg(dst))
	}
}

func jumpIf(cond uint8, label isa.Target) isa.Inst {
	return x86.If(cond, x86.JCC, 0, x86.Operand{Kind: x86.Branch8, Target: label})
}

// branch goes to the first successor if v holds, else to the second.
func (b *Backend) branch(v ir.Value) {
	yes, no := b.Succ(0), b.Succ(1)
	if in := b.Inst(v); needsParity(in) && b.isComparison(v) {
		cond := b.compare(in)
		b.Emit(jumpIf(x86.P, pick(cond == x86.E, no, yes)))
		b.Emit(jumpIf(cond, yes))
	} else {
		b.Emit(jumpIf(b.flags(v), yes))
	}
	b.Jump(no)
}

func (b *Backend) choose(v ir.Value, in *ir.Inst) {
	if !in.Type.IsInt() {
		b.chooseFloat(v, in)
		return
	}
	size, cond := sizeOf(in.Type), b.flags(in.A)
	kept, moved := b.commute(in.C, in.B)
	// A constant needs a register anyway, and that may be the result's.
	if b.Inst(moved).Op == ir.Const && (b.Inst(kept).Op == ir.Const || !b.Dies(kept)) {
		kept, moved = moved, kept
	}
	if moved != in.B {
		cond ^= 1
	}
	source := b.loaded(moved, 1<<size)
	b.MoveTo(b.Def(v), kept)
	b.Emit(x86.If(cond, x86.CMOVCC, size, source, b.def(v)))
}
