// Package sched orders instructions for a processor's pipeline, once their
// registers are known.
//
// A [Scheduler] moves independent instructions into the cycles in which others
// wait, and so spreads the members of a site among the code around them. It
// also estimates how long a block takes.
package sched

import (
	"math/bits"

	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

// Scheduler is a workspace for one goroutine.
type Scheduler struct {
	cpu    *isa.CPU
	timing *timing
	// filler is nil if the processor hides its timing.
	filler *filler

	f     *isa.Func
	insts []isa.Inst
	nodes []node
	order []uint8
	moved []isa.Inst
	code  []byte
	board scoreboard

	hiddenPipeline //lint:ignore U1000 private.Of reaches it.
}

type hiddenPipeline = private.Part[private.Pipeline]

// maxRegion is how many nodes are ordered at a time, so that a set of them is one word.
const maxRegion = 64

// minRegion is the fewest nodes of which another order can save time.
const minRegion = 3

// node is an instruction, or a glued run of them.
type node struct {
	uses, defs isa.RegSet
	// after has the nodes that must come first.
	after uint64
	// It is insts[start:end].
	start, end int32
	// height is the latency of the longest chain that starts here.
	height        int32
	traits        isa.Traits
	reads, writes isa.State
	flags         isa.Flags
	unit          uint8
}

// New returns a scheduler for the processor of a model.
func New(model *models.Model) *Scheduler {
	s := &Scheduler{cpu: model.Target.CPU, timing: timings[model.Target.Name], filler: newFiller(model), nodes: make([]node, 0, maxRegion)}
	if s.timing == nil {
		s.timing = &oneByOne
	}
	private.Of(s).CheckHazards = func(program []private.Code) []private.Violation {
		return checkHazards(s.cpu, model.Options.CPU, program)
	}
	return s
}

// Run finishes f for the pipeline: it reorders each block, fills delay slots
// and keeps instructions clear of hazards. Nothing moves past an instruction
// that is [isa.Ordered].
//
// On a CPU with delay slots, every function must pass once through Run or
// [Scheduler.Pad]. Its branches come without slots, unless they are glued to one,
// and the Effects of an instruction that leaves it must name every register that
// the caller relies on. Its blocks then last until the scheduler's next use.
func (s *Scheduler) Run(f *isa.Func) {
	if s.reorder(f); s.filler != nil {
		s.filler.finish(f, true)
	}
}

// Pad is [Scheduler.Run] for code that must keep its order: it only adds nops.
func (s *Scheduler) Pad(f *isa.Func) {
	if s.filler != nil {
		s.filler.finish(f, false)
	}
}

func (s *Scheduler) reorder(f *isa.Func) {
	if s.timing.access == nil {
		return
	}
	s.f = f
	for i := range f.Blocks {
		s.insts, s.nodes = f.Blocks[i].Insts, s.nodes[:0]
		for at := 0; at < len(s.insts); {
			if len(s.nodes) == 0 {
				if n := s.shortRegion(at); n > 0 {
					at += n
					continue
				}
			}
			s.nodes = append(s.nodes, node{})
			n := &s.nodes[len(s.nodes)-1]
			s.describe(n, at)
			if at = int(n.end); n.isFence() || len(s.nodes) == maxRegion || at == len(s.insts) {
				s.schedule()
				s.nodes = s.nodes[:0]
			}
		}
	}
}

// shortRegion returns the length of the region that starts at an instruction if that is
// plainly below minRegion, as most are, or else zero.
func (s *Scheduler) shortRegion(at int) int {
	insts := s.insts[at:]
	if len(insts) < minRegion {
		return len(insts)
	}
	for i := range minRegion - 1 {
		switch in := &insts[i]; {
		case in.Flags&isa.Glued != 0:
			return 0
		case in.Op.IsUnwind() || s.cpu.Ops[in.Op].Traits&fences != 0:
			return i + 1
		}
	}
	return 0
}

const fences = isa.Ordered | isa.Calls | isa.Branches | isa.Delayed

func (n *node) isFence() bool {
	return n.traits&fences != 0 || n.flags&isa.InDelaySlot != 0
}

// describe makes n of the instructions from at to the end of their run.
func (s *Scheduler) describe(n *node, at int) {
	*n = node{start: int32(at), flags: s.insts[at].Flags}
	for {
		in := &s.insts[at]
		b := s.cpu.Behavior(in)
		var uses, defs isa.RegSet
		if in.Effects != 0 {
			effects := s.f.EffectsOf(in)
			uses, defs = effects.Uses, effects.Defs
		}
		for k, role := range &b.Roles {
			if role == 0 {
				continue
			}
			set := in.R[k].Set()
			uses |= set & -isa.RegSet(role/isa.Use&1)
			defs |= set & -isa.RegSet(role/isa.Def&1)
		}
		n.uses, n.defs = n.uses|uses&^n.defs, n.defs|defs
		n.reads, n.writes, n.traits, n.unit = n.reads|b.Reads, n.writes|b.Writes, n.traits|b.Traits, b.Unit
		if at++; in.Flags&isa.Glued == 0 || at == len(s.insts) {
			break
		}
		n.flags = (n.flags | s.insts[at].Flags) &^ (isa.Invariant | isa.Spill)
	}
	n.end = int32(at)
	// Stack that has been given back may be overwritten by a signal handler.
	if n.defs&s.timing.stack != 0 {
		n.flags |= isa.Volatile
		n.traits |= isa.Stores
	}
}

// schedule reorders the nodes, if that saves time.
func (s *Scheduler) schedule() {
	nodes := s.nodes
	if len(nodes) < minRegion {
		return
	}
	s.board.reset(s.timing)
	for i := range nodes {
		s.board.issue(&nodes[i])
	}
	before := s.board.cycles()
	if int(before) <= (len(nodes)+s.timing.width-1)/s.timing.width {
		return
	}
	if longestChain := s.findDependences(); before <= longestChain+1 {
		return
	}
	s.board.reset(s.timing)
	s.order = s.order[:0]
	for left := ^uint64(0) >> (maxRegion - len(nodes)); left != 0; {
		next := s.pick(left)
		s.board.issue(&nodes[next])
		s.order, left = append(s.order, uint8(next)), left&^(1<<next)
	}
	if s.board.cycles() >= before {
		return
	}
	s.moved = s.moved[:0]
	for _, i := range s.order {
		s.moved = append(s.moved, s.insts[nodes[i].start:nodes[i].end]...)
	}
	copy(s.insts[nodes[0].start:], s.moved)
}

// pick returns the node that can start soonest; of several, the one that most others wait for.
func (s *Scheduler) pick(left uint64) (best int) {
	best, soonest, now := -1, int32(-1), s.board.next()
	for rest := left; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		n := &s.nodes[i]
		if n.after&left != 0 || soonest == now && n.height <= s.nodes[best].height {
			continue
		}
		if start, _ := s.board.start(n); best < 0 || start < soonest || start == soonest && n.height > s.nodes[best].height {
			best, soonest = i, start
		}
	}
	return best
}

