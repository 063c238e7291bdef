package codegen_test

import (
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
