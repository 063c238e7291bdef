package m68k

import (
	"math"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/prepare"
)

var caps = ir.Caps{
	Word:           ir.I32,
	MinInt:         ir.I8,
	Native:         native,
	AccessAlign:    2,
	InlineMoves:    8,
	MinTableCases:  5,
	VAAlign:        stackAlign,
	LoopPointers:   3,
	MulSteps:       3,
	WideShiftCalls: true,
	SingleCore:     true,
}

var needs = prepare.Needs{
	StackAlign:  stackAlign,
	MaxFrame:    1 << 30,
	ExtendTo:    ir.I32,
	FitsResults: func(parts []ir.Part) bool { return len(parts) <= 2 },
	Selects:     func(*ir.Func, *ir.Inst) bool { return false },

	JoinedStoreAlign: stackAlign,
}

func native(f *ir.Func, in *ir.Inst) bool {
	switch t := in.Type; in.Op {
	case ir.Mul:
		return t < ir.I32 || f.Attrs&ir.OptimizeSize == 0 && hasOneShortFactor(f, in)
	case ir.SMulWide, ir.UMulWide:
		return t == ir.I32
	case ir.SDiv, ir.UDiv, ir.SRem, ir.URem:
		return t == ir.I16
	case ir.FunnelLeft, ir.FunnelRight:
		return in.A == in.B
	case ir.ByteSwap:
		return t > ir.I8
	case ir.SAddOverflow, ir.UAddOverflow, ir.SSubOverflow, ir.USubOverflow, ir.AddPair, ir.SubPair:
		return true
	}
	return false
}

// hasOneShortFactor reports whether a product needs just two 16-bit multiplications.
func hasOneShortFactor(f *ir.Func, in *ir.Inst) bool {
	return isShort(f, in.A) != isShort(f, in.B) && max(f.SignedWidth(in.A), f.SignedWidth(in.B)) > 16
}

func isShort(f *ir.Func, v ir.Value) bool { return f.PossibleBits(v) <= math.MaxUint16 }
