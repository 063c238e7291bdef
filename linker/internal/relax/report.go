package relax

import (
	"io"

	"github.com/cmodelgen/cmodel/internal/survey"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// allSites yields the sites of a finished link, in link order.
func (e *Engine) allSites(yield func(survey.Site) bool) {
	var names obj.NameIndex
	for _, s := range e.sections {
		o := s.input.Object
		if names.Object != o {
			names = o.IndexNames()
		}
		for i := range s.sites {
			site := &s.sites[i]
			span, compiled := &s.ranges[site.span], int(site.emitted)
			if site.widens {
				compiled = 0
			}
			if !yield(survey.Site{
				Object: o.Name, Function: names.Of(span.self.symbol, span.self.addend),
				Symbol: names.Of(site.symbol, site.addend),
				Ladder: site.ladder.Ladder, Reference: site.ladder.reference, Compiled: compiled, Linked: int(site.rung),
				CompiledSize: len(site.ladder.rungs[compiled].code), Size: site.sizeAs(site.form()), LoopDepth: int(site.loopDepth),
				Address: s.input.Addr + s.Map(uint64(span.start)), SymbolAddress: s.address(site),
			}) {
				return
			}
		}
	}
}

// Print writes the report of --print-relax.
func (e *Engine) Print(out io.Writer) {
	survey.PrintSites(out, e.target, e.allSites)
	for _, choice := range e.windows {
		choice.Print(out)
	}
}
