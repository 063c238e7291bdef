package order

// Long reaches. In each of a fixed number of rounds, some nodes try a few places near their neighbours in the
// graph. An edge counts less and less around the end of its reach, over a band that narrows round by round.
// Room has a price, which is what the edges across a place would lose by one more byte there: so
// a large function with few calls gives way to small ones with many.
//
// Each product is rounded by a conversion, so that no machine fuses it with a sum and finds another order.

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/cmodelgen/cmodel/internal/radix"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// On Lua and SQLite, several times the effort saves under a tenth more.
const (
	rounds = 60
	// In a round one node in share tries so many places.
	share, trials = 2, 3
	// The band, as a part of the reach, in the first round and the last.
	firstBand, lastBand = 2.0, 0.1
	// Prices are kept for so many cells to a reach.
	cellsPer = 16
)

// A tie is an edge as one of its nodes sees it: met if that lies within reach of the other plus offset.
type tie struct {
	other         int32
	offset        int64
	reach, weight float64
}

type spreader struct {
	nodes []node
	// ties has those of node i from first[i] on.
	ties  []tie
	first []int32
	// line has the nodes in it, in order. The constants that are not lie at home.
	line      []int32
	constants []int32
	home      []int64
	inLine    []bool

	start, stop int64
	// band is the share of a reach, on each side of its end, over which an edge fades.
	band   float64
	cell   int64
	prices []float64
	random *rand.Rand
	sorter radix.Sorter
	keys   []uint64
}

// spread returns the head and then the nodes of the line.
func (g *graph) spread() []int32 {
	s := &spreader{
		nodes: g.nodes, home: make([]int64, len(g.nodes)), inLine: make([]bool, len(g.nodes)),
		start: g.nodes[head].at + g.nodes[head].size, random: rand.New(rand.NewPCG(0, 0)),
	}
	for i, n := range g.nodes {
		if s.home[i], s.inLine[i] = n.at, n.kind == code; n.kind == constant {
			s.constants = append(s.constants, int32(i))
		}
	}
	slices.SortStableFunc(s.constants, func(a, b int32) int { return cmp.Compare(s.home[b], s.home[a]) })
	s.pack()
	best, most := slices.Clone(s.line), 0.0
	s.tie(g.edges)
	for round := 0; round <= rounds && len(s.ties) > 0; round++ {
		left := float64(rounds-round) / float64(rounds)
		s.band = lastBand + float64(float64(left*left)*(firstBand-lastBand))
		saved, missed := s.appraise()
		if saved > most {
			best, most = append(best[:0], s.line...), saved
		}
		if missed == 0 {
			break
		}
		for i := range s.nodes {
			if s.nodes[i].kind != fixed && s.first[i] < s.first[i+1] && s.random.IntN(share) == 0 {
				s.improve(int32(i))
			}
		}
		s.pack()
	}
	return append([]int32{head}, best...)
}

// tie joins the edges that are much alike, and lists each under both of its nodes.
func (s *spreader) tie(edges []edge) {
	type likeness struct {
		from, to    int32
		reach, cell int64
	}
	var joined []edge
	index, shortest := map[likeness]int{}, int64(math.MaxInt64)
	s.first = make([]int32, len(s.nodes)+2)
	for _, e := range edges {
		like := likeness{e.from.node, e.to.node, e.reach, (e.to.offset - e.from.offset) / (e.reach / cellsPer)}
		if i, known := index[like]; known {
			joined[i].weight += e.weight
			continue
		}
		index[like], joined, shortest = len(joined), append(joined, e), min(shortest, e.reach)
		s.first[e.from.node+2]++
		s.first[e.to.node+2]++
	}
	for i := 1; i < len(s.first); i++ {
		s.first[i] += s.first[i-1]
	}
	s.ties = make([]tie, 2*len(joined))
	for _, e := range joined {
		for _, ends := range [...][2]end{{e.from, e.to}, {e.to, e.from}} {
			next := &s.first[ends[0].node+1]
			s.ties[*next] = tie{ends[1].node, ends[1].offset - ends[0].offset, float64(e.reach), float64(e.weight)}
			*next++
		}
	}
	s.cell = max(shortest/cellsPer, (s.stop-s.start)/(cellsPer*int64(len(s.nodes))))
}

