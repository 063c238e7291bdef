package mips

// This file describes to a debugger the frame of a function that has no unwind table.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/mips"
)

// frameReader finds unwind rows in scheduled code. Rows that were there beforehand would keep work out of delay slots.
type frameReader struct {
	*Backend
	// The top of the frame is depth above base.
	base  isa.Reg
	depth int64
	// unsaved has the offsets of the words that the prologue has yet to store.
	unsaved map[isa.Reg]int64
	insts   []isa.Inst
}

// DescribeFrame adds rows for a debugger to a function that has no unwind table.
func (b *Backend) DescribeFrame() {
	if b.Out.Unwind {
		return
	}
	b.Out.WantUnwind(false)
	r := frameReader{Backend: b, base: mips.SP, unsaved: map[isa.Reg]int64{}}
	for reg, offset := range b.frame.saves {
		r.unsaved[reg] = offset
	}
	for i := 0; i < len(b.Out.Blocks) && b.frame.total > 0; i++ {
		b.Out.Blocks[i].Insts = r.describe(b.Out.Blocks[i].Insts)
	}
}

func (r *frameReader) describe(insts []isa.Inst) []isa.Inst {
	r.insts = make([]isa.Inst, 0, len(insts)+1)
	var branch isa.Traits
	for i := range insts {
		in := &insts[i]
		if in.Op == isa.Deleted {
			continue
		}
		_, defs, behavior := r.Out.Touches(in)
		// A debugger sees a caller as standing in the delay slot, which has run.
		if branch&isa.Calls != 0 {
			r.follow(in, defs, behavior.Traits)
		}
		if r.insts = append(r.insts, *in); branch&isa.Calls == 0 {
			r.follow(in, defs, behavior.Traits)
		}
		if branch&isa.Leaves != 0 && r.Out.Frame.Dynamic {
			r.define(mips.FP, r.frame.total)
		} else if branch&isa.Leaves != 0 {
			r.define(mips.SP, r.frame.total)
		}
		if branch = 0; behavior.Traits&isa.Delayed != 0 {
			branch = behavior.Traits
		}
	}
	return r.insts
}

func (r *frameReader) follow(in *isa.Inst, defs isa.RegSet, traits isa.Traits) {
	fr := &r.frame
	switch offset, isUnsaved := r.unsaved[in.R[0]]; {
	case traits&isa.Calls != 0:
	case isUnsaved && traits&isa.Stores != 0 && in.Flags&isa.Spill != 0:
		delete(r.unsaved, in.R[0])
		if floatRegs.Has(in.R[0]) {
			r.row(isa.SavedAt, mips.OddHalf(in.R[0]), offset+wordSize*int64(r.halfAt(ir.F64, 1)))
			offset += wordSize * int64(r.halfAt(ir.F64, 0))
		}
		r.row(isa.SavedAt, in.R[0], offset)
	case r.Out.Frame.Dynamic && defs.Has(mips.FP) && r.base == mips.SP:
		r.define(mips.FP, fr.total)
	case r.Out.Frame.Dynamic && defs.Has(mips.FP):
		r.define(mips.SP, fr.total-fr.late)
	case r.base != mips.SP || !defs.Has(mips.SP):
	case in.Op == mips.ADDIU:
		r.define(mips.SP, r.depth-in.Imm)
	case r.depth == fr.total:
		r.define(mips.SP, fr.total-fr.late)
	default:
		r.define(mips.SP, fr.total)
	}
}

func (r *frameReader) define(base isa.Reg, depth int64) {
	if base != r.base || depth != r.depth {
		r.base, r.depth = base, depth
		r.row(isa.DefineCFA, base, depth)
	}
}

func (r *frameReader) row(op isa.Op, reg isa.Reg, offset int64) {
	r.insts = append(r.insts, isa.Inst{Op: op, R: [4]isa.Reg{reg}, Imm: offset})
}
