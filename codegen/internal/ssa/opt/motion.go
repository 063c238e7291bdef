package opt

// This file moves instructions towards their readers: into a block that runs
// less often, or down a long block that would run out of registers.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
)

// motion is what is known of a value while code moves.
type motion struct {
	// last is the place of its last reader in the block being ordered, and seen counts the readers there.
	last, seen int32
	// user is one of those. Previous and next link the new order, in which it stands at about place.
	user, previous, next ir.Value
	place                int32
}

// longBlock is the fewest instructions that are worth ordering.
const longBlock = 40

// Sink relies on the last sweep.
func (o *Optimizer) Sink() {
	o.sinkComparisons()
	if o.caps.Registers == 0 {
		return
	}
	o.motions = o.motions[:0]
	// Elsewhere the front end has done this, since no condition has become several branches.
	if !o.caps.ChainsComparisons {
		o.thinned = o.thinned[:0]
		for _, b := range slices.Backward(o.testers) {
			o.sinkOperands(b)
		}
		o.dropSunk()
	}
	for _, b := range o.g.Order {
		if len(o.f.Blocks[b].Insts) >= longBlock && o.pressure(b) > o.caps.Registers {
			o.shortenLives(b)
		}
	}
	o.stepBackAtExits()
}

// sinkOperands brings into a short block with one way in what only it reads.
func (o *Optimizer) sinkOperands(b ir.BlockID) {
	const limit = 16
	f, block := o.f, &o.f.Blocks[b]
	if len(block.Preds) != 1 || len(block.Insts) > limit || f.PadOf(block.Preds[0]) != ir.NoBlock || len(f.Phis(b)) > 0 {
		return
	}
	// Work gets each operand as often as it is read here.
	o.work = o.work[:0]
	read := func(x *ir.Value) {
		if in, home := o.inst(*x), o.values[*x].block; len(o.work) < 2*limit && home != b && in.Op.IsPure() &&
			in.Type != ir.Void && o.g.Nodes[home].Loop == o.g.Nodes[b].Loop {
			o.work = append(o.work, *x)
		}
	}
	for _, v := range block.Insts {
		if o.values[v].block == b {
			f.Operands(o.inst(v), read)
		}
	}
	for _, succ := range block.Succs {
		if len(block.Succs) > 2 || len(f.Blocks[succ].Preds) > limit {
			continue
		}
		for _, phi := range f.Blocks[succ].Insts[:min(len(f.Blocks[succ].Insts), limit)] {
			if o.inst(phi).Op == ir.Phi {
				read(&f.Input(phi, b).Value)
			}
		}
	}
	for i := 0; i < len(o.work); i++ {
		v, reads := o.work[i], int32(0)
		for _, other := range o.work[:i+1] {
			if other == v {
				reads++
			}
		}
		if state := &o.values[v]; reads == state.uses {
			o.thinned, state.block = append(o.thinned, state.block), b
			block.Insts = slices.Insert(block.Insts, 0, f.Unanchor(v))
			f.Operands(o.inst(v), read)
		}
	}
}

// dropSunk takes what has moved out of the blocks that it was in.
func (o *Optimizer) dropSunk() {
	slices.Sort(o.thinned)
	for _, b := range slices.Compact(o.thinned) {
		block := &o.f.Blocks[b]
		block.Insts = slices.DeleteFunc(block.Insts, func(v ir.Value) bool { return o.values[v].block != b })
	}
}

// pressure returns about the most values of one kind that b keeps at once, and notes their readers there.
func (o *Optimizer) pressure(b ir.BlockID) (most int) {
	if len(o.motions) == 0 {
		o.motions = workspace.Zeroed(o.motions, len(o.f.Insts))
	}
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
