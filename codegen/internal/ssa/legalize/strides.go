package legalize

// This file serves the vectors of interleaved fields that a vectoriser makes of an array of structures.

import "github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"

// isRagged reports whether t is longer than a register, and ends inside one.
func (l *Legalizer) isRagged(t ir.Type) bool {
	return t.IsVector() && l.fitsLane(t.Elem()) && t.Bits() > longVector && !l.isLong(t)
}

// movesRagged reports whether an access may move whole registers, of which the last two overlap.
func (l *Legalizer) movesRagged(t ir.Type, p place) bool {
	return l.isRagged(t) && p.flags&ir.Volatile == 0 && l.isAligned(longVector/8, 1)
}

// loadRagged returns lanes that are extracted from registers, where a shuffle finds them again.
func (l *Legalizer) loadRagged(t ir.Type, p place) ir.Value {
	each := longVector / t.Elem().Bits()
	var register ir.Value
	return l.vectorOf(t, func(i int) ir.Value {
		if start := min(i, t.Lanes()-each); i%each == 0 {
			register = l.slice(l.load(ir.Vector(t.Elem(), each), p.plus(start*t.Elem().Bytes())), i-start, each)
		}
		return l.lane(register, i%each)
	})
}

func (l *Legalizer) storeRagged(p place, v ir.Value) {
	t := l.typeOf(v)
	each := longVector / t.Elem().Bits()
	for i := 0; i < t.Lanes(); i += each {
		n := pick(t.Lanes()-i > each/2, each, each/2)
		start := min(i, t.Lanes()-n)
		l.store(p.plus(start*t.Elem().Bytes()), l.slice(v, start, n))
	}
}

// byFours takes every fourth lane, or interleaves four fields, by doing so twice for two, which
// is one instruction for each register. For any other picks it returns zero.
func (l *Legalizer) byFours(t ir.Type, a, b ir.Value, picks func(i int) int) ir.Value {
	n, field := t.Lanes(), picks(0)
	follows := func(want func(i int) int) bool {
		for i := range n {
			if picks(i) != want(i) {
				return false
			}
		}
		return true
	}
	switch {
	case !l.inRegisters(t) || n < 4 || n > ir.MaxLanes/2 || field < 0 || field >= 4:
	case t.Bits() >= shortVector && follows(func(i int) int { return 4*i + field }):
		halved := l.permute(ir.Vector(t.Elem(), 2*n), a, b, func(i int) int { return 2*i + field%2 })
		return l.permute(t, halved, halved, func(i int) int { return 2*i + field/2 })
	case l.isLong(t) && n%4 == 0 && follows(func(i int) int { return i/4 + i%4*n/4 }):
		pairs := func(i int) int { return i/2 + i%2*n/2 }
		once := l.permute(t, a, b, pairs)
		return l.permute(t, once, once, pairs)
	}
	return 0
}
