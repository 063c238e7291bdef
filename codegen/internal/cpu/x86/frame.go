package x86

// This file builds the stack frame. From high addresses to low it holds the
// return address, the saved registers, the slots, what alloca takes, and the
// arguments of calls. A leaf keeps its slots in the red zone, below the stack pointer.

import (
	"fmt"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/x86"
	"github.com/cmodelgen/cmodel/models"
)

const (
	redZone = 128
	// slotReach is how far an operand may point from its slot, and maxFrame leaves room for that.
	slotReach = 1 << 24
	maxFrame  = 1<<31 - 2*slotReach
	// offsetScratch is reserved in a function that adds more to an address.
	offsetScratch = x86.R11
)

func isSlotOffset(offset int64) bool { return offset > -slotReach && offset < slotReach }

type frame struct {
	// saved are pushed behind any frame pointer, and then the stack pointer drops by room.
	saved isa.RegSet
	room  int64
	// align is that of the stack pointer, if it must be more than the convention gives.
	align int64
	// vectors, if set, is the slot of the vector registers that a win64cc function keeps.
	vectors isa.Target
	// exit is the instruction that the epilogue being emitted leads to.
	exit *isa.Inst
}

// alignStack makes the stack pointer a multiple of align throughout the function.
func (b *Backend) alignStack(align int64) {
	if align > stackAlign {
		b.frame.align, b.Out.Frame.Dynamic = max(b.frame.align, align), true
	}
}

func (b *Backend) stack(v ir.Value, in *ir.Inst) {
	sp := x86.Reg(x86.RSP)
	switch {
	case in.Op == ir.Alloca:
		b.alignStack(int64(in.Align()))
		bottom := b.Temp(ir.I64)
		b.op(x86.MOV, x86.Quad, sp, x86.Reg(bottom))
		b.op(x86.SUB, x86.Quad, b.held(in.A), x86.Reg(bottom))
		b.Emit(isa.Inst{Op: growStack, R: [4]isa.Reg{bottom}})
		b.Emit(isa.Inst{Op: mach.AboveOutgoing, R: [4]isa.Reg{b.Def(v)}})
	case in.Op == ir.StackSave:
		b.op(x86.MOV, x86.Quad, sp, b.def(v))
	case in.Op == ir.StackRestore:
		b.op(x86.MOV, x86.Quad, b.reg(in.A), sp)
	case in.Op == ir.ReturnAddress && in.A == 0:
		b.op(x86.MOV, x86.Quad, inSlot(b.Incoming(-wordBytes, wordBytes), 0), b.def(v))
	default:
		b.op(x86.MOV, x86.Quad, x86.Reg(x86.RBP), b.def(v))
		for range in.A {
			b.op(x86.MOV, x86.Quad, x86.At(b.Def(v), 0), b.def(v))
		}
		if in.Op == ir.ReturnAddress {
			b.op(x86.MOV, x86.Quad, x86.At(b.Def(v), wordBytes), b.def(v))
		}
		b.Out.Frame.Linked = true
	}
}

// pushedDepth returns how far below the call frame the saved registers end.
func (b *Backend) pushedDepth() int64 {
	return wordBytes * int64(b.frame.saved.Len()+pick(b.Out.Frame.Linked, 2, 1))
}

// alsoPreserved returns the registers that the function keeps beyond C's.
func (b *Backend) alsoPreserved() isa.RegSet {
	if b.F.Signature.Win64 {
		return win64Kept
	}
	if !b.has(ir.PreservesMost) {
		return 0
	}
	kept := generalRegs & callerSaved &^ x86.R11.Set()
	b.results, _ = placeResults(b.results[:0], b.F.Signature.Results)
	for _, place := range b.results {
		kept &^= place.Reg.Set()
	}
	if b.F.Signature.HasStructRet() {
		kept &^= x86.RAX.Set()
	}
	return kept
}

func (b *Backend) layOutFrame() error {
	f, fr := b.Out, &b.frame
	f.Frame.SP, f.Frame.FP, f.Frame.IncomingAt = x86.RSP, x86.RBP, wordBytes
	if b.has(ir.Naked) {
		return nil
	}
	if fr.saved = f.Written&calleeSaved | b.alsoPreserved(); f.Frame.Linked {
		fr.saved &^= x86.RBP.Set()
	}
	b.reserveWin64Vectors()
	f.Frame.AllocaAt = ir.AlignUp(f.Outgoing, max(fr.align, stackAlign))
	leaf, depth := !f.HasCalls && !f.Frame.Dynamic, b.pushedDepth()
	align := int64(stackAlign)
	if leaf && !slices.ContainsFunc(f.Slots, func(s mach.Slot) bool { return s.Used && s.Align > wordBytes }) {
		align = wordBytes
	}
	size := f.LayOutSlots(pick(f.Frame.Dynamic, f.Frame.AllocaAt, f.Outgoing))
	if size > maxFrame {
		return &ir.Unsupported{Pos: b.F.Pos,
			Message: fmt.Sprintf("the stack frame is larger than the limit of %d bytes", maxFrame)}
	}
	fr.room = ir.AlignUp(depth+size, align) - depth
	if leaf && !b.has(ir.NoRedZone) && b.Model.Options.Size != models.Kernel {
		b.useRedZone()
	}
	f.Frame.IncomingAt = depth + fr.room
	f.Frame.FPAt, f.Frame.Described = f.Frame.IncomingAt-2*wordBytes, f.Frame.IncomingAt > wordBytes
	return nil
}

