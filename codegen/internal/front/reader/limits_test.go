package reader

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

func repeat(n int, format string) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format, i, i+1)
	}
	return out.String()
}

func TestLimits(t *testing.T) {
	global := func(format string) func(int) string {
		return func(n int) string { return "@g = global " + fmt.Sprintf(format, n) }
	}
	for _, c := range []struct {
		limit int
		text  func(n int) string
	}{
		{1 << 14, global("i%d -1")},
		{1 << 12, global("<%d x i8> zeroinitializer")},
		{1 << 11, global("<%d x i128> zeroinitializer")},
		{1 << 11, func(n int) string { return fmt.Sprintf("define void @f([%d x i128]) { ret void }", n) }},
		{1 << 36, func(n int) string { return fmt.Sprintf("@g = constant [%d x i8] zeroinitializer", n) }},
		{21, func(n int) string { return fmt.Sprintf("define void @f() align %d { ret void }", 1<<n) }},
		{1 << 48, global("[%d x i8] zeroinitializer")},
		{30, func(n int) string { return global("i8 0, align %d")(1 << n) }},
		{1 << 12, func(n int) string { return fmt.Sprintf("define void @f([%d x i8]) { ret void }", n) }},
		{256, func(n int) string {
			return "@g = external global " + strings.Repeat("{", n) + "i8" + strings.Repeat("}", n)
		}},
		{256, func(n int) string { return "%t0 = type i8\n" + repeat(n, "%%t%[2]d = type { %%t%[1]d }\n") }},
		{256, func(n int) string {
			return repeat(n+1, "@a%d = alias i8, ptr @a%d\n") + fmt.Sprintf("@a%d = global i8 0", n+1)
		}},
		{256, func(n int) string {
			return "@g = global i8 " + strings.Repeat("add (i8 1, i8 ", n) + "1" + strings.Repeat(")", n)
		}},
	} {
		_, _, err := load(t, c.text(c.limit))
		assert.NoError(t, err)
		_, _, err = load(t, c.text(c.limit+1))
		assert.Error(t, err, "%.40s", c.text(c.limit+1))
	}
}

func TestLimitOfValues(t *testing.T) {
	// Each copy of the array takes a value for every element.
	copies := func(n int) string {
		const insert = "insertvalue [4096 x i8] %a, i8 1, 0\n"
		return "define void @f([4096 x i8] %a) {\n" + strings.Repeat(insert, n) + "ret void }"
	}
	// The parameter counts as three, and the constant takes from a fourth.
	const most = ir.MaxValues/4096 - 4
	_, _, err := load(t, copies(most))
	assert.NoError(t, err)
	_, _, err = load(t, copies(most+1))
	assert.ErrorContains(t, err, "at most 4194304 scalar values")
}

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestZerosCostNoMemory(t *testing.T) {
	assert.Less(t, allocated(func() {
		m, _ := mustLoad(t, `@g = global { i8, [6442450944 x i8], i8 } { i8 1, [6442450944 x i8] zeroinitializer, i8 2 }
			define void @f(ptr %p) {
				store [6442450944 x i8] zeroinitializer, ptr %p
				ret void
			}`)
		assert.EqualValues(t, 6<<30+1, symbol(m, "g").Runs[1].Offset)
	}), uint64(1<<20))
}

func TestLoadingABodyAgainAllocatesNothing(t *testing.T) {
	m, _ := mustLoad(t, "declare i32 @g(ptr, ...)\ndefine void @f(ptr %p) {\n br label %b0\n"+repeat(50, `b%[1]d:
		%%at%[1]d = getelementptr inbounds { i8, [4 x i32] }, ptr %%p, i64 1, i32 1, i64 2
		%%%[2]d = load i32, ptr %%at%[1]d, align 4, !tbaa !1
		%%r%[1]d = tail call i32 (ptr, ...) @g(ptr noundef %%p, i32 %%%[2]d) #1
		%%c%[1]d = icmp eq i32 %%r%[1]d, 7
		br i1 %%c%[1]d, label %%b%[2]d, label %%b50
		`)+"b50: ret void }")
	loader, f, g := m.Source.NewLoader(), new(ir.Func), new(ir.Graph)
	var err error
	assert.Zero(t, testing.AllocsPerRun(5, func() { err = loader.Load(0, f, g) }))
	assert.NoError(t, err)
}

// BenchmarkGrowth shows how time and memory follow the size of the input.
func BenchmarkGrowth(b *testing.B) {
	for _, shape := range []struct {
		name string
		text func(n int) string
	}{
		{"functions", func(n int) string { return repeat(n, "define i32 @f%d() {\n ret i32 %d\n}\n") }},
		{"blocks", func(n int) string {
			return "define void @f(i1 %c) {\n" + repeat(n, "b%d: br i1 %%c, label %%b%d, label %%end\n") + fmt.Sprintf("b%d: br label %%end\nend: ret void }", n)
		}},
		{"switch", func(n int) string {
			return "define i32 @f(i32 %x) {\nswitch i32 %x, label %end [" + repeat(n, "i32 %[2]d, label %%b%[1]d\n") + "]\n" +
				repeat(n, "b%[1]d: br label %%end\n") + "end: %y = phi i32 " + repeat(n, "[%[2]d, %%b%[1]d], ") + "[0, %0]\nret i32 %y }"
		}},
		{"initialiser", func(n int) string {
			return fmt.Sprintf("@g = global [%d x {i32, ptr}] [", n+1) + repeat(n, "{i32, ptr} {i32 %[2]d, ptr @g}, ") + "{i32, ptr} undef]"
		}},
	} {
		for _, n := range []int{20_000, 200_000} {
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				text := []byte(shape.text(n))
				b.ReportAllocs()
				for b.Loop() {
					m, err := Read("in.ll", text, build.Config{})
					require.NoError(b, err)
					loader, f, g := m.Source.NewLoader(), new(ir.Func), new(ir.Graph)
					for fn := range m.Funcs {
						if err := loader.Load(fn, f, g); err != nil {
							b.Fatal(err)
						}
					}
				}
			})
		}
	}
}
