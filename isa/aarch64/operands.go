package aarch64

// The kinds of operand and of size that rows are made of.

import "github.com/cmodelgen/cmodel/isa"

// An operand is one piece of an instruction's syntax and of its word.
type operand uint8

const (
	_ operand = iota

	// Registers, named after the fields of Arm's manual.
	rd
	rdSP
	rdKept
	rt
	rtTested
	rn
	rnSP
	rnSource
	rnLane
	rm
	rmExtended
	ra
	wd
	wn
	wm
	status
	xd
	xt
	xt2Out
	xn
	xm
	xa
	dataOut
	dataIn
	data2Out
	data2In
	vd
	vdKept
	vdElement
	vd2D
	vn
	vnSource
	vm
	vmSource
	va

	// Registers with more to them.
	vnTwice
	vnTable
	laneOut
	laneIn
	lane2In
	baseOnly
	address
	pairAddress

	// Everything else.
	shiftArith
	shiftLogic
	extension
	addImm
	logicImm
	wideImm
	immr
	imms
	lsb
	imm5
	imm16
	nzcv
	cond
	condSuffix
	bitNumber
	label
	barrier
	prefetchKind
	threadPointer
	systemRegister
	floatImm
	floatZero
	byteImm
	maskImm
	leftShift
	rightShift
	byteIndex

	operandCount
	lastPlainRegister = va
)

// A bank is the set of registers that a field can name.
type bank uint8

const (
	noBank     bank = iota
	withZR          // the general registers, with 31 as zero
	withSP          // the general registers, with 31 as the stack pointer
	vectors         // V0 to V31
	eitherBank      // withZR or vectors, as bit 26 says
)

// A width says which name of a register is printed.
type width uint8

const (
	ownSize    width = iota // Mode[0]
	sourceSize              // Mode[1]
	laneSize                // one lane of Mode[0]
	alwaysW
	alwaysX
	always2D
	byExtension // X only for UXTX and SXTX
	byBitNumber // X only for the upper bits
)

type operandInfo struct {
	role  isa.Role
	bank  bank
	width width
	pos   uint8  // of the register, or of a plain number
	bits  uint8  // of a plain number
	mask  uint32 // the bits that it takes beyond those
}

// The positions of the register fields.
const (
	posD = 0
	posN = 5
	posA = 10
	posM = 16
)

const (
	vectorBit   = 1 << 26 // a load or store of a vector register
	laneBits    = 0x1f << 16
	unsignedBit = 1 << 24 // an address with a scaled offset
	indexedBits = 1<<21 | 2<<10
)

