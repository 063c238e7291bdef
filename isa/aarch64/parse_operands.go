package aarch64

// This file reads operands.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/internal/syntax"
	"github.com/cmodelgen/cmodel/isa"
)

type writtenKind uint8

const (
	isRegister writtenKind = iota + 1
	isLane
	isList
	isNumber
	isFraction
	// isWord is a name that may be a condition, an option or a symbol.
	isWord
	isShift
	isMemory
	// isPooled is =value.
	isPooled
)

// The shifts follow each other as LSL to ROR, then the extensions, and then this.
const (
	firstExtension = ROR + 1
	shiftOnes      = firstExtension + SXTX + 1
)

// written is an operand as the text has it.
type written struct {
	kind writtenKind
	// reg is the register, the first of a list, or the base.
	reg         isa.Reg
	size, count uint8
	// index and its size belong to an address. The shift or extension is by amount.
	index               isa.Reg
	indexSize, shift    uint8
	hasShift, hasAmount bool
	hasOffset, updates  bool
	hasLane             bool
	// value is the number, the offset or the lane.
	value, amount syntax.Value
	modifier      string
	// text is all of an operand that is a single word, or a fraction.
	text string
	at   int
}

func registerNamed(name string) (r isa.Reg, size uint8, ok bool) {
	switch name {
	case "sp":
		return SP, X, true
	case "wsp":
		return SP, W, true
	case "xzr":
		return ZR, X, true
	case "wzr":
		return ZR, W, true
	case "lr":
		return LR, X, true
	case "fp":
		return FP, X, true
	case "ip0", "ip1":
		return X16 + isa.Reg(name[2]-'0'), X, true
	case "":
		return 0, 0, false
	}
	n, ok := syntax.Numbered(name[1:], "", 32)
	switch scalar := strings.IndexByte(scalarLetters, name[0]); {
	case name[0] == 'x':
		return X0 + isa.Reg(n), X, ok && n < 31
	case name[0] == 'w':
		return X0 + isa.Reg(n), W, ok && n < 31
	case name[0] == 'v':
		return V0 + isa.Reg(n), vector, ok
	default:
		return V0 + isa.Reg(n), uint8(scalar), ok && scalar >= 0
	}
}

// Register implements [syntax.Parser].
func (p *parser) Register(name string) (isa.Reg, bool) {
	r, _, ok := registerNamed(syntax.Lower(name))
	return r, ok
}

// register reads a register with its arrangement, or with the size of a lane.
func (p *parser) register(word string, o *written) bool {
	name, arrangement, dotted := strings.Cut(word, ".")
	r, size, ok := registerNamed(syntax.Lower(name))
	if !ok {
		r, size, ok = registerNamed(syntax.Lower(p.host.Alias(name)))
	}
	if !ok || dotted != (size == vector) {
		return false
	}
	o.kind, o.reg, o.size = isRegister, r, size
	if !dotted {
		return true
	}
	switch arrangement = syntax.Lower(arrangement); {
	case len(arrangement) == 1 && strings.Contains("bhsd", arrangement):
		o.kind, o.size = isLane, uint8(strings.Index(scalarLetters, arrangement))
	case arrangement == "1d":
		o.size = v1D
	case arrangement == "1q":
		o.size = v1Q
	default:
		i := slices.IndexFunc(arrangements[:], func(known string) bool {
			return known != "" && known[1:] == arrangement
		})
		o.size = uint8(i)
		return i >= 0
	}
	return true
}

func (p *parser) needRegister(s *syntax.Scanner) (o written) {
	if ahead := *s; p.register(ahead.Word(), &o) {
		*s = ahead
		return o
	}
	s.Expected("a register")
	return o
}

func (p *parser) lane(s *syntax.Scanner, o *written) {
	if o.hasLane = s.Take('['); o.hasLane {
		o.value = p.host.Expr(s)
		s.Expect(']')
	} else if o.kind == isLane {
		s.Expected("a lane")
	}
}

func shiftNamed(name string) (uint8, bool) {
	if i := slices.Index(shiftNames[:], name); i >= 0 {
		return uint8(i), true
	}
	if i := slices.Index(extensionNames[:], name); i >= 0 {
		return firstExtension + uint8(i), true
	}
	return shiftOnes, name == "msl"
}

