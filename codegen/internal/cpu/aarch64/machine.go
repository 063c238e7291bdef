// Package aarch64 selects A64 instructions, and follows Arm's procedure call standard.
//
// X16 and X17 are never allocated: the last pass and the code models use them
// inside one expansion, and linkers use them between a call and its target.
package aarch64

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/isa"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
)

// The classes of register.
const (
	general mach.Class = iota
	float
	// wide values fill a vector register, of which a callee saves only half.
	wide
)

const (
	scratch, scratch2 = a64.X16, a64.X17
	stackAlign        = 16
)

var (
	generalRegs = isa.RegRange(a64.X0, a64.LR) &^ isa.Regs(scratch, scratch2)
	// An operand of inline assembly never gets the link register, which its text may change unsaid.
	asmRegs     = generalRegs &^ a64.LR.Set()
	floatRegs   = isa.RegRange(a64.V0, a64.V31)
	calleeSaved = isa.RegRange(a64.X19, a64.X29) | isa.RegRange(a64.V8, a64.V15)
	callerSaved = isa.RegRange(a64.X0, a64.V31) &^ calleeSaved
)

// The pseudo-instructions.
const (
	// threadAddress is R0 = the thread-local symbol Target.
	threadAddress = mach.FirstPseudo + iota
	// atomicRMW applies the ir.RMW in Cond to [R1] and R2, and gives R0 the old
	// value. Imm holds the ir.Flags.
	atomicRMW
	// compareExchange stores R3 to [R1] if that holds R2, and gives R0 the old value.
	compareExchange
)

const readsAndWrites = isa.Loads | isa.Stores | isa.Ordered

var machine = mach.Machine{
	CPU: a64.CPU,
	Pseudos: []isa.Behavior{
		threadAddress - mach.FirstPseudo:   {Roles: [4]isa.Role{isa.Def}, Writes: a64.Flags},
		atomicRMW - mach.FirstPseudo:       {Roles: [4]isa.Role{isa.Def | isa.Early, isa.Use, isa.Use}, Traits: readsAndWrites},
		compareExchange - mach.FirstPseudo: {Roles: [4]isa.Role{isa.Def | isa.Early, isa.Use, isa.Use, isa.Use}, Traits: readsAndWrites, Writes: a64.Flags},
	},
	Classes: []mach.ClassInfo{
		general: {Regs: generalRegs, Size: 8, Align: 8},
		float:   {Regs: floatRegs, Size: 8, Align: 8},
		wide:    {Regs: floatRegs &^ calleeSaved, Size: 16, Align: 16},
	},
	// Argument registers come late, so that they are free when a call wants them.
	Order: slices.Concat(
		mach.Span(a64.X8, a64.X15), []isa.Reg{a64.X18, a64.X7, a64.X6, a64.X5, a64.X4, a64.X3, a64.X2, a64.X1, a64.X0},
		mach.Span(a64.X19, a64.LR), mach.Span(a64.V16, a64.V31), mach.Span(a64.V0, a64.V15),
	),
	CallerSaved:   callerSaved,
	ExceptionRegs: [2]isa.Reg{a64.X0, a64.X1},
	StackAlign:    stackAlign,
	Spill: func(r isa.Reg, class mach.Class, slot isa.Target) isa.Inst {
		return slotAccess(a64.STR, classSize(class), r, slot, isa.Spill)
	},
	Reload: func(r isa.Reg, class mach.Class, slot isa.Target) isa.Inst {
		return slotAccess(a64.LDR, classSize(class), r, slot, isa.Spill)
	},
	Absorb: absorb,
	Invert: invert,
}

func classSize(class mach.Class) uint8 {
	if class == wide {
		return a64.Q
	}
	return a64.X
}

func slotAccess(op isa.Op, size uint8, r isa.Reg, slot isa.Target, flags isa.Flags) isa.Inst {
	in := inst(op, size, r, a64.SP)
	in.Target, in.Flags = slot, flags
	return in
}

func invert(in *isa.Inst) bool {
	switch in.Op {
	case a64.BCOND:
		in.Cond ^= 1
	case a64.CBZ, a64.CBNZ:
		in.Op ^= a64.CBZ ^ a64.CBNZ
	case a64.TBZ, a64.TBNZ:
		in.Op ^= a64.TBZ ^ a64.TBNZ
	default:
		return false
	}
	return true
}

// inst returns an instruction on registers.
func inst(op isa.Op, size uint8, regs ...isa.Reg) isa.Inst {
	in := isa.Inst{Op: op, Mode: [2]uint8{size}}
	copy(in.R[:], regs)
	return in
}

// immediate returns an instruction on two registers and a number.
func immediate(op isa.Op, size uint8, r0, r1 isa.Reg, imm int64) isa.Inst {
	return isa.Inst{Op: op, Mode: [2]uint8{size}, R: [4]isa.Reg{r0, r1}, Imm: imm}
}

// conditional returns an instruction that depends on the flags.
func conditional(op isa.Op, size, cond uint8, r0, r1, r2 isa.Reg) isa.Inst {
	return isa.Inst{Op: op, Mode: [2]uint8{size}, Cond: cond, R: [4]isa.Reg{r0, r1, r2}}
}

// converting returns an instruction whose result and source differ in size.
func converting(op isa.Op, to, from uint8, dst, src isa.Reg) isa.Inst {
	return isa.Inst{Op: op, Mode: [2]uint8{to, from}, R: [4]isa.Reg{dst, src}}
}
