package powerpc

// This file is PowerPC's dialect of inline assembly.

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	ppc "github.com/cmodelgen/cmodel/isa/powerpc"
)

var asmSyntax = &isel.AsmSyntax{
	Registers:     asmRegisters,
	Named:         namedRegister,
	Immediate:     asmImmediate,
	Print:         printOperand,
	MemoryLetters: "QZ",
	Bases:         generalRegs,
	Scratch:       scratchBase.Set(),
	FramePointer:  framePointer,
	Set:           "li $%[2]d,%[1]d",
	Jump:          "b %s",
	Comment:       "#",
	Nop:           isa.Inst{Op: ppc.NOP},
	Allocates:     true,
	SeparateFiles: true,
}

func (b *Backend) inlineAsm(in *ir.Inst) {
	for _, name := range b.F.Asms[in.C].Clobbers {
		if slices.Contains([]string{"cr2", "cr3", "cr4"}, name) {
			b.Fail("inline assembly may not change %s, which callers keep: use cr0, cr1 or cr5 to cr7", name)
		}
		b.frame.savesLink = b.frame.savesLink || name == "lr"
	}
	// Whether these are needed shows only later.
	reserved := b.Out.Reserved
	b.Out.Reserved |= isa.Regs(ppc.GOT, framePointer)
	b.InlineAsm(in, asmSyntax)
	b.Out.Reserved = reserved
}

func asmRegisters(letter byte, t ir.Type) isa.RegSet {
	switch {
	case (letter == 'r' || letter == 'b') && t.IsInt():
		return generalRegs
	case (letter == 'f' || letter == 'd') && !t.IsInt():
		return floatRegs
	}
	return 0
}

func namedRegister(name string) isa.Reg {
	for prefix, first := range map[string]isa.Reg{"r": ppc.R0, "f": ppc.F0, "fr": ppc.F0} {
		if number, ok := strings.CutPrefix(name, prefix); ok {
			if n, err := strconv.ParseUint(number, 10, 5); err == nil {
				return first + isa.Reg(n)
			}
		}
	}
	return 0
}

func asmImmediate(letter byte, x int64) bool {
	switch letter {
	case 'I':
		return isShort(x)
	case 'J', 'L':
		return uint16(x) == 0
	case 'K':
		return x >= 0 && x <= math.MaxUint16
	case 'M':
		return x > 31
	case 'N':
		return x > 0 && x&(x-1) == 0
	case 'O':
		return x == 0
	}
	return letter == 'P' && isShort(-x)
}

func printOperand(operand isel.AsmOperand, modifier byte) (string, bool) {
	number := (operand.Reg - ppc.R0) % 32
	switch {
	case modifier == 'U', modifier == 'X', modifier == 'I' && operand.Reg != 0:
		return "", true
	case modifier == 'I':
		return "i", true
	case operand.Reg == 0:
		return operand.Bare(), modifier == 0
	case operand.Memory && modifier == 'y':
		return fmt.Sprintf("0,%d", number), true
	case operand.Memory:
		return fmt.Sprintf("0(%d)", number), modifier == 0
	}
	return fmt.Sprint(number), modifier == 0
}
