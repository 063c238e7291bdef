package aarch64

// This file selects integer sums and products.

import (
	"math"
	"math/bits"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
)

// operand is a last operand that its instruction shifts or extends.
type operand struct {
	value    ir.Value
	extended bool
	mode     uint8
	amount   int
}

// sums names the forms of one kind of addition or subtraction.
type sums struct{ shifted, extended, immediate, negated isa.Op }

var (
	adding      = sums{a64.ADD, a64.ADDX, a64.ADDI, a64.SUBI}
	subtracting = sums{a64.SUB, a64.SUBX, a64.SUBI, a64.ADDI}
	comparing   = sums{a64.SUBS, a64.SUBSX, a64.SUBSI, a64.ADDSI}
	testingSum  = sums{a64.ADDS, a64.ADDSX, a64.ADDSI, a64.SUBSI}
)

// shifted returns v as a shifted operand.
func (b *Backend) shifted(v ir.Value) operand {
	if op := b.Inst(v).Op; op.Is(ir.Shift) {
		if x, count, ok := b.ConstantShift(v, op); ok {
			return operand{value: x, mode: a64.LSL + uint8(op-ir.Shl), amount: count}
		}
	}
	return operand{value: v}
}

// extended returns v as an extended operand if it can, or else as a shifted one.
func (b *Backend) extended(v ir.Value) operand {
	const maxShift = 4
	o := b.shifted(v)
	if o.mode != a64.LSL || o.amount > maxShift {
		return o
	}
	if x, mode, ok := b.extension(o.value); ok {
		return operand{x, true, mode, o.amount}
	}
	return o
}

// extension returns the value that v extends, if that takes an instruction.
func (b *Backend) extension(v ir.Value) (x ir.Value, mode uint8, ok bool) {
	in := b.Inst(v)
	if in.Op != ir.SExt && in.Op != ir.ZExt && in.Op != ir.And || b.Free(v, in.Op) == nil {
		return 0, 0, false
	}
	from := b.Type(in.A)
	switch {
	case in.Op == ir.SExt:
		return in.A, a64.SXTB + accessSize(from), b.Folds(in.A, ir.Load) == nil
	case in.Op == ir.ZExt:
		return in.A, a64.UXTB + accessSize(from), !b.isClean(in.A)
	}
	for size := range uint8(a64.X) {
		if b.IsInt(in.B, 1<<(8<<size)-1) {
			return in.A, a64.UXTB + size, true
		}
	}
	return 0, 0, false
}

func (b *Backend) emitOperand(op isa.Op, size uint8, dst, left isa.Reg, right operand) {
	in := inst(op, size, dst, left, b.Reg(right.value))
	in.Mode[1], in.Imm = right.mode, int64(right.amount)
	b.Emit(in)
}

// sum emits dst = x ± y.
func (b *Backend) sum(forms *sums, dst isa.Reg, x, y ir.Value) {
	size := sizeOf(b.Type(x))
	if n, ok := b.F.IntValue(y); ok && a64.IsAddImmediate(n) {
		b.Emit(immediate(forms.immediate, size, dst, b.Reg(x), n))
	} else if ok && a64.IsAddImmediate(-n) {
		b.Emit(immediate(forms.negated, size, dst, b.Reg(x), -n))
	} else if right := b.extended(y); right.extended && !b.IsInt(x, 0) {
		b.emitOperand(forms.extended, size, dst, b.Reg(x), right)
	} else {
		b.emitOperand(forms.shifted, size, dst, b.regOrZero(x), b.shifted(y))
	}
}

// wantsRight reports whether x should change places with y, the operand that
// may be a number or be shifted.
func (b *Backend) wantsRight(x, y ir.Value) bool {
	return b.Inst(y).Op != ir.Const && (b.Inst(x).Op == ir.Const || b.extended(x).value != x && b.extended(y).value == y)
}

func (b *Backend) add(v ir.Value, in *ir.Inst) {
	x, y := in.A, in.B
	for range 2 {
		if product := b.Folds(y, ir.Mul); product != nil && b.Inst(x).Op != ir.Const && !b.isShiftAdd(product) {
			b.multiplyAdd(v, product, a64.MADD, b.Reg(x))
			return
		}
		if one := b.Folds(y, ir.ZExt); one != nil && b.inFlags(one.A) {
			r := b.Reg(x)
			b.Emit(conditional(a64.CSINC, sizeOf(in.Type), b.flags(one.A)^1, b.Def(v), r, r))
			return
		}
		x, y = y, x
	}
	if b.wantsRight(x, y) {
		x, y = y, x
	}
	b.sum(&adding, b.Def(v), x, y)
}

