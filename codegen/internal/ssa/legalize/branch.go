package legalize

// This file turns a branch on a compound condition into several.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// junctionWindow is how far from its branch a conjunction or disjunction may
// stand, and still become branches of its own.
const junctionWindow = 24

// isJunction reports whether v is an And or Or among the last instructions of block b.
func (l *Legalizer) isJunction(v ir.Value, b ir.BlockID) bool {
	op, insts := l.f.Insts[v].Op, l.f.Blocks[b].Insts
	return (op == ir.And || op == ir.Or) && slices.Contains(insts[max(len(insts)-junctionWindow, 0):], v)
}

// lowerBranch tests the parts of a condition one by one.
func (l *Legalizer) lowerBranch(cond ir.Value) {
	succs, budget := l.f.Blocks[l.block].Succs, junctionWindow
	l.branchInParts(cond, l.block, succs[0], succs[1], &budget)
}

func (l *Legalizer) branchInParts(cond ir.Value, home, yes, no ir.BlockID, budget *int) {
	in := l.f.Insts[cond]
	if *budget--; *budget < 0 || !l.isJunction(cond, home) {
		l.branch(cond, yes, no)
		return
	}
	second := l.newBlock()
	l.branchInParts(in.A, home, pick(in.Op == ir.Or, yes, second), pick(in.Op == ir.Or, second, no), budget)
	l.block = second
	l.branchInParts(in.B, home, yes, no, budget)
}
