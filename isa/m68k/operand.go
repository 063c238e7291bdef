package m68k

import "github.com/cmodelgen/cmodel/isa"

// Mode is a kind of operand.
type Mode uint8

// The kinds of operand. Those from Based to PCIndexL lie in memory.
const (
	None      Mode = iota
	Direct         // Reg
	Immediate      // Value, or with a Target its address
	Distance       // the immediate Target + Value, less the address of its own field
	Based          // at Reg + Value, of 16 bits
	PostInc        // at Reg, which then grows by the size
	PreDec         // at Reg, which first shrinks by the size
	IndexW         // at Reg + Value, of 8 bits, + the sign-extended low word of Index
	IndexL         // at Reg + Value, of 8 bits, + Index
	AbsW           // at Value, sign-extended from 16 bits
	AbsL           // at Value
	PC             // at Target + Value; without a Target, Value counts from the extension word
	PCIndexW       // as IndexW, from the extension word
	PCIndexL       // as IndexL, from the extension word
	Branch8        // as PC, from the end of the opcode word, in 8 bits; never that end itself
	Branch16       // likewise in 16 bits
	List           // the registers in Value, an [isa.RegSet]
	Status         // the status register
	Codes          // its lower byte, the condition codes
	UserStack      // the user's stack pointer, as the supervisor sees it

	// named marks, in Inst.Mode[1], that Target and Imm belong to the second
	// operand and Imm2 to the first. It is the other way round without.
	named Mode = 0x80
)

// IsMemory reports whether an operand of this mode lies in memory.
func (m Mode) IsMemory() bool { return m >= Based && m <= PCIndexL }

func (m Mode) isIndexed() bool { return m == IndexW || m == IndexL || m == PCIndexW || m == PCIndexL }

// roles says how an operand that is used as role uses its register and its index.
func (m Mode) roles(role isa.Role) (reg, index isa.Role) {
	switch m {
	case Direct:
		return role, 0
	case Based:
		return isa.Use, 0
	case PostInc, PreDec:
		return isa.UseDef, 0
	case IndexW, IndexL:
		return isa.Use, isa.Use
	case PCIndexW, PCIndexL:
		return 0, isa.Use
	}
	return 0, 0
}

// Operand is one operand of an instruction. Its Mode says which fields count.
type Operand struct {
	Mode       Mode
	Reg, Index isa.Reg
	Value      int32
	Target     isa.Target
}

// Reg returns the operand that is the register r.
func Reg(r isa.Reg) Operand { return Operand{Mode: Direct, Reg: r} }

// Imm returns the operand that is the number value.
func Imm(value int32) Operand { return Operand{Mode: Immediate, Value: value} }

// At returns the operand in memory at base + offset.
func At(base isa.Reg, offset int32) Operand { return Operand{Mode: Based, Reg: base, Value: offset} }

// New returns an instruction with up to two operands. cond is a size, or the
// condition of [BCC], [DBCC] or [SCC].
func New(op isa.Op, cond uint8, operands ...Operand) isa.Inst {
	in := isa.Inst{Op: op, Cond: cond}
	var both [2]Operand
	copy(both[:], operands)
	SetOperands(&in, both[0], both[1])
	return in
}

// SetOperands replaces the operands of in, and picks its relocation.
func SetOperands(in *isa.Inst, first, second Operand) {
	in.R = [4]isa.Reg{first.Reg, first.Index, second.Reg, second.Index}
	in.Mode = [2]uint8{uint8(first.Mode), uint8(second.Mode)}
	if second.Target != 0 {
		in.Mode[1] |= uint8(named)
		first, second = second, first
	}
	in.Imm, in.Imm2, in.Target, in.Reloc = int64(first.Value), second.Value, first.Target, RelNone
	if first.Target != 0 {
		in.Reloc = first.Mode.reloc(in.Cond)
	}
}

// Operands returns the operands of in. A missing one has the mode [None].
func Operands(in *isa.Inst) (first, second Operand) {
	first = Operand{Mode: modeOf(in, 0), Reg: in.R[0], Index: in.R[1]}
	second = Operand{Mode: modeOf(in, 1), Reg: in.R[2], Index: in.R[3]}
	if Mode(in.Mode[1])&named != 0 {
		first.Value, second.Value, second.Target = in.Imm2, int32(in.Imm), in.Target
	} else {
		first.Value, second.Value, first.Target = int32(in.Imm), in.Imm2, in.Target
	}
	return first, second
}

func modeOf(in *isa.Inst, operand int) Mode { return Mode(in.Mode[operand]) &^ named }

func (m Mode) reloc(size uint8) isa.Reloc {
	switch {
	case m == Distance:
		return RelPC32
	case m == AbsL, m == Immediate && size == L:
		return Rel32
	case m == AbsW, m == Based, m == Immediate:
		return Rel16
	case m == PC, m == Branch16:
		return RelPC16
	case m == Branch8:
		return RelPC8
	}
	return RelNone
}
