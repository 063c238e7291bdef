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
			p.symbolPatterns(v, into, p.isCxx())
		default:
			*into = append(*into, SymbolPattern{p.symbolGlob(), demangled})
			if !p.sees(";") && !p.sees("}") {
				p.unexpected(`";"`)
			}
		}
	}
}

// isCxx parses the language behind "extern".
func (p *parser) isCxx() bool {
	at, language := p.pos(), p.name()
	if !strings.EqualFold(language, "C") && !strings.EqualFold(language, "C++") {
		panic(&Error{at, `the languages are "C" and "C++", not ` + quote(language)})
	}
	return strings.EqualFold(language, "C++")
}

func (p *parser) symbolGlob() Glob {
	if p.sees(`"`) {
		return Literal(p.pattern())
	}
	at, text := p.pos(), p.word(globPunctuation, "a name or pattern")
	if label, _, found := strings.Cut(strings.ReplaceAll(text, "::", ""), ":"); found {
		panic(&Error{at, "the labels are global and local, not " + quote(label)})
	}
	return NewSymbolGlob(text)
}

func (p *parser) label(word string) bool {
	start := p.scanner
	if p.keyword(word) && !p.sees("::") && p.accept(":") {
		return true
	}
	p.scanner = start
	return false
}
