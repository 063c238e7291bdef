package track

// This file finds which values each register and spill slot is sure to hold.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// holding is a holder and, in the lower half, a value in it.
type holding uint64

func holdingOf(h mach.Holder, v ir.Value) holding { return holding(h)<<32 | holding(v) }

func (h holding) holder() mach.Holder { return mach.Holder(h >> 32) }
func (h holding) value() ir.Value     { return ir.Value(h) }

// maxHoldings keeps time and memory linear in a function with very many spills.
const maxHoldings = 512

type holdings struct {
	// held is in order, so registers come first. Regs has at least those in it.
	held []holding
	regs isa.RegSet
	// entries has one for each block, and a last for wherever a jump through a register leads.
	entries []entry
	pool    []holding
	gained  []holding
	// kept and keptRegs put the two by, for a moment.
	kept     []holding
	keptRegs isa.RegSet
	// allocatable are the registers that are followed.
	allocatable isa.RegSet
	// watching says that the last walk is under way, which tells the follower of each change.
	watching bool
}

// entry is what holds on all the ways into a block that have been found.
type entry struct {
	start, end     int32
	reached, stale bool
	// spoiled has the registers that a delay slot on the way has written ahead of their time.
	spoiled isa.RegSet
}

func (t *Tracker) findHoldings() {
	t.entries, t.pool, t.watching = workspace.Zeroed(t.entries, len(t.blocks)+1), t.pool[:0], false
	t.allocatable = isa.Regs(t.m.Machine.Order...)
	if len(t.trail.Facts) == 1 {
		return
	}
	for b := range t.blocks {
		// Nothing is known in a block that no way leads to.
		if t.entries[b].reached {
			continue
		}
		t.entries[b].reached, t.entries[b].stale = true, true
		for again := true; again; {
			again = false
			for b := range t.entries {
				if t.entries[b].stale {
					t.entries[b].stale, again = false, true
					t.flowThrough(int32(b))
				}
			}
		}
	}
}

func (t *Tracker) flowThrough(b int32) {
	if int(b) == len(t.blocks) {
		t.held = append(t.held[:0], t.pool[t.entries[b].start:t.entries[b].end]...)
		t.flowToAddressed()
		return
	}
	t.enter(b)
	runsOn := true
	for i := t.blocks[b].first; i < t.blocks[b].end; {
		s := &t.steps[i]
		next := t.pass(i)
		var spoiled isa.RegSet
		if next > i+1 && t.steps[i+1].mark == 0 {
			spoiled = t.steps[i+1].defs
		}
		switch runsOn, i = s.traits&isa.Leaves == 0, next; {
		case s.target.Kind() == isa.LabelTarget:
			t.flowTo(t.blockOf[s.target.Index()], spoiled)
		case s.target != 0:
			t.flowToTable(&t.m.Tables[s.target.Index()], spoiled)
		case !runsOn && !s.exits:
			t.flowTo(int32(len(t.blocks)), 0)
		}
		if runsOn && i == t.blocks[b].end && int(b)+1 < len(t.blocks) {
			t.flowTo(b+1, spoiled)
		}
	}
	if t.blocks[b].first == t.blocks[b].end && int(b)+1 < len(t.blocks) {
		t.flowTo(b+1, 0)
	}
}

func (t *Tracker) flowToTable(table *isa.Table, spoiled isa.RegSet) {
	for _, label := range table.Labels {
		t.flowTo(t.blockOf[label.Index()], spoiled)
	}
}

// flowToAddressed goes wherever a jump through a register may.
func (t *Tracker) flowToAddressed() {
	for b := range t.blocks {
		if t.m.Blocks[b].Symbol != 0 {
			t.flowTo(int32(b), 0)
		}
	}
	dispatched := map[isa.Target]bool{}
	for i := range t.steps {
		if table := t.steps[i].target; table.Kind() == isa.TableTarget {
			dispatched[table] = true
		}
	}
	for i := range t.m.Tables {
		if !dispatched[isa.TableTarget.At(i)] {
			t.flowToTable(&t.m.Tables[i], 0)
		}
	}
}

func (t *Tracker) flowTo(b int32, spoiled isa.RegSet) {
	e := &t.entries[b]
	if spoiled&^e.spoiled != 0 {
		e.spoiled, e.stale = e.spoiled|spoiled, true
	}
	if !e.reached {
		e.start, t.pool = int32(len(t.pool)), append(t.pool, t.held...)
		e.end, e.reached, e.stale = int32(len(t.pool)), true, true
		return
	}
	kept, held := e.start, t.held
	for _, h := range t.pool[e.start:e.end] {
		for len(held) > 0 && held[0] < h {
			held = held[1:]
		}
		if len(held) > 0 && held[0] == h {
			t.pool[kept] = h
			kept++
		}
	}
	e.end, e.stale = kept, e.stale || kept < e.end
}

