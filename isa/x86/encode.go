package x86

import (
	"encoding/binary"
	"fmt"

	"github.com/cmodelgen/cmodel/isa"
)

// MaxLength is the most bytes that an instruction takes.
const MaxLength = 15

// Accepts reports whether x86-64 has the instruction in. A virtual register
// stands for a general or a vector register, whichever suits.
func Accepts(in *isa.Inst) bool { return choose(in) != nil }

// Length returns the bytes that in takes, or zero if it cannot be encoded.
func Length(in *isa.Inst) int {
	code, _, _ := encode(make([]byte, 0, MaxLength), in)
	return len(code)
}

// AccessSize returns the bytes that in reads or writes through its operand in
// memory, or zero if x86-64 does not have it.
func AccessSize(in *isa.Inst) int {
	e := choose(in)
	if e == nil {
		return 0
	}
	a := e.dst
	if SourceKind(in) == Memory {
		a = e.src
	}
	switch {
	case in.Op == PINSRW:
		return 2
	case in.Op == PINSRB, in.Op == PEXTRB:
		return 1
	case a.bytes != 0:
		return int(a.bytes)
	}
	return 1 << SizeOf(in)
}

// choose returns the encoding of in, or nil.
func choose(in *isa.Inst) *encoding {
	if in.Op < isa.FirstOp || in.Op >= opCount || in.Mode[1]&tooWide != 0 || in.Cond > G {
		return nil
	}
	src, dst := kindsOf(in, SourceKind(in), in.R[1]), kindsOf(in, DestinationKind(in), in.R[0])
	if src&dst == memory {
		return nil
	}
	size, fields := sizing(1)<<SizeOf(in), noImm
	if in.Mode[0]>>immediateShift != 0 {
		kind, target, value := immediateOf(in)
		fields = fieldsFor(kind, target, value, SizeOf(in))
	}
	encodings := table[in.Op].encodings
	for i := range encodings {
		if e := &encodings[i]; e.src.kinds&src != 0 && e.dst.kinds&dst != 0 && e.imm&fields != 0 && e.sizes&size != 0 {
			return e
		}
	}
	return nil
}

// regKinds and regNumbers are indexed by a physical register.
var regKinds, regNumbers = func() (kind [isa.FirstVirtual]kinds, number [isa.FirstVirtual]byte) {
	for n := range isa.Reg(16) {
		kind[RAX+n], kind[XMM0+n], kind[AH+n&3], kind[ST0+n&7] = otherGeneral, vector, otherGeneral, stackOther
		number[RAX+n], number[XMM0+n], number[AH+n&3], number[ST0+n&7] = byte(n), byte(n), byte(4+n&3), byte(n&7)
	}
	kind[RAX], kind[RCX], kind[ST0] = accumulator, counter, stackTop
	return kind, number
}()

func kindsOf(in *isa.Inst, kind Kind, r isa.Reg) kinds {
	switch {
	case kind == None:
		return absent
	case kind == Memory && isAddress(in):
		return memory
	case kind != Register:
		return 0
	case r.IsVirtual():
		return otherGeneral | vector
	}
	return regKinds[r]
}

func isAddress(in *isa.Inst) bool {
	base, index := in.R[2], in.R[3]
	fits := in.Target != 0 || in.Imm == int64(int32(in.Imm))
	return fits && (base <= R15 || base.IsVirtual() || base == RIP && index == 0) &&
		(index <= R15 && index != RSP || index.IsVirtual())
}

// fieldsFor returns the fields that can hold an immediate.
func fieldsFor(kind Kind, target isa.Target, v int64, size Size) (fields immediates) {
	switch {
	case kind == Branch8 && (target != 0 || v == int64(int8(v))):
		return rel8
	case kind == Branch32 && (target != 0 || v == int64(int32(v))):
		return rel32
	case kind != Immediate:
		return 0
	case target != 0:
		return iz | iq
	}
	if v == 1 {
		fields |= one
	}
	if v >= -1<<7 && v < 1<<8 {
		fields |= ub
	}
	if v >= -1<<15 && v < 1<<16 {
		fields |= uw
	}
	if width := 8 << size; size < Quad && v>>width == 0 {
		v = v << (64 - width) >> (64 - width)
	}
	if v == int64(int8(v)) {
		fields |= ib
	}
	if top := v >> (8<<min(size, Long) - 1); top == 0 || top == -1 {
		fields |= iz
	}
	return fields | iq
}

// registerFields are the places of an instruction's registers.
type registerFields struct {
	rex, reg, rm, opcode byte
	// high says that one is AH to BH, and bad that one cannot be encoded.
	high, bad bool
}

