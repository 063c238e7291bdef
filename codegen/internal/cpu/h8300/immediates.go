package h8300

// An operand of 32 bits takes four bytes, however small it is. Clearing a register and
// setting its low byte takes as long, and half as long if its upper parts are still clear.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/isa"
	h8 "github.com/cmodelgen/cmodel/isa/h8300"
)

// smallOperand returns the opcode and the byte that do the work of in, if that has 32 bits for it.
func smallOperand(in *isa.Inst) (op isa.Op, x int64, ok bool) {
	op, x = in.Op, int64(int32(in.Imm))
	switch {
	case in.Cond != h8.L || in.Target != 0:
	case op == addConstant && x < 0:
		op, x, ok = h8.SUB, -x, stepCount(x, wordBytes) > 2
	case op == addConstant:
		op, ok = h8.ADD, stepCount(x, wordBytes) > 2
	case op == h8.CMP:
		ok = h8.ModeOf(in, 1) == h8.Immediate && x > 0
	}
	return op, x, ok && x <= 0xff
}

// addToConstant turns a copy and the addition of a small number into that number and the addition of a register.
func (b *Backend) addToConstant(first, second *isa.Inst) {
	to, from := first.R[0], first.R[1]
	if op, x, ok := smallOperand(second); ok && op == h8.ADD && first.Op == isa.Copy && second.R[0] == to && from != to {
		replace(first, pseudo(mach.Constant, h8.L, to, x))
		first.Mark = b.Out.Trail.Beside(first.Mark) // What was noted of the copy no longer holds.
		replace(second, h8.New(h8.ADD, h8.L, h8.Reg(from), h8.Reg(to)))
	}
}

func replace(in *isa.Inst, with isa.Inst) {
	with.Mark, with.Flags = in.Mark, in.Flags
	*in = with
}

// throughSpare makes in take its small operand from a dead register, and returns what must set that.
func (b *Backend) throughSpare(hs *holdings, in *isa.Inst, live parts) (set isa.Inst, ok bool) {
	op, x, ok := smallOperand(in)
	if steps := op == h8.CMP && x <= 2 && live.of(in.R[0]) == 0; !ok || steps {
		return set, false
	}
	spare := hs.holder(x, h8.L)
	if spare == 0 {
		spare = hs.cheapestOf(b.Out.Written&generalRegs&^in.R[0].Set(), live)
	}
	if spare == 0 {
		return set, false
	}
	set = pseudo(mach.Constant, h8.L, spare, x)
	b.reuseConstant(hs, &set)
	replace(in, h8.New(op, h8.L, h8.Reg(spare), h8.Reg(in.R[0])))
	return set, set.Op != isa.Deleted
}

// cheapestOf returns a dead register whose upper parts are clear, or else one that holds nothing of use.
func (hs *holdings) cheapestOf(regs isa.RegSet, live parts) (best isa.Reg) {
	for r := range regs.All {
		switch {
		case live.of(r) != 0:
		case hs[r].has(0, whole&^lowByte):
			return r
		case hs[r].known == 0 && hs[r].slot == 0:
			best = r
		}
	}
	return best
}

// stepToSecondWord lets the first of two loads step a dead pointer, so that the second needs no displacement.
func stepToSecondWord(first, second *isa.Inst, live parts) (pointer isa.Reg) {
	r := first.R[1]
	loads := func(in *isa.Inst, offset int64) bool {
		return in.Op == h8.MOV && in.Cond == h8.L && h8.Get(in, 1) == h8.At(r, offset)
	}
	if !loads(first, 0) || !loads(second, wordBytes) || first.R[0] == r || second.R[0] != r && live.of(r) != 0 {
		return 0
	}
	h8.Set(first, 1, h8.Operand{Mode: h8.PostInc, Reg: r})
	h8.Set(second, 1, h8.At(r, 0))
	return r
}