// enter makes the holdings those at the start of a block.
func (t *Tracker) enter(b int32) {
	e := &t.entries[b]
	now := t.pool[e.start:e.end]
	for old, rest := t.held, now; t.watching && len(old)+len(rest) > 0; {
		switch {
		case len(rest) == 0 || len(old) > 0 && old[0] < rest[0]:
			t.touchValue(old[0].value())
			old = old[1:]
		case len(old) == 0 || rest[0] < old[0]:
			t.touchValue(rest[0].value())
			rest = rest[1:]
		default:
			old, rest = old[1:], rest[1:]
		}
	}
	t.held, t.regs = append(t.held[:0], now...), 0
	for _, h := range now {
		if _, isSlot := h.holder().Slot(); isSlot {
			break
		}
		t.regs |= isa.Reg(h.holder()).Set()
	}
	for at := *t.trail.At(t.blocks[b].label); at != 0; at = t.trail.Facts[at].Next {
		if fact := &t.trail.Facts[at]; fact.Value != 0 && !e.spoiled.Has(isa.Reg(fact.To)) {
			t.gain(holdingOf(fact.To, fact.Value))
		}
	}
}

// unitEnd returns the end of what runs as one with step i.
func (t *Tracker) unitEnd(i int32) int32 {
	if t.steps[i].traits&isa.Delayed != 0 && t.steps[i+1].inSlot {
		return i + 2
	}
	return i + 1
}

// pass follows step i and its delay slot, and returns the next step.
func (t *Tracker) pass(i int32) int32 {
	end := t.unitEnd(i)
	for k := end - 1; k >= i; k-- {
		t.run(&t.steps[k])
	}
	return end
}

func (t *Tracker) run(s *step) {
	t.gained = t.gained[:0]
	facts := t.trail.Facts
	for at := t.trail.Marks[s.mark].Facts; at != 0 && s.completes; at = facts[at].Next {
		if fact := &facts[at]; fact.Value != 0 {
			t.gained = append(t.gained, holdingOf(fact.To, fact.Value))
		} else if fact.From != 0 && t.stillReads(s, fact.From) {
			from, end := t.span(fact.From)
			for _, h := range t.held[from:end] {
				if t.f.Insts[h.value()].Type.Bytes() <= int(fact.Size) {
					t.gained = append(t.gained, holdingOf(fact.To, h.value()))
				}
			}
		}
	}
	t.overwrite(s)
	for _, h := range t.gained {
		t.gain(h)
	}
}

// stillReads reports whether a move has kept its source through the passes since it was marked.
func (t *Tracker) stillReads(s *step, from mach.Holder) bool {
	if _, isSlot := from.Slot(); isSlot {
		return s.traits&isa.Loads != 0
	}
	return s.uses.Has(isa.Reg(from))
}

// overwrite forgets what s may change.
func (t *Tracker) overwrite(s *step) {
	for r := range (s.defs & t.regs).All {
		t.lose(t.span(mach.Holder(r)))
	}
	t.regs &^= s.defs
	// A second return from setjmp finds the slots as they were left long after the first.
	if s.traits&isa.Calls != 0 && t.m.ReturnsTwice || s.traits&(isa.Stores|isa.Calls) == isa.Stores && s.mark == 0 {
		first, _ := t.span(mach.SlotHolder(isa.SlotTarget.At(0)))
		t.lose(first, len(t.held))
	}
	for at := t.trail.Marks[s.mark].Facts; at != 0; at = t.trail.Facts[at].Next {
		if _, isSlot := t.trail.Facts[at].To.Slot(); isSlot {
			t.lose(t.span(t.trail.Facts[at].To))
		}
	}
}

// span returns the range of t.held that is in one holder.
func (t *Tracker) span(h mach.Holder) (from, end int) {
	from, _ = slices.BinarySearch(t.held, holdingOf(h, 0))
	for end = from; end < len(t.held) && t.held[end].holder() == h; {
		end++
	}
	return from, end
}

func (t *Tracker) lose(from, end int) {
	for i := from; i < end && t.watching; i++ {
		t.touchValue(t.held[i].value())
	}
	t.held = append(t.held[:from], t.held[end:]...)
}

func (t *Tracker) gain(h holding) {
	if _, isSlot := h.holder().Slot(); !isSlot {
		if !t.allocatable.Has(isa.Reg(h.holder())) {
			return
		}
		t.regs |= isa.Reg(h.holder()).Set()
	}
	if len(t.held) == maxHoldings {
		t.lose(maxHoldings/2, maxHoldings/2+1)
	}
	if at, known := slices.BinarySearch(t.held, h); !known {
		if t.held = slices.Insert(t.held, at, h); t.watching {
			t.touchValue(h.value())
		}
	}
}
