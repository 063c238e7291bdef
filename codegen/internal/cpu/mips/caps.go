package mips

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/prepare"
)

func (b *Backend) describeCaps(softFloat bool) {
	b.caps = ir.Caps{
		Word:   ir.I32,
		MinInt: ir.I32,
		Native: b.native,
		// The selector takes unaligned accesses apart, with LWL and its kin.
		AccessAlign:   1,
		InlineMoves:   8,
		MinTableCases: 5,
		VAAlign:       stackAlign,
		MulSteps:      3,
		SingleCore:    !b.mips32,
	}
	if !softFloat {
		b.caps.Floats = []ir.Type{ir.F32, ir.F64}
	}
	b.smallCaps = b.caps
	b.smallCaps.InlineMoves, b.smallCaps.MulSteps = 3, 1
	b.needs = prepare.Needs{
		StackAlign:     stackAlign,
		MaxFrame:       1<<31 - 1<<20,
		ByValAsPointer: true,
		ExtendTo:       ir.I32,
		FitsResults:    fitsResults,
		Selects:        b.selects,

		JoinedStoreAlign: wordSize,
	}
}

func (b *Backend) native(f *ir.Func, in *ir.Inst) bool {
	switch in.Op {
	case ir.Mul, ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FNeg, ir.FAbs, ir.FPTrunc, ir.FPExt:
		return true
	case ir.SDiv, ir.UDiv, ir.SRem, ir.URem, ir.SMulHigh, ir.UMulHigh, ir.Abs, ir.FPToSI:
		return in.Type == ir.I32
	case ir.SIToFP:
		return f.Insts[in.A].Type == ir.I32
	case ir.Bitcast:
		return in.Type.Bits() == 32
	case ir.LeadingZeros, ir.CmpXchg:
		return b.mips32 && in.Type == ir.I32
	case ir.Sqrt, ir.Fence:
		return b.mips32
	}
	return false
}
