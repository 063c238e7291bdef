package m68k

// This file lets the allocator put memory and constants in place of registers.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/isa"
	mc "github.com/cmodelgen/cmodel/isa/m68k"
	"github.com/cmodelgen/cmodel/models"
)

func (b *Backend) fold(in *isa.Inst, r isa.Reg, _ mach.Class, slot isa.Target) bool {
	return b.replace(in, r, inSlot(slot, lowPart(in.Cond)))
}

func (b *Backend) absorb(in *isa.Inst, r isa.Reg, def *isa.Inst) bool {
	if def.Op == argument {
		return b.fold(in, r, general, def.Target)
	}
	if def.Op != mach.Address && def.Op != mach.Constant || !isSized(in) && in.Op != mc.BTST {
		return false
	}
	x := int32(def.Imm)
	at := func(offset int32) mc.Operand {
		if def.Op == mach.Constant {
			return absolute(x + offset)
		}
		return named(def.Target, x+offset)
	}
	switch first, second := mc.Operands(in); {
	case def.Op == mach.Constant && b.replace(in, r, mc.Imm(truncate(x, in.Cond))):
		return true
	case def.Op == mach.Address && in.Target != 0:
	case first.Mode == mc.Based && first.Reg == r && !mentions(second, r):
		return b.tryOperands(in, in.Op, at(first.Value), second)
	case second.Mode == mc.Based && second.Reg == r && !mentions(first, r):
		return b.tryOperands(in, in.Op, first, at(second.Value))
	case def.Op == mach.Address && def.Target.Kind() != isa.SlotTarget && in.Cond == mc.L:
		return b.replace(in, r, mc.Operand{Mode: mc.Immediate, Target: def.Target, Value: x})
	}
	return false
}

func truncate(x int32, size uint8) int32 {
	unused := 32 - 8*bytesOf(size)
	return x << unused >> unused
}

// isSized reports whether in is an instruction whose Cond is the size of its first operand.
func isSized(in *isa.Inst) bool {
	switch in.Op {
	case mc.MOVE, mc.MERGE, mc.CLR, mc.CMP, mc.NEG, mc.NEGX, mc.NOT, mc.TST, mc.MULU, mc.MULS, mc.DIVU, mc.DIVS:
		return true
	}
	return updatesMemory(in.Op)
}

// replace tries to put an operand where in names r, which it does once.
func (b *Backend) replace(in *isa.Inst, r isa.Reg, with mc.Operand) bool {
	if !isSized(in) {
		return false
	}
	switch first, second := mc.Operands(in); {
	case first == mc.Reg(r) && !mentions(second, r):
		return b.tryOperands(in, in.Op, with, second)
	case second == mc.Reg(r) && !mentions(first, r):
		return b.tryOperands(in, in.Op, first, with)
	}
	return false
}

// tryOperands changes in, if the result exists whichever registers it is given.
func (b *Backend) tryOperands(in *isa.Inst, op isa.Op, first, second mc.Operand) bool {
	trial := mc.New(op, in.Cond, b.worstCase(first, op, in.Cond), b.worstCase(second, op, in.Cond))
	if !canPair(first, second) || !b.exists(&trial) {
		return false
	}
	in.Op = op
	mc.SetOperands(in, first, second)
	return true
}

// worstCase gives an operand of op the physical registers that fewest instructions take.
func (b *Backend) worstCase(o mc.Operand, op isa.Op, size uint8) mc.Operand {
	if o.Index != 0 {
		o.Index = mc.D0
	}
	if o.Target.Kind() == isa.SlotTarget {
		o.Target, o.Value = isa.SlotTarget.At(0), 0
	}
	if !o.Reg.IsVirtual() {
		return o
	}
	allowed := regsFor(op, size)
	if int(o.Reg-isa.FirstVirtual) < len(b.Out.VRegs) {
		allowed &= b.Out.VReg(o.Reg).Allowed
	}
	if o.Reg = mc.D0; o.Mode != mc.Direct || allowed&addressRegs != 0 {
		o.Reg = mc.A0
	}
	return o
}

// exists reports whether the CPU has in, and the code model can lead it to its target.
func (b *Backend) exists(in *isa.Inst) bool {
	return mc.Accepts(in) && (!namesSymbol(in) || b.Fits(models.Access, *in))
}

func namesSymbol(in *isa.Inst) bool {
	return in.Target != 0 && in.Target.Kind() != isa.SlotTarget && in.Op != mc.BCC
}
