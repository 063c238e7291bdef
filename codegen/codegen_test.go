package codegen_test

import (
	"bytes"
	"context"
	"debug/elf"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/asmout"
	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/models"
)

func parse(t *testing.T, text string) *codegen.Module {
	t.Helper()
	module, err := codegen.Parse("in.ll", []byte(text), "aarch64")
	require.NoError(t, err)
	return module
}

func compile(t *testing.T, module *codegen.Module, opts codegen.Options) string {
	t.Helper()
	var out strings.Builder
	_, err := module.Compile(t.Context(), &out, opts)
	require.NoError(t, err)
	return out.String()
}

func TestFlagOutputOfInlineAssembly(t *testing.T) {
	module, err := codegen.Parse("in.ll", []byte(`define i32 @f(i64 %x) {
		%c = call i32 asm "cmp $1, #3", "={@cchi},r"(i64 %x)
		ret i32 %c
	}`), "aarch64")
	require.NoError(t, err)
	var out bytes.Buffer
	_, err = module.Compile(t.Context(), &out, codegen.Options{Format: asmout.Text})
	require.NoError(t, err)
	assert.Regexp(t, `#3\s+cset x\d+, hi`, out.String())
}

func TestRefusalsHaveAPosition(t *testing.T) {
	for _, c := range []struct {
		text, want string
		line       int
	}{
		{"define void @f() {\n  call void asm \"bogus\", \"\"()\n  ret void\n}", "bogus", 2},
		{"\nmodule asm \"bogus\"", "bogus", 2},
		{"define void @f(i32 %x) {\n  call void asm \"\", \"I\"(i32 %x)\n  ret void\n}", "cannot meet the constraint", 2},
		{"\ndefine void @f() {\n  %a = alloca [2000000000000 x i8]\n  store volatile i8 0, ptr %a\n  ret void\n}", "limit", 2},
		{"define void @f(...) {\n  musttail call void (...) @f(...)\n  ret void\n}", "", 2},
	} {
		var out bytes.Buffer
		module, err := codegen.Parse("in.ll", []byte(c.text), "aarch64")
		if err == nil {
			_, err = module.Compile(t.Context(), &out, codegen.Options{Format: asmout.Object})
		}
		var fault *codegen.Error
		require.ErrorAs(t, err, &fault, c.text)
		assert.Contains(t, fault.Message, c.want)
		assert.NotContains(t, fault.Message, "internal")
		assert.Equal(t, c.line, fault.Line, c.text)
		assert.Zero(t, out.Len())
	}
}

func TestTheFirstFaultIsReported(t *testing.T) {
	var text strings.Builder
	for i := range 40 {
		// Later functions are larger, and so are compiled first.
		fmt.Fprintf(&text, "define void @f%d() {\n%s  ret i32 0\n}\n", i, strings.Repeat("  fence seq_cst\n", i))
	}
	_, err := parse(t, text.String()).Compile(t.Context(), new(bytes.Buffer), codegen.Options{Workers: 8})
	assert.ErrorContains(t, err, "in.ll:2:")
}

func TestTargetIsOtherwiseTheHost(t *testing.T) {
	module, err := codegen.Parse("in.ll", nil, "")
	require.NoError(t, err)
	assert.Equal(t, runtime.GOARCH == "amd64", module.Target().Name == "x86_64")
}

func TestTargetComesFromTheCallerOrTheModule(t *testing.T) {
	for _, c := range []struct{ text, target, want string }{
		{`target triple = "aarch64-unknown-linux-gnu"`, "", ""},
		{`target triple = "x86_64-pc-linux-gnu"`, "aarch64", ""},
		{`target triple = "riscv64-linux-gnu"`, "", `unsupported target "riscv64-linux-gnu": choose a target from aarch64`},
		{"target datalayout = \"E-p:32:32\"\ntarget triple = \"sparc\"", "aarch64", "made for sparc (big-endian, 32-bit pointers), and does not suit aarch64"},
	} {
		module, err := codegen.Parse("in.ll", []byte(c.text), c.target)
		if c.want != "" {
			assert.ErrorContains(t, err, c.want)
		} else if assert.NoError(t, err) {
			assert.Equal(t, "aarch64", module.Target().Name)
		}
	}
}

