package asmout

// This file writes the sections that object.go has gathered as an ELF file, with its symbol table.

import (
	"debug/elf"
	"fmt"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/isa"
)

var (
	elfTypes = [...]elf.SymType{
		isa.Data: elf.STT_OBJECT, isa.Code: elf.STT_FUNC, isa.ThreadData: elf.STT_TLS, isa.CodeLabel: elf.STT_NOTYPE,
		isa.IndirectCode: elf.STT_GNU_IFUNC,
	}
	elfBindings = [...]elf.SymBind{
		isa.Global: elf.STB_GLOBAL, isa.Weak: elf.STB_WEAK, isa.Common: elf.STB_GLOBAL, isa.Local: elf.STB_LOCAL,
		isa.Private: elf.STB_LOCAL,
	}
	elfVisibilities = [...]elf.SymVis{
		isa.Visible: elf.STV_DEFAULT, isa.Hidden: elf.STV_HIDDEN, isa.Protected: elf.STV_PROTECTED,
	}
)

// number gives the sections their places. It returns the groups, and the place of the symbol table.
func (o *objectFile) number() (groups []elffile.Group, symtab uint32) {
	members := make([]elffile.Member, len(o.sections))
	for i, s := range o.sections {
		members[i] = elffile.Member{Group: s.group, HasRelocs: len(s.relocs) > 0}
	}
	numbers, groups, symtab := elffile.Number(members)
	for i, s := range o.sections {
		s.number = numbers[i]
	}
	return groups, symtab
}

func (o *objectFile) signature(s *objectSection) uint32 {
	if t := o.byName()[s.group]; t != 0 && o.symbol(t).Defined && o.target.SymbolPrefix == "" {
		return uint32(t.Index())
	}
	return o.addSymbol(objectSymbol{name: s.group, section: s})
}

// describe returns a symbol's entry, less its name and section, and whether it needs one.
func (o *objectFile) describe(index int) (entry elffile.Symbol, s *objectSection, needed bool) {
	own := &o.table[index]
	if index >= len(o.symbols) {
		bind := elf.STB_LOCAL
		if own.global {
			bind = elf.STB_GLOBAL
		}
		return elffile.Symbol{Info: elf.ST_INFO(bind, own.kind), Value: own.value, Size: own.size}, own.section, true
	}
	sym := &o.symbols[index]
	own.name = o.names[index]
	base, offset := o.base(isa.SymbolTarget.At(index))
	entry = elffile.Symbol{
		Value: o.table[base].value + uint64(offset), Size: o.table[base].size,
		Other: uint8(elfVisibilities[sym.Visibility]),
	}
	kind, bind := elfTypes[sym.Kind], elfBindings[sym.Binding]
	switch {
	case isCommon(sym):
		entry.Section, entry.Value, entry.Size = elf.SHN_COMMON, sym.Align, max(sym.Size, 1)
		if o.isLargeCommon(sym) {
			entry.Section = o.dialect.LargeCommon
		}
	case !sym.Defined && kind != elf.STT_TLS:
		kind = elf.STT_NOTYPE
	case sym.Alias != 0 && sym.Size != 0:
		entry.Size = sym.Size
	}
	entry.Info = elf.ST_INFO(bind, kind)
	s = o.table[base].section
	return entry, s, own.used || (s != nil || isCommon(sym)) && sym.Binding != isa.Private
}

func (o *objectFile) symbolTable() (t *elffile.SymbolTable, err error) {
	t = elffile.NewSymbolTable(o.elf)
	if o.module.Name != "" {
		t.Add(o.module.Name, elffile.Symbol{Info: elf.ST_INFO(elf.STB_LOCAL, elf.STT_FILE), Section: elf.SHN_ABS}, 0)
	}
	for _, wantLocal := range []bool{true, false} {
		for i := range o.table {
			entry, s, needed := o.describe(i)
			local, section := elf.ST_BIND(entry.Info) == elf.STB_LOCAL, uint32(0)
			switch {
			case !needed || local != wantLocal:
				continue
			case s != nil:
				section = s.number
			case local:
				err = fmt.Errorf("%s is local, but is not defined", o.table[i].name)
			}
			o.table[i].number = t.Add(o.table[i].name, entry, section)
		}
	}
	return t, err
}

func (o *objectFile) relocEntries(s *objectSection, addends bool) []byte {
	w := elffile.Writer{Format: o.elf, Bytes: make([]byte, 0, o.elf.RelocSize(addends)*uint64(len(s.relocs)))}
	for _, r := range s.relocs {
		w.Reloc(elffile.Reloc{Offset: r.at, Symbol: o.table[r.symbol].number, Type: uint32(r.kind), Addend: r.addend},
			addends)
	}
	return w.Bytes
}

func (o *objectFile) writeELF() error {
	groups, symtab := o.number()
	signatures := make([]uint32, len(groups))
	for i, g := range groups {
		signatures[i] = o.signature(o.sections[g.First])
	}
	symbols, err := o.symbolTable()
	if err != nil {
		return err
	}
	out := elffile.NewRelocatable(o.elf, o.dialect.Machine, o.dialect.Header(o.model).Flags)
	for i, g := range groups {
		out.AddGroup(symtab, o.table[signatures[i]].number, true, g.Members)
	}
	addends := !o.dialect.ImplicitAddends
	for _, s := range o.sections {
		header := elffile.Section{Type: s.kind, Flags: s.flags, Size: s.size, Align: s.align, EntrySize: s.entrySize}
		if s.partner != 0 && o.home(s.partner) != nil {
			header.Link = o.bySection[o.home(s.partner).index].number
		}
		out.Add(s.name, elffile.Contents{Section: header, Data: s.data, Gaps: s.gaps})
		if len(s.relocs) > 0 {
			out.AddRelocs(s.name, symtab, addends, o.relocEntries(s, addends))
		}
	}
	out.AddSymbols(symbols)
	if table, ok := o.significantAddresses(); ok {
		out.Add(elffile.SignificanceName, elffile.Contents{Section: elffile.SignificanceHeader(symtab), Data: table})
	}
	out.Close()
	return out.Write(o.w)
}
