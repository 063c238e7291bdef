package linker_test

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/linker"
)

func TestTheRuntimeFindsEveryConstructor(t *testing.T) {
	// Each constructor's address is its place in the order. The image starts with the array's bounds.
	const constructors = `
		.section .init_array,"aw";       .dc.a c3
		.section .ctors,"aw";            .dc.a c5, c4
		.section .init_array.00200,"aw"; .dc.a c2
		.section .ctors.65435,"aw";      .dc.a c1
	`
	for _, c := range []struct {
		cpu    *judge.CPU
		prefix string
		order  binary.ByteOrder
		word   int
	}{{judge.AArch64, "", binary.LittleEndian, 8}, {judge.H8300H, "_", binary.BigEndian, 4}} {
		lines := func(text string) string { return strings.ReplaceAll(text, ";", "\n") } // The H8's comments start so.
		program := assembled(t, c.cpu, "a.o", lines(constructors))
		runtime := assembled(t, c.cpu, "start.o", lines(fmt.Sprintf(
			".globl _start; _start: .long %s__init_array_start, %[1]s__init_array_end;", c.prefix)))
		options := func(rules string) linker.Options {
			opts := withScript(t, "c1 = 1; c2 = 2; c3 = 3; c4 = 4; c5 = 5;"+
				"SECTIONS { .text : { *(.text) } .data : { "+rules+" } }")
			opts.Format, opts.GCSections = linker.Binary, true
			opts.Missing = func(w linker.Wanted) ([]linker.Input, error) {
				if w.Defined("_start") {
					return nil, nil
				}
				return []linker.Input{runtime}, nil
			}
			return opts
		}
		for _, rules := range []string{"", "*(.ctors*)", "*(.init_array)", "*(.init_array) *(.ctors*)"} {
			result, err := linker.Link(t.Context(), []linker.Input{program}, options(rules))
			require.NoError(t, err)
			image := result.Output
			array := image[c.order.Uint32(image):c.order.Uint32(image[4:])]
			assert.Len(t, array, 5*c.word, "%s: %s", c.cpu.Name, rules)
			order := strings.ReplaceAll(string(array), "\x00", "")
			assert.Equal(t, "\x01\x02\x03\x04\x05", order, "%s: %s", c.cpu.Name, rules)
		}
		assert.Contains(t, failure(t, options(c.prefix+"__init_array_start = .;"), program).Message, "would not run")
		assert.Contains(t, failure(t, options("*(.init_array.*) } .more : { *(.init_array)"), program).Message, "apart")
	}
}
