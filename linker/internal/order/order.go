// Package order arranges sections so that more references take short forms (--order-for-reach).
//
// The sites are first settled in the given order, which shows the size of everything and what
// each distance is worth. The code of each rule is then a line, whose nodes are glued into
// chains for the shortest reaches and spread out for the longer ones. The sites are settled
// again, and the new order stays only if the program has in fact shrunk. Stubs for the calls
// that are still far are then tried in the same way.
package order

import (
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/place"
	"github.com/cmodelgen/cmodel/linker/internal/relax"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

// ForReach runs before any site is committed, and reports whether it has changed anything.
func ForReach(sites *relax.Engine) (changed bool) {
	if sites.Settle(); !sites.Shrunk || sites.Err != nil || allMet(sites) {
		return false
	}
	lines := findLines(sites.Plan)
	if len(lines) == 0 {
		return false
	}
	changed = try(sites, func() (undo func()) { return rearrange(sites, lines) })
	if calls := sites.FarCalls(); len(calls) > 0 {
		changed = try(sites, func() (undo func()) { return addStubs(sites, calls) }) || changed
	}
	if changed && !sites.HasOwnScript {
		markConstants(sites.Routes, lines)
	}
	return changed
}

func allMet(sites *relax.Engine) bool {
	for d := range sites.SiteDemands {
		if !d.IsMet() {
			return false
		}
	}
	return true
}

// cost is that of a settled layout.
type cost struct {
	bytes uint64
	// stranded counts the references that would need a thunk, or fail the link.
	stranded int
}

func costOf(sites *relax.Engine) (c cost) {
	for o := range sites.Occupied {
		c.bytes += o.Size
	}
	for d := range demands(sites) {
		if d.Saves == 0 && !d.IsMet() {
			c.stranded++
		}
	}
	return c
}

func demands(sites *relax.Engine) func(yield func(relax.Demand) bool) {
	return func(yield func(relax.Demand) bool) {
		for d := range sites.SiteDemands {
			if !yield(d) {
				return
			}
		}
		sites.FieldDemands(yield)
	}
}

// try keeps a change if it does some good and no harm. change returns nil if it has done nothing.
func try(sites *relax.Engine, change func() (undo func())) (kept bool) {
	before := costOf(sites)
	undo := change()
	if undo == nil {
		return false
	}
	sites.Resettle()
	if after := costOf(sites); after != before && after.bytes <= before.bytes && after.stranded <= before.stranded &&
		sites.Err == nil {
		return true
	}
	undo()
	sites.Resettle()
	return false
}

// A line is the code that one rule takes, in an order that nothing prescribes.
type line struct {
	output *place.Output
	item   *place.Item
	// What may not move keeps its order, ahead of the free sections or behind them.
	ahead, free, behind []*obj.Section
}

func findLines(pl *place.Plan) (lines []*line) {
	if pl.Options.SortSections != "" {
		return nil
	}
	free := freedom{pl, map[*obj.Object]bool{}, map[*obj.Section]bool{}}
	for o := range pl.Occupied {
		// A ROM or a script may start the program at whatever comes first.
		_, isPlaced := pl.Memory.SectionStarts[o.Name]
		keepsFirst := pl.HasOwnScript || pl.IsImage() || isPlaced
		for _, it := range o.Items {
			l := &line{output: o, item: it}
			for _, s := range it.Sections {
				switch {
				case isFreeRule(it) && free.isCode(s) && !keepsFirst:
					l.free = append(l.free, s)
				case l.free == nil:
					l.ahead = append(l.ahead, s)
				default:
					l.behind = append(l.behind, s)
				}
				keepsFirst = keepsFirst && s.Size == 0
			}
			if l.free != nil {
				lines = append(lines, l)
			}
		}
	}
	return lines
}

// isFreeRule leaves out orphans, and rules that sort or keep what they take.
func isFreeRule(it *place.Item) bool {
	rule, ok := it.Statement.(*script.Rule)
	return ok && !rule.Keep && !rule.SortFiles &&
		!slices.ContainsFunc(rule.Sections, func(p script.SectionPattern) bool { return p.Sort[0] != script.Unsorted })
}

// freedom finds the sections that may move.
type freedom struct {
	*place.Plan
	// closed has those of the objects seen that end with a function.
	seen   map[*obj.Object]bool
	closed map[*obj.Section]bool
}

// isCode leaves out assembly that may run into its neighbour, or mark a place.
func (f freedom) isCode(s *obj.Section) bool {
	isText := s.Executable() && elffile.InFamily(s.Name, ".text", ".ltext")
	return isText && isLoose(f.Plan, s) && (s.Object.Recorded != nil || f.endsWithFunction(s))
}

func (f freedom) endsWithFunction(s *obj.Section) bool {
	if o := s.Object; !f.seen[o] {
		f.seen[o] = true
		for _, sym := range o.Symbols {
			if in := sym.Section; in != nil && in.Object == o && sym.IsFunction() && sym.Size > 0 &&
				sym.Value+sym.Size+in.Align > uint64(len(in.Data)) {
				f.closed[in] = true
			}
		}
	}
	return f.closed[s]
}

// isFree is for constants, and takes only cmodel's own.
func isFree(pl *place.Plan, s *obj.Section) bool { return isLoose(pl, s) && s.Object.Recorded != nil }

func isLoose(pl *place.Plan, s *obj.Section) bool {
	return s.Object != nil && s.Size > 0 && s.Dependents == nil && !pl.IsListed(s)
}
