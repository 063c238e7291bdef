package build

// This file works out, once a body is whole, what each variable holds ahead of each instruction.

import (
	"cmp"
	"slices"
	"sort"

	"github.com/cmodelgen/cmodel/codegen/internal/debug/di"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
)

type debugFlow struct {
	cursor ir.Cursor
	blocks []flowBlock
	others []ir.StateID
	// moves says of each variable that it has more than a home.
	moves []bool
}

type flowBlock struct {
	events []event
	// inLoop has, for a header, the blocks of its loop that have events.
	inLoop []ir.BlockID
	end    ir.StateID
}

func (b *Builder) finishDebug(g *ir.Graph) {
	s := &b.debug
	s.requireLocated()
	b.resolveDebugOperands()
	s.addRetained()
	s.weighAssignments(g)
	s.findHomes()
	s.groupEvents(b.f, g)
	s.flow.cursor.Start(s.d)
	s.enterFunction()
	for _, block := range g.Order {
		if block != 0 {
			s.enterBlock(b.f, g, block)
		}
		s.walkBlock(b.f, block)
	}
}

func (b *Builder) resolveDebugOperands() {
	d := b.debug.d
	for i, l := range b.debug.locals {
		switch slot := &b.locals[l]; {
		case l == 0:
		case !slot.defined || slot.isBlock:
			FailAt(slot.pos, "%s is no value of this function", b.spell(l))
		case !slot.value.Type.IsAggregate():
			v := b.f.Resolve(slot.value.id)
			d.Operands[i] = ir.Operand{Value: v, Type: b.typeOf(v)}
		}
	}
	for i := range d.Bindings {
		binding := &d.Bindings[i]
		if ops := binding.Ops; binding.InMemory && binding.Count == 1 && len(ops) >= 2 && ops[0] == di.OpPlusConstant {
			binding.Ops = ops[2:]
			d.Operands[binding.First].Offset += int64(ops[1])
		}
	}
	b.f.SettleOperands(func(ir.Value) bool { return true })
}

// addRetained adds the variables that have no record left, so that they still hide those of outer scopes.
func (s *describer) addRetained() {
	for id := ir.FunctionScope; int(id) < len(s.d.Scopes); id++ {
		if s.routines[id] != id {
			continue
		}
		for _, retained := range s.d.Scopes[id].Node.List(di.RetainedNodes) {
			if node := retained.Node; node.Kind == di.LocalVariable {
				if scope := s.scopes[instance{node.Link(di.Scope), s.calls[id]}]; scope != 0 {
					s.variable(instance{node, s.calls[id]}, scope)
				}
			}
		}
	}
}

// weighAssignments decides for each whether memory shows it. A variable that has an
// address is shown there or not at all, since a callee may write it unannounced.
func (s *describer) weighAssignments(g *ir.Graph) {
	if len(s.stores) == 0 && !slices.ContainsFunc(s.events, func(e event) bool { return e.kind == AssignRecord }) {
		return
	}
	slices.SortStableFunc(s.stores, func(a, b taggedStore) int { return cmp.Compare(a.id, b.id) })
	// An unrolled loop has many stores under one number. A few are enough to look at.
	const maxLinked = 64
	linked := func(id uint64) (first, end int) {
		first = sort.Search(len(s.stores), func(i int) bool { return s.stores[i].id >= id })
		for end = first; end < len(s.stores) && s.stores[end].id == id && end-first <= maxLinked; {
			end++
		}
		return first, end
	}
	inPlace, recorded := make([]bool, len(s.stores)), len(s.events)
	for i := range s.events {
		e := &s.events[i]
		if e.kind != AssignRecord || e.address == 0 {
			continue
		}
		declares := e.binding == 0
		e.binding = 0
		first, end := linked(e.id)
		for k := first; k < end; k++ {
			store := &s.stores[k]
			if store.block == e.block && store.pos < e.pos || declares && store.block == 0 && g.Reachable(e.block) {
				e.binding, inPlace[k] = e.address, true
			}
		}
	}
	// A store that has moved away from its record changes memory when the variable does not change.
	for _, e := range s.events[:recorded] {
		first, end := linked(e.id)
		for k := first; k < end && e.kind == AssignRecord && e.address != 0; k++ {
			if store := &s.stores[k]; !inPlace[k] {
				e.pos, e.block, e.binding = store.pos+1, store.block, 0
				s.events = append(s.events, e)
			}
		}
	}
	if len(s.events) > recorded {
		slices.SortStableFunc(s.events, func(a, b event) int { return cmp.Compare(a.pos, b.pos) })
	}
}

