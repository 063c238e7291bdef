package x86

// The relocations of the x86-64 psABI. Every field is a whole number of bytes.
// A displacement counts from the end of its instruction, so its addend includes
// the distance from the field to there: -4, less the size of any immediate.

import "github.com/cmodelgen/cmodel/isa"

// The relocation types that generated code uses, or that the linker rewrites.
const (
	RelNone        isa.Reloc = 0  // R_X86_64_NONE
	RelAbs64       isa.Reloc = 1  // R_X86_64_64
	RelPC32        isa.Reloc = 2  // R_X86_64_PC32
	RelPLT32       isa.Reloc = 4  // R_X86_64_PLT32
	RelGOTPCRel    isa.Reloc = 9  // R_X86_64_GOTPCREL
	RelAbs32       isa.Reloc = 10 // R_X86_64_32
	RelAbs32S      isa.Reloc = 11 // R_X86_64_32S
	RelAbs16       isa.Reloc = 12 // R_X86_64_16
	RelPC16        isa.Reloc = 13 // R_X86_64_PC16
	RelAbs8        isa.Reloc = 14 // R_X86_64_8
	RelPC8         isa.Reloc = 15 // R_X86_64_PC8
	RelDTPOff64    isa.Reloc = 17 // R_X86_64_DTPOFF64
	RelTPOff64     isa.Reloc = 18 // R_X86_64_TPOFF64
	RelTLSGD       isa.Reloc = 19 // R_X86_64_TLSGD
	RelTLSLD       isa.Reloc = 20 // R_X86_64_TLSLD
	RelDTPOff32    isa.Reloc = 21 // R_X86_64_DTPOFF32
	RelGOTTPOff    isa.Reloc = 22 // R_X86_64_GOTTPOFF
	RelTPOff32     isa.Reloc = 23 // R_X86_64_TPOFF32
	RelPC64        isa.Reloc = 24 // R_X86_64_PC64
	RelGOT64       isa.Reloc = 27 // R_X86_64_GOT64
	RelGOTPC64     isa.Reloc = 29 // R_X86_64_GOTPC64
	RelPLTOff64    isa.Reloc = 31 // R_X86_64_PLTOFF64
	RelTLSDesc     isa.Reloc = 34 // R_X86_64_GOTPC32_TLSDESC
	RelTLSDescCall isa.Reloc = 35 // R_X86_64_TLSDESC_CALL
	RelGOTPCRelX   isa.Reloc = 41 // R_X86_64_GOTPCRELX: the linker may rewrite the instruction
	RelRexGOTPCRel isa.Reloc = 42 // R_X86_64_REX_GOTPCRELX: likewise, and it has a REX prefix
)

