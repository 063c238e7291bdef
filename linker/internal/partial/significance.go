package partial

// The table of significant addresses, for a later --icf=safe.

import (
	"encoding/binary"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/fold"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// findSignificant runs when it is known which symbols are written. If any input
// has a table, the new one speaks for all of them.
func (f *file) findSignificant() error {
	f.listsSignificant = slices.ContainsFunc(f.Objects, func(o *obj.Object) bool {
		return o.File.Find(elffile.SectionSignificance) != nil
	})
	if !f.listsSignificant {
		return nil
	}
	return fold.MarkSignificant(f.Plan, func(sym *obj.Symbol) {
		if own := f.standsFor[sym]; own != nil && !own.optional {
			own.significant = true
		} else if in := f.home(sym.Section); in != nil {
			in.self.significant = true
		}
	})
}

func addSignificance(e *elffile.Relocatable, symbols []*symbol, symtab uint32) {
	var indexes []byte
	for _, sym := range symbols {
		if sym.significant {
			indexes = binary.AppendUvarint(indexes, uint64(sym.index))
		}
	}
	e.Add(elffile.SignificanceName, elffile.Contents{Section: elffile.SignificanceHeader(symtab), Data: indexes})
}
