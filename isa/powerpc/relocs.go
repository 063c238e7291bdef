package powerpc

// The relocations of the PowerPC ELF supplement. Those that cmodel emits or
// rewrites have a name here; the others are only read from other compilers' objects.

import "github.com/cmodelgen/cmodel/isa"

// The relocation types that generated code uses.
const (
	RelNone          isa.Reloc = 0   // R_PPC_NONE
	RelAbs32         isa.Reloc = 1   // R_PPC_ADDR32
	RelPrel32        isa.Reloc = 26  // R_PPC_REL32
	RelAbs16         isa.Reloc = 3   // R_PPC_ADDR16
	RelAbsLo         isa.Reloc = 4   // R_PPC_ADDR16_LO
	RelAbsHa         isa.Reloc = 6   // R_PPC_ADDR16_HA
	RelPrelLo        isa.Reloc = 250 // R_PPC_REL16_LO
	RelPrelHa        isa.Reloc = 252 // R_PPC_REL16_HA
	RelSmallData     isa.Reloc = 32  // R_PPC_SDAREL16
	RelSmallConstant isa.Reloc = 108 // R_PPC_EMB_SDA2REL
	RelAnyArea       isa.Reloc = 109 // R_PPC_EMB_SDA21
	RelBranch24      isa.Reloc = 10  // R_PPC_REL24
	RelPLTBranch24   isa.Reloc = 18  // R_PPC_PLTREL24
	RelLocalBranch24 isa.Reloc = 23  // R_PPC_LOCAL24PC
	RelBranch14      isa.Reloc = 11  // R_PPC_REL14
	RelGOT           isa.Reloc = 14  // R_PPC_GOT16
	RelGOTLo         isa.Reloc = 15  // R_PPC_GOT16_LO
	RelGOTHa         isa.Reloc = 17  // R_PPC_GOT16_HA
	RelPLTLo         isa.Reloc = 29  // R_PPC_PLT16_LO
	RelPLTHa         isa.Reloc = 31  // R_PPC_PLT16_HA
	RelPLTSeq        isa.Reloc = 119 // R_PPC_PLTSEQ
	RelPLTCall       isa.Reloc = 120 // R_PPC_PLTCALL
	RelTLS           isa.Reloc = 67  // R_PPC_TLS
	RelTLSIndexCall  isa.Reloc = 95  // R_PPC_TLSGD
	RelTLSModuleCall isa.Reloc = 96  // R_PPC_TLSLD
	RelTPLo          isa.Reloc = 70  // R_PPC_TPREL16_LO
	RelTPHa          isa.Reloc = 72  // R_PPC_TPREL16_HA
	RelDTP32         isa.Reloc = 78  // R_PPC_DTPREL32
	RelTLSIndex      isa.Reloc = 79  // R_PPC_GOT_TLSGD16
	RelTPSlot        isa.Reloc = 87  // R_PPC_GOT_TPREL16
)

