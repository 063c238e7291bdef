package order

// Short reaches. The pair that gains most from being neighbours is joined first, as Pettis and Hansen join basic blocks.

import (
	"cmp"
	"math"
	"slices"

	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// A joint is the edges that are met if one node lies right ahead of another.
type joint struct {
	first, second int32
	// slack is how much may come between the two, with some of the edges still met.
	slack  int64
	weight int
}

// glue returns every node in one chain. Those of ground and head keep their numbers.
func (g *graph) glue() (chains [][]int32) {
	type link struct {
		before, after int32 // zero for none
		// An end of a chain knows the other, and the size of all.
		otherEnd int32
		size     int64
	}
	links := make([]link, len(g.nodes))
	for i, n := range g.nodes {
		links[i] = link{otherEnd: int32(i), size: n.size}
	}
	longest := g.longestChain()
	for _, j := range g.joints() {
		last, first := j.first, j.second
		for links[last].after != 0 && j.slack >= 0 {
			last = links[last].after
			j.slack -= g.nodes[last].size
		}
		for links[first].before != 0 && j.slack >= 0 {
			first = links[first].before
			j.slack -= g.nodes[first].size
		}
		start, stop, size := links[last].otherEnd, links[first].otherEnd, links[last].size+links[first].size
		if j.slack < 0 || first == head || start == first || size > longest {
			continue
		}
		links[last].after, links[first].before = first, last
		links[start].otherEnd, links[start].size = stop, size
		links[stop].otherEnd, links[stop].size = start, size
	}
	for i := range links {
		if links[i].before == 0 {
			chain := []int32{int32(i)}
			for n := links[i].after; n != 0; n = links[n].after {
				chain = append(chain, n)
			}
			chains = append(chains, chain)
		}
	}
	return chains
}

// longestChain keeps chains small beside the long reaches, for which they move as one.
func (g *graph) longestChain() int64 {
	longest := int64(math.MaxInt64)
	for _, e := range g.edges {
		if e.reach >= longReach {
			longest = min(longest, e.reach/(2*cellsPer))
		}
	}
	return longest
}

// joints returns them heaviest first.
func (g *graph) joints() (joints []joint) {
	index := map[[2]int32]int{}
	for _, e := range g.edges {
		for _, ends := range [...][2]end{{e.from, e.to}, {e.to, e.from}} {
			first, second := &g.nodes[ends[0].node], &g.nodes[ends[1].node]
			slack := e.reach - (obj.AlignUp(first.size, second.align) - ends[0].offset + ends[1].offset)
			if e.reach >= longReach || slack < 0 || second.kind != code || first.kind != code && ends[0].node != head {
				continue
			}
			pair := [2]int32{ends[0].node, ends[1].node}
			if _, known := index[pair]; !known {
				index[pair], joints = len(joints), append(joints, joint{first: pair[0], second: pair[1]})
			}
			j := &joints[index[pair]]
			j.slack, j.weight = max(j.slack, slack), j.weight+e.weight
		}
	}
	// Among equals, a tight joint goes first: a slack one may yet hold with a node in between.
	slices.SortStableFunc(joints, func(a, b joint) int { return cmp.Or(b.weight-a.weight, cmp.Compare(a.slack, b.slack)) })
	return joints
}
