package ir

import (
	"strconv"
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

// Asm is an inline assembly statement.
type Asm struct {
	// Text is LLVM's template, with $0 and ${0:w} for the operands.
	Text string
	// Operands are in the template's numbering. Direct outputs are the
	// instruction's Results, in order; all others take its Args, in order.
	Operands []AsmOperand
	// Clobbers are register names, "memory" and "cc".
	Clobbers []string
	// Labels counts those of an asm goto. The last operand then gets the number of the one
	// that the text has jumped to, or zero.
	Labels int
	// Variable says that its one operand is a register that keeps a value of the program's throughout.
	Variable bool
}

// AsmLabel returns the template for a label of an asm goto. They count from 1.
func AsmLabel(n int) string { return ".Lgoto${:uid}_" + strconv.Itoa(n) }

// AsmOperand is one operand of an inline assembly statement.
type AsmOperand struct {
	// Constraint has the letters, or a register's name in braces.
	Constraint string
	Type       Type
	Output     bool
	// Indirect operands are passed as an address.
	Indirect     bool
	EarlyClobber bool
	// TiedTo is the output whose register an input shares, or -1.
	TiedTo int
}
