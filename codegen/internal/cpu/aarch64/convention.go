package aarch64

// This file says where gcc's calls depart from clang's IR.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/prepare"
)

var convention = prepare.Convention{
	VAListSize: vaListSize,
	Tail:       prepare.TailRegisters{General: argumentRegs, Float: argumentRegs},
	// clang makes an integer of a vector of under 8 bytes only if it is an argument.
	Pass: func(part ir.Part, isResult bool) prepare.Passing {
		if isResult && part.Type.IsVector() && part.Type.Bytes() < 8 {
			return prepare.AsInteger
		}
		return prepare.AsWritten
	},
}

var trampoline = ir.Trampoline{Align: 4, Cached: true, Cells: []ir.Cell{
	{Type: ir.I32, Bits: 0x58000092}, // ldr x18, .+16
	{Type: ir.I32, Bits: 0x580000b1}, // ldr x17, .+20
	{Type: ir.I64, Bits: 0xd61f0220}, // br x17
	{Type: ir.I64, Holds: ir.ChainAddress},
	{Type: ir.I64, Holds: ir.FunctionAddress},
}}
