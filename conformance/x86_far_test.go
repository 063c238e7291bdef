// x86-64 beyond 2 GiB, with a C library that is compiled for less.

package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// glibcOutputs are gcc's flags for a link, each with the position that its code needs.
var glibcOutputs = map[string]string{"-static": "-fno-pic", "-static-pie": "-fPIE", "-pie": "-fPIE", "-no-pie": "-fno-pic"}

// positioned compiles C whose IR is made for the same position as its code.
func (b workbench) positioned(name, source, position, flags string) string {
	p, err := corpus.FromText(b.cpu.Name, source, "-fcommon")
	judge.Check(b, err)
	ir, err := p.IR(corpus.Options{CPU: b.cpu, Flags: []string{position}})
	judge.Check(b, err)
	return b.gen(ir, name+".o", "-c "+position+" "+flags)
}

func (d driver) prints(want, output string, args ...string) {
	d.Helper()
	judge.Run(d, slices.Concat(d.command, []string{output, "-Wl,--verify", "-o", d.program()}, args)...)
	result := d.cpu.Run(d, d.program())
	assert.Equal(d, want, result.Stdout, "%s: %s", output, result.Ending)
}

func TestX86SixGiBOfData(t *testing.T) {
	const source = `#include <stdio.h>
#include <stdlib.h>
static volatile char first[3L << 30];
volatile char second[3L << 30], small = 3;
int main(void) {
	first[sizeof first - 1] = 1, second[sizeof second - 1] = 2;
	fprintf(stdout, "%d %d %d %d\n", first[sizeof first - 1], second[sizeof second - 1], small, !!malloc(1));
}`
	d := newWorkbench(t, judge.X86).underGCC()
	for output, position := range glibcOutputs {
		for _, model := range []string{"medium", "large"} {
			d.prints("1 2 3 1\n", output, d.positioned("arrays", source, position, "-mcmodel="+model))
		}
	}
	object := d.positioned("small", source, "-fPIE", "-mcmodel=small")
	d.fails([]string{"-pie", "--unresolved-symbols=ignore-all", "-e", "main", object},
		"+0xbfffffff is out of range", "(±2 GiB)", "for the far form", "-mcmodel=medium or -mcmodel=large")
}

func TestX86FarJumpThroughMemoryKeepsEveryRegister(t *testing.T) {
	const values = 14
	var loads, sum string
	for i := range values {
		loads += fmt.Sprintf("  %%v%d = load volatile i32, ptr @three\n", i)
		sum += fmt.Sprintf("  %%s%d = add i32 %%s%d, %%v%[2]d\n", i+1, i)
	}
	module := `@three = global i32 3
@next = global ptr blockaddress(@main, %sum)
define i32 @main() {
` + loads + `  %to = load ptr, ptr @next
  indirectbr ptr %to, [label %other, label %sum]
other:
  ret i32 1
sum:
  %s0 = add i32 0, 0
` + sum + fmt.Sprintf("  ret i32 %%s%d\n}", values)
	b := newWorkbench(t, judge.X86)
	b.exits(3*values, "--runtime", "--no-relax", b.gen(b.write("m.ll", module), "m.o", "-c -mcmodel=large"))
}

func TestX86ThreeGiBBetweenFunctions(t *testing.T) {
	const near = `#include <execinfo.h>
#include <stdio.h>
int middle(int (*)(void *));
__thread int calls;
static int innermost(void *outer) {
	void *frames[8];
	return backtrace(frames, 8) > 3 && frames[2] == outer && (char *)frames[1] - (char *)frames[0] > 3L << 30;
}
int main(void) {
	int crossed = middle(innermost);
	printf("%d %d\n", crossed, calls);
}`
	const far = `#include <stdio.h>
extern __thread int calls;
int middle(int (*next)(void *)) {
	calls++;
	fputs("far ", stdout);
	return next(__builtin_return_address(0)) & 1;
}`
	d := newWorkbench(t, judge.X86).underGCC()
	gap := d.as("gap", `.section .text.gap, "ax", @nobits; .zero 3 << 30; .section .note.GNU-stack, "", @progbits`)
	for output, position := range glibcOutputs {
		before, behind := d.positioned("near", near, position, "-mcmodel=large"), d.positioned("far", far, position, "-mcmodel=large")
		if output != "-pie" && !full { // To read through the gap takes a second.
			continue
		}
		d.prints("far 1 1\n", output, before, gap, behind)
	}
	for output, position := range glibcOutputs {
		before := d.positioned("near", near, position, "-mcmodel=large")
		behind := d.positioned("far", strings.Replace(far, "int middle", `__attribute__((section(".far"))) int middle`, 1), position, "-mcmodel=large")
		d.prints("far 1 1\n", output, before, behind, "-Wl,--section-start=.far=0xd0000000")
	}
}

