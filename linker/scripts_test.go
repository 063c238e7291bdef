// What scripts mean, with the values spelled out.

package linker_test

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/linker"
)

const smallProgram = ".globl _start\n.long 0\n_start: .long 0\n.data\n.ascii \"DATA\""

func symbolsOf(t *testing.T, file *elf.File) map[string]elf.Symbol {
	symbols, err := file.Symbols()
	require.NoError(t, err)
	byName := map[string]elf.Symbol{}
	for _, sym := range symbols {
		byName[sym.Name] = sym
	}
	return byName
}

func segmentTypes(file *elf.File) (types []elf.ProgType) {
	for _, p := range file.Progs {
		types = append(types, p.Type)
	}
	return types
}

func TestValuesDependOnTheirPlace(t *testing.T) {
	_, file := link(t, withScript(t, `
		limit = 0x40;
		SECTIONS {
		  .vec 0x123000 : { SHORT(_start >> 16) SHORT(_start & 0xffff) LONG(. / 2) }
		  .text 0x123400 : { *(.text) halved = _start / 2; counted = limit; whole = ABSOLUTE(_start) / 2; }
		  outside = _start / 2;
		}`), assembled(t, judge.M68k, "a.o", smallProgram))
	data, err := file.Section(".vec").Data()
	require.NoError(t, err)
	assert.Equal(t, []byte{0x00, 0x12, 0x34, 0x04, 0x00, 0x09, 0x18, 0x02}, data)
	symbols := symbolsOf(t, file)
	values := map[string]uint64{"halved": 0x123402, "counted": 0x123440, "whole": 0x91a02, "outside": 0x91a02}
	for name, want := range values {
		assert.Equal(t, want, symbols[name].Value, name)
	}
}

func TestScriptSymbolsMoveWithTheProgram(t *testing.T) {
	object := assembled(t, judge.AArch64, "a.o", smallProgram)
	for expression, moves := range map[string]bool{
		".": true, "_start + 4": true, "4 + _start": true, "(. + 7) & ~7": true, "(. + 7) / 8 * 8": true,
		"ADDR(.data) + . - _start": true, "MAX(., _start)": true,
		". - _start": false, "_start & 0xfff": false, "_start >> 16": false,
		"ABSOLUTE(.)": false, "SIZEOF(.text)": false,
	} {
		const sections = ". = SIZEOF_HEADERS; .text : { *(.text) } .data : { *(.data) }"
		opts := withScript(t, "SECTIONS { "+sections+" x = "+expression+"; }")
		opts.PIE = true
		_, file := link(t, opts, object)
		assert.Equal(t, moves, symbolsOf(t, file)["x"].Section != elf.SHN_ABS, expression)
	}
}

func TestUnallocatedSectionsHaveAddresses(t *testing.T) {
	object := assembled(t, judge.M68k, "a.o", smallProgram+"\n.text\n.long base\n.section .heap\nbase: .space 8")
	for _, kind := range []string{"COPY", "INFO", "DSECT", "OVERLAY"} {
		text := `MEMORY { rom : ORIGIN = 0x1000, LENGTH = 4K  ram : ORIGIN = 0x8000, LENGTH = 0x100 }
			SECTIONS { .text : { *(.text) } > rom  .data : { *(.data) } > ram
			  .heap (` + kind + `) : { *(.heap) . += size; limit = .; } > ram
			  ASSERT(limit <= 0x8100, "no room for the heap") }`
		result, file := link(t, withScript(t, "size = 0xf4;"+text), object)
		assert.Equal(t, uint64(0x8100), symbolsOf(t, file)["limit"].Value)
		assert.True(t, bytes.Contains(result.Output, []byte{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x80, 0x04}),
			"the pointer to base")
		assert.Contains(t, failure(t, withScript(t, "size = 0xf5;"+text), object).Message, "no room for the heap")
	}
}

func TestARegionHoldsItsLengthAndNoMore(t *testing.T) {
	object := assembled(t, judge.M68k, "a.o", smallProgram)
	script := func(rom, ram int) linker.Options {
		return withScript(t, fmt.Sprintf(`MEMORY { rom : ORIGIN = 0x1000, LENGTH = %d  ram : ORIGIN = 0x8000, LENGTH = %d }
			SECTIONS { .text : { *(.text) } > rom  .data : { *(.data) } > ram AT> rom }`, rom, ram))
	}
	link(t, script(12, 4), object)
	assert.Contains(t, failure(t, script(11, 4), object).Message, "region rom is full: it overflowed by 1 byte")
	assert.Contains(t, failure(t, script(12, 3), object).Message, "region ram is full: it overflowed by 1 byte")
}

