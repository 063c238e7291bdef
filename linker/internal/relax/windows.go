package relax

// This file tells the chooser of small data what each window would save.

import (
	"slices"

	"github.com/cmodelgen/cmodel/linker/internal/window"
)

// fillWindows also runs without relaxation, for the objects that must be there.
func (e *Engine) fillWindows() {
	if e.hooks.Windows == nil {
		return
	}
	e.secondLoaded = e.LoadsSecondBase()
	for _, w := range e.hooks.Windows(e.Addresses) {
		w.Closed = w.Closed || e.frozen
		e.baseLoaded = e.baseLoaded || !w.Closed
		e.windows = append(e.windows, window.Fill(e.Plan, &w, func(yield func(window.Use) bool) {
			for _, s := range e.sections {
				for i := range s.sites {
					site := &s.sites[i]
					use := window.Use{Target: s.input.Object.Symbols[site.symbol].Section,
						LoopDepth: int(site.loopDepth)}
					if use.Saved = e.savedBy(&w, s, site); use.Saved > 0 && !yield(use) {
						return
					}
				}
			}
		}))
	}
}

// savedBy returns how much shorter a site would be if its target lay in a window.
func (e *Engine) savedBy(w *window.Window, s *section, site *site) int {
	emitted := &site.ladder.rungs[site.emitted]
	for i := range site.emitted {
		t := &site.ladder.rungs[i]
		if t.standsFor(emitted, site.pinned) && len(t.fields) > 0 && slices.Contains(w.Relocs, t.fields[0].kind) &&
			e.allows(s, site, t) {
			return site.sizeAs(emitted) - site.sizeAs(t)
		}
	}
	return 0
}
