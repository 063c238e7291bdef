package ir

// Op is an operation. Its comment says how it uses the fields of [Inst]; A, B
// and C are values unless the comment says otherwise.
type Op uint8

// The operations.
const (
	Nop Op = iota

	// Constants belong to no block.
	Const     // an integer, or the bits of a float, of up to 64 bits: see Func.Const
	WideConst // a wider scalar: see Func.WideConst
	Undef     // any bits; also poison
	Addr      // the address isa.Target(A) + Inst.Int(): a symbol, an extern or a stack slot

	Param  // part A of the signature's parameters; these open the entry block
	Phi    // Func.Edges
	Alias  // stands for A, until a pass has replaced its uses
	Result // result B, counted from 0, of the instruction A, which it follows at once

	// Integer arithmetic, lane by lane on vectors. A shift by the width or
	// more gives any value. Both operands have the result's type.
	Add
	Sub
	Mul
	SDiv
	UDiv
	SRem
	URem
	And
	Or
	Xor
	Shl
	LShr
	AShr
	SMin
	SMax
	UMin
	UMax
	SMulHigh // the upper half of the double-width product
	UMulHigh
	SMulWide // the whole product of operands half as wide as the result; made only where Native
	UMulWide
	SAddSat
	UAddSat
	SSubSat
	USubSat
	SShlSat
	UShlSat
	SAddOverflow // these six give only the i1 that says whether the operation overflows
	UAddOverflow
	SSubOverflow
	USubOverflow
	SMulOverflow
	UMulOverflow
	FunnelLeft // the upper half of A:B shifted by C modulo the width; a rotate if A == B
	FunnelRight
	Abs
	PopCount
	LeadingZeros // the width for zero, unless ZeroUndefined
	TrailingZeros
	ByteSwap
	BitReverse
	AddPair // Func.Args are low, high, low, high; two Results, low and high
	SubPair

	// Floating point.
	FAdd
	FSub
	FMul
	FDiv
	FRem
	FMinNum // ignores a NaN
	FMaxNum
	FMinimum // propagates a NaN
	FMaximum
	CopySign
	FMA     // A*B + C, rounded once
	FMulAdd // A*B + C, rounded once or twice
	FNeg
	FAbs
	Sqrt
	Floor
	Ceil
	FTrunc
	Round
	RoundEven
	Rint
	NearbyInt

	ICmp   // Aux is a Cond; gives i1, or a vector of them
	FCmp   // Aux is a FloatCond
	Select // A ? B : C

	// Conversions of A.
	Trunc
	ZExt
	SExt
	AnyExt // the new bits are garbage, so it is a plain copy
	FPTrunc
	FPExt
	FPToSI
	FPToUI
	FPToSISat
	FPToUISat
	SIToFP
	UIToFP
	Bitcast

	BuildVector // Func.Args, one per lane; vector constants too
	ExtractLane // lane B of A
	InsertLane  // A with B in lane C
	Shuffle     // Func.Args are two vectors, then a Const or Undef index per lane
	SignBits    // an i32 with the sign of each lane of A, and garbage above those; made only where Native
	Reduce      // folds the lanes of A with the Op in Aux, starting from B if not zero

	Load          // from the address A; Aux is the log2 of its alignment
	Store         // B to the address A; Aux as for Load
	MemCopy       // C bytes to A from B; Aux is the log2 of the alignment of both
	MemMove       // likewise, overlapping
	MemSet        // C bytes at A to the i8 B
	AtomicRMW     // applies the RMW in Aux to the address A and the value B; gives the old value
	CmpXchg       // stores C to the address A if it holds B; gives the old value
	Fence         // with the ordering in Flags
	Prefetch      // the address A; Aux is 1 for writing
	ThreadAddr    // the address of the thread-local symbol isa.Target(A) in this thread
	ThreadPointer // the thread register
	Builtin       // entry Aux of the CPU's BuiltinInfos, on Func.Args
	BuiltinEffect // likewise, with a side effect
	TypeID        // the i32 selector with which a LandingPad reports the type at the constant address A
	LandingPad    // see exceptions.go
	RoundingMode  // that of floating point, as the i32 that C's FLT_ROUNDS gives
	Pin           // A, hidden from the optimiser and wanted at this place
	ObjectSize    // the bytes from the address A to the end of its object; Aux is a SizeQuery
	StackGuard    // the word that Module.Guard describes, unless that is a variable
	Alloca        // A bytes more of stack; Aux is the log2 of the alignment
	StackSave
	StackRestore  // to A
	FrameAddress  // of the caller A levels up, A being a number
	ReturnAddress // likewise
	VAStart       // fills the va_list at A
	VACopy        // to the va_list at A from that at B
	VAArg         // takes the next argument from the va_list at A
	Call          // Func.Args are the callee and the arguments; C indexes Func.Signatures; Results follow
	InlineAsm     // Func.Args are the inputs; C indexes Func.Asms; Results follow
	Trap          // Aux is 1 for a debugger's breakpoint, which goes on

	// Terminators go to the block's Succs.
	Jump
	Branch       // to Succs[0] if A, else to Succs[1]
	Switch       // on C, by Func.Cases; the default is Succs[0]
	TableJump    // to the block of entry C, in range and as wide as a pointer, of Func.Cases
	IndirectJump // to the address A
	Return       // Func.Args
	Try          // see exceptions.go
	Invoke       // likewise
	Resume       // passes on the exception A, whose selector is B
	Unreachable

	NumOps
)

