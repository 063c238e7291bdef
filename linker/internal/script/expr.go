package script

import (
	"encoding/hex"
	"math/bits"
	"strconv"
	"strings"
)

// Expr is an expression.
type Expr struct {
	Pos
	// Op is Number, Symbol, an operator as it is written, or the name of a function.
	Op    string
	Name  string // of the symbol, or the section, region or message that a function takes
	Value uint64
	Args  []*Expr
	// Digits are the bytes of a plain hexadecimal number, which as a fill has any length.
	Digits []byte
	// IsConstant says that it is only numbers and operators, and so stands for one literal.
	IsConstant bool

	depth int
}

// The leaves of expressions.
const (
	Number = "number"
	Symbol = "symbol"
)

// operators lists the binary operators, loosest first.
var operators = [][]string{
	{"||"}, {"&&"}, {"|"}, {"^"}, {"&"}, {"==", "!="}, {"<=", ">=", "<", ">"}, {"<<", ">>"}, {"+", "-"}, {"*", "/",
		"%"},
}

// signature says what a function takes: perhaps a name, then least to most expressions.
type signature struct {
	named       bool
	least, most int
}

var functions = map[string]signature{
	"ADDR": {named: true}, "LOADADDR": {named: true}, "SIZEOF": {named: true}, "ALIGNOF": {named: true},
	"ORIGIN": {named: true}, "LENGTH": {named: true}, "DEFINED": {named: true}, "CONSTANT": {named: true},
	"SEGMENT_START": {true, 1, 1},
	"ALIGN":         {false, 1, 2}, "BLOCK": {false, 1, 1}, "NEXT": {false, 1, 1},
	"ABSOLUTE": {false, 1, 1}, "LOG2CEIL": {false, 1, 1}, "MAX": {false, 2, 2}, "MIN": {false, 2, 2},
	"DATA_SEGMENT_ALIGN": {false, 2, 2}, "DATA_SEGMENT_RELRO_END": {false, 2, 2}, "DATA_SEGMENT_END": {false, 1, 1},
}

func (p *parser) node(at Pos, op string, args ...*Expr) *Expr {
	e := &Expr{Pos: at, Op: op, Args: args}
	_, isFunction := functions[op]
	e.IsConstant = len(args) > 0 && op != "ASSERT" && (!isFunction || op == "MAX" || op == "MIN" || op == "LOG2CEIL")
	for _, arg := range args {
		e.depth, e.IsConstant = max(e.depth, arg.depth+1), e.IsConstant && arg.IsConstant
	}
	p.checkDepth(e.depth)
	return e
}

func (p *parser) checkDepth(depth int) {
	if depth > MaxNesting {
		p.fail("nesting is deeper than the limit of %d", MaxNesting)
	}
}

func (p *parser) nest() (leave func()) {
	p.nesting++
	p.checkDepth(p.nesting)
	return func() { p.nesting-- }
}

func (p *parser) expr() *Expr {
	defer p.nest()()
	e := p.binary(0)
	if at := p.pos(); p.accept("?") {
		then := p.expr()
		p.expect(":")
		return p.node(at, "?", e, then, p.expr())
	}
	return e
}

func (p *parser) binary(loosest int) *Expr {
	e := p.unary()
	for {
		at := p.pos()
		op, level := p.operator()
		if level < loosest {
			return e
		}
		p.accept(op)
		e = p.node(at, op, e, p.binary(level+1))
	}
}

// operator returns the longest operator that follows and its level, or -1.
func (p *parser) operator() (op string, level int) {
	level = -1
	rest := p.rest()
	if strings.HasPrefix(rest, Discard) { // after a section's fill
		return "", level
	}
	for i, row := range operators {
		for _, candidate := range row {
			if len(candidate) > len(op) && strings.HasPrefix(rest, candidate) {
				op, level = candidate, i
			}
		}
	}
	return op, level
}

