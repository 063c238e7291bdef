package relax

import (
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/layout"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/window"
)

// Hooks are a CPU's part in this phase. Each is optional.
type Hooks struct {
	// Discover, under --relax, describes a live section that has relocations but
	// no site table, and so promises that they show every distance in it. It runs in parallel.
	Discover func(*obj.Section) (Discovery, error)
	// Examine describes the instruction that code starts with, for assembly whose
	// author has promised that it holds nothing else.
	Examine func(code []byte) (in Instruction, ok bool)
	// SeparateBiases moves into Bias what the addends of a section's relocations owe to the
	// CPU's way of measuring. It gets those that no site table replaces, and runs in parallel.
	SeparateBiases func(*obj.Section, []obj.Reloc)
	// Windows returns those that the linker may fill with data, best first. It is called
	// once, when dead sections are gone, none is placed yet and references are as compiled.
	Windows func(*layout.Addresses) []window.Window
	// SharesStubs says that a tail call has the rungs of a call, and can stand between one and its callee.
	SharesStubs bool
}

// Discovery is what [Hooks.Discover] finds.
type Discovery struct {
	Sites []FoundSite
	// Aligned lists offsets that must stay multiples of the section's alignment.
	Aligned []uint32
}

// FoundSite is a reference in a form of one part, which replaces the relocations inside it.
type FoundSite struct {
	Offset, Size uint32
	Ladder, Rung uint8
	// Widens says that it was written in the first form, and may grow up to Rung.
	Widens bool
	// Reference is what the forms are made from. Its target is Symbol plus Addend,
	// as a relocation has them.
	Reference isa.Inst
	Symbol    uint32
	Addend    int64
}

// Instruction is what [Hooks.Examine] finds. Offsets count from its start.
type Instruction struct {
	Size uint32
	// Reloc, if not zero, is the type of a PC-relative field at the offset Field.
	// It leads to the offset To, to which a relocation would add Bias.
	Reloc    isa.Reloc
	Field    uint32
	To, Bias int32
}
