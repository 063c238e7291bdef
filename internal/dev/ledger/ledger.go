// Package ledger keeps the results of a long run as they come in, so that the run can stop
// at any moment and go on from there. Any number of processes may add to one ledger.
package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"time"
)

// Variable, in the environment, names the ledger for the sweeps.
const Variable = "CMODEL_LEDGER"

// A Kind says what an entry is about.
type Kind string

// The kinds.
const (
	Test    Kind = "test"
	Race    Kind = "race"    // a package's tests under the race detector
	Program Kind = "program" // one of a sweep
	Fuzzing Kind = "fuzzing" // one stretch of it
)

// A Key names what was run.
type Key struct {
	Kind Kind
	// Group is a package, or the sweep of a program.
	Group, Name string
}

// An Entry is one result. It replaces an earlier one with its key.
type Entry struct {
	Key
	Verdict string
	Reason  string        `json:",omitempty"`
	Time    time.Duration `json:",omitempty"`
	Inputs  int           `json:",omitempty"`
}

// A Ledger is the path of a file with one entry on each line.
type Ledger string

// Add writes an entry in one piece. It starts a line, in case the last writer was cut off.
func (l Ledger) Add(e Entry) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(string(l), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(append([]byte("\n"), line...))
	return errors.Join(err, file.Close())
}

// Read returns the entries that were written whole.
func (l Ledger) Read() (map[Key]Entry, error) {
	entries := map[Key]Entry{}
	text, err := os.ReadFile(string(l))
	if errors.Is(err, fs.ErrNotExist) {
		return entries, nil
	}
	for line := range bytes.Lines(text) {
		if e := new(Entry); json.Unmarshal(line, e) == nil {
			entries[e.Key] = *e
		}
	}
	return entries, err
}
