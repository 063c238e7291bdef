package isel

// This file leaves the registers of a simple inline assembly statement to the
// allocator, and finishes its text afterwards.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// An openAsm is a statement that waits for its registers.
type openAsm struct {
	root ir.Value
	// first is where its operands start in asmState.waiting.
	first int
	// holds has, for each of a mach.OpenAsm's registers, the number of its operand, counted from 1.
	holds [4]int
}

// firstInput is where the inputs start among the registers of a mach.OpenAsm.
const firstInput = 2

// planOpenAsm reports whether a mach.OpenAsm can stand for the statement whose operands have been placed.
func (s *Selector) planOpenAsm(asm *ir.Asm) (open openAsm, ok bool) {
	if !s.asm.syntax.Allocates || !s.Optimize || asm.Variable || asm.Labels > 0 || s.asm.conditions != "" {
		return open, false
	}
	next, end := [...]int{0, firstInput}, [...]int{firstInput, len(open.holds)}
	for i, operand := range s.asm.operands {
		if operand.Reg == 0 {
			continue
		}
		kind := 1
		if asm.Operands[i].Output && !operand.Memory {
			kind = 0
		}
		// One that is named or tied has been offered nothing.
		own := s.Out.Machine.Classes[s.target.Class(operand.Type)].Regs
		if operand.offered != own || next[kind] == end[kind] {
			return open, false
		}
		open.holds[next[kind]] = i + 1
		next[kind]++
	}
	_, onlyNops := countNops(asm.Text, s.asm.syntax.Comment)
	return open, open.holds != [4]int{} && !onlyNops
}

func (s *Selector) emitOpenAsm(asm *ir.Asm, open openAsm, effects isa.Effects) {
	s.expandTemplate(asm.Text) // for its errors
	open.root, open.first = s.root, len(s.asm.waiting)
	code := isa.Inst{
		Op: mach.OpenAsm, Imm: s.addAsmText(""), Imm2: int32(len(s.asm.open)),
		Effects: s.Out.AddEffects(effects),
	}
	s.asm.open, s.asm.waiting = append(s.asm.open, open), append(s.asm.waiting, s.asm.operands...)
	for k, number := range open.holds {
		if number == 0 {
			continue
		}
		operand := &s.asm.operands[number-1]
		code.R[k] = s.TempIn(operand.Type, ^effects.Defs)
		if k >= firstInput {
			s.MoveTo(code.R[k], operand.value)
		}
	}
	s.Emit(code)
	for k, number := range open.holds[:firstInput] {
		if v := s.Result(k); number != 0 && v != 0 {
			s.Copy(s.Def(v), code.R[k], s.asm.operands[number-1].Type)
		}
	}
}

// CloseAsms turns each mach.OpenAsm of allocated code into an isa.Asm.
func (s *Selector) CloseAsms() {
	if len(s.asm.open) == 0 {
		return
	}
	for _, block := range s.Out.Blocks {
		for i := range block.Insts {
			if in := &block.Insts[i]; in.Op == mach.OpenAsm {
				s.closeAsm(in)
			}
		}
	}
	s.asm.open, s.asm.waiting = s.asm.open[:0], s.asm.waiting[:0]
}

func (s *Selector) closeAsm(in *isa.Inst) {
	open := &s.asm.open[in.Imm2]
	asm := &s.F.Asms[s.Inst(open.root).C]
	s.root, s.asm.operands = open.root, append(s.asm.operands[:0], s.asm.waiting[open.first:][:len(asm.Operands)]...)
	for k, number := range open.holds {
		if number != 0 {
			s.asm.operands[number-1].Reg = in.R[k]
		}
	}
	s.Out.Asm[in.Imm] = s.expandTemplate(asm.Text)
	uses, defs, _ := s.Out.Touches(in)
	*in = isa.Inst{Op: isa.Asm, Imm: in.Imm, Mark: in.Mark, Effects: s.Out.AddEffects(isa.Effects{Uses: uses, Defs: defs})}
}
