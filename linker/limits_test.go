package linker_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/linker"
)

func TestLimitsOfScripts(t *testing.T) {
	start := assembled(t, judge.AArch64, "a.o", ".globl _start\n_start: ret\n")
	t.Chdir(t.TempDir())
	write := func(name, text string) string {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
		return name
	}
	// nested returns the first of so many scripts, each of which names the next.
	nested := func(n int, format string) string {
		name := write("last.ld", "a = 1;")
		for i := range n - 1 {
			name = write(fmt.Sprint(i, ".ld"), fmt.Sprintf(format, name))
		}
		return name
	}
	numbered := func(n int, format string) string {
		var out strings.Builder
		for i := range n {
			fmt.Fprintf(&out, format, i)
		}
		return out.String()
	}
	for _, c := range []struct {
		limit int
		args  func(n int) string
	}{
		{10, func(n int) string { return "-T " + nested(n+1, "INCLUDE %s") }},
		{10, func(n int) string { return nested(n, "INPUT(%s)") }},
		{1000, func(n int) string { return "-T " + write("all.ld", strings.Repeat("INCLUDE last.ld\n", n)) }},
		{1000, func(n int) string { return write("all.ld", strings.Repeat("INPUT(last.ld)\n", n-1)) }},
		{10_000, func(n int) string { return "-shared --version-script " + write("versions", numbered(n, "V%d {};\n")) }},
		{65_534, func(n int) string {
			segments := "PHDRS { code PT_LOAD;\n" + numbered(n-1, "p%d PT_NULL;\n") + "}"
			return "-T " + write("all.ld", segments+"SECTIONS { .text : { *(.text) } :code }")
		}},
		{65_276, func(n int) string {
			return "-T " + write("all.ld", "SECTIONS { .text : { *(.text) }\n"+numbered(n-1, ".s%d : { LONG(0) }\n")+"}")
		}},
	} {
		opts := linker.Options{Args: strings.Fields(c.args(c.limit))}
		_, err := linker.Link(t.Context(), []linker.Input{start}, opts)
		assert.NoError(t, err)
		opts.Args = strings.Fields(c.args(c.limit + 1))
		assert.Contains(t, failure(t, opts, start).Message, "past the limit")
	}
}

func TestLimitsOfSizes(t *testing.T) {
	start := func(more string) linker.Input {
		return assembled(t, judge.AArch64, "a.o", ".globl _start\n_start: ret\n"+more)
	}
	plain := start("")
	link(t, linker.Options{}, start(".bss\n.skip 1<<44\n"))
	assert.Contains(t, failure(t, linker.Options{}, start(".bss\n.skip (1<<44)+1\n")).Message, "limit of 16 TiB")

	link(t, linker.Options{}, start(".comm a, 1, 1<<32\n"))
	assert.Contains(t, failure(t, linker.Options{}, start(".comm a, 1, 1<<33\n")).Message, "impossible size or alignment")

	padded := withScript(t, "SECTIONS { .text : { *(.text) . += 256M + 1; } }")
	assert.Contains(t, failure(t, padded, plain).Message, "limit of 256 MiB")
	padded.Args = append(padded.Args, "-r")
	assert.Contains(t, failure(t, padded, plain).Message, "limit of 256 MiB")

	link(t, withScript(t, "a = "+strings.Repeat("1 + ", 1000)+"1;"), plain)
	for _, opening := range []string{"1 + ", "(", "-"} {
		deep := withScript(t, "a = "+strings.Repeat(opening, 1001)+"1;")
		assert.Contains(t, failure(t, deep, plain).Message, "limit of 1000")
	}
}
