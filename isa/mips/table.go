package mips

import (
	"strconv"

	"github.com/cmodelgen/cmodel/internal/unit"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/internal/word"
)

const posS, posT, posD, posShift = 21, 16, 11, 6

// The operands, named after the manual's fields.
var (
	rd      = word.Operand{Pos: posD, Bits: 5, First: Zero, Role: isa.Def}
	rdKept  = word.Operand{Pos: posD, Bits: 5, First: Zero, Role: isa.UseDef}
	rdTwice = word.Operand{Pos: posD, Bits: 5, First: Zero, Role: isa.Def, Again: posT}
	rs      = word.Operand{Pos: posS, Bits: 5, First: Zero, Role: isa.Use}
	rt      = word.Operand{Pos: posT, Bits: 5, First: Zero, Role: isa.Use}
	rtOut   = word.Operand{Pos: posT, Bits: 5, First: Zero, Role: isa.Def}
	rtKept  = word.Operand{Pos: posT, Bits: 5, First: Zero, Role: isa.UseDef}
	base    = word.Operand{Pos: posS, Bits: 5, First: Zero, Role: isa.Use, InParens: true}

	fd     = word.Operand{Pos: posShift + 1, Bits: 4, First: F0, Role: isa.Def}
	fs     = word.Operand{Pos: posD + 1, Bits: 4, First: F0, Role: isa.Use}
	fsOut  = word.Operand{Pos: posD + 1, Bits: 4, First: F0, Role: isa.Def}
	ft     = word.Operand{Pos: posT + 1, Bits: 4, First: F0, Role: isa.Use}
	ftOut  = word.Operand{Pos: posT + 1, Bits: 4, First: F0, Role: isa.Def}
	fsHalf = word.Operand{Slot: word.Mode1, Pos: posD, Bits: 1, InName: []string{""}}
	ftHalf = word.Operand{Slot: word.Mode1, Pos: posT, Bits: 1, InName: []string{""}}
	format = word.Operand{Slot: word.Mode0, Pos: posS, Bits: 1, InName: []string{Single: "s", Double: "d"}}
	holds  = word.Operand{Slot: word.Cond, Bits: 4, InName: []string{
		"f.", "un.", "eq.", "ueq.", "olt.", "ult.", "ole.", "ule.", "sf.", "ngle.", "seq.", "ngl.",
		"lt.", "nge.", "le.", "ngt.",
	}}

	signed   = word.Operand{Bits: 16, Signed: true, TakesTarget: true}
	unsigned = word.Operand{Bits: 16, TakesTarget: true}
	shift    = word.Operand{Pos: posShift, Bits: 5}
	near     = word.Operand{Bits: 16, Shift: 2, Signed: true, TakesTarget: true, Distance: true, Bias: word.Size}
	inRegion = word.Operand{Bits: 26, Shift: 2, TakesTarget: true}
	code     = word.Operand{Pos: posT, Bits: 10}
	trapCode = word.Operand{Pos: 6, Bits: 10}
	control  = word.Operand{Codec: &word.Codec{
		Mask:   31 << posD,
		Pack:   func(n int64) (uint32, bool) { return uint32(n) << posD, n>>5 == 0 },
		Unpack: func(w uint32) int64 { return int64(w >> posD & 31) },
		Print:  func(dst []byte, n int64) []byte { return strconv.AppendInt(append(dst, '$'), n, 10) },
	}}
	data = word.Operand{TakesTarget: true, Codec: &word.Codec{
		Pack:   func(int64) (uint32, bool) { return 0, false },
		Unpack: func(uint32) int64 { return 0 },
	}}
)

type args = word.Args

const (
	branches = isa.Branches | isa.Delayed
	jumps    = branches | isa.Leaves
	calls    = isa.Calls | isa.Loads | isa.Stores | isa.Delayed
	fences   = isa.Ordered | isa.Loads | isa.Stores
)

