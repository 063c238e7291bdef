// Package models decides where data goes and how code reaches it.
//
// A reference is code that names a symbol. On each CPU it has a [Ladder] of
// forms, shortest first. A [Model] is a policy: it gives each symbol a section,
// and each reference the rung that is sure to reach. The linker later takes
// the shortest rung that does, from the same ladder.
//
// A compiler makes one Model for a module. While it selects instructions it
// asks [Model.Cost] about a reference and keeps it in one piece; once registers
// are known, [Model.Expand] turns it into instructions.
package models

import (
	"debug/elf"
	"fmt"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/isa"
)

var targets = []*Target{
	aarch64Target,
	powerpcTarget,
	m68kTarget,
	mipsTarget, mipselTarget,
	h8300hTarget, h8300sTarget,
}

// Target is a CPU with its code models. It must not be changed.
type Target struct {
	// Name is what --target calls it.
	Name string
	CPU  *isa.CPU
	// Ladders is indexed by the numbers that site tables use.
	Ladders []*Ladder
	// Tables are the forms of a jump table, narrowest first.
	Tables []TableForm
	Object Conventions

	// architectures are the first words of the triples that mean this target.
	architectures []string
	// cpus are the values of -mcpu, the default first.
	cpus        []string
	defaultSize Size
	// allSmall says that the small model makes all data small, whatever -G says.
	allSmall bool
	// fixedOnly says that there is no position-independent code.
	fixedOnly bool
	// defaults, if set, adjusts what Defaults returns.
	defaults func(*Options)
	// section may move data from its usual section: ".data", ".bss", ".rodata"
	// or ".data.rel.ro". With alone, the symbol gets a section to itself.
	section func(m *Model, sym *isa.Symbol, usual string) (name string, alone bool)
	// choose picks the form of a reference, if one can take it as it stands.
	choose func(m *Model, kind Kind, sym *isa.Symbol, ref isa.Inst) (site isa.Site, ok bool)
	// branch returns the site that a branch to a label is a form of, if any.
	branch func(m *Model, in isa.Inst) (site isa.Site, ok bool)
	// header, if set, describes what depends on the options.
	header func(o *Options) Header
}

// Conventions are what a CPU's objects and assembler text look like.
type Conventions struct {
	Machine elf.Machine
	// ImplicitAddends says that relocations keep their addends in the field.
	ImplicitAddends bool
	// AddressBits is the width at which addresses wrap round.
	AddressBits uint8
	// CodeAlign is the alignment of every instruction.
	CodeAlign uint8
	// SectionAlign, if not zero, is the alignment that GNU as gives .text, .data
	// and .bss. It then pads each section to its own alignment, up to that.
	SectionAlign uint8
	// SmallDataFlag marks .sdata and .sbss.
	SmallDataFlag elf.SectionFlag
	// Nop is the instruction that fills a gap.
	Nop isa.Inst
	// Absolute and Relative are the relocations of data, by its size in bytes.
	Absolute, Relative [9]isa.Reloc
	// SymbolPrefix goes before every name.
	SymbolPrefix string
	// Comment starts a comment that runs to the end of the line.
	Comment string
	// AsmStart and AsmEnd are lines that go round inline assembly.
	AsmStart, AsmEnd string
	// CodeMark and DataMark, if set, are local symbols that tell a disassembler
	// where instructions and jump tables start.
	CodeMark, DataMark string
	// Unwind is nil for a CPU without unwind tables.
	Unwind *Unwind
}

// Unwind describes the call frame on entry to a function.
type Unwind struct {
	CodeFactor uint8
	DataFactor int8
	// ReturnColumn and StackPointer are DWARF register numbers.
	ReturnColumn, StackPointer uint8
	// Pushed is the size of the return address, if a call puts it on the stack.
	Pushed uint8
}

// Header is what an object says of the options that it was made with.
type Header struct {
	// Flags goes in the ELF header.
	Flags uint32
	// Directives start the assembler text, and have the same effect.
	Directives string
	// Sections are those that the assembler would add.
	Sections []HeaderSection
}

// HeaderSection is a section with fixed contents.
type HeaderSection struct {
	Name             string
	Type             elf.SectionType
	Flags            elf.SectionFlag
	Align, EntrySize uint64
	Contents         []byte
}

// Targets returns all targets.
func Targets() []*Target { return slices.Clone(targets) }

// Lookup returns the target with the given name or triple.
func Lookup(name string) (*Target, error) {
	architecture, _, _ := strings.Cut(name, "-")
	var names []string
	for _, t := range targets {
		if architecture == t.Name || slices.Contains(t.architectures, architecture) {
			return t, nil
		}
		names = append(names, t.Name)
	}
	return nil, fmt.Errorf("unsupported target %q: the targets are %s", name, strings.Join(names, ", "))
}

// CPUs returns the values that [Options.CPU] may take, the default first.
func (t *Target) CPUs() []string { return slices.Clone(t.cpus) }
