package mach

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// Func is a function on its way from selection to assembly.
type Func struct {
	isa.Func
	Machine *Machine
	// Flow runs parallel to Blocks, until Rewrite.
	Flow []Flow
	// VRegs is indexed by a virtual register less isa.FirstVirtual.
	VRegs []VReg
	// Slots is indexed by isa.SlotTarget.
	Slots []Slot
	Frame Frame
	// Reserved registers are not allocated in this function.
	Reserved isa.RegSet
	// Written has the registers that the allocated code writes, calls included.
	Written isa.RegSet
	// Outgoing is the most bytes of stack arguments that a call takes.
	Outgoing int64
	// HasCalls does not count tail calls.
	HasCalls bool
	// ReturnsTwice says that the function calls something like setjmp.
	ReturnsTwice bool
	// Reentries has the Effects of those calls.
	Reentries []uint32
	// ReusesIncoming says that a tail call overwrites the stack arguments.
	ReusesIncoming bool
	// Entry, if not nil, says what goes at the start.
	Entry *ir.Entry
	// NoMerge keeps equal code apart.
	NoMerge bool
	// Trail is nil without debug information. DebugFrame says that only that wants the unwind rows.
	Trail      *Trail
	DebugFrame bool

	// Emitted holds the instructions of the block that Rewrite is making.
	Emitted []isa.Inst

	// rows has the machine's behaviours; see rowIndex.
	rows    []isa.Behavior
	refined isa.Behavior

	labels int
	// The instructions of Emitted from marked on are yet to get mark.
	mark   uint32
	marked int
	spare  []isa.Block
	// arena holds the instructions of all blocks.
	arena     []isa.Inst
	slotOrder []int
	links     []int32
}

// Flow is a block's place in the control flow. Blocks are named by their index,
// which until they have their final order is also that of their label.
type Flow struct {
	Succs, Preds []int32
	// Frequency estimates how often the block runs for each call.
	Frequency float32
	// Loop is the header of the innermost loop that holds the block, and Outer,
	// for a header, that of the loop around it; -1 if there is none.
	Loop, Outer int32
	// IsPad says that it is entered from the last call of its predecessors, not from their ends.
	IsPad bool
}

// VReg is a virtual register.
type VReg struct {
	// Allowed starts as the registers of the class; operands may narrow it.
	Allowed isa.RegSet
	// Home, if not zero, is a slot that always holds the value.
	Home  isa.Target
	Class Class
	// Remake, if not zero, says that the register's one write is an instruction
	// that reads no virtual register and may be repeated anywhere. It gives the
	// cost of that in instructions.
	Remake uint8
	// Phi marks a register that is written at the end of several blocks, and
	// read by one Copy at the start of their successor.
	Phi bool
}

// Reset empties f, keeping its memory.
func (f *Func) Reset(m *Machine) {
	f.Func.Reset()
	if f.Machine == nil || f.Machine.CPU != m.CPU {
		f.rows = m.appendRows(f.rows[:0])
	}
	*f = Func{
		Func: f.Func, Machine: m, Flow: f.Flow[:0], VRegs: f.VRegs[:0], Slots: f.Slots[:0],
		Emitted: f.Emitted[:0], spare: f.spare, arena: f.arena[:0], slotOrder: f.slotOrder, rows: f.rows,
		links: f.links,
	}
}

// NewLabel returns a label that no block has yet.
func (f *Func) NewLabel() isa.Target {
	f.labels++
	return isa.LabelTarget.At(f.labels - 1)
}

// NewBlock adds an empty block outside any loop, and returns its index.
func (f *Func) NewBlock(frequency float32) int32 {
	f.Blocks = append(f.Blocks, isa.Block{Label: f.NewLabel()})
	flow := workspace.Extend(&f.Flow)
	if cap(flow.Succs) == 0 {
		flow.Succs, flow.Preds = f.fewLinks(), f.fewLinks()
	}
	*flow = Flow{Succs: flow.Succs[:0], Preds: flow.Preds[:0], Frequency: frequency, Loop: -1, Outer: -1}
	return int32(len(f.Blocks) - 1)
}

// fewLinks returns a list with room for the edges of most blocks, which spares each an allocation.
func (f *Func) fewLinks() []int32 {
	const few = 2
	if len(f.links) == 0 {
		f.links = make([]int32, 128*few)
	}
	list := f.links[:0:few]
	f.links = f.links[few:]
	return list
}

// Room returns an empty list for n instructions, which lasts until Reset.
func (f *Func) Room(n int) []isa.Inst {
	if len(f.arena)+n > cap(f.arena) {
		f.arena = make([]isa.Inst, 0, 2*cap(f.arena)+n)
	}
	start := len(f.arena)
	f.arena = f.arena[:start+n]
	return f.arena[start:start:len(f.arena)]
}

// AddEdge records that control may pass from one block to another.
func (f *Func) AddEdge(from, to int32) {
	f.Flow[from].Succs = append(f.Flow[from].Succs, to)
	f.Flow[to].Preds = append(f.Flow[to].Preds, from)
}

// NewReg returns a new virtual register.
func (f *Func) NewReg(class Class) isa.Reg {
	f.VRegs = append(f.VRegs, VReg{Class: class, Allowed: f.Machine.Classes[class].Regs})
	return isa.FirstVirtual + isa.Reg(len(f.VRegs)-1)
}

// VReg returns the description of the virtual register r.
func (f *Func) VReg(r isa.Reg) *VReg { return &f.VRegs[r-isa.FirstVirtual] }

// Rewrite replaces each block with what expand emits for it. It is for the
// last pass, which may split blocks with StartBlock.
func (f *Func) Rewrite(expand func(index int, insts []isa.Inst)) {
	old := f.Blocks
	f.Blocks, f.spare = workspace.Emptied(f.spare, len(old)), old
	for i := range old {
		f.startBlock(old[i])
		f.Emitted = workspace.Reserved(f.Emitted, len(old[i].Insts))
		expand(i, old[i].Insts)
	}
	f.endBlock()
}

// Emit adds an instruction to the block that Rewrite is making.
func (f *Func) Emit(in isa.Inst) { f.Emitted = append(f.Emitted, in) }

// StartBlock ends the block that Rewrite is making, and starts one at label.
func (f *Func) StartBlock(label isa.Target) {
	f.startBlock(isa.Block{Label: label, LoopDepth: f.Blocks[len(f.Blocks)-1].LoopDepth})
}

func (f *Func) startBlock(like isa.Block) {
	f.endBlock()
	f.Blocks = append(f.Blocks, like)
}

func (f *Func) endBlock() {
	f.Expanding(f.mark)
	if n := len(f.Blocks); n > 0 {
		f.Blocks[n-1].Insts = append(f.Room(len(f.Emitted)), f.Emitted...)
	}
	f.Emitted, f.marked = f.Emitted[:0], 0
}
