package isel

// This file honours the options that forbid floating-point or vector registers.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// CheckRegisterFiles refuses what the calling convention puts in registers that the function may not use.
// That includes arithmetic on floats, whose helpers take them there.
func (s *Selector) CheckRegisterFiles() error {
	f := s.F
	if f.Attrs&ir.NoVectors == 0 {
		return nil
	}
	if f.Attrs&ir.NoFloatRegs == 0 {
		if pos, found := f.Passes(ir.Type.IsVector); found {
			return &ir.Unsupported{Pos: pos, Message: "a vector cannot be passed under +nosimd"}
		}
		return nil
	}
	const refusal = "floating point and vector arguments cannot be used under -mgeneral-regs-only and its like"
	if pos, found := f.Passes(func(t ir.Type) bool { return !t.IsInt() }); found {
		return &ir.Unsupported{Pos: pos, Message: refusal}
	}
	for _, block := range f.Blocks {
		for _, v := range block.Insts {
			if in := &f.Insts[v]; computesFloats(f, in) {
				return &ir.Unsupported{Pos: in.Pos, Message: refusal}
			}
		}
	}
	return nil
}

// computesFloats reports whether in does more with a float than move its bits.
func computesFloats(f *ir.Func, in *ir.Inst) (found bool) {
	switch in.Op {
	case ir.Load, ir.Store, ir.Bitcast, ir.Phi, ir.Select, ir.Alias, ir.FNeg, ir.FAbs, ir.CopySign,
		ir.BuildVector, ir.ExtractLane, ir.InsertLane, ir.Shuffle:
		return false
	}
	isFloat := func(t ir.Type) bool { return t != ir.Void && !t.Elem().IsInt() }
	f.Operands(in, func(v *ir.Value) { found = found || isFloat(f.Insts[*v].Type) })
	return found || isFloat(in.Type)
}
