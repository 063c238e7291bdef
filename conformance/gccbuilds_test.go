// Large programs that gcc builds for the host, with cmodelld as its ld.

package conformance

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

func needHostAndTime(t *testing.T) {
	if !judge.X86.IsHost() || !full {
		t.Skip("it needs an x86-64 host, and CMODEL_FULL=1")
	}
}

func TestBuildsByGCC(t *testing.T) {
	needHostAndTime(t)
	dir := t.TempDir()
	ld := filepath.Join(dir, "ld")
	require.NoError(t, os.Symlink(tools(t).Ld().Args[0], ld))
	var jobs []job
	for _, name := range []string{"busybox", "python3.11"} {
		jobs = append(jobs, followRecipe(name, "testdata/gccbuilds", `. "$0/$1.sh"`, "CC=gcc -B "+dir, "LD="+ld))
	}
	sweep(t, choose(t, jobs, len(jobs), 0))
}

// The program must print what lld's link of it prints.
func TestLLVMsStaticLibraries(t *testing.T) {
	needHostAndTime(t)
	inputs, err := corpus.LLVMCompilerInputs()
	judge.Check(t, err)
	b := newWorkbench(t, judge.X86)
	output := func(driver ...string) string {
		judge.Check(t, judge.Do(judge.Cmd(driver, inputs, []string{"-lstdc++", "-o", b.program()})))
		text, err := corpus.RunLLVMCompiler(b.program())
		judge.Check(t, err)
		return text
	}
	want := output(judge.Clang, "--ld-path="+judge.Tool(t, judge.LLD))
	for _, flags := range []string{"-pie", "-Wl,--gc-sections,--icf=safe"} {
		require.Equal(t, want, output(append(b.underGCC().command, flags)...), flags)
	}
}
