package ir

// Caps says what a CPU's selector can take, and so what the legaliser must
// leave for it.
//
// Legal code has these integer types: i1, and i8, i16, i32 and i64 up to Word.
// An i1 is always 0 or 1 in the whole of its register, and only Const, Undef,
// Phi, ICmp, FCmp, And, Or, Xor and Select give one; only those, ZExt and
// Branch take one. In the other types the bits above the width are garbage.
//
// Every selector takes, on each such type: Add, Sub, And, Or, Xor, Shl, Trunc,
// ZExt, SExt, AnyExt, Select, Phi, Load and Store; and from MinInt up, LShr,
// AShr and ICmp. The count of a shift has no garbage below MinInt's width. On floats in
// Floats it takes Const, Load, Store, Phi, Select and, for F32, F64 and F80, FCmp. The rest, of
// arithmetic, conversions, atomics and block moves, is for Native to allow.
// Legal code has no Switch, WideConst or Alias, and a Signature with no i1. Its
// unreachable blocks are empty.
type Caps struct {
	// Word is the widest integer in one register.
	Word Type
	// MinInt is the narrowest integer that can be compared, divided or shifted
	// right without being extended first.
	MinInt Type
	// Floats are the types that live in floating-point registers. Others are
	// carried as integers, and computed by the runtime.
	Floats []Type
	// WideConsts says that the selector takes, after all, a WideConst of one of Floats.
	WideConsts bool
	// Vectors says that vectors of 64 and 128 bits, with lanes of 8 bits or
	// more, live in registers. The selector then takes Load, Store, Phi,
	// Select on an i1, Bitcast, BuildVector, and ExtractLane and InsertLane
	// at a constant lane. A Native comparison gives, and a Native Select
	// takes, a mask: lanes as wide as the others, each all ones or zero.
	Vectors bool
	// Native reports whether the selector takes in, whose types are all legal.
	// A yes must not depend on an operand, beyond its type or its being a Const.
	Native func(f *Func, in *Inst) bool
	// AccessAlign is the greatest alignment in bytes that a load or store
	// needs; 1 if any address will do. Less aligned ones are taken apart.
	AccessAlign int
	// InlineMoves is the most loads or stores that replace a call of memcpy,
	// memmove or memset.
	InlineMoves int
	// MinTableCases is the fewest cases that are worth a jump table.
	MinTableCases int
	// NextArgument, given a va_list, emits code that steps it over an argument
	// of type t, and returns the argument's address. If nil, a va_list is a
	// pointer into slots of a pointer's size, aligned to at most VAAlign bytes.
	NextArgument func(f *Func, emit func(Inst) Value, list Value, t Type) Value
	VAAlign      int
	// MulSteps is the most additions and subtractions of shifted values that
	// are better than a Native multiplication by a constant.
	MulSteps int
	// ChainsComparisons says that the selector branches well on the And or Or of
	// comparisons. If not, each gets a branch of its own.
	ChainsComparisons bool
	// LoopPointers is the most addresses in one loop that are worth a register
	// that steps, where Indexing cannot reach them for nothing.
	LoopPointers int
	Indexing     Indexing
	// Registers, if not zero, is about how many values of one kind fit them. Code then moves to need fewer.
	Registers int
	// WideShiftCalls sends double-word shifts by a variable to the runtime.
	WideShiftCalls bool
	// SingleCore says that atomics that are not Native may go to the runtime,
	// and that fences are needed only against the compiler.
	SingleCore bool
}

// Indexing says what a load or store can add to its base at no cost.
type Indexing uint8

// The kinds of indexing.
const (
	NoIndex     Indexing = iota
	PlainIndex           // a register
	ScaledIndex          // a register, also times the size of the access
	FullIndex            // a register times 1, 2, 4 or 8, and a number too
)
