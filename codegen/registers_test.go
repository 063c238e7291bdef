package codegen_test

// These tests are of the registers that a program picks for itself, and of those that a convention sets apart.

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/models"
)

// instructions returns the code of a module on one line, with a semicolon behind each label and instruction.
func instructions(t *testing.T, target, text string, opts codegen.Options) string {
	t.Helper()
	module, err := codegen.Parse("in.ll", []byte(text), target)
	require.NoError(t, err)
	opts.Check = true
	code := strings.Join(codeLine.FindAllString(compile(t, module, opts), -1), "; ")
	return strings.Join(strings.Fields(code), " ") + ";"
}

func TestCalleeMayChangeVariableInRegister(t *testing.T) {
	const module = `
		declare void @g()
		declare void @use(%[1]s)
		declare %[1]s @llvm.read_register.%[1]s(metadata)
		declare void @llvm.write_register.%[1]s(metadata, %[1]s)
		define void @reads() "target-features"="+reserve-%[2]s" {
			%%a = call %[1]s @llvm.read_register.%[1]s(metadata !0)
			call void @g()
			call void @use(%[1]s %%a)
			%%b = call %[1]s @llvm.read_register.%[1]s(metadata !0)
			call void @g()
			call void @use(%[1]s %%b)
			ret void
		}
		define void @writes() "target-features"="+reserve-%[2]s" {
			call void @llvm.write_register.%[1]s(metadata !0, %[1]s 1)
			call void @g()
			call void @llvm.write_register.%[1]s(metadata !0, %[1]s 1)
			ret void
		}
		!0 = !{!"%[2]s"}`
	for _, c := range []struct{ target, word, name, read, write string }{
		{"aarch64", "i64", "x20", ", x20;", "mov w20, #1;"},
		{"mips", "i32", "s0", ",$s0;", "li $s0,1;"},
		{"powerpc", "i32", "r14", ",14;", "li 14,1;"},
	} {
		code := instructions(t, c.target, fmt.Sprintf(module, c.word, c.name), codegen.Options{})
		assert.Equal(t, 2, strings.Count(code, c.read), code)
		assert.Equal(t, 2, strings.Count(code, c.write), code)
	}
}

func TestVariableInRegisterIsNotWrittenEarly(t *testing.T) {
	const module = `
		declare void @g()
		declare void @llvm.write_register.i32(metadata, i32)
		define void @f(i1 %c, i32 %x) "target-features"="+reserve-s0" {
			br i1 %c, label %write, label %call
		write:
			call void @llvm.write_register.i32(metadata !0, i32 %x)
			ret void
		call:
			call void @g()
			unreachable
		}
		!0 = !{!"NAME"}`
	for _, name := range []string{"s0", "k1"} {
		code := instructions(t, "mips", strings.Replace(module, "NAME", name, 1), codegen.Options{})
		assert.Contains(t, code, "move $"+name+",$a1;")
		assert.NotRegexp(t, `b(eq|ne) [^;]*; move \$`+name, code)
	}
}

func TestPreserveMostLeavesReservedRegisters(t *testing.T) {
	code := instructions(t, "aarch64", `
		define preserve_mostcc void @f() "target-features"="+reserve-x9" { ret void }`, codegen.Options{})
	assert.Contains(t, code, "x10")
	assert.NotContains(t, code, "x9")
}

// The routine would return for the function, without the registers that only the function keeps.
func TestNoJumpToHelperThatKeepsLess(t *testing.T) {
	for _, c := range []struct{ target, convention, attribute, call string }{
		{"x86_64", "preserve_mostcc", "", "call fmod"},
		{"x86_64", "win64cc", "", "call fmod"},
		{"aarch64", "preserve_mostcc", "", "bl fmod"},
		{"aarch64", "", `"disable-tail-calls"="true"`, "bl fmod"},
	} {
		code := instructions(t, c.target, fmt.Sprintf(`
			define %s double @f(double %%x, double %%y) %s {
				%%r = frem double %%x, %%y
				ret double %%r
			}`, c.convention, c.attribute), codegen.Options{})
		assert.Contains(t, code, c.call, c)
	}
}

