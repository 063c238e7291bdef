package llirreader

// This file turns llir's types into the builder's.

import (
	"slices"

	"github.com/llir/llvm/ir/types"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
)

func (w *walker) noteTypeDefs(defs []types.Type) {
	w.typeDefs = make(map[string][]types.Type, len(defs))
	for _, def := range defs {
		if requireNative(w, def, "a type"); def.Name() != "" {
			w.typeDefs[def.Name()] = append(w.typeDefs[def.Name()], def)
		}
	}
}

func (w *walker) typ(t types.Type) *build.Type {
	require(t, "a type")
	switch t := t.(type) {
	case *types.IntType:
		if t.TypeName == "" {
			return w.m.Int(t.BitSize)
		}
	case *types.PointerType:
		if t.TypeName == "" && t.AddrSpace == 0 {
			return w.m.Ptr
		}
	}
	if isForeign(t) {
		// llir has no ptr, so authors write their own.
		if known := w.m.Word(t.String()); known != nil {
			return known
		}
		requireNative(w, t, "a type")
	}
	known := w.types[t]
	if known == nil {
		w.descend()
		known = w.newType(t)
		w.depth--
		w.types[t] = known
	}
	return known
}

func (w *walker) newType(t types.Type) *build.Type {
	if defs := w.typeDefs[t.Name()]; len(defs) > 0 && !slices.Contains(defs, t) {
		// Only its name is printed.
		return w.typ(defs[0])
	}
	word := ""
	switch t := t.(type) {
	case *types.IntType:
		return w.m.Int(t.BitSize)
	case *types.PointerType:
		build.CheckAddressSpace(uint64(t.AddrSpace))
		return w.m.Ptr
	case *types.ArrayType:
		return w.m.Array(t.Len, w.typ(t.ElemType))
	case *types.VectorType:
		if t.Scalable {
			build.RefuseScalable()
		}
		return w.m.Vector(t.Len, w.typ(t.ElemType))
	case *types.FuncType:
		return w.m.Func(w.typ(t.RetType), w.typeList(t.Params), t.Variadic)
	case *types.StructType:
		// A struct is declared opaque so that it can point at itself, and the mark is often left on.
		if !t.Opaque || len(t.Fields) > 0 {
			return w.m.Struct(w.typeList(t.Fields), t.Packed)
		}
		word = "opaque"
	case *types.FloatType:
		word = t.Kind.String()
	default:
		word = t.LLString()
	}
	known := w.m.Word(word)
	if known == nil {
		build.Fail("the type %s is not supported", word)
	}
	return known
}

func (w *walker) typeList(list []types.Type) []*build.Type {
	out := make([]*build.Type, len(list))
	for i, t := range list {
		out[i] = w.typ(t)
	}
	return out
}
