package x86

// This file assembles an instruction: it tries the encodings of a mnemonic in turn.

import (
	"iter"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/internal/syntax"
	"github.com/cmodelgen/cmodel/isa"
)

func init() {
	syntax.Register(CPU, func(host syntax.Host) syntax.Parser {
		return &parser{host: host, mnemonics: mnemonics(), registers: registerNames()}
	})
}

type parser struct {
	syntax.Plain
	host      syntax.Host
	mnemonics map[string][]spelling
	registers map[string]register

	// These describe the instruction being read.
	prefixes
	store    [4]written
	operands []written
	code     []byte
	forms    [2]syntax.Form
}

// prefixes are those that the text spells out, in the order of their bytes.
type prefixes struct {
	segment, address, data, repeat, lock, rex byte
	// long asks for a displacement of 32 bits.
	long bool
}

const noSize = Quad + 1

// spelling is a row, and what a mnemonic says beyond it.
type spelling struct {
	*row
	op   isa.Op
	size Size
	cond uint8
	// selector, less one, is the immediate that the mnemonic implies.
	selector uint8
	waits    bool
}

var mnemonics = sync.OnceValue(func() map[string][]spelling {
	names := map[string][]spelling{}
	for op := isa.FirstOp; op < opCount; op++ {
		if op != DATA16 && op != REX64 {
			spell(names, table[op].name, spelling{row: &table[op], op: op})
		}
	}
	rare := rareRows()
	for i := range rare {
		spell(names, rare[i].name, spelling{row: &rare[i]})
	}
	for pair := range slices.Chunk(strings.Fields(otherNames), 2) {
		for _, sp := range names[pair[1]] {
			if sp.name == "shl" {
				spell(names, pair[0], sp)
			} else if sp.name == pair[1] {
				names[pair[0]] = append(names[pair[0]], sp)
			}
		}
	}
	for name := range strings.FieldsSeq(waitingNames) {
		for _, sp := range names[name] {
			sp.waits = true
			spell(names, "f"+name[len("fn"):], sp)
		}
	}
	for i, test := range strings.Fields("eq lt le unord neq nlt nle ord") {
		for _, op := range []isa.Op{CMPSS, CMPSD, CMPPS, CMPPD} {
			spell(names, "cmp"+test+table[op].name[len("cmp"):],
				spelling{row: &table[op], op: op, selector: uint8(i + 1)})
		}
	}
	for halves, imm := range map[string]uint8{"lqlq": 0, "hqlq": 1, "lqhq": 0x10, "hqhq": 0x11} {
		spell(names, "pclmul"+halves+"dq", spelling{row: &table[PCLMULQDQ], op: PCLMULQDQ, selector: imm + 1})
	}
	for name := range bitManipulations {
		names[name], names[name+"l"], names[name+"q"] = nil, nil, nil
	}
	names["enter"], names["enterq"] = nil, nil
	return names
})

// spell adds a row under all its conditions and sizes.
func spell(names map[string][]spelling, name string, sp spelling) {
	var sizes sizing
	for _, e := range sp.encodings {
		// A conversion to an integer may be given the size of its register.
		if sizes |= e.sizes & conditional; e.sizes&suffixed != 0 || strings.HasSuffix(name, "2si") {
			sizes |= e.sizes
		}
	}
	conditions := map[string]uint8{"": 0}
	if sizes&conditional != 0 {
		conditions = maps.Clone(otherConditions)
		for cond, name := range condNames {
			conditions[name] = uint8(cond)
		}
	}
	if sp.op == SETCC {
		sizes = byteOnly
	}
	for suffix, cond := range conditions {
		for size := range noSize + 1 {
			if size == noSize || sizes>>size&1 != 0 {
				sp.cond, sp.size = cond, size
				full := name + suffix + [...]string{"b", "w", "l", "q", ""}[size]
				names[full] = append(names[full], sp)
			}
		}
	}
}

// Mnemonics implements [syntax.Parser].
func (p *parser) Mnemonics() iter.Seq[string] { return maps.Keys(p.mnemonics) }

