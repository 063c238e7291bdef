package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/dev/ledger"
)

// verdicts counts entries by their verdict.
type verdicts map[string]int

func (v verdicts) String() string {
	var counts []string
	commonestFirst := func(a, b string) int { return cmp.Or(v[b]-v[a], cmp.Compare(a, b)) }
	for _, verdict := range slices.SortedFunc(maps.Keys(v), commonestFirst) {
		counts = append(counts, fmt.Sprint(v[verdict], " ", verdict))
	}
	return strings.Join(counts, ", ")
}

// summarize prints a row for the tests, for each sweep on each CPU, and for each fuzzer.
// Its error names the tests and fuzzers that have failed, in this session or an earlier one.
func summarize(out io.Writer, entries map[ledger.Key]ledger.Entry) error {
	counts, rows := map[string]verdicts{}, map[string]string{}
	var failures []string
	for key, e := range entries {
		name := strings.TrimPrefix(strings.TrimPrefix(key.Group, module)+"."+key.Name, "/")
		if e.Verdict == fail {
			failures = append(failures, name)
		}
		row := string(key.Kind)
		switch key.Kind {
		case ledger.Fuzzing:
			rows["fuzzing "+name] = fmt.Sprintf("%s, %d inputs in %v", e.Verdict, e.Inputs, e.Time)
			continue
		case ledger.Program:
			sweep, _, _ := strings.Cut(strings.TrimPrefix(key.Group, "Test"), " ")
			parts := strings.Split(sweep, "/")
			row = strings.Join(parts[:min(len(parts), 2)], " ")
		}
		if counts[row] == nil {
			counts[row] = verdicts{}
		}
		counts[row][e.Verdict]++
	}
	for row, v := range counts {
		rows[row] = v.String()
	}
	for _, row := range slices.Sorted(maps.Keys(rows)) {
		fmt.Fprintf(out, "%-56s %s\n", row, rows[row])
	}
	if slices.Sort(failures); failures != nil {
		return fmt.Errorf("failed: %s", strings.Join(failures, " "))
	}
	return nil
}
