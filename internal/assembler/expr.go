package assembler

// Expressions, with the precedence of GNU as. Most come to a symbol less another
// plus a number. Any other is kept as a symbol without a name, until the layout.

import (
	"math/big"
	"math/bits"
	"strings"

	"github.com/cmodelgen/cmodel/internal/syntax"
)

// maxDepth bounds parentheses, and chains of symbols that are defined by each other.
const maxDepth = 10000

type operator uint8

const (
	noOperator operator = iota
	multiply
	divide
	remainder
	shiftLeft
	shiftRight
	or
	and
	xor
	orNot
	add
	subtract
	equal
	unequal
	less
	lessOrEqual
	greater
	greaterOrEqual
	both
	either
)

var ranks = [...]uint8{
	multiply: 6, divide: 6, remainder: 6, shiftLeft: 6, shiftRight: 6,
	or: 5, and: 5, xor: 5, orNot: 5,
	add: 4, subtract: 4,
	equal: 3, unequal: 3, less: 3, lessOrEqual: 3, greater: 3, greaterOrEqual: 3,
	both: 2, either: 1,
}

var shortOperators = [256]operator{
	'*': multiply, '/': divide, '%': remainder, '|': or, '&': and, '^': xor, '!': orNot,
	'+': add, '-': subtract, '<': less, '>': greater,
}

func peekOperator(s *scanner) (op operator, length int) {
	c := s.Peek()
	if op = shortOperators[c]; op == noOperator && c != '=' {
		return noOperator, 0
	}
	switch s.Text[s.At:min(s.At+2, len(s.Text))] {
	case "<<":
		return shiftLeft, 2
	case ">>":
		return shiftRight, 2
	case "==":
		return equal, 2
	case "!=", "<>":
		return unequal, 2
	case "!!":
		return xor, 2
	case "<=":
		return lessOrEqual, 2
	case ">=":
		return greaterOrEqual, 2
	case "&&":
		return both, 2
	case "||":
		return either, 2
	}
	return op, 1
}

// Suffixed implements [syntax.Host].
func (a *assembler) Suffixed(s *scanner) (value, string) {
	a.suffix = ""
	if n, ok := plainNumber(s); ok {
		return value{N: n}, ""
	}
	v := a.binary(s, 0)
	return v, a.suffix
}

// plainNumber reads a short decimal that is a whole operand, as most expressions are.
func plainNumber(s *scanner) (n int64, ok bool) {
	const longest = 18
	first := s.Peek()
	text, i := s.Text[s.At:], 0
	for ; i < len(text) && i < longest && syntax.IsDigit(text[i]); i++ {
		n = 10*n + int64(text[i]-'0')
	}
	if i == 0 || first == '0' && i > 1 || i < len(text) && text[i] != ',' && text[i] != '(' && text[i] != ')' {
		return 0, false
	}
	s.At += i
	return n, true
}

// Expr implements [syntax.Host].
func (a *assembler) Expr(s *scanner) value {
	start := s.At
	v, suffix := a.Suffixed(s)
	if suffix != "" {
		s.FailAt(start, "%s has no meaning here", suffix)
	}
	return v
}

// Constant implements [syntax.Host].
func (a *assembler) Constant(s *scanner) int64 {
	start := s.At
	v := a.Expr(s)
	if !v.IsConstant() {
		s.FailAt(start, "this must be a number that is known here%s", a.blame(v))
	}
	return v.N
}

func (a *assembler) binary(s *scanner, above uint8) value {
	left := a.unary(s)
	for {
		op, length := peekOperator(s)
		if ranks[op] <= above {
			return left
		}
		s.At += length
		left = a.apply(op, left, a.binary(s, ranks[op]))
	}
}

func (a *assembler) unary(s *scanner) (v value) {
	c := s.Peek()
	if syntax.IsDigit(c) {
		v = a.number(s)
	} else if syntax.InName(c) || c == '"' {
		v = a.valueOf(s.Name())
	} else {
		v = a.punctuated(s)
	}
	if a.conventions.Suffixes && s.Peek() == '@' {
		a.takeSuffix(s)
	}
	return v
}

