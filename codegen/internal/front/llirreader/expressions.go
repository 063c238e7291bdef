package llirreader

// This file lets constant expressions be read as instructions.

import (
	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/value"

	"github.com/cmodelgen/cmodel/codegen/internal/front/build"
)

// asInstruction returns the instruction that computes what the expression c does.
func asInstruction(c constant.Constant) llir.Instruction {
	switch c := c.(type) {
	case *constant.ExprAdd:
		return &llir.InstAdd{X: c.X, Y: c.Y, OverflowFlags: c.OverflowFlags}
	case *constant.ExprSub:
		return &llir.InstSub{X: c.X, Y: c.Y, OverflowFlags: c.OverflowFlags}
	case *constant.ExprMul:
		return &llir.InstMul{X: c.X, Y: c.Y, OverflowFlags: c.OverflowFlags}
	case *constant.ExprShl:
		return &llir.InstShl{X: c.X, Y: c.Y, OverflowFlags: c.OverflowFlags}
	case *constant.ExprUDiv:
		return &llir.InstUDiv{X: c.X, Y: c.Y, Exact: c.Exact}
	case *constant.ExprSDiv:
		return &llir.InstSDiv{X: c.X, Y: c.Y, Exact: c.Exact}
	case *constant.ExprLShr:
		return &llir.InstLShr{X: c.X, Y: c.Y, Exact: c.Exact}
	case *constant.ExprAShr:
		return &llir.InstAShr{X: c.X, Y: c.Y, Exact: c.Exact}
	case *constant.ExprURem:
		return &llir.InstURem{X: c.X, Y: c.Y}
	case *constant.ExprSRem:
		return &llir.InstSRem{X: c.X, Y: c.Y}
	case *constant.ExprAnd:
		return &llir.InstAnd{X: c.X, Y: c.Y}
	case *constant.ExprOr:
		return &llir.InstOr{X: c.X, Y: c.Y}
	case *constant.ExprXor:
		return &llir.InstXor{X: c.X, Y: c.Y}
	case *constant.ExprFAdd:
		return &llir.InstFAdd{X: c.X, Y: c.Y}
	case *constant.ExprFSub:
		return &llir.InstFSub{X: c.X, Y: c.Y}
	case *constant.ExprFMul:
		return &llir.InstFMul{X: c.X, Y: c.Y}
	case *constant.ExprFDiv:
		return &llir.InstFDiv{X: c.X, Y: c.Y}
	case *constant.ExprFRem:
		return &llir.InstFRem{X: c.X, Y: c.Y}
	case *constant.ExprTrunc:
		return &llir.InstTrunc{From: c.From, To: c.To}
	case *constant.ExprZExt:
		return &llir.InstZExt{From: c.From, To: c.To}
	case *constant.ExprSExt:
		return &llir.InstSExt{From: c.From, To: c.To}
	case *constant.ExprFPTrunc:
		return &llir.InstFPTrunc{From: c.From, To: c.To}
	case *constant.ExprFPExt:
		return &llir.InstFPExt{From: c.From, To: c.To}
	case *constant.ExprFPToUI:
		return &llir.InstFPToUI{From: c.From, To: c.To}
	case *constant.ExprFPToSI:
		return &llir.InstFPToSI{From: c.From, To: c.To}
	case *constant.ExprUIToFP:
		return &llir.InstUIToFP{From: c.From, To: c.To}
	case *constant.ExprSIToFP:
		return &llir.InstSIToFP{From: c.From, To: c.To}
	case *constant.ExprPtrToInt:
		return &llir.InstPtrToInt{From: c.From, To: c.To}
	case *constant.ExprIntToPtr:
		return &llir.InstIntToPtr{From: c.From, To: c.To}
	case *constant.ExprBitCast:
		return &llir.InstBitCast{From: c.From, To: c.To}
	case *constant.ExprAddrSpaceCast:
		return &llir.InstAddrSpaceCast{From: c.From, To: c.To}
	case *constant.ExprFNeg:
		return &llir.InstFNeg{X: c.X}
	case *constant.ExprICmp:
		return &llir.InstICmp{Pred: c.Pred, X: c.X, Y: c.Y}
	case *constant.ExprFCmp:
		return &llir.InstFCmp{Pred: c.Pred, X: c.X, Y: c.Y}
	case *constant.ExprSelect:
		return &llir.InstSelect{Cond: c.Cond, ValueTrue: c.X, ValueFalse: c.Y}
	case *constant.ExprExtractValue:
		return &llir.InstExtractValue{X: c.X, Indices: c.Indices}
	case *constant.ExprInsertValue:
		return &llir.InstInsertValue{X: c.X, Elem: c.Elem, Indices: c.Indices}
	case *constant.ExprExtractElement:
		return &llir.InstExtractElement{X: c.X, Index: c.Index}
	case *constant.ExprInsertElement:
		return &llir.InstInsertElement{X: c.X, Elem: c.Elem, Index: c.Index}
	case *constant.ExprShuffleVector:
		return &llir.InstShuffleVector{X: c.X, Y: c.Y, Mask: c.Mask}
	case *constant.ExprGetElementPtr:
		indices := make([]value.Value, len(c.Indices))
		for i, index := range c.Indices {
			indices[i] = index
		}
		return &llir.InstGetElementPtr{ElemType: c.ElemType, Src: c.Src, Indices: indices}
	}
	build.Fail("the constant %T is not supported", c)
	return nil
}
