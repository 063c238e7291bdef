package aarch64

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/backend"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/finish"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

// CPU is AArch64's entry in the compiler's list.
var CPU = backend.CPU{
	DataLayout: "e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128",
	Convention: convention,
	Trampoline: trampoline,
	New: func(s *isel.Selector, model *models.Model) backend.Backend {
		return &Backend{Selector: s, Finisher: finish.New(s.Out, model)}
	},
}

// Backend compiles one function at a time.
type Backend struct {
	*isel.Selector
	finish.Finisher
	// limitedCaps are those of a function that its target features restrict.
	limitedCaps ir.Caps

	frame           frame
	unnamed         [2]saveArea
	places, results []isel.Place
	tests           []isa.Inst
	pairs           []loadPair
}

// Begin starts on a function.
func (b *Backend) Begin() (backend.Setup, error) {
	if b.F.Attrs&ir.Interrupt != 0 {
		return backend.Setup{}, &ir.Unsupported{Pos: b.F.Pos, Message: "interrupt handlers are not supported on aarch64"}
	}
	if b.Model.Options.SoftFloat {
		return backend.Setup{}, &ir.Unsupported{Pos: b.F.Pos, Message: "aarch64 has no soft-float ABI: compile without -msoft-float"}
	}
	b.pairs = b.pairs[:0]
	b.frame, b.unnamed = frame{saves: b.frame.saves[:0]}, [2]saveArea{}
	return backend.Setup{Caps: b.capsOf(b.F.Attrs), Needs: &needs, Machine: &machine}, b.CheckRegisterFiles()
}
