package prepare

// On a CPU without selects, a truth value costs several instructions, and is
// better kept in the control flow. LLVM's optimiser does the opposite.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
)

// sinkReach is how many instructions back a value is looked for that could move into an arm.
const sinkReach = 16

// countUses fills p.uses.
func (p *Preparer) countUses(g *ir.Graph) {
	p.uses = workspace.Zeroed(p.uses, len(p.f.Insts))
	p.eachOperand(g, func(_ ir.Value, operand *ir.Value) { p.uses[*operand]++ })
}

// splitConditions makes two branches of one on the And or Or of two conditions.
func (p *Preparer) splitConditions(g *ir.Graph) (changed bool) {
	counted := false
	for _, b := range g.Order {
		if end := &p.f.Insts[p.f.Terminator(b)]; end.Op == ir.Branch && p.isCompound(end.A) {
			if !counted {
				p.countUses(g)
			}
			counted, changed = true, p.splitCondition(b, maxConditionDepth) || changed
		}
	}
	return changed
}

const maxConditionDepth = 8

func (p *Preparer) isCompound(v ir.Value) bool {
	in := &p.f.Insts[v]
	return (in.Op == ir.And || in.Op == ir.Or) && !p.f.Insts[in.B].Op.IsConstant()
}

// isTest reports whether v is a condition that a branch alone would not have to compute.
func (p *Preparer) isTest(v ir.Value) bool {
	op := p.f.Insts[v].Op
	return p.uses[v] == 1 && (op == ir.ICmp || op == ir.FCmp || p.isCompound(v))
}

func (p *Preparer) splitCondition(b ir.BlockID, depth int) bool {
	f := p.f
	end := f.Terminator(b)
	condition := f.Insts[end].A
	both, insts := f.Insts[condition], f.Blocks[b].Insts
	if depth == 0 || !p.isCompound(condition) || p.uses[condition] != 1 || !p.isTest(both.A) && !p.isTest(both.B) {
		return false
	}
	near := max(len(insts)-sinkReach, 0)
	at := slices.Index(insts[near:], condition)
	if at < 0 {
		return false
	}
	first, second := both.A, both.B
	if slices.Index(insts[near:], first) > slices.Index(insts[near:], second) {
		first, second = second, first
	}
	// The first condition alone may lead to the successor that is decided.
	undecided := 0
	if both.Op == ir.Or {
		undecided = 1
	}
	next := f.NewBlock()
	succs := f.Blocks[b].Succs
	f.Blocks[next].Succs = append(f.Blocks[next].Succs, succs...)
	f.RenamePred(succs[undecided], b, next)
	for _, phi := range f.Phis(succs[1-undecided]) {
		f.AddInput(phi, ir.Edge{From: next, Value: f.Input(phi, b).Value})
	}
	succs[undecided] = next

	rest := slices.Delete(insts[:len(insts)-1], near+at, near+at+1)
	p.f.Debug.Forget(condition)
	p.waiting = append(p.waiting[:0], second)
	rest = p.sink(rest, next)
	f.Append(next, ir.Inst{Op: ir.Branch, A: second})
	f.Insts[end].A, f.Blocks[b].Insts = first, append(rest, end)
	p.splitCondition(b, depth-1)
	p.splitCondition(next, depth-1)
	return true
}

// findSinkable lists in p.sunk, last first, those of insts that only the operands in p.waiting need.
func (p *Preparer) findSinkable(insts []ir.Value) {
	p.sunk = p.sunk[:0]
	memoryChanges := false
	for _, v := range slices.Backward(insts[max(len(insts)-sinkReach, 0):]) {
		in, wanted := &p.f.Insts[v], int32(0)
		for _, operand := range p.waiting {
			if operand == v {
				wanted++
			}
		}
		switch {
		case in.HasSideEffect():
			memoryChanges = true
		case wanted == 0, wanted != p.uses[v]:
		case isMovable(in.Op), in.Op == ir.Load && !memoryChanges:
			p.sunk = append(p.sunk, v)
			p.f.Operands(in, func(operand *ir.Value) { p.waiting = append(p.waiting, *operand) })
		}
	}
	p.waiting = p.waiting[:0]
}

func isMovable(op ir.Op) bool {
	switch op {
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Shl, ir.LShr, ir.AShr,
		ir.ZExt, ir.SExt, ir.AnyExt, ir.Trunc, ir.ICmp, ir.FCmp:
		return true
	}
	return false
}

// sink moves to the empty block arm what findSinkable finds, and returns the rest of insts.
func (p *Preparer) sink(insts []ir.Value, arm ir.BlockID) []ir.Value {
	p.findSinkable(insts)
	for _, v := range slices.Backward(p.sunk) {
		p.f.Blocks[arm].Insts = append(p.f.Blocks[arm].Insts, p.f.Unanchor(v))
		p.f.Debug.Forget(v)
	}
	near := max(len(insts)-sinkReach, 0)
	kept := slices.DeleteFunc(insts[near:], func(v ir.Value) bool { return slices.Contains(p.sunk, v) })
	return insts[:near+len(kept)]
}
