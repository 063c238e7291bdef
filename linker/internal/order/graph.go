package order

// The problem in the abstract: nodes on a line, and edges that pay if their ends are near.

import (
	"slices"

	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

type kind uint8

const (
	fixed kind = iota
	code
	// A constant lies behind the line, unless it is given a place in it.
	constant
)

type node struct {
	at, size, align int64
	kind            kind
}

// The first two nodes are fixed.
const (
	// ground lies at zero, so its offsets are addresses.
	ground = iota
	// head is what the line follows.
	head
)

type end struct {
	node   int32
	offset int64
}

// An edge saves weight bytes if its ends are at most reach apart.
type edge struct {
	from, to end
	reach    int64
	weight   int
}

type graph struct {
	nodes []node
	edges []edge
}

// A shorter reach than this spans few functions, so it matters which are neighbours. For a longer one, only the region does.
const longReach = 1 << 12

// solve returns the nodes of the line in a new order, or nil if the given one meets every edge.
func (g *graph) solve() (order []int32) {
	if !slices.ContainsFunc(g.edges, func(e edge) bool { return abs(g.distance(&e)) > e.reach }) {
		return nil
	}
	chains := g.glue()
	for _, c := range g.contract(chains).spread() {
		order = append(order, chains[c]...)
	}
	return order[1:] // without the head
}

func (g *graph) distance(e *edge) int64 {
	return g.nodes[e.to.node].at + e.to.offset - g.nodes[e.from.node].at - e.from.offset
}

// contract returns a graph with a node for each chain, and the edges of long reach.
func (g *graph) contract(chains [][]int32) *graph {
	joined, places := &graph{nodes: make([]node, len(chains))}, make([]end, len(g.nodes))
	for i, chain := range chains {
		n := &joined.nodes[i]
		*n = g.nodes[chain[0]]
		places[chain[0]] = end{int32(i), 0}
		for _, member := range chain[1:] {
			offset := obj.AlignUp(n.size, g.nodes[member].align)
			places[member], n.size = end{int32(i), offset}, offset+g.nodes[member].size
		}
	}
	within := func(e end) end { return end{places[e.node].node, places[e.node].offset + e.offset} }
	for _, e := range g.edges {
		if e.from, e.to = within(e.from), within(e.to); e.reach >= longReach && e.from.node != e.to.node {
			joined.edges = append(joined.edges, e)
		}
	}
	return joined
}

func abs(n int64) int64 { return max(n, -n) }
