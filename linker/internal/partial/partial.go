// Package partial writes the object that a partial link (-r) makes. The sections have
// been joined and laid out, but no relocation is applied: each is passed on, for
// a symbol of the new object.
package partial

import (
	"debug/elf"
	"slices"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/layout"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/output"
	"github.com/cmodelgen/cmodel/linker/internal/place"
	"github.com/cmodelgen/cmodel/linker/internal/tables"
)

// Hooks are a CPU's part in a partial link. Each is optional.
type Hooks struct {
	// AddSections makes those that say what the objects have in common.
	AddSections func(*tables.Tables)
	// AddendField returns where a relocation with no addend of its own keeps it, if not always in its field.
	AddendField func(*obj.Section, *obj.Reloc) *isa.RelocField
	// Adjust returns what to add to an addend that counts from something other than its symbol.
	Adjust func(*place.Plan, *obj.Section, *obj.Reloc) int64
}

// file is the new object.
type file struct {
	*layout.Addresses
	options ldflags.Writing
	hooks   Hooks

	sections []*section
	byOutput []*section // by OutputID
	groups   []group
	// rigid has the code that keeps its length, in a section whose other code may shrink.
	rigid map[*obj.Section]bool
	// pointerKind is the type of relocation in a site table.
	pointerKind isa.Reloc
	symbolTable
}

// section is one of the new object's.
type section struct {
	elffile.Section
	name      string
	data      []byte
	relocs    []reloc
	output    *place.Output // nil if it has no inputs
	self      symbol
	describes *section
	// index is that of its header. That of its relocations follows.
	index uint32
}

type reloc struct {
	offset uint64
	addend int64
	symbol *symbol // nil for none
	kind   isa.Reloc
}

// group is a section group of an input, which is passed on as it is.
type group struct {
	isComdat  bool
	signature *symbol
	members   []*section
}

// Write returns the object.
func Write(addresses *layout.Addresses, options ldflags.Writing, hooks Hooks) ([]byte, error) {
	f := &file{Addresses: addresses, options: options, hooks: hooks, rigid: map[*obj.Section]bool{}}
	if err := f.makeSections(); err != nil {
		return nil, err
	}
	f.LinkFrames(f.bytesOf)
	f.makeSymbols()
	if err := f.describeGaps(); err != nil {
		return nil, err
	}
	for _, out := range f.sections {
		if err := f.passRelocs(out); err != nil {
			return nil, err
		}
	}
	for _, o := range f.Objects {
		f.passGroups(o)
	}
	if err := f.findSignificant(); err != nil {
		return nil, err
	}
	f.noteStack()
	return f.encode()
}

func newSection(name string, header elffile.Section) *section {
	out := &section{Section: header, name: name}
	out.self = symbol{Symbol: elffile.Symbol{Info: elf.ST_INFO(elf.STB_LOCAL, elf.STT_SECTION)}, in: out}
	return out
}

func (f *file) makeSections() error {
	f.byOutput = make([]*section, f.OutputCount())
	for _, o := range f.Outputs {
		if !o.HasInputs && o.Idle {
			continue
		}
		header := elffile.Section{Type: o.Type, Flags: o.Flags, Addr: o.Addr, Size: o.Size, Align: o.Align}
		out := newSection(o.Name, header)
		out.output, f.byOutput[o.ID], f.sections = o, out, append(f.sections, out)
		var held uint64
		for s := range o.Sections {
			held += uint64(len(s.Data))
		}
		if !o.Zeroed() && o.Size > held+output.MaxPadding {
			return obj.Errorf(nil, "section %s would hold %s of padding, past the limit of %s",
				o.Name, obj.ByteSize(o.Size-held), obj.ByteSize(output.MaxPadding)).OfKind(obj.NoRoom)
		}
	}
	obj.All(f.Job, f.sections, func(out *section) {
		if f.inherit(out); out.Type != elf.SHT_NOBITS {
			f.fill(out)
		}
	})
	return nil
}

