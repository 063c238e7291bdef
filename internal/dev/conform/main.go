// Command conform runs every test in full, the race detector and the fuzzers, and prints
// a summary. It can be stopped at any time: the next run does only what has not passed.
// docs/testing.md describes it.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/dev/ledger"
)

// A session is one part of a run.
type session struct {
	ledger ledger.Ledger
	// earlier is what the ledger had at the start.
	earlier map[ledger.Key]ledger.Entry
	// pattern chooses tests and fuzzers, as for go test -run.
	pattern  string
	fuzzTime time.Duration
}

const module = "github.com/cmodelgen/cmodel"

func main() {
	log.SetFlags(0)
	var s session
	flag.StringVar(&s.pattern, "run", ".", "the tests and fuzzers to run, as for go test")
	flag.DurationVar(&s.fuzzTime, "fuzztime", 15*time.Minute, "how long each fuzzer runs in all")
	parts := flag.String("parts", "tests,race,fuzz", "what to run; with none, only the summary is printed")
	path := flag.String("ledger", "", "the file of results (default: one for each state of the sources)")
	fresh := flag.Bool("fresh", false, "forget the earlier results")
	flag.Parse()
	if err := s.run(*path, *fresh, strings.FieldsFunc(*parts, func(r rune) bool { return r == ',' })); err != nil {
		log.Fatal(err)
	}
}

func (s *session) run(path string, fresh bool, parts []string) (err error) {
	if s.ledger, err = open(path, fresh); err != nil {
		return err
	}
	if s.earlier, err = s.ledger.Read(); err != nil {
		return err
	}
	log.Print("results go to ", s.ledger)
	steps := map[string]func() error{"tests": s.test, "race": s.race, "fuzz": s.fuzz}
	for _, part := range parts {
		if steps[part] == nil {
			return fmt.Errorf("there is no part %q", part)
		}
		err = errors.Join(err, steps[part]())
	}
	entries, errRead := s.ledger.Read()
	return errors.Join(err, errRead, summarize(os.Stdout, entries))
}

func open(path string, fresh bool) (l ledger.Ledger, err error) {
	if path == "" {
		digest, err := digestSources()
		if err != nil {
			return "", err
		}
		if path, err = judge.CachePath("ledgers", digest+".jsonl"); err != nil {
			return "", err
		}
	}
	if path, err = filepath.Abs(path); err != nil {
		return "", err
	}
	if fresh {
		err = os.RemoveAll(path)
	}
	return ledger.Ledger(path), errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777))
}

// digestSources leaves out the manual, so that writing the results into it does not void them.
func digestSources() (string, error) {
	hash := sha256.New()
	fmt.Fprintln(hash, os.Getenv("CMODEL_FLAGS"))
	err := filepath.WalkDir(".", func(path string, file fs.DirEntry, err error) error {
		leftOut := slices.Contains([]string{"bin", "dist", "docs"}, path) || filepath.Ext(path) == ".md" ||
			path != "." && strings.HasPrefix(filepath.Base(path), ".")
		switch {
		case err == nil && leftOut && file.IsDir():
			return fs.SkipDir
		case err != nil || leftOut || !file.Type().IsRegular():
			return err
		}
		data, err := os.ReadFile(path)
		fmt.Fprintf(hash, "%s %d %s", path, len(data), data)
		return err
	})
	return fmt.Sprintf("%x", hash.Sum(nil)[:6]), err
}
