package aarch64

// This file matches the operands of an instruction with one form, and builds its word.

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/syntax"
	"github.com/cmodelgen/cmodel/isa"
)

// match is a form being tried.
type match struct {
	*parser
	*form
	rest []written
	in   isa.Inst
	word uint32
	// namesSP says that a register so far has been the stack pointer.
	namesSP bool
}

var missing written

func (m *match) next() *written {
	if len(m.rest) == 0 {
		return &missing
	}
	o := &m.rest[0]
	m.rest = m.rest[1:]
	return o
}

func (m *match) put(bits uint32, ok bool) bool {
	m.word |= bits
	return ok
}

func (m *match) all() bool {
	m.word, m.in.Mode = m.form.bits, [2]uint8{m.size, m.source}
	for _, arg := range m.args {
		if arg != 0 && !m.operand(arg) {
			return false
		}
	}
	size := m.sizeChoice.bits
	if m.ofVector {
		size |= vectorBit
	} else if m.sizing == sizePair {
		size = pairSize(m.sizeChoice)
	}
	return m.put(size, len(m.rest) == 0)
}

// plainRegister takes a register of a bank, which has the given size.
func (m *match) plainRegister(o *written, b bank, size, pos uint8) bool {
	if b == eitherBank && m.ofVector {
		b = vectors
	} else if b == eitherBank {
		b = withZR
	}
	if o.kind != isRegister || b == vectors && o.size != size || b != vectors && (o.size == X) != (size == X) {
		return false
	}
	m.namesSP = m.namesSP || o.reg == SP
	return m.numbered(o.reg, b, pos)
}

func (m *match) numbered(r isa.Reg, b bank, pos uint8) bool {
	m.in.R[0] = r
	n, ok := encodeReg(&m.in, 0, b)
	return m.put(n<<pos, ok)
}

func (m *match) operand(arg operand) bool {
	info := &parsedOperands[arg]
	switch arg {
	case shiftArith, shiftLogic:
		return m.shift(arg)
	case extension:
		return true
	}
	o := m.next()
	switch {
	case arg == rmExtended:
		return m.extended(o)
	case arg == rtTested:
		m.in.Mode[0] = o.size
		return m.plainRegister(o, info.bank, o.size, info.pos)
	case arg == vnTwice:
		return m.plainRegister(o, vectors, m.size, posN) && m.numbered(o.reg, vectors, posM)
	case arg <= lastPlainRegister, arg >= operandCount && info.bank != noBank:
		return m.plainRegister(o, info.bank, info.width.of(&m.in), info.pos)
	case o.kind == isMemory:
		return m.numbered(o.reg, withSP, posN) && m.address(arg, o)
	case o.kind == isLane, o.kind == isList:
		return m.lanes(arg, o)
	}
	return m.other(arg, o)
}

func (m *match) encoded(arg operand) bool { return m.put(encodeOperand(&m.in, arg)) }

func (m *match) shift(arg operand) (ok bool) {
	m.in.Imm, m.in.Mode[1], ok = 0, LSL, true
	if len(m.rest) > 0 {
		o := m.next()
		m.in.Imm, ok = m.known(o.amount)
		m.in.Mode[1], ok = o.shift, ok && o.kind == isShift && o.hasAmount
	}
	return ok && m.encoded(arg)
}

// extended takes a register and its extension. Beside the stack pointer, a shift stands for one.
func (m *match) extended(o *written) bool {
	kind, amount, ok := UXTW+m.size-W, int64(0), m.namesSP
	if len(m.rest) > 0 {
		by := m.next()
		if amount, ok = m.known(by.amount); by.shift >= firstExtension {
			kind = by.shift - firstExtension
		} else {
			ok = ok && m.namesSP && by.shift == LSL && by.hasAmount
		}
		ok = ok && by.kind == isShift
	}
	m.in.Imm, m.in.Mode[1] = amount, kind
	size := byExtension.of(&m.in)
	if m.size == X && kind&UXTX != UXTX {
		size = o.size
	}
	return ok && m.plainRegister(o, withZR, size, posM) && m.encoded(extension)
}

// leftShift takes an optional lsl, and returns -1 without one.
func (m *match) leftShift() (int64, bool) {
	if len(m.rest) == 0 {
		return -1, true
	}
	o := m.next()
	n, ok := m.known(o.amount)
	return n, ok && o.kind == isShift && o.shift == LSL && o.hasAmount && n >= 0
}

