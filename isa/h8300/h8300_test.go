package h8300

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/isa"
)

// sample fills the free places of a pattern at random.
func sample(e *encoding, random *rand.Rand) []byte {
	code := make([]byte, len(e.pattern)/2)
	for i := range len(e.pattern) {
		nibble, fixed := hexDigit(e.pattern[i])
		if !fixed {
			nibble = byte(random.IntN(16))
		}
		code[i/2] = code[i/2]<<4 | nibble
	}
	return code
}

func TestEveryEncodingAgreesWithGNUAs(t *testing.T) {
	for cpu, tools := range map[family]*judge.CPU{seriesH: judge.H8300H, seriesS: judge.H8300S} {
		random := rand.New(rand.NewPCG(1, 2))
		var lines []string
		var encoded [][]byte
		for _, byMode := range encodings().byOp {
			for _, e := range slices.Concat(byMode[:]...) {
				found := 0
				for try := 0; try < 400 && found < 8; try++ {
					in, ok := cpu.read(e, sample(e, random))
					code, _, err := cpu.encode(nil, &in)
					if !ok || err != nil {
						continue
					}
					found++
					again, size := cpu.decode(code)
					require.Equal(t, in, again)
					require.Len(t, code, size)
					if mode := ModeOf(&in, Addressed(&in)); RelocOf(&in) > Rel16Jump || mode >= Rel8 && mode <= Vector {
						// GNU as leaves these fields to the linker, constant or not.
						in.Target = isa.SymbolTarget.At(0)
						code, _, _ = cpu.encode(nil, &in)
					}
					lines, encoded = append(lines, string(printInst(nil, &in, []byte("x")))), append(encoded, code)
				}
				assert.Equal(t, e.since <= cpu, found > 0, e.pattern)
			}
		}
		want := tools.Assemble(t, strings.Join(lines, "\n"))
		for i, line := range lines {
			require.Equal(t, want[:len(encoded[i])], encoded[i], line)
			want = want[len(encoded[i]):]
		}
	}
}

func TestNoTwoEncodingsOverlap(t *testing.T) {
	for word := range 1 << 16 {
		code := binary.BigEndian.AppendUint16(nil, uint16(word))
		matches := 0
		for _, e := range encodings().byByte[code[0]] {
			if e.mayMatch(code) {
				if _, ok := seriesS.read(e, code); ok {
					matches++
				}
			}
		}
		require.LessOrEqual(t, matches, 1, "%04x", word)
	}
}

func TestOperandsOneStepInsideAndOutside(t *testing.T) {
	for _, c := range []struct {
		in              isa.Inst
		inside, outside int64
	}{
		{New(MOV, B, Operand{Mode: Abs8}, Reg(ER0)), -256, -257},
		{New(MOV, B, Operand{Mode: Abs8}, Reg(ER0)), -1, 0},
		{New(MOV, W, Operand{Mode: Abs16}, Reg(ER0)), 0x7fff, 0x8000},
		{New(MOV, L, Reg(ER0), At(ER1, 2)), -0x8000, -0x8001},
		{New(CMP, B, Imm(0), Reg(ER0)), 255, 256},
		{New(BCC, NE, Operand{Mode: Rel8}), 126, 128},
		{New(BSR, B, Operand{Mode: Rel16}), -2, -1},
		{New(JSR, B, Operand{Mode: Abs24}), 0xffffff, 0x1000000},
	} {
		c.in.Imm = c.inside
		_, _, err := H8S.Encode(nil, &c.in)
		assert.NoError(t, err)
		c.in.Imm = c.outside
		_, _, err = H8S.Encode(nil, &c.in)
		assert.ErrorContains(t, err, "the H8S has no instruction")
	}
}

func TestEarlierCPUsRefuseLaterInstructions(t *testing.T) {
	for cpu, insts := range map[*isa.CPU][]isa.Inst{
		H8300H: {
			New(SHLL, L, By(2), Reg(ER0)), New(BSET, B, By(1), Operand{Mode: Abs16}), New(STM, L, By(2), Reg(ER4)),
		},
		H8300: {New(BCC, NE, Operand{Mode: Rel16}), New(MOV, W, Reg(ER0), High(ER0)), New(MOV, L, Reg(ER0), Reg(ER1))},
	} {
		for _, in := range insts {
			_, _, err := cpu.Encode(nil, &in)
			assert.Error(t, err)
			_, _, err = H8S.Encode(nil, &in)
			assert.NoError(t, err)
		}
	}
}
