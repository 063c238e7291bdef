// Small data on MIPS: no mix of -G values may end in a silently wrong program.

package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/corpus"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/isa"
	mipsisa "github.com/cmodelgen/cmodel/isa/mips"
)

const (
	usesV      = "extern int v; int main(void) { return v; }"
	definesFar = "int v = 42; char pad[100000] = {1};"
)

func readsGP(in isa.Inst) bool { return in.R[0] != mipsisa.GP && slices.Contains(in.R[1:], mipsisa.GP) }

func TestMIPSMismatches(t *testing.T) {
	for name, test := range map[string]func(b mipsBench){
		"used small, defined outside": func(b mipsBench) {
			use := b.ours("use", usesV, "-G8")
			b.fails([]string{b.start(), use, b.ours("def", definesFar, "-G0")},
				"use.o, built with -G 8, takes v for small data", "def.o, built with -G 0", "_gp is 0x", "its window is 0x")
			b.fails([]string{b.start(), use, b.ours("const", "const int v = 42; char pad[100000] = {1};", "-G8 -membedded-data")}, "const.o", ".rodata")
			b.fails([]string{b.start(), b.gcc("guse", usesV, "-G8"), b.gcc("gdef", definesFar, "-G0")},
				"guse.o, built with an unrecorded -G", "gdef.o", "less than 4", "_gp is 0x")
		},
		"sizes that clang makes up": func(b mipsBench) {
			const use = "extern char __dso_handle, *_ZTI1T; int main(void) { return __dso_handle + !_ZTI1T; }"
			const define = "char __dso_handle = 41, *_ZTI1T[3] = {0, &__dso_handle}, pad[100000] = {1};"
			b.quietlyExits(42, b.start(), b.ours("use", use, "-G8"), b.gcc("def", define, "-G0"))
		},
		"wrong extern size": func(b mipsBench) {
			b.fails([]string{b.start(), b.ours("use", usesV, "-G8"), b.ours("def", "int v[25000] = {42};", "-G8")}, "100000 bytes in .data")
		},
		"used small, defined under auto": func(b mipsBench) {
			objects := []string{b.start(), b.gcc("use", usesV, "-G8"), b.ours("def", definesFar, "-G auto")}
			b.quietlyExits(42, objects...)
			b.quietlyExits(42, append(objects, "--no-relax")...)
		},
		"in the window by luck": func(b mipsBench) {
			result := b.exits(42, b.start(), b.ours("use", usesV, "-G8"), b.ours("def", "int v = 42;", "-G0"))
			b.says(result.Stderr, "warning", "only by luck", "use.o, built with -G 8", "def.o, built with -G 0")
		},
		"used large, defined small": func(b mipsBench) {
			b.quietlyExits(42, b.start(), b.ours("use", usesV, "-G0"), b.gcc("def", definesFar, "-G8"))
		},
		"small common": func(b mipsBench) {
			const source = "char pad[100000]; int v; void set(void); int main(void) { set(); return v + pad[v]; }"
			use, set := b.ours("use", source, "-G8"), b.gcc("set", "int v; void set(void) { v = 42; }", "-G0")
			b.quietlyExits(42, b.start(), use, set)
			b.quietlyExits(42, b.start(), use, set, "-G", "0")
			b.quietlyExits(42, b.start(), use, set, b.gcc("larger", "int v[100];", "-G0"))
			b.fails([]string{b.start(), use, set, b.gcc("huge", "int v[100000];", "-G0")}, "use.o, built with -G 8", "huge.o", "400000 bytes")
		},
		"window overflow": func(b mipsBench) {
			b.fails([]string{b.start(), b.ours("pad", "char pad[65520] = {1};", "-G65536"), b.ours("use", usesV, "-G8"), b.ours("def", "int v = 1;", "-G8")},
				"65524 bytes of small data", "the window holds 65520", "-G auto")
		},
		"two definitions": func(b mipsBench) {
			objects := []string{b.start(), b.ours("a", "int v = 2; int get(void); int main(void) { v += 40; return get(); }", "-G8"),
				b.ours("b", "volatile int v = 3; int get(void) { return v; }", "-G0")}
			b.fails(objects, "a.o", "b.o", "v")
			b.quietlyExits(42, append(objects, "-z", "muldefs")...)
		},
		"undefined weak": func(b mipsBench) {
			const source = "extern int w __attribute__((weak)); int main(void) { return &w ? 1 : 42; }"
			for _, flags := range []string{"-G8", "-G auto", "-mcmodel=small"} {
				b.quietlyExits(42, b.start(), b.ours("use", source, flags))
			}
			// This is what clang makes of it.
			b.quietlyExits(42, b.start(), b.as("clang", ".weak w\n.globl main\nmain: addiu $2,$gp,%gp_rel(w)\naddiu $2,$2,42\nsltiu $3,$2,256\n"+
				"bnez $3,1f\nli $2,1\n1: jr $31"))
		},
	} {
		t.Run(name, func(t *testing.T) { test(newMIPSBench(t)) })
	}
}

