package linker

import (
	"strings"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/relax"
	"github.com/cmodelgen/cmodel/models"
)

// Site is what became of a reference that the compiler marked. It marks none
// that it compiled in the shortest form.
type Site struct {
	// Object and Function hold the reference to Symbol. Data without a name goes
	// by that of its section.
	Object, Function, Symbol string
	Ladder                   *models.Ladder
	// Reference is what the ladder's forms are made from: see [models.Target.Describe].
	Reference isa.Inst
	// Compiled and Linked are rungs of the ladder.
	Compiled, Linked int
	// CompiledSize and Size are the bytes before and after.
	CompiledSize, Size int
	LoopDepth          int
	// Address is that of the function.
	Address, SymbolAddress uint64
}

func listSites(engine *relax.Engine) (sites []Site) {
	for site := range engine.Sites {
		// The names point into input files, which are about to be closed.
		site.Object, site.Function, site.Symbol = strings.Clone(site.Object), strings.Clone(site.Function), strings.Clone(site.Symbol)
		sites = append(sites, Site(site))
	}
	return sites
}
