// Package sitetab reads and writes the site table, by which an object lets the
// linker shorten its code. docs/site-table.md describes the format.
package sitetab

import "github.com/cmodelgen/cmodel/isa"

const (
	// Section is the name of a site table.
	Section = ".cmodel.sites"
	// OptionsSection holds what ParseOptions reads, ended by a zero byte.
	OptionsSection = ".cmodel.options"
	// Version is the newest format.
	Version = 2
)

// Flags describe the code that a record covers.
type Flags uint8

const (
	// Shrinkable promises that the record lists every distance in its code that
	// a site can change, so that bytes may be deleted.
	Shrinkable Flags = 1 << iota
	// PositionIndependent code must stay so.
	PositionIndependent
	// SmallData allows references to be turned to the small-data base register.
	SmallData
	// Unlisted code holds only instructions, from which the linker reads the
	// distances that the record does not list.
	Unlisted
	// ForSize code would rather be short than quick, so its far calls may share a stub.
	ForSize
)

// Header starts a record.
type Header struct {
	Flags Flags
	// AlignLog2 is the alignment of the code, and Padding the number of bytes
	// ahead of it that serve only that.
	AlignLog2 uint8
	Padding   uint32
	// Length is the size of the code.
	Length uint32
	// Pointers counts the relocated fields. The first is the start of the code,
	// from which all positions count.
	Pointers uint32
}

// Place is a pointer of the record and an offset from it.
type Place struct {
	Pointer uint32
	Offset  int64
}

// Kind says what an [Entry] describes.
type Kind uint8

const (
	// Site is a reference, in one form of a ladder.
	Site Kind = iota + 1
	// Field is a field that the linker must fill, whether or not a relocation says so.
	Field
	// Table is a jump table of distances from its own start.
	Table
	// Align is padding inside the code. From this kind on, an entry states its size.
	Align
	// Distance lists distances in the code that another section stores. Every later
	// kind is passed over, and the code then has to keep its length.
	Distance
)

// Entry is one fact about the code. Its Kind says which fields count.
type Entry struct {
	Kind Kind
	// Target is what a site or a field leads to, or where stored distances start.
	Target Place

	// Ladder and Rung name the form of a site, and Reference is the machine
	// code of the instruction from which its forms are made.
	Ladder, Rung uint8
	Reference    []byte
	LoopDepth    uint8
	// Parts and Pinned are sets of parts: those that the site has, at
	// PartAt, and those whose place must stay filled.
	Parts, Pinned uint8
	PartAt        [isa.MaxParts]uint32

	// At is the position of a field, a table or padding.
	At uint32
	// Reloc is the type of a field. Bias is added to its target's final address.
	Reloc isa.Reloc
	Bias  int64
	// Form is the number of a table's form, and Count that of its entries.
	Form  uint8
	Count uint32
	// Size bytes of padding give the alignment AlignLog2. MaxPadding, if not zero, is the most that is worth it.
	Size                  uint32
	AlignLog2, MaxPadding uint8
	// Stored are the fields of a Distance, in order.
	Stored []Stored
}

// Stored is an unsigned field of another section that holds a distance in the code.
type Stored struct {
	// Skip counts the bytes since the field before, or else since the entry's Target.
	Skip uint32
	// Size is in bytes, or zero for a LEB128, which keeps the length that it has.
	Size uint8
	// From is the position that it measures from.
	From uint32
}

// AnchorBias is what a field that measures from its own place must add, to measure from its site's anchor.
func AnchorBias(field, anchor uint32) int32 { return int32(field - anchor) }
