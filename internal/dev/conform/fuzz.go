package main

// The fuzzers, in stretches. Go keeps the inputs that they find between those.

import (
	"errors"
	"fmt"
	"log"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/dev/ledger"
)

const (
	stretch = 3 * time.Minute
	// memoryCap turns an input that takes unbounded memory into a failure. Go itself fails one that takes ten seconds.
	memoryCap = "prlimit --data=4000000000"
)

var inputCount = regexp.MustCompile(`(?s).*execs: (\d+)`)

func (s *session) fuzz() error {
	chosen, err := regexp.Compile(s.pattern)
	if err != nil {
		return err
	}
	list, err := judge.Cmd([]string{"go", "test", "-list=^Fuzz", "./..."}).Output()
	var names []string
	for line := range strings.Lines(list) {
		switch words := strings.Fields(line); {
		case len(words) == 1 && chosen.MatchString(words[0]):
			names = append(names, words[0])
		case len(words) > 1 && words[0] == "ok":
			for _, name := range names {
				err = errors.Join(err, s.fuzzOne(ledger.Key{Kind: ledger.Fuzzing, Group: words[1], Name: name}))
			}
			names = nil
		}
	}
	return err
}

func (s *session) fuzzOne(key ledger.Key) error {
	total := s.earlier[key]
	for total.Key = key; total.Time < s.fuzzTime || total.Verdict == fail; {
		length := min(stretch, max(s.fuzzTime-total.Time, time.Second))
		// By default each new input is minimised for a minute, which leaves no time for fuzzing.
		command := judge.Cmd([]string{"go", "test", "-run=^$", "-fuzz=^" + key.Name + "$", "-fuzztime=" + length.String(),
			"-fuzzminimizetime=20x", "-exec=" + memoryCap, key.Group})
		command.Env = []string{"CMODEL_REQUIRE_TOOLS=1"}
		output, err := command.Output()
		match := inputCount.FindStringSubmatch(output)
		if err != nil || match == nil {
			total.Verdict = fail
			return errors.Join(fmt.Errorf("%s of %s fails:\n%s", key.Name, key.Group, output), err, s.ledger.Add(total))
		}
		inputs, _ := strconv.Atoi(match[1])
		total.Verdict, total.Time, total.Inputs = pass, total.Time+length, total.Inputs+inputs
		log.Printf("%s of %s: %d inputs in %v", key.Name, key.Group, total.Inputs, total.Time)
		if err := s.ledger.Add(total); err != nil {
			return err
		}
	}
	return nil
}
