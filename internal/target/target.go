// Package target says what each CPU's ELF files and assembler text look like, for
// the compiler and the linker alike.
package target

import (
	"cmp"
	"debug/elf"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/isa"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
	h8 "github.com/cmodelgen/cmodel/isa/h8300"
	"github.com/cmodelgen/cmodel/isa/m68k"
	"github.com/cmodelgen/cmodel/isa/mips"
	ppc "github.com/cmodelgen/cmodel/isa/powerpc"
	"github.com/cmodelgen/cmodel/isa/x86"
	"github.com/cmodelgen/cmodel/models"
)

// Of describes a target.
func Of(t *models.Target) *Spec { return specs[t.CPU] }

var specs = map[*isa.CPU]*Spec{
	a64.CPU:    &aarch64Spec,
	ppc.CPU:    &powerpcSpec,
	m68k.CPU:   &m68kSpec,
	mips.CPU:   &mipsSpec,
	mips.CPUEL: &mipsSpec,
	h8.H8300:   &h8Spec,
	h8.H8300H:  &h8Spec,
	h8.H8S:     &h8Spec,
	x86.CPU:    &x86Spec,
}

// Spec belongs to one CPU. It must not be changed.
type Spec struct {
	Machine elf.Machine
	// ImplicitAddends says that relocations keep their addends in the field.
	ImplicitAddends bool
	// CodeAlign is the alignment of every instruction.
	CodeAlign uint8
	// SectionAlign, if not zero, is the alignment that GNU as gives .text, .data
	// and .bss.
	SectionAlign uint8
	// SectionPadding is the most to which it pads a section of data, towards its
	// own alignment. If it pads at all, it pads code all the way.
	SectionPadding uint64
	// SmallDataFlag marks .sdata and .sbss.
	SmallDataFlag elf.SectionFlag
	// LargeFlag and LargeCommon, if the ABI has them, mark large sections and commons.
	LargeFlag   elf.SectionFlag
	LargeCommon elf.SectionIndex
	// Nop is the instruction that fills a gap.
	Nop isa.Inst
	// Absolute and Relative are the relocations of data, by its size in bytes.
	Absolute, Relative [9]isa.Reloc
	// NoDistancesInText says that GNU as knows none of the Relative ones, and would write an address instead.
	NoDistancesInText bool
	// Unfolded, if set, stands in text for the 32-bit Relative relocation where
	// GNU as must not work out the distance itself.
	Unfolded isa.Reloc
	// Comment starts a comment that runs to the end of the line.
	Comment string
	// Misreads, if set, reports whether GNU as takes a symbol's name for other
	// syntax, even in quotes.
	Misreads func(name string) bool
	// AsmStart and AsmEnd are lines that go round inline assembly.
	AsmStart, AsmEnd string
	// CodeMark and DataMark, if set, are local symbols that tell a disassembler
	// where instructions and jump tables start.
	CodeMark, DataMark string
	// Unwind is nil for a CPU without unwind tables.
	Unwind *Unwind
	// ThreadOffset is zero where GNU as and ld have no relocation for it.
	ThreadOffset ThreadOffset

	// debugFrames stands for Unwind, where only a debugger reads frames.
	debugFrames *Unwind
	// FeatureProperty is the GNU property that lists an object's protections, by FeatureBits.
	FeatureProperty uint32
	FeatureBits     map[isa.Protection]uint32

	// zerosIfUneven says that a gap which nops cannot fill has none.
	zerosIfUneven bool
	// nops, if set, fills a gap better than a row of Nop.
	nops func(dst []byte, size int) []byte
	// header, if set, describes what depends on the options.
	header func(m *models.Model) Header
}

// AppendNops fills a gap in code as GNU as does.
func (s *Spec) AppendNops(dst []byte, cpu *isa.CPU, size int) []byte {
	if s.nops != nil {
		return s.nops(dst, size)
	}
	nop, _, _ := cpu.Encode(nil, &s.Nop)
	if s.zerosIfUneven && size%len(nop) != 0 {
		return append(dst, make([]byte, size)...)
	}
	dst = append(dst, make([]byte, size%len(nop))...)
	for range size / len(nop) {
		dst = append(dst, nop...)
	}
	return dst
}

// ThreadOffset is how debug information gives the place of a variable in its module's thread-local data.
type ThreadOffset struct {
	Reloc isa.Reloc
	// Suffix follows the symbol in text, and Bias undoes that of the relocation.
	Suffix string
	Bias   int64
}

// Frames returns what a debugger is told of call frames.
func (s *Spec) Frames() *Unwind { return cmp.Or(s.Unwind, s.debugFrames) }

// Unwind describes the call frame on entry to a function.
type Unwind struct {
	CodeFactor uint8
	DataFactor int8
	// ReturnColumn and StackPointer are DWARF register numbers.
	ReturnColumn, StackPointer uint8
	// Pushed is the size of the return address, if a call puts it on the stack.
	Pushed uint8
	// Absolute says that GNU as gives each function by its address rather than
	// its distance, and leaves the first offset of zero unsaid.
	Absolute bool
}

// Header is what an object says of the options that it was made with.
type Header struct {
	// Flags goes in the ELF header.
	Flags uint32
	// Directives start the assembler text, and have the same effect.
	Directives string
	// Sections are those that the assembler would add.
	Sections []elffile.HeaderSection
}

// Header returns what an object says of a model's options.
func (s *Spec) Header(m *models.Model) Header {
	if s.header == nil {
		return Header{}
	}
	return s.header(m)
}

// FormatOf returns the class and the byte order of a CPU's ELF files.
func FormatOf(cpu *isa.CPU) elffile.Format {
	return elffile.Format{Is64: cpu.PointerSize == 8, BigEndian: cpu.BigEndian}
}
