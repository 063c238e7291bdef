package reader

// This file reads attributes, their groups, and calling conventions.

import (
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/front/meaning"
)

// paramAttrs reads the attributes of a parameter, an argument or a result.
func (p *parser) paramAttrs(a *build.ParamAttrs) {
	for {
		if p.peek() == '"' {
			p.stringAttribute()
			continue
		}
		if !isLower(p.peek()) {
			return
		}
		word := p.peekWord()
		row := p.parameterKeyword(word)
		if row == nil {
			return
		}
		a.Add(row)
		p.skip(word)
		switch word {
		case "align":
			a.Align = build.KnownAlignment(p.alignment())
		case "alignstack":
			a.StackAlign = build.Alignment(p.alignment())
		case "byval", "sret", "elementtype":
			if word == "sret" && p.peek() != '(' {
				continue // old IR names no type
			}
			p.expect('(')
			a.Literal = p.peek() == '{'
			a.Pointee = p.typ()
			p.expect(')')
		default:
			p.skipParentheses()
		}
	}
}

// keyword is a word, and the row that it has if it is an attribute of parameters.
type keyword struct {
	word string
	row  *meaning.Row
}

func (p *parser) parameterKeyword(word string) *meaning.Row {
	k := &p.keywords[(5*len(word)+int(word[len(word)-1]))%len(p.keywords)]
	if k.word != word {
		*k = keyword{word, meaning.Keyword(word, meaning.OnParameter)}
	}
	return k.row
}

// alignment reads 8 or (8).
func (p *parser) alignment() uint64 {
	enclosed := p.accept('(')
	align := p.uint()
	if enclosed {
		p.expect(')')
	}
	return align
}

func (p *parser) stringAttribute() (key, value string) {
	if key = p.string(); p.accept('=') {
		value = p.string()
	}
	return key, value
}

// funcAttrs reads the attributes of a function, a call or a group.
func (p *parser) funcAttrs(a *build.FuncAttrs) {
	for {
		switch c := p.peek(); {
		case c == '#' && isDigit(p.byteAt(p.at+1)):
			p.at++
			pos, id := p.pos()-1, p.uint()
			// A function pasted from elsewhere lacks its groups, and LLVM takes
			// them to be empty. A compiler's own file has lost its end.
			if group := p.groups[id]; group != nil {
				a.Merge(group)
			} else if strings.HasPrefix(p.src, "; ModuleID") {
				build.FailAt(pos, "the attributes #%d are not defined: is the file cut short?", id)
			}
		case c == '"':
			a.AddString(p.stringAttribute())
		case isLower(c):
			row := meaning.Keyword(p.peekWord(), meaning.OnFunction)
			if row == nil && p.isWord("alignstack") {
				row = meaning.Unknown("alignstack")
			} else if row == nil {
				return
			}
			p.keywordAttribute(a, row)
		default:
			return
		}
	}
}

func (p *parser) keywordAttribute(a *build.FuncAttrs, row *meaning.Row) {
	a.Add(row)
	p.word()
	start := p.at
	if row.Name == "allocsize" && p.accept('(') {
		for i := 0; p.more(i, ')'); i++ {
			a.AddAllocSize(p.uint())
		}
	} else if p.skipParentheses(); row.Name == "memory" {
		a.AddMemory(p.src[start:p.at])
	}
	if p.accept('=') {
		p.word()
	}
}

func (p *parser) attributeGroup() {
	p.expect('#')
	id, group := p.uint(), new(build.FuncAttrs)
	p.expect('=')
	p.expect('{')
	for p.funcAttrs(group); !p.accept('}'); p.funcAttrs(group) {
		if !isLower(p.peek()) {
			p.expected("an attribute or '}'")
		}
		p.keywordAttribute(group, meaning.Unknown(p.peekWord()))
	}
	p.groups[id] = group
}

// convention reads a calling convention, if one comes next.
func (p *parser) convention(a *build.FuncAttrs) {
	if p.acceptWord("cc") {
		if number := p.word(); number != "0" {
			a.SetConvention("cc" + number)
		}
	} else if word := p.peekWord(); a.SetConvention(word) {
		p.skip(word)
		p.skipParentheses()
	}
}