var operands = [operandCount]operandInfo{
	rd:         {role: isa.Def, bank: withZR, pos: posD},
	rdSP:       {role: isa.Def, bank: withSP, pos: posD},
	rdKept:     {role: isa.UseDef, bank: withZR, pos: posD},
	rt:         {role: isa.Use, bank: withZR, pos: posD},
	rtTested:   {role: isa.Use, bank: withZR, pos: posD, width: byBitNumber},
	rn:         {role: isa.Use, bank: withZR, pos: posN},
	rnSP:       {role: isa.Use, bank: withSP, pos: posN},
	rnSource:   {role: isa.Use, bank: withZR, pos: posN, width: sourceSize},
	rnLane:     {role: isa.Use, bank: withZR, pos: posN, width: laneSize},
	rm:         {role: isa.Use, bank: withZR, pos: posM},
	rmExtended: {role: isa.Use, bank: withZR, pos: posM, width: byExtension},
	ra:         {role: isa.Use, bank: withZR, pos: posA},
	wd:         {role: isa.Def, bank: withZR, pos: posD, width: alwaysW},
	wn:         {role: isa.Use, bank: withZR, pos: posN, width: alwaysW},
	wm:         {role: isa.Use, bank: withZR, pos: posM, width: alwaysW},
	status:     {role: isa.Def | isa.Early, bank: withZR, pos: posM, width: alwaysW},
	xd:         {role: isa.Def, bank: withZR, pos: posD, width: alwaysX},
	xt:         {role: isa.Use, bank: withZR, pos: posD, width: alwaysX},
	xt2Out:     {role: isa.Def, bank: withZR, pos: posA, width: alwaysX},
	xn:         {role: isa.Use, bank: withZR, pos: posN, width: alwaysX},
	xm:         {role: isa.Use, bank: withZR, pos: posM, width: alwaysX},
	xa:         {role: isa.Use, bank: withZR, pos: posA, width: alwaysX},
	dataOut:    {role: isa.Def, bank: eitherBank, pos: posD, mask: vectorBit},
	dataIn:     {role: isa.Use, bank: eitherBank, pos: posD, mask: vectorBit},
	data2Out:   {role: isa.Def, bank: eitherBank, pos: posA},
	data2In:    {role: isa.Use, bank: eitherBank, pos: posA},
	vd:         {role: isa.Def, bank: vectors, pos: posD},
	vdKept:     {role: isa.UseDef, bank: vectors, pos: posD},
	vdElement:  {role: isa.Def, bank: vectors, pos: posD, width: laneSize},
	vd2D:       {role: isa.Def, bank: vectors, pos: posD, width: always2D},
	vn:         {role: isa.Use, bank: vectors, pos: posN},
	vnSource:   {role: isa.Use, bank: vectors, pos: posN, width: sourceSize},
	vm:         {role: isa.Use, bank: vectors, pos: posM},
	vmSource:   {role: isa.Use, bank: vectors, pos: posM, width: sourceSize},
	va:         {role: isa.Use, bank: vectors, pos: posA},

	vnTwice:     {role: isa.Use, bank: vectors, pos: posN, mask: 0x1f << posM},
	vnTable:     {role: isa.Use, bank: vectors, pos: posN},
	laneOut:     {role: isa.UseDef, bank: vectors, pos: posD},
	laneIn:      {role: isa.Use, bank: vectors, pos: posN},
	lane2In:     {role: isa.Use, bank: vectors, pos: posN, mask: 0xf << 11},
	baseOnly:    {role: isa.Use, bank: withSP, pos: posN, width: alwaysX},
	address:     {role: isa.Use, bank: withSP, pos: posN, width: alwaysX, mask: unsignedBit | 0xfff<<10},
	pairAddress: {role: isa.Use, bank: withSP, pos: posN, width: alwaysX, mask: 3<<23 | 0x7f<<15},

	shiftArith:     {pos: 10, bits: 6, mask: 3 << 22},
	shiftLogic:     {pos: 10, bits: 6, mask: 3 << 22},
	extension:      {pos: 10, bits: 3, mask: 7 << 13},
	addImm:         {pos: 10, bits: 12, mask: 1 << 22},
	logicImm:       {pos: 10, bits: 13},
	wideImm:        {pos: 5, bits: 16, mask: 3 << 21},
	immr:           {pos: 16, bits: 6},
	imms:           {pos: 10, bits: 6},
	lsb:            {pos: 10, bits: 6},
	imm5:           {pos: 16, bits: 5},
	imm16:          {pos: 5, bits: 16},
	nzcv:           {pos: 0, bits: 4},
	cond:           {pos: 12, bits: 4},
	condSuffix:     {pos: 0, bits: 4},
	bitNumber:      {pos: 19, bits: 5, mask: 1 << 31},
	barrier:        {pos: 8, bits: 4},
	systemRegister: {pos: 5, bits: 15},
	prefetchKind:   {pos: 0, bits: 5},
	floatImm:       {pos: 13, bits: 8},
	byteImm:        {pos: 5, bits: 5, mask: 7 << 16},
	leftShift:      {pos: 16, bits: 7},
	rightShift:     {pos: 16, bits: 7},
	byteIndex:      {pos: 11, bits: 4},
	maskImm:        {pos: 5, bits: 5, mask: 7 << 16},
}

// A sizing lists the sizes that a row accepts, and the bits that each sets.
type sizing uint8

const (
	unsized sizing = iota
	sizeSF
	sizeSFN
	sizeRev
	sizeAccess
	sizeSigned32
	sizeSigned64
	sizeAtomic
	sizePair
	sizeFloat
	sizeBytes
	sizeAcross
	sizeLanes
	sizeLane
	sizeLaneOut
	sizeVector
	sizeVector32
	sizeFloats
	sizeShift

	// Conversions, named result first. They have a size in Mode[1] too.
	sizeFloatFloat
	sizeFloatInt
	sizeIntFloat
	sizeFloatBits
	sizeBitsFloat
	sizeWiden
	sizeWidenUpper
	sizeLong
	sizeLongUpper
	sizeNarrow
	sizeNarrowShift
	sizeWidenFloats
	sizeNarrowFloats

	sizingCount
	firstConversion = sizeFloatFloat
)

type sizeChoice struct {
	size, source uint8
	bits         uint32
}

const (
	sf      = 1 << 31
	qBit    = 1 << 30
	typeS   = 0
	typeD   = 1 << 22
	typeH   = 3 << 22
	toTypeD = 1 << 15
	toTypeH = 3 << 15
)

