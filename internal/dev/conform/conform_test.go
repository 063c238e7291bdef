package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/ledger"
)

func TestTheSummaryKeepsAFailureUntilItPasses(t *testing.T) {
	for _, variable := range []string{"CMODEL_ONLY", "CMODEL_SAMPLE", "CMODEL_SEEDS"} {
		t.Setenv(variable, "")
	}
	s := session{ledger: ledger.Ledger(filepath.Join(t.TempDir(), "ledger"))}
	summary := func(events string) (string, error) {
		require.NoError(t, s.follow(ledger.Test, strings.NewReader(events)))
		entries, err := s.ledger.Read()
		require.NoError(t, err)
		var text strings.Builder
		err = summarize(&text, entries)
		return strings.Join(strings.Fields(text.String()), " "), err
	}
	for _, group := range []string{"TestTorture/m68k/small 0", "TestTorture/m68k/large 0"} {
		require.NoError(t, s.ledger.Add(ledger.Entry{Key: ledger.Key{Kind: ledger.Program, Group: group}, Verdict: "passed"}))
	}
	text, err := summary(`{"Action":"pass","Package":"p","Test":"TestA"} {"Action":"pass","Package":"p","Test":"TestB/part"}
		{"Action":"fail","Package":"p","Test":"TestB"}`)
	assert.Equal(t, "Torture m68k 2 passed test 1 fail, 1 pass", text)
	assert.EqualError(t, err, "failed: p.TestB")

	const passes = `{"Action":"pass","Package":"p","Test":"TestB"}`
	s.pattern = "B/part"
	_, err = summary(passes)
	assert.Error(t, err, "a part of a test proves nothing of the whole")
	s.pattern = "B"
	_, err = summary(passes)
	assert.NoError(t, err)
}
