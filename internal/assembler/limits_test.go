package assembler

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
)

// chain repeats a format, which has each number from one up and the number before it.
func chain(n int, format string) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format, i+1, i)
	}
	return out.String()
}

func TestLimits(t *testing.T) {
	const eachRound = 1 << 16
	for _, c := range []struct {
		limit int
		slow  bool
		text  func(n int) string
	}{
		{200, false, func(n int) string { return strings.Repeat(".rept 1\n", n) + "nop\n" + strings.Repeat(".endr\n", n) }},
		{200, false, func(n int) string {
			return ".macro m0\nnop\n.endm\n" + chain(n-1, ".macro m%d\nm%d\n.endm\n") + fmt.Sprint("m", n-1)
		}},
		{10_000, false, func(n int) string { return ".long " + strings.Repeat("(", n) + "1" + strings.Repeat(")", n) }},
		{10_000, false, func(n int) string { return chain(n-1, "s%[2]d = s%[1]d\n") + fmt.Sprintf("s%d = .\n.long s0", n-1) }},
		{10_000, false, func(n int) string {
			return chain(n-1, ".eqv s%[2]d, s%[1]d\n") + fmt.Sprintf(".eqv s%d, 1\n.long s0", n-1)
		}},
		{10_000, false, func(n int) string { return chain(n, ".Ls%d = .Ls%d\n") + fmt.Sprint(".Ls0:\n.long .Ls", n) }},
		{4_000_000, true, func(n int) string { return fmt.Sprintf(".rept 1\n.space %d, late\n.endr\nlate = 1", n-1) }},
		{128 << 20 / eachRound, true, func(n int) string {
			return fmt.Sprintf(".rept %d\n%snop\n.endr", n, strings.Repeat(" ", eachRound-2*expansionCharge))
		}},
		{1 << 30, true, func(n int) string { return fmt.Sprintf(".data\n.fill %d, 1, 1", n) }},
		{16 << 30, true, func(n int) string { return fmt.Sprint(".data\n.space ", n) }},
		{30, false, func(n int) string { return fmt.Sprint(".bss\n.p2align ", n) }},
	} {
		if c.slow && os.Getenv("CMODEL_FULL") != "1" {
			continue
		}
		opts, inside, outside := optionsFor(t, judge.X86), c.text(c.limit), c.text(c.limit+1)
		assert.NoError(t, Assemble(t.Context(), io.Discard, "text.s", inside, opts), "%.40s", inside)
		assert.ErrorContains(t, Assemble(t.Context(), io.Discard, "text.s", outside, opts), PastLimit, "%.40s", outside)
	}
}

// Each of these would pass a limit if its links were followed again and again.
func TestLongChainsStayWithinTheLimits(t *testing.T) {
	for _, text := range []string{
		".eqv s0, 1\n" + chain(12_000, ".eqv s%d, s%d+1\nl%[1]d:\n") + ".long s12000",
		".eqv s0, 1\n" + chain(60, ".eqv s%d, s%d+s%[2]d\n") + ".long s60",
		"a:\nx = a\n.rept 12000\n.long x\nx = x+4\n.endr",
	} {
		assert.NoError(t, Assemble(t.Context(), io.Discard, "text.s", text, optionsFor(t, judge.X86)), "%.40s", text)
	}
}
