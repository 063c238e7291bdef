package elffile

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"unsafe"
)

// MaxAlign is the greatest alignment that a section or a common may ask for.
const MaxAlign = 1 << 32

var errTruncated = errors.New("the file is truncated or damaged: a table or section lies beyond its end; build it again")

// File is a relocatable object or a shared library.
type File struct {
	Header
	Headers []Section
	Data    []byte
	names   Strings
}

// IsELF reports whether data starts as an ELF file does.
func IsELF(data []byte) bool { return bytes.HasPrefix(data, []byte(elf.ELFMAG)) }

// ReadHeader decodes the file header alone.
func ReadHeader(data []byte) (Header, error) {
	if len(data) < elf.EI_NIDENT {
		return Header{}, errTruncated
	}
	class, order := elf.Class(data[elf.EI_CLASS]), elf.Data(data[elf.EI_DATA])
	if class != elf.ELFCLASS32 && class != elf.ELFCLASS64 || order != elf.ELFDATA2LSB && order != elf.ELFDATA2MSB {
		return Header{}, errors.New("the ELF header names no known class and byte order")
	}
	f := Format{Is64: class == elf.ELFCLASS64, BigEndian: order == elf.ELFDATA2MSB}
	if uint64(len(data)) < f.HeaderSize() {
		return Header{}, errTruncated
	}
	const wordsAt = 24 // the entry point and the offsets of the two tables
	word := f.WordSize()
	rest := data[wordsAt+3*word:]
	return Header{
		Format:     f,
		Type:       elf.Type(f.Uint16(data[16:])),
		Machine:    elf.Machine(f.Uint16(data[18:])),
		SectionsAt: f.Word(data[wordsAt+2*word:]),
		Flags:      f.Uint32(rest),
		Sections:   f.Uint16(rest[12:]),
		NamesIn:    f.Uint16(rest[14:]),
	}, nil
}

// Read decodes and checks the section headers.
func Read(data []byte) (*File, error) {
	return ReadInto(data, func(n int) []Section { return make([]Section, n) })
}

// ReadInto is Read with the caller's memory for the headers.
func ReadInto(data []byte, allocate func(n int) []Section) (*File, error) {
	h, err := ReadHeader(data)
	if err != nil {
		return nil, err
	}
	if h.SectionsAt == 0 {
		return nil, errors.New("the file has no section headers")
	}
	f := &File{Header: h, Data: data}
	size := h.SectionSize()
	if !f.holds(h.SectionsAt, size) {
		return nil, errTruncated
	}
	// Counts that overflow the file header are kept in the first section header.
	first, count, namesIn := f.section(data[h.SectionsAt:]), uint64(h.Sections), uint32(h.NamesIn)
	if count == 0 {
		count = first.Size
	}
	if namesIn == uint32(elf.SHN_XINDEX) {
		namesIn = first.Link
	}
	if count == 0 || count > (uint64(len(data))-h.SectionsAt)/size {
		return nil, errTruncated
	}
	f.Headers = allocate(int(count))
	for i := uint64(1); i < count; i++ {
		s := f.section(data[h.SectionsAt+i*size:])
		if s.Type != elf.SHT_NOBITS && !f.holds(s.Offset, s.Size) {
			return nil, errTruncated
		}
		if s.Align = max(s.Align, 1); !ValidAlign(s.Align) {
			return nil, fmt.Errorf("section %d has alignment %#x, which is not a power of two up to 4 GiB", i, s.Align)
		}
		f.Headers[i] = s
	}
	f.names, err = f.Strings(namesIn)
	return f, err
}

// ValidAlign reports whether align is a power of two up to MaxAlign.
func ValidAlign(align uint64) bool { return bits.OnesCount64(align) == 1 && align <= MaxAlign }

func (f *File) holds(offset, size uint64) bool {
	return offset <= uint64(len(f.Data)) && size <= uint64(len(f.Data))-offset
}

func (f *File) section(b []byte) Section {
	word := f.WordSize()
	words, tail := b[8:], b[8+4*word:]
	return Section{
		Name: f.Uint32(b), Type: elf.SectionType(f.Uint32(b[4:])),
		Flags: elf.SectionFlag(f.Word(words)), Addr: f.Word(words[word:]), Offset: f.Word(words[2*word:]), Size: f.Word(words[3*word:]),
		Link: f.Uint32(tail), Info: f.Uint32(tail[4:]), Align: f.Word(tail[8:]), EntrySize: f.Word(tail[8+word:]),
	}
}

// Contents returns the bytes of a section, or nil if it has none in the file.
func (f *File) Contents(s *Section) []byte {
	if s.Type == elf.SHT_NOBITS {
		return nil
	}
	return f.Data[s.Offset : s.Offset+s.Size : s.Offset+s.Size]
}

// SectionName returns the name of a section.
func (f *File) SectionName(s *Section) string { return f.names.At(s.Name) }

