package h8300

// This file follows what the registers hold, so that a constant is not made
// twice, nor a spilled value loaded twice.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	h8 "github.com/cmodelgen/cmodel/isa/h8300"
)

// holding is what is known of a register.
type holding struct {
	// value is right in the known parts.
	value uint32
	known parts
	// slot, if not zero, is a spill slot that equals the whole register.
	slot isa.Target
}

type holdings [h8.SP + 1]holding

var partBits = [whole + 1]uint32{0, 0xff, 0xff00, 0xffff, 0xffff0000, 0xffff00ff, 0xffffff00, 0xffffffff}

// has reports whether some parts of the register are those of x.
func (h *holding) has(x int64, p parts) bool {
	return h.known&p == p && (h.value^uint32(x))&partBits[p] == 0
}

func (h *holding) set(x int64, p parts) {
	*h = holding{value: h.value&^partBits[p] | uint32(x)&partBits[p], known: h.known | p}
}

// holder returns a register whose low part is x, or zero.
func (hs *holdings) holder(x int64, size uint8) isa.Reg {
	for r := h8.ER0; r < h8.SP; r++ {
		if hs[r].has(x, lowParts(size)) {
			return r
		}
	}
	return 0
}

// follow applies the effect of in.
func (b *Backend) follow(hs *holdings, in *isa.Inst) {
	h := &hs[in.R[0]]
	switch source := h8.Get(in, 1); {
	case in.Op == isa.Copy:
		*h = hs[in.R[1]]
	case in.Op == mach.Constant:
		h.set(in.Imm, lowParts(in.Cond))
	case in.Op == addConstant && in.Cond == h8.L && h.known == whole:
		h.set(int64(h.value)+in.Imm, whole)
	case in.Op == h8.CLEAR, in.Op == h8.EXTU, in.Op == h8.SUB && overwrites(in):
		h.set(0, written(in)&partsOf(in, 0))
	case in.Op == h8.MERGE && source.Mode == h8.Immediate && h8.ModeOf(in, 0) == h8.Direct:
		h.set(source.Value, partsOf(in, 0))
	case in.Flags&isa.Spill != 0 && source.Mode == h8.Direct:
		for r := range hs {
			if hs[r].slot == in.Target {
				hs[r].slot = 0
			}
		}
		hs[source.Reg].slot = in.Target
	case in.Flags&isa.Spill != 0 && in.Cond == h8.L:
		*h = holding{slot: in.Target}
	default:
		for i, role := range b.machine.Behavior(in).Roles {
			if changed := &hs[in.R[i]]; role&isa.Def != 0 && in.Op < mach.Undefined && i == 0 {
				*changed = holding{value: changed.value, known: changed.known &^ partsOf(in, 0)}
			} else if role&isa.Def != 0 {
				*changed = holding{}
			}
		}
		for r := range b.Out.EffectsOf(in).Defs.All {
			hs[r] = holding{}
		}
	}
}

// reuse lets in take from the registers what they already hold. It must not be
// needed for the flags, unless it is a comparison.
func (b *Backend) reuse(hs *holdings, in *isa.Inst) {
	r, source := in.R[0], h8.Get(in, 1)
	switch {
	case in.Op == mach.Constant:
		b.reuseConstant(hs, in)
	case in.Op == h8.EXTU && hs[r].has(0, written(in)), in.Op == h8.CLEAR && hs[r].has(0, partsOf(in, 0)):
		in.Op = isa.Deleted
	case in.Flags&isa.Spill != 0 && source.Mode.IsMemory():
		for other := h8.ER0; other < h8.SP; other++ {
			if hs[other].slot == source.Target && (other == r || in.Op != isa.Copy) {
				*in = mach.Copy(r, other, 0)
			}
		}
	case in.Op == addConstant && stepCount(ir.SignExtend(in.Imm, widthOf(in.Cond)), wordBytes) > 1:
		if other := hs.holder(in.Imm, in.Cond); other != 0 {
			*in = h8.New(h8.ADD, in.Cond, h8.Reg(other), h8.Reg(r))
		}
	case (in.Op == h8.ADD || in.Op == h8.SUB || in.Op == h8.CMP || h8.IsLogic(in.Op)) &&
		source.Mode == h8.Immediate && source.Target == 0 && in.Cond > h8.B:
		if other := hs.holder(source.Value, in.Cond); other != 0 {
			h8.Set(in, 1, h8.Reg(other))
		}
	}
	if in.Op == isa.Copy && in.R[0] == in.R[1] {
		in.Op = isa.Deleted
	}
}

func (b *Backend) reuseConstant(hs *holdings, in *isa.Inst) {
	r, x, all := in.R[0], in.Imm, lowParts(in.Cond)
	switch other := hs.holder(x, in.Cond); {
	case hs[r].has(x, all):
		in.Op = isa.Deleted
	case in.Cond == h8.B || x == 0:
	case hs[r].has(x, all&^lowByte):
		*in = h8.New(h8.MERGE, h8.B, h8.Imm(int64(int8(x))), h8.Reg(r))
	case other != 0:
		*in = mach.Copy(r, other, 0)
	case hs[r].known == whole && stepCount(int64(int32(uint32(x)-hs[r].value)), wordBytes) == 1:
		*in = pseudo(addConstant, h8.L, r, int64(int32(uint32(x)-hs[r].value)))
	case in.Cond == h8.L && x&^0xff != 0 && hs[r].has(x, highWord):
		*in = h8.New(h8.MERGE, h8.W, h8.Imm(int64(int16(x))), h8.Reg(r))
	}
}
