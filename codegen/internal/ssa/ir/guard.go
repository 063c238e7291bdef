package ir

// This file describes stack protectors, and how they order a frame.

import "github.com/cmodelgen/cmodel/isa"

// Guard says where stack protectors find the word that they copy into a frame.
type Guard struct {
	Place GuardPlace
	// Symbol is the variable of a GlobalGuard. Named says that the module has chosen it.
	Symbol isa.Target
	Named  bool
	// Register and Offset are empty and nil where the CPU's own apply.
	Register string
	Offset   *int64
}

// GuardPlace is a value of -mstack-protector-guard.
type GuardPlace uint8

// The places.
const (
	DefaultGuard  GuardPlace = iota
	GlobalGuard              // a variable
	ThreadGuard              // at an offset from the thread pointer
	RegisterGuard            // at an offset from a system register
)

// The names by which a C library serves stack protectors.
const (
	GuardVariable = "__stack_chk_guard"
	GuardFailure  = "__stack_chk_fail"
)

// OffsetOr returns the offset, or else the CPU's own.
func (g *Guard) OffsetOr(usual int64) int64 {
	if g.Offset == nil {
		return usual
	}
	return *g.Offset
}

// SlotContents says what a stack slot holds, and so how likely it is to overflow.
type SlotContents uint8

// The contents.
const (
	Temporary SlotContents = iota // the compiler's own
	Variable
	Array  // or something with an array in it
	Buffer // an array of characters, of the size that ProtectBuffers cares for
)

// Layer orders the slots of a frame, from low addresses to high. Without a stack protector all are in the first.
type Layer int8

// The layers.
const (
	FloorGuardLayer Layer = iota - 1 // the guard above what alloca takes
	PlainLayer
	VariableLayer
	ArrayLayer
	GuardLayer
)
