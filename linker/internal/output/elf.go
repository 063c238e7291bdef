// Package output makes the file: ELF, or a ROM image. It also writes the link map.
//
// [Allocate] lays out the ELF file first, so that the image is written straight into it.
package output

import (
	"cmp"
	"debug/elf"
	"slices"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/image"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/place"
	"github.com/cmodelgen/cmodel/linker/internal/reach"
)

// File is the ELF file.
type File struct {
	*reach.Routes
	Options ldflags.Writing

	data              []byte
	written           []*place.Output // those that get a header
	offsets           []uint64        // by OutputID
	indexes           []int           // by OutputID: of its header, or of the last one before it
	symtab            symtab
	sectionSymbols    []*obj.Symbol
	names             []byte // .shstrtab
	namesAt, headerAt uint64
	sections          []elffile.Section

	// These serve --emit-relocs. named has the symbols that it needs, and then their indexes.
	kept  []keptRelocs
	named map[*obj.Symbol]uint32
}

// Allocate lays out the file for a final layout. room, if not nil, may give the memory for what is the output itself.
func Allocate(routes *reach.Routes, options ldflags.Writing, room func(size int) []byte) (*File, error) {
	ef := &File{Routes: routes, Options: options}
	size, err := ef.layOutFile()
	if room != nil && err == nil && !ef.IsImage() && options.CompressDebug == 0 {
		ef.data = room(int(size))
	}
	if ef.data == nil {
		ef.data = obj.Allocate[byte](int(size))
	}
	return ef, err
}

// Contents returns the part of the file that holds a section.
func (ef *File) Contents(o *place.Output) []byte { return ef.data[ef.offsets[o.ID]:][:o.Size] }

// Finish adds what lies around the image, and returns the output in its format.
func (ef *File) Finish(im *image.Image) ([]byte, error) {
	if out := im.Bytes(ef.Dynsym); out != nil {
		ef.writeDynsym(out)
	}
	ef.All(len(ef.symtab.groups), func(i int) { ef.writeSymbols(&ef.symtab.groups[i]) })
	ef.writeRelocs()
	ef.compressDebug()
	ef.writeHeaders(im.EntryAddress)
	WriteBuildID(ef.Job, ef.data, im.Bytes(ef.BuildIDNote))
	if ef.IsImage() {
		return romImage(im)
	}
	return ef.data, nil
}

// indexOf returns that of the header for a section's output, or zero if it is in none.
func (ef *File) indexOf(s *obj.Section) int { return ef.indexes[s.Output] }

// MaxPadding is how much of the file may be neither input nor tables. More is a
// slip in a script, and would take long to write.
const MaxPadding = 256 << 20

func (ef *File) layOutFile() (size uint64, err error) {
	ef.offsets, ef.indexes = make([]uint64, ef.OutputCount()), make([]int, ef.OutputCount())
	for _, o := range ef.Outputs {
		if o.Size > 0 {
			ef.written = append(ef.written, o)
		}
		ef.indexes[o.ID] = max(len(ef.written), 1)
	}
	ef.makeSectionSymbols()
	if err := ef.gatherRelocs(); err != nil {
		return 0, err
	}
	if limit := int(elf.SHN_LORESERVE) - 4 - len(ef.kept); len(ef.written) > limit {
		return 0, obj.Errorf(nil,
			"the output has %d sections, past the limit of %d; "+
				"gather them with rules such as *(.text.*)", len(ef.written), limit)
	}
	const maxSegments = 0xffff - 1 // That count would say that the true one stands elsewhere.
	if len(ef.Segments) > maxSegments {
		return 0, obj.Errorf(nil, "the output has %d segments, past the limit of %d", len(ef.Segments), maxSegments)
	}
	size = ef.placeSegments()
	for _, o := range ef.written {
		if ef.offsets[o.ID] == 0 { // in no segment
			if ef.offsets[o.ID] = obj.AlignUp(size, min(o.Align, ef.CommonPageSize())); !o.Zeroed() {
				size = ef.offsets[o.ID] + min(o.Size, obj.MaxSectionSize)
			}
		}
	}
	if size > MaxPadding && size > ef.contentsSize()+MaxPadding {
		holder := slices.MaxFunc(ef.written, func(a, b *place.Output) int {
			return cmp.Compare(fileSize(a), fileSize(b))
		})
		return 0, obj.Errorf(nil,
			"the file would hold %s of padding, past the limit of %s; its largest section is %s: "+
				"look for a gap in it, or for zeroed data that belongs in a NOLOAD section",
			obj.ByteSize(size-ef.contentsSize()), obj.ByteSize(MaxPadding), holder.Name).OfKind(obj.NoRoom)
	}
	for _, s := range ef.Segments {
		if s.Type != elf.PT_LOAD && len(s.Outputs) > 0 {
			s.Offset = ef.offsets[s.Outputs[0].ID] + s.Addr - s.Outputs[0].Addr
		}
	}
	size = ef.layOutTables(size)
	if !ef.Is64 && size>>32 != 0 {
		return 0, obj.Errorf(nil, "the file would have %s, which 32-bit ELF cannot describe",
			obj.ByteSize(size)).OfKind(obj.NoRoom)
	}
	return size, nil
}

