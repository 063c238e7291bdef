package codegen

import (
	"slices"

	"github.com/cmodelgen/cmodel/internal/survey"
	"github.com/cmodelgen/cmodel/isa"
)

// surveyFunc lists the sites that still have an instruction in f.
func surveyFunc(f *isa.Func) survey.Func {
	found := survey.Func{Symbol: f.Symbol, Externs: slices.Clone(f.Externs)}
	seen := make([]bool, len(f.Sites))
	for _, block := range f.Blocks {
		for i := range block.Insts {
			if n := block.Insts[i].Member.Site(); n >= 0 && !seen[n] {
				seen[n], found.Sites = true, append(found.Sites, f.Sites[n])
			}
		}
	}
	return found
}
