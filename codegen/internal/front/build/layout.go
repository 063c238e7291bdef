package build

// This file reads data layout strings.

import (
	"math/bits"
	"strconv"
	"strings"
)

// alignment is in bytes. Objects of their own get the preferred one.
type alignment struct{ abi, preferred uint32 }

// layout is what an LLVM data layout string says.
type layout struct {
	bigEndian             bool
	pointerBits           int
	pointer, aggregate    alignment
	ints, floats, vectors map[int]alignment
}

func parseLayout(text string) layout {
	l := layout{
		pointerBits: 64, pointer: alignment{8, 8}, aggregate: alignment{1, 8},
		ints:    map[int]alignment{1: {1, 1}, 8: {1, 1}, 16: {2, 2}, 32: {4, 4}, 64: {4, 8}},
		floats:  map[int]alignment{},
		vectors: map[int]alignment{},
	}
	for spec := range strings.SplitSeq(text, "-") {
		if spec != "" && !l.set(spec[0], strings.Split(spec[1:], ":")) {
			Fail("cannot understand %q in the data layout", spec)
		}
	}
	return l
}

func (l *layout) set(letter byte, fields []string) (ok bool) {
	size, err := strconv.Atoi(fields[0])
	switch letter {
	case 'e', 'E':
		l.bigEndian = letter == 'E'
		return true
	case 'p':
		if size != 0 {
			return true
		}
		if len(fields) < 3 {
			return false
		}
		l.pointerBits, _ = strconv.Atoi(fields[1])
		l.pointer, ok = parseAlignment(fields[2:])
		return ok && (l.pointerBits == 16 || l.pointerBits == 32 || l.pointerBits == 64)
	case 'a':
		l.aggregate, ok = parseAlignment(fields[1:])
		return ok
	case 'i':
		l.ints[size], ok = parseAlignment(fields[1:])
	case 'f':
		l.floats[size], ok = parseAlignment(fields[1:])
	case 'v':
		l.vectors[size], ok = parseAlignment(fields[1:])
	default:
		// These say nothing about the size or place of data.
		return strings.IndexByte("mnsSFPGA", letter) >= 0
	}
	return ok && err == nil
}

func parseAlignment(fields []string) (a alignment, ok bool) {
	for i, field := range fields[:min(len(fields), 2)] {
		n, err := strconv.ParseUint(field, 10, 16)
		if err != nil || n%8 != 0 || n&(n-1) != 0 {
			return a, false
		}
		a.preferred = max(uint32(n/8), a.abi, 1)
		if i == 0 {
			a.abi = a.preferred
		}
	}
	return a, len(fields) > 0
}

// intAlignment is that of the narrowest listed integer that holds width bits,
// or else of the widest.
func (l *layout) intAlignment(width int) alignment {
	widest, fitting := 0, 0
	for listed := range l.ints {
		widest = max(widest, listed)
		if listed >= width && (fitting == 0 || listed < fitting) {
			fitting = listed
		}
	}
	if fitting == 0 {
		return l.ints[widest]
	}
	return l.ints[fitting]
}

// listedOrNatural is the alignment of a float or a vector.
func listedOrNatural(listed map[int]alignment, width int) alignment {
	if a, ok := listed[width]; ok {
		return a
	}
	natural := uint32(1) << bits.Len(uint((width+7)/8-1))
	return alignment{natural, natural}
}
