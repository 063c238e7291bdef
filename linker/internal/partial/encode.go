package partial

// The bytes of the object.

import (
	"bytes"
	"debug/elf"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/output"
)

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

	e := elffile.NewRelocatable(f.Format, f.CPU.Machine, f.Flags)
	for _, g := range f.groups {
		e.AddGroup(symtab, g.signature.index, g.isComdat, g.indexes())
	}
	obj.All(f.Job, f.sections, func(out *section) {
		out.data = output.Compress(f.Format, f.options.CompressDebug, out.name, &out.Section, out.data)
	})
	for _, out := range f.sections {
		f.addSection(e, out, symtab)
	}
	table := elffile.NewSymbolTable(f.Format)
	for _, sym := range symbols {
		var in uint32
		if sym.in != nil {
			in = sym.in.index
		}
		table.Add(sym.name, sym.Symbol, in)
	}
	e.AddSymbols(table)
	if f.listsSignificant {
		addSignificance(e, symbols, symtab)
	}
	e.Close()
	return f.write(e)
}

// indexes returns those of the members and their relocations.
func (g *group) indexes() (indexes []uint32) {
	for _, member := range g.members {
		indexes = append(indexes, member.index)
		if member.relocs != nil {
			indexes = append(indexes, member.index+1)
		}
	}
	return indexes
}

// addSection adds its relocations too.
func (f *file) addSection(e *elffile.Relocatable, out *section, symtab uint32) {
	if out.describes != nil {
		out.Link = out.describes.index
	}
	e.Add(out.name, elffile.Contents{Section: out.Section, Data: out.data})
	if out.relocs == nil {
		return
	}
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
	e.Add(f.RelocPrefix()+out.name, elffile.Contents{Section: h, Data: w.Bytes})
}

func (f *file) write(e *elffile.Relocatable) ([]byte, error) {
	// Programs that load objects themselves start them at the entry point.
	var known bool
	if e.Entry, known = f.EntryPoint(); !known && f.Entry != nil {
		f.Warnf("cannot find the entry symbol %s%s", f.Entry, f.Suggest(f.Entry))
	}
	var buffer bytes.Buffer
	if err := e.Write(&buffer); err != nil {
		return nil, obj.Errorf(nil, "%v", err).OfKind(obj.NoRoom)
	}
	data := buffer.Bytes()
	if out := f.home(f.BuildIDNote); out != nil && out.data != nil {
		output.WriteBuildID(f.Job, data, data[e.Contents[out.index].Offset+f.offsetOf(f.BuildIDNote):])
	}
	return data, nil
}
