package x86

// This file multiplies the lanes that SSE2 has no one instruction for.

import (
	"math"
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/x86"
)

// multiplyLongs shifts for a factor beside a power of two, and else multiplies the
// even lanes and the odd ones apart.
func (b *Backend) multiplyLongs(first, second ir.Value) isa.Reg {
	x, factor := b.vector(first), b.Splatted(second)
	if n, isConst := b.F.IntValue(factor); isConst && n > 2 {
		for near, op := range [...]isa.Op{x86.PADDD, x86.PSUBD} {
			if power := uint64(n - 1 + 2*int64(near)); bits.OnesCount64(power) == 1 {
				return b.lanes(op, b.shifted(x86.PSLLD, x, int64(bits.TrailingZeros64(power))), x)
			}
		}
	}
	y := b.vector(second)
	oddFactors := y
	if factor == 0 || slices.ContainsFunc(b.F.Args(b.Inst(second)), func(v ir.Value) bool { return v != factor }) {
		oddFactors = b.longs(y, 1, 1, 3, 3)
	}
	odd := b.lanes(x86.PMULUDQ, b.longs(x, 1, 1, 3, 3), oddFactors)
	even := b.lanes(x86.PMULUDQ, x, y)
	return b.lanes(x86.PUNPCKLDQ, b.longs(even, 0, 2, 0, 0), b.longs(odd, 0, 2, 0, 0))
}

// multiplyWords gives four whole products of 16-bit lanes.
func (b *Backend) multiplyWords(in *ir.Inst) isa.Reg {
	first, second, unpack := in.A, in.B, x86.PUNPCKLWD
	if x, y := b.upperHalfOf(first), b.upperHalfOf(second); x != 0 && y != 0 {
		first, second, unpack = x, y, x86.PUNPCKHWD
	}
	x, y := b.vector(first), b.vector(second)
	high := b.lanes(pick(in.Op == ir.SMulWide, x86.PMULHW, x86.PMULHUW), x, y)
	return b.lanes(unpack, b.lanes(x86.PMULLW, x, y), high)
}

// multiplyQuads sums the products of the halves of 64-bit lanes, but for upper halves that are zero.
func (b *Backend) multiplyQuads(first, second ir.Value) isa.Reg {
	x, wholeX := b.lowerHalves(first)
	y, wholeY := b.lowerHalves(second)
	var cross isa.Reg
	if wholeX {
		cross = b.lanes(x86.PMULUDQ, b.longs(x, 1, 1, 3, 3), y)
	}
	if wholeY {
		other := b.lanes(x86.PMULUDQ, b.longs(y, 1, 1, 3, 3), x)
		if wholeX {
			other = b.lanes(x86.PADDQ, other, cross)
		}
		cross = other
	}
	low := b.lanes(x86.PMULUDQ, x, y)
	if cross == 0 {
		return low
	}
	return b.lanes(x86.PADDQ, low, b.shifted(x86.PSLLQ, cross, 32))
}

// lowerHalves returns a register with the lower halves of the 64-bit lanes of v, and whether the upper ones count too.
func (b *Backend) lowerHalves(v ir.Value) (r isa.Reg, whole bool) {
	const depth, upperBytes = 4, 0xf0f0
	if b.bytesThatAre(0, v, depth)&upperBytes != upperBytes {
		return b.vector(v), true
	}
	if cast := b.Free(v, ir.Bitcast); cast != nil && b.Type(cast.A) == ir.Vector(ir.I32, 4) {
		v = cast.A
	}
	if in := b.Free(v, ir.Shuffle); in != nil && in.Type.Elem() == ir.I32 {
		p := shufflePicks(b.F, in)
		var picked uint32
		for i, from := range p {
			if upperBytes>>i&1 != 0 {
				p[i] = unused
			} else if from != unused {
				picked |= 1 << from
			}
		}
		if source := b.F.Args(in)[0]; picked != 0 && picked <= math.MaxUint16 {
			return b.shuffle(p, b.unmasked(source, uint16(picked)), 0), false
		}
	}
	return b.vector(b.unmasked(v, ^uint16(upperBytes))), false
}

// unmasked returns a vector that agrees with v in the given bytes.
func (b *Backend) unmasked(v ir.Value, wanted uint16) ir.Value {
	if in := b.Inst(v); in.Op == ir.And && b.bytesThatAre(math.MaxUint8, in.B, 0)&wanted == wanted {
		return in.A
	}
	return v
}

// bytesThatAre returns a bit for each byte of the vector v that is known to be x. Only zeros are sought in depth.
func (b *Backend) bytesThatAre(x byte, v ir.Value, depth int) (known uint16) {
	in := b.Inst(v)
	size := in.Type.Elem().Bytes()
	switch {
	case in.Op == ir.BuildVector:
		for i, lane := range b.F.Args(in) {
			for k := 0; k < size && b.Inst(lane).Op == ir.Const; k++ {
				if byte(b.Inst(lane).Uint()>>(8*k)) == x {
					known |= 1 << (i*size + k)
				}
			}
		}
	case depth == 0 || !in.Type.IsVector():
	case in.Op == ir.Bitcast:
		return b.bytesThatAre(x, in.A, depth-1)
	case in.Op == ir.And:
		return b.bytesThatAre(x, in.A, depth-1) | b.bytesThatAre(x, in.B, depth-1)
	case in.Op == ir.Shuffle:
		args := b.F.Args(in)
		sources := uint32(b.bytesThatAre(x, args[0], depth-1)) | uint32(b.bytesThatAre(x, args[1], depth-1))<<16
		for i, from := range shufflePicks(b.F, in) {
			if from != unused {
				known |= uint16(sources>>from&1) << i
			}
		}
	case in.Op == ir.ZExt, in.Op == ir.LShr:
		cleared := int64(4 * size)
		if in.Op == ir.LShr {
			cleared = 0
			if count, ok := b.F.IntValue(b.Splatted(in.B)); ok && count < int64(8*size) {
				cleared = count
			}
		}
		for i := range in.Type.Bytes() {
			if int64(8*(size-i%size)) <= cleared {
				known |= 1 << i
			}
		}
	}
	return known
}
