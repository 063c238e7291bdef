package ir

// This file folds operations on constants.

import "math/bits"

// Holds reports whether c is true of x and y, both sign-extended.
func (c Cond) Holds(x, y int64) bool {
	if !c.IsSigned() {
		x, y = x^-1<<63, y^-1<<63
	}
	switch c.Unsigned() &^ 1 {
	case EQ:
		return (x == y) != (c&1 != 0)
	case ULT:
		return (x < y) != (c&1 != 0)
	}
	return (x > y) != (c&1 != 0)
}

// Evaluate returns the constant that the integer operation in gives, or zero
// if its operands are not all Const or the answer is left for run time.
func (f *Func) Evaluate(in *Inst) Value {
	shape := ops[in.Op].shape
	if shape != valueA && shape != valuesAB || f.Insts[in.A].Op != Const {
		return 0
	}
	a, t := &f.Insts[in.A], in.Type
	switch in.Op {
	case Trunc, SExt:
		return f.Const(t, a.Int())
	case ZExt, AnyExt:
		if t.Bits() > 64 && int64(a.Uint()) < 0 {
			return 0
		}
		return f.Const(t, int64(a.Uint()))
	case Bitcast:
		if t.IsVector() {
			return 0
		}
		return f.Const(t, a.Int())
	}
	b := a
	if shape == valuesAB {
		b = &f.Insts[in.B]
	}
	if b.Op != Const || !t.IsInt() || t.Bits() > 64 {
		return 0
	}
	if x, ok := evaluate(in, a, b); ok {
		return f.Const(t, x)
	}
	return 0
}

func evaluate(in, a, b *Inst) (result int64, ok bool) {
	x, y, ux, uy, width := a.Int(), b.Int(), a.Uint(), b.Uint(), a.Type.Bits()
	if in.Op.MayTrap() && y == 0 {
		return 0, false
	}
	switch in.Op {
	case Add:
		return x + y, true
	case Sub:
		return x - y, true
	case Mul, SMulWide:
		return x * y, true
	case UMulWide:
		return int64(ux * uy), true
	case SDiv:
		return x / y, true
	case SRem:
		return x % y, true
	case UDiv:
		return int64(ux / uy), true
	case URem:
		return int64(ux % uy), true
	case And:
		return x & y, true
	case Or:
		return x | y, true
	case Xor:
		return x ^ y, true
	case Shl:
		return x << uy, true
	case LShr:
		return int64(ux >> uy), true
	case AShr:
		return x >> uy, true
	case SMin:
		return min(x, y), true
	case SMax:
		return max(x, y), true
	case UMin:
		return int64(min(ux, uy)), true
	case UMax:
		return int64(max(ux, uy)), true
	case Abs:
		return max(x, -x), true
	case PopCount:
		return int64(bits.OnesCount64(ux)), true
	case LeadingZeros:
		return int64(width - bits.Len64(ux)), true
	case TrailingZeros:
		return int64(min(bits.TrailingZeros64(ux), width)), true
	case ByteSwap:
		return int64(bits.ReverseBytes64(ux) >> (64 - width)), true
	case ICmp:
		if Cond(in.Aux).Holds(x, y) {
			return 1, true
		}
		return 0, true
	}
	return 0, false
}

// Identity returns the operand that the integer operation in merely hands on,
// because B is a constant such as the zero of an addition; or else zero.
func (f *Func) Identity(in *Inst) Value {
	if !in.Op.Is(Binary) || f.Insts[in.B].Op != Const {
		return 0
	}
	switch op, y := in.Op, f.Insts[in.B].Int(); {
	case y == 0 && (op == Mul || op == And), y == -1 && op == Or:
		return in.B
	case y == 0 && !op.MayTrap(), y == 1 && (op == Mul || op == SDiv || op == UDiv), y == -1 && op == And:
		return in.A
	}
	return 0
}
