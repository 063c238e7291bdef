package output

// --emit-relocs keeps the relocations, as relaxation has left them, with their final addresses.

import (
	"debug/elf"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/place"
)

// keptRelocs are those of one output section.
type keptRelocs struct {
	of      *place.Output
	entries []elffile.Reloc
	symbols []*obj.Symbol // for each entry; nil for none
	at      uint64
}

// RelocHeader returns that of the relocations for a section.
func RelocHeader(j *obj.Job, section, symtab uint32) elffile.Section {
	kind := elf.SHT_RELA
	if j.CPU.ImplicitAddends {
		kind = elf.SHT_REL
	}
	return elffile.Section{
		Type: kind, Flags: elf.SHF_INFO_LINK, Link: symtab, Info: section,
		Align: j.WordSize(), EntrySize: j.RelocSize(kind == elf.SHT_RELA),
	}
}

func (ef *File) gatherRelocs() error {
	if !ef.Options.EmitRelocs {
		return nil
	}
	if ef.StripAll || ef.IsImage() {
		return obj.Errorf(nil, "--emit-relocs needs a symbol table, so it cannot go with -s or another format than ELF")
	}
	ef.kept, ef.named = make([]keptRelocs, len(ef.written)), map[*obj.Symbol]uint32{}
	for i, o := range ef.written {
		ef.kept[i].of = o
		ef.named[ef.sectionSymbols[i]] = 0
	}
	err := ef.Each(len(ef.kept), func(i int) error { return ef.keepRelocs(&ef.kept[i]) })
	ef.kept = slices.DeleteFunc(ef.kept, func(k keptRelocs) bool { return k.entries == nil })
	for _, k := range ef.kept {
		for _, sym := range k.symbols {
			ef.named[sym] = 0
		}
	}
	return err
}

func (ef *File) keepRelocs(k *keptRelocs) (err error) {
	for s := range k.of.Sections {
		if s.Object == nil || k.of.Zeroed() {
			continue
		}
		relocs := s.Relocs
		if relocs == nil && !s.Allocated() {
			if relocs, err = ef.AppendRelocs(nil, s); err != nil {
				return err
			}
		}
		for i := range relocs {
			ef.keepReloc(k, s, &relocs[i])
		}
	}
	return nil
}

func (ef *File) keepReloc(k *keptRelocs, s *obj.Section, r *obj.Reloc) {
	sym, kind := s.Target(r), r.Type
	target := sym.Section
	if kind == 0 || target != nil && !target.Live || sym.Has(obj.Folded) && !s.Allocated() {
		return
	}
	if r.BypassesSlot() {
		kind = ef.directKind(kind)
	}
	address := sym.Address(r.Addend) + uint64(r.Bias)
	switch {
	case target != nil && sym.Type == elf.STT_SECTION:
		sym = ef.sectionSymbols[ef.indexOf(target)-1]
	case sym.Bind == elf.STB_LOCAL && target == nil:
		sym = nil
	}
	if sym != nil {
		address -= sym.Address(0)
	}
	entry := elffile.Reloc{Offset: s.Addr + uint64(r.Offset), Type: uint32(kind), Addend: int64(address)}
	k.entries, k.symbols = append(k.entries, entry), append(k.symbols, sym)
}

// directKind returns the type that puts a symbol's own address where another puts that of its slot.
func (ef *File) directKind(kind isa.Reloc) isa.Reloc {
	old := ef.Rows[kind]
	for i, row := range ef.Rows {
		if row.RelocInfo != nil && row.To == isa.ToSymbol && row.From == old.From &&
			row.Field.Size == old.Field.Size && row.Field.Bits == old.Field.Bits && row.Field.Shift == old.Field.Shift {
			return isa.Reloc(i)
		}
	}
	return kind
}

// isNamed reports whether a kept relocation needs a symbol.
func (ef *File) isNamed(sym *obj.Symbol) bool {
	_, named := ef.named[sym]
	return named
}

func (ef *File) writeRelocs() {
	if ef.kept == nil {
		return
	}
	for _, g := range ef.symtab.groups {
		local, global := uint32(g.locals), uint32(ef.symtab.locals+g.globals)
		for _, sym := range g.symbols {
			switch {
			case !ef.isListed(sym):
			case isLocalInOutput(sym):
				ef.named[sym], local = local, local+1
			default:
				ef.named[sym], global = global, global+1
			}
		}
	}
	obj.All(ef.Job, ef.kept, func(k keptRelocs) {
		w := ef.At(ef.data[k.at:])
		for i, entry := range k.entries {
			entry.Symbol = ef.named[k.symbols[i]]
			w.Reloc(entry, !ef.CPU.ImplicitAddends)
		}
	})
}
