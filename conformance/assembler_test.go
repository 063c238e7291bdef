// The assembler as programs meet it: no GNU as takes part.

package conformance

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// buildAlone makes a program with cmodelgen, where no other tool can be found.
func buildAlone(t *testing.T, cpu *judge.CPU, program string, inputs ...string) judge.Command {
	build := tools(t).Gen(cpu, []string{"--exe", "-o", program}, inputs)
	build.Env = append(build.Env, "PATH=")
	return build
}

// Each statement makes 42 of its operand, with the help of the module's own assembly and of a file.
func TestAProgramWithAssemblyNeedsNoOtherTool(t *testing.T) {
	statements := map[string]string{
		"x86_64": "addl $$two+40, $0", "aarch64": "add ${0:w}, ${0:w}, two+40", "powerpc": "addic $0, $0, two+40",
		"m68k": "add.l #two+40, $0", "mips": "addiu $0, $0, two+40", "h8300": "add.l #two+40, ${0:S}",
	}
	judge.EachCPU(t, func(t *testing.T, cpu *judge.CPU) {
		family, prefix := strings.TrimSuffix(cpu.Name, "el"), ""
		if strings.HasPrefix(family, "h8300") {
			family, prefix = "h8300", "_"
		}
		b := newWorkbench(t, cpu)
		module := b.write("m.ll", `module asm "two = 2"
@zero = external global i32
define i32 @main() {
  %zero = load i32, ptr @zero
  %sum = call i32 asm "`+statements[family]+`", "=r,0"(i32 %zero)
  ret i32 %sum
}`)
		data := b.write("zero.s", ".data\n.balign 4\n.globl "+prefix+"zero\n"+prefix+"zero: .long 0\n")
		judge.Check(t, judge.Do(buildAlone(t, cpu, b.program(), module, data)))
		assert.Equal(t, 42, cpu.Run(t, b.program()).Status)
	})
}

func TestZigPrograms(t *testing.T) {
	if !full {
		t.Skip("slow: set CMODEL_FULL=1")
	}
	zig, err := judge.CachePath("zig", "bin", "zig")
	require.NoError(t, err)
	if _, err := os.Stat(zig); err != nil {
		t.Skip("zig is missing: scripts/install-judges needs micromamba for it")
	}
	programs, err := txtar.ParseFile("testdata/languages/zig.txtar")
	require.NoError(t, err)
	for _, file := range programs.Files {
		t.Run(file.Name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			source, own := judge.WriteFile(t, file.Name, string(file.Data)), filepath.Join(dir, "own")
			judge.Run(t, zig, "build-exe", source, "-femit-bin="+own)
			want, err := judge.Cmd([]string{own}).Run()
			require.NoError(t, err)
			require.NotEmpty(t, want.Stdout+want.Stderr)
			for cpu, release := range map[*judge.CPU]string{judge.X86: "ReleaseFast", judge.AArch64: "ReleaseSmall"} {
				for _, mode := range []string{"Debug", release} {
					t.Run(cpu.Name+"/"+mode, func(t *testing.T) {
						module, program := filepath.Join(dir, "module.ll"), filepath.Join(dir, programName)
						judge.Run(t, zig, "build-exe", source, "-O", mode, "-target", cpu.Name+"-linux",
							"-mcpu", "baseline", "-fllvm", "-fno-emit-bin", "-femit-llvm-ir="+module)
						judge.Check(t, judge.Do(buildAlone(t, cpu, program, module)))
						got := cpu.Run(t, program)
						assert.Zero(t, got.Status)
						assert.Equal(t, want.Stdout+want.Stderr, got.Stdout+got.Stderr)
					})
				}
			}
		})
	}
}

func TestAsmGoto(t *testing.T) {
	source, err := os.ReadFile("testdata/goto.c")
	require.NoError(t, err)
	judge.EachCPU(t, func(t *testing.T, cpu *judge.CPU) {
		b := newWorkbench(t, cpu)
		module := b.ir(string(source))
		for _, level := range []string{"-O0", "-O2"} {
			assert.Equal(t, 42, cpu.Run(t, b.gen(module, "goto", "--exe "+level)).Status)
		}
	})
}