func TestStatedSegmentFollowsLoadAddresses(t *testing.T) {
	opts := withScript(t, `PHDRS { all PT_LOAD; }
		SECTIONS { .text 0x8000 : { *(.text) } .data 0x100000 : AT(0x8008) { *(.data) } :all }`)
	var warnings []string
	opts.Warn = func(text string) { warnings = append(warnings, text) }
	result, file := link(t, opts, assembled(t, judge.AArch64, "a.o", smallProgram))
	load := file.Progs[0]
	assert.Equal(t, uint64(0x8000), load.Paddr)
	assert.Equal(t, "\x00\x00\x00\x00\x00\x00\x00\x00DATA", string(result.Output[load.Off:][:load.Filesz]))
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], "cannot give section .data both")
}

func TestStrayCharacters(t *testing.T) {
	object := assembled(t, judge.M68k, "a.o", smallProgram+"\n.section .vécteurs,\"a\"\nvectors: .long 1")
	script := func(stray string) linker.Options {
		return withScript(t, "SECTIONS {\n.text 0 : { "+stray+"*(.vécteurs"+stray+") *(.text) }\n}")
	}
	for _, space := range []string{"", "\u00a0", "\xa0", "\u2003", "\u3000", "\u200b", "\ufeff", "\u2028"} {
		_, file := link(t, script(space), object)
		assert.Zero(t, symbolsOf(t, file)["vectors"].Value, "%q", space)
	}
	for stray, name := range map[string]string{"“": "U+201C", "–": "U+2013", "∗": "U+2217", "\x93": "U+0093"} {
		cause := failure(t, script(stray), object)
		assert.Equal(t, [2]int{2, 13}, [2]int{cause.Line, cause.Column})
		assert.Contains(t, cause.Message, name)
	}
}

func TestCommentsEndWithAnyKindOfLine(t *testing.T) {
	object := assembled(t, judge.AArch64, "a.o", ".globl a, b\na: ret\n.section .text.b\nb: ret")
	for flag, text := range map[string]string{
		"--script":               "# one\nc = 1; # two\nd = 2;\n",
		"--version-script":       "# one\n{ global: a; # two\nlocal: *; };\n",
		"--symbol-ordering-file": "# one\nb # two\na\n",
		"--retain-symbols-file":  "# one\nb # two\n",
	} {
		output := func(text string) []byte {
			result, _ := link(t, linker.Options{Args: []string{"-shared", flag, judge.WriteFile(t, "text", text)}}, object)
			return result.Output
		}
		want := output(text)
		assert.False(t, bytes.Equal(want, output("# one")), flag)
		for _, end := range []string{"\r\n", "\r"} {
			assert.True(t, bytes.Equal(want, output(strings.ReplaceAll(text, "\n", end))), "%s with %q", flag, end)
		}
	}
}

func TestScriptsPullMembers(t *testing.T) {
	cpu, folder := judge.M68k, t.TempDir()
	archive, names := filepath.Join(folder, "lib.a"), []string{"one", "two"}
	for _, name := range names {
		member := filepath.Join(folder, name+".o")
		require.NoError(t, os.Rename(cpu.Object(t, ".globl "+name+"\n"+name+": rts"), member))
		judge.Run(t, cpu.Prefix+"ar", "rcs", archive, member)
	}
	inputs := []linker.Input{
		assembled(t, cpu, "a.o", smallProgram+"\n.weak wanted\n.long wanted"),
		{Name: "lib.a", Data: read(t, archive)},
	}
	for statements, want := range map[string][]string{
		"x = one;":                               {"one"},
		"PROVIDE(wanted = one);":                 {"one"},
		"PROVIDE(x = one);":                      nil,
		"PROVIDE(x = two); PROVIDE(wanted = x);": {"two"},
		"LONG(one)":                              {"one"},
		`ASSERT(two, "zero");`:                   {"two"},
		"x = DEFINED(one) ? one : 0;":            nil,
		"x = DEFINED(_start) ? one : two;":       {"one"},
		"x = !DEFINED(_start) ? one : two;":      {"two"},
	} {
		_, file := link(t, withScript(t, "SECTIONS { .text 0x100 : { *(.text) "+statements+" } }"), inputs...)
		symbols := symbolsOf(t, file)
		for _, name := range names {
			assert.Equal(t, slices.Contains(want, name), symbols[name].Value != 0, "%s with %s", name, statements)
		}
	}
}

