package legalize

// This file computes the floating-point operations that the CPU lacks.

import "github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"

// mathNames are the C library's names for the operations on doubles.
var mathNames = [ir.NumOps]string{
	ir.FRem: "fmod", ir.FMA: "fma", ir.Sqrt: "sqrt", ir.Floor: "floor", ir.Ceil: "ceil", ir.FTrunc: "trunc",
	ir.Round: "round", ir.RoundEven: "roundeven", ir.Rint: "rint", ir.NearbyInt: "nearbyint",
}

func (l *Legalizer) lowerFloat(in ir.Inst) ir.Value {
	t := in.Type
	switch in.Op {
	case ir.FNeg, ir.FAbs, ir.CopySign:
		return l.changeSign(in)
	case ir.FMulAdd:
		if l.has(ir.FMA, t, t) {
			return l.ternary(ir.FMA, in.A, in.B, in.C)
		}
		return l.binary(ir.FAdd, l.binary(ir.FMul, in.A, in.B), in.C)
	}
	args := append(l.temp(3)[:0], in.A, in.B, in.C)[:in.Op.Arity()]
	switch {
	case t == ir.F16:
		// The wider format has over twice the digits, so rounding twice does no harm.
		wide := pick(in.Op == ir.FMA, ir.F64, ir.F32)
		var wider [3]ir.Value
		for i, arg := range args {
			wider[i] = l.convert(ir.FPExt, arg, wide)
		}
		return l.convert(ir.FPTrunc, l.ternary(in.Op, wider[0], wider[1], wider[2]), t)
	case in.Op.Is(ir.FloatExtreme):
		return l.floatExtreme(in.Op, in.A, in.B)
	case in.Op.Is(ir.FloatBinary):
		name := [...]string{"add", "sub", "mul", "div"}[in.Op-ir.FAdd]
		if t == ir.DoubleDouble {
			return l.call("__gcc_q"+name, t, args...)
		}
		return l.call("__"+name+mode(t)+"3", t, args...)
	}
	return l.call(mathNames[in.Op]+l.mathSuffix(t), t, args...)
}

func (l *Legalizer) mathSuffix(t ir.Type) string {
	return t.MathSuffix(l.isLegal(ir.F128) && !l.isLegal(ir.F80))
}

func (l *Legalizer) isNegative(v ir.Value) ir.Value {
	if l.typeOf(v) == ir.DoubleDouble {
		v = l.split(v)[0]
	}
	return l.is(l.toBits(v), ir.SLT, 0)
}

func (l *Legalizer) changeSign(in ir.Inst) ir.Value {
	t := in.Type
	if t == ir.DoubleDouble {
		pair := l.split(in.A)
		negated := l.build(t, func(i int) ir.Value { return l.unary(ir.FNeg, pair[i]) })
		if in.Op == ir.FNeg {
			return negated
		}
		flips := l.isNegative(in.A)
		if in.Op == ir.CopySign {
			flips = l.binary(ir.Xor, flips, l.isNegative(in.B))
		}
		return l.choose(flips, negated, in.A)
	}
	if in.Op == ir.CopySign && l.has(ir.FAbs, t, t) {
		magnitude := l.unary(ir.FAbs, in.A)
		return l.choose(l.isNegative(in.B), l.unary(ir.FNeg, magnitude), magnitude)
	}
	bits, top := l.toBits(in.A), t.Bits()-1
	sign := l.bit(sameSize(t), top)
	if in.Op == ir.FNeg {
		return l.fromBits(l.binary(ir.Xor, bits, sign), t)
	}
	bits = l.binary(ir.And, bits, l.ones(sameSize(t), 0, top))
	if in.Op == ir.CopySign {
		bits = l.merge(bits, l.binary(ir.And, l.toBits(in.B), sign))
	}
	return l.fromBits(bits, t)
}

func (l *Legalizer) floatExtreme(op ir.Op, a, b ir.Value) ir.Value {
	least := op == ir.FMinNum || op == ir.FMinimum
	wins := l.compareFloats(pick(least, ir.Less, ir.Greater), a, b)
	if op == ir.FMinNum || op == ir.FMaxNum {
		return l.choose(l.binary(ir.Or, wins, l.compareFloats(ir.Unordered, b, b)), a, b)
	}
	bySign := l.isNegative(pick(least, a, b))
	wins = l.binary(ir.Or, wins, l.binary(ir.And, l.compareFloats(ir.Equal, a, b), bySign))
	return l.choose(l.binary(ir.Or, wins, l.compareFloats(ir.Unordered, a, a)), a, b)
}

// comparisons has, for each outcome that one call can test, the routine and how
// its result then compares with zero.
var comparisons = [ir.Always]struct {
	name string
	cond ir.Cond
}{
	ir.Equal: {"__eq", ir.EQ}, ir.Unordered: {"__unord", ir.NE},
	ir.Greater: {"__gt", ir.SGT}, ir.Greater | ir.Equal: {"__ge", ir.SGE},
	ir.Less: {"__lt", ir.SLT}, ir.Less | ir.Equal: {"__le", ir.SLE},
}

func (l *Legalizer) lowerFloatCompare(cond ir.FloatCond, a, b ir.Value) ir.Value {
	t := l.typeOf(a)
	switch {
	case cond == 0 || cond == ir.Always:
		return l.f.Const(ir.I1, pick[int64](cond == 0, 0, 1))
	case t == ir.F16:
		return l.compareFloats(cond, l.convert(ir.FPExt, a, ir.F32), l.convert(ir.FPExt, b, ir.F32))
	case t == ir.DoubleDouble:
		x, y := l.split(a), l.split(b)
		return l.choose(l.compareFloats(ir.Equal, x[0], y[0]), l.compareFloats(cond, x[1], y[1]), l.compareFloats(cond, x[0], y[0]))
	case cond == ir.Less|ir.Greater:
		return l.binary(ir.Or, l.compareFloats(ir.Less, a, b), l.compareFloats(ir.Greater, a, b))
	case cond == ir.Equal|ir.Unordered:
		return l.binary(ir.Or, l.compareFloats(ir.Equal, a, b), l.compareFloats(ir.Unordered, a, b))
	}
	how := comparisons[cond]
	if how.name == "" {
		how = comparisons[cond.Not()]
		how.cond = how.cond.Not()
	}
	return l.is(l.call(how.name+mode(t)+"2", ir.I32, a, b), how.cond, 0)
}
