package mips

// This file builds the stack frame. From high addresses to low it holds the
// saved registers, the slots, what alloca takes, and the arguments of calls.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/mips"
)

// frame describes the stack frame; offsets count from the stack pointer.
type frame struct {
	saved isa.RegSet
	total int64
	// late is how far the stack pointer moves after the registers are saved,
	// where an offset would not reach them from the bottom of the frame.
	late int64
}

func (b *Backend) stack(v ir.Value, in *ir.Inst) {
	switch {
	case in.Op == ir.Alloca:
		b.alloca(v, in)
	case in.Op == ir.StackSave:
		b.Emit(inst(mips.MOVE, b.Def(v), mips.SP))
	case in.Op == ir.StackRestore:
		b.Emit(inst(mips.MOVE, mips.SP, b.Reg(in.A)))
	case in.A != 0:
		// Frames form no chain, so those of callers cannot be found.
		b.Emit(inst(mips.MOVE, b.Def(v), mips.Zero))
	case in.Op == ir.FrameAddress:
		b.Emit(inst(mips.MOVE, b.Def(v), mips.FP))
		b.Out.Frame.Linked = true
	default:
		if b.returnAddress == 0 {
			b.returnAddress = b.word()
		}
		b.Copy(b.Def(v), b.returnAddress, ir.I32)
	}
}

func (b *Backend) alloca(v ir.Value, in *ir.Inst) {
	align, size := int64(max(in.Align(), stackAlign)), b.word()
	roundUp := func(dst, src isa.Reg, padding, align int64) {
		b.Emit(inst(mips.ADDU, dst, src, b.Int(ir.I32, padding)))
		b.Emit(inst(mips.AND, dst, dst, b.Int(ir.I32, -align)))
	}
	roundUp(size, b.Reg(in.A), align-1, stackAlign)
	b.Emit(inst(mips.SUBU, mips.SP, mips.SP, size))
	b.Emit(inst(mach.AboveOutgoing, b.Def(v)))
	if align > stackAlign {
		roundUp(b.Def(v), b.Def(v), align-1, align)
	}
}

func (b *Backend) reserveFramePointer() {
	// With no chain of frames to keep, a request for a frame pointer gains nothing.
	if fr := &b.Out.Frame; fr.Linked || fr.Dynamic {
		fr.Linked = true
		b.Out.Reserved |= mips.FP.Set()
	}
}

// changesReturnAddress reports whether the function calls, if only to find an address.
func (b *Backend) changesReturnAddress() bool {
	return b.Out.HasCalls || b.Out.Written.Has(mips.RA) || b.moves && slices.ContainsFunc(b.Out.Blocks, func(block isa.Block) bool {
		return slices.ContainsFunc(block.Insts, func(in isa.Inst) bool {
			return (in.Op == mach.Address || mips.IsAccess(in.Op) && in.Target != 0) && in.Target.Kind() != isa.SlotTarget
		})
	})
}

func (b *Backend) layOutFrame() {
	f, fr := b.Out, &b.frame
	fr.saved = f.Written & calleeSaved
	if b.changesReturnAddress() {
		fr.saved |= mips.RA.Set()
	}
	if b.Out.Frame.Linked {
		fr.saved |= mips.FP.Set()
	}
	saves := int64(wordSize * (fr.saved.Len() + (fr.saved & floatRegs).Len()))
	f.Frame.AllocaAt = ir.AlignUp(f.Outgoing, stackAlign)
	start := f.Outgoing
	if b.Out.Frame.Dynamic {
		start = f.Frame.AllocaAt
	}
	fr.total = ir.AlignUp(f.LayOutSlots(start)+saves, stackAlign)
	if !mips.IsSigned16(fr.total) {
		fr.late = fr.total - ir.AlignUp(saves, stackAlign)
	}
	if b.F.Attrs&ir.Interrupt != 0 {
		b.layOutHandler()
	}
}

// saves yields each saved register and its offset from the top of the frame: the
// doubles first, for their alignment, and then $ra, which a return needs soonest.
func (fr *frame) saves(yield func(r isa.Reg, offset int64) bool) {
	offset := int64(0)
	for r := mips.F30; fr.saved != 0 && r >= mips.S0; r-- {
		if !fr.saved.Has(r) {
			continue
		}
		if offset -= wordSize; floatRegs.Has(r) {
			offset -= wordSize
		}
		if !yield(r, offset) {
			return
		}
	}
}

// transfer stores or loads the saved registers.
func (b *Backend) transfer(ops *[3]isa.Op) {
	for r, offset := range b.frame.saves {
		access := immediate(ops[general], r, mips.SP, b.frame.total-b.frame.late+offset)
		if access.Flags = isa.Spill; floatRegs.Has(r) {
			access.Op = ops[double]
		}
		b.expandAccess(access)
	}
}

// describeSaves emits an unwind row for each word that is saved.
func (b *Backend) describeSaves(row isa.Op) {
	for r, offset := range b.frame.saves {
		if floatRegs.Has(r) {
			b.Out.Unwinds(row, mips.OddHalf(r), offset+wordSize*int64(b.halfAt(ir.F64, 1)))
			offset += wordSize * int64(b.halfAt(ir.F64, 0))
		}
		b.Out.Unwinds(row, r, offset)
	}
}

func (b *Backend) Prologue() {
	if b.handler.size != 0 {
		b.enterHandler()
	}
	fr := &b.frame
	b.moveStack(fr.late-fr.total, fr.total-fr.late)
	b.transfer(&storeOf)
	b.describeSaves(isa.SavedAt)
	b.moveStack(-fr.late, fr.total)
	if b.Out.Frame.Linked {
		b.Out.Emit(inst(mips.MOVE, mips.FP, mips.SP))
	}
	if b.Out.Frame.Dynamic {
		b.Out.Unwinds(isa.DefineCFA, mips.FP, fr.total)
	}
}

func (b *Backend) Epilogue() {
	fr := &b.frame
	if b.Out.Frame.Dynamic {
		b.AddOffset(mips.SP, mips.FP, fr.late)
		b.Out.Unwinds(isa.DefineCFA, mips.SP, fr.total-fr.late)
	} else {
		b.moveStack(fr.late, fr.total-fr.late)
	}
	b.transfer(&loadOf)
	b.moveStack(fr.total-fr.late, 0)
	b.describeSaves(isa.Restored)
}

// moveStack adds distance to the stack pointer, which then lies depth below the top of the frame.
func (b *Backend) moveStack(distance, depth int64) {
	if distance != 0 {
		b.AddOffset(mips.SP, mips.SP, distance)
		b.Out.Unwinds(isa.DefineCFA, mips.SP, depth)
	}
}
