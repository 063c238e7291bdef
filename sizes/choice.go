package sizes

// Which row is advised. A few bytes are seldom worth much of the room to grow.

import (
	"cmp"
	"math"
	"slices"
)

// cheapest returns the first of the rows with the least total, which fails only if all do.
func cheapest(rows []*Row) *Row {
	return slices.MinFunc(rows, func(a, b *Row) int {
		if a.OK != b.OK {
			return either(a.OK, -1, 1)
		}
		return cmp.Or(cmp.Compare(a.Total, b.Total), cmp.Compare(b.Code.Model, a.Code.Model),
			either(a.Relax, 0, 1)-either(b.Relax, 0, 1), cmp.Compare(b.room(), a.room()))
	})
}

// advised returns the cheapest of the rows that cost next to the least and, among those, have about the most room.
func advised(rows []*Row) *Row {
	least := cheapest(rows)
	if !least.OK {
		return least
	}
	near := filter(rows, func(r *Row) bool { return r.OK && r.Total-least.Total <= trifle(least.Total) })
	most := roomiest(near)
	return cheapest(filter(near, func(r *Row) bool { return r.keepsRoomOf(most) }))
}

// trifle is the number of bytes that more room may cost a program.
func trifle(total uint64) uint64 {
	const bytes, onePartIn = 32, 1000
	return max(bytes, total/onePartIn)
}

func roomiest(rows []*Row) *Row {
	return slices.MaxFunc(rows, func(a, b *Row) int { return cmp.Compare(a.room(), b.room()) })
}

func (r *Row) room() uint64 {
	switch {
	case !r.OK:
		return 0
	case r.Room == nil:
		return math.MaxUint64
	}
	return r.Room.Bytes
}

// keepsRoomOf reports whether a row links with at least seven eighths of another's room.
func (r *Row) keepsRoomOf(other *Row) bool { return r.OK && r.room() >= other.room()-other.room()/8 }
