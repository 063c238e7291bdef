package m68k

// The table of instructions. A row says what an opcode does, and lists its
// encodings, shortest first; the encoder, the decoder, the printer and the
// roles of the registers all follow from those.

import "github.com/cmodelgen/cmodel/isa"

type row struct {
	// roles says how each operand is used; zero takes only its address.
	roles         [2]isa.Role
	traits        isa.Traits
	reads, writes isa.State
	encodings     []encoding
}

type encoding struct {
	name string
	bits uint16
	size sizing
	args [2]arg
}

// sizing says how an encoding holds Inst.Cond.
type sizing uint8

const (
	unsized     sizing = iota // an immediate takes a word
	conditional               // Cond is a condition
	anySize
	moveSize
	wordOrLong8 // bit 8 is set for a long
	wordOrLong6 // bit 6 is
	onlyByte
	onlyWord
	onlyLong
)

const noSuchSize = 0xffff

var sizeBits = [...][3]uint16{
	anySize:     {0x00, 0x40, 0x80},
	moveSize:    {0x1000, 0x3000, 0x2000},
	wordOrLong8: {noSuchSize, 0, 0x100},
	wordOrLong6: {noSuchSize, 0, 0x40},
	onlyByte:    {0, noSuchSize, noSuchSize},
	onlyWord:    {noSuchSize, 0, noSuchSize},
	onlyLong:    {noSuchSize, noSuchSize, 0},
}

// arg says which operands an encoding accepts, and where it puts them.
type arg struct {
	place place
	kinds kinds
}

type place uint8

const (
	nowhere   place = iota // the opcode implies it, or it has only extension words
	low                    // mode and register in bits 0 to 5
	high                   // register and mode in bits 6 to 11
	reg0                   // a register's number in bits 0 to 2
	reg9                   // in bits 9 to 11
	displaced              // as reg0, with a displacement even if that is zero
	quick                  // 1 to 8 in bits 9 to 11
	lowByte                // a signed byte in the opcode word
	lowNibble              // 0 to 15 in the opcode word
)

// kinds is a set of modes, in which Direct means a data register.
type kinds uint32

const (
	dn      kinds = 1 << Direct
	an      kinds = 1 << 31
	imm     kinds = 1<<Immediate | 1<<Distance
	postInc kinds = 1 << PostInc
	preDec  kinds = 1 << PreDec

	fixed     kinds = 1<<Based | 1<<IndexW | 1<<IndexL | 1<<AbsW | 1<<AbsL
	control         = fixed | 1<<PC | 1<<PCIndexW | 1<<PCIndexL
	writable        = fixed | postInc | preDec
	alterable       = writable | dn
	data            = alterable | control | imm
	all             = data | an
)

var (
	dataReg0, dataReg9 = arg{reg0, dn}, arg{reg9, dn}
	addrReg0, addrReg9 = arg{reg0, an}, arg{reg9, an}
	immediate          = arg{nowhere, imm}
	list               = arg{nowhere, 1 << List}
	status, codes      = arg{nowhere, 1 << Status}, arg{nowhere, 1 << Codes}
	userStack          = arg{nowhere, 1 << UserStack}
	peripheral         = arg{displaced, 1 << Based}
	count              = arg{quick, 1 << Immediate}
	branch8, branch16  = arg{lowByte, 1 << Branch8}, arg{nowhere, 1 << Branch16}
	result             = arg{low, alterable}

	copies   = [2]isa.Role{isa.Use, isa.Def}
	updates  = [2]isa.Role{isa.Use, isa.UseDef}
	examines = [2]isa.Role{isa.Use, isa.Use}
	modifies = [2]isa.Role{isa.UseDef}
)

const (
	arithmetic = Flags | Extend
	leaves     = isa.Branches | isa.Leaves
	calls      = isa.Calls | isa.Loads | isa.Stores
)

var moves = []encoding{
	{"moveq", 0x7000, onlyLong, [2]arg{{lowByte, 1 << Immediate}, dataReg9}},
	{"movea", 0x0040, moveSize, [2]arg{{low, all}, addrReg9}},
	{"move", 0x40c0, onlyWord, [2]arg{status, result}},
	{"move", 0x44c0, onlyWord, [2]arg{{low, data}, codes}},
	{"move", 0x46c0, onlyWord, [2]arg{{low, data}, status}},
	{"move", 0x0000, moveSize, [2]arg{{low, all}, {high, alterable}}},
	{"move", 0x4e60, onlyLong, [2]arg{addrReg0, userStack}},
	{"move", 0x4e68, onlyLong, [2]arg{userStack, addrReg0}},
}

