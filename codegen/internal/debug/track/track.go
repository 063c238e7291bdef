// Package track reads a function's finished code for what debug information says
// of it: the line and scope of each instruction, and where each variable is.
//
// Two things are known apart. Which value a variable has comes with each
// instruction from the source's own order (see ir.Debug). Which registers and slots
// hold that value is found here, from the instructions as they will run. A value
// counts as held only where it is so on every path, so it is never one from an
// earlier trip round a loop.
package track

import (
	"github.com/cmodelgen/cmodel/codegen/internal/debug/dwarf"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// Tracker is a workspace for one goroutine.
type Tracker struct {
	// Symbols says which addresses an object can name.
	Symbols []isa.Symbol

	f     *ir.Func
	d     *ir.Debug
	m     *mach.Func
	trail *mach.Trail
	out   *dwarf.Function

	// steps has the real instructions, and one more for the end.
	steps  []step
	blocks []block
	// blockOf is indexed by label.
	blockOf []int32
	named   []bool

	liner
	holdings
	follower
}

// step is one instruction.
type step struct {
	uses, defs isa.RegSet
	// index counts pseudo-instructions too.
	index, mark uint32
	point       ir.Pos
	// target is the label or table that it branches to, or its landing pad.
	target isa.Target
	traits isa.Traits
	// completes says that no later instruction of the block has the same mark.
	completes bool
	// starts says that a debugger stops here for the line. If it is also unsettled,
	// stores have moved across it, so that memory is not as the line finds it.
	starts, unsettled bool
	// exits says that it leaves the function, if it leaves at all.
	exits, inSlot bool
	// inSite says that the linker may rewrite it, and fleeting that its address may then be another statement's.
	inSite, fleeting bool
}

type block struct {
	first, end int32
	label      isa.Target
}

// Run describes m, the finished code of f. The second result says which instructions the first names.
func (t *Tracker) Run(f *ir.Func, m *mach.Func) (*dwarf.Function, []bool) {
	t.f, t.d, t.m, t.trail, t.out = f, f.Debug, m, m.Trail, &dwarf.Function{Symbol: f.Symbol}
	t.listSteps()
	t.findLines()
	t.findHoldings()
	t.followVariables()
	return t.out, t.named
}

func (t *Tracker) listSteps() {
	m, index := t.m, uint32(0)
	t.steps, t.blocks, t.blockOf, t.named = t.steps[:0], t.blocks[:0], t.blockOf[:0], t.named[:0]
	t.seen = workspace.Zeroed(t.seen, len(t.trail.Marks))
	for b := range m.Blocks {
		insts, label, first := m.Blocks[b].Insts, m.Blocks[b].Label, int32(len(t.steps))
		for i := range insts {
			in := &insts[i]
			if t.named = append(t.named, in.Op.IsUnwind()); in.Op != isa.Deleted && !in.Op.IsUnwind() {
				t.addStep(in, index)
			}
			index++
		}
		for i := len(t.steps) - 1; i >= int(first); i-- {
			s := &t.steps[i]
			s.completes, t.seen[s.mark] = t.seen[s.mark] != int32(b+1), int32(b+1)
		}
		for len(t.blockOf) <= label.Index() {
			t.blockOf = append(t.blockOf, 0)
		}
		t.blockOf[label.Index()], t.blocks = int32(b), append(t.blocks, block{first, int32(len(t.steps)), label})
	}
	t.steps, t.named = append(t.steps, step{index: index}), append(t.named, true)
	t.steps[0].index, t.named[0] = 0, true
}

func (t *Tracker) addStep(in *isa.Inst, index uint32) {
	uses, defs, behavior := t.m.Touches(in)
	s := step{
		uses: uses, defs: defs, index: index, mark: in.Mark, traits: behavior.Traits,
		exits: in.Effects != 0, inSlot: in.Flags&isa.InDelaySlot != 0, inSite: in.Member != 0,
	}
	if kind := in.Target.Kind(); s.traits&isa.Branches != 0 && (kind == isa.LabelTarget || kind == isa.TableTarget) {
		s.target = in.Target
	} else if landing := t.m.EffectsOf(in).Landing; landing != 0 {
		s.target = t.m.Exceptions.Landings[landing-1].Label
	}
	t.steps = append(t.steps, s)
}

// position returns the number by which the output names step i.
func (t *Tracker) position(i int32) uint32 {
	index := t.steps[i].index
	t.named[index] = true
	return index
}
