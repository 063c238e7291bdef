package aarch64

// This file is AArch64's dialect of inline assembly.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
)

var asmSyntax = &isel.AsmSyntax{
	Registers:     asmRegisters,
	Named:         namedRegister,
	Immediate:     asmImmediate,
	Print:         printOperand,
	MemoryLetters: "Q",
	Bases:         asmRegs,
	Scratch:       isa.Regs(scratch, scratch2),
	FramePointer:  a64.FP,
	Condition:     readCondition,
	Set:           "mov ${%[2]d:w}, #%[1]d",
	Jump:          "b %s",
	Comment:       "//",
	Nop:           isa.Inst{Op: a64.NOP},
}

var flagOutputs = strings.Fields("eq ne cs hs cc lo mi pl vs vc hi ls ge lt gt le")

func readCondition(name string, r isa.Reg) string {
	if !slices.Contains(flagOutputs, name) {
		return ""
	}
	register, _ := printOperand(isel.AsmOperand{Type: ir.I64, Reg: r}, 'x')
	return "\n\tcset " + register + ", " + name
}

func asmRegisters(letter byte, t ir.Type) isa.RegSet {
	switch {
	case t.Bits() > 64 && letter == 'r':
		return 0
	case letter == 'r':
		return asmRegs
	case letter == 'w':
		return floatRegs &^ calleeSaved
	case letter == 'x', letter == 'y':
		return isa.RegRange(a64.V0, a64.V7)
	}
	return 0
}

func namedRegister(name string) isa.Reg {
	switch name {
	case "fp":
		return a64.FP
	case "sp":
		return a64.SP
	case "lr":
		return a64.LR
	case "":
		return 0
	}
	switch n, err := strconv.ParseUint(name[1:], 10, 5); {
	case err != nil:
	case strings.Contains("xwr", name[:1]) && n <= uint64(a64.X30-a64.X0):
		return a64.X0 + isa.Reg(n)
	case strings.Contains("vqdshb", name[:1]):
		return a64.V0 + isa.Reg(n)
	}
	return 0
}

func asmImmediate(letter byte, x int64) bool {
	switch letter {
	case 'I':
		return a64.IsAddImmediate(x)
	case 'J':
		return a64.IsAddImmediate(-x)
	case 'K':
		return a64.IsLogicalImmediate(x, a64.W)
	case 'L':
		return a64.IsLogicalImmediate(x, a64.X)
	case 'M':
		return moveCount(uint64(uint32(x)), a64.W) == 1
	case 'N':
		return moveCount(uint64(x), a64.X) == 1
	}
	return (letter == 'Z' || letter == 'z') && x == 0
}

func printOperand(operand isel.AsmOperand, modifier byte) (string, bool) {
	views, number := "xw", operand.Reg-a64.X0
	switch {
	case operand.Reg == 0 && modifier != 0 && operand.Symbol == "" && operand.Imm == 0:
		return string(modifier) + "zr", modifier == 'w' || modifier == 'x'
	case operand.Reg == 0:
		return operand.Bare(), true
	case operand.Reg == a64.SP && operand.Memory:
		return "[sp]", modifier == 0
	case operand.Reg == a64.SP && modifier == 'w':
		return "wsp", true
	case operand.Reg == a64.SP:
		return "sp", modifier == 0 || modifier == 'x'
	case operand.Memory:
		return fmt.Sprintf("[x%d]", number), modifier == 0
	case floatRegs.Has(operand.Reg):
		views, number = "vqdshb", operand.Reg-a64.V0
	}
	if modifier == 0 {
		modifier = views[0]
	}
	return fmt.Sprintf("%c%d", modifier, number), strings.IndexByte(views, modifier) >= 0
}
