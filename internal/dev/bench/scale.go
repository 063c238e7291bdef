package main

// How time and memory grow with the input.

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/dev/shapes"
)

func (b *bench) scale() {
	table("Ten times the input, in milliseconds and MiB:", "CPU", "More of", "Count", "Time", "Tenfold", "Ratio", "Memory", "Tenfold", "Ratio")
	for _, cpu := range b.among(judge.AArch64) {
		for _, shape := range slices.Concat(shapes.Modules, shapes.Crowds, []shapes.Shape{shapes.Macros}) {
			if !chosen(b.programs, shape.Name) {
				continue
			}
			compile := func(name string, n int) judge.Command {
				return b.gen(cpu, b.write(name+shape.Suffix(), shape.Write, n), name+".o", "-j1")
			}
			s := b.measure(compile("once", shape.Count), compile("tenfold", 10*shape.Count))
			growth(cpu, shape.Name, shape.Count, s[0], s[1])
		}
		if chosen(b.programs, "chain") {
			const length = 20_000
			s := b.measure(b.linkChain(cpu, "once", length), b.linkChain(cpu, "tenfold", 10*length))
			growth(cpu, "chain", length, s[0], s[1])
		}
	}
}

func growth(cpu *judge.CPU, name string, count int, once, tenfold samples) {
	less, more := once.peakKiB(), tenfold.peakKiB()
	row(cpu.Name, name, fmt.Sprint(count), once.String(), tenfold.String(), ratio(tenfold.wall(), once.wall()),
		fmt.Sprint(less>>10), fmt.Sprint(more>>10), ratio(more, less))
}

func (b *bench) write(name string, write func(io.Writer, int), n int) string {
	file := must(os.Create(b.path(name)))
	out := bufio.NewWriter(file)
	write(out, n)
	check(out.Flush())
	check(file.Close())
	return file.Name()
}

// linkChain returns the command that links a chain of sites.
func (b *bench) linkChain(cpu *judge.CPU, name string, length int) judge.Command {
	check(judge.Do(b.gen(cpu, b.write(name+".ll", chainOfSites, length), name+".o", "-mcmodel=large")))
	return b.tools.Ld("-e", "f0", "-o", b.path(name), b.path(name+".o"))
}

// chainOfSites takes addresses that ADR just reaches. The last it does not, and
// as each one grows it pushes the one before out of reach.
func chainOfSites(out io.Writer, n int) {
	const reach, functionSize = 1<<20 - 4, 8
	for i := range n {
		offset := reach - functionSize
		if i == n-1 {
			offset += functionSize
		}
		fmt.Fprintf(out, "define hidden ptr @f%d() {\n  ret ptr getelementptr (i8, ptr @f%d, i64 %d)\n}\n", i, i+1, offset)
	}
	fmt.Fprintf(out, "define hidden void @f%d() {\n  ret void\n}\n", n)
}
