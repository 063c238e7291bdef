package sizes

// Other ways to link the advised setting.

import (
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/grid"
)

// Way names an [Alternative].
type Way string

// The ways.
const (
	// StockLinker shortens and moves nothing, as GNU ld and lld leave the objects.
	StockLinker Way = "stock linker"
	GivenOrder  Way = "given order"
	Ordered     Way = "ordered for reach"
	// Folded is Ordered, with one copy of identical functions.
	Folded Way = "ordered and folded"
)

// ways has the linker's options for each. Those that move or drop functions want a section for each.
var ways = []struct {
	Way
	options  string
	sections bool
}{
	{StockLinker, "--no-relax", false},
	{GivenOrder, "--no-order-for-reach", false},
	{Ordered, "--order-for-reach", true},
	{Folded, "--order-for-reach --icf=safe", true},
}

// Alternative is a link of a row's setting in another way. Its fields are as in [Row].
type Alternative struct {
	Way Way `json:"way"`
	// Flags follow the row's.
	Flags string `json:"flags"`
	OK    bool   `json:"ok"`
	Text  uint64 `json:"text"`
	Total uint64 `json:"total"`
	Execution
}

// addAlternatives relaxes in every way but the first, whatever the row does.
func (s *sweep) addAlternatives(best *Row) {
	rows := make([]Row, len(ways))
	for i, way := range ways {
		code, program, flags := best.Code, *best.program, "-Wl,"+strings.ReplaceAll(way.options, " ", " -Wl,")
		if program.LinkArgs = slices.Concat(program.LinkArgs, strings.Fields(way.options)); way.sections {
			code.FunctionSections, flags = true, "-ffunction-sections "+flags
		}
		if code.NoRelax {
			code.NoRelax, flags = false, "-mrelax "+flags
		}
		rows[i], _ = program.newRow(code)
		best.Alternatives = append(best.Alternatives, Alternative{Way: way.Way, Flags: flags})
	}
	s.total += len(rows)
	s.measure(rows)
	for i, r := range rows {
		a := &best.Alternatives[i]
		a.OK, a.Text, a.Total, a.Execution = r.OK, r.Text, r.Total, r.Execution
	}
}

// totalBy returns false if the row has not been linked that way.
func (r *Row) totalBy(way Way) (total int64, ok bool) {
	i := slices.IndexFunc(r.Alternatives, func(a Alternative) bool { return a.Way == way && a.OK })
	if i < 0 {
		return 0, false
	}
	return int64(r.Alternatives[i].Total), true
}

// savedBy returns how much smaller one way makes a row than another.
func (r *Row) savedBy(way, against Way) (bytes int64, ok bool) {
	total, linked := r.totalBy(way)
	other, otherLinked := r.totalBy(against)
	return other - total, linked && otherLinked
}

// Alternatives has a table for each advised row.
func (s *summary) Alternatives() (grids []grid.Grid) {
	const note = "A stock linker, such as GNU ld, shortens nothing. Ordering puts functions near their callers, " +
		"and is the default without a script. Folding keeps one copy of identical functions."
	for _, best := range filter(s.all, func(r *Row) bool { return r.Alternatives != nil }) {
		list := best.Alternatives
		figure := func(name string, cell func(Alternative) string) grid.Column {
			return grid.Of(name, list, func(a Alternative) string { return either(a.OK, cell(a), "fails") }).Right()
		}
		columns := []grid.Column{
			grid.Of("linked by", list, func(a Alternative) string { return string(a.Way) }),
			figure("text", func(a Alternative) string { return grid.Number(a.Text) }),
			figure("total", func(a Alternative) string { return grid.Number(a.Total) }),
			figure("vs best", func(a Alternative) string { return difference(a.Total, best.Total) }),
		}
		if s.hasCounts() {
			columns = append(columns, figure("instructions", Alternative.count))
		}
		grids = append(grids, grid.Grid{
			Title: "Other ways to link (" + s.label(best, "relax") + ")", Note: note, Keys: 1, Columns: columns,
		})
	}
	return grids
}
