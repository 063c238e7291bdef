package powerpc

// This file builds the stack frame. From high addresses to low it holds the
// slots, the saved registers, what alloca takes, the arguments of calls and the
// link to the caller's frame, where the return address goes. A frame that a
// helper takes down has the saved registers at the top.

import (
	"fmt"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	ppc "github.com/cmodelgen/cmodel/isa/powerpc"
	"github.com/cmodelgen/cmodel/models"
)

// frame describes the stack frame; offsets count from the stack pointer.
type frame struct {
	saved              isa.RegSet
	savesAt, total     int64
	savesLink, usesGOT bool
	// byHelper says that the function returns through one of libgcc's routines.
	byHelper bool
}

const (
	// frameScratch is free on entry and on the way out, when r11 may not be.
	frameScratch    = ppc.R12
	returnAddressAt = 4
)

func (b *Backend) stack(v ir.Value, in *ir.Inst) {
	switch in.Op {
	case ir.Alloca:
		b.alloca(v, in)
	case ir.StackSave:
		b.Emit(inst(ppc.MR, b.Def(v), ppc.SP))
	case ir.StackRestore:
		top, chain := b.Reg(in.A), b.backChain()
		b.Emit(inst(ppc.STW, chain, top))
		b.Emit(inst(ppc.MR, ppc.SP, top))
	default:
		b.Emit(inst(ppc.MR, b.Def(v), ppc.SP))
		for range in.A {
			b.Emit(inst(ppc.LWZ, b.Def(v), b.Def(v)))
		}
		if in.Op == ir.ReturnAddress {
			b.Emit(inst(ppc.LWZ, b.Def(v), b.Def(v)))
			b.Emit(immediate(ppc.LWZ, b.Def(v), b.Def(v), returnAddressAt))
		}
		b.frame.savesLink = true
	}
}

func (b *Backend) backChain() isa.Reg {
	chain := b.word()
	b.Emit(inst(ppc.LWZ, chain, ppc.SP))
	return chain
}

func (b *Backend) alloca(v ir.Value, in *ir.Inst) {
	align, step := max(int64(in.Align()), b.needs.StackAlign), b.word()
	b.Emit(inst(ppc.SUBF, step, b.Reg(in.A), b.Int(ir.I32, b.needs.StackAlign-align)))
	b.Emit(rotating(ppc.RLWINM, step, step, 0, ^uint32(stackAlign-1)))
	b.Emit(inst(ppc.STWUX, b.backChain(), ppc.SP, step))
	b.Emit(inst(mach.AboveOutgoing, b.Def(v)))
	if align > b.needs.StackAlign {
		b.Emit(inst(ppc.ADD, b.Def(v), b.Def(v), b.Int(ir.I32, align-1)))
		b.Emit(rotating(ppc.RLWINM, b.Def(v), b.Def(v), 0, uint32(-align)))
	}
}

func (b *Backend) stackGuard(v ir.Value) {
	const glibcOffset = -0x7008
	guard := &b.Module.Guard
	if guard.Register != "" && guard.Register != "r2" {
		b.Fail("the stack guard can be found only from r2, not from %s", guard.Register)
	}
	load := immediate(ppc.LWZ, b.Def(v), ppc.TP, guard.OffsetOr(glibcOffset))
	load.Flags = isa.Volatile
	b.Emit(load)
}

func (b *Backend) reserveRegisters() {
	if b.Out.Frame.Dynamic {
		b.Out.Reserved |= framePointer.Set()
	}
	if b.frame.usesGOT {
		b.Out.Reserved |= ppc.GOT.Set()
		b.KeepFromAsm(ppc.GOT.Set(), "the address of the GOT")
	}
	// The passes that follow must count on a frame.
	b.Out.Written |= b.Out.Reserved
	b.Out.HasCalls = b.Out.HasCalls || b.frame.savesLink
}

func (b *Backend) layOutFrame() {
	f, fr := b.Out, &b.frame
	if b.F.Attrs&ir.Interrupt != 0 {
		b.layOutHandler()
	}
	if !f.NeedsFrame() {
		return
	}
	fr.saved, fr.savesLink = f.Written&calleeSaved, f.HasCalls || fr.usesGOT
	fr.byHelper = b.suitsHelper()
	if fr.byHelper || b.savesAtOnce() {
		fr.saved |= fr.savedRange()
	}
	if fr.byHelper {
		size := int64(wordSize * fr.saved.Len())
		fr.total = ir.AlignUp(f.LayOutSlots(linkage+f.Outgoing)+size, stackAlign)
		fr.savesAt = fr.total - size
		return
	}
	if fr.savesAt = ir.AlignUp(linkage+f.Outgoing, 8); b.Out.Frame.Dynamic {
		f.Frame.AllocaAt = ir.AlignUp(fr.savesAt, stackAlign)
		fr.savesAt = f.LayOutFloor(f.Frame.AllocaAt)
	}
	fr.total = ir.AlignUp(f.LayOutSlots(fr.saveOffset(ppc.LR)), stackAlign)
}

// savesAtOnce reports whether to use STMW and LMW, which are short but slow.
// They would undo a change to a register that holds a global variable.
func (b *Backend) savesAtOnce() bool {
	return b.Out.ForSize && (b.frame.saved&generalRegs).Len() > 1 && b.frame.savedRange()&b.F.Reserved == 0
}

