package main

// The page and its chart.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/grid"
)

const fails = "fails"

const introduction = `# What each code model costs

![The large model's extra code in Lua, before and after relaxation](study.svg)

Sizes are the bytes of a program's own code, from clang 22's IR at ` + "`-O2`" + `, as [cmodelsize](cmodelsize.md) measures them in a
real link. The runtime and the constants are not counted. Instructions are those that the whole process executes under qemu.
` + "`make study`" + ` writes this page.

| Program | Runs |
|---|---|
| zlib | a round trip of some data, whose buffers are too large for some small models |
| lua | scripts with closures, errors, coroutines and formats, with a fixed seed for its hashes |
| sqlite | joins, an index and an integrity check, in memory |
| c++ | a log analyser that instantiates much of libstdc++. It is linked with glibc; where there is none it has imports, and does not run |

The C programs link the embedded runtime, and what that lacks as imports. Where there is no glibc, Lua and SQLite use newlib's
headers. As with ` + "`--exe`" + `, the linker chooses the small data, so there is none without relaxation unless the model asks for it.
`

const aboutModels = `
## Each model

The cost is against the smallest model that links, relaxed. On the 68000 that is mostly the large model itself, since the
others end near 32 KiB of code. Instructions are in millions; qemu has no H8.

llc 22 and gcc 12 (3.4 for the H8) stand beside each model that they have. Theirs are the sizes of objects at ` + "`-O2`" + `, and
gcc, which starts from the C, inlines much less than clang. "fails" means that a model does not link, or that a peer does not
compile the program. The peers' figures are kept in ` + "`internal/dev/study/peers.tsv`; `go run ./internal/dev/study -peers docs`" + `
measures them again.
`

// A comparison is a row of ratios, with a pair for each program.
type comparison struct {
	name string
	of   func(table) (over, under figure)
}

// find returns an empty line if the program has none.
func (t table) find(group, model string) line {
	i := slices.IndexFunc(t.lines, func(l line) bool { return l.String() == group && l.model == model })
	if i < 0 {
		return line{}
	}
	return t.lines[i]
}

func ratio(over, under uint64) string {
	if over == 0 || under == 0 {
		return ""
	}
	return fmt.Sprintf("%.3f", float64(over)/float64(under))
}

func compare(title, note string, tables []table, rows []comparison) string {
	columns := []grid.Column{grid.Of("CPU", rows, func(c comparison) string { return c.name })}
	for _, t := range tables {
		columns = append(columns,
			grid.Of(t.program+": size", rows, func(c comparison) string {
				over, under := c.of(t)
				return ratio(over.bytes, under.bytes)
			}).Right(),
			grid.Of("instr.", rows, func(c comparison) string {
				over, under := c.of(t)
				return ratio(over.instructions, under.instructions)
			}).Right())
	}
	return "\n## " + title + "\n\n" + note + "\n\n" + grid.Grid{Columns: columns}.Markdown()
}

// summary has the three costs of reach.
func summary(tables []table) string {
	var position, stock, order []comparison
	for _, g := range groups {
		name := g.String()
		if g.pic {
			position = append(position, comparison{g.cpu.Name, func(t table) (over, under figure) {
				return t.find(name, "large").relaxed, t.find(g.cpu.Name, "large").relaxed
			}})
		}
		if g.cpu != judge.M68k {
			stock = append(stock, comparison{name, func(t table) (over, under figure) {
				return t.find(name, "large").plain, cmp.Or(t.find(name, "small").plain, t.find(name, "medium").plain)
			}})
		}
		if g.hasShortCalls() {
			order = append(order, comparison{name, func(t table) (over, under figure) {
				return t.find(name, "large").relaxed, t.find(name, "large").unordered
			}})
		}
	}
	return compare("Position independence", "The large model with PIC against fixed addresses, both relaxed.", tables, position) +
		compare("Under a stock linker", "The large model against the smallest that links, neither relaxed.", tables, stock) +
		compare("Ordering", "The large model, [ordered for reach](models.md#ordering-for-reach) against the given order.", tables, order)
}

