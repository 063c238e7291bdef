package driver

// The -W options: gcc's defaults for the front end, and how they bear on the warnings of code generation.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/codegen"
)

// leniency makes clang take what a build that was written for gcc alone relies on. The user's flags follow it.
func (j *job) leniency(language string) []string {
	flags := []string{"-Wno-unknown-warning-option", "-Wno-gnu-designator"}
	isC := language == "c" || language == "cpp-output" || language == "c-header"
	if !isC || j.has("-Werror") || j.has("-pedantic-errors") {
		return flags
	}
	flags = append(flags, "-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int",
		"-Wno-error=int-conversion", "-Wno-error=incompatible-pointer-types")
	// Before clang 19 the last one is unknown, which would fail each of Meson's checks of a flag.
	asksOfUnknown := func(flag string) bool {
		return flag == "-Wunknown-warning-option" || flag == "-Werror=unknown-warning-option"
	}
	if slices.ContainsFunc(j.frontEnd, asksOfUnknown) {
		return flags
	}
	return append(flags, "-Wno-error=return-mismatch")
}

// report prints the warnings of code generation as the -W options say, and fails if one counts as an error.
func (j *job) report(name string, warnings []codegen.Warning) error {
	for _, w := range warnings {
		shown, fatal := j.severity(w.Option)
		if shown && fatal {
			return fmt.Errorf("%s: %v", name, w)
		} else if shown {
			j.Warn(fmt.Sprintf("%s: %v", name, w))
		}
	}
	return nil
}

// severity lets a flag that names the warning overrule -Werror, wherever that stands.
func (j *job) severity(option string) (shown, fatal bool) {
	shown, named := true, false
	for _, flag := range j.frontEnd {
		// A limit may follow the name.
		switch flag = strings.TrimRight(flag, "=0123456789"); flag {
		case "-W" + option, "-Wno-" + option:
			shown = flag == "-W"+option
		case "-Werror=" + option:
			shown, fatal, named = true, true, true
		case "-Wno-error=" + option:
			fatal, named = false, true
		case "-Werror", "-Wno-error":
			fatal = named && fatal || !named && flag == "-Werror"
		}
	}
	return shown && !j.has("-w"), fatal
}
