package aarch64

import (
	"encoding/binary"
	"fmt"

	"github.com/cmodelgen/cmodel/isa"
)

const instSize = 4

func encode(dst []byte, in *isa.Inst) ([]byte, int, error) {
	if in.Op < isa.FirstOp || in.Op >= opCount {
		return dst, 0, fmt.Errorf("opcode %d is no AArch64 instruction", in.Op)
	}
	word, ok := encodeWord(in)
	if !ok {
		return dst, 0, fmt.Errorf("%s cannot take registers %v, modes %v and immediates %d and %d",
			table[in.Op].name, in.R, in.Mode, in.Imm, in.Imm2)
	}
	return binary.LittleEndian.AppendUint32(dst, word), 0, nil
}

func encodeWord(in *isa.Inst) (uint32, bool) {
	r := &table[in.Op]
	word, ok := encodeSize(in, r.size)
	word |= r.bits
	next := 0
	for _, arg := range r.args {
		if arg == 0 {
			break
		}
		if info := &operands[arg]; info.bank != noBank {
			number, named := encodeReg(in, next, info.bank)
			word, ok = word|number<<info.pos, ok && named
			next++
		}
		if arg > lastPlainRegister {
			field, fits := encodeOperand(in, arg)
			word, ok = word|field, ok && fits
		}
	}
	return word, ok
}

func encodeSize(in *isa.Inst, s sizing) (uint32, bool) {
	for _, choice := range sizings[s] {
		if choice.size != in.Mode[0] || s >= firstConversion && choice.source != in.Mode[1] {
			continue
		}
		switch {
		case s != sizeAccess && s != sizePair:
			return choice.bits, true
		case isVector(in.R[0]):
			return choice.bits | vectorBit, true
		case s == sizePair:
			return pairSize(choice), choice.size != Q
		}
		return choice.bits, choice.size != Q
	}
	return 0, s == unsized
}

// pairSize gives the size bits of a pair of general registers, which skip the
// value that stands for LDPSW.
func pairSize(choice sizeChoice) uint32 { return choice.bits << 1 }

func encodeReg(in *isa.Inst, index int, b bank) (uint32, bool) {
	r := in.R[index]
	switch {
	case b == vectors || b == eitherBank && isVector(in.R[0]):
		return uint32(r-V0) & 31, isVector(r)
	case isGeneral(r):
		return uint32(r - X0), true
	case b == withSP:
		return 31, r == SP
	}
	return 31, r == ZR
}

// number places an unsigned value in the plain field of an operand.
func number(arg operand, v int64) (uint32, bool) {
	info := &operands[arg]
	return uint32(v) << info.pos, uint64(v)>>info.bits == 0
}

// bitPosition is number for a value that counts bits of the operand size.
func bitPosition(in *isa.Inst, arg operand, v int64) (uint32, bool) {
	field, ok := number(arg, v)
	return field, ok && v < 8<<in.Mode[0]
}

func encodeOperand(in *isa.Inst, arg operand) (uint32, bool) {
	switch arg {
	case address:
		return encodeAddress(in)
	case pairAddress:
		return encodePairAddress(in)
	case label:
		return encodeDistance(in)
	case addImm:
		return encodeAddImmediate(in)
	case wideImm:
		return encodeWideImmediate(in)
	case shiftArith, shiftLogic:
		field, ok := bitPosition(in, arg, in.Imm)
		return field | uint32(in.Mode[1])<<22, ok && (in.Mode[1] < ROR || in.Mode[1] == ROR && arg == shiftLogic)
	case extension:
		return uint32(in.Imm)<<10 | uint32(in.Mode[1])<<13, uint64(in.Imm) <= 4 && in.Mode[1] <= SXTX
	case logicImm:
		field, ok := encodeLogical(in.Imm, in.Mode[0])
		return field << operands[arg].pos, ok
	case immr, lsb:
		return bitPosition(in, arg, in.Imm)
	case imms:
		return bitPosition(in, arg, int64(in.Imm2))
	case nzcv:
		return number(arg, int64(in.Imm2))
	case cond, condSuffix:
		return uint32(in.Cond) << operands[arg].pos, in.Cond <= AL
	case bitNumber:
		return uint32(in.Imm2&31)<<19 | uint32(in.Imm2>>5)<<31, uint32(in.Imm2) < 64
	case imm5, imm16, barrier, prefetchKind, systemRegister:
		return number(arg, in.Imm)
	case floatImm:
		field, ok := encodeFloat(uint64(in.Imm))
		return field << operands[arg].pos, ok
	case byteImm:
		return splitByte(uint32(in.Imm)), uint64(in.Imm) <= 0xff
	case maskImm:
		field, ok := encodeByteMask(uint64(in.Imm))
		return splitByte(field), ok
	case vnTwice:
		return uint32(in.R[1]-V0) & 31 << posM, true
	case laneOut, laneIn:
		size := in.Mode[0] & element
		return uint32(in.Imm) << (17 + size), uint64(in.Imm) < 16>>size
	case lane2In:
		return uint32(in.Imm2) << (11 + in.Mode[0]), uint32(in.Imm2) < 16>>in.Mode[0]
	case leftShift:
		return uint32(laneWidth(in)+in.Imm) << 16, in.Imm >= 0 && in.Imm < laneWidth(in)
	case rightShift:
		return uint32(2*laneWidth(in)-in.Imm) << 16, in.Imm > 0 && in.Imm <= laneWidth(in)
	case byteIndex:
		field, ok := number(arg, in.Imm)
		return field, ok && (in.Imm < 8 || in.Mode[0] == V16B)
	case baseOnly:
		return 0, in.Imm == 0 || in.Op == PRFM
	}
	return 0, true
}