func TestVariablesInNamedRegisters(t *testing.T) {
	for cpu, name := range map[*judge.CPU]string{judge.MIPS: "$28", judge.PowerPC: "r13"} {
		b := newWorkbench(t, cpu)
		module := b.ir(`register int base __asm__("` + name + `");
__attribute__((noinline)) void set(int x) { base = x; }
int main(void) { int old = base; set(42); int now = base; set(old); return now; }`)
		assert.Equal(t, 42, cpu.Run(t, b.gen(module, "main", "--exe")).Status)
	}
	b := newWorkbench(t, judge.M68k)
	module := b.ir(`register int base __asm__("a5"); int f(void) { return base; }`)
	result, err := tools(t).Gen(b.cpu, []string{module}).Run()
	judge.Check(t, err)
	assert.Contains(t, result.Stderr, "only if that is reserved")
}

func TestOurTextAssemblesToTheSameCode(t *testing.T) {
	zlib, err := corpus.Zlib()
	judge.Check(t, err)
	judge.EachCPU(t, func(t *testing.T, cpu *judge.CPU) {
		b := newWorkbench(t, cpu)
		module, err := zlib.IR(corpus.Options{CPU: cpu})
		judge.Check(t, err)
		var programs []string
		for _, input := range []string{module, b.gen(module, "zlib.s", "-S")} {
			require.Zero(t, b.link("--unresolved-symbols=ignore-all", "-e", "0", b.gen(input, "zlib.o", "-c")).Status)
			_, contents, _ := strings.Cut(judge.Run(t, cpu.Prefix+"objdump", "-s", "-j.text", "-j.rodata", b.program()),
				"Contents")
			programs = append(programs, contents)
		}
		assert.NotEmpty(t, programs[0])
		assert.True(t, programs[0] == programs[1])
	})
}

// Each text gives 42, and ends with main. Its references shrink unless it measures them.
func TestTheLinkerShortensAssembly(t *testing.T) {
	const m68k = ".data\nv: .long 20\n.section .text.f,\"ax\"\nf: moveq #2,%d0\nrts\n.text\n.globl main\nmain:\n"
	const h8 = ".data\nv: .long 40\n.section .text.f,\"ax\"\nf: sub.l er0,er0\nadds #2,er0\nrts\n" +
		".text\n.globl _main\n_main:\n"
	include, err := judge.RepoPath("internal", "runtime", "include", "far68k.inc")
	require.NoError(t, err)
	far := "callf f\nleaf v,%a0\nadd.l (%a0),%d0\nadd.l (%a0),%d0"
	for _, c := range []struct {
		cpu  *judge.CPU
		text string
		size uint64
	}{
		{judge.M68k, m68k + far, 12},
		{judge.M68k, ".include \"" + include + "\"\n" + m68k + "shrinkable\n" + far, 12},
		{judge.M68k, m68k + "jsr f\nadd.l v,%d0\nadd.l v,%d0", 20},
		{judge.M68k, m68k + ".relax\njsr f\nbra.s 1f\njsr f\n1: add.l v,%d0\nadd.l v,%d0", 16},
		{judge.M68k, m68k + ".relax\n1: jsr f\n2: add.l v,%d0\nadd.l #2b-1b+14,%d0", 18},
		{judge.H8300S, h8 + ".relax\njsr @f\nbra 1f:8\njsr @f\n1: mov.l @v,er1\nadd.l er1,er0", 16},
	} {
		b := newWorkbench(t, c.cpu)
		main := map[bool]string{true: "main", false: "_main"}[c.cpu == judge.M68k]
		text := judge.WriteFile(t, "main.s", c.text+"\nrts\n.size "+main+",.-"+main+"\n")
		b.quietlyExits(42, "--verify", b.start(), b.gen(text, "main.o", "-c"))
		assert.EqualValues(t, c.size, b.symbol(main).Size, c.text)
	}
}
