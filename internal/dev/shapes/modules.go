package shapes

// These shapes are only compiled.

import (
	"fmt"
	"io"
	"strings"
)

// Modules stretch the reader, the optimiser and the writer.
var Modules = []Shape{
	{"functions", 10_000, manyFunctions},
	{"function", 4000, hugeFunction},
	{"straight code", 20_000, straightCode},
	{"empty blocks", 40_000, emptyBlocks},
	{"switch", 8000, hugeSwitch},
	{"exits", 4000, exits},
	{"states", 4000, states},
	{"interpreter", 4000, func(out io.Writer, n int) { interpreter(out, n, false) }},
	{"computed goto", 4000, func(out io.Writer, n int) { interpreter(out, n, true) }},
	{"variables", 4000, variables},
	{"buffers", 4000, buffers},
	{"globals", 8000, globals},
	{"arguments", 8000, arguments},
	{"fields", 8000, fields},
	{"initialiser", 100_000, hugeInitialiser},
	{"landing pads", 4000, landingPads},
	{"debug information", 4000, describedVariables},
}

// Macros is assembler text for any CPU.
var Macros = Shape{"macros", 10_000, func(out io.Writer, n int) {
	io.WriteString(out, ".macro entry name, value\n\\name:\n.rept 2\n.long \\value + \\@\n.endr\n.endm\n")
	for i := range n {
		fmt.Fprintf(out, ".macro m%d\nentry l%[1]d, %[1]d\n.endm\nm%[1]d\n", i)
	}
}}

const head = "declare i32 @g(i32)\ndefine i32 @f(i32 %x, ptr %p) {\nentry:\n"

// list writes n items with commas between them. The format takes the item's number.
func list(out io.Writer, n int, format string) {
	for i := range n {
		if i > 0 {
			io.WriteString(out, ", ")
		}
		fmt.Fprintf(out, format, i)
	}
}

func manyFunctions(out io.Writer, n int) {
	io.WriteString(out, "declare i32 @f0(i32)\n")
	for i := 1; i <= n; i++ {
		fmt.Fprintf(out, `@g%[1]d = global i32 %[1]d
define i32 @f%[1]d(i32 %%x) {
  %%a = load i32, ptr @g%[1]d
  %%b = call i32 @f%[2]d(i32 %%a)
  %%c = mul i32 %%b, %%x
  ret i32 %%c
}
`, i, i-1)
	}
}

// hugeFunction is a row of loops and diamonds, across which a few values live.
func hugeFunction(out io.Writer, n int) {
	io.WriteString(out, "declare i32 @g(i32)\ndefine i32 @f(i32 %x, ptr %p) {\njoin0:\n  %v0 = load i32, ptr %p\n")
	for i := 1; i <= n; i++ {
		fmt.Fprintf(out, `  br label %%loop%[1]d
loop%[1]d:
  %%i%[1]d = phi i32 [%%v%[2]d, %%join%[2]d], [%%n%[1]d, %%loop%[1]d]
  store volatile i32 %%i%[1]d, ptr %%p
  %%n%[1]d = add i32 %%i%[1]d, %%v%[3]d
  %%c%[1]d = icmp slt i32 %%n%[1]d, %%x
  br i1 %%c%[1]d, label %%loop%[1]d, label %%test%[1]d
test%[1]d:
  %%d%[1]d = icmp eq i32 %%n%[1]d, %[1]d
  br i1 %%d%[1]d, label %%call%[1]d, label %%join%[1]d
call%[1]d:
  %%r%[1]d = call i32 @g(i32 %%n%[1]d)
  br label %%join%[1]d
join%[1]d:
  %%v%[1]d = phi i32 [%%n%[1]d, %%test%[1]d], [%%r%[1]d, %%call%[1]d]
`, i, i-1, max(i-16, 0))
	}
	fmt.Fprintf(out, "  ret i32 %%v%d\n}\n", n)
}

func hugeSwitch(out io.Writer, n int) {
	io.WriteString(out, "declare i32 @g(i32)\ndefine i32 @f(i32 %x, i32 %y) {\nentry:\n  switch i32 %x, label %end [\n")
	for i := range n {
		// Dense runs, far apart, so that both tables and the search grow.
		fmt.Fprintf(out, "    i32 %d, label %%case%d\n", i%16+i/16*1000, i)
	}
	io.WriteString(out, "  ]\n")
	for i := range n {
		fmt.Fprintf(out, "case%[1]d:\n  %%a%[1]d = add i32 %%y, %[1]d\n", i)
		fmt.Fprintf(out, "  %%r%[1]d = call i32 @g(i32 %%a%[1]d)\n  br label %%end\n", i)
	}
	io.WriteString(out, "end:\n  %r = phi i32 [0, %entry]")
	for i := range n {
		fmt.Fprintf(out, ", [%%r%[1]d, %%case%[1]d]", i)
	}
	io.WriteString(out, "\n  %s = add i32 %r, %y\n  ret i32 %s\n}\n")
}

