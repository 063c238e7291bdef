package genflags

// What the commands that have --run share.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/models"
)

// emulators has the commands that are not qemu- and the target's name.
var emulators = map[string]string{
	"powerpc": "qemu-ppc", "m68k": "qemu-m68k -cpu m68000", "h8300h": "h8300-elf-run", "h8300s": "h8300-elf-run",
}

// Emulator returns the command that runs a target's programs on any machine.
func Emulator(target *models.Target) []string {
	return strings.Fields(cmp.Or(emulators[target.Name], "qemu-"+target.Name))
}

// SplitArguments parts a command's own arguments from those of the program that it is to run.
func SplitArguments(args []string) (own, passed []string) {
	end := slices.Index(args, "--")
	if end < 0 || !slices.Contains(args[:end], "--run") && !slices.Contains(args[:end], "-run") {
		return args, nil
	}
	return args[:end], args[end+1:]
}
