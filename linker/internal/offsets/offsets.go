// Package offsets says where each byte of a shortened section goes. A bit marks each byte that is gone,
// so an offset moves back by a count of bits. The few places where bytes are added are listed apart.
package offsets

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// Stretch is the number of bytes that have their bits in one word.
const Stretch = 64

// Table is the [obj.CodeMap] of a section.
type Table struct {
	// Cuts and growths are in order of offset.
	Cuts             []Cut
	growths          []growth
	stretches        []stretch
	oldSize, newSize uint32
}

// New returns that of a section that keeps all its bytes.
func New(j *obj.Job, size int) Table {
	return Table{stretches: obj.Plain[stretch](j, size/Stretch+2), oldSize: uint32(size)}
}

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

// Cut is a piece of the input that may grow: padding, or a part of a site that is longer in some other form.
// Behind padding, code keeps its offset modulo the alignment.
type Cut struct {
	At, Size       uint32
	NewAt, NewSize uint32
	// Site is negative for padding.
	Site            int32
	Part, AlignLog2 uint8
	// MaxPadding, if not zero, aligns what follows instead, or leaves it be if that takes more.
	MaxPadding uint8
}

// Aligns reports whether padding does its job, in a section at the given address.
func (c *Cut) Aligns(start uint64) bool {
	mask, from := uint32(1)<<c.AlignLog2-1, uint32(start)+c.NewAt
	if c.MaxPadding == 0 {
		return (from+c.NewSize)&mask == (c.At+c.Size)&mask
	}
	return (from+c.NewSize)&mask == 0 || c.NewSize == 0 && -from&mask > uint32(c.MaxPadding)
}

// padding returns the size of padding that starts at NewAt.
func (c *Cut) padding() uint32 {
	mask := uint32(1)<<c.AlignLog2 - 1
	switch {
	case c.MaxPadding == 0:
		return (c.At + c.Size - c.NewAt) & mask
	case -c.NewAt&mask > uint32(c.MaxPadding):
		return 0
	}
	return -c.NewAt & mask
}

// bitsOf returns those for so many bytes from an offset on, as far as they lie in its stretch.
func bitsOf(at, size uint32) uint64 { return (1<<size - 1) << (at % Stretch) }

// Keep lets only the first bytes of a piece stay.
func (t *Table) Keep(at, size, kept uint32) {
	for {
		st, rest := &t.stretches[at/Stretch], Stretch-at%Stretch
		if st.gone = (st.gone | bitsOf(at, size)) &^ bitsOf(at, min(kept, size)); size <= rest {
			return
		}
		at, size, kept = at+rest, size-rest, kept-min(kept, rest)
	}
}

// SortCuts follows the last that is added.
func (t *Table) SortCuts() {
	slices.SortStableFunc(t.Cuts, func(a, b Cut) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Size, b.Size))
	})
}

// LayOut brings the table up to date, and returns the section's size. sizeOf gives that of a site's cut.
func (t *Table) LayOut(sizeOf func(*Cut) uint32) uint64 {
	t.growths = t.growths[:0]
	var next, removed, added, grown uint32
	countUpTo := func(end uint32) {
		for ; next < end; next++ {
			for int(grown) < len(t.growths) && t.growths[grown].at < next*Stretch {
				grown++
			}
			st := &t.stretches[next]
			st.removed, st.grown, removed = removed, grown, removed+uint32(bits.OnesCount64(st.gone))
		}
	}
	for i := range t.Cuts {
		c := &t.Cuts[i]
		countUpTo(c.At / Stretch)
		if c.NewAt = c.At + added - removed - t.stretches[next].goneBefore(uint64(c.At)); c.Site < 0 {
			c.NewSize = c.padding()
			t.Keep(c.At, c.Size, c.NewSize)
		} else {
			c.NewSize = sizeOf(c)
		}
		if c.NewSize > c.Size {
			added += c.NewSize - c.Size
			t.growths = append(t.growths, growth{c.At + c.Size, added, c.Size == 0})
		}
	}
	countUpTo(uint32(len(t.stretches)))
	t.newSize = t.oldSize - removed + added
	return uint64(t.newSize)
}

func (st *stretch) goneBefore(offset uint64) uint32 {
	return uint32(bits.OnesCount64(st.gone & (1<<(offset%Stretch) - 1)))
}

// Map returns where the byte at an offset of the input is now.
func (t *Table) Map(offset uint64) uint64 { return t.move(offset, false) }

// End is Map for the end of a piece, to which new padding there does not belong.
func (t *Table) End(offset uint64) uint64 { return t.move(offset, true) }

func (t *Table) move(offset uint64, isEnd bool) uint64 {
	if offset/Stretch >= uint64(len(t.stretches)) {
		if int64(offset) < 0 {
			return offset
		}
		return offset + uint64(t.newSize) - uint64(t.oldSize)
	}
	st := &t.stretches[offset/Stretch]
	moved, i := offset-uint64(st.removed+st.goneBefore(offset)), int(st.grown)
	for ; i < len(t.growths); i++ {
		if g := &t.growths[i]; uint64(g.at) > offset || uint64(g.at) == offset && isEnd && g.isNew {
			break
		}
	}
	if i > 0 {
		moved += uint64(t.growths[i-1].total)
	}
	return moved
}

// Length returns the new length of a piece of the input.
func (t *Table) Length(start, length uint64) uint64 {
	if length == 0 {
		return 0
	}
	return t.End(start+length) - t.Map(start)
}

// Copy copies the bytes that stay to their new offsets. It spoils those that
// are added, and needs the room of a stretch behind the last.
func (t *Table) Copy(code, data []byte) {
	var from, added uint32
	for _, g := range t.growths {
		t.copyRuns(code[added:], data, from, g.at)
		from, added = g.at, g.total
	}
	t.copyRuns(code[added:], data, from, t.oldSize)
}

func (t *Table) copyRuns(code, input []byte, from, end uint32) {
	for ; from < end; from += Stretch - from%Stretch {
		st, data := &t.stretches[from/Stretch], input[from&^(Stretch-1):]
		to := int(from - st.removed - st.goneBefore(uint64(from)))
		for kept := bitsOf(from, end-from) &^ st.gone; kept != 0; {
			start, behind := bits.TrailingZeros64(kept), kept+kept&-kept
			if run := data[start:]; len(run) >= Stretch { // A fixed length takes no branch.
				*(*[Stretch]byte)(code[to:]) = [Stretch]byte(run)
			} else {
				copy(code[to:], run)
			}
			to, kept = to+bits.TrailingZeros64(behind)-start, kept&behind
		}
	}
}
