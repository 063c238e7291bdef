package sizes

// The report for a terminal.

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cmodelgen/cmodel/internal/grid"
)

// Layout shapes text for a terminal.
type Layout struct {
	// Width is in characters; zero means 80.
	Width int
	// Details gives the references and the whole error of every row. Otherwise
	// the references are those of the largest model, and errors are cut short.
	Details bool
}

const (
	usualWidth = 80
	indent     = "  "
	// Without Details, lists of payers and the lines of an error stop here.
	briefPayers, briefCause = 5, 2
)

// WriteTable writes aligned tables, with the advice last.
func (report *Report) WriteTable(w io.Writer, layout Layout) error {
	layout.Width = cmp.Or(layout.Width, usualWidth)
	var blocks []string
	summaries := report.summaries()
	for _, s := range summaries {
		blocks = append(blocks, layout.blocks(s)...)
	}
	if len(summaries) > 1 {
		recap := layout.heading("The advice for each target", "=")
		for _, r := range filter(pointers(report.Rows), func(r *Row) bool { return r.Best }) {
			recap += fmt.Sprintf("%s%s (%s bytes)\n", indent, r.Flags, grid.Number(r.Total))
		}
		blocks = append(blocks, recap)
	}
	return writeBlocks(w, blocks)
}

func writeBlocks(w io.Writer, blocks []string) error {
	_, err := io.WriteString(w, strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), "\n"))
	return err
}

func (l Layout) heading(title, rule string) string {
	return grid.Wrap(title, "", l.Width) + strings.Repeat(rule, min(utf8.RuneCountInString(title), l.Width)) + "\n"
}

func (l Layout) blocks(s *summary) []string {
	blocks := []string{l.heading(s.Title(), "=")}
	for _, g := range slices.Concat([]grid.Grid{s.Sizes(), s.Instructions()}, s.Alternatives(),
		[]grid.Grid{s.Parts(), s.References(), s.Windows()}, s.searches()) {
		blocks = append(blocks, g.Text(l.Width))
	}
	for _, d := range s.Details() {
		if d.Open || l.Details {
			blocks = append(blocks, l.detailBlocks(d)...)
		}
	}
	blocks = append(blocks, l.heading("Advice for "+s.all[0].Target, "-"))
	for _, f := range s.Failures() {
		lines := slices.Collect(strings.Lines(f.Cause))
		if !l.Details && len(lines) > briefCause {
			lines = append(lines[:briefCause-1], strings.TrimSpace(lines[briefCause-1])+"; --details has more")
		}
		blocks = append(blocks, grid.Wrap("Fails: "+f.Label, "", l.Width)+grid.Wrap(strings.Join(lines, ""), indent, l.Width))
	}
	blocks = append(blocks, grid.Wrap(strings.Join(s.Notes(), "\n"), "", l.Width))
	for _, a := range s.Advice() {
		// The flags stay on one line, to be pasted.
		text := a.Heading + either(a.Flags == "", ".\n", ":\n"+indent+a.Flags+"\n") + grid.Wrap(a.Reason, "", l.Width)
		blocks = append(blocks, text+either(a.Saving == "", "", a.Saving+"\n"+indent+a.MoreFlags+"\n"))
	}
	return blocks
}

func (l Layout) detailBlocks(d detail) []string {
	blocks := []string{l.heading("References: "+d.Label, "-"), rungGrid(d.row.Rungs).Text(l.Width)}
	for _, g := range payerGrids(d.row, either(l.Details, mostPayers, briefPayers)) {
		for i, name := range g.Columns[0].Cells {
			g.Columns[0].Cells[i] = l.fold(name)
		}
		blocks = append(blocks, g.Text(l.Width))
	}
	return append(blocks, grid.Wrap(d.Room, "", l.Width))
}

// fold breaks a name that would leave no room for its figures.
func (l Layout) fold(name string) string {
	const figures, shortest = 32, 16
	var lines []string
	for line := range slices.Chunk([]rune(name), max(l.Width-figures, shortest)) {
		lines = append(lines, string(line))
	}
	return strings.Join(lines, "\n")
}
