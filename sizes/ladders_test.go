package sizes

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/grid"
	"github.com/cmodelgen/cmodel/models"
)

var update = flag.Bool("update", false, "rewrite the manual's page of ladders")

func TestManualHasTheCurrentLadders(t *testing.T) {
	const path, width = "../docs/ladders.md", 120
	page := "# Ladders\n\n" + grid.Wrap(ladderLegend, "", width) +
		"\n`cmodelsize --explain` prints the same, and `go test ./sizes -run Manual -update` rewrites this page.\n"
	previous := ""
	for _, target := range models.Targets() {
		tables := markdownLadders(target)
		page += "\n## " + target.Name + "\n"
		if tables == previous {
			page += "\nThe same as above.\n"
		} else {
			page += tables
		}
		previous = tables
	}
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(page), 0o644))
	}
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, page, string(text), "run this test with -update")
}

func markdownLadders(target *models.Target) (text string) {
	for _, g := range ladderGrids(target) {
		for i, listing := range g.Columns[1].Cells {
			g.Columns[1].Cells[i] = "`" + strings.ReplaceAll(listing, "\n", "`\n`") + "`"
		}
		text += "\n" + g.Title + ":\n\n" + g.Markdown()
	}
	return text
}

func TestExplainFitsTheWidth(t *testing.T) {
	for _, target := range models.Targets() {
		var text strings.Builder
		require.NoError(t, Explain(&text, target, Layout{Width: 80}))
		assert.Contains(t, text.String(), "anywhere")
		for line := range strings.Lines(text.String()) {
			assert.LessOrEqual(t, len([]rune(line)), 81, line)
		}
	}
}
