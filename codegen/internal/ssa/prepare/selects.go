package prepare

// This file turns selects into branches, on a CPU that lacks them.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
)

// branchSelects turns the Selects that the CPU lacks into a branch around a block.
// Neighbours with one condition share the branch.
func (p *Preparer) branchSelects(g *ir.Graph, optimize bool) (changed bool) {
	f := p.f
	for _, b := range g.Order {
		if !slices.ContainsFunc(f.Blocks[b].Insts, p.needsBranch) {
			continue
		}
		if !changed {
			changed, p.lastOf = true, workspace.Zeroed(p.lastOf, len(f.Blocks))
			p.countUses(g)
		}
		p.lastOf[b] = p.splitAtSelects(b, optimize)
	}
	if !changed {
		return false
	}
	for _, b := range g.Order {
		for _, phi := range f.Phis(b) {
			edges := f.Edges(&f.Insts[phi])
			for i, edge := range edges {
				if last := p.lastOf[edge.From]; last != 0 {
					edges[i].From = last
				}
			}
		}
	}
	return true
}

func (p *Preparer) needsBranch(v ir.Value) bool {
	in := &p.f.Insts[v]
	return in.Op == ir.Select && !p.needs.Selects(p.f, in)
}

// splitAtSelects returns the block that ends as b did.
func (p *Preparer) splitAtSelects(b ir.BlockID, optimize bool) ir.BlockID {
	f := p.f
	p.args = append(p.args[:0], f.Blocks[b].Insts...)
	for rest := p.args; len(rest) > 0; {
		if !p.needsBranch(rest[0]) {
			p.out, rest = append(p.out, rest[0]), rest[1:]
			continue
		}
		n := 1
		for p.joinsGroup(rest[n], rest[:n]) {
			n++
		}
		group := rest[:n]
		rest = rest[n:]

		// The side block stands for the answer whose values are more work, and computes them.
		side, join := f.NewBlock(), f.NewBlock()
		sideIsTrue := !optimize || p.workOf(group, true) >= p.workOf(group, false)
		if optimize {
			p.waitFor(group, sideIsTrue)
			p.out = p.sink(p.out, side)
		}
		p.emit(ir.Inst{Op: ir.Branch, A: f.Insts[group[0]].A})
		p.finish(b)
		f.Append(side, ir.Inst{Op: ir.Jump})
		f.Blocks[side].Succs = append(f.Blocks[side].Succs, join)
		f.Blocks[join].Succs = append(f.Blocks[join].Succs, f.Blocks[b].Succs...)
		f.Blocks[b].Succs = append(f.Blocks[b].Succs[:0], side, join)
		ifTrue, ifFalse := side, b
		if !sideIsTrue {
			ifTrue, ifFalse = b, side
			slices.Reverse(f.Blocks[b].Succs)
		}
		for _, v := range group {
			in := f.Insts[v]
			phi := ir.Inst{Op: ir.Phi, Type: in.Type, Pos: in.Pos}
			f.Insts[v] = f.WithEdges(phi, ir.Edge{From: ifTrue, Value: in.B}, ir.Edge{From: ifFalse, Value: in.C})
		}
		p.out, b = append(p.out, group...), join
	}
	p.finish(b)
	return b
}

// joinsGroup reports whether v can be a phi beside those that a group of Selects becomes.
func (p *Preparer) joinsGroup(v ir.Value, group []ir.Value) bool {
	const maxGroup = 16
	in := &p.f.Insts[v]
	return p.needsBranch(v) && in.A == p.f.Insts[group[0]].A && len(group) < maxGroup &&
		!slices.Contains(group, in.B) && !slices.Contains(group, in.C)
}

// waitFor lists in p.waiting what some Selects choose for one answer.
func (p *Preparer) waitFor(selects []ir.Value, answer bool) {
	p.waiting = p.waiting[:0]
	for _, v := range selects {
		chosen := p.f.Insts[v].C
		if answer {
			chosen = p.f.Insts[v].B
		}
		p.waiting = append(p.waiting, chosen)
	}
}

// workOf counts the instructions in p.out that only one answer needs.
func (p *Preparer) workOf(selects []ir.Value, answer bool) int {
	p.waitFor(selects, answer)
	p.findSinkable(p.out)
	return len(p.sunk)
}
