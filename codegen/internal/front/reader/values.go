package reader

// This file reads operands, constants and initialisers.

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
)

func (p *parser) typedValue() build.Value { return p.value(p.typ()) }

// value reads a value of type t.
func (p *parser) value(t *build.Type) build.Value {
	if p.peek() == '%' && !p.constant {
		pos := p.pos()
		return p.b.Use(p.local(), t, pos)
	}
	return p.constantValue(t)
}

func (p *parser) constantValue(t *build.Type) build.Value {
	start, outer := p.start, p.constant
	p.start = p.at
	var v build.Value
	if n, ok := p.smallInt(t); ok {
		v = p.b.Int(t, n)
	} else {
		p.constant = true
		v = p.otherConstant(t)
		build.RequireType(v, t, "this constant")
	}
	p.start, p.constant = start, outer
	return v
}

// smallInt reads a decimal integer of up to 18 digits, if t is an integer and one comes next.
func (p *parser) smallInt(t *build.Type) (x int64, ok bool) {
	first := p.at
	if p.peek() == '-' {
		first++
	}
	n, end := p.digitsAt(first)
	if end == first || inNumber[p.byteAt(end)] || t.Kind != build.Int {
		return 0, false
	}
	if first > p.at {
		n = -n
	}
	p.seek(end)
	return int64(n), true
}

// isLiteral reports whether word is a constant by itself.
func isLiteral(word string) bool {
	switch word {
	case "null", "true", "false", "undef", "poison", "zeroinitializer", "none":
		return true
	}
	return strings.HasPrefix(word, "u0x") || strings.HasPrefix(word, "s0x")
}

func (p *parser) otherConstant(t *build.Type) build.Value {
	switch c := p.peek(); {
	case c == '@':
		return p.b.Address(p.global())
	case c == '[' || c == '{' || c == '<':
		return p.aggregate(t)
	case isDigit(c) || c == '-' || c == '+':
		return p.number(t)
	}
	switch word := p.word(); word {
	case "null":
		return p.b.Null()
	case "true":
		return p.b.Int(p.m.I1, 1)
	case "false":
		return p.b.Int(p.m.I1, 0)
	case "undef", "poison":
		return p.b.Undef(t)
	case "zeroinitializer":
		return p.b.Zero(t)
	case "c":
		p.bytes = unescape(p.bytes[:0], p.rawString())
		return p.b.String(t, p.bytes)
	case "blockaddress":
		key, _ := p.blockAddress()
		if p.labels[key] == 0 {
			build.Fail("blockaddress cannot follow a string that spans lines")
		}
		return p.b.LabelAddress(p.labels[key])
	case "dso_local_equivalent", "no_cfi":
		return p.b.Address(p.global())
	default:
		if isLiteral(word) {
			p.at = p.start
			return p.number(t)
		}
		p.descend()
		v := p.expression(word, t)
		p.depth--
		return v
	}
}

// expression reads a constant expression, which is an instruction with parentheses.
func (p *parser) expression(word string, t *build.Type) build.Value {
	build.RefuseInstruction(word)
	flags, predicate := p.flags(), ""
	if word == "icmp" || word == "fcmp" {
		predicate = p.word()
	}
	if p.acceptWord("inrange") {
		p.skipParentheses()
	}
	if word == "" || !p.accept('(') {
		p.at = p.start
		p.expected("a value")
	}
	var v build.Value
	switch op, cast := binaryOp(word), castOf(word); {
	case op != 0:
		v = p.b.Binary(op, flags, p.typedValue(), p.nextTypedValue())
	case cast != nil:
		v = p.conversion(cast)
	case word == "icmp":
		v = p.b.ICmp(predicate, p.typedValue(), p.nextTypedValue())
	case word == "fcmp":
		v = p.b.FCmp(predicate, p.typedValue(), p.nextTypedValue())
	case word == "splat":
		v = p.b.Splat(t, p.typedValue())
	default:
		if v = p.operation(word); v.Type == nil {
			build.Fail("the constant expression %s is not supported", word)
		}
	}
	p.expect(')')
	return v
}

