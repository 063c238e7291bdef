package sizes_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/codegen"
	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/internal/dev/toolchain"
	"github.com/cmodelgen/cmodel/models"
	"github.com/cmodelgen/cmodel/sizes"
)

// counter has data of three sizes, under the names that it is given.
const counter = `
@"%[1]s" = global i32 1
@table = global [300 x i32] zeroinitializer
@text = constant [6 x i8] c"hello\00"
declare i32 @puts(ptr)
define i32 @"%[2]s"(i32 %%i) noinline {
  %%at = getelementptr i32, ptr @table, i32 %%i
  %%n = load volatile i32, ptr @"%[1]s"
  store volatile i32 %%n, ptr %%at
  call i32 @puts(ptr @text)
  ret i32 %%n
}
define i32 @main() {
  %%n = call i32 @"%[2]s"(i32 3)
  %%m = add i32 %%n, 1
  ret i32 %%m
}`

var plainCounter = fmt.Sprintf(counter, "count", "step")

func program(t *testing.T, target, text string, linkArgs ...string) []sizes.Program {
	module, err := codegen.Parse("program.ll", []byte(text), target)
	require.NoError(t, err)
	return []sizes.Program{{Modules: []*codegen.Module{module}, LinkArgs: linkArgs}}
}

func sweep(t *testing.T, target, text string, opts sizes.Options, linkArgs ...string) *sizes.Report {
	report, err := sizes.Sweep(t.Context(), program(t, target, text, linkArgs...), opts)
	require.NoError(t, err)
	return report
}

func best(t *testing.T, report *sizes.Report) sizes.Row {
	i := slices.IndexFunc(report.Rows, func(r sizes.Row) bool { return r.Best })
	require.GreaterOrEqual(t, i, 0)
	return report.Rows[i]
}

// sizeOf adds up what size -A says of a program's code, and of all that takes memory.
func sizeOf(t *testing.T, cpu *judge.CPU, path string) (text, all uint64) {
	for line := range strings.Lines(judge.Run(t, cpu.Prefix+"size", "-A", path)) {
		fields := strings.Fields(line)
		if len(fields) != 3 || fields[0][0] != '.' || fields[2] == "0" {
			continue
		}
		size, err := strconv.ParseUint(fields[1], 10, 64)
		require.NoError(t, err)
		if all += size; fields[0] == ".text" {
			text += size
		}
	}
	return text, all
}

func TestFiguresAreThoseOfSeparateLinks(t *testing.T) {
	tools, err := toolchain.New(t.TempDir())
	judge.Check(t, err)
	module := judge.WriteFile(t, "program.ll", plainCounter)
	judge.EachCPU(t, func(t *testing.T, cpu *judge.CPU) {
		opts := sizes.Options{PIC: []bool{false, true}, Search: 2}
		if cpu == judge.H8300H || cpu == judge.H8300S {
			opts.PIC = nil
		}
		for _, row := range sweep(t, cpu.Name, plainCounter, opts).Rows {
			require.True(t, row.OK, "%s: %s", row.Flags, row.Error)
			path := filepath.Join(t.TempDir(), "program")
			judge.Check(t, judge.Do(tools.Gen(cpu, strings.Fields(row.Flags), []string{"--exe", "-o", path, module})))
			text, all := sizeOf(t, cpu, path)
			assert.Equal(t, [2]uint64{text, all}, [2]uint64{row.Text, row.Total + row.BSS}, row.Flags)
			assert.Positive(t, row.ProgramText)
			assert.Positive(t, row.RuntimeText)
			assert.LessOrEqual(t, row.ProgramText+row.RuntimeText, row.Text)
		}
	})
}

func TestRungsAccountForWhatRelaxationSaves(t *testing.T) {
	rows := sweep(t, "aarch64", plainCounter, sizes.Options{Models: []models.Size{models.Large}}).Rows
	plain, relaxed, saved := rows[0], rows[1], 0
	for _, rung := range relaxed.Rungs {
		saved += rung.Saved
	}
	assert.Positive(t, saved)
	assert.Equal(t, plain.ProgramText-relaxed.ProgramText, uint64(saved))
	assert.Equal(t, [2]int{5, 5}, [2]int{plain.References, relaxed.References})
	assert.Less(t, relaxed.EstimatedCycles, plain.EstimatedCycles)
	assert.Equal(t, "step", plain.Functions[0].Name)
}

