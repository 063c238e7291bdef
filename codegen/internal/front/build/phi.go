package build

// This file builds phis, and checks them once the edges are known.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
)

// phiState holds the phis of a function until its edges are known.
type phiState struct {
	// building says that the inputs of a phi are being read. A constant that
	// needs instructions then leaves them in deferred, for the predecessor.
	building bool
	deferred []ir.Value
	phis     []phi
	inputs   []phiInput
	// uses and placed count what earlier inputs have accounted for.
	uses, placed int
	// seen has, for each block, the input that comes from it.
	seen  []int32
	edges []ir.Edge
}

type phi struct {
	value         Value
	block         ir.BlockID
	pos           ir.Pos
	first, inputs int
}

type phiInput struct {
	value ir.Value
	from  Local
	// source is the block that from turns out to mean.
	source ir.BlockID
	// start and end bound the input's deferred instructions.
	start, end uint32
}

func (p *phiState) reset() {
	p.building, p.deferred, p.phis, p.inputs, p.placed = false, p.deferred[:0], p.phis[:0], p.inputs[:0], 0
}

// BeginPhi starts a phi. Each of its inputs must be made just before it goes to [Builder.Incoming].
func (b *Builder) BeginPhi(t *Type) {
	if insts := b.f.Blocks[b.block].Insts; b.block == 0 || len(insts) > 0 && b.f.Insts[insts[len(insts)-1]].Op != ir.Phi {
		Fail("a phi must stand at the start of a block that has predecessors")
	}
	p := &b.phis
	value := b.mapLeaves(t, func(leaf *Type, _ uint64) ir.Value { return b.emit(ir.Inst{Op: ir.Phi, Type: leaf.ssa}) })
	p.phis = append(p.phis, phi{value: value, block: b.block, pos: b.Pos, first: len(p.inputs)})
	p.building, p.uses = true, len(b.uses)
}

// Incoming adds the input x, which comes from the block from.
func (b *Builder) Incoming(x Value, from Local) {
	p := &b.phis
	last := &p.phis[len(p.phis)-1]
	RequireType(x, last.value.Type, "an input")
	for ; p.uses < len(b.uses); p.uses++ {
		b.uses[p.uses].from = from
	}
	b.grow(x.Type.parts - 1)
	p.inputs = append(p.inputs, phiInput{x.id, from, 0, uint32(p.placed), uint32(len(p.deferred))})
	p.placed = len(p.deferred)
	last.inputs++
}

// EndPhi returns the phi.
func (b *Builder) EndPhi() Value {
	b.phis.building = false
	return b.phis.phis[len(b.phis.phis)-1].value
}

// connectPhis gives each phi one edge for each reachable predecessor.
func (b *Builder) connectPhis(g *ir.Graph) {
	p := &b.phis
	p.seen = workspace.Zeroed(p.seen, len(b.f.Blocks))
	for i := range p.phis {
		phi := &p.phis[i]
		if !g.Reachable(phi.block) {
			continue
		}
		inputs := b.liveInputs(phi, g)
		for part, v := range b.partsOf(phi.value) {
			p.edges = p.edges[:0]
			for _, input := range inputs {
				value := b.partsOf(Value{phi.value.Type, input.value})[part]
				p.edges = append(p.edges, ir.Edge{From: input.source, Value: b.f.Resolve(value)})
			}
			b.f.Insts[v] = b.f.WithEdges(b.f.Insts[v], p.edges...)
		}
	}
}

// liveInputs checks the inputs of phi, and drops those that repeat an edge or cannot arrive.
func (b *Builder) liveInputs(phi *phi, g *ir.Graph) []phiInput {
	p, c, preds := &b.phis, &b.control, b.f.Blocks[phi.block].Preds
	c.stamp++
	for _, pred := range preds {
		c.marks[pred], p.seen[pred] = c.stamp, -1
	}
	all := p.inputs[phi.first:][:phi.inputs]
	kept := all[:0]
	for _, input := range all {
		input.source = b.sourceOf(input.from, phi.block, phi.pos)
		switch from := input.source; {
		case from == ir.NoBlock || !g.Reachable(from):
		case c.marks[from] != c.stamp && b.mayHaveLostEdges(from):
		case c.marks[from] != c.stamp:
			FailAt(phi.pos, "the phi has an input from %s, which does not branch here", b.spellBlock(from))
		case p.seen[from] < 0:
			p.seen[from], kept = int32(len(kept)), append(kept, input)
			if input.start < input.end {
				block := &b.f.Blocks[from]
				block.Insts = slices.Insert(block.Insts, len(block.Insts)-1, p.deferred[input.start:input.end]...)
			}
		case input.start == input.end && phi.value.Type.ssa != 0 && b.differ(input.value, kept[p.seen[from]].value):
			FailAt(phi.pos, "the phi has different inputs from %s", b.spellBlock(from))
		}
	}
	if len(kept) < len(preds) {
		missing := preds[slices.IndexFunc(preds, func(pred ir.BlockID) bool { return p.seen[pred] < 0 })]
		FailAt(phi.pos, "the phi has no input from %s", b.spellBlock(missing))
	}
	return kept
}

// mayHaveLostEdges reports whether a block ends in what [Builder.resolveEdges] makes of an indirect jump.
func (b *Builder) mayHaveLostEdges(id ir.BlockID) bool {
	op := b.f.Insts[b.f.Terminator(id)].Op
	return op == ir.IndirectJump || op == ir.Unreachable
}

func (b *Builder) differ(x, y ir.Value) bool {
	x, y = b.f.Resolve(x), b.f.Resolve(y)
	if b.f.Insts[x].Op == ir.WideConst && b.f.Insts[y].Op == ir.WideConst {
		return b.bits(x).Cmp(b.bits(y)) != 0
	}
	return x != y
}

func (b *Builder) spellBlock(id ir.BlockID) string {
	l := slices.IndexFunc(b.locals, func(l local) bool { return l.isBlock && l.block == id })
	if l < 0 {
		// It holds the call of an invoke.
		return b.spellBlock(id - 1)
	}
	return b.spell(Local(l))
}