// cost returns the percentage by which a size exceeds that of the group's smallest model.
func (t table) cost(l line, size uint64) float64 {
	least := t.lines[slices.IndexFunc(t.lines, func(other line) bool { return other.String() == l.String() && other.relaxed.bytes != 0 })]
	return 100 * (float64(size)/float64(least.relaxed.bytes) - 1)
}

func percent(x float64) string { return strings.Replace(fmt.Sprintf("%.1f%%", x), "-0.0", "0.0", 1) }

func page(tables []table) string {
	text := introduction + summary(tables) + aboutModels
	for _, t := range tables {
		sized := func(name string, of func(line) figure) []grid.Column {
			return []grid.Column{
				grid.Of(name, t.lines, func(l line) string {
					if of(l).bytes == 0 {
						return fails
					}
					return grid.Number(of(l).bytes)
				}).Right(),
				grid.Of("Cost", t.lines, func(l line) string {
					if of(l).bytes == 0 {
						return ""
					}
					return percent(t.cost(l, of(l).bytes))
				}).Right(),
				grid.Of("Instr.", t.lines, func(l line) string {
					if of(l).instructions == 0 {
						return ""
					}
					return fmt.Sprintf("%.1f", float64(of(l).instructions)/1e6)
				}).Right(),
			}
		}
		columns := slices.Concat(
			[]grid.Column{grid.Of("CPU", t.lines, line.String), grid.Of("Model", t.lines, func(l line) string { return l.model })},
			sized("Not relaxed", func(l line) figure { return l.plain }),
			sized("Relaxed", func(l line) figure { return l.relaxed }))
		if slices.ContainsFunc(t.lines, func(l line) bool { return l.llc != "" }) {
			columns = append(columns,
				grid.Of("llc", t.lines, func(l line) string { return l.llc }).Right(),
				grid.Of("gcc", t.lines, func(l line) string { return l.gcc }).Right())
		}
		text += "\n### " + t.program + "\n\n" + grid.Grid{Columns: columns}.Markdown()
	}
	return text + "\n## The peers' options\n\n| CPU | Model | llc | gcc |\n|---|---|---|---|\n" + peerOptions()
}

func peerOptions() (text string) {
	code := func(flags string) string { return strings.ReplaceAll("`"+flags+"`", "``", "") }
	for _, g := range groups {
		for _, model := range slices.Backward(slices.Sorted(maps.Keys(g.peers))) {
			text += fmt.Sprintf("| %s | %s | %s | %s |\n", g, model, code(g.peers[model].llc), code(g.peers[model].gcc))
		}
	}
	return text
}

// chart draws two bars for each group's large model.
func chart(t table) string {
	const width, left, top, step, bar, longest = 640, 120, 64, 36, 14, 440
	const plainColour, relaxedColour = "#e0a23b", "#2b6cb0"
	large := slices.DeleteFunc(slices.Clone(t.lines), func(l line) bool { return l.model != "large" })
	dearest := slices.MaxFunc(large, func(a, b line) int { return cmp.Compare(t.cost(a, a.plain.bytes), t.cost(b, b.plain.bytes)) })

	var svg strings.Builder
	label := func(x, y float64, text string) {
		fmt.Fprintf(&svg, "<text x=\"%.0f\" y=\"%.0f\">%s</text>\n", x, y, text)
	}
	labelledBar := func(x, y, length float64, colour, text string) {
		fmt.Fprintf(&svg, `<rect x="%.0f" y="%.0f" width="%.0f" height="%d" fill="%s"/>`, x, y, length, bar, colour)
		label(x+length+6, y+bar-2, text)
	}
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">`, width, top+step*len(large))
	svg.WriteString("\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n")
	label(10, 20, "Extra code in the large model, over the smallest that links ("+t.program+")")
	labelledBar(left, 34, bar, plainColour, "as compiled")
	labelledBar(2*left, 34, bar, relaxedColour, "relaxed by cmodelld")
	for i, l := range large {
		y := float64(top + step*i)
		label(10, y+bar+4, l.String())
		for k, colour := range []string{plainColour, relaxedColour} {
			cost := t.cost(l, []uint64{l.plain.bytes, l.relaxed.bytes}[k])
			labelledBar(left, y+float64(k*bar), max(longest*cost/t.cost(dearest, dearest.plain.bytes), 1), colour, percent(cost))
		}
	}
	return svg.String() + "</svg>\n"
}
