package sizes

// The search for thresholds. One matters only by which objects it admits, so
// the values to try are the sizes that occur in the program.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/models"
)

// search starts from the cheapest medium row of each PIC setting.
func (s *sweep) search(rows []Row) (found []Row) {
	medium := filter(pointers(rows), func(r *Row) bool { return r.Code.Model == models.Medium && r.dataSizes != nil && s.Search > 0 })
	for _, rivals := range groupBy(medium, func(r *Row) bool { return r.PIC }) {
		start := cheapest(rivals)
		target := start.program.target()
		o, _ := resolve(start.program.Modules[0], start.Code)
		if start.Code.LargeDataThreshold == nil && hasLargeData(target, o) {
			found = append(found, s.searchFlag(start, thresholdFlag, func(c *codegen.Options, n uint64) { c.LargeDataThreshold = &n })...)
		}
		if start.Code.SmallData == nil && hasSmallData(target, o) {
			found = append(found, s.searchFlag(start, smallDataFlag, func(c *codegen.Options, n uint64) { c.SmallData = new(int64(n)) })...)
		}
	}
	return found
}

// searchFlag spreads some trials over the sizes. It then halves the gap between the largest
// that links and the next, and that between the largest that keeps the room and the next.
func (s *sweep) searchFlag(start *Row, flag string, set func(*codegen.Options, uint64)) []Row {
	sizes := slices.Clone(start.dataSizes)
	slices.Sort(sizes)
	sizes = slices.Compact(sizes)
	try := func(places ...int) []Row {
		rows := make([]Row, len(places))
		for i, place := range places {
			code := start.Code
			set(&code, sizes[place])
			rows[i], _ = start.program.newRow(code)
			rows[i].Searched = flag
		}
		s.total += len(rows)
		s.measure(rows)
		return rows
	}
	places := spread(len(sizes), min(max(s.Search, 2), len(sizes)))
	rows := try(places...)
	bisect := func(isGood func(*Row) bool) {
		for s.ctx.Err() == nil {
			next := len(rows)
			for next > 0 && !isGood(&rows[next-1]) {
				next--
			}
			if next == 0 || next == len(rows) || places[next] == places[next-1]+1 {
				return
			}
			middle := (places[next-1] + places[next]) / 2
			places, rows = slices.Insert(places, next, middle), slices.Insert(rows, next, try(middle)...)
		}
	}
	bisect(func(r *Row) bool { return r.OK })
	// With nothing admitted there is often no limit, which says nothing of the other values.
	if bounded := filter(pointers(rows), func(r *Row) bool { return r.Room != nil }); len(bounded) > 0 {
		most := *roomiest(bounded)
		bisect(func(r *Row) bool { return r.keepsRoomOf(&most) })
	}
	return rows
}

// spread returns count of the numbers below n, evenly, with the first and the last.
func spread(n, count int) []int {
	places := make([]int, count)
	for i := 1; i < count; i++ {
		places[i] = i * (n - 1) / (count - 1)
	}
	return places
}
