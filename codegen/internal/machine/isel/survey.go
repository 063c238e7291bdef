package isel

// This file gathers, in one walk, what selection asks about values and blocks.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
)

// block is what is known of one ir.Block.
type block struct {
	// node is its index in the machine function; route is where the block
	// being selected must go to reach it.
	node, route int32
	// inputs starts the list of what it passes to phis, counted from 1.
	inputs int32
	// next, firstInside and lastInside link the members of each loop.
	next, firstInside, lastInside ir.BlockID
	inflow                        float32
	// passes is a hash of what it passes to the block being surveyed. If it and
	// another pass the same constants to a block, repeats is that block.
	passes  uint32
	repeats ir.BlockID
	// landing is its LandingPad, if it has one.
	landing ir.Value
	// loopCalls says, for a header, that its loop holds a call.
	loopCalls, cold, hasPhis bool
}

type phiInput struct {
	phi, value ir.Value
	next       int32
}

func (s *Selector) survey() {
	s.values = workspace.Zeroed(s.values, len(s.F.Insts))
	s.blocks = workspace.Zeroed(s.blocks, len(s.F.Blocks))
	s.params = workspace.Zeroed(s.params, len(s.F.Signature.Params))
	s.inputs, s.exposesFrame = s.inputs[:0], false
	values := s.values
	count := func(v *ir.Value) { values[*v].uses++ }
	epoch := int32(0)
	for _, b := range s.Graph.Order {
		epoch++
		s.blocks[b].cold = s.F.Blocks[b].Unlikely
		for _, v := range s.F.Blocks[b].Insts {
			in := &s.F.Insts[v]
			values[v].block, values[v].epoch = b, epoch
			x, y, z := in.Direct()
			values[x].uses++
			values[y].uses++
			values[z].uses++
			if in.HasList() {
				s.F.Operands(in, count)
			}
			if in.HasSideEffect() {
				epoch++
			}
			switch in.Op {
			case ir.Load, ir.Store:
				values[in.A].addressUses++
			case ir.Param:
				s.params[in.A] = v
			case ir.Phi:
				s.notePhi(b, v, in)
			case ir.Call:
				s.noteCall(b, in)
			case ir.InlineAsm:
				s.Out.ReturnsTwice = s.Out.ReturnsTwice || in.Flags&ir.ReturnsTwice != 0
			case ir.Alloca, ir.StackRestore:
				s.Out.Frame.Dynamic = true
			case ir.FrameAddress:
				s.exposesFrame = true
			case ir.Unreachable:
				s.blocks[b].cold = true
			case ir.LandingPad:
				s.blocks[b].cold, s.blocks[b].landing = true, v
			case ir.Invoke:
				s.blocks[b].cold = s.blocks[b].cold || len(s.F.Blocks[b].Succs) == 1
			}
		}
		if s.blocks[b].hasPhis && s.Optimize {
			s.findRepeats(b)
		}
	}
	values[0].uses = 0
}

// findRepeats marks the predecessors of b that pass the same constants as another.
func (s *Selector) findRepeats(b ir.BlockID) {
	s.keys = s.keys[:0]
	for _, pred := range s.F.Blocks[b].Preds {
		from := &s.blocks[pred]
		if from.passes&hasConstant != 0 && len(s.F.Blocks[pred].Succs) > 1 {
			s.keys = append(s.keys, uint64(from.passes)<<32|uint64(pred))
		}
		from.passes = 0
	}
	slices.Sort(s.keys)
	for i := 1; i < len(s.keys); i++ {
		if s.keys[i]>>32 == s.keys[i-1]>>32 {
			s.blocks[uint32(s.keys[i])].repeats, s.blocks[uint32(s.keys[i-1])].repeats = b, b
		}
	}
}

// hasConstant is the one bit of block.passes that is no hash.
const hasConstant = 1

func (s *Selector) notePhi(b ir.BlockID, phi ir.Value, in *ir.Inst) {
	s.blocks[b].hasPhis = true
	for _, edge := range s.F.Edges(in) {
		s.values[edge.Value].feedsPhi = true
		from := &s.blocks[edge.From]
		s.inputs = append(s.inputs, phiInput{phi, edge.Value, from.inputs})
		from.inputs = int32(len(s.inputs))
		from.passes = from.passes*0x9e3779b1&^hasConstant + uint32(edge.Value)<<1 | from.passes&hasConstant
		if op := s.Inst(edge.Value).Op; op == ir.Const || op == ir.Addr {
			from.passes |= hasConstant
		}
	}
}

func (s *Selector) noteCall(b ir.BlockID, in *ir.Inst) {
	if in.Flags&ir.Cold != 0 {
		s.blocks[b].cold = true
	}
	if in.Flags&ir.ReturnsTwice != 0 {
		s.Out.ReturnsTwice = true
	}
	for loop := s.Graph.Nodes[b].Loop; loop != ir.NoBlock && !s.blocks[loop].loopCalls; loop = s.Graph.Nodes[loop].Outer {
		s.blocks[loop].loopCalls = true
	}
}