var table = [opCount]row{
	MOVE:  {roles: copies, writes: Flags, encodings: moves},
	MERGE: {roles: updates, writes: Flags, encodings: moves},
	MOVEM: {roles: copies, encodings: []encoding{
		{"movem", 0x4880, wordOrLong6, [2]arg{list, {low, fixed | preDec}}},
		{"movem", 0x4c80, wordOrLong6, [2]arg{{low, control | postInc}, list}},
	}},
	MOVEP: {roles: updates, encodings: []encoding{
		{"movep", 0x0108, wordOrLong6, [2]arg{peripheral, dataReg9}},
		{"movep", 0x0188, wordOrLong6, [2]arg{dataReg9, peripheral}},
	}},
	LEA: {roles: [2]isa.Role{0, isa.Def}, encodings: only("lea", 0x41c0, unsized, arg{low, control}, addrReg9)},
	PEA: {traits: isa.Stores | isa.Ordered, encodings: only("pea", 0x4840, unsized, arg{low, control})},
	EXG: {roles: [2]isa.Role{isa.UseDef, isa.UseDef}, encodings: []encoding{
		{"exg", 0xc140, unsized, [2]arg{dataReg9, dataReg0}},
		{"exg", 0xc148, unsized, [2]arg{addrReg9, addrReg0}},
		{"exg", 0xc188, unsized, [2]arg{dataReg9, addrReg0}},
	}},
	SWAP: {roles: modifies, writes: Flags, encodings: only("swap", 0x4840, unsized, dataReg0)},
	EXT:  {roles: modifies, writes: Flags, encodings: only("ext", 0x4880, wordOrLong6, dataReg0)},
	CLR:  {roles: [2]isa.Role{isa.Def}, writes: Flags, encodings: only("clr", 0x4200, anySize, result)},

	ADD: sum("add", 0xd000, 0x0600, 0x5000),
	SUB: sum("sub", 0x9000, 0x0400, 0x5100),
	CMP: {roles: examines, writes: Flags, encodings: []encoding{
		{"cmpa", 0xb0c0, wordOrLong8, [2]arg{{low, all}, addrReg9}},
		{"cmpi", 0x0c00, anySize, [2]arg{immediate, result}},
		{"cmpm", 0xb108, anySize, [2]arg{{reg0, postInc}, {reg9, postInc}}},
		{"cmp", 0xb000, anySize, [2]arg{{low, all &^ imm}, dataReg9}},
	}},
	AND: logic("and", 0x0200, encoding{"and", 0xc000, anySize, [2]arg{{low, data &^ imm}, dataReg9}},
		fromReg("and", 0xc100, writable)),
	OR: logic("or", 0x0000, encoding{"or", 0x8000, anySize, [2]arg{{low, data &^ imm}, dataReg9}},
		fromReg("or", 0x8100, writable)),
	EOR:  logic("eor", 0x0a00, fromReg("eor", 0xb100, alterable)),
	ADDX: extended("addx", 0xd100, anySize),
	SUBX: extended("subx", 0x9100, anySize),
	NEG:  {roles: modifies, writes: arithmetic, encodings: only("neg", 0x4400, anySize, result)},
	NEGX: {roles: modifies, reads: arithmetic, writes: arithmetic, encodings: only("negx", 0x4000, anySize, result)},
	NOT:  {roles: modifies, writes: Flags, encodings: only("not", 0x4600, anySize, result)},
	TST:  {roles: examines, writes: Flags, encodings: only("tst", 0x4a00, anySize, result)},

	MULU: {roles: updates, writes: Flags, encodings: only("mulu", 0xc0c0, onlyWord, arg{low, data}, dataReg9)},
	MULS: {roles: updates, writes: Flags, encodings: only("muls", 0xc1c0, onlyWord, arg{low, data}, dataReg9)},
	DIVU: {roles: updates, writes: Flags, encodings: only("divu", 0x80c0, onlyWord, arg{low, data}, dataReg9)},
	DIVS: {roles: updates, writes: Flags, encodings: only("divs", 0x81c0, onlyWord, arg{low, data}, dataReg9)},

	ABCD: extended("abcd", 0xc100, unsized),
	SBCD: extended("sbcd", 0x8100, unsized),
	NBCD: {roles: modifies, reads: arithmetic, writes: arithmetic, encodings: only("nbcd", 0x4800, unsized, result)},

	ASR: shift("asr", 0, 0, 0), ASL: shift("asl", 0, 1, 0),
	LSR: shift("lsr", 1, 0, 0), LSL: shift("lsl", 1, 1, 0),
	ROXR: shift("roxr", 2, 0, Extend), ROXL: shift("roxl", 2, 1, Extend),
	ROR: shift("ror", 3, 0, 0), ROL: shift("rol", 3, 1, 0),

	BTST: bit("btst", 0x00, examines, alterable|control),
	BCHG: bit("bchg", 0x40, updates, alterable),
	BCLR: bit("bclr", 0x80, updates, alterable),
	BSET: bit("bset", 0xc0, updates, alterable),
	TAS:  {roles: modifies, traits: isa.Ordered, writes: Flags, encodings: only("tas", 0x4ac0, unsized, result)},

	SCC: {roles: [2]isa.Role{isa.Def}, reads: Flags, encodings: only("s", 0x50c0, conditional, result)},
	BCC: {traits: isa.Branches, reads: Flags, encodings: branch("b", 0x6000, conditional)},
	DBCC: {
		roles: modifies, traits: isa.Branches, reads: Flags, encodings: only("db", 0x50c8, conditional,
			dataReg0, branch16),
	},
	BRA: {traits: leaves, encodings: branch("bra", 0x6000, unsized)},
	BSR: {traits: calls, writes: arithmetic, encodings: branch("bsr", 0x6100, unsized)},
	JMP: {traits: leaves, encodings: only("jmp", 0x4ec0, unsized, arg{low, control})},
	JSR: {traits: calls, writes: arithmetic, encodings: only("jsr", 0x4e80, unsized, arg{low, control})},
	RTS: {traits: leaves, encodings: only("rts", 0x4e75, unsized)},
	RTE: {traits: leaves, writes: arithmetic, encodings: only("rte", 0x4e73, unsized)},
	RTR: {traits: leaves, writes: arithmetic, encodings: only("rtr", 0x4e77, unsized)},

	LINK: {
		roles: modifies, traits: isa.Stores | isa.Ordered, encodings: only("link", 0x4e50, onlyWord,
			addrReg0, immediate),
	},
	UNLK: {roles: modifies, traits: isa.Loads | isa.Ordered, encodings: only("unlk", 0x4e58, unsized, addrReg0)},
	TRAP: {
		traits: isa.Ordered, writes: arithmetic, encodings: only("trap", 0x4e40, unsized,
			arg{lowNibble, 1 << Immediate}),
	},
	TRAPV: {traits: isa.Ordered, reads: Flags, encodings: only("trapv", 0x4e76, unsized)},
	CHK: {
		roles: examines, traits: isa.Ordered, writes: Flags, encodings: only("chk", 0x4180, onlyWord,
			arg{low, data}, dataReg9),
	},
	RESET:   {traits: isa.Ordered, encodings: only("reset", 0x4e70, unsized)},
	STOP:    {traits: isa.Ordered, writes: arithmetic, encodings: only("stop", 0x4e72, unsized, immediate)},
	ILLEGAL: {traits: isa.Ordered, encodings: only("illegal", 0x4afc, unsized)},
	NOP:     {traits: isa.Ordered, encodings: only("nop", 0x4e71, unsized)},
}

