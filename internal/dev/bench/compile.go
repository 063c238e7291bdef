package main

// Compile time, memory and code size.

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// eachProgram visits those of the programs that were asked for and that clang compiles.
func (b *bench) eachProgram(o corpus.Options, visit func(p corpus.Program, ir string), loaders ...func() (corpus.Program, error)) {
	for _, load := range loaders {
		p := must(load())
		if !chosen(b.programs, p.Name) {
			continue
		}
		ir, err := p.IR(o)
		if _, rejected := errors.AsType[*corpus.RejectedError](err); !rejected {
			visit(p, must(ir, err))
		}
	}
}

func (b *bench) gen(cpu *judge.CPU, ir, object string, flags ...string) judge.Command {
	return b.tools.Gen(cpu, flags, []string{"-c", "-o", b.path(object), ir})
}

func (b *bench) textSize(name string) uint64 { return must(judge.TextSize(b.path(name))) }

// bothWays returns the commands that compile on one core, and on two.
func (b *bench) bothWays(cpu *judge.CPU, input string, flags ...string) []judge.Command {
	return []judge.Command{
		b.gen(cpu, input, "ours.o", append(flags, "-j1")...), b.gen(cpu, input, "ours.o", append(flags, "-j2")...),
	}
}

var speedColumns = []string{"CPU", "Program", "One core", "Two cores", "`llc -O0`", "Times as fast: one", "two"}

// speedCells compares the samples of bothWays with those of llc -O0, which follow them.
func speedCells(cpu *judge.CPU, p corpus.Program, s []samples) []string {
	one, two, peer := s[0], s[1], s[2]
	return []string{
		cpu.Name, p.Name, one.String(), two.String(), peer.String(),
		ratio(peer.wall(), one.wall()), ratio(peer.wall(), two.wall()),
	}
}

func (b *bench) quickLLC(cpu *judge.CPU, input string) judge.Command {
	return cpu.LLC("-O0", "-o", b.path("O0.o"), input)
}

func (b *bench) compile() {
	var sizes [][]string
	table("IR text to object, in milliseconds:", append(speedColumns, "`llc -O2`", "Times as fast: one", "two")...)
	for _, cpu := range b.among(judge.X86, judge.AArch64, judge.PowerPC, judge.MIPS) {
		b.eachProgram(corpus.Options{CPU: cpu}, func(p corpus.Program, ir string) {
			s := b.measure(append(b.bothWays(cpu, ir), b.quickLLC(cpu, ir), cpu.LLC("-O2", "-o", b.path("O2.o"), ir))...)
			good := s[3].wall()
			row(append(speedCells(cpu, p, s), s[3].String(), ratio(good, s[0].wall()), ratio(good, s[1].wall()))...)
			one, two, quick := s[0].peakKiB(), s[1].peakKiB(), s[2].peakKiB()
			text, peer := b.textSize("ours.o"), b.textSize("O2.o")
			sizes = append(sizes, []string{
				cpu.Name, p.Name, fmt.Sprint(one >> 10), fmt.Sprint(two >> 10), fmt.Sprint(quick >> 10),
				ratio(one, quick), ratio(two, quick), fmt.Sprint(text), fmt.Sprint(peer), ratio(text, peer),
			})
		}, corpus.Zlib, corpus.Lua, corpus.SQLite, corpus.LibraryUser)
	}
	table("Peak memory in MiB, and code in bytes:",
		"CPU", "Program", "One core", "Two cores", "`llc -O0`", "Ratio: one", "two", "`.text`", "`llc -O2`", "Ratio")
	for _, cells := range sizes {
		row(cells...)
	}
	b.eachProgram(corpus.Options{CPU: judge.AArch64}, b.phases, corpus.SQLite)
}

// quick is for editing and running, so it takes what clang writes at -O0 as well.
func (b *bench) quick() {
	for _, level := range []string{"-O2", "-O0"} {
		table("Our `-O0` on clang's IR at `"+level+"`, in milliseconds:", speedColumns...)
		for _, cpu := range b.among(judge.X86, judge.AArch64) {
			b.eachProgram(corpus.Options{CPU: cpu, Level: level}, func(p corpus.Program, ir string) {
				row(speedCells(cpu, p, b.measure(append(b.bothWays(cpu, ir, "-O0"), b.quickLLC(cpu, ir))...))...)
			}, corpus.Lua, corpus.SQLite)
		}
	}
}