func (b *Backend) useRedZone() {
	below := min(b.frame.room, pick[int64](b.Keep != 0, redZone-models.X86SaveArea, redZone))
	b.frame.room -= below
	for i := range b.Out.Slots {
		if slot := &b.Out.Slots[i]; !slot.Incoming {
			slot.Offset -= below
		}
	}
}

// moved says that the stack pointer now lies depth below the call frame.
func (b *Backend) moved(depth int64) {
	if !b.Out.Frame.KeepsLink() {
		b.Out.Unwinds(isa.DefineCFA, x86.RSP, depth)
	}
}

// Prologue builds the frame.
func (b *Backend) Prologue() {
	f, fr := b.Out, &b.frame
	sp, depth := x86.Reg(x86.RSP), int64(wordBytes)
	// Even a local function needs a landing pad, since a far call is indirect.
	b.Open(b.landingPad(), x86.New(x86.NOP, 0))
	if f.Frame.Linked {
		depth += wordBytes
		b.emit(x86.PUSH, x86.Quad, x86.Reg(x86.RBP))
		f.Unwinds(isa.DefineCFA, x86.RSP, depth)
		f.Unwinds(isa.SavedAt, x86.RBP, -depth)
		b.emit(x86.MOV, x86.Quad, sp, x86.Reg(x86.RBP))
	}
	if b.Out.Frame.KeepsLink() {
		f.Unwinds(isa.DefineCFA, x86.RBP, depth)
	}
	for r := range fr.saved.All {
		depth += wordBytes
		b.emit(x86.PUSH, x86.Quad, x86.Reg(r))
		b.moved(depth)
		f.Unwinds(isa.SavedAt, r, -depth)
	}
	switch {
	case b.has(ir.ProbeStack) && fr.room > 0 && fr.room+fr.align+redZone > b.F.ProbeInterval:
		b.emit(x86.LEA, x86.Quad, x86.At(x86.RSP, -fr.room), x86.Reg(x86.R11))
		if !b.Out.Frame.KeepsLink() {
			f.Unwinds(isa.DefineCFA, x86.R11, depth+fr.room)
		}
		b.probeDownTo(x86.R11, fr.align)
	case fr.room == wordBytes:
		b.emit(x86.PUSH, x86.Quad, x86.Reg(x86.RAX))
	case fr.room > 0:
		b.emit(x86.SUB, x86.Quad, x86.Imm(fr.room), sp)
	}
	if fr.room > 0 {
		b.moved(depth + fr.room)
	}
	if fr.align > 0 {
		b.emit(x86.AND, x86.Quad, x86.Imm(-fr.align), sp)
	}
	b.eachWin64Vector(func(r, home x86.Operand) { b.emit(x86.MOVUPS, 0, r, home) })
}

// Epilogue takes down the frame.
func (b *Backend) Epilogue() {
	f, fr := b.Out, &b.frame
	depth := b.pushedDepth()
	b.eachWin64Vector(func(r, home x86.Operand) { b.emit(x86.MOVUPS, 0, home, r) })
	switch uses, _, _ := f.Touches(fr.exit); {
	case f.Frame.Dynamic:
		b.AddOffset(x86.RSP, x86.RBP, 2*wordBytes-depth)
	case fr.room == wordBytes && !uses.Has(x86.RCX):
		b.emit(x86.POP, x86.Quad, x86.Reg(x86.RCX))
	case fr.room > 0:
		b.emit(x86.ADD, x86.Quad, x86.Imm(fr.room), x86.Reg(x86.RSP))
	}
	if fr.room > 0 {
		b.moved(depth)
	}
	for r := x86.R15; r >= x86.RAX; r-- {
		if fr.saved.Has(r) {
			depth -= wordBytes
			b.emit(x86.POP, x86.Quad, x86.Reg(r))
			b.moved(depth)
		}
	}
	if f.Frame.Linked {
		b.emit(x86.POP, x86.Quad, x86.Reg(x86.RBP))
		f.Unwinds(isa.DefineCFA, x86.RSP, wordBytes)
	}
}

// AddOffset emits dst = base + offset, and keeps the flags.
func (b *Backend) AddOffset(dst, base isa.Reg, offset int64) {
	switch {
	case offset == 0:
		b.emit(x86.MOV, x86.Quad, x86.Reg(base), x86.Reg(dst))
	case isInt32(offset):
		b.emit(x86.LEA, x86.Quad, x86.At(base, offset), x86.Reg(dst))
	default:
		b.emit(x86.MOVABS, x86.Quad, x86.Imm(offset), x86.Reg(offsetScratch))
		b.emit(x86.LEA, x86.Quad, x86.Indexed(base, offsetScratch, 0, 0), x86.Reg(dst))
	}
}
