package sizes

// The tables that the terminal and the page both show.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/grid"
)

// summary is the part of a report that is about one program.
type summary struct {
	// all is swept and then the rows of the search.
	all, swept []*Row
	// keys are the settings that tell the swept rows apart.
	keys []key
}

type key struct {
	name  string
	value func(*Row) string
	// phrase spells the value where no heading explains it.
	phrase func(*Row) string
}

var keys = []key{
	{"pic", func(r *Row) string { return onOff(r.PIC) }, func(r *Row) string { return either(r.PIC, "PIC", "no PIC") }},
	flagKey("-O", "-O", func(r *Row) string { return r.Level }),
	{"model", func(r *Row) string { return r.Model }, func(r *Row) string { return r.Model }},
	flagKey("threshold", "threshold ", func(r *Row) string { return grid.Number(r.Threshold) }),
	flagKey("large data", "large data by ", func(r *Row) string { return r.LargeData }),
	flagKey(smallDataFlag, smallDataFlag+" ", func(r *Row) string { return r.SmallData }),
	{"relax", func(r *Row) string { return onOff(r.Relax) }, func(r *Row) string { return either(r.Relax, "relaxed", "not relaxed") }},
}

func flagKey(name, prefix string, value func(*Row) string) key {
	return key{name, value, func(r *Row) string { return prefix + value(r) }}
}

func onOff(on bool) string { return either(on, "on", "off") }

func (report *Report) summaries() (list []*summary) {
	type identity struct {
		program *Program
		target  string
	}
	for _, rows := range groupBy(pointers(report.Rows), func(r *Row) identity { return identity{r.program, r.Target} }) {
		s := &summary{all: rows, swept: filter(rows, func(r *Row) bool { return r.Searched == "" })}
		for _, k := range keys {
			if k.name == "model" || k.name == "relax" || len(groupBy(s.swept, k.value)) > 1 {
				s.keys = append(s.keys, k)
			}
		}
		list = append(list, s)
	}
	return list
}

// Title names the program and its target.
func (s *summary) Title() string {
	const shown = 3
	p := s.all[0].program
	if p == nil {
		return s.all[0].Target
	}
	var files []string
	for _, m := range p.Modules {
		files = append(files, m.Name())
	}
	return listSome(files, shown) + " on " + s.all[0].Target
}

