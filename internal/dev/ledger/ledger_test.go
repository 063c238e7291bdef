package ledger

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestALedgerSurvivesBeingCutOff(t *testing.T) {
	l := Ledger(filepath.Join(t.TempDir(), "ledger"))
	a, b := Key{Program, "sweep", "a"}, Key{Program, "sweep", "b"}
	require.NoError(t, l.Add(Entry{Key: a, Verdict: "wrong"}))
	require.NoError(t, l.Add(Entry{Key: b, Verdict: "passed"}))
	info, err := os.Stat(string(l))
	require.NoError(t, err)
	require.NoError(t, os.Truncate(string(l), info.Size()-3))
	require.NoError(t, l.Add(Entry{Key: a, Verdict: "passed"}))

	entries, err := l.Read()
	require.NoError(t, err)
	assert.Equal(t, map[Key]Entry{a: {Key: a, Verdict: "passed"}}, entries)
}
