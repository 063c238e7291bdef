package sitetab

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"

	"github.com/cmodelgen/cmodel/internal/object/leb128"
	"github.com/cmodelgen/cmodel/isa"
)

var (
	// ErrDamaged is the error for a table that cannot be read.
	ErrDamaged = errors.New("the site table is damaged")
	// ErrStale is the error for a table that describes other code.
	ErrStale = errors.New("the site table no longer matches its code, which may have been edited")
)

// Record describes a range of code.
type Record struct {
	Header
	// PointersAt is the offset in the table of the first pointer.
	PointersAt int

	version uint8
	body    leb128.Reader
}

// ReadRecord reads the record at an offset in a table, and returns the offset of the next.
func ReadRecord(table []byte, offset int, order binary.ByteOrder, pointerSize int) (Record, int, error) {
	outer := leb128.Reader{Bytes: table[offset:]}
	version := outer.Byte()
	if version > Version {
		return Record{}, 0, fmt.Errorf("the site table has version %d, from a newer cmodel; this one reads up to version %d", version, Version)
	} else if version == 0 {
		return Record{}, 0, ErrDamaged
	}
	r := leb128.Reader{Bytes: outer.Take(uint64(outer.Unsigned()))}
	next := len(table) - len(outer.Bytes)
	h := Header{Flags: Flags(r.Byte()), AlignLog2: r.Byte(), Padding: r.Unsigned(), Length: r.Unsigned(), Pointers: r.Unsigned()}
	measured := r.Take(LengthSize)
	pointersAt := next - len(r.Bytes)
	r.Take(uint64(h.Pointers) * uint64(pointerSize))
	switch {
	case r.Failed || h.Pointers == 0 || h.AlignLog2 > 32:
		return Record{}, 0, ErrDamaged
	case order.Uint32(measured) != h.Length:
		return Record{}, 0, ErrStale
	}
	return Record{Header: h, PointersAt: pointersAt, version: version, body: r}, next, nil
}

// More reports whether the record has another entry.
func (rec *Record) More() bool { return len(rec.body.Bytes) > 0 }

// Next reads the next entry into e. Its positions lie in the record's code, and
// its pointer is one of the record's.
func (rec *Record) Next(e *Entry) error {
	if rec.readQuickly(e) {
		return nil
	}
	r := &rec.body
	*e = Entry{Kind: Kind(r.Byte()), Stored: e.Stored[:0]}
	switch e.Kind {
	case Site:
		e.Ladder, e.Rung, e.LoopDepth = r.Byte(), r.Byte(), r.Byte()
		e.Reference = r.Take(uint64(r.Byte()))
		e.Parts, e.Pinned = r.Byte(), r.Byte()
		at := int64(0)
		for parts := e.Parts; parts != 0; parts &= parts - 1 {
			if at += r.Signed(); uint64(at) > uint64(rec.Length) {
				r.Fail()
			}
			e.PartAt[bits.TrailingZeros8(parts)] = uint32(at)
		}
	case Field:
		e.At, e.Reloc, e.Bias = r.Unsigned(), isa.Reloc(r.Unsigned()), r.Signed()
	case Table:
		e.Form, e.At, e.Count = r.Byte(), r.Unsigned(), r.Unsigned()
	default:
		rec.readSized(e)
	}
	if e.Kind < Table {
		e.Target = Place{Pointer: r.Unsigned(), Offset: r.Signed()}
	}
	if r.Failed || e.At > rec.Length || e.Target.Pointer >= rec.Pointers {
		return ErrDamaged
	}
	return nil
}

// readSized reads an entry of one of the kinds that version 2 added.
func (rec *Record) readSized(e *Entry) {
	r := leb128.Reader{Bytes: rec.body.Take(uint64(rec.body.Unsigned()))}
	switch e.Kind {
	case Align:
		e.At, e.Size, e.AlignLog2, e.MaxPadding = r.Unsigned(), r.Unsigned(), r.Byte(), r.Byte()
	case Distance:
		rec.readDistance(e, &r)
	}
	if r.Failed || e.Kind == 0 || rec.version < 2 || uint64(e.At)+uint64(e.Size) > uint64(rec.Length) {
		rec.body.Fail()
	}
}

func (rec *Record) readDistance(e *Entry, r *leb128.Reader) {
	const widest = 8
	e.Target = Place{Pointer: r.Unsigned(), Offset: r.Signed()}
	for from := int64(0); len(r.Bytes) > 0; {
		s := Stored{Skip: r.Unsigned(), Size: r.Byte()}
		from += r.Signed()
		if uint64(from) > uint64(rec.Length) || s.Size > widest || s.Size&(s.Size-1) != 0 {
			r.Fail()
		}
		s.From = uint32(from)
		e.Stored = append(e.Stored, s)
	}
}
