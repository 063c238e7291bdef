// Package word serves instruction sets in which every instruction is one
// 32-bit word of bit fields. A CPU lists its operands and its rows; the encoder,
// the decoder, the printer and the roles of the registers follow from those.
package word

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/cmodelgen/cmodel/isa"
)

// Size is the length of every instruction in bytes.
const Size = 4

// Set is an instruction set.
type Set struct {
	Name  string
	Order binary.ByteOrder
	// Rows is indexed by isa.Op.
	Rows []Row
	// Regs gives the names that the printer uses; if nil, it prints numbers.
	Regs []isa.RegInfo
	// Separator stands between two operands.
	Separator string

	indexed sync.Once
	// byOpcode lists the rows that begin with each value of the top six bits.
	byOpcode [64][]candidate
}

// Row is one instruction.
type Row struct {
	// Name is the mnemonic. A question mark stands for the InName operand.
	Name string
	// Bits are those that no operand changes.
	Bits uint32
	// Args are in the order of the syntax. Registers take Inst.R in that order.
	Args          Args
	Unit          uint8
	Traits        isa.Traits
	Reads, Writes isa.State
	Reloc         isa.Reloc
}

// Args are the operands of a row.
type Args []*Operand

// Operand is one piece of an instruction's syntax and of its word. It is a
// register if it has a Role.
type Operand struct {
	// Pos and Bits place the field, counting from the least significant bit.
	Pos, Bits uint8

	Role isa.Role
	// First is the register that the field's zero names.
	First isa.Reg
	// Again, if not zero, is the position of a second copy of the field.
	Again uint8
	// ZeroIsNone says that a zero field means no register, so First cannot be named.
	ZeroIsNone bool
	// Never0 refuses First outright.
	Never0 bool
	// InParens prints the register as the base of the operand before it.
	InParens bool

	// Slot is where the instruction keeps an operand that is no register.
	Slot   Slot
	Signed bool
	// Shift is the number of low zero bits that the field leaves out.
	Shift uint8
	// Codec replaces the plain placement of the value.
	Codec *Codec
	// TakesTarget marks the operand that a Target stands in for. The field of its
	// relocation starts FieldAt bytes into the instruction.
	TakesTarget bool
	FieldAt     uint8
	// Distance prints the value as an offset from the location counter, which
	// is Bias bytes before the place that the value counts from.
	Distance bool
	Bias     int8
	// InName, if not nil, spells each value as part of the mnemonic.
	InName []string
}

// Slot names a field of isa.Inst.
type Slot uint8

// The slots.
const (
	Imm Slot = iota
	Imm2
	Cond
	Mode0
	Mode1
)

// Codec places a value that is no plain number.
type Codec struct {
	// Mask has the bits of the word that Pack may set.
	Mask   uint32
	Pack   func(value int64) (bits uint32, ok bool)
	Unpack func(word uint32) int64
	// Print may be nil, for a decimal number.
	Print func(dst []byte, value int64) []byte
}

func (s Slot) get(in *isa.Inst) int64 {
	switch s {
	case Imm:
		return in.Imm
	case Imm2:
		return int64(in.Imm2)
	case Cond:
		return int64(in.Cond)
	}
	return int64(in.Mode[s-Mode0])
}

func (s Slot) set(in *isa.Inst, value int64) {
	switch s {
	case Imm:
		in.Imm = value
	case Imm2:
		in.Imm2 = int32(value)
	case Cond:
		in.Cond = uint8(value)
	default:
		in.Mode[s-Mode0] = uint8(value)
	}
}

func (o *Operand) mask() uint32 {
	if o.Codec != nil {
		return o.Codec.Mask
	}
	ones := uint32(1)<<o.Bits - 1
	if o.Again != 0 {
		return ones<<o.Pos | ones<<o.Again
	}
	return ones << o.Pos
}

// Variable returns the bits of the row's word that its operands decide.
func (r *Row) Variable() (mask uint32) {
	for _, arg := range r.Args {
		mask |= arg.mask()
	}
	return mask
}

// TakesTarget reports whether one of the row's operands can be a Target.
func (r *Row) TakesTarget() bool {
	return slices.ContainsFunc(r.Args, func(o *Operand) bool { return o.TakesTarget })
}

// Ops returns the rows as isa.CPU holds them.
func (s *Set) Ops() []isa.OpInfo {
	ops := make([]isa.OpInfo, len(s.Rows))
	for op := range s.Rows {
		r, info := &s.Rows[op], &ops[op]
		info.Name, info.Reloc = strings.TrimSuffix(r.Name, "?"), r.Reloc
		info.Behavior = isa.Behavior{Traits: r.Traits, Reads: r.Reads, Writes: r.Writes, Unit: r.Unit}
		next := 0
		for _, arg := range r.Args {
			if arg.Role != 0 {
				info.Roles[next] = arg.Role
				next++
			}
		}
	}
	return ops
}

type candidate struct {
	op    isa.Op
	fixed uint32
}

func (s *Set) index() {
	for op := isa.FirstOp; int(op) < len(s.Rows); op++ {
		if r := &s.Rows[op]; r.Name != "" {
			list := &s.byOpcode[r.Bits>>26]
			*list = append(*list, candidate{op, ^r.Variable()})
		}
	}
	for _, list := range s.byOpcode { // The most specific row wins: a move is an OR too.
		slices.SortStableFunc(list, func(a, b candidate) int {
			return cmp.Or(bits.OnesCount32(b.fixed)-bits.OnesCount32(a.fixed),
				len(s.Rows[a.op].Args)-len(s.Rows[b.op].Args))
		})
	}
}
