package ir

// Attrs are the attributes and target features of a function that change its code.
type Attrs uint64

// The attributes.
const (
	Naked Attrs = 1 << iota
	Interrupt
	SaveAll                 // every register, used or not
	KeepFramePointer        // in every function
	KeepFramePointerNonLeaf // in functions that call
	OptimizeSize
	OptimizeNone // it is compiled as at -O0
	NoJumpTables
	NoTailCalls
	NoMerge // equal calls stay apart, so that a backtrace tells them apart
	NoRedZone
	SavesAll      // it saves every general register that C keeps, used or not
	PreservesMost // it keeps nearly all general registers for its callers
	StrictAlign
	NoUnwind        // no exception passes through it
	UnwindTable     // wants unwind rows even so
	AsksSizes       // it may hold an ObjectSize
	ProbeStack      // the stack must not grow past a guard page
	LongCalls       // its calls reach any address
	CalledFromAfar  // calls of it reach any address
	MakesTrampoline // it writes code, perhaps on the stack

	// A guard word lies between the objects of a frame and its return address.
	ProtectBuffers // if one is a large array of characters, or comes from alloca
	ProtectStrong  // if one is an array, or has its address taken
	ProtectAll
	LandingPads // each place that an indirect branch may reach says so
	SignReturn  // the return address is signed if it is saved
	SignLeaves  // and also if not
	SignWithB   // by the second key

	NoImplicitFloat   // no floating-point or vector register that the source does not ask for
	NoFloatRegs       // none at all
	NoVectors         // no vector instruction
	SoftFloat         // floats travel and are computed as integers
	UnpairedFloatRegs // a double is not a pair of floating-point registers
	VectorArguments   // vectors travel in registers that only an extension has
	PadMultiplyAdd    // no wide multiply-add follows a memory access at once

	// The extensions of x86-64 that the function may use.
	HasPOPCNT
	HasLZCNT
	HasBMI
	HasSSE3
	HasSSSE3
	HasSSE41
	HasSSE42
	HasAVX

	// The system register that holds the thread pointer, if not the usual one.
	ThreadPointerEL1
	ThreadPointerEL2
	ThreadPointerEL3
	ThreadPointerReadOnly
)

// StackProtectors are all levels of stack protection.
const StackProtectors = ProtectBuffers | ProtectStrong | ProtectAll

// Unwinds reports whether the function needs an unwind table.
func (a Attrs) Unwinds() bool { return a&UnwindTable != 0 || a&NoUnwind == 0 }
