// What must not change the program: the output format and the number of workers.

package conformance

import (
	"bytes"
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cmodelgen/cmodel"
	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/genflags"
	"github.com/cmodelgen/cmodel/linker"
)

const agreementSample = 2

// A comparison builds modules in two ways that should agree. It calls the library, since
// starting a command takes longer than compiling a torture program.
type comparison func(s setting, modules []string, dir string) (outcome, error)

func TestTextAgreesWithObject(t *testing.T) { compareAll(t, textWithObject) }

func TestWorkersChangeNothing(t *testing.T) { compareAll(t, oneWorkerWithEight) }

// compiledVariants leaves out those that differ from an earlier one only in the link.
func compiledVariants(tg target) (variants []variant) {
	for _, v := range tg.variants {
		compilesAlike := func(w variant) bool { return v.level == w.level && v.naive == w.naive && v.flags == w.flags }
		if !slices.ContainsFunc(variants, compilesAlike) {
			variants = append(variants, v)
		}
	}
	return variants
}

func compareAll(t *testing.T, compare comparison) {
	eachSetting(t, compiledVariants, func(t *testing.T, s setting) {
		run := func(w corpus.Workload, dir string) (outcome, error) {
			modules, err := w.IR(s.options())
			if err != nil {
				return unlessRejected(err)
			}
			return compare(s, modules, dir)
		}
		jobs := tortureJobs(t, s, agreementSample, run)
		for _, w := range realWorkloads(t, s, false) {
			jobs = append(jobs, job{w.Name, func(dir string) (outcome, error) { return required(run(w, dir)) }})
		}
		requireEligible(t, sweep(t, jobs), tortureEligible)
	})
}

// failureOf gives an error of the library as the command would report it.
func failureOf(command judge.Command, err error) error {
	if err == nil {
		return nil
	}
	return &judge.ExitError{Command: command, Result: judge.Result{Status: 1, Ending: "fails", Stderr: err.Error()}}
}

var formatFlags = map[asmout.Format]string{asmout.Text: "-S", asmout.Object: "-c"}

// compile returns what cmodelgen would write in this setting, and the command for that.
func (s setting) compile(path string, format asmout.Format, workers int) (string, judge.Command, error) {
	var target string
	opts := codegen.Options{Format: format, Check: true}
	flags := slices.Concat([]string{"--target=" + s.cpu.Name, "-j", strconv.Itoa(workers)}, s.recipe().Flags)
	command := judge.Cmd([]string{"cmodelgen", formatFlags[format]}, flags, []string{path})
	parser := cli.Command{Options: slices.Concat(genflags.Options(&target, &opts), genflags.Hardening(&opts.Hardening))}
	data, err := os.ReadFile(path)
	if err = errors.Join(err, parser.Parse(flags)); err != nil {
		return "", command, err
	}
	var output strings.Builder
	module, err := codegen.Parse(path, data, target)
	if err == nil {
		_, err = module.Compile(context.Background(), &output, opts)
	}
	return output.String(), command, failureOf(command, err)
}

func oneWorkerWithEight(s setting, modules []string, _ string) (outcome, error) {
	for _, module := range modules {
		for format, flag := range formatFlags {
			want, one, errOne := s.compile(module, format, 1)
			got, eight, errEight := s.compile(module, format, 8)
			if err := cmp.Or(errOne, errEight); err != nil {
				return s.diagnose(err, modules)
			}
			if want != got {
				return outcome{wrong, flag + " differs", script([]judge.Command{one, eight}) + firstDifference(want, got)}, nil
			}
		}
	}
	return outcome{verdict: passed}, nil
}

// textWithObject links the objects that cmodel writes, and those that GNU as makes of its text.
func textWithObject(s setting, modules []string, dir string) (outcome, error) {
	var plan []judge.Command
	var direct, assembled []linker.Input
	pathOf := func(i int) string { return filepath.Join(dir, fmt.Sprint(i, ".o")) }
	for i, module := range modules {
		object, forObject, err := s.compile(module, asmout.Object, 1)
		if err != nil {
			return s.diagnose(err, modules)
		}
		plan, direct = append(plan, forObject), append(direct, linker.Input{Name: pathOf(i), Data: []byte(object)})
	}
	// This link comes first, since GNU as may refuse a program that is too big for its model.
	want, err := linkedSections(direct)
	if err != nil {
		return s.diagnose(err, modules)
	}
	for i, module := range modules {
		text, forText, err := s.compile(module, asmout.Text, 1)
		as := s.cpu.As(append(strings.Fields(s.asFlags), "-o", pathOf(i))...)
		as.Stdin = text
		if err := cmp.Or(err, judge.Do(as)); err != nil {
			return s.diagnose(err, modules)
		}
		data, err := os.ReadFile(pathOf(i))
		if err != nil {
			return outcome{}, err
		}
		plan, assembled = append(plan, forText, as), append(assembled, linker.Input{Name: pathOf(i), Data: data})
	}
	got, err := linkedSections(assembled)
	if err != nil {
		return s.diagnose(err, modules)
	}
	if want != got {
		return outcome{wrong, "the programs differ", script(plan) + firstDifference(want, got)}, nil
	}
	return outcome{verdict: passed}, nil
}

// linkedSections links objects with the runtime, leaving undefined what that lacks.
func linkedSections(objects []linker.Input) (string, error) {
	opts := cmodel.Options{Link: linker.Options{Args: []string{"--unresolved-symbols=ignore-all"}}}
	opts.Code.Workers = 1
	result, err := cmodel.Link(context.Background(), nil, objects, opts)
	if err != nil {
		return "", failureOf(judge.Cmd([]string{"cmodelld", "--runtime"}, opts.Link.Args), err)
	}
	return loadedSections(result.Output)
}

// loadedSections lists the entry point and all that is loaded of a program, a few
// bytes to a line.
func loadedSections(data []byte) (string, error) {
	const bytesPerLine = 16
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, section := range file.Sections {
		if section.Flags&elf.SHF_ALLOC == 0 || section.Size == 0 {
			continue
		}
		fmt.Fprintf(&text, "%s at %#x, %d bytes, %v\n", section.Name, section.Addr, section.Size, section.Flags)
		if section.Type == elf.SHT_NOBITS {
			continue
		}
		address := section.Addr
		for line := range slices.Chunk(data[section.Offset:][:section.Size], bytesPerLine) {
			fmt.Fprintf(&text, "%s %#x: %x\n", section.Name, address, line)
			address += bytesPerLine
		}
	}
	fmt.Fprintf(&text, "entry %#x\n", file.Entry)
	return text.String(), nil
}
