package reader

// This file steps through a function's statements, and finds its values and blocks by name.

import (
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// body is a function that has not been parsed beyond its header.
type body struct {
	global *build.Global
	// params has the offsets of the parameters' names; zero where there is none.
	params     []int
	start, end int
	// personality is the offset of that constant, if there is one.
	personality int
}

// instructions guesses how many there are.
func (fn *body) instructions() int {
	const usualLength = 56
	return (fn.end - fn.start) / usualLength
}

// localTable finds the values and blocks of a function. clang numbers them, and
// an array serves for those.
type localTable struct {
	numbered []build.Local
	// limit keeps the array in proportion to the body; greater numbers count as names.
	limit uint64
	named nameTable
	// next is the number of the next value or block that has no name.
	next uint64
}

func (t *localTable) reset(fn *body) {
	t.named.reset(fn.instructions())
	t.numbered, t.limit, t.next = t.numbered[:0], uint64(fn.end-fn.start+len(fn.params)), 0
}

func (p *parser) numberedLocal(n uint64, pos ir.Pos) build.Local {
	if numbered := p.locals.numbered; n < uint64(len(numbered)) && numbered[n] != 0 {
		return numbered[n]
	}
	return p.newNumberedLocal(n, pos)
}

func (p *parser) newNumberedLocal(n uint64, pos ir.Pos) build.Local {
	t := &p.locals
	if n >= uint64(len(t.numbered)) {
		if n > t.limit {
			return p.namedLocal(name(strconv.FormatUint(n, 10)), pos)
		}
		const spare = 64
		t.numbered = append(t.numbered, make([]build.Local, min(n+spare, t.limit)+1-uint64(len(t.numbered)))...)
	}
	l := p.b.NewLocal(pos)
	t.numbered[n] = l
	return l
}

func (p *parser) namedLocal(n name, pos ir.Pos) build.Local {
	l := p.locals.named.find(n)
	if *l == 0 {
		*l = p.b.NewLocal(pos)
	}
	return *l
}

// local reads %name.
func (p *parser) local() build.Local {
	pos := p.pos()
	if p.peek() != '%' {
		p.expected("a name that starts with %")
	}
	p.at++
	if n, end := p.digitsAt(p.at); end > p.at {
		if next := p.byteAt(end); next == ',' {
			p.at = end
			return p.numberedLocal(n, pos)
		} else if !inWord[next] {
			p.seek(end)
			return p.numberedLocal(n, pos)
		}
	}
	return p.namedLocal(p.bareName(), pos)
}

// definition reads the name, without its sigil, that a value or a block is given at pos.
func (p *parser) definition(pos ir.Pos) build.Local {
	if n, end := p.digitsAt(p.at); end > p.at && !inWord[p.byteAt(end)] {
		p.seek(end)
		p.locals.next = n + 1
		return p.numberedLocal(n, pos)
	}
	return p.namedLocal(p.bareName(), pos)
}

// unnamed numbers a value or a block that starts at pos and has no name.
func (p *parser) unnamed(pos ir.Pos) build.Local {
	p.locals.next++
	return p.numberedLocal(p.locals.next-1, pos)
}

// spell names l for a message.
func (p *parser) spell(l build.Local) string {
	for n, numbered := range p.locals.numbered {
		if numbered == l {
			return "%" + strconv.Itoa(n)
		}
	}
	for _, named := range p.locals.named.entries {
		if named.local == l {
			return build.SpellLocal(string(named.name))
		}
	}
	return "a value"
}

// Load implements [ir.Loader].
func (p *parser) Load(fn int, f *ir.Func, g *ir.Graph) error {
	if fault := build.Catch(func() { p.body(&p.bodies[fn], f, g) }); fault != nil {
		p.depth, p.constant, p.fields, p.values = 0, false, p.fields[:0], p.values[:0]
		return p.report(fn, fault)
	}
	return nil
}

func (p *parser) body(fn *body, f *ir.Func, g *ir.Graph) {
	b := p.b
	p.locals.reset(fn)
	p.start = int(fn.global.Pos - 1)
	for i, param := range b.Begin(fn.global, f) {
		if at := fn.params[i]; at != 0 {
			p.at = at + 1
			b.Define(p.definition(posOf(at)), param, posOf(at))
		} else {
			b.Define(p.unnamed(b.Pos), param, b.Pos)
		}
	}
	b.Expect(fn.instructions())
	if fn.personality != 0 {
		p.at = fn.personality
		b.SetPersonality(p.typedValue())
	}
	if b.Describing() {
		p.beginDebug()
	}
	for p.begin(fn.start + 1); p.at < fn.end-1; p.start = p.at {
		b.Pos = p.pos()
		switch inBlock := b.InBlock(); {
		case inBlock && p.usualStatement():
			p.attachments()
		case inBlock || !p.usualLabel():
			p.statement()
		}
	}
	if p.at != fn.end-1 {
		p.start = fn.end - 1
		build.Fail("the function ends in the middle of an instruction")
	}
	for _, block := range p.taken[fn.global] {
		p.at = block.at
		b.TakeAddress(p.local(), block.symbol)
	}
	b.Finish(g)
}

// statement reads a label or an instruction.
func (p *parser) statement() {
	b, pos := p.b, p.b.Pos
	var result build.Local
	switch p.peek() {
	case '%':
		p.ensureBlock()
		p.at++
		result = p.definition(pos)
		p.expect('=')
	case '#':
		p.at++
		if kind := build.RecordKindOf(strings.TrimPrefix(p.word(), "dbg_")); kind != build.NoRecord && b.Describing() {
			p.ensureBlock()
			p.debugRecord(kind, false)
		} else {
			p.skipParentheses()
		}
		return
	case '"':
		p.label()
		return
	}
	word := p.peekWord()
	if result == 0 {
		switch {
		case p.byteAt(p.at+len(word)) == ':':
			p.label()
			return
		case word == "uselistorder":
			p.seek(lineEnd(p.src, p.at))
			return
		}
		p.ensureBlock()
	}
	v := p.instruction(word)
	if result == 0 && v.Type.Kind != build.Void {
		result = p.unnamed(pos)
	}
	if result != 0 {
		b.Define(result, v, pos)
	}
	p.attachments()
}

func (p *parser) label() {
	p.b.Block(p.definition(p.b.Pos), p.b.Pos)
	p.expect(':')
}

// ensureBlock begins a block that has no label.
func (p *parser) ensureBlock() {
	if !p.b.InBlock() {
		p.b.Block(p.unnamed(p.b.Pos), p.b.Pos)
	}
}