// Find returns the first section of a type, or nil.
func (f *File) Find(t elf.SectionType) *Section {
	for i := range f.Headers {
		if f.Headers[i].Type == t {
			return &f.Headers[i]
		}
	}
	return nil
}

// Strings is a string table.
type Strings []byte

// Strings returns the string table in the section of the given index.
func (f *File) Strings(index uint32) (Strings, error) {
	if uint64(index) >= uint64(len(f.Headers)) || f.Headers[index].Type != elf.SHT_STRTAB {
		return nil, fmt.Errorf("the file is damaged: section %d is not a string table", index)
	}
	return f.Contents(&f.Headers[index]), nil
}

// At returns the string at an offset without copying it, or "" beyond the table.
func (s Strings) At(offset uint32) string {
	if uint64(offset) >= uint64(len(s)) {
		return ""
	}
	return unsafe.String(&s[offset], max(bytes.IndexByte(s[offset:], 0), 0))
}

// Symbols is a symbol table.
type Symbols struct {
	Format
	Count, FirstGlobal int
	Names              Strings
	entries, indexes   []byte
}

// Symbols returns the symbol table of the given type, which is empty if the
// file has none.
func (f *File) Symbols(t elf.SectionType) (Symbols, error) {
	s := f.Find(t)
	if s == nil {
		return Symbols{}, nil
	}
	names, err := f.Strings(s.Link)
	if err != nil {
		return Symbols{}, err
	}
	count := s.Size / f.SymbolSize()
	if uint64(s.Info) > count {
		return Symbols{}, errors.New("the file is damaged: it claims more local symbols than it has")
	}
	table := Symbols{Format: f.Format, Count: int(count), FirstGlobal: max(int(s.Info), 1), Names: names, entries: f.Contents(s)}
	if len(f.Headers) >= int(elf.SHN_LORESERVE) {
		if wide := f.Find(elf.SHT_SYMTAB_SHNDX); wide != nil {
			table.indexes = f.Contents(wide)
		}
	}
	return table, nil
}

// At decodes entry i.
func (t *Symbols) At(i int) Symbol {
	if t.Is64 {
		b := t.entries[24*i:][:24]
		return Symbol{Name: t.Uint32(b), Info: b[4], Other: b[5], Section: elf.SectionIndex(t.Uint16(b[6:])), Value: t.Uint64(b[8:]), Size: t.Uint64(b[16:])}
	}
	b := t.entries[16*i:][:16]
	return Symbol{Name: t.Uint32(b), Value: uint64(t.Uint32(b[4:])), Size: uint64(t.Uint32(b[8:])), Info: b[12], Other: b[13], Section: elf.SectionIndex(t.Uint16(b[14:]))}
}

// WideIndex returns the section of entry i, whose own field says SHN_XINDEX.
func (t *Symbols) WideIndex(i int) uint32 {
	if 4*i+4 > len(t.indexes) {
		return 0
	}
	return t.Uint32(t.indexes[4*i:])
}

// ReadReloc decodes the relocation at the start of b.
func (f Format) ReadReloc(b []byte, addends bool) (r Reloc) {
	if f.Is64 {
		info := f.Uint64(b[8:])
		r = Reloc{Offset: f.Uint64(b), Symbol: elf.R_SYM64(info), Type: elf.R_TYPE64(info)}
		if addends {
			r.Addend = int64(f.Uint64(b[16:]))
		}
		return r
	}
	info := f.Uint32(b[4:])
	r = Reloc{Offset: uint64(f.Uint32(b)), Symbol: elf.R_SYM32(info), Type: elf.R_TYPE32(info)}
	if addends {
		r.Addend = int64(int32(f.Uint32(b[8:])))
	}
	return r
}

// WideRelocSize is that of a relocation of 64 bits with an addend.
const WideRelocSize = 24

// ReadWideReloc is [Format.ReadReloc] for a little-endian one of those, and is short enough to inline.
func ReadWideReloc(b *[WideRelocSize]byte) Reloc {
	le := binary.LittleEndian
	return Reloc{
		Offset: le.Uint64(b[:]), Type: le.Uint32(b[8:]), Symbol: le.Uint32(b[12:]), Addend: int64(le.Uint64(b[16:])),
	}
}

// maxInflation is the most that a compressed section may grow: zlib's own limit.
const maxInflation = 1032

// Inflate returns the contents and alignment of a compressed section.
func (f *File) Inflate(index int) (data []byte, align uint64, err error) {
	file, err := elf.NewFile(bytes.NewReader(f.Data))
	if err != nil {
		return nil, 0, err
	}
	if index >= len(file.Sections) {
		return nil, 0, errTruncated
	}
	s := file.Sections[index]
	if align = max(s.Addralign, 1); s.Size/maxInflation > s.FileSize || !ValidAlign(align) {
		return nil, 0, errors.New("its compression header is damaged")
	}
	data, err = s.Data()
	return data, align, err
}