func (ef *File) contentsSize() (size uint64) {
	for _, o := range ef.written {
		for s := range o.Sections {
			if !s.Zeroed() || s.Executable() && !o.Zeroed() {
				size += s.Size
			}
		}
	}
	return size
}

func fileSize(o *place.Output) uint64 {
	if o.Zeroed() {
		return 0
	}
	return o.Size
}

// placeSegments gives offsets to what is loaded, and returns where that ends.
func (ef *File) placeSegments() (end uint64) {
	end = ef.HeadersSize
	for _, s := range ef.Segments {
		if s.Type != elf.PT_LOAD {
			continue
		}
		// A greater alignment needs no like one in the file: pages are mapped singly.
		unit := s.Align
		if unit > max(ef.PageSize(), maxCongruence) {
			unit = ef.PageSize()
		}
		if s.Offset = end + (s.Addr-end)%unit; s.Headers {
			s.Offset = 0
		}
		for _, o := range s.Outputs {
			ef.offsets[o.ID] = s.Offset + s.Position(o)
			if o.Zeroed() {
				ef.offsets[o.ID] = min(ef.offsets[o.ID], s.Offset+s.FileSize)
			}
		}
		if s.FileSize > 0 {
			end = max(end, s.Offset+min(s.FileSize, obj.MaxSectionSize))
		} else if s.Offset > end && !s.Headers { // keep its offset inside the file
			s.Offset = s.Addr % unit
		}
	}
	if ef.TLS != nil {
		first := ef.TLS.Outputs[0]
		for _, o := range ef.TLS.Outputs {
			if o.Zeroed() {
				ef.offsets[o.ID] = ef.offsetOf(first.Addr, end) + ef.TLS.FileSize
			}
		}
	}
	return end
}

const maxCongruence = 1 << 24

// offsetOf returns the place in the file that corresponds to an address.
func (ef *File) offsetOf(addr, otherwise uint64) uint64 {
	for _, s := range slices.Backward(ef.Segments) {
		if s.Type == elf.PT_LOAD && s.Addr <= addr && addr-s.Addr <= s.MemSize {
			return s.Offset + addr - s.Addr
		}
	}
	return otherwise + (addr-otherwise)%ef.TLS.Align
}

// layOutTables places the symbols, the section names and the section headers.
func (ef *File) layOutTables(at uint64) (end uint64) {
	ef.names, ef.sections = []byte{0}, make([]elffile.Section, 1, len(ef.written)+4)
	add := func(name string, h elffile.Section) {
		h.Name = uint32(len(ef.names))
		ef.names, ef.sections = append(append(ef.names, name...), 0), append(ef.sections, h)
	}
	for _, o := range ef.written {
		add(o.Name, ef.headerFor(o))
	}
	for i := range ef.kept {
		k := &ef.kept[i]
		h := RelocHeader(ef.Job, uint32(ef.indexes[k.of.ID]), uint32(1+len(ef.written)+len(ef.kept)))
		k.at = obj.AlignUp(at, h.Align)
		h.Offset, h.Size = k.at, uint64(len(k.entries))*h.EntrySize
		add(ef.RelocPrefix()+k.of.Name, h)
		at = h.Offset + h.Size
	}
	if !ef.StripAll && !ef.IsImage() {
		t := &ef.symtab
		ef.countSymbols(obj.AlignUp(at, ef.WordSize()))
		add(".symtab", elffile.Section{
			Type: elf.SHT_SYMTAB, Offset: t.at, Size: t.namesAt - t.at, Align: ef.WordSize(), EntrySize: ef.SymbolSize(),
			Link: uint32(len(ef.sections) + 1), Info: uint32(t.locals),
		})
		add(".strtab", elffile.Section{Type: elf.SHT_STRTAB, Offset: t.namesAt, Size: t.namesSize, Align: 1})
		at = t.namesAt + t.namesSize
	}
	const namesName = ".shstrtab"
	add(namesName, elffile.Section{Type: elf.SHT_STRTAB, Offset: at,
		Size: uint64(len(ef.names) + len(namesName) + 1), Align: 1})
	ef.namesAt, ef.headerAt = at, obj.AlignUp(at+uint64(len(ef.names)), ef.WordSize())
	return ef.headerAt + uint64(len(ef.sections))*ef.SectionSize()
}

