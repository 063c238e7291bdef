package elffile

// This file lays out and writes a relocatable object.

import (
	"bufio"
	"debug/elf"
	"errors"
	"io"
	"math"
)

// Relocatable is an object whose sections are complete.
type Relocatable struct {
	Header
	// Contents starts with the null section.
	Contents []Contents
	names    nameTable
}

// Contents is a section header with its bytes, less long runs of zeros.
type Contents struct {
	Section
	Data []byte
	Gaps []Gap
}

// HeaderSection is a section with fixed contents, by which an object describes its CPU.
type HeaderSection struct {
	Name             string
	Type             elf.SectionType
	Flags            elf.SectionFlag
	Align, EntrySize uint64
	Contents         []byte
}

// Gap is a run of zeros ahead of Data[At].
type Gap struct {
	At   int
	Size uint64
}

// MinGap is the shortest run of zeros that is worth a [Gap].
const MinGap = 1 << 12

// nameTable is the contents of a string section.
type nameTable []byte

// add appends prefix and name, and returns their offset.
func (t *nameTable) add(prefix, name string) uint32 {
	if len(*t) == 0 {
		*t = nameTable{0}
	}
	if name == "" {
		return 0
	}
	at := len(*t)
	*t = append(append(append(*t, prefix...), name...), 0)
	return uint32(at)
}

// NewRelocatable returns an object with only the null section.
func NewRelocatable(format Format, machine elf.Machine, flags uint32) *Relocatable {
	return &Relocatable{
		Header: Header{Format: format, Type: elf.ET_REL, Machine: machine, Flags: flags}, Contents: make([]Contents, 1),
	}
}

// Member is what decides a section's number.
type Member struct {
	// Group is the name of its group, if it has one.
	Group     string
	HasRelocs bool
}

// Group is a section group. First is the index of its first [Member], and Members has the numbers of all.
type Group struct {
	First   int
	Members []uint32
}

// Number gives sections their numbers: groups come first, and relocations behind their sections.
// The symbol table follows them all.
func Number(sections []Member) (numbers []uint32, groups []Group, symtab uint32) {
	byName := map[string]int{}
	for i, s := range sections {
		if _, known := byName[s.Group]; !known && s.Group != "" {
			byName[s.Group] = len(groups)
			groups = append(groups, Group{First: i})
		}
	}
	numbers, next := make([]uint32, len(sections)), uint32(1+len(groups))
	for i, s := range sections {
		numbers[i] = next
		if next++; s.HasRelocs {
			next++
		}
		for member := numbers[i]; s.Group != "" && member < next; member++ {
			g := &groups[byName[s.Group]]
			g.Members = append(g.Members, member)
		}
	}
	return numbers, groups, next
}

// Add appends a section.
func (r *Relocatable) Add(name string, c Contents) {
	c.Name = r.names.add("", name)
	if c.Flags&FlagRetain != 0 {
		r.OSABI = elf.ELFOSABI_LINUX
	}
	r.Contents = append(r.Contents, c)
}

// AddGroup appends a section group. The symbol table has the given number.
func (r *Relocatable) AddGroup(symtab, signature uint32, comdat bool, members []uint32) {
	const wordSize = 4
	w := Writer{Format: r.Format}
	if comdat {
		w.Long(GroupComdat)
	} else {
		w.Long(0)
	}
	w.Long(members...)
	header := Section{Type: elf.SHT_GROUP, Link: symtab, Info: signature, Align: wordSize, EntrySize: wordSize}
	r.Add(".group", Contents{Section: header, Data: w.Bytes})
}

// AddRelocs appends the encoded relocations of the last section, which has the given name.
func (r *Relocatable) AddRelocs(name string, symtab uint32, addends bool, entries []byte) {
	prefix, kind := ".rela", elf.SHT_RELA
	if !addends {
		prefix, kind = ".rel", elf.SHT_REL
	}
	last := len(r.Contents) - 1
	r.Contents = append(r.Contents, Contents{Data: entries, Section: Section{
		Name: r.names.add(prefix, name), Type: kind, Flags: elf.SHF_INFO_LINK | r.Contents[last].Flags&elf.SHF_GROUP,
		Link: symtab, Info: uint32(last), Align: r.WordSize(), EntrySize: r.RelocSize(addends),
	}})
}

// SymbolTable gathers an object's symbols, the local ones first.
type SymbolTable struct {
	entries, sections Writer
	names             nameTable
	count, locals     uint32
	gnu               bool
}

// NewSymbolTable returns a table with only the null symbol.
func NewSymbolTable(format Format) *SymbolTable {
	t := &SymbolTable{entries: Writer{Format: format}, sections: Writer{Format: format}}
	t.Add("", Symbol{}, 0)
	return t
}

