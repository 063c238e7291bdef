// Package h8300 describes the Renesas H8/300, H8/300H and H8S: registers,
// instructions and relocations.
//
// An instruction has an opcode, a size or a condition in [isa.Inst.Cond], and
// up to two operands. Build it with [New]. The source is Mode[1] and R[1], and
// the destination, or the only operand, Mode[0] and R[0]. An address, a
// displacement or an immediate is in Imm, and a [Count] in Imm2.
//
// Registers are named whole. The size and the mode say which part is meant.
package h8300

import "github.com/cmodelgen/cmodel/isa"

// The registers.
const (
	ER0 isa.Reg = iota + 1
	ER1
	ER2
	ER3
	ER4
	ER5
	ER6
	SP
)

// FP is the frame pointer.
const FP = ER6

// The condition codes.
const (
	// Flags is N, Z and V, which even a move writes.
	Flags isa.State = 1 << iota
	// Carry is C, which is also the accumulator of the bit instructions.
	Carry
	// HalfCarry is H, which only decimal arithmetic reads.
	HalfCarry

	allFlags = Flags | Carry | HalfCarry
)

// The operand sizes, for Cond: the logarithm of their bytes.
const (
	B uint8 = iota
	W
	L
)

// The conditions, for Cond. Flipping the lowest bit negates one.
const (
	Always uint8 = iota
	Never
	HI
	LS
	CC
	CS
	NE
	EQ
	VC
	VS
	PL
	MI
	GE
	LT
	GT
	LE
)

// family is a CPU that has all the instructions of those before it.
type family uint8

const (
	plain family = iota
	seriesH
	seriesS
)

// The CPUs.
var (
	// H8300 has 16-bit registers, and addresses of 16 bits.
	H8300 = describe("h8300", plain)
	// H8300H has 32-bit registers, and addresses of 24 bits.
	H8300H = describe("h8300h", seriesH)
	// H8S adds shifts by two, bit instructions at any address, and addresses of 32 bits.
	H8S = describe("h8300s", seriesS)
)

var registers = []isa.RegInfo{
	ER0: {Name: "er0"}, {Name: "er1", DWARF: 1}, {Name: "er2", DWARF: 2}, {Name: "er3", DWARF: 3},
	{Name: "er4", DWARF: 4}, {Name: "er5", DWARF: 5}, {Name: "er6", DWARF: 6}, {Name: "er7", DWARF: 7},
}

func describe(name string, f family) *isa.CPU {
	return &isa.CPU{
		Name:        name,
		BigEndian:   true,
		PointerSize: 4,
		Regs:        registers,
		States:      []string{"flags", "flags", "flags"},
		Ops:         ops[:],
		Relocs:      relocs,
		Refine:      refine,
		Encode:      f.encode,
		Decode:      f.decode,
		Print:       printInst,
	}
}

// refine turns the roles of the operands into those of their registers.
func refine(in *isa.Inst, b isa.Behavior) isa.Behavior {
	for i := range in.Mode {
		role, mode := b.Roles[i], ModeOf(in, i)
		if mode.IsMemory() && role&isa.Use != 0 {
			b.Traits |= isa.Loads
		}
		if mode.IsMemory() && role&isa.Def != 0 {
			b.Traits |= isa.Stores
		}
		switch mode {
		case Direct:
		case Upper:
			b.Roles[i] |= isa.Use
		case Indirect, Disp16, Disp32:
			b.Roles[i] = isa.Use
		case PostInc, PreDec:
			b.Roles[i] = isa.UseDef
		default:
			b.Roles[i] = 0
		}
	}
	if in.Op == BCC && in.Cond == Always {
		b.Traits, b.Reads = b.Traits|isa.Leaves, 0
	}
	if ModeOf(in, 1) == PostInc && b.Roles[0] == isa.Def {
		b.Roles[0] |= isa.Early
	}
	return b
}
