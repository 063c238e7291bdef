package opt

// This file keeps debug information true where slots are promoted and blocks are
// copied. It follows promotion's walk, and gives each instruction a new state.

import (
	"cmp"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/debug/di"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// field is the part of a slot that one of promotion's variables is.
type field struct {
	slot   int
	offset int64
	t      ir.Type
	stale  bool
}

// twin names the copy of a value in the copy of its block.
type twin struct {
	block ir.BlockID
	value ir.Value
}

// demotion says that a value of a copied block reaches other blocks through a slot.
type demotion struct {
	home ir.BlockID
	slot int
	// variable is promotion's number for the slot.
	variable int32
}

// tenant is a piece that lived in a field, and what it makes of the field's value.
type tenant struct {
	piece ir.PieceID
	ir.Binding
	field int32
}

type follower struct {
	// fields runs parallel to promoter.current.
	fields  []field
	demoted map[ir.Value]*demotion
	twins   map[twin]ir.Value

	old, now ir.Cursor
	// tenants is indexed by piece, and byField by promotion's variable.
	tenants []tenant
	byField [][]ir.PieceID
	// watched are the pieces that are somewhere bound to a demoted value.
	watched, dirty []ir.PieceID
	isDirty        []bool
	ends           []ir.StateID
	operands       []ir.Operand
	entered        bool
}

// noteDemoted is called once the values of the blocks to be copied have their slots.
func (o *Optimizer) noteDemoted() {
	f, w := o.f, &o.follower
	f.SettleOperands(f.Placed(o.g))
	w.demoted, w.twins = map[ir.Value]*demotion{}, map[twin]ir.Value{}
	for i, operand := range f.Debug.Operands {
		state := *o.info(operand.Value)
		switch {
		case operand.Value == 0 || o.blocks[state.block].mark != duplicated:
		case state.mark == 0:
			f.Debug.Operands[i] = ir.Operand{}
		default:
			slot, _ := o.slotOf(ir.Value(state.mark))
			w.demoted[operand.Value] = &demotion{home: state.block, slot: slot}
		}
	}
	for p := range f.Debug.Pieces {
		if piece := &f.Debug.Pieces[p]; w.namesDemoted(f.Debug, piece.Home) {
			piece.Home = 0
		}
	}
}

func (w *follower) noteTwin(b ir.BlockID, v, again ir.Value) {
	if w.demoted[v] != nil {
		w.twins[twin{b, v}] = again
	}
}

func (w *follower) namesDemoted(d *ir.Debug, b ir.BindingID) bool {
	return slices.ContainsFunc(d.OperandsOf(b), func(o ir.Operand) bool { return w.demoted[o.Value] != nil })
}

// followVariables is called once promotion has renamed.
func (o *Optimizer) followVariables() {
	d, w := o.f.Debug, &o.follower
	defer func() { w.demoted, w.twins = nil, nil }()
	if !o.findTenants() && len(w.demoted) == 0 {
		return
	}
	w.watched, w.dirty, w.isDirty = w.watched[:0], w.dirty[:0], workspace.Zeroed(w.isDirty, len(d.Pieces))
	for i := 0; i < len(d.States) && len(w.demoted) > 0; i++ {
		if s := &d.States[i]; !w.isDirty[s.Piece] && w.namesDemoted(d, s.Binding) {
			w.isDirty[s.Piece], w.watched = true, append(w.watched, s.Piece)
		}
	}
	clear(w.isDirty)
	w.old.Start(d)
	w.now.Start(d)
	w.ends, w.entered = workspace.Zeroed(w.ends, len(o.f.Blocks)), false
	o.walkDominators(o.followBlock, func(undone assignment) { w.touch(w.byField[undone.variable]...) })
}

// findTenants takes their homes from the pieces in promoted slots, and reports whether there are any.
func (o *Optimizer) findTenants() (found bool) {
	d, w := o.f.Debug, &o.follower
	firstOf := map[int]int32{}
	for i := len(w.fields) - 1; i > 0; i-- {
		firstOf[w.fields[i].slot] = int32(i)
	}
	for _, demoted := range w.demoted {
		demoted.variable = firstOf[demoted.slot]
	}
	// A demoted phi has by now become another value, which stands for it in its own block only.
	if len(w.demoted) == 0 {
		o.f.SettleOperands(func(ir.Value) bool { return true })
	}
	w.byField, w.tenants = workspace.Zeroed(w.byField, len(w.fields)), w.tenants[:0]
	var all []tenant
	for p := range ir.PieceID(len(d.Pieces)) {
		home := d.Bindings[d.Pieces[p].Home]
		if home.Count != 1 || !home.InMemory || d.Operands[home.First].Target.Kind() != isa.SlotTarget {
			continue
		}
		address := d.Operands[home.First]
		slot := address.Target.Index()
		for i := firstOf[slot]; i != 0 && int(i) < len(w.fields) && w.fields[i].slot == slot; i++ {
			d.Pieces[p].Home = 0
			t := o.tenantOf(p, &home, w.fields[i].offset-address.Offset, w.fields[i].t)
			if t.piece != 0 && !w.fields[i].stale {
				t.field, w.byField[i] = i, append(w.byField[i], t.piece)
				all = append(all, t)
			}
		}
	}
	w.tenants = workspace.Zeroed(w.tenants, len(d.Pieces))
	for _, t := range all {
		w.tenants[t.piece] = t
	}
	return len(all) > 0
}

// tenantOf returns the part of p that is a field of type t, so many bytes from its home.
func (o *Optimizer) tenantOf(p ir.PieceID, home *ir.Binding, at int64, t ir.Type) tenant {
	d := o.f.Debug
	piece := d.Pieces[p]
	if len(home.Ops) > 0 {
		if home.Ops[0] != di.OpDeref || at != 0 || t != o.f.Pointer {
			return tenant{}
		}
		return tenant{piece: p, Binding: ir.Binding{Ops: home.Ops[1:], InMemory: true}}
	}
	part := di.Fragment{Offset: 8 * uint64(at), Bits: 8 * uint64(t.Bytes())}
	switch size := cmp.Or(piece.Bits, d.Variables[piece.Variable].Node.Link(di.Type).Bits()); {
	case at == 0 && (part.Bits == size || size == 0 && t == o.f.Pointer || t == ir.F80 && size <= 128):
		return tenant{piece: p}
	case at < 0 || part.Offset+part.Bits > size:
		return tenant{}
	}
	part.Offset += piece.Offset
	return tenant{piece: d.PieceOf(piece.Variable, part)}
}

func (w *follower) touch(pieces ...ir.PieceID) {
	for _, p := range pieces {
		if !w.isDirty[p] {
			w.isDirty[p], w.dirty = true, append(w.dirty, p)
		}
	}
}

func (w *follower) move(c *ir.Cursor, to ir.StateID) {
	for _, change := range c.MoveTo(to) {
		w.touch(change.Piece)
	}
}

func (o *Optimizer) followBlock(b ir.BlockID) {
	d, w := o.f.Debug, &o.follower
	if b != 0 {
		w.move(&w.now, w.ends[o.g.Nodes[b].Dominator])
	}
	w.touch(w.watched...)
	for _, v := range o.f.Blocks[b].Insts {
		in := o.inst(v)
		if !w.entered && (in.Pos.IsPoint() || in.Op.IsTerminator()) {
			w.entered, d.Entry = true, o.repoint(d.Entry, b)
		}
		if in.Pos.IsPoint() && in.Op != ir.Alias {
			in.Pos = o.repoint(in.Pos, b)
		}
		// A load has become the variable's value as much as a store has.
		if variable := o.values[v].mark; variable != 0 && o.inst(o.f.Resolve(v)).Type == w.fields[variable].t {
			o.assign(variable, o.f.Resolve(v))
			w.touch(w.byField[variable]...)
		}
	}
	w.ends[b] = w.now.At
}

func (o *Optimizer) repoint(pos ir.Pos, b ir.BlockID) ir.Pos {
	d, w := o.f.Debug, &o.follower
	point := *d.Point(pos)
	w.move(&w.old, point.State)
	for _, p := range w.dirty {
		w.isDirty[p] = false
		w.now.Bind(p, o.bindingIn(b, p))
	}
	w.dirty, point.State = w.dirty[:0], w.now.At
	return d.NewPoint(point)
}

// bindingIn returns what p is to be bound to at the place that the walk has reached.
func (o *Optimizer) bindingIn(b ir.BlockID, p ir.PieceID) ir.BindingID {
	d, w := o.f.Debug, &o.follower
	old := w.old.Bound(p)
	binding := d.Bindings[old]
	switch t := &w.tenants[p]; {
	case t.piece != 0:
		v := o.vars.current[t.field]
		if o.inst(v).Op == ir.Undef {
			return 0
		}
		binding, w.operands = t.Binding, append(w.operands[:0], ir.Operand{Value: v, Type: o.inst(v).Type})
	case len(w.demoted) == 0 || !w.namesDemoted(d, old):
		return old
	default:
		w.operands = append(w.operands[:0], d.OperandsOf(old)...)
		for i, operand := range w.operands {
			if w.operands[i].Value = o.valueIn(b, operand.Value); w.operands[i].Value == 0 && operand.Value != 0 {
				return 0
			}
		}
	}
	if now := w.now.Bound(p); now != 0 && slices.Equal(d.OperandsOf(now), w.operands) &&
		d.Bindings[now].InMemory == binding.InMemory && slices.Equal(d.Bindings[now].Ops, binding.Ops) {
		return now
	}
	return d.NewBinding(binding, w.operands...)
}

// valueIn returns what stands for v in block b, or zero.
func (o *Optimizer) valueIn(b ir.BlockID, v ir.Value) ir.Value {
	w := &o.follower
	demoted := w.demoted[v]
	if demoted == nil || demoted.home == b {
		return v
	}
	return cmp.Or(w.twins[twin{b, v}], o.vars.current[demoted.variable])
}
