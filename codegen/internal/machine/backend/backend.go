// Package backend says what the compiler needs from each CPU.
package backend

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/prepare"
	"github.com/cmodelgen/cmodel/models"
)

// CPU is the entry of one target in the compiler's list.
type CPU struct {
	// DataLayout is for a module that states none.
	DataLayout string
	// StandIn, if set, is the architecture whose IR suits a CPU that clang lacks.
	StandIn string
	// Convention says where its calls depart from what clang writes.
	Convention prepare.Convention
	Trampoline ir.Trampoline
	// Jumps, if set, gives the code of __builtin_setjmp.
	Jumps func(shadowStack bool) ir.Jumps
	// Builtins, if set, lists the intrinsics that only this CPU has.
	Builtins func() []ir.BuiltinInfo
	// ReadOptions, if set, takes from a module what the user has not chosen,
	// such as the float ABI.
	ReadOptions func(m *ir.Module, o *models.Options)
	// New returns a Backend for one goroutine. The selector's F and Out are
	// the function being compiled.
	New func(s *isel.Selector, model *models.Model) Backend
}

// Backend compiles one function at a time.
type Backend interface {
	// Begin starts on the function as it was read. An error is an *ir.Unsupported.
	Begin() (Setup, error)
	isel.Target
	// Finish is called with registers allocated and blocks in their final order.
	// It lays out the frame, and leaves only the CPU's own instructions.
	Finish() error
}

// Setup is what the shared passes need for one function.
type Setup struct {
	Caps    *ir.Caps
	Needs   *prepare.Needs
	Machine *mach.Machine
	// CallsFirst, if set, names a routine that the ABI has the function call before all else.
	CallsFirst string
}

// Improver is a Backend with work to do just after allocation, while the
// function's Flow still holds and no flag is live between blocks.
type Improver interface {
	Improve()
}

// Patcher is a Backend with work to do once the instructions have their final order.
type Patcher interface {
	Patch()
}

// FrameDescriber is a Backend whose code would be different if it had unwind rows from the start.
// It adds those that only a debugger needs once the code is final.
type FrameDescriber interface {
	DescribeFrame()
}
