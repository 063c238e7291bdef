package sizes

// What a report says in words.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/grid"
	"github.com/cmodelgen/cmodel/models"
)

// advice has no Flags if nothing links.
type advice struct {
	Heading, Flags, Reason string
	// Saving says what MoreFlags would gain, if anything.
	Saving, MoreFlags string
}

// Advice has one piece for each PIC setting, since that is seldom a free choice.
func (s *summary) Advice() (list []advice) {
	groups := groupBy(s.all, func(r *Row) bool { return r.PIC })
	for _, rivals := range groups {
		scope := ""
		if len(groups) > 1 {
			scope = either(rivals[0].PIC, " with PIC", " without PIC")
		}
		best := s.best(rivals[0])
		if best == nil {
			list = append(list, advice{Heading: "No setting links" + scope})
			continue
		}
		heading, reason := "The cheapest setting that links", fmt.Sprintf("It takes %s bytes", grid.Number(best.Total))
		if best.Room == nil {
			reason += ", and every reference reaches anywhere."
		} else {
			reason += fmt.Sprintf(", with %s of room.", roomOf(best))
		}
		if least := cheapest(rivals); least.Total < best.Total {
			heading = "The cheapest setting that keeps the room to grow"
			reason += fmt.Sprintf(" The very cheapest (%s) saves %s, but leaves only %s.",
				s.label(least, ""), grid.Bytes(best.Total-least.Total), roomOf(least))
		}
		a := advice{Heading: heading + scope, Flags: best.Flags, Reason: reason + priceOfLarge(best, rivals)}
		least := best.Total
		for _, other := range best.Alternatives {
			if other.OK && other.Total < least && best.Relax && (other.Way == Ordered || other.Way == Folded) {
				a.Saving = fmt.Sprintf("To save %s bytes more, add:", grid.Number(best.Total-other.Total))
				a.MoreFlags, least = other.Flags, other.Total
			}
		}
		list = append(list, a)
	}
	return list
}

func priceOfLarge(best *Row, rivals []*Row) (text string) {
	over := func(r *Row) string {
		if r.Total <= best.Total {
			return "no more"
		}
		return fmt.Sprintf("%s bytes more (%s)", grid.Number(r.Total-best.Total), percent(r.Total-best.Total, best.Total))
	}
	for _, relax := range []bool{true, false} {
		large := filter(rivals, func(r *Row) bool { return r.OK && r.Model == models.Large.String() && r.Relax == relax })
		if len(large) > 0 && !slices.Contains(large, best) {
			text += fmt.Sprintf(" %s, the large model takes %s.", either(relax, "Relaxed", "Without relaxation"), over(cheapest(large)))
		}
	}
	return text
}

// Notes say what the reader must know before trusting the figures.
func (s *summary) Notes() (notes []string) {
	const importsShown = 6
	var imports []string
	for _, r := range s.all {
		imports = append(imports, r.Imports...)
		if r.NotRun != "" {
			notes = append(notes, "Instructions were not counted: "+strings.TrimSuffix(r.NotRun, ".")+".")
		} else if r.Status != 0 {
			notes = append(notes, fmt.Sprintf("The program exits with status %d.", r.Status))
		}
		for _, warning := range r.Warnings {
			notes = append(notes, fmt.Sprintf("Warning (%s): %s", s.label(r, ""), warning))
		}
	}
	slices.Sort(imports)
	if imports = slices.Compact(imports); len(imports) > 0 {
		notes = append(notes, "Undefined symbols were linked as imports, each an empty function or a zeroed variable: "+listSome(imports, importsShown)+".")
	}
	if slices.Contains(imports, "main") && slices.ContainsFunc(s.all, func(r *Row) bool { return r.OK && r.ProgramText == 0 }) {
		notes = append(notes, "Nothing of the program's code was kept. It has no main: name what to keep with -Wl,-u,SYMBOL.")
	}
	return unique(notes)
}

type failure struct{ Label, Cause string }

// Failures has the swept rows that fail. Those with one cause share an entry.
func (s *summary) Failures() (list []failure) {
	for _, rows := range groupBy(filter(s.swept, func(r *Row) bool { return !r.OK }), func(r *Row) string { return r.Error }) {
		f := failure{s.label(rows[0], ""), rows[0].Error}
		for _, r := range rows[1:] {
			f.Label += "; " + s.label(r, "")
		}
		list = append(list, f)
	}
	return list
}
