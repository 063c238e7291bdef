package cmodel_test

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cmodelgen/cmodel"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

const foreignLists = `target triple = "x86_64-pc-linux-gnu"
@format = constant [8 x i8] c"%d %s|\00\00"
@word = constant [3 x i8] c"ok\00"
declare i32 @vprintf(ptr, ptr)

define void @asPointer(ptr %format, ...) {
  %before = alloca i32
  %list = alloca ptr
  %after = alloca i32
  store volatile i32 1, ptr %before
  store volatile i32 2, ptr %after
  call void @llvm.va_start(ptr %list)
  %value = load ptr, ptr %list
  call i32 @vprintf(ptr %format, ptr %value)
  %one = load volatile i32, ptr %before
  %two = load volatile i32, ptr %after
  %three = add i32 %one, %two
  call void (ptr, ...) @asStructure(ptr %format, i32 0, i32 %three, ptr @word)
  ret void
}

define void @forward(ptr %format, ptr %list) noinline {
  call i32 @vprintf(ptr %format, ptr %list)
  ret void
}

define void @asStructure(ptr %format, ...) {
  %list = alloca {i32, i32, ptr, ptr}
  %copy = alloca [1 x {i32, i32, ptr, ptr}]
  call void @llvm.va_start(ptr %list)
  %skipped = va_arg ptr %list, i32
  call void @llvm.va_copy(ptr %copy, ptr %list)
  call i32 @vprintf(ptr %format, ptr %list)
  call void @forward(ptr %format, ptr %copy)
  ret void
}

define void @main() {
  call void (ptr, ...) @asPointer(ptr @format, i32 7, ptr @word)
  ret void
}`

func TestForeignListsOfArgumentsAreFitted(t *testing.T) {
	judge.EachCPU(t, func(t *testing.T, cpu *judge.CPU) {
		for _, level := range []codegen.Level{codegen.O0, codegen.O2} {
			opts := cmodel.Options{Target: cpu.Name, Warn: func(message string) { t.Error(message) }}
			opts.Code.Level, opts.Code.Check = level, true
			assert.Equal(t, "7 ok|3 ok|3 ok|", run(t, cpu, compileText(t, foreignLists, opts)).Stdout)
		}
	})
}

func TestListsThatCannotBeFittedAreRefused(t *testing.T) {
	const start = "declare void @llvm.va_start(ptr)\ndefine i32 @f(ptr %p, ...) {\n"
	for cause, text := range map[string]string{
		"its parts are read": start + `%l = alloca {i32, i32, ptr, ptr}
			call void @llvm.va_start(ptr %l)
			%n = load i32, ptr %l`,
		"it is copied as a pointer": start + `%l = alloca ptr
			store ptr %p, ptr %l
			%n = va_arg ptr %l, i32`,
		"there is no room": start + `%s = alloca {ptr, ptr}
			%l = getelementptr ptr, ptr %s, i32 1
			call void @llvm.va_start(ptr %l)
			%n = va_arg ptr %l, i32`,
		"uses that system's va_list": "target triple = \"x86_64-linux-gnu\"\ntarget datalayout = \"e\"\n" + start +
			"call void @llvm.va_start(ptr %p)\n%n = va_arg ptr %p, i32",
	} {
		opts := cmodel.Options{Target: "aarch64", Output: cmodel.Assembly}
		assert.ErrorContains(t, cmodel.CompileText(t.Context(), io.Discard, "in.ll", []byte(text+"\nret i32 %n\n}"), opts), cause)
	}
}
