package mips

// The macros that calculate, and those that compare and branch.

import (
	"math"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/syntax"
)

var immediateNames = map[string]string{
	"add": "addi", "addu": "addiu", "sub": "addi", "subu": "addiu", "slt": "slti", "sltu": "sltiu",
	"and": "andi", "or": "ori", "xor": "xori", "nor": "ori",
}

func (p *parser) withNumber(name string, o []written) bool {
	if !has(o, "rrv") {
		return false
	}
	n, fits, short := o[2].number(), IsSigned16, immediateNames[name]
	switch {
	case strings.HasPrefix(name, "sub"):
		n = -n
	case short == "andi" || short == "ori" || short == "xori":
		fits = IsUnsigned16
	}
	switch {
	case !o[2].value.IsConstant() || o[2].modifier != "":
		late := written{value: o[2].value, exact: true}
		return !strings.HasPrefix(name, "sub") && name != "nor" && o[2].modifier == "" && p.do(short, o[0], o[1], late)
	case !has(o, "rrn"):
		return false
	case !fits(n):
		return p.do(name, o[0], o[1], p.inRegister(o[2]))
	}
	p.do(short, o[0], o[1], number(n))
	return name != "nor" || p.do("nor", o[0], o[0], zeroRegister)
}

func (p *parser) setIfEqual(name string, o []written) bool {
	if !has(o, "rrx") {
		return false
	}
	to, difference := o[0], o[0]
	switch n := o[2].number(); {
	case o[2].kind == isGeneral && o[1].n == 0:
		difference = o[2]
	case o[2].n == 0 && n == 0:
		difference = o[1]
	case o[2].kind == isNumber && o[1].n == 0 && name == "seq":
		return p.do("move", to, zeroRegister)
	case o[2].kind == isNumber && o[1].n == 0:
		return p.do("addiu", to, zeroRegister, number(1))
	case o[2].kind == isNumber && IsUnsigned16(n):
		p.do("xori", o...)
	case n < 0 && IsSigned16(-n):
		p.do("addiu", to, o[1], number(-n))
	default:
		p.do("xor", to, o[1], p.inRegister(o[2]))
	}
	if name == "seq" {
		return p.do("sltiu", to, difference, number(1))
	}
	return p.do("sltu", to, zeroRegister, difference)
}

// less sets a register to whether x is less than y, which may be a number.
func (p *parser) less(unsigned string, to, x, y written) {
	if y.kind == isNumber && IsSigned16(y.number()) {
		p.do("slti"+unsigned, to, x, y)
	} else {
		p.do("slt"+unsigned, to, x, p.inRegister(y))
	}
}

func (p *parser) setByOrder(name string, o []written) bool {
	if !has(o, "rrx") {
		return false
	}
	order, unsigned := name[1:3], name[3:]
	if order == "ge" {
		p.less(unsigned, o[0], o[1], o[2])
	} else {
		p.less(unsigned, o[0], p.inRegister(o[2]), o[1])
	}
	return order == "gt" || p.do("xori", o[0], o[0], number(1))
}

func (p *parser) branchOnNumber(name string, o []written) bool {
	if has(o, "rnv") && o[1].value.N == 0 {
		return p.do(name, o[0], zeroRegister, o[2])
	}
	return has(o, "rnv") && p.do(name, o[0], p.inRegister(o[1]), o[2])
}

