package mips

// The relocations of the o32 ABI that static programs use.

import "github.com/cmodelgen/cmodel/isa"

// The relocation types.
const (
	RelAbs16       isa.Reloc = 1   // R_MIPS_16
	RelAbs32       isa.Reloc = 2   // R_MIPS_32
	RelRelative    isa.Reloc = 3   // R_MIPS_REL32
	RelJump        isa.Reloc = 4   // R_MIPS_26
	RelHi          isa.Reloc = 5   // R_MIPS_HI16
	RelLo          isa.Reloc = 6   // R_MIPS_LO16
	RelSmallData   isa.Reloc = 7   // R_MIPS_GPREL16
	RelLiteral     isa.Reloc = 8   // R_MIPS_LITERAL
	RelGOT         isa.Reloc = 9   // R_MIPS_GOT16
	RelBranch      isa.Reloc = 10  // R_MIPS_PC16
	RelSmallData32 isa.Reloc = 12  // R_MIPS_GPREL32
	RelCallHint    isa.Reloc = 37  // R_MIPS_JALR
	RelModuleHi    isa.Reloc = 44  // R_MIPS_TLS_DTPREL_HI16
	RelThreadHi    isa.Reloc = 49  // R_MIPS_TLS_TPREL_HI16
	RelPrelHi      isa.Reloc = 64  // R_MIPS_PCHI16
	RelPrelLo      isa.Reloc = 65  // R_MIPS_PCLO16
	RelPrel32      isa.Reloc = 248 // R_MIPS_PC32
)

// Relocs is the relocation table.
var Relocs = isa.RelocTable{
	0: {Name: "R_MIPS_NONE"},
	RelAbs16: {
		Name: "R_MIPS_16", To: isa.ToSymbol, Field: isa.RelocField{Size: 2, Bits: 16, Check: isa.CheckEither},
	},
	RelAbs32:    {Name: "R_MIPS_32", To: isa.ToSymbol, Field: word32},
	RelRelative: {Name: "R_MIPS_REL32"},
	RelJump:     {Name: "R_MIPS_26", To: isa.ToCallee, From: isa.FromRegion, Field: jump26},
	RelHi:       {Name: "R_MIPS_HI16", Syntax: "%hi(%s)", To: isa.ToSymbol, Field: high16},
	RelLo:       {Name: "R_MIPS_LO16", Syntax: "%lo(%s)", To: isa.ToSymbol, Field: low16},
	RelSmallData: {
		Name: "R_MIPS_GPREL16", Syntax: "%gp_rel(%s)", To: isa.ToSymbol, From: isa.FromBase, Field: signed16,
	},
	RelLiteral:     {Name: "R_MIPS_LITERAL", To: isa.ToSymbol, From: isa.FromBase, Field: signed16},
	RelBranch:      {Name: "R_MIPS_PC16", To: isa.ToCallee, From: isa.FromPlace, Lead: -4, Field: branch16},
	RelSmallData32: {Name: "R_MIPS_GPREL32", To: isa.ToSymbol, From: isa.FromBase, Field: word32},
	RelCallHint:    {Name: "R_MIPS_JALR"},
	RelPrelHi: {
		Name: "R_MIPS_PCHI16", Syntax: "%pcrel_hi(%s)", To: isa.ToSymbol, From: isa.FromPlace, Field: high16,
	},
	RelPrelLo: {
		Name: "R_MIPS_PCLO16", Syntax: "%pcrel_lo(%s)", To: isa.ToSymbol, From: isa.FromPlace, Field: low16,
	},
	RelPrel32: {Name: "R_MIPS_PC32", Syntax: "%s-.", To: isa.ToSymbol, From: isa.FromPlace, Field: word32},

	// Only other compilers use these.
	RelGOT:      {Name: "R_MIPS_GOT16", To: isa.ToGOTSlot, From: isa.FromBase, Field: signed16},
	11:          {Name: "R_MIPS_CALL16", To: isa.ToGOTSlot, From: isa.FromBase, Field: signed16},
	22:          {Name: "R_MIPS_GOT_HI16", To: isa.ToGOTSlot, From: isa.FromBase, Field: high16},
	23:          {Name: "R_MIPS_GOT_LO16", To: isa.ToGOTSlot, From: isa.FromBase, Field: low16},
	30:          {Name: "R_MIPS_CALL_HI16", To: isa.ToGOTSlot, From: isa.FromBase, Field: high16},
	31:          {Name: "R_MIPS_CALL_LO16", To: isa.ToGOTSlot, From: isa.FromBase, Field: low16},
	39:          {Name: "R_MIPS_TLS_DTPREL32", To: isa.ToDTPOffset, Field: word32},
	42:          {Name: "R_MIPS_TLS_GD", To: isa.ToTLSIndex, From: isa.FromBase, Field: signed16},
	43:          {Name: "R_MIPS_TLS_LDM", To: isa.ToTLSModule, From: isa.FromBase, Field: signed16},
	RelModuleHi: {Name: "R_MIPS_TLS_DTPREL_HI16", To: isa.ToDTPOffset, Field: high16},
	45:          {Name: "R_MIPS_TLS_DTPREL_LO16", To: isa.ToDTPOffset, Field: low16},
	46:          {Name: "R_MIPS_TLS_GOTTPREL", To: isa.ToTPSlot, From: isa.FromBase, Field: signed16},
	47:          {Name: "R_MIPS_TLS_TPREL32", To: isa.ToTPOffset, Field: word32},
	RelThreadHi: {Name: "R_MIPS_TLS_TPREL_HI16", To: isa.ToTPOffset, Field: high16},
	50:          {Name: "R_MIPS_TLS_TPREL_LO16", To: isa.ToTPOffset, Field: low16},
}

var (
	word32   = isa.RelocField{Size: 4, Bits: 32}
	signed16 = isa.RelocField{Size: 4, Bits: 16, Check: isa.CheckSigned}
	low16    = isa.RelocField{Size: 4, Bits: 16}
	high16   = isa.RelocField{Size: 4, Bits: 16, Shift: 16, Round: true}
	branch16 = isa.RelocField{Size: 4, Bits: 16, Shift: 2, Check: isa.CheckSigned, Exact: true}
	jump26   = isa.RelocField{Size: 4, Bits: 26, Shift: 2, Check: isa.CheckUnsigned, Exact: true}
)
