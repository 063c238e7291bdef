package main

import (
	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// assemble times the text that -S writes.
func (b *bench) assemble() {
	table("Assembler text to object, in milliseconds of CPU time:", "CPU", "Program", "cmodel", "GNU as",
		"Times GNU as")
	for _, cpu := range b.among(judge.X86, judge.AArch64, judge.PowerPC, judge.M68k, judge.MIPS, judge.H8300S) {
		b.eachProgram(corpus.Options{CPU: cpu}, func(p corpus.Program, ir string) {
			text := b.path("text.s")
			check(judge.Do(b.tools.Gen(cpu, []string{"-S", "-o", text, ir})))
			s := b.measure(b.gen(cpu, text, "ours.o"), cpu.As("-o", b.path("gnu.o"), text))
			row(cpu.Name, p.Name, ms(s[0].cpu()), ms(s[1].cpu()), ratio(s[0].cpu(), s[1].cpu()))
		}, corpus.SQLite)
	}
}
