// Random programs from csmith. Each prints a checksum of its globals.

package corpus

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// csmithFlags keep programs small, so that thousands fit in a run. Unions would
// make the checksum depend on byte order.
var csmithFlags = []string{
	"--no-unions", "--no-argc", "--concise",
	"--max-funcs", "4", "--max-block-depth", "3", "--max-expr-complexity", "6", "--max-array-len-per-dim", "4",
}

// memberAddress finds where csmith may point into a packed structure, which only an unaligned type may do.
var memberAddress = regexp.MustCompile(`&\w+(\[[^]]*\])*\.f`)

// Csmith returns the program with the given seed. About one in eight never ends, and gcc's build of it is killed by a timer.
func Csmith(seed int) (Workload, error) {
	name := fmt.Sprintf("csmith/%d", seed)
	header := workloadText("csmith.h", 0)
	command := judge.Cmd([]string{"csmith", "--seed", strconv.Itoa(seed)}, csmithFlags)
	path, err := Cached(filepath.Join("c", name+".c"), slices.Concat(command.Args, []string{header}), func(path string) error {
		command.Dir = filepath.Dir(path) // csmith leaves a file of its own there.
		text, err := command.Output()
		if err != nil {
			return err
		}
		if strings.Contains(text, "#pragma pack") && memberAddress.MatchString(text) {
			text = "#define UNALIGNED\n" + text
		}
		return writeText(path, strings.Replace(text, `#include "csmith.h"`, header, 1))
	})
	flags := []string{freestanding, "-fsigned-char", "-I/usr/include/csmith", "-Wno-error=incompatible-pointer-types"}
	return Workload{Name: name, Units: []Program{{Name: name, Path: path, Flags: flags}}}, err
}
