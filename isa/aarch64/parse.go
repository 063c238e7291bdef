package aarch64

// This file assembles an instruction: it tries the forms of a mnemonic in turn.

import (
	"encoding/binary"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/internal/syntax"
	"github.com/cmodelgen/cmodel/isa"
)

func init() {
	syntax.Register(CPU, func(host syntax.Host) syntax.Parser {
		return &parser{host: host, forms: forms(), rewrites: rewrites()}
	})
}

type parser struct {
	syntax.Plain
	host     syntax.Host
	forms    formIndex
	rewrites map[string]rewrite

	// These describe the instruction being read. branches says that it ends in a label.
	text     string
	store    [6]written
	operands []written
	branches bool
	// waits says that an operand has no value yet, and resolving that all must have one.
	waits, resolving bool
	// field is what the instruction takes of target.
	field  isa.Reloc
	target syntax.Value
	code   [instSize]byte
}

// Conventions implements [syntax.Parser].
func (p *parser) Conventions() syntax.Conventions {
	return syntax.Conventions{Starts: "#", WordSize: 4, AlignsByLog2: true, AlignsCode: true}
}

// Mnemonics implements [syntax.Parser].
func (p *parser) Mnemonics() iter.Seq[string] {
	return slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(p.forms)), maps.Keys(p.rewrites)))
}

// Option implements [syntax.Parser]. All instructions are there, whatever the architecture.
func (p *parser) Option(flag string) bool {
	name, _, _ := strings.Cut(flag, "=")
	return name == "-march" || name == "-mcpu" || flag == "-EL" || flag == "-mabi=lp64"
}

// Directive implements [syntax.Parser].
func (p *parser) Directive(name string, s *syntax.Scanner) bool {
	switch name {
	case ".arch", ".arch_extension", ".cpu":
		s.Rest()
	case ".inst":
		for more := !s.Done(); more; more = s.Take(',') {
			v := p.host.Expr(s)
			p.host.Later(instSize, func() []byte { return p.bytes(uint32(p.host.Known(v))) })
		}
	case ".tlsdesccall":
		p.host.Fix(syntax.Field{Reloc: RelTLSDescCall}, p.host.Expr(s))
	default:
		return false
	}
	return true
}

func (p *parser) bytes(word uint32) []byte {
	binary.LittleEndian.PutUint32(p.code[:], word)
	return p.code[:]
}

// Instruction implements [syntax.Parser].
func (p *parser) Instruction(name string, s *syntax.Scanner) bool {
	forms, special := p.forms[name], p.rewrites[name]
	if forms == nil && special == nil {
		return false
	}
	p.text, p.operands, p.waits = s.Text, p.store[:0], false
	p.branches = forms != nil && forms[0].reloc != 0
	for more := !s.Done(); more; more = s.Take(',') {
		if len(p.operands) == len(p.store)-1 {
			s.Fail("there are too many operands")
		}
		p.operands = p.operands[:len(p.operands)+1]
		p.operand(s, &p.operands[len(p.operands)-1])
	}
	s.End()
	word, ok := p.assemble(name, forms, special, p.operands)
	switch {
	case ok && p.field != 0:
		p.host.Fix(syntax.Field{Reloc: p.field}, p.target)
		fallthrough
	case ok:
		p.host.Emit(p.bytes(word))
	case p.waits:
		p.later(name, slices.Clone(p.operands))
	default:
		refuse(name)
	}
	return true
}

func refuse(name string) { syntax.Lack("%s has no form with these operands", name) }

func (p *parser) later(name string, operands []written) {
	for i := range operands {
		if o := &operands[i]; o.kind == isWord && !isOptionName(o.text) {
			p.expression(o)
		}
	}
	p.host.Later(instSize, func() []byte {
		p.resolving = true
		word, ok := p.assemble(name, p.forms[name], p.rewrites[name], operands)
		if !ok || p.field != 0 {
			refuse(name)
		}
		return p.bytes(word)
	})
}

func isOptionName(text string) bool {
	name := syntax.Lower(text)
	_, isCond := condNamed(name)
	_, isPrefetch := prefetchNamed(name)
	_, isState := stateFields[name]
	_, isControl := syntax.Numbered(name, "c", 16)
	return isCond || isPrefetch || isState || isControl
}

func (p *parser) assemble(name string, forms []form, special rewrite, operands []written) (uint32, bool) {
	p.field = 0
	if special != nil {
		if word, ok := special(p, name, operands); ok {
			return word, true
		}
	}
	return p.try(forms, operands)
}

// as assembles other operands under another name.
func (p *parser) as(name string, operands ...written) (uint32, bool) {
	return p.try(p.forms[name], operands)
}

func (p *parser) try(forms []form, operands []written) (uint32, bool) {
	for i := range forms {
		m := match{parser: p, form: &forms[i], rest: operands}
		if p.field = 0; m.all() {
			return m.word, true
		}
	}
	return 0, false
}

// expression reads a single word again, as a symbol.
func (p *parser) expression(o *written) bool {
	if o.text != "" && o.kind != isFraction && o.kind != isNumber {
		o.kind, o.value = isNumber, p.host.Expr(&syntax.Scanner{Text: p.text[:o.at+len(o.text)], At: o.at})
	}
	return o.kind == isNumber
}

func (p *parser) known(v syntax.Value) (int64, bool) {
	switch {
	case v.IsConstant():
		return v.N, true
	case p.resolving:
		return p.host.Known(v), true
	}
	p.waits = true
	return 0, false
}

func (p *parser) constant(o *written) (int64, bool) {
	if o.kind == isWord {
		p.expression(o)
	}
	if o.kind != isNumber || o.modifier != "" {
		return 0, false
	}
	return p.known(o.value)
}

// below is constant for a number from zero up to a limit.
func (p *parser) below(o *written, limit int64) (uint32, bool) {
	n, ok := p.constant(o)
	return uint32(n), ok && n >= 0 && n < limit
}

var modifiers = sync.OnceValue(func() *syntax.Modifiers { return syntax.NewModifiers(Relocs) })

// relocate takes the relocation of a modifier.
func (p *parser) relocate(o *written, suits func(*isa.RelocInfo) bool) (ok bool) {
	p.field, ok = modifiers().Find(o.modifier, suits)
	p.target = o.value
	return ok
}
