package cmodel_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// unfitted passes what a 64-bit machine would forgive.
const unfitted = `
@ints = constant [19 x i8] c"%d %*d %c %s %hhu\0A\00"
@wide = constant [22 x i8] c"%ld %% %lld %zx %.1f\0A\00"
@flags = constant [13 x i8] c"[%d %u %d]\0A\00\00"
@space = constant [7 x i8] c"%d %d \00"
@line = constant [7 x i8] c"%d %i\0A\00"
@numbered = constant [27 x i8] c"%3$*2$d %1$ld %1$lx %4$.1f\00"
@word = constant [5 x i8] c"word\00"
@switch = global i1 false
declare i32 @printf(ptr, ...)

define i32 @main() {
  call i32 (ptr, ...) @printf(ptr @ints, i64 -42, i64 3, i64 7, i8 65, ptr @word, i8 200)
  call i32 (ptr, ...) @printf(ptr @wide, i64 -5000000000, i32 -6, i64 68719476736, float 1.5)

  %string = alloca {i64, ptr}
  %field = getelementptr {i64, ptr}, ptr %string, i32 0, i32 1
  store i64 0, ptr %string
  store ptr getelementptr (i8, ptr @flags, i32 1), ptr %field
  %whole = load {i64, ptr}, ptr %string
  %format = extractvalue {i64, ptr} %whole, 1
  %false = load volatile i1, ptr @switch
  %true = xor i1 %false, true
  %minus = sext i1 %true to i8
  call i32 (ptr, ...) @printf(ptr %format, i8 %minus, i8 %minus, i1 %true)

  %either = select i1 %false, ptr @space, ptr @line
  call i32 (ptr, ...) @printf(ptr %either, i64 1, i64 2)
  call i32 (ptr, ...) @printf(ptr @numbered, i64 4294967296, i64 3, i64 7, float 2.5)
  ret i32 0
}`

func TestPrintfArgumentsAreFitted(t *testing.T) {
	judge.EachCPU(t, func(t *testing.T, cpu *judge.CPU) {
		for _, level := range []codegen.Level{codegen.O0, codegen.O2} {
			program := filepath.Join(t.TempDir(), "program")
			out, err := os.OpenFile(program, os.O_CREATE|os.O_WRONLY, 0o777)
			require.NoError(t, err)
			opts := cmodel.Options{Target: cpu.Name, Code: codegen.Options{Level: level, Check: true}}
			if cpu == judge.MIPSEL {
				opts.Code.Float = codegen.SoftFloat
			}
			require.NoError(t, cmodel.CompileText(t.Context(), out, "unfitted.ll", []byte(unfitted), opts))
			require.NoError(t, out.Close())
			const want = "-42   7 A word 200\n-5000000000 % -6 1000000000 1.5\n-1 255 1]\n1 2\n  7 4294967296 100000000 2.5"
			assert.Equal(t, want, cpu.Run(t, program).Stdout)
		}
	})
}
