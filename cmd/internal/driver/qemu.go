package driver

// Running qemu for cmodelsize. It is here since only this package starts other programs.

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/cmodelgen/cmodel/internal/genflags"
	"github.com/cmodelgen/cmodel/models"
)

// Qemu returns the command that starts qemu's user mode for a target, with more arguments.
func Qemu(ctx context.Context, target *models.Target, args ...string) (*Emulation, error) {
	words := genflags.Emulator(target)
	if !strings.HasPrefix(words[0], "qemu-") {
		return nil, fmt.Errorf("qemu does not emulate %s", target.Name)
	}
	path, err := tool{"CMODEL_QEMU", words[:1], "install the package qemu-user"}.find()
	if err != nil {
		return nil, err
	}
	return &Emulation{exec.CommandContext(ctx, path, append(words[1:], args...)...)}, nil
}

// An Emulation is a run of qemu that has not started.
type Emulation struct{ command *exec.Cmd }

// Run runs it in a folder, with no environment, and with extra as descriptor 3 if that is not nil.
// The status is negative if a signal has ended it.
func (e *Emulation) Run(dir string, input []byte, extra *os.File) (output string, status int, err error) {
	var out tail
	c := e.command
	c.Dir, c.Env, c.Stdin, c.Stdout, c.Stderr = dir, []string{}, bytes.NewReader(input), &out, &out
	if c.ExtraFiles = []*os.File{extra}; c.Run() != nil && c.ProcessState == nil {
		return "", 0, fmt.Errorf("cannot start %s", c.Path)
	}
	return string(out), c.ProcessState.ExitCode(), nil
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const most = 1 << 12
	*t = append(*t, p[max(len(p)-most, 0):]...)
	*t = (*t)[max(len(*t)-most, 0):]
	return len(p), nil
}
