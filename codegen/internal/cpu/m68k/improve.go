package m68k

// This file runs the passes that need to know the registers, and which are dead.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// Improve lays out the frame, and finds the shortest instructions.
func (b *Backend) Improve() {
	b.layOutFrame()
	b.live.Find(b.Out)
	for i := range b.Out.Blocks {
		block := &b.Out.Blocks[i]
		b.lowerBlock(block.Insts)
		if b.Optimize {
			b.combine(b.live.Out[i])
		}
		b.shorten(b.live.Out[i])
		if b.Optimize {
			b.reuseFlags()
		}
		if len(b.code) > cap(block.Insts) {
			block.Insts = b.Out.Room(len(b.code))
		}
		block.Insts = append(block.Insts[:0], b.code...)
	}
}

// markLive fills b.liveAfter for b.code.
func (b *Backend) markLive(live isa.RegSet) {
	b.liveAfter = workspace.Zeroed(b.liveAfter, len(b.code))
	for i := len(b.code) - 1; i >= 0; i-- {
		b.liveAfter[i] = live
		live = b.Out.LiveBefore(&b.code[i], live)
	}
}

func isReal(in *isa.Inst) bool { return in.Op >= isa.FirstOp && in.Op < mach.Undefined }
