// Package m68k selects instructions for the plain 68000, and follows gcc's
// calling convention.
//
// A virtual register may be a data or an address register until an operand asks
// for one kind. So the selector writes the general form of each instruction, and
// the short forms are found after allocation, when the kinds are known and it is
// clear which registers are free.
//
// Every move changes the flags, so a test is always glued to its reader.
package m68k

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/backend"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/finish"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

// CPU is the 68000's entry in the compiler's list.
var CPU = backend.CPU{
	DataLayout: "E-m:e-p:32:16:32-i8:8:8-i16:16:16-i32:16:32-n8:16:32-a:0:16-S16",
	Convention: convention,
	Trampoline: trampoline,
	New: func(s *isel.Selector, model *models.Model) backend.Backend {
		b := &Backend{Selector: s, Finisher: finish.New(s.Out, model), machine: machine}
		b.machine.Fold, b.machine.Absorb = b.fold, b.absorb
		return b
	},
}

// Backend compiles one function at a time.
type Backend struct {
	*isel.Selector
	finish.Finisher
	machine mach.Machine

	frame  frame
	places []isel.Place

	live mach.Liveness
	// liveAfter is indexed by instruction of one block.
	liveAfter []isa.RegSet
	// spare has the registers that may be changed wherever they are dead.
	spare       isa.RegSet
	code, other []isa.Inst
	// depth is how far the stack pointer lies below the call frame, and depths that at the start of each block.
	depth  int32
	depths []int32
}

// Begin starts on a function.
func (b *Backend) Begin() (backend.Setup, error) {
	if err := b.F.CheckHandler(); err != nil {
		return backend.Setup{}, err
	}
	b.frame = frame{}
	return backend.Setup{Caps: &caps, Needs: &needs, Machine: &b.machine}, nil
}

func (b *Backend) isFixed() bool { return b.Model.Options.Position == models.Fixed }

// isHot reports whether registers are well spent on saving time in the current block.
func (b *Backend) isHot() bool { return b.Optimize && !b.Out.ForSize && b.InLoop() }
