package mips

// This file says where gcc's calls depart from clang's IR.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/prepare"
)

var convention = prepare.Convention{
	VAListSize: wordSize,
	PacksPairs: true,
	Tail:       prepare.TailRegisters{General: inRegisters / wordSize},
}

var trampoline = ir.Trampoline{Align: wordSize, Cached: true, Cells: []ir.Cell{
	{Type: ir.I32, Bits: 0x3c190000, Holds: ir.FunctionAddress, Shift: 16, Width: 16}, // lui $t9
	{Type: ir.I32, Bits: 0x37390000, Holds: ir.FunctionAddress, Width: 16},            // ori $t9, $t9
	{Type: ir.I32, Bits: 0x3c0f0000, Holds: ir.ChainAddress, Shift: 16, Width: 16},    // lui $t7
	{Type: ir.I32, Bits: 0x03200008},                                                  // jr $t9
	{Type: ir.I32, Bits: 0x35ef0000, Holds: ir.ChainAddress, Width: 16},               // ori $t7, $t7
}}
