package build

// This file ends a body.

import "github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"

// Finish checks what only the whole body shows, and leaves g analysed. It
// empties the blocks that cannot be reached.
func (b *Builder) Finish(g *ir.Graph) {
	if b.open {
		Fail("the last block has no terminator")
	}
	f := b.f
	b.resolveEdges()
	g.Analyze(f)
	b.checkUses(g)
	b.connectPhis(g)
	g.EmptyUnreachable(f)
	if b.earlyOperands {
		b.replaceStandIns(g)
	}
	if b.setsJump {
		b.keepInMemory()
	}
	if b.lateAllocas > 0 {
		b.settleAllocas(g)
	}
	var entry Value
	if len(b.roots) > 0 {
		entry = b.pushRoots(g)
	}
	if b.m.collects && f.Personality != 0 {
		b.keepRootChain(g, entry)
	}
	if b.Describing() {
		b.finishDebug(g)
	}
	for _, v := range b.standIns {
		f.Insts[v] = ir.Inst{}
	}
	if b.control.weighed {
		for _, l := range b.locals {
			if block := &f.Blocks[l.block]; l.rare && !l.usual && len(block.Preds) == 1 {
				block.Unlikely = true
			}
		}
	}
}

// checkUses makes sure that each value is defined on every path to its uses.
func (b *Builder) checkUses(g *ir.Graph) {
	for _, u := range b.uses {
		def, at := &b.locals[u.local], u.block
		if !def.defined {
			FailAt(u.pos, "%s is not defined in this function", b.spell(u.local))
		}
		if u.from != 0 {
			at = b.sourceOf(u.from, u.block, u.pos)
		}
		if at != ir.NoBlock && g.Reachable(at) && (!g.Dominates(def.block, at) || u.early && u.from == 0 && def.block == at) {
			FailAt(u.pos, "the definition of %s does not dominate this use", b.spell(u.local))
		}
	}
}

func (b *Builder) replaceStandIns(g *ir.Graph) {
	f := b.f
	for _, id := range g.Order {
		for _, v := range f.Blocks[id].Insts {
			f.Operands(&f.Insts[v], func(operand *ir.Value) { *operand = f.Resolve(*operand) })
		}
	}
}
