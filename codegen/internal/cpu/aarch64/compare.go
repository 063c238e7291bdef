package aarch64

// This file puts truth values into the flags, and branches on them.

import (
	"math/bits"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
)

var intConds = [...]uint8{
	ir.EQ: a64.EQ, ir.NE: a64.NE, ir.SLT: a64.LT, ir.SGE: a64.GE, ir.SGT: a64.GT,
	ir.SLE: a64.LE, ir.ULT: a64.LO, ir.UGE: a64.HS, ir.UGT: a64.HI, ir.ULE: a64.LS,
}

// floatConds has AL for the sets of outcomes that no one condition describes.
var floatConds = [...]uint8{
	0: a64.AL, ir.Equal: a64.EQ, ir.Greater: a64.GT, ir.Greater | ir.Equal: a64.GE,
	ir.Less: a64.MI, ir.Less | ir.Equal: a64.LS, ir.Less | ir.Greater: a64.AL, ir.Ordered: a64.VC,
	ir.Unordered: a64.VS, ir.Unordered | ir.Equal: a64.AL, ir.Unordered | ir.Greater: a64.HI,
	ir.Unordered | ir.Greater | ir.Equal: a64.PL, ir.Unordered | ir.Less: a64.LT,
	ir.Unordered | ir.Less | ir.Equal: a64.LE, ir.Unordered | ir.Less | ir.Greater: a64.NE, ir.Always: a64.AL,
}

// satisfying has, for each condition, a value of NZCV under which it holds.
var satisfying = [a64.AL]int32{a64.EQ: 4, a64.HS: 2, a64.MI: 8, a64.VS: 1, a64.HI: 2, a64.LT: 8, a64.LE: 4}

// isComparison reports whether v is a comparison that is best made again here.
func (b *Backend) isComparison(v ir.Value) bool {
	switch b.Inst(v).Op {
	case ir.ICmp, ir.FCmp, ir.SAddOverflow, ir.UAddOverflow, ir.SSubOverflow, ir.USubOverflow:
		return b.Repeats(v)
	}
	return false
}

// inFlags reports whether the truth value v can reach the flags with no register.
func (b *Backend) inFlags(v ir.Value) bool {
	return b.isComparison(v) || b.Type(v) == ir.I1 && b.Uses(v) == 1 && b.Local(v) && b.combinesFlags(b.Inst(v))
}

// junction returns the operands of in if it is a conjunction or a disjunction.
func (b *Backend) junction(in *ir.Inst) (x, y ir.Value, isOr, ok bool) {
	switch {
	case in.Op == ir.And, in.Op == ir.Or:
		return in.A, in.B, in.Op == ir.Or, true
	case in.Op == ir.Select && b.IsInt(in.C, 0):
		return in.A, in.B, false, true
	case in.Op == ir.Select && b.IsInt(in.B, -1):
		return in.A, in.C, true, true
	}
	return 0, 0, false, false
}

// combinesFlags reports whether the logic in is worth doing in the flags.
func (b *Backend) combinesFlags(in *ir.Inst) bool {
	if in.Op == ir.Xor {
		return b.IsInt(in.B, -1) && b.isComparison(in.A)
	}
	x, y, _, ok := b.junction(in)
	return ok && (b.chains(x) || b.chains(y))
}

// chains reports whether one conditional compare computes v.
func (b *Backend) chains(v ir.Value) bool {
	in := b.Inst(v)
	return (in.Op == ir.ICmp || in.Op == ir.FCmp && floatConds[in.Aux] != a64.AL) && b.isComparison(v)
}

// flags sets the flags, and returns the condition that then holds if v does.
func (b *Backend) flags(v ir.Value) uint8 {
	switch {
	case b.isComparison(v):
		return b.compare(b.Inst(v))
	case b.inFlags(v):
		return b.combine(b.Inst(v))
	}
	b.Emit(immediate(a64.SUBSI, a64.W, a64.ZR, b.Reg(v), 0))
	return a64.NE
}

func (b *Backend) combine(in *ir.Inst) uint8 {
	if in.Op == ir.Xor {
		return b.flags(in.A) ^ 1
	}
	x, y, isOr, _ := b.junction(in)
	if !b.chains(y) || b.chains(x) && b.chainCost(y) > b.chainCost(x) {
		x, y = y, x
	}
	return b.chain(b.flags(x), y, isOr)
}

