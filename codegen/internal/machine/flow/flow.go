// Package flow tidies the control flow of allocated code: it drops redundant
// moves, skips empty blocks, shares equal endings, and puts the blocks in their final order.
//
// A block comes in ending with any number of conditional branches and then an
// instruction that leaves. It goes out without a jump to the block behind it.
// Registers and flags may then be live across any block boundary.
package flow

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// Arranger is a workspace that is reused between functions.
type Arranger struct {
	f *mach.Func
	m *mach.Machine
	// framed says that a return is several instructions.
	framed bool

	known   []equalities
	forward []int32
	endings []ending
	links   []link
	edges   []uint64
	order   []int32
	placed  []isa.Block
	marks   []uint32
}

// Run rearranges f, whose Flow means nothing afterwards.
func (a *Arranger) Run(f *mach.Func, optimize bool) {
	a.f, a.m, a.framed = f, f.Machine, f.NeedsFrame()
	// At -O0 even a lone jump stays, since a debugger may stop at its line.
	if optimize {
		a.dropRedundantMoves()
		a.skipEmptyBlocks()
		if !f.NoMerge {
			a.shareEndings()
		}
		a.skipEmptyBlocks()
		a.copyExits()
	}
	a.layOut()
}

// jumpOf returns the block that b ends by jumping to, or -1.
func (a *Arranger) jumpOf(b int32) int32 {
	insts := a.f.Blocks[b].Insts
	if n := len(insts); n > 0 && insts[n-1].Op == mach.Jump {
		return int32(insts[n-1].Target.Index())
	}
	return -1
}

// conditionOf returns the conditional branch just ahead of b's jump, or nil.
func (a *Arranger) conditionOf(b int32) *isa.Inst {
	insts := a.f.Blocks[b].Insts
	if n := len(insts); n > 1 && insts[n-1].Op == mach.Jump && insts[n-2].Target.Kind() == isa.LabelTarget {
		return &insts[n-2]
	}
	return nil
}

// labelsOf calls visit with each label that b's instructions name.
func (a *Arranger) labelsOf(b int32, visit func(*isa.Target)) {
	insts := a.f.Blocks[b].Insts
	for i := len(insts) - 1; i >= 0 && insts[i].Target.Kind() == isa.LabelTarget; i-- {
		visit(&insts[i].Target)
	}
}

// padsOf calls visit with the label of each landing pad that b's calls have.
func (a *Arranger) padsOf(b int32, visit func(*isa.Target)) {
	landings, insts := a.f.Exceptions.Landings, a.f.Blocks[b].Insts
	for i := 0; len(landings) > 0 && i < len(insts); i++ {
		if landing := a.f.EffectsOf(&insts[i]).Landing; landing != 0 {
			visit(&landings[landing-1].Label)
		}
	}
}

func (a *Arranger) tableLabels(visit func(*isa.Target)) {
	for _, table := range a.f.Tables {
		for i := range table.Labels {
			visit(&table.Labels[i])
		}
	}
}

func (a *Arranger) skipEmptyBlocks() {
	a.forward = workspace.Zeroed(a.forward, len(a.f.Blocks))
	for b := range a.forward {
		a.forward[b] = int32(b)
	}
	// Last first, since most jumps go forwards. An endless loop keeps one block.
	for b := int32(len(a.f.Blocks)) - 1; b >= 0; b-- {
		if condition := a.conditionOf(b); condition != nil && a.isIdle(condition, a.jumpOf(b)) {
			insts := a.f.Blocks[b].Insts
			*condition, a.f.Blocks[b].Insts = insts[len(insts)-1], insts[:len(insts)-1]
			if len(insts) > 2 {
				insts[len(insts)-3].Flags &^= isa.Glued
			}
		}
		if to := a.jumpOf(b); to >= 0 && len(a.f.Blocks[b].Insts) == 1 {
			a.forward[b] = a.destination(to)
		}
	}
	redirect := func(label *isa.Target) { *label = isa.LabelTarget.At(int(a.destination(int32(label.Index())))) }
	for b := range a.f.Blocks {
		a.labelsOf(int32(b), redirect)
		a.padsOf(int32(b), redirect)
	}
	a.tableLabels(redirect)
}

func (a *Arranger) destination(b int32) int32 {
	for a.forward[b] != b {
		a.forward[b] = a.forward[a.forward[b]]
		b = a.forward[b]
	}
	return b
}

// isIdle reports whether a branch only goes where the jump behind it does.
func (a *Arranger) isIdle(branch *isa.Inst, jump int32) bool {
	if a.destination(int32(branch.Target.Index())) != a.destination(jump) {
		return false
	}
	behavior := a.m.Behavior(branch)
	return behavior.Writes == 0 && (behavior.Roles[0]|behavior.Roles[1])&isa.Def == 0
}

// copyExits replaces a jump to a lone return or computed jump with that instruction.
func (a *Arranger) copyExits() {
	for b := range a.f.Blocks {
		if to := a.jumpOf(int32(b)); to >= 0 && a.isShortExit(to) && a.conditionOf(int32(b)) == nil {
			insts := a.f.Blocks[b].Insts
			insts[len(insts)-1] = a.f.Blocks[to].Insts[0]
		}
	}
}

func (a *Arranger) isShortExit(b int32) bool {
	insts := a.f.Blocks[b].Insts
	if len(insts) != 1 {
		return false
	}
	in := &insts[0]
	return in.Op == mach.Return && !a.framed || in.Op < mach.Undefined && in.Target == 0 && a.m.Behavior(in).Traits&isa.Leaves != 0
}
