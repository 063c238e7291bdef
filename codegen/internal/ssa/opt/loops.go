package opt

// This file takes work on memory out of loops: a load whose place the loop does
// not write moves ahead of it, and a place that it does write lives in a register.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
)

// maxLoopAccesses bounds the reads, and the writes, that are listed for one loop.
const maxLoopAccesses = 48

// touch is an access of memory.
type touch struct {
	location
	inst ir.Value
}

// loopSummary is what a loop, with those inside it, does to memory.
type loopSummary struct {
	reads, writes []touch
	// calls says that something reads all that is shared, or may not come back;
	// writesShared, that it writes it too.
	calls, writesShared bool
	// The lists are incomplete.
	manyReads, manyWrites bool
	// mustRun is the last block that runs whenever the loop is entered, calls and inner loops aside.
	mustRun  ir.BlockID
	hasInner bool
	exits    []edge
}

func (s *loopSummary) mayWrite(l *location) bool {
	return s.manyWrites || s.writesShared && !l.isPrivate() ||
		slices.ContainsFunc(s.writes, func(w touch) bool { return w.mayOverlap(l) })
}

func listTouch(list *[]touch, full *bool, t touch) {
	if *full = len(*list) == maxLoopAccesses; !*full {
		*list = append(*list, t)
	}
}

// summarizeLoops fills o.loops, which is indexed by header.
func (o *Optimizer) summarizeLoops() {
	f, g := o.f, o.g
	o.loops = workspace.Zeroed(o.loops, len(f.Blocks))
	for _, b := range slices.Backward(g.Order) {
		header := g.Nodes[b].Loop
		if header == ir.NoBlock {
			continue
		}
		if o.loops[header] == nil {
			o.loops[header] = new(loopSummary)
		}
		s := o.loops[header]
		for _, v := range f.Blocks[b].Insts {
			o.summarize(s, v)
		}
		if outer := g.Nodes[b].Outer; outer != ir.NoBlock {
			if o.loops[outer] == nil {
				o.loops[outer] = new(loopSummary)
			}
			o.loops[outer].include(s)
		}
	}
}

func (o *Optimizer) summarize(s *loopSummary, v ir.Value) {
	switch in := o.inst(v); effectOf(in) {
	case loads:
		_, l := o.accessed(in)
		listTouch(&s.reads, &s.manyReads, touch{l, v})
	case stores:
		_, l := o.accessed(in)
		listTouch(&s.writes, &s.manyWrites, touch{l, v})
	case writesBlock:
		listTouch(&s.writes, &s.manyWrites, touch{o.blockAt(in.A, in), v})
		if in.Op != ir.MemSet {
			listTouch(&s.reads, &s.manyReads, touch{o.blockAt(in.B, in), v})
		}
	case readsShared:
		s.calls = true
	case writesShared:
		s.calls, s.writesShared = true, true
	}
}

func (s *loopSummary) include(inner *loopSummary) {
	for _, t := range inner.reads {
		listTouch(&s.reads, &s.manyReads, t)
	}
	for _, t := range inner.writes {
		listTouch(&s.writes, &s.manyWrites, t)
	}
	s.manyReads, s.manyWrites = s.manyReads || inner.manyReads, s.manyWrites || inner.manyWrites
	s.calls, s.writesShared, s.hasInner = s.calls || inner.calls, s.writesShared || inner.writesShared, true
}

// findExits lists each loop's ways out, and finds the block that comes before all of them.
func (o *Optimizer) findExits() {
	g := o.g
	o.findLatchDominators()
	for _, b := range g.Order {
		if o.isHeader(b) {
			o.loops[b].mustRun = o.blocks[b].link
		}
		for _, succ := range o.f.Blocks[b].Succs {
			for header := g.Nodes[b].Loop; header != ir.NoBlock && !g.InLoop(header, succ); header = g.Nodes[header].Outer {
				s := o.loops[header]
				s.exits, s.mustRun = append(s.exits, edge{b, succ}), g.CommonDominator(s.mustRun, b)
			}
		}
	}
}

