package linker_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/linker"
)

func TestSlipsInScriptsAndListsAreRefused(t *testing.T) {
	object := assembled(t, judge.AArch64, "a.o", ".globl a, b\na: b: ret\n")
	options := func(option, text string) linker.Options {
		return linker.Options{Args: []string{"-shared", option, judge.WriteFile(t, "list", text)}}
	}
	for _, c := range [][3]string{
		{"--version-script", "{ global: a; Local: *; };", `1:14: error: the labels are global and local, not "Local"`},
		{"--version-script", "{ global: a; locals:*; };", `not "locals"`},
		{"--version-script", "{ global: a local: *; };", `expected ";"`},
		{"--version-script", `{ extern "D" { a; }; };`, `not "D"`},
		{"--dynamic-list", "{ global: *; local: b; };", "cannot make symbols local"},
		{"--retain-symbols-file", "\xff\xfea\x00", "UTF-16"},
		{"-T", "a = 0xffffffff800000000;", "up to 64 bits"},
		{"-T", "TARGET(binary)", "-b binary"},
	} {
		assert.Contains(t, failure(t, options(c[0], c[1]), object).Message, c[2])
	}

	_, file := link(t, options("--version-script", "{ global: a/* only */; local: *; };"), object)
	symbols, err := file.DynamicSymbols()
	require.NoError(t, err)
	require.Len(t, symbols, 1)
	assert.Equal(t, "a", symbols[0].Name)
}

func TestAFillMayBeLongerThanANumber(t *testing.T) {
	opts := withScript(t, "SECTIONS { .a : { BYTE(0) . += 10; FILL(0x090807060504030201) . += 9; } =0x010203040506070809 }")
	opts.Format = linker.Binary
	result, err := linker.Link(t.Context(), []linker.Input{assembled(t, judge.AArch64, "a.o", "")}, opts)
	require.NoError(t, err)
	assert.Equal(t, []byte{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 9, 8, 7, 6, 5, 4, 3, 2, 1}, result.Output)
}
