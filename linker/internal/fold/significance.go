package fold

// Whose address the program may compare with another's.

import (
	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/object/leb128"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/place"
)

// significantSections says, by ID, which must keep an address of their own.
func significantSections(pl *place.Plan) ([]bool, error) {
	significant := make([]bool, pl.SectionCount)
	mark := func(sym *obj.Symbol) {
		if sym != nil && sym.Section != nil {
			significant[sym.Section.ID] = true
		}
	}
	for _, name := range pl.Options.KeepUnique {
		mark(pl.Lookup(name))
	}
	if pl.Options.Fold != ldflags.FoldSafe {
		return significant, nil
	}
	for _, sym := range pl.Roots() {
		mark(sym)
	}
	return significant, MarkSignificant(pl, mark)
}

// MarkSignificant calls mark for each symbol whose address some object may compare.
func MarkSignificant(pl *place.Plan, mark func(*obj.Symbol)) error {
	for _, o := range pl.Objects {
		// A tool that renumbers the symbols, and knows nothing of the table, clears its link.
		table := o.File.Find(elffile.SectionSignificance)
		if table == nil || table.Link == 0 {
			markByUse(pl, o, mark)
			continue
		}
		for r := (leb128.Reader{Bytes: o.File.Contents(table)}); len(r.Bytes) > 0; {
			index := r.Unsigned()
			if r.Failed || uint64(index) >= uint64(len(o.Symbols)) {
				return obj.Errorf(o, "the file is damaged: its table of significant addresses names no symbol")
			}
			mark(o.Symbols[index])
		}
	}
	return nil
}

// markByUse serves an object with no table. Only a call is sure not to keep an address.
func markByUse(pl *place.Plan, o *obj.Object, mark func(*obj.Symbol)) {
	for _, s := range o.Sections {
		if !s.Live || s.Name == ".eh_frame" {
			continue
		}
		for i := range s.Relocs {
			if r := &s.Relocs[i]; pl.Rows[r.Type].To != isa.ToCallee || !s.Executable() {
				mark(s.Target(r))
			}
		}
	}
}