// sortLine orders the nodes by their middles. It takes linear time, which counts since every round does it.
func (s *spreader) sortLine() {
	key := func(i int32) int64 { return 2*s.nodes[i].at + s.nodes[i].size }
	least, greatest := int64(math.MaxInt64), int64(math.MinInt64)
	s.line, s.keys = s.line[:0], s.keys[:0]
	for i, in := range s.inLine {
		if in {
			s.line = append(s.line, int32(i))
			least, greatest = min(least, key(int32(i))), max(greatest, key(int32(i)))
		}
	}
	const half = 32
	excess := max(bits.Len64(uint64(greatest-least))-half, 0) // A line of gigabytes is sorted more coarsely.
	for _, i := range s.line {
		s.keys = append(s.keys, uint64(key(i)-least)>>excess<<half|uint64(i))
	}
	s.sorter.Sort(s.keys)
	for n, packed := range s.keys {
		s.line[n] = int32(packed)
	}
}

// pack gives the nodes addresses, in the order of the places that they have chosen.
func (s *spreader) pack() {
	s.sortLine()
	s.stop = s.start
	for _, i := range s.line {
		n := &s.nodes[i]
		n.at = obj.AlignUp(s.stop, n.align)
		s.stop = n.at + n.size
	}
	// A constant that joins the line pushes on those that it lay behind.
	var pushed int64
	for _, i := range s.constants {
		if n := &s.nodes[i]; s.inLine[i] {
			pushed += n.size
		} else {
			n.at = s.home[i] + pushed
		}
	}
}

func (s *spreader) cellOf(address int64) int64 {
	return min(max(address-s.start, 0)/s.cell, int64(len(s.prices)-1))
}

// appraise sets the prices, and returns the weight of the edges that are met and of the others.
func (s *spreader) appraise() (saved, missed float64) {
	s.prices = append(s.prices[:0], make([]float64, (s.stop-s.start)/s.cell+2)...)
	for i := range s.nodes {
		n := &s.nodes[i]
		for _, t := range s.ties[s.first[i]:s.first[i+1]] {
			if int(t.other) > i {
				continue
			}
			other := &s.nodes[t.other]
			distance, band := float64(abs(other.at+t.offset-n.at)), float64(s.band*t.reach)
			if distance <= t.reach {
				saved += t.weight
			} else {
				missed += t.weight
			}
			if math.Abs(distance-t.reach) < band {
				from, to := n.at+n.size/2, other.at+other.size/2
				if t.other == ground {
					to = t.offset
				}
				slope := t.weight / (2 * band)
				s.prices[s.cellOf(min(from, to))] += slope
				s.prices[s.cellOf(max(from, to))] -= slope
			}
		}
	}
	for i := 1; i < len(s.prices); i++ {
		s.prices[i] += s.prices[i-1]
	}
	return saved, missed
}

// worth returns what a node's own edges would save if it lay at an address.
func (s *spreader) worth(ties []tie, at int64) (sum float64) {
	for i := range ties {
		t := &ties[i]
		beyond := float64(abs(s.nodes[t.other].at+t.offset-at)) - t.reach
		switch band := float64(s.band * t.reach); {
		case beyond <= -band:
			sum += t.weight
		case beyond < band:
			sum += float64(t.weight*(band-beyond)) / (2 * band)
		}
	}
	return sum
}

// improve moves a node to the best of a few places.
func (s *spreader) improve(i int32) {
	n, ties := &s.nodes[i], s.ties[s.first[i]:s.first[i+1]]
	value := func(at int64) float64 {
		return s.worth(ties, at) - float64(float64(n.size)*s.prices[s.cellOf(at+n.size/2)])
	}
	best := math.Inf(-1)
	if s.inLine[i] {
		best = value(n.at)
	}
	if n.kind == constant {
		// Among the code it must pay for its padding.
		home := max(s.home[i], s.stop)
		if atHome := s.worth(ties, home) + 1; atHome >= best {
			best, n.at, s.inLine[i] = atHome, home, false
		}
	}
	for range trials {
		t := &ties[s.random.IntN(len(ties))]
		reach := int64(t.reach)
		at := s.nodes[t.other].at + t.offset - reach + s.random.Int64N(2*reach)
		if n.kind == constant { // These gather, and so share their padding.
			at -= at%s.cell + n.size/2
		}
		at = min(max(at, s.start-n.size/2), s.stop-n.size/2)
		if v := value(at); v > best {
			best, n.at, s.inLine[i] = v, at, true
		}
	}
}
