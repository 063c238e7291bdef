package powerpc

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/backend"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/finish"
	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/prepare"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

// CPU is PowerPC's entry in the compiler's list.
var CPU = backend.CPU{
	Jumps:      jumps,
	DataLayout: "E-m:e-p:32:32-i64:64-n32",
	Convention: convention,
	Trampoline: trampoline,
	ReadOptions: func(m *ir.Module, o *models.Options) {
		o.SoftFloat = m.Attrs&ir.SoftFloat != 0
	},
	New: func(s *isel.Selector, model *models.Model) backend.Backend {
		b := &Backend{Selector: s, Finisher: finish.New(s.Out, model), moves: model.Options.Position != models.Fixed}
		b.caps, b.needs = caps, needs
		if model.Options.SoftFloat {
			b.caps.Floats, b.caps.NextArgument = nil, nextAsInteger
		}
		if model.Options.EABI {
			b.needs.StackAlign = embeddedStackAlign
		}
		return b
	},
}

// Backend compiles one function at a time.
type Backend struct {
	*isel.Selector
	finish.Finisher
	// moves says that the code is position-independent.
	moves bool

	caps  ir.Caps
	needs prepare.Needs

	frame   frame
	handler handlerFrame
	// unnamed holds the argument registers of a variadic function, and transfer
	// carries numbers between the register files.
	unnamed, transfer isa.Target
	// exit is the label of a block that only returns, or zero.
	exit            isa.Target
	places, results []isel.Place
}

// Begin starts on a function.
func (b *Backend) Begin() (backend.Setup, error) {
	if err := b.F.CheckHandler(); err != nil {
		return backend.Setup{}, err
	}
	if b.F.Attrs&ir.VectorArguments != 0 {
		if pos, found := b.F.Passes(ir.Type.IsVector); found {
			return backend.Setup{}, &ir.Unsupported{Pos: pos,
				Message: "vectors cannot be passed in AltiVec registers" + b.Module.Advice("with -mno-altivec")}
		}
	}
	b.frame, b.handler, b.unnamed, b.transfer = frame{}, handlerFrame{}, 0, 0
	setup := backend.Setup{Caps: &b.caps, Needs: &b.needs, Machine: &machine}
	if b.Model.Options.EABI && b.Module.Symbols[b.F.Symbol.Index()].Name == "main" && b.F.Attrs&ir.Naked == 0 {
		setup.CallsFirst = "__eabi"
	}
	return setup, nil
}

var caps = ir.Caps{
	Word:          ir.I32,
	MinInt:        ir.I32,
	Floats:        []ir.Type{ir.F32, ir.F64},
	Native:        native,
	AccessAlign:   1,
	InlineMoves:   8,
	MinTableCases: 6,
	NextArgument:  nextArgument,
	LoopPointers:  8,
	Indexing:      ir.PlainIndex,
}

// embeddedStackAlign is all that a caller under the EABI leaves. Frames keep the usual size.
const embeddedStackAlign = 8

var needs = prepare.Needs{
	StackAlign:     stackAlign,
	MaxFrame:       1<<31 - 1<<24,
	ByValAsPointer: true,
	ExtendTo:       ir.I32,
	FitsResults:    fitsResults,
	Guard:          ir.ThreadGuard,
	Selects:        func(*ir.Func, *ir.Inst) bool { return false },

	JoinedStoreAlign: wordSize,
}

func native(f *ir.Func, in *ir.Inst) bool {
	switch in.Op {
	case ir.SDiv, ir.UDiv, ir.SMulHigh, ir.UMulHigh, ir.LeadingZeros, ir.Abs, ir.FPToSI, ir.CmpXchg:
		return in.Type == ir.I32
	case ir.ByteSwap:
		return in.Type == ir.I32 || in.Type == ir.I16
	case ir.FunnelLeft:
		return in.Type == ir.I32 && (in.A == in.B || f.Insts[in.C].Op == ir.Const)
	case ir.SIToFP, ir.UIToFP:
		return f.Insts[in.A].Type == ir.I32
	case ir.AtomicRMW:
		return in.Type == ir.I32 && ir.RMW(in.Aux) <= ir.RMWXor
	case ir.Mul, ir.AddPair, ir.SubPair, ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FMA, ir.FMulAdd, ir.FNeg, ir.FAbs,
		ir.FPTrunc, ir.FPExt, ir.Load, ir.Store, ir.Fence, ir.Prefetch, ir.ThreadPointer:
		return true
	}
	return false
}
