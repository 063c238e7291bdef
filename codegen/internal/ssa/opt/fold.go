package opt

// This file holds the algebra. A rule returns a value that exists already, or
// changes the instruction in place; none adds an instruction.

import (
	"math/bits"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// fold returns what v is equal to, or zero if it must still be computed.
func (o *Optimizer) fold(v ir.Value) ir.Value {
	f, in := o.f, *o.inst(v)
	if in.Op.Arity() == 2 && o.inst(in.A).Op == ir.Const {
		if in.Op.IsCommutative() {
			in.A, in.B = in.B, in.A
		} else if in.Op == ir.ICmp {
			in.A, in.B, in.Aux = in.B, in.A, uint8(ir.Cond(in.Aux).Swapped())
		}
	}
	same := f.Evaluate(&in)
	if same == 0 {
		same = o.simplify(&in)
	}
	if same == 0 {
		same = f.Identity(&in)
	}
	*o.inst(v) = in
	return same
}

func (o *Optimizer) simplify(in *ir.Inst) ir.Value {
	if in.Op == ir.Bitcast {
		if inner := o.inst(in.A); inner.Op == ir.Bitcast && o.inst(inner.A).Type == in.Type {
			return inner.A
		}
	}
	if in.Op == ir.Select {
		return o.foldSelect(in)
	}
	if !isSmallInt(in.Type) {
		return 0
	}
	switch in.Op {
	case ir.Add, ir.Sub:
		return o.foldSum(in)
	case ir.Mul:
		if c := o.inst(in.B); c.Op == ir.Const && bits.OnesCount64(c.Uint()) == 1 {
			in.Op, in.B, in.Flags = ir.Shl, o.f.Const(in.Type, int64(bits.TrailingZeros64(c.Uint()))), in.Flags&ir.NoUnsignedWrap
			return o.foldShift(in)
		}
	case ir.And, ir.Or, ir.Xor:
		return o.foldLogic(in)
	case ir.Shl, ir.LShr, ir.AShr:
		return o.foldShift(in)
	case ir.ICmp:
		return o.foldCompare(in)
	case ir.Trunc:
		return o.foldTrunc(in)
	case ir.ZExt, ir.SExt, ir.AnyExt:
		return o.foldExtension(in)
	}
	return 0
}

func isSmallInt(t ir.Type) bool { return t >= ir.I1 && t <= ir.I64 }

func (o *Optimizer) isInt(v ir.Value, x int64) bool {
	in := o.inst(v)
	return in.Op == ir.Const && in.Int() == x
}

// withConstant returns the operands of v if it applies op to a value and a constant.
func (o *Optimizer) withConstant(v ir.Value, op ir.Op) (x ir.Value, c int64, ok bool) {
	in := o.inst(v)
	if in.Op != op {
		return 0, 0, false
	}
	c, ok = o.f.IntValue(in.B)
	return in.A, c, ok
}

func (o *Optimizer) foldSum(in *ir.Inst) ir.Value {
	f, t := o.f, in.Type
	c, isConst := f.IntValue(in.B)
	if !isConst {
		if in.Op == ir.Sub && in.A == in.B {
			return f.Const(t, 0)
		}
		if negation := o.inst(in.B); negation.Op == ir.Sub && o.isInt(negation.A, 0) {
			in.Op, in.B, in.Flags = ir.Add+ir.Sub-in.Op, negation.B, 0
		}
		return 0
	}
	if in.Op == ir.Sub {
		// Only the least number has no negative.
		if in.Flags &= ir.NoSignedWrap; c == wholeRange(t).low {
			in.Flags = 0
		}
		c = -c
		in.Op, in.B = ir.Add, f.Const(t, c)
	}
	if base := *o.inst(in.A); base.Op == ir.Addr {
		return f.Addr(base.Target(), base.Int()+c)
	}
	// Reaching past the step of a loop variable would keep its old value alive.
	if x, first, ok := o.withConstant(in.A, ir.Add); ok && (o.inst(x).Op != ir.Phi || first+c == 0) {
		in.A, in.B, in.Flags = x, f.Const(t, first+c), 0
	}
	return 0
}

func (o *Optimizer) foldLogic(in *ir.Inst) ir.Value {
	f, t := o.f, in.Type
	if in.A == in.B {
		if in.Op == ir.Xor {
			return f.Const(t, 0)
		}
		return in.A
	}
	c, isConst := f.IntValue(in.B)
	if !isConst {
		return 0
	}
	if x, first, ok := o.withConstant(in.A, in.Op); ok {
		in.A, in.B, in.Flags = x, f.Evaluate(&ir.Inst{Op: in.Op, Type: t, A: f.Const(t, first), B: in.B}), 0
		c = o.inst(in.B).Int()
	}
	switch inner := *o.inst(in.A); {
	case in.Op == ir.And:
		if possible := f.PossibleBits(in.A); possible&^uint64(c) == 0 {
			return in.A
		} else if possible&uint64(c) == 0 {
			return f.Const(t, 0)
		}
	case in.Op == ir.Xor && c == -1 && inner.Op == ir.ICmp:
		inner.Pos = in.Pos
		*in = inner
		in.Aux = uint8(ir.Cond(inner.Aux).Not())
	case in.Op == ir.Xor && c == -1 && inner.Op == ir.FCmp:
		inner.Pos = in.Pos
		*in = inner
		in.Aux = uint8(ir.FloatCond(inner.Aux).Not())
	}
	return 0
}

func (o *Optimizer) foldShift(in *ir.Inst) ir.Value {
	f, t := o.f, in.Type
	count, isConst := f.IntValue(in.B)
	width := int64(t.Bits())
	if !isConst || count < 0 || count >= width {
		return 0
	}
	if x, first, ok := o.withConstant(in.A, in.Op); ok && first >= 0 && first < width-count {
		in.A, in.B, in.Flags = x, f.Const(t, first+count), 0
	} else if x, first, ok := o.withConstant(in.A, ir.LShr); ok && in.Op == ir.Shl && first == count {
		in.Op, in.A, in.B, in.Flags = ir.And, x, f.Const(t, -1<<count), 0
	} else if x, first, ok := o.withConstant(in.A, ir.AShr); ok && in.Op == ir.Shl && first == count {
		if o.inst(in.A).Flags&ir.Exact != 0 {
			return x
		}
		in.Op, in.A, in.B, in.Flags = ir.And, x, f.Const(t, -1<<count), 0
	}
	return 0
}

func (o *Optimizer) foldSelect(in *ir.Inst) ir.Value {
	switch {
	case in.B == in.C || o.isInt(in.A, -1):
		return in.B
	case o.isInt(in.A, 0):
		return in.C
	case in.Type == ir.I1 && o.isInt(in.C, 0):
		in.Op, in.C = ir.And, 0
	case in.Type == ir.I1 && o.isInt(in.B, -1):
		in.Op, in.B, in.C = ir.Or, in.C, 0
	case isSmallInt(in.Type) && o.isInt(in.B, 1) && o.isInt(in.C, 0):
		in.Op, in.B, in.C = ir.ZExt, 0, 0
	}
	return 0
}

func (o *Optimizer) foldCompare(in *ir.Inst) ir.Value {
	f, cond := o.f, ir.Cond(in.Aux)
	if in.A == in.B {
		return o.truth(cond.Holds(0, 0))
	}
	c, isConst := f.IntValue(in.B)
	inner := *o.inst(in.A)
	if !isConst || inner.Op != ir.ZExt && inner.Op != ir.SExt {
		return 0
	}
	narrow := o.inst(inner.A).Type
	switch {
	case narrow == ir.I1 && inner.Op == ir.ZExt:
		ifSet, ifClear := cond.Holds(1, c), cond.Holds(0, c)
		if ifSet == ifClear {
			return o.truth(ifSet)
		} else if ifSet {
			return inner.A
		}
		*in = ir.Inst{Op: ir.Xor, Type: ir.I1, A: inner.A, B: o.truth(true), Pos: in.Pos}
		return o.foldLogic(in)
	case narrow < o.caps.MinInt || narrow.Bits()&(narrow.Bits()-1) != 0:
	case inner.Op == ir.SExt && c == ir.SignExtend(c, narrow.Bits()):
		in.A, in.B = inner.A, f.Const(narrow, c)
	case inner.Op == ir.ZExt && uint64(c)>>narrow.Bits() == 0:
		in.A, in.B, in.Aux = inner.A, f.Const(narrow, c), uint8(cond.Unsigned())
	}
	return 0
}

func (o *Optimizer) foldTrunc(in *ir.Inst) ir.Value {
	inner := o.inst(in.A)
	if !inner.Op.Is(ir.Resize) {
		return 0
	}
	switch source := o.inst(inner.A).Type; {
	case source == in.Type:
		return inner.A
	case source < in.Type:
		in.Op = inner.Op
	}
	in.A, in.Flags = inner.A, 0
	return 0
}

func (o *Optimizer) foldExtension(in *ir.Inst) ir.Value {
	f, inner := o.f, o.inst(in.A)
	switch narrow := inner.Type.Bits(); {
	case inner.Op == ir.ZExt, inner.Op == ir.SExt && in.Op != ir.ZExt, inner.Op == in.Op:
		in.Op, in.A = inner.Op, inner.A
	case inner.Op != ir.Trunc || o.inst(inner.A).Type != in.Type:
	case in.Op == ir.AnyExt, in.Op == ir.ZExt && f.PossibleBits(inner.A)>>narrow == 0,
		in.Op == ir.SExt && f.SignedWidth(inner.A) <= narrow:
		return inner.A
	}
	return 0
}
