package isel

// This file makes the machine blocks: dominators first, each loop in one piece,
// with an estimate of how often each runs.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// node is one machine block: the code of source, or else of its edge to edgeTo.
type node struct {
	source, edgeTo ir.BlockID
	chunks         chunk
	size           int32
}

// The guesses behind block frequencies.
const (
	tripsPerLoop = 8
	coldShare    = 1.0 / 256
	equalShare   = 0.6
	maxFrequency = 1 << 20
)

func (s *Selector) orderBlocks() {
	// The entry is in no loop, so its links can hold the outermost level.
	for _, b := range s.Graph.Order[1:] {
		loop := &s.blocks[s.enclosing(b)]
		if loop.firstInside == 0 {
			loop.firstInside = b
		} else {
			s.blocks[loop.lastInside].next = b
		}
		loop.lastInside = b
	}
	s.blocks[0].inflow = 1
	for b := ir.BlockID(0); ; {
		s.addBlock(b)
		if b = s.following(b); b == 0 {
			break
		}
	}
	for b := range s.nodes {
		s.connect(int32(b))
	}
}

// enclosing returns the header of the loop around b, or the entry.
func (s *Selector) enclosing(b ir.BlockID) ir.BlockID {
	loop := s.Graph.Nodes[b].Loop
	if loop == b {
		loop = s.Graph.Nodes[b].Outer
	}
	if loop == ir.NoBlock {
		return 0
	}
	return loop
}

func (s *Selector) following(b ir.BlockID) ir.BlockID {
	if inside := s.blocks[b].firstInside; inside != 0 {
		return inside
	}
	for b != 0 && s.blocks[b].next == 0 {
		b = s.enclosing(b)
	}
	return s.blocks[b].next
}

func (s *Selector) addBlock(b ir.BlockID) {
	frequency := s.blocks[b].inflow
	if b != 0 {
		frequency = min(frequency, s.Out.Flow[s.blocks[s.enclosing(b)].node].Frequency)
	}
	if s.Graph.Nodes[b].Loop == b {
		frequency = min(frequency*tripsPerLoop, maxFrequency)
	}
	s.blocks[b].node = int32(len(s.nodes))
	s.addNode(b, ir.NoBlock, frequency)
	s.Out.Blocks[s.blocks[b].node].Symbol = s.F.Blocks[b].Symbol

	var total float32
	for _, succ := range s.F.Blocks[b].Succs {
		total += s.likelihood(b, succ)
	}
	for _, succ := range s.F.Blocks[b].Succs {
		share := frequency * s.likelihood(b, succ) / total
		s.blocks[succ].inflow += share
		if s.needsEdgeBlock(b, succ) {
			s.addNode(b, succ, share)
		}
	}
}

func (s *Selector) addNode(source, edgeTo ir.BlockID, frequency float32) {
	s.nodes = append(s.nodes, node{source: source, edgeTo: edgeTo})
	index := s.Out.NewBlock(frequency)
	facts, flow := &s.Graph.Nodes[source], &s.Out.Flow[index]
	s.Out.Blocks[index].LoopDepth = facts.Depth
	if facts.Loop != ir.NoBlock {
		flow.Loop = s.blocks[facts.Loop].node
	}
	if edgeTo == ir.NoBlock && facts.Outer != ir.NoBlock {
		flow.Outer = s.blocks[facts.Outer].node
	}
}

func (s *Selector) likelihood(from, to ir.BlockID) float32 {
	switch {
	case s.blocks[to].cold:
		return coldShare
	case s.leavesLoop(from, to):
		return 1.0 / (tripsPerLoop - 1)
	case s.needsEquality(from, to):
		return equalShare
	}
	return 1
}

// needsEquality reports whether from branches to to only if two integers are equal.
func (s *Selector) needsEquality(from, to ir.BlockID) bool {
	branch := s.Inst(s.F.Terminator(from))
	if branch.Op != ir.Branch {
		return false
	}
	test := s.Inst(branch.A)
	// The bits of a mask are as often clear as set.
	return test.Op == ir.ICmp && ir.Cond(test.Aux).IsEquality() && s.Inst(test.A).Op != ir.And &&
		s.F.Blocks[from].Succs[test.Aux-uint8(ir.EQ)] == to
}

