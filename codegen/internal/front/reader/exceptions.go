package reader

// This file reads invokes and landing pads.

import "github.com/cmodelgen/cmodel/codegen/internal/front/build"

func (p *parser) invoke() build.Value {
	c := p.callSite(0)
	p.expectWord("to")
	normal := p.target()
	p.expectWord("unwind")
	return p.b.Invoke(c, normal, p.target())
}

func (p *parser) landingPad() build.Value {
	t := p.typ()
	cleanup := p.acceptClause("cleanup")
	var clauses []build.Clause
	for {
		filter := p.acceptClause("filter")
		if !filter && !p.acceptClause("catch") {
			return p.b.LandingPad(t, cleanup, clauses)
		}
		clauses = append(clauses, build.Clause{Filter: filter, Value: p.typedValue()})
	}
}

// acceptClause steps over a word, unless it is a label.
func (p *parser) acceptClause(word string) bool {
	return p.byteAt(p.at+len(word)) != ':' && p.acceptWord(word)
}
