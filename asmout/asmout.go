// Package asmout writes machine code as GNU assembler text or as a relocatable
// ELF object.
//
// A [Writer] serves one module. Its functions may be compiled in parallel: each
// goroutine has an [Encoder], which turns an [isa.Func] into a [Fragment]. The
// writer then joins the fragments and the module's data, so the output does not
// depend on who encoded what.
//
// Both formats carry the site table, by which cmodelld shortens references.
// Other linkers ignore it.
package asmout

import (
	"github.com/cmodelgen/cmodel/isa"
)

// Format is the kind of file to write.
type Format uint8

const (
	// Text is input for GNU as.
	Text Format = iota
	// Object is a relocatable ELF file.
	Object
	// Assembled is an Object that is made by way of text. That is slower, but takes any inline assembly.
	Assembled
)

// Module is what a file holds beyond its model's symbols and their code.
type Module struct {
	// Name is the name of the source file.
	Name string
	// Asm is assembler text to put first, and Assembler says how to read that and inline assembly.
	Asm       string
	Assembler AssemblerOptions
	// Constructors run before main, and Destructors after it.
	Constructors, Destructors []Structor
	// Protection is what the code is fit for.
	Protection isa.Protection
	// SplitText gives each function of .text a section of that name to itself, in an object for
	// a CPU that [models.Model.HasShortCalls]. The linker can then move it near its callers.
	SplitText bool
}

// Structor is a function that runs before or after main.
type Structor struct {
	// Priority orders constructors, lowest first; the usual one is [DefaultPriority].
	Priority int
	Func     isa.Target
	// Group is the COMDAT group that the entry goes with, if any.
	Group string
}

// DefaultPriority is the priority of a [Structor] that asks for none.
const DefaultPriority = 65535