var laneSizes = []sizeChoice{
	{size: V8B}, {size: V16B, bits: qBit}, {size: V4H, bits: 1 << 22}, {size: V8H, bits: qBit | 1<<22},
	{size: V4S, bits: qBit | 2<<22}, {size: V2S, bits: 2 << 22}, {size: V2D, bits: qBit | 3<<22},
}

var sizings = [sizingCount][]sizeChoice{
	sizeSF:  {{size: X, bits: sf}, {size: W}},
	sizeSFN: {{size: X, bits: sf | 1<<22}, {size: W}},
	sizeRev: {{size: X, bits: sf | 1<<10}, {size: W}},
	sizeAccess: {
		{size: X, bits: 3 << 30}, {size: W, bits: 2 << 30}, {size: B}, {size: H, bits: 1 << 30},
		{size: Q, bits: 1 << 23},
	},
	sizeSigned32: {{size: B}, {size: H, bits: 1 << 30}},
	sizeSigned64: {{size: W, bits: 2 << 30}, {size: B}, {size: H, bits: 1 << 30}},
	sizeAtomic:   {{size: X, bits: 3 << 30}, {size: W, bits: 2 << 30}, {size: B}, {size: H, bits: 1 << 30}},
	sizePair:     {{size: D, bits: 1 << 30}, {size: S}, {size: Q, bits: 2 << 30}}, // X is as Q: see pairSize
	sizeFloat:    {{size: D, bits: typeD}, {size: S, bits: typeS}},
	sizeBytes:    {{size: V16B, bits: qBit}, {size: V8B}},
	sizeAcross:   laneSizes[:5],
	sizeVector32: laneSizes[:6],
	sizeVector:   laneSizes,
	sizeFloats:   {{size: V2S}, {size: V4S, bits: qBit}, {size: V2D, bits: qBit | 1<<22}},
	// The count of the shift holds the size of a lane.
	sizeShift: {
		{size: V8B}, {size: V4H}, {size: V2S}, {size: V16B, bits: qBit}, {size: V8H, bits: qBit},
		{size: V4S, bits: qBit}, {size: V2D, bits: qBit},
	},
	// The lowest set bit of the lane field gives the size; the lane is above it.
	sizeLanes: {
		{size: V8B, bits: 1 << 16}, {size: V4H, bits: 2 << 16}, {size: V2S, bits: 4 << 16},
		{size: V16B, bits: qBit | 1<<16},
		{size: V8H, bits: qBit | 2<<16}, {size: V4S, bits: qBit | 4<<16}, {size: V2D, bits: qBit | 8<<16},
	},
	sizeLane: {
		{size: B, bits: 1 << 16}, {size: H, bits: 2 << 16}, {size: S, bits: 4 << 16}, {size: D, bits: 8 << 16},
	},
	sizeLaneOut: {
		{size: B, bits: 1 << 16}, {size: H, bits: 2 << 16}, {size: S, bits: 4 << 16}, {size: D, bits: qBit | 8<<16},
	},

	sizeFloatFloat: {
		{D, S, toTypeD | typeS}, {S, D, typeD}, {S, H, typeH},
		{D, H, toTypeD | typeH}, {H, S, toTypeH | typeS}, {H, D, toTypeH | typeD},
	},
	sizeFloatInt:  {{D, X, typeD | sf}, {D, W, typeD}, {S, X, typeS | sf}, {S, W, typeS}},
	sizeIntFloat:  {{X, D, typeD | sf}, {W, D, typeD}, {X, S, typeS | sf}, {W, S, typeS}},
	sizeFloatBits: {{D, X, typeD | sf}, {S, W, typeS}},
	sizeBitsFloat: {{X, D, typeD | sf}, {W, S, typeS}},

	sizeWiden:        {{V8H, V8B, 8 << 16}, {V4S, V4H, 16 << 16}, {V2D, V2S, 32 << 16}},
	sizeWidenUpper:   {{V8H, V16B, 8 << 16}, {V4S, V8H, 16 << 16}, {V2D, V4S, 32 << 16}},
	sizeLong:         {{V8H, V8B, 0}, {V4S, V4H, 1 << 22}, {V2D, V2S, 2 << 22}},
	sizeLongUpper:    {{V8H, V16B, 0}, {V4S, V8H, 1 << 22}, {V2D, V4S, 2 << 22}},
	sizeNarrow:       {{V8B, V8H, 0}, {V4H, V4S, 1 << 22}, {V2S, V2D, 2 << 22}},
	sizeNarrowShift:  {{V8B, V8H, 0}, {V4H, V4S, 0}, {V2S, V2D, 0}},
	sizeWidenFloats:  {{V2D, V2S, 0}},
	sizeNarrowFloats: {{V2S, V2D, 0}},
}
