package x86

// This file tries the encodings of a mnemonic in turn, and emits the first that suits the operands.

import (
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/internal/syntax"
	"github.com/cmodelgen/cmodel/isa"
)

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
		if o.suffix == "@gotpcrel" && p.plainGOT {
			reloc = RelGOTPCRel
		} else if o.suffix == "@gotpcrel" {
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
