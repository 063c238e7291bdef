package order

// Where stubs go: between two sections, in reach of as many far calls to one function as can be.

import (
	"cmp"
	"slices"
	"sort"

	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/place"
	"github.com/cmodelgen/cmodel/linker/internal/relax"
)

// callers are the far calls of one line to one function.
type callers struct {
	*line
	calls []relax.FarCall
}

func groupCalls(lines []*line, calls []relax.FarCall) (groups []callers) {
	type key struct {
		*line
		relax.Callee
	}
	lineOf, index := map[*obj.Section]*line{}, map[key]int{}
	for _, l := range lines {
		for _, s := range l.item.Sections {
			lineOf[s] = l
		}
	}
	for _, c := range calls {
		k := key{lineOf[c.From], c.Callee}
		if k.line == nil {
			continue
		}
		if _, known := index[k]; !known {
			index[k], groups = len(groups), append(groups, callers{line: k.line})
		}
		groups[index[k]].calls = append(groups[index[k]].calls, c)
	}
	return groups
}

// addStubs adds those that save more than they take.
func addStubs(sites *relax.Engine, calls []relax.FarCall) (undo func()) {
	behind := map[*obj.Section][]*obj.Section{}
	lines := findLines(sites.Plan)
	for _, g := range groupCalls(lines, calls) {
		slices.SortStableFunc(g.calls, func(a, b relax.FarCall) int { return cmp.Compare(a.At, b.At) })
		for len(g.calls) > 0 {
			host, count := g.nextStub()
			if first := &g.calls[0]; count*first.Saves <= first.StubSize {
				g.calls = g.calls[1:]
				continue
			}
			if stub := sites.AddStub(g.calls[:count]); stub != nil {
				behind[host] = append(behind[host], stub)
			}
			g.calls = g.calls[count:]
		}
	}
	if len(behind) == 0 {
		return nil
	}
	given := map[*place.Item][]*obj.Section{}
	for _, l := range lines {
		given[l.item], l.item.Sections = l.item.Sections, nil
		for _, s := range given[l.item] {
			l.item.Sections = append(append(l.item.Sections, s), behind[s]...)
		}
	}
	sites.Resettle()
	sites.SkipFarStubs()
	return func() {
		sites.DropStubs()
		for it, sections := range given {
			it.Sections = sections
		}
	}
}

// nextStub returns the section behind which a stub serves the first call and most that follow, and their number.
func (g *callers) nextStub() (host *obj.Section, count int) {
	first := &g.calls[0]
	reach := first.Reach - first.Reach/cellsPer // Other stubs will come between.
	endOf := func(i int) uint64 { return g.free[i].Addr + g.free[i].Size }
	lastUpTo := func(address uint64) int {
		return sort.Search(len(g.free), func(i int) bool { return endOf(i) > address }) - 1
	}
	last := lastUpTo(first.At + reach)
	if last < 0 || endOf(last)+reach < first.At {
		return nil, 0
	}
	count = sort.Search(len(g.calls), func(i int) bool { return g.calls[i].At > endOf(last)+reach })
	// The middle leaves the most slack.
	if middle := lastUpTo(first.At+(g.calls[count-1].At-first.At)/2) + 1; middle < last {
		last = middle
	}
	return g.free[last], count
}
