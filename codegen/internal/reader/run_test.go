package reader_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/judge"
)

func TestFeaturesRunAsTheyDoFromLLC(t *testing.T) {
	const path = "testdata/features.ll"
	cpu, dir := judge.AArch64, t.TempDir()
	run := func(object string) string {
		program := filepath.Join(dir, "program")
		judge.Run(t, cpu.GCC[0], "-no-pie", object, "-lm", "-o", program)
		return judge.Run(t, append(cpu.Emulator[:len(cpu.Emulator):len(cpu.Emulator)], program)...)
	}
	theirs := filepath.Join(dir, "llc.o")
	judge.Check(t, judge.Do(cpu.LLC("-O1", path, "-o", theirs)))
	want := run(theirs)
	require.Greater(t, strings.Count(want, "\n"), 150)

	text, err := os.ReadFile(path)
	require.NoError(t, err)
	module, err := codegen.Parse(path, text, "")
	require.NoError(t, err)
	var assembly strings.Builder
	_, err = module.Compile(t.Context(), &assembly, codegen.Options{})
	require.NoError(t, err)
	assert.Equal(t, want, run(cpu.Object(t, assembly.String())))
}
