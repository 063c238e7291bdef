package powerpc

// This file selects floating point. Only memory joins the two register files.

import (
	"math"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	ppc "github.com/cmodelgen/cmodel/isa/powerpc"
)

var arithmetic = [...]isa.Op{ppc.FADD, ppc.FSUB, ppc.FMUL, ppc.FDIV}

// rounding returns the form of op that rounds to the type t.
func rounding(op isa.Op, t ir.Type) isa.Op {
	if t == ir.F32 {
		return op + ppc.FADDS - ppc.FADD
	}
	return op
}

func (b *Backend) floatArithmetic(v ir.Value, in *ir.Inst) {
	if in.Op != ir.FMA && in.Op != ir.FMulAdd {
		b.Emit(inst(rounding(arithmetic[in.Op-ir.FAdd], in.Type), b.Def(v), b.Reg(in.A), b.Reg(in.B)))
		return
	}
	op, addend := ppc.FMADD, in.C
	if negation := b.Free(addend, ir.FNeg); negation != nil {
		op, addend = ppc.FMSUB, negation.A
	}
	b.Emit(inst(rounding(op, in.Type), b.Def(v), b.Reg(in.A), b.Reg(in.B), b.Reg(addend)))
}

func (b *Backend) convert(v ir.Value, in *ir.Inst) {
	if b.transfer == 0 {
		b.transfer = b.Out.NewSlot(mach.Slot{Size: 8, Align: 8})
	}
	double, x := b.Temp(ir.F64), b.Reg(in.A)
	if in.Op == ir.FPToSI {
		b.Emit(inst(ppc.FCTIWZ, double, x))
		b.Emit(slotAccess(ppc.STFD, double, b.transfer, 0, 0))
		b.Emit(slotAccess(ppc.LWZ, b.Def(v), b.transfer, wordSize, 0))
		return
	}
	// The low word of 2^52 counts in ones, so the number can be put there.
	bias := int64(math.Float64bits(1 << 52))
	if in.Op == ir.SIToFP {
		unsigned := b.word()
		b.Emit(immediate(ppc.XORIS, unsigned, x, 0x8000))
		x, bias = unsigned, bias|1<<31
	}
	b.Emit(slotAccess(ppc.STW, b.Int(ir.I32, bias>>32), b.transfer, 0, 0))
	b.Emit(slotAccess(ppc.STW, x, b.transfer, wordSize, 0))
	b.Emit(slotAccess(ppc.LFD, double, b.transfer, 0, 0))
	b.Emit(inst(ppc.FSUB, b.Def(v), double, b.Int(ir.F64, bias)))
	if in.Type == ir.F32 {
		b.Emit(inst(ppc.FRSP, b.Def(v), b.Def(v)))
	}
}

func (b *Backend) roundingMode(v ir.Value) {
	if b.Model.Options.SoftFloat {
		const toNearest = 1
		b.Emit(inst(ppc.MR, b.Def(v), b.Int(ir.I32, toNearest)))
		return
	}
	// The field's values 0 to 3 are C's 1, 0, 2 and 3, which stand here two bits apiece.
	const modes = 0b11_10_00_01
	slot := b.Out.NewSlot(mach.Slot{Size: 8, Align: 8})
	status, low, field, count, shifted := b.Temp(ir.F64), b.word(), b.word(), b.word(), b.word()
	b.Emit(inst(ppc.MFFS, status))
	b.Emit(slotAccess(ppc.STFD, status, slot, 0, 0))
	b.Emit(slotAccess(ppc.LWZ, low, slot, wordSize, 0))
	b.Emit(inst(ppc.AND, field, low, b.Int(ir.I32, 3)))
	b.Emit(inst(ppc.ADD, count, field, field))
	b.Emit(inst(ppc.SRW, shifted, b.Int(ir.I32, modes), count))
	b.Emit(inst(ppc.AND, b.Def(v), shifted, b.Int(ir.I32, 3)))
}
