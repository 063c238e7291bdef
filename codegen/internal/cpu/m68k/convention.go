package m68k

// This file says where gcc's calls depart from clang's IR.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/prepare"
	"github.com/cmodelgen/cmodel/internal/object/calltab"
)

var convention = prepare.Convention{
	VAListSize: slotBytes,
	Pass: func(part ir.Part, isResult bool) prepare.Passing {
		fitsResults := part.Flags&ir.Compact != 0 && int(part.Size) <= len(resultPlaces)*slotBytes
		if isResult && fitsResults || part.Type.IsVector() && part.Type.Elem().Bytes() < slotBytes {
			return prepare.AsInteger
		}
		return prepare.AsWritten
	},
	ClangTakesAddress: true,
	Unlike:            calltab.LongDouble | calltab.FloatResult | calltab.AddressedResult,
}

// The 68000 has no cache, but its code also runs on CPUs that do.
var trampoline = ir.Trampoline{Align: 2, Cached: true, Cells: []ir.Cell{
	{Type: ir.I16, Bits: 0x207c}, {Type: ir.I32, Holds: ir.ChainAddress}, // movea.l #chain, a0
	{Type: ir.I16, Bits: 0x4ef9}, {Type: ir.I32, Holds: ir.FunctionAddress}, // jmp function
}}