func (m *match) other(arg operand, o *written) bool {
	switch arg {
	case label, literal:
		return m.label(arg, o)
	case addImm:
		return m.addImmediate(o)
	case wideImm:
		return m.wideImmediate(o)
	case cond:
		c, ok := condNamed(syntax.Lower(o.text))
		return m.put(uint32(c)<<operands[cond].pos, ok)
	case floatImm, floatZero:
		return m.fraction(arg, o)
	case systemRegister:
		n, ok := systemRegisterNamed(syntax.Lower(o.text))
		return m.put(n<<operands[arg].pos, ok)
	case pairM, pairT:
		pos := map[operand]uint8{pairM: posM, pairT: posD}[arg]
		second := m.next()
		return m.plainRegister(o, withZR, m.size, pos) && (o.reg-X0)%2 == 0 && second.kind == isRegister &&
			second.size == o.size && (second.reg == o.reg+1 && o.reg != X30 || second.reg == ZR && o.reg == X30)
	case vnSourceLane:
		return m.plainRegister(o, vectors, m.source&element, posN)
	case barrier:
		if i := slices.Index(allBarrierNames[:], syntax.Lower(o.text)); i > 0 && (i == 15 || m.word>>5&3 != 2) {
			return m.put(uint32(i)<<operands[barrier].pos, true)
		}
	case prefetchName:
		if n, ok := prefetchNamed(syntax.Lower(o.text)); ok {
			return m.put(n, true)
		}
		arg = prefetchKind
	case address, pairAddress, baseOnly, nineBitAddress, uncachedPairAddress, prefetchAddress,
		laneOut, laneIn, lane2In, element2, upperHalfD, upperHalfN, tableList:
		return false
	}
	n, ok := m.constant(o)
	return ok && m.number(arg, n)
}

func (m *match) number(arg operand, n int64) bool {
	switch sourceWidth := int64(8) << (m.source & element); arg {
	case intZero:
		return n == 0
	case imm7:
		return m.put(uint32(n)<<5, n>>7 == 0)
	case imm16Low:
		return m.put(uint32(n), n>>16 == 0)
	case fractionBits:
		return m.put(uint32(64-n)<<10, n >= 1 && (n <= 32 || n <= 64 && m.sizeChoice.bits&sf != 0))
	case wideningShift:
		return m.put(uint32(n)<<16, n >= 0 && n < sourceWidth)
	case laneWidthImm:
		return n == sourceWidth
	case bitNumber:
		if n >= 8<<m.in.Mode[0] {
			return false
		}
	}
	m.in.Imm, m.in.Imm2 = n, int32(n)
	return (n == int64(int32(n)) || arg == logicImm || arg == maskImm) && m.encoded(arg)
}

func (m *match) fraction(arg operand, o *written) bool {
	var x float64
	if o.kind == isFraction {
		bits, _ := syntax.FloatBits(o.text, 8)
		x = math.Float64frombits(bits)
	} else if n, ok := m.constant(o); !ok {
		return false
	} else if x = float64(n); strings.Contains(m.text[o.at:], "0x") {
		// The number is the value's bits.
		if x = math.Float64frombits(uint64(n)); m.size&element != D {
			x = float64(math.Float32frombits(uint32(n)))
		}
	}
	m.in.Imm = int64(math.Float64bits(x))
	return arg == floatZero && m.in.Imm == 0 || arg == floatImm && m.encoded(arg)
}

func (m *match) label(arg operand, o *written) bool {
	if m.field = m.reloc; arg == literal {
		m.field = RelLoad19
	}
	switch natural := &Relocs[m.field]; {
	case o.kind == isPooled && arg == literal && m.args[0] != prefetchName && m.size <= X && len(m.rest) == 0:
		size := 1 << m.size
		if m.args[0] == xd {
			size = 4
		}
		m.target = m.host.Literal(o.value, size)
		return true
	case len(m.rest) > 0 || !m.expression(o):
		return false
	case o.modifier == ":pg_hi21:" && m.field == RelPage:
	case o.modifier != "":
		return m.relocate(o, func(r *isa.RelocInfo) bool {
			return r.From == natural.From && r.Field.Bits == natural.Field.Bits && r.Field.Shift == natural.Field.Shift
		})
	case o.value.IsConstant() && m.field == RelPage:
		return false
	case o.value.IsConstant():
		// A number is a distance.
		m.host.Counts(o.value.N)
		m.field = 0
		natural.Field.Put(m.bytes(m.word), binary.LittleEndian, o.value.N)
		m.word = binary.LittleEndian.Uint32(m.code[:])
		return natural.Field.Fits(o.value.N)
	}
	m.target = o.value
	return true
}

func (m *match) addImmediate(o *written) bool {
	const shifted, setsFlags, subtracts = 1 << 22, 1 << 29, 1 << 30
	shift, ok := m.leftShift()
	if !ok || shift > 0 && shift != 12 {
		return false
	}
	if o.modifier != "" {
		suits := func(r *isa.RelocInfo) bool { return r.Field.Pos == 10 && r.Field.Bits == 12 && !isAccessOnly(r) }
		ok = m.word&(subtracts|setsFlags) == 0 && m.relocate(o, suits)
		if high := ok && Relocs[m.field].Field.Shift == 12; high {
			if shift < 0 && m.field != RelTPHi12 {
				syntax.Fail("assemblers disagree on whether %s implies a shift: write lsl #12", o.modifier)
			}
			m.word |= shifted
		} else if shift > 0 {
			return false
		}
		return ok
	}
	n, ok := m.constant(o)
	if n < 0 {
		n, m.word = -n, m.word^subtracts
	}
	if shift > 0 {
		return m.put(uint32(n)<<10|shifted, ok && n>>12 == 0)
	}
	m.in.Imm = n
	return ok && (shift < 0 || n>>12 == 0) && m.encoded(addImm)
}

