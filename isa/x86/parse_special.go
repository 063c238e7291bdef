package x86

// The instructions whose operands the table cannot describe.

import (
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/syntax"
)

// special assembles an instruction and reports so, or else brings its operands into the table's form.
func (p *parser) special(name string, spellings []spelling) bool {
	if spellings == nil {
		return p.enter(name) || p.bitManipulation(name)
	}
	o, sp := p.operands, &spellings[0]
	if len(o) == 0 {
		if sp.op == NOP && sp.size != noSize {
			syntax.Fail("%s needs an operand", name)
		}
		return false
	}
	last := &o[len(o)-1]
	switch sp.name {
	case "mov", "movabs":
		return p.moveByOffset(sp)
	case "push", "pop":
		return len(o) == 1 && p.pushSegment(sp, last)
	case "imul":
		if len(o) == 2 && o[0].isImmediate && last.kinds != memory {
			p.operands = append(o, *last)
		}
	case "shld", "shrd":
		if len(o) == 3 && o[0].register == p.registers["cl"] {
			p.operands = o[1:]
		}
	case "pblendvb", "blendvps", "blendvpd", "sha256rnds2":
		if len(o) == 3 && o[0].register == p.registers["xmm0"] {
			p.operands = o[1:]
		}
	case "xchg":
		return len(o) == 2 && o[0].register == last.register && last.kinds == accumulator &&
			p.exchangeAccumulator(sp, last.size)
	case "int":
		if len(o) == 1 && last.isImmediate && last.value == (syntax.Value{N: 3}) {
			p.operands = nil
			return p.assemble(p.mnemonics["int3"])
		}
	case "out":
		if len(o) == 2 && last.isImmediate {
			o[0], o[1] = o[1], o[0]
		}
	case "movs", "movsb", "movsw", "movsl", "cmps", "stos", "lods", "scas", "ins", "outs":
		return p.stringOperation(spellings)
	}
	return false
}

// exchangeAccumulator writes a nop, unless that would not clear the upper half.
func (p *parser) exchangeAccumulator(sp *spelling, size Size) bool {
	if size == Byte || size == Long || sp.size != noSize && sp.size != size || p.lock != 0 {
		return false
	}
	code := []byte{sizePrefix, 0x90}
	if size == Quad {
		code = code[1:]
	}
	p.host.Emit(p.appendPrefixes(nil, code))
	return true
}

func (p *parser) pushSegment(sp *spelling, o *written) bool {
	const pushFS = 0xa0
	if o.register != p.registers["fs"] && o.register != p.registers["gs"] || sp.size == Word || o.isIndirect ||
		p.lock != 0 {
		return false
	}
	opcode := pushFS + 8*byte(o.reg-p.registers["fs"].reg)
	if sp.name == "pop" {
		opcode++
	}
	p.host.Emit(p.appendPrefixes(nil, []byte{0x0f, opcode}))
	return true
}

// moveByOffset moves the accumulator from or to an address of 64 bits.
func (p *parser) moveByOffset(sp *spelling) bool {
	if len(p.operands) != 2 {
		return false
	}
	place, r, opcode := &p.operands[0], &p.operands[1], byte(0xa0)
	if r.kinds == memory {
		place, r, opcode = r, place, 0xa2
	}
	isFar := sp.op == MOVABS || !place.isSymbolic() && place.value.N != int64(int32(place.value.N))
	if place.kinds != memory || r.kinds != accumulator || !isFar || place.reg != 0 || place.index != 0 ||
		place.isIndirect || sp.size != noSize && sp.size != r.size || p.prefixes != (prefixes{}) {
		return false
	}
	if place.segment != dataSegment {
		p.segment = place.segment
	}
	code := append(slices.Clone([...][]byte{Word: {sizePrefix}, Quad: {rexPrefix | rexW}}[r.size]),
		opcode+byte(min(r.size, 1)))
	code = p.appendPrefixes(nil, code)
	p.fix(place, len(code), 8, false)
	p.host.Emit(append(code, make([]byte, 8)...))
	return true
}

