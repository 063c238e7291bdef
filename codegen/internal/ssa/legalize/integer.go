package legalize

// This file computes the integer operations that the CPU lacks.

import "github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"

// extremes has the comparison by which the first operand wins, from SMin to UMax.
var extremes = [...]ir.Cond{ir.SLT, ir.SGT, ir.ULT, ir.UGT}

// lowerInteger computes in at a width that the CPU has, or else by simpler operations.
func (l *Legalizer) lowerInteger(in ir.Inst) ir.Value {
	t := l.typeOf(in.A)
	switch op := in.Op; {
	case op.Is(ir.Saturating):
		return l.saturate(in)
	case op.Is(ir.Overflow):
		return l.overflows(op, in.A, in.B)
	case op == ir.SMulHigh || op == ir.UMulHigh:
		return l.mulHigh(op == ir.SMulHigh, in.A, in.B, 0)
	case op == ir.FunnelLeft || op == ir.FunnelRight:
		return l.funnel(in)
	case t == ir.I1 || l.isOdd(t):
		return l.widen(in, max(l.container(t), l.caps.MinInt))
	case op == ir.Mul:
		return l.multiply(in)
	case op.Is(ir.Division):
		return l.divide(in)
	case t < l.caps.MinInt:
		return l.widen(in, l.caps.MinInt)
	case op.Is(ir.Extreme):
		return l.choose(l.compare(extremes[op-ir.SMin], in.A, in.B), in.A, in.B)
	case op == ir.Abs:
		return l.negateIf(l.signs(in.A), in.A)
	case t > l.caps.Word:
		return l.lowerWide(in)
	}
	if wider := l.widerWith(in.Op, t); wider != ir.Void {
		return l.widen(in, wider)
	}
	return l.lowerBitOp(in)
}

// widerWith returns the narrowest type above t at which the CPU has op, or Void.
func (l *Legalizer) widerWith(op ir.Op, t ir.Type) ir.Type {
	for t = double(t); t <= l.caps.Word; t = double(t) {
		if l.has(op, t, t) {
			return t
		}
	}
	return ir.Void
}

// extension returns how the first operand of in must be extended.
func extension(in *ir.Inst) ir.Op {
	switch in.Op {
	case ir.LShr, ir.UDiv, ir.URem, ir.UMin, ir.UMax, ir.PopCount, ir.LeadingZeros:
		return ir.ZExt
	case ir.AShr, ir.SDiv, ir.SRem, ir.SMin, ir.SMax, ir.Abs:
		return ir.SExt
	case ir.ICmp:
		return pick(ir.Cond(in.Aux).IsSigned(), ir.SExt, ir.ZExt)
	}
	return ir.AnyExt
}

// widen computes in at the wider type t.
func (l *Legalizer) widen(in ir.Inst, t ir.Type) ir.Value {
	narrow, op := l.typeOf(in.A), extension(&in)
	spare := t.Bits() - narrow.Bits()
	wide := ir.Inst{Op: in.Op, Aux: in.Aux, Flags: in.Flags & (ir.Exact | ir.ZeroUndefined), Type: t, A: l.convert(op, in.A, t)}
	switch {
	case in.Op.Is(ir.Shift):
		wide.B = l.convert(ir.ZExt, in.B, t)
	case op == ir.AnyExt && l.isConst(in.B):
		wide.B = l.convert(ir.SExt, in.B, t)
	case in.B != 0:
		wide.B = l.convert(op, in.B, t)
	}
	switch in.Op {
	case ir.ICmp:
		wide.Type = ir.I1
		return l.emit(wide)
	case ir.TrailingZeros:
		wide.A, wide.Flags = l.binary(ir.Or, wide.A, l.bit(t, narrow.Bits())), ir.ZeroUndefined
	}
	v := l.emit(wide)
	switch in.Op {
	case ir.LeadingZeros:
		v = l.with(ir.Add, v, -spare)
	case ir.ByteSwap, ir.BitReverse:
		v = l.with(ir.LShr, v, spare)
	}
	return l.convert(ir.Trunc, v, narrow)
}

