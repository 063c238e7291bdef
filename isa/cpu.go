package isa

// CPU describes one instruction set.
type CPU struct {
	// Name is the CPU's name as --target spells it.
	Name        string
	BigEndian   bool
	PointerSize int
	// Regs is indexed by [Reg].
	Regs []RegInfo
	// States names the bits of [State], lowest first.
	States []string
	// Ops is indexed by [Op]. The rows below [FirstOp] are left empty.
	Ops []OpInfo
	// Relocs is indexed by [Reloc].
	Relocs RelocTable
	// Refine completes the row of an instruction with the trait [Modal], whose
	// addressing modes decide what it reads and writes.
	Refine func(in *Inst, row Behavior) Behavior

	// Encode appends the bytes of in to dst. If in has a Target, the field that
	// takes it is left zero, and field is its offset in the instruction. An
	// operand that does not fit is an error.
	Encode func(dst []byte, in *Inst) (out []byte, field int, err error)
	// Print appends in as GNU as reads it, with no indentation or newline. If in
	// has a Target, target is its finished operand, such as ":lo12:v+4".
	Print func(dst []byte, in *Inst, target []byte) []byte
	// Decode returns the instruction at the start of code, and its size. The
	// size is zero if the table has no such instruction.
	Decode func(code []byte) (in Inst, size int)
}

// RegInfo describes one register.
type RegInfo struct {
	Name string
	// DWARF is the register's number in unwind tables.
	DWARF uint8
}

// OpInfo is the part of an instruction's row that all CPUs have in common.
type OpInfo struct {
	Name string
	Behavior
	// Reloc is how the instruction takes a Target when Inst.Reloc is zero.
	Reloc Reloc
}

// Behavior is what an instruction reads, writes and does.
type Behavior struct {
	// Roles says how each of Inst.R is used.
	Roles  [4]Role
	Traits Traits
	// Reads and Writes name the machine state that is no operand.
	Reads, Writes State
	// Unit is the instruction's row in the CPU's table of latencies.
	Unit uint8
}

// Role is how an instruction uses one register operand.
type Role uint8

const (
	// Use reads the register.
	Use Role = 1 << iota
	// Def writes the register.
	Def
	// Early, with Def, writes the register before all others have been read,
	// so that it must differ from them.
	Early
	// UseDef reads the register and then writes it.
	UseDef = Use | Def
)

// State is a set of pieces of machine state, such as the condition flags or a
// count register. Each CPU names its own bits.
type State uint8

// Traits are the properties of an opcode that passes need to know.
type Traits uint16

const (
	// Loads reads memory.
	Loads Traits = 1 << iota
	// Stores writes memory.
	Stores
	// Calls enters another function and comes back.
	Calls
	// Branches may go on somewhere other than the next instruction. Such
	// instructions come last in their block.
	Branches
	// Leaves, with Branches, never goes on to the next instruction.
	Leaves
	// Ordered must be neither moved nor deleted: a barrier, a trap, a system call.
	Ordered
	// Delayed runs the next instruction before it takes effect.
	Delayed
	// Modal needs [CPU.Refine].
	Modal
	// FixedRoles, with Modal, says that the Roles of the row hold in every mode.
	FixedRoles
)

var commonOps = [FirstOp]Behavior{
	Copy:            {Roles: [4]Role{Def, Use}},
	Asm:             {Traits: Ordered | Loads | Stores, Reads: ^State(0), Writes: ^State(0)},
	Dispatch:        {Roles: [4]Role{Use, Def | Early, Def | Early}, Traits: Branches | Leaves, Writes: ^State(0)},
	DefineCFA:       {Traits: Ordered},
	SavedAt:         {Traits: Ordered},
	Restored:        {Traits: Ordered},
	PushedArguments: {Traits: Ordered},
	ToggleSigned:    {Traits: Ordered},
	RememberUnwind:  {Traits: Ordered},
	RecallUnwind:    {Traits: Ordered},
}

// Behavior returns what in reads, writes and does, its [Effects] aside.
func (c *CPU) Behavior(in *Inst) Behavior {
	if in.Op < FirstOp {
		return commonOps[in.Op]
	}
	row := c.Ops[in.Op].Behavior
	if row.Traits&Modal != 0 {
		return c.Refine(in, row)
	}
	return row
}

// RelocOf returns the relocation by which in takes its Target.
func (c *CPU) RelocOf(in *Inst) Reloc {
	if in.Reloc != 0 {
		return in.Reloc
	}
	return c.Ops[in.Op].Reloc
}
