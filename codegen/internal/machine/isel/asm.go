package isel

// This file selects inline assembly. Its operands get physical registers at
// once, so that its text is final and the allocator sees only copies; but see asmregs.go.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// AsmSyntax is a CPU's dialect of inline assembly.
type AsmSyntax struct {
	// Registers returns what a constraint letter offers for type t, if anything.
	Registers func(letter byte, t ir.Type) isa.RegSet
	// Named returns the register with a name such as clobber lists use, or zero.
	// One that no [isa.RegSet] holds is left to the back end to fill and to empty.
	Named func(name string) isa.Reg
	// Immediate reports whether one of the CPU's own letters takes x.
	Immediate func(letter byte, x int64) bool
	// Print returns the text of an operand; ok is false for an unknown modifier.
	Print func(operand AsmOperand, modifier byte) (text string, ok bool)
	// MemoryLetters are the CPU's own letters for memory, and Bases the
	// registers that may hold such an address.
	MemoryLetters string
	Bases         isa.RegSet
	// Scratch has the registers that making an operand may change. They are filled last, and read first.
	Scratch isa.RegSet
	// FramePointer is kept from every statement of a function with a dynamic frame.
	FramePointer isa.Reg
	// Condition returns the lines that make r say whether a flag output's
	// condition holds, or "" for an unknown one. It is nil if there are none.
	Condition func(name string, r isa.Reg) string
	// Implied, if set, returns registers that a text is sure to change, whether or not it lists them.
	Implied func(text string) isa.RegSet
	// Set is the template that puts a small number in an operand, given those two, and Jump
	// the one for a jump to a label nearby.
	Set, Jump string
	// Comment starts a comment that runs to the end of the line.
	Comment string
	Nop     isa.Inst
	// Allocates says that the CPU's hooks for the allocator leave a [mach.OpenAsm] alone.
	Allocates bool
	// SeparateFiles says that no instruction moves a value between general and floating-point registers.
	SeparateFiles bool
}

// AsmOperand is a register, memory at a register, or else Symbol + Imm.
type AsmOperand struct {
	Type   ir.Type
	Reg    isa.Reg
	Memory bool
	Symbol string
	Imm    int64

	// value is the input, or the address of an indirect output.
	value ir.Value
	// offered has the registers that its constraint allows, unless that names one.
	offered isa.RegSet
}

type asmState struct {
	syntax   *AsmSyntax
	operands []AsmOperand
	// taken has the registers that no further operand may get.
	taken isa.RegSet
	// conditions is the text that reads the flag outputs.
	conditions string
	// open has the statements that wait for the allocator, and waiting their operands.
	open    []openAsm
	waiting []AsmOperand
	// claims has one for each statement of the function.
	claims []claim
}

// A claim has the registers that a statement clobbers, or has as operands.
type claim struct {
	root ir.Value
	regs isa.RegSet
	// relink is, if regs has the frame pointer, the place in the code that is kept for a mach.Relink.
	relink int
}

// InlineAsm selects the statement in.
func (s *Selector) InlineAsm(in *ir.Inst, syntax *AsmSyntax) {
	asm := &s.F.Asms[in.C]
	var effects isa.Effects
	for _, name := range asm.Clobbers {
		effects.Defs |= syntax.Named(name).Set()
	}
	s.asm.syntax, s.asm.taken = syntax, effects.Defs|s.Out.Reserved
	if s.Out.Frame.Dynamic {
		s.asm.taken |= syntax.FramePointer.Set()
	}
	if syntax.Implied != nil {
		effects.Defs |= syntax.Implied(asm.Text)
	}
	s.asm.conditions = ""
	s.placeAsmOperands(asm, s.F.Args(in))
	if s.err != nil {
		return
	}
	if asm.Variable && (isa.Regs(s.Out.Machine.Order...) &^ s.F.Reserved).Has(s.asm.operands[0].Reg) {
		s.Fail("a variable can live in the register %s only if that is reserved, as by -ffixed-",
			strings.Trim(asm.Operands[0].Constraint, "{}"))
	}
	claimed := effects.Defs
	for _, operand := range s.asm.operands {
		claimed |= operand.Reg.Set()
	}
	s.Out.HasCalls = s.Out.HasCalls || asm.UsesStack
	if open, ok := s.planOpenAsm(asm); ok {
		s.emitOpenAsm(asm, open, effects)
	} else {
		s.loadAsmInputs(asm, &effects)
		s.emitAsm(s.expandTemplate(asm.Text)+s.endings(asm), effects)
		s.takeAsmOutputs(asm)
	}
	s.asm.claims = append(s.asm.claims, claim{s.root, claimed, len(s.code)})
	if claimed.Has(syntax.FramePointer) {
		s.Emit(isa.Inst{Op: isa.Deleted})
	}
}

