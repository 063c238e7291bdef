package aarch64

// This file selects the vector instructions that widen their operands.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
)

// narrow is a vector of 64 bits that an instruction extends.
type narrow struct {
	value ir.Value
	// whole, if not zero, has the value as its upper half.
	whole    ir.Value
	unsigned bool
}

func (b *Backend) narrowOf(v ir.Value, unsigned bool) narrow {
	n := narrow{value: v, unsigned: unsigned}
	if whole := b.window(v, b.Type(v).Lanes()); whole != 0 && b.Type(whole).Bits() == 128 {
		n.whole = whole
	}
	return n
}

// extendedLanes returns what v extends, if an operand can do that.
func (b *Backend) extendedLanes(v ir.Value) (narrow, bool) {
	op := b.Inst(v).Op
	if op != ir.SExt && op != ir.ZExt || b.Free(v, op) == nil {
		return narrow{}, false
	}
	return b.narrowOf(b.Inst(v).A, op == ir.ZExt), true
}

// emitWidening emits the member of the family op that suits the operands, which follow any in regs.
// Each family has a signed and an unsigned form, and then those two for upper halves.
func (b *Backend) emitWidening(op isa.Op, t ir.Type, regs []isa.Reg, operands ...narrow) {
	first, upper := operands[0], operands[0].whole != 0 && operands[len(operands)-1].whole != 0
	from := arrangement(b.Type(first.value))
	if first.unsigned {
		op++
	}
	if upper {
		op, from = op+2, from|a64.V16B
	}
	for _, n := range operands {
		if upper {
			n.value = n.whole
		}
		regs = append(regs, b.vector(n.value))
	}
	code := inst(op, arrangement(t), regs...)
	code.Mode[1] = from
	b.Emit(code)
}

func (b *Backend) multiplyWide(op isa.Op, dst isa.Reg, product *ir.Inst) {
	unsigned := product.Op == ir.UMulWide
	b.emitWidening(op, product.Type, []isa.Reg{dst}, b.narrowOf(product.A, unsigned), b.narrowOf(product.B, unsigned))
}

// sumLanes tries to make an addition or a subtraction compute its operands too.
func (b *Backend) sumLanes(v ir.Value, in *ir.Inst) bool {
	long, wide := a64.SSUBL, a64.SSUBW
	x, y := in.A, in.B
	if in.Op == ir.Add {
		long, wide = a64.SADDL, a64.SADDW
		if b.accumulate(v, x, y) || b.accumulate(v, y, x) {
			return true
		}
		if _, ok := b.extendedLanes(y); !ok {
			x, y = y, x
		}
	}
	right, ok := b.extendedLanes(y)
	if !ok {
		return false
	}
	if left, ok := b.extendedLanes(x); ok && left.unsigned == right.unsigned && (left.whole == 0) == (right.whole == 0) {
		b.emitWidening(long, in.Type, []isa.Reg{b.Def(v)}, left, right)
	} else {
		b.emitWidening(wide, in.Type, []isa.Reg{b.Def(v), b.vector(x)}, right)
	}
	return true
}

// accumulate tries to emit v = sum + product as one instruction.
func (b *Backend) accumulate(v, sum, product ir.Value) bool {
	op := b.Inst(product).Op
	if op != ir.Mul && op != ir.SMulWide && op != ir.UMulWide || b.Folds(product, op) == nil {
		return false
	}
	in := b.Inst(product)
	b.MoveTo(b.Def(v), sum)
	if op == ir.Mul {
		b.Emit(inst(a64.MLA, arrangement(in.Type), b.Def(v), b.vector(in.A), b.vector(in.B)))
	} else {
		b.multiplyWide(a64.SMLAL, b.Def(v), in)
	}
	return true
}

// fuseLanes tries to emit v = sum ± product as one instruction, where the source allows one rounding.
func (b *Backend) fuseLanes(v ir.Value, in *ir.Inst) bool {
	sum, product, op := in.A, in.B, a64.FMLS
	if in.Op == ir.FAdd {
		if op = a64.FMLA; !b.contracts(in, product) {
			sum, product = product, sum
		}
	}
	if !b.contracts(in, product) {
		return false
	}
	b.MoveTo(b.Def(v), sum)
	b.Emit(inst(op, arrangement(in.Type), b.Def(v), b.vector(b.Inst(product).A), b.vector(b.Inst(product).B)))
	return true
}
