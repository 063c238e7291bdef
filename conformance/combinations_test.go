// Links in which two features meet, and each may spoil what the other counts on.

package conformance

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// returns links with the C library, and runs the program.
func (d driver) returns(status int, args ...string) {
	d.Helper()
	judge.Run(d, slices.Concat(d.command, args, []string{"-Wl,--verify", "-o", d.program()})...)
	assert.Equal(d, status, d.cpu.Run(d, d.program()).Status, "%s %s", d.cpu.Name, args)
}

// aroundFunctions has functions that shrink at both ends, with padding between them.
const aroundFunctions = `#define APART __attribute__((noinline, used, aligned(32)))
extern volatile int v;
APART static int a(void) { return v + 1; }
APART static int b(void) { return v + 2; }
APART static int c(void) { return v + 3; }
char *volatile plain[] = {(char *)a, (char *)b, (char *)c};
`

func TestOffsetsFromFunctionsThatShrink(t *testing.T) {
	const source = aroundFunctions + `char *volatile tagged[] = {(char *)b - 2, (char *)b + 6};
int main(void) { return (tagged[0] != plain[1] - 2) + 2 * (tagged[1] != plain[1] + 6); }`
	// In the medium model the address is no site, but its target lies in code that shrinks.
	const module = `@big = external global [100000 x i32]
@plain = global ptr @f
@inside = alias i8, getelementptr (i8, ptr @g, i32 14)
@other = global ptr @g
define internal i32 @f() section ".text.f" { %v = load i32, ptr @big
	ret i32 %v }
define internal i32 @g() section ".text.g" { %v = load i32, ptr @big
	ret i32 %v }
define i32 @main() {
	%f = load volatile ptr, ptr @plain
	%g = load volatile ptr, ptr @other
	%inF = getelementptr i8, ptr %f, i32 14
	%inG = getelementptr i8, ptr %g, i32 14
	%a = icmp ne ptr %inF, getelementptr (i8, ptr @f, i32 14)
	%b = icmp ne ptr %inG, @inside
	%x = select i1 %a, i32 1, i32 0
	%y = select i1 %b, i32 2, i32 0
	%sum = or i32 %x, %y
	ret i32 %sum
}`
	for _, cpu := range []*judge.CPU{judge.X86, judge.AArch64, judge.M68k} {
		b := newWorkbench(t, cpu)
		data := b.as("data", ".data\n.globl v, big\n.balign 4\nv: big: .long 0")
		for ir, model := range map[string]string{b.ir(source): "large", b.write("module.ll", module): "medium"} {
			text := b.gen(ir, "code.s", "-S -mcmodel="+model)
			judge.Check(t, judge.Do(cpu.As("-o", b.path("code.o"), text)))
			b.linkAlone(0, b.path("code.o"), data)
		}
	}
}

func TestAssemblyFindsFunctionsThatShrink(t *testing.T) {
	b := newWorkbench(t, judge.X86)
	const source = aroundFunctions + `int main(void) {
	char *p, *q;
	__asm__ volatile("lea OPERAND(%%rip), %0; lea c(%%rip), %1; jmp behind" : "=r"(p), "=r"(q));
	__asm__ volatile("behind:");
	char *b = plain[1];
	return (p != OPERAND) + 2 * (q != plain[2]) + 4 * (a() != 1);
}`
	data := b.as("data", ".data\n.globl v\nv: .long 0")
	for _, operand := range []string{"b", "b+20", "20 + b", "b-2"} {
		b.linkAlone(0, b.ours("code", strings.ReplaceAll(source, "OPERAND", operand), "-mcmodel=large -fPIE"), data)
	}
}

// The immediate lies between the field and the end of the instruction, from which it counts.
func TestAssemblyReadsFunctionsThatShrink(t *testing.T) {
	b := newWorkbench(t, judge.X86)
	const source = aroundFunctions + `int main(void) {
	int first;
	__asm__ volatile("imul $1000, b(%%rip), %0; jmp behind" : "=r"(first));
	__asm__ volatile("behind:");
	return first != (int)(1000 * *(unsigned *)plain[1]);
}`
	b.linkAlone(0, b.ours("code", source, "-mcmodel=large -fPIE"), b.as("data", ".data\n.globl v\nv: .long 0"))
}

