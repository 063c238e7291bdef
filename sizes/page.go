package sizes

// The report as a page. Its charts are boxes placed by style rules, and their
// labels ordinary text, so that they wrap on any screen and never overlap.

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/internal/grid"
)

var (
	//go:embed page.html
	pageText string
	//go:embed page.css
	pageStyle string

	page = sync.OnceValue(func() *template.Template {
		style := func() template.CSS { return template.CSS(pageStyle) }
		return template.Must(template.New("page").Funcs(template.FuncMap{"style": style, "words": strings.Fields}).Parse(pageText))
	})
)

// WriteHTML writes one page with charts, which needs no other file and has no script.
func (report *Report) WriteHTML(w io.Writer) error { return page().Execute(w, report.summaries()) }

// chart is groups of horizontal bars on one scale.
type chart struct {
	Title, Note string
	Groups      []barGroup
}

type barGroup struct {
	Label, Detail string
	Bars          []bar
}

type bar struct {
	// Class is the bar's look.
	Class, Value string
	Percent      float64
}

// scale turns each bar's Percent from a size into a share of the longest.
func (c *chart) scale() {
	longest := 1.0
	for _, g := range c.Groups {
		for _, b := range g.Bars {
			longest = max(longest, b.Percent)
		}
	}
	for _, g := range c.Groups {
		for i := range g.Bars {
			g.Bars[i].Percent = rounded(100 * g.Bars[i].Percent / longest)
		}
	}
}

func rounded(percent float64) float64 { return float64(int(percent*100)) / 100 }

func newBar(r *Row, size uint64, value string) bar {
	if !r.OK {
		return bar{Class: "fails", Value: "does not link"}
	}
	return bar{either(r.Relax, "relaxed", "plain"), value, float64(size)}
}

// ModelChart has the size of the code.
func (s *summary) ModelChart() (c chart) {
	c.Title = "Bytes of code, by model"
	for _, rows := range groupBy(s.swept, func(r *Row) string { return s.label(r, "relax") }) {
		g := barGroup{Label: s.label(rows[0], "relax")}
		for _, r := range rows {
			g.Bars = append(g.Bars, newBar(r, r.Text, grid.Number(r.Text)))
		}
		c.Groups = append(c.Groups, g)
	}
	c.scale()
	return c
}

// ThresholdCharts show only what each value adds, which the whole size would hide.
func (s *summary) ThresholdCharts() (charts []chart) {
	for _, found := range s.seriesOf(s.all) {
		least := cheapest(found.rows)
		if !least.OK {
			continue
		}
		c := chart{Title: found.title, Note: fmt.Sprintf("Each bar is the bytes beyond the least total among them, which is %s.", grid.Number(least.Total))}
		if found.rows[0].Searched != "" {
			c.Note += " " + searchNote
		}
		for _, r := range found.rows {
			extra := r.Total - least.Total
			c.Groups = append(c.Groups, barGroup{found.key.phrase(r), either(r.OK, "room: "+roomOf(r), ""), []bar{newBar(r, extra, either(extra == 0, "least", "+"+grid.Number(extra)))}})
		}
		c.scale()
		charts = append(charts, c)
	}
	return charts
}

// Spaces has the address space of each advised row.
func (s *summary) Spaces() (spaces []space) {
	for _, r := range filter(s.all, func(r *Row) bool { return r.Best && len(r.sections) > 0 }) {
		spaces = append(spaces, drawSpace(r, s.label(r, "")))
	}
	return spaces
}