// chainCost counts the instructions that v loses by being a conditional compare.
func (b *Backend) chainCost(v ir.Value) int {
	in := b.Inst(v)
	if n, ok := b.F.IntValue(in.B); ok && !isShortImmediate(n) || b.Folds(in.A, ir.And) != nil {
		return 1
	}
	return 0
}

func isShortImmediate(n int64) bool { return n > -32 && n < 32 }

// chain joins the comparison v to the condition that the flags hold already.
func (b *Backend) chain(held uint8, v ir.Value, isOr bool) uint8 {
	in := b.Inst(v)
	code := inst(a64.CCMP, sizeOf(b.Type(in.A)), b.Reg(in.A))
	cond := floatConds[in.Aux]
	if in.Op == ir.ICmp {
		cond = intConds[in.Aux]
	}
	switch n, isConst := b.F.IntValue(in.B); {
	case in.Op == ir.FCmp:
		code.Op, code.R[1] = a64.FCCMP, b.Reg(in.B)
	case !isConst || !isShortImmediate(n):
		code.R[1] = b.Reg(in.B)
	case n < 0:
		code.Op, code.Imm = a64.CCMNI, -n
	default:
		code.Op, code.Imm = a64.CCMPI, n
	}
	if code.Cond, code.Imm2 = held, satisfying[cond^1]; isOr {
		code.Cond, code.Imm2 = held^1, satisfying[cond]
	}
	b.Emit(code)
	return cond
}

func (b *Backend) compare(in *ir.Inst) uint8 {
	switch in.Op {
	case ir.ICmp:
		return b.compareInts(ir.Cond(in.Aux), in.A, in.B)
	case ir.FCmp:
		return b.compareFloats(ir.FloatCond(in.Aux), in.A, in.B)
	case ir.SAddOverflow, ir.UAddOverflow:
		b.sum(&testingSum, a64.ZR, in.A, in.B)
	default:
		b.sum(&comparing, a64.ZR, in.A, in.B)
	}
	switch in.Op {
	case ir.UAddOverflow:
		return a64.HS
	case ir.USubOverflow:
		return a64.LO
	}
	return a64.VS
}

func (b *Backend) compareInts(cond ir.Cond, x, y ir.Value) uint8 {
	if d, ok := b.TakeDifference(cond, x, y); ok {
		if d.Y == 0 {
			b.Emit(immediate(a64.SUBSI, sizeOf(b.Type(x)), b.Def(d.Value), b.Reg(d.X), d.Number))
		} else {
			b.sum(&comparing, b.Def(d.Value), d.X, d.Y)
		}
		return intConds[d.Cond]
	}
	if b.wantsRight(x, y) {
		cond, x, y = cond.Swapped(), y, x
	}
	size := sizeOf(b.Type(x))
	n, isConst := b.F.IntValue(y)
	if isConst && n == 0 && (cond.IsEquality() || cond.IsSigned()) {
		if and := b.Folds(x, ir.And); and != nil {
			b.bitwise(&testing, a64.ZR, and.A, and.B)
			return intConds[cond]
		}
		if ext := b.Folds(x, ir.ZExt); ext != nil && b.Type(ext.A).Bits() < 32 && !b.isClean(ext.A) {
			b.Emit(immediate(a64.ANDSI, a64.W, a64.ZR, b.Reg(ext.A), int64(ir.Mask(b.Type(ext.A).Bits()))))
			return intConds[cond]
		}
	}
	if isConst && !cond.IsEquality() && !a64.IsAddImmediate(n) {
		// x < 0x1001 is x <= 0x1000, and x > 0x1fff is x >= 0x2000.
		step, other := cond.Step(), cond.Neighbour()
		if n > 0 && a64.IsAddImmediate(n+step) {
			b.Emit(immediate(a64.SUBSI, size, a64.ZR, b.Reg(x), n+step))
			return intConds[other]
		}
	}
	b.sum(&comparing, a64.ZR, x, y)
	return intConds[cond]
}