func (b *Backend) subtract(v ir.Value, in *ir.Inst) {
	if product := b.Folds(in.B, ir.Mul); product != nil {
		b.multiplyAdd(v, product, a64.MSUB, b.regOrZero(in.A))
	} else if one := b.Folds(in.B, ir.ZExt); one != nil && b.IsInt(in.A, 0) && b.inFlags(one.A) {
		b.Emit(conditional(a64.CSINV, sizeOf(in.Type), b.flags(one.A)^1, b.Def(v), a64.ZR, a64.ZR))
	} else {
		b.sum(&subtracting, b.Def(v), in.A, in.B)
	}
}

// isShiftAdd reports whether a product is best made as x + x<<n.
func (b *Backend) isShiftAdd(product *ir.Inst) bool {
	n, ok := b.F.IntValue(product.B)
	return ok && n > 2 && (n-1)&(n-2) == 0 && !b.extendsLong(product.A)
}

// extendsLong reports whether v is a sign extension that a long multiplication makes for nothing.
func (b *Backend) extendsLong(v ir.Value) bool {
	in := b.Free(v, ir.SExt)
	return in != nil && b.Type(in.A) == ir.I32
}

func (b *Backend) multiply(v ir.Value, in *ir.Inst) {
	if !b.isShiftAdd(in) {
		b.multiplyAdd(v, in, a64.MADD, a64.ZR)
		return
	}
	shifted := operand{value: in.A, amount: bits.TrailingZeros64(b.Inst(in.B).Uint() - 1)}
	b.emitOperand(a64.ADD, sizeOf(in.Type), b.Def(v), b.Reg(in.A), shifted)
}

// multiplyAdd emits v = addend ± product; op is MADD or MSUB.
func (b *Backend) multiplyAdd(v ir.Value, product *ir.Inst, op isa.Op, addend isa.Reg) {
	x, y := product.A, product.B
	if product.Type == ir.I64 {
		for _, long := range [...]struct {
			extend ir.Op
			op     isa.Op
		}{{ir.SExt, a64.SMADDL}, {ir.ZExt, a64.UMADDL}} {
			narrowX, narrowY := b.half(x, long.extend), b.half(y, long.extend)
			if narrowX != 0 && narrowY != 0 && (narrowX != x || narrowY != y) {
				x, y, op = narrowX, narrowY, op-a64.MADD+long.op
				break
			}
		}
	}
	b.Emit(inst(op, sizeOf(product.Type), b.Def(v), b.Reg(x), b.Reg(y), addend))
}

// half returns a value whose lower 32 bits, extended, are v; or zero.
func (b *Backend) half(v ir.Value, extend ir.Op) ir.Value {
	if in := b.Free(v, extend); in != nil && b.Type(in.A) == ir.I32 {
		return in.A
	}
	if x, mask, ok := b.masked(v); ok && extend == ir.ZExt && mask == math.MaxUint32 {
		return x
	}
	if extend == ir.SExt && b.F.SignedWidth(v) <= 32 || extend == ir.ZExt && b.F.PossibleBits(v) <= math.MaxUint32 {
		return v
	}
	return 0
}

func (b *Backend) remainder(v ir.Value, in *ir.Inst) {
	size, divide := sizeOf(in.Type), a64.SDIV
	if in.Op == ir.URem {
		divide = a64.UDIV
	}
	x, y, quotient := b.Reg(in.A), b.Reg(in.B), b.Temp(in.Type)
	b.Emit(inst(divide, size, quotient, x, y))
	b.Emit(inst(a64.MSUB, size, b.Def(v), quotient, y, x))
}

func (b *Backend) pair(in *ir.Inst) {
	args := b.F.Args(in)
	forms, upper := &testingSum, a64.ADC
	if in.Op == ir.SubPair {
		forms, upper = &comparing, a64.SBC
	}
	t := b.Type(args[0])
	b.sum(forms, b.ResultReg(0, t), args[0], args[2])
	b.Emit(inst(upper, sizeOf(t), b.ResultReg(1, t), b.regOrZero(args[1]), b.regOrZero(args[3])))
}
