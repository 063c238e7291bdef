package main

// The tests, with and without the race detector.

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/dev/ledger"
)

// The verdicts on a test, as go test spells them.
const (
	pass = "pass"
	fail = "fail"
	skip = "skip"
)

// libraries are the packages that users may call from many goroutines.
var libraries = []string{module, module + "/codegen", module + "/linker", module + "/sizes"}

func (s *session) test() error {
	list, err := judge.Cmd([]string{"go", "list", "-f", "{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}",
		"./..."}).Output()
	for _, pkg := range strings.Fields(list) {
		err = errors.Join(err, s.testPackage(ledger.Test, pkg, "CMODEL_FULL=1"))
	}
	return err
}

func (s *session) race() (err error) {
	for _, pkg := range libraries {
		err = errors.Join(err, s.testPackage(ledger.Race, pkg, "CGO_ENABLED=1", "-race"))
	}
	return err
}

// isNarrowed reports whether a test may pass without having done all of its work.
func (s *session) isNarrowed() bool {
	isSet := func(variable string) bool { return os.Getenv(variable) != "" }
	return strings.Contains(s.pattern, "/") ||
		slices.ContainsFunc([]string{"CMODEL_ONLY", "CMODEL_SAMPLE", "CMODEL_SEEDS"}, isSet)
}

func (s *session) testPackage(kind ledger.Kind, pkg, setting string, flags ...string) error {
	var done []string
	for key, e := range s.earlier {
		if key.Kind == kind && key.Group == pkg && e.Verdict != fail && !s.isNarrowed() {
			done = append(done, key.Name)
		}
	}
	flags = append(flags, "-json", "-count=1", "-timeout=0", "-run="+s.pattern, "-skip=^("+strings.Join(done, "|")+")$")
	command := exec.Command("go", slices.Concat([]string{"test"}, flags, []string{pkg})...)
	command.Env = append(os.Environ(), setting, "CMODEL_REQUIRE_TOOLS=1", ledger.Variable+"="+string(s.ledger))
	command.Stderr = os.Stderr
	events, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return err
	}
	if err = errors.Join(s.follow(kind, events), command.Wait()); err != nil {
		return fmt.Errorf("%s: %w", pkg, err)
	}
	return nil
}

// An event is a line of go test -json.
type event struct {
	Action, Package, Test, Output string
	Elapsed                       float64
}

// follow records each test as it ends, and shows the output of those that fail.
func (s *session) follow(kind ledger.Kind, events io.Reader) error {
	output := map[string][]string{}
	for decoder := json.NewDecoder(events); decoder.More(); {
		var e event
		if err := decoder.Decode(&e); err != nil {
			return err
		}
		test, _, isPart := strings.Cut(e.Test, "/")
		if !strings.HasPrefix(e.Output, "=== ") && !strings.Contains(e.Output, "--- PASS") {
			output[test] = append(output[test], e.Output)
		}
		if isPart || e.Action != pass && e.Action != fail && e.Action != skip {
			continue
		}
		elapsed := time.Duration(e.Elapsed * float64(time.Second)).Round(time.Second)
		if e.Action == fail {
			fmt.Print(strings.Join(output[test], ""))
		}
		if test == "" || elapsed >= time.Minute || e.Action == fail {
			log.Printf("%s %s %s, %v", e.Action, kind, cmp.Or(test, e.Package), elapsed)
		}
		if test != "" && !s.isNarrowed() {
			key := ledger.Key{Kind: kind, Group: e.Package, Name: test}
			if err := s.ledger.Add(ledger.Entry{Key: key, Verdict: e.Action, Time: elapsed}); err != nil {
				return err
			}
		}
	}
	return nil
}