func TestUndefinedSymbolsBecomeImports(t *testing.T) {
	const text = `@outside = external global [100 x i32]
declare i32 @elsewhere(ptr)
define i32 @main() {
  %n = call i32 @elsewhere(ptr @outside)
  ret i32 %n
}`
	judge.EachCPU(t, func(t *testing.T, cpu *judge.CPU) {
		row := best(t, sweep(t, cpu.Name, text, sizes.Options{}))
		assert.Equal(t, []string{"elsewhere", "outside"}, row.Imports)
		assert.GreaterOrEqual(t, row.BSS, uint64(400))
	})
}

func TestSearchFindsTheLargestThresholdThatLinks(t *testing.T) {
	// The first seven fit MIPS's window together.
	var globals, loads string
	for i := 1; i <= 12; i++ {
		globals += fmt.Sprintf("@g%d = global [%d x i8] zeroinitializer\n", i, 2048*i)
		loads += fmt.Sprintf("  load volatile i8, ptr @g%d\n", i)
	}
	text := globals + "define i32 @main() {\n" + loads + "  ret i32 0\n}"
	largest := 0
	for _, row := range sweep(t, "mips", text, sizes.Options{Search: 2}).Rows {
		if n, err := strconv.Atoi(row.SmallData); err == nil && row.OK {
			largest = max(largest, n)
		}
		if row.Model == "small" {
			assert.Contains(t, row.Error, "-mcmodel=")
			assert.Equal(t, uint64(2048*78), row.BSS, "a failure has its unlinked sizes")
		}
	}
	assert.Equal(t, 2048*7, largest)
}

// crowdedText has small objects, and then an array that takes most of the reach of AArch64's adrp.
func crowdedText() string {
	var globals, uses string
	for i := 1; i <= 12; i++ {
		globals += fmt.Sprintf("@g%d = global [%d x i8] zeroinitializer\n", i, 8*i)
		uses += strings.Repeat(fmt.Sprintf("  store volatile i8 1, ptr @g%d\n", i), 8)
	}
	return globals + `@big = global [3221225472 x i8] zeroinitializer
@huge = global [8589934592 x i8] zeroinitializer
define i32 @main() {
` + uses + `  store volatile i8 1, ptr getelementptr (i8, ptr @big, i64 3221225471)
  store volatile i8 1, ptr getelementptr (i8, ptr @huge, i64 8589934591)
  ret i32 0
}`
}

func TestAdviceDoesNotSellRoomForATrifle(t *testing.T) {
	opts := sizes.Options{Models: []models.Size{models.Medium}, Relax: []bool{false}, Search: 2}
	opts.Code.Position = codegen.NoPIC
	report := sweep(t, "aarch64", crowdedText(), opts)
	advised := best(t, report)
	least := slices.MinFunc(slices.DeleteFunc(report.Rows, func(r sizes.Row) bool { return !r.OK }),
		func(a, b sizes.Row) int { return int(a.Total) - int(b.Total) })
	assert.Less(t, least.Total, advised.Total)
	assert.Greater(t, advised.Room.Bytes, 3*least.Room.Bytes)
	assert.LessOrEqual(t, advised.Total, least.Total+32)
}

func TestTheLargeModelHasNoLimit(t *testing.T) {
	judge.EachCPU(t, func(t *testing.T, cpu *judge.CPU) {
		for _, row := range sweep(t, cpu.Name, plainCounter, sizes.Options{Models: []models.Size{models.Large}}).Rows {
			if row.Room != nil { // The H8S has more memory than its calls reach.
				assert.Greater(t, row.Room.Bytes, uint64(8<<20), "%s, for %s", row.Flags, row.Room.Symbol)
				assert.Equal(t, judge.H8300S, cpu)
			}
		}
	})
}

func TestAlternativesAreThoseOfSeparateLinks(t *testing.T) {
	tools, err := toolchain.New(t.TempDir())
	judge.Check(t, err)
	twin := "define internal i32 @%s(i32 %%x) unnamed_addr noinline {\n  %%y = mul i32 %%x, %%x\n  ret i32 %%y\n}\n"
	text := fmt.Sprintf(twin, "a") + fmt.Sprintf(twin, "b") + "define void @filler() {\n" +
		strings.Repeat("  store volatile i32 1, ptr null\n", 40) + `  ret void
}
define i32 @main(i32 %n) {
  %a = call i32 @a(i32 %n)
  %b = call i32 @b(i32 %a)
  %c = add i32 %b, 1
  ret i32 %c
}`
	row, module := best(t, sweep(t, "m68k", text, sizes.Options{Alternatives: true})), judge.WriteFile(t, "program.ll", text)
	require.Len(t, row.Alternatives, 4)
	for i, a := range row.Alternatives {
		path := filepath.Join(t.TempDir(), "program")
		judge.Check(t, judge.Do(tools.Gen(judge.M68k, strings.Fields(row.Flags+" "+a.Flags), []string{"--exe", "-o", path, module})))
		_, all := sizeOf(t, judge.M68k, path)
		assert.Equal(t, all, a.Total+row.BSS, a.Way)
		if i > 0 {
			assert.Less(t, a.Total, row.Alternatives[i-1].Total, a.Way)
		}
	}
}