// shape says which fields of an instruction hold values.
type shape uint8

const (
	noValues shape = iota
	valueA
	valuesAB
	valuesABC
	valueC
	valueList // A and B are the start and length of a range of Func.lists
	edgeList  // A and B are the start and length of a range of Func.edges
)

type opInfo struct {
	name   string
	shape  shape
	traits traits
}

type traits uint8

const (
	commutative traits = 1 << iota
	mayTrap            // must not run where the source would not have run it
	readsMemory
	sideEffect
)

var ops = [NumOps]opInfo{
	Nop: {"nop", noValues, 0}, Const: {"const", noValues, 0}, WideConst: {"wideconst", noValues, 0},
	Undef: {"undef", noValues, 0}, Addr: {"addr", noValues, 0},
	Param: {"param", noValues, 0}, Phi: {"phi", edgeList, 0}, Alias: {"alias", valueA, 0}, Result: {"result", valueA, 0},

	Add: {"add", valuesAB, commutative}, Sub: {"sub", valuesAB, 0}, Mul: {"mul", valuesAB, commutative},
	SDiv: {"sdiv", valuesAB, mayTrap}, UDiv: {"udiv", valuesAB, mayTrap},
	SRem: {"srem", valuesAB, mayTrap}, URem: {"urem", valuesAB, mayTrap},
	And: {"and", valuesAB, commutative}, Or: {"or", valuesAB, commutative}, Xor: {"xor", valuesAB, commutative},
	Shl: {"shl", valuesAB, 0}, LShr: {"lshr", valuesAB, 0}, AShr: {"ashr", valuesAB, 0},
	SMin: {"smin", valuesAB, commutative}, SMax: {"smax", valuesAB, commutative},
	UMin: {"umin", valuesAB, commutative}, UMax: {"umax", valuesAB, commutative},
	SMulHigh: {"smulhigh", valuesAB, commutative}, UMulHigh: {"umulhigh", valuesAB, commutative},
	SMulWide: {"smulwide", valuesAB, commutative}, UMulWide: {"umulwide", valuesAB, commutative},
	SAddSat: {"sadd.sat", valuesAB, commutative}, UAddSat: {"uadd.sat", valuesAB, commutative},
	SSubSat: {"ssub.sat", valuesAB, 0}, USubSat: {"usub.sat", valuesAB, 0},
	SShlSat: {"sshl.sat", valuesAB, 0}, UShlSat: {"ushl.sat", valuesAB, 0},
	SAddOverflow: {"sadd.overflow", valuesAB, commutative}, UAddOverflow: {"uadd.overflow", valuesAB, commutative},
	SSubOverflow: {"ssub.overflow", valuesAB, 0}, USubOverflow: {"usub.overflow", valuesAB, 0},
	SMulOverflow: {"smul.overflow", valuesAB, commutative}, UMulOverflow: {"umul.overflow", valuesAB, commutative},
	FunnelLeft: {"fshl", valuesABC, 0}, FunnelRight: {"fshr", valuesABC, 0},
	Abs: {"abs", valueA, 0}, PopCount: {"ctpop", valueA, 0},
	LeadingZeros: {"ctlz", valueA, 0}, TrailingZeros: {"cttz", valueA, 0},
	ByteSwap: {"bswap", valueA, 0}, BitReverse: {"bitreverse", valueA, 0},
	AddPair: {"addpair", valueList, 0}, SubPair: {"subpair", valueList, 0},

	FAdd: {"fadd", valuesAB, commutative}, FSub: {"fsub", valuesAB, 0}, FMul: {"fmul", valuesAB, commutative},
	FDiv: {"fdiv", valuesAB, 0}, FRem: {"frem", valuesAB, 0},
	FMinNum: {"minnum", valuesAB, 0}, FMaxNum: {"maxnum", valuesAB, 0},
	FMinimum: {"minimum", valuesAB, 0}, FMaximum: {"maximum", valuesAB, 0}, CopySign: {"copysign", valuesAB, 0},
	FMA: {"fma", valuesABC, 0}, FMulAdd: {"fmuladd", valuesABC, 0},
	FNeg: {"fneg", valueA, 0}, FAbs: {"fabs", valueA, 0}, Sqrt: {"sqrt", valueA, 0},
	Floor: {"floor", valueA, 0}, Ceil: {"ceil", valueA, 0}, FTrunc: {"ftrunc", valueA, 0},
	Round: {"round", valueA, 0}, RoundEven: {"roundeven", valueA, 0},
	Rint: {"rint", valueA, 0}, NearbyInt: {"nearbyint", valueA, 0},

	ICmp: {"icmp", valuesAB, 0}, FCmp: {"fcmp", valuesAB, 0}, Select: {"select", valuesABC, 0},

	Trunc: {"trunc", valueA, 0}, ZExt: {"zext", valueA, 0}, SExt: {"sext", valueA, 0}, AnyExt: {"anyext", valueA, 0},
	FPTrunc: {"fptrunc", valueA, 0}, FPExt: {"fpext", valueA, 0},
	FPToSI: {"fptosi", valueA, 0}, FPToUI: {"fptoui", valueA, 0},
	FPToSISat: {"fptosi.sat", valueA, 0}, FPToUISat: {"fptoui.sat", valueA, 0},
	SIToFP: {"sitofp", valueA, 0}, UIToFP: {"uitofp", valueA, 0}, Bitcast: {"bitcast", valueA, 0},

	SignBits: {"signbits", valueA, 0}, Builtin: {"builtin", valueList, 0},
	BuiltinEffect: {"builtin.effect", valueList, sideEffect},

	BuildVector: {"buildvector", valueList, 0}, ExtractLane: {"extractlane", valuesAB, 0},
	InsertLane: {"insertlane", valuesABC, 0}, Shuffle: {"shuffle", valueList, 0}, Reduce: {"reduce", valuesAB, 0},

	Load: {"load", valueA, readsMemory | mayTrap}, Store: {"store", valuesAB, sideEffect},
	MemCopy: {"memcpy", valuesABC, sideEffect}, MemMove: {"memmove", valuesABC, sideEffect},
	MemSet: {"memset", valuesABC, sideEffect}, AtomicRMW: {"atomicrmw", valuesAB, sideEffect},
	CmpXchg: {"cmpxchg", valuesABC, sideEffect}, Fence: {"fence", noValues, sideEffect},
	Prefetch: {"prefetch", valueA, sideEffect}, ThreadAddr: {"threadaddr", noValues, 0},
	ThreadPointer: {"threadpointer", noValues, 0}, Alloca: {"alloca", valueA, sideEffect},
	Pin:          {"pin", valueA, sideEffect},
	ObjectSize:   {"objectsize", valueA, 0},
	StackGuard:   {"stackguard", noValues, sideEffect},
	RoundingMode: {"roundingmode", noValues, sideEffect},
	StackSave:    {"stacksave", noValues, sideEffect}, StackRestore: {"stackrestore", valueA, sideEffect},
	FrameAddress: {"frameaddress", noValues, mayTrap}, ReturnAddress: {"returnaddress", noValues, mayTrap},
	VAStart: {"va_start", valueA, sideEffect}, VACopy: {"va_copy", valuesAB, sideEffect},
	VAArg: {"va_arg", valueA, sideEffect}, Call: {"call", valueList, sideEffect},
	InlineAsm: {"asm", valueList, sideEffect}, Trap: {"trap", noValues, sideEffect},

	Jump: {"jump", noValues, sideEffect}, Branch: {"branch", valueA, sideEffect},
	Switch: {"switch", valueC, sideEffect}, TableJump: {"tablejump", valueC, sideEffect},
	IndirectJump: {"indirectjump", valueA, sideEffect}, Return: {"return", valueList, sideEffect},
	Unreachable: {"unreachable", noValues, sideEffect},

	TypeID: {"typeid", valueA, 0}, LandingPad: {"landingpad", valueList, sideEffect},
	Try: {"try", noValues, sideEffect}, Invoke: {"invoke", noValues, sideEffect}, Resume: {"resume", valuesAB, sideEffect},
}

