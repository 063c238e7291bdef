package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// samples are the runs of one command.
type samples []sample

type sample struct {
	judge.Result
	command judge.Command
}

// measure runs the commands in turn, over and over, so that a change in the
// machine's speed meets them all alike.
func (b *bench) measure(commands ...judge.Command) []samples { return b.measureEnding(0, commands...) }

// measureEnding is measure for commands that end with some status.
func (b *bench) measureEnding(status int, commands ...judge.Command) []samples {
	all := make([]samples, len(commands))
	for range b.runs {
		for i, command := range commands {
			result := must(command.Run())
			if result.Status != status {
				check(&judge.ExitError{Command: command, Result: result})
			}
			all[i] = append(all[i], sample{result, command})
		}
	}
	return all
}

func sorted[T ~int64](s samples, field func(judge.Result) T) (values []T) {
	for _, run := range s {
		values = append(values, field(run.Result))
	}
	slices.Sort(values)
	return values
}

func (s samples) walls() []time.Duration {
	return sorted(s, func(r judge.Result) time.Duration { return r.Wall })
}

func (s samples) wall() time.Duration { return s.walls()[len(s)/2] }

func (s samples) cpu() time.Duration {
	return sorted(s, func(r judge.Result) time.Duration { return r.CPU })[len(s)/2]
}

// peakKiB runs the command once more, under GNU time. Linux starts a child's
// peak from that of its parent, and the benchmark is larger than much that it measures.
func (s samples) peakKiB() int64 {
	command := s[0].command
	program := must(judge.Find(command.Args[0]))
	command.Args = slices.Concat([]string{"time", "--format=\n%M", program}, command.Args[1:])
	words := strings.Fields(must(command.Run()).Stderr)
	return must(strconv.ParseInt(words[len(words)-1], 10, 64))
}

// String gives the median wall time, with the least and the greatest.
func (s samples) String() string {
	walls := s.walls()
	return fmt.Sprintf("%s (%s–%s)", ms(s.wall()), ms(walls[0]), ms(walls[len(walls)-1]))
}

func ms(d time.Duration) string { return fmt.Sprint(d.Round(time.Millisecond).Milliseconds()) }

func mib(s samples) string { return fmt.Sprint(s.peakKiB() >> 10) }