func only(name string, bits uint16, size sizing, args ...arg) []encoding {
	e := encoding{name: name, bits: bits, size: size}
	copy(e.args[:], args)
	return []encoding{e}
}

func fromReg(name string, bits uint16, to kinds) encoding {
	return encoding{name, bits, anySize, [2]arg{dataReg9, {low, to}}}
}

func sum(name string, bits, immediateBits, quickBits uint16) row {
	return row{roles: updates, writes: arithmetic, encodings: []encoding{
		{name + "q", quickBits, anySize, [2]arg{count, {low, alterable | an}}},
		{name + "a", bits | 0xc0, wordOrLong8, [2]arg{{low, all}, addrReg9}},
		{name + "i", immediateBits, anySize, [2]arg{immediate, result}},
		{name, bits, anySize, [2]arg{{low, all &^ imm}, dataReg9}},
		fromReg(name, bits|0x100, writable),
	}}
}

func logic(name string, immediateBits uint16, others ...encoding) row {
	return row{roles: updates, writes: Flags, encodings: append([]encoding{
		{name + "i", immediateBits, anySize, [2]arg{immediate, result}},
		{name + "i", immediateBits | 0x3c, onlyByte, [2]arg{immediate, codes}},
		{name + "i", immediateBits | 0x7c, onlyWord, [2]arg{immediate, status}},
	}, others...)}
}

func extended(name string, bits uint16, size sizing) row {
	return row{roles: updates, reads: arithmetic, writes: arithmetic, encodings: []encoding{
		{name, bits, size, [2]arg{dataReg0, dataReg9}},
		{name, bits | 8, size, [2]arg{{reg0, preDec}, {reg9, preDec}}},
	}}
}

func shift(name string, kind, left uint16, reads isa.State) row {
	return row{roles: updates, reads: reads, writes: arithmetic, encodings: []encoding{
		{name, 0xe000 | left<<8 | kind<<3, anySize, [2]arg{count, dataReg0}},
		{name, 0xe0c0 | left<<8 | kind<<9, onlyWord, [2]arg{{low, writable}}},
		{name, 0xe020 | left<<8 | kind<<3, anySize, [2]arg{dataReg9, dataReg0}},
	}}
}

func bit(name string, bits uint16, roles [2]isa.Role, in kinds) row {
	return row{roles: roles, writes: Flags, encodings: []encoding{
		{name, 0x0100 | bits, unsized, [2]arg{dataReg9, {low, in}}},
		{name, 0x0800 | bits, unsized, [2]arg{immediate, {low, in}}},
	}}
}

func branch(name string, bits uint16, size sizing) []encoding {
	return []encoding{{name, bits, size, [2]arg{branch8}}, {name, bits, size, [2]arg{branch16}}}
}
