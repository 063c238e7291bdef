// Cmodelsize shows what each code model costs a program, and which to pick.
package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/cmodelgen/cmodel"
	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/genflags"
	"github.com/cmodelgen/cmodel/models"
	"github.com/cmodelgen/cmodel/sizes"
)

// A job is what the command line asks for.
type job struct {
	cli.Command
	files, linkArgs []string
	targets         []*models.Target
	opts            sizes.Options
	explain         bool
	// frontEnd are options for the sources.
	frontEnd []string
	libc     cmodel.Libc
	sysroot  string

	// With runs, each program gets the arguments passed, and reads the file input.
	runs          bool
	passed        []string
	input         string
	standardInput func() ([]byte, error)

	output string
	// format and search are empty and nil until the command line or a default sets them.
	format string
	search *int
	layout sizes.Layout
}

func main() {
	cli.DeferCollection()
	j := newJob()
	var args []string
	args, j.passed = genflags.SplitArguments(os.Args[1:])
	os.Exit(j.Main(args, j.run))
}

func (j *job) run() error {
	j.settleDefaults()
	if j.explain {
		return j.explainTargets()
	}
	if j.input != "" && !j.runs {
		return cli.Usagef("--stdin needs --run")
	}
	programs, err := j.read()
	if err != nil {
		return err
	}
	endProgress := j.showProgress()
	report, err := sizes.Sweep(context.Background(), programs, j.opts)
	if endProgress(); err != nil {
		return err
	}
	return cli.WriteOutput(j.output, cli.DataFile, func(w io.Writer) error { return formats[j.format](report, w, j.layout) })
}

func (j *job) explainTargets() error {
	switch {
	case len(j.files) > 0:
		return cli.Usagef("--explain takes no file; name the CPU as in --explain=m68k")
	case j.format != "table":
		return cli.Usagef("--explain writes only a table, not %s", j.format)
	case j.targets == nil:
		j.targets = models.Targets()
	}
	return cli.WriteOutput(j.output, cli.DataFile, func(w io.Writer) error {
		for i, t := range j.targets {
			if i > 0 {
				fmt.Fprintln(w)
			}
			if err := sizes.Explain(w, t, j.layout); err != nil {
				return err
			}
		}
		return nil
	})
}
