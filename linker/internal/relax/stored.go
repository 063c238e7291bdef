package relax

// This file keeps true the distances in the code that other sections store, as exception tables do.

import (
	"encoding/binary"

	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/isa"
)

// stored is a field of another section, which holds the distance between two offsets in a span.
type stored struct {
	field    []byte
	from, to uint32
	span     int32
	isLEB128 bool
}

// addStored adds the fields of a Distance entry, which start at the given place, to the last range of d.
func (r *reader) addStored(d *draft, entry *sitetab.Entry, place target) error {
	sym, index := r.object.Symbols[place.symbol], len(d.ranges)-1
	table, span := sym.Section, &d.ranges[index]
	if table == nil || !table.Live || r.frozen {
		return nil
	}
	if table.Object != r.object || table.Executable() {
		return sitetab.ErrDamaged
	}
	r.mu.Lock() // Workers that read other code may share the table.
	data, at := table.Edit(), sym.Value+uint64(place.addend+place.offset)
	r.mu.Unlock()
	for _, s := range entry.Stored {
		if at += uint64(s.Skip); at >= uint64(len(data)) || uint64(s.Size) > uint64(len(data))-at {
			return sitetab.ErrStale
		}
		size, distance := int(s.Size), uint64(0)
		if size == 0 {
			distance, size = binary.Uvarint(data[at:])
		} else {
			field := isa.UnsignedField(size)
			distance = uint64(field.Get(data[at:], r.Order()))
		}
		if size <= 0 || distance > uint64(span.Length-s.From) {
			return sitetab.ErrStale
		}
		from := span.start + s.From
		d.stored = append(d.stored, stored{data[at:][:size], from, from + uint32(distance), int32(index), s.Size == 0})
		at += uint64(size)
	}
	return nil
}

// fillStored reports whether every distance fits its field.
func (e *Engine) fillStored(s *section) (fits bool) {
	for _, d := range s.stored {
		distance := s.newPosition(d.span, d.to) - s.newPosition(d.span, d.from)
		if !d.isLEB128 {
			field := isa.UnsignedField(len(d.field))
			if !field.Fits(int64(distance)) {
				return false
			}
			field.Put(d.field, e.Order(), int64(distance))
			continue
		}
		const more = 0x80
		for i := range d.field {
			d.field[i], distance = byte(distance)|more, distance>>7
		}
		if d.field[len(d.field)-1] &^= more; distance != 0 {
			return false
		}
	}
	return true
}

// newPosition maps an offset in a span, whose end stays ahead of the next one's padding.
func (s *section) newPosition(index int32, offset uint32) uint64 {
	span := &s.ranges[index]
	if offset == span.start+span.Length {
		return s.Map(uint64(span.start)) + s.Length(uint64(span.start), uint64(span.Length))
	}
	return s.Map(uint64(offset))
}
