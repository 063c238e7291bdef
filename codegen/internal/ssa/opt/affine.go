package opt

// This file describes an address as a function of a loop's counter.

import "github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"

// loop is an innermost loop with one way in and one way round.
type loop struct{ entry, header, latch ir.BlockID }

// counter is a phi that grows by a constant on each trip.
type counter struct {
	phi, first, next ir.Value
	step             int64
}

// term is a value times a number.
type term struct {
	value  ir.Value
	factor int64
}

// progression is the sum of some invariant terms and of a counter's term, which
// is also multiplied by the invariant stride unless that is zero. Any value that
// varies may stand for the counter.
type progression struct {
	counter term
	stride  ir.Value
	terms   [3]term
}

// affine is a progression plus a number.
type affine struct {
	progression
	offset int64
}

func (o *Optimizer) isInvariant(v ir.Value, l loop) bool {
	return o.inst(v).Op.IsConstant() || o.g.Nodes[o.info(v).block].Loop != l.header
}

func (o *Optimizer) counterOf(v ir.Value, l loop) (c counter, ok bool) {
	if in := o.inst(v); in.Op != ir.Phi || o.info(v).block != l.header {
		return c, false
	}
	for _, edge := range o.f.Edges(o.inst(v)) {
		if edge.From == l.entry {
			c.first = edge.Value
		} else {
			c.next = edge.Value
		}
	}
	c.phi, c.step, ok = o.withConstant(c.next, ir.Add)
	return c, ok && c.phi == v
}

// accumulate adds v times factor to a, and reports whether a can describe that.
// All is modulo the width of an address.
func (o *Optimizer) accumulate(a *affine, v ir.Value, factor int64, l loop, depth int) bool {
	in := *o.inst(v)
	switch {
	case in.Op == ir.Const:
		a.offset += in.Int() * factor
		return true
	case in.Op == ir.Addr:
		a.offset += in.Int() * factor
		return a.add(term{o.f.Addr(in.Target(), 0), factor})
	case o.isInvariant(v, l):
		if x, c, ok := o.withConstant(v, ir.Add); ok {
			v, a.offset = x, a.offset+c*factor
		}
		return a.add(term{v, factor})
	case depth == 0:
		return false
	}
	c, isConst := int64(0), false
	if in.Op.Arity() == 2 {
		c, isConst = o.f.IntValue(in.B)
	}
	switch depth--; {
	case in.Op == ir.Add, in.Op == ir.Or && in.Flags&ir.Disjoint != 0:
		return o.accumulate(a, in.A, factor, l, depth) && o.accumulate(a, in.B, factor, l, depth)
	case in.Op == ir.Sub:
		return o.accumulate(a, in.A, factor, l, depth) && o.accumulate(a, in.B, -factor, l, depth)
	case in.Op == ir.Xor && isConst && c == -1:
		a.offset -= factor
		return o.accumulate(a, in.A, -factor, l, depth)
	case in.Op == ir.Shl && isConst && c >= 0:
		return o.accumulate(a, in.A, factor<<c, l, depth)
	case in.Op == ir.Mul && isConst:
		return o.accumulate(a, in.A, factor*c, l, depth)
	case in.Op == ir.Trunc && isSmallInt(o.inst(in.A).Type):
		return o.accumulate(a, in.A, factor, l, depth)
	case a.counter.value != 0:
		return false
	case in.Op == ir.Mul && o.isInvariant(in.A, l):
		v, a.stride = in.B, in.A
	case in.Op == ir.Mul && o.isInvariant(in.B, l):
		v, a.stride = in.A, in.B
	}
	a.counter = term{v, factor}
	return true
}

// add keeps the terms in order, so that equal progressions compare equal.
func (a *affine) add(t term) bool {
	for i := range a.terms {
		if a.terms[i].value < t.value {
			a.terms[i], t = t, a.terms[i]
		}
	}
	return t.value == 0
}
