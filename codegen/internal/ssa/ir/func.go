// Package ir is the compiler's SSA form.
//
// It is lower than LLVM's: pointers are integers, address arithmetic is
// explicit, aggregates are lists of scalars, and fixed-size allocas are stack
// slots. Everything is a 32-bit handle into a slice of pointer-free structs,
// and a Func is reused from one function to the next.
package ir

import (
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// Value is an instruction, and the value that it gives. Zero is none.
type Value uint32

// BlockID indexes Func.Blocks. The entry block is zero, and has no predecessors.
type BlockID uint32

// Pos locates an instruction for messages; see Source.Errorf.
type Pos uint32

// Inst is one instruction or constant.
type Inst struct {
	Op      Op
	Aux     uint8
	Flags   Flags
	Type    Type
	A, B, C Value
	Pos     Pos
}

// Flags qualify an instruction.
type Flags uint16

// The flags. A sequentially consistent access has all of Atomic, Acquire,
// Release and Sequential.
const (
	Volatile Flags = 1 << iota
	Atomic
	Acquire
	Release
	Sequential
	NoSignedWrap
	NoUnsignedWrap
	Exact         // a division or right shift that loses nothing
	Disjoint      // an Or whose operands share no bits, so that it is also an Add
	ZeroUndefined // a bit count that may give anything for zero
	Contract      // floating point that may be fused with its neighbours
	Tail          // a call that needs nothing in the caller's frame
	MustTail      // a call that must not grow the stack
	NoReturn      // a call that never comes back
	ReturnsTwice  // a call such as setjmp
	Cold          // a call that is rarely reached
)

// These flags share bits with those of arithmetic that their operations have no use for.
const (
	InObject   = Exact          // an Add whose result points into the same object as A
	NoAlias    = NoUnsignedWrap // a Param or a Call that gives the only pointer to its object
	ReadsOnly  = NoSignedWrap   // a call that writes no memory
	NoTail     = Exact          // a call that must not become a jump
	NoInline   = Disjoint
	MustInline = ZeroUndefined // also a MemCopy or a MemSet that must not become a call
)

// Int returns the value of a Const, sign-extended, or the offset of an Addr.
func (in *Inst) Int() int64 { return int64(in.B) | int64(in.C)<<32 }

// Uint returns the value of a Const, zero-extended.
func (in *Inst) Uint() uint64 { return uint64(in.Int()) & Mask(in.Type.Bits()) }

// Target returns what an Addr or ThreadAddr names.
func (in *Inst) Target() isa.Target { return isa.Target(in.A) }

// Align returns the alignment in bytes of a memory access.
func (in *Inst) Align() int { return 1 << in.Aux }

// HasSideEffect reports whether in must run even if its value is unused.
func (in *Inst) HasSideEffect() bool {
	return layouts[in.Op].sideEffect || in.Flags&(Volatile|Atomic) != 0
}

// Mask returns the number whose lowest bits are set.
func Mask(bits int) uint64 { return 1<<bits - 1 }

// SignExtend returns the signed value of the lowest bits of x, 1 to 64 of them.
func SignExtend(x int64, bits int) int64 { return x << (64 - bits) >> (64 - bits) }

// Block is a basic block.
type Block struct {
	// Insts has the phis first and one terminator last.
	Insts []Value
	// Succs and Preds name no block twice. Graph.Analyze fills Preds.
	Succs, Preds []BlockID
	// Symbol is the isa.CodeLabel of a block whose address is taken.
	Symbol isa.Target
	// Unlikely marks a block that the source expects to be reached rarely.
	Unlikely bool
}

// Edge is one input of a phi. A phi has one for each predecessor, in any order.
type Edge struct {
	From  BlockID
	Value Value
}

// Case is one arm of a Switch, or one entry of a TableJump, which has no Value.
type Case struct {
	Value Value
	To    BlockID
}

// Slot is an object in the stack frame.
type Slot struct {
	Size, Align int64
	Contents    SlotContents
	Layer       Layer
	// Stale says that it does not always hold what the source has stored.
	Stale bool
}

// MaxValues bounds the values of a function, so that a short text of wide
// values cannot fill the memory.
const MaxValues = 1 << 22

// Header is what a function says outside its body.
type Header struct {
	Symbol    isa.Target
	Signature Signature
	Attrs     Attrs
	Pos       Pos
	// Pointer is the integer type of addresses.
	Pointer Type
	// CPU is the function's "target-cpu", if it has one.
	CPU string
	// Reserved are the registers that the function must leave alone.
	Reserved isa.RegSet
	// FrameLimit is the size of frame above which the user wants a warning.
	FrameLimit int64
	// ProbeInterval is, with ProbeStack, how far the stack may grow untouched: a power of two.
	ProbeInterval int64
	// Entry is nil for most functions, and is never changed.
	Entry *Entry
	// CallFlags are those that every call of it has.
	CallFlags Flags
	// Personality is the routine that picks its landing pads.
	Personality isa.Target
}

// Func is one function's body.
type Func struct {
	Header

	Insts      []Inst
	Blocks     []Block
	Slots      []Slot
	Signatures []Signature
	Asms       []Asm
	Externs    []string
	// Exceptions is filled by package prepare, but for the labels.
	Exceptions isa.Exceptions
	// Debug is nil for a function without debug information. A Loader fills one that it finds here.
	Debug *Debug

	lists     []Value
	edges     []Edge
	cases     []Case
	words     []uint64
	parts     []Part
	constants constantTable
}

// Reset empties f, keeping its memory, and gives it an entry block.
func (f *Func) Reset(pointer Type) {
	f.constants.reset()
	*f = Func{
		Header:     Header{Pointer: pointer},
		Insts:      append(f.Insts[:0], Inst{}),
		Blocks:     f.Blocks[:0],
		Slots:      f.Slots[:0],
		Signatures: f.Signatures[:0],
		Asms:       f.Asms[:0],
		Externs:    f.Externs[:0],
		lists:      f.lists[:0],
		edges:      f.edges[:0],
		cases:      f.cases[:0],
		words:      f.words[:0],
		parts:      f.parts[:0],
		constants:  f.constants,
	}
	f.NewBlock()
}

// NewBlock adds an empty block.
func (f *Func) NewBlock() BlockID {
	id := len(f.Blocks)
	if id == cap(f.Blocks) {
		f.Blocks = workspace.Reserved(f.Blocks, id+1)
	}
	f.Blocks = f.Blocks[:id+1]
	b := &f.Blocks[id]
	b.Insts, b.Succs, b.Preds, b.Symbol, b.Unlikely = b.Insts[:0], b.Succs[:0], b.Preds[:0], 0, false
	return BlockID(id)
}

// Expect makes room for a body of about n instructions.
func (f *Func) Expect(n int) {
	f.Insts = workspace.Reserved(f.Insts, 2*n)
	f.Signatures = workspace.Reserved(f.Signatures, n/8)
	old := cap(f.Blocks)
	f.Blocks = workspace.Reserved(f.Blocks, n/4)
	// Most blocks are small, and would each allocate several times.
	const insts, links = 8, 2
	fresh := f.Blocks[old:max(old, n/4)]
	values, neighbours := make([]Value, insts*len(fresh)), make([]BlockID, 2*links*len(fresh))
	for i := range fresh {
		fresh[i].Insts = carve(&values, insts)
		fresh[i].Succs, fresh[i].Preds = carve(&neighbours, links), carve(&neighbours, links)
	}
}

// New adds an instruction that is in no block yet. Pointers into f.Insts do
// not survive it.
func (f *Func) New(in Inst) Value {
	v := len(f.Insts)
	if v == cap(f.Insts) {
		f.Insts = workspace.Reserved(f.Insts, v+1)
	}
	f.Insts = f.Insts[:v+1]
	// The fields come in registers. A copy of the whole would store them, and stall on loading them again.
	p := &f.Insts[v]
	p.Op, p.Aux, p.Flags, p.Type, p.A, p.B, p.C, p.Pos = in.Op, in.Aux, in.Flags, in.Type, in.A, in.B, in.C, in.Pos
	return Value(v)
}

// Append adds an instruction at the end of block b.
func (f *Func) Append(b BlockID, in Inst) Value {
	v := f.New(in)
	f.Blocks[b].Insts = append(f.Blocks[b].Insts, v)
	return v
}

// Terminator returns the last instruction of block b.
func (f *Func) Terminator(b BlockID) Value {
	insts := f.Blocks[b].Insts
	return insts[len(insts)-1]
}

// Phis returns the phis of block b.
func (f *Func) Phis(b BlockID) []Value {
	insts := f.Blocks[b].Insts
	n := 0
	for n < len(insts) && f.Insts[insts[n]].Op == Phi {
		n++
	}
	return insts[:n]
}

// Resolve follows aliases.
func (f *Func) Resolve(v Value) Value {
	for f.Insts[v].Op == Alias {
		v = f.Insts[v].A
	}
	return v
}
