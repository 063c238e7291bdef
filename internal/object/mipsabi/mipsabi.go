// Package mipsabi describes what a MIPS object says of the processor and the ABI that it needs.
package mipsabi

import (
	"debug/elf"
	"encoding/binary"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
)

// The flags of the ELF header.
const (
	FlagNoReorder    uint32 = 0x1
	FlagPIC          uint32 = 0x2
	FlagCallsPIC     uint32 = 0x4
	FlagN32          uint32 = 0x20
	FlagNaN2008      uint32 = 0x400
	FlagO32          uint32 = 0x1000
	FlagsABI         uint32 = 0xf000
	FlagsCompressed  uint32 = 0x06000000
	FlagMIPS32       uint32 = 0x50000000
	FlagsProcessor   uint32 = 0xf0000000
	FlagSectionSmall        = elf.SectionFlag(0x10000000) // of a section that $gp must reach
)

// The types of .reginfo and .MIPS.abiflags, each of which has NoteSize bytes.
const (
	SectionRegInfo  elf.SectionType = 0x70000006
	SectionABIFlags elf.SectionType = 0x7000002a
	NoteSize                        = 24
)

// ABIFlags is the contents of .MIPS.abiflags.
type ABIFlags struct {
	Version                                 uint16
	Level, Revision                         uint8
	GeneralSize, FloatSize, CoprocessorSize uint8
	FloatABI                                FloatABI
	Processor, Extensions, Flags, Reserved  uint32
}

// FloatABI says how an object passes floating-point values.
type FloatABI uint8

// The float ABIs.
const (
	AnyFloat FloatABI = iota
	HardFloat
	SingleFloat
	SoftFloat
	_
	// EitherWidth is hard float that works with registers of 32 or 64 bits.
	EitherWidth
)

// Bytes returns the section's contents.
func (a *ABIFlags) Bytes(order binary.ByteOrder) []byte {
	contents, _ := binary.Append(nil, order, a)
	return contents
}

// Sections returns the two that every object has, given the contents of .reginfo.
func (a *ABIFlags) Sections(order binary.ByteOrder, registers []byte) []elffile.HeaderSection {
	note := func(name string, kind elf.SectionType, align uint64, contents []byte) elffile.HeaderSection {
		return elffile.HeaderSection{
			Name: name, Type: kind, Flags: elf.SHF_ALLOC, Align: align, EntrySize: NoteSize, Contents: contents,
		}
	}
	return []elffile.HeaderSection{
		note(".reginfo", SectionRegInfo, 4, registers), note(".MIPS.abiflags", SectionABIFlags, 8, a.Bytes(order)),
	}
}
