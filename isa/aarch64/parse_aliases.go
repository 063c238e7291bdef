package aarch64

// The mnemonics that stand for another with other operands, or have operands of their own.

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/internal/syntax"
)

// rewrite assembles an instruction. If it cannot, the forms of the mnemonic are tried.
type rewrite func(p *parser, name string, o []written) (uint32, bool)

var rewriteTable struct {
	once   sync.Once
	byName map[string]rewrite
}

func rewrites() map[string]rewrite {
	rewriteTable.once.Do(func() {
		rewriteTable.byName = syntax.ByName(map[string]rewrite{
			"mov": (*parser).move,
			"cmp cmn tst neg negs mvn ngc ngcs mul mneg smull umull smnegl umnegl": (*parser).withZero,
			"cset csetm cinc cinv cneg":                           (*parser).choice,
			"lsl lsr asr ror":                                     (*parser).shiftBy,
			"sxtb sxth sxtw uxtb uxth uxtw":                       (*parser).extend,
			"sbfx ubfx bfxil sbfiz ubfiz bfi bfc":                 (*parser).bitField,
			"movi mvni orr bic fmov":                              (*parser).withImmediate,
			"ld1 ld2 ld3 ld4 st1 st2 st3 st4 ld1r ld2r ld3r ld4r": (*parser).structure,
			"msr":           (*parser).setState,
			"sys sysl":      (*parser).system,
			"dc ic at tlbi": (*parser).maintain,
			"bti psb tsb":   (*parser).hint,
		})
	})
	return rewriteTable.byName
}

func immediate(n int64) written { return written{kind: isNumber, value: syntax.Value{N: n}} }

func zeroLike(o *written) written { return written{kind: isRegister, reg: ZR, size: o.size} }

func isGeneralOperand(o *written) bool { return o.kind == isRegister && !isVector(o.reg) }

// withZeros gives each such alias its instruction, and the place of the zero register.
var withZeros = map[string]struct {
	name string
	at   int
}{
	"cmp": {"subs", 0}, "cmn": {"adds", 0}, "tst": {"ands", 0},
	"neg": {"sub", 1}, "negs": {"subs", 1}, "mvn": {"orn", 1}, "ngc": {"sbc", 1}, "ngcs": {"sbcs", 1},
	"mul": {"madd", 3}, "mneg": {"msub", 3}, "smull": {"smaddl", 3}, "umull": {"umaddl", 3},
	"smnegl": {"smsubl", 3}, "umnegl": {"umsubl", 3},
}

func (p *parser) withZero(name string, o []written) (uint32, bool) {
	alias := withZeros[name]
	if len(o) < max(alias.at, 2) || !isGeneralOperand(&o[0]) || alias.at == 1 && o[1].kind != isRegister {
		return 0, false
	}
	var store [6]written
	all := slices.Insert(append(store[:0], o...), alias.at, zeroLike(&o[0]))
	return p.try(p.forms[alias.name], all)
}

func (p *parser) move(_ string, o []written) (uint32, bool) {
	if len(o) != 2 || !isGeneralOperand(&o[0]) {
		return 0, false
	}
	if o[1].kind == isRegister {
		if o[0].reg != SP && o[1].reg != SP {
			return 0, false
		}
		return p.as("add", o[0], o[1], immediate(0))
	}
	n, ok := p.constant(&o[1])
	mask := uint64(math.MaxUint64)
	if o[0].size == W {
		mask, ok = math.MaxUint32, ok && (n>>32 == 0 || n>>32 == -1)
	}
	if !ok {
		return 0, false
	}
	for i, name := range [...]string{"movz", "movn"} {
		bits := (uint64(n) ^ -uint64(i)) & mask
		for shift := int64(0); shift < 64 && o[0].reg != SP; shift += 16 {
			if bits&^(0xffff<<shift) == 0 {
				by := written{kind: isShift, shift: LSL, hasAmount: true, amount: syntax.Value{N: shift}}
				return p.as(name, o[0], immediate(int64(bits>>shift)), by)
			}
		}
	}
	return p.as("orr", o[0], zeroLike(&o[0]), immediate(int64(uint64(n)&mask)))
}

