package isel

// This file recognises the operands that several CPUs can fold.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// IsInt reports whether v is the constant x.
func (s *Selector) IsInt(v ir.Value, x int64) bool {
	in := s.Inst(v)
	return in.Op == ir.Const && in.Int() == x
}

// Free returns the instruction v if its operation is op, which an operand can
// repeat at no cost, and doing so keeps nothing live for much longer.
func (s *Selector) Free(v ir.Value, op ir.Op) *ir.Inst {
	if in := s.Inst(v); in.Op == op && (s.Local(v) || s.Uses(v) == 1 && !s.Invariant(v)) {
		return in
	}
	return nil
}

// Repeats reports whether the comparison v is better made again here than kept in a register.
func (s *Selector) Repeats(v ir.Value) bool {
	return s.Local(v) || s.Inst(s.Inst(v).B).Op == ir.Const || s.Uses(v) == 1 && !s.Invariant(v)
}

// TowardsZero restates a signed comparison with 1 or -1 as one with zero, where that says the same.
func TowardsZero(cond ir.Cond, n int64) (ir.Cond, int64) {
	if cond.IsSigned() && n == -cond.Step() {
		return cond.Neighbour(), 0
	}
	return cond, n
}

// AccessFlags returns the flags of the instructions for a Load or Store that has the given ones.
func AccessFlags(flags ir.Flags) isa.Flags {
	if flags&(ir.Volatile|ir.Atomic) != 0 {
		return isa.Volatile
	}
	return 0
}

// Complemented returns the value whose bits v inverts, if Free allows it, or zero.
func (s *Selector) Complemented(v ir.Value) ir.Value {
	if in := s.Free(v, ir.Xor); in != nil && in.Type != ir.I1 && s.IsInt(in.B, -1) {
		return in.A
	}
	return 0
}

// ConstantShift returns the operand and count of v if Free allows it and it is
// a shift by a constant.
func (s *Selector) ConstantShift(v ir.Value, op ir.Op) (x ir.Value, count int, ok bool) {
	if in := s.Free(v, op); in != nil {
		if n, isConst := s.F.IntValue(in.B); isConst && n >= 0 && n < int64(in.Type.Bits()) {
			return in.A, int(n), true
		}
	}
	return 0, 0, false
}

// HasCleanTop reports whether the 32-bit register of v holds zeros above v's
// width, on a CPU that zero-extends what it loads and its constants.
func (s *Selector) HasCleanTop(v ir.Value) bool {
	const depth = 3
	return s.hasCleanTop(v, depth)
}

func (s *Selector) hasCleanTop(v ir.Value, depth int) bool {
	in := s.Inst(v)
	switch {
	case in.Type == ir.I1, in.Type == ir.I32, in.Op == ir.Const, in.Op == ir.Load, in.Op == ir.ZExt:
		return true
	case depth == 0:
		return false
	}
	switch depth--; in.Op {
	case ir.Trunc:
		return s.F.PossibleBits(in.A)>>in.Type.Bits() == 0 && s.hasCleanTop(in.A, depth)
	case ir.And:
		return s.hasCleanTop(in.B, depth) || s.hasCleanTop(in.A, depth)
	case ir.Or:
		return s.hasCleanTop(in.B, depth) && s.hasCleanTop(in.A, depth)
	case ir.Phi:
		edges := s.F.Edges(in)
		for _, edge := range edges {
			if len(edges) > 4 || !s.hasCleanTop(edge.Value, depth) {
				return false
			}
		}
		return true
	}
	return s.PassedWith(in, ir.ZeroExt)
}

// PassedWith reports whether in is a parameter or a call's result that has been extended so.
func (s *Selector) PassedWith(in *ir.Inst, extension ir.PartFlags) bool {
	switch {
	case in.Op == ir.Param:
		return s.F.Signature.Params[in.A].Flags&extension != 0
	case in.Op == ir.Result && s.Inst(in.A).Op == ir.Call:
		return s.F.Signatures[s.Inst(in.A).C].Results[in.B].Flags&extension != 0
	}
	return false
}