func (l *Legalizer) overflows(op ir.Op, a, b ir.Value) ir.Value {
	switch op {
	case ir.UAddOverflow:
		return l.compare(ir.ULT, l.binary(ir.Add, a, b), a)
	case ir.USubOverflow:
		return l.compare(ir.ULT, a, b)
	case ir.SAddOverflow:
		sum := l.binary(ir.Add, a, b)
		return l.is(l.binary(ir.And, l.binary(ir.Xor, sum, a), l.binary(ir.Xor, sum, b)), ir.SLT, 0)
	case ir.SSubOverflow:
		difference := l.binary(ir.Sub, a, b)
		return l.is(l.binary(ir.And, l.binary(ir.Xor, difference, a), l.binary(ir.Xor, a, b)), ir.SLT, 0)
	case ir.UMulOverflow:
		return l.is(l.binary(ir.UMulHigh, a, b), ir.NE, 0)
	}
	return l.compare(ir.NE, l.binary(ir.SMulHigh, a, b), l.signs(l.binary(ir.Mul, a, b)))
}

func (l *Legalizer) saturate(in ir.Inst) ir.Value {
	a, b, t := in.A, in.B, in.Type
	signed := (in.Op-ir.SAddSat)%2 == 0
	var plain, overflow ir.Value
	if in.Op == ir.SShlSat || in.Op == ir.UShlSat {
		plain = l.binary(ir.Shl, a, b)
		overflow = l.compare(ir.NE, l.binary(pick(signed, ir.AShr, ir.LShr), plain, b), a)
	} else {
		plain = l.binary(pick(in.Op == ir.SAddSat || in.Op == ir.UAddSat, ir.Add, ir.Sub), a, b)
		overflow = l.emit(ir.Inst{Op: in.Op - ir.SAddSat + ir.SAddOverflow, Type: ir.I1, A: a, B: b})
	}
	if !signed {
		return l.choose(overflow, l.like(a, pick(in.Op == ir.USubSat, 0, -1)), plain)
	}
	// A signed result overflows on the side of the first operand.
	return l.choose(overflow, l.binary(ir.Xor, l.signs(a), l.ones(t, 0, t.Bits()-1)), plain)
}

func (l *Legalizer) funnel(in ir.Inst) ir.Value {
	t, left := in.Type, in.Op == ir.FunnelLeft
	n := t.Bits()
	if t == ir.I1 {
		return pick(left, in.A, in.B)
	}
	count := in.C
	if isPowerOfTwo(n) {
		count = l.with(ir.And, count, n-1)
	} else {
		count = l.with(ir.URem, count, n)
	}
	opposite := in
	opposite.Op = pick(left, ir.FunnelRight, ir.FunnelLeft)
	if x, ok := l.lowConstant(count); ok {
		if x == 0 {
			return pick(left, in.A, in.B)
		}
		if opposite.C = l.like(count, n-int(x)); l.native(&opposite) {
			return l.put(opposite)
		}
		up := pick(left, int(x), n-int(x))
		return l.merge(l.with(ir.Shl, in.A, up), l.with(ir.LShr, in.B, n-up))
	}
	if in.A == in.B && isPowerOfTwo(n) {
		back := l.negate(in.C)
		if opposite.C = back; l.native(&opposite) {
			return l.put(opposite)
		}
		if back = l.with(ir.And, back, n-1); !left {
			count, back = back, count
		}
		return l.binary(ir.Or, l.binary(ir.Shl, in.A, count), l.binary(ir.LShr, in.A, back))
	}
	// The other operand moves in two steps, since one might be the whole width.
	rest := l.binary(pick(isPowerOfTwo(n), ir.Xor, ir.Sub), l.like(count, n-1), count)
	if left {
		return l.merge(l.binary(ir.Shl, in.A, count), l.binary(ir.LShr, l.with(ir.LShr, in.B, 1), rest))
	}
	return l.merge(l.binary(ir.Shl, l.with(ir.Shl, in.A, 1), rest), l.binary(ir.LShr, in.B, count))
}
