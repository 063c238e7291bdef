package finish

// This file emits what stands ahead of a prologue.

import (
	"cmp"
	"slices"

	"github.com/cmodelgen/cmodel/isa"
)

// Open starts a prologue with a landing pad, unless its Op is Deleted, and the nops of a patchable entry.
func (e *Finisher) Open(pad, nop isa.Inst) {
	f, entry := e.f, e.f.Entry
	if pad.Op != isa.Deleted {
		f.Emit(pad)
	}
	if !e.IsPatchable() {
		return
	}
	code, _, err := f.Machine.CPU.Encode(nil, &nop)
	f.Prefix, e.err = slices.Concat(f.Prefix, slices.Repeat(code, entry.PrefixNops)), cmp.Or(e.err, err)
	// In a block of their own, nothing is scheduled among them.
	f.StartBlock(f.NewLabel())
	if entry.PrefixNops > 0 {
		f.Blocks[0].Symbol = entry.Label
	} else {
		f.Blocks[len(f.Blocks)-1].Symbol = entry.Label
	}
	for range entry.Nops {
		f.Emit(nop)
	}
	f.StartBlock(f.NewLabel())
}

// IsPatchable reports whether the function has nops for a patcher.
func (e *Finisher) IsPatchable() bool { return e.f.Entry != nil && e.f.Entry.Label != 0 }