func TestNullIsNoDistanceFromCodeThatMoves(t *testing.T) {
	for cpu, bodies := range map[*judge.CPU][]string{
		judge.X86: {
			"lea w+7(%rip), %r9; xor %eax, %eax; cmp $7, %r9; setne %al",
			"lea w(%rip), %r9d; lea w(%rip), %ecx; xor %eax, %eax; or %rcx, %r9; setne %al",
		},
		judge.AArch64: {
			"adrp x9, w+4103; add x9, x9, :lo12:w+4103; mov x1, 4103; cmp x9, x1; cset w0, ne",
			"adr x9, w+7; cmp x9, 7; cset w0, ne",
		},
	} {
		b := newWorkbench(t, cpu)
		for _, body := range bodies {
			object := b.as("main", ".globl main\n.weak w\nmain: "+body+"; ret")
			b.exits(0, "--runtime", "-pie", object)
			b.underGCC().returns(0, "-pie", object)
		}
	}
}

func TestCopiesAndTheNamesAtTheirAddress(t *testing.T) {
	d := newWorkbench(t, judge.X86).underGCC()
	data := d.as("data", `.data
.globl array, end, counter, first, whole
array: .long 1, 2
end:
counter: .long 7
first: whole: .long 1, 2, 3, 4
.size array, 8; .size counter, 4; .size first, 4; .size whole, 16`)
	code := d.gcc("code", `extern int array[], end[], whole[];
int length(void) { return end - array; }
int sum(void) { return whole[0] + whole[3]; }`, "-fPIC")
	judge.Run(t, slices.Concat(d.command, []string{"-shared", "-o", d.path("library.so"), data, code})...)
	d.returns(0, d.gcc("main", `extern int counter, first; int length(void), sum(void);
int main(void) { first = counter; return (length() != 2) + 2 * (sum() != 11); }`, "-fno-pic"), "-no-pie", d.path("library.so"))
}

func TestAGroupIsCollectedAsAWhole(t *testing.T) {
	b := newWorkbench(t, judge.X86)
	object := b.as("main", `.macro described name, size
.section .text.\name, "axG", @progbits, \name, comdat
\name: ret
.section .facts, "aG", @progbits, \name, comdat
.space \size
.section .note.facts, "aG", @note, \name, comdat
.long 0, 0, 0
.endm
described used, 4
described unused, 8
.text
.globl main
main: call used
mov $end, %eax
sub $start, %eax
ret`)
	script := b.write("facts.ld", "SECTIONS { .facts : { start = .; *(.facts) end = .; } } INSERT AFTER .rodata;")
	b.linkAlone(4, "--gc-sections", "-T", script, object)
}

func TestAnEmptyStringEndsAMergedSection(t *testing.T) {
	b := newWorkbench(t, judge.X86)
	b.linkAlone(0, b.as("main", `.globl main
main: movzbl .Lempty, %eax
ret
.section .rodata.str1.4, "aMS", @progbits, 1
.balign 4
.string "ab"
.Lempty: .string ""
.section .rodata.behind, "a"
.byte 1`))
}

func TestScriptsLeaveThreadLocalDataAligned(t *testing.T) {
	const source = `__thread char a = 40, z __attribute__((aligned(64)));
int main(void) { char *volatile p = &z; return a + *p + (long)p % 64; }`
	for _, cpu := range []*judge.CPU{judge.X86, judge.AArch64, judge.PowerPC} {
		d := newWorkbench(t, cpu).underGCC()
		object := d.gcc("main", source, "")
		for _, sections := range []string{
			". = ALIGN(1024) + 64; .tdata : { *(.tdata) } .tbss : ALIGN(1024) { *(.tbss) }",
			".tdata ALIGN(64) + 8 : { *(.tdata) } .tbss : { *(.tbss) }",
		} {
			d.returns(40, object, "-no-pie", "-T", d.write("tls.ld", "SECTIONS { "+sections+" } INSERT BEFORE .init_array;"))
		}
	}
}

// A cold part of a function calls through the r30 that the rest has set, which differs between objects.
func TestFoldingKeepsEachObjectsStubs(t *testing.T) {
	d := newWorkbench(t, judge.PowerPC).underGCC()
	object := func(name string) string {
		return d.as(name, `.section .got2, "aw"
.set .Ltable, . + 0x8000
.long 0
.text
.globl `+name+"\n"+name+`: bcl 20, 31, 1f
1: mflr 30
addis 30, 30, .Ltable-1b@ha
addi 30, 30, .Ltable-1b@l
b .Lcold
.section .text.unlikely, "ax"
.Lcold: li 3, 42
bl _exit+0x8000@plt`)
	}
	d.returns(42, "-pie", "-Wl,--icf=all", object("other"), object("main"))
}

func TestSubalignLeavesTheLinkersTablesAligned(t *testing.T) {
	d := newWorkbench(t, judge.AArch64).underGCC()
	script := d.write("slots.ld", "SECTIONS { .slots : ALIGN(8) SUBALIGN(4) { LONG(0) *(.got.plt) } } INSERT AFTER .data;")
	d.returns(42, "-T", script, d.gcc("main", `int atoi(const char *); int main(void) { return atoi("42"); }`, ""))
}
