package h8300

import "github.com/cmodelgen/cmodel/isa"

// The relocation types. Those with two widths in their name tell a linker that
// the field is the address in an instruction that has a shorter form.
const (
	RelNone   isa.Reloc = 0  // R_H8_NONE
	Rel32     isa.Reloc = 1  // R_H8_DIR32
	RelWord   isa.Reloc = 17 // R_H8_DIR16
	RelByte   isa.Reloc = 24 // R_H8_DIR8
	RelPC16   isa.Reloc = 31 // R_H8_PCREL16
	RelPC8    isa.Reloc = 32 // R_H8_PCREL8
	RelPC32   isa.Reloc = 34 // R_H8_PCREL32, which GNU's tools number but neither make nor apply
	Rel16To8  isa.Reloc = 59 // R_H8_DIR16A8
	Rel16Jump isa.Reloc = 60 // R_H8_DIR16R8
	Rel32To8  isa.Reloc = 61 // R_H8_DIR24A8
	Rel24Jump isa.Reloc = 62 // R_H8_DIR24R8
	Rel32To16 isa.Reloc = 63 // R_H8_DIR32A16
	RelDisp32 isa.Reloc = 64 // R_H8_DISP32A16

	// These occur in no object, but only in the forms that a linker makes.
	RelShortened isa.Reloc = 65 // @aa:8 in place of @aa:16
	RelVector    isa.Reloc = 66 // the address of a vector that leads to the symbol
)

// A field of 8 or 16 bits may be a number or an address, which reach different
// values. The table allows both; the instruction around it decides.
var relocs = isa.RelocTable{
	RelNone: {Name: "R_H8_NONE"},
	Rel32:   {Name: "R_H8_DIR32", To: isa.ToSymbol, Field: long},
	RelWord: {Name: "R_H8_DIR16", To: isa.ToSymbol, Field: word},
	RelByte: {
		Name: "R_H8_DIR8", To: isa.ToSymbol, Field: isa.RelocField{
			Size: 1, Bits: 8, Check: isa.CheckEither, Insert: lowByte,
		},
	},
	RelPC16:   {Name: "R_H8_PCREL16", To: isa.ToSymbol, From: isa.FromPlace, Bias: -2, Field: distance(2)},
	RelPC8:    {Name: "R_H8_PCREL8", To: isa.ToSymbol, From: isa.FromPlace, Bias: -1, Field: distance(1)},
	RelPC32:   {Name: "R_H8_PCREL32", To: isa.ToSymbol, From: isa.FromPlace, Field: long},
	Rel16To8:  {Name: "R_H8_DIR16A8", To: isa.ToSymbol, Field: word},
	Rel16Jump: {Name: "R_H8_DIR16R8", To: isa.ToSymbol, Field: word},
	Rel32To8:  {Name: "R_H8_DIR24A8", To: isa.ToSymbol, Field: long},
	Rel24Jump: {
		Name: "R_H8_DIR24R8", To: isa.ToSymbol, Field: isa.RelocField{
			Size: 3, Pos: 1, Bits: 23, Shift: 1, Check: isa.CheckEither, Exact: true,
		},
	},
	Rel32To16: {Name: "R_H8_DIR32A16", To: isa.ToSymbol, Field: long},
	RelDisp32: {Name: "R_H8_DISP32A16", To: isa.ToSymbol, Field: long},

	RelShortened: {Name: "R_H8_DIR16A8 as @aa:8", To: isa.ToSymbol, Field: isa.RelocField{Size: 1, Bits: 8}},
	RelVector: {
		Name: "R_H8_DIR24R8 as @@aa:8", To: isa.ToVector,
		Field: isa.RelocField{Size: 1, Bits: 8, Check: isa.CheckUnsigned},
	},
}

var (
	long = isa.RelocField{Size: 4, Bits: 32}
	word = isa.RelocField{Size: 2, Bits: 16, Check: isa.CheckEither}
)

func lowByte(_ uint64, value int64) uint64 { return uint64(uint8(value)) }

// distance is the field of a branch, which must lead to an even address.
func distance(size uint8) isa.RelocField {
	return isa.RelocField{Size: size, Pos: 1, Bits: 8*size - 1, Shift: 1, Check: isa.CheckSigned, Exact: true}
}

// RelocOf returns the relocation that GNU as gives the field of in.
func RelocOf(in *isa.Inst) isa.Reloc {
	switch mode := ModeOf(in, Addressed(in)); {
	case mode == Immediate:
		return [...]isa.Reloc{B: RelByte, W: RelWord, L: Rel32}[min(in.Cond, L)]
	case mode == Abs16 && in.Cond == B:
		return Rel16To8
	case mode == Abs32 && in.Cond == B:
		return Rel32To8
	case mode == Disp32 && (in.Op == LDC || in.Op == STC):
		return Rel32
	default:
		return fieldRelocs[min(mode, Abs32)]
	}
}

var fieldRelocs = [...]isa.Reloc{
	Rel8: RelPC8, Rel16: RelPC16, Vector: RelByte, Disp16: RelWord, Disp32: RelDisp32,
	Abs8: RelByte, Abs16: RelWord, Abs24: Rel24Jump, Abs32: Rel32To16,
}