// Conventions implements [syntax.Parser].
func (p *parser) Conventions() syntax.Conventions {
	return syntax.Conventions{
		Comment: "#", LineComment: "/", Starts: "%-(*", WordSize: 2, Suffixes: true, BindsGlobals: true,
	}
}

// Option implements [syntax.Parser].
func (p *parser) Option(flag string) bool {
	name, _, _ := strings.Cut(flag, "=")
	return slices.Contains([]string{"--64", "-march", "-mtune", "-mx86-used-note", "-mrelax-relocations"}, name)
}

var narrowCPUs = strings.Fields(`i8086 i186 i286 i386 i486 i586 i686 pentium pentiumpro pentiumii pentiumiii pentium4
	prescott yonah core k6 k6_2 athlon iamcu generic32`)

// Directive implements [syntax.Parser].
func (p *parser) Directive(name string, s *syntax.Scanner) bool {
	switch name {
	case ".arch":
		if word := s.Word(); slices.Contains(narrowCPUs, word) {
			syntax.Lack("the %s cannot run 64-bit code", word)
		}
		s.Rest()
	case ".att_syntax":
		if word := s.Word(); word != "" && word != "prefix" {
			syntax.Lack("registers need their %% in AT&T syntax")
		}
	case ".code64":
	default:
		return false
	}
	return true
}

// Relocation implements [syntax.Parser].
func (p *parser) Relocation(r isa.Reloc, to syntax.Reached) isa.Reloc {
	const gotDistance = 26
	switch {
	case r == RelPLT32 && to.Direct:
		return RelPC32
	case !to.IsGOT:
		return r
	case r == RelPC32:
		return gotDistance
	case r == RelPC64:
		return RelGOTPC64
	case Relocs[r].To == isa.ToSymbol:
		syntax.Lack("_GLOBAL_OFFSET_TABLE_ needs a place to count from, such as (%%rip)")
	}
	return r
}

// Instruction implements [syntax.Parser].
func (p *parser) Instruction(name string, s *syntax.Scanner) bool {
	p.prefixes = prefixes{}
	spellings, known := p.mnemonics[name]
	for !known {
		switch {
		case !p.takePrefix(name, s):
			if p.prefixes != (prefixes{}) {
				syntax.Lack("the instruction %q is unknown for x86_64", name)
			}
			return false
		case s.Done():
			p.host.Emit(p.appendPrefixes(p.code[:0], nil))
			return true
		}
		name = syntax.Lower(s.Word())
		spellings, known = p.mnemonics[name]
	}
	p.operands = p.store[:0]
	for more := !s.Done(); more; more = s.Take(',') {
		if len(p.operands) == len(p.store) {
			s.Fail("there are too many operands")
		}
		p.operands = p.operands[:len(p.operands)+1]
		p.operand(s, &p.operands[len(p.operands)-1])
	}
	s.End()
	if !p.special(name, spellings) && !p.assemble(spellings) {
		syntax.Lack("%s has no form with these operands", name)
	}
	return true
}

func (p *parser) takePrefix(name string, s *syntax.Scanner) bool {
	set := func(slot *byte, b byte) {
		if *slot != 0 {
			syntax.Fail("the instruction already has a prefix such as %s", name)
		}
		*slot = b
	}
	switch name {
	case "":
		if !strings.HasPrefix(s.Text[s.At:], "{disp32}") {
			return false
		}
		s.At, p.long = s.At+len("{disp32}"), true
	case "lock":
		set(&p.lock, lockPrefix)
	case "rep", "repe", "repz", "xrelease":
		set(&p.repeat, repPrefix)
	case "repne", "repnz", "xacquire", "bnd":
		set(&p.repeat, repNEPrefix)
	case "data16":
		set(&p.data, sizePrefix)
	case "addr32":
		set(&p.prefixes.address, addressPrefix)
	case "notrack":
		set(&p.segment, dataSegment)
	case "rex64", "rex.w":
		set(&p.rex, rexPrefix|rexW)
	case "rex":
		set(&p.rex, rexPrefix)
	case "cs", "ds", "fs", "gs":
		set(&p.segment, segmentOverrides[p.registers[name].reg-RAX])
	default:
		return false
	}
	return true
}

