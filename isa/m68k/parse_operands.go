package m68k

// This file reads operands, in Motorola's syntax and in MIT's.

import (
	"strings"

	"github.com/cmodelgen/cmodel/internal/syntax"
	"github.com/cmodelgen/cmodel/isa"
)

// written is an operand as the text has it. Operand has a placeholder for a value that is not yet known.
type written struct {
	Operand
	value  syntax.Value
	suffix string
	// width is the letter of a size that the text gives the value, if it does.
	width byte
}

func (o *written) isSymbolic() bool { return !o.value.IsConstant() || o.suffix != "" }

// The registers that are modes.
const (
	programCounter = SP + 1 + iota
	statusRegister
	codesRegister
	userStackPointer
)

var namedRegisters = map[string]isa.Reg{
	"sp": SP, "ssp": SP, "fp": FP, "pc": programCounter, "sr": statusRegister, "ccr": codesRegister,
	"cc":  codesRegister,
	"usp": userStackPointer,
}

func (p *parser) registerNamed(name string) isa.Reg {
	name, marked := strings.CutPrefix(name, "%")
	name = syntax.Lower(name)
	if !marked && !p.bareRegisters {
		return 0
	} else if n, ok := syntax.Numbered(name, "d", 8); ok {
		return D0 + isa.Reg(n)
	} else if n, ok := syntax.Numbered(name, "a", 8); ok {
		return A0 + isa.Reg(n)
	}
	return namedRegisters[name]
}

// Register implements [syntax.Parser].
func (p *parser) Register(name string) (isa.Reg, bool) {
	r := p.registerNamed(name)
	if r > SP {
		return 0, true
	}
	return r, r != 0
}

// takeRegister reads a register, if one stands next.
func (p *parser) takeRegister(s *syntax.Scanner) isa.Reg {
	if c := s.Peek(); c == '%' && s.Ahead(2)-'0' < 8 && !syntax.InName(s.Ahead(3)) {
		// Most are spelled in this way.
		if bank := s.Ahead(1); bank == 'd' || bank == 'a' {
			r := D0 + isa.Reg(s.Ahead(2)-'0')
			if s.At += len("%d0"); bank == 'a' {
				r += A0 - D0
			}
			return r
		}
	} else if c != '%' && (!syntax.InName(c) || syntax.IsDigit(c)) {
		return 0
	}
	ahead := *s
	start := ahead.At
	marked := ahead.Take('%')
	ahead.Letters()
	r := p.registerNamed(p.host.Alias(s.Text[start:ahead.At]))
	switch {
	case r == 0 && marked:
		s.LackAt(start, "the 68000 has no register %s", s.Text[start:ahead.At])
	case r == 0, ahead.Ahead(0) == '.' && syntax.InName(ahead.Ahead(2)):
		return 0
	}
	*s = ahead
	return r
}

// takeWidth reads .w or :w and their like.
func takeWidth(s *syntax.Scanner) byte {
	if c, letter := s.Peek(), s.Ahead(1)|0x20; (c == '.' || c == ':') && strings.IndexByte("bswl", letter) >= 0 &&
		!syntax.InName(s.Ahead(2)) {
		s.At += 2
		return letter
	}
	return 0
}

// expression reads a value and its width. A dot may be part of a name, so the end is looked for first.
func (p *parser) expression(s *syntax.Scanner, o *written) {
	inner := *s
	for i := s.At + 1; i+1 < len(s.Text) && s.Text[i] != ','; i++ {
		if ahead := (syntax.Scanner{Text: s.Text, At: i}); s.Text[i] == '"' || s.Text[i-1] == '"' && i-1 == s.At {
			break
		} else if s.Text[i] == '.' && takeWidth(&ahead) != 0 &&
			(ahead.Done() || strings.IndexByte(",()", ahead.Peek()) >= 0) {
			inner.Text = s.Text[:i]
			break
		}
	}
	o.value, o.suffix = p.host.Suffixed(&inner)
	s.At = inner.At
	o.width = takeWidth(s)
}

func (p *parser) operand(s *syntax.Scanner, o *written) {
	*o = written{}
	if s.Take('#') || s.Take('&') {
		o.Mode = Immediate
		p.expression(s, o)
		return
	}
	if r := p.takeRegister(s); r != 0 {
		p.afterRegister(s, o, r)
		return
	}
	if ahead := *s; ahead.Take('-') && ahead.Take('(') {
		if o.Reg = p.takeRegister(&ahead); o.Reg != 0 {
			*s, o.Mode = ahead, PreDec
			s.Expect(')')
			return
		}
	}
	displaced := true
	switch {
	case p.holdsRegisters(*s):
		s.Expect('(')
		ahead := *s
		if displaced = p.takeRegister(&ahead) == 0; displaced {
			if s.Peek() != ',' {
				p.expression(s, o)
			}
			s.Expect(',')
		}
	default:
		if p.expression(s, o); !s.Take('(') {
			o.Mode = AbsL
			return
		}
	}
	o.Mode, o.Reg = Based, p.needRegister(s)
	// The displacement may also follow the base.
	if ahead := *s; !displaced && ahead.Take(',') && p.takeRegister(&ahead) == 0 {
		s.Expect(',')
		p.expression(s, o)
	} else if s.Take(',') {
		p.index(s, o)
	}
	if s.Expect(')'); o.Mode == Based && o.value == (syntax.Value{}) && s.Take('+') {
		o.Mode = PostInc
	}
}

