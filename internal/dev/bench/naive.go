package main

// Unoptimised IR, through cmodel and through LLVM's optimiser and back end.

import (
	"fmt"
	"math"
	"time"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/dev/toolchain"
)

func (b *bench) naive() {
	table("Unoptimised IR against scalar `opt -O2` with `llc -O2`; times are in milliseconds:",
		"CPU", "Program", "Instructions", "LLVM", "Ratio", "Compile time", "LLVM", "Times as fast")
	for _, cpu := range b.among(judge.X86, judge.AArch64) {
		var logRatios, count float64
		var ourTotal, peerTotal time.Duration
		triple := "-mtriple=" + cpu.Triple
		for _, p := range must(corpus.Naive(cpu)) {
			optimized := b.path("optimized.bc")
			s := b.measure(b.tools.Gen(cpu, []string{"-c", "-fPIE", "-o", b.path("ours.o"), p.IR}),
				judge.Cmd([]string{judge.Opt, triple, "-O2", "-vectorize-loops=false", "-vectorize-slp=false", "-o", optimized, p.IR}),
				cpu.LLC(triple, "-O2", "-o", b.path("peer.o"), optimized))
			for _, name := range []string{"ours", "peer"} {
				recipe := toolchain.Recipe{CPU: cpu, Linker: toolchain.GNU, LinkFlags: []string{"-static"}}
				check(judge.Do(must(b.tools.Plan(recipe, b.path(name), b.path(name+".o")))...))
			}
			ours, peer := b.countEach(cpu, corpus.Workload{Name: p.Name})
			ourTime, peerTime := s[0].wall(), s[1].wall()+s[2].wall()
			row(cpu.Name, p.Name, fmt.Sprint(ours), fmt.Sprint(peer), ratio(ours, peer), ms(ourTime), ms(peerTime), ratio(peerTime, ourTime))
			logRatios, count = logRatios+math.Log(float64(ours)/float64(peer)), count+1
			ourTotal, peerTotal = ourTotal+ourTime, peerTotal+peerTime
		}
		row(cpu.Name, "geometric mean, and total time", "", "", ratio(math.Exp(logRatios/count), 1),
			ms(ourTotal), ms(peerTotal), ratio(peerTotal, ourTotal))
	}
}
