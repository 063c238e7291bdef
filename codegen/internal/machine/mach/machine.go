// Package mach holds a function between selection and assembly: machine
// instructions with virtual registers, stack slots and pseudo-instructions.
//
// The passes that all CPUs share rely on these rules:
//
//   - Every block ends in instructions that Leave, or in a call that never
//     returns: nothing falls through until the blocks have their final order.
//   - All writes of a virtual register lie in one block, ahead of its readers in
//     other blocks. Only the registers that carry phis are written in several.
//   - A physical register is live within one block only, from a write (or the
//     entry of the function or a landing pad) to a read close by.
//   - Spill code may go between any two instructions unless the first is Glued.
//     So where a move changes the flags, glue their writer to their reader. What a
//     block's last glued group writes must not be live beyond it.
//   - A Copy that is Volatile stays a move between registers: it never becomes spill code.
package mach

import (
	"slices"

	"github.com/cmodelgen/cmodel/isa"
)

// Machine is what the shared passes know of a CPU.
type Machine struct {
	CPU *isa.CPU
	// Pseudos describes the CPU's own pseudo-instructions, from FirstPseudo up.
	Pseudos []isa.Behavior
	// Classes is indexed by Class.
	Classes []ClassInfo
	// Order has all allocatable registers, the most desirable first.
	Order []isa.Reg
	// CallerSaved has the registers that a call may change.
	CallerSaved isa.RegSet
	// SavesAroundCalls lets a value stay in one of those, and be loaded again
	// behind each call. That pays on a CPU whose calls preserve few registers.
	SavesAroundCalls bool
	// ExceptionRegs bring a landing pad its exception and its selector.
	ExceptionRegs [2]isa.Reg
	// Spacing is how many instructions should pass before a register takes a new
	// value, if others are free, so that a scheduler can overlap the two.
	Spacing int32
	// Pairs has the registers that a debugger knows as two words, the lower one first.
	Pairs isa.RegSet
	// SinglesAsDoubles says that registers and spill slots hold a single as a double.
	SinglesAsDoubles bool
	// StackAlign is the alignment of the stack pointer at a call.
	StackAlign int64

	// Spill and Reload return one instruction that moves r to or from a slot.
	Spill, Reload func(r isa.Reg, class Class, slot isa.Target) isa.Inst
	// Fold, which may be nil, tries to make in use a slot wherever it uses r.
	// The other operands must keep their places in Inst.R.
	Fold func(in *isa.Inst, r isa.Reg, class Class, slot isa.Target) bool
	// Absorb, which may be nil, tries to make in do without r, whose value the
	// instruction def makes: a load may name the symbol whose address r holds.
	// The other operands must keep their places in Inst.R.
	Absorb func(in *isa.Inst, r isa.Reg, def *isa.Inst) bool
	// Invert tries to turn a conditional branch into its opposite.
	Invert func(in *isa.Inst) bool
}

// Class is a kind of virtual register. A Copy has its class in Mode[0].
type Class uint8

// ClassInfo describes a Class.
type ClassInfo struct {
	Regs isa.RegSet
	// Size and Align are those of a spill slot. Registers of two classes can
	// be joined only if the sizes agree, or one is a Part of the other.
	Size, Align int64
	// Part says that its values are the lower part of those of the class before
	// it. Their moves may be shorter, and lose the rest.
	Part bool
	// InMemory keeps its values in their slots, which Machine.Fold must reach
	// from every instruction that computes with them. Only copies use Regs.
	InMemory bool
}

// Holder returns whichever of two classes holds the values of both.
func (m *Machine) Holder(a, b Class) (holder Class, ok bool) {
	whole, part := min(a, b), max(a, b)
	return whole, a == b || part == whole+1 && m.Classes[part].Part
}

