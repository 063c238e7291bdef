package build

// This file builds inline assembly from its constraints.

import (
	"strconv"
	"strings"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// Asm is the callee of an inline assembly statement.
type Asm struct {
	Text, Constraints string
	AlignStack        bool
}

func (b *Builder) inlineAsm(c *Call) Value {
	result, _ := b.asmStatement(c, 0)
	return result
}

// asmStatement also returns, for a statement with labels, the number of the one that it has reached.
func (b *Builder) asmStatement(c *Call, labels int) (result Value, reached ir.Value) {
	asm := ir.Asm{Text: strings.Clone(c.Asm.Text), Labels: labels, UsesStack: c.Asm.AlignStack}
	var results []ir.Type
	if t := c.resultType(); t.Kind != Void {
		t.requireValues()
		t.leaves(0, func(leaf *Type, _ uint64) { results = append(results, leaf.ssa) })
	}
	args, count := c.Args, len(results)
	given := map[int]*Arg{}
	b.values = b.values[:0]
	for constraint := range strings.FieldsFuncSeq(strings.Clone(c.Asm.Constraints), func(r rune) bool { return r == ',' }) {
		if clobber, ok := strings.CutPrefix(constraint, "~"); ok {
			asm.Clobbers = append(asm.Clobbers, strings.Trim(clobber, "{}"))
			continue
		}
		operand := parseConstraint(constraint, asm.Operands)
		switch direct := operand.Output && !operand.Indirect; {
		case direct && len(results) > 0:
			operand.Type, results = results[0], results[1:]
		case direct || len(args) == 0:
			Fail("the assembly has more constraints than operands")
		case !operand.Indirect && operand.TiedTo >= 0 && asm.Operands[operand.TiedTo].Indirect:
			// An input that shares an output's memory must lie there first.
			output := given[operand.TiedTo]
			input := b.fitToOutput(&args[0], output.Attrs.Pointee)
			operand.Type, operand.Indirect = input.Type.ssa, true
			b.Store(input, output.Value, Access{Align: 1})
			b.values, args = append(b.values, output.id), args[1:]
		default:
			given[len(asm.Operands)] = &args[0]
			operand.Type = b.asmOperandType(&args[0], operand.Indirect)
			b.values, args = append(b.values, args[0].id), args[1:]
		}
		asm.Operands = append(asm.Operands, operand)
	}
	if len(args)+len(results) > 0 {
		Fail("the assembly has more operands than constraints")
	}
	if labels > 0 {
		asm.Operands = append(asm.Operands, ir.AsmOperand{Constraint: "r", Type: ir.I32, Output: true, TiedTo: -1})
	}
	b.f.Asms = append(b.f.Asms, asm)
	in := b.f.WithArgs(ir.Inst{Op: ir.InlineAsm, C: ir.Value(len(b.f.Asms) - 1)}, b.values...)
	statement := b.emit(in)
	if result = b.results(statement, c.resultType()); labels > 0 {
		reached = b.emit(ir.Inst{Op: ir.Result, Type: ir.I32, A: statement, B: ir.Value(count)})
	}
	return result, reached
}

// fitToOutput gives an input the width of the memory that it shares, as a register would have done.
func (b *Builder) fitToOutput(input *Arg, output *Type) Value {
	switch t := b.asmOperandType(input, false); {
	case output == nil:
	case t.IsInt() && output.ssa.IsInt():
		return Value{output, b.resize(ir.ZExt, output.ssa, input.id)}
	case input.Type.size > output.size:
		Fail("an input of assembly, of type %v, does not fit the output of type %v whose memory it shares", input.Type, output)
	}
	return input.Value
}

// asmOperandType returns the type of an operand; for an indirect one, that of
// what it points at, if one value holds that.
func (b *Builder) asmOperandType(arg *Arg, indirect bool) ir.Type {
	if indirect {
		RequireType(arg.Value, b.m.Ptr, "an indirect operand")
		if pointee := arg.Attrs.Pointee; pointee != nil && pointee.ssa != 0 {
			return pointee.ssa
		}
	}
	if arg.Type.ssa == 0 {
		Fail("an operand of assembly cannot have the type %v", arg.Type)
	}
	return arg.Type.ssa
}

func parseConstraint(text string, earlier []ir.AsmOperand) ir.AsmOperand {
	letters := strings.TrimLeft(text, "=*&%")
	modifiers := text[:len(text)-len(letters)]
	operand := ir.AsmOperand{
		// Any letter of any alternative will do.
		Constraint:   strings.ReplaceAll(letters, "|", ""),
		Output:       strings.Contains(modifiers, "="),
		Indirect:     strings.Contains(modifiers, "*"),
		EarlyClobber: strings.Contains(modifiers, "&"),
		TiedTo:       -1,
	}
	if operand.Constraint == "" {
		Fail("the constraint %q has no letter", text)
	}
	first, _, _ := strings.Cut(letters, "|")
	if n, err := strconv.Atoi(first); err == nil {
		if operand.Output || n < 0 || n >= len(earlier) || !earlier[n].Output {
			Fail("the constraint %q does not name an output", text)
		}
		operand.TiedTo, operand.Constraint = n, earlier[n].Constraint
	}
	return operand
}
