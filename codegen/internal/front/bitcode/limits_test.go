package bitcode

// These files are written bit by bit, since no text of a sensible size stands for them.

import (
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cmodelgen/cmodel/internal/object/bcfile"
)

type writer struct {
	data      []byte
	at, width int
}

func (w *writer) bits(x uint64, width int) {
	for i := range width {
		if w.at%8 == 0 {
			w.data = append(w.data, 0)
		}
		w.data[w.at/8] |= byte(x>>i&1) << (w.at % 8)
		w.at++
	}
}

func (w *writer) vbr(x uint64, width int) {
	more := uint64(1) << (width - 1)
	for ; x >= more; x /= more {
		w.bits(x%more|more, width)
	}
	w.bits(x, width)
}

func (w *writer) align() { w.bits(0, -w.at&31) }

func (w *writer) block(id uint64, contents func()) {
	const width = 4
	outer := w.width
	w.bits(enterBlock, outer)
	w.vbr(id, 8)
	w.vbr(width, 4)
	w.align()
	w.bits(0, 32)
	start := len(w.data)
	w.width = width
	contents()
	w.bits(endBlock, width)
	w.align()
	w.width = outer
	binary.LittleEndian.PutUint32(w.data[start-4:], uint32(len(w.data)-start)/4)
}

func (w *writer) record(code uint64, operands ...uint64) {
	w.bits(unabbreviatedRecord, w.width)
	w.vbr(code, 6)
	w.vbr(uint64(len(operands)), 6)
	for _, x := range operands {
		w.vbr(x, 6)
	}
}

// written returns a file with the given modules, whose globals have no names.
func written(modules ...func(w *writer)) []byte {
	w := &writer{data: []byte(bcfile.Magic), at: 32, width: 2}
	for _, module := range modules {
		w.block(moduleBlock, func() { module(w) })
	}
	w.block(stringTableBlock, func() {})
	return w.data
}

// variable declares value 0, whose initialiser is another value.
func (w *writer) variable(typ, initializer uint64) {
	w.record(moduleVariable, 0, 0, typ, 2, initializer+1, 0, 0, 0)
}

// doublingSums has a constant that is the sum of two equal ones, each of which is such a sum.
func doublingSums(depth uint64) []byte {
	return written(func(w *writer) {
		w.block(typeBlock, func() { w.record(typeInteger, 64) })
		w.variable(0, depth+1)
		w.block(constantsBlock, func() {
			w.record(constantSetType, 0)
			w.record(constantInteger, 2)
			for i := range depth {
				w.record(constantBinary, 0, i+1, i+1)
			}
		})
	})
}

// doublingArrays is the like with arrays of two.
func doublingArrays(depth uint64) []byte {
	return written(func(w *writer) {
		w.block(typeBlock, func() {
			w.record(typeInteger, 8)
			for i := range depth {
				w.record(typeArray, 2, i)
			}
		})
		w.variable(depth, depth+1)
		w.block(constantsBlock, func() {
			w.record(constantSetType, 0)
			w.record(constantInteger, 2)
			for i := range depth {
				w.record(constantSetType, i+1)
				w.record(constantAggregate, i+1, i+1)
			}
		})
	})
}

// withBody has one function, of the type i32 (), which is type 1.
func withBody(body func(w *writer)) []byte {
	return written(func(w *writer) {
		w.block(typeBlock, func() {
			w.record(typeInteger, 32)
			w.record(typeFunction, 0, 0)
		})
		w.record(moduleFunction, 0, 0, 1, 0, 0, 0, 0, 0, 0)
		w.block(functionBlock, func() { body(w) })
	})
}

func TestSharedConstantsWithinTheAllowance(t *testing.T) {
	for _, data := range [][]byte{doublingSums(16), doublingArrays(16)} {
		_, err := load(t, data)
		assert.NoError(t, err)
	}
}

func TestLimitsOfRecords(t *testing.T) {
	attributes := func(n int) []byte {
		const groupRecord = 3
		operands := slices.Concat([]uint64{1, functionSlot}, slices.Repeat([]uint64{stringAttribute, 'k', 0}, n))
		return written(func(w *writer) { w.block(attributeGroupBlock, func() { w.record(groupRecord, operands...) }) })
	}
	operands := func(n int) []byte {
		return written(func(w *writer) {
			w.bits(unabbreviatedRecord, w.width)
			w.vbr(moduleSourceFilename, 6)
			w.vbr(uint64(n), 6)
			// Zero bytes are zero operands, wherever those start.
			zeros := 6 * n / 8
			w.data, w.at = append(w.data, make([]byte, zeros)...), w.at+8*zeros
			w.bits(0, 6*n%8)
		})
	}
	for limit, file := range map[int]func(int) []byte{1 << 12: attributes, 1 << 24: operands} {
		_, err := load(t, file(limit))
		assert.NoError(t, err)
		_, err = load(t, file(limit+1))
		assert.ErrorContains(t, err, fmt.Sprint("at most ", limit))
	}
}

func TestAFewBytesCannotTakeLong(t *testing.T) {
	const tooLarge = "over 256 times as large"
	for _, c := range []struct {
		want string
		data []byte
	}{
		{tooLarge, doublingSums(60)},
		{tooLarge, doublingArrays(40)},
		{"nested at most", doublingSums(1000)},
		{"under 1 GiB", make([]byte, maxSize)},
		{"holds 2 modules", written(func(*writer) {}, func(*writer) {})},
		{"the module's record 99 is unknown", written(func(w *writer) { w.record(99) })},
		{"holds itself", written(func(w *writer) {
			w.block(typeBlock, func() { w.record(typeArray, 1, 0) })
			w.variable(0, 0)
		})},
		{"nested at most", written(func(w *writer) {
			w.block(typeBlock, func() { w.record(typeInteger, 32) })
			w.variable(0, 1)
			w.block(constantsBlock, func() { w.record(constantBinary, 0, 1, 1) })
		})},
		{"past the end", written(func(w *writer) {
			w.bits(unabbreviatedRecord, w.width)
			w.vbr(moduleTriple, 6)
			w.vbr(1<<62, 6)
		})},
		{"more entries", written(func(w *writer) {
			w.block(metadataKindBlock, func() { w.record(metadataKindName, 1<<40, 'k') })
		})},
		{"past the end", withBody(func(w *writer) { w.record(functionBlocks, 1<<31) })},
		{"past the end", withBody(func(w *writer) {
			w.record(functionBlocks, 1)
			w.record(instReturn, 1<<31, 0)
		})},
	} {
		_, err := load(t, c.data)
		assert.ErrorContains(t, err, c.want)
	}
}
