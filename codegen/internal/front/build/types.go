package build

// This file makes types, and lays them out.

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// Types makes the types of one module. It is safe for concurrent use.
type Types struct {
	Void, I1, I8, I16, I32, I64, Ptr, Float, Double *Type

	layout layout
	// intPtr is the integer as wide as a pointer.
	intPtr *Type
	words  map[string]*Type

	mu       sync.Mutex
	interned map[typeKey]*Type
}

type typeKey struct {
	kind   Kind
	flag   bool
	elem   *Type
	length uint64
	// text is a name, or the numbers of the fields' types.
	text string
}

func (ts *Types) init(l layout) {
	ts.layout, ts.interned = l, map[typeKey]*Type{}
	ts.I1, ts.I8, ts.I16, ts.I32, ts.I64 = ts.newInt(1), ts.newInt(8), ts.newInt(16), ts.newInt(32), ts.newInt(64)
	ts.intPtr = ts.Int(uint64(l.pointerBits))
	ts.Void = ts.intern(typeKey{kind: Void}, func(t *Type) { t.name = "void" })
	ts.Ptr = ts.intern(typeKey{kind: Pointer}, func(t *Type) {
		t.setScalar("ptr", ts.intPtr.ssa, l.pointerBits, l.pointer)
	})
	ts.words = map[string]*Type{"void": ts.Void, "ptr": ts.Ptr}
	for _, f := range []struct {
		name  string
		ssa   ir.Type
		width int
	}{
		{"half", ir.F16, 16}, {"float", ir.F32, 32}, {"double", ir.F64, 64}, {"fp128", ir.F128, 128},
		{"ppc_fp128", ir.DoubleDouble, 128}, {"bfloat", 0, 16}, {"x86_fp80", ir.F80, 80},
	} {
		ts.words[f.name] = ts.intern(typeKey{kind: Float, text: f.name}, func(t *Type) {
			t.setScalar(f.name, f.ssa, f.width, listedOrNatural(l.floats, f.width))
		})
	}
	ts.Float, ts.Double = ts.words["float"], ts.words["double"]
	for _, name := range []string{"label", "metadata", "token", "opaque", "x86_mmx", "x86_amx"} {
		ts.words[name] = ts.intern(typeKey{kind: Opaque, text: name}, func(t *Type) { t.name = name })
	}
}

func (ts *Types) intern(key typeKey, fill func(*Type)) *Type {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	t := ts.interned[key]
	if t == nil {
		t = &Type{Kind: key.kind, Elem: key.elem, Len: key.length, id: uint32(len(ts.interned))}
		fill(t)
		CheckNesting(t.depth)
		ts.interned[key] = t
	}
	return t
}

func (t *Type) setScalar(name string, ssa ir.Type, width int, align alignment) {
	t.name, t.ssa, t.align, t.sized, t.parts = name, ssa, align, true, 1
	t.size, t.holdsDouble = ir.AlignUp(uint64(width+7)/8, uint64(align.abi)), ssa.Elem() == ir.F64
	if ssa == 0 {
		t.unsupported = t
	}
}

// Word returns the type that LLVM spells with one word, integers aside, or nil.
func (ts *Types) Word(name string) *Type { return ts.words[name] }

// Int returns the integer type of the given width.
func (ts *Types) Int(width uint64) *Type {
	switch width {
	case 1:
		return ts.I1
	case 8:
		return ts.I8
	case 16:
		return ts.I16
	case 32:
		return ts.I32
	case 64:
		return ts.I64
	}
	if width == 0 || width > maxIntBits {
		Fail("an integer must have from 1 to %d bits, not %d", maxIntBits, width)
	}
	return ts.newInt(int(width))
}

func (ts *Types) newInt(width int) *Type {
	return ts.intern(typeKey{kind: Int, length: uint64(width)}, func(t *Type) {
		t.Len = 0
		t.setScalar(fmt.Sprint("i", width), ir.Int(width), width, ts.layout.intAlignment(width))
	})
}

// RefuseScalable refuses a vector whose length is known only at run time.
func RefuseScalable() {
	Fail("scalable vectors are not supported: add +nosve to -march or -mcpu")
}

