// Package finish drives a back end's last pass, which adds the frame and leaves
// only the CPU's own instructions. It owns what is the same on every CPU: the
// walk over the blocks, calls, the unwind rows around an epilogue, and handing
// references to the code model.
package finish

import (
	"cmp"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

// Target is one CPU's half of the last pass. Its methods emit with mach.Func.Emit.
type Target interface {
	// Prologue builds the frame, and Epilogue takes it down.
	Prologue()
	Epilogue()
	// Expand emits the code for any instruction. It hands mach.Call and
	// mach.AboveOutgoing to [Finisher.ExpandCall] and [Finisher.ExpandAddress].
	// It never sees a Return, a TailCall or a Relink.
	Expand(in *isa.Inst)
	// Exit emits a Return or a TailCall, calling [Finisher.TakeDownFrame] once.
	Exit(in *isa.Inst)
	// CallThrough emits a call or a tail call of the address in R[0].
	CallThrough(kind models.Kind, in *isa.Inst)
	// AddOffset emits dst = base + offset.
	AddOffset(dst, base isa.Reg, offset int64)
}

// BlockStarter is a Target that follows some state through each block.
type BlockStarter interface {
	// StartBlock is called ahead of each block but the first.
	StartBlock(index int)
}

// Finisher serves one back end, which embeds it.
type Finisher struct {
	Model *models.Model
	// Keep has the scratch registers of the model's forms that the allocator was free to use.
	Keep isa.RegSet

	// live has those of them that are live ahead of each instruction of the block, and at is the current one.
	live []isa.RegSet
	at   int

	f      *mach.Func
	target Target
	// more says that code follows the current block, and remembered that its
	// unwind rows have been put by.
	more, remembered bool
	err              error
	landings         landings
}

// New returns the finisher of each function that f will hold.
func New(f *mach.Func, model *models.Model) Finisher { return Finisher{Model: model, f: f} }

// ExpandAll rewrites the function, whose frame must have been laid out.
func (e *Finisher) ExpandAll(target Target) error {
	e.target, e.err = target, nil
	if entry := e.f.Entry; entry != nil {
		e.f.Prefix = entry.Prefix
	}
	starter, _ := target.(BlockStarter)
	last := len(e.f.Blocks) - 1
	used := e.usedScratch()
	e.f.Rewrite(func(index int, insts []isa.Inst) {
		e.more = index < last
		e.findLive(insts, used)
		e.f.Expanding(0)
		if index == 0 {
			target.Prologue()
		} else if starter != nil {
			starter.StartBlock(index)
		}
		e.landOnBlock(index)
		for i := range insts {
			e.at = i
			e.f.Expanding(insts[i].Mark)
			switch in := &insts[i]; in.Op {
			case mach.Return, mach.TailCall:
				e.exit(in)
			case mach.Relink:
				target.AddOffset(in.R[0], e.f.Frame.SP, e.f.Frame.FPAt)
			default:
				target.Expand(in)
				e.landAfter(in)
			}
		}
	})
	return e.err
}

// usedScratch returns the part of Keep that the function reads anywhere.
func (e *Finisher) usedScratch() (used isa.RegSet) {
	for i := 0; i < len(e.f.Blocks) && used != e.Keep; i++ {
		for k := range e.f.Blocks[i].Insts {
			if in := &e.f.Blocks[i].Insts[k]; in.Effects != 0 || mach.Named(in)&e.Keep != 0 {
				used |= e.f.ReadsAs(in, e.f.Roles(in)) & e.Keep
			}
		}
	}
	return used
}

// findLive takes all that are used to be live at the end of the block.
func (e *Finisher) findLive(insts []isa.Inst, used isa.RegSet) {
	e.live, e.at = e.live[:0], 0
	if used == 0 {
		return
	}
	e.live = slices.Grow(e.live, len(insts))[:len(insts)]
	for i := range slices.Backward(insts) {
		used = e.f.LiveBefore(&insts[i], used) & e.Keep
		e.live[i] = used
	}
}

func (e *Finisher) exit(in *isa.Inst) {
	e.remembered = false
	e.target.Exit(in)
	if e.remembered {
		e.f.Emit(isa.Inst{Op: isa.RecallUnwind})
	}
}

// TakeDownFrame emits the epilogue. It reports whether the code that follows the
// exit gets back the unwind rows from before it.
func (e *Finisher) TakeDownFrame() bool {
	e.remembered = e.more && e.f.Unwind && e.f.Frame.Described
	if e.remembered {
		e.f.Emit(isa.Inst{Op: isa.RememberUnwind})
	}
	e.target.Epilogue()
	return e.remembered
}

// Refer has the code model spell out a reference.
func (e *Finisher) Refer(kind models.Kind, ref isa.Inst) {
	var live isa.RegSet
	if len(e.live) > 0 {
		live = e.live[e.at]
	}
	var err error
	e.f.Emitted, err = e.Model.ExpandKeeping(e.f.Emitted, &e.f.Func, kind, ref, live)
	e.err = cmp.Or(e.err, err)
}

// Fits reports whether the code model has a form for a reference as it stands.
func (e *Finisher) Fits(kind models.Kind, ref isa.Inst) bool {
	_, ok := e.Model.Cost(&e.f.Func, kind, ref)
	return ok
}

// ExpandCall emits the jump of a mach.Call or a mach.TailCall.
func (e *Finisher) ExpandCall(in *isa.Inst) {
	kind := models.Call
	if in.Op == mach.TailCall {
		kind = models.TailCall
	}
	if in.Target != 0 {
		e.Refer(kind, *in)
	} else {
		e.target.CallThrough(kind, in)
	}
}

// ExpandAddress emits a mach.AboveOutgoing, or a mach.Address of a slot or a symbol.
func (e *Finisher) ExpandAddress(in isa.Inst) {
	dst, rest := in.R[0], in.Imm
	switch {
	case in.Op == mach.AboveOutgoing:
		e.target.AddOffset(dst, e.f.Frame.SP, e.f.Frame.AllocaAt)
	case in.Target.Kind() == isa.SlotTarget:
		base, offset := e.f.SlotAddress(in.Target, in.Imm)
		e.target.AddOffset(dst, base, offset)
	case rest == 0 || e.Fits(models.Address, in):
		e.Refer(models.Address, in)
	default:
		in.Imm = 0
		e.Refer(models.Address, in)
		e.target.AddOffset(dst, dst, rest)
	}
}
