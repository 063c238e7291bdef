package reader

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// load reads text and all its bodies, which must verify, and prints them.
func load(t testing.TB, text string) (*ir.Module, string, error) {
	t.Helper()
	m, err := Read("in.ll", []byte(text), build.Config{})
	if err != nil {
		return nil, "", err
	}
	var out strings.Builder
	loader, f, g := m.Source.NewLoader(), new(ir.Func), new(ir.Graph)
	for fn := range m.Funcs {
		if err := loader.Load(fn, f, g); err != nil {
			return nil, "", err
		}
		require.NoError(t, ir.Verify(f, g))
		out.WriteString(f.String())
	}
	return m, out.String(), nil
}

func mustLoad(t testing.TB, text string) (*ir.Module, string) {
	t.Helper()
	m, code, err := load(t, text)
	require.NoError(t, err)
	return m, code
}

func symbol(m *ir.Module, name string) isa.Symbol { return m.Symbols[m.ByName[name].Index()] }

func features(t testing.TB) string {
	text, err := os.ReadFile("testdata/features.ll")
	require.NoError(t, err)
	return string(text)
}

// faults returns the cases of errors.txt, each as a whole module.
func faults(t testing.TB) []txtar.File {
	archive, err := txtar.ParseFile("testdata/errors.txt")
	require.NoError(t, err)
	for i, file := range archive.Files {
		if file.Data[0] == ' ' {
			archive.Files[i].Data = fmt.Appendf(nil, "define i32 @f(i32 %%a, ptr %%p, i1 %%c) {\n%s}\n", file.Data)
		}
	}
	return archive.Files
}

func TestFaultsHaveLineColumnAndText(t *testing.T) {
	for _, file := range faults(t) {
		place, message, _ := strings.Cut(file.Name, " ")
		_, _, err := load(t, string(file.Data))
		var fault *ir.Error
		if assert.ErrorAs(t, err, &fault, file.Name) {
			assert.Contains(t, fault.Message, message)
			assert.Equal(t, place, fmt.Sprint(fault.Line, ":", fault.Column), file.Name)
			assert.Equal(t, strings.Split(string(file.Data), "\n")[fault.Line-1], fault.Text)
		}
	}
}

func TestOtherKindsOfFileAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"\x7fELF\x02": "ELF", "!<arch>\n": "archive", "\xff\xfe;\x00": "UTF-16",
		"\x1f\x8b\x08": "compressed", "; a\r@g = global i8 0\r": "CR alone", "\t.text\n": "assembly", "program p\n": "Fortran",
	} {
		_, _, err := load(t, text)
		assert.ErrorContains(t, err, want)
	}
}

func TestUnseenCharactersAreNamed(t *testing.T) {
	for stray, want := range map[string]string{"\u00a0": "U+00A0", "\u200b": "U+200B", "\x1b[32m": "U+001B"} {
		_, _, err := load(t, "@g ="+stray+"global i8 0")
		assert.ErrorContains(t, err, want)
	}
}

func TestTheWayAFileIsSavedDoesNotMatter(t *testing.T) {
	text := features(t)
	want, wantCode := mustLoad(t, text)
	for _, variant := range []string{
		"\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSpace(text),
		strings.ReplaceAll(text, "  ", "\t"), strings.ReplaceAll(text, "\n", " \n  "), strings.ReplaceAll(text, "\n", " ; é {\"\n"),
	} {
		got, code := mustLoad(t, variant)
		assert.Equal(t, want.Symbols, got.Symbols)
		assert.Equal(t, wantCode, code)
	}
}