func (p *parser) branchByOrder(name string, o []written) bool {
	if !has(o, "rxv") || strings.HasSuffix(name[3:], "l") && p.level == mips1 {
		return false
	}
	order, x, y, to := name[1:3], o[0], o[1], o[2]
	unsigned, likely := strings.TrimSuffix(name[3:], "l"), strings.TrimPrefix(name[3:], "u")
	decided := func(taken bool) bool {
		if taken {
			return p.do("b", to)
		}
		return likely == "" && p.do("nop") || p.do("bnel", zeroRegister, zeroRegister, to)
	}
	withZero := func(order string, r written, swapped bool) bool {
		pair := []written{r, zeroRegister}
		if swapped {
			slices.Reverse(pair)
		}
		switch {
		case unsigned == "":
			return p.do("b"+order+"z"+likely, r, to)
		case order == "gt" || order == "le":
			return p.do(map[string]string{"gt": "bne", "le": "beq"}[order]+likely, pair[0], pair[1], to)
		}
		return decided(order == "ge")
	}
	switch n, greatest := y.number(), map[string]int64{"": math.MaxInt32, "u": -1}[unsigned]; {
	case y.kind == isGeneral && y.n == 0:
		return withZero(order, x, false)
	case y.kind == isGeneral && x.n == 0:
		return withZero(map[string]string{"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}[order], y, true)
	case y.kind == isGeneral && (order == "gt" || order == "le"):
		x, y = y, x
	case y.kind == isGeneral:
	case (order == "gt" || order == "le") && (n == greatest || unsigned != "" && x.n == 0):
		return decided(order == "le")
	default:
		if order == "gt" || order == "le" {
			order, n = map[string]string{"gt": "ge", "le": "lt"}[order], syntax.Wrap32(n+1)
		}
		switch y = number(n); {
		case n == 0:
			return withZero(order, x, false)
		case n == 1:
			return withZero(map[string]string{"ge": "gt", "lt": "le"}[order], x, false)
		case n == math.MinInt32 && order == "ge" && unsigned == "":
			return decided(true)
		}
		p.less(unsigned, p.scratch(), x, y)
		return p.do(map[string]string{"ge": "beq", "lt": "bne"}[order]+likely, p.scratch(), zeroRegister, to)
	}
	p.less(unsigned, p.scratch(), x, y)
	return p.do(map[bool]string{true: "beq", false: "bne"}[order[1] == 'e']+likely, p.scratch(), zeroRegister, to)
}

// The codes of break.
const overflow, divisionByZero = 6, 7

func (p *parser) multiply(name string, o []written) bool {
	if !has(o, "rrx") {
		return false
	}
	to, by := o[0], p.inRegister(o[2])
	if name == "mul" {
		p.do(map[bool]string{true: "multu", false: "mult"}[o[2].kind == isGeneral], o[1], by)
		return p.do("mflo", to)
	}
	p.unordered(func() {
		if name == "mulo" {
			p.do("mult", o[1], by)
			p.do("mflo", to)
			p.do("sra", to, to, number(31))
			p.do("mfhi", p.scratch())
			p.do("beq", to, p.scratch(), distance(8))
		} else {
			p.do("multu", o[1], by)
			p.do("mfhi", p.scratch())
			p.do("mflo", to)
			p.do("beq", p.scratch(), zeroRegister, distance(8))
		}
		p.do("nop")
		p.do("break", number(overflow))
	})
	return name != "mulo" || p.do("mflo", to)
}

func (p *parser) divide(name string, o []written) bool {
	if !has(o, "rrx") {
		return false
	}
	to, x, y, n := o[0], o[1], o[2], o[2].number()
	signed, quotient := !strings.HasSuffix(name, "u"), name[0] == 'd'
	divide := "div" + name[len("div"):]
	switch {
	case y.n == 0 && n == 0 && (signed || y.kind == isNumber):
		p.host.Warn("this divides by zero")
		return p.do("break", number(divisionByZero))
	case !quotient && (n == 1 || n == -1 && signed):
		return p.do("move", to, zeroRegister)
	case n == 1:
		return p.do("move", to, x)
	case n == -1 && signed:
		return p.do("neg", to, x)
	case y.kind == isNumber:
		p.do(divide, zeroRegister, x, p.inRegister(y))
	default:
		p.unordered(func() {
			p.do("bne", y, zeroRegister, distance(8))
			if p.do(divide, zeroRegister, x, y); signed {
				p.do("break", number(divisionByZero))
				p.do("bne", y, p.load(p.scratch(), -1), distance(16))
				p.do("bne", x, p.load(p.scratch(), math.MinInt32), distance(8))
				p.do("nop")
			}
		})
		p.do("break", number(map[bool]int64{true: overflow, false: divisionByZero}[signed]))
	}
	return p.do(map[bool]string{true: "mflo", false: "mfhi"}[quotient], to)
}

func (p *parser) rotate(name string, o []written) bool {
	if !has(o, "rrx") {
		return false
	}
	to, x, by, n := o[0], o[1], o[2], o[2].number()&31
	toward, back := "sll", "srl"
	if name == "ror" {
		toward, back = back, toward
	}
	switch {
	case p.level >= mips32r2 && by.kind == isNumber:
		return p.do("ror", to, x, number(map[string]int64{"rol": -n & 31, "ror": n}[name]))
	case p.level >= mips32r2:
		work := to
		if to.n == x.n {
			work = p.scratch()
		}
		return p.do("negu", work, by) && p.do("rorv", to, x, work)
	case by.kind == isGeneral:
		p.do("negu", p.scratch(), by)
		p.do(back, p.scratch(), x, p.scratch())
		p.do(toward, to, x, by)
	case n == 0:
		return p.do("srl", to, x, number(0))
	default:
		p.do(toward, p.scratch(), x, number(n))
		p.do(back, to, x, number(32-n))
	}
	return p.do("or", to, to, p.scratch())
}

func (p *parser) absolute(_ string, o []written) bool {
	return has(o, "rr") && p.unordered(func() {
		if p.do("bgez", o[1], distance(8)); o[0].n == o[1].n {
			p.do("nop")
		} else {
			p.do("move", o...)
		}
		p.do("neg", o...)
	})
}

// truncate converts towards zero on MIPS I, by changing the rounding mode meanwhile.
func (p *parser) truncate(name string, o []written) bool {
	if !has(o, "ffr") {
		return false
	} else if p.level > mips1 {
		return p.do(name, o[:2]...)
	}
	saved, status := o[2], general(FloatControl)
	return p.unordered(func() {
		p.do("cfc1", saved, status)
		p.do("cfc1", saved, status)
		p.do("nop")
		p.do("ori", p.scratch(), saved, number(3))
		p.do("xori", p.scratch(), p.scratch(), number(2))
		p.do("ctc1", p.scratch(), status)
		p.do("nop")
		p.do("cvt"+name[len("trunc"):], o[:2]...)
		p.do("ctc1", saved, status)
		p.do("nop")
	})
}
