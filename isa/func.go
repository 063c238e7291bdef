package isa

import "slices"

// Func is the machine code of one function, with the data that only it uses.
type Func struct {
	// Symbol is the function's own symbol.
	Symbol Target
	// Blocks are in the order of their addresses. Each runs on into the next
	// unless it ends in an instruction that [Leaves].
	Blocks []Block
	// Externs are functions named without a symbol, such as runtime helpers.
	Externs []string
	// Constants are read-only data.
	Constants []Constant
	// Tables are jump tables.
	Tables []Table
	// Asm holds the texts of the [Asm] instructions.
	Asm []string
	// Sites are the references that package models has expanded.
	Sites []Site
	// Prefix is data that lies just ahead of the code.
	Prefix []byte
	// ForSize prefers small code to fast code, also in the linker.
	ForSize bool
	// SecondKey says that [ToggleSigned] speaks of key B of AArch64.
	SecondKey bool
	// Unwind asks for an entry in the unwind tables.
	Unwind     bool
	Exceptions Exceptions

	effects []Effects
}

// Block is a run of instructions that is entered only at its start.
type Block struct {
	// Label is a [LabelTarget], unique in the function.
	Label Target
	// Symbol, if not zero, is a symbol that is defined at the block.
	Symbol Target
	// LoopDepth counts the loops around the block.
	LoopDepth uint8
	// AlignLog2 asks for nops that align the block, also after a linker has deleted
	// code. MaxPadding, if not zero, leaves them out where more bytes would be needed.
	AlignLog2, MaxPadding uint8
	Insts                 []Inst
}

// Constant is read-only data that belongs to a function.
type Constant struct {
	Bytes []byte
	Align int
}

// Table is a jump table. The code model decides the form of its entries.
type Table struct {
	Labels []Target
}

// Effects are the registers that an instruction reads and writes beyond its
// operands: a call's arguments and clobbers, or a return's results.
type Effects struct {
	Uses, Defs RegSet
	// Throws marks, in a function with a personality, a call that an exception may
	// leave. That goes to Exceptions.Landings[Landing-1], or with zero to the caller.
	Throws  bool
	Landing uint32
}

// AddEffects returns the value for [Inst.Effects] that stands for e.
func (f *Func) AddEffects(e Effects) uint32 {
	f.effects = append(f.effects, e)
	return uint32(len(f.effects))
}

// EffectsOf returns the registers that in reads and writes beyond its operands.
func (f *Func) EffectsOf(in *Inst) Effects {
	if in.Effects == 0 {
		return Effects{}
	}
	return f.effects[in.Effects-1]
}

// Extern returns the target for the function called name.
func (f *Func) Extern(name string) Target {
	i := slices.Index(f.Externs, name)
	if i < 0 {
		i = len(f.Externs)
		f.Externs = append(f.Externs, name)
	}
	return ExternTarget.At(i)
}

// Reset empties f, keeping its memory for the next function.
func (f *Func) Reset() {
	*f = Func{
		Blocks:    f.Blocks[:0],
		Externs:   f.Externs[:0],
		Constants: f.Constants[:0],
		Tables:    f.Tables[:0],
		Asm:       f.Asm[:0],
		Sites:     f.Sites[:0],
		effects:   f.effects[:0],
	}
}
