// The pointers to exception tables and personalities, where the linker changes their form.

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

// withHandler takes the encodings of the personality and of the table.
const withHandler = `.globl _start
_start: .cfi_startproc
.cfi_personality %#x, personality
.cfi_lsda %#x, table
nop
.cfi_def_cfa_offset 16
nop
.cfi_endproc
.data
personality: .long 0
table: .long 0
`

// augmentations returns what readelf finds in the CIE and in the FDE of a program with one function.
func augmentations(t *testing.T, program []byte) (data [][]byte) {
	rows := judge.Run(t, "readelf", "-wf", judge.WriteFile(t, "program", string(program)))
	assert.Contains(t, rows, "DW_CFA_def_cfa_offset: 16")
	for line := range strings.Lines(rows) {
		if _, digits, found := strings.Cut(line, "Augmentation data:"); found {
			var bytes []byte
			_, err := fmt.Sscanf(strings.ReplaceAll(digits, " ", ""), "%x", &bytes)
			require.NoError(t, err)
			data = append(data, bytes)
		}
	}
	require.Len(t, data, 2, rows)
	return data
}

func TestWidenedRecordsReachTheirExceptionTables(t *testing.T) {
	opts := withScript(t, "SECTIONS { .text 0x10000 : { *(.text) } .data : { *(.data) } "+
		".eh_frame 0x200000000 : { *(.eh_frame) } }")
	result, file := link(t, opts, assembled(t, judge.AArch64, "a.o", fmt.Sprintf(withHandler, 0x9b, 0x1b)))
	records, err := file.Section(".eh_frame").Data()
	require.NoError(t, err)
	target := func(field []byte) uint64 {
		require.Len(t, field, 8)
		at := file.Section(".eh_frame").Addr + uint64(strings.Index(string(records), string(field)))
		return at + binary.LittleEndian.Uint64(field)
	}
	data, symbols := augmentations(t, result.Output), symbolsOf(t, file)
	require.Len(t, data[0], 11)
	assert.Equal(t, []byte{0x9c, 0x1c, 0x1c}, []byte{data[0][0], data[0][9], data[0][10]})
	assert.Equal(t, symbols["personality"].Value, target(data[0][1:9]))
	assert.Equal(t, symbols["table"].Value, target(data[1]))
}

func TestAddressesInRecordsBecomeDistancesOfTheSameKind(t *testing.T) {
	for written, want := range map[int]byte{0x00: 0x1b, 0x80: 0x9b} {
		object := assembled(t, judge.MIPS, "a.o", fmt.Sprintf(withHandler, written, 0))
		result, _ := link(t, linker.Options{PIE: true, Args: []string{"-e", "_start"}}, object)
		common := augmentations(t, result.Output)[0]
		require.Len(t, common, 7)
		assert.Equal(t, []byte{want, 0x1b, 0x1b}, []byte{common[0], common[5], common[6]})
	}
}