func (a *assembler) punctuated(s *scanner) (v value) {
	if a.depth++; a.depth > maxDepth {
		exceed("the expression is nested more than %d deep", maxDepth)
	}
	switch {
	case s.Take('('):
		v = a.binary(s, 0)
		s.Expect(')')
	case s.Take('+'):
		v = a.unary(s)
	case s.Take('-'):
		v = a.apply(subtract, value{}, a.unary(s))
	case s.Take('~'):
		v = a.apply(xor, a.unary(s), value{N: -1})
	case s.Take('!'):
		v = a.apply(and, a.apply(equal, a.unary(s), value{}), value{N: 1})
	case s.Take('\''):
		if v.N = int64(s.Character()); s.Ahead(0) == '\'' {
			s.At++
		}
	default:
		s.Expected("a number or a symbol")
	}
	a.depth--
	return v
}

func (a *assembler) takeSuffix(s *scanner) {
	start := s.At
	for s.Ahead(0) == '@' && syntax.InName(s.Ahead(1)) {
		s.At++
		s.Letters()
	}
	if a.suffix != "" {
		s.FailAt(start, "an expression can have only one modifier")
	}
	a.suffix = syntax.Lower(s.Text[start:s.At])
}

// splitNumber returns the digits of a number and their base.
func splitNumber(word string) (digits string, base uint64) {
	digits = strings.TrimRight(word, "uUlL")
	switch {
	case len(digits) < 2 || digits[0] != '0':
		return digits, 10
	case digits[1]|0x20 == 'x':
		return digits[2:], 16
	case digits[1]|0x20 == 'b':
		return digits[2:], 2
	}
	return digits[1:], 8
}

// number reads a number, or a reference such as 1f.
func (a *assembler) number(s *scanner) value {
	start := s.At
	word := s.Letters()
	last := word[len(word)-1]
	if (last == 'f' || last == 'b') && isDecimal(word[:len(word)-1]) {
		return value{Plus: a.numberedAt(s, word[:len(word)-1], last == 'f')}
	}
	digits, base := word, uint64(10)
	if word[0] == '0' || !syntax.IsDigit(last) {
		digits, base = splitNumber(word)
	}
	var n uint64
	for _, c := range []byte(digits) {
		digit := uint64(syntax.DigitValue(c))
		high, low := bits.Mul64(n, base)
		if digit >= base {
			s.FailAt(start, "%s is no number", word)
		} else if n = low + digit; high != 0 || n < low {
			s.FailAt(start, "%s does not fit in 64 bits", word)
		}
	}
	return value{N: int64(n)}
}

func isDecimal(word string) bool {
	for _, c := range []byte(word) {
		if !syntax.IsDigit(c) {
			return false
		}
	}
	return true
}

// wideNumber reads an operand that is just a number, of any size. For any other it returns nil.
func wideNumber(s *scanner) *big.Int {
	ahead := *s
	negative := ahead.Take('-')
	if syntax.IsDigit(ahead.Peek()) {
		digits, base := splitNumber(ahead.Letters())
		if n, ok := new(big.Int).SetString(digits, int(base)); ok && (ahead.Done() || ahead.Peek() == ',') {
			if *s = ahead; negative {
				n.Neg(n)
			}
			return n
		}
	}
	return nil
}

// apply returns left op right, or a new symbol that stands for it.
func (a *assembler) apply(op operator, left, right value) value {
	v, ok := a.combine(op, left, right)
	if !ok {
		v, ok = a.combine(op, a.reduce(left), a.reduce(right))
	}
	if !ok {
		return value{Plus: a.addSymbol(symbol{kind: computed, op: op, value: left, right: right, at: a.position()})}
	}
	return v
}

// combine works out left op right, if the result needs no more than two symbols.
func (a *assembler) combine(op operator, left, right value) (value, bool) {
	switch {
	case left.IsConstant() && right.IsConstant():
		return value{N: calculate(op, left.N, right.N)}, true
	case op == add:
		return a.sum(left, right)
	case op == subtract:
		return a.sum(left, value{Plus: right.Minus, Minus: right.Plus, N: -right.N})
	case op >= equal && op <= greaterOrEqual:
		if d, ok := a.combine(subtract, left, right); ok && d.IsConstant() {
			return value{N: calculate(op, d.N, 0)}, true
		}
	case (op == or || op == xor || op == shiftLeft || op == shiftRight) && right == value{},
		op == multiply && right == value{N: 1}:
		return left, true
	}
	return value{}, false
}