func TestOptionsOverrideTheModule(t *testing.T) {
	plain := parse(t, "")
	flagged := parse(t, `!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"Code Model", i32 3}
!1 = !{i32 8, !"PIC Level", i32 2}`)
	for _, c := range []struct {
		module   *codegen.Module
		opts     codegen.Options
		size     models.Size
		position models.Position
	}{
		{plain, codegen.Options{}, models.Small, models.Fixed},
		{plain, forProgram(codegen.Options{Position: codegen.PIE}), models.Large, models.PIE},
		{flagged, forProgram(codegen.Options{}), models.Medium, models.PIE},
		{flagged, codegen.Options{Model: models.Small, Position: codegen.NoPIC}, models.Small, models.Fixed},
	} {
		o, err := c.module.Resolve(c.opts)
		require.NoError(t, err)
		assert.Equal(t, c.size, o.Size)
		assert.Equal(t, c.position, o.Position)
	}
}

func TestVariablesGetTheAlignmentThatLLVMAssumes(t *testing.T) {
	for definition, want := range map[string]uint64{
		"[16 x i8] undef":          1,
		"[17 x i8] undef":          16,
		"[17 x i8] undef, align 2": 2,
		"[4 x i32] undef":          4,
		"[5 x i32] undef":          16,
		"<8 x i32> undef":          32,
	} {
		module := parse(t, "target datalayout = \"e\"\n@v = global "+definition+`, section "own"`)
		file, err := elf.NewFile(strings.NewReader(compile(t, module, codegen.Options{Format: asmout.Object})))
		require.NoError(t, err)
		assert.Equal(t, want, file.Section("own").Addralign, definition)
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := parse(t, "define void @f() {\n  ret void\n}").Compile(ctx, new(bytes.Buffer), codegen.Options{})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestSubsetTakesWhatIsNeeded(t *testing.T) {
	library := parse(t, `
@count = internal global i32 0
@table = constant ptr @helper
define internal void @helper() {
  store i32 1, ptr @count
  call void @provided()
  ret void
}
define ptr @wanted() {
  ret ptr @table
}
define void @provided() {
  ret void
}
define void @unused() {
  ret void
}`)
	subset, err := private.Of(library).Subset([]string{"wanted", "helper", "absent"}, func(name string) bool { return name == "provided" })
	require.NoError(t, err)
	object, err := elf.NewFile(strings.NewReader(compile(t, subset, codegen.Options{Format: asmout.Object})))
	require.NoError(t, err)
	symbols, err := object.Symbols()
	require.NoError(t, err)
	defined := map[string]bool{}
	for _, symbol := range symbols {
		if elf.ST_BIND(symbol.Info) != elf.STB_LOCAL {
			defined[symbol.Name] = symbol.Section != elf.SHN_UNDEF
		}
	}
	assert.Equal(t, map[string]bool{"wanted": true, "table": true, "count.shared": true, "provided": false}, defined)

	subset, err = private.Of(library).Subset([]string{"absent"}, func(string) bool { return false })
	assert.NoError(t, err)
	assert.Nil(t, subset)
}

// A workspace is reused, so a longer function allocates no more often.
func TestInstructionsAllocateNothing(t *testing.T) {
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector allocates")
	}
	module := func(length int) []byte {
		text := []byte("@g = global i32 0\ndeclare i32 @h(i32)\n")
		for f := range 20 {
			text = fmt.Appendf(text, "define i32 @f%d(i32 %%v0, ptr %%p) {\n", f)
			for i := range length {
				text = fmt.Appendf(text, "%%a%d = load volatile i32, ptr %%p\n%%b%[1]d = add i32 %%a%[1]d, %%v%[1]d\nstore i32 %%b%[1]d, ptr @g\n", i)
				text = fmt.Appendf(text, "%%c%d = icmp eq i32 %%b%[1]d, 7\nbr i1 %%c%[1]d, label %%end, label %%next%[1]d\n", i)
				text = fmt.Appendf(text, "next%d:\n%%v%d = call i32 @h(i32 %%b%[1]d)\n", i, i+1)
			}
			text = append(text, "br label %end\nend:\nret i32 0\n}\n"...)
		}
		return text
	}
	for _, target := range codegen.Targets() {
		allocations := func(length int) float64 {
			m, err := codegen.Parse("long.ll", module(length), target)
			require.NoError(t, err)
			return testing.AllocsPerRun(1, func() {
				_, err := m.Compile(t.Context(), io.Discard, codegen.Options{Format: asmout.Object, Workers: 1})
				require.NoError(t, err)
			})
		}
		const added = 20 * 50 * 6
		assert.Less(t, allocations(100)-allocations(50), float64(added/10), target)
	}
}

func forProgram(opts codegen.Options) codegen.Options {
	private.Of(&opts).ForProgram = true
	return opts
}
