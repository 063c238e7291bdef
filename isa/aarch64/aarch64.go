// Package aarch64 describes the A64 instruction set: registers, instructions
// and relocations.
//
// Instructions use the fields of [isa.Inst] as follows; each opcode's comment
// gives the rest.
//
//   - R holds the registers in the order of the assembly syntax.
//   - Mode[0] is the operand size: [W] or [X] for integers, [H], [S] or [D] for
//     floating point, [V8B] to [V2D] for vectors, and for a load or store the
//     size of the access, [B] to [Q].
//   - Mode[1] is the shift ([LSL]...) or extension ([UXTB]...) of the last
//     register, by the amount in Imm; or the addressing mode ([Offset]...); or
//     the size of a conversion's source.
//   - Cond is a condition ([EQ]...).
//   - With a Target, Imm is the addend and Reloc picks the part of the address.
//     Branches, ADR and ADRP need no Reloc. Without a Target, their Imm is the
//     distance in bytes.
//
// A compare is SUBS, ADDS or ANDS into [ZR]; the printer uses the usual aliases.
package aarch64

import (
	"strconv"

	"github.com/cmodelgen/cmodel/isa"
)

// The general registers.
const (
	X0 isa.Reg = iota + 1
	X1
	X2
	X3
	X4
	X5
	X6
	X7
	X8
	X9
	X10
	X11
	X12
	X13
	X14
	X15
	X16
	X17
	X18
	X19
	X20
	X21
	X22
	X23
	X24
	X25
	X26
	X27
	X28
	X29
	X30
)

// The floating-point and vector registers.
const (
	V0 isa.Reg = iota + X30 + 1
	V1
	V2
	V3
	V4
	V5
	V6
	V7
	V8
	V9
	V10
	V11
	V12
	V13
	V14
	V15
	V16
	V17
	V18
	V19
	V20
	V21
	V22
	V23
	V24
	V25
	V26
	V27
	V28
	V29
	V30
	V31
)

// The registers with a fixed job.
const (
	SP = V31 + 1 // the stack pointer
	ZR = SP + 1  // reads as zero, and discards what is written
	FP = X29     // the frame pointer
	LR = X30     // the return address
)

// Flags is the state NZCV.
const Flags isa.State = 1

// The operand sizes, for Mode[0]. Those of scalars are the logarithm of their bytes.
const (
	B uint8 = iota
	H
	S
	D
	Q
	W = S
	X = D
)

// The arrangements of vectors, for Mode[0].
const (
	V8B  = vector + B
	V4H  = vector + H
	V2S  = vector + S
	V16B = vector + full + B
	V8H  = vector + full + H
	V4S  = vector + full + S
	V2D  = vector + full + D

	vector  uint8 = 8
	full    uint8 = 4 // all 128 bits
	element uint8 = 3 // the bits that hold the size of a lane
)

// The shifts of a register operand, for Mode[1].
const (
	LSL uint8 = iota
	LSR
	ASR
	ROR // for logical instructions only
)

// The extensions of a register operand, for Mode[1]. Imm, from 0 to 4, shifts
// the result left.
const (
	UXTB uint8 = iota
	UXTH
	UXTW
	UXTX
	SXTB
	SXTH
	SXTW
	SXTX
)

// The addressing modes, for Mode[1]. The index of the last three follows the
// base in R, and is shifted left by Imm: zero or the size of the access.
const (
	Offset    uint8 = iota // base + Imm, scaled or unscaled as it fits
	PreIndex               // base += Imm, then access
	PostIndex              // access, then base += Imm
	Index                  // base + a 64-bit register
	IndexUXTW              // base + a zero-extended 32-bit register
	IndexSXTW              // base + a sign-extended 32-bit register
)

// The conditions. Flipping the lowest bit negates one.
const (
	EQ uint8 = iota
	NE
	HS
	LO
	MI
	PL
	VS
	VC
	HI
	LS
	GE
	LT
	GT
	LE
	AL
)

// The kinds of barrier, for the Imm of DMB.
const (
	BarrierLoads  = 9  // ishld
	BarrierStores = 10 // ishst
	BarrierAll    = 11 // ish
)

// CPU describes AArch64.
var CPU = &isa.CPU{
	Name:        "aarch64",
	PointerSize: 8,
	Regs:        regInfos(),
	States:      []string{"flags"},
	Ops:         opInfos(),
	Refine:      refine,
	Relocs:      Relocs,
	Encode:      encode,
	Print:       printInst,
	Decode:      decode,
}

func isGeneral(r isa.Reg) bool { return r >= X0 && r <= X30 }
func isVector(r isa.Reg) bool  { return r >= V0 && r <= V31 }

func regInfos() []isa.RegInfo {
	const dwarfSP, dwarfV0 = 31, 64
	regs := make([]isa.RegInfo, ZR+1)
	for r := X0; r <= X30; r++ {
		regs[r] = isa.RegInfo{Name: "x" + strconv.Itoa(int(r-X0)), DWARF: uint8(r - X0)}
	}
	for r := V0; r <= V31; r++ {
		regs[r] = isa.RegInfo{Name: "v" + strconv.Itoa(int(r-V0)), DWARF: dwarfV0 + uint8(r-V0)}
	}
	regs[SP] = isa.RegInfo{Name: "sp", DWARF: dwarfSP}
	regs[ZR] = isa.RegInfo{Name: "xzr"}
	return regs
}

func opInfos() []isa.OpInfo {
	ops := make([]isa.OpInfo, len(table))
	for op := isa.FirstOp; op < opCount; op++ {
		ops[op] = table[op].info()
	}
	return ops
}

// refine adds what an addressing mode does: it updates the base, or reads an index.
func refine(in *isa.Inst, row isa.Behavior) isa.Behavior {
	base := 1
	if in.Op == LDP || in.Op == STP {
		base = 2
	}
	switch in.Mode[1] {
	case Offset:
	case PreIndex, PostIndex:
		row.Roles[base] = isa.UseDef
		for i := range base {
			if row.Roles[i] == isa.Def {
				row.Roles[i] |= isa.Early
			}
		}
	default:
		row.Roles[base+1] = isa.Use
	}
	return row
}
