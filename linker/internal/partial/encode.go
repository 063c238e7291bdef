package partial

// The bytes of the object.

import (
	"debug/elf"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/output"
)

const indexSize = 4

// encoder appends sections to the file.
type encoder struct {
	elffile.Writer
	headers []elffile.Section
	names   []byte
}

func (e *encoder) add(name string, h elffile.Section, data []byte) {
	e.align(min(h.Align, e.WordSize()))
	h.Name, h.Offset = uint32(len(e.names)), uint64(len(e.Bytes))
	if h.Type != elf.SHT_NOBITS {
		h.Size = uint64(len(data))
	}
	e.names, e.headers, e.Bytes = append(append(e.names, name...), 0), append(e.headers, h), append(e.Bytes, data...)
}

func (e *encoder) align(n uint64) {
	e.Bytes = append(e.Bytes, make([]byte, -uint64(len(e.Bytes))&(n-1))...)
}

func (f *file) encode() ([]byte, error) {
	symtab := uint32(1 + len(f.groups))
	var symbols []*symbol
	for _, out := range f.sections {
		out.index, symbols = symtab, append(symbols, &out.self)
		symtab += 1 + uint32(min(len(out.relocs), 1))
	}
	symbols = slices.DeleteFunc(slices.Concat(symbols, f.locals, f.globals), func(s *symbol) bool { return s.optional })
	for i, sym := range symbols {
		sym.index = uint32(i + 1)
	}
	const mostIn32Bits = 1<<24 - 1
	if !f.Is64 && len(symbols) > mostIn32Bits {
		return nil, obj.Errorf(nil, "the object would have %d symbols, past the limit of %d", len(symbols),
			mostIn32Bits)
	}

	e := &encoder{Writer: elffile.Writer{Format: f.Format, Bytes: make([]byte, f.HeaderSize())}}
	e.add("", elffile.Section{Align: 1}, nil)
	e.headers[0] = elffile.Section{}
	for _, g := range f.groups {
		e.addGroup(g, symtab)
	}
	obj.All(f.Job, f.sections, func(out *section) {
		out.data = output.Compress(f.Format, f.options.CompressDebug, out.name, &out.Section, out.data)
	})
	for _, out := range f.sections {
		if out.describes != nil {
			out.Link = out.describes.index
		}
		if e.add(out.name, out.Section, out.data); out.relocs != nil {
			f.addRelocs(e, out, symtab)
		}
	}
	e.addSymbols(symbols)
	if f.listsSignificant {
		e.addSignificance(symbols, symtab)
	}
	// Programs that load objects themselves start them at the entry point.
	entry, known := f.EntryPoint()
	if !known && f.Entry != nil {
		f.Warnf("cannot find the entry symbol %s%s", f.Entry, f.Suggest(f.Entry))
	}
	data := e.finish(elffile.Header{
		Type: elf.ET_REL, Machine: f.CPU.Machine, Flags: f.Flags, OSABI: f.osABI(), Entry: entry,
	})
	if !f.Is64 && uint64(len(data))>>32 != 0 {
		return nil, obj.Errorf(nil, "the file would have %s, which 32-bit ELF cannot describe",
			obj.ByteSize(uint64(len(data)))).OfKind(obj.NoRoom)
	}
	if out := f.home(f.BuildIDNote); out != nil && out.data != nil {
		output.WriteBuildID(f.Job, data, data[e.headers[out.index].Offset+f.offsetOf(f.BuildIDNote):])
	}
	return data, nil
}

// osABI says whether the object uses GNU's extensions.
func (f *file) osABI() elf.OSABI {
	isGNU := func(s *symbol) bool {
		return elf.ST_TYPE(s.Info) == elf.STT_GNU_IFUNC || elf.ST_BIND(s.Info) == elffile.BindUnique
	}
	if slices.ContainsFunc(f.locals, isGNU) || slices.ContainsFunc(f.globals, isGNU) ||
		slices.ContainsFunc(f.sections, func(s *section) bool { return s.Flags&elffile.FlagRetain != 0 }) {
		return elf.ELFOSABI_LINUX
	}
	return elf.ELFOSABI_NONE
}

