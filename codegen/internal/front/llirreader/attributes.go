package llirreader

// This file reads attributes, conventions and the flags of instructions.

import (
	"fmt"
	"strings"

	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/front/meaning"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// keyword returns the word that an attribute starts with.
func keyword(attr fmt.Stringer) string {
	switch attr.(type) {
	case llir.Byval:
		return "byval"
	case llir.SRet:
		return "sret"
	case llir.ElementType:
		return "elementtype"
	case llir.ByRef:
		return "byref"
	case llir.InAlloca:
		return "inalloca"
	case llir.Preallocated:
		return "preallocated"
	}
	word, _, _ := strings.Cut(attr.String(), "(")
	word, _, _ = strings.Cut(word, " ")
	return word
}

func paramAttrs[T fmt.Stringer](w *walker, attrs []T) (a build.ParamAttrs) {
	for _, attr := range attrs {
		requireNative(w, attr, "an attribute")
		word := keyword(attr)
		switch attr := fmt.Stringer(attr).(type) {
		case llir.AttrString, llir.AttrPair:
			continue
		case llir.Align:
			a.Align = build.KnownAlignment(uint64(attr))
		case llir.AlignStack:
			a.StackAlign = build.Alignment(uint64(attr))
		case llir.Byval:
			a.Pointee, a.Literal = w.typ(attr.Typ), attr.Typ.Name() == ""
		case llir.SRet:
			if attr.Typ != nil {
				a.Pointee, a.Literal = w.typ(attr.Typ), attr.Typ.Name() == ""
			}
		case llir.ElementType:
			a.Pointee = w.typ(attr.Typ)
		}
		row := meaning.Keyword(word, meaning.OnParameter)
		if row == nil {
			build.Fail("the parameter attribute %s is not supported", word)
		}
		a.Add(row)
	}
	return a
}

// funcAttrs adds attrs to a, and returns the alignment if it is among them.
func (w *walker) funcAttrs(a *build.FuncAttrs, attrs []llir.FuncAttribute) (align llir.Align) {
	for _, attr := range attrs {
		requireNative(w, attr, "an attribute")
		switch attr := attr.(type) {
		case *llir.AttrGroupDef:
			w.descend()
			align = max(align, w.funcAttrs(a, attr.FuncAttrs))
			w.depth--
		case llir.Align:
			align = attr
		case llir.AttrString:
			a.AddString(string(attr), "")
		case llir.AllocSize:
			if a.AddAllocSize(uint64(attr.ElemSizeIndex)); attr.NElemsIndex >= 0 {
				a.AddAllocSize(uint64(attr.NElemsIndex))
			}
		case llir.AttrPair:
			a.AddString(attr.Key, attr.Value)
		default:
			word := keyword(attr)
			row := meaning.Keyword(word, meaning.OnFunction)
			if row == nil {
				row = meaning.Unknown(word)
			}
			a.Add(row)
		}
	}
	return align
}

func convention(a *build.FuncAttrs, cc enum.CallingConv) {
	if cc != enum.CallingConvNone && !a.SetConvention(cc.String()) {
		a.SetConvention(fmt.Sprintf("cc%d", cc))
	}
}

func alignment(align llir.Align) uint32 {
	if align == 0 {
		return 0
	}
	return build.Alignment(uint64(align))
}

func flagsOf[T fmt.Stringer](words []T) (all ir.Flags) {
	for _, word := range words {
		flags, _ := build.Flag(word.String())
		all |= flags
	}
	return all
}

func flagIf(set bool, flag ir.Flags) ir.Flags {
	if set {
		return flag
	}
	return 0
}

func access(align llir.Align, volatile, atomic bool, orderings ...enum.AtomicOrdering) build.Access {
	a := build.Access{Flags: flagIf(volatile, ir.Volatile)}
	if align != 0 {
		a.Align = build.KnownAlignment(uint64(align))
	}
	for _, ordering := range orderings {
		a.Flags |= build.Ordering(ordering.String())
	}
	if atomic && a.Flags&ir.Atomic == 0 {
		build.Fail("an atomic instruction needs an ordering")
	}
	return a
}
