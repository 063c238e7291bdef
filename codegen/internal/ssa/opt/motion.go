package opt

// This file moves instructions towards their readers: into a block that runs
// less often, or down a long block that would run out of registers.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// motion is what is known of a value while code moves.
type motion struct {
	// reader is one more than the one block that reads it, or manyReaders.
	reader int32
	// last is the place of its last reader in the block being ordered, and seen counts the readers there.
	last, seen int32
	// user is one of those. Previous and next link the new order, in which it stands at about place.
	user, previous, next ir.Value
	place                int32
}

const manyReaders = -1

// longBlock is the fewest instructions that are worth ordering.
const longBlock = 40

// Sink relies on the last sweep.
func (o *Optimizer) Sink() {
	o.sinkComparisons()
	if o.caps.Registers == 0 {
		return
	}
	o.motions = ir.Zeroed(o.motions, len(o.f.Insts))
	if !o.caps.ChainsComparisons {
		// Elsewhere the front end has done it, since no condition has become several branches.
		o.sinkIntoBranches()
	}
	for _, b := range o.g.Order {
		if len(o.f.Blocks[b].Insts) >= longBlock && o.pressure(b) > o.caps.Registers {
			o.shortenLives(b)
		}
	}
}

func (m *motion) readIn(b ir.BlockID) {
	reader := int32(b) + 1
	// That is, if it has another reader; spelled so as to need no branch.
	if min(uint32(m.reader^reader), uint32(m.reader)) != 0 {
		reader = manyReaders
	}
	m.reader = reader
}

func (o *Optimizer) sinkIntoBranches() {
	f, motions := o.f, o.motions
	o.eachPhi(func(_ ir.BlockID, phi *ir.Inst) {
		for _, edge := range f.Edges(phi) {
			motions[edge.Value].readIn(edge.From)
		}
	})
	o.resetBlocks()
	o.thinned = o.thinned[:0]
	for i := len(o.g.Order) - 1; i >= 0; i-- {
		b := o.g.Order[i]
		insts, left := f.Blocks[b].Insts, false
		for j := len(insts) - 1; j >= 0; j-- {
			v := insts[j]
			in, home := &f.Insts[v], b
			if in.Op == ir.Phi {
				break
			}
			if to := ir.BlockID(motions[v].reader - 1); motions[v].reader > 0 && to != b && o.sinks(in, b, to) {
				if o.blocks[to].mark == 0 {
					o.thinned = append(o.thinned, to)
				}
				motions[v].next, o.blocks[to].mark = ir.Value(o.blocks[to].mark), int32(f.Unanchor(v))
				o.values[v].block, home, left = to, to, true
			}
			if in.HasList() {
				f.Operands(in, func(x *ir.Value) { motions[*x].readIn(home) })
				continue
			}
			x, y, z := in.Direct()
			motions[x].readIn(home)
			motions[y].readIn(home)
			motions[z].readIn(home)
		}
		if left {
			f.Blocks[b].Insts = slices.DeleteFunc(insts, func(v ir.Value) bool {
				return motions[v].reader > 0 && o.values[v].block != b
			})
		}
	}
	for _, b := range o.thinned {
		o.work = o.work[:0]
		for v := ir.Value(o.blocks[b].mark); v != 0; v = motions[v].next {
			o.work = append(o.work, v)
		}
		f.Blocks[b].Insts = slices.Insert(f.Blocks[b].Insts, len(f.Phis(b)), o.work...)
	}
}

// sinks reports whether in is better computed in the block of its readers.
func (o *Optimizer) sinks(in *ir.Inst, from, to ir.BlockID) bool {
	preds := o.f.Blocks[to].Preds
	return in.Op.IsPure() && in.Type != ir.Void && o.g.Nodes[to].Loop == o.g.Nodes[from].Loop &&
		len(preds) == 1 && o.f.PadOf(preds[0]) == ir.NoBlock
}

// pressure returns about the most values of one kind that b keeps at once, and notes their readers there.
func (o *Optimizer) pressure(b ir.BlockID) (most int) {
	insts := o.f.Blocks[b].Insts
	for _, v := range insts {
		o.motions[v].seen = 0
		o.f.Operands(o.inst(v), func(x *ir.Value) { o.motions[*x].seen = 0 })
	}
	var live [2]int
	kind := func(v ir.Value) *int {
		if o.inst(v).Type.IsInt() {
			return &live[0]
		}
		return &live[1]
	}
	for i, v := range slices.Backward(insts) {
		if o.inst(v).Op == ir.Phi {
			break
		}
		if o.motions[v].seen > 0 {
			*kind(v)--
		}
		o.f.Operands(o.inst(v), func(x *ir.Value) {
			m := &o.motions[*x]
			if m.seen++; m.seen == 1 && !o.inst(*x).Op.IsConstant() {
				m.last = int32(i)
				*kind(*x)++
			}
			m.user = v
		})
		most = max(most, live[0], live[1])
	}
	return most
}

// shortenLives puts a value that is read once just ahead of its reader, unless that keeps another alive.
func (o *Optimizer) shortenLives(b ir.BlockID) {
	f, motions := o.f, o.motions
	insts := f.Blocks[b].Insts
	// A load goes no further than barrier.
	barrier, first := int32(len(insts)), ir.Value(0)
	for i, v := range slices.Backward(insts) {
		in, m := o.inst(v), &motions[v]
		m.place = int32(i)
		before := first
		if in.HasSideEffect() {
			barrier = m.place
		} else if o.isReadOnce(v) && o.inst(m.user).Op != ir.Result {
			to := motions[m.user].place
			if (in.Op != ir.Load || to <= barrier) && !o.prolongs(in, b, to) {
				before, m.place = m.user, to
				f.Unanchor(v)
				f.Operands(in, func(x *ir.Value) { motions[*x].last = max(motions[*x].last, to) })
			}
		}
		m.next, m.previous = before, motions[before].previous
		if before == first {
			first, m.previous = v, 0
		} else {
			motions[m.previous].next = v
		}
		motions[before].previous = v
	}
	for i, v := 0, first; i < len(insts); i, v = i+1, motions[v].next {
		insts[i] = v
	}
}

// isReadOnce reports whether v can move, and has one reader, in the block being ordered.
func (o *Optimizer) isReadOnce(v ir.Value) bool {
	in := o.inst(v)
	return (in.Op.IsPure() || in.Op == ir.Load) && in.Type != ir.Void && o.motions[v].seen == 1 && o.values[v].uses == 1
}

// prolongs reports whether an operand of in would have to last longer if it stood at the place to.
func (o *Optimizer) prolongs(in *ir.Inst, b ir.BlockID, to int32) (longer bool) {
	o.f.Operands(in, func(operand *ir.Value) {
		x := *operand
		m, op := &o.motions[x], o.inst(x).Op
		follows := o.values[x].block == b && o.isReadOnce(x) && (op == ir.Load || op.Is(ir.Resize))
		longer = longer || !op.IsConstant() && m.last < to && m.seen >= o.values[x].uses && !follows
	})
	return longer
}
