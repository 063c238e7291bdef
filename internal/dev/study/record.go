package main

// The peers' figures change only with the peers, and take long to measure, so a file keeps them.

import (
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// A record has a line for each program, CPU and peer's options, with tabs between the fields and the size last.
type record struct {
	path string

	mutex       sync.Mutex
	known, used map[string]string
}

func readRecord(forget bool) (*record, error) {
	path, err := judge.RepoPath("internal", "dev", "study", "peers.tsv")
	r := &record{path: path, known: map[string]string{}, used: map[string]string{}}
	if err != nil || forget {
		return r, err
	}
	text, err := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		last := strings.LastIndexByte(line, '\t')
		r.known[line[:max(last, 0)]] = strings.TrimSpace(line[last+1:])
	}
	return r, err
}

func (r *record) figures(p corpus.Program, g group, model string) (llc, gcc string, err error) {
	options := g.peers[model]
	llc, err = r.figure(p, g.cpu, "llc", options.llc, withLLC)
	if err == nil {
		gcc, err = r.figure(p, g.cpu, "gcc", options.gcc, withGCC)
	}
	return llc, gcc, err
}

func (r *record) figure(
	p corpus.Program, cpu *judge.CPU, name, options string, compile func(corpus.Program, *judge.CPU, []string) (string, error),
) (size string, err error) {
	if options == "" {
		return "", nil
	}
	key := strings.Join([]string{p.Name, cpu.Name, name, options}, "\t")
	if size = r.known[key]; size == "" {
		size, err = sizeOf(compile(p, cpu, strings.Fields(options)))
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.used[key] = size
	return size, err
}

func (r *record) write() error {
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(r.used)) {
		text.WriteString(key + "\t" + r.used[key] + "\n")
	}
	return os.WriteFile(r.path, []byte(text.String()), 0o644)
}