func (p *parser) unary() *Expr {
	at := p.pos()
	for _, op := range []string{"-", "+", "!", "~"} {
		if p.accept(op) {
			defer p.nest()()
			if op == "+" {
				return p.unary()
			}
			return p.node(at, op, p.unary())
		}
	}
	if p.sees("(") {
		return enclosed(&p.scanner, p.expr)
	}
	quoted := p.sees(`"`)
	word := p.word(symbolPunctuation, "an expression")
	sig, isFunction := functions[word]
	switch {
	case quoted:
	case isFunction && p.sees("("):
		return p.call(at, word, sig)
	case word == "ASSERT":
		p.expect("(")
		e := p.node(at, word, p.expr())
		p.expect(",")
		e.Name = p.name()
		p.expect(")")
		return e
	case word == "SIZEOF_HEADERS" || word == "sizeof_headers":
		return p.node(at, "SIZEOF_HEADERS")
	case '0' <= word[0] && word[0] <= '9' || word[0] == '$' && isHex(word[1:]):
		return number(at, word)
	}
	return &Expr{Pos: at, Op: Symbol, Name: word}
}

func (p *parser) call(at Pos, function string, sig signature) *Expr {
	var name string
	var args []*Expr
	p.expect("(")
	if sig.named {
		name = p.name()
	}
	for len(args) < sig.least || len(args) < sig.most && p.sees(",") {
		if sig.named || len(args) > 0 {
			p.expect(",")
		}
		args = append(args, p.expr())
	}
	p.expect(")")
	e := p.node(at, function, args...)
	e.Name = name
	if function == "SEGMENT_START" {
		p.SegmentStarts = append(p.SegmentStarts, name)
	}
	return e
}

// fill parses an expression, or else a hexadecimal pattern that is too long for one.
func (p *parser) fill() *Expr {
	const longestNumber = 8
	at, word := p.pos(), p.peek(symbolPunctuation)
	digits, found := strings.CutPrefix(strings.ToLower(word), "0x")
	if pattern := hexBytes(digits); found && len(pattern) > longestNumber {
		p.accept(word)
		return &Expr{Pos: at, Op: Number, IsConstant: true, Digits: pattern}
	}
	return p.expr()
}

// hexBytes returns nil for anything but hexadecimal digits.
func hexBytes(digits string) []byte {
	pattern, err := hex.DecodeString(strings.Repeat("0", len(digits)%2) + digits)
	if err != nil {
		return nil
	}
	return pattern
}

func isHex(digits string) bool {
	return digits != "" && strings.Trim(digits, "0123456789abcdefABCDEF") == ""
}

var (
	scaleSuffixes = map[byte]uint64{'k': 1 << 10, 'm': 1 << 20}
	baseSuffixes  = map[byte]int{'h': 16, 'x': 16, 'o': 8, 'b': 2, 'd': 10}
)

func number(at Pos, word string) *Expr {
	e := &Expr{Pos: at, Op: Number, IsConstant: true}
	digits, base, scale := strings.ToLower(word), 10, uint64(1)
	if by, ok := scaleSuffixes[digits[len(digits)-1]]; ok {
		digits, scale = digits[:len(digits)-1], by
	}
	last := len(digits) - 1
	switch {
	case strings.HasPrefix(digits, "0x"):
		digits, base = digits[2:], 16
		if scale == 1 {
			e.Digits = hexBytes(digits)
		}
	case digits[0] == '$':
		digits, base = digits[1:], 16
	case baseSuffixes[digits[last]] != 0:
		digits, base = digits[:last], baseSuffixes[digits[last]]
	case digits[0] == '0':
		base = 8
	}
	value, err := strconv.ParseUint(digits, base, 64)
	overflow, value := bits.Mul64(value, scale)
	if err != nil || overflow != 0 {
		panic(&Error{at, strconv.Quote(word) + " is not a number of up to 64 bits"})
	}
	e.Value = value
	return e
}
