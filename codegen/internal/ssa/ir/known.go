package ir

// This file works out which bits of a value may be set.

import "math/bits"

// knownDepth bounds how far the analyses below look behind a value.
const knownDepth = 4

// PossibleBits returns the bits that may be set in v, an integer of at most 64 bits.
func (f *Func) PossibleBits(v Value) uint64 { return f.possibleBits(v, knownDepth) }

func (f *Func) possibleBits(v Value, depth int) uint64 {
	in := &f.Insts[v]
	width := in.Type.Bits()
	all := Mask(width)
	if in.Op == Const {
		return in.Uint()
	}
	if depth--; depth < 0 {
		return all
	}
	switch in.Op {
	case ZExt:
		return f.possibleBits(in.A, depth)
	case AnyExt:
		return f.possibleBits(in.A, depth) | all&^Mask(f.Insts[in.A].Type.Bits())
	case SExt:
		return uint64(SignExtend(int64(f.possibleBits(in.A, depth)), f.Insts[in.A].Type.Bits())) & all
	case Trunc:
		if f.Insts[in.A].Type.Bits() <= 64 {
			return f.possibleBits(in.A, depth) & all
		}
	case And:
		return f.possibleBits(in.A, depth) & f.possibleBits(in.B, depth)
	case Or, Xor:
		return f.possibleBits(in.A, depth) | f.possibleBits(in.B, depth)
	case Select:
		return f.possibleBits(in.B, depth) | f.possibleBits(in.C, depth)
	case Add:
		either := f.possibleBits(in.A, depth) | f.possibleBits(in.B, depth)
		return Mask(bits.Len64(either)+1) &^ Mask(bits.TrailingZeros64(either)) & all
	case UMin, URem:
		return Mask(bits.Len64(f.possibleBits(in.B, depth)))
	case UDiv:
		return Mask(bits.Len64(f.possibleBits(in.A, depth)))
	case PopCount:
		return Mask(bits.Len(uint(width)))
	case Shl, LShr:
		count := &f.Insts[in.B]
		if count.Op != Const || count.Uint() >= uint64(width) {
			break
		}
		if in.Op == Shl {
			return f.possibleBits(in.A, depth) << count.Uint() & all
		}
		return f.possibleBits(in.A, depth) >> count.Uint()
	}
	return all
}

// SignedWidth returns a number of bits that is enough to hold v, an integer of
// at most 64 bits, as a signed number.
func (f *Func) SignedWidth(v Value) int {
	in := &f.Insts[v]
	width := in.Type.Bits()
	switch in.Op {
	case Const:
		return bits.Len64(uint64(in.Int()^in.Int()>>63)) + 1
	case SExt:
		return f.Insts[in.A].Type.Bits()
	case AShr:
		if count := &f.Insts[in.B]; count.Op == Const && count.Uint() < uint64(width) {
			return width - int(count.Uint())
		}
	}
	return min(bits.Len64(f.PossibleBits(v))+1, width)
}
