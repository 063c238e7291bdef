package aarch64

// The table of instructions. A row lists an instruction's fixed bits, how its
// size is encoded and its operands; the encoder, the decoder, the printer and
// the roles of the registers all follow from those.

import (
	"github.com/cmodelgen/cmodel/internal/unit"
	"github.com/cmodelgen/cmodel/isa"
)

type row struct {
	name          string
	bits          uint32
	size          sizing
	args          args
	unit          uint8
	traits        isa.Traits
	reads, writes isa.State
	reloc         isa.Reloc
}

// args are a row's operands, in the order of the syntax. A zero ends them early.
type args [4]operand

func (r *row) info() isa.OpInfo {
	info := isa.OpInfo{Name: r.name, Reloc: r.reloc}
	info.Behavior = isa.Behavior{Traits: r.traits, Reads: r.reads, Writes: r.writes, Unit: r.unit}
	next := 0
	for _, arg := range r.args {
		if role := operands[arg].role; role != 0 {
			info.Roles[next] = role
			next++
		}
	}
	return info
}

var table = [opCount]row{
	ADD:  {name: "add", bits: 0x0b000000, size: sizeSF, args: args{rd, rn, rm, shiftArith}},
	ADDS: {name: "adds", bits: 0x2b000000, size: sizeSF, args: args{rd, rn, rm, shiftArith}, writes: Flags},
	SUB:  {name: "sub", bits: 0x4b000000, size: sizeSF, args: args{rd, rn, rm, shiftArith}},
	SUBS: {name: "subs", bits: 0x6b000000, size: sizeSF, args: args{rd, rn, rm, shiftArith}, writes: Flags},
	AND:  {name: "and", bits: 0x0a000000, size: sizeSF, args: args{rd, rn, rm, shiftLogic}},
	BIC:  {name: "bic", bits: 0x0a200000, size: sizeSF, args: args{rd, rn, rm, shiftLogic}},
	ORR:  {name: "orr", bits: 0x2a000000, size: sizeSF, args: args{rd, rn, rm, shiftLogic}},
	ORN:  {name: "orn", bits: 0x2a200000, size: sizeSF, args: args{rd, rn, rm, shiftLogic}},
	EOR:  {name: "eor", bits: 0x4a000000, size: sizeSF, args: args{rd, rn, rm, shiftLogic}},
	EON:  {name: "eon", bits: 0x4a200000, size: sizeSF, args: args{rd, rn, rm, shiftLogic}},
	ANDS: {name: "ands", bits: 0x6a000000, size: sizeSF, args: args{rd, rn, rm, shiftLogic}, writes: Flags},
	BICS: {name: "bics", bits: 0x6a200000, size: sizeSF, args: args{rd, rn, rm, shiftLogic}, writes: Flags},

	ADDX:  {name: "add", bits: 0x0b200000, size: sizeSF, args: args{rdSP, rnSP, rmExtended, extension}},
	ADDSX: {name: "adds", bits: 0x2b200000, size: sizeSF, args: args{rd, rnSP, rmExtended, extension}, writes: Flags},
	SUBX:  {name: "sub", bits: 0x4b200000, size: sizeSF, args: args{rdSP, rnSP, rmExtended, extension}},
	SUBSX: {name: "subs", bits: 0x6b200000, size: sizeSF, args: args{rd, rnSP, rmExtended, extension}, writes: Flags},

	ADDI:  {name: "add", bits: 0x11000000, size: sizeSF, args: args{rdSP, rnSP, addImm}},
	ADDSI: {name: "adds", bits: 0x31000000, size: sizeSF, args: args{rd, rnSP, addImm}, writes: Flags},
	SUBI:  {name: "sub", bits: 0x51000000, size: sizeSF, args: args{rdSP, rnSP, addImm}},
	SUBSI: {name: "subs", bits: 0x71000000, size: sizeSF, args: args{rd, rnSP, addImm}, writes: Flags},
	ANDI:  {name: "and", bits: 0x12000000, size: sizeSF, args: args{rdSP, rn, logicImm}},
	ORRI:  {name: "orr", bits: 0x32000000, size: sizeSF, args: args{rdSP, rn, logicImm}},
	EORI:  {name: "eor", bits: 0x52000000, size: sizeSF, args: args{rdSP, rn, logicImm}},
	ANDSI: {name: "ands", bits: 0x72000000, size: sizeSF, args: args{rd, rn, logicImm}, writes: Flags},

	ADC:   {name: "adc", bits: 0x1a000000, size: sizeSF, args: args{rd, rn, rm}, reads: Flags},
	ADCS:  {name: "adcs", bits: 0x3a000000, size: sizeSF, args: args{rd, rn, rm}, reads: Flags, writes: Flags},
	SBC:   {name: "sbc", bits: 0x5a000000, size: sizeSF, args: args{rd, rn, rm}, reads: Flags},
	SBCS:  {name: "sbcs", bits: 0x7a000000, size: sizeSF, args: args{rd, rn, rm}, reads: Flags, writes: Flags},
	UDIV:  {name: "udiv", bits: 0x1ac00800, size: sizeSF, args: args{rd, rn, rm}, unit: unit.Divide},
	SDIV:  {name: "sdiv", bits: 0x1ac00c00, size: sizeSF, args: args{rd, rn, rm}, unit: unit.Divide},
	LSLV:  {name: "lsl", bits: 0x1ac02000, size: sizeSF, args: args{rd, rn, rm}},
	LSRV:  {name: "lsr", bits: 0x1ac02400, size: sizeSF, args: args{rd, rn, rm}},
	ASRV:  {name: "asr", bits: 0x1ac02800, size: sizeSF, args: args{rd, rn, rm}},
	RORV:  {name: "ror", bits: 0x1ac02c00, size: sizeSF, args: args{rd, rn, rm}},
	SMULH: {name: "smulh", bits: 0x9b407c00, args: args{xd, xn, xm}, unit: unit.Multiply},
	UMULH: {name: "umulh", bits: 0x9bc07c00, args: args{xd, xn, xm}, unit: unit.Multiply},

	MADD:   {name: "madd", bits: 0x1b000000, size: sizeSF, args: args{rd, rn, rm, ra}, unit: unit.Multiply},
	MSUB:   {name: "msub", bits: 0x1b008000, size: sizeSF, args: args{rd, rn, rm, ra}, unit: unit.Multiply},
	SMADDL: {name: "smaddl", bits: 0x9b200000, args: args{xd, wn, wm, xa}, unit: unit.Multiply},
	SMSUBL: {name: "smsubl", bits: 0x9b208000, args: args{xd, wn, wm, xa}, unit: unit.Multiply},
	UMADDL: {name: "umaddl", bits: 0x9ba00000, args: args{xd, wn, wm, xa}, unit: unit.Multiply},
	UMSUBL: {name: "umsubl", bits: 0x9ba08000, args: args{xd, wn, wm, xa}, unit: unit.Multiply},

	SBFM: {name: "sbfm", bits: 0x13000000, size: sizeSFN, args: args{rd, rn, immr, imms}},
	BFM:  {name: "bfm", bits: 0x33000000, size: sizeSFN, args: args{rdKept, rn, immr, imms}},
	UBFM: {name: "ubfm", bits: 0x53000000, size: sizeSFN, args: args{rd, rn, immr, imms}},
	EXTR: {name: "extr", bits: 0x13800000, size: sizeSFN, args: args{rd, rn, rm, lsb}},

	MOV:   {name: "mov", bits: 0x2a0003e0, size: sizeSF, args: args{rd, rm}},
	RBIT:  {name: "rbit", bits: 0x5ac00000, size: sizeSF, args: args{rd, rn}},
	REV16: {name: "rev16", bits: 0x5ac00400, size: sizeSF, args: args{rd, rn}},
	REV:   {name: "rev", bits: 0x5ac00800, size: sizeRev, args: args{rd, rn}},
	CLZ:   {name: "clz", bits: 0x5ac01000, size: sizeSF, args: args{rd, rn}},
	CLS:   {name: "cls", bits: 0x5ac01400, size: sizeSF, args: args{rd, rn}},

	MOVN: {name: "movn", bits: 0x12800000, size: sizeSF, args: args{rd, wideImm}},
	MOVZ: {name: "movz", bits: 0x52800000, size: sizeSF, args: args{rd, wideImm}},
	MOVK: {name: "movk", bits: 0x72800000, size: sizeSF, args: args{rdKept, wideImm}},

	CSEL:  {name: "csel", bits: 0x1a800000, size: sizeSF, args: args{rd, rn, rm, cond}, reads: Flags},
	CSINC: {name: "csinc", bits: 0x1a800400, size: sizeSF, args: args{rd, rn, rm, cond}, reads: Flags},
	CSINV: {name: "csinv", bits: 0x5a800000, size: sizeSF, args: args{rd, rn, rm, cond}, reads: Flags},
	CSNEG: {name: "csneg", bits: 0x5a800400, size: sizeSF, args: args{rd, rn, rm, cond}, reads: Flags},

	CCMN: {name: "ccmn", bits: 0x3a400000, size: sizeSF, args: args{rn, rm, nzcv, cond}, reads: Flags, writes: Flags},
	CCMP: {name: "ccmp", bits: 0x7a400000, size: sizeSF, args: args{rn, rm, nzcv, cond}, reads: Flags, writes: Flags},
	CCMNI: {
		name: "ccmn", bits: 0x3a400800, size: sizeSF, args: args{rn, imm5, nzcv, cond}, reads: Flags, writes: Flags,
	},
	CCMPI: {
		name: "ccmp", bits: 0x7a400800, size: sizeSF, args: args{rn, imm5, nzcv, cond}, reads: Flags, writes: Flags,
	},

	JUMP: {
		name: "b", bits: 0x14000000, args: args{label}, unit: unit.Branch, traits: isa.Branches | isa.Leaves,
		reloc: RelJump26,
	},
	BCOND: {
		name: "b.", bits: 0x54000000, args: args{condSuffix, label}, unit: unit.Branch, traits: isa.Branches,
		reloc: RelCondBranch19, reads: Flags,
	},
	CBZ: {
		name: "cbz", bits: 0x34000000, size: sizeSF, args: args{rt, label}, unit: unit.Branch, traits: isa.Branches,
		reloc: RelCondBranch19,
	},
	CBNZ: {
		name: "cbnz", bits: 0x35000000, size: sizeSF, args: args{rt, label}, unit: unit.Branch, traits: isa.Branches,
		reloc: RelCondBranch19,
	},
	TBZ: {
		name: "tbz", bits: 0x36000000, args: args{rtTested, bitNumber, label}, unit: unit.Branch, traits: isa.Branches,
		reloc: RelTestBranch14,
	},
	TBNZ: {
		name: "tbnz", bits: 0x37000000, args: args{rtTested, bitNumber, label}, unit: unit.Branch, traits: isa.Branches,
		reloc: RelTestBranch14,
	},
	BL: {
		name: "bl", bits: 0x94000000, args: args{label}, unit: unit.Branch, traits: isa.Calls, reloc: RelCall26,
		writes: Flags,
	},
	BLR:  {name: "blr", bits: 0xd63f0000, args: args{xn}, unit: unit.Branch, traits: isa.Calls, writes: Flags},
	BR:   {name: "br", bits: 0xd61f0000, args: args{xn}, unit: unit.Branch, traits: isa.Branches | isa.Leaves},
	RET:  {name: "ret", bits: 0xd65f03c0, unit: unit.Branch, traits: isa.Branches | isa.Leaves},
	ADR:  {name: "adr", bits: 0x10000000, args: args{xd, label}, reloc: RelAdr},
	ADRP: {name: "adrp", bits: 0x90000000, args: args{xd, label}, reloc: RelPage},

	LDR: {
		name: "ldr", bits: 0x38400000, size: sizeAccess, args: args{dataOut, address}, unit: unit.Load,
		traits: isa.Loads | isa.Modal,
	},
	STR: {
		name: "str", bits: 0x38000000, size: sizeAccess, args: args{dataIn, address}, unit: unit.Store,
		traits: isa.Stores | isa.Modal,
	},
	LDRS32: {
		name: "ldrs", bits: 0x38c00000, size: sizeSigned32, args: args{wd, address}, unit: unit.Load,
		traits: isa.Loads | isa.Modal,
	},
	LDRS64: {
		name: "ldrs", bits: 0x38800000, size: sizeSigned64, args: args{xd, address}, unit: unit.Load,
		traits: isa.Loads | isa.Modal,
	},
	LDP: {
		name: "ldp", bits: 0x28400000, size: sizePair, args: args{dataOut, data2Out, pairAddress}, unit: unit.Load,
		traits: isa.Loads | isa.Modal,
	},
	STP: {
		name: "stp", bits: 0x28000000, size: sizePair, args: args{dataIn, data2In, pairAddress}, unit: unit.Store,
		traits: isa.Stores | isa.Modal,
	},
	PRFM: {name: "prfm", bits: 0xf9800000, args: args{prefetchKind, baseOnly}, unit: unit.Load, traits: isa.Loads},

	LDAR: {
		name: "ldar", bits: 0x08dffc00, size: sizeAtomic, args: args{rd, baseOnly}, unit: unit.Load,
		traits: isa.Loads | isa.Ordered,
	},
	STLR: {
		name: "stlr", bits: 0x089ffc00, size: sizeAtomic, args: args{rt, baseOnly}, unit: unit.Store,
		traits: isa.Stores | isa.Ordered,
	},
	LDXR: {
		name: "ldxr", bits: 0x085f7c00, size: sizeAtomic, args: args{rd, baseOnly}, unit: unit.Load,
		traits: isa.Loads | isa.Ordered,
	},
	LDAXR: {
		name: "ldaxr", bits: 0x085ffc00, size: sizeAtomic, args: args{rd, baseOnly}, unit: unit.Load,
		traits: isa.Loads | isa.Ordered,
	},
	STXR: {
		name: "stxr", bits: 0x08007c00, size: sizeAtomic, args: args{status, rt, baseOnly}, unit: unit.Store,
		traits: isa.Stores | isa.Ordered,
	},
	STLXR: {
		name: "stlxr", bits: 0x0800fc00, size: sizeAtomic, args: args{status, rt, baseOnly}, unit: unit.Store,
		traits: isa.Stores | isa.Ordered,
	},
	LDXP: {
		name: "ldxp", bits: 0xc87f0000, args: args{xd, xt2Out, baseOnly}, unit: unit.Load,
		traits: isa.Loads | isa.Ordered,
	},
	LDAXP: {
		name: "ldaxp", bits: 0xc87f8000, args: args{xd, xt2Out, baseOnly}, unit: unit.Load,
		traits: isa.Loads | isa.Ordered,
	},
	STXP: {
		name: "stxp", bits: 0xc8200000, args: args{status, xt, xa, baseOnly}, unit: unit.Store,
		traits: isa.Stores | isa.Ordered,
	},
	STLXP: {
		name: "stlxp", bits: 0xc8208000, args: args{status, xt, xa, baseOnly}, unit: unit.Store,
		traits: isa.Stores | isa.Ordered,
	},

	CleanData:      {name: "dc cvau,", bits: 0xd50b7b20, args: args{xt}, traits: isa.Ordered | isa.Loads | isa.Stores},
	InvalidateCode: {name: "ic ivau,", bits: 0xd50b7520, args: args{xt}, traits: isa.Ordered | isa.Loads | isa.Stores},

	CLREX: {name: "clrex", bits: 0xd5033f5f, traits: isa.Ordered},
	DMB:   {name: "dmb", bits: 0xd50330bf, args: args{barrier}, traits: isa.Ordered | isa.Loads | isa.Stores},
	DSB:   {name: "dsb", bits: 0xd503309f, args: args{barrier}, traits: isa.Ordered | isa.Loads | isa.Stores},
	ISB:   {name: "isb", bits: 0xd5033fdf, traits: isa.Ordered | isa.Loads | isa.Stores},
	BRK:   {name: "brk", bits: 0xd4200000, args: args{imm16}, traits: isa.Ordered},
	SVC:   {name: "svc", bits: 0xd4000001, args: args{imm16}, traits: isa.Ordered | isa.Loads | isa.Stores},
	NOP:   {name: "nop", bits: 0xd503201f},
	MRSTP: {name: "mrs", bits: 0xd53bd040, args: args{xd, threadPointer}},
	MRS:   {name: "mrs", bits: 0xd5300000, args: args{xd, systemRegister}, traits: isa.Ordered},
	MSR:   {name: "msr", bits: 0xd5100000, args: args{systemRegister, xt}, traits: isa.Ordered},
	MSRTP: {name: "msr", bits: 0xd51bd040, args: args{threadPointer, xt}, traits: isa.Ordered},

	BTIC:    {name: "bti c", bits: 0xd503245f, traits: isa.Ordered},
	BTIJ:    {name: "bti j", bits: 0xd503249f, traits: isa.Ordered},
	PACIASP: {name: "paciasp", bits: 0xd503233f, traits: isa.Ordered},
	PACIBSP: {name: "pacibsp", bits: 0xd503237f, traits: isa.Ordered},
	AUTIASP: {name: "autiasp", bits: 0xd50323bf, traits: isa.Ordered},
	AUTIBSP: {name: "autibsp", bits: 0xd50323ff, traits: isa.Ordered},
	XPACLRI: {name: "xpaclri", bits: 0xd50320ff, traits: isa.Ordered},

	FMUL:   {name: "fmul", bits: 0x1e200800, size: sizeFloat, args: args{vd, vn, vm}, unit: unit.Float},
	FDIV:   {name: "fdiv", bits: 0x1e201800, size: sizeFloat, args: args{vd, vn, vm}, unit: unit.FloatDivide},
	FADD:   {name: "fadd", bits: 0x1e202800, size: sizeFloat, args: args{vd, vn, vm}, unit: unit.Float},
	FSUB:   {name: "fsub", bits: 0x1e203800, size: sizeFloat, args: args{vd, vn, vm}, unit: unit.Float},
	FMAX:   {name: "fmax", bits: 0x1e204800, size: sizeFloat, args: args{vd, vn, vm}, unit: unit.Float},
	FMIN:   {name: "fmin", bits: 0x1e205800, size: sizeFloat, args: args{vd, vn, vm}, unit: unit.Float},
	FMAXNM: {name: "fmaxnm", bits: 0x1e206800, size: sizeFloat, args: args{vd, vn, vm}, unit: unit.Float},
	FMINNM: {name: "fminnm", bits: 0x1e207800, size: sizeFloat, args: args{vd, vn, vm}, unit: unit.Float},
	FNMUL:  {name: "fnmul", bits: 0x1e208800, size: sizeFloat, args: args{vd, vn, vm}, unit: unit.Float},

	FMADD:  {name: "fmadd", bits: 0x1f000000, size: sizeFloat, args: args{vd, vn, vm, va}, unit: unit.Float},
	FMSUB:  {name: "fmsub", bits: 0x1f008000, size: sizeFloat, args: args{vd, vn, vm, va}, unit: unit.Float},
	FNMADD: {name: "fnmadd", bits: 0x1f200000, size: sizeFloat, args: args{vd, vn, vm, va}, unit: unit.Float},
	FNMSUB: {name: "fnmsub", bits: 0x1f208000, size: sizeFloat, args: args{vd, vn, vm, va}, unit: unit.Float},

	FMOV:   {name: "fmov", bits: 0x1e204000, size: sizeFloat, args: args{vd, vn}, unit: unit.Float},
	FABS:   {name: "fabs", bits: 0x1e20c000, size: sizeFloat, args: args{vd, vn}, unit: unit.Float},
	FNEG:   {name: "fneg", bits: 0x1e214000, size: sizeFloat, args: args{vd, vn}, unit: unit.Float},
	FSQRT:  {name: "fsqrt", bits: 0x1e21c000, size: sizeFloat, args: args{vd, vn}, unit: unit.FloatDivide},
	FRINTN: {name: "frintn", bits: 0x1e244000, size: sizeFloat, args: args{vd, vn}, unit: unit.Float},
	FRINTP: {name: "frintp", bits: 0x1e24c000, size: sizeFloat, args: args{vd, vn}, unit: unit.Float},
	FRINTM: {name: "frintm", bits: 0x1e254000, size: sizeFloat, args: args{vd, vn}, unit: unit.Float},
	FRINTZ: {name: "frintz", bits: 0x1e25c000, size: sizeFloat, args: args{vd, vn}, unit: unit.Float},
	FRINTA: {name: "frinta", bits: 0x1e264000, size: sizeFloat, args: args{vd, vn}, unit: unit.Float},
	FRINTX: {name: "frintx", bits: 0x1e274000, size: sizeFloat, args: args{vd, vn}, unit: unit.Float},
	FRINTI: {name: "frinti", bits: 0x1e27c000, size: sizeFloat, args: args{vd, vn}, unit: unit.Float},

	FMOVI: {name: "fmov", bits: 0x1e201000, size: sizeFloat, args: args{vd, floatImm}, unit: unit.Float},
	FCMP:  {name: "fcmp", bits: 0x1e202000, size: sizeFloat, args: args{vn, vm}, unit: unit.Float, writes: Flags},
	FCMPZ: {
		name: "fcmp", bits: 0x1e202008, size: sizeFloat, args: args{vn, floatZero}, unit: unit.Float, writes: Flags,
	},
	FCCMP: {
		name: "fccmp", bits: 0x1e200400, size: sizeFloat, args: args{vn, vm, nzcv, cond}, unit: unit.Float,
		reads: Flags, writes: Flags,
	},
	FCSEL: {
		name: "fcsel", bits: 0x1e200c00, size: sizeFloat, args: args{vd, vn, vm, cond}, unit: unit.Float, reads: Flags,
	},

	FCVT:    {name: "fcvt", bits: 0x1e224000, size: sizeFloatFloat, args: args{vd, vnSource}, unit: unit.Float},
	SCVTF:   {name: "scvtf", bits: 0x1e220000, size: sizeFloatInt, args: args{vd, rnSource}, unit: unit.Float},
	UCVTF:   {name: "ucvtf", bits: 0x1e230000, size: sizeFloatInt, args: args{vd, rnSource}, unit: unit.Float},
	FMOVIN:  {name: "fmov", bits: 0x1e270000, size: sizeFloatBits, args: args{vd, rnSource}, unit: unit.Float},
	FMOVOUT: {name: "fmov", bits: 0x1e260000, size: sizeBitsFloat, args: args{rd, vnSource}, unit: unit.Float},
	FCVTZS:  {name: "fcvtzs", bits: 0x1e380000, size: sizeIntFloat, args: args{rd, vnSource}, unit: unit.Float},
	FCVTZU:  {name: "fcvtzu", bits: 0x1e390000, size: sizeIntFloat, args: args{rd, vnSource}, unit: unit.Float},
	FCVTNS:  {name: "fcvtns", bits: 0x1e200000, size: sizeIntFloat, args: args{rd, vnSource}, unit: unit.Float},
	FCVTAS:  {name: "fcvtas", bits: 0x1e240000, size: sizeIntFloat, args: args{rd, vnSource}, unit: unit.Float},
	FCVTPS:  {name: "fcvtps", bits: 0x1e280000, size: sizeIntFloat, args: args{rd, vnSource}, unit: unit.Float},
	FCVTPU:  {name: "fcvtpu", bits: 0x1e290000, size: sizeIntFloat, args: args{rd, vnSource}, unit: unit.Float},
	FCVTMS:  {name: "fcvtms", bits: 0x1e300000, size: sizeIntFloat, args: args{rd, vnSource}, unit: unit.Float},
	FCVTMU:  {name: "fcvtmu", bits: 0x1e310000, size: sizeIntFloat, args: args{rd, vnSource}, unit: unit.Float},

	VMOV:    {name: "mov", bits: 0x0ea01c00, size: sizeBytes, args: args{vd, vnTwice}, unit: unit.Float},
	MOVI:    {name: "movi", bits: 0x0f00e400, size: sizeBytes, args: args{vd, byteImm}, unit: unit.Float},
	MOVI64:  {name: "movi", bits: 0x6f00e400, args: args{vd2D, maskImm}, unit: unit.Float},
	DUP:     {name: "dup", bits: 0x0e000c00, size: sizeLanes, args: args{vd, rnLane}, unit: unit.Float},
	DUPLANE: {name: "dup", bits: 0x0e000400, size: sizeLanes, args: args{vd, laneIn}, unit: unit.Float},
	INS:     {name: "ins", bits: 0x4e001c00, size: sizeLane, args: args{laneOut, rnLane}, unit: unit.Float},
	INSLANE: {name: "ins", bits: 0x6e000400, size: sizeLane, args: args{laneOut, lane2In}, unit: unit.Float},
	UMOV:    {name: "umov", bits: 0x0e003c00, size: sizeLaneOut, args: args{rd, laneIn}, unit: unit.Float},
	MOVLANE: {name: "mov", bits: 0x5e000400, size: sizeLane, args: args{vd, laneIn}, unit: unit.Float},
	CNT:     {name: "cnt", bits: 0x0e205800, size: sizeBytes, args: args{vd, vn}, unit: unit.Float},
	ADDV:    {name: "addv", bits: 0x0e31b800, size: sizeAcross, args: args{vdElement, vn}, unit: unit.Float},
	VAND:    {name: "and", bits: 0x0e201c00, size: sizeBytes, args: args{vd, vn, vm}, unit: unit.Float},
	VBIC:    {name: "bic", bits: 0x0e601c00, size: sizeBytes, args: args{vd, vn, vm}, unit: unit.Float},
	VORR:    {name: "orr", bits: 0x0ea01c00, size: sizeBytes, args: args{vd, vn, vm}, unit: unit.Float},
	VEOR:    {name: "eor", bits: 0x2e201c00, size: sizeBytes, args: args{vd, vn, vm}, unit: unit.Float},
	VBSL:    {name: "bsl", bits: 0x2e601c00, size: sizeBytes, args: args{vdKept, vn, vm}, unit: unit.Float},
	VBIT:    {name: "bit", bits: 0x2ea01c00, size: sizeBytes, args: args{vdKept, vn, vm}, unit: unit.Float},
	VBIF:    {name: "bif", bits: 0x2ee01c00, size: sizeBytes, args: args{vdKept, vn, vm}, unit: unit.Float},

	VADD:    {name: "add", bits: 0x0e208400, size: sizeVector, args: args{vd, vn, vm}, unit: unit.Float},
	VSUB:    {name: "sub", bits: 0x2e208400, size: sizeVector, args: args{vd, vn, vm}, unit: unit.Float},
	VMUL:    {name: "mul", bits: 0x0e209c00, size: sizeVector32, args: args{vd, vn, vm}, unit: unit.Float},
	SMIN:    {name: "smin", bits: 0x0e206c00, size: sizeVector32, args: args{vd, vn, vm}, unit: unit.Float},
	SMAX:    {name: "smax", bits: 0x0e206400, size: sizeVector32, args: args{vd, vn, vm}, unit: unit.Float},
	UMIN:    {name: "umin", bits: 0x2e206c00, size: sizeVector32, args: args{vd, vn, vm}, unit: unit.Float},
	UMAX:    {name: "umax", bits: 0x2e206400, size: sizeVector32, args: args{vd, vn, vm}, unit: unit.Float},
	SQADD:   {name: "sqadd", bits: 0x0e200c00, size: sizeVector, args: args{vd, vn, vm}, unit: unit.Float},
	UQADD:   {name: "uqadd", bits: 0x2e200c00, size: sizeVector, args: args{vd, vn, vm}, unit: unit.Float},
	SQSUB:   {name: "sqsub", bits: 0x0e202c00, size: sizeVector, args: args{vd, vn, vm}, unit: unit.Float},
	UQSUB:   {name: "uqsub", bits: 0x2e202c00, size: sizeVector, args: args{vd, vn, vm}, unit: unit.Float},
	SSHL:    {name: "sshl", bits: 0x0e204400, size: sizeVector, args: args{vd, vn, vm}, unit: unit.Float},
	USHL:    {name: "ushl", bits: 0x2e204400, size: sizeVector, args: args{vd, vn, vm}, unit: unit.Float},
	CMEQ:    {name: "cmeq", bits: 0x2e208c00, size: sizeVector, args: args{vd, vn, vm}, unit: unit.Float},
	CMGT:    {name: "cmgt", bits: 0x0e203400, size: sizeVector, args: args{vd, vn, vm}, unit: unit.Float},
	CMGE:    {name: "cmge", bits: 0x0e203c00, size: sizeVector, args: args{vd, vn, vm}, unit: unit.Float},
	CMHI:    {name: "cmhi", bits: 0x2e203400, size: sizeVector, args: args{vd, vn, vm}, unit: unit.Float},
	CMHS:    {name: "cmhs", bits: 0x2e203c00, size: sizeVector, args: args{vd, vn, vm}, unit: unit.Float},
	ADDP:    {name: "addp", bits: 0x0e20bc00, size: sizeVector, args: args{vd, vn, vm}, unit: unit.Float},
	UZP1:    {name: "uzp1", bits: 0x0e001800, size: sizeVector, args: args{vd, vn, vm}, unit: unit.Float},
	UZP2:    {name: "uzp2", bits: 0x0e005800, size: sizeVector, args: args{vd, vn, vm}, unit: unit.Float},
	ZIP1:    {name: "zip1", bits: 0x0e003800, size: sizeVector, args: args{vd, vn, vm}, unit: unit.Float},
	ZIP2:    {name: "zip2", bits: 0x0e007800, size: sizeVector, args: args{vd, vn, vm}, unit: unit.Float},
	TRN1:    {name: "trn1", bits: 0x0e002800, size: sizeVector, args: args{vd, vn, vm}, unit: unit.Float},
	TRN2:    {name: "trn2", bits: 0x0e006800, size: sizeVector, args: args{vd, vn, vm}, unit: unit.Float},
	VFADD:   {name: "fadd", bits: 0x0e20d400, size: sizeFloats, args: args{vd, vn, vm}, unit: unit.Float},
	VFSUB:   {name: "fsub", bits: 0x0ea0d400, size: sizeFloats, args: args{vd, vn, vm}, unit: unit.Float},
	VFMUL:   {name: "fmul", bits: 0x2e20dc00, size: sizeFloats, args: args{vd, vn, vm}, unit: unit.Float},
	VFDIV:   {name: "fdiv", bits: 0x2e20fc00, size: sizeFloats, args: args{vd, vn, vm}, unit: unit.FloatDivide},
	VFMINNM: {name: "fminnm", bits: 0x0ea0c400, size: sizeFloats, args: args{vd, vn, vm}, unit: unit.Float},
	VFMAXNM: {name: "fmaxnm", bits: 0x0e20c400, size: sizeFloats, args: args{vd, vn, vm}, unit: unit.Float},
	FCMEQ:   {name: "fcmeq", bits: 0x0e20e400, size: sizeFloats, args: args{vd, vn, vm}, unit: unit.Float},
	FCMGE:   {name: "fcmge", bits: 0x2e20e400, size: sizeFloats, args: args{vd, vn, vm}, unit: unit.Float},
	FCMGT:   {name: "fcmgt", bits: 0x2ea0e400, size: sizeFloats, args: args{vd, vn, vm}, unit: unit.Float},

	VABS:    {name: "abs", bits: 0x0e20b800, size: sizeVector, args: args{vd, vn}, unit: unit.Float},
	VNEG:    {name: "neg", bits: 0x2e20b800, size: sizeVector, args: args{vd, vn}, unit: unit.Float},
	VNOT:    {name: "mvn", bits: 0x2e205800, size: sizeBytes, args: args{vd, vn}, unit: unit.Float},
	REV64:   {name: "rev64", bits: 0x0e200800, size: sizeVector32, args: args{vd, vn}, unit: unit.Float},
	VFABS:   {name: "fabs", bits: 0x0ea0f800, size: sizeFloats, args: args{vd, vn}, unit: unit.Float},
	VFNEG:   {name: "fneg", bits: 0x2ea0f800, size: sizeFloats, args: args{vd, vn}, unit: unit.Float},
	VFSQRT:  {name: "fsqrt", bits: 0x2ea1f800, size: sizeFloats, args: args{vd, vn}, unit: unit.FloatDivide},
	VSCVTF:  {name: "scvtf", bits: 0x0e21d800, size: sizeFloats, args: args{vd, vn}, unit: unit.Float},
	VUCVTF:  {name: "ucvtf", bits: 0x2e21d800, size: sizeFloats, args: args{vd, vn}, unit: unit.Float},
	VFCVTZS: {name: "fcvtzs", bits: 0x0ea1b800, size: sizeFloats, args: args{vd, vn}, unit: unit.Float},
	VFCVTZU: {name: "fcvtzu", bits: 0x2ea1b800, size: sizeFloats, args: args{vd, vn}, unit: unit.Float},

	SXTL:  {name: "sxtl", bits: 0x0f00a400, size: sizeWiden, args: args{vd, vnSource}, unit: unit.Float},
	UXTL:  {name: "uxtl", bits: 0x2f00a400, size: sizeWiden, args: args{vd, vnSource}, unit: unit.Float},
	SXTL2: {name: "sxtl2", bits: 0x4f00a400, size: sizeWidenUpper, args: args{vd, vnSource}, unit: unit.Float},
	UXTL2: {name: "uxtl2", bits: 0x6f00a400, size: sizeWidenUpper, args: args{vd, vnSource}, unit: unit.Float},
	XTN:   {name: "xtn", bits: 0x0e212800, size: sizeNarrow, args: args{vd, vnSource}, unit: unit.Float},
	FCVTL: {name: "fcvtl", bits: 0x0e617800, size: sizeWidenFloats, args: args{vd, vnSource}, unit: unit.Float},
	FCVTN: {name: "fcvtn", bits: 0x0e616800, size: sizeNarrowFloats, args: args{vd, vnSource}, unit: unit.Float},

	SMINV: {name: "sminv", bits: 0x0e31a800, size: sizeAcross, args: args{vdElement, vn}, unit: unit.Float},
	SMAXV: {name: "smaxv", bits: 0x0e30a800, size: sizeAcross, args: args{vdElement, vn}, unit: unit.Float},
	UMINV: {name: "uminv", bits: 0x2e31a800, size: sizeAcross, args: args{vdElement, vn}, unit: unit.Float},
	UMAXV: {name: "umaxv", bits: 0x2e30a800, size: sizeAcross, args: args{vdElement, vn}, unit: unit.Float},

	FMLA: {name: "fmla", bits: 0x0e20cc00, size: sizeFloats, args: args{vdKept, vn, vm}, unit: unit.Float},
	VSHL: {name: "shl", bits: 0x0f005400, size: sizeShift, args: args{vd, vn, leftShift}, unit: unit.Float},
	SSHR: {name: "sshr", bits: 0x0f000400, size: sizeShift, args: args{vd, vn, rightShift}, unit: unit.Float},
	USHR: {name: "ushr", bits: 0x2f000400, size: sizeShift, args: args{vd, vn, rightShift}, unit: unit.Float},
	EXT:  {name: "ext", bits: 0x2e000000, size: sizeBytes, args: args{vd, vn, vm, byteIndex}, unit: unit.Float},
	TBL:  {name: "tbl", bits: 0x0e000000, size: sizeBytes, args: args{vd, vnTable, vm}, unit: unit.Float},
	SHRN: {name: "shrn", bits: 0x0f008400, size: sizeNarrowShift, args: args{vd, vnSource, rightShift}, unit: unit.Float},
	TBX:  {name: "tbx", bits: 0x0e001000, size: sizeBytes, args: args{vdKept, vnTable, vm}, unit: unit.Float},
	FMLS: {name: "fmls", bits: 0x0ea0cc00, size: sizeFloats, args: args{vdKept, vn, vm}, unit: unit.Float},
	MLA:  {name: "mla", bits: 0x0e209400, size: sizeVector32, args: args{vdKept, vn, vm}, unit: unit.Float},

	SMULL: {name: "smull", bits: 0x0e20c000, size: sizeLong, args: args{vd, vnSource, vmSource}, unit: unit.Float},
	UMULL: {name: "umull", bits: 0x2e20c000, size: sizeLong, args: args{vd, vnSource, vmSource}, unit: unit.Float},
	SMULL2: {
		name: "smull2", bits: 0x4e20c000, size: sizeLongUpper, args: args{vd, vnSource, vmSource}, unit: unit.Float,
	},
	UMULL2: {
		name: "umull2", bits: 0x6e20c000, size: sizeLongUpper, args: args{vd, vnSource, vmSource}, unit: unit.Float,
	},
	SMLAL: {name: "smlal", bits: 0x0e208000, size: sizeLong, args: args{vdKept, vnSource, vmSource}, unit: unit.Float},
	UMLAL: {name: "umlal", bits: 0x2e208000, size: sizeLong, args: args{vdKept, vnSource, vmSource}, unit: unit.Float},
	SMLAL2: {
		name: "smlal2", bits: 0x4e208000, size: sizeLongUpper, args: args{vdKept, vnSource, vmSource}, unit: unit.Float,
	},
	UMLAL2: {
		name: "umlal2", bits: 0x6e208000, size: sizeLongUpper, args: args{vdKept, vnSource, vmSource}, unit: unit.Float,
	},
	SADDL: {name: "saddl", bits: 0x0e200000, size: sizeLong, args: args{vd, vnSource, vmSource}, unit: unit.Float},
	UADDL: {name: "uaddl", bits: 0x2e200000, size: sizeLong, args: args{vd, vnSource, vmSource}, unit: unit.Float},
	SADDL2: {
		name: "saddl2", bits: 0x4e200000, size: sizeLongUpper, args: args{vd, vnSource, vmSource}, unit: unit.Float,
	},
	UADDL2: {
		name: "uaddl2", bits: 0x6e200000, size: sizeLongUpper, args: args{vd, vnSource, vmSource}, unit: unit.Float,
	},
	SSUBL: {name: "ssubl", bits: 0x0e202000, size: sizeLong, args: args{vd, vnSource, vmSource}, unit: unit.Float},
	USUBL: {name: "usubl", bits: 0x2e202000, size: sizeLong, args: args{vd, vnSource, vmSource}, unit: unit.Float},
	SSUBL2: {
		name: "ssubl2", bits: 0x4e202000, size: sizeLongUpper, args: args{vd, vnSource, vmSource}, unit: unit.Float,
	},
	USUBL2: {
		name: "usubl2", bits: 0x6e202000, size: sizeLongUpper, args: args{vd, vnSource, vmSource}, unit: unit.Float,
	},
	SADDW:  {name: "saddw", bits: 0x0e201000, size: sizeLong, args: args{vd, vn, vmSource}, unit: unit.Float},
	UADDW:  {name: "uaddw", bits: 0x2e201000, size: sizeLong, args: args{vd, vn, vmSource}, unit: unit.Float},
	SADDW2: {name: "saddw2", bits: 0x4e201000, size: sizeLongUpper, args: args{vd, vn, vmSource}, unit: unit.Float},
	UADDW2: {name: "uaddw2", bits: 0x6e201000, size: sizeLongUpper, args: args{vd, vn, vmSource}, unit: unit.Float},
	SSUBW:  {name: "ssubw", bits: 0x0e203000, size: sizeLong, args: args{vd, vn, vmSource}, unit: unit.Float},
	USUBW:  {name: "usubw", bits: 0x2e203000, size: sizeLong, args: args{vd, vn, vmSource}, unit: unit.Float},
	SSUBW2: {name: "ssubw2", bits: 0x4e203000, size: sizeLongUpper, args: args{vd, vn, vmSource}, unit: unit.Float},
	USUBW2: {name: "usubw2", bits: 0x6e203000, size: sizeLongUpper, args: args{vd, vn, vmSource}, unit: unit.Float},
}
