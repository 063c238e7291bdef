package aarch64

// The decoder reads a word's fields as a row says, and believes the result if
// the encoder gives the word back. So it needs to know no reserved values.

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"

	"github.com/cmodelgen/cmodel/isa"
)

// candidates lists, for each top byte of a word, the rows that may match it.
var candidates = sync.OnceValue(func() *[256][]candidate {
	var index [256][]candidate
	for op := isa.FirstOp; op < opCount; op++ {
		r := &table[op]
		fixed := ^r.variableBits()
		for top := range index {
			if (uint32(top)<<24^r.bits)&fixed>>24 == 0 {
				index[top] = append(index[top], candidate{op, fixed})
			}
		}
	}
	for _, list := range index { // The most specific row wins: MOV is an ORR too.
		slices.SortStableFunc(list, func(a, b candidate) int {
			return bits.OnesCount32(b.fixed) - bits.OnesCount32(a.fixed)
		})
	}
	return &index
})

type candidate struct {
	op    isa.Op
	fixed uint32
}

func (r *row) variableBits() (mask uint32) {
	for _, choice := range sizings[r.size] {
		mask |= choice.bits
	}
	for _, arg := range r.args {
		info := &operands[arg]
		mask |= info.mask | (1<<info.bits-1)<<info.pos
		if info.bank != noBank {
			mask |= 31 << info.pos
		}
		switch arg {
		case laneIn, laneOut:
			mask |= laneBits
		case label:
			mask |= distanceBits(r.reloc)
		}
	}
	return mask
}

func distanceBits(reloc isa.Reloc) uint32 {
	var word [instSize]byte
	Relocs[reloc].Field.Put(word[:], binary.LittleEndian, -1)
	return binary.LittleEndian.Uint32(word[:])
}

func decode(code []byte) (isa.Inst, int) {
	if len(code) < instSize {
		return isa.Inst{}, 0
	}
	word := binary.LittleEndian.Uint32(code)
	for _, c := range candidates()[word>>24] {
		r := &table[c.op]
		if (word^r.bits)&c.fixed != 0 {
			continue
		}
		choices := sizings[r.size]
		if choices == nil {
			choices = []sizeChoice{{}}
		}
		for _, choice := range choices {
			in := isa.Inst{Op: c.op, Mode: [2]uint8{choice.size, choice.source}}
			decodeOperands(&in, word)
			if again, ok := encodeWord(&in); ok && again == word {
				return in, instSize
			}
		}
	}
	return isa.Inst{}, 0
}

func decodeOperands(in *isa.Inst, word uint32) {
	next := 0
	for _, arg := range table[in.Op].args {
		if info := &operands[arg]; info.bank != noBank {
			in.R[next] = decodeReg(word, info.pos, info.bank)
			next++
		}
		if arg > lastPlainRegister {
			decodeOperand(in, arg, word)
		}
	}
}

func decodeReg(word uint32, pos uint8, b bank) isa.Reg {
	n := isa.Reg(word >> pos & 31)
	switch {
	case b == vectors || b == eitherBank && word&vectorBit != 0:
		return V0 + n
	case n < 31:
		return X0 + n
	case b == withSP:
		return SP
	}
	return ZR
}

// signed returns the given bits of word, sign-extended.
func signed(word uint32, pos, bits uint8) int64 {
	return int64(int32(word<<(32-pos-bits)) >> (32 - bits))
}

func decodeOperand(in *isa.Inst, arg operand, word uint32) {
	field := word >> operands[arg].pos & (1<<operands[arg].bits - 1)
	switch arg {
	case address:
		decodeAddress(in, word)
	case pairAddress:
		in.Mode[1] = uint8(slices.Index(pairModeBits[:], word&(3<<23)))
		in.Imm = signed(word, 15, 7) << in.Mode[0]
	case label:
		in.Imm = decodeDistance(in.Op, word)
	case addImm:
		in.Imm = int64(field) << (word >> 22 & 1 * 12)
	case wideImm:
		in.Imm, in.Imm2 = int64(field), int32(word>>21&3*16)
	case shiftArith, shiftLogic:
		in.Imm, in.Mode[1] = int64(field), uint8(word>>22&3)
	case extension:
		in.Imm, in.Mode[1] = int64(field), uint8(word>>13&7)
	case logicImm:
		in.Imm = decodeLogical(field, in.Mode[0])
	case immr, lsb, imm5, imm16, barrier, prefetchKind, systemRegister, byteIndex:
		in.Imm = int64(field)
	case imms, nzcv:
		in.Imm2 = int32(field)
	case cond, condSuffix:
		in.Cond = uint8(field)
	case bitNumber:
		in.Imm2 = int32(word>>31<<5 | field)
	case floatImm:
		in.Imm = int64(decodeFloat(field))
	case byteImm:
		in.Imm = int64(word>>16&7<<5 | field)
	case maskImm:
		in.Imm = int64(decodeByteMask(word>>16&7<<5 | field))
	case laneOut, laneIn:
		in.Imm = int64(word & laneBits >> (17 + in.Mode[0]&element))
	case leftShift:
		in.Imm = int64(field) - laneWidth(in)
	case rightShift:
		in.Imm = 2*laneWidth(in) - int64(field)
	case lane2In:
		in.Imm2 = int32(word >> 11 & 15 >> in.Mode[0])
	}
}

func decodeDistance(op isa.Op, word uint32) int64 {
	field := &Relocs[table[op].reloc].Field
	if op == ADR || op == ADRP {
		return (signed(word, 5, 19)<<2 | int64(word>>29&3)) << field.Shift
	}
	return signed(word, field.Pos, field.Bits) << field.Shift
}

func decodeAddress(in *isa.Inst, word uint32) {
	switch {
	case word&unsignedBit != 0:
		in.Imm = int64(word>>10&0xfff) << in.Mode[0]
	case word&indexedBits == indexedBits:
		in.Mode[1] = uint8(slices.Index(modeBits[:], word&(indexedBits|7<<13)))
		in.R[2] = decodeReg(word, posM, withZR)
		if word&scaledIndexBit != 0 {
			in.Imm = int64(in.Mode[0])
		}
	default:
		in.Mode[1] = uint8(slices.Index(modeBits[:], word&(3<<10)))
		in.Imm = signed(word, 12, 9)
	}
}
