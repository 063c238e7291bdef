package mips

// This file is MIPS's dialect of inline assembly.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/mips"
)

var asmSyntax = &isel.AsmSyntax{
	Registers:     asmRegisters,
	Named:         namedRegister,
	Immediate:     asmImmediate,
	Print:         printOperand,
	MemoryLetters: "RZC",
	Bases:         generalRegs,
	Scratch:       isa.Regs(mips.AT, mips.RA),
	FramePointer:  mips.FP,
	Set:           "li $%[2]d,%[1]d",
	Jump:          "b %s",
	Comment:       "#",
	Nop:           isa.Inst{Op: mips.NOP},
	Allocates:     true,
}

// inlineAsm lets a statement use all that its function's own CPU has, which may be more than the module's.
func (b *Backend) inlineAsm(in *ir.Inst) {
	for i, operand := range b.F.Asms[in.C].Operands {
		number, isFloat := strings.CutPrefix(strings.Trim(operand.Constraint, "{$}"), "f")
		if n, err := strconv.Atoi(number); isFloat && err == nil && n%2 == 1 {
			b.Fail("inline assembly: operand %d does not fit the register $f%d, which is the second of a pair", i, n)
		}
	}
	texts := len(b.Out.Asm)
	b.InlineAsm(in, asmSyntax)
	if len(b.Out.Asm) == texts || !slices.Contains(laterCPUs, b.F.CPU) {
		return
	}
	// If all functions name this CPU and the code is for MIPS I, the user has overruled them.
	if b.mips32 || slices.ContainsFunc(b.Module.Funcs, func(fn ir.FuncDecl) bool { return fn.CPU != b.F.CPU }) {
		b.Out.Asm[texts] = ".set " + b.F.CPU + "\n\t" + b.Out.Asm[texts]
	}
}

var laterCPUs = []string{"mips32", "mips32r2", "mips32r3", "mips32r5"}

func asmRegisters(letter byte, t ir.Type) isa.RegSet {
	switch {
	case letter == 'f':
		return floatRegs
	case t.Bytes() > wordSize:
		return 0
	case letter == 'r', letter == 'd', letter == 'y':
		return generalRegs
	case letter == 'c':
		return mips.T9.Set()
	}
	return 0
}

func namedRegister(name string) isa.Reg {
	name = strings.TrimPrefix(name, "$")
	number, isFloat := strings.CutPrefix(name, "f")
	switch n, err := strconv.ParseUint(number, 10, 5); {
	case err == nil && isFloat:
		return mips.F0 + isa.Reg(n/2)
	case err == nil:
		return mips.Zero + isa.Reg(n)
	case name == "s8":
		return mips.FP
	}
	return isa.Reg(max(slices.IndexFunc(mips.CPU.Regs, func(r isa.RegInfo) bool { return r.Name == "$"+name }), 0))
}

func asmImmediate(letter byte, x int64) bool {
	switch letter {
	case 'I':
		return mips.IsSigned16(x)
	case 'J':
		return x == 0
	case 'K':
		return mips.IsUnsigned16(x)
	case 'L':
		return uint16(x) == 0
	case 'M':
		return constantCost(int32(x)) > 1
	case 'N':
		return x < 0 && mips.IsUnsigned16(-x)
	case 'O':
		return mips.IsSigned16(2 * x)
	}
	return letter == 'P' && x > 0 && mips.IsUnsigned16(x)
}

func printOperand(operand isel.AsmOperand, modifier byte) (string, bool) {
	name, isNumber := mips.CPU.Regs[operand.Reg].Name, operand.Reg == 0 && operand.Symbol == ""
	switch {
	case operand.Memory && modifier == 'D':
		return "4(" + name + ")", true
	case operand.Memory:
		return "0(" + name + ")", modifier == 0
	case operand.Reg != 0:
		return name, modifier == 0 || modifier == 'z'
	case isNumber && modifier == 'z' && operand.Imm == 0:
		return mips.CPU.Regs[mips.Zero].Name, true
	case isNumber && modifier == 'x':
		return fmt.Sprintf("%#x", uint16(operand.Imm)), true
	case isNumber && modifier == 'X':
		return fmt.Sprintf("%#x", uint32(operand.Imm)), true
	case isNumber && modifier == 'm':
		return strconv.FormatInt(operand.Imm-1, 10), true
	}
	return operand.Bare(), modifier == 0 || modifier == 'z' || modifier == 'd'
}
