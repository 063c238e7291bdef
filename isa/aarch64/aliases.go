package aarch64

// The spellings that people expect to read: cmp, mul, lsl, cset and their kin.

import "github.com/cmodelgen/cmodel/isa"

// The operands that an alias leaves out, by position.
const (
	hideFirst uint8 = 1 << iota
	hideSecond
	hideThird
	hideFourth
)

// A zeroAlias applies when the operands that it hides are all ZR.
type zeroAlias struct {
	name   string
	hidden uint8
}

var zeroAliases = [opCount]zeroAlias{
	SUBS: {"cmp", hideFirst}, SUBSX: {"cmp", hideFirst}, SUBSI: {"cmp", hideFirst},
	ADDS: {"cmn", hideFirst}, ADDSX: {"cmn", hideFirst}, ADDSI: {"cmn", hideFirst},
	ANDS: {"tst", hideFirst}, ANDSI: {"tst", hideFirst},
	SUB: {"neg", hideSecond}, ORN: {"mvn", hideSecond},
	MADD: {"mul", hideFourth}, MSUB: {"mneg", hideFourth},
	SMADDL: {"smull", hideFourth}, UMADDL: {"umull", hideFourth},
	CSINC: {"cset", hideSecond | hideThird}, CSINV: {"csetm", hideSecond | hideThird},
}

func (a zeroAlias) applies(in *isa.Inst) bool {
	for i, r := range in.R {
		if a.hidden>>i&1 != 0 && r != ZR {
			return false
		}
	}
	return a.name != "" && in.Cond != AL
}

// spell returns the mnemonic for in, the operands to show and those to leave out.
func spell(in *isa.Inst) (name string, shown isa.Inst, hidden uint8) {
	shown = *in
	switch alias := zeroAliases[in.Op]; {
	case alias.applies(in):
		shown.Cond ^= 1 // cset names the condition under which the result is one
		return alias.name, shown, alias.hidden
	case in.Op == UBFM || in.Op == SBFM || in.Op == BFM:
		return spellBitField(shown)
	case in.Op == ADDI && in.Imm == 0 && in.Target == 0 && (in.R[0] == SP || in.R[1] == SP):
		return "mov", shown, hideThird
	case in.Op == MOVZ && in.Imm2 == 0 && in.Target == 0:
		return "mov", shown, 0
	}
	return table[in.Op].name, shown, 0
}

// bitFieldNames are the shift right, the extraction and the insertion.
var bitFieldNames = [...][3]string{
	SBFM: {"asr", "sbfx", "sbfiz"},
	BFM:  {"", "bfxil", "bfi"},
	UBFM: {"lsr", "ubfx", "ubfiz"},
}

func spellBitField(in isa.Inst) (string, isa.Inst, uint8) {
	names := &bitFieldNames[in.Op]
	bits, rotate, top := int64(8)<<in.Mode[0], in.Imm, int64(in.Imm2)
	switch {
	case top == bits-1 && names[0] != "":
		return names[0], in, hideFourth
	case top >= rotate:
		in.Imm2 = int32(top - rotate + 1)
		return names[1], in, 0
	}
	in.Imm, in.Imm2 = bits-rotate, int32(top+1)
	if in.Op == UBFM && top+1 == rotate {
		return "lsl", in, hideFourth
	}
	return names[2], in, 0
}
