package ir

// This file finds the order, the dominators and the loops of a function's blocks.

import (
	"slices"

	"github.com/cmodelgen/cmodel/internal/workspace"
)

// NoBlock stands where there is no block.
const NoBlock = ^BlockID(0)

// Graph holds the facts about a function's control flow. It must be analysed
// again after an edge has changed.
type Graph struct {
	// Order has the reachable blocks in reverse postorder.
	Order []BlockID
	// Nodes is indexed by BlockID.
	Nodes []Node

	stack []visit
	work  []BlockID
	// search counts the searches for a dominator.
	search uint32
}

// Node holds the facts about one block.
type Node struct {
	// Index is the block's place in Order, or -1 if it cannot be reached.
	Index int32
	// Dominator is the nearest block on every path to this one.
	Dominator BlockID
	// Loop is the header of the innermost natural loop that holds the block;
	// for a header, itself. Outer is, for a header, that of the loop around it.
	Loop, Outer BlockID
	// Depth counts the loops that hold the block. Any beyond maxLoopDepth count as
	// part of the one around them, so that a walk outwards is short.
	Depth uint8
	// EnteredOnce says that one edge leads to the block, besides any round its loop.
	EnteredOnce bool

	// The block dominates those whose enter lies in [enter, enter+size).
	enter, size, next uint32
	// search is the last one that has passed the block.
	search uint32
	// merged leads towards the header of the outermost loop found so far.
	merged BlockID
}

const maxLoopDepth = 32

type visit struct {
	block BlockID
	next  int
}

// Analyze finds the order, predecessors, dominators and loops of f's blocks.
// Blocks that cannot be reached are nobody's predecessors.
func (g *Graph) Analyze(f *Func) {
	g.Nodes = workspace.Zeroed(g.Nodes, len(f.Blocks))
	for b := range g.Nodes {
		g.Nodes[b] = Node{Index: -1, Dominator: NoBlock, Loop: NoBlock, Outer: NoBlock, size: 1, merged: BlockID(b)}
		f.Blocks[b].Preds = f.Blocks[b].Preds[:0]
	}
	g.findOrder(f)
	for i, b := range g.Order {
		g.Nodes[b].Index = int32(i)
		for _, succ := range f.Blocks[b].Succs {
			f.Blocks[succ].Preds = append(f.Blocks[succ].Preds, b)
		}
	}
	if hasCycle := g.findDominators(f); hasCycle {
		g.findLoops(f)
	}
}

// EmptyUnreachable takes the code out of the blocks that cannot be reached.
func (g *Graph) EmptyUnreachable(f *Func) {
	if len(g.Order) == len(f.Blocks) {
		return
	}
	for b := range f.Blocks {
		if block := &f.Blocks[b]; !g.Reachable(BlockID(b)) {
			block.Insts, block.Succs = block.Insts[:0], block.Succs[:0]
		}
	}
}

// Reachable reports whether a path leads from the entry to b.
func (g *Graph) Reachable(b BlockID) bool { return g.Nodes[b].Index >= 0 }

// Dominates reports whether every path to the reachable block b passes a.
func (g *Graph) Dominates(a, b BlockID) bool {
	return g.Nodes[b].enter-g.Nodes[a].enter < g.Nodes[a].size && g.Reachable(a)
}

// InLoop reports whether the loop with the given header holds b.
func (g *Graph) InLoop(header, b BlockID) bool {
	for loop := g.Nodes[b].Loop; loop != NoBlock; loop = g.Nodes[loop].Outer {
		if loop == header {
			return true
		}
	}
	return false
}

// findOrder takes successors last to first, so that the first comes first.
func (g *Graph) findOrder(f *Func) {
	g.Order = workspace.Emptied(g.Order, len(f.Blocks))
	g.stack = append(workspace.Emptied(g.stack, len(f.Blocks)), visit{0, len(f.Blocks[0].Succs)})
	g.Nodes[0].Index = 0
	for len(g.stack) > 0 {
		top := &g.stack[len(g.stack)-1]
		if top.next == 0 {
			g.Order = append(g.Order, top.block)
			g.stack = g.stack[:len(g.stack)-1]
			continue
		}
		top.next--
		if succ := f.Blocks[top.block].Succs[top.next]; !g.Reachable(succ) {
			g.Nodes[succ].Index = 0
			g.stack = append(g.stack, visit{succ, len(f.Blocks[succ].Succs)})
		}
	}
	slices.Reverse(g.Order)
}

