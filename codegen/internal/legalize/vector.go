package legalize

import "github.com/cmodelgen/cmodel/codegen/internal/ir"

// takesVector is takes, for an instruction that gives a vector or takes one apart.
func (l *Legalizer) takesVector(in *ir.Inst) bool {
	if !l.isLegal(in.Type) {
		return false
	}
	switch in.Op {
	case ir.Load:
		return l.takesAccess(in, in.Type)
	case ir.BuildVector, ir.Result:
		return true
	case ir.Select:
		return l.typeOf(in.A) == ir.I1
	case ir.Bitcast:
		return l.isLegal(l.typeOf(in.A)) && l.typeOf(in.A) != in.Type
	case ir.ExtractLane:
		return l.isLegal(l.typeOf(in.A)) && l.f.Insts[in.A].Op != ir.BuildVector && l.isLaneOf(in.A, in.B)
	case ir.InsertLane:
		return l.isLaneOf(in.A, in.C)
	case ir.VAArg:
		return false
	}
	return l.native(in)
}

func (l *Legalizer) isLaneOf(vector, index ir.Value) bool {
	in := &l.f.Insts[index]
	return in.Op == ir.Const && l.isRegisterInt(in.Type) && in.Uint() < uint64(l.typeOf(vector).Lanes())
}

// lane returns lane i of v.
func (l *Legalizer) lane(v ir.Value, i int) ir.Value {
	switch in := l.f.Insts[v]; {
	case in.Op == ir.Undef:
		return l.f.Undef(in.Type.Elem())
	case in.Op == ir.BuildVector || in.Op == bundleOp:
		return l.f.Args(&in)[i]
	default:
		return l.put(ir.Inst{Op: ir.ExtractLane, Type: in.Type.Elem(), A: v, B: l.f.Const(ir.I32, int64(i))})
	}
}

// lanes returns all the lanes of a vector, or the two halves of a DoubleDouble.
func (l *Legalizer) lanes(v ir.Value) []ir.Value {
	if !l.isLegal(l.typeOf(v)) {
		return l.split(v)
	}
	return l.collect(l.typeOf(v).Lanes(), func(i int) ir.Value { return l.lane(v, i) })
}

// fromLanes is the reverse of lanes.
func (l *Legalizer) fromLanes(t ir.Type, lanes []ir.Value) ir.Value {
	if !l.isLegal(t) {
		return l.bundle(t, lanes...)
	}
	return l.put(l.f.WithArgs(ir.Inst{Op: ir.BuildVector, Type: t}, lanes...))
}

// vectorOf returns the vector of type t whose i'th lane is lane(i).
func (l *Legalizer) vectorOf(t ir.Type, lane func(i int) ir.Value) ir.Value {
	return l.fromLanes(t, l.collect(t.Lanes(), lane))
}

func (l *Legalizer) splat(t ir.Type, v ir.Value) ir.Value {
	return l.vectorOf(t, func(int) ir.Value { return v })
}

// withLanes cuts v short, or pads it, to the length of t.
func (l *Legalizer) withLanes(v ir.Value, t ir.Type) ir.Value {
	return l.vectorOf(t, func(i int) ir.Value {
		if i >= l.typeOf(v).Lanes() {
			return l.f.Undef(t.Elem())
		}
		return l.lane(v, i)
	})
}

// lowerVector computes in lane by lane.
func (l *Legalizer) lowerVector(in ir.Inst) ir.Value {
	return l.vectorOf(in.Type, func(i int) ir.Value {
		scalar := in
		scalar.Type = in.Type.Elem()
		for _, operand := range (&[...]*ir.Value{&scalar.A, &scalar.B, &scalar.C})[:in.Op.Arity()] {
			*operand = l.lane(*operand, i)
		}
		return l.emit(scalar)
	})
}

func (l *Legalizer) lowerLaneOp(in ir.Inst) ir.Value {
	switch in.Op {
	case ir.BuildVector:
		return l.fromLanes(in.Type, l.f.Args(&in))
	case ir.ExtractLane:
		return l.extractLane(in.A, in.B)
	case ir.InsertLane:
		index := l.resize(ir.ZExt, in.C, ir.I32)
		return l.vectorOf(in.Type, func(i int) ir.Value { return l.choose(l.is(index, ir.EQ, i), in.B, l.lane(in.A, i)) })
	case ir.Shuffle:
		args := l.f.Args(&in)
		n := l.typeOf(args[0]).Lanes()
		return l.vectorOf(in.Type, func(i int) ir.Value {
			index, ok := l.lowConstant(args[2+i])
			if !ok || index >= uint64(2*n) {
				return l.f.Undef(in.Type.Elem())
			}
			return l.lane(args[int(index)/n], int(index)%n)
		})
	}
	total := in.B
	for _, lane := range l.lanes(in.A) {
		if total != 0 {
			lane = l.binary(ir.Op(in.Aux), total, lane)
		}
		total = lane
	}
	return total
}

func (l *Legalizer) extractLane(v, index ir.Value) ir.Value {
	t := l.typeOf(v)
	index = l.resize(ir.ZExt, index, l.f.Pointer)
	if i, ok := l.lowConstant(index); ok {
		return l.lane(v, int(min(i, uint64(t.Lanes()-1))))
	}
	if size := t.Elem().Bytes(); t.Elem().Bits() == 8*size && isPowerOfTwo(size) && t.Lanes() > 2 {
		slot := l.newSlot(t)
		l.store(slot, v)
		offset := l.with(ir.Mul, l.with(pick(isPowerOfTwo(t.Lanes()), ir.And, ir.UMin), index, t.Lanes()-1), size)
		return l.load(t.Elem(), place{address: l.binary(ir.Add, slot.address, offset), align: min(size, slot.align)})
	}
	found := l.lane(v, 0)
	for i := 1; i < t.Lanes(); i++ {
		found = l.choose(l.is(index, ir.EQ, i), l.lane(v, i), found)
	}
	return found
}
