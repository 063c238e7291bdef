// Running one process, under a time limit, and keeping what it wrote.

package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// defaultTimeout is generous, because it is wall time on a machine that may be
// busy. Emulated programs have a much tighter limit on CPU time.
const defaultTimeout = 10 * time.Minute

// A Command is a process to run.
type Command struct {
	Args    []string // Args[0] is looked up with [Find].
	Dir     string
	Env     []string // Added to this process's environment.
	Stdin   string
	Timeout time.Duration // Wall time; ten minutes if zero.
}

// A Result is what a process wrote and how it ended.
type Result struct {
	Stdout, Stderr string
	Status         int    // The exit status, or -1 after a signal.
	Ending         string // The same in words, such as "signal: aborted".
	Wall, CPU      time.Duration
}

// Cmd returns the command that joins the given lists of arguments.
func Cmd(args ...[]string) Command {
	return Command{Args: slices.Concat(args...)}
}

func (c Command) String() string { return strings.Join(c.Args, " ") }

// Run runs the command. It is an error if the process cannot start or exceeds
// the timeout; an exit status other than zero is not.
func (c Command) Run() (Result, error) {
	path, err := Find(c.Args[0])
	if err != nil {
		return Result{}, err
	}
	timeout := cmp.Or(c.Timeout, defaultTimeout)
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()

	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, path, c.Args[1:]...)
	cmd.Dir = c.Dir
	cmd.Env = append(os.Environ(), c.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(c.Stdin), &stdout, &stderr
	cmd.WaitDelay = time.Minute // A killed driver's children may hold the pipes open.

	start := time.Now()
	err = cmd.Run()
	if ctx.Err() != nil {
		return Result{}, fmt.Errorf("%v: still running after %v", c, timeout)
	}
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return Result{}, fmt.Errorf("%v: %w", c, err)
	}
	state := cmd.ProcessState
	return Result{
		Stdout: stdout.String(), Stderr: stderr.String(),
		Status: state.ExitCode(), Ending: state.String(),
		Wall: time.Since(start), CPU: state.UserTime() + state.SystemTime(),
	}, nil
}

// An ExitError reports a process that had to succeed and did not.
type ExitError struct {
	Command Command
	Result
}

func (e *ExitError) Error() string {
	return fmt.Sprintf("%v: %s\n%s", e.Command, e.Ending, e.Stderr)
}

// Output runs the command and returns its standard output. An exit status
// other than zero is an [ExitError].
func (c Command) Output() (string, error) {
	result, err := c.Run()
	if err == nil && result.Status != 0 {
		err = &ExitError{Command: c, Result: result}
	}
	return result.Stdout, err
}

// Do runs commands in turn until one fails, as [Command.Output] would.
func Do(commands ...Command) error {
	for _, c := range commands {
		if _, err := c.Output(); err != nil {
			return err
		}
	}
	return nil
}
