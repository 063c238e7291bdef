package assembler

// This file turns sections and symbols into an ELF object.

import (
	"debug/elf"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/syntax"
)

func (a *assembler) object() *elffile.Relocatable {
	a.applyVersions()
	a.measureSymbols()
	groups, symtab := a.numberSections()
	signatures := make([]*symbol, len(groups))
	for i, g := range groups {
		signatures[i] = a.signature(a.sections[g.First].group, uint32(1+i))
	}
	symbols := a.symbolEntries()
	o := elffile.NewRelocatable(a.format, a.spec.Machine, a.header.Flags)
	for i, g := range groups {
		o.AddGroup(symtab, signatures[i].number, a.sections[g.First].comdat, g.Members)
	}
	addends := !a.spec.ImplicitAddends
	for _, s := range a.sections {
		if s.partner != 0 {
			s.Link = a.partnerOf(s).number
		}
		if o.Add(s.name, s.Contents); len(s.relocs) == 0 {
			continue
		}
		w := elffile.Writer{Format: a.format, Bytes: make([]byte, 0, int(a.format.RelocSize(addends))*len(s.relocs))}
		for _, r := range a.sortRelocs(s.relocs) {
			number := a.symbols[r.symbol].number
			if r.section != nil {
				number = r.section.symbol
			}
			w.Reloc(elffile.Reloc{Offset: uint64(r.offset), Symbol: number, Type: uint32(r.kind), Addend: r.addend},
				addends)
		}
		o.AddRelocs(s.name, symtab, addends, w.Bytes)
	}
	o.AddSymbols(symbols)
	o.Close()
	return o
}

func (a *assembler) partnerOf(s *section) *section {
	sym := a.symbols[a.reduceSymbol(s.partner).Plus]
	if sym.kind != label {
		a.at = a.symbols[s.partner].at
		syntax.Fail("the section %s goes with %s, which is no label of this file", s.name, a.symbols[s.partner].name)
	}
	return a.sectionOf(sym.spot)
}

func (a *assembler) measureSymbols() {
	for _, note := range a.sizes {
		a.at = note.at
		note.symbol.size = value{N: a.Known(note.symbol.size)}
	}
}

// numberSections returns the groups, and the number of the symbol table.
func (a *assembler) numberSections() (groups []elffile.Group, symtab uint32) {
	members := make([]elffile.Member, len(a.sections))
	for i, s := range a.sections {
		members[i] = elffile.Member{Group: s.group, HasRelocs: len(s.relocs) > 0}
	}
	numbers, groups, symtab := elffile.Number(members)
	for i, s := range a.sections {
		s.number = numbers[i]
	}
	return groups, symtab
}

// signature returns the symbol that names a group. If the text has none, the group's own section gets one.
func (a *assembler) signature(name string, number uint32) *symbol {
	id := a.byName[name]
	if sym := a.symbols[id]; sym.kind != label && (sym.kind != undefined || sym.flags&relocated == 0) {
		home := a.cursorAt(&section{number: number}, 0).section
		id = a.addSymbol(symbol{name: name, kind: label, spot: a.startOf(home)})
	}
	a.symbols[id].flags |= relocated
	return a.symbols[id]
}

func (a *assembler) startOf(s *section) spot { return spot{frag: s.parts[0].frags[0]} }

func (a *assembler) isTemporary(name string) bool {
	prefix := a.conventions.LocalPrefix
	return strings.HasPrefix(name, ".L") || strings.HasPrefix(name, "..") ||
		prefix != "" && strings.HasPrefix(name, prefix)
}

func (a *assembler) symbolEntries() *elffile.SymbolTable {
	t := elffile.NewSymbolTable(a.format)
	if a.fileName != "" {
		t.Add(a.fileName, elffile.Symbol{Info: elf.ST_INFO(elf.STB_LOCAL, elf.STT_FILE), Section: elf.SHN_ABS}, 0)
	}
	for _, s := range a.sections {
		if s.needsSymbol {
			s.symbol = t.Add("", elffile.Symbol{Info: elf.ST_INFO(elf.STB_LOCAL, elf.STT_SECTION)}, s.number)
		}
	}
	for _, sym := range a.symbols[1:] {
		if sym.kind == undefined && sym.bind == elf.STB_LOCAL {
			if sym.bind = elf.STB_GLOBAL; sym.flags&(named|weaklyNamed) == weaklyNamed {
				sym.bind = elf.STB_WEAK
			}
		}
	}
	for _, locals := range [...]bool{true, false} {
		for id, sym := range a.symbols {
			if id != 0 && (sym.bind == elf.STB_LOCAL) == locals && a.isListed(sym) {
				a.addEntry(t, symbolID(id))
			}
		}
	}
	return t
}

func (a *assembler) isListed(sym *symbol) bool {
	switch {
	case sym.flags&(relocated|mapping) != 0:
		return true
	case sym.name == "" || sym.flags&unlisted != 0:
		return false
	case sym.kind == undefined:
		isSection := a.byKey[sectionKey{name: sym.name}] != nil
		return sym.bind != elf.STB_WEAK && !isSection || sym.flags&named != 0
	}
	return sym.bind != elf.STB_LOCAL || a.keepLocals || !a.isTemporary(sym.name)
}

func (a *assembler) addEntry(t *elffile.SymbolTable, id symbolID) {
	sym, v := a.symbols[id], a.reduceSymbol(id)
	base := a.symbols[v.Plus]
	entry, section := elffile.Symbol{Other: sym.other, Size: uint64(sym.size.N), Value: uint64(v.N)}, uint32(0)
	typ := sym.typ
	switch {
	case v.IsConstant() && typ == elf.STT_GNU_IFUNC:
		a.at = sym.at
		syntax.Lack("the indirect function %s must be a label, and not a number", sym.name)
	case v.IsConstant():
		entry.Section = elf.SHN_ABS
	case v.Minus == 0 && base.kind == label:
		home := a.sectionOf(base.spot)
		section, entry.Value = home.number, uint64(a.address(base.spot)+v.N)
		// A name for another symbol takes after it.
		for like := sym; like.kind == equated && like.value.Plus != 0 && like.value.Minus == 0; {
			if like = a.symbols[like.value.Plus]; typ == elf.STT_NOTYPE {
				typ = like.typ
			}
			if sym.flags&sized == 0 && entry.Size == 0 {
				entry.Size = uint64(like.size.N)
			}
		}
		if home.Flags&elf.SHF_TLS != 0 {
			typ = elf.STT_TLS
		}
	case sym.kind == common:
		if entry.Section, entry.Value = elf.SHN_COMMON, uint64(sym.value.N); sym.flags&large != 0 &&
			a.spec.LargeCommon != 0 {
			entry.Section = a.spec.LargeCommon
		}
	case sym.kind == undefined:
	case sym.bind == elf.STB_LOCAL || v == value{Plus: v.Plus} && base.kind == undefined:
		return
	default:
		a.at = sym.at
		syntax.Fail("an object cannot express the value of %s%s", sym.name, a.blame(v))
	}
	entry.Info = elf.ST_INFO(sym.bind, typ)
	sym.number = t.Add(sym.name, entry, section)
}