// guardFramePointer deals with the statements that take the frame pointer, once the kind of frame is known.
func (s *Selector) guardFramePointer() {
	frame := &s.Out.Frame
	if len(s.asm.claims) == 0 {
		return
	}
	fp := s.asm.syntax.FramePointer
	if frame.Dynamic {
		s.KeepFromAsm(fp.Set(), "its stack frame")
		return
	}
	for _, c := range s.asm.claims {
		if frame.Linked && c.regs.Has(fp) {
			s.code[c.relink], frame.Relinked = isa.Inst{Op: mach.Relink, R: [4]isa.Reg{fp}}, true
		}
	}
}

// KeepFromAsm refuses a statement that takes one of regs, which the function needs for the
// given purpose. It is for [Target.Enter], when all statements have been seen.
func (s *Selector) KeepFromAsm(regs isa.RegSet, purpose string) {
	for _, c := range s.asm.claims {
		if taken := c.regs & regs; taken != 0 {
			s.root = c.root
			s.Fail("inline assembly takes %s, which this function needs for %s",
				s.Out.Machine.CPU.Regs[taken.First()].Name, purpose)
		}
	}
}

// endings returns what follows the text: on each way out of it, the outputs that it leaves to the compiler.
func (s *Selector) endings(asm *ir.Asm) string {
	text, end := s.asm.conditions, ir.AsmLabel(0)
	if asm.Labels == 0 {
		return text
	}
	for n := range asm.Labels + 1 {
		if n > 0 {
			text += s.expandTemplate("\n\t"+fmt.Sprintf(s.asm.syntax.Jump, end)+"\n"+ir.AsmLabel(n)+":") + s.asm.conditions
		}
		text += s.expandTemplate("\n\t" + fmt.Sprintf(s.asm.syntax.Set, n, len(asm.Operands)-1))
	}
	return text + s.expandTemplate("\n"+end+":")
}

// emitAsm writes bodies of nothing but nops as instructions, which the scheduler can see.
func (s *Selector) emitAsm(text string, effects isa.Effects) {
	syntax := s.asm.syntax
	if nops, only := countNops(text, syntax.Comment); only {
		for range nops {
			s.Emit(syntax.Nop)
		}
		text = ""
	}
	s.Emit(isa.Inst{Op: isa.Asm, Imm: s.addAsmText(text), Effects: s.Out.AddEffects(effects)})
}

func (s *Selector) addAsmText(text string) (index int64) {
	s.AsmPositions = append(s.AsmPositions[:min(len(s.AsmPositions), len(s.Out.Asm))], s.F.Insts[s.root].Pos)
	s.Out.Asm = append(s.Out.Asm, text)
	return int64(len(s.Out.Asm) - 1)
}

func countNops(text, comment string) (nops int, only bool) {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, comment)
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		for statement := range strings.SplitSeq(line, ";") {
			switch statement = strings.TrimSpace(statement); {
			case statement == "nop":
				nops++
			case strings.HasPrefix(statement, "/*") && strings.Index(statement, "*/") == len(statement)-2:
			case statement != "":
				return 0, false
			}
		}
	}
	return nops, true
}

