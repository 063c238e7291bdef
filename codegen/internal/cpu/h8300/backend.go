package h8300

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/backend"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/finish"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/prepare"
	"github.com/cmodelgen/cmodel/internal/liveness"
	"github.com/cmodelgen/cmodel/isa"
	h8 "github.com/cmodelgen/cmodel/isa/h8300"
	"github.com/cmodelgen/cmodel/models"
)

// CPU is the entry of the H8/300H and the H8S in the compiler's list.
var CPU = backend.CPU{
	DataLayout: "E-m:e-p:32:32-i64:32-f64:32-n8:16:32-S32",
	Convention: convention,
	Trampoline: trampoline,
	StandIn:    "sparc",
	New: func(s *isel.Selector, model *models.Model) backend.Backend {
		b := &Backend{Selector: s, Finisher: finish.New(s.Out, model), machine: &machineH}
		if b.isH8S = model.Target.CPU == h8.H8S; b.isH8S {
			b.machine = &machineS
		}
		return b
	},
}

// Backend compiles one function at a time.
type Backend struct {
	*isel.Selector
	finish.Finisher
	machine *mach.Machine
	isH8S   bool

	frame           frame
	places, results []isel.Place
	live            liveness.Sets[parts]
	liveAfter       []liveState
	heldAtEnd       []holdings
	kept            []isa.Inst
	entries         []int32
	// trial is a copy of an instruction, which would be allocated if it were a local variable.
	trial isa.Inst
}

// Begin starts on a function.
func (b *Backend) Begin() (backend.Setup, error) {
	b.frame = frame{}
	if err := b.F.CheckHandler(); err != nil {
		return backend.Setup{}, err
	}
	return backend.Setup{Caps: &caps, Needs: &needs, Machine: b.machine}, nil
}

var caps = ir.Caps{
	Word:           ir.I32,
	MinInt:         ir.I8,
	Native:         native,
	AccessAlign:    2,
	InlineMoves:    3,
	MinTableCases:  5,
	VAAlign:        wordBytes,
	LoopPointers:   2,
	MulSteps:       1,
	WideShiftCalls: true,
	SingleCore:     true,
}

var needs = prepare.Needs{
	StackAlign:  wordBytes,
	MaxFrame:    1 << 30,
	ExtendTo:    ir.I8,
	FitsResults: func(parts []ir.Part) bool { return len(parts) <= resultRegs },
	Selects:     func(*ir.Func, *ir.Inst) bool { return false },
}

func native(f *ir.Func, in *ir.Inst) bool {
	switch in.Op {
	case ir.SDiv, ir.UDiv, ir.SRem, ir.URem:
		return in.Type != ir.I32
	case ir.ByteSwap:
		return in.Type > ir.I8
	case ir.FunnelLeft, ir.FunnelRight:
		return f.Insts[in.C].Op == ir.Const && (in.Type == ir.I32 || in.A == in.B)
	case ir.Mul, ir.SMulWide, ir.UMulWide, ir.AddPair, ir.SubPair,
		ir.SAddOverflow, ir.UAddOverflow, ir.SSubOverflow, ir.USubOverflow, ir.Load, ir.Store,
		ir.Alloca, ir.StackSave, ir.StackRestore, ir.FrameAddress, ir.ReturnAddress, ir.VAStart, ir.Trap:
		return true
	}
	return false
}
