package sched

// This file describes pipelines that leave their timing to the compiler.

import "github.com/cmodelgen/cmodel/isa"

// exposed is a pipeline that software can see: branches have a delay slot, and
// some results must not be used at once.
type exposed struct {
	cpu *isa.CPU
	nop isa.Inst
	// link is the register that a call writes, ahead of its slot.
	link  isa.Reg
	stack isa.Reg
	// scratch is the register that a long, position-independent branch changes.
	scratch isa.Reg
	// kept are the registers that count as live everywhere.
	kept isa.RegSet
	// hazards is indexed by the unit of the instruction that starts one.
	hazards []hazard
	// interlocked says that a hazard costs time, but does no harm.
	interlocked bool
	// merges reports whether an instruction fills part of a register, and can
	// take the rest from another such while that is still under way.
	merges func(op isa.Op) bool
	// disjoint reports whether two accesses cannot touch the same memory.
	disjoint func(a, b *isa.Inst) bool
	// destination returns where a decoded branch or call leads, if it says so.
	destination func(in *isa.Inst, address uint64) (uint64, bool)
	// lacks reports whether only a later processor has an instruction.
	lacks func(op isa.Op) bool
}

// hazard says what the gap instructions behind one must not do.
type hazard struct {
	gap int
	// result forbids reading the registers that it writes.
	result        bool
	reads, writes isa.State
}

// maxGap bounds a hazard's gap: a branch and its slot outlast any.
const maxGap = 2

// footprint is what one instruction, or a run of them, reads and writes.
type footprint struct {
	uses, defs    isa.RegSet
	traits        isa.Traits
	reads, writes isa.State
	merges        bool
	hazard        hazard
}

// unknownCode may do anything.
var unknownCode = footprint{uses: ^isa.RegSet(0), reads: ^isa.State(0), writes: ^isa.State(0)}

// footprintOf leaves out what a callee does, since that comes after the slot.
func (p *exposed) footprintOf(in *isa.Inst) footprint {
	behavior := p.cpu.Behavior(in)
	f := footprint{traits: behavior.Traits, reads: behavior.Reads, writes: behavior.Writes, merges: p.merges(in.Op)}
	for i, role := range behavior.Roles {
		if role&isa.Use != 0 {
			f.uses |= in.R[i].Set()
		}
		if role&isa.Def != 0 {
			f.defs |= in.R[i].Set()
		}
	}
	if f.traits&isa.Calls != 0 {
		f.defs, f.traits = f.defs|p.link.Set(), f.traits&^(isa.Loads|isa.Stores)
	}
	if int(behavior.Unit) < len(p.hazards) {
		f.hazard = p.hazards[behavior.Unit]
	}
	return f
}

// upsets reports whether next must not stand in the gap behind f.
func (f *footprint) upsets(next *footprint) bool {
	h, uses := &f.hazard, next.uses
	if f.merges && next.merges {
		uses &^= next.defs
	}
	return h.gap > 0 && (h.result && f.defs&uses != 0 || h.reads&next.reads != 0 || h.writes&next.writes != 0)
}
