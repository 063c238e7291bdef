// Package debuginfo fits an object's DWARF to code that has shrunk. Addresses have
// relocations, but the assembler has folded the distances from them into numbers.
//
// Line tables and unwind rows are written anew. Other numbers are changed in
// place, since references without relocations lead across them.
package debuginfo

import (
	"encoding/binary"
	"errors"
	"fmt"
	"sort"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/object/leb128"
	"github.com/cmodelgen/cmodel/isa"
)

// Code says where the bytes of a section of code went.
type Code interface {
	Map(offset uint64) uint64
	// Length leaves out any padding that now follows the stretch.
	Length(start, length uint64) uint64
}

// Section is a debug section. [Refit] may change or replace its Data.
type Section struct {
	Name string
	Data []byte
	// Relocs are in the order of their offsets.
	Relocs []Reloc
	// Shifts is not nil if Data was written anew.
	Shifts Shifts

	// next is the relocation behind the last offset that was asked about.
	next int
}

// Reloc is a field that leads to a target.
type Reloc struct {
	At uint64
	Target
}

// target returns that of the field at an offset. It is quickest for rising offsets.
func (s *Section) target(at uint64) (t Target, relocated bool) {
	if s.next > 0 && s.Relocs[s.next-1].At >= at || s.next < len(s.Relocs) && s.Relocs[s.next].At < at {
		s.next = sort.Search(len(s.Relocs), func(i int) bool { return s.Relocs[i].At >= at })
	}
	if s.next == len(s.Relocs) || s.Relocs[s.next].At != at {
		return t, false
	}
	s.next++
	return s.Relocs[s.next-1].Target, true
}

// Gone is the Code of a section that is not in the output. Nothing in it has a length.
type Gone struct{}

func (Gone) Map(uint64) uint64         { return 0 }
func (Gone) Length(_, _ uint64) uint64 { return 0 }

// Target is an offset in a debug section, in code that has changed, or else in something that has not.
type Target struct {
	Offset uint64
	In     *Section
	Code   Code
	// Even says that the code has only instructions of even length: see [LastByte].
	Even bool
}

// distance returns how far a place that lay so far after the target is from it now.
func (t Target) distance(old uint64) uint64 {
	if t.Code == nil {
		return old
	}
	at := t.Offset + old
	if t.Even {
		at = LastByte(t.Code, at)
	}
	return t.Code.Map(at) - t.Code.Map(t.Offset)
}

// pair returns the distances of a range's start and end. Padding behind the range stays out of it.
func (t Target) pair(start, end uint64) (uint64, uint64) {
	if t.Even || end < start {
		return t.distance(start), t.distance(end)
	}
	from := Target{Offset: t.Offset + start, Code: t.Code}
	start, end = t.distance(start), from.length(end-start)
	return start, start + end
}

// LastByte takes an odd offset to mean the last byte of an instruction, which is how gcc ends a
// variable's life within a call. It returns the offset that maps to the last byte of the new form.
func LastByte(code Code, offset uint64) uint64 {
	const longestInstruction = 16
	if offset%2 == 0 {
		return offset
	}
	end := code.Map(offset + 1)
	for back := range min(offset, longestInstruction) {
		if code.Map(offset-back) < end {
			return offset - back
		}
	}
	return offset
}

func (t Target) length(old uint64) uint64 {
	if t.Code == nil {
		return old
	}
	return t.Code.Length(t.Offset, old)
}

// Shifts are pairs of an old offset and its new one, in order.
type Shifts [][2]uint64

// Map returns the new offset of a byte that was copied.
func (s Shifts) Map(offset uint64) uint64 {
	i := sort.Search(len(s), func(i int) bool { return s[i][0] > offset })
	if i == 0 {
		return offset
	}
	return offset - s[i-1][0] + s[i-1][1]
}

func (s *Shifts) add(old, now uint64) {
	if s.Map(old) != now || *s == nil {
		*s = append(*s, [2]uint64{old, now})
	}
}

var (
	errUnreadable = errors.New("it is damaged, or in a form that is not supported")
	errNoRoom     = errors.New("a distance has outgrown its field")
)

// Refit fits the debug sections of one object. It does what it can despite errors.
func Refit(format elffile.Format, sections []*Section) error {
	var errs []error
	lists := map[place]bool{}
	for _, s := range sections {
		var err error
		switch r := s.reader(format, 0); s.Name {
		case ".debug_line":
			err = refitLines(r)
		case ".debug_frame":
			err = refitFrames(r)
		case ".debug_aranges":
			err = refitRanges(r)
		case ".debug_info":
			err = refitUnits(r, lists)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", s.Name, err))
		}
	}
	return errors.Join(errs...)
}

// reader goes through a part of a section.
type reader struct {
	leb128.Reader
	format  elffile.Format
	section *Section
	end     uint64
	tight   bool // some number did not fit
}

func (s *Section) reader(format elffile.Format, at uint64) *reader {
	r := &reader{Reader: leb128.Reader{Bytes: s.Data}, format: format, section: s, end: uint64(len(s.Data))}
	r.Take(at)
	return r
}

func (r *reader) at() uint64 { return r.end - uint64(len(r.Bytes)) }

func (r *reader) more() bool { return len(r.Bytes) > 0 }

func (r *reader) err() error {
	switch {
	case r.Failed:
		return errUnreadable
	case r.tight:
		return errNoRoom
	}
	return nil
}

const lengthSize = 4

// unit returns a reader of what follows a length word. The 64-bit format fails as a length out of bounds.
func (r *reader) unit() *reader {
	inner := *r
	inner.Bytes = r.Take(r.fixed(lengthSize).value)
	inner.end, inner.Failed = r.at(), r.Failed
	return &inner
}

// number is a field that can be changed in place.
type number struct {
	value    uint64
	bytes    []byte
	variable bool
}

func (r *reader) fixed(size uint64) number {
	b := r.Take(size)
	if len(b) == 0 || len(b) > 8 {
		return number{}
	}
	n := number{bytes: b}
	for i := range b {
		if !r.format.BigEndian {
			i = len(b) - 1 - i
		}
		n.value = n.value<<8 | uint64(b[i])
	}
	return n
}

func (r *reader) variable() number {
	value, size := binary.Uvarint(r.Bytes)
	if size <= 0 {
		r.Fail()
		return number{}
	}
	return number{value, r.Take(uint64(size)), true}
}

// address reads a field that may have a relocation.
func (r *reader) address(size uint64) (t Target, relocated bool) {
	t, relocated = r.section.target(r.at())
	if n := r.fixed(size); !relocated {
		t.Offset = n.value
	}
	return t, relocated
}

func (r *reader) set(n number, value uint64) {
	bits := 8 * len(n.bytes)
	if n.variable {
		bits = 7 * len(n.bytes)
	}
	switch {
	case value == n.value:
	case value>>bits != 0:
		r.tight = true
	case n.variable:
		for i := range n.bytes {
			n.bytes[i] = byte(value>>(7*i)) | 0x80
		}
		n.bytes[len(n.bytes)-1] &^= 0x80
	default:
		field := isa.UnsignedField(len(n.bytes))
		field.Put(n.bytes, r.format.Order(), int64(value))
	}
}
