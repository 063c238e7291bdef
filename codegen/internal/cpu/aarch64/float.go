package aarch64

// This file selects floating point, and the moves between the register files.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
)

func (b *Backend) floatSum(v ir.Value, in *ir.Inst) {
	size := sizeOf(in.Type)
	switch {
	case in.Op == ir.FMA, in.Op == ir.FMulAdd:
		b.fuse(v, in, in.C, false, false)
	case in.Op == ir.FNeg:
		b.Emit(inst(a64.FNEG, size, b.Def(v), b.Reg(in.A)))
	case b.contracts(in, in.B):
		b.fuse(v, b.Inst(in.B), in.A, in.Op == ir.FSub, false)
	case b.contracts(in, in.A):
		b.fuse(v, b.Inst(in.A), in.B, false, in.Op == ir.FSub)
	case in.Op == ir.FAdd:
		b.Emit(inst(a64.FADD, size, b.Def(v), b.scalar(in.A), b.scalar(in.B)))
	default:
		b.Emit(inst(a64.FSUB, size, b.Def(v), b.scalar(in.A), b.scalar(in.B)))
	}
}

func (b *Backend) contracts(sum *ir.Inst, v ir.Value) bool {
	product := b.Folds(v, ir.FMul)
	return product != nil && sum.Flags&product.Flags&ir.Contract != 0
}

// fuse emits v = ±product.A*product.B ± addend.
func (b *Backend) fuse(v ir.Value, product *ir.Inst, addend ir.Value, minusProduct, minusAddend bool) {
	x, y := b.unsigned(product.A, &minusProduct), b.unsigned(product.B, &minusProduct)
	z := b.unsigned(addend, &minusAddend)
	op := a64.FMADD
	switch {
	case minusProduct && minusAddend:
		op = a64.FNMADD
	case minusProduct:
		op = a64.FMSUB
	case minusAddend:
		op = a64.FNMSUB
	}
	b.Emit(inst(op, sizeOf(product.Type), b.Def(v), x, y, z))
}

// unsigned returns v without a negation, which it adds to minus.
func (b *Backend) unsigned(v ir.Value, minus *bool) isa.Reg {
	if in := b.Free(v, ir.FNeg); in != nil {
		v, *minus = in.A, !*minus
	}
	return b.scalar(v)
}

// scalar is Reg for an operand that may be the first lane of a vector.
func (b *Backend) scalar(v ir.Value) isa.Reg {
	if in := b.Free(v, ir.ExtractLane); in != nil && b.IsInt(in.B, 0) {
		return b.vector(in.A)
	}
	return b.Reg(v)
}

var conversions = [ir.NumOps]isa.Op{
	ir.FPTrunc: a64.FCVT, ir.FPExt: a64.FCVT, ir.SIToFP: a64.SCVTF, ir.UIToFP: a64.UCVTF,
	ir.FPToSI: a64.FCVTZS, ir.FPToSISat: a64.FCVTZS, ir.FPToUI: a64.FCVTZU, ir.FPToUISat: a64.FCVTZU,
}

func (b *Backend) convert(v ir.Value, in *ir.Inst) {
	op, x := conversions[in.Op], in.A
	if floor := b.Folds(x, ir.Floor); floor != nil && op == a64.FCVTZS {
		op, x = a64.FCVTMS, floor.A
	} else if ceil := b.Folds(x, ir.Ceil); ceil != nil && op == a64.FCVTZS {
		op, x = a64.FCVTPS, ceil.A
	}
	b.Emit(converting(op, sizeOf(in.Type), sizeOf(b.Type(x)), b.Def(v), b.Reg(x)))
}

func (b *Backend) bitcast(v ir.Value, in *ir.Inst) {
	size := max(accessSize(in.Type), a64.S)
	switch load := b.Folds(in.A, ir.Load); {
	case in.Type.IsInt() == b.Type(in.A).IsInt():
		b.Alias(v, b.Reg(in.A))
	case load != nil:
		b.access(a64.LDR, in.Type, b.Def(v), load.A, 0)
	case in.Type.IsInt():
		b.Emit(converting(a64.FMOVOUT, size, size, b.Def(v), b.Reg(in.A)))
	default:
		b.Emit(converting(a64.FMOVIN, size, size, b.Def(v), b.Reg(in.A)))
	}
}
