// Package cli is what the commands share: option tables in the style of gcc
// and GNU ld, response files, help, messages, exit statuses and safe output.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"syscall"
)

// Exit statuses.
const (
	ExitOK     = 0
	ExitFailed = 1 // bad input or a failed link
	ExitUsage  = 2
)

// A Command describes one program's command line.
type Command struct {
	Name     string
	Usage    string // what follows the name, such as "[options] FILE..."
	Summary  string
	Options  []Option // --help and --version are implied
	Examples []string // printed as they are, each line indented

	// AnyDashes lets names of several letters take one dash or two, as in
	// GNU ld and llc.
	AnyDashes bool

	// VersionNote follows the version, in parentheses.
	VersionNote string

	// File receives each argument that is not an option. Calls to File and
	// to the options' Set come in command-line order.
	File func(name string) error

	// Unknown, if set, receives each option that the table lacks.
	Unknown func(arg string) error

	// Stdout and Stderr default to the process's own.
	Stdout, Stderr io.Writer
}

// A UsageError is a fault in the command line rather than in the input.
type UsageError struct{ Message string }

func (e *UsageError) Error() string { return e.Message }

// Usagef returns a [UsageError].
func Usagef(format string, args ...any) error {
	return &UsageError{fmt.Sprintf(format, args...)}
}

// A Status ends the command with that exit status and no message, for a
// failure that has been reported already.
type Status int

func (s Status) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Main parses args, calls run unless the command line was faulty or only asked
// for help, reports any error and returns the exit status.
func (c *Command) Main(args []string, run func() error) int {
	err := c.Parse(args)
	if err == nil {
		err = profiled(run)
	}
	var status Status
	var usage *UsageError
	switch {
	case err == nil:
		return ExitOK
	case errors.As(err, &status):
		return int(status)
	case errors.Is(err, syscall.EPIPE):
		return ExitFailed // the reader left on purpose, as head does
	case errors.As(err, &usage):
		c.report(err)
		fmt.Fprintf(c.stderr(), "Try '%s --help'.\n", c.Name)
		return ExitUsage
	}
	c.report(err)
	return ExitFailed
}

// Warn prints a warning.
func (c *Command) Warn(message string) { c.print("warning", message) }

// report prints err, or each of its parts if it came from [errors.Join].
func (c *Command) report(err error) {
	if list, ok := err.(interface{ Unwrap() []error }); ok && err.Error() == errors.Join(list.Unwrap()...).Error() {
		for _, part := range list.Unwrap() {
			c.report(part)
		}
		return
	}
	c.print("error", err.Error())
}

// print writes a message. One that has its severity already, as in
// "file:1:2: error: ...", needs no prefix.
func (c *Command) print(severity, message string) {
	first, _, _ := strings.Cut(message, "\n")
	switch {
	case strings.Contains(first, ": "+severity+": "):
	case strings.HasPrefix(first, severity+": "):
		message = c.Name + ": " + message
	default:
		message = c.Name + ": " + severity + ": " + message
	}
	fmt.Fprintln(c.stderr(), strings.TrimRight(message, "\n"))
}

func (c *Command) stdout() io.Writer {
	if c.Stdout != nil {
		return c.Stdout
	}
	return os.Stdout
}

func (c *Command) stderr() io.Writer {
	if c.Stderr != nil {
		return c.Stderr
	}
	return os.Stderr
}

// VersionLine returns what --version prints.
func (c *Command) VersionLine() string {
	line := c.Name + " " + Version()
	if c.VersionNote != "" {
		line += " (" + c.VersionNote + ")"
	}
	return line
}

// Version returns the module version that the Go tool recorded in the program.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
