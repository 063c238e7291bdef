package h8300

import "github.com/cmodelgen/cmodel/isa"

// The opcodes.
const (
	MOV isa.Op = isa.FirstOp + iota
	// MERGE is a MOV that keeps the rest of its destination register alive.
	MERGE
	// TEST is a MOV of a register to itself, which only sets the flags.
	TEST
	// CLEAR is a SUB of a register from itself, which reads nothing.
	CLEAR
	ADD
	SUB
	CMP
	AND
	OR
	XOR
	ADDX
	SUBX
	ADDS
	SUBS
	INC
	DEC
	MULXU
	MULXS
	DIVXU
	DIVXS
	NEG
	NOT
	EXTU
	EXTS
	DAA
	DAS
	SHLL
	SHAL
	SHLR
	SHAR
	ROTL
	ROTR
	ROTXL
	ROTXR
	BSET
	BNOT
	BCLR
	BTST
	BOR
	BIOR
	BXOR
	BIXOR
	BAND
	BIAND
	BLD
	BILD
	BST
	BIST
	BCC
	BSR
	JMP
	JSR
	RTS
	RTE
	TRAPA
	// STM and LDM push and pop a Count of registers, of which the destination is the first.
	STM
	LDM
	LDC
	STC
	ANDC
	ORC
	XORC
	EEPMOV
	TAS
	SLEEP
	NOP
	opCount
)

func op(name string, destination, source isa.Role, reads, writes isa.State, traits isa.Traits) isa.OpInfo {
	return isa.OpInfo{Name: name, Behavior: isa.Behavior{
		Roles: [4]isa.Role{destination, source}, Reads: reads, Writes: writes, Traits: traits | isa.Modal,
	}}
}

func update(name string, reads, writes isa.State) isa.OpInfo {
	return op(name, isa.UseDef, isa.Use, reads, writes, 0)
}

func examine(name string, reads, writes isa.State) isa.OpInfo {
	return op(name, isa.Use, isa.Use, reads, writes, 0)
}

func special(name string, traits isa.Traits) isa.OpInfo {
	return op(name, isa.UseDef, isa.Use, allFlags, allFlags, traits|isa.Ordered)
}

const (
	leaves = isa.Branches | isa.Leaves
	memory = isa.Loads | isa.Stores
)

// An instruction that writes only some of Flags reads the rest.
var ops = [opCount]isa.OpInfo{
	MOV:   op("mov", isa.Def, isa.Use, 0, Flags, 0),
	MERGE: update("mov", 0, Flags),
	TEST:  examine("mov", 0, Flags),
	CLEAR: op("sub", isa.Def, 0, 0, allFlags, 0),

	ADD: update("add", 0, allFlags), SUB: update("sub", 0, allFlags), CMP: examine("cmp", 0, allFlags),
	AND: update("and", 0, Flags), OR: update("or", 0, Flags), XOR: update("xor", 0, Flags),
	ADDX: update("addx", Flags|Carry, allFlags), SUBX: update("subx", Flags|Carry, allFlags),
	ADDS: update("adds", 0, 0), SUBS: update("subs", 0, 0), INC: update("inc", 0, Flags), DEC: update("dec", 0, Flags),
	MULXU: update("mulxu", 0, 0), MULXS: update("mulxs", Flags, Flags),
	DIVXU: update("divxu", Flags, Flags), DIVXS: update("divxs", Flags, Flags),
	NEG: update("neg", 0, allFlags), NOT: update("not", 0, Flags), EXTU: update("extu", 0, Flags),
	EXTS: update("exts", 0, Flags),
	DAA:  update("daa", Carry|HalfCarry, allFlags), DAS: update("das", Carry|HalfCarry, allFlags),

	SHLL: update("shll", 0, Flags|Carry), SHAL: update("shal", 0, Flags|Carry),
	SHLR: update("shlr", 0, Flags|Carry), SHAR: update("shar", 0, Flags|Carry),
	ROTL: update("rotl", 0, Flags|Carry), ROTR: update("rotr", 0, Flags|Carry),
	ROTXL: update("rotxl", Carry, Flags|Carry), ROTXR: update("rotxr", Carry, Flags|Carry),

	BSET: update("bset", 0, 0), BNOT: update("bnot", 0, 0), BCLR: update("bclr", 0, 0), BTST: examine("btst",
		Flags, Flags),
	BOR: examine("bor", Carry, Carry), BIOR: examine("bior", Carry, Carry),
	BXOR: examine("bxor", Carry, Carry), BIXOR: examine("bixor", Carry, Carry),
	BAND: examine("band", Carry, Carry), BIAND: examine("biand", Carry, Carry),
	BLD: examine("bld", 0, Carry), BILD: examine("bild", 0, Carry), BST: update("bst", Carry, 0),
	BIST: update("bist", Carry, 0),

	BCC: op("b", 0, 0, Flags|Carry, 0, isa.Branches),
	BSR: op("bsr", 0, 0, 0, allFlags, isa.Calls|memory),
	JMP: op("jmp", 0, 0, 0, 0, leaves),
	JSR: op("jsr", 0, 0, 0, allFlags, isa.Calls|memory),
	RTS: op("rts", 0, 0, 0, 0, leaves), RTE: special("rte", leaves), TRAPA: special("trapa", memory),

	STM: op("stm", isa.Use, 0, 0, 0, isa.Ordered|memory), LDM: op("ldm", isa.Def, 0, 0, 0, isa.Ordered|memory),
	LDC: special("ldc", 0), STC: op("stc", isa.Def, 0, allFlags, 0, isa.Ordered),
	ANDC: special("andc", 0), ORC: special("orc", 0), XORC: special("xorc", 0),
	EEPMOV: special("eepmov", memory), TAS: special("tas", 0), SLEEP: special("sleep", memory),
	NOP: op("nop", 0, 0, 0, 0, isa.Ordered),
}

// IsBitOp reports whether op is one of the 14 bit instructions.
func IsBitOp(op isa.Op) bool { return op >= BSET && op <= BIST }

// IsLogic reports whether op works on each bit by itself.
func IsLogic(op isa.Op) bool { return op == AND || op == OR || op == XOR }

func isShift(op isa.Op) bool {
	switch op {
	case SHLL, SHAL, SHLR, SHAR, ROTL, ROTR, ROTXL, ROTXR:
		return true
	}
	return false
}

func widens(op isa.Op) bool { return op == MULXU || op == MULXS || op == DIVXU || op == DIVXS }
