package h8300

// This file builds the stack frame. From high addresses to low it holds the
// return address, the saved registers, the slots, what alloca takes, and the
// arguments of calls. A frame pointer is saved first, and points at its old value.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	h8 "github.com/cmodelgen/cmodel/isa/h8300"
)

type frame struct {
	// saved has the registers to push, but for a frame pointer.
	saved isa.RegSet
	// locals is the distance from the stack pointer to the saved registers.
	locals int64
}

func (fr *frame) savedBytes() int64 { return int64(fr.saved.Len()) * wordBytes }

func (b *Backend) stack(v ir.Value, in *ir.Inst) {
	switch {
	case in.Op == ir.Alloca:
		b.alloca(v, in)
	case in.Op == ir.StackSave:
		b.emit(h8.MOV, h8.L, h8.Reg(h8.SP), h8.Reg(b.Def(v)))
	case in.Op == ir.StackRestore:
		b.emit(h8.MOV, h8.L, h8.Reg(b.Reg(in.A)), h8.Reg(h8.SP))
	case in.Op == ir.ReturnAddress && in.A == 0:
		b.emit(h8.MOV, h8.L, inSlot(b.Incoming(-wordBytes, wordBytes), 0), h8.Reg(b.Def(v)))
	default:
		record := b.Def(v)
		b.emit(h8.MOV, h8.L, h8.Reg(h8.FP), h8.Reg(record))
		for range in.A {
			b.emit(h8.MOV, h8.L, h8.At(record, 0), h8.Reg(record))
		}
		if in.Op == ir.ReturnAddress {
			b.emit(h8.MOV, h8.L, h8.At(record, wordBytes), h8.Reg(record))
		}
		b.Out.Frame.Linked = true
	}
}

func (b *Backend) alloca(v ir.Value, in *ir.Inst) {
	align, size := int64(max(in.Align(), wordBytes)), b.copyOf(in.A)
	roundUp := func(r isa.Reg, padding, align int64) {
		b.Emit(pseudo(addConstant, h8.L, r, padding))
		b.logicWithConstant(h8.AND, h8.L, r, uint32(-align), ^uint32(0))
	}
	roundUp(size, align-1, wordBytes)
	b.emit(h8.SUB, h8.L, h8.Reg(size), h8.Reg(h8.SP))
	b.Emit(pseudo(mach.AboveOutgoing, h8.L, b.Def(v), 0))
	if align > wordBytes {
		roundUp(b.Def(v), align-1, align)
	}
}

func (b *Backend) reserveFramePointer() {
	b.Out.Frame.Linked = b.WantsFramePointer()
	if b.Out.Frame.Linked {
		b.Out.Reserved |= h8.FP.Set()
	}
}

// unsaved returns the registers that the function may change without saving them.
func (b *Backend) unsaved() isa.RegSet {
	if b.F.Attrs&ir.Interrupt != 0 {
		return 0
	}
	return callerSaved
}

func (b *Backend) layOutFrame() {
	f, fr := b.Out, &b.frame
	if b.F.Attrs&ir.Naked != 0 {
		f.Frame = mach.Frame{}
	} else {
		fr.saved = f.Written & generalRegs &^ b.unsaved() &^ f.Reserved
		if b.F.Attrs&ir.SaveAll != 0 && len(b.F.Signature.Results) > 0 {
			fr.saved = generalRegs &^ f.Reserved &^ isa.Regs(h8.ER0, h8.ER1)
		} else if b.F.Attrs&ir.SaveAll != 0 {
			fr.saved = generalRegs &^ f.Reserved
		}
		fr.locals = ir.AlignUp(f.LayOutSlots(f.Outgoing), wordBytes)
	}
	f.Frame.SP, f.Frame.FP = h8.SP, h8.FP
	f.Frame.AllocaAt, f.Frame.FPAt = f.Outgoing, fr.locals+fr.savedBytes()
	f.Frame.IncomingAt = f.Frame.FPAt + wordBytes
	if f.Frame.Linked {
		f.Frame.IncomingAt += wordBytes
	}
	f.Frame.Described = f.Frame.IncomingAt > wordBytes
}