// findHomes gives each event its piece, and drops those of the variables that are only ever declared, in one place.
func (s *describer) findHomes() {
	d := s.d
	s.flow.moves = workspace.Zeroed(s.flow.moves, len(d.Variables))
	for i := range s.events {
		e := &s.events[i]
		if e.kind == LabelRecord {
			continue
		}
		if e.Bits != 0 && e.Offset == 0 && e.Bits == d.Variables[e.variable].Node.Link(di.Type).Bits() {
			e.Bits = 0
		}
		if e.piece = d.PieceOf(e.variable, e.Fragment); e.piece == 0 {
			e.binding = 0
		}
		home := &d.Pieces[e.piece].Home
		if e.kind != DeclareRecord || e.piece == 0 || *home != 0 && !d.Same(*home, e.binding) {
			s.flow.moves[e.variable] = true
		} else if e.binding != 0 {
			*home = e.binding
		}
	}
	for p := range d.Pieces {
		piece := &d.Pieces[p]
		for other := piece.Next; other != 0 && piece.Home != 0; other = d.Pieces[other].Next {
			s.flow.moves[piece.Variable] = s.flow.moves[piece.Variable] || piece.Overlaps(d.Pieces[other].Fragment)
		}
	}
	for p := range d.Pieces {
		if s.flow.moves[d.Pieces[p].Variable] {
			d.Pieces[p].Home = 0
		}
	}
	s.events = slices.DeleteFunc(s.events, func(e event) bool {
		return e.kind != LabelRecord && !s.flow.moves[e.variable]
	})
}

func (s *describer) groupEvents(f *ir.Func, g *ir.Graph) {
	s.flow.blocks = workspace.Zeroed(s.flow.blocks, len(f.Blocks))
	// Blocks are numbered in the order of their text, but for the two halves of an invoke.
	byBlock := func(a, b event) int { return cmp.Compare(a.block, b.block) }
	if !slices.IsSortedFunc(s.events, byBlock) {
		slices.SortStableFunc(s.events, byBlock)
	}
	for rest := s.events; len(rest) > 0; {
		block, n := rest[0].block, 1
		for n < len(rest) && rest[n].block == block {
			n++
		}
		s.flow.blocks[block].events, rest = rest[:n], rest[n:]
		for header := g.Nodes[block].Loop; header != ir.NoBlock; header = g.Nodes[header].Outer {
			s.flow.blocks[header].inLoop = append(s.flow.blocks[header].inLoop, block)
		}
	}
}

// enterFunction makes the point of the prologue, where only the parameters are known.
func (s *describer) enterFunction() {
	c, first := &s.flow.cursor, ir.Pos(0)
	if len(s.located) > 0 {
		first = s.located[0].pos
	}
	events := s.flow.blocks[0].events
	for i := 0; i < len(events) && events[i].pos <= first; i++ {
		e := &events[i]
		v := &s.d.Variables[e.variable]
		if v.Scope == ir.FunctionScope && v.Node.Number(di.Arg) != 0 && c.Bound(e.piece) == 0 {
			s.apply(e, e.binding)
		}
	}
	line := cmp.Or(s.subprogram.Number(di.ScopeLine), s.subprogram.Number(di.Line))
	s.d.Entry = s.d.NewPoint(ir.Point{Line: uint32(line), Scope: ir.FunctionScope, State: c.At})
}