func TestOnlyShortAddressesReachTheTopOfTheChart(t *testing.T) {
	for target, wraps := range map[string]bool{"aarch64": false, "m68k": true} {
		var page strings.Builder
		require.NoError(t, sweep(t, target, plainCounter, sizes.Options{Models: []models.Size{models.Large}}).WriteHTML(&page))
		atEdge := regexp.MustCompile(`class="reach" style="--left:(9\d|100)`).MatchString(page.String())
		assert.Equal(t, [2]bool{wraps, wraps}, [2]bool{atEdge, strings.Contains(page.String(), "at the right edge")}, target)
	}
}

func TestAFullRegionIsARow(t *testing.T) {
	const script = "MEMORY { rom : ORIGIN = 0x400, LENGTH = %d } SECTIONS { .text : { *(.init .text* .rodata* .data* .bss*) } > rom }"
	link := func(length uint64) []sizes.Row {
		opts := sizes.Options{Models: []models.Size{models.Large}}
		return sweep(t, "m68k", plainCounter, opts, "-T", judge.WriteFile(t, "rom.ld", fmt.Sprintf(script, length))).Rows
	}
	rows := link(link(1 << 20)[1].Total)
	assert.Contains(t, rows[0].Error, "region rom is full")
	assert.True(t, rows[1].Best, rows[1].Error)
}

func TestFaultsOfTheInputEndTheSweep(t *testing.T) {
	_, err := sizes.Sweep(t.Context(), program(t, "m68k", "define i32 @main() {\n  ret i32 %x\n}"), sizes.Options{})
	assert.ErrorContains(t, err, "program.ll:2:")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = sizes.Sweep(ctx, program(t, "m68k", plainCounter), sizes.Options{})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestWorkersChangeNothing(t *testing.T) {
	var reports [2]bytes.Buffer
	for i, workers := range []int{1, 8} {
		opts := sizes.Options{Search: 3, Code: codegen.Options{Workers: workers}}
		require.NoError(t, sweep(t, "mips", plainCounter, opts).WriteJSON(&reports[i]))
	}
	assert.Equal(t, reports[0].String(), reports[1].String())
}

func TestNamesStayTextInCSVAndJSON(t *testing.T) {
	const formula = "=1+1,é"
	report := sweep(t, "aarch64", fmt.Sprintf(counter, "count", formula), sizes.Options{Models: []models.Size{models.Large}})
	var text bytes.Buffer
	require.NoError(t, report.WriteCSV(&text))
	records, err := csv.NewReader(&text).ReadAll()
	require.NoError(t, err)
	assert.Equal(t, "'"+formula, records[1][slices.Index(records[0], "dearest_function")])

	require.NoError(t, report.WriteJSON(&text))
	var rows []sizes.Row
	require.NoError(t, json.Unmarshal(text.Bytes(), &rows))
	assert.Equal(t, formula, rows[0].Functions[0].Name)
}

func TestNamesStayTextInABrowser(t *testing.T) {
	const attack = "<script>document.body.remove()</script>"
	var page strings.Builder
	require.NoError(t, sweep(t, "aarch64", fmt.Sprintf(counter, "<script>", attack), sizes.Options{Search: 2}).WriteHTML(&page))
	dom := judge.Run(t, "chromium", "--headless", "--no-sandbox", "--disable-background-networking", "--user-data-dir="+t.TempDir(),
		"--dump-dom", judge.WriteFile(t, "page.html", page.String()))
	assert.Contains(t, dom, "<td>&lt;script&gt;</td>")
	assert.Contains(t, dom, "<td>&lt;script&gt;document.body.remove()&lt;/script&gt;</td>")
	assert.NotContains(t, dom, "<script")
}

func Example() {
	text, err := os.ReadFile("../examples/climate.ll")
	if err != nil {
		panic(err)
	}
	module, err := codegen.Parse("climate.ll", text, "aarch64")
	if err != nil {
		panic(err)
	}
	programs := []sizes.Program{{Modules: []*codegen.Module{module}}}
	report, err := sizes.Sweep(context.Background(), programs, sizes.Options{Relax: []bool{true}})
	if err != nil {
		panic(err)
	}
	for _, row := range report.Rows {
		fmt.Printf("%s: links %t\n", row.Model, row.OK)
	}
	// Output:
	// small: links false
	// medium: links true
	// large: links true
}
