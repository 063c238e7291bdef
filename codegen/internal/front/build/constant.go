package build

// This file makes the constants that are not floats.

import (
	"math/big"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

func requireInt(t *Type) {
	if t.Kind != Int {
		Fail("an integer constant cannot have the type %v", t)
	}
}

// Int returns x as an integer of type t.
func (b *Builder) Int(t *Type, x int64) Value {
	requireInt(t)
	return Value{t, b.f.Const(t.ssa, x)}
}

// BigInt returns x as an integer of type t.
func (b *Builder) BigInt(t *Type, x *big.Int) Value {
	if x.IsInt64() {
		return b.Int(t, x.Int64())
	}
	requireInt(t)
	return Value{t, b.bigConst(t.ssa, x)}
}

func (b *Builder) bigConst(t ir.Type, x *big.Int) ir.Value {
	words := make([]uint64, (t.Bits()+63)/64)
	rest, word, mask := new(big.Int).Set(x), new(big.Int), new(big.Int).SetUint64(ir.Mask(64))
	for i := range words {
		words[i] = word.And(rest, mask).Uint64()
		rest.Rsh(rest, 64)
	}
	if len(words) == 1 {
		return b.f.Const(t, int64(words[0]))
	}
	return b.f.WideConst(t, words)
}

// Null returns the null pointer.
func (b *Builder) Null() Value { return Value{b.m.Ptr, b.offset(0)} }

func (b *Builder) offset(x int64) ir.Value { return b.f.Const(b.f.Pointer, x) }

// Zero returns the value of type t whose bits are all zero.
func (b *Builder) Zero(t *Type) Value {
	if t.isBulky() {
		return Value{Type: t}
	}
	return b.mapLeaves(t, func(leaf *Type, _ uint64) ir.Value { return b.constant(leaf.ssa, 0) })
}

// Undef returns any value of type t.
func (b *Builder) Undef(t *Type) Value {
	if t.isBulky() {
		return b.Zero(t)
	}
	return b.mapLeaves(t, func(leaf *Type, _ uint64) ir.Value { return b.f.Undef(leaf.ssa) })
}

// constant returns x in each lane of t.
func (b *Builder) constant(t ir.Type, x int64) ir.Value { return b.spread(t, b.f.Const(t.Elem(), x)) }

// spread returns the scalar v in each lane of t, if v is not a vector already.
func (b *Builder) spread(t ir.Type, v ir.Value) ir.Value {
	if !t.IsVector() || b.typeOf(v).IsVector() {
		return v
	}
	return b.vector(slices.Repeat([]ir.Value{v}, t.Lanes()))
}

func (b *Builder) vector(lanes []ir.Value) ir.Value {
	b.grow(len(lanes))
	return b.emit(b.f.WithArgs(ir.Inst{Op: ir.BuildVector, Type: ir.Vector(b.typeOf(lanes[0]), len(lanes))}, lanes...))
}

// Splat returns the vector of type t that has x in each lane.
func (b *Builder) Splat(t *Type, x Value) Value {
	if t.Kind != Vector {
		Fail("splat gives a vector, not %v", t)
	}
	RequireType(x, t.Elem, "the element")
	return Value{t, b.spread(t.ssa, x.id)}
}

// CheckLength refuses a constant of type t that has n members, if that is wrong.
func CheckLength(t *Type, n uint64) {
	if t.Kind != Vector && !t.IsAggregate() {
		Fail("a constant of the type %v has no elements", t)
	}
	if n != t.Len {
		Fail("%v has %d elements, but the constant has %d", t, t.Len, n)
	}
}

// Compose returns the vector, array or struct of type t that has the given members.
func (b *Builder) Compose(t *Type, members []Value) Value {
	CheckLength(t, uint64(len(members)))
	t.requireValues()
	b.values = b.values[:0]
	for i, member := range members {
		wanted, _ := t.Member(uint64(i))
		RequireType(member, wanted, "an element")
		b.values = b.appendParts(b.values, member)
	}
	if t.Kind == Vector {
		return Value{t, b.vector(b.values)}
	}
	return b.fromParts(t, b.values)
}

// CheckString refuses a string constant of n bytes unless t is its type.
func (m *Module) CheckString(t *Type, n int) {
	if t.Kind != Array || t.Elem != m.I8 || t.Len != uint64(n) {
		Fail("the string has the type [%d x i8], not %v", n, t)
	}
}

// String returns the array of type t that has the given bytes.
func (b *Builder) String(t *Type, text []byte) Value {
	b.m.CheckString(t, len(text))
	return b.mapLeaves(t, func(_ *Type, i uint64) ir.Value { return b.f.Const(ir.I8, int64(text[i])) })
}

// Address returns the address of g.
func (b *Builder) Address(g *Global) Value {
	if b.m.annotating {
		b.m.annotated = append(b.m.annotated, g)
	}
	switch {
	case g.intrinsic != nil:
		Fail("the intrinsic @%s has no address", g.Name)
	case g.target == 0:
		// Only annotations point at these.
		return b.Null()
	case g.ThreadLocal && b.fn != nil:
		return Value{b.m.Ptr, b.emit(ir.Inst{Op: ir.ThreadAddr, Type: b.f.Pointer, A: ir.Value(g.target)})}
	}
	return b.LabelAddress(g.target)
}

// LabelAddress returns the address of a symbol from [Module.NewLabel].
func (b *Builder) LabelAddress(label isa.Target) Value { return Value{b.m.Ptr, b.f.Addr(label, 0)} }