// enterBlock moves to what holds on every way into a block.
func (s *describer) enterBlock(f *ir.Func, g *ir.Graph, block ir.BlockID) {
	flow := &s.flow
	flow.others = flow.others[:0]
	irreducible := false
	for _, pred := range f.Blocks[block].Preds {
		if g.Nodes[pred].Index < g.Nodes[block].Index {
			flow.others = append(flow.others, flow.blocks[pred].end)
		} else {
			irreducible = irreducible || !g.Dominates(block, pred)
		}
	}
	flow.cursor.MoveTo(flow.others[0])
	flow.cursor.Meet(flow.others[1:]...)
	if irreducible {
		s.allowFor(s.events)
		return
	}
	for _, inner := range flow.blocks[block].inLoop {
		s.allowFor(flow.blocks[inner].events)
	}
}

// allowFor unbinds what events may have changed by the time that a loop comes round.
func (s *describer) allowFor(events []event) {
	for i := range events {
		if e := &events[i]; e.kind != LabelRecord && !s.isIdle(e) {
			s.apply(e, 0)
		}
	}
}

// isIdle reports whether what e says holds already, perhaps as part of a larger piece in memory.
func (s *describer) isIdle(e *event) bool {
	d, c := s.d, &s.flow.cursor
	if e.binding == 0 {
		return false
	}
	if d.Same(c.Bound(e.piece), e.binding) {
		return true
	}
	address, ok := d.AddressOf(e.binding)
	for p := d.Variables[e.variable].First; ok && p != 0; p = d.Pieces[p].Next {
		whole, isAddress := d.AddressOf(c.Bound(p))
		around := d.Pieces[p].Fragment
		whole.Offset += int64(e.Offset-around.Offset) / 8
		if isAddress && whole == address &&
			(around.Bits == 0 ||
				e.Bits != 0 && around.Offset <= e.Offset && e.Offset+e.Bits <= around.Offset+around.Bits) {
			return true
		}
	}
	return false
}

// apply binds the piece of e, and unbinds those that overlap it.
func (s *describer) apply(e *event, binding ir.BindingID) {
	d, c := s.d, &s.flow.cursor
	for p := d.Variables[e.variable].First; p != 0; p = d.Pieces[p].Next {
		if p != e.piece && d.Pieces[p].Overlaps(e.Fragment) {
			c.Bind(p, 0)
		}
	}
	c.Bind(e.piece, binding)
}

// walkBlock gives each instruction that has a location its point.
func (s *describer) walkBlock(f *ir.Func, block ir.BlockID) {
	events, next := s.flow.blocks[block].events, 0
	var label ir.VariableID
	pass := func(pos ir.Pos) {
		for ; len(events) > 0 && events[0].pos <= pos; events = events[1:] {
			if e := &events[0]; e.kind == LabelRecord {
				label = e.variable
			} else if !s.isIdle(e) {
				s.apply(e, e.binding)
			}
		}
	}
	for _, v := range f.Blocks[block].Insts {
		in := &f.Insts[v]
		if next+1 < len(s.located) && s.located[next+1].pos == in.Pos {
			next++
		} else if next == len(s.located) || s.located[next].pos != in.Pos {
			next = sort.Search(len(s.located), func(i int) bool { return s.located[i].pos >= in.Pos })
		}
		if in.Op != ir.Phi && next < len(s.located) && s.located[next].pos == in.Pos {
			pass(in.Pos)
			point := s.located[next].Point
			point.State, point.Label = s.flow.cursor.At, label
			in.Pos = s.d.NewPoint(point)
		}
	}
	pass(^ir.Pos(0))
	s.flow.blocks[block].end = s.flow.cursor.At
}
