// Cmodelgen compiles LLVM IR to assembler text, an object or a program.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/genflags"
)

// A job is what the command line asks for.
type job struct {
	cli.Command
	files  []string
	output string
	target string
	code   codegen.Options
}

func main() {
	cli.DeferCollection()
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	j := newJob()
	return j.Main(args, j.run)
}

func newJob() *job {
	j := &job{code: genflags.Defaults()}
	options := []cli.Option{
		{Names: "-S", Help: "write GNU assembler text (default)", Set: cli.Store(&j.code.Format, asmout.Text)},
		{Names: "-c", Help: "write an ELF object", Set: cli.Store(&j.code.Format, asmout.Object)},
		{Names: "-o --output", Arg: "FILE", Help: "write to FILE; - is standard output", Set: cli.String(&j.output)},
	}
	options = append(options, genflags.Options(&j.target, &j.code)...)
	options = append(options,
		cli.Option{Names: "-ftime-report", Help: "print the time that each pass took", Set: cli.Store(&j.code.Time, true)},
		cli.Option{Names: "--print-after-all", Help: "print each function after each pass", Set: cli.Store[io.Writer](&j.code.Trace, os.Stderr)})
	j.Command = cli.Command{
		Name: "cmodelgen", Usage: "[options] FILE...",
		Summary: "Compile LLVM IR text. The file - is standard input.",
		Options: options, File: cli.Append(&j.files), AnyDashes: true,
		Examples: []string{"cmodelgen -c -mcmodel=medium -fPIC model.ll"},
	}
	return j
}

func (j *job) run() error {
	if len(j.files) != 1 {
		return cli.Usagef("give one input file")
	}
	if j.code.Workers > 0 {
		runtime.GOMAXPROCS(min(j.code.Workers, runtime.NumCPU()))
	}
	file := j.files[0]
	if j.output == "" {
		j.output = "-"
		if j.code.Format == asmout.Object && file != "-" {
			j.output = strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) + ".o"
		}
	}
	if err := cli.CheckOutput(j.output, j.files); err != nil {
		return err
	}
	start := time.Now()
	text, err := cli.ReadInput(file)
	if err != nil {
		return err
	}
	module, err := codegen.Parse(file, text, j.target)
	if err != nil {
		return err
	}
	phases := []codegen.Phase{{Name: "read", Time: time.Since(start)}}
	for _, warning := range module.Warnings() {
		j.Warn(warning)
	}
	return cli.WriteOutput(j.output, cli.DataFile, func(w io.Writer) error {
		report, err := module.Compile(context.Background(), w, j.code)
		if err == nil && j.code.Time {
			for _, phase := range append(phases, report.Phases...) {
				fmt.Fprintf(os.Stderr, "%-10s %v\n", phase.Name, phase.Time)
			}
		}
		return err
	})
}
