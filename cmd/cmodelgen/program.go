package main

// Reading the inputs, and making a program of them.

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cmodelgen/cmodel"
	"github.com/cmodelgen/cmodel/cmd/internal/linkout"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/genflags"
	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/runtime"
	"github.com/cmodelgen/cmodel/linker"
	"github.com/cmodelgen/cmodel/models"
)

func (j *job) read() (modules []*codegen.Module, objects []linker.Input, err error) {
	defer j.timed("read", time.Now())
	modules, objects, err = genflags.Load(slices.DeleteFunc(slices.Clone(j.files), isAssembly), j.opts.Target, cli.ReadInput)
	opts := j.opts
	if opts.Output = cmodel.Object; len(modules) > 0 {
		opts.Target = modules[0].Target().Name
	}
	// They go ahead of any archive.
	var assembled []linker.Input
	for _, file := range j.files {
		if err == nil && isAssembly(file) {
			var object bytes.Buffer
			err = assemble(&object, file, opts)
			assembled = append(assembled, linker.Input{Name: file, Data: object.Bytes()})
		}
	}
	return modules, append(assembled, objects...), err
}

func isAssembly(file string) bool { return strings.EqualFold(filepath.Ext(file), ".s") }

func assemble(out io.Writer, file string, opts cmodel.Options) error {
	if filepath.Ext(file) == ".S" {
		return fmt.Errorf("%s needs the C preprocessor: use cmodel-cc", file)
	}
	text, err := cli.ReadInput(file)
	if err != nil {
		return err
	}
	return cmodel.Assemble(context.Background(), out, file, text, opts)
}

func (j *job) link() error {
	if j.static && j.opts.Libc == cmodel.SystemLibc {
		return cli.Usagef("--libc=system links dynamically; a static program takes the embedded library")
	}
	var asked ldflags.Config
	if err := ldflags.Command(&asked).Parse(j.opts.Link.Args); err != nil {
		return err
	}
	modules, objects, err := j.read()
	if err != nil {
		return err
	}
	target, _ := models.Lookup(j.opts.Target) // nil if objects are to say
	if len(modules) > 0 {
		target = modules[0].Target()
	}
	if j.runs && target != nil {
		if err := checkRunnable(target); err != nil {
			return err
		}
	}
	defer j.timed("build", time.Now())
	ctx, code := context.Background(), &j.opts.Code
	if j.noStart {
		j.opts.Link.Missing = runtime.Missing(ctx, runtime.Config{
			NoStart: true, Glibc: j.opts.Libc == cmodel.SystemLibc, Sysroot: j.opts.Sysroot,
			Workers: code.Workers, Check: code.Check,
		})
	}
	if j.noLibrary {
		j.opts.Link.Missing = func(linker.Wanted) ([]linker.Input, error) { return nil, nil }
	}
	result, err := cmodel.Link(ctx, modules, objects, j.opts)
	if err != nil {
		return err
	}
	asked.Output, result.Files = j.output, append(result.Files, j.files...)
	return (&linkout.Files{Config: &asked}).Write(result)
}
