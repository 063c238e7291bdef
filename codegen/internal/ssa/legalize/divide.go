package legalize

// This file divides by reciprocals, by a call or bit by bit.

import (
	"math/bits"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

func (l *Legalizer) divide(in ir.Inst) ir.Value {
	t := in.Type
	signed, remainder := in.Op == ir.SDiv || in.Op == ir.SRem, in.Op == ir.SRem || in.Op == ir.URem
	quotient := in
	quotient.Op = pick(signed, ir.SDiv, ir.UDiv)
	if t < l.caps.MinInt {
		return l.widen(in, l.caps.MinInt)
	}
	if d := l.f.Insts[in.B]; d.Op == ir.Const && d.Int() != 0 {
		if in.Op == ir.URem && bits.OnesCount64(d.Uint()) == 1 {
			return l.binary(ir.And, in.A, l.with(ir.Add, in.B, -1))
		}
		if q := l.divideByConstant(quotient, &d); q != 0 {
			return l.finishDivision(remainder, in.A, in.B, q)
		}
	}
	switch {
	case l.native(&in):
		return l.put(in)
	case l.native(&quotient):
		return l.finishDivision(remainder, in.A, in.B, l.put(quotient))
	case l.fitsHalf(false, in.A, in.B) && (t > l.caps.Word || l.has(ir.UDiv, half(t), half(t))):
		narrow := l.binary(pick(remainder, ir.URem, ir.UDiv), l.convert(ir.Trunc, in.A, half(t)), l.convert(ir.Trunc, in.B, half(t)))
		return l.convert(ir.ZExt, narrow, t)
	case t < max(l.caps.Word, ir.I32):
		return l.widen(in, double(t))
	case t <= double(l.caps.Word):
		return l.call([...]string{"__div", "__udiv", "__mod", "__umod"}[in.Op-ir.SDiv]+mode(t)+"3", t, in.A, in.B)
	case signed:
		signA, signB := l.signs(in.A), l.signs(in.B)
		v := l.longDivision(remainder, l.negateIf(signA, in.A), l.negateIf(signB, in.B))
		if !remainder {
			signA = l.binary(ir.Xor, signA, signB)
		}
		return l.negateIf(signA, v)
	}
	return l.longDivision(remainder, in.A, in.B)
}

func (l *Legalizer) finishDivision(remainder bool, a, b, quotient ir.Value) ir.Value {
	if remainder {
		return l.binary(ir.Sub, a, l.binary(ir.Mul, quotient, b))
	}
	return quotient
}

// longDivision finds one bit of an unsigned quotient on each trip. The rest
// cannot overflow, being no more than the bits of a that it has taken in.
func (l *Legalizer) longDivision(remainder bool, a, b ir.Value) ir.Value {
	t := l.typeOf(a)
	state := []ir.Value{a, l.like(a, 0)}
	l.repeatTimes(t.Bits(), state, func(state []ir.Value) {
		rest := l.merge(l.with(ir.Shl, state[1], 1), l.with(ir.LShr, state[0], t.Bits()-1))
		fits := l.compare(ir.UGE, rest, b)
		state[0] = l.merge(l.with(ir.Shl, state[0], 1), l.convert(ir.ZExt, fits, t))
		state[1] = l.choose(fits, l.binary(ir.Sub, rest, b), rest)
	})
	return state[pick(remainder, 1, 0)]
}

// divideByConstant returns the quotient in, or zero if it is best found by dividing.
func (l *Legalizer) divideByConstant(in ir.Inst, divisor *ir.Inst) ir.Value {
	a, t, signed := in.A, in.Type, in.Op == ir.SDiv
	negative := signed && divisor.Int() < 0
	d := pick(negative, uint64(-divisor.Int()), divisor.Uint())
	shift, exact := bits.TrailingZeros64(d), in.Flags&ir.Exact != 0
	var q ir.Value
	switch {
	case d>>shift == 1 && (!signed || exact || d == 1):
		q = l.with(pick(signed, ir.AShr, ir.LShr), a, shift)
	case d>>shift == 1:
		q = l.with(ir.AShr, l.binary(ir.Add, a, l.roundingBias(a, shift)), shift)
	case exact:
		q = l.binary(ir.Mul, l.with(pick(signed, ir.AShr, ir.LShr), a, shift), l.f.Const(t, int64(inverse(d>>shift))))
	case t > l.caps.Word || !l.hasMulHigh(signed, t) || l.forSize():
		return 0
	case signed:
		q = l.divideSigned(a, d)
	default:
		q = l.divideUnsigned(a, d)
	}
	if negative {
		return l.negate(q)
	}
	return q
}

// roundingBias is what makes a shift of a round towards zero.
func (l *Legalizer) roundingBias(a ir.Value, shift int) ir.Value {
	if shift > 1 {
		a = l.signs(a)
	}
	return l.with(ir.LShr, a, l.typeOf(a).Bits()-shift)
}

// inverse returns the number whose product with the odd d ends in 63 zeros and a one.
func inverse(d uint64) uint64 {
	x := d
	for x*d != 1 {
		x *= 2 - x*d
	}
	return x
}

// reciprocal returns the least shift, and the multiplier m of width bits, for
// which x*m >> (width+shift) is x/d for every x of up to precision bits. If
// there is none, m needs one more bit, which is left out, and fits is false.
// D is not a power of two.
func reciprocal(d uint64, width, precision int) (m uint64, shift int, fits bool) {
	var rest uint64
	if width == 64 {
		m, rest = bits.Div64(1, 0, d)
	} else {
		m, rest = 1<<width/d, 1<<width%d
	}
	last := bits.Len64(d)
	for ; shift < last; shift++ {
		// Rounding m up errs by d-rest, which times x must stay under 2^(width+shift).
		if slack := width + shift - precision; slack >= 64 || d-rest <= 1<<slack {
			return m + 1, shift, true
		}
		if m *= 2; rest >= d-rest {
			m, rest = m+1, rest-(d-rest)
		} else {
			rest *= 2
		}
	}
	return m + 1, shift, false
}

func (l *Legalizer) divideUnsigned(a ir.Value, d uint64) ir.Value {
	t := l.typeOf(a)
	width, precision := t.Bits(), bits.Len64(l.f.PossibleBits(a))
	if d>>(width-1) != 0 {
		return l.convert(ir.ZExt, l.compare(ir.UGE, a, l.f.Const(t, int64(d))), t)
	}
	m, shift, fits := reciprocal(d, width, precision)
	if even := bits.TrailingZeros64(d); !fits && even > 0 {
		a = l.with(ir.LShr, a, even)
		m, shift, fits = reciprocal(d>>even, width, precision-even)
	}
	if fits {
		return l.mulHigh(false, a, l.f.Const(t, int64(m)), shift)
	}
	q := l.binary(ir.UMulHigh, a, l.f.Const(t, int64(m)))
	return l.with(ir.LShr, l.binary(ir.Add, l.with(ir.LShr, l.binary(ir.Sub, a, q), 1), q), shift-1)
}

func (l *Legalizer) divideSigned(a ir.Value, d uint64) ir.Value {
	t := l.typeOf(a)
	width := t.Bits()
	m, shift, _ := reciprocal(d, width, width-1)
	factor, wraps := l.f.Const(t, int64(m)), m>>(width-1) != 0
	q := l.mulHigh(true, a, factor, pick(wraps, 0, shift))
	if wraps {
		q = l.with(ir.AShr, l.binary(ir.Add, q, a), shift)
	}
	return l.binary(ir.Add, q, l.with(ir.LShr, a, width-1))
}
