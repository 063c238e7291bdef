// cmodelld in the place of GNU ld: real programs, from gcc and from cmodelgen,
// linked in five ways by gcc and by clang.

package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/corpus"
	"github.com/cmodelgen/cmodel/internal/judge"
)

func TestLinks(t *testing.T) {
	if !full {
		t.Skip("cmodelld's own tests are the sample; set CMODEL_FULL=1")
	}
	for _, cpu := range []*judge.CPU{judge.AArch64, judge.PowerPC} {
		for name, load := range map[string]func(int) (corpus.Workload, error){
			"zlib": corpus.ZlibRoundTrip, "lua": corpus.LuaScripts, "sqlite": corpus.SQLiteQueries,
		} {
			for _, compiler := range []string{"gcc", "cmodelgen"} {
				t.Run(fmt.Sprint(cpu.Name, "/", name, "/", compiler), func(t *testing.T) {
					w, err := load(1)
					judge.Check(t, err)
					linkEveryWay(t, cpu, w, picObjects(t, cpu, w, compiler))
				})
			}
		}
	}
}

func picObjects(t *testing.T, cpu *judge.CPU, w corpus.Workload, compiler string) (objects []string) {
	options := corpus.Options{CPU: cpu, Flags: []string{"-fPIC"}}
	for _, unit := range w.Units {
		if compiler == "gcc" {
			object, err := unit.GCCObject(options)
			judge.Check(t, err)
			objects = append(objects, object)
			continue
		}
		ir, err := unit.IR(options)
		judge.Check(t, err)
		object := filepath.Join(t.TempDir(), "unit.o")
		judge.Check(t, judge.Do(tools(t).Gen(cpu, []string{"-c", "-mcmodel=large", "-o", object, ir})))
		objects = append(objects, object)
	}
	return objects
}

func linkEveryWay(t *testing.T, cpu *judge.CPU, w corpus.Workload, objects []string) {
	answer, ok, err := w.Answer(cpu, runLimit)
	judge.Check(t, err)
	require.True(t, ok, answer)
	dir, linker := t.TempDir(), tools(t).Ld().Args[0]
	require.NoError(t, os.Symlink(linker, filepath.Join(dir, "ld")))
	drivers := map[string][]string{
		"gcc":   slices.Concat(cpu.GCC, []string{"-B", dir}),
		"clang": {judge.Clang, "--target=" + cpu.Triple, "--ld-path=" + linker},
	}
	for name, driver := range drivers {
		for _, way := range []string{"-static", "-static-pie", "-no-pie", "-pie", "-shared"} {
			if way == "-static-pie" && cpu == judge.PowerPC {
				continue // Debian's C library has no start-up code for it.
			}
			link := func(output string, args ...string) string {
				output = filepath.Join(dir, output)
				judge.Run(t, slices.Concat(driver, args, []string{"-lm", "-o", output})...)
				requireWellFormed(t, cpu, output)
				return output
			}
			program := link("linked", append([]string{way}, objects...)...)
			if way == "-shared" {
				program = link("main", program)
			}
			run, err := cpu.Emulate(runLimit, program, w.Args...)
			judge.Check(t, err)
			run.Stdin = w.Stdin
			output, err := run.Output()
			require.NoError(t, err, "%s %s", name, way)
			assert.Equal(t, answer, output, "%s %s", name, way)
		}
	}
}

func requireWellFormed(t *testing.T, cpu *judge.CPU, file string) {
	result, err := judge.Cmd([]string{cpu.Prefix + "readelf", "-a", file}).Run()
	judge.Check(t, err)
	require.Empty(t, result.Stderr)
}
