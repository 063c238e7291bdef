package mips

// This file names symbols. Each reference stays one instruction until registers
// are known; then the code model spells it out.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/mips"
	"github.com/cmodelgen/cmodel/models"
)

// The costs of an address. One that the linker may move into the window counts
// as if it had, since that is where the hottest go. Position-independent code
// cannot count on that: whether it has a window depends on the start-up code.
const nearCost, farCost, movingCost = 1, 2, 4

// isNear reports whether one instruction reaches an address, once the linker is done.
func (b *Backend) isNear(target isa.Target, offset int64) bool {
	return b.Model.MayUseWindow(&b.Out.Func, isa.Inst{R: [4]isa.Reg{mips.V0}, Target: target, Imm: offset})
}

func (b *Backend) addressOf(target isa.Target, offset int64) (isa.Inst, uint8) {
	in := isa.Inst{Op: mach.Address, Target: target, Imm: offset}
	switch {
	case target.Kind() == isa.SlotTarget, !b.moves && b.isNear(target, offset):
		return in, nearCost
	case b.moves:
		return in, movingCost
	}
	return in, farCost
}

func (b *Backend) absorb(in *isa.Inst, r isa.Reg, def *isa.Inst) bool {
	direct := !b.moves || def.Target.Kind() == isa.SlotTarget || def.Op == mach.Address && b.isNear(def.Target, def.Imm+in.Imm)
	return mips.IsAccess(in.Op) && direct && mach.AbsorbBase(in, r, def, mips.Zero)
}

// refer keeps each part of a volatile access in order, as the two halves of a double must be.
func (b *Backend) refer(kind models.Kind, ref isa.Inst) {
	start := len(b.Out.Emitted)
	ref.Imm = int64(int32(ref.Imm))
	b.Refer(kind, ref)
	for i := start; i < len(b.Out.Emitted); i++ {
		b.Out.Emitted[i].Flags |= ref.Flags & isa.Volatile
	}
}

// expandAccess gives a base to a load or store that names a slot or a symbol,
// and takes that of a double apart if it must.
func (b *Backend) expandAccess(in isa.Inst) {
	f, isDouble := b.Out, in.Op == mips.LDC1 || in.Op == mips.SDC1
	inHalves := isDouble && (!b.mips32 || in.Cond == wordAligned)
	switch {
	case in.Target == 0:
	case in.Target.Kind() == isa.SlotTarget:
		in.R[1], in.Imm = b.Out.SlotAddress(in.Target, in.Imm)
	case !isDouble && !b.moves || (!isDouble || inHalves != b.mips32) && b.Fits(models.Access, in):
		b.refer(models.Access, in)
		return
	default:
		b.refer(models.Address, isa.Inst{R: [4]isa.Reg{mips.AT}, Target: in.Target, Imm: in.Imm})
		if in.R[1] != mips.Zero {
			f.Emit(inst(mips.ADDU, mips.AT, mips.AT, in.R[1]))
		}
		in.R[1], in.Imm = mips.AT, 0
	}
	if in.Target = 0; !mips.IsSigned16(in.Imm) || inHalves && !mips.IsSigned16(in.Imm+wordSize) {
		// What stays in the access is positive and small, with room for a second word.
		low := in.Imm & 0x7fff &^ wordSize
		if !inHalves {
			low = int64(int16(in.Imm))
		}
		b.AddOffset(mips.AT, in.R[1], in.Imm-low)
		in.R[1], in.Imm = mips.AT, low
	}
	if inHalves {
		first, second := mips.Halves(b.machine.CPU, in)
		f.Emit(first)
		in = second
	}
	f.Emit(in)
}

// AddOffset emits dst = base + offset.
func (b *Backend) AddOffset(dst, base isa.Reg, offset int64) {
	switch {
	case offset == 0:
		b.Out.Emit(inst(mips.MOVE, dst, base))
	case mips.IsSigned16(offset):
		b.Out.Emit(immediate(mips.ADDIU, dst, base, offset))
	default:
		b.moveConstant(mips.AT, int32(offset))
		b.Out.Emit(inst(mips.ADDU, dst, base, mips.AT))
	}
}
