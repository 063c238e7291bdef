package reader

// This file is the first pass. LLVM defines attributes last and lets anything
// name what comes later, so it only notes where each entity starts.

import (
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
)

type outline struct {
	header    build.Header
	layoutAt  int
	asm       []string
	asmPos    ir.Pos
	typeOrder []*namedType
	globals   []entity
	// flagsAt is the offset of the module's flags, if it has any.
	flagsAt int
	// braces has the next opening and closing brace that the search for a body's end has found.
	braces [2]int
}

// entity is a variable, an alias or a function.
type entity struct {
	start int
	// body and end bound a function's body, with its braces.
	body, end int
	global    *build.Global
	// contents is the offset of an initialiser or an aliasee.
	contents int
	// partner is the offset of the node that !associated names.
	partner int
	// typeCheck is that of !func_sanitize.
	typeCheck int
}

func (o *outline) add(e entity) { o.globals = workspace.Push(o.globals, e) }

func (p *parser) outline() *outline {
	p.types, p.comdats = map[name]*namedType{}, map[name]string{}
	p.groups, p.nodes = map[uint64]*build.FuncAttrs{}, map[uint64]int{}
	o := &outline{}
	p.begin(0)
	if !p.atEntity() {
		if advice := guessLanguage(p.src[p.at:lineEnd(p.src, p.at)]); advice != "" {
			p.fail("%s", advice)
		}
	}
	for ; p.at < len(p.src); p.begin(p.at) {
		switch p.peek() {
		case '@':
			o.add(entity{start: p.at})
			p.skipEntity()
		case '%':
			o.typeOrder = append(o.typeOrder, p.noteType())
		case '$':
			p.comdat()
		case '!':
			p.noteMetadata(o)
		case '^':
			p.skipEntity()
		default:
			p.keywordEntity(o)
		}
	}
	return o
}

func (p *parser) keywordEntity(o *outline) {
	switch word := p.word(); word {
	case "define":
		p.skipTo('@')
		p.skipTo('(')
		p.skipParentheses()
		p.skipTo('{')
		e := entity{start: p.start, body: p.at, end: p.bodyEnd(&o.braces)}
		o.add(e)
		p.at = e.end
	case "declare":
		o.add(entity{start: p.start})
		p.skipEntity()
	case "attributes":
		p.attributeGroup()
	case "source_filename":
		o.header.Name = p.assignedString()
	case "target":
		if p.acceptWord("triple") {
			o.header.Triple = p.assignedString()
			return
		}
		p.expectWord("datalayout")
		o.header.OwnLayout, o.layoutAt = p.assignedString(), p.start
	case "module":
		p.expectWord("asm")
		if o.asm = append(o.asm, strings.Clone(p.string())); o.asmPos == 0 {
			o.asmPos = posOf(p.start)
		}
	case "uselistorder", "uselistorder_bb":
		p.skipEntity()
	default:
		p.at = p.start
		p.expected("a definition or a declaration")
	}
}

func (p *parser) assignedString() string {
	p.expect('=')
	return strings.Clone(p.string())
}

func (p *parser) comdat() {
	n := p.name('$')
	p.expect('=')
	p.expectWord("comdat")
	p.comdats[n] = build.ComdatGroup(strings.TrimPrefix(string(n), `"`), p.word())
}

// atEntity reports whether an entity starts at the cursor, or the file ends.
func (p *parser) atEntity() bool {
	if p.at == len(p.src) {
		return true
	}
	switch p.peek() {
	case '@', '%', '$', '!', '^':
		ahead := scanner{p.src, p.at + 1}
		if ahead.peek() == '"' {
			ahead.rawString()
		} else {
			ahead.word()
		}
		return ahead.peek() == '='
	}
	switch p.peekWord() {
	case "define", "declare", "attributes", "source_filename", "target", "module", "uselistorder", "uselistorder_bb":
		return true
	}
	return false
}

// skipEntity moves to the next line that starts an entity.
func (p *parser) skipEntity() {
	p.at = p.start
	for p.seek(lineEnd(p.src, p.at)); !p.atEntity(); {
		p.seek(lineEnd(p.src, p.at))
	}
}

// endEntity makes sure that the first pass and the parser agree on where an entity ends.
func (p *parser) endEntity() {
	lastLine := p.src[strings.LastIndexByte(p.src[:p.at], '\n')+1 : p.at]
	if !p.atEntity() || p.at < len(p.src) && strings.Trim(lastLine, spaces) != "" {
		p.expected("a new line with a definition or a declaration")
	}
}

// bodyEnd returns the end of the body that opens at the cursor. Few lines hold a
// brace, so it leaps from one such line to the next, and reads only those.
func (p *parser) bodyEnd(braces *[2]int) int {
	for depth, i := 0, p.at; ; {
		for n := range braces {
			if braces[n] < i {
				if braces[n] = strings.IndexByte(p.src[i:], "{}"[n]) + i; braces[n] < i {
					braces[n] = len(p.src)
				}
			}
		}
		brace := min(braces[0], braces[1])
		if brace == len(p.src) {
			p.fail("this function has no closing brace: is the file cut short?")
		}
		for i += strings.LastIndexByte(p.src[i:brace], '\n') + 1; i <= brace; i++ {
			switch p.src[i] {
			case '"':
				i = p.stringEnd(i) - 1
			case ';':
				i = lineEnd(p.src, i) - 1
			case '{':
				depth++
			case '}':
				if depth--; depth == 0 {
					return i + 1
				}
			}
		}
	}
}