// appendPrefixes appends an encoded instruction, with the prefixes of the text among its own.
func (p *parser) appendPrefixes(dst, code []byte) []byte {
	all := p.prefixes
	for ; len(code) > 0; code = code[1:] {
		if c := code[0]; c == sizePrefix {
			all.data = c
		} else if c&0xf0 == rexPrefix {
			all.rex |= c
		} else if (c == repPrefix || c == repNEPrefix) && all.repeat == 0 {
			all.repeat = c
		} else {
			break
		}
	}
	for _, b := range [...]byte{all.segment, all.address, all.data, all.repeat, all.lock, all.rex} {
		if b != 0 {
			dst = append(dst, b)
		}
	}
	return append(dst, code...)
}

// match is an encoding with its operands.
type match struct {
	*encoding
	*spelling
	width         Size
	imm, from, to *written
}

func (p *parser) assemble(spellings []spelling) bool {
	operands := p.operands
	var imm *written
	if len(operands) > 0 && operands[0].isImmediate {
		imm, operands = &operands[0], operands[1:]
	}
	for i := range spellings {
		sp := &spellings[i]
		m := match{spelling: sp, imm: imm}
		if sp.selector != 0 {
			if imm != nil {
				continue
			}
			m.imm = &written{isImmediate: true, value: syntax.Value{N: int64(sp.selector - 1)}}
		}
		for k := range sp.encodings {
			m.encoding = &sp.encodings[k]
			if m.encoding.imm >= rel8 {
				if len(p.operands) == 1 && p.operands[0].isPlace() {
					p.branch(sp, &p.operands[0])
					return true
				}
			} else if m.takes(operands) && p.emit(&m) {
				return true
			}
		}
	}
	return false
}

// takes reports whether the encoding suits the operands, and fills in the match.
func (m *match) takes(operands []written) bool {
	e := m.encoding
	if m.from, m.to = nil, nil; (m.imm == nil) != (e.imm == noImm) {
		return false
	}
	if e.src.kinds != absent {
		if len(operands) == 0 || operands[0].kinds&e.src.kinds == 0 {
			return false
		}
		m.from, operands = &operands[0], operands[1:]
	}
	if e.dst.kinds != absent {
		if len(operands) == 0 || operands[0].kinds&e.dst.kinds == 0 {
			return false
		}
		m.to, operands = &operands[0], operands[1:]
	}
	m.width = m.size
	if len(operands) > 0 || !m.agrees(m.from, e.src) || !m.agrees(m.to, e.dst) {
		return false
	}
	switch sizes := e.sizes & anySize; {
	case m.width != noSize:
	case sizes == anySize:
		m.width = Byte
	case sizes&longOnly != 0:
		m.width = Long
	case sizes == wordOnly || sizes == quadOnly:
		m.width = Size(bits.TrailingZeros8(uint8(sizes)))
	}
	if m.width == noSize || e.sizes>>m.width&1 == 0 {
		return false
	}
	return m.imm == nil || m.fields()&e.imm != 0
}

// agrees checks the width of a register, which may settle the instruction's.
func (m *match) agrees(o *written, a arg) bool {
	switch {
	case o == nil:
		return true
	case o.isIndirect && !strings.Contains(m.name, "call") && !strings.Contains(m.name, "jmp"):
		return false
	case o.kinds&general == 0 || a.kinds == port:
		return true
	case a.bytes != 0:
		// Beside a vector, the upper half of a register plays no part.
		withVector := (m.encoding.src.kinds|m.encoding.dst.kinds)&vector != 0
		return o.size == a.size(0) || o.size == Quad && a.bytes == 4 && withVector
	case m.width == noSize:
		m.width = o.size
	}
	return m.width == o.size
}

func (m *match) fields() immediates {
	if m.imm.isSymbolic() {
		return iz | iq | ub | uw
	}
	return fieldsFor(Immediate, 0, m.immediate(), m.width)
}

// immediate cuts off the ones that the complement of a mask has above its width.
func (m *match) immediate() int64 {
	n, bits := m.imm.value.N, 8<<m.width
	if m.imm.isSymbolic() {
		return 0
	}
	if m.width < Quad && m.encoding.imm&(ib|iz) != 0 && n < -1<<(bits-1) && n > -1<<bits {
		return n & (1<<bits - 1)
	}
	return n
}

