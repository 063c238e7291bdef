package asmout

// This file gathers the sections of an object; elf.go writes them out.

import (
	"debug/elf"
	"io"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/isa"
)

// objectFile is the sink for an ELF object.
type objectFile struct {
	*file
	w             io.Writer
	current       *objectSection
	sections      []*objectSection
	bySection     []*objectSection // by section.index
	unwindSection *section
	// table starts with the model's symbols, and goes on with the file's own.
	table       []objectSymbol
	externs     map[string]uint32
	differences []difference
	anchors     []address
}

type objectSection struct {
	*section
	// data holds the contents, less the long runs of zeros.
	data        []byte
	gaps        []elffile.Gap
	size, align uint64
	relocs      []objectReloc
	// symbol is the section's own, if it needs one.
	symbol uint32
	number uint32 // in the section header table
	marked bool   // it has a mapping symbol for code
}

type objectSymbol struct {
	name        string
	section     *objectSection
	value, size uint64
	kind        elf.SymType
	used        bool
	global      bool   // for an extern
	number      uint32 // in the symbol table
}

// address is an entry of objectFile.table, and an addend.
type address struct {
	symbol uint32
	addend int64
}

type objectReloc struct {
	address
	at   uint64
	kind isa.Reloc
}

// difference is a field that waits for the positions of two symbols.
type difference struct {
	ref     *isa.Ref
	section *objectSection
	at      uint64
	dataAt  int
	// relative fields need a relocation.
	relative bool
}

func newObjectFile(f *file, out io.Writer) *objectFile {
	o := &objectFile{file: f, w: out, table: make([]objectSymbol, len(f.symbols)), externs: map[string]uint32{}}
	for _, name := range []string{".text", ".data", ".bss"} { // GNU as starts with these.
		o.enter(f.get(sectionKey{name: name}, 0))
		o.align(max(uint64(f.dialect.SectionAlign), 1))
	}
	for _, extra := range f.dialect.Header(f.model).Sections {
		s := f.get(sectionKey{name: extra.Name}, extra.Flags)
		s.kind, s.entrySize = extra.Type, extra.EntrySize
		o.enter(s)
		o.align(extra.Align)
		o.bytes(extra.Contents)
	}
	o.unwindSection = f.get(sectionKey{name: ".eh_frame"}, elffile.ReadOnly)
	return o
}

func (o *objectFile) enter(s *section) {
	for len(o.bySection) <= s.index {
		o.bySection = append(o.bySection, nil)
	}
	if o.bySection[s.index] == nil {
		o.bySection[s.index] = &objectSection{section: s, align: 1}
		o.sections = append(o.sections, o.bySection[s.index])
	}
	o.current = o.bySection[s.index]
}

func (o *objectFile) align(n uint64) {
	s := o.current
	s.align = max(s.align, n)
	padding := -s.size & (n - 1)
	if padding > 0 && s.flags&elf.SHF_EXECINSTR != 0 {
		s.data, s.size = o.dialect.AppendNops(s.data, o.target.CPU, int(padding)), s.size+padding
		return
	}
	o.zeros(padding)
}

func (o *objectFile) reserve(bytes, relocs int) {
	s := o.current
	s.data, s.relocs = slices.Grow(s.data, bytes), slices.Grow(s.relocs, relocs)
}

func (o *objectFile) bytes(b []byte) {
	s := o.current
	s.data, s.size = append(s.data, b...), s.size+uint64(len(b))
}

func (o *objectFile) zeros(n uint64) {
	switch s := o.current; {
	case s.kind == elf.SHT_NOBITS:
	case n >= elffile.MinGap:
		s.gaps = append(s.gaps, elffile.Gap{At: len(s.data), Size: n})
	default:
		s.data = append(s.data, make([]byte, n)...)
	}
	o.current.size += n
}

func (o *objectFile) integer(size uint8, v uint64) {
	o.zeros(uint64(size))
	o.putInteger(o.current.data[len(o.current.data)-int(size):], size, int64(v))
}

func (o *objectFile) putInteger(b []byte, size uint8, v int64) {
	field := isa.RelocField{Size: size, Bits: 8 * size}
	field.Put(b, o.elf.Order(), v)
}

func (o *objectFile) addSymbol(sym objectSymbol) uint32 {
	sym.used = true
	o.table = append(o.table, sym)
	return uint32(len(o.table) - 1)
}

func (o *objectFile) define(f *function, t isa.Target, size uint64) {
	sym := &o.table[o.address(f, t, 0).symbol]
	sym.section, sym.value, sym.size = o.current, o.current.size, size
}

// start returns the address of a function, in a form that nothing can preempt.
func (o *objectFile) start(f *function) address {
	return address{o.sectionSymbol(o.bySection[f.section.index]), int64(f.at)}
}

func (o *objectFile) sectionSymbol(s *objectSection) uint32 {
	if s.symbol == 0 {
		s.symbol = o.addSymbol(objectSymbol{section: s, kind: elf.STT_SECTION})
	}
	return s.symbol
}

