package sizes

// The picture of an address space, with each form's reach drawn on it.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/grid"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker"
	"github.com/cmodelgen/cmodel/models"
)

// space has its places as percentages of the picture's width.
type space struct {
	// Top is the highest address.
	Label, Top string
	// Wraps says that some form reaches that by a negative address.
	Wraps bool
	// Blocks are what the program holds, and Reaches what each form gets to.
	Blocks, Reaches []lane
}

// backdrop is what all lanes have behind them.
type backdrop struct {
	Gaps []stretch
	// Here is where relative forms are drawn from.
	Here float64
}

type lane struct {
	backdrop
	Label, Detail, Class string
	Stretches            []stretch
}

type stretch struct{ Left, Width float64 }

// block is neighbouring sections of one class.
type block struct {
	names      []string
	class      string
	start, end uint64
}

func classOf(s linker.Section) string {
	switch {
	case s.Executable:
		return "code"
	case s.Zeroed:
		return "zeroed"
	}
	return either(s.Writable, "data", "constants")
}

// widestPadding is the most space between sections that is not drawn as a gap.
const widestPadding = 256

func blocksOf(sections []linker.Section) (blocks []block) {
	for _, s := range slices.SortedStableFunc(slices.Values(sections), func(a, b linker.Section) int { return cmp.Compare(a.Addr, b.Addr) }) {
		if n := len(blocks) - 1; n >= 0 && blocks[n].class == classOf(s) && s.Addr <= blocks[n].end+widestPadding {
			blocks[n].names, blocks[n].end = append(blocks[n].names, s.Name), max(blocks[n].end, s.Addr+s.Size)
		} else {
			blocks = append(blocks, block{[]string{s.Name}, classOf(s), s.Addr, s.Addr + s.Size})
		}
	}
	return blocks
}

// axis takes addresses to places, in a straight line between each two marks.
type axis struct{ addresses, places []float64 }

// newAxis gives every block a least width, and every gap the same, or a program would be a
// speck in its address space. A gap is cut at each of the bounds in it. It also returns the gaps.
func newAxis(blocks []block, bounds []float64, top float64) (a axis, gaps [][2]float64) {
	const leastWidth, gapWidth = 0.04, 0.06
	var filled float64
	for _, b := range blocks {
		filled += float64(b.end - b.start)
	}
	a = axis{[]float64{0}, []float64{0}}
	extend := func(address, width float64) {
		if n := len(a.places) - 1; address > a.addresses[n] {
			a.addresses, a.places = append(a.addresses, address), append(a.places, a.places[n]+width)
		}
	}
	skipTo := func(address float64) {
		if from := a.addresses[len(a.addresses)-1]; address-from > widestPadding {
			for _, bound := range bounds {
				if bound < address {
					extend(bound, leastWidth)
				}
			}
			gaps = append(gaps, [2]float64{from, address})
			extend(address, gapWidth)
		}
		extend(address, 0)
	}
	for _, b := range blocks {
		skipTo(float64(b.start))
		extend(float64(b.end), max(float64(b.end-b.start)/filled, leastWidth))
	}
	skipTo(top)
	return a, gaps
}

func (a axis) place(address float64) float64 {
	last := len(a.places) - 1
	address = min(max(address, 0), a.addresses[last])
	next, _ := slices.BinarySearch(a.addresses, address)
	next = max(next, 1)
	share := (address - a.addresses[next-1]) / (a.addresses[next] - a.addresses[next-1])
	return 100 * (a.places[next-1] + share*(a.places[next]-a.places[next-1])) / a.places[last]
}

func (a axis) stretches(ranges ...[2]float64) (list []stretch) {
	for _, r := range ranges {
		list = append(list, stretch{rounded(a.place(r[0])), rounded(a.place(r[1]) - a.place(r[0]))})
	}
	return list
}

func drawSpace(r *Row, label string) space {
	target, blocks := r.program.target(), blocksOf(r.sections)
	top := math.Ldexp(1, int(target.AddressBits))
	code := slices.MaxFunc(r.sections, func(a, b linker.Section) int {
		return cmp.Compare(either(a.Executable, a.Size, 0), either(b.Executable, b.Size, 0))
	})
	here, groups := float64(code.Addr+code.Size/2), formsByReach(target, r.Rungs)
	var bounds []float64
	for _, group := range groups {
		for _, within := range group.ranges(here, float64(r.base), top) {
			bounds = append(bounds, within[:]...)
		}
	}
	slices.Sort(bounds)
	a, gaps := newAxis(blocks, bounds, top)
	picture := space{Label: label, Top: fmt.Sprintf("%#x", uint64(math.MaxUint64)>>(64-target.AddressBits))}
	behind := backdrop{a.stretches(gaps...), rounded(a.place(here))}
	for _, b := range blocks {
		picture.Blocks = append(picture.Blocks, lane{
			Label: strings.Join(b.names, " "), Detail: fmt.Sprintf("%s at %#x", grid.Bytes(b.end-b.start), b.start), Class: b.class,
			backdrop: behind, Stretches: a.stretches([2]float64{float64(b.start), float64(b.end)}),
		})
	}
	for _, group := range groups {
		picture.Wraps = picture.Wraps || !group.anywhere && group.from == isa.FromZero && group.min < 0
		picture.Reaches = append(picture.Reaches, lane{
			Label: strings.Join(group.names, ", "), Detail: group.String(), Class: "reach",
			backdrop: behind, Stretches: a.stretches(group.ranges(here, float64(r.base), top)...),
		})
	}
	return picture
}

type formGroup struct {
	reach
	names []string
}

// formsByReach has the forms of the ladders that the program uses, shortest reach first.
func formsByReach(t *models.Target, used []Rung) (groups []formGroup) {
	for _, l := range t.Ladders {
		if l == nil || !slices.ContainsFunc(used, func(r Rung) bool { return r.Kind == l.Name }) {
			continue
		}
		for _, f := range describeForms(t, l) {
			if f.reach.to == isa.ToNothing {
				continue
			}
			if f.reach.anywhere || f.reach.to != isa.ToSymbol {
				f.reach = reach{to: isa.ToSymbol, min: math.MinInt64, max: math.MaxInt64, anywhere: true}
			}
			i := slices.IndexFunc(groups, func(g formGroup) bool { return g.String() == f.reach.String() })
			if i < 0 {
				i, groups = len(groups), append(groups, formGroup{reach: f.reach})
			}
			groups[i].names = unique(append(groups[i].names, f.Form.Name))
		}
	}
	slices.SortStableFunc(groups, func(a, b formGroup) int { return cmp.Compare(a.half(), b.half()) })
	return groups
}

// ranges returns the addresses within reach. Only a short address, which is extended by its sign, gets
// from zero round to top.
func (r reach) ranges(here, base, top float64) [][2]float64 {
	origin := here
	switch {
	case r.anywhere:
		return [][2]float64{{0, top}}
	case r.from == isa.FromZero:
		origin = 0
	case r.from == isa.FromBase, r.from == isa.FromSecondBase:
		origin = base
	case r.from == isa.FromRegion:
		origin -= math.Mod(here, 2*float64(r.half()))
	}
	lo, hi := origin+float64(r.min), origin+float64(r.max)+1
	switch {
	case r.from != isa.FromZero:
		return [][2]float64{{max(lo, 0), min(hi, top)}}
	case hi <= 0:
		return [][2]float64{{top + lo, top + hi}}
	case lo < 0 && top+lo < top:
		return [][2]float64{{0, hi}, {top + lo, top}}
	}
	return [][2]float64{{lo, hi}}
}