func (p *parser) choice(name string, o []written) (uint32, bool) {
	isSet := strings.HasPrefix(name, "cset")
	if len(o) < 2 || len(o) != map[bool]int{true: 2, false: 3}[isSet] {
		return 0, false
	}
	opposite, source := o[len(o)-1], o[1]
	c, ok := condNamed(syntax.Lower(opposite.text))
	if opposite.text = condNames[c^1]; isSet {
		source = zeroLike(&o[0])
	}
	if !ok || c >= AL {
		return 0, false
	}
	return p.as(choices[name], o[0], source, source, opposite)
}

var choices = map[string]string{"cset": "csinc", "csetm": "csinv", "cinc": "csinc", "cinv": "csinv", "cneg": "csneg"}

func (p *parser) shiftBy(name string, o []written) (uint32, bool) {
	if len(o) != 3 || !isGeneralOperand(&o[0]) {
		return 0, false
	}
	width := int64(8) << o[0].size
	by, ok := p.below(&o[2], width)
	switch n := int64(by); {
	case !ok:
		return 0, false
	case name == "ror":
		return p.as("extr", o[0], o[1], o[1], o[2])
	case name == "lsl":
		return p.as("ubfm", o[0], o[1], immediate(-n&(width-1)), immediate(width-1-n))
	case name == "lsr":
		return p.as("ubfm", o[0], o[1], o[2], immediate(width-1))
	}
	return p.as("sbfm", o[0], o[1], o[2], immediate(width-1))
}

func (p *parser) extend(name string, o []written) (uint32, bool) {
	if len(o) != 2 || !isGeneralOperand(&o[0]) || !isGeneralOperand(&o[1]) || o[1].size != W ||
		name == "sxtw" && o[0].size != X {
		return 0, false
	}
	to, from := o[0], o[1]
	if name[0] == 'u' {
		to.size = W
	}
	if from.size = to.size; name == "uxtw" {
		return p.as("mov", to, from)
	}
	return p.as(name[:1]+"bfm", to, from, immediate(0), immediate(8<<strings.IndexByte("bhw", name[3])-1))
}

func (p *parser) bitField(name string, o []written) (uint32, bool) {
	if name == "bfc" && len(o) == 3 {
		name, o = "bfi", []written{o[0], zeroLike(&o[0]), o[1], o[2]}
	}
	if len(o) != 4 || !isGeneralOperand(&o[0]) {
		return 0, false
	}
	width := int64(8) << o[0].size
	lowest, ok := p.below(&o[2], width)
	count, fits := p.below(&o[3], width-int64(lowest)+1)
	for op, names := range bitFieldNames {
		switch {
		case !ok || !fits || count == 0:
		case name == names[1]:
			return p.as(table[op].name, o[0], o[1], o[2], immediate(int64(lowest+count-1)))
		case name == names[2]:
			return p.as(table[op].name, o[0], o[1], immediate(-int64(lowest)&(width-1)), immediate(int64(count-1)))
		}
	}
	return 0, false
}

// withImmediate fills or masks a vector with a byte in each lane, and has bic take a mask.
func (p *parser) withImmediate(name string, o []written) (uint32, bool) {
	const base, inverts = 0x0f000400, 1 << 29
	if name == "bic" && len(o) == 3 && isGeneralOperand(&o[0]) && o[2].kind != isRegister {
		n, ok := p.constant(&o[2])
		if o[0].size == W {
			n = syntax.Wrap32(n)
		}
		word, fits := p.as("and", o[0], o[1], immediate(^n))
		return word, ok && fits
	}
	if len(o) < 2 || o[0].kind != isRegister || !isVector(o[0].reg) || o[1].kind != isNumber && o[1].kind != isWord &&
		o[1].kind != isFraction {
		return 0, false
	}
	size := o[0].size
	m := match{
		parser: p, form: &form{sizeChoice: sizeChoice{size: size}}, rest: o[2:], word: base | uint32(o[0].reg-V0),
	}
	if size&vector != 0 && size&full != 0 {
		m.word |= qBit
	}
	if name == "fmov" {
		ok := (size == V2S || size == V4S || size == V2D) && len(o) == 2 &&
			(&match{parser: p, form: m.form}).fractionField(&o[1], &m.word)
		return m.word | 0xf<<12 | uint32(size&1)*inverts, ok
	}
	n, ok := p.constant(&o[1])
	if size == D || size == V2D {
		field, isMask := encodeByteMask(uint64(n))
		return m.word | inverts | 0xe<<12 | splitByte(field), ok && isMask && name == "movi" && len(o) == 2
	}
	mode, suits := m.immediateMode(name)
	if name == "mvni" || name == "bic" {
		m.word |= inverts
	}
	return m.word | mode<<12 | splitByte(uint32(n)&0xff), ok && suits && n >= -0x80 && n <= 0xff && len(m.rest) == 0
}

