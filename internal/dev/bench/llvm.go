package main

// A link of the size that people wait for: a C++ program with LLVM's static libraries.

import (
	"os"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

func (b *bench) llvm() {
	if !chosen(b.cpus, judge.X86.Name) {
		return
	}
	linkTable("A C++ program with LLVM's static libraries, for x86-64")
	inputs, program := must(corpus.LLVMCompilerInputs()), b.path("compiler")
	for _, way := range []string{"-pie", "-Wl,--gc-sections"} {
		args := b.responseFile("llvm", judge.Cmd([]string{"g++", way, "-o", program}, inputs))
		commands := b.linkers(args, true)
		for _, link := range commands {
			check(judge.Do(link))
			must(corpus.RunLLVMCompiler(program))
		}
		b.linkRow("llvm", strings.TrimPrefix(way, "-Wl,"), commands)
	}
}

// responseFile holds what a command of gcc would pass to its linker. The plugin is
// left out: only the peers would load it.
func (b *bench) responseFile(name string, gcc judge.Command) string {
	plan := must(judge.Cmd(gcc.Args, []string{"-###", "-fno-use-linker-plugin"}).Run())
	lines := strings.Split(plan.Stderr, "\n")
	line := lines[slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "/collect2 ") })]
	_, args, _ := strings.Cut(line, "/collect2 ")
	check(os.WriteFile(b.path(name), []byte(args), 0o666))
	return "@" + b.path(name)
}