func listSome(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// label describes a row in words, leaving out the key with the given name.
func (s *summary) label(r *Row, without string) string {
	var phrases []string
	for _, k := range keys {
		shown := slices.ContainsFunc(s.keys, func(varied key) bool { return varied.name == k.name }) || k.name == searchedKeys[r.Searched]
		if shown && k.name != without {
			phrases = append(phrases, k.phrase(r))
		}
	}
	return strings.Join(phrases, ", ")
}

var searchedKeys = map[string]string{thresholdFlag: "threshold", smallDataFlag: smallDataFlag}

func (s *summary) newGrid(title, note string, rows []*Row, columns ...grid.Column) grid.Grid {
	g := grid.Grid{Title: title, Note: note, Keys: len(s.keys)}
	for _, k := range s.keys {
		g.Columns = append(g.Columns, grid.Of(k.name, rows, k.value))
	}
	g.Columns = append(g.Columns, columns...)
	return g
}

func linked(rows []*Row) []*Row { return filter(rows, func(r *Row) bool { return r.OK }) }

// figures makes a column in which those of a failed link stand in brackets.
func figures[T int | uint64](name string, rows []*Row, figure func(*Row) T) grid.Column {
	return grid.Of(name, rows, func(r *Row) string {
		if r.OK {
			return grid.Number(figure(r))
		}
		return either(r.Total+r.BSS > 0, "("+grid.Number(figure(r))+")", "-")
	}).Right()
}

// best returns the advised row with which r competes, or nil.
func (s *summary) best(r *Row) *Row {
	if i := slices.IndexFunc(s.all, func(other *Row) bool { return other.Best && other.PIC == r.PIC }); i >= 0 {
		return s.all[i]
	}
	return nil
}

func (s *summary) overBest(r *Row) string {
	switch best := s.best(r); {
	case !r.OK:
		return "fails"
	case best == nil:
		return ""
	case r == best:
		return "best"
	default:
		return difference(r.Total, best.Total)
	}
}

// difference words how a total differs from another.
func difference(total, other uint64) string {
	sign, bytes := either(total > other, "+", "-"), max(total, other)-min(total, other)
	switch {
	case bytes == 0:
		return "same"
	case 1000*bytes < other:
		return sign + grid.Bytes(bytes)
	}
	return sign + percent(bytes, other)
}

func percent(part, whole uint64) string {
	share := 100 * float64(part) / float64(max(whole, 1))
	return fmt.Sprintf("%.*f%%", either(share < 1, 2, 1), share)
}

func roomOf(r *Row) string {
	switch {
	case !r.OK:
		return "-"
	case r.Room == nil:
		return "no limit"
	}
	return grid.Bytes(r.Room.Bytes)
}

// Sizes has a row for each combination.
func (s *summary) Sizes() grid.Grid {
	rows := s.swept
	note := "relax: the linker shortens each reference that it can. total: text, rodata and data. " +
		"room: how much farther the tightest reference's target could move before the model overflows."
	if len(linked(rows)) < len(rows) {
		note += " Sizes in brackets are before linking."
	}
	return s.newGrid("Size in bytes", note, rows,
		figures("text", rows, func(r *Row) uint64 { return r.Text }),
		figures("rodata", rows, func(r *Row) uint64 { return r.ROData }),
		figures("data", rows, func(r *Row) uint64 { return r.Data }),
		figures("bss", rows, func(r *Row) uint64 { return r.BSS }),
		figures("total", rows, func(r *Row) uint64 { return r.Total }),
		grid.Of("vs best", rows, s.overBest).Right(), grid.Of("room", rows, roomOf).Right())
}

func (s *summary) hasCounts() bool {
	return slices.ContainsFunc(s.all, func(r *Row) bool { return r.Instructions > 0 })
}

func (e Execution) count() string {
	return either(e.Instructions > 0, grid.Number(e.Instructions), "-")
}

// Instructions has the rows that have run.
func (s *summary) Instructions() grid.Grid {
	rows := filter(s.swept, func(r *Row) bool { return r.Instructions > 0 })
	return s.newGrid("Instructions executed", "Counted by qemu, over the whole process.", rows,
		figures("total", rows, func(r *Row) uint64 { return r.Total }),
		grid.Of("instructions", rows, (*Row).count).Right(),
		grid.Of("vs best", rows, func(r *Row) string {
			best := s.best(r)
			if best == nil || best.Instructions == 0 || r == best {
				return either(r == best, "best", "")
			}
			excess := 100 * (float64(r.Instructions)/float64(best.Instructions) - 1)
			return either(r.Instructions == best.Instructions, "same", fmt.Sprintf("%+.2f%%", excess))
		}).Right())
}

// Parts explains the sizes of the rows that link.
func (s *summary) Parts() grid.Grid {
	rows := linked(s.swept)
	columns := []grid.Column{
		figures("program", rows, func(r *Row) uint64 { return r.ProgramText }),
		figures("runtime", rows, func(r *Row) uint64 { return r.RuntimeText }),
		figures("imports", rows, func(r *Row) uint64 { return r.ImportText }),
		figures("thunks", rows, func(r *Row) uint64 { return r.Thunks }),
		figures("GOT", rows, func(r *Row) uint64 { return r.GOT }),
		figures("PLT", rows, func(r *Row) uint64 { return r.PLT }),
		figures("dynamic relocs", rows, func(r *Row) int { return r.DynamicRelocs }),
	}
	var absent []string
	columns = append(columns[:1:1], slices.DeleteFunc(columns[1:], func(c grid.Column) bool {
		empty := !slices.ContainsFunc(c.Cells, func(cell string) bool { return cell != "0" })
		if empty {
			absent = append(absent, c.Name)
		}
		return empty
	})...)
	note := "program, runtime: their shares of text."
	if absent != nil {
		note += " Zero throughout: " + strings.Join(absent, ", ") + "."
	}
	return s.newGrid("Whose code it is, and what the linker adds", note, rows, columns...)
}

// References sums up the cost of the program's own.
func (s *summary) References() grid.Grid {
	const note = "A reference is a call, load, store or address that names a symbol. est. cycles: an estimate of the time to run each once."
	rows := linked(s.swept)
	return s.newGrid("References in the program's code", note, rows,
		figures("count", rows, func(r *Row) int { return r.References }),
		figures("bytes", rows, func(r *Row) int { return r.ReferenceBytes }),
		grid.Of("of code", rows, func(r *Row) string { return percent(uint64(r.ReferenceBytes), r.ProgramText) }).Right(),
		figures("est. cycles", rows, func(r *Row) int { return r.EstimatedCycles }))
}

// Windows says how full each is.
func (s *summary) Windows() grid.Grid {
	rows := filter(s.swept, func(r *Row) bool { return len(r.Windows) > 0 })
	var names []string
	for _, r := range rows {
		for _, w := range r.Windows {
			names = append(names, w.Name)
		}
	}
	var columns []grid.Column
	for _, name := range unique(names) {
		columns = append(columns, grid.Of(name, rows, func(r *Row) string {
			i := slices.IndexFunc(r.Windows, func(w Window) bool { return w.Name == name })
			if i < 0 {
				return "-"
			}
			w := r.Windows[i]
			return fmt.Sprintf("%s of %s (%d%%)", grid.Number(w.Used), grid.Number(w.Size), 100*w.Used/max(w.Size, 1))
		}).Right())
	}
	return s.newGrid("Bytes used in the windows that short references reach", "", rows, columns...)
}

// series is some rows that differ in one threshold alone.
type series struct {
	title string
	key   key
	rows  []*Row
}

// seriesOf returns those among rows, in the order of the keys.
func (s *summary) seriesOf(rows []*Row) (list []series) {
	for _, k := range keys {
		if k.name != searchedKeys[thresholdFlag] && k.name != searchedKeys[smallDataFlag] {
			continue
		}
		candidates := filter(rows, func(r *Row) bool { return r.Searched == "" || searchedKeys[r.Searched] == k.name })
		for _, group := range groupBy(candidates, func(r *Row) [2]string { return [2]string{r.Searched, s.label(r, k.name)} }) {
			if len(group) > 1 {
				list = append(list, series{fmt.Sprintf("Size against %s (%s)", k.name, s.label(group[0], k.name)), k, group})
			}
		}
	}
	return list
}

const searchNote = "The values tried are sizes that the program's objects have."

func (s *summary) searches() (grids []grid.Grid) {
	for _, found := range s.seriesOf(filter(s.all, func(r *Row) bool { return r.Searched != "" })) {
		rows := found.rows
		grids = append(grids, grid.Grid{
			Title: found.title, Note: searchNote, Keys: 1,
			Columns: []grid.Column{
				grid.Of(found.key.name, rows, found.key.value).Right(),
				figures("text", rows, func(r *Row) uint64 { return r.Text }),
				figures("total", rows, func(r *Row) uint64 { return r.Total }),
				grid.Of("vs best", rows, s.overBest).Right(), grid.Of("room", rows, roomOf).Right(),
			},
		})
	}
	return grids
}

// detail is what one row's references cost.
type detail struct {
	row                *Row
	Label, Flags, Room string
	// Open marks the one to show first.
	Open bool
}

// Details has the rows that compiled. That of the largest model is open, since
// it has the most to explain.
func (s *summary) Details() (details []detail) {
	rows := filter(s.all, func(r *Row) bool { return len(r.Rungs) > 0 && (r.Searched == "" || r.Best) })
	var open *Row
	for _, r := range rows {
		if open == nil || r.OK && (!open.OK || r.Code.Model > open.Code.Model || r.Model == open.Model && r.Total < open.Total) {
			open = r
		}
	}
	for _, r := range rows {
		d := detail{Label: s.label(r, ""), Flags: r.Flags, Open: r == open, row: r}
		if r.Room != nil {
			d.Room = fmt.Sprintf("The tightest reference is to %s, with %s of room.", r.Room.Symbol, roomOf(r))
		}
		details = append(details, d)
	}
	return details
}

// Grids are all that there are.
func (d detail) Grids() []grid.Grid {
	return append([]grid.Grid{rungGrid(d.row.Rungs)}, payerGrids(d.row, mostPayers)...)
}

func rungGrid(rungs []Rung) grid.Grid {
	total := Rung{Kind: "all"}
	for _, r := range rungs {
		total.Sites, total.Bytes, total.Saved = total.Sites+r.Sites, total.Bytes+r.Bytes, total.Saved+r.Saved
	}
	rungs = append(slices.Clip(rungs), total)
	return grid.Grid{
		Title: "The form of each reference, before and after linking", Note: "cmodelsize --explain shows the instructions of each form.", Keys: 3,
		Columns: []grid.Column{
			grid.Of("kind", rungs, func(r Rung) string { return r.Kind }),
			grid.Of("compiled", rungs, func(r Rung) string { return r.Compiled }),
			grid.Of("linked", rungs, func(r Rung) string { return r.Linked }),
			grid.Of("sites", rungs, func(r Rung) string { return grid.Number(r.Sites) }).Right(),
			grid.Of("bytes", rungs, func(r Rung) string { return grid.Number(r.Bytes) }).Right(),
			grid.Of("saved", rungs, func(r Rung) string { return grid.Number(r.Saved) }).Right(),
		},
	}
}

func payerGrids(r *Row, most int) []grid.Grid {
	const note = "excess: the bytes beyond what the shortest forms would take."
	return []grid.Grid{
		payerGrid("Functions that pay most", "function", note, r.Functions[:min(len(r.Functions), most)]),
		payerGrid("Symbols that pay most", "symbol", "", r.Symbols[:min(len(r.Symbols), most)]),
	}
}

func payerGrid(title, noun, note string, payers []Payer) grid.Grid {
	return grid.Grid{Title: title, Note: note, Keys: 1, Columns: []grid.Column{
		grid.Of(noun, payers, func(p Payer) string { return grid.Printable(p.Name) }),
		grid.Of("refs", payers, func(p Payer) string { return grid.Number(p.References) }).Right(),
		grid.Of("bytes", payers, func(p Payer) string { return grid.Number(p.Bytes) }).Right(),
		grid.Of("excess", payers, func(p Payer) string { return grid.Number(p.Excess) }).Right(),
	}}
}
