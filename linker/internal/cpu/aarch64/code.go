package aarch64

// Reading and writing instructions.

import (
	"encoding/binary"
	"sync"

	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/isa"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
)

const (
	instSize = 4

	adrpMask    = 0x9f000000
	immMask     = 0xffc00000 // of addImm and load
	regMask     = 31
	baseShift   = 5
	secondShift = 16

	ip0, ip1 = 16, 17 // the registers that calls may lose

	// The compiler emits neither of these, so the table of instructions lacks them.
	loadPC       = 0x58000000 // ldr from a literal
	authenticate = 0xd503219f // autia1716
)

// The instructions that the linker writes, with their registers and fields zero.
var (
	nop, branch, branchReg = opcode(a64.NOP, 0), opcode(a64.JUMP, 0), opcode(a64.BR, 0)
	adr, adrp              = opcode(a64.ADR, 0), opcode(a64.ADRP, 0)
	addImm, addReg, load   = opcode(a64.ADDI, 0), opcode(a64.ADD, 0), opcode(a64.LDR, 0)
	movz, movzHigh, movk   = opcode(a64.MOVZ, 0), opcode(a64.MOVZ, 16), opcode(a64.MOVK, 0)
	readThread             = opcode(a64.MRSTP, 0)
	returnTo               = opcode(a64.RET, 0) &^ (regMask << baseShift)

	landCall, landJump   = opcode(a64.BTIC, 0), opcode(a64.BTIJ, 0)
	signWithA, signWithB = opcode(a64.PACIASP, 0), opcode(a64.PACIBSP, 0)

	saveSlotAndLink = encode(isa.Inst{
		Op: a64.STP, Mode: [2]uint8{a64.X, a64.PreIndex}, R: [4]isa.Reg{a64.X16, a64.LR, a64.SP}, Imm: -2 * slotSize,
	})
)

func opcode(op isa.Op, shift int32) uint32 {
	return encode(isa.Inst{Op: op, Mode: [2]uint8{a64.X}, R: [4]isa.Reg{a64.X0, a64.X0, a64.X0}, Imm2: shift})
}

func encode(in isa.Inst) uint32 {
	code, _, err := a64.CPU.Encode(nil, &in)
	if err != nil {
		panic(err)
	}
	return word(code, 0)
}

// rewrite is an instruction with its relocation.
type rewrite struct {
	inst uint32
	kind isa.Reloc
}

// The first rungs of the ladder that takes an address.
const addressLadder, nearAddress, pageAddress = 1, 0, 1

// addressForms has those forms for each register.
var addressForms = sync.OnceValue(func() (forms *[regMask][pageAddress + 1][]rewrite) {
	forms = new([regMask][pageAddress + 1][]rewrite)
	ladder := identity.Model.Ladders[addressLadder]
	for register := range forms {
		ref := ladder.Example
		ref.R[0], ref.Target = a64.X0+isa.Reg(register), isa.SymbolTarget.At(0)
		for rung := range forms[register] {
			for _, in := range private.Of(identity.Model).Build(&ladder.Forms[rung], nil, ref) {
				forms[register][rung] = append(forms[register][rung], rewrite{encode(in), a64.CPU.RelocOf(&in)})
			}
		}
	}
	return forms
})

// putAddress writes a form that leaves target in a register, at the start of b, if it reaches from place.
func putAddress(b []byte, rung int, register uint32, target, place uint64) bool {
	if register == regMask { // That is no general register.
		return false
	}
	form := addressForms()[register][rung]
	if !reaches(form[0].kind, target, place) {
		return false
	}
	for i, member := range form {
		put(b[i*instSize:], 0, member.inst)
		aim(b[i*instSize:], member.kind, target, place+uint64(i*instSize))
	}
	return true
}

func word(b []byte, offset uint32) uint32 { return binary.LittleEndian.Uint32(b[offset:]) }

func put(b []byte, offset uint32, words ...uint32) {
	for i, w := range words {
		binary.LittleEndian.PutUint32(b[int(offset)+i*instSize:], w)
	}
}

// aim sets the field of the instruction at the start of b, whose address is place.
func aim(b []byte, kind isa.Reloc, target, place uint64) (reaches bool) {
	info := &a64.Relocs[kind]
	value := info.Value(target, place)
	info.Field.Put(b, binary.LittleEndian, value)
	return info.Field.Fits(value)
}

func reaches(kind isa.Reloc, target, place uint64) bool {
	info := &a64.Relocs[kind]
	return info.Field.Fits(info.Value(target, place))
}
