package mips

import (
	"encoding/binary"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/internal/dev/judge"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/internal/word"
)

const preamble = ".set noreorder; .set noat; .set nomacro; .set hardfloat\n"

func TestEveryRowAgreesWithGNUAs(t *testing.T) {
	for tool, cpu := range map[*judge.CPU]*isa.CPU{judge.MIPS: CPU, judge.MIPSEL: CPUEL} {
		var order binary.AppendByteOrder = binary.LittleEndian
		if cpu.BigEndian {
			order = binary.BigEndian
		}
		random := rand.New(rand.NewPCG(1, 2))
		var lines []string
		var code []byte
		for op := isa.FirstOp; op < WORD; op++ {
			before := len(lines)
			for range 100 {
				bytes := order.AppendUint32(nil, table[op].Bits|random.Uint32()&table[op].Variable())
				if op == CLZ {
					bytes, _, _ = cpu.Encode(nil, &isa.Inst{
						Op: CLZ, R: [4]isa.Reg{Zero + isa.Reg(random.IntN(32)), Zero + isa.Reg(random.IntN(32))},
					})
				}
				in, size := cpu.Decode(bytes)
				if size == 0 || in.Op != op || op == JALR && in.R[0] == RA {
					continue
				}
				line := string(cpu.Print(nil, &in, nil))
				if op >= FirstMIPS32 {
					line = ".set mips32; " + line
				}
				lines, code = append(lines, line), append(code, bytes...)
			}
			require.Greater(t, len(lines), before, table[op].Name)
		}
		want := tool.Assemble(t, preamble+strings.Join(lines, "\n"))
		for i, line := range lines {
			require.Equal(t, want[i*word.Size:][:word.Size], code[i*word.Size:][:word.Size], line)
		}
	}
}

func TestOperandsOneStepInsideAndOutside(t *testing.T) {
	for _, c := range []struct {
		op              isa.Op
		inside, outside int64
	}{
		{ADDIU, 32767, 32768}, {LW, -32768, -32769}, {ORI, 65535, 65536}, {ANDI, 0, -1}, {SRA, 31, 32},
		{BEQ, 1<<17 - 4, 1 << 17}, {BAL, -1 << 17, -1<<17 - 4}, {B, 4, 2}, {J, 1<<28 - 4, 1 << 28},
	} {
		in := isa.Inst{Op: c.op, R: [4]isa.Reg{V0, A0}, Imm: c.inside}
		_, _, err := CPU.Encode(nil, &in)
		assert.NoError(t, err, "%+v", c)
		in.Imm = c.outside
		_, _, err = CPU.Encode(nil, &in)
		assert.Error(t, err, "%+v", c)
	}
}

func TestHalvesFollowByteOrder(t *testing.T) {
	for cpu, want := range map[*isa.CPU]string{
		CPU: "lwc1\t$f3,8($sp)lwc1\t$f2,12($sp)", CPUEL: "lwc1\t$f2,8($sp)lwc1\t$f3,12($sp)",
	} {
		first, second := Halves(cpu, isa.Inst{Op: LDC1, R: [4]isa.Reg{F2, SP}, Imm: 8})
		assert.Equal(t, want, string(cpu.Print(cpu.Print(nil, &first, nil), &second, nil)))
	}
}
