package main

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel"
	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/genflags"
)

func newJob() *job {
	j := &job{opts: cmodel.Options{Output: cmodel.Assembly, Code: genflags.Defaults()}}
	j.opts.Warn = j.Warn
	j.opts.Code.Assembler = asmout.AssemblerOptions{ReadFile: os.ReadFile, Warn: func(message string) { j.opts.Warn(message) }}
	j.Command = cli.Command{
		Name: "cmodelgen", Usage: "[options] FILE...",
		Summary: "Compile LLVM IR, or assemble FILE.s; the file - is standard input. With --exe there may be\n" +
			"several files, and objects and archives among them.",
		Options: j.options(), File: cli.Append(&j.files), AnyDashes: true,
		Examples: []string{
			"cmodelgen --run hello.ll",
			"cmodelgen --exe --target=m68k hello.ll -o hello",
			"cmodelgen --run --libc=system -lgc game.ll",
			"cmodelgen -c -mcmodel=medium -fPIC model.ll",
			"clang --target=aarch64-linux-gnu -O2 -S -emit-llvm -o - main.c | cmodelgen -",
		},
	}
	return j
}

func (j *job) options() []cli.Option {
	output, code := &j.opts.Output, &j.opts.Code
	forLinker := func(args func(value string) []string) cli.Setter {
		return func(value string) error {
			j.opts.Link.Args = append(j.opts.Link.Args, args(value)...)
			return nil
		}
	}
	passOn := func(name string) cli.Setter {
		return forLinker(func(value string) []string { return []string{name, value} })
	}
	forAssembler := func(flags func(value string) []string) cli.Setter {
		return func(value string) error {
			code.Assembler.Flags = append(code.Assembler.Flags, flags(value)...)
			return nil
		}
	}
	options := []cli.Option{
		{Names: "-S", Help: "write GNU assembler text (default)", Set: cli.Store(output, cmodel.Assembly)},
		{Names: "-c", Help: "write an ELF object", Set: cli.Store(output, cmodel.Object)},
		{Names: "--exe", Help: "write an executable, with a C library", Set: cli.Store(output, cmodel.Executable)},
		{Names: "--run", Help: "build as --exe does, and run the program with the arguments after --",
			Set: cli.Do(func() { *output, j.runs = cmodel.Executable, true })},
		{Names: "-filetype", Arg: "KIND", Set: cli.Choice(output, map[string]cmodel.Output{"asm": cmodel.Assembly, "obj": cmodel.Object})},
		{Names: "-o --output", Arg: "FILE", Help: "write to FILE; - is standard output", Set: cli.String(&j.output)},
	}
	options = slices.Concat(options, genflags.Options(&j.opts.Target, code), genflags.Hardening(&code.Hardening))
	return append(options, []cli.Option{
		{Names: "-march", Arg: "C", Set: cli.String(&code.CPU)},
		{Names: "-m68000", Set: cli.Store(&code.CPU, "68000")},
		{Names: "-relocation-model", Arg: "KIND",
			Set: cli.Choice(&code.Position, map[string]codegen.Position{"static": codegen.NoPIC, "pic": codegen.PIC})},
		{Names: "-function-sections", Set: cli.Store(&code.FunctionSections, true)},
		{Names: "-data-sections", Set: cli.Store(&code.DataSections, true)},
		{Names: "-w", Help: "print no warnings", Set: cli.Store(&j.opts.Warn, func(string) {})},
		{Names: "-pipe -Wall -Wextra"},
		{Names: "-I", Arg: "DIR", Style: cli.Joined, Help: "look in DIR for the files that assembly includes",
			Set: forAssembler(func(folder string) []string { return []string{"-I", folder} })},
		{Names: "-Wa,", Arg: "OPT", Style: cli.Prefix, Help: "pass options of GNU as to the assembler",
			Set: forAssembler(func(list string) []string { return strings.Split(list, ",") })},
		{Names: "--register-prefix-optional", Set: forAssembler(func(string) []string { return []string{"--register-prefix-optional"} })},
		{Names: "--bitwise-or", Set: forAssembler(func(string) []string { return []string{"--bitwise-or"} })},
		{Names: "-T", Arg: "SCRIPT", Help: "--exe: lay the program out by a linker script", Set: passOn("-T")},
		{Names: "-Ttext", Arg: "ADDRESS", Set: passOn("-Ttext")},
		{Names: "-Tdata", Arg: "ADDRESS", Set: passOn("-Tdata")},
		{Names: "-Tbss", Arg: "ADDRESS", Set: passOn("-Tbss")},
		{Names: "--oformat", Arg: "F", Help: "--exe: a ROM image or a console's program, as for cmodelld", Set: passOn("--oformat")},
		{Names: "--libc", Arg: "KIND", Help: "--exe: embedded (default), or system: link dynamically with glibc",
			Set: cli.Choice(&j.opts.Libc, map[string]cmodel.Libc{
				"embedded": cmodel.EmbeddedLibc, "system": cmodel.SystemLibc,
			})},
		{Names: "--sysroot", Arg: "DIR", Help: "--exe: the system's libraries lie under DIR", Set: cli.String(&j.opts.Sysroot)},
		{Names: "-L", Arg: "DIR", Style: cli.Joined, Help: "--exe: look for libraries in DIR", Set: passOn("-L")},
		{Names: "-l", Arg: "NAME", Style: cli.Joined, Help: "--exe: link a library; c, m, gcc and atomic are there already",
			Set: forLinker(genflags.LibraryArguments)},
		{Names: "-pthread"},
		{Names: "-Wl,", Arg: "OPT", Style: cli.Prefix, Help: "--exe: pass options to the linker",
			Set: forLinker(func(list string) []string { return strings.Split(list, ",") })},
		{Names: "-Xlinker", Arg: "OPT", Set: forLinker(func(arg string) []string { return []string{arg} })},
		{Names: "--print-relax", Help: "--exe: print what the linker shortened",
			Set: forLinker(func(string) []string { return []string{"--print-relax"} })},
		{Names: "--order-for-reach", Help: "--exe: put code near its callers (default without a script)",
			Set: forLinker(func(string) []string { return []string{"--order-for-reach"} })},
		{Names: "--no-order-for-reach", Set: forLinker(func(string) []string { return []string{"--no-order-for-reach"} })},
		{Names: "-nostdlib", Help: "--exe: leave out the whole runtime", Set: cli.Store(&j.noLibrary, true)},
		{Names: "-nostartfiles", Help: "--exe: leave out its start-up code", Set: cli.Store(&j.noStart, true)},
		{Names: "-s", Help: "--exe: leave out the symbol table", Set: forLinker(func(string) []string { return []string{"-s"} })},
		{Names: "-pie -static-pie", Set: cli.Store(&code.Position, codegen.PIE)},
		{Names: "-no-pie", Set: cli.Store(&code.Position, codegen.NoPIC)},
		{Names: "-static", Set: cli.Store(&j.static, true)},
		{Names: "--write-headers", Arg: "DIR", Help: "write the runtime's C headers to DIR, and stop", Set: cli.String(&j.headers)},
		{Names: "-ftime-report", Help: "print the time that each pass took", Set: cli.Store(&code.Time, true)},
		{Names: "--print-after-all", Help: "print each function after each pass", Set: cli.Store[io.Writer](&code.Trace, os.Stderr)},
	}...)
}