// findDependences returns the greatest height.
func (s *Scheduler) findDependences() (longestChain int32) {
	nodes := s.nodes
	for k := len(nodes) - 1; k > 0; k-- {
		later := &nodes[k]
		fence, memory := later.isFence(), later.traits&(isa.Loads|isa.Stores) != 0
		for i := range k {
			earlier := &nodes[i]
			switch {
			case earlier.defs&later.uses != 0 || earlier.writes&later.reads != 0:
				earlier.height = max(earlier.height, later.height+int32(s.timing.unit(earlier).latency))
			case fence, (earlier.uses|earlier.defs)&later.defs != 0, (earlier.reads|earlier.writes)&later.writes != 0,
				memory && earlier.traits&(isa.Loads|isa.Stores) != 0 && s.conflict(earlier, later):
				earlier.height = max(earlier.height, later.height)
			default:
				continue
			}
			later.after |= 1 << i
			longestChain = max(longestChain, earlier.height)
		}
	}
	return longestChain
}

// conflict reports whether two accesses to memory must keep their order.
func (s *Scheduler) conflict(a, b *node) bool {
	either := a.flags | b.flags
	switch {
	case a.flags&b.flags&isa.Volatile != 0:
		return true
	case (a.traits|b.traits)&isa.Stores == 0:
		return false
	case either&isa.Volatile != 0 || a.end > a.start+1 || b.end > b.start+1:
		return true
	case either&isa.Invariant != 0:
		return false
	}
	x, y := &s.insts[a.start], &s.insts[b.start]
	xBase, xSize := s.timing.access(x)
	yBase, ySize := s.timing.access(y)
	if xBase != 0 && xBase == yBase {
		// If the base changes in between, that keeps the two in order anyway.
		return x.Imm < y.Imm+ySize && y.Imm < x.Imm+xSize
	}
	other := b
	if b.flags&isa.Spill != 0 {
		other = a
	}
	return (a.flags^b.flags)&isa.Spill == 0 || (a.uses|b.uses)&s.timing.stack == 0 || other.uses&s.timing.frame != 0
}

// Cycles estimates how long instructions of f take in the order given, if every
// access hits the cache and no branch is taken.
func (s *Scheduler) Cycles(f *isa.Func, insts []isa.Inst) int {
	s.f, s.insts = f, insts
	s.board.reset(s.timing)
	busCycles := 0
	var n node
	for i := range insts {
		if insts[i].Op < isa.FirstOp {
			continue
		}
		s.insts = insts[i : i+1]
		if s.describe(&n, 0); s.timing.wordCycles == 0 {
			s.board.issue(&n)
			continue
		}
		const wordSize = 2
		s.code, _, _ = s.cpu.Encode(s.code[:0], &insts[i])
		accesses := bits.OnesCount16(uint16(n.traits & (isa.Loads | isa.Stores | isa.Calls)))
		busCycles += s.timing.wordCycles * (len(s.code) + accesses*s.cpu.PointerSize) / wordSize
	}
	return busCycles + int(s.board.cycles())
}
