package legalize

// This file computes vectors: in registers where the CPU can, else lane by lane.

import (
	"math"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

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
		return l.typeOf(in.A) == ir.I1 || l.native(in)
	case ir.Bitcast:
		return l.isLegal(l.typeOf(in.A)) && l.typeOf(in.A) != in.Type
	case ir.InsertLane:
		return l.isLaneOf(in.A, in.C) && !l.awaitsLane(in.A, in.C)
	case ir.Mul:
		if _, narrow := l.narrowFactors(in); narrow != ir.Void {
			return false
		}
	case ir.ExtractLane, ir.Shuffle, ir.VAArg:
		return false
	}
	return l.native(in)
}

func (l *Legalizer) isLaneOf(vector, index ir.Value) bool {
	in := &l.f.Insts[index]
	return in.Op == ir.Const && l.isRegisterInt(in.Type) && in.Uint() < uint64(l.typeOf(vector).Lanes())
}

// awaitsLane reports whether a vector is being built from scalars, and still lacks the given one.
func (l *Legalizer) awaitsLane(vector, index ir.Value) bool {
	in := &l.f.Insts[vector]
	return in.Op == ir.Undef || in.Op == ir.BuildVector && l.f.Insts[l.f.Args(in)[l.f.Insts[index].Int()]].Op == ir.Undef
}

// hasInLanes reports whether the CPU has op from lanes like those of from, to those of to.
func (l *Legalizer) hasInLanes(op ir.Op, from, to ir.Type) bool {
	n := max(longVector/max(from.Elem().Bits(), to.Elem().Bits()), 1)
	return l.has(op, ir.Vector(from.Elem(), n), ir.Vector(to.Elem(), n))
}

// mapOperands returns in with each operand changed, to give a t.
func mapOperands(in ir.Inst, t ir.Type, change func(ir.Value) ir.Value) ir.Inst {
	operands := [...]ir.Value{in.A, in.B, in.C}
	for i := range in.Op.Arity() {
		operands[i] = change(operands[i])
	}
	in.Type, in.A, in.B, in.C = t, operands[0], operands[1], operands[2]
	return in
}

func (l *Legalizer) lowerVector(in ir.Inst) ir.Value {
	t, from := in.Type, l.typeOf(in.A)
	var v ir.Value
	if l.isMask(t) || l.isMask(from) {
		v = l.lowerMasks(in)
	} else if l.inRegisters(t) && l.inRegisters(from) && t.Lanes() > 1 {
		v = l.lowerInRegisters(in)
	}
	if v != 0 {
		if in.Op == ir.ZExt || in.Op == ir.SExt {
			l.noteExtension(v, &in)
		}
		return v
	}
	return l.vectorOf(t, func(i int) ir.Value {
		return l.emit(mapOperands(in, t.Elem(), func(v ir.Value) ir.Value { return l.lane(v, i) }))
	})
}

// lowerInRegisters returns zero if in must be computed lane by lane.
func (l *Legalizer) lowerInRegisters(in ir.Inst) ir.Value {
	t, from, n := in.Type, l.typeOf(in.A), in.Type.Lanes()
	if v := l.inSteps(in); v != 0 {
		return v
	}
	if in.Op != ir.Bitcast && !l.hasInLanes(in.Op, from, t) {
		return 0
	}
	onLanes := func(start, n int) ir.Value {
		return l.emit(mapOperands(in, ir.Vector(t.Elem(), n), func(v ir.Value) ir.Value { return l.slice(v, start, n) }))
	}
	switch {
	case in.Op == ir.Trunc && l.isLegal(t) && l.isLong(from):
		halves := l.split(in.A)
		return l.permute(t, l.fromBits(halves[0], t), l.fromBits(halves[1], t), func(i int) int { return 2*i + pick(l.bigEndian, 1, 0) })
	case l.isLong(t) || l.isLong(from):
		first := floorPowerOfTwo(n - 1)
		low, high := onLanes(0, first), onLanes(first, n-first)
		if 2*first != n {
			high = l.slice(high, 0, first)
		}
		return l.permute(t, low, high, func(i int) int { return i })
	case !l.isLegal(t) || !l.isLegal(from):
		return l.slice(onLanes(0, max(l.padded(t).Lanes(), l.padded(from).Lanes())), 0, n)
	}
	return 0
}

