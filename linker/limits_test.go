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