// Relocs is the relocation table. A 16-bit field starts two bytes into its instruction.
var Relocs = isa.RelocTable{
	RelNone: {Name: "R_PPC_NONE"},

	RelAbs32:  {Name: "R_PPC_ADDR32", To: isa.ToSymbol, Field: word32},
	24:        {Name: "R_PPC_UADDR32", To: isa.ToSymbol, Field: word32},
	25:        {Name: "R_PPC_UADDR16", To: isa.ToSymbol, Field: either16},
	RelPrel32: {Name: "R_PPC_REL32", To: isa.ToSymbol, From: isa.FromPlace, Field: word32},
	RelAbs16:  {Name: "R_PPC_ADDR16", To: isa.ToSymbol, Field: either16},
	RelAbsLo:  {Name: "R_PPC_ADDR16_LO", Syntax: "%s@l", To: isa.ToSymbol, Field: low16},
	5:         {Name: "R_PPC_ADDR16_HI", Syntax: "%s@h", To: isa.ToSymbol, Field: high16},
	RelAbsHa:  {Name: "R_PPC_ADDR16_HA", Syntax: "%s@ha", To: isa.ToSymbol, Field: adjusted16},
	249:       {Name: "R_PPC_REL16", Syntax: "%s-.-2", To: isa.ToSymbol, From: isa.FromPlace, Field: signed16},
	RelPrelLo: {Name: "R_PPC_REL16_LO", Syntax: "%s-.-2@l", To: isa.ToSymbol, From: isa.FromPlace, Field: low16},
	251:       {Name: "R_PPC_REL16_HI", Syntax: "%s-.-2@h", To: isa.ToSymbol, From: isa.FromPlace, Field: high16},
	RelPrelHa: {
		Name: "R_PPC_REL16_HA", Syntax: "%s-.-2@ha", To: isa.ToSymbol, From: isa.FromPlace, Field: adjusted16,
	},
	RelSmallData: {Name: "R_PPC_SDAREL16", Syntax: "%s@sdarel", To: isa.ToSymbol, From: isa.FromBase, Field: signed16},
	RelSmallConstant: {
		Name: "R_PPC_EMB_SDA2REL", Syntax: "%s@sda2rel", To: isa.ToSymbol, From: isa.FromSecondBase, Field: signed16,
	},
	RelAnyArea: {
		Name: "R_PPC_EMB_SDA21", Syntax: "%s@sda21", To: isa.ToSymbol, From: isa.FromBase,
		Field: isa.RelocField{Size: 4, Bits: 16, Check: isa.CheckSigned},
	},

	2:           {Name: "R_PPC_ADDR24", To: isa.ToSymbol, Field: branch24},
	7:           {Name: "R_PPC_ADDR14", To: isa.ToSymbol, Field: branch14},
	RelBranch24: {Name: "R_PPC_REL24", To: isa.ToCallee, From: isa.FromPlace, Field: branch24},
	RelPLTBranch24: {
		Name: "R_PPC_PLTREL24", Syntax: "%s@plt", To: isa.ToCallee, From: isa.FromPlace, Field: branch24,
	},
	RelLocalBranch24: {
		Name: "R_PPC_LOCAL24PC", Syntax: "%s@local", To: isa.ToCallee, From: isa.FromPlace, Field: branch24,
	},
	RelBranch14: {Name: "R_PPC_REL14", To: isa.ToSymbol, From: isa.FromPlace, Field: branch14},
	12:          {Name: "R_PPC_REL14_BRTAKEN", To: isa.ToSymbol, From: isa.FromPlace, Field: branch14},
	13:          {Name: "R_PPC_REL14_BRNTAKEN", To: isa.ToSymbol, From: isa.FromPlace, Field: branch14},

	RelGOT:     {Name: "R_PPC_GOT16", Syntax: "%s@got", To: isa.ToGOTSlot, From: isa.FromGOT, Field: signed16},
	RelGOTLo:   {Name: "R_PPC_GOT16_LO", Syntax: "%s@got@l", To: isa.ToGOTSlot, From: isa.FromGOT, Field: low16},
	16:         {Name: "R_PPC_GOT16_HI", Syntax: "%s@got@h", To: isa.ToGOTSlot, From: isa.FromGOT, Field: high16},
	RelGOTHa:   {Name: "R_PPC_GOT16_HA", Syntax: "%s@got@ha", To: isa.ToGOTSlot, From: isa.FromGOT, Field: adjusted16},
	RelPLTLo:   {Name: "R_PPC_PLT16_LO", Syntax: "%s@plt@l", To: isa.ToPLTSlot, From: isa.FromGOT, Field: low16},
	30:         {Name: "R_PPC_PLT16_HI", Syntax: "%s@plt@h", To: isa.ToPLTSlot, From: isa.FromGOT, Field: high16},
	RelPLTHa:   {Name: "R_PPC_PLT16_HA", Syntax: "%s@plt@ha", To: isa.ToPLTSlot, From: isa.FromGOT, Field: adjusted16},
	RelPLTSeq:  {Name: "R_PPC_PLTSEQ"},
	RelPLTCall: {Name: "R_PPC_PLTCALL"},

	RelTLS:           {Name: "R_PPC_TLS"},
	RelTLSIndexCall:  {Name: "R_PPC_TLSGD"},
	RelTLSModuleCall: {Name: "R_PPC_TLSLD"},
	69:               {Name: "R_PPC_TPREL16", Syntax: "%s@tprel", To: isa.ToTPOffset, Field: signed16},
	RelTPLo:          {Name: "R_PPC_TPREL16_LO", Syntax: "%s@tprel@l", To: isa.ToTPOffset, Field: low16},
	71:               {Name: "R_PPC_TPREL16_HI", Syntax: "%s@tprel@h", To: isa.ToTPOffset, Field: high16},
	RelTPHa:          {Name: "R_PPC_TPREL16_HA", Syntax: "%s@tprel@ha", To: isa.ToTPOffset, Field: adjusted16},
	74:               {Name: "R_PPC_DTPREL16", Syntax: "%s@dtprel", To: isa.ToDTPOffset, Field: signed16},
	75:               {Name: "R_PPC_DTPREL16_LO", Syntax: "%s@dtprel@l", To: isa.ToDTPOffset, Field: low16},
	76:               {Name: "R_PPC_DTPREL16_HI", Syntax: "%s@dtprel@h", To: isa.ToDTPOffset, Field: high16},
	77:               {Name: "R_PPC_DTPREL16_HA", Syntax: "%s@dtprel@ha", To: isa.ToDTPOffset, Field: adjusted16},
	73:               {Name: "R_PPC_TPREL32", To: isa.ToTPOffset, Field: word32},
	RelDTP32:         {Name: "R_PPC_DTPREL32", To: isa.ToDTPOffset, Field: word32},
	RelTLSIndex: {
		Name: "R_PPC_GOT_TLSGD16", Syntax: "%s@got@tlsgd", To: isa.ToTLSIndex, From: isa.FromGOT, Field: signed16,
	},
	80: {
		Name: "R_PPC_GOT_TLSGD16_LO", Syntax: "%s@got@tlsgd@l", To: isa.ToTLSIndex, From: isa.FromGOT, Field: low16,
	},
	81: {
		Name: "R_PPC_GOT_TLSGD16_HI", Syntax: "%s@got@tlsgd@h", To: isa.ToTLSIndex, From: isa.FromGOT, Field: high16,
	},
	82: {
		Name: "R_PPC_GOT_TLSGD16_HA", Syntax: "%s@got@tlsgd@ha", To: isa.ToTLSIndex, From: isa.FromGOT,
		Field: adjusted16,
	},
	83: {
		Name: "R_PPC_GOT_TLSLD16", Syntax: "%s@got@tlsld", To: isa.ToTLSModule, From: isa.FromGOT, Field: signed16,
	},
	84: {
		Name: "R_PPC_GOT_TLSLD16_LO", Syntax: "%s@got@tlsld@l", To: isa.ToTLSModule, From: isa.FromGOT, Field: low16,
	},
	85: {
		Name: "R_PPC_GOT_TLSLD16_HI", Syntax: "%s@got@tlsld@h", To: isa.ToTLSModule, From: isa.FromGOT, Field: high16,
	},
	86: {
		Name: "R_PPC_GOT_TLSLD16_HA", Syntax: "%s@got@tlsld@ha", To: isa.ToTLSModule, From: isa.FromGOT,
		Field: adjusted16,
	},
	RelTPSlot: {
		Name: "R_PPC_GOT_TPREL16", Syntax: "%s@got@tprel", To: isa.ToTPSlot, From: isa.FromGOT, Field: signed16,
	},
	88: {
		Name: "R_PPC_GOT_TPREL16_LO", Syntax: "%s@got@tprel@l", To: isa.ToTPSlot, From: isa.FromGOT, Field: low16,
	},
	89: {
		Name: "R_PPC_GOT_TPREL16_HI", Syntax: "%s@got@tprel@h", To: isa.ToTPSlot, From: isa.FromGOT, Field: high16,
	},
	90: {
		Name: "R_PPC_GOT_TPREL16_HA", Syntax: "%s@got@tprel@ha", To: isa.ToTPSlot, From: isa.FromGOT, Field: adjusted16,
	},
}

var (
	word32     = isa.RelocField{Size: 4, Bits: 32}
	either16   = isa.RelocField{Size: 2, Bits: 16, Check: isa.CheckEither}
	signed16   = isa.RelocField{Size: 2, Bits: 16, Check: isa.CheckSigned}
	low16      = isa.RelocField{Size: 2, Bits: 16}
	high16     = isa.RelocField{Size: 2, Bits: 16, Shift: 16}
	adjusted16 = isa.RelocField{Size: 2, Bits: 16, Shift: 16, Round: true}
	branch24   = isa.RelocField{Size: 4, Pos: 2, Bits: 24, Shift: 2, Check: isa.CheckSigned, Exact: true}
	branch14   = isa.RelocField{Size: 4, Pos: 2, Bits: 14, Shift: 2, Check: isa.CheckSigned, Exact: true}
)
