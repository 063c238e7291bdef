package isa

import (
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRelocFieldRange(t *testing.T) {
	for name, c := range map[string]struct {
		field  RelocField
		lo, hi int64
	}{
		"signed":   {RelocField{Size: 2, Bits: 16, Check: CheckSigned}, -0x8000, 0x7fff},
		"unsigned": {RelocField{Size: 3, Bits: 24, Check: CheckUnsigned}, 0, 0xffffff},
		"either":   {RelocField{Size: 1, Bits: 8, Check: CheckEither}, -0x80, 0xff},
		"scaled":   {RelocField{Size: 4, Bits: 26, Shift: 2, Check: CheckSigned, Exact: true}, -1 << 27, 1<<27 - 4},
		"rounded": {
			RelocField{Size: 2, Bits: 16, Shift: 16, Check: CheckSigned, Round: true}, -1<<31 - 0x8000, 1<<31 - 0x8001,
		},
	} {
		f := c.field
		assert.True(t, f.Fits(c.lo) && f.Fits(c.hi), name)
		assert.False(t, f.Fits(c.lo-f.Align()) || f.Fits(c.hi+f.Align()), name)
		assert.Equal(t, !f.Exact, f.Fits(c.lo+1), name)
	}
}

func TestRelocFieldKeepsOtherBits(t *testing.T) {
	branch := RelocField{Size: 4, Pos: 2, Bits: 24, Shift: 2, Check: CheckSigned, Exact: true}
	b := []byte{0x48, 0, 0, 1}
	branch.Put(b, binary.BigEndian, -8)
	assert.Equal(t, []byte{0x4b, 0xff, 0xff, 0xf9}, b)
	assert.EqualValues(t, -8, branch.Get(b, binary.BigEndian))

	high := RelocField{Size: 4, Bits: 16, Shift: 16, Round: true}
	b = []byte{0, 0, 2, 0x3c}
	high.Put(b, binary.LittleEndian, 0x12348000)
	assert.Equal(t, []byte{0x35, 0x12, 2, 0x3c}, b)
}

func TestRelocValue(t *testing.T) {
	page := RelocInfo{From: FromPage}
	assert.EqualValues(t, 0x1000, page.Value(0x2000, 0x1ffc))
	jump := RelocInfo{From: FromRegion, Field: RelocField{Size: 4, Bits: 26, Shift: 2}}
	assert.EqualValues(t, 8, jump.Value(0x10000008, 0x0ffffffc), "the region is that of the next word")
}
