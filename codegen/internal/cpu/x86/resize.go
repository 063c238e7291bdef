package x86

// This file truncates and extends integers.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/x86"
)

func (b *Backend) truncate(v ir.Value, in *ir.Inst) {
	if load := b.Folds(in.A, ir.Load); load != nil {
		b.load(v, in.Type, load.A)
		return
	}
	b.Alias(v, b.Reg(in.A))
}

var (
	zeroExtensions = [...]isa.Op{x86.Byte: x86.MOVZXB, x86.Word: x86.MOVZXW, x86.Long: x86.MOV}
	signExtensions = [...]isa.Op{x86.Byte: x86.MOVSXB, x86.Word: x86.MOVSXW, x86.Long: x86.MOVSXL}
)

// zeroExtend clears all the rest of the register, but for an i1 that becomes an i8.
func (b *Backend) zeroExtend(v ir.Value, in *ir.Inst) {
	from := b.Type(in.A)
	if from == ir.I1 && in.Type == ir.I8 || b.Folds(in.A, ir.Load) == nil && b.isClean(in.A) {
		b.Alias(v, b.Reg(in.A))
		return
	}
	b.op(zeroExtensions[exactSize(from)], x86.Long, b.loaded(in.A, from.Bytes()), b.def(v))
}

func (b *Backend) signExtend(v ir.Value, in *ir.Inst) {
	from := b.Type(in.A)
	if b.Folds(in.A, ir.Load) == nil && b.F.PossibleBits(in.A)>>(from.Bits()-1) == 0 && b.isClean(in.A) {
		b.Alias(v, b.Reg(in.A))
		return
	}
	b.op(signExtensions[exactSize(from)], sizeOf(in.Type), b.loaded(in.A, from.Bytes()), b.def(v))
}

// isClean reports whether all of the register of v is zero above its width.
func (b *Backend) isClean(v ir.Value) bool {
	const depth = 2
	return b.isCleanWithin(v, depth)
}

func (b *Backend) isCleanWithin(v ir.Value, depth int) bool {
	const maxInputs = 4
	switch in := b.Inst(v); in.Op {
	case ir.Const, ir.Load:
		return true
	case ir.ZExt:
		return in.Type != ir.I8
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Shl, ir.LShr, ir.AShr, ir.SExt, ir.Select,
		ir.SDiv, ir.UDiv, ir.SRem, ir.URem, ir.Abs, ir.PopCount, ir.LeadingZeros, ir.TrailingZeros:
		return in.Type == ir.I32
	case ir.ByteSwap:
		return in.Type == ir.I32 || depth > 0 && b.isCleanWithin(in.A, depth-1)
	case ir.Phi:
		edges := b.F.Edges(in)
		return depth > 0 && len(edges) <= maxInputs &&
			!slices.ContainsFunc(edges, func(e ir.Edge) bool { return !b.isCleanWithin(e.Value, depth-1) })
	}
	return false
}
