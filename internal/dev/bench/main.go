// Command bench measures cmodel beside its peers, and prints the tables of
// docs/performance.md.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/dev/toolchain"
)

// A section is one group of tables.
type section struct {
	name string
	run  func(*bench)
}

var sections = []section{
	{"compile", (*bench).compile},
	{"quick", (*bench).quick},
	{"bitcode", (*bench).bitcode},
	{"debug", (*bench).debug},
	{"assemble", (*bench).assemble},
	{"rate", (*bench).rate},
	{"whole", (*bench).whole},
	{"size", (*bench).size},
	{"quality", (*bench).quality},
	{"run", (*bench).run},
	{"naive", (*bench).naive},
	{"model", (*bench).model},
	{"large", (*bench).large},
	{"schedule", (*bench).schedule},
	{"link", (*bench).link},
	{"llvm", (*bench).llvm},
	{"scale", (*bench).scale},
	{"linkscale", (*bench).linkGrowth},
}

// bench is one run of the benchmark.
type bench struct {
	tools          *toolchain.Tools
	scratch        string
	runs           int
	cpus, programs []string
}

func main() {
	log.SetFlags(0)
	b := new(bench)
	var rows, names []string
	for _, s := range sections {
		names = append(names, s.name)
	}
	list := func(name, usage string, into *[]string) {
		flag.Func(name, "only these "+usage, func(text string) error { *into = strings.Split(text, ","); return nil })
	}
	list("rows", "of "+strings.Join(names, ","), &rows)
	list("cpus", "targets", &b.cpus)
	list("programs", "programs", &b.programs)
	flag.IntVar(&b.runs, "runs", 5, "how often to run each command")
	flag.Parse()
	if slices.ContainsFunc(rows, func(name string) bool { return !slices.Contains(names, name) }) || b.runs < 1 {
		log.Fatal("bench: -rows takes some of ", strings.Join(names, ","), ", and -runs at least 1")
	}

	b.scratch = must(os.MkdirTemp("", "cmodel-bench"))
	defer os.RemoveAll(b.scratch)
	b.tools = must(toolchain.New(b.scratch))
	for _, s := range sections {
		if chosen(rows, s.name) {
			s.run(b)
		}
	}
}

func chosen(list []string, name string) bool { return list == nil || slices.Contains(list, name) }

// among returns those of cpus that the user asked for.
func (b *bench) among(cpus ...*judge.CPU) []*judge.CPU {
	return slices.DeleteFunc(cpus, func(cpu *judge.CPU) bool { return !chosen(b.cpus, cpu.Name) })
}

func (b *bench) path(name string) string { return filepath.Join(b.scratch, name) }

func check(err error) {
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// table starts a Markdown table.
func table(title string, columns ...string) {
	fmt.Printf("\n%s\n\n", title)
	row(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

func row(cells ...string) { fmt.Println("|", strings.Join(cells, " | "), "|") }

func ratio[T ~int64 | ~uint64 | ~float64](x, y T) string {
	r := float64(x) / float64(y)
	if r >= 3 {
		return fmt.Sprintf("%.1f", r)
	}
	return fmt.Sprintf("%.2f", r)
}
