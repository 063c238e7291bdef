package powerpc

// This file is the last pass: it adds the frame and expands pseudo-instructions.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	ppc "github.com/cmodelgen/cmodel/isa/powerpc"
	"github.com/cmodelgen/cmodel/models"
)

// Finish leaves only PowerPC instructions.
func (b *Backend) Finish() error {
	f, fr := b.Out, &b.frame
	f.Unwind = b.F.Attrs&ir.Interrupt == 0
	if b.F.Attrs&ir.Naked == 0 {
		b.layOutFrame()
	}
	f.Frame.SP, f.Frame.FP, f.Frame.Described = ppc.SP, framePointer, fr.total > 0
	f.Frame.IncomingAt, f.Frame.Linkage = fr.total+linkage, linkage
	b.exit = b.bareReturn()
	err := b.ExpandAll(b)
	if b.Optimize {
		for i := range f.Blocks {
			f.Blocks[i].Insts = b.combineBlock(f.Blocks[i].Insts)
		}
	}
	return err
}

// bareReturn returns the label of a block that is one BLR, or zero.
func (b *Backend) bareReturn() isa.Target {
	for _, block := range b.Out.Blocks {
		if b.frame.total+b.handler.size == 0 && len(block.Insts) == 1 && block.Insts[0].Op == mach.Return {
			return block.Label
		}
	}
	return 0
}

func (b *Backend) Expand(in *isa.Inst) {
	f := b.Out
	switch in.Op {
	case isa.Copy:
		f.Emit(inst([...]isa.Op{ppc.MR, ppc.FMR}[in.Mode[0]], in.R[0], in.R[1]))
	case mach.Constant:
		b.expandConstant(in)
	case mach.Address, mach.AboveOutgoing, threadAddress:
		b.expandAddress(*in)
	case ppc.BC:
		if in.Target == b.exit {
			*in = isa.Inst{Op: ppc.BCLR, Cond: in.Cond, Mode: in.Mode}
		}
		f.Emit(*in)
	case mach.Jump:
		f.Emit(isa.Inst{Op: ppc.B, Target: in.Target})
	case mach.Call:
		b.ExpandCall(in)
	case atomicRMW, compareExchange:
		b.expandAtomic(in)
	default:
		if isAccess(in) {
			b.expandAccess(*in, scratchBase)
		} else {
			f.Emit(*in)
		}
	}
}

// The static chain's register is also a scratch, so inside a function the chain travels in another.
const staticChain, chainCarrier = ppc.R11, ppc.R12

func (b *Backend) CallThrough(kind models.Kind, in *isa.Inst) {
	op := ppc.BCTRL
	if kind == models.TailCall {
		op = ppc.BCTR
	}
	b.Out.Emit(inst(ppc.MTCTR, in.R[0]))
	if effects := b.Out.EffectsOf(in); effects.Uses.Has(chainCarrier) {
		b.Out.Emit(inst(ppc.MR, staticChain, chainCarrier))
		effects.Uses ^= isa.Regs(staticChain, chainCarrier)
		in.Effects = b.Out.AddEffects(effects)
	}
	b.Out.Emit(isa.Inst{Op: op, Effects: in.Effects})
}

// Exit has a tail call find its target first, while r30 still points to the GOT.
func (b *Backend) Exit(in *isa.Inst) {
	if in.Op == mach.Return && b.frame.byHelper {
		b.returnByHelper(in)
		return
	}
	f := b.Out
	leave := isa.Inst{Op: ppc.BLR, Effects: in.Effects}
	if in.Op == mach.TailCall {
		b.ExpandCall(in)
		leave, f.Emitted = f.Emitted[len(f.Emitted)-1], f.Emitted[:len(f.Emitted)-1]
	}
	if b.TakeDownFrame(); b.handler.size != 0 {
		b.leaveHandler()
		return
	}
	f.Emit(leave)
}
