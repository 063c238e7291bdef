package aarch64

// The relocations of Arm's ELF supplement. Those that cmodel emits have a
// name here; the others are only read from other compilers' objects.

import "github.com/cmodelgen/cmodel/isa"

// The relocation types that generated code uses.
const (
	RelNone         isa.Reloc = 0   // R_AARCH64_NONE
	RelAbs64        isa.Reloc = 257 // R_AARCH64_ABS64
	RelAbs32        isa.Reloc = 258 // R_AARCH64_ABS32
	RelAbs16        isa.Reloc = 259 // R_AARCH64_ABS16
	RelPrel64       isa.Reloc = 260 // R_AARCH64_PREL64
	RelPrel32       isa.Reloc = 261 // R_AARCH64_PREL32
	RelPrel16       isa.Reloc = 262 // R_AARCH64_PREL16
	RelAbsG0        isa.Reloc = 263 // R_AARCH64_MOVW_UABS_G0
	RelAbsG0NC      isa.Reloc = 264 // R_AARCH64_MOVW_UABS_G0_NC
	RelAbsG1        isa.Reloc = 265 // R_AARCH64_MOVW_UABS_G1
	RelAbsG1NC      isa.Reloc = 266 // R_AARCH64_MOVW_UABS_G1_NC
	RelAbsG2        isa.Reloc = 267 // R_AARCH64_MOVW_UABS_G2
	RelAbsG2NC      isa.Reloc = 268 // R_AARCH64_MOVW_UABS_G2_NC
	RelAbsG3        isa.Reloc = 269 // R_AARCH64_MOVW_UABS_G3
	RelPrelG0       isa.Reloc = 287 // R_AARCH64_MOVW_PREL_G0
	RelPrelG0NC     isa.Reloc = 288 // R_AARCH64_MOVW_PREL_G0_NC
	RelPrelG1       isa.Reloc = 289 // R_AARCH64_MOVW_PREL_G1
	RelPrelG1NC     isa.Reloc = 290 // R_AARCH64_MOVW_PREL_G1_NC
	RelPrelG2       isa.Reloc = 291 // R_AARCH64_MOVW_PREL_G2
	RelPrelG2NC     isa.Reloc = 292 // R_AARCH64_MOVW_PREL_G2_NC
	RelPrelG3       isa.Reloc = 293 // R_AARCH64_MOVW_PREL_G3
	RelLoad19       isa.Reloc = 273 // R_AARCH64_LD_PREL_LO19
	RelAdr          isa.Reloc = 274 // R_AARCH64_ADR_PREL_LO21
	RelPage         isa.Reloc = 275 // R_AARCH64_ADR_PREL_PG_HI21
	RelAddLo12      isa.Reloc = 277 // R_AARCH64_ADD_ABS_LO12_NC
	RelLdSt8Lo12    isa.Reloc = 278 // R_AARCH64_LDST8_ABS_LO12_NC
	RelLdSt16Lo12   isa.Reloc = 284 // R_AARCH64_LDST16_ABS_LO12_NC
	RelLdSt32Lo12   isa.Reloc = 285 // R_AARCH64_LDST32_ABS_LO12_NC
	RelLdSt64Lo12   isa.Reloc = 286 // R_AARCH64_LDST64_ABS_LO12_NC
	RelLdSt128Lo12  isa.Reloc = 299 // R_AARCH64_LDST128_ABS_LO12_NC
	RelTestBranch14 isa.Reloc = 279 // R_AARCH64_TSTBR14
	RelCondBranch19 isa.Reloc = 280 // R_AARCH64_CONDBR19
	RelJump26       isa.Reloc = 282 // R_AARCH64_JUMP26
	RelCall26       isa.Reloc = 283 // R_AARCH64_CALL26
	RelGOTPage      isa.Reloc = 311 // R_AARCH64_ADR_GOT_PAGE
	RelGOTLo12      isa.Reloc = 312 // R_AARCH64_LD64_GOT_LO12_NC
	RelTPSlotPage   isa.Reloc = 541 // R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21
	RelTPSlotLo12   isa.Reloc = 542 // R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC
	RelTPG1         isa.Reloc = 545 // R_AARCH64_TLSLE_MOVW_TPREL_G1
	RelTPG0NC       isa.Reloc = 548 // R_AARCH64_TLSLE_MOVW_TPREL_G0_NC
	RelTPHi12       isa.Reloc = 549 // R_AARCH64_TLSLE_ADD_TPREL_HI12
	RelTPLo12       isa.Reloc = 551 // R_AARCH64_TLSLE_ADD_TPREL_LO12_NC
	RelTLSDescPage  isa.Reloc = 562 // R_AARCH64_TLSDESC_ADR_PAGE21
	RelTLSDescLoad  isa.Reloc = 563 // R_AARCH64_TLSDESC_LD64_LO12
	RelTLSDescAdd   isa.Reloc = 564 // R_AARCH64_TLSDESC_ADD_LO12
	RelTLSDescCall  isa.Reloc = 569 // R_AARCH64_TLSDESC_CALL
)

