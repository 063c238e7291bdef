package runtime_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

func isSimulated(cpu *judge.CPU) bool { return strings.HasPrefix(cpu.Name, "h8") }

func TestHostedLibraryAgreesWithGlibc(t *testing.T) {
	judge.EachCPU(t, func(t *testing.T, cpu *judge.CPU) {
		flagsFor := func(folder string) []string {
			flags := []string{"-fno-builtin", "-D_GNU_SOURCE", fmt.Sprintf("-DFOLDER=%q", folder)}
			if isSimulated(cpu) {
				flags = append(flags, "-DSIMULATED")
			}
			return flags
		}
		want, folder := withGlibc(t, "hosted.c", flagsFor(t.TempDir())...), t.TempDir()
		require.Contains(t, want.Stdout, "exits: 100\n")
		assertSameRun(t, want, cpu.Run(t, build(t, cpu, "hosted.c", cmodel.Options{}, flagsFor(folder)...)))
		left, err := os.ReadFile(filepath.Join(folder, "file"))
		require.NoError(t, err)
		assert.Equal(t, "written at exit", string(left))
	})
}

func TestLibraryFollowsTheStandard(t *testing.T) {
	cpu := judge.M68k
	assert.Equal(t, "shown", cpu.Run(t, build(t, cpu, "standard.c", cmodel.Options{}, "-fno-builtin")).Stdout)
}

func TestLongDoubleTextAgreesWithGlibc(t *testing.T) {
	judge.EachCPU(t, func(t *testing.T, cpu *judge.CPU) {
		if !cpu.Glibc {
			t.Skip("there is no glibc to compare with")
		}
		program := filepath.Join(t.TempDir(), "program")
		judge.Run(t, append(cpu.GCC[:len(cpu.GCC):len(cpu.GCC)], "-static", "-o", program, "testdata/long_double.c")...)
		assertSameRun(t, cpu.Run(t, program), cpu.Run(t, build(t, cpu, "long_double.c", cmodel.Options{}, "-fno-builtin")))
	})
}

func TestLargePairsMultiplyWithoutAnFPU(t *testing.T) {
	cpu, opts := judge.PowerPC, cmodel.Options{Code: codegen.Options{Float: codegen.SoftFloat}}
	printed := cpu.Run(t, build(t, cpu, "large_pairs.c", opts, "-msoft-float")).Stdout
	assert.Equal(t, "3e+304 3.333333333333333333333333333e+304 5.39308e+307\n", printed)
}

func TestNewlibsStreamsAreInReach(t *testing.T) {
	for _, cpu := range []*judge.CPU{judge.MIPS, judge.PowerPC} {
		opts := cmodel.Options{Code: codegen.Options{Position: codegen.NoPIC, SmallData: new(int64)}}
		assert.Equal(t, "reached", cpu.Run(t, build(t, cpu, "newlib.c", opts, "-fno-pic")).Stdout, cpu.Name)
	}
}

func TestNewlibsTypesAndFlagsAreNotMisread(t *testing.T) {
	program := func(target, marker, function string) error {
		text := fmt.Sprintf(`declare ptr @%s()
			declare i32 @%s()
			define i32 @main() {
				call ptr @%[1]s()
				%%result = call i32 @%[2]s()
				ret i32 %%result
			}`, marker, function)
		return cmodel.CompileText(t.Context(), io.Discard, "main.ll", []byte(text), cmodel.Options{Target: target})
	}
	for _, target := range []string{"m68k", "x86_64", "h8300s"} {
		for _, function := range []string{"time", "clock", "open"} {
			assert.NoError(t, program(target, "__errno_location", function))
			if err := program(target, "__errno", function); function == "open" && target == "h8300s" {
				assert.NoError(t, err)
			} else if assert.ErrorContains(t, err, "newlib's headers, which do not describe the runtime's "+function) {
				assert.NotContains(t, err.Error(), "glibc")
			}
		}
		assert.NoError(t, program(target, "__errno", "getchar"))
	}
}

func TestAtomicsLoseNothingToSignals(t *testing.T) {
	for cpu, calls := range map[*judge.CPU][2]int{
		judge.AArch64: {134, 103}, judge.PowerPC: {173, 104}, judge.M68k: {174, 104}, judge.MIPSEL: {4194, 4104},
	} {
		flags := []string{fmt.Sprint("-DSIGACTION=", calls[0]), fmt.Sprint("-DSETITIMER=", calls[1])}
		program := build(t, cpu, "signals.c", cmodel.Options{}, flags...)
		assert.Equal(t, "0 0 0\n", cpu.Run(t, program).Stdout, cpu.Name)

		// Laid out like a ROM, it must find out that Linux runs it.
		var opts cmodel.Options
		if cpu == judge.MIPSEL {
			opts.Code.CPU = "mips32"
		}
		opts.Link.Args = []string{"-Ttext=0x400000"}
		assert.Equal(t, "0 0 0\n", cpu.Run(t, build(t, cpu, "signals.c", opts, flags...)).Stdout, cpu.Name)
	}
}

func TestAtomicsUseTheProgramsHooks(t *testing.T) {
	judge.EachCPU(t, func(t *testing.T, cpu *judge.CPU) {
		assert.Equal(t, "10 3\n", cpu.Run(t, build(t, cpu, "masked.c", cmodel.Options{})).Stdout)
	})
}
