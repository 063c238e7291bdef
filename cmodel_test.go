package cmodel_test

import (
	"bytes"
	"context"
	"debug/elf"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/linker"
	"github.com/cmodelgen/cmodel/models"
)

func compileText(t *testing.T, text string, opts cmodel.Options) []byte {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, cmodel.CompileText(t.Context(), &out, "test.ll", []byte(text), opts))
	return out.Bytes()
}

func run(t *testing.T, cpu *judge.CPU, program []byte) judge.Result {
	path := filepath.Join(t.TempDir(), "program")
	require.NoError(t, os.WriteFile(path, program, 0o777))
	return cpu.Run(t, path)
}

// tenFunctions is a module as a toy compiler would build it: main, and nine
// loops that keep their variables in memory.
func tenFunctions() *ir.Module {
	m := ir.NewModule()
	number := func(n int) value.Value { return constant.NewInt(types.I32, int64(n)) }
	var previous *ir.Func
	for i := range 9 {
		f := m.NewFunc(fmt.Sprint("f", i), types.I32, ir.NewParam("", types.I32))
		entry, test, body, end := f.NewBlock(""), f.NewBlock(""), f.NewBlock(""), f.NewBlock("")
		count, sum := entry.NewAlloca(types.I32), entry.NewAlloca(types.I32)
		entry.NewStore(f.Params[0], count)
		entry.NewStore(number(i), sum)
		entry.NewBr(test)
		test.NewCondBr(test.NewICmp(enum.IPredSGT, test.NewLoad(types.I32, count), number(0)), body, end)
		var next value.Value = body.NewSub(body.NewLoad(types.I32, count), number(1))
		if body.NewStore(next, count); previous != nil {
			next = body.NewCall(previous, next)
		}
		body.NewStore(body.NewAdd(body.NewLoad(types.I32, sum), next), sum)
		body.NewBr(test)
		end.NewRet(end.NewLoad(types.I32, sum))
		previous = f
	}
	main := m.NewFunc("main", types.I32).NewBlock("")
	main.NewRet(main.NewCall(previous, number(2)))
	return m
}

func TestConcurrentCompilationsGiveTheBytesOfSerialOnes(t *testing.T) {
	module, targets := tenFunctions(), codegen.Targets()
	compile := func(i int) []byte {
		var out bytes.Buffer
		opts := cmodel.Options{Target: targets[i%len(targets)], Output: cmodel.Output(i % 3)}
		opts.Code.Model = models.Size(i % 4)
		assert.NoError(t, cmodel.Compile(t.Context(), &out, module, opts))
		return out.Bytes()
	}
	var outputs [64][]byte
	var group sync.WaitGroup
	for i := range outputs {
		group.Go(func() { outputs[i] = compile(i) })
	}
	group.Wait()
	for i, output := range outputs {
		assert.True(t, bytes.Equal(compile(i), output), "compilation %d", i)
	}
}