func (a *assembler) sum(x, y value) (value, bool) {
	plus, minus, n := [2]symbolID{x.Plus, y.Plus}, [2]symbolID{x.Minus, y.Minus}, x.N+y.N
	for i := range plus {
		for k := range minus {
			if plus[i] == 0 || minus[k] == 0 {
				continue
			}
			if d, known := a.distance(plus[i], minus[k]); known {
				plus[i], minus[k], n = 0, 0, n+d
			}
		}
	}
	return value{Plus: plus[0] | plus[1], Minus: minus[0] | minus[1], N: n},
		(plus[0] == 0 || plus[1] == 0) && (minus[0] == 0 || minus[1] == 0)
}

func calculate(op operator, x, y int64) int64 {
	if (op == divide || op == remainder) && y == 0 {
		syntax.Fail("division by zero")
	}
	switch op {
	case multiply:
		return x * y
	case divide:
		return x / y
	case remainder:
		return x % y
	case shiftLeft:
		return x << uint64(y)
	case shiftRight:
		return int64(uint64(x) >> uint64(y))
	case or:
		return x | y
	case and:
		return x & y
	case xor:
		return x ^ y
	case orNot:
		return x | ^y
	case add:
		return x + y
	case subtract:
		return x - y
	case both:
		return truth(x != 0 && y != 0)
	case either:
		return truth(x != 0 || y != 0)
	}
	// A comparison that holds gives all ones.
	return -truth([...]bool{x == y, x != y, x < y, x <= y, x > y, x >= y}[op-equal])
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// reduce follows the definitions of v's symbols, as far as they are known.
func (a *assembler) reduce(v value) value {
	if v.IsConstant() {
		return v
	}
	plus := a.reduceSymbol(v.Plus).Add(v.N)
	if v.Minus == 0 {
		return plus
	}
	if reduced, ok := a.combine(subtract, plus, a.reduceSymbol(v.Minus)); ok {
		return reduced
	}
	return v
}

func (a *assembler) reduceSymbol(id symbolID) value {
	sym := a.symbols[id]
	switch {
	case id == 0 || sym.kind != equated && sym.kind != computed:
		return value{Plus: id}
	case sym.epoch == a.epoch:
		return sym.reduced
	case sym.flags&visiting != 0:
		a.at, a.reading = sym.at, false
		syntax.Fail("%s is defined by itself", sym.title())
	}
	a.depth++
	checkChain(a.depth)
	sym.flags |= visiting
	v := a.reduce(sym.value)
	if sym.kind == equated {
		// What is already reduced adds no depth, but a relocation and the symbol table follow every link.
		sym.links = a.symbols[sym.value.Plus].links + 1
		checkChain(int(sym.links))
	} else {
		right, ok := a.reduce(sym.right), false
		// A distance may pass through zero while the layout settles.
		if right != (value{}) || !a.settling || sym.op != divide && sym.op != remainder {
			v, ok = a.combine(sym.op, v, right)
		} else {
			v, ok = value{}, true
		}
		if !ok {
			v = value{Plus: id}
		}
	}
	sym.flags &^= visiting
	sym.reduced, sym.epoch = v, a.epoch
	a.depth--
	return v
}

func checkChain(length int) {
	if length > maxDepth {
		exceed("symbols are defined by each other more than %d deep", maxDepth)
	}
}

// Known implements [syntax.Host].
func (a *assembler) Known(v value) int64 {
	if v = a.reduce(v); !v.IsConstant() {
		syntax.Fail("this operand must be a number%s", a.blame(v))
	}
	return v.N
}

// blame names the symbol that keeps v from being a number.
func (a *assembler) blame(v value) string {
	for range maxNesting {
		v = a.reduce(v)
		sym := a.symbols[v.Plus]
		if v.Plus == 0 || sym.kind == label && v.Minus != 0 && a.symbols[v.Minus].kind != label {
			sym = a.symbols[v.Minus]
		}
		switch {
		case sym.kind == undefined && sym.name != "":
			return ", but " + sym.name + " is not defined"
		case sym.kind != computed:
			return ""
		case a.reduce(sym.value).IsConstant():
			v = sym.right
		default:
			v = sym.value
		}
	}
	return ""
}
