package sched_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cmodelgen/cmodel/isa"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
	"github.com/cmodelgen/cmodel/models"
	"github.com/cmodelgen/cmodel/sched"
)

func largeAArch64(t *testing.T) *models.Model {
	target, err := models.Lookup("aarch64")
	require.NoError(t, err)
	model, err := models.New(target, target.Defaults(models.Large), []isa.Symbol{{Name: "v", Defined: true, Size: 8}})
	require.NoError(t, err)
	return model
}

func wide(op isa.Op, imm int64, regs ...isa.Reg) isa.Inst {
	in := isa.Inst{Op: op, Mode: [2]uint8{a64.X}, Imm: imm}
	copy(in.R[:], regs)
	return in
}

// machine runs the few instructions of randomBlock. Events lists, in order, what the outside sees.
type machine struct {
	Regs   [a64.ZR + 1]uint64
	Memory [64]byte
	Equal  bool
	Events []uint64
}

func run(insts []isa.Inst) (m machine) {
	for i := range m.Memory {
		m.Memory[i], m.Regs[i] = byte(i*37), uint64(i)
	}
	for _, in := range insts {
		r := &m.Regs
		a, b, address := r[in.R[1]], r[in.R[2]], r[in.R[1]]+uint64(in.Imm)
		if in.Flags&isa.Volatile != 0 {
			m.Events = append(m.Events, address)
		}
		switch in.Op {
		case a64.ADD:
			r[in.R[0]] = a + b
		case a64.SMULH:
			r[in.R[0]] = a*b + 1
		case a64.SUBS:
			r[in.R[0]], m.Equal = a-b, (a-b)&1 == 0
		case a64.CSEL:
			if r[in.R[0]] = b; m.Equal {
				r[in.R[0]] = a
			}
		case a64.LDR:
			r[in.R[0]] = 0
			for i := range uint64(1) << in.Mode[0] {
				r[in.R[0]] |= uint64(m.Memory[(address+i)%64]) << (8 * i)
			}
		case a64.STR:
			for i := range uint64(1) << in.Mode[0] {
				m.Memory[(address+i)%64] = byte(r[in.R[0]] >> (8 * i))
			}
		case a64.BLR:
			m.Events = append(m.Events, r[a64.X0], r[a64.X1], uint64(m.Memory[0]))
			r[a64.X0]++
		}
	}
	return m
}

func randomBlock(random *rand.Rand) (insts []isa.Inst) {
	reg := func() isa.Reg { return a64.X0 + isa.Reg(random.IntN(8)) }
	ops := []isa.Op{a64.ADD, a64.SMULH, a64.SUBS, a64.CSEL, a64.LDR, a64.LDR, a64.STR}
	for range 3 + random.IntN(150) {
		in := wide(ops[random.IntN(len(ops))], 0, reg(), reg(), reg())
		if in.Op == a64.LDR || in.Op == a64.STR {
			in.Mode[0], in.Imm, in.R[1], in.R[2] = uint8(random.IntN(4)), random.Int64N(16), a64.X0+isa.Reg(random.IntN(2)), 0
			if random.IntN(8) == 0 {
				in.Flags = isa.Volatile
			}
		}
		switch random.IntN(100) {
		case 0:
			in = wide(a64.BLR, 0, reg())
		case 1, 2, 3:
			in.Flags |= isa.Glued
		}
		insts = append(insts, in)
	}
	return insts
}

func TestOrderChangesNoResult(t *testing.T) {
	s, random, saved := sched.New(largeAArch64(t)), rand.New(rand.NewPCG(1, 2)), 0
	for range 2000 {
		insts := randomBlock(random)
		for i := range insts {
			insts[i].Imm2 = int32(i)
		}
		f := &isa.Func{Blocks: []isa.Block{{Insts: slices.Clone(insts)}}}
		s.Run(f)
		ordered := f.Blocks[0].Insts
		require.Equal(t, run(insts), run(ordered))
		for i, in := range ordered[:len(ordered)-1] {
			if in.Flags&isa.Glued != 0 && int(in.Imm2) < len(insts)-1 {
				require.Equal(t, in.Imm2+1, ordered[i+1].Imm2, "a glued pair was parted")
			}
		}
		saved += s.Cycles(f, insts) - s.Cycles(f, ordered)
	}
	assert.Positive(t, saved)
}

func TestMembersOfAFarAddressAreSpread(t *testing.T) {
	model, f := largeAArch64(t), &isa.Func{}
	insts, err := model.Expand(nil, f, models.Address, isa.Inst{R: [4]isa.Reg{a64.X0}, Target: isa.SymbolTarget.At(0)})
	require.NoError(t, err)
	members := len(insts)
	insts = append(insts, wide(a64.ADDI, 1, a64.X1, a64.X1), wide(a64.ADDI, 1, a64.X1, a64.X1), wide(a64.ADDI, 1, a64.X1, a64.X1))
	f.Blocks = []isa.Block{{Insts: insts}}
	sched.New(model).Run(f)
	assert.True(t, slices.ContainsFunc(insts[:members], func(in isa.Inst) bool { return in.Member == 0 }))
	assert.NotZero(t, insts[0].Member)
}

func TestStackIsNotReadOnceGivenBack(t *testing.T) {
	insts := []isa.Inst{wide(a64.SMULH, 0, a64.X0, a64.X0, a64.X0), wide(a64.LDR, 0, a64.X1, a64.X0), wide(a64.ADDI, 16, a64.SP, a64.SP)}
	sched.New(largeAArch64(t)).Run(&isa.Func{Blocks: []isa.Block{{Insts: insts}}})
	assert.Equal(t, a64.ADDI, insts[2].Op)
}