var table = [opCount]word.Row{
	NOP: {Name: "nop"},

	ADDU: {Name: "addu", Bits: 0x21, Args: args{&rd, &rs, &rt}},
	SUBU: {Name: "subu", Bits: 0x23, Args: args{&rd, &rs, &rt}},
	ADD:  {Name: "add", Bits: 0x20, Args: args{&rd, &rs, &rt}, Traits: isa.Ordered},
	SUB:  {Name: "sub", Bits: 0x22, Args: args{&rd, &rs, &rt}, Traits: isa.Ordered},
	AND:  {Name: "and", Bits: 0x24, Args: args{&rd, &rs, &rt}},
	OR:   {Name: "or", Bits: 0x25, Args: args{&rd, &rs, &rt}},
	XOR:  {Name: "xor", Bits: 0x26, Args: args{&rd, &rs, &rt}},
	NOR:  {Name: "nor", Bits: 0x27, Args: args{&rd, &rs, &rt}},
	SLT:  {Name: "slt", Bits: 0x2a, Args: args{&rd, &rs, &rt}},
	SLTU: {Name: "sltu", Bits: 0x2b, Args: args{&rd, &rs, &rt}},
	SLLV: {Name: "sllv", Bits: 0x04, Args: args{&rd, &rt, &rs}},
	SRLV: {Name: "srlv", Bits: 0x06, Args: args{&rd, &rt, &rs}},
	SRAV: {Name: "srav", Bits: 0x07, Args: args{&rd, &rt, &rs}},

	ADDIU: {Name: "addiu", Bits: 0x24000000, Args: args{&rtOut, &rs, &signed}},
	ADDI:  {Name: "addi", Bits: 0x20000000, Args: args{&rtOut, &rs, &signed}, Traits: isa.Ordered},
	SLTI:  {Name: "slti", Bits: 0x28000000, Args: args{&rtOut, &rs, &signed}},
	SLTIU: {Name: "sltiu", Bits: 0x2c000000, Args: args{&rtOut, &rs, &signed}},
	ANDI:  {Name: "andi", Bits: 0x30000000, Args: args{&rtOut, &rs, &unsigned}},
	ORI:   {Name: "ori", Bits: 0x34000000, Args: args{&rtOut, &rs, &unsigned}},
	XORI:  {Name: "xori", Bits: 0x38000000, Args: args{&rtOut, &rs, &unsigned}},
	SLL:   {Name: "sll", Bits: 0x00, Args: args{&rd, &rt, &shift}},
	SRL:   {Name: "srl", Bits: 0x02, Args: args{&rd, &rt, &shift}},
	SRA:   {Name: "sra", Bits: 0x03, Args: args{&rd, &rt, &shift}},

	MOVE: {Name: "move", Bits: 0x25, Args: args{&rd, &rs}},
	LI:   {Name: "li", Bits: 0x24000000, Args: args{&rtOut, &signed}},
	LUI:  {Name: "lui", Bits: 0x3c000000, Args: args{&rtOut, &unsigned}},

	MULT:  {Name: "mult", Bits: 0x18, Args: args{&rs, &rt}, Unit: unit.Multiply, Writes: HiLo},
	MULTU: {Name: "multu", Bits: 0x19, Args: args{&rs, &rt}, Unit: unit.Multiply, Writes: HiLo},
	DIV:   {Name: "div", Bits: 0x1a, Args: args{&rs, &rt}, Unit: unit.Divide, Writes: HiLo},
	DIVU:  {Name: "divu", Bits: 0x1b, Args: args{&rs, &rt}, Unit: unit.Divide, Writes: HiLo},
	MFHI:  {Name: "mfhi", Bits: 0x10, Args: args{&rd}, Unit: unit.FromHiLo, Reads: HiLo},
	MFLO:  {Name: "mflo", Bits: 0x12, Args: args{&rd}, Unit: unit.FromHiLo, Reads: HiLo},
	MTHI:  {Name: "mthi", Bits: 0x11, Args: args{&rs}, Reads: HiLo, Writes: HiLo},
	MTLO:  {Name: "mtlo", Bits: 0x13, Args: args{&rs}, Reads: HiLo, Writes: HiLo},

	LB:  {Name: "lb", Bits: 0x80000000, Args: args{&rtOut, &signed, &base}, Unit: unit.Load, Traits: isa.Loads},
	LBU: {Name: "lbu", Bits: 0x90000000, Args: args{&rtOut, &signed, &base}, Unit: unit.Load, Traits: isa.Loads},
	LH:  {Name: "lh", Bits: 0x84000000, Args: args{&rtOut, &signed, &base}, Unit: unit.Load, Traits: isa.Loads},
	LHU: {Name: "lhu", Bits: 0x94000000, Args: args{&rtOut, &signed, &base}, Unit: unit.Load, Traits: isa.Loads},
	LW:  {Name: "lw", Bits: 0x8c000000, Args: args{&rtOut, &signed, &base}, Unit: unit.Load, Traits: isa.Loads},
	LWL: {Name: "lwl", Bits: 0x88000000, Args: args{&rtKept, &signed, &base}, Unit: unit.Load, Traits: isa.Loads},
	LWR: {Name: "lwr", Bits: 0x98000000, Args: args{&rtKept, &signed, &base}, Unit: unit.Load, Traits: isa.Loads},
	SB:  {Name: "sb", Bits: 0xa0000000, Args: args{&rt, &signed, &base}, Unit: unit.Store, Traits: isa.Stores},
	SH:  {Name: "sh", Bits: 0xa4000000, Args: args{&rt, &signed, &base}, Unit: unit.Store, Traits: isa.Stores},
	SW:  {Name: "sw", Bits: 0xac000000, Args: args{&rt, &signed, &base}, Unit: unit.Store, Traits: isa.Stores},
	SWL: {Name: "swl", Bits: 0xa8000000, Args: args{&rt, &signed, &base}, Unit: unit.Store, Traits: isa.Stores},
	SWR: {Name: "swr", Bits: 0xb8000000, Args: args{&rt, &signed, &base}, Unit: unit.Store, Traits: isa.Stores},
	LWC1: {
		Name: "lwc1", Bits: 0xc4000000, Args: args{&ftOut, &signed, &base, &ftHalf}, Unit: unit.Load, Traits: isa.Loads,
	},
	SWC1: {
		Name: "swc1", Bits: 0xe4000000, Args: args{&ft, &signed, &base, &ftHalf}, Unit: unit.Store, Traits: isa.Stores,
	},

	BEQ: {
		Name: "beq", Bits: 0x10000000, Args: args{&rs, &rt, &near}, Unit: unit.Branch, Traits: branches,
		Reloc: RelBranch,
	},
	BNE: {
		Name: "bne", Bits: 0x14000000, Args: args{&rs, &rt, &near}, Unit: unit.Branch, Traits: branches,
		Reloc: RelBranch,
	},
	BLTZ: {
		Name: "bltz", Bits: 0x04000000, Args: args{&rs, &near}, Unit: unit.Branch, Traits: branches, Reloc: RelBranch,
	},
	BGEZ: {
		Name: "bgez", Bits: 0x04010000, Args: args{&rs, &near}, Unit: unit.Branch, Traits: branches, Reloc: RelBranch,
	},
	BLEZ: {
		Name: "blez", Bits: 0x18000000, Args: args{&rs, &near}, Unit: unit.Branch, Traits: branches, Reloc: RelBranch,
	},
	BGTZ: {
		Name: "bgtz", Bits: 0x1c000000, Args: args{&rs, &near}, Unit: unit.Branch, Traits: branches, Reloc: RelBranch,
	},
	BC1F: {
		Name: "bc1f", Bits: 0x45000000, Args: args{&near}, Unit: unit.Branch, Traits: branches, Reads: Condition,
		Reloc: RelBranch,
	},
	BC1T: {
		Name: "bc1t", Bits: 0x45010000, Args: args{&near}, Unit: unit.Branch, Traits: branches, Reads: Condition,
		Reloc: RelBranch,
	},

	B:    {Name: "b", Bits: 0x10000000, Args: args{&near}, Unit: unit.Branch, Traits: jumps, Reloc: RelBranch},
	BAL:  {Name: "bal", Bits: 0x04110000, Args: args{&near}, Unit: unit.Branch, Traits: calls, Reloc: RelBranch},
	J:    {Name: "j", Bits: 0x08000000, Args: args{&inRegion}, Unit: unit.Branch, Traits: jumps, Reloc: RelJump},
	JAL:  {Name: "jal", Bits: 0x0c000000, Args: args{&inRegion}, Unit: unit.Branch, Traits: calls, Reloc: RelJump},
	JR:   {Name: "jr", Bits: 0x08, Args: args{&rs}, Unit: unit.Branch, Traits: jumps},
	JALR: {Name: "jalr", Bits: 0xf809, Args: args{&rs}, Unit: unit.Branch, Traits: calls},

	SYSCALL: {Name: "syscall", Bits: 0x0c, Traits: fences},
	BREAK:   {Name: "break", Bits: 0x0d, Args: args{&code}, Traits: fences},
	MFC0:    {Name: "mfc0", Bits: 0x40000000, Args: args{&rtOut, &control}, Unit: unit.Load, Traits: fences},
	MTC0:    {Name: "mtc0", Bits: 0x40800000, Args: args{&rt, &control}, Traits: fences},
	RFE:     {Name: "rfe", Bits: 0x42000010, Traits: fences | isa.Branches | isa.Leaves},

	MFC1: {Name: "mfc1", Bits: 0x44000000, Args: args{&rtOut, &fs, &fsHalf}, Unit: unit.Load},
	MTC1: {Name: "mtc1", Bits: 0x44800000, Args: args{&rt, &fsOut, &fsHalf}, Unit: unit.Load},
	CFC1: {Name: "cfc1", Bits: 0x44400000, Args: args{&rtOut, &control}, Unit: unit.Load, Reads: Condition | Rounding},
	CTC1: {Name: "ctc1", Bits: 0x44c00000, Args: args{&rt, &control}, Unit: unit.Control, Writes: Condition | Rounding},

	FADD: {Name: "add.?", Bits: 0x46000000, Args: args{&fd, &fs, &ft, &format}, Unit: unit.Float, Reads: Rounding},
	FSUB: {Name: "sub.?", Bits: 0x46000001, Args: args{&fd, &fs, &ft, &format}, Unit: unit.Float, Reads: Rounding},
	FMUL: {Name: "mul.?", Bits: 0x46000002, Args: args{&fd, &fs, &ft, &format}, Unit: unit.Float, Reads: Rounding},
	FDIV: {
		Name: "div.?", Bits: 0x46000003, Args: args{&fd, &fs, &ft, &format}, Unit: unit.FloatDivide, Reads: Rounding,
	},
	FABS:  {Name: "abs.?", Bits: 0x46000005, Args: args{&fd, &fs, &format}, Unit: unit.Float},
	FMOV:  {Name: "mov.?", Bits: 0x46000006, Args: args{&fd, &fs, &format}},
	FNEG:  {Name: "neg.?", Bits: 0x46000007, Args: args{&fd, &fs, &format}, Unit: unit.Float},
	CVTSD: {Name: "cvt.s.d", Bits: 0x46200020, Args: args{&fd, &fs}, Unit: unit.Float, Reads: Rounding},
	CVTDS: {Name: "cvt.d.s", Bits: 0x46000021, Args: args{&fd, &fs}, Unit: unit.Float},
	CVTSW: {Name: "cvt.s.w", Bits: 0x46800020, Args: args{&fd, &fs}, Unit: unit.Float, Reads: Rounding},
	CVTDW: {Name: "cvt.d.w", Bits: 0x46800021, Args: args{&fd, &fs}, Unit: unit.Float},
	CVTW:  {Name: "cvt.w.?", Bits: 0x46000024, Args: args{&fd, &fs, &format}, Unit: unit.Float, Reads: Rounding},
	FCMP: {
		Name: "c.?", Bits: 0x46000030, Args: args{&fs, &ft, &holds, &format}, Unit: unit.Compare, Writes: Condition,
	},

	MUL:   {Name: "mul", Bits: 0x70000002, Args: args{&rd, &rs, &rt}, Unit: unit.Multiply, Writes: HiLo},
	MOVZ:  {Name: "movz", Bits: 0x0a, Args: args{&rdKept, &rs, &rt}},
	MOVN:  {Name: "movn", Bits: 0x0b, Args: args{&rdKept, &rs, &rt}},
	CLZ:   {Name: "clz", Bits: 0x70000020, Args: args{&rdTwice, &rs}},
	LL:    {Name: "ll", Bits: 0xc0000000, Args: args{&rtOut, &signed, &base}, Unit: unit.Load, Traits: fences},
	SC:    {Name: "sc", Bits: 0xe0000000, Args: args{&rtKept, &signed, &base}, Unit: unit.Load, Traits: fences},
	SYNC:  {Name: "sync", Bits: 0x0f, Traits: fences},
	TEQ:   {Name: "teq", Bits: 0x34, Args: args{&rs, &rt, &trapCode}, Traits: isa.Ordered},
	LDC1:  {Name: "ldc1", Bits: 0xd4000000, Args: args{&ftOut, &signed, &base}, Unit: unit.Load, Traits: isa.Loads},
	SDC1:  {Name: "sdc1", Bits: 0xf4000000, Args: args{&ft, &signed, &base}, Unit: unit.Store, Traits: isa.Stores},
	FSQRT: {Name: "sqrt.?", Bits: 0x46000004, Args: args{&fd, &fs, &format}, Unit: unit.FloatDivide, Reads: Rounding},
	TRUNC: {Name: "trunc.w.?", Bits: 0x4600000d, Args: args{&fd, &fs, &format}, Unit: unit.Float},
	ERET:  {Name: "eret", Bits: 0x42000018, Traits: fences | isa.Branches | isa.Leaves},

	WORD: {Name: ".word", Args: args{&data}, Traits: isa.Ordered},
}