// inherit adds the flags that only a linker reads.
func (f *file) inherit(out *section) {
	const ofAll = elf.SHF_MERGE | elf.SHF_STRINGS | elf.SHF_LINK_ORDER | elffile.FlagExclude
	const ofAny = elf.SHF_MASKOS | elf.SHF_MASKPROC&^elffile.FlagExclude
	inputs := slices.Collect(out.output.Sections)
	if len(inputs) == 0 {
		return
	}
	shared := ofAll
	out.EntrySize = uint64(inputs[0].EntrySize)
	for _, s := range inputs {
		shared &= s.Flags
		out.Flags |= s.Flags & ofAny
		if uint64(s.EntrySize) != out.EntrySize {
			out.EntrySize = 0
		}
	}
	if out.EntrySize == 0 || out.Size%out.EntrySize != 0 || len(out.output.Patches) > 0 ||
		slices.ContainsFunc(inputs, func(s *obj.Section) bool { return (s.Flags^shared)&elf.SHF_STRINGS != 0 }) {
		shared &^= elf.SHF_MERGE | elf.SHF_STRINGS
	}
	if described := inputs[0].Described(); described != nil && shared&elf.SHF_LINK_ORDER != 0 {
		out.describes = f.byOutput[described.Output]
	}
	out.Flags |= shared
}

func (f *file) fill(out *section) {
	out.data = make([]byte, out.Size)
	var end uint64
	for s := range out.output.Sections {
		at := f.offsetOf(s)
		if out.Flags&elf.SHF_EXECINSTR != 0 && at > end { // .init runs from one input into the next
			copy(out.data[end:at], f.CPU.AppendNops(nil, f.CPU.Model.CPU, int(at-end)))
		}
		if end = at + s.Size; s.Fill != nil {
			s.Fill(out.data[at:end])
		} else {
			copy(out.data[at:end], s.Data)
		}
	}
	for _, p := range out.output.Patches {
		for i := range p.Size {
			out.data[p.Offset+i] = p.Pattern[i%uint64(len(p.Pattern))]
		}
	}
}

// home returns the section of the new object that holds s, or nil.
func (f *file) home(s *obj.Section) *section {
	if s == nil || !s.Live {
		return nil
	}
	return f.byOutput[s.Output]
}

func (f *file) offsetOf(s *obj.Section) uint64 { return s.Addr - f.OutputOf(s).Addr }

func (f *file) bytesOf(s *obj.Section) []byte { return f.home(s).data[f.offsetOf(s):][:s.Size] }

func (f *file) passGroups(o *obj.Object) {
	for h := range o.GroupHeaders {
		g := group{isComdat: f.Uint32(o.File.Contents(h))&elffile.GroupComdat != 0}
		for s := range o.Members(h) {
			if out := f.home(s); out != nil && s.Flags&elf.SHF_GROUP != 0 && out.Flags&elf.SHF_GROUP == 0 {
				out.Flags, g.members = out.Flags|elf.SHF_GROUP, append(g.members, out)
			}
		}
		if g.members != nil {
			g.signature = f.signature(o, int(h.Info), g.members[0])
			f.groups = append(f.groups, g)
		}
	}
}

// noteStack says what the inputs say of the stack, unless an option overrides them.
func (f *file) noteStack() {
	policy := f.Addresses.Options.ExecStack
	noted, executable := policy != ldflags.Default, policy == ldflags.Allow
	for _, o := range f.Objects {
		noted, executable = noted || o.HasStackNote, executable || o.WantsExecStack && policy != ldflags.Forbid
	}
	note := elffile.Section{Type: elf.SHT_PROGBITS, Align: 1}
	if executable {
		note.Flags = elf.SHF_EXECINSTR
	}
	if noted {
		f.sections = append(f.sections, newSection(obj.StackNoteName, note))
	}
}
