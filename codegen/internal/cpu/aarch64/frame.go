package aarch64

// This file builds the stack frame. From high addresses to low it holds the
// slots, the saved registers, what alloca takes, and the arguments of calls.
// With the saved registers low, one store can also move the stack pointer.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
)

// frame describes the stack frame; offsets count from the stack pointer.
type frame struct {
	// saves lists the saved registers in pairs; a second one may be zero.
	saves          [][2]isa.Reg
	savesAt, total int64
	// late is how far the stack pointer moves after the registers are saved.
	late int64
	// signed says that the return address is, and probed that the frame is touched as it grows.
	signed, probed bool
}

const pairBytes = 16

func (b *Backend) stack(v ir.Value, in *ir.Inst) {
	switch in.Op {
	case ir.Alloca:
		b.alloca(v, in)
	case ir.StackSave:
		b.Emit(immediate(a64.ADDI, a64.X, b.Def(v), a64.SP, 0))
	case ir.StackRestore:
		b.Emit(immediate(a64.ADDI, a64.X, a64.SP, b.Reg(in.A), 0))
	default:
		record := b.Def(v)
		b.Emit(inst(a64.MOV, a64.X, record, a64.FP))
		for range in.A {
			b.Emit(inst(a64.LDR, a64.X, record, record))
		}
		if in.Op == ir.ReturnAddress {
			b.Emit(immediate(a64.LDR, a64.X, record, record, 8))
			if in.A > 0 || b.F.Attrs&ir.SignReturn != 0 {
				b.stripSignature(record)
			}
		}
		b.Out.Frame.Linked = true
	}
}

func (b *Backend) alloca(v ir.Value, in *ir.Inst) {
	align, size := int64(max(in.Align(), stackAlign)), b.Temp(ir.I64)
	roundUp := func(dst, src isa.Reg, padding, align int64) {
		b.Emit(inst(a64.ADD, a64.X, dst, src, b.Int(ir.I64, padding)))
		b.Emit(immediate(a64.ANDI, a64.X, dst, dst, -align))
	}
	roundUp(size, b.Reg(in.A), align-1, stackAlign)
	grow := inst(a64.SUBX, a64.X, a64.SP, a64.SP, size)
	grow.Mode[1] = a64.UXTX
	b.Emit(grow)
	b.Emit(inst(mach.AboveOutgoing, a64.X, b.Def(v)))
	if align > stackAlign {
		roundUp(b.Def(v), b.Def(v), align-1, align)
	}
}

func (b *Backend) layOutFrame() {
	f, fr := b.Out, &b.frame
	saved := f.Written & calleeSaved
	if b.F.Attrs&ir.PreservesMost != 0 {
		saved |= isa.RegRange(a64.X9, a64.X15) &^ f.Reserved
	}
	if b.Out.Frame.Linked {
		fr.saves, saved = append(fr.saves, [2]isa.Reg{a64.FP, a64.LR}), saved&^a64.FP.Set()
	} else {
		saved |= f.Written & a64.LR.Set()
	}
	for saved != 0 {
		pair := [2]isa.Reg{saved.First()}
		if saved &^= pair[0].Set(); saved != 0 && floatRegs.Has(saved.First()) == floatRegs.Has(pair[0]) {
			pair[1] = saved.First()
			saved &^= pair[1].Set()
		}
		fr.saves = append(fr.saves, pair)
	}
	f.Frame.AllocaAt = ir.AlignUp(f.Outgoing, stackAlign)
	fr.savesAt = f.LayOutFloor(f.Frame.AllocaAt)
	end := fr.savesAt + pairBytes*int64(len(fr.saves))
	if !a64.IsPairOffset(end, a64.X) {
		fr.late = fr.savesAt
	}
	if n := len(fr.saves); n > 0 && fr.saves[n-1][1] == 0 {
		end -= pairBytes / 2
	}
	fr.total = ir.AlignUp(f.LayOutSlots(end), stackAlign)
	b.chooseProtection()
}

