package legalize

// This file multiplies by shifts, by halves, by words or by a call.

import (
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

const (
	// stepsPerCall is how many shifts and additions beat a call of the runtime.
	stepsPerCall = 6
	// maxUnrolledWords bounds the products whose code grows with the square of their width.
	maxUnrolledWords = 8
)

func (l *Legalizer) multiply(in ir.Inst) ir.Value {
	t := in.Type
	if x, ok := l.f.IntValue(in.B); ok {
		if v := l.multiplyByShifts(in.A, x, l.stepsWorthTaking(&in)); v != 0 {
			return v
		}
	}
	switch {
	case l.native(&in):
		return l.put(in)
	case t > l.caps.Word:
		return l.multiplyWide(in)
	}
	if v := l.multiplyHalves(in.A, in.B); v != 0 {
		return v
	}
	// LLVM moves the shifts of fixed-point arithmetic into a factor, which then looks long.
	for _, pair := range [...][2]ir.Value{{in.A, in.B}, {in.B, in.A}} {
		if shift := l.f.Insts[pair[0]]; shift.Op == ir.Shl && shift.Type == t && l.f.Insts[shift.B].Op == ir.Const {
			if v := l.multiplyHalves(shift.A, pair[1]); v != 0 {
				return l.binary(ir.Shl, v, shift.B)
			}
		}
	}
	if t < max(l.caps.Word, ir.I32) {
		return l.widen(in, double(t))
	}
	return l.call("__mul"+mode(t)+"3", t, in.A, in.B)
}

func (l *Legalizer) stepsWorthTaking(in *ir.Inst) int {
	switch t := in.Type; {
	case t > l.caps.Word:
		return 0
	case l.forSize():
		return min(l.caps.MulSteps, 1)
	case l.native(in) || l.widerWith(ir.Mul, t) != ir.Void || l.fitsHalf(true, in.A, in.B) || l.fitsHalf(false, in.A, in.B):
		return l.caps.MulSteps
	}
	return max(l.caps.MulSteps, stepsPerCall)
}

// multiplyByShifts returns zero if more than limit additions and subtractions
// are needed. It writes x with digits of 1, 0 and -1, as few as can be not 0.
func (l *Legalizer) multiplyByShifts(a ir.Value, x int64, limit int) ir.Value {
	mask := ir.Mask(l.typeOf(a).Bits())
	halved := uint64(x >> 1)
	sum := uint64(x) + halved
	plus, minus := sum&(sum^halved)&mask, halved&(sum^halved)&mask
	if x == 3<<bits.TrailingZeros64(uint64(x)) {
		plus, minus = uint64(x)&mask, 0
	}
	digits := plus | minus
	if steps := bits.OnesCount64(digits) - pick(plus == 0, 0, 1); steps > limit && x != -1 {
		return 0
	}
	if plus == 0 {
		return l.negate(l.hornerSum(a, minus, 0))
	}
	// A top digit of -1 is taken last, to save a negation.
	top := uint64(1) << (bits.Len64(plus) - 1)
	v := l.hornerSum(a, plus, minus&(top-1))
	if above := minus &^ (top - 1); above != 0 {
		v = l.binary(ir.Sub, v, l.hornerSum(a, above, 0))
	}
	return v
}

// hornerSum returns a times plus, less a times minus. Plus has the highest bit.
func (l *Legalizer) hornerSum(a ir.Value, plus, minus uint64) ir.Value {
	at := bits.Len64(plus) - 1
	v := a
	for digits := (plus | minus) &^ (1 << at); digits != 0; digits &^= 1 << at {
		next := bits.Len64(digits) - 1
		v = l.binary(pick(plus>>next&1 != 0, ir.Add, ir.Sub), l.with(ir.Shl, v, at-next), a)
		at = next
	}
	return l.with(ir.Shl, v, at)
}

// fitsHalf reports whether the values are known to be extensions of their lower halves.
func (l *Legalizer) fitsHalf(signed bool, values ...ir.Value) bool {
	for _, v := range values {
		t := l.typeOf(v)
		switch {
		case t == double(l.caps.Word):
			words := l.split(v)
			if !pick(signed, l.isSignOf(words[1], words[0]), l.isZero(words[1])) {
				return false
			}
		case t > l.caps.Word || t == ir.I8:
			return false
		case signed && l.f.SignedWidth(v) > t.Bits()/2, !signed && l.f.PossibleBits(v)>>(t.Bits()/2) != 0:
			return false
		}
	}
	return true
}

// multiplyHalves uses a widening multiplication, if there is one and the operands fit it.
func (l *Legalizer) multiplyHalves(a, b ir.Value) ir.Value {
	t := l.typeOf(a)
	for _, op := range [...]ir.Op{ir.UMulWide, ir.SMulWide} {
		if l.fitsHalf(op == ir.SMulWide, a, b) && l.has(op, half(t), t) {
			return l.put(ir.Inst{Op: op, Type: t, A: l.convert(ir.Trunc, a, half(t)), B: l.convert(ir.Trunc, b, half(t))})
		}
	}
	return 0
}

// mulHigh returns the upper half of a product, shifted right.
func (l *Legalizer) mulHigh(signed bool, a, b ir.Value, shift int) ir.Value {
	t, down := l.typeOf(a), pick(signed, ir.AShr, ir.LShr)
	if high := (ir.Inst{Op: pick(signed, ir.SMulHigh, ir.UMulHigh), Type: t, A: a, B: b}); l.native(&high) {
		return l.with(down, l.put(high), shift)
	}
	if 2*t.Bits() > maxBits {
		return l.refuse(pick(signed, ir.SMulOverflow, ir.UMulOverflow), t)
	}
	wide, op := max(l.container(double(t)), l.caps.MinInt), pick(signed, ir.SExt, ir.ZExt)
	product := l.binary(ir.Mul, l.convert(op, a, wide), l.convert(op, b, wide))
	return l.convert(ir.Trunc, l.with(down, product, t.Bits()+shift), t)
}

// hasMulHigh reports whether the upper half of a product of two t needs no call.
func (l *Legalizer) hasMulHigh(signed bool, t ir.Type) bool {
	return l.has(pick(signed, ir.SMulHigh, ir.UMulHigh), t, t) || l.widerWith(ir.Mul, t) != ir.Void ||
		l.has(pick(signed, ir.SMulWide, ir.UMulWide), t, double(t))
}

func (l *Legalizer) multiplyWide(in ir.Inst) ir.Value {
	t, word := in.Type, l.caps.Word
	a, b := l.split(in.A), l.split(in.B)
	if len(a) == 2 {
		switch {
		case !l.has(ir.UMulHigh, word, word):
			return l.call("__mul"+mode(t)+"3", t, in.A, in.B)
		case l.fitsHalf(true, in.A, in.B) && l.has(ir.SMulHigh, word, word):
			return l.bundle(t, l.binary(ir.Mul, a[0], b[0]), l.binary(ir.SMulHigh, a[0], b[0]))
		}
	}
	if len(a) > maxUnrolledWords && slices.ContainsFunc(b[1:], func(v ir.Value) bool { return !l.isZero(v) }) {
		return l.multiplyInLoop(in.A, in.B)
	}
	zero := l.f.Const(word, 0)
	product := l.collect(len(a), func(int) ir.Value { return zero })
	for j, factor := range b {
		if l.isZero(factor) {
			continue
		}
		n := len(a) - j
		lows := l.collect(n, func(i int) ir.Value { return l.binary(ir.Mul, a[i], factor) })
		highs := l.collect(n-1, func(i int) ir.Value { return l.binary(ir.UMulHigh, a[i], factor) })
		copy(product[j:], l.addWords(ir.Add, product[j:], lows))
		copy(product[j+1:], l.addWords(ir.Add, product[j+1:], highs))
	}
	return l.bundle(t, product...)
}

func (l *Legalizer) multiplyInLoop(a, b ir.Value) ir.Value {
	t, size := l.typeOf(a), l.caps.Word.Bits()
	state := []ir.Value{l.like(a, 0), b}
	l.repeatTimes(t.Bits()/size, state, func(state []ir.Value) {
		row := l.binary(ir.Mul, a, l.with(ir.LShr, state[1], t.Bits()-size))
		state[0] = l.binary(ir.Add, l.with(ir.Shl, state[0], size), row)
		state[1] = l.with(ir.Shl, state[1], size)
	})
	return state[0]
}
