package main

// The linkers of a row, and its columns.

import (
	"os"
	"strings"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// mold returns conda-forge's if scripts/install-judges could fetch that, and otherwise the system's.
func mold() string {
	path := must(judge.CachePath("mold", "bin", "mold"))
	if _, err := os.Stat(path); err != nil {
		return "mold"
	}
	return path
}

// linkers returns cmodelld and lld with two threads and with one, and then perhaps mold with two.
// Unless told not to, mold forks and leaves its child to finish.
func (b *bench) linkers(args string, withMold bool) []judge.Command {
	commands := []judge.Command{
		b.tools.Ld(args, "--threads=2"), b.tools.Ld(args, "--threads=1"),
		judge.Cmd([]string{judge.LLD, args, "--threads=2"}), judge.Cmd([]string{judge.LLD, args, "--threads=1"}),
	}
	if withMold {
		commands = append(commands, judge.Cmd([]string{mold(), "--no-fork", args, "--threads=2"}))
	}
	return commands
}

func linkTable(title string) {
	version := strings.Fields(must(judge.Cmd([]string{mold(), "--version"}).Output()))[1]
	table(title+", in milliseconds of wall time and then of CPU time; mold is "+version+", with `--no-fork`:",
		"Program", "Link", "Two cores", "lld", "mold", "To the faster", "One core", "lld", "To lld", "Gain of two",
		"CPU: cmodelld", "lld", "mold", "MiB: cmodelld", "lld", "mold")
}

// linkRow measures the commands that linkers gave.
func (b *bench) linkRow(program, way string, commands []judge.Command) {
	s := b.measure(commands...)
	two, one, lld, lldOnOne := s[0], s[1], s[2], s[3]
	faster, ofMold := lld.wall(), [3]string{}
	if len(s) > 4 {
		faster, ofMold = min(faster, s[4].wall()), [3]string{s[4].String(), ms(s[4].cpu()), mib(s[4])}
	}
	row(program, way, two.String(), lld.String(), ofMold[0], ratio(two.wall(), faster),
		one.String(), lldOnOne.String(), ratio(one.wall(), lldOnOne.wall()), ratio(one.wall(), two.wall()),
		ms(two.cpu()), ms(lld.cpu()), ofMold[1], mib(two), mib(lld), ofMold[2])
}
