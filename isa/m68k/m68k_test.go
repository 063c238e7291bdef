package m68k

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/isa"
)

func TestEveryOpcodeWordAgreesWithGNUAs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var lines []string
	var encoded [][]byte
	seen := map[isa.Op]bool{MERGE: true} // It decodes as MOVE.
	for word := range 1 << 16 {
		code := binary.BigEndian.AppendUint16(nil, uint16(word))
		for range 4 {
			mask := []uint16{0xf8fe, 0x001e}[random.IntN(2)] // a brief extension word, or a small number
			code = binary.BigEndian.AppendUint16(code, uint16(random.Uint32())&mask)
		}
		in, size := decode(code)
		if first, second := Operands(&in); size == 0 || first.Mode == Branch16 && first.Value == 0 ||
			in.Op >= BTST && in.Op <= BSET && first.Value&^31 != 0 || second.Mode == Branch16 && second.Value == 0 {
			continue
		}
		again, _, err := encode(nil, &in)
		require.NoError(t, err)
		if same, _ := decode(again); same != in || len(again) == size && in.Op != ADD && in.Op != SUB &&
			!bytes.Equal(again, code[:size]) {
			require.Failf(t, "no round trip", "%x became %x", code[:size], again)
		}
		seen[in.Op] = true
		lines, encoded = append(lines, string(printInst(nil, &in, nil))), append(encoded, again)
	}
	for op := isa.FirstOp; op < opCount; op++ {
		assert.True(t, seen[op], CPU.Ops[op].Name)
	}
	want := judge.M68k.Assemble(t, strings.Join(lines, "\n"))
	for i, line := range lines {
		require.Equal(t, want[:len(encoded[i])], encoded[i], line)
		want = want[len(encoded[i]):]
	}
}

func TestOperandsOneStepInsideAndOutside(t *testing.T) {
	for name, c := range map[string]struct {
		op              isa.Op
		size            uint8
		first, second   Operand
		inside, outside int32
	}{
		"displacement":   {MOVE, L, At(A0, 0), Reg(D0), 32767, 32768},
		"below":          {MOVE, L, At(A0, 0), Reg(D0), -32768, -32769},
		"index":          {MOVE, L, Operand{Mode: IndexL, Reg: A0, Index: D1}, Reg(D0), 127, 128},
		"short absolute": {JSR, 0, Operand{Mode: AbsW}, Operand{}, 0x7fff, 0x8000},
		"byte":           {MOVE, B, Imm(0), Reg(D0), 255, 256},
		"word":           {CMP, W, Imm(0), Reg(D0), -32768, -32769},
		"shift":          {LSL, L, Imm(0), Reg(D0), 8, 9},
		"no shift":       {LSL, L, Imm(0), Reg(D0), 1, 0},
		"short branch":   {BRA, 0, Operand{Mode: Branch8}, Operand{}, 126, 128},
		"empty branch":   {BRA, 0, Operand{Mode: Branch8}, Operand{}, 2, 0},
		"odd branch":     {BRA, 0, Operand{Mode: Branch8}, Operand{}, -2, -1},
		"branch":         {BCC, EQ, Operand{Mode: Branch16}, Operand{}, -32768, -32770},
		"trap":           {TRAP, 0, Imm(0), Operand{}, 15, 16},
	} {
		c.first.Value = c.inside
		in := New(c.op, c.size, c.first, c.second)
		assert.True(t, Accepts(&in), name)
		c.first.Value = c.outside
		in = New(c.op, c.size, c.first, c.second)
		assert.False(t, Accepts(&in), name)
	}
}

func TestWhatOnlyLaterCPUsHaveIsRefused(t *testing.T) {
	here := Operand{Mode: PC}
	for _, in := range []isa.Inst{
		New(TST, L, Reg(A0)), New(TST, L, here), New(CMP, L, Imm(1), here), New(MOVE, L, Reg(D0), here),
		New(MULU, L, Reg(D0), Reg(D1)), New(MOVE, B, Reg(A0), Reg(D0)), New(MOVE, W, Operand{Mode: Codes}, Reg(D0)),
		New(MOVE, L, At(D0, 0), Reg(D0)), New(EOR, L, At(A0, 0), Reg(D0)), New(MOVE, L, Reg(isa.FirstVirtual), Reg(D0)),
	} {
		_, _, err := encode(nil, &in)
		assert.ErrorContains(t, err, "the 68000 has no instruction")
	}
}

func TestFieldsOfTargets(t *testing.T) {
	symbol := func(mode Mode) Operand { return Operand{Mode: mode, Target: isa.SymbolTarget.At(0), Value: 8} }
	for text, c := range map[string]struct {
		in    isa.Inst
		field int
		reloc isa.Reloc
	}{
		"move.l\t#x-.-2,%d0":   {New(MOVE, L, symbol(Distance), Reg(D0)), 2, RelPC32},
		"move.l\t#x,%d0":       {New(MOVE, L, symbol(Immediate), Reg(D0)), 2, Rel32},
		"move.l\t#300,(x).w":   {New(MOVE, L, Imm(300), symbol(AbsW)), 6, Rel16},
		"lea\t(x:w,%pc),%a1":   {New(LEA, L, symbol(PC), Reg(A1)), 2, RelPC16},
		"move.b\t(x).l,-(%sp)": {New(MOVE, B, symbol(AbsL), Operand{Mode: PreDec, Reg: SP}), 2, Rel32},
	} {
		code, field, err := encode(nil, &c.in)
		require.NoError(t, err)
		assert.Equal(t, text, string(printInst(nil, &c.in, []byte("x"))))
		assert.Equal(t, c.field, field, text)
		assert.Equal(t, c.reloc, c.in.Reloc, text)
		assert.EqualValues(t, 8, c.in.Imm, text)
		assert.Equal(t, judge.M68k.Assemble(t, text)[:len(code)], code, text)
	}
}
