// Debug information, as gdb sees it.

package conformance

import (
	"debug/dwarf"
	"debug/elf"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// onEachDebuggable leaves out the H8, for which Debian has no gdb.
func onEachDebuggable(t *testing.T, test func(b workbench)) {
	onEachWorkbench(t, func(b workbench) {
		if !b.isH8() {
			test(b)
		}
	})
}

// debug runs the program under gdb, which obeys the script from before main.
func (b workbench) debug(script string) string {
	b.Helper()
	start, emulated := "starti\n", make(chan error, 1)
	if b.cpu.IsHost() {
		emulated <- nil
	} else {
		// The path of a socket must be short.
		dir, err := os.MkdirTemp("", "stub")
		require.NoError(b, err)
		defer os.RemoveAll(dir)
		judge.Tool(b, b.cpu.Emulator[0])
		emulator := judge.Cmd(b.cpu.Emulator, []string{"-g", dir + "/s", b.program()})
		emulator.Timeout = time.Minute
		go func() {
			_, err := emulator.Run()
			emulated <- err
		}()
		start = fmt.Sprintf("shell until [ -S %s/s ]; do sleep 0.02; done; sleep 0.02\ntarget remote %[1]s/s\n", dir)
	}
	script = b.write("script.gdb", "set confirm off\nset width 0\nset breakpoint always-inserted\n"+start+script)
	gdb := []string{"prlimit", "--core=0", judge.Tool(b, judge.GDB), "-nx", "-batch", "-x", script, b.program()}
	result, err := judge.Cmd(gdb).Run()
	judge.Check(b, err)
	require.Zero(b, result.Status, result.Stdout+result.Stderr)
	require.NoError(b, <-emulated)
	assert.NotContains(b, result.Stderr, "Python Exception")
	return result.Stdout
}

// shows checks that a run under gdb prints the parts, in their order.
func (b workbench) shows(script string, parts ...string) {
	b.Helper()
	output := b.debug(strings.ReplaceAll(script, "; ", "\n") + "\nkill\n")
	for rest, found := output, false; len(parts) > 0; parts = parts[1:] {
		_, rest, found = strings.Cut(rest, parts[0])
		require.True(b, found, "%q is missing from\n%s", parts[0], output)
	}
}

func TestDebugSession(t *testing.T) {
	const source, common = "testdata/debug/session.c", "-g --runtime -fno-pic -mcmodel=large "
	onEachDebuggable(t, func(b workbench) {
		b.drive(common+"-O0", source)
		b.shows("break measure; continue; next; print copy; step; next; info locals; backtrace; until 25; print result",
			"measure (s=0x", "<first>, scale=2) at", "session.c:23", "24\t",
			`"box", kind = SQUARE, sides = {3, 4}, flag = 5, area = 0}`,
			"area (s=0x", "session.c:17", "18\t", "product = 12",
			"#0  area", "#1 ", "measure", "session.c:24", "#2 ", "main", "session.c:31", "25\t", "= 24")
		for _, level := range someOf(unoptimised, "-O2") {
			b.drive(common+level, source)
			b.shows("break show; continue; backtrace; delete; break session.c:26; continue; print result; print scale",
				"#0  show (value=12)", "#1 ", "area (", "session.c:18", "#2 ", "measure (", "scale=2", "session.c:24",
				"#3 ", "main", "session.c:31", "26\t", "= 24", "= 2")
		}
	})
}

func TestADebuggerStepsThroughTheShortestLoop(t *testing.T) {
	b := newWorkbench(t, judge.MIPS)
	b.drive("-g --runtime -fno-pic "+unoptimised, b.write("loop.c", `volatile int rounds = 3;
int main(void) {
	for (int i = rounds; --i != 0;) {}
	return rounds - 3;
}`))
	b.shows("break main; continue; next", "3\t", "4\t")
}

func TestLinesAfterGNULd(t *testing.T) {
	onEachDebuggable(t, func(b workbench) {
		b.drive("-g -c -O2 -fno-pic -ffunction-sections -Ddouble=int", "testdata/debug/session.c")
		object := b.write("a.o", b.read(b.program()))
		judge.Check(b, judge.Do(b.cpu.Ld("--gc-sections", "--unresolved-symbols=ignore-all", "-e", "main", "-o",
			b.program(), object)))
		// LLVM takes the strings that GNU ld merges by their ends for faults.
		b.verifiesDWARF(b.program(), "--debug-info", "--debug-line")
		b.says(b.binutil("addr2line", fmt.Sprintf("%#x -e", b.address("measure")), b.program()), "session.c:22")
	})
}

func TestDebuggingOtherLanguages(t *testing.T) {
	if !judge.X86.IsHost() {
		t.Skip("the programs run on x86-64")
	}
	run := func(name string, test func(b workbench, source, main string)) {
		t.Run(name, func(t *testing.T) {
			b := newWorkbench(t, judge.X86)
			test(b, "testdata/debug/session."+name, b.write("main.c", "void fill(int); int main() { fill(7); }"))
			b.verifiesDWARF(b.program())
		})
	}
	run("cc", func(b workbench, source, _ string) {
		b.drive("-g -fno-rtti", source, "-lstdc++")
		b.shows("break geometry::Square::sides; continue; print *this; print calls; ptype corner; up; whatis shape",
			"Square::sides (this=0x", "<geometry::Shape> = {", "static limit = 9", "corner = {x = 1, y = 2}", "= 7",
			"struct geometry::Point<short> [with T = short]", "const geometry::Shape &")
	})
	run("f90", func(b workbench, source, main string) {
		b.drive("-g -c", source)
		b.drive("", main, b.write("a.o", b.read(b.program())))
		b.shows("break session.f90:8; continue; print grid; print half", "((7, 1) (7, 7))", "0.5")
	})
	run("rs", func(b workbench, source, main string) {
		judge.Run(b, "rustc", "-g", "-Awarnings", "-Cpanic=abort", "--crate-type=lib", "--emit=llvm-ir", "-o",
			b.path("a.ll"), source)
		b.drive("-O0", main, b.path("a.ll"))
		// Gdb 13 crashes on printing a whole variant that has fields, also after rustc's own back end.
		b.shows("break session.rs:9; continue; print shapes[0]; print shapes[1].width; print pair",
			"Shape::Dot", "= 7", "(7, \"two\")")
	})
}

// lineRows returns the rows of the program's line tables.
func (b workbench) lineRows() (rows []dwarf.LineEntry) {
	file, err := elf.Open(b.program())
	require.NoError(b, err)
	defer file.Close()
	data, err := file.DWARF()
	require.NoError(b, err)
	for units := data.Reader(); ; units.SkipChildren() {
		unit, err := units.Next()
		require.NoError(b, err)
		if unit == nil {
			return rows
		}
		lines, err := data.LineReader(unit)
		require.NoError(b, err)
		for row := (dwarf.LineEntry{}); lines.Next(&row) == nil; {
			rows = append(rows, row)
		}
	}
}

// A stop is what gdb shows of a frame. Visit is empty for the newest frame, and else says which call this is.
type stop struct {
	Place struct {
		Function, Visit string
		Line            int
	}
	Values map[string]string
	PC     uint64
}

// stops runs the program with a breakpoint in stop, and on the start of every statement.
func (b workbench) stops(source []string) (stops []stop) {
	script := "source testdata/debug/stops.py\npython Stop('*stop')\n"
	for _, row := range b.lineRows() {
		// A closing brace has code in some builds only.
		inBody := row.Line > strings.Count(stopperPrelude, "\n") && source[row.Line-1][0] != '}'
		if row.IsStmt && !row.EndSequence && inBody {
			script += fmt.Sprintf("python Stop('*%d')\n", row.Address)
		}
	}
	for line := range strings.Lines(b.debug(script + "continue\n")) {
		if text, ok := strings.CutPrefix(line, "STOP"); ok {
			stops = append(stops, stop{})
			require.NoError(b, json.Unmarshal([]byte(text), &stops[len(stops)-1]))
		}
	}
	return stops
}

func (s stop) agreesWith(truth stop) bool {
	if s.Place != truth.Place {
		return false
	}
	for name, value := range s.Values {
		if truth.Values[name] != value {
			return false
		}
	}
	return true
}

func TestOptimisedValuesAreTrue(t *testing.T) {
	const common = "-g -w --runtime -fno-pic -fno-optimize-sibling-calls "
	onEachDebuggable(t, func(b workbench) {
		seeds, shown := 1, 0
		if full {
			seeds = 40
		}
		for seed := 1; seed <= number(t, "CMODEL_SEEDS", seeds); seed++ {
			text := randomStopper(uint64(seed))
			source, lines := b.write("stops.c", text), strings.Split(text, "\n")
			b.drive(common+"-O0", source)
			truth := b.stops(lines)
			// After clang's own optimiser the IR itself gives some values wrongly.
			b.drive(common+unoptimised, source)
			for _, s := range b.stops(lines) {
				if shown += len(s.Values); !slices.ContainsFunc(truth, s.agreesWith) {
					there := slices.DeleteFunc(truth, func(o stop) bool { return o.Place != s.Place })
					b.Errorf("seed %d: gdb shows\n%v\nbut at -O0\n%v", seed, s, there[:min(len(there), 3)])
					break
				}
			}
		}
		b.Logf("%d values compared", shown)
		assert.Positive(b, shown)
	})
}
