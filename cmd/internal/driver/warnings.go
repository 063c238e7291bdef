package driver

// The -W options, as they bear on the warnings of code generation.

import (
	"fmt"
	"strings"

	"github.com/cmodelgen/cmodel/codegen"
)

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