func (o *objectFile) address(f *function, t isa.Target, offset int64) address {
	index := uint32(t.Index())
	switch t.Kind() {
	case isa.SymbolTarget:
	case isa.ExternTarget:
		index = o.extern(f.externs[index])
	case isa.ConstantTarget:
		index += f.firstLocal
	case isa.TableTarget:
		index += f.firstLocal + uint32(len(f.constants))
	default:
		start := o.start(f)
		return address{start.symbol, start.addend + offset}
	}
	return address{index, offset}
}

func (o *objectFile) extern(name string) uint32 {
	index, ok := o.externs[name]
	if !ok {
		if t := o.byName()[name]; t != 0 {
			index = uint32(t.Index())
		} else {
			index = o.addSymbol(objectSymbol{name: o.target.SymbolPrefix + name, global: true})
		}
		o.externs[name] = index
	}
	return index
}

// relocate adds a relocation for the field at the given offsets in a section and in its data.
func (o *objectFile) relocate(s *objectSection, at uint64, dataAt int, kind isa.Reloc, to address) {
	o.table[to.symbol].used = true
	if field := &o.target.CPU.Relocs[kind].Field; o.dialect.ImplicitAddends && field.Size > 0 {
		field.Put(s.data[dataAt:], o.elf.Order(), to.addend)
	}
	s.relocs = append(s.relocs, objectReloc{to, at, kind})
}

func (o *objectFile) field(size uint8, kind isa.Reloc, to address) {
	s := o.current
	at, dataAt := s.size, len(s.data)
	o.zeros(uint64(size))
	o.relocate(s, at, dataAt, kind, to)
}

func (o *objectFile) pointer(size uint8, f *function, t isa.Target, offset int64) {
	o.field(size, o.dialect.Absolute[size], o.address(f, t, offset))
}

func (o *objectFile) difference(ref *isa.Ref, relative bool) {
	o.differences = append(o.differences, difference{ref, o.current, o.current.size, len(o.current.data), relative})
	o.zeros(uint64(ref.Size))
}

func (o *objectFile) code(f *function) {
	s, conventions := o.current, o.dialect
	o.align(f.align)
	o.define(f, f.symbol, uint64(f.size))
	f.firstLocal = uint32(len(o.table))
	for i := range f.constants {
		o.addSymbol(objectSymbol{name: string(o.appendName(nil, f.Fragment, isa.ConstantTarget.At(i)))})
	}
	for i := range f.tables {
		o.addSymbol(objectSymbol{name: string(o.appendName(nil, f.Fragment, isa.TableTarget.At(i)))})
	}
	if !s.marked && conventions.CodeMark != "" {
		o.addSymbol(objectSymbol{name: conventions.CodeMark, section: s, value: f.at})
		s.marked = true
	}
	next, after := conventions.DataMark, conventions.CodeMark
	for _, m := range f.marks {
		if at := f.at + uint64(m.at); m.symbol != 0 {
			sym := &o.table[m.symbol.Index()]
			sym.section, sym.value = s, at
		} else if next != "" {
			o.addSymbol(objectSymbol{name: next, section: s, value: at})
			next, after = after, next
		}
	}
	dataAt := len(s.data)
	o.bytes(f.contents)
	for _, r := range f.relocs {
		o.relocate(s, f.at+uint64(r.at), dataAt+int(r.at), r.kind, o.address(f, r.target, r.offset+int64(r.bias)))
	}
}

func (o *objectFile) length(f *function) { o.integer(4, uint64(f.size)) }

// value returns the offset of a symbol in its section.
func (o *objectFile) value(t isa.Target) int64 {
	index, offset := o.base(t)
	return int64(o.table[index].value) + offset
}

func (o *objectFile) finish(functions []*function) error {
	o.unwindTables(functions)
	for _, d := range o.differences {
		ref := d.ref
		addend := ref.Addend - o.value(ref.Minus)
		if d.relative {
			o.relocate(d.section, d.at, d.dataAt, o.dialect.Relative[ref.Size], o.address(nil, ref.Target, addend+int64(d.at)))
		} else {
			o.putInteger(d.section.data[d.dataAt:], ref.Size, o.value(ref.Target)+addend)
		}
	}
	o.closeSections()
	return o.writeELF()
}

// closeSections does what GNU as does to the sections of some CPUs.
func (o *objectFile) closeSections() {
	conventions := o.dialect
	for _, s := range o.sections {
		switch o.current = s; {
		case conventions.SectionPadding == 0:
		case s.flags&elf.SHF_EXECINSTR != 0:
			o.align(s.align)
		default:
			o.align(min(s.align, conventions.SectionPadding))
		}
		if strings.HasPrefix(s.name, ".sdata") || strings.HasPrefix(s.name, ".sbss") {
			s.flags |= conventions.SmallDataFlag
		}
		if elffile.IsLargeSection(s.name) {
			s.flags |= conventions.LargeFlag
		}
	}
}
