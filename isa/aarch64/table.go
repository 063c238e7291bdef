package aarch64

// The table of instructions. A row lists an instruction's fixed bits, how its
// size is encoded and its operands; the encoder, the decoder, the printer and
// the roles of the registers all follow from those.

import "github.com/cmodelgen/cmodel/isa"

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
	UDIV:  {name: "udiv", bits: 0x1ac00800, size: sizeSF, args: args{rd, rn, rm}, unit: UnitDivide},
	SDIV:  {name: "sdiv", bits: 0x1ac00c00, size: sizeSF, args: args{rd, rn, rm}, unit: UnitDivide},
	LSLV:  {name: "lsl", bits: 0x1ac02000, size: sizeSF, args: args{rd, rn, rm}},
	LSRV:  {name: "lsr", bits: 0x1ac02400, size: sizeSF, args: args{rd, rn, rm}},
	ASRV:  {name: "asr", bits: 0x1ac02800, size: sizeSF, args: args{rd, rn, rm}},
	RORV:  {name: "ror", bits: 0x1ac02c00, size: sizeSF, args: args{rd, rn, rm}},
	SMULH: {name: "smulh", bits: 0x9b407c00, args: args{xd, xn, xm}, unit: UnitMultiply},
	UMULH: {name: "umulh", bits: 0x9bc07c00, args: args{xd, xn, xm}, unit: UnitMultiply},

	MADD:   {name: "madd", bits: 0x1b000000, size: sizeSF, args: args{rd, rn, rm, ra}, unit: UnitMultiply},
	MSUB:   {name: "msub", bits: 0x1b008000, size: sizeSF, args: args{rd, rn, rm, ra}, unit: UnitMultiply},
	SMADDL: {name: "smaddl", bits: 0x9b200000, args: args{xd, wn, wm, xa}, unit: UnitMultiply},
	SMSUBL: {name: "smsubl", bits: 0x9b208000, args: args{xd, wn, wm, xa}, unit: UnitMultiply},
	UMADDL: {name: "umaddl", bits: 0x9ba00000, args: args{xd, wn, wm, xa}, unit: UnitMultiply},
	UMSUBL: {name: "umsubl", bits: 0x9ba08000, args: args{xd, wn, wm, xa}, unit: UnitMultiply},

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

	CCMN:  {name: "ccmn", bits: 0x3a400000, size: sizeSF, args: args{rn, rm, nzcv, cond}, reads: Flags, writes: Flags},
	CCMP:  {name: "ccmp", bits: 0x7a400000, size: sizeSF, args: args{rn, rm, nzcv, cond}, reads: Flags, writes: Flags},
	CCMNI: {name: "ccmn", bits: 0x3a400800, size: sizeSF, args: args{rn, imm5, nzcv, cond}, reads: Flags, writes: Flags},
	CCMPI: {name: "ccmp", bits: 0x7a400800, size: sizeSF, args: args{rn, imm5, nzcv, cond}, reads: Flags, writes: Flags},

	JUMP:  {name: "b", bits: 0x14000000, args: args{label}, unit: UnitBranch, traits: isa.Branches | isa.Leaves, reloc: RelJump26},
	BCOND: {name: "b.", bits: 0x54000000, args: args{condSuffix, label}, unit: UnitBranch, traits: isa.Branches, reloc: RelCondBranch19, reads: Flags},
	CBZ:   {name: "cbz", bits: 0x34000000, size: sizeSF, args: args{rt, label}, unit: UnitBranch, traits: isa.Branches, reloc: RelCondBranch19},
	CBNZ:  {name: "cbnz", bits: 0x35000000, size: sizeSF, args: args{rt, label}, unit: UnitBranch, traits: isa.Branches, reloc: RelCondBranch19},
	TBZ:   {name: "tbz", bits: 0x36000000, args: args{rtTested, bitNumber, label}, unit: UnitBranch, traits: isa.Branches, reloc: RelTestBranch14},
	TBNZ:  {name: "tbnz", bits: 0x37000000, args: args{rtTested, bitNumber, label}, unit: UnitBranch, traits: isa.Branches, reloc: RelTestBranch14},
	BL:    {name: "bl", bits: 0x94000000, args: args{label}, unit: UnitBranch, traits: isa.Calls, reloc: RelCall26, writes: Flags},
	BLR:   {name: "blr", bits: 0xd63f0000, args: args{xn}, unit: UnitBranch, traits: isa.Calls, writes: Flags},
	BR:    {name: "br", bits: 0xd61f0000, args: args{xn}, unit: UnitBranch, traits: isa.Branches | isa.Leaves},
	RET:   {name: "ret", bits: 0xd65f03c0, unit: UnitBranch, traits: isa.Branches | isa.Leaves},
	ADR:   {name: "adr", bits: 0x10000000, args: args{xd, label}, reloc: RelAdr},
	ADRP:  {name: "adrp", bits: 0x90000000, args: args{xd, label}, reloc: RelPage},

	LDR:    {name: "ldr", bits: 0x38400000, size: sizeAccess, args: args{dataOut, address}, unit: UnitLoad, traits: isa.Loads | isa.Modal},
	STR:    {name: "str", bits: 0x38000000, size: sizeAccess, args: args{dataIn, address}, unit: UnitStore, traits: isa.Stores | isa.Modal},
	LDRS32: {name: "ldrs", bits: 0x38c00000, size: sizeSigned32, args: args{wd, address}, unit: UnitLoad, traits: isa.Loads | isa.Modal},
	LDRS64: {name: "ldrs", bits: 0x38800000, size: sizeSigned64, args: args{xd, address}, unit: UnitLoad, traits: isa.Loads | isa.Modal},
	LDP:    {name: "ldp", bits: 0x28400000, size: sizePair, args: args{dataOut, data2Out, pairAddress}, unit: UnitLoad, traits: isa.Loads | isa.Modal},
	STP:    {name: "stp", bits: 0x28000000, size: sizePair, args: args{dataIn, data2In, pairAddress}, unit: UnitStore, traits: isa.Stores | isa.Modal},
	PRFM:   {name: "prfm", bits: 0xf9800000, args: args{prefetchKind, baseOnly}, unit: UnitLoad, traits: isa.Loads},

	LDAR:  {name: "ldar", bits: 0x08dffc00, size: sizeAtomic, args: args{rd, baseOnly}, unit: UnitLoad, traits: isa.Loads | isa.Ordered},
	STLR:  {name: "stlr", bits: 0x089ffc00, size: sizeAtomic, args: args{rt, baseOnly}, unit: UnitStore, traits: isa.Stores | isa.Ordered},
	LDXR:  {name: "ldxr", bits: 0x085f7c00, size: sizeAtomic, args: args{rd, baseOnly}, unit: UnitLoad, traits: isa.Loads | isa.Ordered},
	LDAXR: {name: "ldaxr", bits: 0x085ffc00, size: sizeAtomic, args: args{rd, baseOnly}, unit: UnitLoad, traits: isa.Loads | isa.Ordered},
	STXR:  {name: "stxr", bits: 0x08007c00, size: sizeAtomic, args: args{status, rt, baseOnly}, unit: UnitStore, traits: isa.Stores | isa.Ordered},
	STLXR: {name: "stlxr", bits: 0x0800fc00, size: sizeAtomic, args: args{status, rt, baseOnly}, unit: UnitStore, traits: isa.Stores | isa.Ordered},
	LDXP:  {name: "ldxp", bits: 0xc87f0000, args: args{xd, xt2Out, baseOnly}, unit: UnitLoad, traits: isa.Loads | isa.Ordered},
	LDAXP: {name: "ldaxp", bits: 0xc87f8000, args: args{xd, xt2Out, baseOnly}, unit: UnitLoad, traits: isa.Loads | isa.Ordered},
	STXP:  {name: "stxp", bits: 0xc8200000, args: args{status, xt, xa, baseOnly}, unit: UnitStore, traits: isa.Stores | isa.Ordered},
	STLXP: {name: "stlxp", bits: 0xc8208000, args: args{status, xt, xa, baseOnly}, unit: UnitStore, traits: isa.Stores | isa.Ordered},

	CLREX: {name: "clrex", bits: 0xd5033f5f, traits: isa.Ordered},
	DMB:   {name: "dmb", bits: 0xd50330bf, args: args{barrier}, traits: isa.Ordered | isa.Loads | isa.Stores},
	BRK:   {name: "brk", bits: 0xd4200000, args: args{imm16}, traits: isa.Ordered},
	SVC:   {name: "svc", bits: 0xd4000001, args: args{imm16}, traits: isa.Ordered | isa.Loads | isa.Stores},
	NOP:   {name: "nop", bits: 0xd503201f},
	MRSTP: {name: "mrs", bits: 0xd53bd040, args: args{xd, threadPointer}},
	MSRTP: {name: "msr", bits: 0xd51bd040, args: args{threadPointer, xt}, traits: isa.Ordered},

	FMUL:   {name: "fmul", bits: 0x1e200800, size: sizeFloat, args: args{vd, vn, vm}, unit: UnitFloat},
	FDIV:   {name: "fdiv", bits: 0x1e201800, size: sizeFloat, args: args{vd, vn, vm}, unit: UnitFloatDivide},
	FADD:   {name: "fadd", bits: 0x1e202800, size: sizeFloat, args: args{vd, vn, vm}, unit: UnitFloat},
	FSUB:   {name: "fsub", bits: 0x1e203800, size: sizeFloat, args: args{vd, vn, vm}, unit: UnitFloat},
	FMAX:   {name: "fmax", bits: 0x1e204800, size: sizeFloat, args: args{vd, vn, vm}, unit: UnitFloat},
	FMIN:   {name: "fmin", bits: 0x1e205800, size: sizeFloat, args: args{vd, vn, vm}, unit: UnitFloat},
	FMAXNM: {name: "fmaxnm", bits: 0x1e206800, size: sizeFloat, args: args{vd, vn, vm}, unit: UnitFloat},
	FMINNM: {name: "fminnm", bits: 0x1e207800, size: sizeFloat, args: args{vd, vn, vm}, unit: UnitFloat},
	FNMUL:  {name: "fnmul", bits: 0x1e208800, size: sizeFloat, args: args{vd, vn, vm}, unit: UnitFloat},

	FMADD:  {name: "fmadd", bits: 0x1f000000, size: sizeFloat, args: args{vd, vn, vm, va}, unit: UnitFloat},
	FMSUB:  {name: "fmsub", bits: 0x1f008000, size: sizeFloat, args: args{vd, vn, vm, va}, unit: UnitFloat},
	FNMADD: {name: "fnmadd", bits: 0x1f200000, size: sizeFloat, args: args{vd, vn, vm, va}, unit: UnitFloat},
	FNMSUB: {name: "fnmsub", bits: 0x1f208000, size: sizeFloat, args: args{vd, vn, vm, va}, unit: UnitFloat},

	FMOV:   {name: "fmov", bits: 0x1e204000, size: sizeFloat, args: args{vd, vn}, unit: UnitFloat},
	FABS:   {name: "fabs", bits: 0x1e20c000, size: sizeFloat, args: args{vd, vn}, unit: UnitFloat},
	FNEG:   {name: "fneg", bits: 0x1e214000, size: sizeFloat, args: args{vd, vn}, unit: UnitFloat},
	FSQRT:  {name: "fsqrt", bits: 0x1e21c000, size: sizeFloat, args: args{vd, vn}, unit: UnitFloatDivide},
	FRINTN: {name: "frintn", bits: 0x1e244000, size: sizeFloat, args: args{vd, vn}, unit: UnitFloat},
	FRINTP: {name: "frintp", bits: 0x1e24c000, size: sizeFloat, args: args{vd, vn}, unit: UnitFloat},
	FRINTM: {name: "frintm", bits: 0x1e254000, size: sizeFloat, args: args{vd, vn}, unit: UnitFloat},
	FRINTZ: {name: "frintz", bits: 0x1e25c000, size: sizeFloat, args: args{vd, vn}, unit: UnitFloat},
	FRINTA: {name: "frinta", bits: 0x1e264000, size: sizeFloat, args: args{vd, vn}, unit: UnitFloat},
	FRINTX: {name: "frintx", bits: 0x1e274000, size: sizeFloat, args: args{vd, vn}, unit: UnitFloat},
	FRINTI: {name: "frinti", bits: 0x1e27c000, size: sizeFloat, args: args{vd, vn}, unit: UnitFloat},

	FMOVI: {name: "fmov", bits: 0x1e201000, size: sizeFloat, args: args{vd, floatImm}, unit: UnitFloat},
	FCMP:  {name: "fcmp", bits: 0x1e202000, size: sizeFloat, args: args{vn, vm}, unit: UnitFloat, writes: Flags},
	FCMPZ: {name: "fcmp", bits: 0x1e202008, size: sizeFloat, args: args{vn, floatZero}, unit: UnitFloat, writes: Flags},
	FCCMP: {name: "fccmp", bits: 0x1e200400, size: sizeFloat, args: args{vn, vm, nzcv, cond}, unit: UnitFloat, reads: Flags, writes: Flags},
	FCSEL: {name: "fcsel", bits: 0x1e200c00, size: sizeFloat, args: args{vd, vn, vm, cond}, unit: UnitFloat, reads: Flags},

	FCVT:    {name: "fcvt", bits: 0x1e224000, size: sizeFloatFloat, args: args{vd, vnSource}, unit: UnitFloat},
	SCVTF:   {name: "scvtf", bits: 0x1e220000, size: sizeFloatInt, args: args{vd, rnSource}, unit: UnitFloat},
	UCVTF:   {name: "ucvtf", bits: 0x1e230000, size: sizeFloatInt, args: args{vd, rnSource}, unit: UnitFloat},
	FMOVIN:  {name: "fmov", bits: 0x1e270000, size: sizeFloatBits, args: args{vd, rnSource}, unit: UnitFloat},
	FMOVOUT: {name: "fmov", bits: 0x1e260000, size: sizeBitsFloat, args: args{rd, vnSource}, unit: UnitFloat},
	FCVTZS:  {name: "fcvtzs", bits: 0x1e380000, size: sizeIntFloat, args: args{rd, vnSource}, unit: UnitFloat},
	FCVTZU:  {name: "fcvtzu", bits: 0x1e390000, size: sizeIntFloat, args: args{rd, vnSource}, unit: UnitFloat},
	FCVTNS:  {name: "fcvtns", bits: 0x1e200000, size: sizeIntFloat, args: args{rd, vnSource}, unit: UnitFloat},
	FCVTAS:  {name: "fcvtas", bits: 0x1e240000, size: sizeIntFloat, args: args{rd, vnSource}, unit: UnitFloat},
	FCVTPS:  {name: "fcvtps", bits: 0x1e280000, size: sizeIntFloat, args: args{rd, vnSource}, unit: UnitFloat},
	FCVTPU:  {name: "fcvtpu", bits: 0x1e290000, size: sizeIntFloat, args: args{rd, vnSource}, unit: UnitFloat},
	FCVTMS:  {name: "fcvtms", bits: 0x1e300000, size: sizeIntFloat, args: args{rd, vnSource}, unit: UnitFloat},
	FCVTMU:  {name: "fcvtmu", bits: 0x1e310000, size: sizeIntFloat, args: args{rd, vnSource}, unit: UnitFloat},

	VMOV:    {name: "mov", bits: 0x0ea01c00, size: sizeBytes, args: args{vd, vnTwice}, unit: UnitFloat},
	MOVI:    {name: "movi", bits: 0x0f00e400, size: sizeBytes, args: args{vd, byteImm}, unit: UnitFloat},
	MOVI64:  {name: "movi", bits: 0x6f00e400, args: args{vd2D, maskImm}, unit: UnitFloat},
	DUP:     {name: "dup", bits: 0x0e000c00, size: sizeLanes, args: args{vd, rnLane}, unit: UnitFloat},
	DUPLANE: {name: "dup", bits: 0x0e000400, size: sizeLanes, args: args{vd, laneIn}, unit: UnitFloat},
	INS:     {name: "ins", bits: 0x4e001c00, size: sizeLane, args: args{laneOut, rnLane}, unit: UnitFloat},
	INSLANE: {name: "ins", bits: 0x6e000400, size: sizeLane, args: args{laneOut, lane2In}, unit: UnitFloat},
	UMOV:    {name: "umov", bits: 0x0e003c00, size: sizeLaneOut, args: args{rd, laneIn}, unit: UnitFloat},
	MOVLANE: {name: "mov", bits: 0x5e000400, size: sizeLane, args: args{vd, laneIn}, unit: UnitFloat},
	CNT:     {name: "cnt", bits: 0x0e205800, size: sizeBytes, args: args{vd, vn}, unit: UnitFloat},
	ADDV:    {name: "addv", bits: 0x0e31b800, size: sizeAcross, args: args{vdElement, vn}, unit: UnitFloat},
	VAND:    {name: "and", bits: 0x0e201c00, size: sizeBytes, args: args{vd, vn, vm}, unit: UnitFloat},
	VBIC:    {name: "bic", bits: 0x0e601c00, size: sizeBytes, args: args{vd, vn, vm}, unit: UnitFloat},
	VORR:    {name: "orr", bits: 0x0ea01c00, size: sizeBytes, args: args{vd, vn, vm}, unit: UnitFloat},
	VEOR:    {name: "eor", bits: 0x2e201c00, size: sizeBytes, args: args{vd, vn, vm}, unit: UnitFloat},
	VBSL:    {name: "bsl", bits: 0x2e601c00, size: sizeBytes, args: args{vdKept, vn, vm}, unit: UnitFloat},
	VBIT:    {name: "bit", bits: 0x2ea01c00, size: sizeBytes, args: args{vdKept, vn, vm}, unit: UnitFloat},
	VBIF:    {name: "bif", bits: 0x2ee01c00, size: sizeBytes, args: args{vdKept, vn, vm}, unit: UnitFloat},

	VADD:    {name: "add", bits: 0x0e208400, size: sizeVector, args: args{vd, vn, vm}, unit: UnitFloat},
	VSUB:    {name: "sub", bits: 0x2e208400, size: sizeVector, args: args{vd, vn, vm}, unit: UnitFloat},
	VMUL:    {name: "mul", bits: 0x0e209c00, size: sizeVector32, args: args{vd, vn, vm}, unit: UnitFloat},
	SMIN:    {name: "smin", bits: 0x0e206c00, size: sizeVector32, args: args{vd, vn, vm}, unit: UnitFloat},
	SMAX:    {name: "smax", bits: 0x0e206400, size: sizeVector32, args: args{vd, vn, vm}, unit: UnitFloat},
	UMIN:    {name: "umin", bits: 0x2e206c00, size: sizeVector32, args: args{vd, vn, vm}, unit: UnitFloat},
	UMAX:    {name: "umax", bits: 0x2e206400, size: sizeVector32, args: args{vd, vn, vm}, unit: UnitFloat},
	SQADD:   {name: "sqadd", bits: 0x0e200c00, size: sizeVector, args: args{vd, vn, vm}, unit: UnitFloat},
	UQADD:   {name: "uqadd", bits: 0x2e200c00, size: sizeVector, args: args{vd, vn, vm}, unit: UnitFloat},
	SQSUB:   {name: "sqsub", bits: 0x0e202c00, size: sizeVector, args: args{vd, vn, vm}, unit: UnitFloat},
	UQSUB:   {name: "uqsub", bits: 0x2e202c00, size: sizeVector, args: args{vd, vn, vm}, unit: UnitFloat},
	SSHL:    {name: "sshl", bits: 0x0e204400, size: sizeVector, args: args{vd, vn, vm}, unit: UnitFloat},
	USHL:    {name: "ushl", bits: 0x2e204400, size: sizeVector, args: args{vd, vn, vm}, unit: UnitFloat},
	CMEQ:    {name: "cmeq", bits: 0x2e208c00, size: sizeVector, args: args{vd, vn, vm}, unit: UnitFloat},
	CMGT:    {name: "cmgt", bits: 0x0e203400, size: sizeVector, args: args{vd, vn, vm}, unit: UnitFloat},
	CMGE:    {name: "cmge", bits: 0x0e203c00, size: sizeVector, args: args{vd, vn, vm}, unit: UnitFloat},
	CMHI:    {name: "cmhi", bits: 0x2e203400, size: sizeVector, args: args{vd, vn, vm}, unit: UnitFloat},
	CMHS:    {name: "cmhs", bits: 0x2e203c00, size: sizeVector, args: args{vd, vn, vm}, unit: UnitFloat},
	ADDP:    {name: "addp", bits: 0x0e20bc00, size: sizeVector, args: args{vd, vn, vm}, unit: UnitFloat},
	UZP1:    {name: "uzp1", bits: 0x0e001800, size: sizeVector, args: args{vd, vn, vm}, unit: UnitFloat},
	UZP2:    {name: "uzp2", bits: 0x0e005800, size: sizeVector, args: args{vd, vn, vm}, unit: UnitFloat},
	ZIP1:    {name: "zip1", bits: 0x0e003800, size: sizeVector, args: args{vd, vn, vm}, unit: UnitFloat},
	ZIP2:    {name: "zip2", bits: 0x0e007800, size: sizeVector, args: args{vd, vn, vm}, unit: UnitFloat},
	TRN1:    {name: "trn1", bits: 0x0e002800, size: sizeVector, args: args{vd, vn, vm}, unit: UnitFloat},
	TRN2:    {name: "trn2", bits: 0x0e006800, size: sizeVector, args: args{vd, vn, vm}, unit: UnitFloat},
	VFADD:   {name: "fadd", bits: 0x0e20d400, size: sizeFloats, args: args{vd, vn, vm}, unit: UnitFloat},
	VFSUB:   {name: "fsub", bits: 0x0ea0d400, size: sizeFloats, args: args{vd, vn, vm}, unit: UnitFloat},
	VFMUL:   {name: "fmul", bits: 0x2e20dc00, size: sizeFloats, args: args{vd, vn, vm}, unit: UnitFloat},
	VFDIV:   {name: "fdiv", bits: 0x2e20fc00, size: sizeFloats, args: args{vd, vn, vm}, unit: UnitFloatDivide},
	VFMINNM: {name: "fminnm", bits: 0x0ea0c400, size: sizeFloats, args: args{vd, vn, vm}, unit: UnitFloat},
	VFMAXNM: {name: "fmaxnm", bits: 0x0e20c400, size: sizeFloats, args: args{vd, vn, vm}, unit: UnitFloat},
	FCMEQ:   {name: "fcmeq", bits: 0x0e20e400, size: sizeFloats, args: args{vd, vn, vm}, unit: UnitFloat},
	FCMGE:   {name: "fcmge", bits: 0x2e20e400, size: sizeFloats, args: args{vd, vn, vm}, unit: UnitFloat},
	FCMGT:   {name: "fcmgt", bits: 0x2ea0e400, size: sizeFloats, args: args{vd, vn, vm}, unit: UnitFloat},

	VABS:    {name: "abs", bits: 0x0e20b800, size: sizeVector, args: args{vd, vn}, unit: UnitFloat},
	VNEG:    {name: "neg", bits: 0x2e20b800, size: sizeVector, args: args{vd, vn}, unit: UnitFloat},
	VNOT:    {name: "mvn", bits: 0x2e205800, size: sizeBytes, args: args{vd, vn}, unit: UnitFloat},
	REV64:   {name: "rev64", bits: 0x0e200800, size: sizeVector32, args: args{vd, vn}, unit: UnitFloat},
	VFABS:   {name: "fabs", bits: 0x0ea0f800, size: sizeFloats, args: args{vd, vn}, unit: UnitFloat},
	VFNEG:   {name: "fneg", bits: 0x2ea0f800, size: sizeFloats, args: args{vd, vn}, unit: UnitFloat},
	VFSQRT:  {name: "fsqrt", bits: 0x2ea1f800, size: sizeFloats, args: args{vd, vn}, unit: UnitFloatDivide},
	VSCVTF:  {name: "scvtf", bits: 0x0e21d800, size: sizeFloats, args: args{vd, vn}, unit: UnitFloat},
	VUCVTF:  {name: "ucvtf", bits: 0x2e21d800, size: sizeFloats, args: args{vd, vn}, unit: UnitFloat},
	VFCVTZS: {name: "fcvtzs", bits: 0x0ea1b800, size: sizeFloats, args: args{vd, vn}, unit: UnitFloat},
	VFCVTZU: {name: "fcvtzu", bits: 0x2ea1b800, size: sizeFloats, args: args{vd, vn}, unit: UnitFloat},

	SXTL:  {name: "sxtl", bits: 0x0f00a400, size: sizeWiden, args: args{vd, vnSource}, unit: UnitFloat},
	UXTL:  {name: "uxtl", bits: 0x2f00a400, size: sizeWiden, args: args{vd, vnSource}, unit: UnitFloat},
	SXTL2: {name: "sxtl2", bits: 0x4f00a400, size: sizeWidenUpper, args: args{vd, vnSource}, unit: UnitFloat},
	UXTL2: {name: "uxtl2", bits: 0x6f00a400, size: sizeWidenUpper, args: args{vd, vnSource}, unit: UnitFloat},
	XTN:   {name: "xtn", bits: 0x0e212800, size: sizeNarrow, args: args{vd, vnSource}, unit: UnitFloat},
	FCVTL: {name: "fcvtl", bits: 0x0e617800, size: sizeWidenFloats, args: args{vd, vnSource}, unit: UnitFloat},
	FCVTN: {name: "fcvtn", bits: 0x0e616800, size: sizeNarrowFloats, args: args{vd, vnSource}, unit: UnitFloat},

	SMINV: {name: "sminv", bits: 0x0e31a800, size: sizeAcross, args: args{vdElement, vn}, unit: UnitFloat},
	SMAXV: {name: "smaxv", bits: 0x0e30a800, size: sizeAcross, args: args{vdElement, vn}, unit: UnitFloat},
	UMINV: {name: "uminv", bits: 0x2e31a800, size: sizeAcross, args: args{vdElement, vn}, unit: UnitFloat},
	UMAXV: {name: "umaxv", bits: 0x2e30a800, size: sizeAcross, args: args{vdElement, vn}, unit: UnitFloat},

	FMLA: {name: "fmla", bits: 0x0e20cc00, size: sizeFloats, args: args{vdKept, vn, vm}, unit: UnitFloat},
	VSHL: {name: "shl", bits: 0x0f005400, size: sizeShift, args: args{vd, vn, leftShift}, unit: UnitFloat},
	SSHR: {name: "sshr", bits: 0x0f000400, size: sizeShift, args: args{vd, vn, rightShift}, unit: UnitFloat},
	USHR: {name: "ushr", bits: 0x2f000400, size: sizeShift, args: args{vd, vn, rightShift}, unit: UnitFloat},
	EXT:  {name: "ext", bits: 0x2e000000, size: sizeBytes, args: args{vd, vn, vm, byteIndex}, unit: UnitFloat},
	TBL:  {name: "tbl", bits: 0x0e000000, size: sizeBytes, args: args{vd, vnTable, vm}, unit: UnitFloat},
}
