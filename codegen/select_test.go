package codegen_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/models"
)

var update = flag.Bool("update", false, "rewrite the expected code in testdata")

// codeLine matches labels of functions and blocks, and instructions.
var codeLine = regexp.MustCompile(`(?m)^((\w+|\.L\d+_\d+):|\t[a-z][^\t\n]*(\t[^\t\n]*)?)`)

// Each testdata/code/TARGET/*.txtar holds a module and the instructions that it
// should become. They show good code; the conformance tests show right code.
func TestSelection(t *testing.T) {
	paths, err := filepath.Glob("../testdata/code/*/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			require.NoError(t, err)
			module, err := codegen.Parse(path, archive.Files[0].Data, filepath.Base(filepath.Dir(path)))
			require.NoError(t, err)
			text := compile(t, module, codegen.Options{Model: models.Small, NoSchedule: true, NoRelax: true, Check: true})
			code := strings.Join(codeLine.FindAllString(text, -1), "\n") + "\n"
			if *update {
				archive.Files = append(archive.Files[:1], txtar.File{Name: "code", Data: []byte(code)})
				require.NoError(t, os.WriteFile(path, txtar.Format(archive), 0o644))
			}
			assert.Equal(t, string(archive.Files[1].Data), code)
		})
	}
}

func TestStrictAlignmentKeepsStoresOfZeroApart(t *testing.T) {
	code := instructions(t, "aarch64", `
		define void @f(ptr %p) "target-features"="+strict-align" {
			store i8 0, ptr %p, align 1
			%q = getelementptr i8, ptr %p, i64 1
			store i8 0, ptr %q, align 1
			ret void
		}`, codegen.Options{})
	assert.Equal(t, "f:; strb wzr, [x0]; strb wzr, [x0, #1]; ret;", code)
}

// A linker turns the sum into an ADDI, which sets no condition.
func TestThreadLocalSumKeepsItsComparison(t *testing.T) {
	code := instructions(t, "powerpc", `
		@x = external thread_local(initialexec) global i32
		declare void @g()
		define void @f() {
			%address = ptrtoint ptr @x to i32
			%negative = icmp slt i32 %address, 0
			br i1 %negative, label %call, label %done
		call:
			call void @g()
			br label %done
		done:
			ret void
		}`, codegen.Options{})
	assert.Contains(t, code, "add 12,12,2; cmpwi 0,12,0;")
}
