package driver

// The programs that cmodel-cc starts, and the packages that hold them.

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/models"
)

// A tool is a program that goes by one of several names.
type tool struct {
	// variable, in the environment, overrides the names.
	variable string
	names    []string
	remedy   string
}

// The oldest and newest versions are those whose IR the reader knows.
var (
	clang = tool{"CMODEL_CLANG", strings.Fields("clang-22 clang-21 clang-20 clang-19 clang-18 clang-17 clang-16 clang-15 clang-14 clang"),
		"install the package clang-22"}
	flang    = tool{"CMODEL_FLANG", strings.Fields("flang-new-19 flang-19 flang flang-new"), "install the package flang-19"}
	cmodelld = tool{"CMODEL_LD", []string{"cmodelld"}, "run go install github.com/cmodelgen/cmodel/cmd/cmodelld@latest"}
)

// A toolchain is what a target needs of GNU's tools.
type toolchain struct {
	prefix  string
	asFlags []string
	// clangFlags follow those of the runtime.
	clangFlags []string
	// glibc names Debian's package of the C library, if one suits the CPU.
	glibc string
}

// For MIPS I, LLVM warns at every run. Its IR for MIPS II is the same, and
// cmodel compiles that for MIPS I.
var quietMIPS = []string{"-march=mips2"}

var toolchains = map[string]toolchain{
	"aarch64": {prefix: "aarch64-linux-gnu", glibc: "libc6-dev-arm64-cross"},
	"powerpc": {prefix: "powerpc-linux-gnu", asFlags: []string{"-mppc", "-many"}, glibc: "libc6-dev-powerpc-cross"},
	"m68k":    {prefix: "m68k-linux-gnu", asFlags: []string{"-m68000"}},
	"mips":    {prefix: "mips-linux-gnu", asFlags: []string{"-march=mips1", "-EB"}, clangFlags: quietMIPS},
	"mipsel":  {prefix: "mips-linux-gnu", asFlags: []string{"-march=mips1", "-EL"}, clangFlags: quietMIPS},
	"h8300h":  {prefix: "h8300-elf"},
	"h8300s":  {prefix: "h8300-elf"},
	"x86_64":  {prefix: "x86_64-linux-gnu", glibc: "libc6-dev-amd64-cross"},
}

func (j *job) toolchain() toolchain { return toolchains[j.target.Name] }

func (c toolchain) assembler() tool {
	return tool{"CMODEL_AS", []string{c.prefix + "-as"}, "assembly needs the package binutils-" + c.debianName()}
}

func (c toolchain) debianName() string { return strings.ReplaceAll(c.prefix, "_", "-") }

// explainFailure names the packages that a target's C library comes in, if clang
// cannot find them.
func (j *job) explainFailure(err error) error {
	if _, failed := errors.AsType[cli.Status](err); !failed || j.embedded || j.has("--sysroot") {
		return err
	}
	chain := j.toolchain()
	packages := chain.glibc + " and gcc-" + chain.debianName()
	if host, native := models.Host(); native && host == j.target {
		packages = "libc6-dev and gcc"
	}
	for _, file := range []string{"crti.o", "crtbeginS.o"} {
		var path strings.Builder
		asked := clang.run(nil, &path, append(j.targetFlags(false), "-print-file-name="+file)...)
		if asked == nil && !strings.Contains(path.String(), chain.prefix) {
			return fmt.Errorf("clang finds no C library for %s: install the packages %s, or use --runtime", j.target.Name, packages)
		}
	}
	return err
}

// find looks beside this program, and then in PATH.
func (t tool) find() (string, error) {
	names := t.names
	if name := os.Getenv(t.variable); name != "" {
		names = []string{name}
	} else if self, err := os.Executable(); err == nil {
		names = slices.Insert(slices.Clone(names), 0, filepath.Join(filepath.Dir(self), names[0]))
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", fmt.Errorf("cannot find %s: %s, or set %s", filepath.Base(names[0]), t.remedy, t.variable)
}

// run returns a [cli.Status] if the tool fails, since it has said why.
func (t tool) run(in io.Reader, out io.Writer, args ...string) error {
	return t.runReporting(in, out, os.Stderr, args...)
}

func (t tool) runReporting(in io.Reader, out, messages io.Writer, args ...string) error {
	path, err := t.find()
	if err != nil {
		return err
	}
	command := exec.Command(path, args...)
	command.Stdin, command.Stdout, command.Stderr = in, out, messages
	if err = command.Run(); err == nil {
		return nil
	}
	// A reader that has seen enough, as head does, is no news either.
	if state := command.ProcessState; state != nil && (state.Exited() || hasLostReader(state)) {
		return cli.Status(cli.ExitFailed)
	}
	return fmt.Errorf("%s: %w", filepath.Base(path), err)
}

func hasLostReader(state *os.ProcessState) bool {
	status, ok := state.Sys().(syscall.WaitStatus)
	return ok && status.Signal() == syscall.SIGPIPE
}