func (e *encoder) addGroup(g group, symtab uint32) {
	w := elffile.Writer{Format: e.Format}
	w.Long(g.flags)
	for _, member := range g.members {
		if w.Long(member.index); member.relocs != nil {
			w.Long(member.index + 1)
		}
	}
	e.add(".group", elffile.Section{
		Type: elf.SHT_GROUP, Link: symtab, Info: g.signature.index, Align: indexSize, EntrySize: indexSize,
	}, w.Bytes)
}

func (f *file) addRelocs(e *encoder, out *section, symtab uint32) {
	w := elffile.Writer{Format: f.Format}
	for _, r := range out.relocs {
		entry := elffile.Reloc{Offset: r.offset, Type: uint32(r.kind), Addend: r.addend}
		if r.symbol != nil {
			entry.Symbol = r.symbol.index
		}
		w.Reloc(entry, !f.CPU.ImplicitAddends)
	}
	h := output.RelocHeader(f.Job, out.index, symtab)
	h.Flags |= out.Flags & (elf.SHF_GROUP | elffile.FlagExclude)
	e.add(f.RelocPrefix()+out.name, h, w.Bytes)
}

func (e *encoder) addSymbols(symbols []*symbol) {
	entries, wide := elffile.Writer{Format: e.Format}, elffile.Writer{Format: e.Format}
	names, locals, symtab := []byte{0}, uint32(1), uint32(len(e.headers))
	entries.Symbol(elffile.Symbol{})
	wide.Long(0)
	for _, sym := range symbols {
		entry, wideIndex := sym.Symbol, uint32(0)
		switch {
		case sym.in == nil:
		case sym.in.index >= uint32(elf.SHN_LORESERVE):
			entry.Section, wideIndex = elf.SHN_XINDEX, sym.in.index
		default:
			entry.Section = elf.SectionIndex(sym.in.index)
		}
		if sym.name != "" {
			entry.Name, names = uint32(len(names)), append(append(names, sym.name...), 0)
		}
		if elf.ST_BIND(entry.Info) == elf.STB_LOCAL {
			locals++
		}
		entries.Symbol(entry)
		wide.Long(wideIndex)
	}
	e.add(".symtab", elffile.Section{
		Type: elf.SHT_SYMTAB, Link: symtab + 1, Info: locals, Align: e.WordSize(), EntrySize: e.SymbolSize(),
	}, entries.Bytes)
	e.add(".strtab", elffile.Section{Type: elf.SHT_STRTAB, Align: 1}, names)
	if symtab >= uint32(elf.SHN_LORESERVE) {
		e.add(".symtab_shndx", elffile.Section{
			Type: elf.SHT_SYMTAB_SHNDX, Link: symtab, Align: indexSize, EntrySize: indexSize,
		}, wide.Bytes)
	}
}

// finish adds the headers. Counts that the file's has no room for go in the first section's.
func (e *encoder) finish(h elffile.Header) []byte {
	const namesName = ".shstrtab"
	e.add(namesName, elffile.Section{Type: elf.SHT_STRTAB, Align: 1}, slices.Concat(e.names, []byte(namesName+"\x00")))
	e.align(e.WordSize())
	count := len(e.headers)
	h.Format, h.SectionsAt, h.Sections, h.NamesIn = e.Format, uint64(len(e.Bytes)), uint16(count), uint16(count-1)
	if count >= int(elf.SHN_LORESERVE) {
		h.Sections, h.NamesIn = 0, uint16(elf.SHN_XINDEX)
		e.headers[0].Size, e.headers[0].Link = uint64(count), uint32(count-1)
	}
	for _, header := range e.headers {
		e.Section(header)
	}
	e.At(e.Bytes).Header(h)
	return e.Bytes
}
