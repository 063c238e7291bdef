// Package mips describes MIPS I, and what a compiler uses of MIPS32: registers,
// instructions and relocations, in both byte orders.
//
// Instructions use the fields of [isa.Inst] as follows; each opcode's comment
// gives the rest.
//
//   - R holds the registers in the order of the assembly syntax.
//   - Imm is the immediate or displacement. With a Target it is the addend, and
//     Reloc picks the part of the address; branches need no Reloc. Without a
//     Target, a branch's Imm is the distance in bytes from its delay slot.
//   - Mode[0] is the format of floating-point arithmetic, [Single] or [Double].
//   - A floating-point register is an even-odd pair. Instructions that move one
//     word take the odd register if Mode[1] is [Odd].
//
// Every branch is [isa.Delayed], and a call writes [RA].
package mips

import (
	"encoding/binary"
	"strconv"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/internal/word"
)

// The general registers.
const (
	Zero isa.Reg = iota + 1
	AT
	V0
	V1
	A0
	A1
	A2
	A3
	T0
	T1
	T2
	T3
	T4
	T5
	T6
	T7
	S0
	S1
	S2
	S3
	S4
	S5
	S6
	S7
	T8
	T9
	K0
	K1
	GP
	SP
	FP
	RA
)

// The floating-point registers.
const (
	F0 isa.Reg = iota + RA + 1
	F2
	F4
	F6
	F8
	F10
	F12
	F14
	F16
	F18
	F20
	F22
	F24
	F26
	F28
	F30
)

// OddHalf returns the name, for unwind rows and text, of the register that
// holds the upper word of the pair r.
func OddHalf(r isa.Reg) isa.Reg { return r + F30 + 1 - F0 }

// The values of Mode[0].
const (
	Single uint8 = iota
	Double
)

// Odd, in Mode[1], names the upper word of a pair.
const Odd uint8 = 1

// The machine state that is no operand.
const (
	HiLo      isa.State = 1 << iota // the results of multiplication and division
	Condition                       // the result of a floating-point compare
	Rounding                        // the floating-point rounding mode
)

// The outcomes of a floating-point compare. Cond is the set for which it holds.
const (
	Unordered uint8 = 1 << iota
	Equal
	Less
)

var (
	// CPU describes big-endian MIPS.
	CPU = describe("mips", binary.BigEndian)
	// CPUEL describes little-endian MIPS.
	CPUEL = describe("mipsel", binary.LittleEndian)
)

func describe(name string, order binary.ByteOrder) *isa.CPU {
	set := &word.Set{Name: "MIPS", Order: order, Rows: table[:], Regs: regInfos(), Separator: ","}
	return &isa.CPU{
		Name:        name,
		BigEndian:   order == binary.BigEndian,
		PointerSize: 4,
		Regs:        set.Regs,
		States:      []string{"hi/lo", "fcc", "fcsr"},
		Ops:         set.Ops(),
		Relocs:      Relocs,
		Encode:      set.Encode,
		Decode:      set.Decode,
		Print:       func(dst []byte, in *isa.Inst, target []byte) []byte { return printInst(set, dst, *in, target) },
	}
}

func regInfos() []isa.RegInfo {
	const dwarfF0 = 32
	regs := make([]isa.RegInfo, OddHalf(F30)+1)
	for n, name := range [...]string{
		"$zero", "$at", "$v0", "$v1", "$a0", "$a1", "$a2", "$a3", "$t0", "$t1", "$t2", "$t3", "$t4",
		"$t5", "$t6", "$t7",
		"$s0", "$s1", "$s2", "$s3", "$s4", "$s5", "$s6", "$s7", "$t8", "$t9", "$k0", "$k1", "$gp", "$sp", "$fp", "$ra",
	} {
		regs[Zero+isa.Reg(n)] = isa.RegInfo{Name: name, DWARF: uint8(n)}
		r := F0 + isa.Reg(n/2)
		if n%2 != 0 {
			r = OddHalf(r)
		}
		regs[r] = isa.RegInfo{Name: "$f" + strconv.Itoa(n), DWARF: dwarfF0 + uint8(n)}
	}
	return regs
}

func printInst(set *word.Set, dst []byte, in isa.Inst, target []byte) []byte {
	switch {
	case in.Op == DIV, in.Op == DIVU:
		// Without a first operand, GNU as reads a macro that checks the divisor.
		in.R = [4]isa.Reg{Zero, in.R[0], in.R[1]}
		return set.PrintAs(dst, &word.Row{Name: table[in.Op].Name, Args: table[ADDU].Args}, &in, nil)
	case in.Mode[1] == Odd && in.R[0] >= F0:
		in.R[0] = OddHalf(in.R[0])
	case in.Mode[1] == Odd:
		in.R[1] = OddHalf(in.R[1])
	}
	return set.Print(dst, &in, target)
}

// IsSigned16 reports whether x fits the immediate of an addition, a comparison or an access.
func IsSigned16(x int64) bool { return x == int64(int16(x)) }

// IsUnsigned16 reports whether x fits the immediate of a logical operation.
func IsUnsigned16(x int64) bool { return x == int64(uint16(x)) }

// Opposite returns the branch that is taken when the conditional branch op is
// not, or zero for any other opcode.
func Opposite(op isa.Op) isa.Op {
	if !isConditionalBranch(op) {
		return 0
	}
	return BEQ + ((op - BEQ) ^ 1)
}

// Halves returns the two accesses, lower address first, that stand for an LDC1
// or SDC1 on MIPS I.
func Halves(cpu *isa.CPU, double isa.Inst) (first, second isa.Inst) {
	double.Op -= LDC1 - LWC1
	first, second = double, double
	second.Imm += word.Size
	if cpu.BigEndian {
		first.Mode[1] = Odd
	} else {
		second.Mode[1] = Odd
	}
	return first, second
}
