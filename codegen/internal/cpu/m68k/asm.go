package m68k

// This file is the 68000's dialect of inline assembly.

import (
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	mc "github.com/cmodelgen/cmodel/isa/m68k"
)

// asmAddressRegs leaves out the two that a frame may need.
var asmAddressRegs = isa.RegRange(mc.A0, mc.A4)

var asmSyntax = &isel.AsmSyntax{
	Registers:     asmRegisters,
	Named:         namedRegister,
	Immediate:     asmImmediate,
	Print:         printOperand,
	MemoryLetters: "QU",
	Bases:         asmAddressRegs,
	FramePointer:  mc.FP,
	Set:           "move.l #%d,$%d",
	Jump:          "jra %s",
	Comment:       "|",
	Nop:           isa.Inst{Op: mc.NOP},
}

func asmRegisters(letter byte, t ir.Type) isa.RegSet {
	switch {
	case letter == 'd', letter == 'r' && t.Bits() <= 8:
		return dataRegs
	case letter == 'a':
		return asmAddressRegs
	case letter == 'r':
		return dataRegs | asmAddressRegs
	}
	return 0
}

func namedRegister(name string) isa.Reg {
	name = "%" + strings.TrimPrefix(name, "%")
	if name == "%sp" || name == "%a7" {
		return mc.SP
	}
	for r := range anyRegs.All {
		if mc.CPU.Regs[r].Name == name || r == mc.FP && name == "%fp" {
			return r
		}
	}
	return 0
}

func asmImmediate(letter byte, x int64) bool {
	switch letter {
	case 'I':
		return x >= 1 && x <= 8
	case 'J':
		return x == int64(int16(x))
	case 'K':
		return x != int64(int8(x))
	case 'L':
		return x >= -8 && x <= -1
	case 'M':
		return x < -0x100 || x >= 0x100
	case 'N':
		return x >= 24 && x <= 31
	case 'O':
		return x == 16
	case 'P':
		return x >= 8 && x <= 15
	}
	return false
}

func printOperand(operand isel.AsmOperand, modifier byte) (string, bool) {
	switch {
	case operand.Reg == 0:
		return "#" + operand.Bare(), modifier == 0
	case operand.Memory:
		return "(" + mc.CPU.Regs[operand.Reg].Name + ")", modifier == 0
	}
	return mc.CPU.Regs[operand.Reg].Name, modifier == 0
}
