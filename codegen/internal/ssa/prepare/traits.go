package prepare

// This file notes the functions whose convention the linker must check.

import (
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/object/calltab"
	"github.com/cmodelgen/cmodel/isa"
)

// traits returns those of a signature that FollowConvention has not seen yet.
func (c *Convention) traits(m *ir.Module, name string, s *ir.Signature) (t calltab.Traits) {
	for i := range s.Params {
		part := &s.Params[i]
		if t |= c.partTraits(part, false); c.ClangTakesAddress && isUnnamedStruct(*part) {
			t |= either(m.GCCVariadics, calltab.PassesValue, calltab.PassesAddress)
		}
	}
	for i := range s.Results {
		t |= c.partTraits(&s.Results[i], true)
	}
	if len(s.Results) == 2 && c.packedResult(s.Results) != ir.Void {
		t |= calltab.Complex
	}
	if t&calltab.RegisterResult != 0 && ir.IsMangled(name) && s.Params[c.resultObject(s)].Flags&ir.OfNumber == 0 {
		t |= calltab.ClassResult
	}
	return t
}

func either(first bool, a, b calltab.Traits) calltab.Traits {
	if first {
		return a
	}
	return b
}

func (c *Convention) partTraits(part *ir.Part, isResult bool) (t calltab.Traits) {
	if part.Source.Elem() == ir.F64 || part.Flags&ir.HoldsDouble != 0 {
		t = c.Unlike & calltab.Double
	}
	switch {
	case part.Source == ir.DoubleDouble:
		t |= c.Unlike & calltab.DoubleDouble
	case isResult && (part.Source == ir.F32 || part.Source == ir.F64):
		t |= c.Unlike & calltab.FloatResult
	case part.Flags&ir.StructRet != 0 && c.passing(part, true) == AsWritten:
		t |= c.Unlike & calltab.AddressedResult
	}
	if part.Flags&ir.Flexible != 0 && part.Size > 0 && part.Size <= c.FlexibleInRegisters {
		t |= calltab.Flexible
	}
	switch {
	case c.passing(part, isResult) == AsWritten:
		compact := *part
		if compact.Flags |= ir.Compact; part.Flags&ir.StructRet != 0 && c.passing(&compact, true) != AsWritten {
			t |= calltab.MemoryResult
		}
	case part.Type.IsVector():
		t |= calltab.Vector
	case part.Flags&ir.OfComplex != 0:
		t |= calltab.Complex
	default:
		t |= calltab.RegisterResult
	}
	return t
}

// NotePrototypes adds to table the functions that the module declares or defines.
func (c *Convention) NotePrototypes(m *ir.Module, table calltab.Table) {
	for function := range m.Prototypes {
		sym := &m.Symbols[function.Symbol.Index()]
		t := c.traits(m, sym.Name, &function.Signature)
		if function.LongDouble {
			t |= c.Unlike & calltab.LongDouble
		}
		switch {
		case !c.ClangTakesAddress || !sym.Defined || !function.Signature.Variadic:
		case !m.GCCVariadics:
			t |= calltab.TakesAddress
		case m.TakesUnnamedStruct:
			t |= calltab.TakesValue
		}
		if t != 0 {
			table[sym.Name] |= t
		}
	}
}

// NoteCalls adds to table what the calls of a function show beyond the
// prototypes: their unnamed arguments, and the routines that the compiler brings in.
func (p *Preparer) NoteCalls(m *ir.Module, f *ir.Func, c *Convention, table calltab.Table) {
	p.f = f
	notable := func(s ir.Signature) bool { return c.traits(m, "", &s) != 0 }
	if len(f.Externs) == 0 && !slices.ContainsFunc(f.Signatures, func(s ir.Signature) bool { return s.Variadic }) ||
		!slices.ContainsFunc(f.Signatures, notable) {
		return
	}
	for _, block := range f.Blocks {
		for _, v := range block.Insts {
			if in := &f.Insts[v]; in.Op == ir.Call {
				p.noteCall(m, in, c, table)
			}
		}
	}
}

func (p *Preparer) noteCall(m *ir.Module, call *ir.Inst, c *Convention, table calltab.Table) {
	var name string
	switch callee := p.callee(call); {
	case callee.Kind() == isa.ExternTarget && !strings.HasPrefix(p.f.Externs[callee.Index()], "__"):
		// The names of libgcc's helpers tell the sizes of their types.
		name = p.f.Externs[callee.Index()]
	case callee.Kind() == isa.SymbolTarget && m.Symbols[callee.Index()].Binding < isa.Local:
		name = m.Symbols[callee.Index()].Name
	default:
		return
	}
	if t := c.traits(m, name, &p.f.Signatures[call.C]); t != 0 {
		table[name] |= t
	}
}
