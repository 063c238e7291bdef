package aarch64

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/prepare"
)

var caps = ir.Caps{
	Word:          ir.I64,
	MinInt:        ir.I32,
	Floats:        []ir.Type{ir.F16, ir.F32, ir.F64, ir.F128},
	Vectors:       true,
	Native:        native,
	AccessAlign:   1,
	InlineMoves:   8,
	MinTableCases: 5,
	NextArgument:  nextArgument,

	ChainsComparisons: true,
	LoopPointers:      8,
	Indexing:          ir.ScaledIndex,
	Registers:         22,
}

var needs = prepare.Needs{
	StackAlign:       stackAlign,
	MaxFrame:         1 << 40,
	ByValAsPointer:   true,
	ExtendTo:         ir.I32,
	FitsResults:      fitsResults,
	Guard:            ir.RegisterGuard,
	JoinedStoreAlign: 1,
	JoinsBytes:       true,
	ProbesFrame:      true,
	Selects:          func(f *ir.Func, in *ir.Inst) bool { return in.Type.Bits() <= 64 || worksOnLanes(f, in) },
}

func computes(t ir.Type) bool { return t == ir.F32 || t == ir.F64 }
func converts(t ir.Type) bool { return computes(t) || t == ir.F16 }
func fills(t ir.Type) bool    { return t == ir.I32 || t == ir.I64 }

func native(f *ir.Func, in *ir.Inst) bool {
	if worksOnLanes(f, in) {
		return nativeOnLanes(f, in)
	}
	t := in.Type
	switch in.Op {
	case ir.Mul:
		return t.IsInt()
	case ir.SDiv, ir.UDiv, ir.SRem, ir.URem, ir.SMin, ir.SMax, ir.UMin, ir.UMax, ir.Abs,
		ir.LeadingZeros, ir.TrailingZeros, ir.BitReverse:
		return fills(t)
	case ir.PopCount:
		return fills(t) && f.Attrs&ir.NoImplicitFloat == 0
	case ir.ByteSwap:
		return fills(t) || t == ir.I16
	case ir.FunnelLeft, ir.FunnelRight:
		return fills(t) && (in.A == in.B || f.Insts[in.C].Op == ir.Const)
	case ir.SMulHigh, ir.UMulHigh:
		return t == ir.I64
	case ir.SAddOverflow, ir.UAddOverflow, ir.SSubOverflow, ir.USubOverflow:
		return fills(f.Insts[in.A].Type)
	case ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FMinNum, ir.FMaxNum, ir.FMinimum, ir.FMaximum, ir.FMA, ir.FMulAdd,
		ir.FNeg, ir.FAbs, ir.Sqrt, ir.Floor, ir.Ceil, ir.FTrunc, ir.Round, ir.RoundEven, ir.Rint, ir.NearbyInt:
		return computes(t)
	case ir.FPTrunc, ir.FPExt:
		return converts(t) && converts(f.Insts[in.A].Type)
	case ir.FPToSI, ir.FPToUI, ir.FPToSISat, ir.FPToUISat:
		return fills(t) && computes(f.Insts[in.A].Type)
	case ir.SIToFP, ir.UIToFP:
		return computes(t) && fills(f.Insts[in.A].Type)
	case ir.AtomicRMW:
		return t.IsInt() && ir.RMW(in.Aux) <= ir.RMWXor
	case ir.CmpXchg:
		return t.IsInt()
	case ir.AddPair, ir.SubPair, ir.Bitcast, ir.Load, ir.Store, ir.Fence, ir.Prefetch, ir.ThreadAddr, ir.ThreadPointer,
		ir.Alloca, ir.StackSave, ir.StackRestore, ir.FrameAddress, ir.ReturnAddress, ir.VAStart, ir.Trap:
		return true
	}
	return false
}
