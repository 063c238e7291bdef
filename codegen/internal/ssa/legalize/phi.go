package legalize

// This file keeps phis right while values are split and blocks are added.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
)

// pendingPhi is a phi of the input, whose own inputs may not be rewritten yet.
type pendingPhi struct {
	given ir.Inst
	value ir.Value
	block ir.BlockID
}

func (l *Legalizer) openPhi(v ir.Value) {
	phi := pendingPhi{given: l.f.Insts[v], value: v, block: l.block}
	if l.isLegal(phi.given.Type) {
		l.keep(v)
	} else {
		phi.value = l.newPhi(phi.given.Type)
		l.replace(v, phi.value)
	}
	l.phis = workspace.Push(l.phis, phi)
}

func (l *Legalizer) newPhi(t ir.Type) ir.Value {
	if l.isLegal(t) {
		return l.put(ir.Inst{Op: ir.Phi, Type: t})
	}
	piece, _ := l.layout(t)
	return l.build(t, func(int) ir.Value { return l.newPhi(piece) })
}

// connectPhis gives each phi an input for each predecessor that its block now has.
func (l *Legalizer) connectPhis(g *ir.Graph) {
	f := l.f
	l.inputs = workspace.Zeroed(l.inputs, len(f.Blocks))
	for i := range l.phis {
		phi := &l.phis[i]
		if !g.Reachable(phi.block) {
			continue
		}
		l.pos, l.arena = phi.given.Pos, l.arena[:0]
		for _, edge := range f.Edges(&phi.given) {
			l.inputs[edge.From] = edge.Value
		}
		preds := f.Blocks[phi.block].Preds
		l.makeEdges(phi.value, len(preds))
		for n, pred := range preds {
			l.setEdge(phi.value, n, pred, f.Resolve(l.inputs[l.origins[pred]]))
		}
	}
}

func (l *Legalizer) makeEdges(phi ir.Value, n int) {
	switch in := &l.f.Insts[phi]; {
	case in.Op == bundleOp:
		for _, piece := range l.split(phi) {
			l.makeEdges(piece, n)
		}
	case int(in.B) != n:
		l.edges = workspace.Zeroed(l.edges, n)
		*in = l.f.WithEdges(*in, l.edges...)
	}
}

// setEdge makes v, from the finished block from, the n'th input of phi.
func (l *Legalizer) setEdge(phi ir.Value, n int, from ir.BlockID, v ir.Value) {
	f := l.f
	current, end := l.block, f.Terminator(from)
	l.block, f.Blocks[from].Insts = from, f.Blocks[from].Insts[:len(f.Blocks[from].Insts)-1]
	l.passPieces(phi, n, v)
	l.keep(end)
	l.block = current
}

func (l *Legalizer) passPieces(phi ir.Value, n int, v ir.Value) {
	if l.f.Insts[phi].Op != bundleOp {
		edge := ir.Edge{From: l.block, Value: l.inRegister(v)}
		l.f.Edges(&l.f.Insts[phi])[n] = edge
		return
	}
	pieces := l.pieces(v)
	for i, piece := range l.split(phi) {
		l.passPieces(piece, n, pieces[i])
	}
}

// newBlock adds a block that is part of the same input block as the current one.
func (l *Legalizer) newBlock() ir.BlockID {
	b := l.f.NewBlock()
	l.f.Blocks[b].Unlikely = l.f.Blocks[l.block].Unlikely
	l.origins, l.reshaped = append(l.origins, l.origins[l.block]), true
	return b
}

// end finishes the current block.
func (l *Legalizer) end(terminator ir.Inst, succs ...ir.BlockID) {
	l.put(terminator)
	block := &l.f.Blocks[l.block]
	block.Succs, l.reshaped = append(block.Succs[:0], succs...), true
}

// sequel returns a new block that takes over the current one's successors.
func (l *Legalizer) sequel() ir.BlockID {
	b := l.newBlock()
	l.f.Blocks[b].Succs = append(l.f.Blocks[b].Succs, l.f.Blocks[l.block].Succs...)
	return b
}

// repeat emits a loop that runs at least once. State holds the first values of
// its variables; body finds the current ones there, and leaves the next.
func (l *Legalizer) repeat(state []ir.Value, body func() (again ir.Value)) {
	before, head := l.block, l.sequel()
	l.end(ir.Inst{Op: ir.Jump}, head)
	l.block = head
	phis := l.collect(len(state), func(i int) ir.Value { return l.newPhi(l.typeOf(state[i])) })
	for i, phi := range phis {
		l.makeEdges(phi, 2)
		l.setEdge(phi, 0, before, state[i])
	}
	copy(state, phis)
	again := body()
	last, after := l.block, l.sequel()
	l.end(ir.Inst{Op: ir.Branch, A: again}, head, after)
	l.block = after
	for i, phi := range phis {
		l.setEdge(phi, 1, last, state[i])
	}
}

// repeatTimes is repeat, for a known number of trips.
func (l *Legalizer) repeatTimes(n int, state []ir.Value, body func(state []ir.Value)) {
	all := append(append(l.temp(len(state) + 1)[:0], l.f.Const(l.caps.Word, int64(n))), state...)
	l.repeat(all, func() ir.Value {
		body(all[1:])
		all[0] = l.with(ir.Add, all[0], -1)
		return l.is(all[0], ir.NE, 0)
	})
	copy(state, all[1:])
}
