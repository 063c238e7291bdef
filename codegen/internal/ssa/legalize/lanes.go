package legalize

// This file moves lanes about. On a CPU with vector registers, a long vector is
// several of them, a short one is the start of one, and a vector of i1 is a mask.
// Any other vector is its lanes.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// padded returns the register whose first lanes hold the vector t, or Void.
func (l *Legalizer) padded(t ir.Type) ir.Type {
	if !t.IsVector() || !l.fitsLane(t.Elem()) || t.Bits() > longVector {
		return ir.Void
	}
	return ir.Vector(t.Elem(), pick(t.Bits() > shortVector, longVector, shortVector)/t.Elem().Bits())
}

// isLong reports whether the vector t fills several registers.
func (l *Legalizer) isLong(t ir.Type) bool {
	return t.Bits() > longVector && t.Bits()%longVector == 0 && t.IsVector() && l.fitsLane(t.Elem())
}

// inRegisters reports whether t lies in vector registers, lane for lane.
func (l *Legalizer) inRegisters(t ir.Type) bool { return l.padded(t) != ir.Void || l.isLong(t) }

// locate follows lane i of v to the scalar that it is, or else to a lane of a register.
func (l *Legalizer) locate(v ir.Value, i int) (ir.Value, int) {
	const maxSteps = 24
	for steps := 0; ; steps++ {
		switch in := l.f.Insts[v]; {
		case !in.Type.IsVector() || l.isMask(in.Type):
			return v, i
		case in.Op == ir.Undef:
			return l.f.Undef(in.Type.Elem()), 0
		case in.Op == ir.BuildVector || in.Op == bundleOp:
			pieces := l.f.Args(&in)
			each := max(l.typeOf(pieces[0]).Lanes(), 1)
			v, i = pieces[i/each], i%each
		case in.Op == ir.InsertLane && steps < maxSteps:
			v = pick(l.f.Insts[in.C].Int() == int64(i), in.B, in.A)
		default:
			return v, i
		}
	}
}

// registerOf is locate for a vector that lies in registers, and goes no further than those.
func (l *Legalizer) registerOf(v ir.Value, i int) (ir.Value, int) {
	if l.isLegal(l.typeOf(v)) {
		return v, i
	}
	pieces := l.split(v)
	each := l.typeOf(pieces[0]).Lanes()
	return pieces[i/each], i % each
}

// lane returns lane i of v.
func (l *Legalizer) lane(v ir.Value, i int) ir.Value {
	v, i = l.locate(v, i)
	switch t := l.typeOf(v); {
	case !t.IsVector():
		return v
	case l.isMask(t):
		return l.convert(ir.Trunc, l.lane(l.carrier(v), i), ir.I1)
	default:
		return l.put(ir.Inst{Op: ir.ExtractLane, Type: t.Elem(), A: v, B: l.f.Const(ir.I32, int64(i))})
	}
}

// lanes returns all the lanes of a vector, or the two halves of a DoubleDouble.
func (l *Legalizer) lanes(v ir.Value) []ir.Value {
	if !l.typeOf(v).IsVector() {
		return l.split(v)
	}
	return l.collect(l.typeOf(v).Lanes(), func(i int) ir.Value { return l.lane(v, i) })
}

// fromLanes is the reverse of lanes.
func (l *Legalizer) fromLanes(t ir.Type, lanes []ir.Value) ir.Value {
	if l.isLegal(t) {
		return l.put(l.f.WithArgs(ir.Inst{Op: ir.BuildVector, Type: t}, lanes...))
	}
	piece, _ := l.layout(t)
	if !piece.IsVector() {
		return l.bundle(t, lanes...)
	}
	return l.build(t, func(n int) ir.Value {
		return l.vectorOf(piece, func(i int) ir.Value {
			if i += n * piece.Lanes(); i >= len(lanes) {
				return l.f.Undef(piece.Elem())
			}
			return l.convert(ir.SExt, lanes[i], piece.Elem())
		})
	})
}