const scriptWithGP = `SECTIONS {
  . = 0x400000; .text : { *(.text*) } .rodata : { *(.rodata*) }
  . = 0x500000; .data : { *(.data*) }
  . = 0x600000; _gp = . + %d; .sdata : { *(.sdata*) } .sbss : { *(.sbss*) } .bss : { *(.bss*) }
}`

func TestMIPSWindowEdges(t *testing.T) {
	b := newMIPSBench(t)
	// ends links a program whose small data takes size bytes, and that reads the first and the last.
	ends := func(size int, args ...string) []string {
		return append(args, b.start(), b.as("ends", fmt.Sprintf(`.globl main
main:	lbu $2,%%gp_rel(first)($gp); lbu $3,%%gp_rel(last)($gp); addu $2,$2,$3; jr $31
	.section .sdata.first,"aw"; .globl first
first:	.byte 42; .space 100
	.section .sbss.last,"aw",@nobits; .globl last, zeros
zeros:	.space %d
last:	.space 1`, size-102)))
	}
	b.quietlyExits(42, ends(65520)...)
	assert.Zero(t, b.address("first")%16)
	assert.Equal(t, b.address("first")+0x7ff0, b.address("_gp"))
	assert.Equal(t, b.address("first")+101, b.address("zeros"), "nothing lies between .sdata and .sbss")
	b.fails(ends(65521), "last is out of range")

	script := func(offset int) string { return "-T" + b.write("gp.ld", fmt.Sprintf(scriptWithGP, offset)) }
	b.quietlyExits(42, ends(65536, script(0x8000))...)
	b.fails(ends(65536, script(0x8001)), "first is out of range", "the script's _gp misses the small data")
	b.fails(ends(65536, script(0x7fff)), "last is out of range", "the script's _gp misses the small data")

	// Under -G auto the references stay long, but the script is still at fault.
	result := b.exits(42, script(0x20000), b.start(), b.ours("auto", "volatile int v = 42; int main(void) { return v; }", "-G auto"))
	b.says(result.Stderr, "warning", "the script's _gp misses the small data")
}

func TestMIPSStartUpChecksGP(t *testing.T) {
	b := newMIPSBench(t)
	main := b.ours("main", "volatile int v = 42; int main(void) { return v; }", "-G8")
	manual, err := os.ReadFile("../docs/mips.md")
	require.NoError(t, err)
	inManual := regexp.MustCompile("(?s)```asm\n(.*?)```").FindSubmatch(manual)
	require.NotNil(t, inManual)
	for _, check := range []string{"jal __cmodel_check_gp", string(inManual[1])} {
		for offset, ending := range map[int]string{0: "42", 16: "trap"} {
			start := b.as("start", strings.Replace(mipsStart, "jal main", fmt.Sprintf("addiu $gp,$gp,%d\n%s\njal main", offset, check), 1))
			require.Zero(t, b.link("--runtime", start, main).Status)
			assert.Contains(t, judge.MIPS.Run(t, b.program()).Ending, ending)
		}
	}
	b.says(b.link("-e", "main", main).Stderr, "warning", "nothing in the link loads _gp")
}

// manyGlobals returns a program with 100 KiB of words. It reads each once, and
// the last in a loop as well.
func manyGlobals() string {
	const count, perFunction = 25600, 400
	var text, calls strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "@g%d = global i32 %d\n", i, i%2)
	}
	for f := range count / perFunction {
		fmt.Fprintf(&text, "define i32 @f%d(i32 %%s0) {\n", f)
		for i := range perFunction {
			fmt.Fprintf(&text, " %%v%d = load i32, ptr @g%d\n %%s%d = add i32 %%s%[1]d, %%v%[1]d\n", i, f*perFunction+i, i+1)
		}
		fmt.Fprintf(&text, " ret i32 %%s%d\n}\n", perFunction)
		fmt.Fprintf(&calls, " %%s%d = call i32 @f%d(i32 %%s%[2]d)\n", f+1, f)
	}
	last := count / perFunction
	fmt.Fprintf(&text, "define i32 @main() {\n %%s0 = add i32 0, %d\n%s br label %%loop\nloop:\n %%s = phi i32 [%%s%d, %%0], [%%next, %%loop]\n"+
		" %%v = load volatile i32, ptr @g%d\n %%next = add i32 %%s, %%v\n %%more = icmp slt i32 %%next, 42\n br i1 %%more, label %%loop, label %%out\n"+
		"out:\n %%r = add i32 %%next, %%s%[3]d\n ret i32 %%r\n}\n", -count/2, calls.String(), last, count-1)
	return text.String()
}

