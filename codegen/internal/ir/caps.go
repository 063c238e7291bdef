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
// ZExt, SExt, Select, Phi, Load and Store; and from MinInt up, LShr, AShr and
// ICmp. The count of a shift has no garbage below MinInt's width. On floats in
// Floats it takes Const, Load, Store, Phi, Select and FCmp. The rest, of
// arithmetic, conversions, atomics and block moves, is for Native to allow.
// Legal code has no Switch, WideConst, Alias or unreachable block, and a
// Signature with no i1.
type Caps struct {
	// Word is the widest integer in one register.
	Word Type
	// MinInt is the narrowest integer that can be compared, divided or shifted
	// right without being extended first.
	MinInt Type
	// Floats are the types that live in floating-point registers. Others are
	// carried as integers, and computed by the runtime.
	Floats []Type
	// Vectors says that vectors of 64 and 128 bits, with lanes of 8 bits or
	// more, live in registers. The selector then takes Load, Store, Phi,
	// Select on an i1, Bitcast, BuildVector, and ExtractLane and InsertLane
	// at a constant lane.
	Vectors bool
	// Native reports whether the selector takes in, whose types are all legal.
	Native func(f *Func, in *Inst) bool
	// AccessAlign is the greatest alignment in bytes that a load or store
	// needs; 1 if any address will do. Less aligned ones are taken apart.
	AccessAlign int
	// InlineMoves is the most loads or stores that replace a call of memcpy,
	// memmove or memset.
	InlineMoves int
	// MinTableCases is the fewest cases that are worth a jump table.
	MinTableCases int
	// VAListSize is the size in bytes of a va_list, for VACopy.
	VAListSize int
	// SingleCore says that atomics that are not Native may go to the runtime,
	// and that fences are needed only against the compiler.
	SingleCore bool
}