func TestOnlySegmentsThatAreAskedFor(t *testing.T) {
	const script = "ENTRY(_start) SECTIONS { .text 0x80010000 : { *(.text) } /DISCARD/ : { *(.MIPS.abiflags) } %s }"
	const code, note = ".globl _start\n_start: b _start\n", `.section .note.GNU-stack,""`
	load, stack, registers := elf.PT_LOAD, elf.PT_GNU_STACK, elf.PT_MIPS_REGINFO
	for _, c := range []struct {
		more, rule string
		args       []string
		want       []elf.ProgType
	}{
		{"", "", []string{"--gc-sections"}, []elf.ProgType{load}},
		{"", "", nil, []elf.ProgType{registers, load}},
		{"", ".reginfo : { KEEP(*(.reginfo)) }", []string{"--gc-sections"}, []elf.ProgType{registers, load}},
		{"", "", []string{"--gc-sections", "-z", "noexecstack"}, []elf.ProgType{load, stack}},
		{note, "", []string{"--gc-sections"}, []elf.ProgType{load, stack}},
		{note, "", []string{"--gc-sections", "-z", "nognustack"}, []elf.ProgType{load}},
	} {
		opts := withScript(t, fmt.Sprintf(script, c.rule))
		opts.Args = append(opts.Args, c.args...)
		_, file := link(t, opts, assembled(t, judge.MIPSEL, "a.o", code+c.more))
		assert.Equal(t, c.want, segmentTypes(file), "%+v", c)
	}
}

// What is pulled, and where it goes, depends on the script's place among the inputs.
func TestScriptsAmongArchives(t *testing.T) {
	cpu := judge.M68k
	t.Chdir(t.TempDir())
	for name, value := range map[string]string{"_start": "x", "x": "1", "h": "2", "z": "3"} {
		require.NoError(t, os.Rename(cpu.Object(t, fmt.Sprintf(".globl %s\n%[1]s: .long %s", name, value)), name+".o"))
		judge.Run(t, cpu.Prefix+"ar", "rcs", name+".a", name+".o")
	}
	for _, statement := range []string{
		"PROVIDE(x = 5);", "PROVIDE(x = _start);", "PROVIDE(x = .);", "y = h;", "y = DEFINED(_start) ? 1 : h;",
		"*x.a(.text)", "*x.a:(.text)", "*x.o(.text)", "EXCLUDE_FILE(*x.a) *(.text) LONG(0)",
	} {
		require.NoError(t, os.WriteFile("a.ld", []byte("SECTIONS { .text 0x100 : { "+statement+" *(.text) } }"), 0o644))
		for _, order := range []string{"-T a.ld _start.o x.a h.a z.o", "_start.o -T a.ld x.a h.a z.o", "_start.o x.a -T a.ld h.a z.o"} {
			c := compareWithGNU(t, cpu, strings.Fields(order)...)
			assert.Zero(t, c.gnu.Status, c.gnu.Stderr)
			assert.Empty(t, c.differences, "%s with %s", order, statement)
		}
	}
}

// GNU ld gives both variables the same offset if the zeros come first.
func TestThreadLocalOrphansStayTogether(t *testing.T) {
	const (
		zeros = ".section .tbss,\"awT\",@nobits\nz: .space 5\n"
		data  = ".section .tdata,\"awT\"\n.balign 8\nd: .long 1\n"
		other = ".section .more,\"aw\"\n.long 2\n"
	)
	for _, sections := range []string{zeros + other + data, data + other + zeros} {
		object := assembled(t, judge.AArch64, "a.o", smallProgram+"\n"+sections)
		for _, rules := range []string{"", ".data : { *(.data) }", ".tdata : { *(.tdata) }", ".tbss : { *(.tbss) }"} {
			_, file := link(t, withScript(t, "SECTIONS { .text 0x10000 : { *(.text) } "+rules+" }"), object)
			symbols := symbolsOf(t, file)
			assert.Equal(t, [2]uint64{0, 4}, [2]uint64{symbols["d"].Value, symbols["z"].Value}, rules)
		}
	}
}

func TestLongChainsOfForwardReferencesSettle(t *testing.T) {
	const symbols, sections = 5000, 60
	var text strings.Builder
	for i := range symbols {
		fmt.Fprintf(&text, "s%d = s%d + 4;\n", i, i+1)
	}
	fmt.Fprintf(&text, "s%d = ADDR(.d0);\ntwice = 1; between = twice + s0; twice = 2;\nSECTIONS {\n", symbols)
	for i := range sections {
		fmt.Fprintf(&text, ".d%d ADDR(.d%d) - 4 : { LONG(0) }\n", i, i+1)
	}
	fmt.Fprintf(&text, ".d%d 0x1000 : { *(.text .data) } }", sections)
	_, file := link(t, withScript(t, text.String()), assembled(t, judge.M68k, "a.o", smallProgram))
	values := symbolsOf(t, file)
	assert.EqualValues(t, 0x1000-4*sections+4*symbols, values["s0"].Value)
	assert.Equal(t, values["s0"].Value+1, values["between"].Value)
}
