package codegen

// The platform's calling convention, and what the linker must know of it.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/valist"
	"github.com/cmodelgen/cmodel/internal/object/calltab"
)

// followConvention makes the calls that clang's IR spells otherwise agree with the platform's.
func (w *worker) followConvention() error {
	if err := w.preparer.FollowTailConvention(&w.f, &w.graph); err != nil {
		return err
	}
	w.preparer.NoteCalls(w.ir, &w.f, &w.convention, w.calls)
	w.preparer.FollowConvention(&w.f, &w.graph)
	if err := w.begin(); err != nil {
		return err
	}
	return valist.Fit(w.ir, &w.f)
}

// recordCalls gives the object its call table, once the workers have added to it.
func (c *compilation) recordCalls() {
	convention := cpus[c.target.Name].Convention
	convention.NotePrototypes(c.ir, c.calls)
	table := calltab.Table{}
	for name, traits := range c.calls {
		table[c.model.Target.SymbolPrefix+name] = traits
	}
	if len(table) > 0 {
		c.writer.AddNote(calltab.Section, table.Bytes())
	}
}
