// Building one program, running it, and saying what went wrong if anything did.

package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/dev/toolchain"
)

// runLimit is the CPU time after which a program counts as endless.
const runLimit = 30 * time.Second

// programName is that of the program which a trial leaves in its folder.
const programName = "program"

// tooBig is why a program is ineligible in a tight variant.
const tooBig = "too big for the model"

const rejectedByClang = "clang rejects it"

// A trial is a program and what it must do: exit with 0, having printed the answer.
type trial struct {
	corpus.Workload
	objects []string // Linked with the workload's units.
	answer  *string  // If nil, the program checks itself.
	// viaDriver takes the IR from cmodel-cc.
	viaDriver bool
}

// modules returns the paths of a trial's IR.
func (s setting) modules(tools *toolchain.Tools, tr trial, dir string) (paths []string, err error) {
	if !tr.viaDriver {
		return tr.IR(s.options())
	}
	for i, unit := range tr.Units {
		paths = append(paths, filepath.Join(dir, fmt.Sprint("unit", i, ".ll")))
		flags := []string{cmp.Or(s.level, "-O2"), "-w", "-idirafter", corpus.Newlib, "-emit-llvm", "-o", paths[i], unit.Path}
		if err := judge.Do(tools.CC(s.cpu, s.options().Flags, unit.Flags, flags)); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// try builds a trial with cmodel and runs it.
func (s setting) try(tools *toolchain.Tools, tr trial, dir string) (outcome, error) {
	modules, err := s.modules(tools, tr, dir)
	if err != nil {
		return unlessRejected(err)
	}
	program := filepath.Join(dir, programName)
	plan, err := tools.Plan(s.recipe(), program, slices.Concat(modules, tr.objects)...)
	if err != nil {
		return outcome{}, err
	}
	for _, command := range plan {
		result, err := command.Run()
		if err == nil && result.Status != 0 {
			err = &judge.ExitError{Command: command, Result: result}
		}
		if err != nil {
			return s.diagnose(err, modules)
		}
		// The linker's second attempt would hide a form that does not reach.
		if !s.tight && strings.Contains(result.Stderr, "linked without relaxation") {
			return outcome{broken, "the relaxed link failed", script(plan) + head(result.Stderr)}, nil
		}
	}
	if s.inspect != nil {
		if err := s.inspect(program); err != nil {
			return outcome{wrong, "the linked code breaks a rule of the CPU", fmt.Sprintf("%s%v", script(plan), err)}, nil
		}
	}
	o, err := tr.run(s.cpu, program)
	if o.verdict != passed {
		o.detail = script(plan) + o.detail
	}
	return o, err
}

func (tr trial) run(cpu *judge.CPU, program string) (outcome, error) {
	result, err := tr.Run(cpu, program, runLimit)
	emulator := cpu.Emulator
	if cpu.IsHost() {
		emulator = nil
	}
	detail := script([]judge.Command{judge.Cmd(emulator, []string{program}, tr.Args)})
	switch {
	case err != nil:
		return outcome{}, err
	case result.Status != 0:
		return outcome{wrong, result.Ending, detail + head(result.Stderr)}, nil
	case tr.answer != nil && result.Stdout != *tr.answer:
		return outcome{wrong, "other output", detail + firstDifference(*tr.answer, result.Stdout)}, nil
	}
	return outcome{verdict: passed}, nil
}

// secondOpinion sets the wrong program in dir aside if llc's build of it ends and
// prints just the same, which puts the fault in the C or in clang.
func (tr trial) secondOpinion(ours outcome, cpu *judge.CPU, o corpus.Options, dir string) (outcome, error) {
	modules, err := tr.IR(o)
	if err != nil {
		return ours, err
	}
	program := filepath.Join(dir, "llc")
	err = judge.Do(toolchain.PeerPlan(o.CPU, program, modules...)...)
	if _, unbuilt := errors.AsType[*judge.ExitError](err); unbuilt {
		return ours, nil // No evidence either way.
	}
	if err != nil {
		return ours, err
	}
	mine, errMine := tr.Run(cpu, filepath.Join(dir, programName), runLimit)
	theirs, errTheirs := tr.Run(o.CPU, program, runLimit)
	misbehaves := theirs.Status != 0 || tr.answer != nil && theirs.Stdout != *tr.answer
	if misbehaves && mine.Ending == theirs.Ending && mine.Stdout == theirs.Stdout {
		ours.verdict, ours.reason = setAside, "fails alike through llc for "+o.CPU.Name
	}
	return ours, errors.Join(errMine, errTheirs)
}

func unlessRejected(err error) (outcome, error) {
	if _, ok := errors.AsType[*corpus.RejectedError](err); ok {
		return outcome{ineligible, rejectedByClang, head(err.Error())}, nil
	}
	return outcome{}, err
}

var (
	undefinedSymbol = regexp.MustCompile("undefined (?:reference to|symbol:?) [`'\"]?([\\w.$]+)")
	internalFault   = regexp.MustCompile(`internal (compiler )?error|panic|goroutine \d`)
	messageStart    = regexp.MustCompile(`(?s)^.*?(?:[eE]rror|panic): `)
	particulars     = regexp.MustCompile(`[@%][\w.$]+|\b(0x[[:xdigit:]]+|\d+)\b|\S*/\S+`)
)

// diagnose says why a command of a build failed.
func (s setting) diagnose(err error, modules []string) (outcome, error) {
	exit, ok := errors.AsType[*judge.ExitError](err)
	if !ok {
		return outcome{}, err
	}
	message := exit.Stderr
	reason, _, _ := strings.Cut(messageStart.ReplaceAllString(message, ""), "\n")
	o := outcome{broken, particulars.ReplaceAllString(reason, "_"), head(exit.Error())}
	if exit.Status != 1 || internalFault.MatchString(message) {
		return o, nil
	}
	if undefined := undefinedSymbol.FindAllStringSubmatch(message, -1); undefined != nil {
		// A helper that only the compiler calls must be in the library.
		o.reason = "needs " + undefined[0][1]
		for _, match := range undefined {
			if declared, err := declares(modules, match[1]); err != nil || declared {
				o.verdict, o.reason = ineligible, "needs "+match[1]
				return o, err
			}
		}
		return o, nil
	}
	switch {
	case s.tight && strings.Contains(message, "-mcmodel="):
		o.verdict, o.reason = ineligible, tooBig
	case filepath.Base(exit.Command.Args[0]) == "cmodelgen" && strings.Contains(message, "error: "):
		o.verdict = refused
	}
	return o, nil
}

// declares reports whether a module refers to a symbol that it does not define.
// H8 symbols have an underscore before their name in the IR.
func declares(modules []string, symbol string) (bool, error) {
	names := regexp.QuoteMeta(symbol) + "|" + regexp.QuoteMeta(strings.TrimPrefix(symbol, "_"))
	declaration := regexp.MustCompile(`(?m)^((declare|define available_externally) .*@(` + names + `)\(|@(` + names + `) = external )`)
	for _, module := range modules {
		text, err := os.ReadFile(module)
		if err != nil || declaration.Match(text) {
			return err == nil, err
		}
	}
	return false, nil
}

func script(plan []judge.Command) string {
	var text strings.Builder
	for _, command := range plan {
		fmt.Fprintf(&text, "$ %v\n", command)
	}
	return text.String()
}

func head(text string) string {
	const maxLines = 20
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[:min(len(lines), maxLines)], "\n")
}

func firstDifference(want, got string) string {
	wantLines, gotLines := strings.Split(want, "\n"), strings.Split(got, "\n")
	for i := range min(len(wantLines), len(gotLines)) {
		if wantLines[i] != gotLines[i] {
			return fmt.Sprintf("line %d is %.200q, want %.200q", i+1, gotLines[i], wantLines[i])
		}
	}
	return fmt.Sprintf("%d lines, want %d", len(gotLines), len(wantLines))
}

func TestDiagnose(t *testing.T) {
	module := judge.WriteFile(t, "m.ll", "declare ptr @fopen(ptr, ptr)\n@environ = external global ptr\ndefine void @f() {\n")
	const overflow = "cmodelgen: error: v is out of reach; use -mcmodel=large"
	for _, c := range []struct {
		tool, message string
		status        int
		tight         bool
		want          verdict
	}{
		{"cmodelgen", "m.ll:3:4: error: inline assembly needs -S", 1, false, refused},
		{"cmodelgen", "m.ll:3:4: error: internal error: no register", 1, false, broken},
		{"cmodelgen", "error: unknown option", 2, false, broken},
		{"cmodelgen", "cmodelgen: error: undefined symbol: _fopen", 1, false, ineligible},
		{"cmodelgen", "cmodelgen: error: undefined symbol: __muldi3", 1, false, broken},
		{"cmodelgen", overflow, 1, true, ineligible},
		{"cmodelgen", overflow, 1, false, refused},
		{"gcc", "undefined reference to `environ'", 1, false, ineligible},
		{"gcc", "undefined reference to `f'", 1, false, broken},
		{"gcc", "collect2: error: ld returned 1 exit status", 1, false, broken},
	} {
		exit := &judge.ExitError{Command: judge.Cmd([]string{c.tool}), Result: judge.Result{Status: c.status, Stderr: c.message}}
		o, err := setting{variant: variant{tight: c.tight}}.diagnose(exit, []string{module})
		assert.NoError(t, err)
		assert.Equal(t, c.want, o.verdict, c.message)
	}
}
