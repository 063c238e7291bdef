package mach

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// Slot is an object in the stack frame.
type Slot struct {
	Size, Align int64
	// Offset counts, for an Incoming slot, from the first stack argument. For
	// the others LayOutSlots sets it.
	Offset   int64
	Incoming bool
	// Used says that the allocated code names the slot.
	Used bool
	// Mentions counts how often.
	Mentions int32
	Layer    ir.Layer
	// placed says that LayOutFloor has set its Offset.
	placed bool
}

// Frame is what the shared passes know of the stack frame.
type Frame struct {
	// A Linked frame has a frame pointer. In a Dynamic one the stack pointer
	// moves, so slots are reached from there. Selection sets both.
	Linked, Dynamic bool
	// Relinked says that inline assembly borrows the frame pointer, and a [Relink] follows.
	Relinked bool

	// The CPU sets the rest as it lays out the frame. Offsets count from where
	// the prologue leaves SP.
	SP, FP isa.Reg
	// FPAt is where FP points, AllocaAt where the stack arguments of calls end,
	// and IncomingAt where the function's own start.
	FPAt, AllocaAt, IncomingAt int64
	// Linkage is how far above the call frame of the unwind rows that is.
	Linkage int64
	// Described says that an epilogue undoes rows of the unwind table.
	Described bool
}

// KeepsLink reports whether an unwinder can count on the frame pointer all through the body.
func (f *Frame) KeepsLink() bool { return f.Linked && !f.Relinked }

// SlotAddress returns the base and offset of a place in a stack slot.
func (f *Func) SlotAddress(target isa.Target, offset int64) (isa.Reg, int64) {
	slot := &f.Slots[target.Index()]
	offset += slot.Offset
	if slot.Incoming {
		offset += f.Frame.IncomingAt
	}
	if f.Frame.Dynamic {
		return f.Frame.FP, offset - f.Frame.FPAt
	}
	return f.Frame.SP, offset
}

// FromCallFrame returns the offset of one of the function's own slots from the call frame of the unwind rows.
func (f *Func) FromCallFrame(slot int) int64 {
	return f.Slots[slot].Offset - f.Frame.IncomingAt + f.Frame.Linkage
}

// NewSlot adds an object to the frame.
func (f *Func) NewSlot(slot Slot) isa.Target {
	f.Slots = append(f.Slots, slot)
	return isa.SlotTarget.At(len(f.Slots) - 1)
}

// LayOutFloor is for a CPU whose saved registers lie below its slots. It puts at start
// the guard that must lie between them and what alloca takes, and returns where they may go.
func (f *Func) LayOutFloor(start int64) int64 {
	for i := range f.Slots {
		if slot := &f.Slots[i]; slot.Layer == ir.FloorGuardLayer {
			slot.Offset, slot.placed = start, true
			return start + f.Machine.StackAlign
		}
	}
	return start
}

// LayOutSlots gives offsets from start upwards to the function's own slots, and
// returns their end. In each layer the small and the busy come first, where short offsets reach them.
func (f *Func) LayOutSlots(start int64) int64 {
	f.slotOrder = f.slotOrder[:0]
	for i := range f.Slots {
		if f.Slots[i].Used && !f.Slots[i].Incoming && !f.Slots[i].placed {
			f.slotOrder = append(f.slotOrder, i)
		}
	}
	slices.SortFunc(f.slotOrder, func(a, b int) int {
		x, y := &f.Slots[a], &f.Slots[b]
		return cmp.Or(int(x.Layer-y.Layer), cmp.Compare(y.density(), x.density()), cmp.Compare(x.Size, y.Size), a-b)
	})
	for _, i := range f.slotOrder {
		slot := &f.Slots[i]
		slot.Offset = ir.AlignUp(start, slot.Align)
		start = slot.Offset + max(slot.Size, 1)
	}
	return start
}

// density is coarse, so that slots of one size mostly stay together and need no padding.
func (s *Slot) density() int { return bits.Len64(uint64(64 * int64(s.Mentions) / max(s.Size, 8))) }

// NeedsFrame reports whether the allocated code uses the stack, or a register
// that must be saved there.
func (f *Func) NeedsFrame() bool {
	return f.HasCalls || f.Written&^f.Machine.CallerSaved != 0 ||
		slices.ContainsFunc(f.Slots, func(s Slot) bool { return s.Used && !s.Incoming })
}

// Unwinds emits a row of the unwind table about r, unless that is zero or
// the function has no table.
func (f *Func) Unwinds(op isa.Op, r isa.Reg, offset int64) {
	if r != 0 && f.Unwind {
		f.Emit(isa.Inst{Op: op, R: [4]isa.Reg{r}, Imm: offset})
	}
}
