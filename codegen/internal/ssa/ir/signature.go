package ir

// This file describes what functions take and return.

import (
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/isa"
)

// Signature describes the arguments and results of a function or a call, with
// all that a calling convention asks about them.
type Signature struct {
	// Params and Results have one Part for each value passed. An aggregate is
	// its scalars; the legaliser replaces a scalar that fits no register with
	// its pieces, in the order that they have in memory.
	Params, Results []Part
	Variadic        bool
	// TailCC says that calls in tail position must be jumps. The first pass makes plain calls of such.
	TailCC bool
	// Win64 asks for Microsoft's convention for x86-64.
	Win64 bool
}

// Prototype is a function as the module declares it.
type Prototype struct {
	Symbol    isa.Target
	Signature Signature
	// LongDouble says that some double in it is a long double in C.
	LongDouble bool
}

// IsMangled reports whether a symbol's name is one of C++.
func IsMangled(name string) bool { return strings.HasPrefix(name, "_Z") }

// Part is one value passed to or from a function.
type Part struct {
	Type Type
	// Source is the scalar or vector type that the part had before legalising.
	Source Type
	Flags  PartFlags
	// Pieces is, on the first piece of a scalar or vector, the number of
	// pieces that it became, and zero on the others.
	Pieces uint16
	// Size and Align describe the object behind a ByVal or StructRet pointer, or
	// the array that an ArrayStart opens.
	Size, Align uint32
}

// PartFlags qualify a Part.
type PartFlags uint16

// The flags of a Part.
const (
	SignExt PartFlags = 1 << iota
	ZeroExt
	InReg
	ByVal
	StructRet
	Nest
	IsPointer
	Unnamed     // an argument that matches the "..."
	InArray     // from an argument or result whose type is an array
	ArrayStart  // the first part of such an array
	OfNumber    // a pointer to an object that is an integer or a floating-point number
	OfComplex   // a pointer to a complex number, or one of the words that carry one
	Compact     // a pointer to an object that gcc would hold as one number
	SizesResult // an argument that is a factor of the size of the object returned
	HoldsDouble // a pointer to an object with a double in it
	Flexible    // a pointer to a structure that ends in an empty array
)

// Parts returns a copy of parts that lives as long as the function's body.
func (f *Func) Parts(parts ...Part) []Part {
	start := len(f.parts)
	f.parts = append(f.parts, parts...)
	return f.parts[start:len(f.parts):len(f.parts)]
}

// CheckHandler refuses an interrupt handler that has a caller in mind.
func (f *Func) CheckHandler() error {
	if f.Attrs&Interrupt != 0 && len(f.Signature.Params)+len(f.Signature.Results) > 0 {
		return &Unsupported{Pos: f.Pos, Message: "an interrupt handler cannot have parameters or a result"}
	}
	return nil
}

// IsChain reports whether p is the static chain, which has a register of its own.
func (p Part) IsChain() bool { return p.Flags&Nest != 0 }

// Passes finds where f takes, returns or passes a value of a type that matches.
func (f *Func) Passes(matches func(Type) bool) (pos Pos, found bool) {
	part := func(p Part) bool { return matches(p.Type) }
	within := func(s *Signature) bool {
		return slices.ContainsFunc(s.Params, part) || slices.ContainsFunc(s.Results, part)
	}
	if within(&f.Signature) {
		return f.Pos, true
	}
	for i := range f.Insts {
		if in := &f.Insts[i]; in.Op == Call && within(&f.Signatures[in.C]) || in.Op == VAArg && matches(in.Type) {
			return in.Pos, true
		}
	}
	return 0, false
}
