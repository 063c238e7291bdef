package aarch64

// Which constants fit into an instruction, and how the odd ones are encoded.

import (
	"math"
	"math/bits"
)

// IsAddImmediate reports whether ADDI and its kin take v: 12 bits, which may be
// shifted left by 12.
func IsAddImmediate(v int64) bool { return v&^0xfff == 0 || v&^0xfff000 == 0 }

// IsLogicalImmediate reports whether ANDI and its kin take v at the size W or
// X. At W, v may be zero- or sign-extended.
func IsLogicalImmediate(v int64, size uint8) bool {
	_, ok := encodeLogical(v, size)
	return ok
}

// IsFloatImmediate reports whether FMOVI takes v, which zero is not.
func IsFloatImmediate(v float64) bool {
	_, ok := encodeFloat(math.Float64bits(v))
	return ok
}

// IsOffset reports whether an access of the given size takes offset in the mode Offset.
func IsOffset(offset int64, size uint8) bool {
	return isScaledOffset(offset, size) || IsUpdateOffset(offset)
}

// IsUpdateOffset reports whether a single access takes offset in the modes
// PreIndex and PostIndex.
func IsUpdateOffset(offset int64) bool { return offset >= -256 && offset < 256 }

// IsPairOffset reports whether LDP and STP of two registers of the given size take offset.
func IsPairOffset(offset int64, size uint8) bool {
	return offset&(1<<size-1) == 0 && offset>>size >= -64 && offset>>size < 64
}

func isScaledOffset(offset int64, size uint8) bool { return offset&^(0xfff<<size) == 0 }

// encodeLogical returns N:immr:imms for v, which must be a rotated run of ones
// repeated to fill the register.
func encodeLogical(v int64, size uint8) (uint32, bool) {
	x := uint64(v)
	if size == W {
		if v < math.MinInt32 || v > math.MaxUint32 {
			return 0, false
		}
		x = x<<32 | x&math.MaxUint32
	}
	if x == 0 || x == math.MaxUint64 {
		return 0, false
	}
	// Rotate a run of ones to the bottom; the zeros on top complete one period.
	rotation := bits.TrailingZeros64(x&(x+1)) & 63
	normal := bits.RotateLeft64(x, -rotation)
	ones := bits.TrailingZeros64(^normal)
	period := ones + bits.LeadingZeros64(normal)
	if bits.RotateLeft64(x, period) != x {
		return 0, false
	}
	immr, imms := -rotation&(period-1), (-2*period|(ones-1))&63
	return uint32(period>>6<<12 | immr<<6 | imms), true
}

func decodeLogical(field uint32, size uint8) int64 {
	period := 1 << max(bits.Len32(field>>12<<6|^field&63)-1, 0)
	x := uint64(1)<<(int(field)&(period-1)+1) - 1
	for ; period < 64; period *= 2 {
		x |= x << period
	}
	x = bits.RotateLeft64(x, -int(field>>6&63))
	if size == W {
		x &= math.MaxUint32
	}
	return int64(x)
}

// encodeFloat returns the sign, three bits of exponent and four of fraction.
func encodeFloat(x uint64) (uint32, bool) {
	field := uint32(x>>63<<7 | x>>48&0x7f)
	return field, decodeFloat(field) == x
}

func decodeFloat(field uint32) uint64 {
	exponentTop := uint64(0x100)
	if field&0x40 != 0 {
		exponentTop = 0xff
	}
	return uint64(field>>7)<<63 | exponentTop<<54 | uint64(field&0x3f)<<48
}

// encodeByteMask returns one bit for each byte of x, all of which are 0 or 0xff.
func encodeByteMask(x uint64) (field uint32, ok bool) {
	for i := range 8 {
		field |= uint32(x>>(8*i)&1) << i
	}
	return field, decodeByteMask(field) == x
}

func decodeByteMask(field uint32) (x uint64) {
	for i := range 8 {
		x |= uint64(field>>i&1) * 0xff << (8 * i)
	}
	return x
}
