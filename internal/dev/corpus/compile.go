// From C to IR with clang, and to objects with gcc.

package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

const (
	// Newlib supplies the headers that cmodel's runtime does not have.
	Newlib = "/usr/include/newlib"
	// freestanding, among a program's flags, says that the compiler's own headers are enough.
	freestanding          = "-ffreestanding"
	fortranExtension      = ".f90"
	fixedFortranExtension = ".f"
)

// A Program is one translation unit, in C or Fortran.
type Program struct {
	Name  string // Such as "lua" or "torture/pr1234".
	Path  string
	Flags []string // For clang and gcc alike.
	// FullLibc says that the program needs more than cmodel's runtime. Where
	// there is no glibc it gets newlib's headers: it compiles, but does not link.
	FullLibc bool
	// CrossHeaders says that it takes the headers of Debian's cross compiler there instead.
	CrossHeaders bool
	// BareFlags follow Flags where there is no glibc.
	BareFlags []string
}

func (p Program) flags(o Options) []string {
	if o.CPU.Glibc {
		return slices.Concat(p.Flags, o.Flags)
	}
	return slices.Concat(p.Flags, p.BareFlags, o.Flags)
}

// Options say how to compile a program.
type Options struct {
	CPU   *judge.CPU
	Level string   // "-O2" if empty.
	Clang string   // [judge.Clang] if empty.
	Flags []string // Further flags, such as -fPIC.
}

func (o Options) level() string { return cmp.Or(o.Level, "-O2") }

// A RejectedError says that clang does not compile a program for a CPU.
type RejectedError struct{ Message string }

func (e *RejectedError) Error() string { return "clang rejects the program: " + e.Message }

// IR returns the path of the program's IR, or a [RejectedError].
func (p Program) IR(o Options) (string, error) { return p.emitLLVM(o, "-S", ".ll") }

// Bitcode is [Program.IR] for bitcode.
func (p Program) Bitcode(o Options) (string, error) { return p.emitLLVM(o, "-c", ".bc") }

func (p Program) emitLLVM(o Options, stage, extension string) (string, error) {
	clang := cmp.Or(o.Clang, judge.Clang)
	flags := slices.Concat(o.CPU.Clang(), []string{o.level(), "-w", stage, "-emit-llvm", "-fno-crash-diagnostics"}, p.flags(o))
	if source := filepath.Ext(p.Path); source == fortranExtension || source == fixedFortranExtension {
		clang = judge.Flang
		flags = slices.Concat([]string{"--target=" + o.CPU.Triple, o.level(), "-fPIC", stage, "-emit-llvm"}, p.flags(o))
	}
	key, includes, err := p.inputs(o.CPU, flags)
	if err != nil {
		return "", err
	}
	name := filepath.Join("ir", o.CPU.Triple, clang+o.level(), p.Name)
	rejection, err := entry(name+".rejected", key)
	if err != nil {
		return "", err
	}
	if message, err := os.ReadFile(rejection); err == nil {
		return "", &RejectedError{Message: string(message)}
	}
	path, err := Cached(name+extension, key, func(path string) error {
		// A relative name keeps the cache's location out of the IR.
		found, err := judge.Find(clang)
		if err != nil {
			return err
		}
		command := judge.Cmd([]string{"prlimit", "--core=0", fmt.Sprint("--fsize=", maxIR), found}, flags, includes, []string{"-o", path, filepath.Base(p.Path)})
		command.Dir = filepath.Dir(p.Path)
		return judge.Do(command)
	})
	if exit, ok := errors.AsType[*judge.ExitError](err); ok && isRejection(exit) {
		message, err := CachedText(name+".rejected", key, func() (string, error) { return exit.Stderr, nil })
		return "", cmp.Or(err, error(&RejectedError{Message: message}))
	}
	return path, err
}

// maxIR stops clang, which at -O0 spells some MIPS calls in tens of gigabytes.
const maxIR = 128 << 20

func isRejection(exit *judge.ExitError) bool {
	return strings.Contains(exit.Stderr, "error: ") && !strings.Contains(exit.Stderr, "No space left") || strings.Contains(exit.Ending, "file size limit")
}

// GCCObject returns the path of the object that gcc makes of the program.
func (p Program) GCCObject(o Options) (string, error) {
	flags := slices.Concat([]string{o.level(), "-w"}, p.flags(o))
	key, includes, err := p.inputs(o.CPU, slices.Concat(o.CPU.GCC, flags))
	if err != nil {
		return "", err
	}
	name := filepath.Join("gcc", o.CPU.Name+o.level(), p.Name+".o")
	return Cached(name, key, func(path string) error {
		// gcc has no flag that drops the C library's headers and keeps its own.
		// These cross compilers come without a library, so the order is enough.
		includes = slices.DeleteFunc(includes, func(flag string) bool { return flag == "-nostdlibinc" })
		return o.CPU.CompileWithGCC(p.Path, path, slices.Concat(flags, includes)...)
	})
}

// inputs returns the cache key of a compilation, and the flags that find the
// C library's headers. The key holds the headers' contents, not their place,
// so all checkouts share the cache.
func (p Program) inputs(cpu *judge.CPU, flags []string) (key, includes []string, err error) {
	data, err := os.ReadFile(p.Path)
	if err != nil {
		return nil, nil, err
	}
	source := string(data)
	key = append(slices.Clone(flags), source)
	if cpu.Glibc || p.CrossHeaders || slices.Contains(flags, freestanding) || !strings.Contains(source, "include") {
		return key, nil, nil
	}
	if _, err := os.Stat(Newlib); err != nil {
		return nil, nil, &judge.MissingError{Name: Newlib}
	}
	if p.FullLibc {
		return key, []string{"-nostdlibinc", "-isystem", Newlib}, nil
	}
	headers, err := runtimeHeaders()
	if err != nil {
		return nil, nil, err
	}
	return append(key, headers.digest), []string{"-nostdlibinc", "-isystem", headers.dir, "-idirafter", Newlib}, nil
}

type headerSet struct{ dir, digest string }

var runtimeHeaders = sync.OnceValues(func() (headerSet, error) {
	dir, err := judge.RepoPath("internal", "runtime", "include")
	if err != nil {
		return headerSet{}, err
	}
	var parts []string
	files := os.DirFS(dir)
	err = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".h" {
			return err
		}
		text, err := fs.ReadFile(files, name)
		parts = append(parts, name, string(text))
		return err
	})
	if err != nil {
		return headerSet{}, fmt.Errorf("reading the runtime's headers in %s: %w", dir, err)
	}
	return headerSet{dir: dir, digest: digest(parts...)}, nil
})
