package h8300

// This file reads operands.

import (
	"strings"

	"github.com/cmodelgen/cmodel/internal/syntax"
	"github.com/cmodelgen/cmodel/isa"
)

// accumulator is the mode of mach and macl, which are the values 0 and 1.
const accumulator = modeCount

// written is an operand as the text has it. Its mode is the widest of its kind.
type written struct {
	Operand
	// size is that of a register, and count the number of those in a range.
	size  uint8
	count int
	value syntax.Value
	// width is the number of bits that the text gives the value, if it does.
	width int64
}

func registerNamed(name string) (o written, ok bool) {
	switch name = syntax.Lower(name); name {
	case "sp":
		name = "er7"
	case "ccr":
		return written{Operand: Operand{Mode: CCR}}, true
	case "exr":
		return written{Operand: Operand{Mode: EXR}}, true
	case "mach", "macl":
		return written{Operand: Operand{Mode: accumulator, Value: int64(strings.Count(name, "l"))}}, true
	}
	for _, part := range [...]struct {
		prefix, suffix string
		mode           Mode
		size           uint8
	}{{"er", "", Direct, L}, {"r", "", Direct, W}, {"r", "l", Direct, B}, {"r", "h", Upper, B}, {"e", "", Upper, W}} {
		stem, ends := strings.CutSuffix(name, part.suffix)
		if n, ok := syntax.Numbered(stem, part.prefix, shortRegisters); ok && ends {
			return written{Operand: Operand{Mode: part.mode, Reg: ER0 + isa.Reg(n)}, size: part.size}, true
		}
	}
	return o, false
}

// Register implements [syntax.Parser].
func (p *parser) Register(name string) (isa.Reg, bool) {
	o, ok := registerNamed(name)
	return o.Reg, ok
}

func (p *parser) takeRegister(s *syntax.Scanner) (written, bool) {
	ahead := *s
	o, ok := registerNamed(p.host.Alias(ahead.Word()))
	if ok {
		*s = ahead
	}
	return o, ok
}

// pointer reads a register that holds an address.
func (p *parser) pointer(s *syntax.Scanner) isa.Reg {
	ahead := *s
	o, ok := p.takeRegister(&ahead)
	if !ok || o.Mode != Direct || o.size == B {
		s.Expected("a register that can hold an address")
	}
	*s = ahead
	return o.Reg
}

func (p *parser) expression(s *syntax.Scanner, mode Mode) written {
	o := written{Operand: Operand{Mode: mode}, value: p.host.Expr(s)}
	if s.Take(':') {
		o.width = p.host.Constant(s)
	}
	return o
}

func (p *parser) operand(s *syntax.Scanner) written {
	if ahead := *s; ahead.Take('(') {
		if _, isList := p.takeRegister(&ahead); isList && ahead.Take('-') {
			s.Expect('(')
			list := p.operand(s)
			s.Expect(')')
			return list
		}
	}
	if o, ok := p.takeRegister(s); ok {
		if o.size == L && s.Take('-') {
			o.count = max(int(p.pointer(s))-int(o.Reg)+1, 1)
		}
		return o
	}
	switch {
	case s.Take('#'):
		return p.expression(s, Immediate)
	case !s.Take('@'):
		return p.expression(s, Rel16)
	case s.Take('@'):
		return p.expression(s, Vector)
	}
	ahead := *s
	down := ahead.Take('-')
	if _, ok := p.takeRegister(&ahead); ok {
		s.Take('-')
		o := written{Operand: Operand{Mode: Indirect, Reg: p.pointer(s)}}
		if down {
			o.Mode = PreDec
		} else if s.Take('+') {
			o.Mode = PostInc
		}
		return o
	}
	if !hasBase(*s) {
		return p.expression(s, Abs32)
	}
	s.Expect('(')
	o := p.expression(s, Disp32)
	s.Expect(',')
	o.Reg = p.pointer(s)
	s.Expect(')')
	return o
}

// hasBase tells the parentheses of a displacement from those of an expression.
func hasBase(ahead syntax.Scanner) bool {
	for depth := 0; !ahead.Done(); ahead.At++ {
		switch c := ahead.Peek(); {
		case c == '(':
			depth++
		case depth == 0 || c == ',':
			return depth > 0
		case c == ')':
			depth--
		}
	}
	return false
}

// settle picks the mode that an operand's value needs.
func (p *parser) settle(op isa.Op, size uint8, o *written) (Operand, bool) {
	out, n, width := o.Operand, syntax.Wrap32(o.value.N), o.width
	if out.Mode == accumulator {
		return out, false
	}
	symbolic := !o.value.IsConstant()
	isShort := p.family == plain || p.normal || !symbolic && n == int64(int16(n))
	switch jumps := op == JMP || op == JSR; {
	case out.Mode == Rel16 && jumps, out.Mode == Abs32 && jumps:
		out.Mode = Abs24
	case out.Mode == Rel16:
		if width == 8 || width == 0 && !p.longBranches && (symbolic || n == int64(int8(n))) {
			out.Mode = Rel8
		}
		symbolic = true // A number is an address, and only the linker knows how far that is.
	case out.Mode == Abs32 && (width == 8 || width == 0 && IsBitOp(op) && p.family < seriesS):
		// The page is the top one, and manuals give its addresses by their low bits.
		if out.Mode = Abs8; n>>8 == 0 || n>>8 == 0xff || n>>8 == 0xffff {
			n |= -1 << 8
		}
	case (out.Mode == Abs32 || out.Mode == Disp32) && (width == 16 || width == 0 && isShort):
		if out.Mode = map[Mode]Mode{Abs32: Abs16, Disp32: Disp16}[out.Mode]; n>>16 == 0 || n>>15 == 0x1ff {
			n = int64(int16(n))
		}
	case out.Mode == Immediate && size < L && n < 0 && n > -1<<(8<<size):
		// The complement of a mask has ones above its width.
		n &= 1<<(8<<size) - 1
	}
	if out.Value = n; symbolic {
		out.Target, out.Value = isa.SymbolTarget.At(0), 0
	}
	return out, n == int64(int32(n)) && suitsWidth(out.Mode, size, width)
}

func suitsWidth(mode Mode, size uint8, width int64) bool {
	switch {
	case width == 0:
		return true
	case mode == Count:
		return width == 2 || width == 3
	case mode == Immediate:
		return width == 8<<size
	case mode == Abs24, mode == Abs32, mode == Disp32:
		return width == 24 || width == 32 && mode != Abs24
	case mode == Rel8, mode == Abs8, mode == Vector:
		return width == 8
	}
	return width == 16
}
