package build

// This file builds loads, stores and the arithmetic of addresses.

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// Access qualifies an access to memory.
type Access struct {
	// Align is zero for the usual alignment of the type.
	Align uint32
	Flags ir.Flags
}

// alignAt returns the alignment of an address that lies offset past one aligned to align.
func alignAt(align uint32, offset uint64) uint32 {
	return 1 << bits.TrailingZeros64(uint64(align)|offset)
}

// displace returns address + offset.
func (b *Builder) displace(address ir.Value, offset uint64) ir.Value {
	switch in := &b.f.Insts[address]; {
	case offset == 0:
		return address
	case in.Op == ir.Addr:
		return b.f.Addr(in.Target(), in.Int()+int64(offset))
	default:
		t := in.Type
		return b.op(ir.Add, t, address, b.constant(t, int64(offset)))
	}
}

func (b *Builder) checkAccess(t *Type, address Value, a *Access) {
	RequireType(address, b.m.Ptr, "the address")
	t.requireSize()
	if a.Flags&ir.Atomic != 0 {
		if width := t.ssa.Bits(); width < 8 || width&(width-1) != 0 {
			Fail("an atomic access cannot have the type %v", t)
		}
		a.Align = cmp.Or(a.Align, uint32(t.ssa.Bytes()))
	}
	a.Align = cmp.Or(a.Align, t.align.abi)
}

// Load reads a value of type t.
func (b *Builder) Load(t *Type, address Value, a Access) Value {
	b.checkAccess(t, address, &a)
	switch {
	case t.ssa != 0:
		return Value{t, b.emit(ir.Inst{Op: ir.Load, Aux: ir.Log2(a.Align), Flags: a.Flags, Type: t.ssa, A: address.id})}
	case t.isBulky():
		b.m.requireFits(t.size)
		held := b.f.NewSlot(int64(t.size), int64(t.align.abi))
		b.moveBlock(ir.MemCopy, held, address.id, t, a)
		return Value{t, held}
	}
	return b.mapLeaves(t, func(leaf *Type, offset uint64) ir.Value {
		at, align := b.displace(address.id, offset), ir.Log2(alignAt(a.Align, offset))
		return b.emit(ir.Inst{Op: ir.Load, Aux: align, Flags: a.Flags, Type: leaf.ssa, A: at})
	})
}

func (b *Builder) moveBlock(op ir.Op, to, from ir.Value, t *Type, a Access) {
	b.emit(ir.Inst{Op: op, Aux: ir.Log2(min(a.Align, t.align.abi)), Flags: a.Flags, A: to, B: from, C: b.offset(int64(t.size))})
}

// Store writes x.
func (b *Builder) Store(x, address Value, a Access) Value {
	const fewParts = 16
	t := x.Type
	b.checkAccess(t, address, &a)
	switch {
	case t.ssa != 0:
		b.emit(ir.Inst{Op: ir.Store, Aux: ir.Log2(a.Align), Flags: a.Flags, A: address.id, B: x.id})
	case t.isBulky() && x.id != 0:
		b.moveBlock(ir.MemCopy, address.id, x.id, t, a)
	case t.isBulky(), t.parts > fewParts && a.Flags == 0 && !slices.ContainsFunc(b.partsOf(x), b.mayBeNonZero):
		b.moveBlock(ir.MemSet, address.id, b.f.Const(ir.I8, 0), t, a)
	default:
		b.grow(t.parts)
		parts := b.partsOf(x)
		t.leaves(0, func(_ *Type, offset uint64) {
			at, align := b.displace(address.id, offset), ir.Log2(alignAt(a.Align, offset))
			b.emit(ir.Inst{Op: ir.Store, Aux: align, Flags: a.Flags, A: at, B: parts[0]})
			parts = parts[1:]
		})
	}
	return b.void()
}

func (b *Builder) mayBeNonZero(v ir.Value) bool {
	x, ok := b.f.IntValue(v)
	return !ok || x != 0
}

// ElementAddress is getelementptr: it steps from base, which points at t, by indices.
func (b *Builder) ElementAddress(t *Type, base Value, indices []Value) Value {
	if base.Type.scalar() != b.m.Ptr {
		Fail("the address has the type %v, not ptr", base.Type)
	}
	result := base.Type
	for _, index := range indices {
		if index.Type.scalar().Kind != Int {
			Fail("an index has the type %v, and must be an integer", index.Type)
		}
		if index.Type.Kind == Vector {
			if result.Kind == Vector && result.Len != index.Type.Len {
				Fail("the vectors differ in length")
			}
			result = b.m.Vector(index.Type.Len, b.m.Ptr)
		}
	}
	t.requireSize()
	address, offset := b.spread(result.ssa, base.id), uint64(0)
	for i, index := range indices {
		n, known := b.uniformInt(index.id)
		switch {
		case i == 0:
		case t.Kind == Struct:
			if !known {
				Fail("the index of a struct's field must be a constant")
			}
			field, at := t.Member(uint64(n))
			t, offset = field, offset+at
			continue
		case t.Kind == Array || t.Kind == Vector:
			t = t.Elem
		default:
			Fail("there are too many indices: %v has no elements", t)
		}
		if known {
			offset += uint64(n) * t.size
		} else if t.size != 0 {
			step := b.spread(result.ssa, b.scale(index.id, t.size))
			address = b.fold(ir.Inst{Op: ir.Add, Flags: ir.InObject, Type: result.ssa, A: address, B: step})
		}
	}
	// The constant comes last, where an addressing mode can take it.
	return Value{result, b.displace(address, offset)}
}

// uniformInt returns the number that v is, or has in all its lanes.
func (b *Builder) uniformInt(v ir.Value) (x int64, ok bool) {
	if in := &b.f.Insts[v]; in.Op == ir.BuildVector {
		if lanes := b.f.Args(in); slices.Min(lanes) == slices.Max(lanes) {
			v = lanes[0]
		}
	}
	return b.f.IntValue(v)
}

// scale returns the signed index times size, as wide as a pointer.
func (b *Builder) scale(index ir.Value, size uint64) ir.Value {
	t := ir.Vector(b.f.Pointer, b.typeOf(index).Lanes())
	index = b.resize(ir.SExt, t, index)
	switch shift := bits.TrailingZeros64(size); {
	case size == 1:
		return index
	case size == 1<<shift && shift < b.f.Pointer.Bits():
		return b.op(ir.Shl, t, index, b.constant(t, int64(shift)))
	}
	return b.op(ir.Mul, t, index, b.constant(t, int64(size)))
}

// VAArg takes the next variadic argument from list.
func (b *Builder) VAArg(list Value, t *Type) Value {
	RequireType(list, b.m.Ptr, "the argument list")
	if t.requireValues(); t.IsAggregate() {
		Fail("va_arg of an array or a struct is not supported")
	}
	b.refuseWin64List("va_arg")
	return Value{t, b.emit(ir.Inst{Op: ir.VAArg, Type: t.ssa, A: list.id})}
}