func (p *parser) needRegister(s *syntax.Scanner) isa.Reg {
	r := p.takeRegister(s)
	if r == 0 {
		s.Expected("a register")
	}
	return r
}

// holdsRegisters tells the parentheses of an address from those of an expression.
func (p *parser) holdsRegisters(ahead syntax.Scanner) bool {
	if !ahead.Take('(') {
		return false
	} else if p.takeRegister(&ahead) != 0 {
		return true
	}
	for depth := 1; depth > 0 && !ahead.Done(); ahead.At++ {
		switch ahead.Peek() {
		case '"':
			ahead.Quoted()
			ahead.At--
		case '(':
			depth++
		case ')':
			depth--
		case ',':
			return true
		}
	}
	return false
}

func (p *parser) index(s *syntax.Scanner, o *written) {
	o.Mode, o.Index = IndexL, p.needRegister(s)
	switch width := takeWidth(s); {
	case width == 'w', width == 0 && p.wordIndexes:
		o.Mode = IndexW
	case width == 'b', width == 's':
		syntax.Fail("an index is a word or a long")
	}
	if (s.Take('*') || s.Take(':')) && p.host.Constant(s) != 1 {
		syntax.Lack("the 68000 cannot scale an index")
	}
}

func (p *parser) afterRegister(s *syntax.Scanner, o *written, r isa.Reg) {
	switch o.Mode, o.Reg = Direct, r; {
	case s.Take('@'):
		p.afterAt(s, o)
	case r > programCounter:
		o.Mode, o.Reg = [...]Mode{Status, Codes, UserStack}[r-statusRegister], 0
	case s.Peek() == '-' || s.Peek() == '/':
		var set isa.RegSet
		for more := true; more; {
			last := r
			if s.Take('-') {
				last = p.needRegister(s)
			}
			if max(r, last) > SP {
				syntax.Fail("a list can hold only data and address registers")
			}
			set |= isa.RegRange(min(r, last), max(r, last))
			if more = s.Take('/'); more {
				r = p.needRegister(s)
			}
		}
		o.Mode, o.Reg, o.value = List, 0, syntax.Value{N: int64(set)}
	}
}

// afterAt reads the rest of an address in MIT's syntax.
func (p *parser) afterAt(s *syntax.Scanner, o *written) {
	switch o.Mode = Based; {
	case s.Take('+'):
		o.Mode = PostInc
	case s.Take('-'):
		o.Mode = PreDec
	case s.Take('('):
		ahead := *s
		if p.takeRegister(&ahead) != 0 {
			p.index(s, o)
		} else if p.expression(s, o); s.Take(',') {
			p.index(s, o)
		}
		s.Expect(')')
	}
}

// settle picks the mode that an operand's value needs, and gives the encoder that value.
func (o *written) settle() {
	if o.Reg == programCounter && o.Mode >= Based && o.Mode != PostInc && o.Mode != PreDec {
		o.Mode, o.Reg = map[Mode]Mode{Based: PC, IndexW: PCIndexW, IndexL: PCIndexL}[o.Mode], 0
	}
	n := syntax.Wrap32(o.value.N)
	if o.isSymbolic() {
		o.Target, n = isa.SymbolTarget.At(0), 0
	}
	switch {
	case n != int64(int32(n)):
		syntax.Fail("%d does not fit in 32 bits", n)
	case o.Mode == AbsL && o.width == 'w' && n == int64(uint16(n)):
		o.Mode, n = AbsW, int64(int16(n))
	case o.Mode == AbsL && (o.width == 'w' || o.width == 0 && !o.isSymbolic() && n == int64(int16(n))):
		o.Mode = AbsW
	case o.Mode == Immediate, o.width == 0:
	case o.Mode == Based && o.width == 'w' && n == 0:
		// The placeholder keeps the encoder from dropping the displacement.
		o.Target = isa.SymbolTarget.At(0)
	case o.Mode == AbsL && o.width != 'l', o.Mode.isIndexed() && o.width != 'b' && o.width != 's',
		(o.Mode == Based || o.Mode == PC) && o.width == 'l':
		syntax.Lack("the 68000 has no address of this width")
	}
	o.Value = int32(n)
}