func (f *registerFields) put(a arg, r isa.Reg, size Size) {
	if r.IsVirtual() {
		f.bad = true
		return
	}
	n, isByte := regNumbers[r], a.size(size) == Byte
	switch {
	case r >= AH && r <= BH:
		f.high, f.bad = true, f.bad || !isByte
	case r >= RSP && r <= RDI && isByte:
		f.rex |= rexPrefix
	}
	switch a.place {
	case inReg:
		f.reg = n & 7
		f.rex |= n >> 3 * rexR
	case inRM:
		f.rm = n & 7
		f.rex |= n >> 3 * rexB
	case inOpcode:
		f.opcode = n & 7
		f.rex |= n >> 3 * rexB
	}
}

func encode(dst []byte, in *isa.Inst) ([]byte, int, error) {
	e := choose(in)
	if e == nil || in.R[2].IsVirtual() || in.R[3].IsVirtual() {
		return dst, 0, refuse(in)
	}
	dst, field, ok := e.encode(dst, in)
	if !ok {
		return dst, 0, refuse(in)
	}
	return dst, field, nil
}

// encode is for an instruction that the encoding accepts. Its registers may still clash.
func (e *encoding) encode(dst []byte, in *isa.Inst) (_ []byte, field int, ok bool) {
	size, f := SizeOf(in), registerFields{reg: e.digit}
	if SourceKind(in) == Register {
		f.put(e.src, in.R[1], size)
	}
	if DestinationKind(in) == Register {
		f.put(e.dst, in.R[0], size)
	}
	f.rex |= regNumbers[in.R[2]]>>3*rexB | regNumbers[in.R[3]]>>3*rexX
	if size == Quad && e.sizes&implied == 0 {
		f.rex |= rexW
	}
	if f.bad || f.high && f.rex != 0 {
		return dst, 0, false
	}

	start := len(dst)
	dst = appendPrefixes(dst, in, e)
	if f.rex != 0 {
		dst = append(dst, rexPrefix|f.rex)
	}
	for i := range len(e.opcode) { // too short for a call of memmove
		dst = append(dst, e.opcode[i])
	}
	dst[len(dst)-1] |= f.opcode
	if e.sizes&conditional != 0 {
		dst[len(dst)-1] |= in.Cond
	}
	switch {
	case HasMemory(in):
		target, offset := displacementOf(in)
		if in.Reloc == RelTLSDescCall { // It only marks the instruction.
			target, offset = 0, 0
		}
		dst = appendAddress(dst, f.reg, in, target != 0, offset)
		if target != 0 {
			field = len(dst) - start - 4
		}
	case e.hasModRM():
		dst = append(dst, modRM(modRegister, f.reg, f.rm))
	}
	if e.imm > one {
		_, target, value := immediateOf(in)
		if target != 0 {
			value, field = 0, len(dst)-start
		}
		for range e.imm.bytes(size) {
			dst, value = append(dst, byte(value)), value>>8
		}
	}
	return dst, field, true
}

func refuse(in *isa.Inst) error {
	return fmt.Errorf("x86-64 has no instruction %q", printInst(nil, in, []byte("symbol")))
}

// appendPrefixes keeps the order of GNU as.
func appendPrefixes(dst []byte, in *isa.Inst, e *encoding) []byte {
	if segment := segmentBytes[in.Mode[1]>>segmentShift&3]; segment != 0 {
		dst = append(dst, segment)
	}
	if SizeOf(in) == Word && e.sizes&implied == 0 {
		dst = append(dst, sizePrefix)
	}
	if e.prefix != 0 {
		dst = append(dst, e.prefix)
	}
	if p := PrefixOf(in); p != 0 {
		dst = append(dst, prefixBytes[p])
	}
	return dst
}

// The values of the ModRM byte's first field, and the registers' numbers that
// have another meaning in an address.
const (
	modPlain, modDisp8, modDisp32, modRegister = 0, 1, 2, 3

	hasSIB, noIndex = 4, 4
	noBase          = 5
)

// modRM packs a ModRM byte, or a SIB byte.
func modRM(mod, reg, rm byte) byte { return mod<<6 | reg<<3 | rm }

func appendAddress(dst []byte, reg byte, in *isa.Inst, named bool, offset int64) []byte {
	base, index := regNumbers[in.R[2]]&7, in.R[3]
	mod := byte(modDisp32)
	switch {
	case in.R[2] == 0, in.R[2] == RIP:
		mod, base = modPlain, noBase
	case named:
	case offset == 0 && base != noBase:
		mod = modPlain
	case offset == int64(int8(offset)):
		mod = modDisp8
	}
	switch {
	case index != 0:
		dst = append(dst, modRM(mod, reg, hasSIB), modRM(in.Mode[1]>>scaleShift&3, regNumbers[index]&7, base))
	case in.R[2] == 0, base == hasSIB:
		dst = append(dst, modRM(mod, reg, hasSIB), modRM(0, noIndex, base))
	default:
		dst = append(dst, modRM(mod, reg, base))
	}
	switch {
	case mod == modDisp8:
		return append(dst, byte(offset))
	case mod == modPlain && base != noBase:
		return dst
	case named:
		offset = 0
	}
	return binary.LittleEndian.AppendUint32(dst, uint32(offset))
}
