package isel

// This file moves the operands of inline assembly to and from their physical registers.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// loadAsmInputs also adds the registers of all operands to effects.
func (s *Selector) loadAsmInputs(asm *ir.Asm, effects *isa.Effects) {
	var last []isa.Inst
	for i, operand := range s.asm.operands {
		if asm.Operands[i].Output && !operand.Memory && !asm.Variable {
			effects.Defs |= operand.Reg.Set()
			continue
		}
		effects.Uses |= operand.Reg.Set()
		if operand.value == 0 || operand.Reg.Set() == 0 {
			continue
		}
		if s.F.Reserved.Has(operand.Reg) {
			// A handler may look at it any time, so a fence keeps the write from running on speculation.
			s.emitAsm("", isa.Effects{})
		}
		own := s.Out.Machine.Classes[s.target.Class(operand.Type)].Regs.Has(operand.Reg)
		switch isScratch := s.asm.syntax.Scratch.Has(operand.Reg); {
		case s.Inst(operand.value).Op == ir.Undef && !s.isInClass(operand.Reg):
			// It may be the stack pointer, which must stay as it is.
		case own && !isScratch:
			s.MoveTo(operand.Reg, operand.value)
		default:
			// A constant is made in its own kind of register.
			held := s.Temp(operand.Type)
			s.MoveTo(held, operand.value)
			if move := s.asmCopy(operand.Reg, held, operand); isScratch {
				last = append(last, move)
			} else {
				s.Emit(move)
			}
		}
	}
	s.emitTogether(last)
}

func (s *Selector) takeAsmOutputs(asm *ir.Asm) {
	var first, others []isa.Inst
	result := 0
	for i, operand := range s.asm.operands {
		if !asm.Operands[i].Output || operand.Memory {
			continue
		}
		v := s.Result(result)
		result++
		switch {
		case v == 0 || operand.Reg.Set() == 0:
		case s.asm.syntax.Scratch.Has(operand.Reg):
			first = append(first, s.asmCopy(s.Def(v), operand.Reg, operand))
		default:
			others = append(others, s.asmCopy(s.Def(v), operand.Reg, operand))
		}
	}
	s.emitTogether(first)
	s.code = append(s.code, others...)
}

// isInClass reports whether r is of a kind that holds values, unlike the stack pointer and most scratch registers.
func (s *Selector) isInClass(r isa.Reg) bool {
	return slices.ContainsFunc(s.Out.Machine.Classes, func(class mach.ClassInfo) bool { return class.Regs.Has(r) })
}

// asmCopy returns a copy to or from an operand's register. Spill code may be
// unable to name one that is in no class, or may need it for a far offset.
func (s *Selector) asmCopy(dst, src isa.Reg, operand AsmOperand) isa.Inst {
	in := mach.Copy(dst, src, s.target.Class(operand.Type))
	if !s.isInClass(operand.Reg) {
		in.Flags = isa.Volatile
	}
	return in
}

// emitTogether emits the copies of scratch registers, and keeps spill code from between those that it could change.
func (s *Selector) emitTogether(copies []isa.Inst) {
	for i, in := range copies {
		if in.Flags&isa.Volatile != 0 && i+1 < len(copies) {
			in.Flags |= isa.Glued
		}
		s.Emit(in)
	}
}
