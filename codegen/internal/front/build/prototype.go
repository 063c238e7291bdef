package build

// This file tells the calling conventions what the IR shows of C's types.

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/front/meaning"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

const (
	// gccVariadicsVendor, in a triple, says that va_arg is that of cmodel_va_arg.h.
	gccVariadicsVendor = "-cmodel-"
	// takesStructMark is in the name of a variable that the header leaves where it fetches a structure.
	takesStructMark = "__cmodel_takes_struct"
)

// describeObject fills in the part that is the address of a ByVal or StructRet object.
func (m *Module) describeObject(part *ir.Part, attrs *ParamAttrs) {
	t := attrs.Pointee
	if t == nil || !t.sized || t.size > math.MaxInt32 {
		return
	}
	part.Size, part.Align = uint32(t.size), cmp.Or(attrs.StackAlign, attrs.Align, t.align.abi)
	if t.Kind == Float || t.Kind == Int {
		part.Flags |= ir.OfNumber
	}
	if attrs.Literal && m.isComplex(t) {
		part.Flags |= ir.OfComplex
	}
	if t.Kind != Array && t.isCompact() {
		part.Flags |= ir.Compact
	}
	if t.holdsDouble {
		part.Flags |= ir.HoldsDouble
	}
	if t.endsInEmptyArray() {
		part.Flags |= ir.Flexible
	}
}

// endsInEmptyArray looks behind the padding that clang spells out.
func (t *Type) endsInEmptyArray() bool {
	if t.Kind != Struct {
		return t.Kind == Array && t.Len == 0
	}
	return slices.ContainsFunc(t.Fields[max(len(t.Fields)-2, 0):], (*Type).endsInEmptyArray) &&
		!slices.ContainsFunc(t.Fields, (*Type).isMendedArray)
}

// isMendedArray knows what cmodel-cc leaves of a flexible array, once it has had clang pass the structure as gcc does.
func (t *Type) isMendedArray() bool {
	return t.Kind == Array && t.Len == 0 && t.Elem.Kind == Struct && t.Elem.size == 0 && t.Elem.endsInEmptyArray()
}

// isComplex reports whether a struct that has no name is clang's for a complex
// number. In C++, two words are rather a pointer to a member function.
func (m *Module) isComplex(t *Type) bool {
	if t.Kind != Struct || t.Packed || t.Len != 2 || t.Fields[0] != t.Fields[1] {
		return false
	}
	half := t.Fields[0]
	return (half.Kind == Float || half.Kind == Int) && bits.OnesCount64(half.size) == 1 &&
		(half != m.intPtr || !m.mangles)
}

// isCompact reports whether gcc gives t the mode of a number: it and all within
// it have the size of one. An empty array at the end is taken to be flexible.
func (t *Type) isCompact() bool {
	const largest = 8
	switch {
	case t.size > largest || bits.OnesCount64(t.size) != 1:
		return false
	case t.Kind == Array:
		return t.Elem.isCompact()
	}
	for i, field := range t.Fields {
		flexible := field.Kind == Array && i == len(t.Fields)-1
		if (field.size != 0 || flexible) && field.IsAggregate() && !field.isCompact() {
			return false
		}
	}
	return true
}

// notePrototype remembers what a global says of the module's conventions.
func (m *Module) notePrototype(g *Global) {
	m.mangles = m.mangles || ir.IsMangled(g.Name)
	if g.Form == Function && g.binding != isa.Local && g.binding != isa.Private {
		m.functions = append(m.functions, g)
	}
}

// prototypes implements [ir.Module.Prototypes].
func (m *Module) prototypes(yield func(*ir.Prototype) bool) {
	var p ir.Prototype
	for _, g := range m.functions {
		s := &p.Signature
		p.Symbol, p.LongDouble = g.target, g.Attrs.has(meaning.LongDouble)
		s.Params, s.Results, s.Variadic = s.Params[:0], s.Results[:0], g.Type.Variadic
		for i, t := range g.Type.Fields {
			s.Params = m.appendOutline(s.Params, t, &g.Params[i])
		}
		if s.Results = m.appendOutline(s.Results, g.Type.Elem, &g.Result); !yield(&p) {
			return
		}
	}
}

// appendOutline is [Builder.addParts] for a type that need not be supported.
func (m *Module) appendOutline(parts []ir.Part, t *Type, attrs *ParamAttrs) []ir.Part {
	if t.ssa == 0 && (!t.sized || t.isBulky()) {
		return parts
	}
	flags := attrs.flags
	if t.Kind == Array {
		flags |= ir.InArray
	}
	t.leaves(0, func(leaf *Type, _ uint64) {
		parts = append(parts, ir.Part{Type: leaf.ssa, Source: leaf.ssa, Flags: flags})
	})
	if t.Kind == Pointer {
		m.describeObject(&parts[len(parts)-1], attrs)
	}
	return parts
}