// What outlasts one collection raises the goal of the next, so that a long run of links could grow without end.
func TestOneCollectionFreesAllOfAFinishedLink(t *testing.T) {
	const links, mostPerLink = 40, 8 << 10
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	liveAfter := func(count int) int64 {
		for range count {
			compileText(t, "@v = global i32 0\ndefine i32 @main() { %v = load i32, ptr @v\nret i32 %v }",
				cmodel.Options{Target: "aarch64"})
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := liveAfter(1)
	assert.Less(t, liveAfter(links)-before, int64(links*mostPerLink))
}

func TestExitStatusIsTheResultOfMain(t *testing.T) {
	judge.EachCPU(t, func(t *testing.T, cpu *judge.CPU) {
		var program bytes.Buffer
		require.NoError(t, cmodel.Compile(t.Context(), &program, tenFunctions(), cmodel.Options{Target: cpu.Name}))
		assert.Equal(t, 8+(7+6)+7, run(t, cpu, program.Bytes()).Status)
	})
}

const carelessModule = `target triple = "x86_64-pc-linux-gnu"
@"a format!" = constant [9 x i8] c"%s %lld\0A\00"
@0 = constant [3 x i8] c"hi\00"
declare i8* @malloc(i64)
declare i64 @strlen(i8*)
declare i8* @memcpy(i8*, i8*, i64)
declare i64 @putchar(i8)
declare i32 @printf(i8*, ...)
define void @main() {
  %1 = call i8* @malloc(i64 3)
  %"é ü" = call i8* @memcpy(i8* %1, i8* getelementptr ([3 x i8], [3 x i8]* @0, i64 0, i64 0), i64 3)
  %n.$-1 = call i64 @strlen(i8* %1)
  call i64 @putchar(i8 62)
  call i32 (i8*, ...) @printf(i8* bitcast ([9 x i8]* @"a format!" to i8*), i8* %1, i64 %n.$-1)
  ret void
"never here":
  br label %"never here"
}`

func TestToyCompilersAreForgiven(t *testing.T) {
	judge.EachCPU(t, func(t *testing.T, cpu *judge.CPU) {
		result := run(t, cpu, compileText(t, carelessModule, cmodel.Options{Target: cpu.Name}))
		assert.Equal(t, ">hi 2\n", result.Stdout)
		assert.Zero(t, result.Status)
	})
}

func TestAnIndirectBranchMayListEveryBlock(t *testing.T) {
	const generator = `@state = global ptr blockaddress(@main, %resume)
define i32 @main() {
entry:
  %at = load ptr, ptr @state
  indirectbr ptr %at, [label %entry, label %later, label %end, label %resume]
resume:
  %one = add i32 0, 1
  br label %later
later:
  %two = add i32 %one, 1
  br i1 true, label %end, label %nowhere
nowhere:
  indirectbr ptr %at, [label %end]
end:
  %r = phi i32 [ 0, %entry ], [ %two, %later ], [ 3, %nowhere ]
  ret i32 %r
}`
	judge.EachCPU(t, func(t *testing.T, cpu *judge.CPU) {
		assert.Equal(t, 2, run(t, cpu, compileText(t, generator, cmodel.Options{Target: cpu.Name})).Status)
	})
	again := strings.Replace(generator, "@main, %resume", "@main, %entry", 1)
	err := cmodel.CompileText(t.Context(), io.Discard, "test.ll", []byte(again), cmodel.Options{})
	assert.ErrorContains(t, err, "nothing may branch to the entry block")
}

func TestMainMayReturnAnyInteger(t *testing.T) {
	judge.EachCPU(t, func(t *testing.T, cpu *judge.CPU) {
		for _, result := range []string{"i8", "i16", "i64", "i128"} {
			text := fmt.Sprintf("define %s @main() {\n ret %[1]s 42\n}", result)
			assert.Equal(t, 42, run(t, cpu, compileText(t, text, cmodel.Options{Target: cpu.Name})).Status, result)
		}
	})
}

func TestUnsupportedTripleListsTheTargets(t *testing.T) {
	text := []byte(`target triple = "riscv64-linux-gnu"`)
	err := cmodel.CompileText(t.Context(), io.Discard, "test.ll", text, cmodel.Options{})
	for _, part := range append(codegen.Targets(), "riscv64") {
		assert.ErrorContains(t, err, part)
	}
}

func TestVariablesInMemoryCostNothing(t *testing.T) {
	const naive = `define i32 @sum(i32 %n) {
  %i = alloca i32
  %s = alloca i32
  store i32 %n, ptr %i
  store i32 0, ptr %s
  br label %loop
loop:
  %i0 = load i32, ptr %i
  %s0 = load i32, ptr %s
  %s1 = add i32 %s0, %i0
  store i32 %s1, ptr %s
  %i1 = add i32 %i0, -1
  store i32 %i1, ptr %i
  %i2 = load i32, ptr %i
  %more = icmp ne i32 %i2, 0
  br i1 %more, label %loop, label %end
end:
  %r = load i32, ptr %s
  ret i32 %r
}`
	const ssa = `define i32 @sum(i32 %n) {
  br label %loop
loop:
  %i0 = phi i32 [%n, %0], [%i1, %loop]
  %s0 = phi i32 [0, %0], [%s1, %loop]
  %s1 = add i32 %s0, %i0
  %i1 = add i32 %i0, -1
  %more = icmp ne i32 %i1, 0
  br i1 %more, label %loop, label %end
end:
  ret i32 %s1
}`
	for _, target := range codegen.Targets() {
		size := func(text string) uint64 {
			f, err := elf.NewFile(bytes.NewReader(compileText(t, text, cmodel.Options{Target: target, Output: cmodel.Object})))
			require.NoError(t, err)
			return f.Section(".text").Size
		}
		assert.LessOrEqual(t, size(naive), size(ssa), target)
	}
}

func TestFaultsSayWhere(t *testing.T) {
	for want, spoil := range map[string]func(b *ir.Block, callee *ir.Func){
		"terminator": func(b *ir.Block, _ *ir.Func) { b.Term = nil },
		"call":       func(b *ir.Block, callee *ir.Func) { b.NewCall(callee, constant.NewFloat(types.Double, 1)) },
	} {
		module := tenFunctions()
		spoil(module.Funcs[3].Blocks[2], module.Funcs[0])
		var out bytes.Buffer
		var fault *codegen.Error
		require.ErrorAs(t, cmodel.Compile(t.Context(), &out, module, cmodel.Options{Target: "aarch64"}), &fault)
		assert.Equal(t, "f3", fault.Function)
		assert.ErrorContains(t, fault, want)
		assert.Zero(t, out.Len())
	}
}

func TestLinkErrorsAreTyped(t *testing.T) {
	const text = "declare void @absent()\ndefine void @main() {\n call void @absent()\n ret void\n}"
	var fault *linker.Error
	require.ErrorAs(t, cmodel.CompileText(t.Context(), io.Discard, "test.ll", []byte(text), cmodel.Options{Target: "aarch64"}), &fault)
	assert.Equal(t, linker.Undefined, fault.Kind)
	assert.Equal(t, "absent", fault.Symbol)
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorIs(t, cmodel.Compile(ctx, io.Discard, tenFunctions(), cmodel.Options{Target: "aarch64"}), context.Canceled)
}

func TestTwoArraysOfFourGigabytes(t *testing.T) {
	text, err := os.ReadFile("examples/climate.ll")
	require.NoError(t, err)
	for _, cpu := range []*judge.CPU{judge.AArch64, judge.X86} {
		opts := cmodel.Options{Target: cpu.Name, Code: codegen.Options{Position: codegen.PIE}}
		program := compileText(t, string(text), opts)
		f, err := elf.NewFile(bytes.NewReader(program))
		require.NoError(t, err)
		assert.Equal(t, elf.ET_DYN, f.Type)
		assert.Equal(t, "temperature 288.25 K, pressure 101325 Pa\n", run(t, cpu, program).Stdout)

		opts.Code.Model = models.Small
		assert.ErrorContains(t, cmodel.CompileText(t.Context(), io.Discard, "climate.ll", text, opts), "-mcmodel=")
	}
}

// BenchmarkTenFunctions reports how many compilations fit in one run of llc.
func BenchmarkTenFunctions(b *testing.B) {
	module := tenFunctions()
	for b.Loop() {
		require.NoError(b, cmodel.Compile(b.Context(), io.Discard, module, cmodel.Options{Target: "aarch64", Output: cmodel.Object}))
	}
	llc := judge.AArch64.LLC("-O0", "-mtriple="+judge.AArch64.Triple, "-o", os.DevNull)
	llc.Stdin = module.String()
	fastest := time.Hour
	for range 5 {
		result, err := llc.Run()
		judge.Check(b, err)
		require.Zero(b, result.Status, result.Stderr)
		fastest = min(fastest, result.Wall)
	}
	b.ReportMetric(float64(fastest)*float64(b.N)/float64(b.Elapsed()), "x-llc")
}

func BenchmarkProgram(b *testing.B) {
	for b.Loop() {
		require.NoError(b, cmodel.CompileText(b.Context(), io.Discard, "test.ll", []byte(carelessModule), cmodel.Options{Target: "aarch64"}))
	}
}