// savedRange returns the general registers from the first that is saved.
func (fr *frame) savedRange() isa.RegSet { return isa.RegRange(fr.saved.First(), ppc.R31) }

// suitsHelper reports whether to end as gcc's small code does under the EABI, whose programs all have libgcc.
func (b *Backend) suitsHelper() bool {
	f, fr := b.Out, &b.frame
	return f.ForSize && b.Model.Options.EABI && !b.moves && !f.Frame.Dynamic && b.handler.size == 0 &&
		fr.savesLink && fr.saved != 0 && fr.saved&floatRegs == 0 && fr.savedRange()&b.F.Reserved == 0
}

// returnByHelper emits the two instructions that stand for an epilogue and the Return in.
func (b *Backend) returnByHelper(in *isa.Inst) {
	f, fr := b.Out, &b.frame
	effects := f.EffectsOf(in)
	effects.Uses |= scratchBase.Set()
	b.AddOffset(scratchBase, ppc.SP, fr.total)
	helper := f.Extern(fmt.Sprintf("_restgpr_%d_x", fr.saved.First()-ppc.R0))
	// The model's long forms would change r11, as the linker's thunks do not.
	f.Emit(isa.Inst{Op: ppc.B, Target: helper, Effects: f.AddEffects(effects)})
}

// saveOffset returns where r is saved; floats come first, to stay aligned.
func (fr *frame) saveOffset(r isa.Reg) int64 {
	floats, generals := fr.saved&floatRegs, fr.saved&generalRegs
	if before := r.Set() - 1; floatRegs.Has(r) {
		floats, generals = floats&before, 0
	} else {
		generals &= before
	}
	return fr.savesAt + int64(8*floats.Len()+wordSize*generals.Len())
}

// transferSaved stores or loads the saved registers.
func (b *Backend) transferSaved(word, double, multiple isa.Op, effects isa.Effects) {
	fr := &b.frame
	for r := range fr.saved.All {
		in := immediate(double, r, ppc.SP, fr.saveOffset(r))
		switch {
		case floatRegs.Has(r):
		case !b.savesAtOnce():
			in.Op = word
		case r == fr.saved.First():
			in.Op, in.Effects = multiple, b.Out.AddEffects(effects)
		default:
			continue
		}
		in.Flags = isa.Spill
		b.expandAccess(in, frameScratch)
	}
}

func (b *Backend) Prologue() {
	if b.handler.size != 0 {
		b.enterHandler()
	}
	f, fr := b.Out, &b.frame
	b.Open(isa.Inst{}, isa.Inst{Op: ppc.NOP})
	if fr.total == 0 {
		return
	}
	if fr.savesLink {
		f.Emit(inst(ppc.MFLR, scratch))
		f.Emit(immediate(ppc.STW, scratch, ppc.SP, returnAddressAt))
	}
	if isShort(-fr.total) {
		f.Emit(immediate(ppc.STWU, ppc.SP, ppc.SP, -fr.total))
	} else {
		b.moveConstant(scratch, -fr.total)
		f.Emit(inst(ppc.STWUX, ppc.SP, ppc.SP, scratch))
	}
	f.Unwinds(isa.DefineCFA, ppc.SP, fr.total)
	b.transferSaved(ppc.STW, ppc.STFD, ppc.STMW, isa.Effects{Uses: fr.saved & generalRegs})
	if fr.savesLink {
		f.Unwinds(isa.SavedAt, ppc.LR, returnAddressAt)
	}
	for r := range fr.saved.All {
		f.Unwinds(isa.SavedAt, r, fr.saveOffset(r)-fr.total)
	}
	if b.Out.Frame.Dynamic {
		f.Emit(inst(ppc.MR, framePointer, ppc.SP))
		f.Unwinds(isa.DefineCFA, framePointer, fr.total)
	}
	if fr.usesGOT {
		b.Refer(models.Base, isa.Inst{R: [4]isa.Reg{ppc.GOT}, Target: f.Extern("_GLOBAL_OFFSET_TABLE_")})
	}
}

func (b *Backend) Epilogue() {
	f, fr := b.Out, &b.frame
	if fr.total == 0 {
		return
	}
	if b.Out.Frame.Dynamic {
		f.Emit(inst(ppc.MR, ppc.SP, framePointer))
		f.Unwinds(isa.DefineCFA, ppc.SP, fr.total)
	}
	if fr.savesLink {
		b.expandAccess(immediate(ppc.LWZ, scratch, ppc.SP, fr.total+returnAddressAt), frameScratch)
	}
	b.transferSaved(ppc.LWZ, ppc.LFD, ppc.LMW, isa.Effects{Defs: fr.saved & generalRegs})
	if fr.savesLink {
		f.Emit(inst(ppc.MTLR, scratch))
	}
	b.AddOffset(ppc.SP, ppc.SP, fr.total)
	f.Unwinds(isa.DefineCFA, ppc.SP, 0)
	if fr.savesLink {
		f.Unwinds(isa.Restored, ppc.LR, 0)
	}
	for r := range fr.saved.All {
		f.Unwinds(isa.Restored, r, 0)
	}
}