// takeShift reads a shift or an extension, if one stands next.
func (p *parser) takeShift(s *syntax.Scanner, o *written) bool {
	ahead := *s
	word := ahead.Letters()
	name := strings.TrimRight(word, "0123456789")
	if ahead.At -= len(word) - len(name); ahead.Ahead(0) == '.' || name != word && len(p.operands) < 3 {
		return false
	}
	if o.shift, o.hasShift = shiftNamed(syntax.Lower(name)); !o.hasShift {
		return false
	}
	*s = ahead
	if o.hasAmount = s.Take('#') || !s.Done() && s.Peek() != ']' && s.Peek() != ','; o.hasAmount {
		o.amount = p.host.Expr(s)
	}
	return true
}

func (p *parser) operand(s *syntax.Scanner, o *written) {
	c := s.Peek()
	*o = written{at: s.At}
	switch {
	case s.Take('['):
		p.memory(s, o)
	case s.Take('{'):
		p.list(s, o)
	case s.Take('='):
		o.kind, o.value = isPooled, p.host.Expr(s)
	case syntax.InName(c) && !syntax.IsDigit(c) && p.named(s, o):
	default:
		p.number(s, o)
	}
}

// named reads an operand that starts with a name, unless that starts an expression.
func (p *parser) named(s *syntax.Scanner, o *written) bool {
	ahead := *s
	word := ahead.Word()
	alone := ahead.Done() || ahead.Peek() == ','
	if alone {
		o.text = word
	}
	switch {
	case (alone || ahead.Peek() == '[') && p.register(word, o):
		if *s = ahead; o.size&vector != 0 && s.Peek() == '[' {
			o.kind, o.size = isLane, o.size&element
		}
		if o.kind == isLane && !alone {
			p.lane(s, o)
		} else if o.kind == isLane {
			o.kind = isWord
		}
	case len(p.operands) > 2 && !p.branches && p.takeShift(s, o):
		o.kind = isShift
	case alone && word != ".":
		*s, o.kind = ahead, isWord
	default:
		return false
	}
	return true
}

func (p *parser) number(s *syntax.Scanner, o *written) {
	s.Take('#')
	if s.Take(':') {
		o.modifier = ":" + syntax.Lower(s.Word()) + ":"
		s.Expect(':')
	}
	if text, _, _ := strings.Cut(s.Text[s.At:], ","); isFractionText(strings.TrimSpace(text)) {
		o.kind, o.text = isFraction, text
		s.At += len(text)
		return
	}
	o.kind, o.value = isNumber, p.host.Expr(s)
}

func isFractionText(text string) bool {
	digits := strings.TrimLeft(text, "+-")
	if digits == "" || !syntax.IsDigit(digits[0]) || !strings.ContainsAny(digits, ".eE") ||
		strings.ContainsAny(digits, "xX") {
		return false
	}
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

func (p *parser) memory(s *syntax.Scanner, o *written) {
	start := s.At
	base := p.needRegister(s)
	if base.size != X || isVector(base.reg) || base.reg == ZR {
		s.FailAt(start, "the base must be a register of 64 bits, or sp")
	}
	if s.Take(',') {
		var index written
		if ahead := *s; p.register(ahead.Word(), &index) && (ahead.Peek() == ',' || ahead.Peek() == ']') {
			if *s = ahead; s.Take(',') && !p.takeShift(s, o) {
				s.Expected("a shift or an extension")
			}
			o.index, o.indexSize = index.reg, index.size
		} else {
			p.number(s, o)
			o.hasOffset = true
		}
	}
	s.Expect(']')
	o.kind, o.reg, o.updates = isMemory, base.reg, s.Take('!')
}

// list reads registers that follow each other, up to the closing brace and a lane.
func (p *parser) list(s *syntax.Scanner, o *written) {
	first := p.needRegister(s)
	o.kind, o.reg, o.size, o.count = isList, first.reg, first.size, 1
	for c := s.Peek(); c == ',' || c == '-'; c = s.Peek() {
		s.At++
		next := p.needRegister(s)
		count := uint8(next.reg-first.reg)&31 + 1
		if !isVector(next.reg) || next.size != first.size || count > 4 || count <= o.count ||
			c == ',' && count != o.count+1 {
			syntax.Fail("a list has up to four registers of one arrangement, which follow each other")
		}
		o.count = count
	}
	s.Expect('}')
	if p.lane(s, o); !isVector(first.reg) || o.hasLane != (first.kind == isLane) || !o.hasLane && o.size&vector == 0 {
		syntax.Fail("a list needs vectors, or else lanes and their number")
	}
}