// transfers returns the instructions that push the saved registers, or that pop
// them when read backwards.
func (b *Backend) transfers(push bool) []isa.Inst {
	insts, several := b.kept[:0], h8.LDM
	if push {
		several = h8.STM
	}
	for rest := b.frame.saved; rest != 0; {
		first, count := rest.First(), isa.Reg(1)
		// A run starts at a multiple of its length, rounded up to an even one.
		for n := isa.Reg(2); b.isH8S && rest.Has(first+n-1) && (first-h8.ER0)%(n+n%2) == 0 && n <= 4; n++ {
			count = n
		}
		if rest &^= isa.RegRange(first, first+count-1); count > 1 {
			insts = append(insts, h8.New(several, h8.L, h8.By(int(count)), h8.Reg(first)))
		} else {
			insts = append(insts, transfer(first, push))
		}
	}
	b.kept = insts
	return insts
}

func transfer(r isa.Reg, push bool) isa.Inst {
	if push {
		return h8.New(h8.MOV, h8.L, h8.Reg(r), h8.Operand{Mode: h8.PreDec, Reg: h8.SP})
	}
	return h8.New(h8.MOV, h8.L, h8.Operand{Mode: h8.PostInc, Reg: h8.SP}, h8.Reg(r))
}

// moved says that the stack pointer now lies depth below the call frame.
func (b *Backend) moved(depth int64) {
	if !b.Out.Frame.KeepsLink() {
		b.Out.Unwinds(isa.DefineCFA, h8.SP, depth)
	}
}

// transferredBy returns how many registers one of the transfers moves.
func transferredBy(in *isa.Inst) int64 {
	if in.Op == h8.MOV {
		return 1
	}
	return h8.Get(in, 1).Value
}

func (b *Backend) Prologue() {
	f, depth := b.Out, int64(wordBytes)
	if f.Frame.Linked {
		depth += wordBytes
		f.Emit(transfer(h8.FP, true))
		f.Unwinds(isa.DefineCFA, h8.SP, depth)
		f.Unwinds(isa.SavedAt, h8.FP, -depth)
		b.put(h8.MOV, h8.L, h8.Reg(h8.SP), h8.Reg(h8.FP))
	}
	if f.Frame.KeepsLink() {
		f.Unwinds(isa.DefineCFA, h8.FP, depth)
	}
	rest := b.frame.saved
	for _, in := range b.transfers(true) {
		f.Emit(in)
		for range transferredBy(&in) {
			depth += wordBytes
			f.Unwinds(isa.SavedAt, rest.First(), -depth)
			rest &^= rest.First().Set()
		}
		b.moved(depth)
	}
	b.moveStack(-b.frame.locals, depth)
}

// moveStack adds a distance to the stack pointer, which starts depth below the call frame.
func (b *Backend) moveStack(distance, depth int64) {
	f, start := b.Out, len(b.Out.Emitted)
	b.addOffset(h8.SP, h8.L, distance, false)
	if !f.Unwind || f.Frame.KeepsLink() || distance == 0 {
		return
	}
	// A short way takes several steps.
	steps := slices.Clone(f.Emitted[start:])
	f.Emitted = f.Emitted[:start]
	for i, in := range steps {
		f.Emit(in)
		if step := h8.Get(&in, 1).Value; i == len(steps)-1 {
			b.moved(depth - distance)
		} else if distance < 0 {
			distance, depth = distance+step, depth+step
			b.moved(depth)
		} else {
			distance, depth = distance-step, depth-step
			b.moved(depth)
		}
	}
}

func (b *Backend) Epilogue() {
	f, fr := b.Out, &b.frame
	depth := f.Frame.IncomingAt - fr.locals
	if f.Frame.Dynamic {
		// An interrupt would overwrite anything below the stack pointer.
		b.addOffset(h8.FP, h8.L, -fr.savedBytes(), false)
		f.Unwinds(isa.DefineCFA, h8.FP, depth)
		b.put(h8.MOV, h8.L, h8.Reg(h8.FP), h8.Reg(h8.SP))
	} else {
		b.moveStack(fr.locals, f.Frame.IncomingAt)
	}
	for _, in := range slices.Backward(b.transfers(false)) {
		f.Emit(in)
		depth -= wordBytes * transferredBy(&in)
		b.moved(depth)
	}
	if f.Frame.Linked {
		f.Emit(transfer(h8.FP, false))
		f.Unwinds(isa.DefineCFA, h8.SP, wordBytes)
		f.Unwinds(isa.Restored, h8.FP, 0)
	}
}
