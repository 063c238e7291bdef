package x86

import (
	"sync"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/backend"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/finish"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

// CPU is x86-64's entry in the compiler's list.
var CPU = backend.CPU{
	DataLayout: "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
	Convention: convention,
	Trampoline: trampoline,
	Jumps:      jumps,
	Builtins:   sync.OnceValue(builtinInfos),
	New: func(s *isel.Selector, model *models.Model) backend.Backend {
		return &Backend{Selector: s, Finisher: finish.New(s.Out, model), reachable: map[reference]bool{}}
	},
}

// Backend compiles one function at a time.
type Backend struct {
	*isel.Selector
	finish.Finisher
	machine *mach.Machine
	// reachable remembers what the code model has said of the module's symbols.
	reachable map[reference]bool

	places, results []isel.Place
	function
}

// function is what starts afresh with each function.
type function struct {
	frame frame
	// saveArea holds the argument registers that no parameter names, and spare
	// is for moves by way of memory.
	saveArea, spare isa.Target
	// partner is an instruction still to be selected, which must also give a later one's result.
	partner struct{ first, other ir.Value }
}

const levelTwo = ir.HasPOPCNT | ir.HasSSE3 | ir.HasSSSE3 | ir.HasSSE41 | ir.HasSSE42

// levels has the extensions of each value of -mcpu.
var levels = map[string]ir.Attrs{
	"x86-64-v2": levelTwo,
	"x86-64-v3": levelTwo | ir.HasLZCNT | ir.HasBMI | ir.HasAVX,
	"x86-64-v4": levelTwo | ir.HasLZCNT | ir.HasBMI | ir.HasAVX,
}

// Begin starts on a function.
func (b *Backend) Begin() (backend.Setup, error) {
	refuse := func(message string) (backend.Setup, error) {
		return backend.Setup{}, &ir.Unsupported{Pos: b.F.Pos, Message: message}
	}
	switch {
	case b.F.Attrs&ir.Interrupt != 0:
		return refuse("interrupt handlers are not supported on x86_64")
	case b.Model.Options.SoftFloat:
		return refuse("x86_64 has no soft-float ABI: compile without -msoft-float")
	}
	b.F.Attrs |= levels[b.Model.Options.CPU]
	b.function = function{}
	b.chooseMachine()
	setup := backend.Setup{Caps: pick(b.has(ir.NoFloatRegs), &generalCaps, &caps), Needs: &needs, Machine: b.machine}
	return setup, b.CheckRegisterFiles()
}

// chooseMachine allocates alike in every model, so that far code relaxes to that of the
// small one. Only where far forms have no red zone in which to save registers do they get their own.
func (b *Backend) chooseMachine() {
	b.machine, b.Keep = nearMachine, 0
	switch size := b.Model.Options.Size; {
	case size != models.Medium && size != models.Large:
	case b.has(ir.NoRedZone):
		b.machine = farMachine
	default:
		b.Keep = b.Model.Target.Scratch
	}
}

func (b *Backend) has(extension ir.Attrs) bool { return b.F.Attrs&extension != 0 }
