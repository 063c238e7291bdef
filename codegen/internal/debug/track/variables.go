package track

// This file walks the code once more, and lists the ranges of each scope and the
// locations of each variable. A variable is looked at only where it is in scope,
// and something that it depends on has changed.

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/debug/di"
	"github.com/cmodelgen/cmodel/codegen/internal/debug/dwarf"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

type follower struct {
	cursor    ir.Cursor
	scopes    []scope
	variables []variable
	values    []value
	users     []user
	// inMemory lists the variables that are anywhere found by way of memory.
	// HidesMemory says that they are not now.
	inMemory    []ir.VariableID
	hidesMemory bool

	ranges    []scopeRange
	locations []location
	pieces    []ir.PieceID
	expr      dwarf.Expr
	exprs     dwarf.Expr
}

type scope struct {
	// dirty starts the list of its variables that must be looked at again.
	dirty ir.VariableID
	// end is the step behind the last that it has had, and last is one more than the index of that range.
	end, last int32
}

type variable struct {
	nextDirty         ir.VariableID
	isDirty, inMemory bool
	// open is one more than the index of the location that holds now.
	open int32
	bits uint64
}

type value struct {
	// users starts the list of the variables that are anywhere bound to it.
	users int32
	// incoming is one more than its index in the trail's list.
	incoming int32
	// holder is where it was last found.
	holder mach.Holder
}

type user struct {
	variable ir.VariableID
	next     int32
}

type scopeRange struct {
	scope    ir.ScopeID
	from, to int32
}

type location struct {
	variable   ir.VariableID
	from, to   int32
	start, end uint32
}

func (t *Tracker) followVariables() {
	t.startFollowing()
	for b, block := range t.blocks {
		t.enter(int32(b))
		for i := block.first; i < block.end; {
			end := t.unitEnd(i)
			// A debugger looks at a caller's frame as if it stood inside the call.
			if last := t.mergedEnd(i); t.steps[last].traits&isa.Calls != 0 {
				t.lookPast(i, end, t.unitEnd(last))
			} else if end > i+1 {
				t.lookPast(i, end, end)
			} else {
				t.look(i, end)
			}
			i = t.pass(i)
		}
	}
	t.finishScopes()
	t.finishVariables()
}

func (t *Tracker) startFollowing() {
	d := t.d
	t.cursor.Start(d)
	t.scopes, t.variables = workspace.Zeroed(t.scopes, len(d.Scopes)), workspace.Zeroed(t.variables, len(d.Variables))
	t.values, t.users = workspace.Zeroed(t.values, len(t.f.Insts)), append(t.users[:0], user{})
	t.ranges, t.locations, t.inMemory = t.ranges[:0], t.locations[:0], t.inMemory[:0]
	t.held, t.watching, t.hidesMemory = t.held[:0], true, false
	t.expr.Reset(t.m.Machine.CPU)
	t.exprs.Reset(t.m.Machine.CPU)
	for i, incoming := range t.trail.Incoming {
		t.values[incoming.Value].incoming = int32(i + 1)
	}
	for _, s := range d.States {
		t.noteUses(d.Pieces[s.Piece].Variable, s.Binding)
	}
	for _, p := range d.Pieces {
		if t.noteUses(p.Variable, p.Home); p.Home != 0 {
			t.touch(p.Variable)
		}
	}
}

func (t *Tracker) noteUses(v ir.VariableID, b ir.BindingID) {
	if state := &t.variables[v]; t.d.Bindings[b].InMemory && !state.inMemory {
		state.inMemory, t.inMemory = true, append(t.inMemory, v)
	}
	for _, o := range t.d.OperandsOf(b) {
		if list := &t.values[o.Value].users; o.Value != 0 && t.users[*list].variable != v {
			t.users = append(t.users, user{v, *list})
			*list = int32(len(t.users) - 1)
		}
	}
}

func (t *Tracker) touchValue(v ir.Value) {
	for at := t.values[v].users; at != 0; at = t.users[at].next {
		t.touch(t.users[at].variable)
	}
}

func (t *Tracker) touch(v ir.VariableID) {
	if state := &t.variables[v]; !state.isDirty {
		s := &t.scopes[t.d.Variables[v].Scope]
		state.isDirty, state.nextDirty, s.dirty = true, s.dirty, v
	}
}

// mergedEnd returns the last of the steps that the linker may make one with step i.
func (t *Tracker) mergedEnd(i int32) int32 {
	for t.steps[i].inSite && t.steps[i].traits&isa.Calls == 0 && t.steps[i+1].inSite {
		i++
	}
	return i
}

