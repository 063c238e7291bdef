package assembler

// The symbols of .eqv, whose text is read anew wherever they are named.

import (
	"github.com/cmodelgen/cmodel/internal/syntax"
)

func (a *assembler) defineFormula(name string, s *scanner) {
	if a.Defines(name) {
		syntax.Fail("%s is already defined", name)
	}
	ahead, labels := *s, len(a.freshLabels)
	v := a.Expr(s)
	if len(a.freshLabels) > labels {
		a.following = append(a.following, a.lookUp(name))
	}
	a.define(name, v, false)
	a.formulas[name] = ahead.Rest()
}

// closeFormulas gives the symbols that follow the location counter their last values.
func (a *assembler) closeFormulas() {
	for _, id := range a.following {
		sym := a.symbols[id]
		sym.value = a.formula(a.formulas[sym.name])
		a.epoch++
	}
}

func (a *assembler) formula(text string) value {
	a.charge(len(text), 1)
	if a.depth++; a.depth > maxDepth {
		exceed("symbols of .eqv are defined by each other more than %d deep", maxDepth)
	}
	s := &scanner{Text: text}
	v := a.binary(s, 0)
	s.End()
	a.depth--
	return v
}
