package console

import (
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/linker/internal/rom"
)

func code(addr, size uint64) Section {
	return Section{Chunk: rom.Chunk{Name: ".text", Addr: addr, Data: make([]byte, size)}, Size: size, Align: 2, Executable: true}
}

func data(addr, size uint64) Section {
	s := code(addr, size)
	s.Name, s.Executable, s.Writable = ".data", false, true
	return s
}

func zeros(addr, size uint64) Section {
	return Section{Chunk: rom.Chunk{Name: ".bss", Addr: addr}, Size: size, Align: 2, Writable: true}
}

func program(sections ...Section) *Program {
	return &Program{Sections: sections, Entry: sections[0].Addr}
}

func words(t *testing.T, b []byte, order binary.ByteOrder, count int) []uint32 {
	list := make([]uint32, count)
	_, err := binary.Decode(b, order, list)
	require.NoError(t, err)
	return list
}

func TestTOS(t *testing.T) {
	p := program(code(0, 600), data(600, 401), zeros(1002, 7))
	p.Pointers = []uint64{2, 256, 512, 520}
	out, err := TOS(p)
	require.NoError(t, err)
	assert.Equal(t, []uint32{600, 402, 8, 0}, words(t, out[2:], big, 4))
	assert.Equal(t, []byte{0, 0, 0, 2, 254, 1, 2, 8, 0}, out[28+1002:])
}

func TestEntryElsewhereGetsAJump(t *testing.T) {
	p := program(code(0x1000, 16))
	p.Entry, p.Pointers = 0x1004, []uint64{0x100c}
	big.PutUint32(p.Sections[0].Data[12:], 0x1002)
	out, err := TOS(p)
	require.NoError(t, err)
	assert.Equal(t, []byte{0x4e, 0xf9, 0, 0, 0, 12}, out[28:34])
	assert.Equal(t, []byte{0, 0, 0, 10, 0, 0, 0, 2, 18, 0}, out[28+20:])
}

func TestHunk(t *testing.T) {
	const count = 1 << 16
	p := program(code(0, 4*count), zeros(4*count, 5))
	p.Sections[1].Name = ".bss.MEMF_CHIP"
	for i := range uint64(count) {
		p.Pointers = append(p.Pointers, 4*i)
	}
	out, err := Hunk(p)
	require.NoError(t, err)
	assert.Equal(t, []uint32{0x3f3, 0, 1, 0, 0, 1<<30 | count + 2, 0x3e9, count}, words(t, out, big, 8))
	assert.Equal(t, []uint32{0x3ec, count - 1, 0, 0, 4}, words(t, out[32+4*count:], big, 5))
	assert.Equal(t, []uint32{1, 0, 4 * (count - 1), 0, 0x3f2}, words(t, out[len(out)-20:], big, 5))
}

func TestPSEXE(t *testing.T) {
	p := program(code(0x80010000, 2049), zeros(0x80010804, 8))
	p.Base = 0x80018000
	out, err := PSEXE(p)
	require.NoError(t, err)
	assert.Len(t, out, 3*2048)
	assert.Equal(t, []uint32{0x80010000, 0x80018000, 0x80010000, 4096, 0, 0, 0, 0, 0x801fff00}, words(t, out[16:], binary.LittleEndian, 9))
}

func TestDOL(t *testing.T) {
	out, err := DOL(program(code(0x80004004, 8), data(0x8000400c, 40), data(0x80100000, 1), zeros(0x80100004, 9)))
	require.NoError(t, err)
	header := words(t, out, big, 57)
	column := func(slot int) []uint32 { return []uint32{header[slot], header[18+slot], header[36+slot]} }
	assert.Equal(t, []uint32{256, 0x80004000, 64}, column(0))
	assert.Equal(t, []uint32{320, 0x80100000, 32}, column(7))
	assert.Equal(t, []uint32{0x80100004, 9, 0x80004004}, header[54:])
}

func TestLimits(t *testing.T) {
	aligned := func(align uint64) *Program {
		p := program(code(0, 2), data(16, 2))
		p.Sections[1].Align = align
		return p
	}
	strewn := func(section func(addr, size uint64) Section, count uint64) *Program {
		var sections []Section
		for i := range count {
			sections = append(sections, section(0x80010000+i<<16, 4))
		}
		return program(sections...)
	}
	for _, c := range []struct {
		write           func(*Program) ([]byte, error)
		inside, outside *Program
		message         string
	}{
		{Hunk, aligned(8), aligned(16), "aligned to 16 bytes"},
		{Hunk, program(code(0, 4), zeros(4, 1<<30-8)), program(code(0, 4), zeros(4, 1<<30-7)), "1 GiB"},
		{PSEXE, program(code(0x80010000, 4)), program(code(0x8000fffc, 4)), "from 0x80010000"},
		{PSEXE, program(code(0x10000, 4), zeros(0x1ffff0, 16)), program(code(0x10000, 4), zeros(0x1ffff0, 17)), "to 0x200000"},
		{PSEXE, program(code(0x801ff800, 4)), program(code(0x801ff804, 4)), "last sector"},
		{PSEXE, program(code(0x80010004, 4)), program(code(0x80010002, 4)), "whole words"},
		{DOL, program(code(0x80003000, 4)), program(code(0x80002ffc, 4)), "GameCube"},
		{DOL, program(code(0x817ffffc, 4)), program(code(0x817ffffc, 5)), "GameCube"},
		{DOL, program(code(0x93fffffc, 4)), program(code(0x93fffffc, 5)), "Wii"},
		{DOL, strewn(code, 7), strewn(code, 8), "one too many"},
		{DOL, strewn(data, 11), strewn(data, 12), "one too many"},
	} {
		_, err := c.write(c.inside)
		assert.NoError(t, err, c.message)
		_, err = c.write(c.outside)
		assert.ErrorContains(t, err, c.message)
	}
}