// inSteps writes in with operations that vector units have, or returns zero.
func (l *Legalizer) inSteps(in ir.Inst) ir.Value {
	t, from := in.Type, l.typeOf(in.A)
	wide, narrow := t.Elem().Bits(), from.Elem().Bits()
	through := func(first, second ir.Op, bits int) ir.Value {
		return l.convert(second, l.convert(first, in.A, ir.Vector(ir.Int(bits), t.Lanes())), t)
	}
	switch op := in.Op; {
	case op == ir.Mul:
		return l.multiplyNarrow(&in)
	case (op == ir.ZExt || op == ir.SExt) && wide > 2*narrow:
		return through(op, op, 2*narrow)
	case op == ir.Trunc && narrow > 2*wide:
		return through(op, op, narrow/2)
	case (op == ir.SIToFP && narrow == 32 || op == ir.FPToSI && wide == 32) && l.hasInLanes(op, from, t):
	case op == ir.UIToFP && narrow == 32 && wide >= 32 && !l.hasInLanes(op, ir.Int(wide), t):
		return l.unsignedLanesToFloats(in.A, t)
	case (op == ir.SIToFP || op == ir.UIToFP) && wide > narrow:
		// Once extended, the lanes suit a signed conversion.
		via := pick(narrow < 32 && l.hasInLanes(ir.SIToFP, ir.I32, t), 32, wide)
		return through(pick(op == ir.SIToFP, ir.SExt, ir.ZExt), ir.SIToFP, via)
	case (op == ir.FPToSI || op == ir.FPToUI) && wide < narrow:
		return through(pick(wide < 32, ir.FPToSI, op), ir.Trunc, narrow)
	case op.Is(ir.Extreme) && !l.hasInLanes(op, t, t):
		wins := l.emit(ir.Inst{Op: ir.ICmp, Aux: uint8(extremes[op-ir.SMin]), Type: ir.Vector(ir.I1, t.Lanes()), A: in.A, B: in.B})
		return l.choose(wins, in.A, in.B)
	case op == ir.FunnelLeft || op == ir.FunnelRight:
		if count, ok := l.splatConstant(in.C); ok && count%uint64(wide) != 0 {
			up := int(pick(op == ir.FunnelLeft, count, -count) % uint64(wide))
			by := func(n int) ir.Value { return l.splat(t, l.f.Const(t.Elem(), int64(n))) }
			return l.binary(ir.Or, l.binary(ir.Shl, in.A, by(up)), l.binary(ir.LShr, in.B, by(wide-up)))
		}
	}
	return 0
}

// unsignedLanesToFloats converts lanes of 32 bits.
func (l *Legalizer) unsignedLanesToFloats(v ir.Value, t ir.Type) ir.Value {
	constant := func(t ir.Type, bits uint64) ir.Value { return l.splat(t, l.f.Const(t.Elem(), int64(bits))) }
	if t.Elem() == ir.F64 {
		// They become the lowest digits of a number whose unit is one.
		words, power := ir.Vector(ir.I64, t.Lanes()), math.Float64bits(1<<52)
		biased := l.fromBits(l.binary(ir.Or, l.convert(ir.ZExt, v, words), constant(words, power)), t)
		return l.unary(ir.FAbs, l.binary(ir.FSub, biased, constant(t, power)))
	}
	from := l.typeOf(v)
	high := l.convert(ir.SIToFP, l.binary(ir.LShr, v, constant(from, 16)), t)
	low := l.convert(ir.SIToFP, l.binary(ir.And, v, constant(from, math.MaxUint16)), t)
	return l.binary(ir.FAdd, l.binary(ir.FMul, high, constant(t, uint64(math.Float32bits(1<<16)))), low)
}

func (l *Legalizer) splatConstant(v ir.Value) (uint64, bool) {
	first, _ := l.locate(v, 0)
	for i := range l.typeOf(v).Lanes() {
		if lane, _ := l.locate(v, i); lane != first || !l.isConst(lane) {
			return 0, false
		}
	}
	return l.f.Insts[first].Uint(), true
}

// castInRegisters is a Bitcast that need not leave the vector registers, or zero.
func (l *Legalizer) castInRegisters(v ir.Value, to ir.Type) ir.Value {
	from := l.typeOf(v)
	if l.isLong(from) && l.isLong(to) {
		piece, _ := l.layout(to)
		return l.build(to, func(i int) ir.Value { return l.fromBits(l.split(v)[i], piece) })
	}
	// A very short vector is the first lane of one of integers.
	integer := sameSize(to)
	if to.Bits() >= shortVector || !l.fitsLane(integer) {
		return 0
	}
	whole := ir.Vector(integer, shortVector/to.Bits())
	switch {
	case from == integer && l.inRegisters(to):
		return l.bundle(to, l.fromBits(l.carrier(l.splat(ir.Vector(integer, 1), v)), l.padded(to)))
	case to == integer && l.inRegisters(from):
		return l.lane(l.fromBits(l.carrier(v), whole), 0)
	}
	return 0
}