func TestMIPSAutoLinksWhatG8Cannot(t *testing.T) {
	b := newMIPSBench(t)
	module := b.write("many.ll", manyGlobals())
	b.fails([]string{b.start(), b.gen(module, "fixed.o", "-c -G8")}, "102400 bytes of small data", "-G auto")
	object := b.gen(module, "auto.o", "-c -G auto")
	report := b.exits(42, "--print-relax", b.start(), object).Stdout
	assert.Regexp(t, `outcome.*\nchosen +g25599 `, report, "the one in a loop is worth the most")
	b.says(report, "65520 of 65520 bytes used", "just missed")
	assert.GreaterOrEqual(t, b.count(readsGP), 65520/4)
	assert.Equal(t, 42, judge.MIPS.Run(t, judge.MIPS.Link(t, b.start(), object)).Status)
}

func TestMIPSAutoKeepsOutOfWhatForbidsGP(t *testing.T) {
	b := newMIPSBench(t)
	def := b.ours("def", "int v = 42;", "-G8")
	for flags, want := range map[string]int{"-G auto": 1, "-G 0": 0, "-G auto -mno-gpopt": 0, "-G8 -mno-gpopt": 0, "-mcmodel=small -G0": 0} {
		b.quietlyExits(42, b.start(), b.ours("use", usesV, flags), def)
		assert.Equal(t, want, b.count(readsGP), flags)
	}
	use := b.ours("use", usesV, "-G auto")
	b.quietlyExits(42, b.as("start", strings.Replace(mipsStart, "la $gp,_gp", "", 1)), use, def)
	assert.Zero(t, b.count(readsGP), "nothing loads _gp")
}

func TestMIPSAutoLeavesWhatAScriptPlaces(t *testing.T) {
	b := newMIPSBench(t)
	script := strings.Replace(fmt.Sprintf(scriptWithGP, 0x7ff0), ".data : {", ".kept : { *def.o(.data*) } .data : {", 1)
	b.quietlyExits(42, "-T", b.write("kept.ld", script), b.start(), b.ours("use", usesV, "-G auto"), b.ours("def", "int v = 42;", "-G auto"))
	assert.EqualValues(t, 0x500000, b.address("v"))
}

func TestMIPSPlacement(t *testing.T) {
	b := newMIPSBench(t)
	module := b.ir(`
int own = 1, zero = 0, nine[3] = {1}, common;
static volatile int local = 1;
const int constant = 1;
extern int other, unsized[], weak __attribute__((weak));
int forced[100] __attribute__((section(".sdata"))) = {1}, barred __attribute__((section(".data"))) = 1;
const void *volatile sink[100];
void f(void) {
	const volatile void *all[] = {&own, &zero, nine, &common, &local, &constant, &other, unsized, &weak, forced, &barred};
#pragma unroll
	for (int i = 0; i < 11; i++) sink[i] = (void *)all[i];
}`)
	for flags, want := range map[string]string{
		"-G8":                   "own zero common local constant other forced",
		"-G12":                  "own zero nine common local constant other forced",
		"-G0":                   "forced",
		"-G8 -mno-extern-sdata": "own zero local constant forced",
		"-G8 -mno-local-sdata":  "own zero common constant other forced",
		"-G8 -membedded-data":   "own zero common local other forced",
		"-G8 -mno-gpopt":        "",
		"-G8 -fPIC":             "",
		"-mcmodel=large":        "forced",
		"-mcmodel=small":        "own zero nine common local constant other forced",
	} {
		text, err := tools(t).Gen(judge.MIPS, strings.Fields(flags), []string{module}).Output()
		judge.Check(t, err)
		small := slices.DeleteFunc(strings.Fields("own zero nine common local constant other unsized weak forced barred"), func(name string) bool {
			return !strings.Contains(text, "%gp_rel("+name+")")
		})
		assert.Equal(t, want, strings.Join(small, " "), flags)
	}
}

// sizedPrograms returns the IR of zlib, and in a full run that of Lua.
func (b mipsBench) sizedPrograms() (modules []string) {
	programs := []func() (corpus.Program, error){corpus.Zlib}
	if full {
		programs = append(programs, corpus.Lua)
	}
	for _, find := range programs {
		p, err := find()
		judge.Check(b, err)
		module, err := p.IR(corpus.Options{CPU: judge.MIPS})
		judge.Check(b, err)
		modules = append(modules, module)
	}
	return modules
}

func (b mipsBench) linkedSize(module, flags string) uint64 {
	result := b.link("--unresolved-symbols=ignore-all", b.start(), b.gen(module, "sized.o", "-c "+flags))
	require.Zero(b, result.Status, result.Stderr)
	size, err := judge.TextSize(b.program())
	require.NoError(b, err)
	b.Logf("%s, %s: %d bytes", filepath.Base(module), flags, size)
	return size
}

func TestMIPSAutoMatchesTheBestThreshold(t *testing.T) {
	b, thresholds := newMIPSBench(t), []string{"65520"}
	if full {
		thresholds = append(thresholds, "0", "8", "64", "1024", "8 -mcmodel=small")
	}
	for _, module := range b.sizedPrograms() {
		auto := b.linkedSize(module, "-G auto")
		for _, threshold := range thresholds {
			assert.LessOrEqual(t, 100*auto, 101*b.linkedSize(module, "-G "+threshold))
		}
	}
}
