package relax

// Where each byte of a section goes. A bit marks each byte that is gone, so an offset
// moves back by a count of bits. The few places where bytes are added are listed apart.

import "math/bits"

const stretchSize = 64

// stretch is so many bytes of the input.
type stretch struct {
	gone uint64
	// removed counts the bytes that are gone ahead of it, and grown the growths.
	removed, grown uint32
}

// growth adds bytes ahead of an offset. total includes those of all earlier ones.
type growth struct {
	at, total uint32
	// isNew says that they are padding where there was none, and so belong to what follows.
	isNew bool
}

// cut is a piece of the input that may grow: padding, or a part of a site that is longer in some other form.
// Behind padding, code keeps its offset modulo the alignment.
type cut struct {
	at, size       uint32
	newAt, newSize uint32
	// site is negative for padding.
	site            int32
	part, alignLog2 uint8
	// maxPadding, if not zero, aligns what follows instead, or leaves it be if that takes more.
	maxPadding uint8
}

// padding returns the size of padding that starts at newAt.
func (c *cut) padding() uint32 {
	mask := uint32(1)<<c.alignLog2 - 1
	switch {
	case c.maxPadding == 0:
		return (c.at + c.size - c.newAt) & mask
	case -c.newAt&mask > uint32(c.maxPadding):
		return 0
	}
	return -c.newAt & mask
}

// bitsOf returns those for so many bytes from an offset on, as far as they lie in its stretch.
func bitsOf(at, size uint32) uint64 { return (1<<size - 1) << (at % stretchSize) }

// keep lets only the first bytes of a piece stay.
func (s *section) keep(at, size, kept uint32) {
	for {
		st, rest := &s.stretches[at/stretchSize], stretchSize-at%stretchSize
		if st.gone = (st.gone | bitsOf(at, size)) &^ bitsOf(at, min(kept, size)); size <= rest {
			return
		}
		at, size, kept = at+rest, size-rest, kept-min(kept, rest)
	}
}

func (s *section) layOut() {
	for i := range s.sites {
		if site := &s.sites[i]; site.laid != site.rung {
			s.resize(site)
		}
	}
	s.growths = s.growths[:0]
	var next, removed, added, grown uint32
	countUpTo := func(end uint32) {
		for ; next < end; next++ {
			for int(grown) < len(s.growths) && s.growths[grown].at < next*stretchSize {
				grown++
			}
			st := &s.stretches[next]
			st.removed, st.grown, removed = removed, grown, removed+uint32(bits.OnesCount64(st.gone))
		}
	}
	for i := range s.cuts {
		c := &s.cuts[i]
		countUpTo(c.at / stretchSize)
		if c.newAt = c.at + added - removed - s.stretches[next].goneBefore(uint64(c.at)); c.site < 0 {
			c.newSize = c.padding()
			s.keep(c.at, c.size, c.newSize)
		} else {
			c.newSize = s.sites[c.site].laidSize(1 << c.part)
		}
		if c.newSize > c.size {
			added += c.newSize - c.size
			s.growths = append(s.growths, growth{c.at + c.size, added, c.size == 0})
		}
	}
	countUpTo(uint32(len(s.stretches)))
	s.size, s.grown, s.stale = uint64(uint32(len(s.data))-removed+added), false, true
}

// resize gives a site's parts the sizes of its rung.
func (s *section) resize(site *site) {
	site.laid = site.rung
	if site.widens { // No form is shorter than the one in the input.
		return
	}
	emitted, starts := &site.ladder.rungs[site.emitted], s.parts[site.firstPart:]
	for i, left := 0, emitted.parts; left != 0; i, left = i+1, left&(left-1) {
		s.keep(starts[i], emitted.sizeOf(left&-left), site.laidSize(left&-left))
	}
}

func (st *stretch) goneBefore(offset uint64) uint32 {
	return uint32(bits.OnesCount64(st.gone & (1<<(offset%stretchSize) - 1)))
}

// Map returns where the byte at an offset of the input is now.
func (s *section) Map(offset uint64) uint64 { return s.move(offset, false) }

// move is Map, or with isEnd its like for the end of a piece, to which new padding there does not belong.
func (s *section) move(offset uint64, isEnd bool) uint64 {
	if offset/stretchSize >= uint64(len(s.stretches)) {
		if int64(offset) < 0 {
			return offset
		}
		return offset + s.size - uint64(len(s.data))
	}
	st := &s.stretches[offset/stretchSize]
	moved, i := offset-uint64(st.removed+st.goneBefore(offset)), int(st.grown)
	for ; i < len(s.growths); i++ {
		if g := &s.growths[i]; uint64(g.at) > offset || uint64(g.at) == offset && isEnd && g.isNew {
			break
		}
	}
	if i > 0 {
		moved += uint64(s.growths[i-1].total)
	}
	return moved
}

// Length returns the new length of a piece of the input.
func (s *section) Length(start, length uint64) uint64 {
	if length == 0 {
		return 0
	}
	return s.move(start+length, true) - s.Map(start)
}

func (s *section) newOffset(at uint32) uint32 { return uint32(s.Map(uint64(at))) }

// copyKept copies the bytes that stay to their new offsets. It spoils those that
// are added, and needs the room of a stretch behind the last.
func (s *section) copyKept(code []byte) {
	var from, added uint32
	for _, g := range s.growths {
		s.copyRuns(code[added:], from, g.at)
		from, added = g.at, g.total
	}
	s.copyRuns(code[added:], from, uint32(len(s.data)))
}

func (s *section) copyRuns(code []byte, from, end uint32) {
	for ; from < end; from += stretchSize - from%stretchSize {
		st, data := &s.stretches[from/stretchSize], s.data[from&^(stretchSize-1):]
		to := int(from - st.removed - st.goneBefore(uint64(from)))
		for kept := bitsOf(from, end-from) &^ st.gone; kept != 0; {
			start, behind := bits.TrailingZeros64(kept), kept+kept&-kept
			if run := data[start:]; len(run) >= stretchSize { // A fixed length takes no branch.
				*(*[stretchSize]byte)(code[to:]) = [stretchSize]byte(run)
			} else {
				copy(code[to:], run)
			}
			to, kept = to+bits.TrailingZeros64(behind)-start, kept&behind
		}
	}
}
