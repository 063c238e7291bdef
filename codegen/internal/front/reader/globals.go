package reader

// This file is the second pass: it declares the globals, and then fills them.

import (
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

func (p *parser) module(o *outline) *ir.Module {
	p.start = o.layoutAt
	p.m = build.NewModule(o.header, p.file, len(o.globals))
	p.m.SetAsm(o.asm, o.asmPos)
	if p.debug.unitsAt != 0 {
		p.m.SetDebugInfo(p.readDebugInfo)
	}
	if o.flagsAt != 0 {
		p.begin(o.flagsAt)
		p.moduleFlags()
	}
	p.defining = true
	for _, named := range o.typeOrder {
		p.defineType(named)
	}
	p.defining = false

	p.globals = make(map[name]*build.Global, len(o.globals))
	globals := make([]build.Global, len(o.globals))
	p.bodies = make([]body, 0, len(o.globals))
	for i := range o.globals {
		o.globals[i].global = &globals[i]
		p.declare(&o.globals[i])
	}
	p.findLabels()
	p.constant = true
	for _, e := range o.globals {
		if e.contents != 0 {
			p.at, p.start = e.contents, e.start
			p.fill(e.global)
		}
		if e.typeCheck != 0 {
			p.at, p.start = e.typeCheck, e.start
			p.typeCheck(e.global)
		}
		if e.partner != 0 {
			p.at, p.start = e.partner, e.start
			p.associate(e.global)
		}
	}
	return p.m.Finish()
}

func (p *parser) declare(e *entity) {
	p.begin(e.start)
	g := e.global
	g.Pos = p.pos()
	var n name
	if p.peek() == '@' {
		n = p.variable(e)
	} else {
		n = p.function(e)
	}
	if p.globals[n] != nil {
		build.Fail("@%s is defined twice", n)
	}
	p.globals[n] = g
	if p.m.Declare(g); g.HasBody() {
		p.m.AddBody(g, e.end-e.body)
	}
}

func (p *parser) qualifiers(g *build.Global) {
	for {
		if word := p.peekWord(); g.Qualify(word) {
			p.skip(word)
			if word == "thread_local" && p.accept('(') {
				g.StaticTLS = p.word() != "localdynamic"
				p.expect(')')
			}
		} else if !p.addressSpace() {
			return
		}
	}
}

func (p *parser) variable(e *entity) name {
	g, n := e.global, p.name('@')
	g.Name = n.text()
	p.expect('=')
	p.qualifiers(g)
	switch {
	case p.acceptWord("global"):
	case p.acceptWord("constant"):
		g.Constant = true
	case p.acceptWord("alias"):
		g.Form = build.Alias
	case p.acceptWord("ifunc"):
		g.Form = build.IFunc
	default:
		p.expected(`"global", "constant" or "alias"`)
	}
	g.Type = p.typ()
	if g.Form != build.Variable {
		p.expect(',')
		g.Defined, e.contents = true, p.at
		return n
	}
	if g.Defined = !g.IsExternal(); g.Defined {
		e.contents = p.at
		p.skipConstant()
	}
	for p.accept(',') {
		if !p.placement(g) {
			p.variableProperty(e)
		}
	}
	p.funcAttrs(&g.Attrs)
	p.endEntity()
	return n
}

// skipConstant steps over an initialiser, which may name globals that are not yet declared.
func (p *parser) skipConstant() {
	for {
		switch c := p.peek(); {
		case c == '[' || c == '{' || c == '<' || c == '(':
			p.seek(p.groupEnd())
			return
		case c == '"':
			p.rawString()
			return
		case c == '@':
			p.name('@')
			return
		case p.at == len(p.src) || p.atEntity():
			p.expected("an initialiser")
		}
		start := p.at
		if p.seek(max(p.span(start, &inNumber), p.span(start, &inWord))); p.at == start {
			p.expected("a constant")
		}
		switch word := p.src[start:p.span(start, &inWord)]; {
		case word == "inrange":
			p.skipParentheses()
		case word == "" || !isLower(word[0]) || isLiteral(word):
			return
		}
	}
}

// placement reads a property that variables and functions share, if one comes next.
func (p *parser) placement(g *build.Global) bool {
	switch {
	case p.acceptWord("align"):
		g.Align = build.Alignment(p.alignment())
	case p.acceptWord("section"):
		g.Section = p.string()
	case p.acceptWord("comdat"):
		n, ok := name(g.Name), false
		if p.accept('(') {
			n = p.name('$')
			p.expect(')')
		}
		if g.Group, ok = p.comdats[n]; !ok {
			build.Fail("the COMDAT $%s is not defined", n)
		}
	default:
		return false
	}
	return true
}

func (p *parser) variableProperty(e *entity) {
	switch word := p.peekWord(); {
	case p.peek() == '!':
		p.globalAttachment(e)
	case strings.HasPrefix(word, "no_sanitize_") || word == "sanitize_address_dyninit":
		p.skip(word)
	case word == "partition" || word == "code_model" || word == "sanitize_memtag":
		p.fail("%s is not supported on a variable", word)
	default:
		p.expected(`"align", "section" or "comdat"`)
	}
}

func (p *parser) function(e *entity) name {
	g, fn := e.global, body{global: e.global, start: e.body, end: e.end}
	g.Form, g.Defined = build.Function, p.word() == "define"
	p.functionAttachments(e)
	p.qualifiers(g)
	p.convention(&g.Attrs)
	p.paramAttrs(&g.Result)
	result, n := p.typ(), p.name('@')
	g.Name = n.text()
	g.Type = p.parameters(result, func() {
		g.Params = append(g.Params, build.ParamAttrs{})
		p.paramAttrs(&g.Params[len(g.Params)-1])
		named := 0
		if p.peek() == '%' {
			named = p.at
			p.name('%')
		}
		if g.Defined {
			fn.params = append(fn.params, named)
		}
	})
	p.qualifiers(g)
	for p.funcAttrs(&g.Attrs); p.placement(g); {
		p.funcAttrs(&g.Attrs)
	}
	if p.acceptWord("gc") {
		g.Collector = p.string()
	}
	switch word := p.peekWord(); word {
	case "prefix", "prologue", "partition":
		p.fail("%s is not supported on a function", word)
	case "personality":
		p.skip(word)
		fn.personality = p.at
		p.typ()
		p.skipConstant()
	}
	p.functionAttachments(e)
	switch {
	case !g.Defined:
		p.endEntity()
	case p.at != e.body:
		p.expected("'{'")
	case g.HasBody():
		p.bodies = append(p.bodies, fn)
	}
	return n
}

func (p *parser) fill(g *build.Global) {
	p.b = p.m.Constants()
	if g.Form == build.Variable {
		p.m.Initialize(g, func(d *build.Data) { p.data(d, g.Type, 0) })
		return
	}
	// The type is left out before a constant expression.
	t := p.m.Ptr
	if word := p.peekWord(); word != "getelementptr" && castOf(word) == nil && word != "addrspacecast" {
		t = p.typ()
	}
	p.m.SetAliasee(g, p.value(t))
	p.endEntity()
}

func (p *parser) global() *build.Global {
	start := p.at
	n := p.name('@')
	g := p.globals[n]
	if g == nil {
		if g = build.Intrinsic(string(n)); g == nil {
			p.at = start
			p.fail("%s is not declared", p.token())
		}
	}
	return g
}
