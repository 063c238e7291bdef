package opt

// This file follows what memory holds, so that a load can take the value of an
// earlier load or store.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// maxContents bounds how many places are followed at once.
const maxContents = 32

// content says that a place holds a value. At the start of a block, zero stands
// for a phi of what the predecessors left there.
type content struct {
	location
	t     ir.Type
	value ir.Value
}

// contents is the state of the walk that forwards values.
type contents struct {
	now []content
	// atEnd has, for each block that is done, its range of pool.
	atEnd [][2]int32
	pool  []content
}

func (c *contents) leftBy(b ir.BlockID) []content { return c.pool[c.atEnd[b][0]:c.atEnd[b][1]] }

func find(list []content, l *location, t ir.Type) *content {
	for i := range list {
		if list[i].equals(l) && list[i].t.Bits() == t.Bits() {
			return &list[i]
		}
	}
	return nil
}

// enterContents works out what all ways into b agree on.
func (o *Optimizer) enterContents(b ir.BlockID) {
	const maxPreds = 8
	c, preds := &o.contents, o.f.Blocks[b].Preds
	c.now = c.now[:0]
	entries := 0
	for _, pred := range preds {
		if o.g.Nodes[pred].Index < o.g.Nodes[b].Index {
			entries++
		} else if !o.g.Dominates(b, pred) || !o.isHeader(b) {
			return
		}
	}
	if entries == 0 || entries > maxPreds {
		return
	}
	isHeader := entries < len(preds)
next:
	for _, known := range c.leftBy(preds[0]) {
		if isHeader && o.loops[b].mayWrite(&known.location) {
			continue
		}
		for _, pred := range preds[1:entries] {
			other := find(c.leftBy(pred), &known.location, known.t)
			if other == nil || other.t != known.t || isHeader && other.value != known.value {
				continue next
			}
			if other.value != known.value {
				known.value = 0
			}
		}
		c.now = append(c.now, known)
	}
}

func (o *Optimizer) leaveContents(b ir.BlockID) {
	c := &o.contents
	start := len(c.pool)
	for _, known := range c.now {
		if known.value != 0 {
			c.pool = append(c.pool, known)
		}
	}
	c.atEnd[b] = [2]int32{int32(start), int32(len(c.pool))}
}

func (c *contents) remember(known content) {
	if len(c.now) == maxContents {
		c.now = slices.Delete(c.now, 0, 1)
	}
	c.now = append(c.now, known)
}

func (c *contents) forget(l *location) {
	c.now = slices.DeleteFunc(c.now, func(known content) bool { return known.mayOverlap(l) })
}

// forwardLoad returns the value that the load v must give, or zero.
func (o *Optimizer) forwardLoad(v ir.Value) ir.Value {
	t, l := o.accessed(o.inst(v))
	if constant := o.initialValue(t, &l); constant != 0 {
		return constant
	}
	known := find(o.contents.now, &l, t)
	if known == nil {
		o.contents.remember(content{l, t, v})
		return 0
	}
	if known.value == 0 {
		known.value = o.mergeContent(known)
	}
	if known.t != t {
		return o.emit(ir.Bitcast, t, known.value, 0)
	}
	return known.value
}

func (o *Optimizer) mergeContent(known *content) ir.Value {
	block := &o.f.Blocks[o.current]
	o.edges = o.edges[:0]
	for _, pred := range block.Preds {
		value := find(o.contents.leftBy(pred), &known.location, known.t).value
		o.edges = append(o.edges, ir.Edge{From: pred, Value: value})
	}
	phi := o.f.New(o.f.WithEdges(ir.Inst{Op: ir.Phi, Type: known.t}, o.edges...))
	block.Insts = slices.Insert(block.Insts, 0, phi)
	o.info(phi).block = o.current
	return phi
}

// noteEffect follows what in does to memory. It reports whether in changes nothing.
func (o *Optimizer) noteEffect(in *ir.Inst) (idle bool) {
	c := &o.contents
	switch effectOf(in) {
	case stores:
		t, l := o.accessed(in)
		if known := find(c.now, &l, t); known != nil && known.value == in.B || o.inst(in.B).Op == ir.Undef {
			return true
		}
		c.forget(&l)
		c.remember(content{l, t, in.B})
	case writesBlock:
		l := o.blockAt(in.A, in)
		c.forget(&l)
	case writesShared:
		c.now = slices.DeleteFunc(c.now, func(known content) bool { return !known.isPrivate() })
	}
	return false
}