// With all registers taken, far forms must borrow theirs, and leave no trace once they are shortened.
func TestX86LargeModelRelaxesToSmall(t *testing.T) {
	const values = 13
	var source, loop, sum strings.Builder
	source.WriteString("#include <stdio.h>\nvolatile long in = 1, out; long *volatile where;\nextern char **environ;\n")
	source.WriteString("__attribute__((noinline)) long busy(int n) {\nvolatile long pad[16] = {5}; long v0 = in;\n")
	for i := 1; i < values; i++ {
		fmt.Fprintf(&source, "long v%d = in + %[1]d;\n", i)
		fmt.Fprintf(&loop, "v%d += in ^ v%d; out = v%[1]d; v0 += out + (*(char **volatile *)&environ != 0);\n", i, i-1)
		fmt.Fprintf(&sum, " + v%d", i)
	}
	fmt.Fprintf(&source, "while (n--) {\n%s}\nreturn pad[0] + pad[15] + v0%s;\n}\n", &loop, &sum)
	source.WriteString(`int main(void) { printf("%ld\n", busy(5)); }`)

	d := newWorkbench(t, judge.X86).underGCC()
	judge.Run(t, slices.Concat(d.cpu.GCC, []string{"-o", d.program(), d.write("busy.c", source.String())})...)
	want := d.cpu.Run(t, d.program()).Stdout
	for output, position := range map[string]string{"-pie": "-fPIC", "-no-pie": "-fno-pic"} {
		large := d.positioned("large", source.String(), position, "-mcmodel=large")
		d.says(d.link("--print-relax", "--unresolved-symbols=ignore-all", "-e", "main", large).Stdout, "keeping r10 and r11")
		d.prints(want, output, large, "-Wl,--no-relax")
	}
	mnemonics := func(model string) (names []string) {
		d.prints(want, "-pie", d.positioned(model, strings.Replace(source.String(), "pad[16]", "pad[32]", 1), "-fPIE", "-mcmodel="+model))
		listing := judge.Run(t, "objdump", "--no-show-raw-insn", "--disassemble=busy", d.program())
		for line := range strings.Lines(listing) {
			if _, inst, ok := strings.Cut(line, ":\t"); ok && !strings.Contains(inst, "nop") && !strings.HasPrefix(inst, "xchg") {
				names = append(names, strings.Fields(inst)[0])
			}
		}
		require.Greater(t, len(names), 8*values)
		return names
	}
	assert.ElementsMatch(t, mnemonics("small"), mnemonics("large"), "only the frame's offsets and the padding may differ")
}

func TestX86KernelModel(t *testing.T) {
	const source = `int table[8] = {[3] = 40}, *volatile pointer;
static int two(void) { return 2; }
int (*volatile function)(void);
int main(int argc) { pointer = table + 3, function = two; return table[argc + 2] + function() + *pointer - 40; }`
	b := newWorkbench(t, judge.X86)
	start := b.as("start", ".globl _start\n_start: mov $1, %edi; call main; mov %eax, %edi; mov $60, %eax; syscall")
	kernel := b.positioned("kernel", source, "-fno-pic", "-mcmodel=kernel")
	b.quietlyExits(42, start, kernel)

	const top = "-Ttext=0xffffffff80000000"
	require.Zero(t, b.link(top, start, kernel).Status)
	assert.GreaterOrEqual(t, b.address("table"), uint64(0xffffffff80000000))
	b.fails([]string{top, start, b.positioned("small", source, "-fno-pic", "-mcmodel=small")}, "is out of range", "R_X86_64_32 ")
}

func TestX86OtherLanguagesLink(t *testing.T) {
	if !full {
		t.Skip("it builds Go's C runtime; set CMODEL_FULL=1")
	}
	d := newWorkbench(t, judge.X86).underGCC()
	folder := d.command[len(d.command)-1]
	check := func(compile judge.Command) {
		compile.Dir = d.dir
		judge.Check(t, judge.Do(compile))
		assert.Equal(t, "42\n", d.cpu.Run(t, d.program()).Stdout, compile)
		linked, err := os.ReadFile(d.path("link.map"))
		require.NoError(t, err)
		assert.True(t, strings.Contains(string(linked), " the linker\n"), "another linker has written the map")
		require.NoError(t, os.Remove(d.path("link.map")))
	}
	mapFlag := "-Wl,-Map," + d.path("link.map")

	d.write("main.go", `package main

// static __thread int n = 41;
// static int next(void) { return ++n; }
import "C"
import "fmt"

func main() { fmt.Println(C.next()) }`)
	for _, mode := range []string{"exe", "pie"} {
		flags := fmt.Sprintf("-ldflags=-linkmode=external -extldflags '-B%s %s'", folder, mapFlag)
		compile := judge.Cmd([]string{"go", "build", "-buildmode=" + mode, flags, "-o", d.program(), "main.go"})
		compile.Env = []string{"CGO_ENABLED=1"}
		check(compile)
	}

	d.write("main.rs", `thread_local!(static N: i32 = 41);
fn main() {
    let caught = std::panic::catch_unwind(|| panic!()).is_err() as i32;
    println!("{}", std::thread::spawn(move || N.with(|n| n + caught)).join().unwrap());
}`)
	// Newer versions of rustc ask for their own lld, which a later -fuse-ld overrides.
	require.NoError(t, os.Symlink("ld", filepath.Join(folder, "ld.bfd")))
	for _, runtime := range []string{"-crt-static", "+crt-static"} {
		linking := "-Clink-args=-fuse-ld=bfd -B" + folder + " " + mapFlag
		check(judge.Cmd([]string{"rustc", "-Ctarget-feature=" + runtime, linking, "-o", d.program(), "main.rs"}))
	}
}
