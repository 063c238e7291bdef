// Package syntax stands between the assembler and the CPUs. The assembler reads
// statements, expressions and directives, and is the [Host] of a [Parser] that
// reads one CPU's instructions. Each parser lies beside the table that it serves.
package syntax

import (
	"iter"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/isa"
)

// Symbol is a symbol of the file. Zero is none.
type Symbol int32

// Value is the result of an expression: Plus - Minus + N.
type Value struct {
	Plus, Minus Symbol
	N           int64
}

// IsConstant reports whether v is known to be a number. One that is not may still turn out so.
func (v Value) IsConstant() bool { return v.Plus == 0 && v.Minus == 0 }

// Add returns v + n.
func (v Value) Add(n int64) Value {
	v.N += n
	return v
}

// Field is a part of an instruction that takes a value, as its relocation says.
type Field struct {
	At    uint8
	Reloc isa.Reloc
	// Bias is the part of the addend that says nothing about the target.
	Bias int8
	// Signed and NotZero narrow the values that the assembler itself may put there.
	Signed, NotZero bool
	// Backward has the bits of the field's word that are flipped for a negative value.
	Backward uint32
}

// Form is one way to write an instruction whose size depends on how far its target is.
type Form struct {
	Field
	Size uint8
	Code [12]byte
	// Preemptible says that it must not go straight to a symbol that another module may replace.
	Preemptible bool
}

// NewForm returns the form with the given code.
func NewForm(code []byte, f Field) Form {
	form := Form{Field: f, Size: uint8(len(code))}
	copy(form.Code[:], code)
	return form
}

// Use is what a reference does with its target.
type Use uint8

// The uses.
const (
	Address Use = iota
	Access
	Call
	Jump
)

// Host is the assembler, as a parser sees it. Its methods panic with a [Fault].
type Host interface {
	// Expr reads an expression. Suffixed also takes modifiers such as @got@l, and returns them in lower case.
	Expr(s *Scanner) Value
	Suffixed(s *Scanner) (v Value, suffix string)
	// Constant reads an expression whose value is known by now.
	Constant(s *Scanner) int64
	// Defines reports whether a symbol has been defined.
	Defines(name string) bool
	// Alias returns the register for which a name stands, or else the name.
	Alias(name string) string
	// SetAlias makes a name stand for a register, or for none.
	SetAlias(name, register string)

	// Emit adds an instruction, and Fix beforehand a field of it.
	Emit(code []byte)
	Fix(f Field, v Value)
	// Choose adds the first form that reaches a target in the same section, or else the last.
	Choose(target Value, forms []Form)
	// Later adds an instruction that is built once all symbols have their values, which Known then gives.
	Later(size int, build func() []byte)
	Known(v Value) int64
	// Counts says that the next instruction measures so many bytes from its start.
	Counts(distance int64)
	// Offer adds a reference whose size its author left open, if the linker may shorten such. It
	// is as package models takes it, with v for its Target, and so many bytes long.
	Offer(use Use, ref isa.Inst, v Value, size int) bool
	// Far adds a reference in the form that reaches furthest, wherever the code is loaded.
	Far(use Use, ref isa.Inst, v Value)
	// Literal returns the place of a value in the section's next pool.
	Literal(v Value, size int) Value
	// ReadOnly returns the place of a number that it adds to .rodata.
	ReadOnly(n int64, size int) Value

	// Labelled reports whether a label stands here.
	Labelled() bool
	// Pad adds code, and Align padding, ahead of such labels.
	Pad(code []byte)
	Align(log2 int)
	// Reserve adds so many zero bytes ahead of such labels, and returns a function that takes them out again.
	Reserve(size int) (cancel func())
	// Swap exchanges the last two instructions, which have the same size.
	Swap(size int)

	// Run assembles text.
	Run(text string)
	Warn(format string, args ...any)
}

