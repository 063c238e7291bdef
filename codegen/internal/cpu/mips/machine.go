// Package mips selects instructions for MIPS I and MIPS32, and follows the o32 ABI.
//
// It knows nothing of delay slots and hazards: package sched sees to those. $at
// is never allocated, so that the last pass and the code models can use it
// inside one expansion. Nor is $ra, which position-independent code changes
// whenever it takes an address.
package mips

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/mips"
)

// The classes of register.
const (
	general mach.Class = iota
	single
	double
)

const (
	wordSize   = 4
	stackAlign = 8
)

var (
	generalRegs = isa.RegRange(mips.V0, mips.T9) | mips.FP.Set()
	floatRegs   = isa.RegRange(mips.F0, mips.F30)
	calleeSaved = isa.RegRange(mips.S0, mips.S7) | mips.FP.Set() | isa.RegRange(mips.F20, mips.F30)
	callerSaved = isa.RegRange(mips.Zero, mips.F30) &^ calleeSaved
)

// The pseudo-instructions.
const (
	// floatConstant is R0 = the bits in Imm, in the format Mode[0].
	floatConstant = mach.FirstPseudo + iota
	// setUpperWord moves R0 to the odd half of R1, and keeps the even one.
	setUpperWord
	// compareExchange stores R3 to [R1] if that holds R2, and gives R0 the old value.
	compareExchange
)

var pseudos = []isa.Behavior{
	floatConstant - mach.FirstPseudo: {Roles: [4]isa.Role{isa.Def}},
	setUpperWord - mach.FirstPseudo:  {Roles: [4]isa.Role{isa.Use, isa.UseDef}},
	compareExchange - mach.FirstPseudo: {
		Roles: [4]isa.Role{isa.Def | isa.Early, isa.Use, isa.Use, isa.Use}, Traits: isa.Loads | isa.Stores | isa.Ordered,
	},
}

// order has the argument registers late, so that they are free when a call wants them.
var order = slices.Concat(
	mach.Span(mips.V0, mips.V1), mach.Span(mips.T0, mips.T7), []isa.Reg{mips.T8, mips.T9, mips.A3, mips.A2, mips.A1, mips.A0},
	mach.Span(mips.S0, mips.S7), []isa.Reg{mips.FP},
	mach.Span(mips.F0, mips.F10), []isa.Reg{mips.F16, mips.F18, mips.F14, mips.F12}, mach.Span(mips.F20, mips.F30),
)

var (
	loadOf  = [...]isa.Op{general: mips.LW, single: mips.LWC1, double: mips.LDC1}
	storeOf = [...]isa.Op{general: mips.SW, single: mips.SWC1, double: mips.SDC1}
)

func (b *Backend) describeMachine(cpu *isa.CPU) {
	b.machine = mach.Machine{
		CPU:     cpu,
		Pseudos: pseudos,
		Classes: []mach.ClassInfo{
			general: {Regs: generalRegs, Size: 4, Align: 4},
			single:  {Regs: floatRegs, Size: 4, Align: 4},
			double:  {Regs: floatRegs, Size: 8, Align: 8},
		},
		Order:         order,
		CallerSaved:   callerSaved,
		ExceptionRegs: [2]isa.Reg{mips.A0, mips.A1},
		Pairs:         floatRegs,
		Spacing:       4,
		StackAlign:    stackAlign,
		Spill: func(r isa.Reg, class mach.Class, slot isa.Target) isa.Inst {
			return slotAccess(storeOf[spilledAs(r, class)], r, slot, isa.Spill)
		},
		Reload: func(r isa.Reg, class mach.Class, slot isa.Target) isa.Inst {
			return slotAccess(loadOf[spilledAs(r, class)], r, slot, isa.Spill)
		},
		Absorb: b.absorb,
		Invert: invert,
	}
}

// spilledAs allows for inline assembly, which may want a word in the other kind of register.
func spilledAs(r isa.Reg, class mach.Class) mach.Class {
	switch {
	case r.IsVirtual():
		return class
	case floatRegs.Has(r):
		return max(class, single)
	}
	return general
}

func slotAccess(op isa.Op, r isa.Reg, slot isa.Target, flags isa.Flags) isa.Inst {
	return isa.Inst{Op: op, R: [4]isa.Reg{r, mips.Zero}, Target: slot, Flags: flags}
}

func invert(in *isa.Inst) bool {
	opposite := mips.Opposite(in.Op)
	if opposite != 0 {
		in.Op = opposite
	}
	return opposite != 0
}

// inst returns an instruction on registers.
func inst(op isa.Op, regs ...isa.Reg) isa.Inst {
	in := isa.Inst{Op: op}
	copy(in.R[:], regs)
	return in
}

// immediate returns an instruction on two registers and a number.
func immediate(op isa.Op, r0, r1 isa.Reg, imm int64) isa.Inst {
	return isa.Inst{Op: op, R: [4]isa.Reg{r0, r1}, Imm: imm}
}

// half returns an MFC1 or MTC1 of one half of a pair.
func half(op isa.Op, word, pair isa.Reg, odd uint8) isa.Inst {
	return isa.Inst{Op: op, R: [4]isa.Reg{word, pair}, Mode: [2]uint8{1: odd}}
}
