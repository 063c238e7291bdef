package isel

// This file puts the chunks in order. On the way it resolves aliases, shares
// constants that a dominator has made, and hoists them out of loops. It can
// be eager: the allocator makes a constant again rather than spill it.

import (
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// register is what is known of a virtual register that holds a constant.
type register struct {
	// It was made in node, by entry inst of code, after so many calls.
	node, inst, calls int32
	made              bool
}

// rename makes r another name for to.
func (s *Selector) rename(r, to isa.Reg) {
	s.extendNames()
	s.names[r] = to
}

func (s *Selector) extendNames() {
	for r := len(s.names); r < int(isa.FirstVirtual)+len(s.Out.VRegs); r++ {
		s.names = append(s.names, isa.Reg(r))
	}
}

// shortenNames makes each name lead straight to its register.
func (s *Selector) shortenNames() {
	s.extendNames()
	names := s.names
	// Selection goes backwards, so an alias mostly leads to a later register.
	for r := len(names) - 1; r >= int(isa.FirstVirtual); r-- {
		for names[r] != names[names[r]] {
			names[r] = names[names[r]]
		}
	}
}

func (s *Selector) assemble() {
	s.shortenNames()
	s.regs = workspace.Zeroed(s.regs, len(s.Out.VRegs))
	const maxShared = 1 << 13 // stays in the cache
	s.shared = workspace.Zeroed(s.shared, min(1<<bits.Len(uint(len(s.Out.VRegs)/4)), maxShared))
	s.calls = 0
	code, names := s.code, s.names
	for b := range s.nodes {
		n := &s.nodes[b]
		insts, kept := s.Out.Room(int(n.size))[:n.size], 0
		for _, c := range slices.Backward(s.chunks[n.chunks.start:n.chunks.end]) {
			for i := c.start; i < c.end; i++ {
				in, given := &insts[kept], &code[i]
				*in = *given
				// The second step is for a constant that has since been shared.
				in.R[0], in.R[1] = names[names[given.R[0]]], names[names[given.R[1]]]
				in.R[2], in.R[3] = names[names[given.R[2]]], names[names[given.R[3]]]
				if in.Op == isa.Copy {
					s.widenCopy(in)
				}
				if in.Effects != 0 {
					s.calls++
				}
				if s.makesConstant(in.R[0]) && !s.placeConstant(int32(b), i, in) {
					continue
				}
				if s.Out.Trail != nil {
					in.Mark = s.markFor(b, c.pos)
				}
				kept++
			}
		}
		s.Out.Blocks[b].Insts, s.statement.line = insts[:kept], 0
	}
}

// makesConstant reports whether r is a constant that may be shared, and is met for the first time.
func (s *Selector) makesConstant(r isa.Reg) bool {
	if !r.IsVirtual() {
		return false
	}
	vreg := s.Out.VReg(r)
	return vreg.Remake != 0 && s.Optimize && vreg.Home == 0 && !s.regs[r-isa.FirstVirtual].made
}

// widenCopy makes a copy between virtual registers move all of its source, since
// the allocator takes the two to be equal.
func (s *Selector) widenCopy(in *isa.Inst) {
	class := mach.Class(in.Mode[0])
	if s.Out.Machine.Classes[class].Part && in.R[0].IsVirtual() && in.R[1].IsVirtual() {
		in.Mode[0] = uint8(min(class, s.Out.VReg(in.R[1]).Class))
	}
}

// placeConstant reports whether in, which is code[i], stays in node b.
func (s *Selector) placeConstant(b, i int32, in *isa.Inst) (stays bool) {
	r := in.R[0]
	cost, state := s.Out.VReg(r).Remake, &s.regs[r-isa.FirstVirtual]
	home := s.hoistTo(b, cost)
	// The table keeps only the latest constant of each hash, which loses little.
	const golden = 0x9e3779b97f4a7c15
	hash := (uint64(in.Imm)*golden>>32 + uint64(in.Target)) * golden >> 32
	bucket := &s.shared[hash&uint64(len(s.shared)-1)]
	if old := *bucket; old != 0 && s.sameConstant(old, in) {
		made := &s.regs[old-isa.FirstVirtual]
		if s.dominates(made.node, b) && (cost > 1 || made.calls == s.calls) {
			s.names[r] = old
			return false
		}
	}
	*bucket = r
	*state = register{node: home, inst: i, calls: s.calls, made: true}
	if home != b {
		insts := s.Out.Blocks[home].Insts
		if len(insts) == cap(insts) {
			insts = append(s.Out.Room(2*len(insts)+1), insts...)
		}
		s.Out.Blocks[home].Insts = slices.Insert(insts, s.Out.Machine.BranchStart(insts), *in)
	}
	return home == b
}

func (s *Selector) sameConstant(old isa.Reg, in *isa.Inst) bool {
	other := s.code[s.regs[old-isa.FirstVirtual].inst]
	other.R[0] = in.R[0]
	return other == *in && *s.Out.VReg(old) == *s.Out.VReg(in.R[0])
}

func (s *Selector) dominates(a, b int32) bool {
	return a == b || s.nodes[a].edgeTo == ir.NoBlock && s.Graph.Dominates(s.nodes[a].source, s.nodes[b].source)
}

// hoistTo returns the node where a constant that node b reads is best made. A
// cheap one is not worth a register that must survive calls.
func (s *Selector) hoistTo(b int32, cost uint8) int32 {
	best := b
	for loop := s.Graph.Nodes[s.nodes[b].source].Loop; loop != ir.NoBlock; loop = s.Graph.Nodes[loop].Outer {
		if s.blocks[loop].loopCalls && (cost == 1 || s.Out.ForSize) {
			break
		}
		// What follows an invoke's call does not run on the way to its pad.
		dominator := s.Graph.Nodes[loop].Dominator
		above := s.blocks[dominator].node
		if s.Out.Flow[above].Frequency < s.Out.Flow[best].Frequency && s.F.PadOf(dominator) == ir.NoBlock {
			best = above
		}
	}
	return best
}
