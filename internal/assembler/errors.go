package assembler

// Errors and warnings, with their places.

import (
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/syntax"
)

// Place is a place in a file. Line is zero for the whole file.
type Place struct {
	File         string
	Line, Column int
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Error is a fault in the text, or something in it that is not supported.
type Error struct {
	Place
	Message string
	// Text is the line at fault, with a macro's arguments in it.
	Text string
	// Callers are the uses of macros and the includes that lead there, innermost first.
	Callers []Caller
}

// PastLimit starts the message for a text that asks for more than any assembler should give.
const PastLimit = "past a limit: "

// InAssembly starts the message for a fault in inline assembly.
const InAssembly = "in assembly"

// Caller is a statement that brings in other text.
type Caller struct {
	Place
	// What is "in the macro m", or the like.
	What string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%v: error: %s%s", e.Place, e.Message, strings.TrimSuffix("\n"+e.Context(), "\n"))
}

// Context returns the line at fault and its callers, a line for each.
func (e *Error) Context() string {
	const shown = 8
	lines := []string{e.Text}
	for i, c := range e.Callers {
		if i < shown || i == len(e.Callers)-1 {
			lines = append(lines, fmt.Sprintf("%v: note: %s", c.Place, c.What))
		}
	}
	return strings.TrimPrefix(strings.Join(lines, "\n"), "\n")
}

// guard turns the faults of work into errors.
func (a *assembler) guard(work func()) (err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case syntax.Fault:
			err = a.describe(fault)
		case cancelled:
			err = a.ctx.Err()
		default:
			err = a.describe(syntax.Fault{At: -1, Message: fmt.Sprintf("internal error: %v\n%s", fault, debug.Stack())})
		}
	}()
	work()
	return nil
}

// cancelled is what the assembler panics with once its context is done.
type cancelled struct{}

func (a *assembler) describe(fault syntax.Fault) *Error {
	at := a.position()
	if fault.At >= 0 && a.reading {
		at.offset = a.at.offset + int32(fault.At)
	}
	e := &Error{Place: a.place(at), Message: fault.Message, Text: a.lineText(at)}
	if fault.Kind == syntax.Lacking {
		e.Message += "; cmodel-cc -fno-integrated-as uses GNU as"
	} else if fault.Kind == syntax.TooMuch {
		e.Message = PastLimit + e.Message
	}
	for s := &a.sources[at.source]; s.caller.source != 0; s = &a.sources[s.caller.source] {
		e.Callers = append(e.Callers, Caller{a.place(s.caller), s.relation()})
	}
	return e
}

// position returns where the statement starts, behind its labels.
func (a *assembler) position() position {
	if !a.reading {
		return a.at
	}
	return position{a.at.source, a.at.offset + int32(a.wordAt)}
}

func exceed(format string, args ...any) {
	panic(syntax.Fault{At: -1, Kind: syntax.TooMuch, Message: fmt.Sprintf(format, args...)})
}

// Warn implements [syntax.Host].
func (a *assembler) Warn(format string, args ...any) {
	const most = 100
	switch a.warnings++; {
	case a.fatalWarnings:
		syntax.Fail(format, args...)
	case a.opts.Warn != nil && !a.quiet && a.warnings <= most:
		a.opts.Warn(fmt.Sprintf("%v: warning: %s", a.place(a.position()), fmt.Sprintf(format, args...)))
	}
}

// refuseWord explains a statement that starts with nothing known.
func (a *assembler) refuseWord(word string, s *scanner) {
	kind, known := "instruction", slices.Collect(a.parser.Mnemonics())
	switch {
	case word == "":
		s.Expected("a statement")
	case word[0] == '.':
		kind, known = "directive", slices.Collect(maps.Keys(directives()))
	}
	known = slices.AppendSeq(known, maps.Keys(a.macros))
	slices.Sort(known)
	hint := ""
	if near := cli.Nearest(syntax.Lower(word), known); near != "" {
		hint = fmt.Sprintf(" (did you mean %s?)", near)
	}
	syntax.Lack("the %s %q is unknown for %s%s", kind, word, a.opts.Target.Name, hint)
}
