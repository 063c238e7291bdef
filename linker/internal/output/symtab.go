package output

// The symbol table. Groups of symbols are counted, and then written, in parallel.

import (
	"cmp"
	"debug/elf"
	"math/bits"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

type symtab struct {
	groups                 []symbolGroup
	at, namesAt, namesSize uint64
	locals                 uint64
	defaultNames           map[*obj.Symbol]string
}

// symbolGroup has first the counts of its symbols and their names' bytes, and
// then where they start.
type symbolGroup struct {
	symbols                []*obj.Symbol
	locals, globals, names uint64
	listed                 [groupSize / 64]uint64 // a bit for each
}

const groupSize = 2 * obj.PrefetchSize

func (t *symtab) nameOf(sym *obj.Symbol) string {
	if !sym.Has(obj.DefaultVersion) {
		return sym.Name
	}
	return cmp.Or(t.defaultNames[sym], sym.Name)
}

// makeSectionSymbols gives each section of the file a symbol.
func (ef *File) makeSectionSymbols() {
	for _, o := range ef.written {
		ef.sectionSymbols = append(ef.sectionSymbols, &obj.Symbol{Section: &o.Anchor, Type: elf.STT_SECTION, Kind: obj.Defined})
	}
}

func (ef *File) isListed(sym *obj.Symbol) bool {
	switch {
	case ef.named != nil && ef.isNamed(sym):
		return true
	case sym.Type == elf.STT_SECTION && sym.Object == nil:
		return sym.Section != nil && !ef.Options.DiscardAll && ef.Retains(sym)
	case sym.Type == elf.STT_SECTION && sym.Bind == elf.STB_LOCAL:
		return false
	case !sym.Has(obj.Ordinary) && sym.Section != nil && !sym.Section.Live, !ef.Retains(sym):
		return false
	case sym.Bind != elf.STB_LOCAL:
		return sym.Kind == obj.Defined && sym.Has(obj.Mentioned) || sym.Has(obj.InDynsym) ||
			sym.IsUndefinedWeak() && sym.Object != nil && !sym.Hidden()
	}
	if ef.Options.DiscardAll || sym.Name == "" || sym.Kind != obj.Defined {
		return false
	}
	return ef.Options.DiscardNone || !strings.HasPrefix(sym.Name, ".L")
}

func isLocalInOutput(s *obj.Symbol) bool {
	return s.Bind == elf.STB_LOCAL || s.Kind == obj.Defined && s.Hidden()
}

func (ef *File) countSymbols(at uint64) {
	t := &ef.symtab
	t.defaultNames = ef.DefaultNames()
	lists := make([][]*obj.Symbol, 0, len(ef.Objects)+3)
	lists = append(lists, ef.sectionSymbols)
	for _, o := range ef.Objects {
		lists = append(lists, o.Locals())
	}
	for _, list := range append(lists, ef.ThunkSymbols(), ef.Symbols.All) {
		for symbols := range slices.Chunk(list, groupSize) {
			t.groups = append(t.groups, symbolGroup{symbols: symbols})
		}
	}
	ef.All(len(t.groups), func(i int) {
		g := &t.groups[i]
		for n, sym := range g.symbols {
			if !ef.isListed(sym) {
				continue
			}
			g.listed[n/64] |= 1 << (n % 64)
			if g.names += uint64(len(t.nameOf(sym)) + 1); isLocalInOutput(sym) {
				g.locals++
			} else {
				g.globals++
			}
		}
	})
	var globals uint64
	t.locals, t.namesSize = 1, 1
	for i := range t.groups {
		g := &t.groups[i]
		g.locals, t.locals = t.locals, t.locals+g.locals
		g.globals, globals = globals, globals+g.globals
		g.names, t.namesSize = t.namesSize, t.namesSize+g.names
	}
	t.at, t.namesAt = at, at+(t.locals+globals)*ef.SymbolSize()
}

func (ef *File) writeSymbols(g *symbolGroup) {
	t, size := &ef.symtab, ef.SymbolSize()
	locals, globals := ef.At(ef.data[t.at+g.locals*size:]), ef.At(ef.data[t.at+(t.locals+g.globals)*size:])
	nameAt := g.names
	var room [groupSize]*obj.Symbol
	listed := room[:0]
	for n, word := range g.listed {
		for ; word != 0; word &= word - 1 {
			listed = append(listed, g.symbols[64*n+bits.TrailingZeros64(word)])
		}
	}
	obj.Prefetch(listed)
	for _, sym := range listed {
		e := ef.entryFor(sym)
		if sym.Name != "" {
			e.Name = uint32(nameAt)
		}
		nameAt += uint64(copy(ef.data[t.namesAt+nameAt:], t.nameOf(sym)) + 1)
		if isLocalInOutput(sym) {
			e.Info = elf.ST_INFO(elf.STB_LOCAL, sym.Type)
			locals.Symbol(e)
		} else {
			globals.Symbol(e)
		}
	}
}

// entryFor returns a symbol's entry, but for its name.
func (ef *File) entryFor(sym *obj.Symbol) elffile.Symbol {
	e := elffile.Symbol{Info: elf.ST_INFO(sym.Bind, sym.Type), Other: sym.Other | uint8(sym.Visibility)}
	s := sym.Section
	switch {
	case s == nil && sym.Kind != obj.Defined:
		if sym.IsFunction() {
			e.Info = elf.ST_INFO(sym.Bind, elf.STT_FUNC)
		}
		return e
	case s == nil, len(ef.written) == 0:
		e.Section = elf.SHN_ABS
	case s.Output == 0: // the headers
		e.Section = 1
	default:
		e.Section = elf.SectionIndex(ef.indexOf(s))
	}
	if e.Value, e.Size = sym.Address(0), sym.OutputSize(); sym.Type == elf.STT_TLS {
		e.Value = ef.ThreadOffset(sym, 0)
	}
	return e
}

func (ef *File) writeDynsym(out []byte) {
	w := ef.At(out[ef.SymbolSize():])
	for i, sym := range ef.DynSymbols {
		e := ef.entryFor(sym)
		if e.Name = ef.NameOffsets[i]; sym.Has(obj.ViaPLT) {
			e.Value, e.Info = ef.PLTEntry(sym), elf.ST_INFO(sym.Bind, elf.STT_FUNC)
			if sym.Kind == obj.Defined {
				e.Section, e.Size = elf.SectionIndex(ef.indexOf(ef.PLT)), 0
			}
		}
		w.Symbol(e)
	}
}
