package main

// The quality of the code: the instructions that it executes, and its size.

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/dev/toolchain"
)

// ratios are those of one column.
type ratios []float64

func (r *ratios) add(ours, peer uint64) string {
	*r = append(*r, float64(ours)/float64(peer))
	return fineRatio(ours, peer)
}

func (r ratios) mean() string {
	var logs float64
	for _, x := range r {
		logs += math.Log(x)
	}
	return fmt.Sprintf("%.3f", math.Exp(logs/float64(len(r))))
}

func (r ratios) worst() string { return fmt.Sprintf("%.3f", slices.Max(r)) }

// eachWorkload visits those of the real programs that were asked for and that compile for cpu.
func (b *bench) eachWorkload(cpu *judge.CPU, rounds int, visit func(w corpus.Workload, irs []string)) {
	loaders := []func(int) (corpus.Workload, error){
		corpus.ZlibRoundTrip, corpus.LuaScripts, corpus.SQLiteQueries, corpus.Stream, corpus.Stencil,
	}
	for _, library := range corpus.Libraries {
		if library.BuildsFor(cpu) {
			loaders = append(loaders, library.Load)
		}
	}
	for _, load := range loaders {
		w, options := must(load(rounds)), corpus.Options{CPU: cpu}
		if !chosen(b.programs, w.Name) {
			continue
		}
		if w.Name == "lua" {
			options.Flags = []string{corpus.FixedLuaSeed}
		}
		irs, err := w.IR(options)
		if _, rejected := errors.AsType[*corpus.RejectedError](err); !rejected {
			visit(w, must(irs, err))
		}
	}
}

// buildBoth makes "ours" and "peer" from the same IR, and returns the bytes of code in their objects.
func (b *bench) buildBoth(cpu *judge.CPU, w corpus.Workload, irs []string) (ours, peer uint64) {
	link := func(name string, compile func(ir, object string) judge.Command) (size uint64) {
		var objects []string
		for i, ir := range irs {
			object := fmt.Sprint(name, i, ".o")
			check(judge.Do(compile(ir, object)))
			objects, size = append(objects, b.path(object)), size+b.textSize(object)
		}
		recipe := toolchain.Recipe{CPU: cpu, Linker: toolchain.GNU}
		check(judge.Do(must(b.tools.Plan(recipe, b.path(name), append(objects, w.Libraries...)...))...))
		return size
	}
	ours = link("ours", func(ir, object string) judge.Command { return b.gen(cpu, ir, object) })
	peer = link("peer", func(ir, object string) judge.Command { return cpu.LLC("-O2", "-o", b.path(object), ir) })
	return ours, peer
}

func (b *bench) quality() {
	table("Instructions executed, in thousands, and code in bytes:",
		"CPU", "Program", "Instructions", "`llc -O2`", "Ratio", "`.text`", "`llc -O2`", "Ratio")
	for _, cpu := range b.among(judge.X86, judge.AArch64, judge.PowerPC) {
		var counts, sizes ratios
		b.eachWorkload(cpu, 1, func(w corpus.Workload, irs []string) {
			text, peerText := b.buildBoth(cpu, w, irs)
			ours, peer := b.countEach(cpu, w)
			row(cpu.Name, w.Name, fmt.Sprint(ours/1000), fmt.Sprint(peer/1000), counts.add(ours, peer),
				fmt.Sprint(text), fmt.Sprint(peerText), sizes.add(text, peerText))
		})
		if len(counts) > 0 {
			row(cpu.Name, "geometric mean", "", "", counts.mean(), "", "", sizes.mean())
			row(cpu.Name, "worst", "", "", counts.worst(), "", "", sizes.worst())
		}
	}
	b.againstGCC()
}

// againstGCC serves the CPUs that have no glibc. Both builds get cmodel's runtime.
func (b *bench) againstGCC() {
	w := must(corpus.ZlibRoundTrip(1))
	if !chosen(b.programs, w.Name) {
		return
	}
	table("Instructions executed by the zlib round trip, in thousands:", "CPU", "Instructions", "`gcc -O2`", "Ratio")
	for _, cpu := range b.among(judge.M68k, judge.MIPS, judge.H8300H) {
		recipe, options := toolchain.Recipe{CPU: cpu}, corpus.Options{CPU: cpu}
		check(judge.Do(must(b.tools.Plan(recipe, b.path("ours"), must(w.IR(options))...))...))
		inputs := []string{must(w.Units[0].GCCObject(options)), must(w.Units[1].IR(options))}
		check(judge.Do(must(b.tools.Plan(recipe, b.path("peer"), inputs...))...))
		ours, peer := b.countEach(cpu, w)
		row(cpu.Name, fmt.Sprint(ours/1000), fmt.Sprint(peer/1000), fineRatio(ours, peer))
	}
}
