package x86

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/prepare"
)

var caps = ir.Caps{
	Word:          ir.I64,
	MinInt:        ir.I8,
	Floats:        []ir.Type{ir.F16, ir.F32, ir.F64, ir.F80, ir.F128},
	WideConsts:    true,
	Vectors:       true,
	Native:        native,
	AccessAlign:   1,
	InlineMoves:   8,
	MinTableCases: 5,
	NextArgument:  nextArgument,
	LoopPointers:  6,
	Indexing:      ir.FullIndex,
	Registers:     12,
}

// generalCaps are those of a function that may use only the general registers.
var generalCaps = func() ir.Caps {
	limited := caps
	limited.Floats, limited.Vectors = nil, false
	return limited
}()

var needs = prepare.Needs{
	StackAlign:       stackAlign,
	MaxFrame:         maxFrame,
	ExtendTo:         ir.I32,
	FitsResults:      fitsResults,
	Guard:            ir.ThreadGuard,
	JoinedStoreAlign: 1,
	JoinsBytes:       true,
	ProbesFrame:      true,
	Selects: func(f *ir.Func, in *ir.Inst) bool {
		return in.Type.IsInt() || f.Insts[in.A].Type != ir.I1 || choosesByMask(f, in)
	},
}

// isSSE reports whether SSE computes the scalar t.
func isSSE(t ir.Type) bool    { return t == ir.F32 || t == ir.F64 }
func computes(t ir.Type) bool { return isSSE(t) || t == ir.F80 }
func fills(t ir.Type) bool    { return t == ir.I32 || t == ir.I64 }

func native(f *ir.Func, in *ir.Inst) bool {
	if worksOnLanes(in) {
		return nativeOnLanes(f, in)
	}
	t := in.Type
	switch in.Op {
	case ir.Builtin, ir.BuiltinEffect, ir.SignBits:
		return true
	case ir.Mul, ir.CmpXchg:
		return t.IsInt()
	case ir.SDiv, ir.UDiv, ir.SRem, ir.URem, ir.Abs, ir.LeadingZeros, ir.TrailingZeros:
		return fills(t)
	case ir.PopCount:
		return fills(t) && f.Attrs&ir.HasPOPCNT != 0
	case ir.ByteSwap:
		return t != ir.I8
	case ir.FunnelLeft, ir.FunnelRight:
		return fills(t) || in.A == in.B
	case ir.SMulHigh, ir.UMulHigh:
		return t == ir.I64
	case ir.SAddOverflow, ir.SSubOverflow:
		return true
	case ir.SMulOverflow, ir.UMulOverflow:
		return fills(f.Insts[in.A].Type)
	case ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FNeg, ir.FAbs, ir.Sqrt:
		return computes(t)
	case ir.CopySign:
		return isSSE(t)
	case ir.Floor, ir.Ceil, ir.FTrunc, ir.RoundEven, ir.Rint, ir.NearbyInt:
		return isSSE(t) && f.Attrs&ir.HasSSE41 != 0
	case ir.FPTrunc, ir.FPExt:
		return computes(t) && computes(f.Insts[in.A].Type)
	case ir.FPToSI:
		return fills(t) && computes(f.Insts[in.A].Type)
	case ir.SIToFP:
		return computes(t) && fills(f.Insts[in.A].Type)
	case ir.AtomicRMW:
		return t.IsInt() && ir.RMW(in.Aux) <= ir.RMWSub
	case ir.AddPair, ir.SubPair, ir.Bitcast, ir.Load, ir.Store, ir.Fence, ir.Prefetch:
		return true
	}
	return false
}