// fractionField adds the eight bits of a floating-point number to a word.
func (m *match) fractionField(o *written, word *uint32) bool {
	ok := m.fraction(floatImm, o)
	*word |= splitByte(m.word >> operands[floatImm].pos)
	return ok
}

// immediateMode returns the field cmode, for the size of a lane and the shift that follows.
func (m *match) immediateMode(name string) (uint32, bool) {
	masks := name == "orr" || name == "bic"
	if len(m.rest) > 0 && m.rest[0].kind == isShift && m.rest[0].shift == shiftOnes {
		n, ok := m.known(m.next().amount)
		return 0xc | uint32(n>>4), ok && (n == 8 || n == 16) && !masks && m.size&^full == V2S
	}
	n, ok := m.leftShift()
	n = max(n, 0)
	mode := uint32(n / 8 << 1)
	if masks {
		mode |= 1
	}
	switch ok = ok && n%8 == 0; m.size &^ full {
	case V8B:
		return 0xe, ok && n == 0 && name == "movi"
	case V4H:
		return 8 | mode, ok && n < 16
	}
	return mode, ok && n < 32 && m.size&^full == V2S
}

// structure loads or stores a list of vectors, or one lane of each.
func (p *parser) structure(name string, o []written) (uint32, bool) {
	const several, single, loads, updates = 0x0c000000, 0x0d000000, 1 << 22, 1 << 23
	if len(o) < 2 || len(o) > 3 || o[0].kind != isList || o[1].kind != isMemory || o[1].hasOffset || o[1].index != 0 ||
		o[1].updates {
		return 0, false
	}
	list, elements, repeats := &o[0], uint32(name[2]-'0'), len(name) > 3
	m := match{parser: p, word: uint32(list.reg - V0)}
	size, count, wide := uint32(list.size&element), uint32(list.count), uint32(list.size&full/full)
	bytes, ok := count<<size, m.numbered(o[1].reg, withSP, posN) && count == elements
	// Of a single structure, two bits in different places hold the number of elements.
	spread := (elements-1)&1<<21 | (elements-1)>>1<<13
	switch {
	case list.hasLane:
		lane, known := p.known(list.value)
		index := uint32(lane)<<size | size/3
		m.word |= single | spread | min(size, 2)<<14 | index>>3<<30 | index&7<<10
		ok = ok && known && !repeats && lane >= 0 && lane < 16>>size
	case repeats:
		m.word |= single | spread | 3<<14 | wide<<30 | size<<10
	case elements == 1:
		m.word, bytes, ok = m.word|several|wide<<30|size<<10|[]uint32{7, 10, 6, 2}[count-1]<<12, count*8<<wide, true
	default:
		m.word, bytes, ok = m.word|several|wide<<30|size<<10|(4-elements)<<14, count*8<<wide, ok && list.size != v1D
	}
	if name[0] == 'l' {
		m.word |= loads
	}
	switch {
	case len(o) == 2:
	case o[2].kind == isRegister:
		ok = ok && o[2].reg != ZR && m.plainRegister(&o[2], withZR, X, posM) && m.put(updates, true)
	default:
		n, known := p.constant(&o[2])
		ok = ok && known && m.put(updates|31<<posM, n == int64(bytes))
	}
	return m.word, ok
}
