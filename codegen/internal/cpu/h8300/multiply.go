package h8300

// This file selects what the multiplier and the divider, of 8 or 16 bits, can do.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	h8 "github.com/cmodelgen/cmodel/isa/h8300"
)

func (b *Backend) multiply(v ir.Value, in *ir.Inst) {
	first, second := b.commuted(in)
	if in.Type != ir.I32 {
		b.combine(h8.MULXU, sizeOf(in.Type), v, first, second)
		return
	}
	if b.possibleBits(first)>>16 == 0 && b.possibleBits(second)>>16 != 0 {
		first, second = second, first
	}
	isShort := b.possibleBits(second)>>16 == 0
	if !isShort && b.F.SignedWidth(first) <= 16 && b.F.SignedWidth(second) <= 16 {
		b.combine(h8.MULXS, h8.W, v, b.low(first, h8.W), b.low(second, h8.W))
		return
	}
	if isShort {
		second = b.low(second, h8.W)
	}
	if b.possibleBits(first)>>16 == 0 {
		b.combine(h8.MULXU, h8.W, v, b.low(first, h8.W), second)
		return
	}
	// The upper half gains the low words of two cross products.
	factor, product, cross := b.Reg(second), b.startFrom(v, first), b.Temp(ir.I32)
	b.emit(h8.MOV, h8.W, h8.High(product), h8.Reg(cross))
	b.emit(h8.MULXU, h8.W, h8.Reg(factor), h8.Reg(cross))
	if !isShort {
		other := b.Temp(ir.I32)
		b.emit(h8.MOV, h8.W, h8.High(factor), h8.Reg(other))
		b.emit(h8.MULXU, h8.W, h8.Reg(product), h8.Reg(other))
		b.emit(h8.ADD, h8.W, h8.Reg(other), h8.Reg(cross))
	}
	b.emit(h8.MULXU, h8.W, h8.Reg(factor), h8.Reg(product))
	b.emit(h8.ADD, h8.W, h8.Reg(cross), h8.High(product))
}

func (b *Backend) multiplyWide(v ir.Value, in *ir.Inst) {
	op := h8.MULXU
	if in.Op == ir.SMulWide {
		op = h8.MULXS
	}
	first, second := b.commuted(in)
	b.combine(op, sizeOf(b.Type(first)), v, first, second)
}

// divide extends the dividend. The quotient takes its lower half, and the remainder its upper.
func (b *Backend) divide(v ir.Value, in *ir.Inst) {
	size, ops := sizeOf(in.Type), [2]isa.Op{h8.EXTU, h8.DIVXU}
	if in.Op == ir.SDiv || in.Op == ir.SRem {
		ops = [2]isa.Op{h8.EXTS, h8.DIVXS}
	}
	divisor, r := b.Reg(in.B), b.startFrom(v, in.A)
	b.emit(ops[0], size+1, h8.Reg(r))
	b.emit(ops[1], size, h8.Reg(divisor), h8.Reg(r))
	if in.Op == ir.SRem || in.Op == ir.URem {
		b.emit(h8.MOV, size, h8.High(r), h8.Reg(r))
	}
}
