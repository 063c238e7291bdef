package sched

// This file moves useful work into load delays and delay slots.

import (
	"slices"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

// reach is how many steps away an instruction is looked for.
const reach = 12

// fill serves load delays first: a slot can also be filled from other runs.
func (w *filler) fill() {
	w.survey()
	for r := range int32(len(w.runs)) {
		steps := w.runs[r].steps
		for i := 0; i+1 < len(steps); i++ {
			if steps[i].upsets(&steps[i+1].footprint) && !w.hoistBetween(steps, i) {
				w.sinkBetween(steps, i)
			}
		}
		for i := 0; i < len(w.runs[r].steps); i++ {
			if w.runs[r].steps[i].traits&isa.Delayed != 0 && w.fillFromAbove(r, i) {
				i--
			}
		}
	}
	// Runs that are split on the way join the end of the list.
	for r := int32(0); int(r) < len(w.runs); r++ {
		if branch := w.runs[r].branchOf(); branch != nil && branch.slot == 0 {
			w.fillFromBelow(r)
		}
	}
}

// commute reports whether two steps may change places.
func (w *filler) commute(a, b *step) bool {
	if a.defs&(b.uses|b.defs) != 0 || a.uses&b.defs != 0 || a.writes&(b.reads|b.writes) != 0 || a.reads&b.writes != 0 {
		return false
	}
	// Any pointer may lead into the stack, so no access passes a change of its size.
	const accesses = isa.Loads | isa.Stores
	if a.defs.Has(w.stack) && b.traits&accesses != 0 || b.defs.Has(w.stack) && a.traits&accesses != 0 {
		return false
	}
	if a.traits&accesses == 0 || b.traits&accesses == 0 {
		return true
	}
	x, y := w.last(a), w.last(b)
	switch flags := x.Flags | y.Flags; {
	case x.Flags&y.Flags&isa.Volatile != 0:
		return false
	case (a.traits|b.traits)&isa.Stores == 0 || flags&isa.Invariant != 0:
		return true
	}
	return a.isSingle() && b.isSingle() && w.disjoint(x, y)
}

// isSingle reports whether a step is one instruction, once the linker is done.
func (s *step) isSingle() bool { return s.end == s.main+1 && !s.empty }

// passes reports whether s may move across all of others.
func (w *filler) passes(s *step, others []step) bool {
	if s.fixed || s.empty {
		return false
	}
	for i := range others {
		if !w.commute(s, &others[i]) {
			return false
		}
	}
	return true
}

// separates reports whether step i is all that keeps its neighbours apart.
func separates(steps []step, i int) bool {
	return i > 0 && i+1 < len(steps) && steps[i-1].upsets(&steps[i+1].footprint)
}

// fitsBetween reports whether s would end the hazard behind step i, and start none.
func fitsBetween(s *step, steps []step, i int) bool {
	return !steps[i].upsets(&s.footprint) && !s.upsets(&steps[i+1].footprint)
}

func (w *filler) hoistBetween(steps []step, i int) bool {
	for k := i + 2; k < min(len(steps), i+reach) && !steps[k-1].fixed; k++ {
		if s := &steps[k]; w.passes(s, steps[i+1:k]) && fitsBetween(s, steps, i) && !separates(steps, k) {
			moved := *s
			copy(steps[i+2:], steps[i+1:k])
			steps[i+1] = moved
			return true
		}
	}
	return false
}

func (w *filler) sinkBetween(steps []step, i int) {
	for k := i - 1; k >= max(0, i-reach) && !steps[k+1].fixed; k-- {
		if s := &steps[k]; w.passes(s, steps[k+1:i+1]) && fitsBetween(s, steps, i) && !separates(steps, k) {
			moved := *s
			copy(steps[k:], steps[k+1:i+1])
			steps[i] = moved
			return
		}
	}
}

// fillFromAbove moves an earlier step into the slot of step i, if one is free to go.
func (w *filler) fillFromAbove(r int32, i int) bool {
	steps := w.runs[r].steps
	for k := i - 1; k >= max(0, i-reach) && !steps[k].fixed; k-- {
		if s := &steps[k]; w.mayFollow(s, steps[k+1:i], &steps[i]) && !separates(steps, k) && w.isOverInTime(s, r, i) {
			w.setSlot(&steps[i], *s)
			w.runs[r].steps = slices.Delete(steps, k, k+1)
			return true
		}
	}
	return false
}

// mayFollow reports whether s may move across others, and into the slot of a delayed step.
// Its deletable members stay ahead of a call, so they may change the link register too.
func (w *filler) mayFollow(s *step, others []step, delayed *step) bool {
	if !s.isSingle() || !w.passes(s, others) {
		return false
	}
	inSlot := *s
	if s.main > s.start && !delayed.uses.Has(w.link) && !slices.Contains(w.last(s).R[:], w.link) {
		inSlot.defs &^= w.link.Set()
	}
	return w.commute(&inSlot, delayed)
}

// isOverInTime reports whether s, in the slot of step i, upsets nothing that may follow.
func (w *filler) isOverInTime(s *step, r int32, i int) bool {
	if w.runs[r].steps[i].traits&isa.Branches != 0 && w.needsScratch(s) {
		return false
	}
	if s.hazard.gap == 0 || w.interlocked {
		return true
	}
	taken, onward := w.successors(&w.runs[r])
	return s.hazard.gap == 1 && w.runs[r].steps[i].traits&isa.Branches != 0 &&
		!w.upsetsFrom(&s.footprint, taken, 0) && (onward < 0 || !w.upsetsFrom(&s.footprint, onward, 0))
}

// needsScratch reports whether a branch that is lengthened would get in the way of s.
func (w *filler) needsScratch(s *step) bool {
	return w.model.Options.Position != models.Fixed && (s.uses | s.defs).Has(w.scratch)
}

func (w *filler) setSlot(branch *step, s step) *step {
	w.pool = append(w.pool, s)
	branch.slot = int32(len(w.pool))
	return &w.pool[len(w.pool)-1]
}

// fillFromBelow moves a step up from where the branch of r leads. Failing that
// it copies one, which saves time but no room.
func (w *filler) fillFromBelow(r int32) {
	taken, onward := w.successors(&w.runs[r])
	if taken < 0 || taken == onward {
		return
	}
	backwards := w.runs[taken].block.LoopDepth > 0 && taken <= r
	switch {
	case onward >= 0 && !backwards && w.moveUp(r, onward, taken):
	case w.moveUp(r, taken, onward), w.copyUp(r, taken, onward):
	case onward >= 0 && backwards:
		w.moveUp(r, onward, taken)
	}
}

// mayRunEarly reports whether s may run in a slot that also leads to the run other.
func (w *filler) mayRunEarly(s, branch *step, other int32) bool {
	// Deletable members go ahead of the branch.
	if !s.isSingle() || s.fixed || s.hazard.gap > 1 || s.main > s.start && s.defs&branch.uses != 0 || w.needsScratch(s) {
		return false
	}
	if other < 0 {
		return true
	}
	safe := s.traits&isa.Loads == 0 || w.last(s).Flags&(isa.Spill|isa.Invariant) == isa.Spill
	return safe && s.traits&isa.Stores == 0 && s.reads|s.writes == 0 && s.defs&(w.runs[other].live|w.kept) == 0
}

func (w *filler) moveUp(r, from, other int32) bool {
	source, branch := &w.runs[from], w.runs[r].branchOf()
	if source.entries != 1 || from == r {
		return false
	}
	steps := source.steps
	for k := 0; k < min(len(steps), reach) && !steps[k].fixed; k++ {
		s := &steps[k]
		first := 0
		if k == 0 {
			first = 1
		}
		if w.mayRunEarly(s, branch, other) && w.passes(s, steps[:k]) && !separates(steps, k) && !w.upsetsFrom(&s.footprint, from, first) {
			source.live |= s.defs
			w.setSlot(branch, *s).early = true
			source.steps = slices.Delete(steps, k, k+1)
			return true
		}
	}
	return false
}

// copyUp copies the first step of a run with other ways in, and branches past it.
func (w *filler) copyUp(r, from, other int32) bool {
	steps := w.runs[from].steps
	if len(steps) == 0 || w.last(&steps[0]).Member != 0 || w.isSecondStep(r, from) ||
		!w.mayRunEarly(&steps[0], w.runs[r].branchOf(), other) || w.upsetsFrom(&steps[0].footprint, from, 1) {
		return false
	}
	branch := w.runs[r].branchOf()
	if len(steps) > 1 {
		w.split(from)
	}
	source := &w.runs[from]
	if source.next < 0 {
		return false
	}
	rest := &w.runs[source.next]
	if rest.block.Label == 0 {
		rest.block.Label, w.runOf = isa.LabelTarget.At(len(w.runOf)), append(w.runOf, source.next)
	}
	source.entries--
	rest.entries++
	w.last(branch).Target = rest.block.Label
	w.setSlot(branch, steps[0]).early = true
	return true
}

// isSecondStep reports whether only one step lies between the start of a run and the branch of r.
// A debugger steps by a breakpoint on the target, so it never gets past a branch to itself.
func (w *filler) isSecondStep(r, from int32) bool {
	own, ahead := len(w.runs[r].steps), &w.runs[from]
	return from == r && own == 2 || ahead.next == r && len(ahead.steps)+own == 2
}

// split ends a run behind its first step.
func (w *filler) split(index int32) {
	r := &w.runs[index]
	rest := run{steps: r.steps[1:], next: r.next, entries: 1, live: r.live | r.steps[0].defs}
	rest.block.LoopDepth = r.block.LoopDepth
	r.steps, r.next = r.steps[:1], int32(len(w.runs))
	w.runs = append(w.runs, rest)
}
