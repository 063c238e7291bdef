package h8300

// This file says where gcc's calls depart from clang's IR.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/prepare"
	"github.com/cmodelgen/cmodel/internal/object/calltab"
)

var convention = prepare.Convention{
	VAListSize: wordBytes,
	Tail:       prepare.TailRegisters{General: argumentRegs},
	Pass: func(part ir.Part, _ bool) prepare.Passing {
		if part.Type.IsVector() && part.Type.Elem().Bytes() < wordBytes {
			return prepare.AsInteger
		}
		return prepare.AsWritten
	},
	PacksPairs:        true,
	ClangTakesAddress: true,
	Unlike:            calltab.Double,
}

var trampoline = ir.Trampoline{Align: 2, Cells: []ir.Cell{
	{Type: ir.I16, Bits: 0x7a03}, {Type: ir.I32, Holds: ir.ChainAddress}, // mov.l #chain, er3
	{Type: ir.I32, Bits: 0x5a000000, Holds: ir.FunctionAddress, Width: 24}, // jmp @function:24
}}