func (s *Selector) placeAsmOperands(asm *ir.Asm, args []ir.Value) {
	s.asm.operands = workspace.Zeroed(s.asm.operands, len(asm.Operands))
	for i, spec := range asm.Operands {
		operand := &s.asm.operands[i]
		operand.Type, operand.Memory = spec.Type, spec.Indirect
		if !spec.Output || spec.Indirect {
			operand.value, args = args[0], args[1:]
			operand.Type = s.Type(operand.value)
		}
		if name, named := strings.CutPrefix(spec.Constraint, "{"); named && !strings.HasPrefix(name, "@") {
			if operand.Reg = s.asm.syntax.Named(strings.TrimSuffix(name, "}")); operand.Reg == 0 {
				s.Fail("inline assembly names the unknown register %s", spec.Constraint)
			}
			s.asm.taken |= operand.Reg.Set()
		}
	}
	for i, spec := range asm.Operands {
		switch operand := &s.asm.operands[i]; {
		case spec.TiedTo >= 0 && !asm.Operands[spec.TiedTo].Indirect:
			operand.Reg = s.asm.operands[spec.TiedTo].Reg
		case operand.Reg == 0 && !s.satisfy(operand, spec.Constraint):
			s.Fail("inline assembly: operand %d, of type %v, cannot meet the constraint %q", i, operand.Type, spec.Constraint)
		}
		if operand := &s.asm.operands[i]; !s.fitsRegister(operand) {
			s.Fail("inline assembly: operand %d, of type %v, does not fit the register %s", i, operand.Type, spec.Constraint)
		}
	}
}

// fitsRegister reports whether a move can bring all of an operand to its register.
func (s *Selector) fitsRegister(operand *AsmOperand) bool {
	if operand.Memory || operand.Reg.Set() == 0 {
		return true
	}
	t := operand.Type
	inFloats := s.Out.Machine.Classes[s.target.Class(ir.F64)].Regs.Has(operand.Reg)
	if s.asm.syntax.SeparateFiles {
		return inFloats != t.IsInt()
	}
	return inFloats || t.IsInt() || t.Bits() <= s.F.Pointer.Bits()
}

func (s *Selector) satisfy(operand *AsmOperand, constraint string) bool {
	syntax := s.asm.syntax
	if operand.Memory {
		return strings.ContainsAny(constraint, "moVgX<>"+syntax.MemoryLetters) && s.takeRegister(operand, syntax.Bases)
	}
	if name, isFlag := strings.CutPrefix(constraint, "{@cc"); isFlag {
		if syntax.Condition == nil || operand.value != 0 || !s.satisfy(operand, "r") {
			return false
		}
		text := syntax.Condition(strings.TrimSuffix(name, "}"), operand.Reg)
		s.asm.conditions += text
		return text != ""
	}
	var offered isa.RegSet
	for _, letter := range []byte(constraint) {
		if operand.value != 0 && s.takeImmediate(operand, letter) {
			return true
		}
		switch letter {
		case 'p':
			offered |= syntax.Bases
		case 'g', 'X':
			offered |= s.Out.Machine.Classes[s.target.Class(operand.Type)].Regs
		default:
			offered |= syntax.Registers(letter, operand.Type)
		}
	}
	return s.takeRegister(operand, offered)
}

func (s *Selector) takeImmediate(operand *AsmOperand, letter byte) bool {
	in := s.Inst(operand.value)
	switch {
	case in.Op == ir.Const && in.Type.IsInt():
		if !strings.ContainsRune("ingX", rune(letter)) && !s.asm.syntax.Immediate(letter, in.Int()) {
			return false
		}
	case in.Op == ir.Addr && in.Target().Kind() == isa.SymbolTarget && strings.ContainsRune("isSX", rune(letter)):
		symbol := &s.Module.Symbols[in.Target().Index()]
		if symbol.Binding == isa.Private {
			return false
		}
		operand.Symbol = symbol.Name
	default:
		return false
	}
	operand.Imm = in.Int()
	return true
}

func (s *Selector) takeRegister(operand *AsmOperand, offered isa.RegSet) bool {
	order := s.Out.Machine.Order
	i := slices.IndexFunc(order, (offered &^ s.asm.taken).Has)
	if i >= 0 {
		operand.Reg, operand.offered = order[i], offered
		s.asm.taken |= operand.Reg.Set()
	}
	return i >= 0
}