func hugeInitialiser(out io.Writer, n int) {
	io.WriteString(out, "%e = type {i32, ptr}\n@x = external global i8\n")
	fmt.Fprintf(out, "@table = global [%d x %%e] [%%e zeroinitializer", n)
	for i := 1; i < n; i++ {
		fmt.Fprintf(out, ", %%e {i32 %d, ptr @x}", i)
	}
	io.WriteString(out, "]\n")
}

func straightCode(out io.Writer, n int) {
	io.WriteString(out, head+"%v0 = add i32 %x, 1\n")
	for i := range n {
		fmt.Fprintf(out, "%%a%d = getelementptr i32, ptr %%p, i32 %d\n%%l%[1]d = load i32, ptr %%a%[1]d\n", i, i%5000)
		fmt.Fprintf(out, "%%v%d = xor i32 %%v%d, %%l%[2]d\nstore i32 %%v%[1]d, ptr %%a%d\n", i+1, i)
	}
	fmt.Fprintf(out, "ret i32 %%v%d\n}\n", n)
}

func emptyBlocks(out io.Writer, n int) {
	io.WriteString(out, head)
	for i := range n {
		fmt.Fprintf(out, "br label %%b%d\nb%[1]d:\n", i)
	}
	io.WriteString(out, "ret i32 0\n}\n")
}

// exits is n checks that leave for one block with a phi.
func exits(out io.Writer, n int) {
	io.WriteString(out, head+"br label %b0\nb0:\n")
	for i := range n {
		fmt.Fprintf(out, "%%r%d = call i32 @g(i32 %[1]d)\n%%c%[1]d = icmp slt i32 %%r%[1]d, 0\n", i)
		fmt.Fprintf(out, "br i1 %%c%d, label %%out, label %%b%d\nb%[2]d:\n", i, i+1)
	}
	io.WriteString(out, "ret i32 0\nout:\n%e = phi i32 ")
	list(out, n, "[%%r%d, %%b%[1]d]")
	io.WriteString(out, "\nstore i32 %e, ptr %p\nret i32 %e\n}\n")
}

// states jump among each other as those of a generated lexer do, in cycles with many ways in.
func states(out io.Writer, n int) {
	io.WriteString(out, head+"br label %s0\ns0:\n")
	for i := range n {
		fmt.Fprintf(out, "%%c%d = call i32 @g(i32 %%x)\nswitch i32 %%c%[1]d, label %%s%d ", i, i+1)
		fmt.Fprintf(out, "[i32 1, label %%s%d i32 2, label %%s%d]\ns%d:\n", (i*7919+13)%n, (i*31+5)%n, i+1)
	}
	io.WriteString(out, "ret i32 0\n}\n")
}

func interpreter(out io.Writer, n int, threaded bool) {
	if threaded {
		fmt.Fprintf(out, "@table = constant [%d x ptr] [", n)
		list(out, n, "ptr blockaddress(@f, %%c%d)")
		io.WriteString(out, "]\n")
	}
	io.WriteString(out, head+"br label %loop\nloop:\n%a = phi i32 [0, %entry], ")
	list(out, n, "[%%r%d, %%c%[1]d]")
	if threaded {
		io.WriteString(out, "\n%next = load volatile ptr, ptr %p\nindirectbr ptr %next, [")
		list(out, n, "label %%c%d")
	} else {
		io.WriteString(out, "\n%next = load volatile i32, ptr %p\nswitch i32 %next, label %end [")
		for i := range n {
			fmt.Fprintf(out, "i32 %d, label %%c%[1]d ", i)
		}
	}
	io.WriteString(out, "]\n")
	for i := range n {
		fmt.Fprintf(out, "c%d:\n%%s%[1]d = add i32 %%a, %[1]d\n", i)
		fmt.Fprintf(out, "%%r%[1]d = call i32 @g(i32 %%s%[1]d)\nbr label %%loop\n", i)
	}
	io.WriteString(out, "end:\nret i32 %a\n}\n")
}

// variables is what clang writes at -O0 for n variables and n ifs.
func variables(out io.Writer, n int) {
	io.WriteString(out, head)
	for i := range n + 1 {
		fmt.Fprintf(out, "%%m%d = alloca i32\n", i)
	}
	io.WriteString(out, "store i32 %x, ptr %m0\n")
	for i := range n {
		fmt.Fprintf(out, `%%l%[1]d = load i32, ptr %%m%[1]d
store i32 %%l%[1]d, ptr %%m%[2]d
%%c%[1]d = icmp eq i32 %%l%[1]d, %[1]d
br i1 %%c%[1]d, label %%t%[1]d, label %%j%[1]d
t%[1]d:
%%r%[1]d = call i32 @g(i32 %%l%[1]d)
store i32 %%r%[1]d, ptr %%m%[2]d
br label %%j%[1]d
j%[1]d:
`, i, i+1)
	}
	io.WriteString(out, "ret i32 0\n}\n")
}

