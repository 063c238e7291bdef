package asmout

// This file remembers encodings. Most instructions have occurred a little earlier, with the same operands.

import "github.com/cmodelgen/cmodel/isa"

// instKey has all of an instruction that decides its bytes.
type instKey struct{ head, lowRegs, highRegs, imm, rest uint64 }

type recentEncoding struct {
	instKey
	bytes         [16]byte
	length, field uint8
}

const recentBits = 9

type recentEncodings [1 << recentBits]recentEncoding

// encode is [isa.CPU.Encode].
func (r *recentEncodings) encode(cpu *isa.CPU, dst []byte, in *isa.Inst) (out []byte, field int, err error) {
	const golden = 0x9e3779b97f4a7c15
	head := uint64(in.Op) | uint64(in.Flags)<<16 | uint64(in.Cond)<<24 |
		uint64(in.Mode[0])<<32 | uint64(in.Mode[1])<<40 | uint64(in.Reloc)<<48
	low, high := uint64(in.R[0])|uint64(in.R[1])<<32, uint64(in.R[2])|uint64(in.R[3])<<32
	imm, rest := uint64(in.Imm), uint64(uint32(in.Imm2))|uint64(in.Target.Kind())<<32
	known := &r[((head^low<<8^high<<16)*golden+imm+rest<<20)*golden>>(64-recentBits)]
	start := len(dst)
	if known.head == head && known.lowRegs == low && known.highRegs == high && known.imm == imm && known.rest == rest &&
		known.length > 0 && cap(dst)-start >= len(known.bytes) {
		*(*[16]byte)(dst[start : start+16]) = known.bytes
		return dst[:start+int(known.length)], int(known.field), nil
	}
	out, field, err = cpu.Encode(dst, in)
	if length := len(out) - start; err == nil && length <= len(known.bytes) && cap(out)-start >= len(known.bytes) {
		known.instKey, known.bytes = instKey{head, low, high, imm, rest}, [16]byte(out[start:start+16])
		known.length, known.field = uint8(length), uint8(field)
	}
	return out, field, err
}