// stringOperands gives the operands that may be spelled out: s for (%rsi), d for (%rdi), a for the accumulator, p for
// %dx.
var stringOperands = map[string][]string{
	"movs": {"sd"}, "cmps": {"ds"}, "stos": {"ad", "d"}, "lods": {"sa", "s"}, "scas": {"da", "d"}, "ins": {"pd"},
	"outs": {"sp"},
}

func (p *parser) stringOperation(spellings []spelling) bool {
	const extraSegment = 0x26
	var letters []byte
	size, segment := noSize, p.segment
	for _, o := range p.operands {
		plain := o.kinds == memory && o.index == 0 && o.value == syntax.Value{} && !o.narrow && !o.isIndirect
		switch {
		case plain && o.reg == RSI:
			if letters = append(letters, 's'); o.segment != dataSegment && o.segment != 0 {
				segment = o.segment
			}
		case plain && o.reg == RDI && (o.segment == 0 || o.segment == extraSegment):
			letters = append(letters, 'd')
		case o.kinds == accumulator:
			letters, size = append(letters, 'a'), o.size
		case o.kinds&port != 0:
			letters = append(letters, 'p')
		default:
			return false
		}
	}
	for _, sp := range spellings {
		if slices.Contains(stringOperands[sp.name], string(letters)) &&
			(size == noSize || sp.size == noSize || sp.size == size) {
			p.operands, p.segment, sp.size = nil, segment, min(sp.size, size)
			return p.assemble([]spelling{sp})
		}
	}
	return false
}

func (p *parser) enter(name string) bool {
	o := p.operands
	if !strings.HasPrefix(name, "enter") || len(o) != 2 || !o[0].isImmediate || !o[1].isImmediate || p.lock != 0 {
		return false
	}
	code := p.appendPrefixes(nil, []byte{0xc8})
	p.fix(&o[0], len(code), 2, false)
	p.fix(&o[1], len(code)+2, 1, false)
	p.host.Emit(append(code, 0, 0, 0))
	return true
}

func (p *parser) bitManipulation(name string) bool {
	size := noSize
	row, known := bitManipulations[name]
	if !known {
		row, size = bitManipulations[name[:len(name)-1]], Size(strings.IndexByte("bwlq", name[len(name)-1]))
	}
	if row.places == "" || len(p.operands) != len(row.places) || p.prefixes != (prefixes{}) {
		return false
	}
	numbers, imm := map[rune]byte{'r': row.digit}, (*written)(nil)
	var place *written
	for i, where := range row.places {
		switch o := &p.operands[i]; {
		case o.isIndirect:
			return false
		case where == 'i' && o.isImmediate:
			imm = o
		case where == 'm' && o.kinds == memory:
			place = o
		case where == 'i' || o.kinds&general == 0 || o.size < Long || size != noSize && size != o.size:
			return false
		default:
			numbers[where], size = regNumbers[o.reg], o.size
		}
	}
	fields := []byte{modRM(modRegister, numbers['r']&7, numbers['m']&7)}
	if place != nil {
		p.useAddress(place, false)
		address := New(LEA, Quad, p.operandOf(place), Reg(RAX))
		fields = appendAddress(nil, numbers['r']&7, &address, address.Target != 0, address.Imm)
		numbers['m'], numbers['x'] = regNumbers[place.reg], regNumbers[place.index]
	}
	const threeBytes = 0xc4
	extensions := numbers['r']>>3<<7 | numbers['x']>>3<<6 | numbers['m']>>3<<5
	code := append(p.appendPrefixes(nil, nil), threeBytes, ^extensions&0xe0|row.escape,
		byte(size-Long)<<7|^numbers['v']&15<<3|row.prefix, row.opcode)
	code = append(code, fields...)
	displacement := len(code) - 4
	if imm != nil {
		if !imm.isSymbolic() {
			syntax.InRange(imm.value.N, -128, 255, "the count")
		}
		p.fix(imm, len(code), 1, false)
		code = append(code, 0)
	}
	if place != nil {
		p.fixAddress(place, code, displacement, RelGOTPCRel)
	}
	p.host.Emit(code)
	return true
}