// These pseudo-instructions exist on every CPU. Its last pass expands them.
const (
	// Undefined gives R[0] no particular value. The allocator removes it.
	Undefined isa.Op = 0x8000 + iota
	// Constant is R[0] = Imm.
	Constant
	// Address is R[0] = Target + Imm.
	Address
	// Jump goes to the label Target.
	Jump
	// Call calls Target, or else R[0].
	Call
	// TailCall takes down the frame, and goes to Target, or else R[0].
	TailCall
	// Return takes down the frame, and returns.
	Return
	// AboveOutgoing is R[0] = the first address above the stack arguments of calls.
	AboveOutgoing
	// Relink is R[0] = the place that the frame pointer points at, found from the stack pointer.
	Relink
	// OpenAsm is an isa.Asm that writes R[0] and R[1], and reads R[2] and R[3]. It is gone after allocation.
	OpenAsm
	// FirstPseudo is where a CPU's own pseudo-instructions start.
	FirstPseudo
)

var commonPseudos = [FirstPseudo - Undefined]isa.Behavior{
	0:                         {Roles: [4]isa.Role{isa.Def}},
	Constant - Undefined:      {Roles: [4]isa.Role{isa.Def}},
	Address - Undefined:       {Roles: [4]isa.Role{isa.Def}},
	AboveOutgoing - Undefined: {Roles: [4]isa.Role{isa.Def}, Writes: ^isa.State(0)},
	Relink - Undefined:        {Roles: [4]isa.Role{isa.Def}, Traits: isa.Ordered, Writes: ^isa.State(0)},
	Jump - Undefined:          {Traits: isa.Branches | isa.Leaves},
	Call - Undefined:          {Roles: [4]isa.Role{isa.Use}, Traits: isa.Calls | isa.Loads | isa.Stores, Writes: ^isa.State(0)},
	TailCall - Undefined:      {Roles: [4]isa.Role{isa.Use}, Traits: isa.Branches | isa.Leaves},
	Return - Undefined:        {Traits: isa.Branches | isa.Leaves},
	OpenAsm - Undefined: {
		Roles:  [4]isa.Role{isa.Def | isa.Early, isa.Def | isa.Early, isa.Use, isa.Use},
		Traits: isa.Ordered | isa.Loads | isa.Stores, Reads: ^isa.State(0), Writes: ^isa.State(0),
	},
}

// Behavior is CPU.Behavior, extended to pseudo-instructions.
func (m *Machine) Behavior(in *isa.Inst) isa.Behavior {
	switch {
	case in.Op < Undefined:
		return m.CPU.Behavior(in)
	case in.Op < FirstPseudo:
		return commonPseudos[in.Op-Undefined]
	}
	return m.Pseudos[in.Op-FirstPseudo]
}

// BranchStart returns the index in insts of the block's first branch, or of
// what is glued ahead of it: the last place where code can be added.
func (m *Machine) BranchStart(insts []isa.Inst) int {
	i := len(insts)
	for i > 0 && (insts[i-1].Flags&isa.Glued != 0 || m.Behavior(&insts[i-1]).Traits&isa.Branches != 0) {
		i--
	}
	return i
}

// Span returns the registers from first to last, for Machine.Order.
func Span(first, last isa.Reg) []isa.Reg { return slices.Collect(isa.RegRange(first, last).All) }

// Copy returns the instruction dst = src.
func Copy(dst, src isa.Reg, class Class) isa.Inst {
	return isa.Inst{Op: isa.Copy, Mode: [2]uint8{uint8(class)}, R: [4]isa.Reg{dst, src}}
}

// AbsorbBase is Machine.Absorb for a load or store of R[0] at R[1] + Imm. It
// makes in name the symbol or slot whose address is its base, and leaves
// placeholder in R[1].
func AbsorbBase(in *isa.Inst, r isa.Reg, def *isa.Inst, placeholder isa.Reg) bool {
	if def.Op != Address || in.Target != 0 || in.R[1] != r || in.R[0] == r {
		return false
	}
	in.R[1], in.Target, in.Imm = placeholder, def.Target, in.Imm+def.Imm
	return true
}
