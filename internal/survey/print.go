package survey

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"text/tabwriter"

	"github.com/cmodelgen/cmodel/models"
)

// PrintSites writes a table that counts them by their forms before and after.
func PrintSites(out io.Writer, target *models.Target, sites iter.Seq[Site]) {
	type move struct{ ladder, emitted, chosen int }
	type count struct{ sites, saved int }
	counts, total := map[move]count{}, count{}
	for site := range sites {
		m := move{slices.Index(target.Ladders, site.Ladder), site.Compiled, site.Linked}
		saved := site.CompiledSize - site.Size
		counts[m] = count{counts[m].sites + 1, counts[m].saved + saved}
		total = count{total.sites + 1, total.saved + saved}
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "reference\tcompiled as\tlinked as\t%7s\t%11s\n", "sites", "bytes saved")
	for _, m := range slices.SortedFunc(maps.Keys(counts), func(a, b move) int {
		return cmp.Or(a.ladder-b.ladder, a.emitted-b.emitted, a.chosen-b.chosen)
	}) {
		l := target.Ladders[m.ladder]
		fmt.Fprintf(w, "%s\t%s\t%s\t%7d\t%11d\n", l.Name, l.Forms[m.emitted].Name, l.Forms[m.chosen].Name,
			counts[m].sites, counts[m].saved)
	}
	fmt.Fprintf(w, "total\t\t\t%7d\t%11d\n", total.sites, total.saved)
	w.Flush()
}
