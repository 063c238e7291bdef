package powerpc

// This file joins instructions of finished code: an access with the step of its
// base, and an operation with the comparison of its result.

import (
	"slices"

	"github.com/cmodelgen/cmodel/isa"
	ppc "github.com/cmodelgen/cmodel/isa/powerpc"
)

// window is how far apart two instructions may be that are joined.
const window = 8

func (b *Backend) combineBlock(insts []isa.Inst) []isa.Inst {
	changed := false
	for i := range insts {
		switch in := &insts[i]; {
		case in.Op == ppc.CMPWI && in.Imm == 0 && in.Mode[0] == 0:
			changed = b.record(insts[max(i-window, 0):i+1]) || changed
		case in.Op == ppc.ADDI && in.R[0] == in.R[1] && in.R[0] != ppc.SP && in.Target == 0:
			changed = b.update(insts, i, -1) || b.update(insts, i, 1) || changed
		}
	}
	if !changed {
		return insts
	}
	return slices.DeleteFunc(insts, func(in isa.Inst) bool { return in.Op == isa.Deleted })
}

// record drops the comparison with zero that ends insts, if the instruction
// that made its operand can do it.
func (b *Backend) record(insts []isa.Inst) bool {
	compare := &insts[len(insts)-1]
	for i := len(insts) - 2; i >= 0; i-- {
		in := &insts[i]
		_, defs, behavior := b.Out.Touches(in)
		if !defs.Has(compare.R[0]) {
			if (behavior.Reads|behavior.Writes)&ppc.Field(0) != 0 {
				return false
			}
			continue
		}
		switch {
		case in.Op == ppc.ANDI, in.Op == ppc.ANDIS:
		case ppc.HasRecordForm(in.Op) && in.Member == 0: // A linker may rewrite a member of a site.
			in.Mode[1] = ppc.Record
		default:
			return false
		}
		*compare = isa.Inst{}
		return true
	}
	return false
}

// update lets the nearest access in the given direction do the step insts[at] of its base.
func (b *Backend) update(insts []isa.Inst, at, direction int) bool {
	step := &insts[at]
	base, wanted := step.R[0], step.Imm
	if direction > 0 {
		wanted = 0
	}
	for i, n := at+direction, 0; i >= 0 && i < len(insts) && n < window; i, n = i+direction, n+1 {
		in := &insts[i]
		if isAccess(in) && in.R[1] == base && in.R[0] != base && in.Imm == wanted && in.Target == 0 {
			in.Mark = b.Out.Trail.Joined(in.Mark, step.Mark)
			in.Op, in.Imm, *step = ppc.Updating(in.Op), step.Imm, isa.Inst{}
			return true
		}
		if uses, defs, behavior := b.Out.Touches(in); (uses | defs).Has(base) || behavior.Traits&(isa.Ordered|isa.Calls|isa.Branches) != 0 {
			break
		}
	}
	return false
}