func (op Op) String() string { return ops[op].name }

// IsConstant reports whether op makes a value that belongs to no block.
func (op Op) IsConstant() bool { return op >= Const && op <= Addr }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return op >= Jump }

// IsCommutative reports whether A and B may change places.
func (op Op) IsCommutative() bool { return ops[op].traits&commutative != 0 }

// IsPure reports whether the result depends on the operands alone.
func (op Op) IsPure() bool {
	return op > Result && ops[op].traits&(readsMemory|sideEffect) == 0
}

// Arity returns how many of A, B and C are values, for an operation with no list.
func (op Op) Arity() int {
	if shape := ops[op].shape; shape <= valuesABC {
		return int(shape)
	}
	return 0
}

// MayTrap reports whether op may fault on some operands.
func (op Op) MayTrap() bool { return ops[op].traits&mayTrap != 0 }

// RMW is the operation of an [AtomicRMW].
type RMW uint8

// The atomic operations.
const (
	RMWXchg RMW = iota
	RMWAdd
	RMWSub
	RMWAnd
	RMWNand
	RMWOr
	RMWXor
	RMWSMax
	RMWSMin
	RMWUMax
	RMWUMin
	RMWUIncWrap // counts up to the operand, and then from zero again
	RMWUDecWrap // counts down to zero, and then from the operand again
	RMWUSubCond // subtracts unless that would borrow
	RMWUSubSat
	RMWFAdd
	RMWFSub
	RMWFMax
	RMWFMin
	RMWFMaximum
	RMWFMinimum
)

// Misaligned, in the Aux of an [AtomicRMW] or a [CmpXchg], says that the address
// may be no multiple of the size. No selector sees it.
const Misaligned = 0x80

// SizeQuery says what an ObjectSize may give where the size is not one constant.
type SizeQuery = uint8

// The parts of a query.
const (
	LeastSize   SizeQuery = 1 << iota // a lower bound, not an upper one
	DynamicSize                       // a value that is computed at run time
)