// Vector returns the type of a vector of n scalars.
func (ts *Types) Vector(n uint64, elem *Type) *Type {
	if elem.Kind != Int && elem.Kind != Float && elem.Kind != Pointer {
		Fail("a vector cannot hold %v", elem)
	}
	if n == 0 || n > maxLanes {
		Fail("a vector must have from 1 to %d elements, not %d", maxLanes, n)
	}
	if n*elem.size > maxValueSize {
		Fail("a vector may take at most %d bytes", maxValueSize)
	}
	return ts.intern(typeKey{kind: Vector, elem: elem, length: n}, func(t *Type) {
		ssa, width := ir.Void, int(8*elem.size*n)
		if elem.ssa != 0 {
			ssa = ir.Vector(elem.ssa, int(n))
			width = ssa.Bits()
		}
		t.setScalar("", ssa, width, listedOrNatural(ts.layout.vectors, width))
	})
}

// shapedLike returns elem, as a vector if t is one.
func (ts *Types) shapedLike(t, elem *Type) *Type {
	if t.Kind == Vector {
		return ts.Vector(t.Len, elem)
	}
	return elem
}

// Array returns the type of an array of n elements.
func (ts *Types) Array(n uint64, elem *Type) *Type {
	if elem.Kind == Void || elem.Kind == Func {
		Fail("an array cannot hold %v", elem)
	}
	if n > maxObjectSize/max(elem.size, 1) {
		failTooLarge()
	}
	return ts.intern(typeKey{kind: Array, elem: elem, length: n}, func(t *Type) {
		t.sized, t.size, t.align = elem.sized, n*elem.size, elem.align
		t.parts = int(min(n*uint64(elem.parts), maxParts+1))
		t.unsupported, t.depth, t.holdsDouble = elem.unsupported, elem.depth+1, elem.holdsDouble
		if t.holdsArray, t.buffer = true, elem.buffer; elem.size == 1 || elem.Kind == Array &&
			elem.buffer == elem.size {
			t.buffer = t.size
		}
	})
}

func failTooLarge() { Fail("a type may take at most 2^48 bytes") }

// Struct returns the type of a struct. It does not keep fields.
func (ts *Types) Struct(fields []*Type, packed bool) *Type {
	return ts.intern(typeKey{kind: Struct, flag: packed, length: uint64(len(fields)), text: fieldsKey(fields)}, func(t *Type) {
		t.Fields, t.Packed, t.sized = slices.Clone(fields), packed, true
		t.offsets, t.firstParts = make([]uint64, len(fields)), make([]int, len(fields))
		align := uint32(1)
		for i, field := range fields {
			if field.Kind == Void || field.Kind == Func {
				Fail("a struct cannot hold %v", field)
			}
			if !packed && field.sized {
				t.size, align = ir.AlignUp(t.size, uint64(field.align.abi)), max(align, field.align.abi)
			}
			t.offsets[i], t.firstParts[i] = t.size, t.parts
			if t.size += field.size; t.size > maxObjectSize {
				failTooLarge()
			}
			t.parts = min(t.parts+field.parts, maxParts+1)
			t.sized, t.depth = t.sized && field.sized, max(t.depth, field.depth+1)
			t.holdsDouble = t.holdsDouble || field.holdsDouble
			t.holdsArray, t.buffer = t.holdsArray || field.holdsArray, max(t.buffer, field.buffer)
			if field.unsupported != nil {
				t.unsupported = field.unsupported
			}
		}
		t.align = alignment{align, max(align, ts.layout.aggregate.preferred)}
		if !packed {
			t.align.abi = max(align, ts.layout.aggregate.abi)
		}
		t.size = ir.AlignUp(t.size, uint64(t.align.abi))
	})
}

// Func returns the type of a function. It does not keep params.
func (ts *Types) Func(result *Type, params []*Type, variadic bool) *Type {
	return ts.intern(typeKey{kind: Func, flag: variadic, elem: result, text: fieldsKey(params)}, func(t *Type) {
		t.Fields, t.Variadic, t.depth = slices.Clone(params), variadic, result.depth+1
		for _, param := range params {
			t.depth = max(t.depth, param.depth+1)
		}
	})
}

func fieldsKey(fields []*Type) string {
	key := make([]byte, 0, 64)
	for _, field := range fields {
		key = binary.AppendUvarint(key, uint64(field.id))
	}
	return string(key)
}
