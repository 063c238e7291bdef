package opt

// This file drops the stores that nothing reads.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
)

// DropDeadStores removes each store that its block overwrites unread, and those
// to slots that are never read again.
func (o *Optimizer) DropDeadStores() {
	f := o.f
	o.findEscapes()
	read := workspace.Zeroed(o.vars.escapes, len(f.Slots))
	o.vars.escapes = read
	o.eachAddressUse(func(origin ir.Value, use Use) {
		if slot, ok := o.slotOf(origin); ok && use&^Written != 0 {
			read[slot] = true
		}
	})
	for _, b := range o.g.Order {
		o.dropDeadStoresIn(b, read)
	}
	o.sweep()
}

// spoil notes that a place misses a store.
func (o *Optimizer) spoil(l *location) {
	if l.kind == slotObject {
		o.f.Slots[l.object].Stale = true
	}
}

func (o *Optimizer) dropDeadStoresIn(b ir.BlockID, read []bool) {
	// Here the list has the places that are written later, before any read.
	c, block := &o.contents, &o.f.Blocks[b]
	c.now = c.now[:0]
	slotsDead := o.inst(o.f.Terminator(b)).Op == ir.Return
	reads := func(l location) {
		c.forget(&l)
		slotsDead = slotsDead && !(l.kind == slotObject || l.kind == anyObject)
	}
	isDead := func(l location) bool {
		if l.kind == slotObject && (slotsDead || !read[l.object]) ||
			slices.ContainsFunc(c.now, func(later content) bool { return later.covers(&l) }) {
			o.spoil(&l)
			return true
		}
		c.remember(content{location: l})
		return false
	}
	for _, v := range slices.Backward(block.Insts) {
		switch in := o.inst(v); effectOf(in) {
		case loads:
			_, l := o.accessed(in)
			reads(l)
		case stores:
			if _, l := o.accessed(in); isDead(l) {
				*in = ir.Inst{}
			}
		case writesBlock:
			if isDead(o.blockAt(in.A, in)) {
				*in = ir.Inst{}
			} else if in.Op != ir.MemSet {
				reads(o.blockAt(in.B, in))
			}
		case readsShared, writesShared:
			slotsDead, c.now = false, c.now[:0]
		}
	}
}
