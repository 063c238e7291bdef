// Whole programs with input to work on, for comparing output and run time.

package corpus

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/dev/toolchain"
)

//go:embed workloads
var workloadFiles embed.FS

// A Workload is a program of one or more units, and its input.
type Workload struct {
	Name  string
	Units []Program
	Args  []string
	Stdin string
	// Libraries are what it links with, beyond the C library.
	Libraries []string
}

// The functions that return a workload take the number of rounds that it
// should run. One round takes a fraction of a second under qemu.

// LuaScripts returns the interpreter, running scripts that use closures,
// errors, coroutines, floats and string formats.
func LuaScripts(rounds int) (Workload, error) {
	lua, err := Lua()
	return Workload{Name: "lua", Units: []Program{lua}, Args: []string{"-"}, Stdin: workloadText("scripts.lua", rounds)}, err
}

// ZlibRoundTrip returns a program that compresses and restores data.
func ZlibRoundTrip(rounds int) (Workload, error) {
	zlib, err := Zlib()
	if err != nil {
		return Workload{}, err
	}
	driver, err := FromText("zlib-round-trip", workloadText("roundtrip.c", rounds), zlib.Flags...)
	return Workload{Name: "zlib", Units: []Program{zlib, driver}}, err
}

// SQLiteQueries returns the shell, running joins over an index and an integrity check.
func SQLiteQueries(rounds int) (Workload, error) {
	library, err := SQLite()
	if err != nil {
		return Workload{}, err
	}
	shell, err := SQLiteShell()
	return Workload{
		Name: "sqlite", Units: []Program{library, shell},
		Args: []string{"-bail", "-init", os.DevNull}, Stdin: workloadText("queries.sql", rounds),
	}, err
}

// LogAnalysis returns [LibraryUser], reading a log that it writes under a folder.
func LogAnalysis(folder string) (Workload, error) {
	const lines = 1000
	var log strings.Builder
	for i := range lines {
		fmt.Fprintf(&log, "user=u%d took=%d.%d tags=a%d,b%d size=%d\n", i%37, i%11, i%7, i%3, i%5, i*i)
	}
	p, err := LibraryUser()
	p.CrossHeaders, p.BareFlags = true, []string{"-D__thread="} // std::call_once has thread-local data.
	folder = filepath.Join(folder, "logs")
	err = errors.Join(err, os.Mkdir(folder, 0o755), os.WriteFile(filepath.Join(folder, "day.log"), []byte(log.String()), 0o644))
	return Workload{Name: p.Name, Units: []Program{p}, Args: []string{folder}}, err
}

// Stream returns the four loops of the STREAM benchmark.
func Stream(rounds int) (Workload, error) {
	p, err := FromText("stream", workloadText("stream.c", rounds))
	return Workload{Name: "stream", Units: []Program{p}}, err
}

// Stencil returns a Fortran program that diffuses heat over a grid.
func Stencil(rounds int) (Workload, error) {
	return Fortran("stencil", workloadText("stencil.f90", rounds))
}

// Fortran returns the program with the given text. Debian has flang's runtime
// for the host only, so a few C functions stand in: enough to print a real.
func Fortran(name, text string) (Workload, error) {
	path, err := cacheSource(name+fortranExtension, text)
	if err != nil {
		return Workload{}, err
	}
	runtime, err := FromText("fortran-runtime", workloadText("fortran.c", 0))
	return Workload{Name: name, Units: []Program{{Name: name, Path: path}, runtime}}, err
}

func workloadText(file string, rounds int) string {
	text, err := workloadFiles.ReadFile("workloads/" + file)
	if err != nil {
		panic(err) // The files are embedded, so the name is mistyped.
	}
	return strings.ReplaceAll(string(text), "ROUNDS", strconv.Itoa(rounds))
}

// IR returns the paths of the units' IR.
func (w Workload) IR(o Options) ([]string, error) {
	return w.each(o, Program.IR)
}

func (w Workload) each(o Options, compile func(Program, Options) (string, error)) ([]string, error) {
	var paths []string
	for _, unit := range w.Units {
		path, err := compile(unit, o)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// Run runs a build of the workload in the emulator, for a limited CPU time.
func (w Workload) Run(cpu *judge.CPU, program string, limit time.Duration) (judge.Result, error) {
	command, err := cpu.Emulate(limit, program, w.Args...)
	if err != nil {
		return judge.Result{}, err
	}
	command.Stdin = w.Stdin
	return command.Run()
}

// Reference returns the CPU whose gcc answers for cpu: itself if it has glibc,
// and otherwise PowerPC, whose integers and pointers have the same sizes.
func Reference(cpu *judge.CPU) *judge.CPU {
	if cpu.Glibc {
		return cpu
	}
	return judge.PowerPC
}

// Answer returns what gcc's build for the [Reference] CPU prints. It is not ok
// if that build fails or exceeds the limit on CPU time.
func (w Workload) Answer(cpu *judge.CPU, limit time.Duration) (output string, ok bool, err error) {
	const succeeded = "exit status 0\n"
	cpu = Reference(cpu)
	key := slices.Concat([]string{w.Stdin, limit.String()}, w.Args)
	for _, unit := range w.Units {
		// The name of a made source holds a digest of its text, and the others never change.
		key = append(key, fmt.Sprint(filepath.Base(unit.Path), unit.Flags))
	}
	record, err := CachedText(filepath.Join("answers", cpu.Name, w.Name+".txt"), key, func() (string, error) {
		result, err := w.runWithGCC(cpu, limit)
		return result.Ending + "\n" + result.Stdout, err
	})
	output, ok = strings.CutPrefix(record, succeeded)
	return output, ok, err
}

func (w Workload) runWithGCC(cpu *judge.CPU, limit time.Duration) (judge.Result, error) {
	// -O0 is the quickest to compile, and the least likely to be wrong.
	objects, err := w.each(Options{CPU: cpu, Level: "-O0"}, Program.GCCObject)
	if err != nil {
		return judge.Result{}, err
	}
	dir, err := os.MkdirTemp("", "cmodel")
	if err != nil {
		return judge.Result{}, err
	}
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "program")
	if err := judge.Do(toolchain.PeerPlan(cpu, program, objects...)...); err != nil {
		return judge.Result{}, err
	}
	return w.Run(cpu, program, limit)
}