// Relocs is the relocation table.
var Relocs = isa.RelocTable{
	RelNone: {Name: "R_AARCH64_NONE"},

	RelAbs64:  {Name: "R_AARCH64_ABS64", To: isa.ToSymbol, Field: dataField(8)},
	RelAbs32:  {Name: "R_AARCH64_ABS32", To: isa.ToSymbol, Field: dataField(4)},
	RelAbs16:  {Name: "R_AARCH64_ABS16", To: isa.ToSymbol, Field: dataField(2)},
	RelPrel64: {Name: "R_AARCH64_PREL64", To: isa.ToSymbol, From: isa.FromPlace, Field: offsetField(8)},
	RelPrel32: {Name: "R_AARCH64_PREL32", To: isa.ToSymbol, From: isa.FromPlace, Field: offsetField(4)},
	RelPrel16: {Name: "R_AARCH64_PREL16", To: isa.ToSymbol, From: isa.FromPlace, Field: offsetField(2)},
	314:       {Name: "R_AARCH64_PLT32", To: isa.ToCallee, From: isa.FromPlace, Field: offsetField(4)},
	315:       {Name: "R_AARCH64_GOTPCREL32", To: isa.ToGOTSlot, From: isa.FromPlace, Field: offsetField(4)},

	RelAbsG0:   {Name: "R_AARCH64_MOVW_UABS_G0", Syntax: ":abs_g0:%s", To: isa.ToSymbol, Field: movzField(0)},
	RelAbsG0NC: {Name: "R_AARCH64_MOVW_UABS_G0_NC", Syntax: ":abs_g0_nc:%s", To: isa.ToSymbol, Field: movkField(0)},
	RelAbsG1:   {Name: "R_AARCH64_MOVW_UABS_G1", Syntax: ":abs_g1:%s", To: isa.ToSymbol, Field: movzField(1)},
	RelAbsG1NC: {Name: "R_AARCH64_MOVW_UABS_G1_NC", Syntax: ":abs_g1_nc:%s", To: isa.ToSymbol, Field: movkField(1)},
	RelAbsG2:   {Name: "R_AARCH64_MOVW_UABS_G2", Syntax: ":abs_g2:%s", To: isa.ToSymbol, Field: movzField(2)},
	RelAbsG2NC: {Name: "R_AARCH64_MOVW_UABS_G2_NC", Syntax: ":abs_g2_nc:%s", To: isa.ToSymbol, Field: movkField(2)},
	RelAbsG3:   {Name: "R_AARCH64_MOVW_UABS_G3", Syntax: ":abs_g3:%s", To: isa.ToSymbol, Field: movzField(3)},
	270:        {Name: "R_AARCH64_MOVW_SABS_G0", Syntax: ":abs_g0_s:%s", To: isa.ToSymbol, Field: movSignedField(0)},
	271:        {Name: "R_AARCH64_MOVW_SABS_G1", Syntax: ":abs_g1_s:%s", To: isa.ToSymbol, Field: movSignedField(1)},
	272:        {Name: "R_AARCH64_MOVW_SABS_G2", Syntax: ":abs_g2_s:%s", To: isa.ToSymbol, Field: movSignedField(2)},
	RelPrelG0: {
		Name: "R_AARCH64_MOVW_PREL_G0", Syntax: ":prel_g0:%s", To: isa.ToSymbol, From: isa.FromPlace,
		Field: movSignedField(0),
	},
	RelPrelG0NC: {
		Name: "R_AARCH64_MOVW_PREL_G0_NC", Syntax: ":prel_g0_nc:%s", To: isa.ToSymbol, From: isa.FromPlace,
		Field: movkField(0),
	},
	RelPrelG1: {
		Name: "R_AARCH64_MOVW_PREL_G1", Syntax: ":prel_g1:%s", To: isa.ToSymbol, From: isa.FromPlace,
		Field: movSignedField(1),
	},
	RelPrelG1NC: {
		Name: "R_AARCH64_MOVW_PREL_G1_NC", Syntax: ":prel_g1_nc:%s", To: isa.ToSymbol, From: isa.FromPlace,
		Field: movkField(1),
	},
	RelPrelG2: {
		Name: "R_AARCH64_MOVW_PREL_G2", Syntax: ":prel_g2:%s", To: isa.ToSymbol, From: isa.FromPlace,
		Field: movSignedField(2),
	},
	RelPrelG2NC: {
		Name: "R_AARCH64_MOVW_PREL_G2_NC", Syntax: ":prel_g2_nc:%s", To: isa.ToSymbol, From: isa.FromPlace,
		Field: movkField(2),
	},
	RelPrelG3: {
		Name: "R_AARCH64_MOVW_PREL_G3", Syntax: ":prel_g3:%s", To: isa.ToSymbol, From: isa.FromPlace,
		Field: movSignedField(3),
	},

	RelLoad19: {Name: "R_AARCH64_LD_PREL_LO19", To: isa.ToSymbol, From: isa.FromPlace, Field: wordsField(19, 5)},
	RelAdr: {
		Name: "R_AARCH64_ADR_PREL_LO21", To: isa.ToSymbol, From: isa.FromPlace, Field: adrField(0, isa.CheckSigned),
	},
	RelPage: {Name: "R_AARCH64_ADR_PREL_PG_HI21", To: isa.ToSymbol, From: isa.FromPage, Field: adrpField},
	276: {
		Name: "R_AARCH64_ADR_PREL_PG_HI21_NC", Syntax: ":pg_hi21_nc:%s", To: isa.ToSymbol, From: isa.FromPage,
		Field: adrField(12, isa.CheckNone),
	},
	RelAddLo12:      {Name: "R_AARCH64_ADD_ABS_LO12_NC", Syntax: ":lo12:%s", To: isa.ToSymbol, Field: lo12Field(0)},
	RelLdSt8Lo12:    {Name: "R_AARCH64_LDST8_ABS_LO12_NC", Syntax: ":lo12:%s", To: isa.ToSymbol, Field: lo12Field(0)},
	RelLdSt16Lo12:   {Name: "R_AARCH64_LDST16_ABS_LO12_NC", Syntax: ":lo12:%s", To: isa.ToSymbol, Field: lo12Field(1)},
	RelLdSt32Lo12:   {Name: "R_AARCH64_LDST32_ABS_LO12_NC", Syntax: ":lo12:%s", To: isa.ToSymbol, Field: lo12Field(2)},
	RelLdSt64Lo12:   {Name: "R_AARCH64_LDST64_ABS_LO12_NC", Syntax: ":lo12:%s", To: isa.ToSymbol, Field: lo12Field(3)},
	RelLdSt128Lo12:  {Name: "R_AARCH64_LDST128_ABS_LO12_NC", Syntax: ":lo12:%s", To: isa.ToSymbol, Field: lo12Field(4)},
	RelTestBranch14: {Name: "R_AARCH64_TSTBR14", To: isa.ToSymbol, From: isa.FromPlace, Field: wordsField(14, 5)},
	RelCondBranch19: {Name: "R_AARCH64_CONDBR19", To: isa.ToSymbol, From: isa.FromPlace, Field: wordsField(19, 5)},
	RelJump26:       {Name: "R_AARCH64_JUMP26", To: isa.ToCallee, From: isa.FromPlace, Field: wordsField(26, 0)},
	RelCall26:       {Name: "R_AARCH64_CALL26", To: isa.ToCallee, From: isa.FromPlace, Field: wordsField(26, 0)},

	309: {
		Name: "R_AARCH64_GOT_LD_PREL19", Syntax: ":got:%s", To: isa.ToGOTSlot, From: isa.FromPlace,
		Field: wordsField(19, 5),
	},
	310: {
		Name: "R_AARCH64_LD64_GOTOFF_LO15", Syntax: ":gotoff_lo15:%s", To: isa.ToGOTSlot, From: isa.FromGOT,
		Field: lo15Field,
	},
	RelGOTPage: {
		Name: "R_AARCH64_ADR_GOT_PAGE", Syntax: ":got:%s", To: isa.ToGOTSlot, From: isa.FromPage, Field: adrpField,
	},
	RelGOTLo12: {Name: "R_AARCH64_LD64_GOT_LO12_NC", Syntax: ":got_lo12:%s", To: isa.ToGOTSlot, Field: lo12Field(3)},
	313: {
		Name: "R_AARCH64_LD64_GOTPAGE_LO15", Syntax: ":gotpage_lo15:%s", To: isa.ToGOTSlot, From: isa.FromGOTPage,
		Field: lo15Field,
	},
	301: {
		Name: "R_AARCH64_MOVW_GOTOFF_G0_NC", Syntax: ":gotoff_g0_nc:%s", To: isa.ToGOTSlot, From: isa.FromGOT,
		Field: movkField(0),
	},
	302: {
		Name: "R_AARCH64_MOVW_GOTOFF_G1", Syntax: ":gotoff_g1:%s", To: isa.ToGOTSlot, From: isa.FromGOT,
		Field: movSignedField(1),
	},

	512: {
		Name: "R_AARCH64_TLSGD_ADR_PREL21", Syntax: ":tlsgd:%s", To: isa.ToTLSIndex, From: isa.FromPlace,
		Field: adrField(0, isa.CheckSigned),
	},
	513: {
		Name: "R_AARCH64_TLSGD_ADR_PAGE21", Syntax: ":tlsgd:%s", To: isa.ToTLSIndex, From: isa.FromPage,
		Field: adrpField,
	},
	514: {
		Name: "R_AARCH64_TLSGD_ADD_LO12_NC", Syntax: ":tlsgd_lo12:%s", To: isa.ToTLSIndex, Field: lo12Field(0),
	},
	517: {
		Name: "R_AARCH64_TLSLD_ADR_PREL21", Syntax: ":tlsldm:%s", To: isa.ToTLSModule, From: isa.FromPlace,
		Field: adrField(0, isa.CheckSigned),
	},
	518: {
		Name: "R_AARCH64_TLSLD_ADR_PAGE21", Syntax: ":tlsldm:%s", To: isa.ToTLSModule, From: isa.FromPage,
		Field: adrpField,
	},
	519: {
		Name: "R_AARCH64_TLSLD_ADD_LO12_NC", Syntax: ":tlsldm_lo12_nc:%s", To: isa.ToTLSModule, Field: lo12Field(0),
	},
	528: {
		Name: "R_AARCH64_TLSLD_ADD_DTPREL_HI12", Syntax: ":dtprel_hi12:%s", To: isa.ToDTPOffset, Field: hi12Field,
	},
	529: {
		Name: "R_AARCH64_TLSLD_ADD_DTPREL_LO12", Syntax: ":dtprel_lo12:%s", To: isa.ToDTPOffset, Field: only12Field(0),
	},
	530: {
		Name: "R_AARCH64_TLSLD_ADD_DTPREL_LO12_NC", Syntax: ":dtprel_lo12_nc:%s", To: isa.ToDTPOffset,
		Field: lo12Field(0),
	},
	RelTPSlotPage: {
		Name: "R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21", Syntax: ":gottprel:%s", To: isa.ToTPSlot, From: isa.FromPage,
		Field: adrpField,
	},
	RelTPSlotLo12: {
		Name: "R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC", Syntax: ":gottprel_lo12:%s", To: isa.ToTPSlot,
		Field: lo12Field(3),
	},
	543: {
		Name: "R_AARCH64_TLSIE_LD_GOTTPREL_PREL19", Syntax: ":gottprel:%s", To: isa.ToTPSlot, From: isa.FromPlace,
		Field: wordsField(19, 5),
	},
	544: {
		Name: "R_AARCH64_TLSLE_MOVW_TPREL_G2", Syntax: ":tprel_g2:%s", To: isa.ToTPOffset, Field: movSignedField(2),
	},
	RelTPG1: {
		Name: "R_AARCH64_TLSLE_MOVW_TPREL_G1", Syntax: ":tprel_g1:%s", To: isa.ToTPOffset, Field: movSignedField(1),
	},
	546: {
		Name: "R_AARCH64_TLSLE_MOVW_TPREL_G1_NC", Syntax: ":tprel_g1_nc:%s", To: isa.ToTPOffset, Field: movkField(1),
	},
	547: {
		Name: "R_AARCH64_TLSLE_MOVW_TPREL_G0", Syntax: ":tprel_g0:%s", To: isa.ToTPOffset, Field: movSignedField(0),
	},
	RelTPG0NC: {
		Name: "R_AARCH64_TLSLE_MOVW_TPREL_G0_NC", Syntax: ":tprel_g0_nc:%s", To: isa.ToTPOffset, Field: movkField(0),
	},
	RelTPHi12: {
		Name: "R_AARCH64_TLSLE_ADD_TPREL_HI12", Syntax: ":tprel_hi12:%s", To: isa.ToTPOffset, Field: hi12Field,
	},
	550: {
		Name: "R_AARCH64_TLSLE_ADD_TPREL_LO12", Syntax: ":tprel_lo12:%s", To: isa.ToTPOffset, Field: only12Field(0),
	},
	RelTPLo12: {
		Name: "R_AARCH64_TLSLE_ADD_TPREL_LO12_NC", Syntax: ":tprel_lo12_nc:%s", To: isa.ToTPOffset, Field: lo12Field(0),
	},
	552: {
		Name: "R_AARCH64_TLSLE_LDST8_TPREL_LO12", Syntax: ":tprel_lo12:%s", To: isa.ToTPOffset, Field: only12Field(0),
	},
	553: {
		Name: "R_AARCH64_TLSLE_LDST8_TPREL_LO12_NC", Syntax: ":tprel_lo12_nc:%s", To: isa.ToTPOffset,
		Field: lo12Field(0),
	},
	554: {
		Name: "R_AARCH64_TLSLE_LDST16_TPREL_LO12", Syntax: ":tprel_lo12:%s", To: isa.ToTPOffset, Field: only12Field(1),
	},
	555: {
		Name: "R_AARCH64_TLSLE_LDST16_TPREL_LO12_NC", Syntax: ":tprel_lo12_nc:%s", To: isa.ToTPOffset,
		Field: lo12Field(1),
	},
	556: {
		Name: "R_AARCH64_TLSLE_LDST32_TPREL_LO12", Syntax: ":tprel_lo12:%s", To: isa.ToTPOffset, Field: only12Field(2),
	},
	557: {
		Name: "R_AARCH64_TLSLE_LDST32_TPREL_LO12_NC", Syntax: ":tprel_lo12_nc:%s", To: isa.ToTPOffset,
		Field: lo12Field(2),
	},
	558: {
		Name: "R_AARCH64_TLSLE_LDST64_TPREL_LO12", Syntax: ":tprel_lo12:%s", To: isa.ToTPOffset, Field: only12Field(3),
	},
	559: {
		Name: "R_AARCH64_TLSLE_LDST64_TPREL_LO12_NC", Syntax: ":tprel_lo12_nc:%s", To: isa.ToTPOffset,
		Field: lo12Field(3),
	},
	570: {
		Name: "R_AARCH64_TLSLE_LDST128_TPREL_LO12", Syntax: ":tprel_lo12:%s", To: isa.ToTPOffset, Field: only12Field(4),
	},
	571: {
		Name: "R_AARCH64_TLSLE_LDST128_TPREL_LO12_NC", Syntax: ":tprel_lo12_nc:%s", To: isa.ToTPOffset,
		Field: lo12Field(4),
	},
	560: {
		Name: "R_AARCH64_TLSDESC_LD_PREL19", Syntax: ":tlsdesc:%s", To: isa.ToTLSDesc, From: isa.FromPlace,
		Field: wordsField(19, 5),
	},
	561: {
		Name: "R_AARCH64_TLSDESC_ADR_PREL21", Syntax: ":tlsdesc:%s", To: isa.ToTLSDesc, From: isa.FromPlace,
		Field: adrField(0, isa.CheckSigned),
	},
	RelTLSDescPage: {
		Name: "R_AARCH64_TLSDESC_ADR_PAGE21", Syntax: ":tlsdesc:%s", To: isa.ToTLSDesc, From: isa.FromPage,
		Field: adrpField,
	},
	RelTLSDescLoad: {
		Name: "R_AARCH64_TLSDESC_LD64_LO12", Syntax: ":tlsdesc_lo12:%s", To: isa.ToTLSDesc, Field: lo12Field(3),
	},
	RelTLSDescAdd: {
		Name: "R_AARCH64_TLSDESC_ADD_LO12", Syntax: ":tlsdesc_lo12:%s", To: isa.ToTLSDesc, Field: lo12Field(0),
	},
	RelTLSDescCall: {Name: "R_AARCH64_TLSDESC_CALL"},
	1029:           {Name: "R_AARCH64_TLS_DTPREL64", To: isa.ToDTPOffset, Field: dataField(8)},
}