// vectorOf returns the vector of type t whose i'th lane is lane(i).
func (l *Legalizer) vectorOf(t ir.Type, lane func(i int) ir.Value) ir.Value {
	return l.fromLanes(t, l.collect(t.Lanes(), lane))
}

func (l *Legalizer) splat(t ir.Type, v ir.Value) ir.Value {
	return l.vectorOf(t, func(int) ir.Value { return v })
}

// permute returns the vector of type t whose i'th lane is lane picks[i] of a and
// b laid end to end. Any other pick leaves it undefined.
func (l *Legalizer) permute(t ir.Type, a, b ir.Value, picks func(i int) int) ir.Value {
	if l.isMask(t) && l.isMask(l.typeOf(a)) {
		lane := l.typeOf(l.carrier(a)).Elem()
		return l.bundle(t, l.permute(ir.Vector(lane, t.Lanes()), l.carrier(a), l.mask(b, lane), picks))
	}
	n := l.typeOf(a).Lanes()
	sources, indexes := l.temp(t.Lanes()), l.temp(t.Lanes())
	var scalars, vectors bool
	for i := range sources {
		sources[i], indexes[i] = l.f.Undef(t.Elem()), 0
		if at := picks(i); at >= 0 && at < 2*n {
			v, index := l.locate(pick(at < n, a, b), at%n)
			if in := &l.f.Insts[v]; in.Op == ir.ExtractLane {
				v, index = in.A, int(l.f.Insts[in.B].Int())
			}
			sources[i], indexes[i] = v, ir.Value(index)
			vectors = vectors || l.typeOf(v).IsVector()
			scalars = scalars || !l.typeOf(v).IsVector() && l.f.Insts[v].Op != ir.Undef
		}
	}
	// Beside a register, scalars are better left in theirs than joined to its lanes one by one.
	for i := 0; scalars && vectors && l.inRegisters(t) && l.inRegisters(l.typeOf(a)) && i < len(sources); i++ {
		if at := picks(i); l.f.Insts[sources[i]].Op != ir.Undef {
			v, index := l.registerOf(pick(at < n, a, b), at%n)
			sources[i], indexes[i] = v, ir.Value(index)
		}
	}
	if l.isLegal(t) || !l.inRegisters(t) {
		return l.gather(t, sources, indexes)
	}
	piece, _ := l.layout(t)
	return l.build(t, func(i int) ir.Value {
		start, end := i*piece.Lanes(), min((i+1)*piece.Lanes(), t.Lanes())
		return l.gather(piece, sources[start:end], indexes[start:end])
	})
}

// gather returns a t that starts with the given lanes of the sources, which are as locate leaves them.
func (l *Legalizer) gather(t ir.Type, sources, indexes []ir.Value) ir.Value {
	f := l.f
	registers, args := l.temp(2)[:0], l.temp(2 + t.Lanes())[:2]
	shuffles, moves := l.isLegal(t), false
	for i := 0; i < t.Lanes() && shuffles; i++ {
		if i >= len(sources) || f.Insts[sources[i]].Op == ir.Undef {
			args = append(args, f.Undef(ir.I32))
			continue
		}
		from := l.typeOf(sources[i])
		if !slices.Contains(registers, sources[i]) {
			if len(registers) == 2 && from == t && l.typeOf(registers[0]) == t {
				return l.gatherInTwoSteps(t, sources, indexes, i)
			}
			shuffles = from.IsVector() && len(registers) < 2 && (len(registers) == 0 || l.typeOf(registers[0]) == from)
			registers = append(registers, sources[i])
		}
		at := slices.Index(registers, sources[i])*from.Lanes() + int(indexes[i])
		args, moves = append(args, f.Const(ir.I32, int64(at))), moves || at != i || from != t
	}
	if shuffles && len(registers) > 0 {
		if !moves {
			return registers[0]
		}
		args[0], args[1] = registers[0], registers[len(registers)-1]
		if shuffle := f.WithArgs(ir.Inst{Op: ir.Shuffle, Type: t}, args...); l.native(&shuffle) {
			return l.put(shuffle)
		}
	}
	return l.vectorOf(t, func(i int) ir.Value {
		if i >= len(sources) {
			return f.Undef(t.Elem())
		}
		return l.lane(sources[i], int(indexes[i]))
	})
}

