package mips

// The macros that take an address, or load a floating-point number.

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/syntax"
)

// address returns the offset and the base of an access, which has the shape of its first operand.
func address(o []written) (offset, base written, ok bool) {
	if len(o) == 3 && o[2].kind == isBase {
		base, o = o[2], o[:2]
	}
	if len(o) != 2 || o[1].kind != isNumber || o[1].value.IsConstant() && o[1].modifier == "" && !has(o[1:], "n") {
		return offset, base, false
	}
	return o[1], general(base.n), true
}

// isShort reports whether an offset fits one instruction, also with so many bytes more.
func isShort(offset *written, more int64) bool {
	if offset.modifier != "" || offset.value.Minus != 0 {
		return true
	}
	return offset.value.IsConstant() && IsSigned16(offset.number()) && IsSigned16(offset.number()+more)
}

func (p *parser) loadAddress(_ string, o []written) bool {
	offset, base, ok := address(o)
	if !ok || o[0].kind != isGeneral {
		return false
	}
	p.addressInto(o[0], offset, base)
	return true
}

func (p *parser) addressInto(to, offset, base written) {
	if isShort(&offset, 0) && offset.value.Minus == 0 {
		p.do("addiu", to, base, offset)
		return
	}
	work := to
	if base.n == to.n {
		work = p.scratch()
	}
	if offset.value.IsConstant() {
		p.load(work, offset.value.N)
	} else {
		p.do("lui", work, part("%hi()", offset.value))
		p.do("addiu", work, work, part("%lo()", offset.value))
	}
	if base.n != 0 {
		p.do("addu", to, work, base)
	}
}

// upperHalf puts all of an address in a register but what an access adds, which it returns.
func (p *parser) upperHalf(work, offset, base written) written {
	if p.do("lui", work, part("%hi()", offset.value)); base.n != 0 {
		p.do("addu", work, work, base)
	}
	return part("%lo()", offset.value)
}

var wholeLoads = strings.Fields("lb lbu lh lhu lw ll")

func (p *parser) access(name string, o []written) bool {
	offset, base, ok := address(o)
	suits := func(f form) bool {
		_, matches := p.match(&f, []written{o[0], number(0), asBase(base)}, false)
		return matches && f.since <= p.level
	}
	if !ok || !slices.ContainsFunc(p.forms[name], suits) {
		return false
	}
	if !isShort(&offset, 0) {
		work := o[0]
		if !slices.Contains(wholeLoads, name) || work.n == base.n || work.n == 0 {
			work = p.scratch()
		}
		offset, base = p.upperHalf(work, offset, base), work
	}
	return p.do(name, o[0], offset, asBase(base))
}

func (p *parser) accessPair(name string, o []written) bool {
	offset, base, ok := address(o)
	single, first := map[string]string{"l.d": "lwc1", "s.d": "swc1", "ld": "lw", "sd": "sw"}[name], 0
	switch isFloats := strings.Contains(name, "."); {
	case !isFloats && p.wide:
		syntax.Lack("here %s moves 64 bits, and the assembler has no such instructions", name)
	case !ok || o[0].n == 31 || o[0].kind != map[bool]writtenKind{true: isFloat, false: isGeneral}[isFloats]:
		return false
	case isFloats && p.level > mips1:
		return p.access(name[:1]+"dc1", o)
	case isFloats && p.order == binary.BigEndian:
		first = 1
	}
	if !isShort(&offset, 4) || offset.modifier != "" && offset.modifier != "%gp_rel()" {
		work := p.scratch()
		// The two words may not share an upper half.
		if offset.modifier != "" || int16(offset.value.N) > math.MaxInt16-4 {
			p.addressOfPair(work, offset, base)
			offset = number(0)
		} else {
			if p.do("lui", work, part("%hi()", offset.value)); base.n != 0 {
				p.do("addu", work, base, work)
			}
			offset.modifier = "%lo()"
		}
		base = work
	}
	order := []int{0, 1}
	if name == "ld" && o[0].n == base.n {
		order = []int{1, 0}
	}
	for _, i := range order {
		r, at := o[0], offset
		r.n, at.value.N = r.n+uint8(i^first), at.value.N+4*int64(i)
		p.do(single, r, at, asBase(base))
	}
	return true
}

