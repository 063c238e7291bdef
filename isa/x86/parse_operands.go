package x86

// This file reads operands in AT&T syntax.

import (
	"math/bits"
	"strconv"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/internal/syntax"
	"github.com/cmodelgen/cmodel/isa"
)

// register is what a name stands for. One of the parser's own kinds has the general register of its number.
type register struct {
	reg   isa.Reg
	kinds kinds
	size  Size
}

// segmentOverrides are the prefixes of the segment registers, in the order of their numbers.
const (
	segmentOverrides = "\x26\x2e\x36\x3e\x64\x65"
	stackSegment     = 0x36
	dataSegment      = 0x3e
	addressPrefix    = 0x67
)

var registerNames = sync.OnceValue(func() map[string]register {
	names := map[string]register{"rip": {RIP, 0, Quad}, "eip": {RIP, 0, Long}, "st": {ST0, stackTop, Quad}}
	for n := range isa.Reg(16) {
		for size := range Quad + 1 {
			names[RegName(RAX+n, size)[1:]] = register{RAX + n, regKinds[RAX+n], size}
		}
		number := strconv.Itoa(int(n))
		names["xmm"+number] = register{XMM0 + n, vector, Quad}
		names["cr"+number] = register{RAX + n, controlRegister, Quad}
		names["dr"+number] = register{RAX + n, debugRegister, Quad}
		names["db"+number] = names["dr"+number]
	}
	for r := AH; r <= BH; r++ {
		names[RegName(r, Byte)[1:]] = register{r, otherGeneral, Byte}
	}
	for n, name := range strings.Fields("es cs ss ds fs gs") {
		names[name] = register{RAX + isa.Reg(n), segmentRegister, Quad}
	}
	names["dx"] = register{RDX, otherGeneral | port, Word}
	return names
})

// written is an operand as the text has it.
type written struct {
	// register is the operand, or its base. The kinds of an immediate are none.
	register
	isImmediate, isIndirect bool
	index                   isa.Reg
	scale, segment          uint8
	// narrow says that the registers of an address have 32 bits.
	narrow bool
	value  syntax.Value
	suffix string
}

// isPlace reports whether o is a bare address.
func (o *written) isPlace() bool {
	return o.kinds == memory && o.reg == 0 && o.index == 0 && o.segment == 0 && !o.isIndirect
}

func (o *written) isSymbolic() bool { return !o.value.IsConstant() || o.suffix != "" }

// takeRegister reads a register, if one stands next.
func (p *parser) takeRegister(s *syntax.Scanner) (r register, ok bool) {
	start := s.At
	var name string
	if s.Take('%') {
		name = s.Word()
	} else if c := s.Peek(); !syntax.InName(c) || syntax.IsDigit(c) {
		return r, false
	} else if name, ok = strings.CutPrefix(p.host.Alias(s.Word()), "%"); !ok {
		s.At = start
		return r, false
	}
	if r, ok = p.registers[syntax.Lower(name)]; !ok {
		s.LackAt(start, "the register %%%s is unknown", name)
	}
	if r.reg == ST0 && s.Take('(') {
		r.reg += isa.Reg(syntax.InRange(p.host.Constant(s), 0, 7, "the number of an x87 register"))
		r.kinds = regKinds[r.reg]
		s.Expect(')')
	}
	return r, true
}

func (p *parser) operand(s *syntax.Scanner, o *written) {
	*o = written{isIndirect: s.Take('*')}
	if s.Take('$') {
		o.isImmediate = true
		o.value, o.suffix = p.host.Suffixed(s)
		return
	}
	if r, ok := p.takeRegister(s); ok {
		if r.kinds != segmentRegister || !s.Take(':') {
			o.register = r
			return
		}
		o.segment, o.isIndirect = segmentOverrides[r.reg-RAX], o.isIndirect || s.Take('*')
	}
	if !p.startsAddress(*s) {
		o.value, o.suffix = p.host.Suffixed(s)
	}
	if o.kinds = memory; s.Take('(') {
		p.address(s, o)
		s.Expect(')')
	}
}

// startsAddress tells the parenthesis of a base and an index from that of an expression.
func (p *parser) startsAddress(ahead syntax.Scanner) bool {
	if !ahead.Take('(') {
		return false
	}
	c := ahead.Peek()
	return c == '%' || c == ',' || strings.HasPrefix(p.host.Alias(ahead.Word()), "%")
}

func (p *parser) address(s *syntax.Scanner, o *written) {
	start := s.At
	base, hasBase := p.takeRegister(s)
	if base.kinds&port != 0 && s.Peek() == ')' && o.value == (syntax.Value{}) {
		o.register = register{RDX, port, Word}
		return
	}
	index, hasIndex := base, false
	if s.Take(',') {
		if index, hasIndex = p.takeRegister(s); (!hasIndex || s.Take(',')) && s.Peek() != ')' {
			scale := p.host.Constant(s)
			if o.scale = uint8(bits.TrailingZeros64(uint64(scale))); o.scale > 3 || scale != 1<<o.scale {
				s.FailAt(start, "the scale must be 1, 2, 4 or 8, and is %d", scale)
			}
		}
	} else if !hasBase {
		s.Expected("a register")
	}
	suits := func(r register) bool { return r.size >= Long && (r.kinds&general != 0 || r.reg == RIP && !hasIndex) }
	if hasBase && !suits(base) ||
		hasIndex && (!suits(index) || index.reg == RSP || hasBase && index.size != base.size) {
		s.FailAt(start, "these registers cannot make an address")
	}
	if o.reg, o.narrow = base.reg, hasBase && base.size == Long; hasIndex {
		o.index, o.narrow = index.reg, index.size == Long
	}
}

// Register implements [syntax.Parser].
func (p *parser) Register(name string) (isa.Reg, bool) {
	r, ok := p.registers[syntax.Lower(strings.TrimPrefix(name, "%"))]
	if r.kinds >= segmentRegister && r.kinds&general == 0 {
		r.reg = 0
	}
	return r.reg, ok
}