// surelyRuns reports whether v runs whenever its loop is entered.
func (o *Optimizer) surelyRuns(v ir.Value, header ir.BlockID) bool {
	s, b := o.loops[header], o.info(v).block
	if b != header {
		return !s.calls && !s.hasInner && o.g.Dominates(b, s.mustRun)
	}
	for _, earlier := range o.f.Blocks[header].Insts {
		if earlier == v || effectOf(o.inst(earlier)) >= readsShared {
			return earlier == v
		}
	}
	return false
}

// preheaderOf returns the block that only leads into a loop, and is its one way in.
func (o *Optimizer) preheaderOf(header ir.BlockID) (b ir.BlockID, ok bool) {
	b = o.f.Blocks[header].Preds[0]
	return b, o.g.Nodes[header].EnteredOnce && len(o.f.Blocks[b].Succs) == 1 && o.inst(o.f.Terminator(b)).Op == ir.Jump
}

// Hoist moves out of each loop the loads, the stores and the arithmetic that need not be repeated.
func (o *Optimizer) Hoist() {
	const maxDepth = 16
	f, g := o.f, o.g
	if !slices.ContainsFunc(g.Order, o.isHeader) || slices.ContainsFunc(g.Nodes, func(n ir.Node) bool { return n.Depth > maxDepth }) {
		return
	}
	for _, b := range g.Order {
		if o.isHeader(b) && o.g.Nodes[b].EnteredOnce {
			if entry := f.Blocks[b].Preds[0]; len(f.Blocks[entry].Succs) > 1 && o.isPlainEdge(entry) {
				f.SplitEdge(entry, b)
				o.reshaped = true
			}
		}
	}
	o.reanalyze()
	o.sweep()
	o.findEscapes()
	o.summarizeLoops()
	o.findExits()
	for _, b := range g.Order {
		if o.runsEveryTrip(b) {
			o.hoistFrom(b)
		}
	}
	promoted := false
	for _, b := range g.Order {
		promoted = o.isHeader(b) && o.promoteInLoop(b) || promoted
	}
	o.reanalyze()
	if promoted {
		o.promoteSlots()
	}
	o.sweep()
}

func (o *Optimizer) hoistFrom(b ir.BlockID) {
	for _, v := range o.reopen(b) {
		o.place(b, v)
		for home := b; o.runsEveryTrip(home); {
			header := o.g.Nodes[home].Loop
			above, ok := o.preheaderOf(header)
			if !ok || !o.isHoistable(v, header) {
				break
			}
			block := &o.f.Blocks[home]
			at := len(block.Insts) - 1
			if home != b {
				at--
			}
			block.Insts = slices.Delete(block.Insts, at, at+1)
			o.placeBeforeEnd(above, o.f.Unanchor(v))
			home = above
		}
	}
}

func (o *Optimizer) isHoistable(v ir.Value, header ir.BlockID) bool {
	in, invariant := o.inst(v), true
	isLoad := effectOf(in) == loads
	if !isLoad && (!in.Op.IsPure() || in.Type == ir.Void || in.Type == ir.I1) {
		return false
	}
	o.f.Operands(in, func(x *ir.Value) { invariant = invariant && o.isOutside(*x, header) })
	switch {
	case !invariant:
		return false
	case isLoad:
		_, l := o.accessed(in)
		return !o.loops[header].mayWrite(&l) && (o.isSafeToLoad(in, &l) || o.surelyRuns(v, header))
	}
	return !in.Op.MayTrap() || in.Op.Is(ir.Division) && o.surelyRuns(v, header)
}

func (o *Optimizer) isOutside(v ir.Value, header ir.BlockID) bool {
	return o.inst(v).Op.IsConstant() || !o.inLoop(header, o.info(v).block)
}