func isAccessOnly(r *isa.RelocInfo) bool {
	return strings.Contains(r.Name, "_LDST") || strings.Contains(r.Name, "_LD64")
}

func (m *match) wideImmediate(o *written) bool {
	const keeps = 3 << 29
	shift, ok := m.leftShift()
	if o.modifier != "" {
		ok = ok && shift < 0 && m.relocate(o, func(r *isa.RelocInfo) bool {
			return r.Field.Pos == 5 && r.Field.Bits == 16
		})
		if !ok || m.word&keeps == keeps && Relocs[m.field].Field.Insert != nil && Relocs[m.field].Field.Shift < 48 {
			return false
		}
		m.in.Imm, m.in.Imm2 = 0, int32(Relocs[m.field].Field.Shift)
		return m.encoded(wideImm)
	}
	n, isNumber := m.constant(o)
	m.in.Imm, m.in.Imm2 = n, int32(min(max(shift, 0), 64))
	return ok && isNumber && m.encoded(wideImm)
}

// address takes what follows the base, and an offset behind the bracket.
func (m *match) address(arg operand, o *written) bool {
	offset, ok := int64(0), true
	mode := &m.in.Mode[1]
	switch *mode = Offset; {
	case o.modifier != "":
		return (arg == address || arg == prefetchAddress) && !o.updates && m.put(unsignedBit, true) &&
			m.relocate(o, func(r *isa.RelocInfo) bool {
				return r.Field.Pos == 10 && r.Field.Shift == m.size && isAccessOnly(r)
			})
	case o.index != 0:
		return (arg == address || arg == prefetchAddress) && !o.updates && m.indexed(o)
	case o.updates:
		*mode = PreIndex
		offset, ok = m.known(o.value)
		ok = ok && o.hasOffset
	case len(m.rest) > 0 && !o.hasOffset:
		*mode = PostIndex
		offset, ok = m.constant(m.next())
	default:
		offset, ok = m.known(o.value)
	}
	switch m.in.Imm = offset; {
	case !ok:
		return false
	case arg == address, arg == pairAddress:
		return m.encoded(arg)
	case *mode != Offset:
		return false
	case arg == prefetchAddress:
		return m.encoded(address)
	case arg == nineBitAddress:
		return m.put(uint32(offset&0x1ff)<<12, IsUpdateOffset(offset))
	case arg == uncachedPairAddress:
		ok = m.encoded(pairAddress)
		m.word &^= pairModeBits[Offset]
		return ok
	}
	return arg == baseOnly && offset == 0
}

func (m *match) indexed(o *written) bool {
	amount, ok := m.known(o.amount)
	option := o.shift - firstExtension
	if !o.hasShift || o.shift == LSL {
		option, ok = UXTX, ok && o.hasShift == o.hasAmount
	} else if option == UXTX {
		return false
	}
	if amount != 0 || o.hasAmount && m.size == B {
		m.word |= scaledIndexBit
	}
	const wordBit = 2
	return ok && option <= SXTX && option&wordBit != 0 && (o.indexSize == X) == (option&1 != 0) &&
		(amount == 0 || amount == int64(m.size)) && m.put(indexedBits|uint32(option)<<13, true) &&
		m.numbered(o.index, withZR, posM)
}

func (m *match) lanes(arg operand, o *written) bool {
	if o.kind == isList {
		return arg == tableList && o.size == V16B && m.put(uint32(o.count-1)<<13, true) &&
			m.numbered(o.reg, vectors, posN)
	}
	lane, ok := m.known(o.value)
	if !ok || lane < 0 || lane >= 16>>o.size {
		return false
	}
	switch m.in.Imm, m.in.Imm2 = lane, int32(lane); arg {
	case laneOut, laneIn, lane2In:
		return o.size == m.size&element && m.numbered(o.reg, vectors, operands[arg].pos) && m.encoded(arg)
	case upperHalfD, upperHalfN:
		return o.size == D && lane == 1 && m.numbered(o.reg, vectors,
			map[operand]uint8{upperHalfD: posD, upperHalfN: posN}[arg])
	case element2:
		size := m.size & element
		if m.source != 0 {
			size = m.source & element
		}
		// The lane fills bits 11, 21 and 20 from the top.
		hlm := uint32(lane) << (o.size - min(o.size, H))
		return o.size == size && (o.size != H || o.reg <= V15) && m.put(hlm>>2<<11|hlm&3<<20, true) &&
			m.numbered(o.reg, vectors, posM)
	}
	return false
}