// Add appends a symbol, and returns its number. Unless section is zero, it replaces the entry's own.
func (t *SymbolTable) Add(name string, entry Symbol, section uint32) uint32 {
	var extended uint32
	if section >= uint32(elf.SHN_LORESERVE) {
		entry.Section, extended = elf.SHN_XINDEX, section
	} else if section != 0 {
		entry.Section = elf.SectionIndex(section)
	}
	entry.Name = t.names.add("", name)
	t.entries.Symbol(entry)
	t.sections.Long(extended)
	t.gnu = t.gnu || elf.ST_TYPE(entry.Info) == elf.STT_GNU_IFUNC || elf.ST_BIND(entry.Info) == BindUnique
	if t.count++; elf.ST_BIND(entry.Info) == elf.STB_LOCAL {
		t.locals = t.count
	}
	return t.count - 1
}

// AddSymbols appends the symbol table and its names.
func (r *Relocatable) AddSymbols(t *SymbolTable) {
	const wordSize = 4
	symtab := uint32(len(r.Contents))
	header := Section{
		Type: elf.SHT_SYMTAB, Link: symtab + 1, Info: t.locals, Align: r.WordSize(), EntrySize: r.SymbolSize(),
	}
	r.Add(".symtab", Contents{Section: header, Data: t.entries.Bytes})
	r.Add(".strtab", Contents{Section: Section{Type: elf.SHT_STRTAB, Align: 1}, Data: t.names})
	if symtab >= uint32(elf.SHN_LORESERVE) {
		header = Section{Type: elf.SHT_SYMTAB_SHNDX, Link: symtab, Align: wordSize, EntrySize: wordSize}
		r.Add(".symtab_shndx", Contents{Section: header, Data: t.sections.Bytes})
	}
	if t.gnu {
		r.OSABI = elf.ELFOSABI_LINUX
	}
}

// Close appends the names of the sections.
func (r *Relocatable) Close() {
	r.Add(".shstrtab", Contents{Section: Section{Type: elf.SHT_STRTAB, Align: 1}})
	count := len(r.Contents)
	r.Contents[count-1].Data = r.names
	// Counts that the file header has no room for go in the first section's.
	if r.Sections, r.NamesIn = uint16(count), uint16(count-1); count >= int(elf.SHN_LORESERVE) {
		r.Sections, r.NamesIn = 0, uint16(elf.SHN_XINDEX)
		r.Contents[0].Size, r.Contents[0].Link = uint64(count), uint32(count-1)
	}
}

// Write writes a closed object.
func (r *Relocatable) Write(w io.Writer) error {
	const bufferSize = 1 << 16
	wordSize, at := r.WordSize(), r.HeaderSize()
	for i := 1; i < len(r.Contents); i++ {
		s := &r.Contents[i]
		at += -at & (min(s.Align, wordSize) - 1)
		s.Offset, s.Size = at, max(s.Size, uint64(len(s.Data)))
		if s.Type != elf.SHT_NOBITS {
			at += s.Size
		}
		if !r.Is64 && max(at, s.Size) > math.MaxUint32 {
			return errors.New("the data does not fit in the address space")
		}
	}
	r.SectionsAt = at + -at&(wordSize-1)

	out := paddedWriter{Writer: bufio.NewWriterSize(w, bufferSize)}
	records := Writer{Format: r.Format}
	records.Header(r.Header)
	out.writeAt(0, records.Bytes)
	records.Bytes = records.Bytes[:0]
	for i := range r.Contents {
		s := &r.Contents[i]
		if records.Section(s.Section); i == 0 || s.Type == elf.SHT_NOBITS {
			continue
		}
		at, done := s.Offset, 0
		for _, g := range s.Gaps {
			out.writeAt(at, s.Data[done:g.At])
			at, done = out.at+g.Size, g.At
		}
		out.writeAt(at, s.Data[done:])
	}
	out.writeAt(r.SectionsAt, records.Bytes)
	return out.Flush()
}

// paddedWriter writes at rising offsets, with zeros in between. Flush returns the first error.
type paddedWriter struct {
	*bufio.Writer
	at    uint64
	zeros []byte
}

func (w *paddedWriter) writeAt(at uint64, b []byte) {
	const longest = 64 << 20 // enough for a file to make holes of most of it
	for w.at < at {
		n := min(at-w.at, longest)
		if n > uint64(len(w.zeros)) {
			w.zeros = make([]byte, min(2*n, longest))
		}
		if _, err := w.Write(w.zeros[:n]); err != nil {
			return
		}
		w.at += n
	}
	w.Write(b)
	w.at += uint64(len(b))
}
