package aarch64

// This file joins instructions of finished code: two accesses into a pair, and
// an access with the step of its base. It also drops repeated comparisons.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
)

// window is how far apart two instructions may be that are joined.
const window = 8

func (b *Backend) combineBlock(insts []isa.Inst) []isa.Inst {
	changed := false
	for i := range insts {
		ahead := insts[i:min(i+1+window, len(insts))]
		switch in := &insts[i]; {
		case isPlainAccess(in):
			changed = b.pairUp(ahead) || b.stepAfter(ahead) || changed
		case isStep(in):
			changed = b.stepBefore(ahead) || changed
		case in.R[0] == a64.ZR && (in.Op == a64.SUBS || in.Op == a64.SUBSI || in.Op == a64.ADDSI || in.Op == a64.ANDSI), in.Op == a64.FCMP:
			changed = b.dropRepeats(insts[i:]) || changed
		}
	}
	if !changed {
		return insts
	}
	return slices.DeleteFunc(insts, func(in isa.Inst) bool { return in.Op == isa.Deleted })
}

func isPlainAccess(in *isa.Inst) bool {
	return a64.IsAccess(in.Op) && in.Mode[1] == a64.Offset && in.Target == 0 && in.Member == 0
}

func isStep(in *isa.Inst) bool {
	return (in.Op == a64.ADDI || in.Op == a64.SUBI) && in.R[0] == in.R[1] && in.R[0] != a64.SP &&
		in.Mode[0] == a64.X && in.Target == 0 && in.Member == 0 && a64.IsUpdateOffset(in.Imm)
}

func stepOf(in *isa.Inst) int64 {
	if in.Op == a64.SUBI {
		return -in.Imm
	}
	return in.Imm
}

// canCross reports whether moved may pass all of others.
func (b *Backend) canCross(moved *isa.Inst, others []isa.Inst) bool {
	uses, defs, behavior := b.Out.Touches(moved)
	for i := range others {
		other := &others[i]
		otherUses, otherDefs, its := b.Out.Touches(other)
		if its.Traits&(isa.Ordered|isa.Calls|isa.Branches) != 0 || (defs&(otherUses|otherDefs)|uses&otherDefs)&^a64.ZR.Set() != 0 {
			return false
		}
		const memory = isa.Loads | isa.Stores
		if behavior.Traits&memory != 0 && its.Traits&memory != 0 && (behavior.Traits|its.Traits)&isa.Stores != 0 && !apart(moved, other) {
			return false
		}
	}
	return true
}

// apart reports whether the plain access x cannot overlap y, given that the
// base of x holds one value for both.
func apart(x, y *isa.Inst) bool {
	if y.Target != 0 || y.Mode[1] != a64.Offset {
		return false
	}
	base, size := y.R[1], int64(1)<<y.Mode[0]
	if y.Op == a64.LDP || y.Op == a64.STP {
		base, size = y.R[2], 2*size
	} else if !isPlainAccess(y) {
		return false
	}
	return base == x.R[1] && (x.Imm+1<<x.Mode[0] <= y.Imm || y.Imm+size <= x.Imm) || (x.Flags^y.Flags)&isa.Spill != 0 && base != x.R[1]
}

// pairUp joins the access insts[0] with a later one of the neighbouring bytes.
func (b *Backend) pairUp(insts []isa.Inst) bool {
	first := &insts[0]
	size, base := first.Mode[0], first.R[1]
	if first.Op != a64.LDR && first.Op != a64.STR || first.Flags&isa.Volatile != 0 || first.Op == a64.LDR && first.R[0] == base {
		return false
	}
	for j := 1; j < len(insts); j++ {
		second := &insts[j]
		if second.Op != first.Op || second.R[1] != base || second.Mode != first.Mode ||
			!isPlainAccess(second) || second.Flags&isa.Volatile != 0 {
			continue
		}
		joined, ok := b.join(first, second)
		switch {
		case !ok || max(first.Imm, second.Imm)-min(first.Imm, second.Imm) != 1<<size:
		case b.canCross(second, insts[1:j]):
			joined.Mark = b.Out.Trail.Joined(first.Mark, second.Mark)
			*first, *second = joined, isa.Inst{}
			if joined.Op == a64.STR {
				b.pairUp(insts)
			}
			return true
		case b.canCross(first, insts[1:j]):
			joined.Mark = b.Out.Trail.Joined(second.Mark, first.Mark)
			*first, *second = isa.Inst{}, joined
			return true
		}
	}
	return false
}

func (b *Backend) join(x, y *isa.Inst) (joined isa.Inst, ok bool) {
	if y.Imm < x.Imm {
		x, y = y, x
	}
	size := x.Mode[0]
	if x.Op == a64.STR && x.R[0] == a64.ZR && y.R[0] == a64.ZR && size < a64.X && a64.IsOffset(x.Imm, size+1) &&
		b.F.Attrs&ir.StrictAlign == 0 {
		return immediate(a64.STR, size+1, a64.ZR, x.R[1], x.Imm), true
	}
	joined = inst(x.Op-a64.LDR+a64.LDP, size, x.R[0], y.R[0], x.R[1])
	joined.Imm, joined.Flags = x.Imm, x.Flags&y.Flags
	return joined, size >= a64.W && a64.IsPairOffset(x.Imm, size) && floatRegs.Has(x.R[0]) == floatRegs.Has(y.R[0]) &&
		(x.Op == a64.STR || x.R[0] != y.R[0])
}

// stepAfter lets the access insts[0] do a later step of its base.
func (b *Backend) stepAfter(insts []isa.Inst) bool {
	access := &insts[0]
	for j := 1; j < len(insts) && access.R[0] != access.R[1]; j++ {
		step := &insts[j]
		if step.R[0] != access.R[1] || !isStep(step) {
			continue
		}
		if access.Imm != 0 && access.Imm != stepOf(step) || !b.canCross(step, insts[1:j]) {
			break
		}
		if access.Mode[1] = a64.PreIndex; access.Imm == 0 {
			access.Mode[1] = a64.PostIndex
		}
		access.Imm, access.Mark, *step = stepOf(step), b.Out.Trail.Joined(access.Mark, step.Mark), isa.Inst{}
		return true
	}
	return false
}

// stepBefore lets a later access do the step insts[0].
func (b *Backend) stepBefore(insts []isa.Inst) bool {
	step := &insts[0]
	for j := 1; j < len(insts); j++ {
		access := &insts[j]
		if access.R[1] != step.R[0] || !isPlainAccess(access) {
			continue
		}
		if access.Imm != 0 && access.Imm != -stepOf(step) || access.R[0] == step.R[0] || !b.canCross(step, insts[1:j]) {
			break
		}
		if access.Mode[1] = a64.PostIndex; access.Imm == 0 {
			access.Mode[1] = a64.PreIndex
		}
		access.Imm, access.Mark, *step = stepOf(step), b.Out.Trail.Joined(access.Mark, step.Mark), isa.Inst{}
		return true
	}
	return false
}

// dropRepeats deletes the repeats of the comparison insts[0] whose flags still stand.
func (b *Backend) dropRepeats(insts []isa.Inst) (dropped bool) {
	operands, _, _ := b.Out.Touches(&insts[0])
	for j := 1; j < len(insts); j++ {
		if insts[j].Equals(&insts[0]) {
			insts[j], dropped = isa.Inst{}, true
		} else if _, defs, behavior := b.Out.Touches(&insts[j]); defs&operands&^a64.ZR.Set() != 0 || behavior.Writes != 0 {
			break
		}
	}
	return dropped
}
