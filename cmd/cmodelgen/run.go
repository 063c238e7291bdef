package main

// --run: building a program, and becoming it.

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/cmodelgen/cmodel/internal/cli"
	"github.com/cmodelgen/cmodel/internal/genflags"
	"github.com/cmodelgen/cmodel/models"
)

// checkRunnable refuses a target whose programs this machine cannot run.
func checkRunnable(target *models.Target) error {
	if host, native := models.Host(); native && host == target {
		return nil
	}
	return fmt.Errorf("a program for %s does not run on this machine: build it with --exe -o PROGRAM, and then run: %s PROGRAM",
		target.Name, strings.Join(genflags.Emulator(target), " "))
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
