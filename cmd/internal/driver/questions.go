package driver

// What build systems ask a compiler about itself. The front end answers the rest.

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/cmodelgen/cmodel/internal/cli"
)

func (j *job) questions() []cli.Option {
	ask := func(question func() error) cli.Setter { return cli.Do(func() { j.question = question }) }
	answer := func(text func() string) cli.Setter {
		return ask(func() error {
			_, err := fmt.Println(text())
			return err
		})
	}
	return []cli.Option{
		{Names: "--version", Help: "print the versions of the front end and of cmodel", Set: ask(j.printVersion)},
		{Names: "-dumpmachine", Help: "print the target's triple", Set: ask(j.printMachine)},
		{Names: "-print-prog-name=ld --print-prog-name=ld", Set: ask(printLinker)},
		{Names: "-print-libgcc-file-name --print-libgcc-file-name", Set: ask(j.printHelpers)},
		// clang lacks these.
		{Names: "-dumpfullversion", Set: ask(func() error { return clang.run(nil, os.Stdout, "-dumpversion") })},
		{Names: "-print-multiarch --print-multiarch", Set: answer(j.multiarch)},
		{Names: "-print-multi-os-directory --print-multi-os-directory", Set: answer(func() string { return "." })},
		{Names: "-print-sysroot --print-sysroot", Set: answer(j.sysroot)},
	}
}

// multiarch is the name of Debian's folders for the target's libraries.
func (j *job) multiarch() string {
	if j.embedded {
		return ""
	}
	return j.toolchain().prefix
}

func (j *job) sysroot() string {
	roots := append([]string{""}, j.valuesOf("--sysroot")...)
	return roots[len(roots)-1]
}

// printVersion names clang's version first, since that is the one by which Meson chooses flags.
func (j *job) printVersion() error {
	var version strings.Builder
	if clang.runReporting(nil, &version, io.Discard, "-dumpversion") != nil {
		_, err := fmt.Println(j.VersionLine())
		return err
	}
	_, err := fmt.Printf("%s (clang version %s) %s\n", j.Name, strings.TrimSpace(version.String()), cli.Version())
	return err
}

// printMachine does not ask clang where that is told of a stand-in.
func (j *job) printMachine() error {
	if !j.embedded {
		return j.runFrontEnd(false, nil, os.Stdout, "-dumpmachine")
	}
	triple := j.toolchain().prefix
	if _, system, _ := strings.Cut(triple, "-"); j.isBare() {
		triple = cmp.Or(j.namedTriple, j.triple)
	} else if system != "elf" {
		triple = j.target.Name + "-" + system
	}
	_, err := fmt.Println(triple)
	return err
}

// printHelpers gives a Makefile what to put on the command line of a link.
func (j *job) printHelpers() error {
	if !j.embedded {
		return j.runFrontEnd(false, nil, os.Stdout, "-print-libgcc-file-name")
	}
	_, err := fmt.Println("-lgcc")
	return err
}

func printLinker() error {
	path, err := cmodelld.find()
	if err == nil {
		_, err = fmt.Println(path)
	}
	return err
}
