package isel

// This file lets a subtraction set the flags for its block's branch.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// Difference is a comparison of X with Y that can also give Value, which is X - Y.
type Difference struct {
	Value, X, Y ir.Value
	// Number stands for Y if that is zero.
	Number int64
	Cond   ir.Cond
}

// TakeDifference looks just ahead of the branch being selected for a subtraction that says whether
// x and y compare as cond does, and that nothing else in the block reads. The caller must then compute it.
func (s *Selector) TakeDifference(cond ir.Cond, x, y ir.Value) (d Difference, found bool) {
	const window = 12
	if !s.Optimize || s.Root().Op != ir.Branch {
		return d, false
	}
	earlier := s.Earlier()
	earlier = earlier[max(len(earlier)-window, 0):]
	for i, v := range earlier {
		if d, found = s.asDifference(v, cond, x, y); !found || s.values[v].taken {
			continue
		}
		reads := false
		isReader := func(other ir.Value) bool {
			s.F.Operands(s.Inst(other), func(operand *ir.Value) { reads = reads || *operand == v })
			// Past a call, two operands would need saving in place of one result.
			return reads || s.Inst(other).Op == ir.Call
		}
		if (s.Asked(v) || s.values[v].feedsPhi) && !slices.ContainsFunc(earlier[i+1:], isReader) {
			s.values[v].taken = true
			return d, true
		}
	}
	return d, false
}

func (s *Selector) asDifference(v ir.Value, cond ir.Cond, x, y ir.Value) (Difference, bool) {
	switch in := s.Inst(v); {
	case in.Op == ir.Sub && in.A == x && in.B == y:
		return Difference{v, x, y, 0, cond}, true
	case in.Op == ir.Sub && in.A == y && in.B == x:
		return Difference{v, y, x, 0, cond.Swapped()}, true
	case in.Op == ir.Add && in.A == x:
		// No number this small is at the end of its type's range.
		const limit = 120
		step, stepKnown := s.F.IntValue(in.B)
		n, known := s.F.IntValue(y)
		if !stepKnown || !known || step >= 0 || step < -limit {
			break
		}
		if n == -step {
			return Difference{v, x, 0, -step, cond}, true
		}
		if !cond.IsEquality() && n+cond.Step() == -step {
			return Difference{v, x, 0, -step, cond.Neighbour()}, true
		}
	}
	return Difference{}, false
}