func TestTailCallWithAllTemporariesReserved(t *testing.T) {
	const features = "+reserve-x9,+reserve-x10,+reserve-x11,+reserve-x12,+reserve-x13,+reserve-x14,+reserve-x15"
	code := instructions(t, "aarch64", `
		define void @f(ptr %p) "target-features"="`+features+`" {
			tail call void %p()
			ret void
		}`, codegen.Options{})
	assert.Equal(t, "f:; br x0;", code)
}

// The other operand is made by way of the scratch register.
func TestScratchRegisterAsAsmOperand(t *testing.T) {
	const module = `
		define void @f(i32 %%x) {
			call void asm sideeffect "use $0", "{%[1]s},%[2]s"(i32 %%x, double 100000.0)
			call void asm sideeffect "use $0", "{%[1]s},%[2]s"(i32 %%x, double 300000.0)
			ret void
		}`
	for _, c := range []struct{ target, name, letter, use string }{
		{"aarch64", "x16", "w", "mov x16, x0; use x16;"},
		{"powerpc", "r11", "f", "mr 11,3; use 11;"},
		{"mips", "$1", "f", "move $at,$a0; use $at;"},
	} {
		opts := codegen.Options{Position: codegen.NoPIC, NoSchedule: true}
		code := instructions(t, c.target, fmt.Sprintf(module, c.name, c.letter), opts)
		assert.Equal(t, 2, strings.Count(code, c.use), code)
	}
}

func TestAsmMayNotTakePointerToDynamicFrame(t *testing.T) {
	const module = `
		declare void @use(ptr)
		define void @f(i32 %%n) {
			%%p = alloca i8, i32 %%n
			call void @use(ptr %%p)
			%s
			ret void
		}`
	for target, name := range map[string]string{
		"x86_64": "rbp", "aarch64": "fp", "powerpc": "r31", "mips": "$30", "m68k": "a6", "h8300h": "er6",
	} {
		for _, statement := range []string{
			`call void asm sideeffect "nop", "~{%s}"()`, `call void asm sideeffect "nop", "{%s}"(i32 1)`,
		} {
			parsed, err := codegen.Parse("in.ll", fmt.Appendf(nil, module, fmt.Sprintf(statement, name)), target)
			require.NoError(t, err)
			_, err = parsed.Compile(t.Context(), io.Discard, codegen.Options{})
			assert.Regexp(t, `^in.ll:6:.*needs for its stack frame`, err, target)
		}
	}

	const operands = 11 // The last would be RBP.
	statement := fmt.Sprintf(`call void asm sideeffect "use $%d", "r%s"(i64 0%s)`,
		operands-1, strings.Repeat(",r", operands-1), strings.Repeat(", i64 0", operands-1))
	assert.Contains(t, instructions(t, "x86_64", fmt.Sprintf(module, statement), codegen.Options{}), "use %r14;")
}

func TestAsmMayNotTakePointerToGOT(t *testing.T) {
	module, err := codegen.Parse("in.ll", []byte(`
		@x = external global i32
		define ptr @f() {
			call void asm sideeffect "nop", "{r30}"(i32 1)
			ret ptr @x
		}`), "powerpc")
	require.NoError(t, err)
	_, err = module.Compile(t.Context(), io.Discard, codegen.Options{Position: codegen.PIC})
	assert.ErrorContains(t, err, "needs for the address of the GOT")
}

func TestStaticChainSurvivesFarCallee(t *testing.T) {
	code := instructions(t, "x86_64", `
		@callee = dso_local global ptr null
		define i32 @f(ptr %chain) {
			%p = load ptr, ptr @callee
			%x = call i32 %p(ptr nest %chain)
			%y = add i32 %x, 1
			ret i32 %y
		}`, codegen.Options{Model: models.Large})
	assert.Regexp(t, `%rdi, %r10; call \*%r`, code)
}

