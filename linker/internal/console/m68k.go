package console

// The Atari ST and the Amiga load a program wherever there is room, add that address
// to each word in a list, and enter at the first byte.

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
)

var big = binary.BigEndian

// A movable is a program for the address zero.
type movable struct {
	bytes    []byte
	pointers []uint64
	// shift, added to an address as it was linked, gives the offset. size takes in the zeros.
	shift, size uint64
}

// contents returns the program's bytes, if it is not too large.
func (p *Program) contents(loader string) ([]byte, error) {
	const largest = 1 << 30 // the upper bits of a hunk's size are flags
	if size := p.end() - p.start(); roundUp(size, 4) >= largest {
		return nil, fmt.Errorf("the program takes %#x bytes, and the limit for %s is 1 GiB", size, loader)
	}
	return p.flat()
}

// opening returns what goes ahead of a program whose loader gives it enough alignment.
func (p *Program) opening(align uint64) *movable {
	// Padding keeps the start as far past a multiple of the alignment as it was.
	m, skew := new(movable), p.start()%align
	if p.Entry != p.start() || skew != 0 {
		const jump, operandAt, room = 0x4ef9, 2, 8
		m.bytes = appendWords(big.AppendUint16(nil, jump), big, p.Entry-p.start()+room+skew)
		m.bytes, m.pointers = append(padded(m.bytes, room), make([]byte, skew)...), []uint64{operandAt}
	}
	return m
}

// add puts the contents of p behind the opening.
func (m *movable) add(p *Program, flat []byte) {
	m.shift = uint64(len(m.bytes)) - p.start()
	m.bytes, m.size = append(m.bytes, flat...), p.end()+m.shift
	for _, address := range p.Pointers {
		word := m.bytes[address+m.shift:]
		big.PutUint32(word, big.Uint32(word)+uint32(m.shift))
		m.pointers = append(m.pointers, address+m.shift)
	}
}

// tosAlign is all the alignment that TOS gives.
const tosAlign = 2

// TOS returns a program for the Atari ST.
func TOS(p *Program) ([]byte, error) {
	const magic, wordSize = 0x601a, 2
	flat, err := p.contents("TOS")
	if err != nil {
		return nil, err
	}
	flat = padded(flat, wordSize)
	align := uint64(tosAlign)
	for _, s := range p.Sections {
		align = max(align, s.Align)
	}
	m := p.opening(tosAlign)
	if align > tosAlign {
		m = new(movable)
		if m.bytes, err = p.realigner(uint64(len(flat)), align); err != nil {
			return nil, err
		}
	}
	m.add(p, flat)
	if align > tosAlign {
		m.size += align - tosAlign + moverStack
	}
	if len(m.pointers) > 0 && m.pointers[0] == 0 {
		return nil, fmt.Errorf("the program starts with a pointer, where TOS enters it; put code first")
	}
	m.bytes = padded(m.bytes, wordSize)
	loaded := uint64(len(m.bytes))
	text := loaded
	if i := slices.IndexFunc(p.Sections, func(s Section) bool { return s.Writable && !s.Executable }); i >= 0 {
		text = min(roundUp(p.Sections[i].Addr+m.shift, wordSize), loaded)
	}
	const symbols, reserved, flags, hasTable = 0, 0, 0, 0
	out := big.AppendUint16(nil, magic)
	out = appendWords(out, big, text, loaded-text, roundUp(m.size, wordSize)-loaded, symbols, reserved, flags)
	out = append(big.AppendUint16(out, hasTable), m.bytes...)
	return appendSteps(out, m.pointers), nil
}

// In a table of steps, skipStep goes on by longestStep to no pointer.
const longestStep, skipStep = 254, 1

// appendSteps appends the first offset, and then a byte for the distance to each next.
func appendSteps(out []byte, offsets []uint64) []byte {
	const end = 0
	if len(offsets) == 0 {
		return appendWords(out, big, end)
	}
	out = appendWords(out, big, offsets[0])
	for i, offset := range offsets[1:] {
		step := offset - offsets[i]
		for ; step > longestStep; step -= longestStep {
			out = append(out, skipStep)
		}
		out = append(out, byte(step))
	}
	return append(out, end)
}

// Hunk returns a program for the Amiga. It is a single hunk, so that any reference may be a distance.
func Hunk(p *Program) ([]byte, error) {
	const (
		header, code, relocations, end = 0x3f3, 0x3e9, 0x3ec, 0x3f2
		align, longSize, inChipMemory  = 8, 4, 1 << 30
		longestList                    = 1<<16 - 1 // early loaders count in 16 bits
	)
	for _, s := range p.Sections {
		if s.Align > align && !s.Executable {
			return nil, fmt.Errorf("%s must be aligned to %d bytes, but the limit for AmigaOS is %d; "+
				"round an address up at run time", s.Name, s.Align, align)
		}
	}
	flat, err := p.contents("AmigaOS")
	if err != nil {
		return nil, err
	}
	m := p.opening(align)
	m.add(p, flat)
	m.bytes = padded(m.bytes, longSize)
	memorySize := roundUp(m.size, longSize) / longSize
	if slices.ContainsFunc(p.Sections, wantsChipMemory) {
		memorySize |= inChipMemory
	}
	const libraries, hunks, hunk = 0, 1, 0
	out := appendWords(nil, big, header, libraries, hunks, hunk, hunk, memorySize, code, uint64(len(m.bytes)/longSize))
	out = append(out, m.bytes...)
	if len(m.pointers) > 0 {
		out = appendWords(out, big, relocations)
		for list := range slices.Chunk(m.pointers, longestList) {
			out = appendWords(appendWords(out, big, uint64(len(list)), hunk), big, list...)
		}
		out = appendWords(out, big, 0)
	}
	return appendWords(out, big, end), nil
}

// wantsChipMemory knows the names by which the Amiga's toolchains mark what the custom chips must reach.
func wantsChipMemory(s Section) bool {
	return strings.HasSuffix(strings.ToLower(s.Name), "chip") || strings.HasPrefix(s.Name, ".chip")
}