// Relocs is the relocation table.
var Relocs = isa.RelocTable{
	RelNone: {Name: "R_X86_64_NONE"},

	RelAbs64: {Name: "R_X86_64_64", To: isa.ToSymbol, Field: dataField(8)},
	RelAbs32: {
		Name: "R_X86_64_32", To: isa.ToSymbol, Field: isa.RelocField{Size: 4, Bits: 32, Check: isa.CheckUnsigned},
	},
	RelAbs32S: {Name: "R_X86_64_32S", To: isa.ToSymbol, Field: signedField(4)},
	RelAbs16:  {Name: "R_X86_64_16", To: isa.ToSymbol, Field: dataField(2)},
	RelAbs8:   {Name: "R_X86_64_8", To: isa.ToSymbol, Field: dataField(1)},

	RelPC64:  wideDistance("R_X86_64_PC64", isa.ToSymbol),
	RelPC32:  fromPlace("R_X86_64_PC32", "", isa.ToSymbol, 4),
	RelPC16:  fromPlace("R_X86_64_PC16", "", isa.ToSymbol, 2),
	RelPC8:   fromPlace("R_X86_64_PC8", "", isa.ToSymbol, 1),
	RelPLT32: fromPlace("R_X86_64_PLT32", "%s@PLT", isa.ToCallee, 4),

	RelGOTPCRel:    fromPlace("R_X86_64_GOTPCREL", "%s@GOTPCREL", isa.ToGOTSlot, 4),
	RelGOTPCRelX:   fromPlace("R_X86_64_GOTPCRELX", "%s@GOTPCREL", isa.ToGOTSlot, 4),
	RelRexGOTPCRel: fromPlace("R_X86_64_REX_GOTPCRELX", "%s@GOTPCREL", isa.ToGOTSlot, 4),
	43:             fromPlace("R_X86_64_CODE_4_GOTPCRELX", "%s@GOTPCREL", isa.ToGOTSlot, 4),
	28:             fromPlace("R_X86_64_GOTPCREL64", "", isa.ToGOTSlot, 8),

	26:         fromPlace("R_X86_64_GOTPC32", "", isa.ToGOT, 4),
	RelGOTPC64: wideDistance("R_X86_64_GOTPC64", isa.ToGOT),

	3:           fromGOT("R_X86_64_GOT32", "%s@GOT", isa.ToGOTSlot, 4),
	25:          fromGOT("R_X86_64_GOTOFF64", "%s@GOTOFF", isa.ToSymbol, 8),
	RelGOT64:    fromGOT("R_X86_64_GOT64", "%s@GOT", isa.ToGOTSlot, 8),
	30:          fromGOT("R_X86_64_GOTPLT64", "%s@GOTPLT", isa.ToGOTSlot, 8),
	RelPLTOff64: fromGOT("R_X86_64_PLTOFF64", "%s@PLTOFF", isa.ToCallee, 8),

	32: {Name: "R_X86_64_SIZE32", Syntax: "%s@SIZE", To: isa.ToSize, Field: dataField(4)},
	33: {Name: "R_X86_64_SIZE64", Syntax: "%s@SIZE", To: isa.ToSize, Field: dataField(8)},

	RelTLSGD:       fromPlace("R_X86_64_TLSGD", "%s@tlsgd", isa.ToTLSIndex, 4),
	RelTLSLD:       fromPlace("R_X86_64_TLSLD", "%s@tlsld", isa.ToTLSModule, 4),
	RelGOTTPOff:    fromPlace("R_X86_64_GOTTPOFF", "%s@gottpoff", isa.ToTPSlot, 4),
	RelTLSDesc:     fromPlace("R_X86_64_GOTPC32_TLSDESC", "%s@tlsdesc", isa.ToTLSDesc, 4),
	RelTLSDescCall: {Name: "R_X86_64_TLSDESC_CALL", Syntax: "%s@tlscall"},
	RelDTPOff32:    {Name: "R_X86_64_DTPOFF32", Syntax: "%s@dtpoff", To: isa.ToDTPOffset, Field: signedField(4)},
	RelDTPOff64:    {Name: "R_X86_64_DTPOFF64", Syntax: "%s@dtpoff", To: isa.ToDTPOffset, Field: signedField(8)},
	RelTPOff32:     {Name: "R_X86_64_TPOFF32", Syntax: "%s@tpoff", To: isa.ToTPOffset, Field: signedField(4)},
	RelTPOff64:     {Name: "R_X86_64_TPOFF64", Syntax: "%s@tpoff", To: isa.ToTPOffset, Field: signedField(8)},
}

func dataField(size uint8) isa.RelocField {
	return isa.RelocField{Size: size, Bits: 8 * size, Check: isa.CheckEither}
}

func signedField(size uint8) isa.RelocField {
	return isa.RelocField{Size: size, Bits: 8 * size, Check: isa.CheckSigned}
}

func fromPlace(name, syntax string, to isa.RelocTarget, size uint8) isa.RelocInfo {
	return isa.RelocInfo{
		Name: name, Syntax: syntax, To: to, From: isa.FromPlace, FromEnd: true, Field: signedField(size),
	}
}

// wideDistance is the immediate of a MOVABS, which measures from the start of that instruction.
func wideDistance(name string, to isa.RelocTarget) isa.RelocInfo {
	return isa.RelocInfo{Name: name, Syntax: "%s-.", To: to, From: isa.FromPlace, Lead: 2, Field: signedField(8)}
}

func fromGOT(name, syntax string, to isa.RelocTarget, size uint8) isa.RelocInfo {
	return isa.RelocInfo{Name: name, Syntax: syntax, To: to, From: isa.FromGOT, Field: signedField(size)}
}
