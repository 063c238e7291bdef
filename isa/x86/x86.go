// Package x86 describes x86-64: registers, instructions and relocations. It has
// the integer instructions, the x87, and SSE up to 4.2.
//
// An instruction has an opcode, a [Size], and its operands in the order of AT&T
// syntax: an immediate, a source and a destination, any of which may be missing.
// Build it with [New], and take it apart with [Operands]. A destination register
// is R[0] and a source register R[1]; the one operand in memory has its base in
// R[2] and its index in R[3]. Only one operand may have a Target.
//
// An opcode stands for a mnemonic, of whose encodings the encoder takes the one
// that GNU as does. Registers that the syntax leaves unsaid, such as those of a
// division, are for the instruction's Effects to name.
package x86

import (
	"strconv"

	"github.com/cmodelgen/cmodel/isa"
)

// The general and the vector registers, in the order of their encodings.
const (
	RAX isa.Reg = iota + 1
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
	XMM0
	XMM1
	XMM2
	XMM3
	XMM4
	XMM5
	XMM6
	XMM7
	XMM8
	XMM9
	XMM10
	XMM11
	XMM12
	XMM13
	XMM14
	XMM15
)

// The registers that no [isa.RegSet] holds.
const (
	// RIP, as a base, is the end of the instruction.
	RIP isa.Reg = iota + 65
	// AH to BH are bits 8 to 15 of RAX to RBX. They cannot stand beside an
	// operand that needs a REX prefix.
	AH
	CH
	DH
	BH
	// ST0 is the top of the x87's stack, and ST0 + i lies i below it.
	ST0
	ST1
	ST7 = ST0 + 7
)

// The two banks of registers.
const (
	GeneralRegs isa.RegSet = 0x0000ffff
	VectorRegs  isa.RegSet = 0xffff0000
)

// The machine state.
const (
	// Flags are the six arithmetic flags.
	Flags isa.State = 1 << iota
	// FloatStack is the x87's registers and its control word.
	FloatStack
)

// Size is the width of an instruction's operands: the logarithm of their bytes.
// An instruction that has no choice of widths ignores it.
type Size uint8

// The sizes. Writing a Long clears the upper half of a register; writing a Byte
// or a Word keeps the rest of it.
const (
	Byte Size = iota
	Word
	Long
	Quad
)

// The conditions, for [isa.Inst.Cond]. Flipping the lowest bit negates one.
const (
	O uint8 = iota
	NO
	B
	AE
	E
	NE
	BE
	A
	S
	NS
	P
	NP
	L
	GE
	LE
	G
)

// CPU describes x86-64.
var CPU = &isa.CPU{
	Name:        "x86_64",
	PointerSize: 8,
	Regs:        registers,
	States:      []string{"flags", "x87"},
	Ops:         opInfos(),
	Refine:      refine,
	Relocs:      Relocs,
	Encode:      encode,
	Print:       printInst,
	Decode:      decode,
}

var generalNames = func() (names [Quad + 1][16]string) {
	for n, name := range [...]string{"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"} {
		low := name
		if name[1] == 'x' {
			low = name[:1]
		}
		names[Byte][n], names[Word][n] = "%"+low+"l", "%"+name
		names[Long][n], names[Quad][n] = "%e"+name, "%r"+name
		for size, suffix := range [...]string{"b", "w", "d", ""} {
			names[size][n+8] = "%r" + strconv.Itoa(n+8) + suffix
		}
	}
	return names
}()

var registers = regInfos()

// RegName returns the name of the lowest size bytes of a general register, or
// else of the whole register.
func RegName(r isa.Reg, size Size) string {
	switch {
	case GeneralRegs.Has(r):
		return generalNames[size][r-RAX]
	case r <= ST7 && registers[r].Name != "":
		return registers[r].Name
	}
	return "%v" + strconv.Itoa(int(r))
}

func regInfos() []isa.RegInfo {
	regs := make([]isa.RegInfo, ST7+1)
	for n, dwarf := range [16]uint8{0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15} {
		regs[RAX+isa.Reg(n)] = isa.RegInfo{Name: generalNames[Quad][n], DWARF: dwarf}
		regs[XMM0+isa.Reg(n)] = isa.RegInfo{Name: "%xmm" + strconv.Itoa(n), DWARF: uint8(17 + n)}
	}
	for n := range 8 {
		regs[ST0+isa.Reg(n)] = isa.RegInfo{Name: "%st(" + strconv.Itoa(n) + ")", DWARF: uint8(33 + n)}
	}
	regs[RIP] = isa.RegInfo{Name: "%rip", DWARF: 16}
	regs[AH].Name, regs[CH].Name, regs[DH].Name, regs[BH].Name = "%ah", "%ch", "%dh", "%bh"
	return regs
}

func opInfos() []isa.OpInfo {
	ops := make([]isa.OpInfo, opCount)
	for op := isa.FirstOp; op < opCount; op++ {
		r := &table[op]
		ops[op] = isa.OpInfo{Name: r.name, Behavior: isa.Behavior{
			Roles:  [4]isa.Role{r.dst, r.src, isa.Use, isa.Use},
			Traits: r.traits | isa.Modal, Reads: r.reads, Writes: r.writes,
		}}
		if op != MOVSS && op != MOVSD {
			ops[op].Traits |= isa.FixedRoles
		}
	}
	return ops
}

func refine(in *isa.Inst, b isa.Behavior) isa.Behavior {
	var role isa.Role
	switch {
	case DestinationKind(in) == Memory:
		role = b.Roles[0]
	case SourceKind(in) == Memory:
		role = b.Roles[1]
	case in.Op == MOVSS || in.Op == MOVSD:
		b.Roles[0] = isa.UseDef
	}
	if role&isa.Use != 0 {
		b.Traits |= isa.Loads
	}
	if role&isa.Def != 0 {
		b.Traits |= isa.Stores
	}
	if PrefixOf(in) == Lock {
		b.Traits |= isa.Ordered
	}
	return b
}
