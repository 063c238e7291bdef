// Package grid lays out tables and prose for a terminal, and tables for Markdown.
package grid

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Grid is a table. A cell may have several lines.
type Grid struct {
	Title   string
	Columns []Column
	// Keys is how many of the first columns say what a row is about.
	Keys int
	// Note says how to read it.
	Note string
}

// Column is a heading and its cells.
type Column struct {
	Name    string
	Cells   []string
	Numeric bool
}

// Of makes a column of words with a cell for each item.
func Of[E any](name string, items []E, cell func(E) string) Column {
	c := Column{Name: name}
	for _, item := range items {
		c.Cells = append(c.Cells, cell(item))
	}
	return c
}

// Right returns c as a column of figures.
func (c Column) Right() Column {
	c.Numeric = true
	return c
}

// Len returns the number of rows.
func (g Grid) Len() int {
	if len(g.Columns) == 0 {
		return 0
	}
	return len(g.Columns[0].Cells)
}

const gap = "  "

// Text returns the grid, or nothing if it has no rows. Columns that would pass
// the width go to further tables, which repeat the keys.
func (g Grid) Text(width int) string {
	if g.Len() == 0 {
		return ""
	}
	var tables []string
	for rest := g.Columns[g.Keys:]; len(rest) > 0; {
		n := len(rest)
		for n > 1 && span(slices.Concat(g.Columns[:g.Keys], rest[:n])) > width {
			n--
		}
		tables, rest = append(tables, align(slices.Concat(g.Columns[:g.Keys], rest[:n]))), rest[n:]
	}
	return Wrap(g.Title, "", width) + strings.Join(tables, "\n") + Wrap(g.Note, gap, width)
}

func (c Column) width() int {
	width := utf8.RuneCountInString(c.Name)
	for _, cell := range c.Cells {
		for line := range strings.SplitSeq(cell, "\n") {
			width = max(width, utf8.RuneCountInString(line))
		}
	}
	return width
}

func span(columns []Column) (width int) {
	for _, c := range columns {
		width += len(gap) + c.width()
	}
	return width
}

func align(columns []Column) string {
	widths := make([]int, len(columns))
	for i, c := range columns {
		if widths[i] = c.width(); !c.Numeric {
			widths[i] = -widths[i]
		}
	}
	var out strings.Builder
	writeRow := func(cell func(Column) string) {
		rests := make([]string, len(columns))
		for i, c := range columns {
			rests[i] = cell(c)
		}
		for strings.Join(rests, "") != "" {
			var line, first string
			for i := range rests {
				first, rests[i], _ = strings.Cut(rests[i], "\n")
				line += fmt.Sprintf("%s%*s", gap, widths[i], first)
			}
			out.WriteString(strings.TrimRight(line, " ") + "\n")
		}
	}
	writeRow(func(c Column) string { return c.Name })
	writeRow(func(c Column) string { return strings.Repeat("-", c.width()) })
	for row := range columns[0].Cells {
		writeRow(func(c Column) string { return c.Cells[row] })
	}
	return out.String()
}

// Markdown returns the table alone.
func (g Grid) Markdown() string {
	escape := strings.NewReplacer("|", `\|`, "\n", "<br>")
	var out strings.Builder
	writeRow := func(cell func(Column) string) {
		for _, c := range g.Columns {
			out.WriteString("| " + escape.Replace(cell(c)) + " ")
		}
		out.WriteString("|\n")
	}
	writeRow(func(c Column) string { return c.Name })
	writeRow(func(c Column) string { return map[bool]string{false: "---", true: "--:"}[c.Numeric] })
	for row := range g.Len() {
		writeRow(func(c Column) string { return c.Cells[row] })
	}
	return out.String()
}

// Wrap breaks each line of text between words, to fit the width.
func Wrap(text, indent string, width int) string {
	var out strings.Builder
	for paragraph := range strings.Lines(text) {
		line := ""
		for word := range strings.FieldsSeq(paragraph) {
			if line != "" && utf8.RuneCountInString(indent+line+word) > width {
				out.WriteString(indent + strings.TrimSpace(line) + "\n")
				line = ""
			}
			line += Printable(word) + " "
		}
		out.WriteString(indent + strings.TrimSpace(line) + "\n")
	}
	return out.String()
}

// Printable quotes text that would otherwise steer a terminal.
func Printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsPrint(c) }) {
		return text
	}
	return strconv.Quote(text)
}

// Number writes n with commas between the thousands.
func Number[T ~int | ~int64 | ~uint64](n T) string {
	text := fmt.Sprint(n)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Bytes writes a size to three figures or so, rounded down.
func Bytes(n uint64) string {
	for i, unit := range []string{"EiB", "PiB", "TiB", "GiB", "MiB", "KiB"} {
		if scale := uint64(1) << (60 - 10*i); n >= scale {
			tenths := n % scale * 10 / scale
			if tenths == 0 || n/scale >= 100 {
				return fmt.Sprintf("%d %s", n/scale, unit)
			}
			return fmt.Sprintf("%d.%d %s", n/scale, tenths, unit)
		}
	}
	return fmt.Sprintf("%d B", n)
}