// findDominators is the iteration of Cooper, Harvey and Kennedy. One round is
// enough unless a cycle has several ways in.
func (g *Graph) findDominators(f *Func) (hasCycle bool) {
	g.Nodes[0].Dominator, g.search = 0, 0
	_, hasCycle = g.refineDominators(f)
	g.numberDominatorTree()
	if !hasCycle || !g.IsIrreducible(f) {
		return hasCycle
	}
	for changed := true; changed; {
		changed, _ = g.refineDominators(f)
	}
	for _, b := range g.Order {
		g.Nodes[b].size = 1
	}
	g.numberDominatorTree()
	return true
}

func (g *Graph) refineDominators(f *Func) (changed, skipped bool) {
	for _, b := range g.Order[1:] {
		dominator := NoBlock
		g.search++
		for _, pred := range slices.Backward(f.Blocks[b].Preds) {
			switch {
			case g.Nodes[pred].Dominator == NoBlock:
				skipped = true
			case dominator == NoBlock:
				dominator = pred
			default:
				dominator = g.meet(dominator, pred)
			}
		}
		if g.Nodes[b].Dominator != dominator {
			g.Nodes[b].Dominator, changed = dominator, true
		}
		g.Nodes[b].EnteredOnce = len(f.Blocks[b].Preds) == 1
	}
	return changed, skipped
}

// meet is CommonDominator for the answer so far and one more block. It stops at a block
// that this search has passed, so that very many predecessors take linear time.
func (g *Graph) meet(answer, b BlockID) BlockID {
	for answer != b && g.Nodes[b].search != g.search {
		if g.Nodes[answer].Index > g.Nodes[b].Index {
			g.Nodes[answer].search, answer = g.search, g.Nodes[answer].Dominator
		} else {
			g.Nodes[b].search, b = g.search, g.Nodes[b].Dominator
		}
	}
	return answer
}

// IsIrreducible reports whether f has a cycle that is no natural loop.
func (g *Graph) IsIrreducible(f *Func) bool {
	for _, b := range g.Order {
		for _, succ := range f.Blocks[b].Succs {
			if g.Nodes[succ].Index <= g.Nodes[b].Index && !g.Dominates(succ, b) {
				return true
			}
		}
	}
	return false
}

// CommonDominator returns the nearest block that dominates both a and b.
func (g *Graph) CommonDominator(a, b BlockID) BlockID {
	for a != b {
		if g.Nodes[a].Index > g.Nodes[b].Index {
			a = g.Nodes[a].Dominator
		} else {
			b = g.Nodes[b].Dominator
		}
	}
	return a
}

func (g *Graph) numberDominatorTree() {
	for _, b := range slices.Backward(g.Order[1:]) {
		g.Nodes[g.Nodes[b].Dominator].size += g.Nodes[b].size
	}
	g.Nodes[0].next = 1
	for _, b := range g.Order[1:] {
		node, parent := &g.Nodes[b], &g.Nodes[g.Nodes[b].Dominator]
		node.enter, node.next = parent.next, parent.next+1
		parent.next += node.size
	}
}

// findLoops walks back from each back edge, inner loops first. A finished
// loop counts as its header alone, so each block is walked once.
func (g *Graph) findLoops(f *Func) {
	for _, header := range slices.Backward(g.Order) {
		g.work = g.work[:0]
		for _, pred := range f.Blocks[header].Preds {
			if g.Dominates(header, pred) {
				g.Nodes[header].Loop = header
				g.work = append(g.work, pred)
			}
		}
		g.Nodes[header].EnteredOnce = len(f.Blocks[header].Preds)-len(g.work) == 1
		for len(g.work) > 0 {
			b := g.outermost(g.work[len(g.work)-1])
			g.work = g.work[:len(g.work)-1]
			if b == header {
				continue
			}
			node := &g.Nodes[b]
			node.merged = header
			if node.Loop == b {
				node.Outer = header
			} else {
				node.Loop = header
			}
			g.work = append(g.work, f.Blocks[b].Preds...)
		}
	}
	g.measureDepths()
}

func (g *Graph) outermost(b BlockID) BlockID {
	for g.Nodes[b].merged != b {
		g.Nodes[b].merged = g.Nodes[g.Nodes[b].merged].merged
		b = g.Nodes[b].merged
	}
	return b
}

func (g *Graph) measureDepths() {
	for _, b := range g.Order {
		switch node := &g.Nodes[b]; {
		case node.Loop == NoBlock:
		case node.Loop != b:
			node.Loop, node.Depth = g.Nodes[node.Loop].Loop, g.Nodes[node.Loop].Depth
		case node.Outer == NoBlock:
			node.Depth = 1
		case g.Nodes[node.Outer].Depth < maxLoopDepth:
			node.Depth = g.Nodes[node.Outer].Depth + 1
		default:
			node.Loop, node.Outer, node.Depth = g.Nodes[node.Outer].Loop, NoBlock, maxLoopDepth
		}
	}
}