// members reads a vector, array or struct of type t, calling read after each member's type.
func (p *parser) members(t *build.Type, read func(member *build.Type, offset uint64)) {
	brackets := "[]"
	switch {
	case t.Kind == build.Vector:
		brackets = "<>"
	case t.Kind == build.Struct:
		brackets = "{}"
	case t.Kind != build.Array:
		p.expected("a value of the type " + t.String())
	}
	p.descend()
	if t.Packed {
		p.expect('<')
	}
	p.expect(brackets[0])
	n := 0
	for ; p.more(n, brackets[1]); n++ {
		start := p.start
		p.start = p.at
		member, offset := t.Member(uint64(n))
		build.RequireType(build.Value{Type: p.typ()}, member, "this element")
		read(member, offset)
		p.start = start
	}
	if t.Packed {
		p.expect('>')
	}
	p.depth--
	build.CheckLength(t, uint64(n))
}

func (p *parser) aggregate(t *build.Type) build.Value {
	base := len(p.values)
	p.members(t, func(member *build.Type, _ uint64) {
		v := p.value(member)
		p.values = append(p.values, v)
	})
	v := p.b.Compose(t, p.values[base:])
	p.values = p.values[:base]
	return v
}

// data reads the part of an initialiser that has the type t and lies at offset.
func (p *parser) data(d *build.Data, t *build.Type, offset uint64) {
	if n, ok := p.smallInt(t); ok {
		d.PutInt(offset, t, n)
		return
	}
	switch c := p.peek(); {
	case p.acceptWord("zeroinitializer") || p.acceptWord("undef") || p.acceptWord("poison"):
	case t.Kind == build.Pointer && p.acceptWord("null"):
	case t.IsAggregate() && (c == '[' || c == '{' || c == '<'):
		p.members(t, func(member *build.Type, at uint64) { p.data(d, member, offset+at) })
	case p.acceptWord("c"):
		p.bytes = unescape(p.bytes[:0], p.rawString())
		p.m.CheckString(t, len(p.bytes))
		d.PutBytes(offset, p.bytes)
	default:
		start := p.start
		p.start = p.at
		d.Put(offset, p.value(t))
		p.start = start
	}
}

var hexFormats = map[byte]string{'H': "half", 'R': "bfloat", 'K': "x86_fp80", 'L': "fp128", 'M': "ppc_fp128"}

func (p *parser) number(t *build.Type) build.Value {
	// Converting digits takes quadratic time, and the widest integer has fewer.
	const maxDigits = 5000
	text := p.src[p.at:p.span(p.at, &inNumber)]
	v, ok := build.Value{}, false
	switch hex, isHex := strings.CutPrefix(text, "0x"); {
	case len(text) > maxDigits:
	case isHex && hex != "":
		v, ok = p.hexFloat(t, hex)
	case t.Kind == build.Float:
		x, err := strconv.ParseFloat(text, 64)
		v, ok = p.b.Float(t, x), err == nil || errors.Is(err, strconv.ErrRange)
	case t.Kind == build.Int:
		var x *big.Int
		if x, ok = bigInt(text); ok {
			v = p.b.BigInt(t, x)
		}
	}
	if !ok {
		p.expected("a value of the type " + t.String())
	}
	p.skip(text)
	return v
}

func bigInt(text string) (*big.Int, bool) {
	if !isLiteral(text) {
		return new(big.Int).SetString(text, 10)
	}
	x, ok := new(big.Int).SetString(text[len("u0x"):], 16)
	if ok && text[0] == 's' && x.Sign() != 0 {
		// LLVM takes the highest set bit for the sign.
		x.Sub(x, new(big.Int).Lsh(big.NewInt(1), uint(x.BitLen())))
	}
	return x, ok
}

func (p *parser) hexFloat(t *build.Type, hex string) (v build.Value, ok bool) {
	format := hexFormats[hex[0]]
	if format == "" {
		bits, err := strconv.ParseUint(hex, 16, 64)
		return p.b.Float(t, math.Float64frombits(bits)), err == nil
	}
	hex = hex[1:]
	if format == "x86_fp80" && len(hex) > 4 {
		// Its upper word comes first.
		hex = hex[4:] + hex[:4]
	}
	first, err := strconv.ParseUint(hex[:min(len(hex), 16)], 16, 64)
	second, err2 := strconv.ParseUint("0"+hex[min(len(hex), 16):], 16, 64)
	return p.b.FloatBits(t, format, [2]uint64{first, second}), err == nil && err2 == nil
}
