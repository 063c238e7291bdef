package reader

// This file reads calls and inline assembly.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

func (p *parser) call(flags ir.Flags) build.Value {
	c := p.callSite(flags)
	if c.Global != nil && c.Global.IsIgnored() {
		return p.b.Ignored(c.Type)
	}
	return p.b.Call(c)
}

// callSite reads what a call and an invoke have in common.
func (p *parser) callSite(flags ir.Flags) *build.Call {
	c := &p.pending
	*c = build.Call{Flags: flags | p.flags(), Args: c.Args[:0]}
	if c.Type = p.usualType(); c.Type == nil {
		if !p.has("void ") {
			p.convention(&c.Attrs)
			p.paramAttrs(&c.Result)
			p.addressSpace()
		}
		c.Type = p.typ()
	}
	switch {
	case p.peek() == '@':
		c.Global = p.global()
	case p.acceptWord("asm"):
		c.Asm = p.asm()
	default:
		c.Address = p.value(p.m.Ptr)
	}
	if c.Global != nil && c.Global.IsIgnored() {
		if kind := c.Global.RecordKind(); kind != build.NoRecord && p.b.Describing() {
			p.debugRecord(kind, true)
		} else {
			p.skipParentheses()
		}
		p.funcAttrs(&c.Attrs)
		if p.peek() == '[' {
			p.seek(p.groupEnd())
		}
		return c
	}
	build.CheckCallee(c.Global)
	p.expect('(')
	for i := 0; p.more(i, ')'); i++ {
		if p.peek() == '.' {
			p.fail("forwarding variadic arguments is not supported")
		}
		if c.Global.TakesMetadata() && p.acceptWord("metadata") {
			c.Metadata = append(c.Metadata, p.metadataString(c.Global.NamesRegister()))
			continue
		}
		c.Args = append(c.Args, build.Arg{})
		arg, t := &c.Args[len(c.Args)-1], p.typ()
		p.paramAttrs(&arg.Attrs)
		arg.Value = p.value(t)
	}
	if p.funcAttrs(&c.Attrs); p.accept('[') {
		build.RefuseBundle(p.string())
	}
	return c
}

// metadataString reads a string of metadata, or a node that holds one.
func (p *parser) metadataString(inNode bool) string {
	if !inNode {
		p.expect('!')
		return p.string()
	}
	if inside, ok := p.node(); ok && inside.accept('!') && inside.peek() == '"' {
		return inside.string()
	}
	return ""
}

func (p *parser) asm() *build.Asm {
	// All assembly is taken to have side effects.
	p.acceptWord("sideeffect")
	alignStack := p.acceptWord("alignstack")
	if word := p.peekWord(); word == "inteldialect" || word == "unwind" {
		p.fail("%s is not supported in assembly", word)
	}
	text := p.string()
	p.expect(',')
	return &build.Asm{Text: text, Constraints: p.string(), AlignStack: alignStack}
}
