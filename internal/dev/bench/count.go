package main

// Counting instructions, which shows differences that timing cannot.

import (
	"fmt"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/dev/toolchain"
)

// count runs a build of a workload in the emulator, and returns its instructions and what it prints.
func (b *bench) count(cpu *judge.CPU, w corpus.Workload, name string) (instructions uint64, output string) {
	instructions, output, err := w.Count(cpu, b.path(name))
	check(err)
	return instructions, output
}

// countBoth returns the instructions of "ours" over those of "peer".
func (b *bench) countBoth(cpu *judge.CPU, w corpus.Workload) string {
	return fineRatio(b.countEach(cpu, w))
}

// countEach counts the instructions of "ours" and of "peer", which must print the same.
func (b *bench) countEach(cpu *judge.CPU, w corpus.Workload) (ours, peer uint64) {
	ours, got := b.count(cpu, w, "ours")
	peer, want := b.count(cpu, w, "peer")
	if got != want {
		check(fmt.Errorf("the two builds of %s for %s print different things", w.Name, cpu.Name))
	}
	return ours, peer
}

func fineRatio(x, y uint64) string { return fmt.Sprintf("%.3f", float64(x)/float64(y)) }

// large compares the large PIC model with the small one, for each compiler that has both.
func (b *bench) large() {
	table("The large model against the small one, in a PIE with glibc:",
		"CPU", "Program", "Compiler", "Small `.text`", "Large", "Ratio", "Ratio of instructions")
	for _, cpu := range b.among(judge.X86) {
		for _, load := range []func(int) (corpus.Workload, error){corpus.ZlibRoundTrip, corpus.LuaScripts, corpus.SQLiteQueries} {
			w := must(load(1))
			if !chosen(b.programs, w.Name) {
				continue
			}
			for _, compiler := range []string{"cmodel", "clang", "gcc"} {
				b.buildIn(cpu, w, compiler, "small", "peer")
				b.buildIn(cpu, w, compiler, "large", "ours")
				small, large := b.textSize("peer"), b.textSize("ours")
				row(cpu.Name, w.Name, compiler, fmt.Sprint(small), fmt.Sprint(large), fineRatio(large, small), b.countBoth(cpu, w))
			}
		}
	}
}

// buildIn gives clang's IR to cmodel and to llc, and the source to gcc.
func (b *bench) buildIn(cpu *judge.CPU, w corpus.Workload, compiler, model, name string) {
	flags := []string{"-fPIE", "-mcmodel=" + model}
	recipe := toolchain.Recipe{CPU: cpu, Flags: flags, Linker: toolchain.GNU}
	inputs := must(w.IR(corpus.Options{CPU: cpu, Flags: []string{corpus.FixedLuaSeed}}))
	for i, unit := range w.Units {
		switch compiler {
		case "cmodel":
			recipe.Linker = toolchain.Cmodelld
		case "clang":
			object := b.path(fmt.Sprint("unit", i, ".o"))
			check(judge.Do(cpu.LLC("-O2", "-code-model="+model, "-o", object, inputs[i])))
			inputs[i] = object
		default:
			inputs[i] = must(unit.GCCObject(corpus.Options{CPU: cpu, Flags: append(flags, corpus.FixedLuaSeed)}))
		}
	}
	check(judge.Do(must(b.tools.Plan(recipe, b.path(name), inputs...))...))
}
