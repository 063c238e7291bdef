package codegen_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/codegen"
)

func textOf(t *testing.T, module string) string {
	t.Helper()
	return compile(t, parse(t, module), codegen.Options{Format: asmout.Text, Check: true})
}

func TestUnsharedMemoryIsReadAgainBehindSetjmp(t *testing.T) {
	for _, start := range []string{
		"define i16 @f(ptr noalias %p) {\n",
		"declare noalias ptr @malloc(i64)\ndefine i16 @f() {\n%p = call ptr @malloc(i64 2)\n",
	} {
		module := start + `store i16 1, ptr %p
			%again = call i1 @mark()
			br i1 %again, label %back, label %on
			on: store i16 2, ptr %p
			call void @leave()
			unreachable
			back: %x = load i16, ptr %p
			ret i16 %x
		}
		declare void @leave()
		declare i1 @mark() `
		assert.Contains(t, textOf(t, module+"returns_twice"), "ldrh")
		assert.NotContains(t, textOf(t, module), "ldrh")
	}
}

func TestOptnoneCountsUnlessClangPutsItEverywhere(t *testing.T) {
	const delay = `define void @delay(i16 %n) noinline optnone {
		%i = alloca i16
		store i16 0, ptr %i
		br label %loop
		loop: %old = load i16, ptr %i
		%new = call i16 @next(i16 %old)
		store i16 %new, ptr %i
		%more = icmp ult i16 %new, %n
		br i1 %more, label %loop, label %end
		end: ret void
	}
	define i16 @next(i16 %x) alwaysinline {
		%y = add i16 %x, 1
		ret i16 %y
	}
	`
	const other = " {\n%v = alloca i8\nstore i8 %x, ptr %v\n%y = load i8, ptr %v\nret i8 %y }"
	for header, counts := range map[string]bool{
		"define i8 @g(i8 %x) noinline optnone":            false,
		"define internal i8 @g(i8 %x)":                    false,
		"define i8 @g(i8 %x) local_unnamed_addr noinline": true,
		"define i8 @g(i8 %x)":                             true,
	} {
		text := textOf(t, delay+header+other)
		assert.Equal(t, counts, strings.Contains(text, "ldrh"), header)
		assert.NotContains(t, text, "ldrb", header)
	}
}

func TestInlineBlockMovesCallNothing(t *testing.T) {
	const module = `define void @f(ptr %p, ptr %q) {
		call void @llvm.memcpy.inline.p0.p0.i64(ptr %p, ptr %q, i64 999, i1 false)
		call void @llvm.memset.inline.p0.i64(ptr %q, i8 1, i64 999, i1 false)
		ret void
	}`
	assert.NotRegexp(t, "memcpy|memset", textOf(t, module))
	assert.Regexp(t, "(?s)memcpy.*memset", textOf(t, strings.ReplaceAll(module, ".inline", "")))
}
