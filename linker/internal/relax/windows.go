package relax

// This file tells the chooser of small data what each window would save.

import (
	"slices"

	"github.com/cmodelgen/cmodel/linker/internal/ld"
	"github.com/cmodelgen/cmodel/linker/internal/window"
)

// fillWindows also runs without relaxation, for the objects that must be there.
func (e *Engine) fillWindows() {
	if e.link.Target.Windows == nil {
		return
	}
	for _, w := range e.link.Target.Windows(e.link) {
		w.Closed = w.Closed || e.frozen
		e.base.loaded = e.base.loaded || !w.Closed
		e.windows = append(e.windows, window.Fill(e.link, &w, func(yield func(window.Use) bool) {
			for _, s := range e.sections {
				for i := range s.sites {
					site := &s.sites[i]
					use := window.Use{Target: s.input.Object.Symbols[site.symbol].Section, LoopDepth: int(site.loopDepth)}
					if use.Saved = e.savedBy(&w, s, site); use.Saved > 0 && !yield(use) {
						return
					}
				}
			}
		}))
	}
}

// savedBy returns how much shorter a site would be if its target lay in a window.
func (e *Engine) savedBy(w *ld.Window, s *section, site *site) int {
	emitted := &site.ladder.rungs[site.emitted]
	for i := range site.emitted {
		t := &site.ladder.rungs[i]
		if t.standsFor(emitted, site.pinned) && len(t.fields) > 0 && slices.Contains(w.Relocs, t.fields[0].kind) && e.allows(s, site, t) {
			return site.sizeAs(emitted) - site.sizeAs(t)
		}
	}
	return 0
}
