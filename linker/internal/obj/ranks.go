package obj

import "math/bits"

// Ranks finds an offset in a sorted list of them without a search, whose branches no processor
// can predict. It has a bit for each unit of a section, and a count for each word of bits.
//
// Its answers are exact if no two offsets share a unit and all are multiples of one. Otherwise they
// may be a little low, so the caller steps on from there.
type Ranks struct {
	stretches []Stretch
	unitLog2  uint8
}

// Stretch is the memory of [Ranks].
type Stretch struct{ units, before uint32 }

const stretchUnits = 32

// NewRanks prepares for count offsets up to size, which are likely to be multiples of align. room gives zeros.
func NewRanks(size, count, align int, room func(int) []Stretch) Ranks {
	const sparse, sparseLog2 = 256, 5
	unitLog2 := uint8(bits.TrailingZeros(uint(align)))
	if size/sparse > count {
		unitLog2 = max(unitLog2, sparseLog2)
	}
	return Ranks{room((size>>unitLog2+1)/stretchUnits + 2), unitLog2}
}

// Add enters an offset. They may come in any order.
func (r *Ranks) Add(offset uint32) {
	unit := r.unitOf(offset)
	s := &r.stretches[unit/stretchUnits]
	s.units |= 1 << (unit % stretchUnits)
	s.before++
}

func (r *Ranks) unitOf(offset uint32) uint64 {
	return uint64(-(-int64(offset) >> (r.unitLog2 % 64))) // rounded up
}

// Sum follows the last Add.
func (r *Ranks) Sum() {
	var total uint32
	for i := range r.stretches {
		s := &r.stretches[i]
		s.before, total = total, total+s.before
	}
}

// UpTo returns at most the number of offsets that are not greater than one.
func (r *Ranks) UpTo(offset uint64) int {
	unit := offset >> (r.unitLog2 % 64)
	s := r.stretches[min(unit/stretchUnits, uint64(len(r.stretches)-1))]
	return int(s.before) + bits.OnesCount32(s.units<<(^unit%stretchUnits))
}

// Before returns at most the number of offsets that are less than one, which may not pass the size.
func (r *Ranks) Before(offset uint32) int {
	unit := r.unitOf(offset)
	s := r.stretches[unit/stretchUnits]
	return int(s.before) + bits.OnesCount32(s.units&(1<<(unit%stretchUnits)-1))
}

// Lacks reports whether an offset, which may not pass the size, is surely not in the list.
func (r *Ranks) Lacks(offset uint32) bool {
	unit := r.unitOf(offset)
	return r.stretches[unit/stretchUnits].units>>(unit%stretchUnits)&1 == 0
}