// promoteInLoop gives a slot to each fixed place that a loop stores to, and that nothing else in it may write.
func (o *Optimizer) promoteInLoop(header ir.BlockID) (changed bool) {
	const maxPromoted = 6
	s := o.loops[header]
	above, ok := o.preheaderOf(header)
	if !ok || s.manyWrites || s.manyReads {
		return false
	}
	promoted := 0
	for _, w := range s.writes {
		in := *o.inst(w.inst)
		if promoted < maxPromoted && in.Op == ir.Store && o.info(w.inst).mark != moved && o.isOutside(in.A, header) &&
			o.runsEveryTripOf(o.info(w.inst).block, header) && o.promotePlace(header, above, w) {
			promoted++
		}
	}
	return promoted > 0
}

// moved marks an access whose place has been given a slot. Sweep leaves no such mark.
const moved = -1

// runsEveryTripOf also accepts the blocks of a small loop that has no other inside.
func (o *Optimizer) runsEveryTripOf(b, header ir.BlockID) bool {
	return !o.loops[header].hasInner && !o.loops[header].calls || o.g.Dominates(b, o.blocks[header].link)
}

func (o *Optimizer) promotePlace(header, above ir.BlockID, w touch) bool {
	const maxExits = 4
	f, s, store := o.f, o.loops[header], *o.inst(w.inst)
	t := o.inst(store.B).Type
	isSame := func(other touch) bool {
		in := o.inst(other.inst)
		return other.equals(&w.location) && (in.Op == ir.Load && in.Type == t || in.Op == ir.Store && o.inst(in.B).Type == t)
	}
	conflicts := func(other touch) bool { return other.mayOverlap(&w.location) && !isSame(other) }
	runs := func(other touch) bool { return isSame(other) && o.surelyRuns(other.inst, header) }
	surelyStored := slices.ContainsFunc(s.writes, runs)
	if s.writesShared && !w.isPrivate() || slices.ContainsFunc(s.writes, conflicts) ||
		!surelyStored && !o.isSafeToLoad(&store, &w.location) && !slices.ContainsFunc(s.reads, runs) {
		return false
	}
	// A store that the source might not make could race with another thread's.
	sinks := (w.kind == slotObject && w.tracked || surelyStored && !s.calls) && !slices.ContainsFunc(s.reads, conflicts) &&
		len(s.exits) <= maxExits && !slices.ContainsFunc(s.exits, func(e edge) bool { return !o.isPlainEdge(e.from) })
	if !sinks && !slices.ContainsFunc(s.reads, isSame) {
		return false
	}

	slot := o.slotFor(store.B)
	load := ir.Inst{Op: ir.Load, Type: t, Aux: store.Aux, A: store.A, Pos: store.Pos}
	for _, other := range slices.Concat(s.reads, s.writes) {
		if !isSame(other) {
			continue
		}
		in, state := *o.inst(other.inst), o.info(other.inst)
		load.Aux, state.mark = min(load.Aux, in.Aux), moved
		if o.inst(other.inst).A = slot; in.Op == ir.Store && !sinks {
			block := &f.Blocks[state.block]
			block.Insts = slices.Insert(block.Insts, slices.Index(block.Insts, other.inst), f.New(in))
		}
	}
	o.placeBeforeEnd(above, f.New(ir.Inst{Op: ir.Store, A: slot, B: o.placeBeforeEnd(above, f.Unanchor(f.New(load)))}))
	if sinks {
		o.spoil(&w.location)
	}
	for i := 0; sinks && i < len(s.exits); i++ {
		exit := o.exitBlock(s.exits[i])
		store.Aux, store.B = load.Aux, o.placeBeforeEnd(exit, f.New(ir.Inst{Op: ir.Load, Type: t, A: slot}))
		o.placeBeforeEnd(exit, f.Unanchor(f.New(store)))
	}
	return true
}

// exitBlock returns an otherwise empty block on a way out of a loop.
func (o *Optimizer) exitBlock(exit edge) ir.BlockID {
	for _, succ := range o.f.Blocks[exit.from].Succs {
		if int(succ) >= len(o.g.Nodes) && o.f.Blocks[succ].Succs[0] == exit.to {
			return succ
		}
	}
	o.reshaped = true
	return o.f.SplitEdge(exit.from, exit.to)
}
