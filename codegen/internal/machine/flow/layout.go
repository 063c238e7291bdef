package flow

// This file orders the blocks. It joins them into chains along the most
// frequent edges first, and keeps the chains in the order that they came in.

import (
	"math"
	"slices"

	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// link is a block's place in its chain. Blocks are counted from 1 here.
type link struct {
	previous, next int32
	// end is, for the first or last block of a chain, the other one.
	end     int32
	entries int32
	placed  bool
}

// coldFrequency is that below which a chain goes to the end of the function.
const coldFrequency = 1.0 / 200

func (a *Arranger) layOut() {
	a.links = workspace.Zeroed(a.links, len(a.f.Blocks))
	a.countEntries()
	a.joinChains()
	a.order = a.order[:0]
	for _, least := range [...]float32{coldFrequency, 0} {
		for b := range int32(len(a.links)) {
			if l := &a.links[b]; l.entries > 0 && !l.placed && (b == 0 || a.f.Flow[b].Frequency >= least) {
				a.placeChain(b)
			}
		}
	}
	a.placed = workspace.Emptied(a.placed, len(a.order))
	for i, b := range a.order {
		next := int32(len(a.links))
		if i+1 < len(a.order) {
			next = a.order[i+1]
		}
		a.fallInto(b, next)
		a.placed = append(a.placed, a.f.Blocks[b])
	}
	a.f.Blocks, a.placed = a.placed, a.f.Blocks
}

// countEntries counts the ways into each block from those that can be reached.
func (a *Arranger) countEntries() {
	a.order = a.order[:0]
	enter := func(label *isa.Target) {
		b := int32(label.Index())
		if a.links[b].entries++; a.links[b].entries == 1 {
			a.order = append(a.order, b)
		}
	}
	for b := range a.f.Blocks {
		if block := &a.f.Blocks[b]; b == 0 || block.Symbol != 0 {
			enter(&block.Label)
		}
		a.links[b].end = int32(b)
	}
	a.tableLabels(enter)
	for i := 0; i < len(a.order); i++ {
		a.labelsOf(a.order[i], enter)
		a.padsOf(a.order[i], enter)
	}
	for i := range a.f.Exceptions.Landings {
		if label := &a.f.Exceptions.Landings[i].Label; a.links[label.Index()].entries == 0 {
			*label = 0
		}
	}
}

func (a *Arranger) joinChains() {
	a.edges = a.edges[:0]
	for _, b := range a.order {
		if a.jumpOf(b) >= 0 {
			a.weighEdges(b)
		}
	}
	slices.Sort(a.edges)
	for _, edge := range a.edges {
		from := int32(edge) >> 1
		to := a.jumpOf(from)
		if edge&1 == 0 {
			to = int32(a.conditionOf(from).Target.Index())
		}
		last, first := &a.links[from], &a.links[to]
		if last.next != 0 || first.previous != 0 || last.end == to || to == 0 {
			continue
		}
		head, tail := last.end, first.end
		last.next, first.previous = to+1, from+1
		a.links[head].end, a.links[tail].end = tail, head
	}
}

// weighEdges lists the ways in which b could run on into another block.
func (a *Arranger) weighEdges(b int32) {
	frequency := a.f.Flow[b].Frequency
	add := func(weight float32, isJump uint64) {
		a.edges = append(a.edges, uint64(^math.Float32bits(weight))<<32|uint64(b)<<1|isJump)
	}
	jump, condition := a.jumpOf(b), a.conditionOf(b)
	if condition == nil {
		// Running on saves a whole instruction here.
		add(frequency*1.25, 1)
		return
	}
	taken := int32(condition.Target.Index())
	for isJump, to := range [...]int32{taken, jump} {
		weight := min(frequency, a.f.Flow[to].Frequency)
		switch {
		case to <= b && a.f.Blocks[to].LoopDepth > 0:
			// The branch that closes a loop is taken in any order.
			continue
		case a.links[to].entries > 1:
			weight /= 4
		}
		add(weight, uint64(isJump))
	}
}

func (a *Arranger) placeChain(b int32) {
	for a.links[b].previous != 0 {
		b = a.links[b].previous - 1
	}
	for ; b >= 0; b = a.links[b].next - 1 {
		a.links[b].placed = true
		a.order = append(a.order, b)
	}
}

// fallInto drops b's jump if next can be reached without it.
func (a *Arranger) fallInto(b, next int32) {
	block := &a.f.Blocks[b]
	if condition, jump := a.conditionOf(b), a.jumpOf(b); condition != nil && jump != next {
		// Failing that, the likelier way gets the one branch.
		taken := int32(condition.Target.Index())
		if (taken == next || a.f.Flow[jump].Frequency > a.f.Flow[taken].Frequency) && a.m.Invert(condition) {
			last := &block.Insts[len(block.Insts)-1]
			condition.Target, last.Target = last.Target, condition.Target
		}
	}
	if a.jumpOf(b) == next {
		block.Insts = block.Insts[:len(block.Insts)-1]
	}
}
