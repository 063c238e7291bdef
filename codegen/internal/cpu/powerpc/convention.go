package powerpc

// This file says where gcc's calls depart from clang's IR.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/prepare"
	"github.com/cmodelgen/cmodel/internal/object/calltab"
)

// largestVector is the most bytes of a vector that go in general registers.
const largestVector = 8

var convention = prepare.Convention{
	VAListSize: vaListSize,
	Unlike:     calltab.DoubleDouble,
	Tail:       prepare.TailRegisters{General: argumentRegs},
	Pass: func(part ir.Part, _ bool) prepare.Passing {
		switch {
		case part.Type.IsVector() && part.Type.Bytes() > largestVector:
			return prepare.ByAddress
		case part.Type.IsVector(), part.Flags&ir.OfComplex != 0 && part.Size <= argumentRegs*wordSize:
			return prepare.AsInteger
		}
		return prepare.AsWritten
	},
}

// libgcc's __clear_cache does nothing on this CPU.
var trampoline = ir.Trampoline{Setup: "__trampoline_setup", Size: 40}