func (m *match) memory() *written {
	for _, o := range [...]*written{m.from, m.to} {
		if o != nil && o.kinds == memory {
			return o
		}
	}
	return nil
}

func (p *parser) operandOf(o *written) Operand {
	switch {
	case o == nil:
		return Operand{}
	case o.kinds != memory:
		return Reg(o.reg)
	}
	address := Operand{Kind: Memory, Reg: o.reg, Index: o.index, Scale: o.scale, Value: o.value.N}
	if o.isSymbolic() && o.suffix != "@tlscall" || p.long {
		address.Target = isa.SymbolTarget.At(0)
	} else if o.isSymbolic() {
		address.Value = 0
	}
	return address
}

// useAddress takes the prefixes that an operand in memory needs, and checks its displacement.
func (p *parser) useAddress(o *written, wraps bool) {
	usual := byte(dataSegment)
	if o.reg == RSP || o.reg == RBP {
		usual = stackSegment
	}
	if o.segment != 0 && o.segment != usual {
		if p.segment != 0 && p.segment != o.segment {
			syntax.Fail("the instruction has two segments")
		}
		p.segment = o.segment
	}
	if o.narrow {
		p.prefixes.address = addressPrefix
	}
	if o.narrow = p.prefixes.address != 0 || wraps; o.narrow {
		o.value.N = syntax.Wrap32(o.value.N)
	}
	if !o.isSymbolic() {
		syntax.InRange(o.value.N, -1<<31, 1<<31-1, "a displacement")
	}
}

func (p *parser) emit(m *match) bool {
	address := m.memory()
	if !p.allowsPrefixes(m) {
		return false
	} else if address != nil {
		if (m.op == CALL || m.op == JMP) && address.reg == 0 && address.index == 0 && !address.isIndirect {
			syntax.Fail("a direct %s has no segment; an indirect one needs *", m.name)
		}
		p.useAddress(address, m.op == LEA && m.width < Quad)
	}
	in := isa.Inst{Cond: m.cond, Mode: [2]uint8{uint8(m.width)}}
	var imm Operand
	if m.imm != nil {
		imm = Imm(m.immediate())
	}
	SetOperands(&in, imm, p.operandOf(m.from), p.operandOf(m.to))
	code, field, ok := m.encode(p.code[:0], &in)
	if p.code = code; !ok {
		return false
	}
	fromEnd := len(code) - field
	if p.prefixes != (prefixes{}) {
		p.code = p.appendPrefixes(code, code)
		code = p.code[len(code):]
	}
	if m.waits {
		code = slices.Insert(code, 0, 0x9b)
	}
	if m.size == noSize && m.sizes&suffixed != 0 && m.sizes&anySize&^longOnly != 0 && m.width == Long &&
		!m.hasSizingRegister() {
		p.host.Warn("nothing gives %s a size, so it takes 32 bits", m.name)
	}
	if address != nil {
		p.fixAddress(address, code, len(code)-fromEnd, m.relaxableGOT(code))
	}
	if m.imm != nil && m.imm.isSymbolic() {
		size := m.encoding.imm.bytes(m.width)
		p.fix(m.imm, len(code)-size, size, m.width == Quad)
	}
	p.host.Emit(code)
	return true
}

func (m *match) hasSizingRegister() bool {
	sizes := func(o *written, a arg) bool { return o != nil && o.kinds&general != 0 && a.bytes == 0 }
	return sizes(m.from, m.encoding.src) || sizes(m.to, m.encoding.dst) || m.encoding.dst.kinds == vector
}

var lockable = strings.Fields(
	"add adc and or xor sub sbb inc dec neg not btc btr bts xchg xadd cmpxchg cmpxchg8b cmpxchg16b")

func (p *parser) allowsPrefixes(m *match) bool {
	switch {
	case p.lock == 0:
		return p.repeat == 0 || m.prefix != repPrefix && m.prefix != repNEPrefix
	case m.op == XCHG || m.name == "cmpxchg8b":
		return m.memory() != nil
	}
	return m.to != nil && m.to.kinds == memory && slices.Contains(lockable, m.name)
}

