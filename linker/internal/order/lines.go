package order

// From sections and demands to a graph for each line, and back.

import (
	"cmp"
	"debug/elf"
	"maps"
	"slices"

	"github.com/cmodelgen/cmodel/linker/internal/merge"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/place"
	"github.com/cmodelgen/cmodel/linker/internal/relax"
)

// strandedWeight stands for the bytes of a reference that has no longer form.
const strandedWeight = 64

// A problem is a line as a graph.
type problem struct {
	*line
	graph
	// sections is indexed as the nodes are.
	sections []*obj.Section
	end      int64
}

// spot is where a section is among the problems.
type spot struct {
	problem *problem
	node    int32
	// shift is how far it moves when the sections behind the free ones are gathered.
	shift int64
}

type builder struct {
	*relax.Engine
	problems []*problem
	spots    map[*obj.Section]spot
	// host is the problem that may take constants from the output section pool.
	host   *problem
	pool   *place.Output
	pieces map[merge.Constant]*obj.Section
}

// rearrange gives the lines a new order.
func rearrange(sites *relax.Engine, lines []*line) (undo func()) {
	b := &builder{Engine: sites, spots: map[*obj.Section]spot{}, pieces: map[merge.Constant]*obj.Section{}}
	for _, l := range lines {
		b.addLine(l)
	}
	b.chooseHost()
	for d := range demands(sites) {
		b.addDemand(&d)
	}
	orders := make([][]int32, len(b.problems))
	sites.All(len(orders), func(i int) { orders[i] = b.problems[i].solve() })
	if !slices.ContainsFunc(orders, func(order []int32) bool { return order != nil }) {
		return nil
	}
	return b.apply(orders)
}

func (b *builder) addLine(l *line) {
	p := &problem{line: l, sections: []*obj.Section{ground: nil, head: nil}}
	at := int64(l.free[0].Addr)
	p.nodes = []node{ground: {kind: fixed, align: 1}, head: {kind: fixed, at: at, align: 1}}
	if n := len(l.ahead); n > 0 {
		last := l.ahead[n-1]
		p.nodes[head].at, p.nodes[head].size = int64(last.Addr), int64(last.Size)
		p.sections[head], b.spots[last] = last, spot{p, head, 0}
	}
	for i, s := range slices.Concat(l.free, l.behind) {
		at = obj.AlignUp(at, int64(max(s.Align, 1)))
		if i < len(l.free) {
			b.spots[s], p.end = spot{p, p.add(s, code), 0}, at+int64(s.Size)
			p.nodes[len(p.nodes)-1].at = at
		} else {
			b.spots[s] = spot{shift: at - int64(s.Addr)}
		}
		at += int64(s.Size)
	}
	b.problems = append(b.problems, p)
}

func (p *problem) add(s *obj.Section, k kind) int32 {
	p.nodes = append(p.nodes, node{kind: k, at: int64(s.Addr), size: int64(s.Size), align: int64(max(s.Align, 1))})
	p.sections = append(p.sections, s)
	return int32(len(p.nodes) - 1)
}

// chooseHost lets constants go among the code only where they share its segment anyway, and no script places them.
func (b *builder) chooseHost() {
	if _, isPlaced := b.Memory.SectionStarts[".rodata"]; isPlaced || b.HasOwnScript || b.SeparatesCode() {
		return
	}
	b.pool = b.Named[".rodata"]
	for _, p := range b.problems {
		if p.output.Name == ".text" && (b.host == nil || p.length() > b.host.length()) {
			b.host = p
		}
	}
}

func (p *problem) length() int64 { return p.end - p.nodes[head].at }

// targetOf returns the section that a demand leads to. A constant that may move becomes a node.
func (b *builder) targetOf(d *relax.Demand, from *problem) *obj.Section {
	s := d.Symbol.Section
	if from == nil || from != b.host || b.OutputOf(s) != b.pool || !isFree(b.Plan, s) && s.Moved == nil {
		return s
	}
	offset := d.Symbol.Value
	if d.Symbol.Type == elf.STT_SECTION {
		offset += uint64(d.Addend)
	}
	if c, isMerged := merge.ConstantAt(s, offset); isMerged {
		if b.pieces[c] == nil {
			b.pieces[c] = c.AsSection()
		}
		s = b.pieces[c]
	} else if s.Moved != nil || s.Flags&elf.SHF_WRITE != 0 {
		return s
	}
	if _, known := b.spots[s]; !known && s.Align <= from.output.InputAlign {
		b.spots[s] = spot{from, from.add(s, constant), 0}
	}
	return s
}

func (b *builder) addDemand(d *relax.Demand) {
	from := b.spots[d.From]
	target := b.targetOf(d, from.problem)
	to := b.spots[target]
	addTo := func(p *problem) {
		endOf := func(s *obj.Section, at spot, address uint64) end {
			if at.problem != p {
				return end{ground, int64(address) + at.shift}
			}
			return end{at.node, int64(address - s.Addr)}
		}
		e := edge{endOf(d.From, from, d.At), endOf(target, to, d.To), int64(d.Reach), cmp.Or(d.Saves, strandedWeight)}
		if p.isOpen(&e) {
			p.edges = append(p.edges, e)
		}
	}
	if from.problem != nil {
		addTo(from.problem)
	}
	if to.problem != nil && to.problem != from.problem {
		addTo(to.problem)
	}
}

// isOpen reports whether the order of the line can decide an edge either way.
func (p *problem) isOpen(e *edge) bool {
	bounds := func(at end) (low, high int64) {
		n := &p.nodes[at.node]
		if n.kind == fixed {
			return n.at + at.offset, n.at + at.offset
		}
		return p.nodes[head].at + p.nodes[head].size + at.offset, max(p.end-n.size, n.at) + at.offset
	}
	fromLow, fromHigh := bounds(e.from)
	toLow, toHigh := bounds(e.to)
	nearest, farthest := max(toLow-fromHigh, fromLow-toHigh), max(toHigh-fromLow, fromHigh-toLow)
	return nearest <= e.reach && e.reach < farthest
}

// apply puts the sections in the given orders, of which any may be nil.
func (b *builder) apply(orders [][]int32) (undo func()) {
	given, guests := map[*place.Item][]*obj.Section{}, map[*obj.Section]bool{}
	for i, p := range b.problems {
		if orders[i] == nil {
			continue
		}
		sections := slices.Clone(p.ahead)
		for _, n := range orders[i] {
			s := p.sections[n]
			if sections = append(sections, s); p.nodes[n].kind != constant {
				continue
			}
			if guests[s], s.Output = true, p.output.ID; s.ID == 0 {
				b.Number(s)
			}
		}
		given[p.item], p.item.Sections = p.item.Sections, append(sections, p.behind...)
	}
	if len(guests) > 0 {
		for _, it := range b.pool.Items {
			given[it] = it.Sections
			it.Sections = slices.DeleteFunc(slices.Clone(it.Sections), func(s *obj.Section) bool { return guests[s] })
		}
	}
	maps.DeleteFunc(b.pieces, func(_ merge.Constant, s *obj.Section) bool { return !guests[s] })
	merge.Rehouse(b.pieces)
	return func() {
		for it, sections := range given {
			it.Sections = sections
		}
		for s := range guests {
			s.Output = b.pool.ID
		}
		for c := range b.pieces {
			b.pieces[c] = nil
		}
		merge.Rehouse(b.pieces)
	}
}