func (b *Backend) compareFloats(cond ir.FloatCond, x, y ir.Value) uint8 {
	size, left := sizeOf(b.Type(x)), b.Reg(x)
	if floatConds[cond] != a64.AL {
		if b.IsInt(y, 0) {
			b.Emit(inst(a64.FCMPZ, size, left))
		} else {
			b.Emit(inst(a64.FCMP, size, left, b.Reg(y)))
		}
		return floatConds[cond]
	}
	if cond == 0 || cond == ir.Always {
		b.Emit(inst(a64.SUBS, a64.W, a64.ZR, a64.ZR, a64.ZR))
	} else {
		// The second comparison counts unordered operands as equal.
		right := b.Reg(y)
		again := conditional(a64.FCCMP, size, a64.VC, left, right, 0)
		again.Imm2 = satisfying[a64.EQ]
		b.Emit(inst(a64.FCMP, size, left, right))
		b.Emit(again)
	}
	if cond&ir.Equal != 0 {
		return a64.EQ
	}
	return a64.NE
}

func (b *Backend) setIf(v ir.Value, cond uint8) {
	b.Emit(conditional(a64.CSINC, a64.W, cond^1, b.Def(v), a64.ZR, a64.ZR))
}

// branch goes to the first successor if v holds, else to the second. Parts of a
// conjunction or disjunction that need no flags become branches of their own.
func (b *Backend) branch(v ir.Value) {
	yes, no := b.Succ(0), b.Succ(1)
	b.tests = b.tests[:0]
	for {
		in := b.Inst(v)
		if not := b.Folds(v, ir.Xor); not != nil && b.IsInt(not.B, -1) {
			v, yes, no = not.A, no, yes
			continue
		}
		x, y, isOr, ok := b.junction(in)
		if !ok || b.Folds(v, in.Op) == nil {
			break
		}
		if !b.isTest(x) {
			x, y = y, x
		}
		if !b.isTest(x) {
			break
		}
		test := b.test(x)
		if test.Target = yes; !isOr {
			test.Target = no
			invert(&test)
		}
		b.tests, v = append(b.tests, test), y
	}
	last := isa.Inst{Op: a64.BCOND}
	if b.isTest(v) {
		last = b.test(v)
	} else {
		last.Cond = b.flags(v)
	}
	last.Target = yes
	for _, test := range b.tests {
		b.Emit(test)
	}
	b.Emit(last)
	b.Jump(no)
}

// isTest reports whether one branch that reads no flags tests v.
func (b *Backend) isTest(v ir.Value) bool {
	in := b.Inst(v)
	if in.Op != ir.ICmp || !b.isComparison(v) {
		return !b.inFlags(v)
	}
	switch ir.Cond(in.Aux) {
	case ir.EQ, ir.NE, ir.SLT, ir.SGE:
		return b.IsInt(in.B, 0)
	case ir.SGT, ir.SLE:
		return b.IsInt(in.B, -1)
	}
	return false
}

// test returns the branch, without its target, that is taken if v holds.
func (b *Backend) test(v ir.Value) isa.Inst {
	if !b.isComparison(v) {
		return inst(a64.CBNZ, a64.W, b.Reg(v))
	}
	in := b.Inst(v)
	cond, x, bit := ir.Cond(in.Aux), in.A, -1
	if !cond.IsEquality() {
		if ext := b.Free(x, ir.SExt); ext != nil && b.Uses(x) == 1 {
			x = ext.A
		}
		bit = b.Type(x).Bits() - 1
	} else if whole, mask, ok := b.maskedBit(x); ok {
		x, bit = whole, bits.TrailingZeros64(mask)
	}
	code := inst(a64.CBNZ, sizeOf(b.Type(x)), b.Reg(x))
	if bit >= 0 {
		code.Op, code.Imm2 = a64.TBNZ, int32(bit)
	}
	if cond == ir.EQ || cond == ir.SGE || cond == ir.SGT {
		invert(&code)
	}
	return code
}

func (b *Backend) maskedBit(v ir.Value) (x ir.Value, mask uint64, ok bool) {
	if ext := b.Free(v, ir.ZExt); ext != nil {
		v = ext.A
	}
	x, mask, ok = b.masked(v)
	return x, mask, ok && bits.OnesCount64(mask) == 1
}