func laneWidth(in *isa.Inst) int64 { return 8 << (in.Mode[0] & element) }

func splitByte(b uint32) uint32 { return b>>5<<16 | b&31<<5 }

func encodeAddImmediate(in *isa.Inst) (uint32, bool) {
	const shifted = 1 << 22
	switch {
	case in.Target != 0 && in.Reloc == RelTPHi12:
		return shifted, true
	case in.Target != 0:
		return 0, true
	case in.Imm > 0xfff:
		return uint32(in.Imm>>12)<<10 | shifted, IsAddImmediate(in.Imm)
	}
	return number(addImm, in.Imm)
}

func encodeWideImmediate(in *isa.Inst) (uint32, bool) {
	value, shift := in.Imm, uint32(in.Imm2)
	if in.Target != 0 {
		reloc := Relocs.Lookup(in.Reloc)
		if reloc == nil {
			return 0, false
		}
		value, shift = 0, uint32(reloc.Field.Shift)
	}
	field, ok := number(wideImm, value)
	return field | shift/16<<21, ok && shift%16 == 0 && shift < 8<<in.Mode[0]
}

func encodeDistance(in *isa.Inst) (uint32, bool) {
	if in.Target != 0 {
		return 0, true
	}
	field := &Relocs[table[in.Op].reloc].Field
	var word [instSize]byte
	field.Put(word[:], binary.LittleEndian, in.Imm)
	return binary.LittleEndian.Uint32(word[:]), field.Fits(in.Imm) && in.Imm&(1<<field.Shift-1) == 0
}

// The bits that pick an addressing mode: for one register, and for a pair.
var (
	modeBits = [...]uint32{
		PreIndex: 3 << 10, PostIndex: 1 << 10, Index: indexedBits | 3<<13, IndexUXTW: indexedBits | 2<<13,
		IndexSXTW: indexedBits | 6<<13,
	}
	pairModeBits = [...]uint32{Offset: 2 << 23, PreIndex: 3 << 23, PostIndex: 1 << 23}
)

const scaledIndexBit = 1 << 12

func encodeAddress(in *isa.Inst) (uint32, bool) {
	size, mode := in.Mode[0], in.Mode[1]
	switch {
	case in.Target != 0:
		return unsignedBit, mode == Offset
	case mode == Offset && isScaledOffset(in.Imm, size):
		return unsignedBit | uint32(in.Imm>>size)<<10, true
	case mode <= PostIndex:
		return modeBits[mode] | uint32(in.Imm&0x1ff)<<12, IsUpdateOffset(in.Imm)
	case mode > IndexSXTW:
		return 0, false
	}
	index, ok := encodeReg(in, 2, withZR)
	word := modeBits[mode] | index<<posM
	if in.Imm != 0 {
		word |= scaledIndexBit
	}
	return word, ok && (in.Imm == 0 || in.Imm == int64(size))
}

func encodePairAddress(in *isa.Inst) (uint32, bool) {
	size, mode := in.Mode[0], in.Mode[1]
	if mode > PostIndex || in.Target != 0 {
		return 0, false
	}
	return pairModeBits[mode] | uint32(in.Imm>>size&0x7f)<<15, IsPairOffset(in.Imm, size)
}
