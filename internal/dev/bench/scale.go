package main

// How time and memory grow with the input.

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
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
	for _, cpu := range b.among(judge.M68k) {
		if chosen(b.programs, "ordering") {
			const count = 5_000
			s := b.measure(b.linkOrdered(cpu, "once", count), b.linkOrdered(cpu, "tenfold", 10*count))
			growth(cpu, "ordering", count, s[0], s[1])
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

// linkOrdered returns the command that orders a web of functions for reach.
func (b *bench) linkOrdered(cpu *judge.CPU, name string, count int) judge.Command {
	check(judge.Do(b.gen(cpu, b.write(name+".ll", webOfCalls, count), name+".o", "-Os", "-ffunction-sections")))
	return b.tools.Ld("--order-for-reach", "-e", "f0", "-o", b.path(name), b.path(name+".o"))
}

// webOfCalls has functions that each pass a string to a few hubs, to their family, which
// is strewn over the module, and to one stranger.
func webOfCalls(out io.Writer, n int) {
	const hubs, familySize = 8, 50
	random := rand.New(rand.NewPCG(1, 0))
	families := n / familySize
	for i := range n {
		fmt.Fprintf(out, "@s%[1]d = private unnamed_addr constant [8 x i8] c\"%07[1]d\\00\"\n", i)
		fmt.Fprintf(out, "define hidden void @f%d(ptr %%text) noinline {\n", i)
		kin := func() int { return i%families + families*random.IntN(familySize) }
		for _, callee := range []int{random.IntN(hubs), kin(), kin(), random.IntN(n)} {
			fmt.Fprintf(out, "  call void @f%d(ptr @s%d)\n", callee, i)
		}
		io.WriteString(out, "  store volatile i8 0, ptr %text\n  ret void\n}\n")
	}
}