func (ef *File) headerFor(o *place.Output) elffile.Section {
	h := elffile.Section{Type: o.Type, Flags: o.Flags, Addr: o.Addr, Offset: ef.offsets[o.ID], Size: o.Size,
		Align: o.Align}
	if elffile.IsLargeSection(o.Name) {
		h.Flags |= ef.CPU.LargeFlag
	}
	if o.Addr != 0 {
		h.Align = min(h.Align, o.Addr&-o.Addr)
	}
	index := func(s *obj.Section) uint32 {
		if s == nil || s.Size == 0 {
			return 0
		}
		return uint32(ef.indexOf(s))
	}
	for _, s := range o.Synthetic {
		if s.Size > 0 && s.Type == o.Type && !o.Inputs.Full {
			h.EntrySize = uint64(s.EntrySize)
		}
	}
	switch o.Type {
	case elf.SHT_INIT_ARRAY, elf.SHT_FINI_ARRAY, elf.SHT_PREINIT_ARRAY:
		h.EntrySize = ef.WordSize()
	case elf.SHT_DYNAMIC:
		h.Link = index(ef.Dynstr)
	case elf.SHT_DYNSYM:
		h.Link, h.Info = index(ef.Dynstr), 1
	case elf.SHT_GNU_VERDEF:
		h.Link, h.Info = index(ef.Dynstr), uint32(len(ef.Versions)+1)
	case elf.SHT_GNU_VERNEED:
		h.Link, h.Info = index(ef.Dynstr), uint32(ef.VerneedCount)
	case elf.SHT_HASH, elf.SHT_GNU_HASH, elf.SHT_GNU_VERSYM:
		h.Link = index(ef.Dynsym)
	case elf.SHT_RELA, elf.SHT_REL:
		if h.Link = index(ef.Dynsym); ef.PLTRelocs != nil && ef.OutputOf(ef.PLTRelocs) == o &&
			o.Size == ef.PLTRelocs.Size {
			h.Info, h.Flags = index(ef.PLTSlots), h.Flags|elf.SHF_INFO_LINK
		}
	}
	if o.Name == ".comment" || o.Name == ".debug_str" || o.Name == ".debug_line_str" {
		h.Flags, h.EntrySize = h.Flags|elf.SHF_MERGE|elf.SHF_STRINGS, 1
	}
	return h
}

func (ef *File) writeHeaders(entry uint64) {
	h := elffile.Header{
		Format: ef.Format, Type: elf.ET_EXEC, Machine: ef.CPU.Machine, Flags: ef.Flags, Entry: entry,
		SectionsAt: ef.headerAt, Segments: uint16(len(ef.Segments)), Sections: uint16(len(ef.sections)), NamesIn: uint16(len(ef.sections) - 1),
	}
	if ef.PIC() {
		h.Type = elf.ET_DYN
	}
	if slices.ContainsFunc(ef.Symbols.All, func(sym *obj.Symbol) bool {
		return sym.IsIndirect() || sym.Bind == elffile.BindUnique
	}) {
		h.OSABI = elf.ELFOSABI_LINUX
	}
	w := ef.At(ef.data)
	w.Header(h)
	for _, s := range ef.Segments {
		w.Segment(s.Segment)
	}
	copy(ef.data[ef.namesAt:], ef.names)
	w = ef.At(ef.data[ef.headerAt:])
	for _, s := range ef.sections {
		w.Section(s)
	}
}
