package main

// From the files of the command line to a program for each target.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel"
	"github.com/cmodelgen/cmodel/cmd/internal/driver"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/genflags"
	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/linker"
	"github.com/cmodelgen/cmodel/sizes"
)

// placeholder, in the name of a file or in a linker option, stands for each target's name.
const placeholder = "{target}"

// read parses the files once for each target.
func (j *job) read() (programs []sizes.Program, err error) {
	if len(j.files) == 0 {
		return nil, cli.Usagef("no input file")
	}
	names := []string{""}
	if j.targets != nil {
		names = nil
		for _, t := range j.targets {
			names = append(names, t.Name)
		}
	} else if slices.ContainsFunc(j.files, func(file string) bool { return strings.Contains(file, placeholder) }) {
		return nil, cli.Usagef("%s in a file's name needs --target", placeholder)
	}
	for _, name := range names {
		p, err := j.readFor(name)
		if err != nil {
			return nil, err
		}
		programs = append(programs, p)
	}
	return programs, nil
}

func (j *job) readInput(file string) ([]byte, error) {
	if file == "-" {
		return j.standardInput()
	}
	return cli.ReadInput(file)
}

func isSource(file string) bool {
	_, ok := driver.IsSource(file)
	return ok
}

func isCXX(file string) bool {
	mode, _ := driver.IsSource(file)
	return mode == driver.CXX
}

func (j *job) readFor(target string) (p sizes.Program, err error) {
	files, levels := expand(j.files, target), j.opts.Levels
	if len(levels) == 0 {
		levels = []codegen.Level{j.opts.Code.Level}
	}
	if p.Modules, p.Others, err = j.load(files, target, levels[0]); err != nil {
		return p, err
	}
	if len(p.Modules) == 0 {
		return p, fmt.Errorf("%s is neither a source nor IR; there must be a module to compile", files[0])
	}
	for _, m := range p.Modules {
		for _, warning := range m.Warnings() {
			j.Warn(warning)
		}
	}
	if slices.ContainsFunc(files, isSource) {
		p.ModulesAt = map[codegen.Level][]*codegen.Module{}
		for _, level := range levels[1:] {
			if p.ModulesAt[level], _, err = j.load(files, target, level); err != nil {
				return p, err
			}
		}
	}
	cpu := p.Modules[0].Target()
	p.LinkArgs, p.Libc, p.Sysroot = expand(j.linkArgs, cpu.Name), j.libc, j.sysroot
	if j.libc == cmodel.SystemLibc && slices.ContainsFunc(files, isCXX) {
		p.LinkArgs = append(p.LinkArgs, "-lstdc++")
	}
	if err := ldflags.Command(new(ldflags.Config)).Parse(p.LinkArgs); err != nil {
		return p, err
	}
	if j.runs {
		c, err := j.newCounter(cpu)
		if err != nil {
			return p, err
		}
		p.Run = c.run
	}
	return p, cli.CheckOutput(j.output, slices.Concat(files, p.LinkArgs, []string{j.input}))
}

// load has the front end optimise each source at a level.
func (j *job) load(files []string, target string, level codegen.Level) ([]*codegen.Module, []linker.Input, error) {
	spellings := map[codegen.Level]string{codegen.O0: "-O0", codegen.O1: "-O1", codegen.O2: "-O2", codegen.Os: "-Os"}
	options := append([]string{spellings[level]}, j.frontEnd...)
	if target != "" {
		options = append(options, "--target="+target)
	}
	if j.libc == cmodel.EmbeddedLibc {
		options = append(options, "--runtime")
	} else if j.sysroot != "" {
		options = append(options, "--sysroot", j.sysroot)
	}
	return genflags.Load(files, target, func(file string) ([]byte, error) {
		if isSource(file) {
			return driver.Translate(file, options)
		}
		return j.readInput(file)
	})
}

func expand(words []string, target string) (expanded []string) {
	for _, word := range words {
		expanded = append(expanded, strings.ReplaceAll(word, placeholder, target))
	}
	return expanded
}
