package opt

// This file turns stack slots into SSA values, by the dominance frontiers of
// Cytron and others. Each field of a slot is a variable, if the slot is only
// ever loaded and stored, at known offsets, in pieces that do not overlap.

import (
	"cmp"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

type access struct {
	slot, order int32
	offset      int64
	inst        ir.Value
	t           ir.Type
	block       ir.BlockID
}

// link is an element of a list of numbers; lists start from 1.
type link struct{ item, next int32 }

type assignment struct {
	variable int32
	value    ir.Value
}

// frame is a block of the dominator tree whose children are being renamed.
type frame struct{ child, undo int32 }

type promoter struct {
	escapes  []bool
	accesses []access
	// current has the value of each variable; undo, the values that they had before.
	current []ir.Value
	undo    []assignment
	stack   []frame
	pending []ir.BlockID
	links   []link
	blocks  []promoterBlock
}

type promoterBlock struct {
	// These start lists of blocks, and of new phis.
	frontier, children, phis int32
	// queued and hasPhi name the last variable for which they were true.
	queued, hasPhi int32
	// edges counts the predecessors that have given their inputs.
	edges int32
}

func (p *promoter) push(list *int32, item int32) {
	p.links = append(p.links, link{item, *list})
	*list = int32(len(p.links) - 1)
}

// promoteSlots reports whether it has promoted any.
func (o *Optimizer) promoteSlots() bool {
	if len(o.f.Slots) == 0 || !o.findAccesses() {
		return false
	}
	p := &o.vars
	o.values = workspace.Zeroed(o.values, len(o.f.Insts))
	p.current, p.links = append(p.current[:0], 0), append(p.links[:0], link{})
	o.follower.fields = append(o.follower.fields[:0], field{})
	o.findFrontiers()
	for rest := p.accesses; len(rest) > 0; {
		own := run(rest, func(a *access) bool { return a.slot == rest[0].slot })
		if o.fieldsAreApart(own) {
			for fields := own; len(fields) > 0; {
				field := run(fields, func(a *access) bool { return a.offset == fields[0].offset })
				o.addVariable(field)
				fields = fields[len(field):]
			}
			o.f.Slots[own[0].slot] = ir.Slot{Align: 1}
		}
		rest = rest[len(own):]
	}
	o.insertPhis()
	o.walkDominators(o.renameBlock, func(assignment) {})
	if o.f.Debug != nil {
		o.followVariables()
	}
	return len(p.current) > 1
}

// run returns the longest start of accesses that belongs.
func run(accesses []access, belongs func(*access) bool) []access {
	n := 1
	for n < len(accesses) && belongs(&accesses[n]) {
		n++
	}
	return accesses[:n]
}

func (o *Optimizer) slotOf(v ir.Value) (index int, ok bool) {
	in := o.inst(v)
	return in.Target().Index(), in.Op == ir.Addr && in.Target().Kind() == isa.SlotTarget
}

// findAccesses lists the loads and stores of the slots whose address goes
// nowhere else, and reports whether there are any.
func (o *Optimizer) findAccesses() bool {
	f, p := o.f, &o.vars
	p.escapes, p.accesses = workspace.Zeroed(p.escapes, len(f.Slots)), p.accesses[:0]
	mayBeSlot := func(v ir.Value) bool { return f.Insts[v].Op == ir.Addr || f.Insts[v].Op == ir.Alias }
	escape := func(v *ir.Value) {
		if slot, ok := o.slotOf(f.Resolve(*v)); ok {
			p.escapes[slot] = true
		}
	}
	for _, b := range o.g.Order {
		for _, v := range f.Blocks[b].Insts {
			in := o.inst(v)
			if in.Op != ir.Load && in.Op != ir.Store || in.Flags&(ir.Volatile|ir.Atomic) != 0 {
				x, y, z := in.Direct()
				if in.Op != ir.Alias && (in.HasList() || mayBeSlot(x) || mayBeSlot(y) || mayBeSlot(z)) {
					f.Operands(in, escape)
				}
				continue
			}
			t, address := in.Type, f.Resolve(in.A)
			if in.Op == ir.Store {
				t = o.inst(in.B).Type
				escape(&in.B)
			}
			if slot, ok := o.slotOf(address); ok && !p.escapes[slot] {
				p.accesses = append(p.accesses, access{int32(slot), int32(len(p.accesses)), o.inst(address).Int(), v, t, b})
			}
		}
	}
	p.accesses = slices.DeleteFunc(p.accesses, func(a access) bool { return p.escapes[a.slot] })
	slices.SortFunc(p.accesses, func(a, b access) int {
		return cmp.Or(cmp.Compare(a.slot, b.slot), cmp.Compare(a.offset, b.offset), cmp.Compare(a.order, b.order))
	})
	return len(p.accesses) > 0
}

// fieldsAreApart reports whether any two accesses of a slot name the same bits, or none in common.
func (o *Optimizer) fieldsAreApart(accesses []access) bool {
	for i, a := range accesses[1:] {
		before := accesses[i]
		if a.offset == before.offset && a.t.Bits() != before.t.Bits() ||
			a.offset != before.offset && uint64(a.offset-before.offset) < uint64(before.t.Bytes()) {
			return false
		}
	}
	return true
}

func (o *Optimizer) findFrontiers() {
	p, nodes := &o.vars, o.g.Nodes
	p.blocks = workspace.Zeroed(p.blocks, len(o.f.Blocks))
	for _, b := range o.g.Order[1:] {
		p.push(&p.blocks[nodes[b].Dominator].children, int32(b))
		for _, runner := range o.f.Blocks[b].Preds {
			for ; runner != nodes[b].Dominator; runner = nodes[runner].Dominator {
				list := &p.blocks[runner].frontier
				if p.links[*list].item == int32(b) {
					break
				}
				p.push(list, int32(b))
			}
		}
	}
}

// addVariable marks the accesses of one field with its number, and makes its phis.
func (o *Optimizer) addVariable(accesses []access) {
	f, p, first := o.f, &o.vars, accesses[0]
	variable := int32(len(p.current))
	p.current, p.pending = append(p.current, f.Undef(first.t)), p.pending[:0]
	if f.Debug != nil {
		stale := f.Slots[first.slot].Stale
		o.follower.fields = append(o.follower.fields, field{int(first.slot), first.offset, first.t, stale})
	}
	enqueue := func(b ir.BlockID) {
		if p.blocks[b].queued != variable {
			p.blocks[b].queued, p.pending = variable, append(p.pending, b)
		}
	}
	// A variable that is set before all else is dead wherever that store does not dominate.
	scoped := o.inst(first.inst).Op == ir.Store
	for _, a := range accesses {
		o.values[a.inst].mark = variable
		scoped = scoped && o.g.Dominates(first.block, a.block)
		if o.inst(a.inst).Op == ir.Store {
			enqueue(a.block)
		}
	}
	for i := 0; i < len(p.pending); i++ {
		for at := p.blocks[p.pending[i]].frontier; at != 0; at = p.links[at].next {
			b := ir.BlockID(p.links[at].item)
			if p.blocks[b].hasPhi == variable || scoped && (b == first.block || !o.g.Dominates(first.block, b)) {
				continue
			}
			o.edges = workspace.Zeroed(o.edges, len(f.Blocks[b].Preds))
			phi := f.New(f.WithEdges(ir.Inst{Op: ir.Phi, Type: first.t}, o.edges...))
			o.info(phi).mark, p.blocks[b].hasPhi = variable, variable
			p.push(&p.blocks[b].phis, int32(phi))
			enqueue(b)
		}
	}
}

func (o *Optimizer) insertPhis() {
	p := &o.vars
	for _, b := range o.g.Order {
		if p.blocks[b].phis == 0 {
			continue
		}
		rest := o.reopen(b)
		for at := p.blocks[b].phis; at != 0; at = p.links[at].next {
			o.place(b, ir.Value(p.links[at].item))
		}
		o.f.Blocks[b].Insts = append(o.f.Blocks[b].Insts, rest...)
	}
}

// walkDominators visits the blocks, and undoes each one's assignments once those that it dominates are done.
func (o *Optimizer) walkDominators(visit func(ir.BlockID), undone func(assignment)) {
	p := &o.vars
	p.undo, p.stack = p.undo[:0], p.stack[:0]
	enter := func(b ir.BlockID) {
		p.stack = append(p.stack, frame{p.blocks[b].children, int32(len(p.undo))})
		visit(b)
	}
	for enter(0); len(p.stack) > 0; {
		top := &p.stack[len(p.stack)-1]
		if child := p.links[top.child]; top.child != 0 {
			top.child = child.next
			enter(ir.BlockID(child.item))
			continue
		}
		for _, old := range slices.Backward(p.undo[top.undo:]) {
			p.current[old.variable] = old.value
			undone(old)
		}
		p.undo, p.stack = p.undo[:top.undo], p.stack[:len(p.stack)-1]
	}
}

func (o *Optimizer) assign(variable int32, v ir.Value) {
	p := &o.vars
	p.undo = append(p.undo, assignment{variable, p.current[variable]})
	p.current[variable] = v
}

// renameBlock replaces each load with the value then current.
func (o *Optimizer) renameBlock(b ir.BlockID) {
	f, p := o.f, &o.vars
	for _, v := range f.Blocks[b].Insts {
		variable, in := o.values[v].mark, o.inst(v)
		if variable == 0 {
			continue
		}
		switch held := p.current[variable]; in.Op {
		case ir.Phi:
			o.assign(variable, v)
		case ir.Load:
			o.reinterpret(v, held, in.Type)
		default:
			o.reinterpret(v, f.Resolve(in.B), o.inst(held).Type)
			o.assign(variable, f.Resolve(v))
		}
	}
	for _, succ := range f.Blocks[b].Succs {
		next := &p.blocks[succ]
		for at := next.phis; at != 0; at = p.links[at].next {
			phi := ir.Value(p.links[at].item)
			f.Edges(o.inst(phi))[next.edges] = ir.Edge{From: b, Value: p.current[o.values[phi].mark]}
		}
		next.edges++
	}
}

// reinterpret makes the instruction v give the bits of x as a t.
func (o *Optimizer) reinterpret(v, x ir.Value, t ir.Type) {
	in := o.inst(v)
	*in = ir.Inst{Op: ir.Bitcast, Type: t, A: x, Pos: in.Pos}
	if o.inst(x).Type == t {
		in.Op = ir.Alias
	}
}
