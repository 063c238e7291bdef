package main

// The speed of the code on the host, and what the large model costs.

import (
	"fmt"
	"time"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/dev/toolchain"
)

// runBoth measures two builds of a workload, which must print the same.
func (b *bench) runBoth(cpu *judge.CPU, w corpus.Workload) (ours, peer samples) {
	var commands []judge.Command
	for _, name := range []string{"ours", "peer"} {
		command := must(cpu.Emulate(10*time.Minute, b.path(name), w.Args...))
		command.Stdin = w.Stdin
		commands = append(commands, command)
	}
	s := b.measure(commands...)
	if s[0][0].Stdout != s[1][0].Stdout {
		check(fmt.Errorf("the two builds of %s for %s print different things", w.Name, cpu.Name))
	}
	return s[0], s[1]
}

// run times only the host's CPU, since an emulator's time says less than a count does.
func (b *bench) run() {
	const rounds = 32
	for _, cpu := range b.among(judge.X86) {
		if !cpu.IsHost() {
			continue
		}
		table("Run time on the host, in milliseconds:", "CPU", "Program", "Time", "`llc -O2`", "Ratio")
		var times ratios
		b.eachWorkload(cpu, rounds, func(w corpus.Workload, irs []string) {
			b.buildBoth(cpu, w, irs)
			ours, peer := b.runBoth(cpu, w)
			row(cpu.Name, w.Name, ours.String(), peer.String(), times.add(uint64(ours.cpu()), uint64(peer.cpu())))
		})
		if len(times) > 0 {
			row(cpu.Name, "geometric mean", "", "", times.mean())
		}
	}
}

func (b *bench) model() {
	table("The large model, relaxed, against the smallest that links (zlib round trip, `--exe`):",
		"CPU", "Smallest", "`.text`", "Large", "Ratio", "Ratio of instructions")
	for _, cpu := range b.among(judge.AArch64, judge.PowerPC, judge.M68k, judge.MIPS, judge.H8300H) {
		w, options := must(corpus.ZlibRoundTrip(1)), corpus.Options{CPU: cpu}
		var flags []string
		if cpu == judge.M68k { // Only so does the program fit its small model.
			options.Level, flags = "-Oz", []string{"-Os", "-ffunction-sections", "-Wl,--gc-sections"}
		}
		irs := must(w.IR(options))
		build := func(model, program string) error {
			recipe := toolchain.Recipe{CPU: cpu, Flags: append([]string{"-mcmodel=" + model}, flags...)}
			return judge.Do(must(b.tools.Plan(recipe, b.path(program), irs...))...)
		}
		check(build("large", "ours"))
		model := "small"
		if build(model, "peer") != nil {
			model = "medium"
			check(build(model, "peer"))
		}
		largeText, leastText := b.textSize("ours"), b.textSize("peer")
		row(cpu.Name, model, fmt.Sprint(leastText), fmt.Sprint(largeText), fineRatio(largeText, leastText),
			b.countBoth(cpu, w))
	}
}