// gatherInTwoSteps first joins the registers that the lanes before n come from.
func (l *Legalizer) gatherInTwoSteps(t ir.Type, sources, indexes []ir.Value, n int) ir.Value {
	undef := l.f.Undef(t.Elem())
	early := l.collect(len(sources), func(i int) ir.Value { return pick(slices.Contains(sources[:n], sources[i]), sources[i], undef) })
	joined := l.gather(t, early, indexes)
	for i, source := range early {
		if source != undef {
			sources[i], indexes[i] = joined, ir.Value(i)
		}
	}
	return l.gather(t, sources, indexes)
}

// slice returns n lanes of v from start on; those beyond its end are undefined.
func (l *Legalizer) slice(v ir.Value, start, n int) ir.Value {
	t := l.typeOf(v)
	return l.permute(ir.Vector(t.Elem(), n), v, v, func(i int) int { return pick(start+i < t.Lanes(), start+i, -1) })
}

func (l *Legalizer) lowerLaneOp(in ir.Inst) ir.Value {
	switch in.Op {
	case ir.BuildVector:
		return l.fromLanes(in.Type, l.f.Args(&in))
	case ir.ExtractLane:
		return l.extractLane(in.A, in.B)
	case ir.InsertLane:
		return l.insertLane(in.A, in.B, l.resize(ir.ZExt, in.C, ir.I32))
	case ir.Reduce:
		return l.reduce(ir.Op(in.Aux), in.A, in.B)
	}
	args := l.f.Args(&in)
	picks := func(i int) int {
		index, ok := l.lowConstant(args[2+i])
		return pick(ok, int(index), -1)
	}
	if v := l.byFours(in.Type, args[0], args[1], picks); v != 0 {
		return v
	}
	return l.permute(in.Type, args[0], args[1], picks)
}

func (l *Legalizer) insertLane(v, x, index ir.Value) ir.Value {
	t := l.typeOf(v)
	if !l.isLaneOf(v, index) || !l.inRegisters(t) {
		return l.vectorOf(t, func(i int) ir.Value { return l.choose(l.is(index, ir.EQ, i), x, l.lane(v, i)) })
	}
	if at := int(l.f.Insts[index].Int()); l.isLegal(t) {
		return l.vectorOf(t, func(i int) ir.Value { return pick(i == at, x, l.lane(v, i)) })
	}
	pieces, at := l.split(v), int(l.f.Insts[index].Int())
	each := l.typeOf(pieces[0]).Lanes()
	changed := l.ternary(ir.InsertLane, pieces[at/each], x, l.like(index, at%each))
	return l.build(t, func(i int) ir.Value { return pick(i == at/each, changed, pieces[i]) })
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

// reduce folds the lanes of v with op, in order if there is a start.
func (l *Legalizer) reduce(op ir.Op, v, start ir.Value) ir.Value {
	t := l.typeOf(v)
	n := t.Lanes() / 2
	switch whole := (ir.Inst{Op: ir.Reduce, Aux: uint8(op), Type: t.Elem(), A: v}); {
	case start != 0:
	case l.isMask(t) && (op == ir.And || op == ir.Or):
		return l.convert(ir.Trunc, l.reduce(pick(op == ir.And, ir.UMin, ir.UMax), l.carrier(v), 0), ir.I1)
	case l.native(&whole):
		return l.put(whole)
	case t.Kind() == ir.KindInt && n > 1 && isPowerOfTwo(t.Lanes()) && l.inRegisters(t) && l.hasInLanes(op, t, t):
		return l.reduce(op, l.binary(op, l.slice(v, 0, n), l.slice(v, n, n)), 0)
	}
	for _, lane := range l.lanes(v) {
		if start != 0 {
			lane = l.binary(op, start, lane)
		}
		start = lane
	}
	return start
}
