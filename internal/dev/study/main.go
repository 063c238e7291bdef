// Command study measures what each code model costs real programs, and writes
// study.md and its chart to the folder that it is given.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// A line is one program in one model.
type line struct {
	group
	model          string
	plain, relaxed figure
	// unordered is relaxed in the given order. Only the large model has it, and only where calls have short forms.
	unordered figure
	llc, gcc  string
}

// A figure is of one build. It has no bytes if that does not link, and no instructions if it has not run.
type figure struct{ bytes, instructions uint64 }

// A table has the lines of one program.
type table struct {
	program string
	lines   []line
}

func main() {
	log.SetFlags(0)
	again := flag.Bool("peers", false, "measure llc and gcc again, which takes ten times as long as the rest")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: study [-peers] FOLDER")
	}
	if err := run(flag.Arg(0), *again); err != nil {
		log.Fatal("study: ", err)
	}
}

func run(folder string, measurePeers bool) error {
	scratch, err := os.MkdirTemp("", "study")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	subjects, err := loadSubjects(scratch)
	if err != nil {
		return err
	}
	record, err := readRecord(measurePeers)
	if err != nil {
		return err
	}
	lines := make([][]line, len(subjects)*len(groups))
	var all errgroup.Group
	all.SetLimit(runtime.GOMAXPROCS(0))
	for i := range lines {
		all.Go(func() (err error) {
			s, g := subjects[i/len(groups)], groups[i%len(groups)]
			if lines[i], err = s.measure(g, record); err != nil {
				return fmt.Errorf("%s for %s: %w", s.Name, g, err)
			}
			return nil
		})
	}
	if err := all.Wait(); err != nil {
		return err
	}
	tables := make([]table, len(subjects))
	for i, found := range lines {
		t := &tables[i/len(groups)]
		t.program, t.lines = subjects[i/len(groups)].Name, append(t.lines, found...)
	}
	if err := record.write(); err != nil {
		return err
	}
	const lua = 1
	if err := os.WriteFile(filepath.Join(folder, "study.svg"), []byte(chart(tables[lua])), 0o644); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "study.md"), []byte(page(tables)), 0o644)
}
