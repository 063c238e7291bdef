package m68k

// This file builds the stack frame. From high addresses to low it holds the
// return address, the caller's frame pointer if it is linked, the saved
// registers, the slots, what alloca takes, and the arguments of calls.

import (
	"math"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	mc "github.com/cmodelgen/cmodel/isa/m68k"
)

type frame struct {
	saved isa.RegSet
	// locals and incoming are the bytes of slots and of parameters.
	locals, incoming int64
	// far, if not zero, is kept free for offsets that do not fit in 16 bits.
	far isa.Reg
	// blocks counts those that start with no argument on the stack.
	blocks int
}

// maxPending is the most bytes of spent arguments that stay on the stack.
const maxPending = 64

func (b *Backend) stack(v ir.Value, in *ir.Inst) {
	switch in.Op {
	case ir.Alloca:
		r := mc.Reg(b.DefIn(v, dataRegs))
		b.Emit(isa.Inst{Op: settleStack})
		b.Emit(move(mc.Reg(mc.SP), r))
		b.emit(mc.SUB, mc.L, b.source(in.A, anyRegs), r)
		b.emit(mc.AND, mc.L, mc.Imm(-int32(max(in.Align(), stackAlign))), r)
		b.Emit(isa.Inst{Op: moveStack, R: [4]isa.Reg{r.Reg}})
	case ir.StackSave:
		b.Emit(isa.Inst{Op: settleStack})
		b.Emit(move(mc.Reg(mc.SP), mc.Reg(b.Def(v))))
	case ir.StackRestore:
		b.Emit(isa.Inst{Op: moveStack, R: [4]isa.Reg{b.Reg(in.A)}})
	default:
		b.callerFrame(v, in)
	}
}

func (b *Backend) callerFrame(v ir.Value, in *ir.Inst) {
	if in.Op == ir.ReturnAddress && in.A == 0 {
		at := int64(-slotBytes)
		if b.F.Attrs&ir.Interrupt != 0 {
			at += 2 // The status register lies below it.
		}
		b.Emit(move(inSlot(b.Incoming(at, slotBytes), 0), mc.Reg(b.Def(v))))
		return
	}
	if in.A > 0 && b.F.Attrs&(ir.KeepFramePointer|ir.KeepFramePointerNonLeaf) == 0 {
		// The callers have no records to follow.
		b.Emit(constant(b.Def(v), 0, mc.L))
		return
	}
	record := b.DefIn(v, addressRegs)
	b.Emit(move(mc.Reg(mc.FP), mc.Reg(record)))
	for range in.A {
		b.Emit(move(mc.At(record, 0), mc.Reg(record)))
	}
	if in.Op == ir.ReturnAddress {
		b.Emit(move(mc.At(record, slotBytes), mc.Reg(record)))
	}
	b.Out.Frame.Linked = true
}

func (b *Backend) reserveRegisters() {
	fr := &b.frame
	b.ReserveFramePointer(mc.FP)
	// At worst every value is spilled.
	most := int64(len(b.Out.VRegs)+len(b.F.Signature.Params)) * slotBytes
	for _, slot := range b.Out.Slots {
		most += slot.Size + slot.Align
	}
	if b.mayBeFar(most) {
		fr.far = mc.A5
		for b.F.Reserved.Has(fr.far) {
			fr.far--
		}
		if fr.far < mc.A2 {
			b.Fail("a frame of over 32 KiB needs one of the reserved registers a2 to a5")
		}
		b.Out.Reserved |= fr.far.Set()
	}
	b.KeepFromAsm(b.Out.Reserved&^b.F.Reserved, "its stack frame")
}

// mayBeFar reports whether a frame with so many bytes of slots may outgrow a displacement.
func (b *Backend) mayBeFar(locals int64) bool {
	const records = 20 * slotBytes
	return locals+b.frame.incoming+b.Out.Outgoing+maxPending+records > math.MaxInt16
}

