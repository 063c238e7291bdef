package m68k

// This file is the last pass: it adds the frame, and has the code model spell
// out each reference to a symbol.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
	mc "github.com/cmodelgen/cmodel/isa/m68k"
	"github.com/cmodelgen/cmodel/models"
)

// Finish leaves only 68000 instructions.
func (b *Backend) Finish() error {
	f, attrs := b.Out, b.F.Attrs
	// As with gcc, C gets no unwind tables unless it asks: they would fill a ROM.
	f.WantUnwind(attrs.Unwinds() && attrs&ir.Interrupt == 0 || len(f.Exceptions.Landings) > 0)
	if b.followsStack() {
		b.findDepths()
	}
	return b.ExpandAll(b)
}

func (b *Backend) StartBlock(index int) {
	if b.followsStack() {
		b.setDepth(b.depths[index])
	}
}

func (b *Backend) Expand(in *isa.Inst) {
	switch {
	case in.Op == mach.Jump:
		b.Out.Emit(mc.New(mc.BRA, 0, mc.Operand{Mode: mc.Branch8, Target: in.Target}))
	case in.Op == mach.Call:
		if b.Out.EffectsOf(in).Landing != 0 {
			b.Out.Unwinds(isa.PushedArguments, mc.SP, int64(in.Imm2))
		}
		b.ExpandCall(in)
	case !isReal(in) || !namesSymbol(in):
		b.put(*in)
	case in.Op == mc.LEA:
		b.ExpandAddress(isa.Inst{R: [4]isa.Reg{in.R[2]}, Target: in.Target, Imm: in.Imm})
	default:
		b.Refer(models.Access, *in)
		b.notePush(in)
	}
}

func (b *Backend) CallThrough(kind models.Kind, in *isa.Inst) {
	op := mc.JSR
	if kind == models.TailCall {
		op = mc.JMP
	}
	call := mc.New(op, 0, mc.At(in.R[0], 0))
	call.Effects = in.Effects
	b.Out.Emit(call)
}

func (b *Backend) Exit(in *isa.Inst) {
	if depth := b.depth; b.TakeDownFrame() {
		b.depth = depth
	}
	switch {
	case in.Op == mach.TailCall:
		b.ExpandCall(in)
	case b.F.Attrs&ir.Interrupt != 0:
		b.Out.Emit(isa.Inst{Op: mc.RTE})
	default:
		b.Out.Emit(isa.Inst{Op: mc.RTS, Effects: in.Effects})
	}
}

func (b *Backend) AddOffset(dst, base isa.Reg, offset int64) {
	b.put(mc.New(mc.LEA, 0, mc.At(base, int32(offset)), mc.Reg(dst)))
}

func (b *Backend) put(in isa.Inst) {
	b.Out.Emit(in)
	b.notePush(&in)
}

// followsStack reports whether an unwinder needs a row for each move of the stack pointer.
func (b *Backend) followsStack() bool { return b.Out.Unwind && !b.Out.Frame.Linked }

func (b *Backend) notePush(in *isa.Inst) {
	if b.followsStack() {
		b.setDepth(b.depth + pushedBy(in))
	}
}

func (b *Backend) setDepth(depth int32) {
	if depth != b.depth && depth != 0 {
		b.depth = depth
		b.Out.Unwinds(isa.DefineCFA, mc.SP, int64(depth))
	}
}

// findDepths fills b.depths. Only a block that holds the shared end of others
// can start with arguments on the stack.
func (b *Backend) findDepths() {
	blocks, fr := b.Out.Blocks, &b.frame
	b.depths = workspace.Zeroed(b.depths, len(blocks))
	position := map[isa.Target]int{}
	for i := range blocks {
		if blocks[i].Label.Index() >= fr.blocks {
			position[blocks[i].Label] = i
		}
	}
	// A branch or an exception may have been sent straight to a shared end.
	entered := map[isa.Target]bool{}
	for i := range blocks {
		for _, in := range blocks[i].Insts {
			if in.Target.Kind() == isa.LabelTarget && in.Op != mach.Jump {
				entered[in.Target] = true
			}
		}
	}
	for _, landing := range b.Out.Exceptions.Landings {
		entered[landing.Label] = true
	}
	for start := range blocks {
		if label := blocks[start].Label; label.Index() >= fr.blocks && !entered[label] {
			continue
		}
		depth := b.recordBytes() + fr.savedBytes() + int32(fr.locals)
		for i, shared := start, true; shared && b.depths[i] == 0; {
			b.depths[i] = depth
			var next isa.Target
			if i+1 < len(blocks) {
				next = blocks[i+1].Label
			}
			for k := range blocks[i].Insts {
				in := &blocks[i].Insts[k]
				if depth += pushedBy(in); in.Op == mach.Jump {
					next = in.Target
				}
			}
			i, shared = position[next]
		}
	}
}