// lookPast is look, without what the steps up to past overwrite.
func (t *Tracker) lookPast(i, end, past int32) {
	t.kept, t.keptRegs = append(t.kept[:0], t.held...), t.regs
	for k := i; k < past; k++ {
		t.overwrite(&t.steps[k])
	}
	t.look(i, end)
	t.held, t.kept, t.regs = t.kept, t.held, t.keptRegs
}

// look brings the scopes and the variables up to date for the steps from i to end.
func (t *Tracker) look(i, end int32) {
	s := &t.steps[i]
	point := t.d.Point(s.point)
	if point.State != t.cursor.At {
		for _, change := range t.cursor.MoveTo(point.State) {
			t.touch(t.d.Pieces[change.Piece].Variable)
		}
	}
	if s.unsettled != t.hidesMemory {
		t.hidesMemory = s.unsettled
		for _, v := range t.inMemory {
			t.touch(v)
		}
	}
	if label := &t.variables[point.Label]; point.Label != 0 && label.open == 0 {
		t.locations = append(t.locations, location{variable: point.Label, from: i})
		label.open = int32(len(t.locations))
	}
	for id := point.Scope; id != 0; id = t.d.Scopes[id].Parent {
		scope := &t.scopes[id]
		for ; scope.dirty != 0; scope.dirty = t.variables[scope.dirty].nextDirty {
			t.variables[scope.dirty].isDirty = false
			t.update(scope.dirty, i, scope.end)
		}
		if scope.last == 0 || scope.end != i {
			t.ranges = append(t.ranges, scopeRange{scope: id, from: i})
			scope.last = int32(len(t.ranges))
		}
		scope.end, t.ranges[scope.last-1].to = end, end
	}
}

// update starts a new location at step i, if the variable has moved since its scope was left at before.
func (t *Tracker) update(v ir.VariableID, i, before int32) {
	state := &t.variables[v]
	t.locate(v)
	if state.open != 0 {
		open := &t.locations[state.open-1]
		if bytes.Equal(t.exprs.Bytes[open.start:open.end], t.expr.Bytes) {
			return
		}
		open.to, state.open = before, 0
	}
	if start := uint32(len(t.exprs.Bytes)); len(t.expr.Bytes) > 0 {
		t.exprs.Append(&t.expr)
		t.locations = append(t.locations, location{v, i, 0, start, uint32(len(t.exprs.Bytes))})
		state.open = int32(len(t.locations))
	}
}

func (t *Tracker) finishScopes() {
	t.out.Scopes = make([]dwarf.Scope, len(t.d.Scopes))
	counts, pool := workspace.Zeroed(t.seen, len(t.d.Scopes)), make([]dwarf.Range, len(t.ranges))
	for _, r := range t.ranges {
		counts[r.scope]++
	}
	for id, s := range t.d.Scopes {
		t.out.Scopes[id] = dwarf.Scope{
			Node: s.Node, Parent: uint32(s.Parent), CallFile: t.files[s.Parent], CallLine: s.Line, CallColumn: s.Column,
			Ranges: pool[:0:counts[id]],
		}
		pool = pool[counts[id]:]
	}
	for _, r := range t.ranges {
		s := &t.out.Scopes[r.scope]
		s.Ranges = append(s.Ranges, dwarf.Range{From: t.position(r.from), To: t.position(r.to)})
	}
}

func (t *Tracker) finishVariables() {
	d := t.d
	counts, pool := workspace.Zeroed(t.seen, len(d.Variables)), make([]dwarf.Location, len(t.locations))
	for _, l := range t.locations {
		counts[l.variable]++
	}
	variables := make([]dwarf.Variable, len(d.Variables))
	for id, v := range d.Variables {
		if open := t.variables[id].open; open != 0 {
			t.locations[open-1].to = t.scopes[v.Scope].end
		}
		variables[id] = dwarf.Variable{
			Node: v.Node, Scope: uint32(v.Scope), Arg: uint32(v.Node.Number(di.Arg)), Locations: pool[:0:counts[id]],
		}
		pool = pool[counts[id]:]
	}
	for _, l := range t.locations {
		v, r := &variables[l.variable], dwarf.Range{From: t.position(l.from), To: t.position(l.to)}
		v.Locations = append(v.Locations, dwarf.Location{Range: r, Start: l.start, End: l.end})
	}
	// Parameters come first, in their order.
	slices.SortStableFunc(variables[1:], func(a, b dwarf.Variable) int {
		return cmp.Or(cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.Arg-1, b.Arg-1))
	})
	t.out.Variables = variables[1:]
	t.out.Exprs.Append(&t.exprs)
}
