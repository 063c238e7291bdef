package cmodel

// The choice of C library.

import (
	"fmt"
	"strings"

	"github.com/cmodelgen/cmodel/internal/runtime"
	"github.com/cmodelgen/cmodel/linker"
)

// Libc chooses the C library of an [Executable].
type Libc uint8

const (
	// EmbeddedLibc is cmodel's own, which needs nothing installed and makes a static program.
	EmbeddedLibc Libc = iota
	// SystemLibc links dynamically with glibc, on x86-64, AArch64 and PowerPC. It needs
	// libc.so.6 and no C compiler. A "-l" in the link's Args finds the system's libraries.
	SystemLibc
)

// linkArguments returns the linker's arguments, with those for the C library.
func (o *Options) linkArguments(inputs []linker.Input) ([]string, error) {
	switch {
	case o.Libc == SystemLibc:
		system, err := runtime.FindSystem(runtime.TargetOf(inputs), o.Sysroot)
		if err != nil {
			return nil, err
		}
		return system.Arguments(o.Link.Args)
	case o.Libc != EmbeddedLibc:
		return nil, fmt.Errorf("there is no C library %d", o.Libc)
	case o.Sysroot != "":
		return append([]string{"--sysroot=" + o.Sysroot}, o.Link.Args...), nil
	}
	return o.Link.Args, nil
}

// pointToGlibc adds advice to the errors for what only the system has.
func (o *Options) pointToGlibc(err error, inputs []linker.Input) {
	system, missing := runtime.FindSystem(runtime.TargetOf(inputs), o.Sysroot)
	if missing != nil || runtime.UsesNewlib(inputs) {
		return
	}
	exports := system.Exports()
	for _, e := range runtime.LinkErrors(err) {
		const cure = "link with --libc=system (cmodel.SystemLibc)"
		switch {
		case e.Kind == linker.Undefined && exports[e.Symbol]:
			e.Message += "\n  the embedded runtime stands for -lc and -lm, and lacks it; glibc has it: " + cure
		case strings.HasPrefix(e.Message, "cannot find -l"):
			e.Message += "\n  for a library of the system, " + cure
		}
	}
}
