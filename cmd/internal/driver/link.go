package driver

// The link: through clang's driver for glibc, and straight through cmodelld for the embedded runtime.

import (
	"debug/elf"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func (j *job) link() error {
	ld, err := cmodelld.find()
	if err != nil {
		return err
	}
	if j.embedded {
		args, err := j.linkerArgs()
		if err != nil {
			return err
		}
		return j.runLinker(cmodelld, args)
	}
	driver, fortran := clang, needsFortranLibrary(j.linking)
	if fortran {
		driver = flang
	}
	args := slices.Concat(j.targetFlags(fortran), []string{"-fuse-ld=" + ld, "-o", j.output}, j.linking)
	if fortran && j.mode == CXX {
		args = append(args, "-lstdc++")
	}
	for _, flag := range j.frontEnd {
		if flag == "-v" || !fortran && hasPrefixIn(flag, clangLinkOptions) {
			args = append(args, flag)
		}
	}
	return j.explainFailure(j.runLinker(driver, args))
}

// clangLinkOptions are the starts of the front end's options by which clang also chooses
// start files, libraries or the linker's options.
const clangLinkOptions = `-ffast-math -fno-fast-math -funsafe-math-optimizations -fno-unsafe-math-optimizations
	-ffp-model= -O -mdaz-ftz -mno-daz-ftz -rtlib= --rtlib= -unwindlib= --unwindlib= -nolibc -pthreads -gz
	--gcc-toolchain= --gcc-install-dir= -resource-dir= -fopenmp= -static-openmp -coverage -fcs-profile-generate
	-fmemory-profile -static-libsan -static-libasan -shared-libsan -shared-libasan -frtlib-add-rpath`

// fortranForAArch64 unpacks the package, since it cannot be installed beside the host's.
const fortranForAArch64 = `flang's library for aarch64 is missing. Debian has it:
  mkdir -p flang/partial && cd flang
  arm64="-o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::status=/dev/null"
  arm64="$arm64 -o Dir::State::Lists=$PWD -o Dir::Cache=$PWD"
  apt-get $arm64 update && apt-get $arm64 download libflang-19-dev && dpkg -x libflang-*.deb .
then link with -L flang/usr/lib/llvm-19/lib`

// runLinker passes messages on in the user's terms, which are this command and
// the sources, not the commands behind it and the temporary objects.
func (j *job) runLinker(t tool, args []string) error {
	var messages strings.Builder
	err := t.runReporting(os.Stdin, os.Stdout, &messages, args...)
	terms := []string{"cmodelld: ", j.Name + ": ", " with cmodelgen ", " with " + j.Name + " "}
	for _, s := range j.sources {
		terms = append(terms, j.linking[s.place], s.name)
	}
	os.Stderr.WriteString(strings.NewReplacer(terms...).Replace(messages.String()))
	if err != nil && j.target.Name == "aarch64" && strings.Contains(messages.String(), "cannot find -lFortranRuntime") {
		return errors.New(fortranForAArch64)
	}
	return err
}

// needsFortranLibrary reports whether the objects call into flang's library,
// which only its own driver knows where to find.
func needsFortranLibrary(args []string) bool {
	defined := map[string]bool{}
	for _, arg := range args {
		if filepath.Ext(arg) != ".o" {
			continue
		}
		f, err := elf.Open(arg)
		if err != nil {
			continue // the linker will say why
		}
		symbols, _ := f.Symbols()
		f.Close()
		for _, sym := range symbols {
			if strings.HasPrefix(sym.Name, "_Fortran") {
				defined[sym.Name] = defined[sym.Name] || sym.Section != elf.SHN_UNDEF
			}
		}
	}
	for _, isDefined := range defined {
		if !isDefined {
			return true
		}
	}
	return false
}