// buffers are slots whose addresses escape.
func buffers(out io.Writer, n int) {
	io.WriteString(out, head)
	for i := range n {
		fmt.Fprintf(out, "%%m%d = alloca [16 x i8]\n", i)
	}
	for i := range n {
		fmt.Fprintf(out, `call void @llvm.lifetime.start.p0(ptr %%m%[1]d)
store volatile ptr %%m%[1]d, ptr %%p
%%r%[1]d = call i32 @g(i32 0)
call void @llvm.lifetime.end.p0(ptr %%m%[1]d)
%%c%[1]d = icmp eq i32 %%r%[1]d, 0
br i1 %%c%[1]d, label %%out, label %%j%[1]d
j%[1]d:
`, i)
	}
	io.WriteString(out, "br label %out\nout:\nret i32 0\n}\n")
}

func globals(out io.Writer, n int) {
	for i := range n {
		fmt.Fprintf(out, "@v%d = global i32 %[1]d\n", i)
	}
	io.WriteString(out, head)
	for i := range n {
		fmt.Fprintf(out, "store i32 %%x, ptr @v%d\n", i)
	}
	io.WriteString(out, "ret i32 0\n}\n")
}

func arguments(out io.Writer, n int) {
	io.WriteString(out, "declare i32 @h(...)\ndefine i32 @f(")
	list(out, n, "i32 %%a%d")
	io.WriteString(out, ") {\n%r = call i32 (...) @h(i32 0, ")
	list(out, n, "i32 %%a%d")
	io.WriteString(out, ")\nret i32 %r\n}\n")
}

func fields(out io.Writer, n int) {
	io.WriteString(out, "%S = type {i32"+strings.Repeat(", i8, i32", n/2)+"}\n"+head)
	for i := range n {
		fmt.Fprintf(out, "%%a%d = getelementptr %%S, ptr %%p, i32 0, i32 %[1]d\nstore i8 1, ptr %%a%[1]d\n", i)
	}
	io.WriteString(out, "ret i32 0\n}\n")
}

// landingPads is n objects in one scope: each pad destroys one, and goes on to the one before.
func landingPads(out io.Writer, n int) {
	io.WriteString(out, "declare i32 @g(i32)\ndeclare void @drop(i32) nounwind\n")
	io.WriteString(out, "declare i32 @__gxx_personality_v0(...)\n")
	io.WriteString(out, "define void @f() personality ptr @__gxx_personality_v0 {\n")
	for i := range n {
		fmt.Fprintf(out, "%%r%d = invoke i32 @g(i32 %[1]d) ", i)
		fmt.Fprintf(out, "to label %%next%[1]d unwind label %%pad%[1]d\nnext%[1]d:\n", i)
	}
	fmt.Fprintf(out, "ret void\nclean%d:\n%%e%[1]d = freeze {ptr, i32} poison\nbr label %%clean%d\n", n, n-1)
	for i := range n {
		fmt.Fprintf(out, "pad%d:\n%%l%[1]d = landingpad {ptr, i32} cleanup\nbr label %%clean%[1]d\nclean%[1]d:\n", i)
		fmt.Fprintf(out, "%%e%d = phi {ptr, i32} [%%l%[1]d, %%pad%[1]d], [%%e%d, %%clean%[2]d]\n", i, i+1)
		if i == 0 {
			io.WriteString(out, "resume {ptr, i32} %e0\n")
		} else {
			fmt.Fprintf(out, "call void @drop(i32 %%r%d)\nbr label %%clean%[1]d\n", i-1)
		}
	}
	io.WriteString(out, "}\n")
}

// describedVariables gives each of n ifs a line, and a variable that stays in scope to the end.
func describedVariables(out io.Writer, n int) {
	const firstNode = 10
	io.WriteString(out, "declare i32 @g(i32)\ndefine i32 @f(i32 %v0) !dbg !3 {\nj0:\n")
	for i := range n {
		fmt.Fprintf(out, `#dbg_value(i32 %%v%[1]d, !%[3]d, !DIExpression(), !%[4]d)
%%c%[1]d = icmp slt i32 %%v%[1]d, %[1]d, !dbg !%[4]d
br i1 %%c%[1]d, label %%t%[1]d, label %%j%[2]d, !dbg !%[4]d
t%[1]d:
%%r%[1]d = call i32 @g(i32 %%v%[1]d), !dbg !%[4]d
br label %%j%[2]d, !dbg !%[4]d
j%[2]d:
%%v%[2]d = phi i32 [%%v%[1]d, %%j%[1]d], [%%r%[1]d, %%t%[1]d]
`, i, i+1, firstNode+2*i, firstNode+2*i+1)
	}
	fmt.Fprintf(out, `ret i32 %%v%d
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{!5, !5})
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
`, n)
	for i := range n {
		fmt.Fprintf(out, "!%d = !DILocalVariable(name: \"v%d\", scope: !3, file: !1, type: !5)\n", firstNode+2*i, i)
		fmt.Fprintf(out, "!%d = !DILocation(line: %d, scope: !3)\n", firstNode+2*i+1, i+2)
	}
}
