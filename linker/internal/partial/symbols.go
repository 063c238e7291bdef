package partial

import (
	"debug/elf"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// symbol is one of the new object's.
type symbol struct {
	elffile.Symbol
	name string
	in   *section
	// optional says that it is written only if something refers to it.
	optional bool
	// significant says that the program may compare its address with another.
	significant bool
	index       uint32
}

type symbolTable struct {
	locals, globals  []*symbol
	standsFor        map[*obj.Symbol]*symbol
	labels           map[label]*symbol
	listsSignificant bool
}

// label is a place that has no name of its own.
type label struct {
	in     *section
	offset uint64
}

func (f *file) makeSymbols() {
	f.standsFor, f.labels = map[*obj.Symbol]*symbol{}, map[label]*symbol{}
	for _, o := range f.Objects {
		for i := 1; i < o.Table.FirstGlobal && i < len(o.Symbols); i++ {
			sym := o.Symbols[i]
			if sym.Type != elf.STT_SECTION && sym.Kind == obj.Defined && !isGone(sym) {
				own := f.translate(sym)
				own.optional = f.StripAll || f.options.DiscardAll || !f.Retains(sym)
				f.locals = append(f.locals, own)
			}
		}
	}
	for _, sym := range f.Symbols.All {
		if sym.Has(obj.Mentioned|obj.Required) && !sym.Has(obj.Aliased) {
			own := f.translate(sym)
			own.optional = isGone(sym) || sym.Kind == obj.Undefined && f.Plan.Options.GCSections || !f.Retains(sym)
			f.globals = append(f.globals, own)
		}
	}
	for sym, name := range f.DefaultNames() {
		if own := f.standsFor[sym]; own != nil {
			own.name = name
		}
	}
}

func isGone(sym *obj.Symbol) bool { return sym.Section != nil && !sym.Section.Live }

func (f *file) translate(sym *obj.Symbol) *symbol {
	own, bind := &symbol{name: sym.Name, in: f.home(sym.Section)}, sym.Bind
	f.standsFor[sym] = own
	switch {
	case sym.Kind == obj.Common:
		own.Section, own.Value, own.Size = f.commonIndex(sym), sym.Value, sym.Size
	case sym.Kind == obj.Undefined, isGone(sym):
		if sym.Has(obj.Required) || bind == elffile.BindUnique {
			bind = elf.STB_GLOBAL
		}
	case own.in == nil:
		own.Section, own.Value, own.Size = elf.SHN_ABS, sym.Address(0), sym.Size
	default:
		own.Value, own.Size = sym.Address(0)-own.in.Addr, sym.Size
	}
	own.Info, own.Other = elf.ST_INFO(bind, sym.Type), sym.Other|uint8(sym.Visibility)
	return own
}

func (f *file) commonIndex(sym *obj.Symbol) elf.SectionIndex {
	switch {
	case sym.Has(obj.LargeCommon):
		return f.CPU.LargeCommon
	case sym.Has(obj.SmallCommon):
		return f.CPU.SmallCommonIndex
	}
	return elf.SHN_COMMON
}

func (f *file) addLocal(name string, at label) *symbol {
	own := &symbol{Symbol: elffile.Symbol{Value: at.offset}, name: name, in: at.in}
	if at.in.Flags&elf.SHF_TLS != 0 {
		own.Info = elf.ST_INFO(elf.STB_LOCAL, elf.STT_TLS)
	}
	f.locals = append(f.locals, own)
	return own
}

func (f *file) labelAt(in *section, offset uint64) *symbol {
	at := label{in, offset}
	if f.labels[at] == nil {
		f.labels[at] = f.addLocal(".Lpart", at)
	}
	return f.labels[at]
}

// signature returns a symbol with the name of an object's symbol i, for a group that has the given member.
func (f *file) signature(o *obj.Object, i int, member *section) *symbol {
	sym, name := o.Symbols[i], o.Table.Names.At(o.Table.At(i).Name)
	if name == "" && sym.Section != nil {
		name = sym.Section.Name
	}
	if own := f.standsFor[sym]; own != nil && own.name == name {
		own.optional = false
		return own
	}
	return f.addLocal(name, label{member, 0})
}
