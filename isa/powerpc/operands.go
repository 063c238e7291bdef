package powerpc

// The kinds of operand that rows are made of, named after the manual's fields.

import (
	"math/bits"
	"strconv"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/internal/word"
)

const posT, posA, posB, posC = 21, 16, 11, 6

var (
	rt          = word.Operand{Pos: posT, Bits: 5, First: R0, Role: isa.Def}
	rtEarly     = word.Operand{Pos: posT, Bits: 5, First: R0, Role: isa.Def | isa.Early}
	rs          = word.Operand{Pos: posT, Bits: 5, First: R0, Role: isa.Use}
	rsTwice     = word.Operand{Pos: posT, Bits: 5, First: R0, Role: isa.Use, Again: posB}
	ra          = word.Operand{Pos: posA, Bits: 5, First: R0, Role: isa.Use}
	raOut       = word.Operand{Pos: posA, Bits: 5, First: R0, Role: isa.Def}
	raKept      = word.Operand{Pos: posA, Bits: 5, First: R0, Role: isa.UseDef}
	raNot0      = word.Operand{Pos: posA, Bits: 5, First: R0, Role: isa.Use, Never0: true}
	raOr0       = word.Operand{Pos: posA, Bits: 5, First: R0, Role: isa.Use, ZeroIsNone: true}
	raUpdated   = word.Operand{Pos: posA, Bits: 5, First: R0, Role: isa.UseDef, Never0: true}
	base        = word.Operand{Pos: posA, Bits: 5, First: R0, Role: isa.Use, ZeroIsNone: true, InParens: true}
	baseUpdated = word.Operand{Pos: posA, Bits: 5, First: R0, Role: isa.UseDef, Never0: true, InParens: true}
	rb          = word.Operand{Pos: posB, Bits: 5, First: R0, Role: isa.Use}

	frt = word.Operand{Pos: posT, Bits: 5, First: F0, Role: isa.Def}
	frs = word.Operand{Pos: posT, Bits: 5, First: F0, Role: isa.Use}
	fra = word.Operand{Pos: posA, Bits: 5, First: F0, Role: isa.Use}
	frb = word.Operand{Pos: posB, Bits: 5, First: F0, Role: isa.Use}
	frc = word.Operand{Pos: posC, Bits: 5, First: F0, Role: isa.Use}

	si    = word.Operand{Bits: 16, Signed: true, TakesTarget: true, FieldAt: 2}
	ui    = word.Operand{Bits: 16, TakesTarget: true, FieldAt: 2}
	far   = word.Operand{Pos: 2, Bits: 24, Shift: 2, Signed: true, TakesTarget: true, Distance: true}
	near  = word.Operand{Pos: 2, Bits: 14, Shift: 2, Signed: true, TakesTarget: true, Distance: true}
	shift = word.Operand{Pos: posB, Bits: 5}
	mask  = word.Operand{
		Slot: word.Imm2, Codec: &word.Codec{Mask: 0x7fe, Pack: packMask, Unpack: unpackMask, Print: printMask},
	}
	record = word.Operand{Slot: word.Mode1, Bits: 1, InName: []string{"", "."}}

	fieldOut   = word.Operand{Slot: word.Mode0, Pos: posT + 2, Bits: 3}
	fieldIn    = word.Operand{Slot: word.Mode0, Pos: posA + 2, Bits: 3}
	fieldMask  = word.Operand{Pos: 12, Bits: 8}
	statusMask = word.Operand{Pos: 17, Bits: 8}
	bitOut     = word.Operand{Slot: word.Mode0, Pos: posT, Bits: 5}
	bitA       = word.Operand{Slot: word.Mode1, Pos: posA, Bits: 5}
	bitB       = word.Operand{Slot: word.Cond, Pos: posB, Bits: 5}
	condition  = word.Operand{
		Slot:   word.Cond,
		Codec:  &word.Codec{Mask: 1<<posIfSet | 3<<posA, Pack: packCondition, Unpack: unpackCondition},
		InName: []string{LT: "lt", GE: "ge", GT: "gt", LE: "le", EQ: "eq", NE: "ne", UN: "un", NU: "nu"},
	}
)

// posIfSet is the bit of a branch that says whether it wants its condition bit set.
const posIfSet = 24

func packCondition(cond int64) (uint32, bool) {
	return uint32(cond>>1)<<posA | uint32(^cond&1)<<posIfSet, cond <= int64(NU)
}

func unpackCondition(w uint32) int64 { return int64(w>>posA&3<<1 | ^w>>posIfSet&1) }

// IsMask reports whether a rotate can apply m: one run of ones, which may wrap
// around from the lowest bit to the highest.
func IsMask(m uint32) bool {
	return m != 0 && bits.OnesCount32(m^bits.RotateLeft32(m, 1)) <= 2
}

// maskBounds returns the first and last bit of a mask's run, counted from the top.
func maskBounds(m uint32) (begin, end int) {
	if m&1 != 0 && m>>31 != 0 && ^m != 0 {
		return 32 - bits.TrailingZeros32(^m), bits.LeadingZeros32(^m) - 1
	}
	return bits.LeadingZeros32(m), 31 - bits.TrailingZeros32(m)
}

func packMask(m int64) (uint32, bool) {
	begin, end := maskBounds(uint32(m))
	return uint32(begin<<posC | end<<1), IsMask(uint32(m))
}

func unpackMask(w uint32) int64 {
	begin, end := w>>posC&31, w>>1&31
	fromBegin, toEnd := ^uint32(0)>>begin, ^uint32(0)<<(31-end)
	if begin > end {
		return int64(int32(fromBegin | toEnd))
	}
	return int64(int32(fromBegin & toEnd))
}

func printMask(dst []byte, m int64) []byte {
	begin, end := maskBounds(uint32(m))
	return strconv.AppendInt(append(strconv.AppendInt(dst, int64(begin), 10), ','), int64(end), 10)
}
