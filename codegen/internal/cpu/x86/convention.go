package x86

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/prepare"
)

var convention = prepare.Convention{
	VAListSize:          vaListSize,
	FlexibleInRegisters: 2 * wordBytes,
	Tail:                prepare.TailRegisters{General: len(generalArguments), Float: floatArguments},
}

var trampoline = ir.Trampoline{Align: 1, Cells: []ir.Cell{
	{Type: ir.I16, Bits: 0xbb49}, {Type: ir.I64, Holds: ir.FunctionAddress}, // movabs $function, %r11
	{Type: ir.I16, Bits: 0xba49}, {Type: ir.I64, Holds: ir.ChainAddress}, // movabs $chain, %r10
	{Type: ir.I16, Bits: 0xff49}, {Type: ir.I8, Bits: 0xe3}, // jmp *%r11
}}
