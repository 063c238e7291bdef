package opt

// This file holds the algebra that may add instructions, or needs to know the guards.

import (
	"math"
	"math/bits"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// rewrite returns a better way to compute v, or zero.
func (o *Optimizer) rewrite(v ir.Value) ir.Value {
	in := *o.inst(v)
	switch {
	case in.Op == ir.Select:
		return o.rewriteSelect(&in)
	case in.Op.Is(ir.FloatBinary|ir.FloatConversion) || in.Op == ir.FNeg:
		return o.evaluateFloat(&in)
	case !isSmallInt(in.Type) || in.Op.Arity() == 0 || !isSmallInt(o.inst(in.A).Type):
		return 0
	}
	switch in.Op {
	case ir.Add:
		return o.rewriteSum(v)
	case ir.Sub:
		if sum := o.inst(in.A); sum.Op == ir.Add && sum.A == in.B {
			return sum.B
		} else if sum.Op == ir.Add && sum.B == in.B {
			return sum.A
		}
	case ir.SDiv, ir.SRem, ir.UDiv, ir.URem:
		return o.rewriteDivision(&in)
	case ir.And, ir.Or, ir.Xor:
		return o.rewriteLogic(&in)
	case ir.LShr:
		return o.rewriteShift(&in)
	case ir.ICmp:
		return o.rewriteCompare(&in)
	case ir.Trunc:
		return o.rewriteTrunc(&in)
	case ir.SExt:
		inner := *o.inst(in.A)
		if x, c, ok := o.withConstant(in.A, ir.Add); ok && inner.Flags&ir.NoSignedWrap != 0 && isOffsetSize(c) {
			wide := o.emit(ir.SExt, in.Type, x, 0)
			return o.emitInst(ir.Inst{Op: ir.Add, Flags: ir.NoSignedWrap, Type: in.Type, A: wide, B: o.f.Const(in.Type, c)})
		}
	}
	return 0
}

// isOffsetSize reports whether c is small enough for an addressing mode to take.
func isOffsetSize(c int64) bool { return c > -32 && c < 256 }

// rewriteSum moves a constant to the end of an address, and notes a sum that cannot wrap.
func (o *Optimizer) rewriteSum(v ir.Value) ir.Value {
	in := *o.inst(v)
	if in.Flags&ir.InObject == 0 {
		if o.inst(in.B).Op == ir.Const && in.Flags&ir.NoSignedWrap == 0 {
			if _, fits := o.rangeOf(in.A, 2).plus(o.rangeOf(in.B, 0), wholeRange(in.Type)); fits {
				o.inst(v).Flags |= ir.NoSignedWrap
			}
		}
		return 0
	}
	if x, c, ok := o.withConstant(in.B, ir.Add); ok && isOffsetSize(c) {
		in.B = x
		return o.emit(ir.Add, in.Type, o.emitInst(in), o.f.Const(in.Type, c))
	}
	if scaled := *o.inst(in.B); (scaled.Op == ir.Shl || scaled.Op == ir.Mul) && o.inst(scaled.B).Op == ir.Const {
		if x, c, ok := o.withConstant(scaled.A, ir.Add); ok && isOffsetSize(c) {
			in.B = o.emit(scaled.Op, in.Type, x, scaled.B)
			return o.emit(ir.Add, in.Type, o.emitInst(in), o.emit(scaled.Op, in.Type, o.f.Const(in.Type, c), scaled.B))
		}
	}
	if x, c, ok := o.withConstant(in.A, ir.Add); ok && o.inst(in.B).Op != ir.Const {
		in.A = x
		return o.emit(ir.Add, in.Type, o.emitInst(in), o.f.Const(in.Type, c))
	}
	return 0
}

func (o *Optimizer) rewriteDivision(in *ir.Inst) ir.Value {
	t, divisor := in.Type, *o.inst(in.B)
	switch power := divisor.Op == ir.Const && bits.OnesCount64(divisor.Uint()) == 1; {
	case in.Op == ir.UDiv && power:
		return o.emit(ir.LShr, t, in.A, o.f.Const(t, int64(ir.Log2(divisor.Uint()))))
	case in.Op == ir.URem && power:
		return o.emit(ir.And, t, in.A, o.f.Const(t, divisor.Int()-1))
	case in.Op == ir.UDiv || in.Op == ir.URem || !o.isNonNegative(in.B) || !o.isNonNegative(in.A):
		return 0
	case in.Op == ir.SDiv:
		return o.emit(ir.UDiv, t, in.A, in.B)
	}
	return o.emit(ir.URem, t, in.A, in.B)
}

func (o *Optimizer) rewriteLogic(in *ir.Inst) ir.Value {
	if in.Type == ir.I1 {
		if a, b := o.guarded(in.A), o.guarded(in.B); a != in.A || b != in.B {
			return o.emit(in.Op, ir.I1, a, b)
		}
	}
	a, b := *o.inst(in.A), *o.inst(in.B)
	if a.Op == ir.ZExt && o.inst(a.A).Type == ir.I1 {
		switch {
		case b.Op == ir.ZExt && o.inst(b.A).Type == ir.I1:
			return o.emit(ir.ZExt, in.Type, o.emit(in.Op, ir.I1, a.A, b.A), 0)
		case o.isInt(in.B, 1):
			return o.emit(ir.ZExt, in.Type, o.emit(in.Op, ir.I1, a.A, o.truth(true)), 0)
		}
	}
	if in.Op == ir.And && b.Op == ir.Const {
		if x := o.within(in.A, b.Uint()); x != in.A {
			return o.emit(ir.And, in.Type, x, in.B)
		}
	}
	return 0
}

// within returns a value that agrees with v in the given bits, without the fields that lie outside them.
func (o *Optimizer) within(v ir.Value, wanted uint64) ir.Value {
	const maxFields = 8
	for range maxFields {
		switch in := o.inst(v); {
		case in.Op == ir.Or && o.f.PossibleBits(in.A)&wanted == 0:
			v = in.B
		case in.Op == ir.Or && o.f.PossibleBits(in.B)&wanted == 0,
			in.Op == ir.And && o.inst(in.B).Op == ir.Const && wanted&^o.inst(in.B).Uint() == 0:
			v = in.A
		default:
			return v
		}
	}
	return v
}

// rewriteShift takes a field back out of the integer that it was packed into.
func (o *Optimizer) rewriteShift(in *ir.Inst) ir.Value {
	count, t := o.inst(in.B).Uint(), in.Type
	if o.inst(in.B).Op != ir.Const || count >= uint64(t.Bits()) {
		return 0
	}
	if x := o.within(in.A, ir.Mask(t.Bits())>>count<<count); x != in.A {
		return o.emit(ir.LShr, t, x, in.B)
	}
	if x, first, ok := o.withConstant(in.A, ir.Shl); ok && uint64(first) == count {
		return o.emit(ir.And, t, x, o.f.Const(t, int64(ir.Mask(t.Bits())>>count)))
	}
	return 0
}

// rewriteTrunc undoes C's promotions, and unpacks fields.
func (o *Optimizer) rewriteTrunc(in *ir.Inst) ir.Value {
	t := in.Type
	if x := o.within(in.A, ir.Mask(t.Bits())); x != in.A {
		return o.emit(ir.Trunc, t, x, 0)
	}
	if t >= ir.I8 && t.Bits()&(t.Bits()-1) == 0 && o.info(in.A).uses <= 1 && o.narrows(in.A, t, 3) {
		inner := *o.inst(in.A)
		return o.emit(inner.Op, t, o.emit(ir.Trunc, t, inner.A, 0), o.emit(ir.Trunc, t, inner.B, 0))
	}
	return 0
}

// narrows reports whether v is arithmetic that saves an extension when it is done as a t.
func (o *Optimizer) narrows(v ir.Value, t ir.Type, depth int) bool {
	in := o.inst(v)
	if in.Op != ir.Add && in.Op != ir.Sub && !in.Op.Is(ir.Logic) || depth == 0 {
		return false
	}
	for _, operand := range [...]ir.Value{in.A, in.B} {
		inner := o.inst(operand)
		if (inner.Op == ir.ZExt || inner.Op == ir.SExt) && o.inst(inner.A).Type == t ||
			o.info(operand).uses <= 1 && o.narrows(operand, t, depth-1) {
			return true
		}
	}
	return false
}

func (o *Optimizer) rewriteCompare(in *ir.Inst) ir.Value {
	cond := ir.Cond(in.Aux)
	if known := o.decide(cond, in.A, in.B); known != 0 {
		return known
	}
	a, b := *o.inst(in.A), *o.inst(in.B)
	if a.Op == b.Op && (a.Op == ir.ZExt || a.Op == ir.SExt) {
		if narrow := o.inst(a.A).Type; narrow == o.inst(b.A).Type && narrow >= o.caps.MinInt {
			if a.Op == ir.ZExt {
				cond = cond.Unsigned()
			}
			return o.compare(cond, a.A, b.A)
		}
	}
	if b.Op != ir.Const {
		return 0
	}
	switch equality := cond.IsEquality(); {
	case a.Type == ir.I1 && equality && (cond == ir.EQ) == (b.Int() != 0):
		return in.A
	case a.Type == ir.I1 && equality:
		return o.emit(ir.Xor, ir.I1, in.A, o.truth(true))
	case a.Op == ir.Select && o.inst(a.B).Op == ir.Const && o.inst(a.C).Op == ir.Const:
		return o.emitInst(ir.Inst{Op: ir.Select, Type: ir.I1, A: a.A, B: o.compare(cond, a.B, in.B), C: o.compare(cond, a.C, in.B)})
	case a.Op == ir.SExt && equality && b.Int() >= 0 && b.Int() <= wholeRange(o.inst(a.A).Type).high:
		// A load extends with zeros for nothing on more CPUs.
		return o.compare(cond, o.emit(ir.ZExt, a.Type, a.A, 0), in.B)
	case !equality || b.Int() != 0:
	case o.isOnly(in.A, ir.Sub), o.isOnly(in.A, ir.Xor):
		return o.compare(cond, a.A, a.B)
	case a.Op == ir.SRem && o.inst(a.B).Op == ir.Const && bits.OnesCount64(o.inst(a.B).Uint()) == 1:
		return o.compare(cond, o.emit(ir.URem, a.Type, a.A, a.B), in.B)
	}
	return 0
}

func (o *Optimizer) rewriteSelect(in *ir.Inst) ir.Value {
	test := *o.inst(in.A)
	switch known := o.guarded(in.A); {
	case known != in.A && o.isInt(known, 0):
		return in.C
	case known != in.A:
		return in.B
	case in.Type == ir.I1 && o.isInt(in.B, 0):
		return o.emit(ir.And, ir.I1, o.emit(ir.Xor, ir.I1, in.A, o.truth(true)), in.C)
	case isSmallInt(in.Type) && test.Type == ir.I1 && o.isInt(in.B, 0) && o.isInt(in.C, 1):
		return o.emit(ir.ZExt, in.Type, o.emit(ir.Xor, ir.I1, in.A, o.truth(true)), 0)
	}
	return 0
}

// evaluateFloat folds arithmetic on single and double constants, unless it gives a NaN, whose bits are the CPU's choice.
func (o *Optimizer) evaluateFloat(in *ir.Inst) ir.Value {
	number := func(v ir.Value) (x float64, ok bool) {
		switch c := o.inst(v); {
		case c.Op == ir.Const && c.Type == ir.F32:
			return float64(math.Float32frombits(uint32(c.Uint()))), true
		case c.Op == ir.Const && c.Type == ir.F64:
			return math.Float64frombits(c.Uint()), true
		}
		return 0, false
	}
	x, isNumber := number(in.A)
	y, both := number(in.B)
	switch both = both && isNumber; {
	case in.Type != ir.F32 && in.Type != ir.F64:
		return 0
	case in.Op == ir.SIToFP && o.inst(in.A).Op == ir.Const && int64(int32(o.inst(in.A).Int())) == o.inst(in.A).Int():
		x = float64(o.inst(in.A).Int())
	case isNumber && (in.Op == ir.FPExt || in.Op == ir.FPTrunc):
	case isNumber && in.Op == ir.FNeg:
		x = -x
	case both && in.Op == ir.FAdd:
		x += y
	case both && in.Op == ir.FSub:
		x -= y
	case both && in.Op == ir.FMul:
		x *= y
	case both && in.Op == ir.FDiv && y != 0:
		x /= y
	default:
		return 0
	}
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0) || in.Type == ir.F32 && math.Abs(x) > math.MaxFloat32:
		return 0
	case in.Type == ir.F32:
		// A double has over twice the digits, so rounding twice does no harm.
		return o.f.Const(ir.F32, int64(math.Float32bits(float32(x))))
	}
	return o.f.Const(ir.F64, int64(math.Float64bits(x)))
}
