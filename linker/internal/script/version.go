package script

import "strings"

// ParseVersions parses a version script or a dynamic list. Its error is an *Error.
func ParseVersions(file, text string) ([]*Version, error) {
	p := &parser{scanner: newScanner(file, text), Script: new(Script)}
	err := guard(func() {
		for !p.atEnd() {
			p.version()
		}
	})
	return p.Versions, err
}

func (p *parser) version() {
	v := &Version{Pos: p.pos()}
	if !p.sees("{") {
		v.Name = p.name()
	}
	p.symbolPatterns(v, &v.Global, false)
	for !p.accept(";") {
		v.Parents = append(v.Parents, p.word(namePunctuation, `";"`))
	}
	p.Versions = append(p.Versions, v)
}

func (p *parser) symbolPatterns(v *Version, into *[]SymbolPattern, demangled bool) {
	defer p.nest()()
	for p.expect("{"); !p.accept("}"); p.accept(";") {
		switch {
		case p.label("global"):
			into = &v.Global
		case p.label("local"):
			into = &v.Local
		case p.keyword("extern"):
			p.symbolPatterns(v, into, strings.EqualFold(p.name(), "C++"))
		case p.sees(`"`):
			*into = append(*into, SymbolPattern{Literal(p.pattern()), demangled})
		default:
			*into = append(*into, SymbolPattern{NewSymbolGlob(p.pattern()), demangled})
		}
	}
}

func (p *parser) label(word string) bool {
	start := p.scanner
	if p.keyword(word) && !p.sees("::") && p.accept(":") {
		return true
	}
	p.scanner = start
	return false
}
