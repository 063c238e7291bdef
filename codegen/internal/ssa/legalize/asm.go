package legalize

// This file splits the operands of inline assembly.

import (
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// rewriteAsm is rewriteCall, for inline assembly. An operand of several pieces
// becomes several operands, which is right only if the text names none.
func (l *Legalizer) rewriteAsm(insts []ir.Value) int {
	f := l.f
	in, results := f.Insts[insts[0]], l.leading(ir.Result, insts[1:])
	asm := f.Asms[in.C]
	isIllegal := func(o ir.AsmOperand) bool { return !o.Indirect && (o.Type == ir.I1 || !l.isLegal(o.Type)) }
	if !slices.ContainsFunc(asm.Operands, isIllegal) {
		l.keep(insts[:1+len(results)]...)
		return len(results)
	}
	var (
		operands []ir.AsmOperand
		outputs  []ir.Part
		passed   []ir.Value
		starts   []int
	)
	args := f.Args(&in)
	for _, operand := range asm.Operands {
		starts = append(starts, len(operands))
		if operand.Output && !operand.Indirect {
			outputs = append(outputs, ir.Part{Type: operand.Type})
		} else {
			passed, args = l.flatten(passed, args[0], 0), args[1:]
		}
		operands = l.appendAsmOperand(operands, &asm, operand, starts)
	}
	asm.Operands = operands
	in.C, f.Asms = ir.Value(len(f.Asms)), append(f.Asms, asm)
	statement, parts := l.put(f.WithArgs(in, passed...)), l.legalParts(outputs)
	l.receive(results, outputs, l.collect(len(parts), func(i int) ir.Value { return l.result(statement, i, parts[i].Type) }))
	return len(results)
}

// appendAsmOperand adds the pieces of operand. Starts says where each earlier operand now begins.
func (l *Legalizer) appendAsmOperand(out []ir.AsmOperand, asm *ir.Asm, operand ir.AsmOperand, starts []int) []ir.AsmOperand {
	t, n := operand.Type, 1
	if !operand.Indirect {
		t, n = l.passedAs(t)
	}
	if n > 1 && (strings.Contains(asm.Text, "$") || strings.HasPrefix(operand.Constraint, "{")) {
		l.fail(t, "an operand of type %v does not fit one register; pass its parts to the inline assembly one by one", operand.Type)
	}
	tiedTo, tiedPieces := operand.TiedTo, 0
	if tiedTo >= 0 {
		tiedPieces = starts[tiedTo+1] - starts[tiedTo]
	}
	for i := range n {
		operand.Type, operand.TiedTo = t, -1
		if i < tiedPieces {
			operand.TiedTo = starts[tiedTo] + i
		} else if tiedTo >= 0 {
			operand.Constraint = "r"
		}
		out = append(out, operand)
	}
	return out
}

// compilerBarrier keeps memory accesses on their own side, and costs no code.
func (l *Legalizer) compilerBarrier() {
	l.put(ir.Inst{Op: ir.InlineAsm, C: ir.Value(len(l.f.Asms))})
	l.f.Asms = append(l.f.Asms, ir.Asm{Clobbers: []string{"memory"}})
}