// Parser reads the instructions of one CPU, for one file. It starts from [Plain].
type Parser interface {
	Conventions() Conventions
	// Option takes one of the options of GNU as, if it is the CPU's own.
	Option(flag string) bool
	// Instruction reads the operands of a mnemonic in lower case, and reports whether there is such a one.
	Instruction(mnemonic string, s *Scanner) bool
	Mnemonics() iter.Seq[string]
	// Directive sees each directive before the assembler does, and reports whether it has dealt with it.
	Directive(name string, s *Scanner) bool
	// Register looks up a name. A register that the CPU's table lacks is zero.
	Register(name string) (r isa.Reg, ok bool)
	// Relocation may replace a relocation once its symbol is known.
	Relocation(r isa.Reloc, to Reached) isa.Reloc
	// Settle ends a run of instructions, ahead of data or another section.
	Settle()
	// HasState reports whether directives have changed how later instructions are read.
	HasState() bool
	// Finish returns what the object says of the CPU.
	Finish() Header
}

// Reached describes the symbol of a relocation. Direct says that no stub can stand for it.
type Reached struct{ Direct, InSection, IsGOT bool }

// Conventions are the ways in which GNU as differs between CPUs, outside their instructions.
type Conventions struct {
	// Comment has the characters that start a comment anywhere, and LineComment those
	// that do at the start of a statement. Everywhere, // does too.
	Comment, LineComment string
	// Starts has the characters, other than those of names, that start a macro's argument after a blank.
	Starts string
	// WordSize is that of .word.
	WordSize int
	// AlignsByLog2 says that .align is .p2align, and not .balign.
	AlignsByLog2 bool
	// FillsWithZeros says that code is aligned with zeros, and not with nops.
	FillsWithZeros bool
	// AlignsCode says that an instruction raises the alignment of its section to its own.
	AlignsCode bool
	// Suffixes says that @ starts a modifier.
	Suffixes bool
	// OptionalDot says that a directive needs no dot, and BareRegisters that a register needs no % or $.
	OptionalDot, BareRegisters bool
	// DollarIsDot says that $ is a second name of the location counter.
	DollarIsDot bool
	// LocalPrefix starts names that stay out of the object, as .L does.
	LocalPrefix string
	// BindsGlobals lets a branch that chooses its form go straight to a global symbol.
	BindsGlobals bool
	// NumbersAreDistances says that a branch to a number goes so far, and not to that address.
	NumbersAreDistances bool
	// KeepsRelocations leaves even a branch within its section to the linker.
	KeepsRelocations bool
}

// Header is what an object says of its CPU.
type Header struct {
	Flags    uint32
	Sections []elffile.HeaderSection
}

// Plain has the methods of a [Parser] that most CPUs do not need.
type Plain struct{}

func (Plain) Option(string) bool                          { return false }
func (Plain) Directive(string, *Scanner) bool             { return false }
func (Plain) Relocation(r isa.Reloc, _ Reached) isa.Reloc { return r }
func (Plain) Settle()                                     {}
func (Plain) HasState() bool                              { return false }
func (Plain) Finish() Header                              { return Header{} }

var parsers = map[*isa.CPU]func(Host) Parser{}

// Register gives a CPU its parser, while the CPU's package is initialised. That keeps
// the parser out of the package's API.
func Register(cpu *isa.CPU, newParser func(Host) Parser) { parsers[cpu] = newParser }

// NewParser returns a parser for a CPU, or nil if it has none.
func NewParser(cpu *isa.CPU, host Host) Parser {
	if newParser := parsers[cpu]; newParser != nil {
		return newParser(host)
	}
	return nil
}

// ByName joins tables whose keys are lists of names, with blanks between, into one by single names.
func ByName[T any](tables ...map[string]T) map[string]T {
	byName := map[string]T{}
	for _, table := range tables {
		for names, entry := range table {
			for name := range strings.FieldsSeq(names) {
				byName[name] = entry
			}
		}
	}
	return byName
}