var (
	adrpField = adrField(12, isa.CheckSigned)
	hi12Field = isa.RelocField{Size: 4, Pos: 10, Bits: 12, Shift: 12, Check: isa.CheckUnsigned}
	lo15Field = isa.RelocField{Size: 4, Pos: 10, Bits: 12, Shift: 3, Check: isa.CheckUnsigned, Exact: true}
)

func dataField(size uint8) isa.RelocField {
	return isa.RelocField{Size: size, Bits: 8 * size, Check: isa.CheckEither}
}

func offsetField(size uint8) isa.RelocField {
	return isa.RelocField{Size: size, Bits: 8 * size, Check: isa.CheckSigned}
}

// wordsField is a signed distance counted in instructions.
func wordsField(bits, pos uint8) isa.RelocField {
	return isa.RelocField{Size: 4, Pos: pos, Bits: bits, Shift: 2, Check: isa.CheckSigned, Exact: true}
}

// lo12Field is the offset within a page, divided by an access size of 1<<scale.
func lo12Field(scale uint8) isa.RelocField {
	return isa.RelocField{Size: 4, Pos: 10, Bits: 12 - scale, Shift: scale, Exact: true}
}

// only12Field is lo12Field for a value that has no upper part.
func only12Field(scale uint8) isa.RelocField {
	f := lo12Field(scale)
	f.Check = isa.CheckUnsigned
	return f
}