func TestSymbols(t *testing.T) {
	m, _ := mustLoad(t, `target datalayout = "E-p:32:16:32-i32:16:32-a:0:16"
		$group = comdat any
		%list = type { i8, i32, %list*, void (%outer)* }
		%outer = type { %list }
		@data = linkonce_odr hidden global %outer { %list { i8 1, i32 2, %list* bitcast (i8* getelementptr (i8, i8* @c, i32 3) to %list*), void (%outer)* null } }, comdat($group)
		@c = common global i8 0, align 8
		@"\01odd name" = extern_weak global i32
		@text = private unnamed_addr constant [2 x i8] c"a\00", section ".strings"
		@copy = available_externally global i8 1
		@a = weak alias i8, i8* getelementptr (i8, i8* @b, i32 1)
		@b = alias i8, i8* getelementptr ([2 x i8], [2 x i8]* @text, i32 0, i32 1)
		@llvm.used = appending global [1 x i8*] [i8* @c], section "llvm.metadata"
		@llvm.global_dtors = appending global [1 x { i32, void ()*, i8* }] [{ i32, void ()*, i8* } { i32 65535, void ()* @f, i8* bitcast (%outer* @data to i8*) }]
		define dso_local void @f() "target-cpu"="m68000" align 16 { ret void }
		!llvm.dbg.cu = !{!1}
		!llvm.module.flags = !{!0}
		!0 = !{i32 1, !"Code Model", i32 4}`)
	assert.Equal(t, isa.Symbol{
		Name: "data", Binding: isa.Weak, Visibility: isa.Hidden, Defined: true, Size: 14, Align: 2, Group: "group",
		Runs: []isa.Run{{Bytes: []byte{1, 0, 0, 0, 0, 2}}}, Refs: []isa.Ref{{Offset: 6, Size: 4, Target: m.ByName["c"], Addend: 3}},
	}, symbol(m, "data"))
	assert.Equal(t, isa.Symbol{Name: "c", Binding: isa.Common, Defined: true, Preemptible: true, Retained: true, Size: 1, Align: 8}, symbol(m, "c"))
	assert.Equal(t, isa.Symbol{Name: "odd name", Binding: isa.Weak, Preemptible: true, Size: 4, Align: 2}, symbol(m, "odd name"))
	assert.Equal(t, isa.Symbol{Name: "f", Kind: isa.Code, Defined: true, Align: 16}, symbol(m, "f"))
	assert.True(t, symbol(m, "text").Mergeable)
	assert.False(t, symbol(m, "copy").Defined)
	assert.Equal(t, m.ByName["text"], symbol(m, "a").Alias)
	assert.EqualValues(t, 2, symbol(m, "a").AliasOffset)
	assert.Equal(t, []ir.Structor{{Priority: 65535, Func: m.ByName["f"], Group: "group"}}, m.Destructors)
	assert.Equal(t, []string{"large", "m68000"}, append([]string{m.CodeModel, m.Funcs[0].CPU}, m.Warnings...))
}

func TestVoidMainReturnsZero(t *testing.T) {
	_, code := mustLoad(t, "define void @main() { ret void }")
	assert.Contains(t, code, "return 0:i32")
}

func TestOnlyARareEdgeMakesABlockUnlikely(t *testing.T) {
	m, _ := mustLoad(t, `define void @f(i8 %x) {
		switch i8 %x, label %rare [i8 0, label %both  i8 1, label %both], !prof !0
		rare: ret void
		both: ret void
		}
		!0 = !{!"branch_weights", !"expected", i32 1, i32 2000, i32 1}`)
	f := new(ir.Func)
	require.NoError(t, m.Source.NewLoader().Load(0, f, new(ir.Graph)))
	assert.Equal(t, []bool{true, false}, []bool{f.Blocks[1].Unlikely, f.Blocks[2].Unlikely})
}

// FuzzRead wants an error with its place, or SSA that verifies.
func FuzzRead(f *testing.F) {
	header, functions, _ := strings.Cut(features(f), "\ndefine")
	f.Add(header)
	for function := range strings.SplitSeq(functions, "\ndefine") {
		f.Add("@started = global i64 0\n@half = global double 0.5\n@classes = external global i8\n" +
			"declare void @real(double)\ndeclare void @show(i64)\ndefine" + function)
	}
	for _, file := range faults(f) {
		f.Add(string(file.Data))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, _, err := load(t, text); err != nil {
			var fault *ir.Error
			require.ErrorAs(t, err, &fault)
			assert.True(t, fault.Line > 0 || recognize(strings.TrimPrefix(text, "\ufeff")) != "", "%v", err)
		}
	})
}
