package main

// --run: building a program, and becoming it.

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/models"
)

// emulators has the commands that are not qemu- and the target's name.
var emulators = map[string]string{
	"powerpc": "qemu-ppc", "m68k": "qemu-m68k -cpu m68000", "h8300h": "h8300-elf-run", "h8300s": "h8300-elf-run",
}

// splitArguments parts cmodelgen's own arguments from those of the program that it is to run.
func splitArguments(args []string) (own, passed []string) {
	end := slices.Index(args, "--")
	if end < 0 || !slices.Contains(args[:end], "--run") && !slices.Contains(args[:end], "-run") {
		return args, nil
	}
	return args[:end], args[end+1:]
}

// checkRunnable refuses a target whose programs this machine cannot run.
func checkRunnable(target *models.Target) error {
	if host, native := models.Host(); native && host == target {
		return nil
	}
	emulator, known := emulators[target.Name]
	if !known {
		emulator = "qemu-" + target.Name
	}
	return fmt.Errorf("a program for %s does not run on this machine: build it with --exe -o PROGRAM, and then run: %s PROGRAM",
		target.Name, emulator)
}

// buildAndRun replaces this process with the program, so that the status and
// the signals are the program's own. Without -o it leaves no file behind.
func (j *job) buildAndRun() error {
	program, err := j.buildToRun()
	if err != nil {
		return err
	}
	defer program.Close()
	args := append([]string{stem(j.files[0])}, j.passed...)
	err = syscall.Exec(fmt.Sprint("/proc/self/fd/", program.Fd()), args, os.Environ())
	return cli.FileError("run", j.output, err)
}

func (j *job) buildToRun() (*os.File, error) {
	if j.output == "" {
		dir, remove, err := cli.TemporaryFolder(j.Name)
		if err != nil {
			return nil, err
		}
		defer remove()
		j.output = filepath.Join(dir, "program")
	}
	if err := j.build(); err != nil {
		return nil, err
	}
	return os.Open(j.output)
}
