package sitetab

// A link reads hundreds of thousands of sites and fields, nearly all of which have only small numbers.

import (
	"math"
	"math/bits"

	"github.com/cmodelgen/cmodel/isa"
)

// window is the bytes from an entry on, with a size that spares each read its check.
type window [256]byte

// tooLong stands for a number of more than two bytes. No position or pointer can be so large.
const tooLong = math.MaxUint32

func (w *window) unsigned(at uint8) (n uint32, next uint8) {
	switch low, high := w[at], w[at+1]; {
	case low < 0x80:
		return uint32(low), at + 1
	case high < 0x80:
		return uint32(low&0x7f) | uint32(high)<<7, at + 2
	}
	return tooLong, 0
}

func (w *window) signed(at uint8) (n int64, next uint8) {
	switch low, high := w[at], w[at+1]; {
	case low < 0x80:
		return int64(int8(low<<1) >> 1), at + 1
	case high < 0x80:
		return int64(low&0x7f) | int64(int8(high<<1))<<6, at + 2
	}
	return 2 * tooLong, 0
}

// readQuickly reads a sound site or field that has small numbers, and reports whether the next entry was one.
func (rec *Record) readQuickly(e *Entry) bool {
	const longestReference = 64
	body := rec.body.Bytes
	if cap(body) < len(window{}) {
		return false
	}
	w, at := (*window)(body[:cap(body)]), uint8(1)
	switch e.Kind = Kind(w[0]); {
	case e.Kind == Site && w[4] <= longestReference:
		at = 5 + w[4]
		e.Ladder, e.Rung, e.LoopDepth, e.Reference = w[1], w[2], w[3], w[5:at]
		e.Parts, e.Pinned, e.At = w[at], w[at+1], 0
		at += 2
		var position, step int64
		for parts := e.Parts; parts != 0; parts &= parts - 1 {
			step, at = w.signed(at)
			if position += step; uint64(position) > uint64(rec.Length) {
				return false
			}
			e.PartAt[bits.TrailingZeros8(parts)%isa.MaxParts] = uint32(position)
		}
	case e.Kind == Field:
		var kind uint32
		e.At, at = w.unsigned(at)
		kind, at = w.unsigned(at)
		e.Bias, at = w.signed(at)
		if e.Reloc = isa.Reloc(kind); e.At|kind == tooLong || e.At > rec.Length || at == 0 {
			return false
		}
	default:
		return false
	}
	e.Target.Pointer, at = w.unsigned(at)
	e.Target.Offset, at = w.signed(at)
	if e.Target.Pointer >= rec.Pointers || at == 0 || int(at) > len(body) {
		return false
	}
	rec.body.Bytes = body[at:]
	return true
}
