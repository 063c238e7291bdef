package assembler

// The symbols of .eqv, whose text is read anew wherever they are named.

import (
	"github.com/cmodelgen/cmodel/internal/syntax"
)

type formula struct {
	text string
	// value is what the text came to in an epoch. Without that, a chain of formulas would be read again for each link.
	value value
	epoch uint32
	// numbered keeps what each reference such as 1b first meant, by its distance from the end of the text.
	numbered map[int]symbolID
}

func (a *assembler) defineFormula(name string, s *scanner) {
	if a.Defines(name) {
		syntax.Fail("%s is already defined", name)
	}
	f, labels := &formula{text: s.Text[s.At:]}, len(a.freshLabels)
	a.inFormula = f
	v := a.Expr(s)
	a.inFormula = nil
	if len(a.freshLabels) > labels {
		a.following = append(a.following, a.lookUp(name))
	}
	a.define(name, v, false)
	a.formulas[name] = f
}

// closeFormulas gives the symbols that follow the location counter their last values.
func (a *assembler) closeFormulas() {
	for _, id := range a.following {
		sym := a.symbols[id]
		sym.value = a.evaluate(a.formulas[sym.name])
		a.epoch++
	}
}

func (a *assembler) evaluate(f *formula) value {
	if f.epoch == a.epoch {
		return f.value
	}
	a.charge(len(f.text), 1)
	if a.depth++; a.depth > maxDepth {
		exceed("symbols of .eqv are defined by each other more than %d deep", maxDepth)
	}
	s, dots := &scanner{Text: f.text}, a.dots
	outer := a.inFormula
	a.inFormula = f
	v := a.binary(s, 0)
	a.inFormula = outer
	s.End()
	a.depth--
	if a.dots == dots {
		f.value, f.epoch = v, a.epoch
	}
	return v
}

// numberedAt returns the label for a reference such as 1b, which s has just read.
func (a *assembler) numberedAt(s *scanner, digits string, forward bool) symbolID {
	f, key := a.inFormula, len(s.Text)-s.At
	if f == nil {
		return a.numbered(digits, forward)
	}
	if f.numbered == nil {
		f.numbered = map[int]symbolID{}
	}
	if f.numbered[key] == 0 {
		f.numbered[key] = a.numbered(digits, forward)
	}
	return f.numbered[key]
}
