// Cmodelgen compiles LLVM IR to assembler text, an object or a program.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	goruntime "runtime"
	"slices"
	"strings"
	"time"

	"github.com/cmodelgen/cmodel"
	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/genflags"
	"github.com/cmodelgen/cmodel/internal/runtime"
	"github.com/cmodelgen/cmodel/models"
)

// A job is what the command line asks for.
type job struct {
	cli.Command
	files   []string
	output  string
	headers string
	opts    cmodel.Options

	noLibrary, noStart, static bool
	// runs says that the program is to run, with the arguments in passed.
	runs   bool
	passed []string
	// phases are the times for -ftime-report.
	phases []codegen.Phase
}

func main() {
	cli.DeferCollection()
	j := newJob()
	var args []string
	args, j.passed = genflags.SplitArguments(os.Args[1:])
	os.Exit(j.Main(args, j.run))
}

func (j *job) run() error {
	if j.headers != "" {
		return runtime.WriteHeaders(j.headers)
	}
	if len(j.files) == 0 {
		return cli.Usagef("no input file")
	}
	if _, err := models.Lookup(j.opts.Target); err != nil && j.opts.Target != "" {
		return cli.Usagef("%v", err)
	}
	if workers := j.opts.Code.Workers; workers > 0 {
		goruntime.GOMAXPROCS(min(workers, goruntime.NumCPU()))
	}
	switch {
	case j.runs && j.opts.Output != cmodel.Executable:
		return cli.Usagef("--run cannot go with -S or -c")
	case j.runs:
		return j.buildAndRun()
	case j.output == "":
		j.output = j.defaultOutput()
	}
	return j.build()
}

func (j *job) build() error {
	if err := cli.CheckOutput(j.output, j.files); err != nil {
		return err
	}
	build := j.compile
	if j.opts.Output == cmodel.Executable {
		build = j.link
	}
	if err := build(); err != nil || !j.opts.Code.Time {
		return err
	}
	for _, phase := range j.phases {
		fmt.Fprintf(os.Stderr, "%-10s %v\n", phase.Name, phase.Time)
	}
	return nil
}

func (j *job) defaultOutput() string {
	switch file := j.files[0]; {
	case j.opts.Output == cmodel.Executable:
		return "a.out"
	case j.opts.Output == cmodel.Object && file != "-":
		return stem(file) + ".o"
	}
	return "-"
}

func stem(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }

// timed notes the time since start.
func (j *job) timed(name string, start time.Time) {
	j.phases = append(j.phases, codegen.Phase{Name: name, Time: time.Since(start)})
}

func (j *job) compile() error {
	switch {
	case len(j.files) > 1:
		return cli.Usagef("-S and -c take one input file; only --exe takes several")
	case j.opts.Link.Args != nil:
		return cli.Usagef("linker options need --exe")
	case isAssembly(j.files[0]) && j.opts.Output == cmodel.Assembly:
		return cli.Usagef("%s is assembler text already: use -c or --exe", j.files[0])
	case isAssembly(j.files[0]):
		return cli.WriteOutput(j.output, cli.DataFile, func(w io.Writer) error { return assemble(w, j.files[0], j.opts) })
	}
	modules, objects, err := j.read()
	if err != nil {
		return err
	}
	if len(objects) > 0 {
		return fmt.Errorf("%s is not IR text; objects and archives can only be linked, with --exe", objects[0].Name)
	}
	for _, warning := range modules[0].Warnings() {
		j.opts.Warn(warning)
	}
	if j.opts.Output == cmodel.Object {
		j.opts.Code.Format = asmout.Object
	}
	return cli.WriteOutput(j.output, cli.DataFile, func(w io.Writer) error {
		report, err := modules[0].Compile(context.Background(), w, j.opts.Code)
		j.phases = slices.Concat(j.phases, report.Phases)
		for _, warning := range report.Warnings {
			j.opts.Warn(warning.String())
		}
		return err
	})
}