func TestTailCallReadsResultAddressFirst(t *testing.T) {
	code := instructions(t, "m68k", `
		declare void @g(ptr sret([4 x i32]), ptr)
		declare void @h()
		define void @f(ptr sret([4 x i32]) %r, ptr %p) {
			call void @h()
			musttail call void @g(ptr sret([4 x i32]) %p, ptr %r)
			ret void
		}`, codegen.Options{})
	assert.Regexp(t, `,%a1; move.l %\w+,\(\d+,%sp\);`, code)
}

func TestNakedFunctionLeavesFramePointer(t *testing.T) {
	for _, target := range codegen.Targets() {
		code := instructions(t, target, `
			define void @f() naked noinline "frame-pointer"="all" {
				call void asm sideeffect "nop", ""()
				unreachable
			}`, codegen.Options{})
		assert.Contains(t, code, "f:; nop;", target)
	}
}

// Both ways write the register, so it is dead at the branch; but an interrupt handler may read it.
func TestVariableInRegisterIsNotWrittenOnSpeculation(t *testing.T) {
	code := instructions(t, "mips", `
		declare void @llvm.write_register.i32(metadata, i32)
		define void @f(i1 %c, i32 %x) "target-features"="+reserve-s0" {
			br i1 %c, label %set, label %clear
		set:
			call void @llvm.write_register.i32(metadata !0, i32 %x)
			ret void
		clear:
			call void @llvm.write_register.i32(metadata !0, i32 0)
			ret void
		}
		!0 = !{!"s0"}`, codegen.Options{})
	assert.Contains(t, code, "move $s0,$a1;")
	assert.NotRegexp(t, `b(eq|ne) [^;]*; move \$s0`, code)
}

func TestAsmOperandMustFitItsRegister(t *testing.T) {
	for _, c := range [][3]string{
		{"x86_64", "<4 x i32>", "rsi"}, {"x86_64", "x86_fp80", "rsi"}, {"aarch64", "fp128", "x6"},
		{"mips", "double", "$6"}, {"mips", "float", "$f5"}, {"powerpc", "float", "r6"}, {"powerpc", "i32", "f4"},
	} {
		text := fmt.Sprintf("define void @f(%[1]s %%x) {\ncall void asm \"\", \"{%[2]s}\"(%[1]s %%x)\nret void\n}", c[1], c[2])
		module, err := codegen.Parse("in.ll", []byte(text), c[0])
		require.NoError(t, err)
		_, err = module.Compile(t.Context(), io.Discard, codegen.Options{})
		assert.Regexp(t, `^in.ll:2:.*does not fit the register`, err, c)
	}
}

// An unwinder that starts inside the statement finds the frame pointer changed.
func TestBorrowedFramePointerIsNoBaseForUnwinding(t *testing.T) {
	const module = `
		define void @f() "frame-pointer"="all" !dbg !2 {
			call void asm sideeffect "nop", "%s"()
			ret void
		}
		!llvm.dbg.cu = !{!0}
		!llvm.module.flags = !{!3}
		!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
		!1 = !DIFile(filename: "a.c", directory: "/")
		!2 = distinct !DISubprogram(name: "f", file: !1, line: 1, unit: !0, spFlags: DISPFlagDefinition)
		!3 = !{i32 2, !"Debug Info Version", i32 3}`
	for _, c := range []struct{ target, clobber, anyRow, fromFramePointer string }{
		{"x86_64", "~{rbp}", ".cfi_def_cfa", `cfi_def_cfa\w* (6|%rbp)\b`},
		{"h8300h", "~{er6}", ",14,8,", `,13,6,`}, // DW_CFA_def_cfa_offset and _register, among the table's bytes
	} {
		text := func(clobbers string) string {
			parsed, err := codegen.Parse("in.ll", fmt.Appendf(nil, module, clobbers), c.target)
			require.NoError(t, err)
			return compile(t, parsed, codegen.Options{})
		}
		assert.Regexp(t, c.fromFramePointer, text(""))
		borrowed := text(c.clobber)
		assert.Contains(t, borrowed, c.anyRow)
		assert.NotRegexp(t, c.fromFramePointer, borrowed)
	}
}
