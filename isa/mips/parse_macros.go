package mips

// The mnemonics that stand for several instructions, or that choose one by their operands.

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/internal/syntax"
)

// macro reports whether it has taken the operands. If not, it has added nothing.
type macro func(p *parser, name string, o []written) bool

var macroTable struct {
	once   sync.Once
	byName map[string]macro
}

func macros() map[string]macro {
	macroTable.once.Do(func() {
		macroTable.byName = map[string]macro{}
		for names, m := range map[string]macro{
			"li":        (*parser).loadNumber,
			"la":        (*parser).loadAddress,
			"li.s li.d": (*parser).loadFraction,

			"lb lbu lh lhu lw ll lwl lwr":               (*parser).access,
			"sb sh sw sc swl swr cache pref":            (*parser).access,
			"lwc0 lwc1 lwc2 lwc3 ldc1 ldc2 l.s":         (*parser).access,
			"swc0 swc1 swc2 swc3 sdc1 sdc2 s.s":         (*parser).access,
			"l.d s.d ld sd":                             (*parser).accessPair,
			"ulw usw ulh ulhu ush":                      (*parser).accessUnaligned,
			"add addu sub subu and or xor nor slt sltu": (*parser).withNumber,
			"seq sne":                                     (*parser).setIfEqual,
			"sge sgeu sgt sgtu sle sleu":                  (*parser).setByOrder,
			"beq bne beql bnel":                           (*parser).branchOnNumber,
			"blt ble bgt bge bltu bleu bgtu bgeu":         (*parser).branchByOrder,
			"bltl blel bgtl bgel bltul bleul bgtul bgeul": (*parser).branchByOrder,
			"mul mulo mulou":                              (*parser).multiply,
			"div divu rem remu":                           (*parser).divide,
			"rol ror":                                     (*parser).rotate,
			"abs":                                         (*parser).absolute,
			"trunc.w.s trunc.w.d":                         (*parser).truncate,
		} {
			for name := range strings.FieldsSeq(names) {
				macroTable.byName[name] = m
			}
		}
	})
	return macroTable.byName
}

var zeroRegister = general(0)

func general(n uint8) written  { return written{kind: isGeneral, n: n, byNumber: true} }
func number(n int64) written   { return written{value: syntax.Value{N: n}} }
func distance(n int64) written { return written{kind: isDistance, value: syntax.Value{N: n}} }
func asBase(o written) written { return written{kind: isBase, n: o.n} }

func part(modifier string, v syntax.Value) written { return written{modifier: modifier, value: v} }

// has reports whether operands have a shape: r for a general register, f for one of floating
// point, n for a number that is known, x for either r or n, and v for any value.
func has(o []written, shape string) bool {
	if len(o) != len(shape) {
		return false
	}
	for i, letter := range shape {
		n := syntax.Wrap32(o[i].value.N)
		isKnown := o[i].kind == isNumber && o[i].modifier == "" && o[i].value.IsConstant() && n == int64(int32(n))
		if !map[rune]bool{
			'r': o[i].kind == isGeneral, 'f': o[i].kind == isFloat, 'n': isKnown, 'x': isKnown ||
				o[i].kind == isGeneral, 'v': o[i].kind == isNumber,
		}[letter] {
			return false
		}
	}
	return true
}

func (o *written) number() int64 { return syntax.Wrap32(o.value.N) }

// do adds one instruction of a macro.
func (p *parser) do(name string, o ...written) bool {
	if !p.native(p.forms[name], o, true) {
		p.refuse(name, p.forms[name])
	}
	return true
}

// scratch returns the register that macros may use.
func (p *parser) scratch() written {
	if p.at == 0 {
		syntax.Fail("this needs $at, which .set noat has taken away")
	}
	return general(p.at)
}

// unordered adds instructions that fill their own slots.
func (p *parser) unordered(add func()) bool {
	reorders := !p.noReorder
	p.setReorder(false)
	add()
	p.setReorder(reorders)
	p.everUnordered = true
	return true
}

func (p *parser) load(to written, n int64) written {
	switch n = syntax.Wrap32(n); {
	case IsSigned16(n):
		p.do("addiu", to, zeroRegister, number(n))
	case IsUnsigned16(n):
		p.do("ori", to, zeroRegister, number(n))
	default:
		if p.do("lui", to, number(n>>16&0xffff)); n&0xffff != 0 {
			p.do("ori", to, to, number(n&0xffff))
		}
	}
	return to
}

// inRegister returns a register, or loads a number into the scratch one.
func (p *parser) inRegister(o written) written {
	if o.kind == isGeneral {
		return o
	}
	return p.load(p.scratch(), o.value.N)
}

func (p *parser) loadNumber(_ string, o []written) bool {
	if has(o, "rn") {
		p.load(o[0], o[1].value.N)
	}
	return has(o, "rn")
}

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
		if offset.modifier != "" || offset.value.IsConstant() && int16(offset.value.N) > math.MaxInt16-4 {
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
		return !strings.HasPrefix(name, "sub") && name != "nor" && o[2].modifier == "" && p.do(short, o...)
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