func (b *bench) bitcode() {
	table("Bitcode to object, in milliseconds:", speedColumns...)
	for _, cpu := range b.among(judge.X86, judge.AArch64) {
		o := corpus.Options{CPU: cpu}
		b.eachProgram(o, func(p corpus.Program, _ string) {
			bitcode := must(p.Bitcode(o))
			row(speedCells(cpu, p, b.measure(append(b.bothWays(cpu, bitcode), b.quickLLC(cpu, bitcode))...))...)
		}, corpus.Lua, corpus.SQLite)
	}
}

func (b *bench) phases(p corpus.Program, ir string) {
	var names, shown, shares []string
	var times []time.Duration
	var total time.Duration
	for line := range strings.Lines(must(b.gen(judge.AArch64, ir, "ours.o", "-j1", "-ftime-report").Run()).Stderr) {
		fields := strings.Fields(line)
		spent := must(time.ParseDuration(fields[1]))
		names, times, total = append(names, fields[0]), append(times, spent), total+spent
	}
	for i, spent := range times {
		if share := 100 * spent.Seconds() / total.Seconds(); share >= 1 {
			shown, shares = append(shown, names[i]), append(shares, fmt.Sprintf("%.0f%%", share))
		}
	}
	table("The share of each phase that takes 1% or more, for "+p.Name+" on aarch64:", shown...)
	row(shares...)
}

// rate compares the CPUs that llc does not serve with AArch64.
func (b *bench) rate() {
	table("Compile time for each IR instruction, in nanoseconds:", "CPU", "Program", "Time", "On aarch64", "Ratio")
	for _, cpu := range b.among(judge.M68k, judge.H8300H) {
		b.eachProgram(corpus.Options{CPU: cpu}, func(p corpus.Program, ir string) {
			peerIR := must(p.IR(corpus.Options{CPU: judge.AArch64}))
			s := b.measure(b.gen(cpu, ir, "ours.o"), b.gen(judge.AArch64, peerIR, "peer.o"))
			ours, peer := s[0].wall()/instructions(ir), s[1].wall()/instructions(peerIR)
			row(cpu.Name, p.Name, fmt.Sprint(ours.Nanoseconds()), fmt.Sprint(peer.Nanoseconds()), ratio(ours, peer))
		}, corpus.Zlib, corpus.Lua)
	}
}

// instructions counts the lines that LLVM indents as instructions.
func instructions(ir string) (n time.Duration) {
	file := must(os.Open(ir))
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, 1<<24)
	for lines.Scan() {
		if line := lines.Bytes(); len(line) > 2 && string(line[:2]) == "  " && line[2] != ' ' && line[2] != ']' {
			n++
		}
	}
	check(lines.Err())
	return n
}

// size compares linked code, since both sides leave some shrinking to the linker.
func (b *bench) size() {
	table("Linked code at `-Os`, in bytes:", "CPU", "Program", "`.text`", "gcc", "Ratio")
	for _, cpu := range b.among(judge.M68k, judge.MIPS, judge.H8300H) {
		o := corpus.Options{CPU: cpu, Level: "-Os"}
		b.eachProgram(o, func(p corpus.Program, ir string) {
			loose := []string{"--unresolved-symbols=ignore-all", "-e", "0", "-o"}
			check(judge.Do(
				b.gen(cpu, ir, "ours.o", "-Os"),
				b.tools.Ld(append(loose, b.path("ours"), b.path("ours.o"))...),
				cpu.Ld(append(loose, b.path("peer"), "--relax", must(p.GCCObject(o)))...)))
			ours, peer := b.textSize("ours"), b.textSize("peer")
			row(cpu.Name, p.Name, fmt.Sprint(ours), fmt.Sprint(peer), ratio(ours, peer))
		}, corpus.Zlib)
	}
}
