package main

// Jobs that compile and link, beside llc's compiling alone.

import (
	"slices"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

const hello = `int printf(const char *, ...);
int main(int argc, char **argv) { return printf("Hello, %s\n", argv[0]) < 0; }`

func (b *bench) whole() {
	table("Compiling and linking, in milliseconds:", "CPU", "Job", "Time", "Peer", "Time", "Ratio")
	compare := func(cpu *judge.CPU, job string, ours judge.Command, level, ir string) {
		s := b.measure(ours, cpu.LLC(level, "-o", b.path("peer.o"), ir))
		row(cpu.Name, job, s[0].String(), "`llc "+level+"`", s[1].String(), ratio(s[0].wall(), s[1].wall()))
	}
	for _, cpu := range b.among(judge.AArch64, judge.M68k) {
		ir := must(must(corpus.FromText("hello", hello)).IR(corpus.Options{CPU: cpu}))
		compare(cpu, "`--exe` of a `printf`", b.tools.Gen(cpu, []string{"--exe", "-o", b.path("hello"), ir}), "-O0", ir)
	}
	for _, cpu := range b.among(judge.AArch64, judge.MIPS) {
		b.eachProgram(corpus.Options{CPU: cpu}, func(p corpus.Program, ir string) {
			compare(cpu, "`cmodelsize` of "+p.Name, b.tools.Size(ir), "-O2", ir)
		}, corpus.Lua)
	}
	b.fromSource()
}

// fromSource sets a build through clang beside tcc, which is a front end, a one-pass compiler and a linker in one.
func (b *bench) fromSource() {
	table("C to a program, in milliseconds:",
		"CPU", "Program", "`cmodel-cc -O0`", "clang's IR alone", "`clang -O0`", "`tcc`", "To clang", "To `tcc`")
	greeting := func() (corpus.Program, error) { return corpus.FromText("hello", hello) }
	for _, cpu := range b.among(judge.X86) {
		b.eachProgram(corpus.Options{CPU: cpu}, func(p corpus.Program, _ string) {
			source := slices.Concat([]string{"-O0", "-w", "-o", b.path("program"), p.Path}, p.Flags)
			clang, libraries := []string{judge.Clang}, []string{"-lm"}
			s := b.measure(b.tools.CC(cpu, source, libraries), judge.Cmd(clang, source, []string{"-c", "-emit-llvm"}),
				judge.Cmd(clang, source, libraries), judge.Cmd([]string{"tcc"}, source, libraries))
			row(cpu.Name, p.Name, s[0].String(), s[1].String(), s[2].String(), s[3].String(),
				ratio(s[0].wall(), s[2].wall()), ratio(s[0].wall(), s[3].wall()))
		}, greeting, corpus.Lua)
	}
}