// addressOfPair is addressInto with the operands of the sum in the order that GNU as gives them here.
func (p *parser) addressOfPair(work, offset, base written) {
	if isShort(&offset, 0) || base.n == 0 {
		p.addressInto(work, offset, base)
		return
	}
	p.addressInto(work, offset, zeroRegister)
	p.do("addu", work, base, work)
}

func (p *parser) accessUnaligned(name string, o []written) bool {
	offset, base, ok := address(o)
	last := map[bool]int64{true: 3, false: 1}[name[2] == 'w']
	if !ok || o[0].kind != isGeneral {
		return false
	}
	r, far := o[0], !isShort(&offset, last) || offset.modifier != "" && offset.modifier != "%gp_rel()"
	if far {
		p.addressInto(p.scratch(), offset, base)
		offset, base = number(0), p.scratch()
	}
	high, low, at := offset, offset, asBase(base)
	if low.value.N += last; p.order != binary.BigEndian {
		high, low = low, high
	}
	switch name {
	case "ulw":
		work := r
		if r.n == base.n {
			work = p.scratch()
		}
		p.do("lwl", work, high, at)
		if p.do("lwr", work, low, at); work.n != r.n {
			p.do("move", r, work)
		}
	case "usw":
		p.do("swl", r, high, at)
		p.do("swr", r, low, at)
	case "ush":
		p.storeHalf(r, high, low, at, far)
	default:
		upper, lower := p.scratch(), r
		if far {
			upper, lower = lower, upper
		}
		p.do("lb"+name[len("ulh"):], upper, high, at)
		p.do("lbu", lower, low, at)
		p.do("sll", upper, upper, number(8))
		p.do("or", r, r, p.scratch())
	}
	return true
}

// storeHalf shifts the value itself, and mends it afterwards, if the scratch register holds the address.
func (p *parser) storeHalf(r, high, low, at written, mends bool) {
	work := p.scratch()
	if mends {
		work = r
	}
	p.do("sb", r, low, at)
	p.do("srl", work, r, number(8))
	if p.do("sb", work, high, at); mends {
		p.do("lbu", p.scratch(), low, at)
		p.do("sll", r, r, number(8))
		p.do("or", r, r, p.scratch())
	}
}

func (p *parser) loadFraction(name string, o []written) bool {
	if !has(o, "rv") && !has(o, "fv") || name == "li.d" && o[0].n == 31 {
		return false
	} else if name == "li.d" && p.wide {
		syntax.Lack("here li.d moves 64 bits, and the assembler has no such instructions")
	}
	words, swapped := []int64{o[1].value.N & math.MaxUint32}, 0
	if name == "li.d" {
		words = slices.Insert(words, 0, o[1].value.N>>32)
		if slices.ContainsFunc(words, func(n int64) bool { return n&0xffff != 0 && n>>16 != 0 }) {
			return p.loadDouble(o[0], p.host.ReadOnly(o[1].value.N, 8))
		}
		if o[0].kind == isFloat || p.order != binary.BigEndian {
			swapped = 1
		}
	}
	if len(words) == 2 && o[0].kind == isFloat && p.level >= mips32r2 {
		p.moveToFloat("mtc1", words[1], o[0])
		return p.moveToFloat("mthc1", words[0], o[0])
	}
	for i, n := range words {
		r := o[0]
		switch r.n += uint8(i ^ swapped); {
		case r.kind == isGeneral && n == 0 && i > 0:
			p.do("move", r, zeroRegister)
		case r.kind == isGeneral:
			p.load(r, n)
		default:
			p.moveToFloat("mtc1", n, r)
		}
	}
	return true
}

func (p *parser) moveToFloat(name string, n int64, to written) bool {
	if n == 0 {
		return p.do(name, zeroRegister, to)
	}
	return p.do(name, p.load(p.scratch(), n), to)
}

// loadDouble loads a pair of registers from an aligned place, whose words share their upper half.
func (p *parser) loadDouble(to written, place syntax.Value) bool {
	low, base := p.upperHalf(p.scratch(), written{value: place}, zeroRegister), asBase(p.scratch())
	name, first := "lw", uint8(0)
	switch {
	case to.kind != isFloat:
	case p.level > mips1:
		return p.do("ldc1", to, low, base)
	case p.order == binary.BigEndian:
		name, first = "lwc1", 1
	default:
		name = "lwc1"
	}
	for i := range uint8(2) {
		r := to
		r.n += i ^ first
		p.do(name, r, low, base)
		low.value.N += 4
	}
	return true
}