func (b *Backend) layOutFrame() {
	f, fr := b.Out, &b.frame
	fr.locals, fr.blocks = ir.AlignUp(f.LayOutSlots(0), stackAlign), len(f.Blocks)
	if fr.far != 0 && b.mayBeFar(fr.locals) {
		f.Written |= fr.far.Set()
	}
	b.spare = f.Written & anyRegs
	if fr.saved = b.spare; b.F.Attrs&ir.Interrupt == 0 {
		fr.saved &^= callerSaved
		b.spare |= callerSaved
	}
	if b.spare &^= f.Reserved; b.F.Attrs&ir.Naked != 0 {
		fr.saved, fr.locals = 0, 0
	}
	f.Frame.SP, f.Frame.FP, f.Frame.Described = mc.SP, mc.FP, fr.saved != 0 || f.Frame.Linked
	f.Frame.FPAt = fr.locals + int64(fr.savedBytes())
	f.Frame.IncomingAt = f.Frame.FPAt + int64(b.recordBytes())
}

func (fr *frame) savedBytes() int32 { return int32(fr.saved.Len()) * slotBytes }

// recordBytes is the distance from the saved registers to the first argument.
func (b *Backend) recordBytes() int32 {
	if b.Out.Frame.Linked {
		return 2 * slotBytes
	}
	return slotBytes
}

// locate returns the place of an operand in a slot, with so many bytes pushed below the slots.
func (b *Backend) locate(o mc.Operand, below int32) mc.Operand {
	base, offset := b.Out.SlotAddress(o.Target, int64(o.Value))
	if base == mc.SP {
		offset += int64(below)
	}
	return mc.At(base, int32(offset))
}

func (b *Backend) Prologue() {
	fr := &b.frame
	depth, locals := b.recordBytes(), int32(fr.locals)
	if b.Out.Frame.Linked {
		reserved := int32(0)
		if fr.saved == 0 && fitsWord(-locals) {
			reserved, locals = locals, 0
		}
		b.Out.Emit(mc.New(mc.LINK, mc.W, mc.Reg(mc.FP), mc.Imm(-reserved)))
		b.Out.Unwinds(isa.DefineCFA, mc.FP, int64(depth))
		b.Out.Unwinds(isa.SavedAt, mc.FP, int64(-depth))
	}
	b.depth = depth
	b.transferSaved(true)
	depth += fr.savedBytes()
	for r := range fr.saved.All {
		b.Out.Unwinds(isa.SavedAt, r, int64(-depth))
		depth -= slotBytes
	}
	if locals != 0 {
		b.put(shortSum(mc.SP, -locals))
	}
}

// transferSaved pushes or pops the saved registers. Two moves are as short as
// one MOVEM, and faster.
func (b *Backend) transferSaved(saving bool) {
	saved := b.frame.saved
	list, first := mc.Operand{Mode: mc.List, Value: int32(saved)}, saved.First()
	switch n := saved.Len(); {
	case n > 2 && saving:
		b.put(b.withEffects(mc.New(mc.MOVEM, mc.L, list, pushed), isa.Effects{Uses: saved}))
	case n > 2:
		b.put(b.withEffects(mc.New(mc.MOVEM, mc.L, popped, list), isa.Effects{Defs: saved}))
	case n > 0 && saving:
		if n == 2 {
			b.put(move(mc.Reg((saved &^ first.Set()).First()), pushed))
		}
		b.put(move(mc.Reg(first), pushed))
	default:
		for r := range saved.All {
			b.put(move(popped, mc.Reg(r)))
		}
	}
}

func (b *Backend) withEffects(in isa.Inst, effects isa.Effects) isa.Inst {
	in.Effects = b.Out.AddEffects(effects)
	return in
}

// Epilogue finds the slots gone already, unless the frame is linked.
func (b *Backend) Epilogue() {
	fr := &b.frame
	if b.Out.Frame.Linked && fr.saved != 0 {
		list := mc.Operand{Mode: mc.List, Value: int32(fr.saved)}
		b.put(b.withEffects(mc.New(mc.MOVEM, mc.L, mc.At(mc.FP, -fr.savedBytes()), list), isa.Effects{Defs: fr.saved}))
	} else {
		b.transferSaved(false)
	}
	for r := range fr.saved.All {
		b.Out.Unwinds(isa.Restored, r, 0)
	}
	if b.Out.Frame.Linked {
		b.Out.Emit(mc.New(mc.UNLK, 0, mc.Reg(mc.FP)))
		b.Out.Unwinds(isa.DefineCFA, mc.SP, slotBytes)
		b.Out.Unwinds(isa.Restored, mc.FP, 0)
	}
}