func movkField(group uint8) isa.RelocField {
	return isa.RelocField{Size: 4, Pos: 5, Bits: 16, Shift: 16 * group}
}

func movzField(group uint8) isa.RelocField {
	f := movkField(group)
	f.Check = isa.CheckUnsigned
	return f
}

func movSignedField(group uint8) isa.RelocField {
	f := movkField(group)
	f.Check, f.Insert = isa.CheckEither, insertMovSigned
	return f
}

// insertMovSigned makes the instruction MOVZ, or MOVN for a negative value.
func insertMovSigned(word uint64, value int64) uint64 {
	const zeroing, immediate = 1 << 30, 0xffff << 5
	word &^= zeroing | immediate
	if value < 0 {
		return word | uint64(^value)<<5&immediate
	}
	return word | zeroing | uint64(value)<<5&immediate
}

func adrField(shift uint8, check isa.RelocCheck) isa.RelocField {
	return isa.RelocField{Size: 4, Bits: 21, Shift: shift, Check: check, Insert: insertAdr}
}

// insertAdr splits the value: ADR and ADRP keep its two low bits apart.
func insertAdr(word uint64, value int64) uint64 {
	const low, high = 3 << 29, 0x7ffff << 5
	return word&^(low|high) | uint64(value)<<29&low | uint64(value>>2)<<5&high
}
