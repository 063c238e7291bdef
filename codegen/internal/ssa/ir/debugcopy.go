package ir

// This file copies the debug information of the code that a Copier has just
// copied, and no more, so that it does not pile up as functions are inlined.

import (
	"slices"

	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// debugCopier maps the entries of one Debug to those of another.
type debugCopier struct {
	scopes    []ScopeID
	variables []VariableID
	pieces    []PieceID
	bindings  []BindingID
	// states has one more than each copy.
	states []StateID
	path   []StateID
	call   Point
}

// CopyPoints gives the instructions of the last Copy their places, as those of a
// body that is inlined at call. Other positions mean something only in the function that they came from.
func (c *Copier) CopyPoints(call Pos) {
	if c.to.Debug != nil && c.from.Debug != nil && call.IsPoint() {
		c.copyDebug(*c.to.Debug.Point(call))
		return
	}
	c.eachCopy(func(in *Inst) { in.Pos = call })
}

func (c *Copier) eachCopy(visit func(*Inst)) {
	for _, b := range c.blocks {
		for i := 0; b != 0 && i < len(c.to.Blocks[b].Insts); i++ {
			visit(&c.to.Insts[c.to.Blocks[b].Insts[i]])
		}
	}
}

// compactDebug follows the Copy of a whole function.
func (c *Copier) compactDebug() {
	to := c.to
	to.Debug = new(Debug)
	to.Debug.Reset()
	c.copyDebug(Point{})
	for _, v := range to.Blocks[0].Insts {
		c.placeCopy(&to.Insts[v])
	}
	to.Debug.Entry = c.point(c.from.Debug.Entry)
}

// copyDebug leaves out block zero, which only Compact fills.
func (c *Copier) copyDebug(call Point) {
	from, m := c.from.Debug, &c.debug
	m.call, m.scopes = call, workspace.Zeroed(m.scopes, len(from.Scopes))
	m.variables, m.pieces = workspace.Zeroed(m.variables, len(from.Variables)), workspace.Zeroed(m.pieces, len(from.Pieces))
	m.bindings, m.states = workspace.Zeroed(m.bindings, len(from.Bindings)), workspace.Zeroed(m.states, len(from.States))
	m.states[0] = call.State + 1
	c.scope(FunctionScope)
	for v, in := range c.from.Insts {
		if c.values[v] != 0 && in.Pos.IsPoint() {
			c.scope(from.Point(in.Pos).Scope)
		}
	}
	for v := range from.Variables {
		if m.scopes[from.Variables[v].Scope] != 0 {
			c.variable(VariableID(v))
		}
	}
	c.eachCopy(c.placeCopy)
}

func (c *Copier) placeCopy(in *Inst) {
	if in.Pos.IsPoint() {
		in.Pos = c.point(in.Pos)
	} else if c.debug.call.Scope != 0 {
		in.Pos = 0
	}
}

func (c *Copier) point(pos Pos) Pos {
	m, p := &c.debug, *c.from.Debug.Point(pos)
	p.Scope, p.State, p.Label = m.scopes[p.Scope], c.state(p.State), m.variables[p.Label]
	return c.to.Debug.NewPoint(p)
}

func (c *Copier) scope(id ScopeID) ScopeID {
	m, to := &c.debug, c.to.Debug
	if m.scopes[id] == 0 {
		s := c.from.Debug.Scopes[id]
		if id == FunctionScope {
			s.Parent, s.Line, s.Column = m.call.Scope, m.call.Line, m.call.Column
		} else {
			s.Parent = c.scope(s.Parent)
		}
		m.scopes[id], to.Scopes = ScopeID(len(to.Scopes)), append(to.Scopes, s)
	}
	return m.scopes[id]
}

func (c *Copier) variable(id VariableID) {
	m, from, to := &c.debug, c.from.Debug, c.to.Debug
	v := from.Variables[id]
	m.variables[id] = VariableID(len(to.Variables))
	to.Variables = append(to.Variables, SourceVariable{Node: v.Node, Scope: m.scopes[v.Scope]})
	for p := v.First; p != 0; p = from.Pieces[p].Next {
		m.pieces[p] = to.PieceOf(m.variables[id], from.Pieces[p].Fragment)
		to.Pieces[m.pieces[p]].Home = c.binding(from.Pieces[p].Home)
	}
}

func (c *Copier) state(id StateID) StateID {
	m, from, to := &c.debug, c.from.Debug, c.to.Debug
	for m.path = m.path[:0]; m.states[id] == 0; id = from.States[id].Parent {
		m.path = append(m.path, id)
	}
	at := m.states[id] - 1
	for _, id := range slices.Backward(m.path) {
		s := &from.States[id]
		if now, before := c.binding(s.Binding), c.binding(s.Before); m.pieces[s.Piece] != 0 && now != before {
			to.States = append(to.States, State{at, to.States[at].Depth + 1, m.pieces[s.Piece], now, before})
			at = StateID(len(to.States) - 1)
		}
		m.states[id] = at + 1
	}
	return at
}

// binding returns zero for one that has lost an operand.
func (c *Copier) binding(id BindingID) BindingID {
	const lost = ^BindingID(0)
	m, to := &c.debug, c.to.Debug
	if id != 0 && m.bindings[id] == 0 {
		m.bindings[id] = to.NewBinding(c.from.Debug.Bindings[id], c.from.Debug.OperandsOf(id)...)
		operands := to.OperandsOf(m.bindings[id])
		for i := range operands {
			if operands[i] = c.operand(operands[i]); operands[i].Type == Void {
				m.bindings[id] = lost
			}
		}
	}
	if m.bindings[id] == lost {
		return 0
	}
	return m.bindings[id]
}

func (c *Copier) operand(o Operand) Operand {
	o = c.from.settled(o, func(v Value) bool { return c.values[v] != 0 })
	switch o.Value = c.values[o.Value]; o.Target.Kind() {
	case isa.SlotTarget:
		if o.Target = c.slots[o.Target.Index()]; o.Target == 0 {
			return Operand{}
		}
	case isa.ExternTarget:
		return Operand{}
	}
	return o
}
