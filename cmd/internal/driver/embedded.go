package driver

// The driver's part in a link with the embedded runtime.

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/cli"
)

// runtimeLibraries are those that the runtime stands for, with the part of it that each needs.
var runtimeLibraries = map[string]string{
	"-lgcc": "helpers", "-latomic": "helpers", "-lc": "libc", "-lm": "libc", "-lstdc++": "libc", "-lsupc++": "libc",
}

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
	standard, parts := !slices.Contains(j.linking, "-nostdlib"), map[string]bool{}
	for _, arg := range j.linking {
		words := []string{arg}
		if list, isList := strings.CutPrefix(arg, "-Wl,"); isList {
			words = strings.Split(list, ",")
		}
		for _, word := range words {
			switch part := runtimeLibraries[word]; {
			case part != "" && (standard || !j.bringsLibrary(word)):
				parts[part] = true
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
	for _, option := range librariesOfScripts(args) {
		parts[runtimeLibraries[option]] = parts[runtimeLibraries[option]] || !j.bringsLibrary(option)
	}
	switch {
	case slices.Contains(j.linking, "-r"): // the final link adds the runtime
	case standard:
		args = append(args, "--runtime")
	case parts["libc"]:
		args = append(args, "--runtime=libc")
	case parts["helpers"]:
		args = append(args, "--runtime=helpers")
	}
	return args, nil
}

var scriptInputs = regexp.MustCompile(`\b(?:GROUP|INPUT)\s*\(([^()]*)\)`)

// librariesOfScripts returns those of the runtime's libraries that the scripts among the linker's arguments ask for.
func librariesOfScripts(args []string) (options []string) {
	for i, arg := range args {
		name, isScript := strings.CutPrefix(strings.Replace(arg, "--script=", "-T", 1), "-T")
		if name == "" && i+1 < len(args) {
			name = args[i+1]
		}
		if !isScript {
			continue
		}
		if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
			continue // a pipe can be read only once
		}
		text, _ := os.ReadFile(name) // the linker will say why
		for _, list := range scriptInputs.FindAllSubmatch(text, -1) {
			options = append(options, strings.Fields(strings.ReplaceAll(string(list[1]), ",", " "))...)
		}
	}
	return slices.DeleteFunc(options, func(option string) bool { return runtimeLibraries[option] == "" })
}

// bringsLibrary reports whether a folder of -L has the C library that an option such as -lc names.
func (j *job) bringsLibrary(option string) bool {
	return runtimeLibraries[option] == "libc" && slices.ContainsFunc(j.linking, func(arg string) bool {
		folder, isFolder := strings.CutPrefix(arg, "-L")
		_, err := os.Stat(filepath.Join(folder, "lib"+option[len("-l"):]+".a"))
		return isFolder && err == nil
	})
}
