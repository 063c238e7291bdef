package mach

import (
	"github.com/cmodelgen/cmodel/internal/liveness"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// Liveness says which registers are live around each block of allocated code.
type Liveness struct {
	liveness.Sets[isa.RegSet]
	blocks []isa.Effects
}

// Find fills l for f, whose Flow must still hold.
func (l *Liveness) Find(f *Func) {
	l.blocks = workspace.Zeroed(l.blocks, len(f.Blocks))
	for i := range f.Blocks {
		block := &l.blocks[i]
		for k := range f.Blocks[i].Insts {
			uses, defs, _ := f.Touches(&f.Blocks[i].Insts[k])
			block.Uses |= uses &^ block.Defs
			block.Defs |= defs
		}
	}
	l.Solve(len(f.Blocks), f.Successors, func(i int, out isa.RegSet) isa.RegSet {
		return out&^l.blocks[i].Defs | l.blocks[i].Uses
	})
}

// Successors returns the blocks that may run after the given one.
func (f *Func) Successors(block int) []int32 { return f.Flow[block].Succs }

// LiveBefore returns the registers that are live ahead of in, given those behind it.
func (f *Func) LiveBefore(in *isa.Inst, after isa.RegSet) isa.RegSet {
	uses, defs, _ := f.Touches(in)
	return after&^defs | uses
}