func (s *Selector) leavesLoop(from, to ir.BlockID) bool {
	loop := s.Graph.Nodes[from].Loop
	return loop != ir.NoBlock && s.Graph.Nodes[to].Loop != loop && !s.Graph.InLoop(loop, to)
}

// needsEdgeBlock reports whether the phis of to get their inputs in a block of
// their own. Ahead of the branch they save a jump, but run on its other paths
// too, where a loop's old values are still live. Equal blocks end up as one.
func (s *Selector) needsEdgeBlock(from, to ir.BlockID) bool {
	succs := s.F.Blocks[from].Succs
	if !s.blocks[to].hasPhis || len(succs) == 1 {
		return false
	}
	switch s.F.Insts[s.F.Terminator(from)].Op {
	case ir.IndirectJump, ir.Invoke:
		return false
	case ir.TableJump:
		return true
	}
	if s.Graph.Dominates(to, from) {
		return s.Graph.InLoop(to, succs[0]^succs[1]^to)
	}
	return s.blocks[from].repeats == to || s.leavesLoop(from, to)
}

// routeEdges makes the labels of node b's successors those of its edge blocks.
func (s *Selector) routeEdges(b int32) {
	for _, succ := range s.F.Blocks[s.nodes[b].source].Succs {
		s.blocks[succ].route = s.blocks[succ].node
	}
	for b++; int(b) < len(s.nodes) && s.nodes[b].edgeTo != ir.NoBlock; b++ {
		s.blocks[s.nodes[b].edgeTo].route = b
	}
	s.current = s.nodes[b-1].source
}

func (s *Selector) connect(b int32) {
	if to := s.nodes[b].edgeTo; to != ir.NoBlock {
		s.Out.AddEdge(b, s.blocks[to].node)
		return
	}
	s.routeEdges(b)
	for _, succ := range s.F.Blocks[s.current].Succs {
		s.Out.AddEdge(b, s.blocks[succ].route)
	}
}

// Succ returns the label that leads to the i'th successor of the current block.
func (s *Selector) Succ(i int) isa.Target { return s.label(s.F.Blocks[s.current].Succs[i]) }

func (s *Selector) label(b ir.BlockID) isa.Target { return isa.LabelTarget.At(int(s.blocks[b].route)) }

// Table returns the jump table of the TableJump in.
func (s *Selector) Table(in *ir.Inst) isa.Target {
	cases := s.F.Cases(in)
	labels := make([]isa.Target, len(cases))
	for i, c := range cases {
		labels[i] = s.label(c.To)
	}
	s.Out.Tables = append(s.Out.Tables, isa.Table{Labels: labels})
	return isa.TableTarget.At(len(s.Out.Tables) - 1)
}

// InLoop reports whether the current block lies in a loop.
func (s *Selector) InLoop() bool { return s.Graph.Nodes[s.current].Loop != ir.NoBlock }

// IsNonZero reports whether the integer v cannot be zero in the current block.
func (s *Selector) IsNonZero(v ir.Value) bool { return s.F.IsNonZero(v, s.Graph, s.current) }

// passPhiInputs moves what from passes to the phis of to, or with NoBlock to
// all that still wait, into their carriers. A block's inputs are listed by
// successor, latest first, and edge blocks take theirs out of the list.
func (s *Selector) passPhiInputs(from, to ir.BlockID) {
	link := &s.blocks[from].inputs
	for *link != 0 {
		input := &s.inputs[*link-1]
		if to != ir.NoBlock && s.values[input.phi].block != to {
			link = &input.next
			continue
		}
		s.MoveTo(s.carrier(input.phi), input.value)
		if *link = input.next; to != ir.NoBlock && *link != 0 && s.values[s.inputs[*link-1].phi].block != to {
			return
		}
	}
}

func (s *Selector) carrier(phi ir.Value) isa.Reg {
	state := &s.values[phi]
	if state.carrier == 0 {
		state.carrier = s.Temp(s.F.Insts[phi].Type)
		s.Out.VReg(state.carrier).Phi = true
	}
	return state.carrier
}
