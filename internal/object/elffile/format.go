// Package elffile reads and writes the records of ELF files, in either class
// and byte order. It reads in place: names and contents alias the file's bytes,
// and every count and offset that a file claims is checked against its size.
package elffile

import (
	"debug/elf"
	"encoding/binary"
)

// Format is the class and byte order of a file.
type Format struct{ Is64, BigEndian bool }

// Order returns the byte order.
func (f Format) Order() binary.ByteOrder {
	if f.BigEndian {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

func (f Format) String() string {
	class, order := "32-bit", "little-endian"
	if f.Is64 {
		class = "64-bit"
	}
	if f.BigEndian {
		order = "big-endian"
	}
	return class + " " + order
}

func (f Format) size(in32, in64 uint64) uint64 {
	if f.Is64 {
		return in64
	}
	return in32
}

// WordSize is the size of an address.
func (f Format) WordSize() uint64 { return f.size(4, 8) }

// HeaderSize is the size of the file header.
func (f Format) HeaderSize() uint64 { return f.size(52, 64) }

// SegmentSize is the size of a program header.
func (f Format) SegmentSize() uint64 { return f.size(32, 56) }

// SectionSize is the size of a section header.
func (f Format) SectionSize() uint64 { return f.size(40, 64) }

// SymbolSize is the size of a symbol table entry.
func (f Format) SymbolSize() uint64 { return f.size(16, 24) }

// RelocSize is the size of a relocation, with or without an addend.
func (f Format) RelocSize(addends bool) uint64 {
	if addends {
		return 3 * f.WordSize()
	}
	return 2 * f.WordSize()
}

// Uint16 reads the start of b.
func (f Format) Uint16(b []byte) uint16 {
	if f.BigEndian {
		return binary.BigEndian.Uint16(b)
	}
	return binary.LittleEndian.Uint16(b)
}

// Uint32 reads the start of b.
func (f Format) Uint32(b []byte) uint32 {
	if f.BigEndian {
		return binary.BigEndian.Uint32(b)
	}
	return binary.LittleEndian.Uint32(b)
}

// Uint64 reads the start of b.
func (f Format) Uint64(b []byte) uint64 {
	if f.BigEndian {
		return binary.BigEndian.Uint64(b)
	}
	return binary.LittleEndian.Uint64(b)
}

// Word reads an address at the start of b.
func (f Format) Word(b []byte) uint64 {
	if f.Is64 {
		return f.Uint64(b)
	}
	return uint64(f.Uint32(b))
}

// Header is the file header.
type Header struct {
	Format
	OSABI                       elf.OSABI
	Type                        elf.Type
	Machine                     elf.Machine
	Flags                       uint32
	Entry, SectionsAt           uint64
	Segments, Sections, NamesIn uint16
}

// Section is a section header.
type Section struct {
	Name                                 uint32
	Type                                 elf.SectionType
	Flags                                elf.SectionFlag
	Link, Info                           uint32
	Addr, Offset, Size, Align, EntrySize uint64
}

// Segment is a program header.
type Segment struct {
	Type                                             elf.ProgType
	Flags                                            elf.ProgFlag
	Offset, Addr, LoadAddr, FileSize, MemSize, Align uint64
}

// Symbol is a symbol table entry.
type Symbol struct {
	Name        uint32
	Info, Other uint8
	Section     elf.SectionIndex
	Value, Size uint64
}

// Reloc is a relocation entry.
type Reloc struct {
	Offset       uint64
	Symbol, Type uint32
	Addend       int64
}

// Values that debug/elf lacks.
const (
	SectionRelr elf.SectionType = 19
	FlagRetain  elf.SectionFlag = 0x200000

	// SectionSignificance lists, by index, the symbols whose addresses an object may compare.
	SectionSignificance elf.SectionType = 0x6fff4c03

	// These mark what may lie beyond 2 GiB on x86-64.
	FlagLargeX86   elf.SectionFlag  = 0x10000000
	LargeCommonX86 elf.SectionIndex = 0xff02
	FlagExclude    elf.SectionFlag  = 0x80000000
	BindUnique     elf.SymBind      = 10
	TagRelrSize    elf.DynTag       = 35
	TagRelr        elf.DynTag       = 36
	TagRelrEnt     elf.DynTag       = 37

	// GroupComdat, in the first word of a section group, says that a link keeps one copy of it.
	GroupComdat = 1
	// GOTSymbol names the pointer to the global offset table.
	GOTSymbol = "_GLOBAL_OFFSET_TABLE_"

	// VersionHidden marks a symbol version that is not the default one.
	VersionHidden = 0x8000
	VersionLocal  = 0
	VersionGlobal = 1
)