// transfer returns the store or load of pair i of the saved registers.
func (fr *frame) transfer(i int, single, double isa.Op) isa.Inst {
	pair := fr.saves[i]
	in := inst(double, a64.X, pair[0], pair[1], a64.SP)
	if pair[1] == 0 {
		in = inst(single, a64.X, pair[0], a64.SP)
	}
	in.Imm = fr.savesAt - fr.late + pairBytes*int64(i)
	return in
}

// movesWithSave reports whether the first save can move the stack pointer too.
func (fr *frame) movesWithSave() bool {
	step := fr.total - fr.late
	return len(fr.saves) > 0 && fr.savesAt == fr.late &&
		(a64.IsUpdateOffset(step) || fr.saves[0][1] != 0 && a64.IsPairOffset(step, a64.X))
}

func (b *Backend) Prologue() {
	fr, step := &b.frame, b.frame.total-b.frame.late
	b.protectEntry()
	if !fr.movesWithSave() {
		b.growStack(step, step)
	}
	for i := range fr.saves {
		store := fr.transfer(i, a64.STR, a64.STP)
		if i == 0 && fr.movesWithSave() {
			store.Mode[1], store.Imm = a64.PreIndex, -step
			b.Out.Emit(store)
			b.Out.Unwinds(isa.DefineCFA, a64.SP, step)
		} else {
			b.Out.Emit(store)
		}
	}
	if b.Out.Frame.Linked {
		b.AddOffset(a64.FP, a64.SP, fr.savesAt-fr.late)
	}
	for i, pair := range fr.saves {
		for k, r := range pair {
			b.Out.Unwinds(isa.SavedAt, r, fr.savesAt+pairBytes*int64(i)+8*int64(k)-fr.total)
		}
	}
	b.growStack(fr.late, fr.total)
	if b.Out.Frame.Dynamic {
		b.Out.Unwinds(isa.DefineCFA, a64.FP, fr.total-fr.savesAt)
	}
}

func (b *Backend) Epilogue() {
	fr, step := &b.frame, b.frame.total-b.frame.late
	if b.Out.Frame.Dynamic {
		b.AddOffset(a64.SP, a64.FP, fr.late-fr.savesAt)
		b.Out.Unwinds(isa.DefineCFA, a64.SP, step)
	} else {
		b.moveStack(fr.late, step)
	}
	for i := len(fr.saves) - 1; i >= 0; i-- {
		load := fr.transfer(i, a64.LDR, a64.LDP)
		if i == 0 && fr.movesWithSave() {
			load.Mode[1], load.Imm = a64.PostIndex, step
			b.Out.Emit(load)
			b.Out.Unwinds(isa.DefineCFA, a64.SP, 0)
		} else {
			b.Out.Emit(load)
		}
	}
	if !fr.movesWithSave() {
		b.moveStack(step, 0)
	}
	for _, pair := range fr.saves {
		b.Out.Unwinds(isa.Restored, pair[0], 0)
		b.Out.Unwinds(isa.Restored, pair[1], 0)
	}
	if fr.signed {
		b.toggleSignature(a64.AUTIASP, a64.AUTIBSP)
	}
}

// moveStack adds distance to the stack pointer, which then lies depth below the call frame.
func (b *Backend) moveStack(distance, depth int64) {
	if distance != 0 {
		b.AddOffset(a64.SP, a64.SP, distance)
		b.Out.Unwinds(isa.DefineCFA, a64.SP, depth)
	}
}

// AddOffset emits dst = base + offset. Either may be the stack pointer, which
// then changes in one step.
func (b *Backend) AddOffset(dst, base isa.Reg, offset int64) {
	const low, limit = 0xfff, 1 << 24
	op, size := a64.ADDI, offset
	if offset < 0 {
		op, size = a64.SUBI, -offset
	}
	switch {
	case a64.IsAddImmediate(size):
		b.Out.Emit(immediate(op, a64.X, dst, base, size))
	case size < limit && dst != a64.SP:
		b.Out.Emit(immediate(op, a64.X, dst, base, size&^low))
		b.Out.Emit(immediate(op, a64.X, dst, dst, size&low))
	default:
		b.moveConstant(scratch, uint64(offset), a64.X)
		add := inst(a64.ADDX, a64.X, dst, base, scratch)
		add.Mode[1] = a64.UXTX
		b.Out.Emit(add)
	}
}
