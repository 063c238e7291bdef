package obj

import (
	"github.com/cmodelgen/cmodel/internal/target"

	"debug/elf"

	"github.com/cmodelgen/cmodel/internal/object/calltab"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

// CPU is the facts of a CPU's ABI. What takes code is in the hooks of each phase.
type CPU struct {
	Identity
	Emulations []string // as GNU ld's -m does
	BFDNames   []string // as OUTPUT_FORMAT and --oformat do
	// Accepts, if set, tells CPUs of one Machine and Format apart by an object's e_flags.
	Accepts func(flags uint32) bool
	// PassesOtherwise, if set, says what another compiler's object does not pass as the CPU's usual gcc does.
	PassesOtherwise func(*Object) calltab.Traits
	// CompleteAddends, if set, finishes relocations that keep their addends in the
	// section. Each has been given what its own field holds. It runs in parallel.
	CompleteAddends func(s *Section, relocs []Reloc) error

	Entry       string // the usual entry symbol; "_start" if empty
	ImageBase   uint64 // of an executable that is not position-independent
	PageSize    uint64 // the largest that the CPU uses; 1 if it has no paging
	Interpreter string

	// SeparateCode makes -z separate-code the default.
	SeparateCode bool
	// RelroData is the part of the default script that lies just before .got, and
	// SmallData the part between .data and .bss.
	RelroData, SmallData string
	// SignedAddresses lets users write an address of 32 bits extended by its sign to 64.
	SignedAddresses bool
	// BaseSymbol is what isa.FromBase subtracts, such as "_gp".
	BaseSymbol string
	// SecondBaseSymbol is likewise for isa.FromSecondBase.
	SecondBaseSymbol string
	// SmallCommonIndex is the section index that marks a small common, if there is one.
	SmallCommonIndex elf.SectionIndex
	// Segments gives sections of these types a program header of their own.
	Segments map[elf.SectionType]elf.ProgType

	GOT    GOT
	PLT    *PLT // nil if the CPU has no dynamic linking here
	TLS    TLS
	Loader LoaderRelocs
}

// Identity is what the linker shares with the compiler.
type Identity struct {
	*target.Spec
	Model  *models.Target
	Name   string // as cmodelgen's --target spells it
	Format elffile.Format
	Relocs isa.RelocTable
}

// Identify describes one of the compiler's targets.
func Identify(name string) Identity {
	model, _ := models.Lookup(name)
	return Identity{target.Of(model), model, name, target.FormatOf(model.CPU), model.CPU.Relocs}
}

// GOT describes the global offset table. Its pointer is _GLOBAL_OFFSET_TABLE_.
type GOT struct {
	// Reserved is the number of words at the pointer. The first holds the address
	// of the dynamic section.
	Reserved int
	// Reach, if not zero, is how far short references reach on each side of the
	// pointer. Slots that do not fit above it then go below.
	Reach uint64
}

// PLT describes the procedure linkage table: code, and a slot for each entry.
type PLT struct {
	// HasGOTPointer says that the GOT's pointer is at the start of the slots, if there are any.
	HasGOTPointer       bool
	CodeName, SlotsName string // of the sections
	Reserved            int    // words before the first slot
	// OnlyLazy says that the loader takes all of the PLT's relocations to be lazy
	// ones, so that those of indirect functions must go with the others.
	OnlyLazy bool
	// NeedsStubs says that calls reach a slot through a thunk, and not through an entry.
	NeedsStubs bool
	// Reach, if not zero, is how far the usual code reaches its slots.
	Reach uint64
}

// TLS says where the thread pointer stands. A control block precedes the
// executable's thread-local block, and is padded to its alignment.
type TLS struct {
	ControlBlock    uint64
	TPBias, DTPBias uint64 // subtracted from offsets
	// Below says instead that the block ends at the thread pointer (variant II).
	Below bool
}

// LoaderRelocs are the relocation types of the output. Relative suffices
// for a program that relocates itself.
type LoaderRelocs struct {
	Relative             isa.Reloc
	GlobalData, JumpSlot isa.Reloc
	Copy, Indirect       isa.Reloc
	Module, DTPOffset    isa.Reloc
	TPOffset, Descriptor isa.Reloc
}

// SymbolPrefix is what the CPU's compilers put before a name of C.
func (j *Job) SymbolPrefix() string { return j.CPU.Model.SymbolPrefix }

func (j *Job) RelocPrefix() string {
	if j.CPU.ImplicitAddends {
		return ".rel"
	}
	return ".rela"
}
