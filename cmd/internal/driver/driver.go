// Package driver is cmodel-cc and cmodel-c++. They have clang or flang write IR,
// compile that themselves, and link with cmodelld.
package driver

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/runtime"
	"github.com/cmodelgen/cmodel/models"
)

// Mode tells the two commands apart.
type Mode uint8

// The modes.
const (
	C Mode = iota
	CXX
)

// A stage is where a job stops.
type stage uint8

const (
	linked stage = iota
	compiled
	assemblerText
	irText
	// frontEndOnly is a job with no code to generate, such as -E.
	frontEndOnly
)

// A job is what the command line asks for.
type job struct {
	cli.Command
	mode  Mode
	stage stage
	// question, if set, answers an option such as -dumpmachine.
	question func() error
	output   string
	triple   string
	// namedTriple is that of the command's own name, if it stands in for a cross compiler.
	namedTriple string
	code        codegen.Options
	// embedded asks for cmodel's runtime in place of glibc.
	embedded bool
	// needsGlibc says that the runtime may not stand in for it.
	needsGlibc bool

	// frontEnd are the flags for clang or flang, and pic those of them that
	// only a program with glibc passes on.
	frontEnd, pic []string
	// linking are the flags and files for the link, in order.
	linking []string
	// hasObjects says that some of those files are no sources.
	hasObjects bool
	// isLaterM68k says that assembly and other compilers' objects may use more than the 68000 has.
	isLaterM68k bool
	sources     []source
	// reserved has the IR's features for the registers that clang cannot set aside, each with its comma.
	reserved string
	// language is that of the latest -x.
	language string
	temps    tempsPlace

	target *models.Target
	// messages receives those of the front end.
	messages io.Writer
}

// Main runs a command line, and returns the exit status.
func Main(mode Mode, args []string) int {
	cli.DeferCollection()
	triple, mode := tripleInName(os.Args[0], mode)
	j := newJob(mode)
	j.namedTriple = triple
	return j.Main(args, j.run)
}

func (j *job) run() error {
	j.messages = os.Stderr
	if err := j.chooseMachine(); err != nil {
		return err
	}
	if err := cli.CheckOutput(j.output, j.linking); err != nil {
		return err
	}
	switch {
	case j.question != nil:
		return j.question()
	case j.stage == frontEndOnly, j.makesHeaders(), len(j.linking) == 0 && j.has("-v"):
		return j.askFrontEnd()
	case len(j.linking) == 0:
		return cli.Usagef("no input files")
	case j.stage == linked:
		return j.build()
	case len(j.sources) == 0:
		return cli.Usagef("no source file among %s: give one a known extension, or use -x", strings.Join(j.linking, " "))
	case j.output != "" && len(j.sources) > 1:
		return cli.Usagef("-o with -c or -S takes one source file")
	}
	if err := j.setHeadersAside(); err != nil {
		return err
	}
	format, extension := asmout.Object, ".o"
	switch j.stage {
	case assemblerText:
		format, extension = asmout.Text, ".s"
	case irText:
		format, extension = asmout.Text, ".ll"
	}
	for _, s := range j.sources {
		output := cmp.Or(j.output, stem(filepath.Base(s.name))+extension)
		if err := cli.CheckOutput(output, j.linking); err != nil {
			return err
		}
		if err := j.compile(s, format, output, output); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) build() error {
	if err := j.setHeadersAside(); err != nil {
		return err
	}
	scratch, remove, err := cli.TemporaryFolder("cmodel-cc")
	if err != nil {
		return err
	}
	defer remove()
	j.output = cmp.Or(j.output, "a.out")
	for i, s := range j.sources {
		j.linking[s.place] = filepath.Join(scratch, fmt.Sprintf("%s-%d.o", stem(filepath.Base(s.name)), i))
		if err := j.compile(s, asmout.Object, j.linking[s.place], j.output); err != nil {
			return err
		}
	}
	return j.link()
}

func (j *job) platform() *runtime.Platform { return runtime.Platforms()[j.target.Name] }

func stem(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }
