package h8300

// This file is gcc's dialect of inline assembly for the H8.

import (
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	h8 "github.com/cmodelgen/cmodel/isa/h8300"
)

var asmSyntax = &isel.AsmSyntax{
	Registers: func(letter byte, t ir.Type) isa.RegSet {
		if letter == 'r' && t.Bits() <= 32 {
			return generalRegs
		}
		return 0
	},
	Named:         namedRegister,
	Immediate:     asmImmediate,
	Print:         printOperand,
	MemoryLetters: "U",
	Bases:         generalRegs,
	FramePointer:  h8.FP,
	Set:           "mov.l #%d,${%d:S}",
	Jump:          "bra %s:16",
	Comment:       ";",
	Nop:           isa.Inst{Op: h8.NOP},
}

// stackPointerNames end with what clang makes of r7 and sp in an operand.
var stackPointerNames = []string{"sp", "er7", "r7", "g7", "o6", "r14"}

// namedRegister also takes g0 to g7, which is how clang, whose front end for
// the SPARC makes the IR, passes on r0 to r7.
func namedRegister(name string) isa.Reg {
	if slices.Contains(stackPointerNames, name) {
		return h8.SP
	}
	name = strings.TrimRight(name, "lh")
	for _, prefix := range []string{"er", "r", "e", "g"} {
		if digit, ok := strings.CutPrefix(name, prefix); ok && len(digit) == 1 && digit[0]-'0' <= byte(h8.FP-h8.ER0) {
			return h8.ER0 + isa.Reg(digit[0]-'0')
		}
	}
	return 0
}

func asmImmediate(letter byte, x int64) bool {
	switch letter {
	case 'I':
		return x == 0
	case 'J':
		return x&0xff == 0
	case 'L':
		return x == 1 || x == 2 || x == 4
	case 'M':
		return x == 1 || x == 2
	case 'N':
		return x == -1 || x == -2 || x == -4
	case 'O':
		return x == -1 || x == -2
	}
	return false
}

func printOperand(operand isel.AsmOperand, modifier byte) (string, bool) {
	size, upper := sizeOf(operand.Type), modifier == 't' || modifier == 'x' || modifier == 'e'
	switch modifier {
	case 0:
	case 'X', 'R', 's', 't', 'w', 'x':
		size = h8.B
	case 'T', 'e', 'f':
		size = h8.W
	case 'S':
		size = h8.L
	default:
		return "", false
	}
	switch {
	case operand.Memory:
		return "@" + h8.RegisterName(operand.Reg, h8.L, false), !upper
	case operand.Reg != 0:
		return h8.RegisterName(operand.Reg, size, upper), true
	case operand.Symbol != "":
		operand.Symbol = "_" + operand.Symbol
	}
	return "#" + operand.Bare(), !upper
}
