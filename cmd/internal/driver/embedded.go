package driver

// The driver's part in a link with the embedded runtime.

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/ldflags"
)

var driverOnly = strings.Fields(
	"-Xlinker -nostdlib -nostartfiles -nodefaultlibs -static-libgcc -rdynamic -pthread -static-libstdc++ -nostdlib++")

func (j *job) linkerArgs() ([]string, error) {
	args := []string{"-o", j.output}
	if j.isLaterM68k {
		args = append(args, "--no-warn-mismatch")
	}
	if j.isBare() {
		// Nothing heeds that header here, and SDKs' converters take it for a segment at address zero.
		args = append(args, "-z", "nognustack")
	}
	standard, needed := !slices.Contains(j.linking, "-nostdlib"), ldflags.NoRuntime
	for _, arg := range j.linking {
		words := []string{arg}
		if list, isList := strings.CutPrefix(arg, "-Wl,"); isList {
			words = strings.Split(list, ",")
		}
		for _, word := range words {
			switch part := partFor(word); {
			case part != ldflags.NoRuntime && (standard || !j.bringsLibrary(word)):
				needed = max(needed, part)
			case arg == "-shared":
				return nil, cli.Usagef("-shared needs glibc, and the embedded runtime makes static programs only")
			case arg == "-static-pie":
				args = append(args, "-pie")
			case arg == "-B": // gcc also looks there for libraries
				args = append(args, "-L")
			case !slices.Contains(driverOnly, arg) && !hasPrefixIn(arg, "-fsanitize -fno-sanitize"):
				args = append(args, word)
			}
		}
	}
	switch {
	case slices.Contains(j.linking, "-r"): // the final link adds the runtime
	case standard:
		args = append(args, "--runtime")
	case needed == ldflags.CLibrary:
		args = append(args, "--runtime=libc")
	case needed == ldflags.Helpers:
		args = append(args, "--runtime=helpers")
	default: // a script may name a library
		args = append(args, "--runtime=named")
	}
	return args, nil
}

// partFor returns that of the runtime which stands for an option such as -lc, if any does.
func partFor(option string) ldflags.RuntimePart {
	if name, isLibrary := strings.CutPrefix(option, "-l"); isLibrary {
		return ldflags.RuntimeLibraries[name].Part
	}
	return ldflags.NoRuntime
}

// bringsLibrary reports whether a folder of -L has the C library that an option such as -lc names.
func (j *job) bringsLibrary(option string) bool {
	return partFor(option) == ldflags.CLibrary && slices.ContainsFunc(j.linking, func(arg string) bool {
		folder, isFolder := strings.CutPrefix(arg, "-L")
		_, err := os.Stat(filepath.Join(folder, "lib"+option[len("-l"):]+".a"))
		return isFolder && err == nil
	})
}
