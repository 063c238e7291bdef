// Inline assembly that takes what the compiler's own code relies on: scratch registers, the frame pointer and the stack.

package conformance

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// returnsZero runs a module's main, with and without optimisation.
func (b workbench) returnsZero(module string) {
	b.Helper()
	for _, level := range []string{"-O0", "-O2"} {
		program := b.gen(b.write("m.ll", module), "program", "--exe -fno-pic "+level)
		assert.Zero(b, b.cpu.Run(b, program).Status, level)
	}
}

// clobbers lists the registers from first to last, each behind a comma.
func clobbers(prefix string, first, last int) (list string) {
	for n := first; n <= last; n++ {
		list += fmt.Sprintf(",~{%s%d}", prefix, n)
	}
	return list
}

func TestAsmOperandsInScratchRegistersSurviveFarSpills(t *testing.T) {
	// The arguments of a call that never runs lie below the spill slots.
	const module = `@given = global [3 x i32] [i32 1, i32 20, i32 300]
define void @unused(...) noinline {
  call void asm sideeffect "", ""()
  ret void
}
define i32 @main() {
  %a = load volatile i32, ptr @given
  %b = load volatile i32, ptr getelementptr (i32, ptr @given, i32 1)
  %c = load volatile i32, ptr getelementptr (i32, ptr @given, i32 2)
  call void asm sideeffect "", "~{memory}ALL"()
  %all = call {i32, i32, i32} asm sideeffect "", "OUTPUTS,0,1,2"(i32 %a, i32 %b, i32 %c)
  call void asm sideeffect "", "~{memory}ALL"()
  %x = extractvalue {i32, i32, i32} %all, 0
  %y = extractvalue {i32, i32, i32} %all, 1
  %z = extractvalue {i32, i32, i32} %all, 2
  %xy = add i32 %x, %y
  %sum = add i32 %xy, %z
  switch i32 %sum, label %wrong [i32 321, label %right  i32 -12345, label %never]
never:
  call void (...) @unused([2200 x i64] undef, [2200 x i64] undef)
  br label %wrong
wrong:
  ret i32 1
right:
  ret i32 0
}`
	for _, c := range []struct {
		cpu          *judge.CPU
		all, outputs string
	}{
		{judge.AArch64, clobbers("x", 0, 30), "=r,={x16},={x17}"},
		{judge.AArch64, clobbers("x", 0, 30), "={x17},={x16},=r"},
		{judge.PowerPC, clobbers("r", 3, 12) + clobbers("r", 14, 31), "=r,={r11},={r0}"},
		{judge.MIPS, clobbers("$", 1, 25) + ",~{$30}", "=r,={$1},={$31}"},
	} {
		t.Run(c.cpu.Name, func(t *testing.T) {
			newWorkbench(t, c.cpu).returnsZero(strings.NewReplacer("ALL", c.all, "OUTPUTS", c.outputs).Replace(module))
		})
	}
}

func TestAsmMayBorrowThePointerToAFixedFrame(t *testing.T) {
	// The function that is called finds the chain of frames whole.
	const module = `declare ptr @llvm.frameaddress.p0(i32)
define ptr @callers() noinline {
  %frame = call ptr @llvm.frameaddress.p0(i32 1)
  ret ptr %frame
}
define i32 @main() {
  %room = alloca [40000 x i8]
  %before = call ptr @llvm.frameaddress.p0(i32 0)
  store volatile ptr %before, ptr %room
  %out = call i32 asm sideeffect "", "={FP},0"(i32 42)
  %after = call ptr FIND
  %first = load volatile ptr, ptr %room
  %kept = icmp eq ptr %first, %after
  %wanted = select i1 %kept, i32 42, i32 0
  %status = sub i32 %out, %wanted
  ret i32 %status
}`
	const chain, own = "@callers()", "@llvm.frameaddress.p0(i32 0)"
	for _, c := range []struct {
		cpu      *judge.CPU
		fp, find string
	}{
		{judge.X86, "rbp", chain}, {judge.AArch64, "fp", chain}, {judge.H8300H, "er6", chain}, {judge.MIPS, "$30", own},
	} {
		t.Run(c.cpu.Name, func(t *testing.T) {
			newWorkbench(t, c.cpu).returnsZero(strings.NewReplacer("FP", c.fp, "FIND", c.find).Replace(module))
		})
	}
}

func TestAsmInputTakesTheWidthOfTheMemoryThatItShares(t *testing.T) {
	const module = `@pair = global [2 x i16] [i16 -1, i16 5]
define i32 @main() {
  call void asm sideeffect "", "=*rm,0"(ptr elementtype(i16) @pair, INPUT)
  %first = load volatile i16, ptr @pair
  %second = load volatile i16, ptr getelementptr (i16, ptr @pair, i32 1)
  %sum = add i16 %first, %second
  %isWrong = icmp ne i16 %sum, 12
  %status = zext i1 %isWrong to i32
  ret i32 %status
}`
	onEachWorkbench(t, func(b workbench) {
		for _, input := range []string{"i8 7", "i32 65543", "ptr inttoptr (i32 65543 to ptr)"} {
			b.returnsZero(strings.Replace(module, "INPUT", input, 1))
		}
	})
}

func TestAsmWithAlignStackMayPushAndCall(t *testing.T) {
	newWorkbench(t, judge.X86).returnsZero(`define i32 @main() {
  %local = alloca i32
  store volatile i32 0, ptr %local
  %misaligned = call i32 asm sideeffect alignstack "pushq $$1; popq %rax; movl %esp, $0; andl $$15, $0", "=r,~{rax}"()
  %kept = load volatile i32, ptr %local
  %status = or i32 %kept, %misaligned
  ret i32 %status
}`)
}

// clang gives this for register void *sp asm("sp") as a "+r" operand.
func TestAsmWithUndefinedStackPointerLeavesIt(t *testing.T) {
	const module = `define i32 @main() {
  %%local = alloca i32
  store volatile i32 0, ptr %%local
  %%sp = call ptr asm sideeffect "%s", "={%s},0"(ptr undef)
  %%status = load volatile i32, ptr %%local
  ret i32 %%status
}`
	for _, c := range []struct {
		cpu        *judge.CPU
		name, text string
	}{
		{judge.X86, "rsp", "mov $0, $0"}, {judge.AArch64, "sp", "mov $0, $0"}, {judge.PowerPC, "r1", ""},
		{judge.MIPS, "$29", ""}, {judge.M68k, "sp", ""}, {judge.H8300H, "sp", ""},
	} {
		t.Run(c.cpu.Name, func(t *testing.T) { newWorkbench(t, c.cpu).returnsZero(fmt.Sprintf(module, c.text, c.name)) })
	}
}

func TestAsmOperandsAreSpilledFromTheOtherKindOfRegister(t *testing.T) {
	all := clobbers("$", 2, 25) + ",~{$30}" + clobbers("$f", 0, 31)
	newWorkbench(t, judge.MIPS).returnsZero(`define i32 @main() {
  %n = call i32 asm sideeffect "", "=f,0"(i32 1065353216)
  %x = call float asm sideeffect "", "=r,0"(float 1.0)
  call void asm sideeffect "", "~{memory}` + all + `"()
  %status = call i32 asm sideeffect "mfc1 $0,$1; nop; xor $0,$0,$2; sltu $0,$$0,$0", "=&r,f,r"(i32 %n, float %x)
  ret i32 %status
}`)
}