// relaxableGOT returns the relocation by which a linker may rewrite an access to the GOT.
func (m *match) relaxableGOT(code []byte) isa.Reloc {
	switch {
	case m.op == CALL || m.op == JMP:
	case m.width < Long || m.imm != nil || m.op != TEST && (m.from == nil || m.from.kinds != memory):
		return RelGOTPCRel
	case !slices.Contains([]isa.Op{MOV, TEST, ADD, OR, ADC, SBB, AND, SUB, XOR, CMP}, m.op):
		return RelGOTPCRel
	}
	const opcodeAndAddress = 6
	if len(code) > opcodeAndAddress && code[len(code)-opcodeAndAddress-1]&0xf0 == rexPrefix {
		return RelRexGOTPCRel
	}
	return RelGOTPCRelX
}

var modifiers = sync.OnceValue(func() *syntax.Modifiers { return syntax.NewModifiers(Relocs) })

func (p *parser) fixAddress(o *written, code []byte, at int, got isa.Reloc) {
	switch {
	case !o.isSymbolic() && !p.long:
	case o.suffix == "@tlscall":
		p.host.Fix(syntax.Field{Reloc: RelTLSDescCall}, o.value)
	case o.reg != RIP || o.suffix == "" && (o.value.Minus != 0 || o.value.Plus == 0):
		p.fix(o, at, 4, !o.narrow)
	default:
		reloc := RelPC32
		if o.suffix == "@gotpcrel" {
			reloc = got
		} else if o.suffix != "" {
			reloc = modifiers().Need(o.suffix, func(r *isa.RelocInfo) bool { return r.FromEnd && r.Field.Size == 4 })
		}
		p.host.Fix(syntax.Field{At: uint8(at), Reloc: reloc, Bias: int8(at - len(code))}, o.value)
	}
}

// fix describes a field that is no distance. Extended says that it is widened by its sign.
func (p *parser) fix(o *written, at, size int, extended bool) {
	reloc := [...]isa.Reloc{1: RelAbs8, 2: RelAbs16, 4: RelAbs32, 8: RelAbs64}[size]
	if o.suffix == "@size" && extended {
		syntax.Lack("a size may not fit in this operand: use movabs, or a 32-bit register")
	} else if o.suffix != "" {
		reloc = modifiers().Whole(o.suffix, size)
	} else if size == 4 && extended {
		reloc = RelAbs32S
	}
	p.host.Fix(syntax.Field{At: uint8(at), Reloc: reloc}, o.value)
}

func (p *parser) branch(sp *spelling, to *written) {
	if to.suffix != "" && to.suffix != "@plt" || p.lock != 0 || p.data != 0 && p.rex == 0 {
		syntax.Lack("%s has no form with this prefix or modifier", sp.name)
	}
	if p.prefixes.address != 0 && (sp.op == CALL || sp.op == JMP || sp.op == JCC) {
		p.host.Warn("addr32 means nothing to this branch, and is left out")
		p.prefixes.address = 0
	}
	forms := p.forms[:0]
	for i := range sp.encodings {
		e := &sp.encodings[i]
		if e.imm < rel8 || e.imm == rel8 && p.long {
			continue
		}
		size, reloc := e.imm.bytes(0), RelPC8
		if size > 1 {
			// Only a plain name may lead to a stub.
			if reloc = RelPC32; to.suffix != "" || to.value.N == 0 && to.value.Plus != 0 {
				reloc = RelPLT32
			}
		}
		p.code = append(append(p.appendPrefixes(p.code[:0], nil), e.opcode...), make([]byte, size)...)
		p.code[len(p.code)-size-1] |= sp.cond
		forms = append(forms,
			syntax.NewForm(p.code, syntax.Field{At: uint8(len(p.code) - size), Reloc: reloc, Bias: int8(-size)}))
	}
	switch {
	case len(forms) == 0:
		syntax.Fail("%s has no displacement of 32 bits", sp.name)
	case len(forms) == 1:
		p.host.Fix(forms[0].Field, to.value)
		p.host.Emit(p.code)
	default:
		forms[0].Preemptible = to.suffix != ""
		p.host.Choose(to.value, forms)
	}
}
