package console

// TOS promises a program only an even address. One that needs more starts with code
// that moves the rest of it up to the next aligned place, corrects its pointers again, and flushes the caches.

import (
	"math"

	"github.com/cmodelgen/cmodel/isa"
	mc "github.com/cmodelgen/cmodel/isa/m68k"
)

// A mover is that code. It is written twice, the first time to find its labels.
type mover struct {
	code                                     []byte
	word, step, add, flush, pushed, end, top int
	err                                      error
}

// moverStack is the room behind a program for the mover's calls of TOS, and for interrupts.
// A desk accessory starts without a stack.
const moverStack = 1024

func (m *mover) emit(op isa.Op, size uint8, operands ...mc.Operand) {
	in := mc.New(op, size, operands...)
	if m.err == nil {
		m.code, _, m.err = mc.CPU.Encode(m.code, &in)
	}
}

// relative returns the operand that names a label from the next instruction.
func (m *mover) relative(mode mc.Mode, label int) mc.Operand {
	const opcodeSize = 2
	return mc.Operand{Mode: mode, Value: int32(label - len(m.code) - opcodeSize)}
}

func (m *mover) branch(cond uint8, label int) { m.emit(mc.BCC, cond, m.relative(mc.Branch16, label)) }

// write makes the code for an image of p with size bytes, at an offset from it. The steps to its pointers follow
// the code. That leaves a0 alone, which a desk accessory reads.
func (m *mover) write(p *Program, offset, size, align uint64) {
	distance, n := mc.Reg(mc.D0), mc.Reg(mc.D1)
	place, from, image := mc.Reg(mc.A1), mc.Reg(mc.A2), mc.Reg(mc.A3)
	nextInTable := mc.Operand{Mode: mc.PostInc, Reg: mc.A2}
	load := func(x uint64) { m.emit(mc.MOVE, mc.L, mc.Imm(int32(x)), n) }

	m.code = m.code[:0]
	m.emit(mc.LEA, 0, m.relative(mc.PC, 0), image)
	m.emit(mc.ADD, mc.L, mc.Imm(int32(offset)), image)
	m.emit(mc.MOVE, mc.L, mc.Imm(int32(p.start()%align)), distance)
	m.emit(mc.SUB, mc.L, image, distance)
	m.emit(mc.AND, mc.L, mc.Imm(int32(align-1)), distance)
	m.branch(mc.EQ, m.end)

	load(size)
	m.emit(mc.LEA, 0, mc.Operand{Mode: mc.IndexL, Reg: mc.A3, Index: mc.D1}, from)
	m.emit(mc.LEA, 0, mc.Operand{Mode: mc.IndexL, Reg: mc.A2, Index: mc.D0}, image)
	m.word = len(m.code)
	m.emit(mc.MOVE, mc.W, mc.Operand{Mode: mc.PreDec, Reg: mc.A2}, mc.Operand{Mode: mc.PreDec, Reg: mc.A3})
	m.emit(mc.SUB, mc.L, mc.Imm(tosAlign), n)
	m.branch(mc.NE, m.word)

	m.emit(mc.LEA, 0, m.relative(mc.PC, m.top), from)
	m.emit(mc.LEA, 0, mc.At(mc.A3, -tosAlign), place)
	m.emit(mc.MOVE, mc.L, nextInTable, n)
	m.branch(mc.EQ, m.flush)
	m.add = len(m.code)
	m.emit(mc.ADD, mc.L, n, place)
	m.emit(mc.ADD, mc.L, distance, mc.At(mc.A1, 0))
	m.step = len(m.code)
	load(0)
	m.emit(mc.MOVE, mc.B, nextInTable, n)
	m.branch(mc.EQ, m.flush)
	m.emit(mc.CMP, mc.B, mc.Imm(skipStep), n)
	m.branch(mc.NE, m.add)
	m.emit(mc.LEA, 0, mc.At(mc.A1, longestStep), place)
	m.emit(mc.BRA, 0, m.relative(mc.Branch16, m.step))

	m.flush = len(m.code)
	m.flushCaches(roundUp(p.end()-p.start(), tosAlign) + moverStack)

	m.end = len(m.code)
	load(p.Entry - p.start())
	m.emit(mc.JMP, 0, mc.Operand{Mode: mc.IndexL, Reg: mc.A3, Index: mc.D1})
	m.top = len(m.code)
}

// flushCaches makes the code that writes back the data cache of a 68040 or 68060, where the moved program may
// still lie. Earlier CPUs write through. The stack is at an offset from the image in a3.
func (m *mover) flushCaches(stack uint64) {
	const super, gemdos = 0x20, 1
	result, n, savedA0, savedStack := mc.Reg(mc.D0), mc.Reg(mc.D1), mc.Reg(mc.D3), mc.Reg(mc.D4)
	later := func(instruction ...byte) { m.code = append(m.code, instruction...) } // that the 68000 lacks
	switchMode := func(supervisorStack mc.Operand) {
		m.emit(mc.MOVE, mc.L, supervisorStack, mc.At(mc.SP, 2))
		m.emit(mc.MOVE, mc.W, mc.Imm(super), mc.At(mc.SP, 0))
		m.emit(mc.TRAP, 0, mc.Imm(gemdos))
	}

	// The 68000 and 68010, which have no register for caches, ignore the scale of an index.
	m.emit(mc.MOVE, mc.L, mc.Imm(1), n)
	later(0x43, 0xf3, 0x12, 0xff) // lea (-1,a3,d1.w*2),a1
	m.emit(mc.CMP, mc.L, mc.Reg(mc.A1), mc.Reg(mc.A3))
	m.branch(mc.EQ, m.end)

	const argumentsSize = 6
	m.emit(mc.MOVE, mc.L, mc.Reg(mc.A0), savedA0)
	m.emit(mc.MOVE, mc.L, mc.Reg(mc.SP), savedStack)
	m.emit(mc.MOVE, mc.L, mc.Imm(int32(stack-argumentsSize)), n)
	m.emit(mc.LEA, 0, mc.Operand{Mode: mc.IndexL, Reg: mc.A3, Index: mc.D1}, mc.Reg(mc.SP))
	switchMode(mc.Imm(0))
	later(0x4e, 0x7a, 0x10, 0x02) // movec cacr,d1, whose top bit enables that cache
	m.emit(mc.TST, mc.L, n)
	m.branch(mc.PL, m.pushed)
	later(0xf4, 0xf8) // cpusha bc
	m.pushed = len(m.code)
	switchMode(result)
	m.emit(mc.MOVE, mc.L, savedStack, mc.Reg(mc.SP))
	m.emit(mc.MOVE, mc.L, savedA0, mc.Reg(mc.A0))
}

// realigner returns what goes ahead of a program's size bytes.
func (p *Program) realigner(size, align uint64) ([]byte, error) {
	// The table counts from just ahead of the image, since a first offset of zero says that there is none.
	offsets := make([]uint64, len(p.Pointers))
	for i, address := range p.Pointers {
		offsets[i] = address - p.start() + tosAlign
	}
	table := appendSteps(nil, offsets)
	m := mover{top: math.MaxInt8 + 1} // so that no offset takes a quick form
	for range 2 {
		m.write(p, roundUp(uint64(m.top+len(table)), tosAlign), size, align)
	}
	return padded(append(m.code, table...), tosAlign), m.err
}
