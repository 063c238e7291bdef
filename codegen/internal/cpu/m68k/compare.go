package m68k

// This file selects comparisons, and what reads their flags.

import (
	"math/bits"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	mc "github.com/cmodelgen/cmodel/isa/m68k"
)

var conditions = [...]uint8{
	ir.EQ: mc.EQ, ir.NE: mc.NE, ir.SLT: mc.LT, ir.SGE: mc.GE, ir.SGT: mc.GT, ir.SLE: mc.LE,
	ir.ULT: mc.CS, ir.UGE: mc.CC, ir.UGT: mc.HI, ir.ULE: mc.LS,
}

func (b *Backend) branch(condition ir.Value) {
	b.emit(mc.BCC, b.test(condition), mc.Operand{Mode: mc.Branch8, Target: b.Succ(0)})
	b.Jump(b.Succ(1))
}

func (b *Backend) setIf(v ir.Value, in *ir.Inst) {
	all, r := mc.Reg(b.dataTemp()), b.DefIn(v, dataRegs)
	cond := b.compare(in)
	b.glue()
	b.emit(mc.SCC, cond, all)
	b.Emit(constant(r, 1, mc.L))
	b.emit(mc.AND, mc.B, all, mc.Reg(r))
}

// test sets the flags for the next instruction, and returns the condition that says that v is true.
func (b *Backend) test(v ir.Value) (cond uint8) {
	switch in := b.Inst(v); {
	case in.Op == ir.Xor && b.isNumber(in.B, 1) && b.Uses(v) == 1:
		return b.test(in.A) ^ 1
	case in.Op == ir.ICmp && (b.Local(v) || b.Uses(v) == 1 && !b.Invariant(v)),
		in.Op.Is(ir.Overflow) && b.Folds(v, in.Op) != nil:
		cond = b.compare(in)
	default:
		b.emit(mc.CMP, mc.B, mc.Imm(0), mc.Reg(b.RegIn(v, dataRegs)))
		cond = mc.NE
	}
	b.glue()
	return cond
}

func (b *Backend) compare(in *ir.Inst) uint8 {
	if in.Op != ir.ICmp {
		return b.overflow(in)
	}
	cond, x, y := ir.Cond(in.Aux), in.A, in.B
	if b.Inst(x).Op.IsConstant() || b.Folds(x, ir.Load) != nil && b.Inst(y).Op != ir.Const {
		cond, x, y = cond.Swapped(), y, x
	}
	if n, ok := b.number(y); ok {
		if cond, n := isel.TowardsZero(cond, int64(n)); n == 0 {
			return b.compareWithZero(x, cond)
		}
	}
	size := sizeOf(b.Type(x))
	if n, ok := b.number(y); ok && size == mc.L && !cond.IsSigned() && isShort(b.F, x) && isShort(b.F, y) {
		b.emit(mc.CMP, mc.W, mc.Imm(truncate(n, mc.W)), mc.Reg(b.RegIn(x, dataRegs)))
		return conditions[cond]
	}
	from := b.source(y, regsFor(mc.CMP, size))
	b.emit(mc.CMP, size, from, b.compared(x, from.Mode == mc.Immediate))
	return conditions[cond]
}

// compared returns the second operand of a CMP. An address register is compared whole.
func (b *Backend) compared(v ir.Value, withNumber bool) mc.Operand {
	switch load := b.Folds(v, ir.Load); {
	case load != nil && withNumber:
		return b.memory(load.A, 0)
	case b.Type(v) == ir.I32:
		return mc.Reg(b.Reg(v))
	}
	return mc.Reg(b.RegIn(v, dataRegs))
}

func (b *Backend) compareWithZero(x ir.Value, cond ir.Cond) uint8 {
	switch and := b.Folds(x, ir.And); {
	case and != nil && cond.IsEquality() && b.testBit(and):
	case cond.IsEquality() && b.Type(x) == ir.I32 && b.Inst(x).Op == ir.And && isShort(b.F, b.Inst(x).A) && isShort(b.F, b.Inst(x).B):
		b.emit(mc.CMP, mc.W, mc.Imm(0), mc.Reg(b.RegIn(x, dataRegs)))
	default:
		b.emit(mc.CMP, sizeOf(b.Type(x)), mc.Imm(0), b.compared(x, true))
	}
	// These two do not read the overflow flag, so that a sum's own flags will do.
	switch cond {
	case ir.SLT:
		return mc.MI
	case ir.SGE:
		return mc.PL
	}
	return conditions[cond]
}

// testBit tries to set the zero flag for an And without computing it.
func (b *Backend) testBit(and *ir.Inst) bool {
	mask := b.Inst(and.B)
	if mask.Op != ir.Const {
		return false
	}
	bit, load := int32(bits.TrailingZeros64(mask.Uint())), b.Folds(and.A, ir.Load)
	switch single := bits.OnesCount64(mask.Uint()) == 1; {
	case single && load != nil:
		b.emit(mc.BTST, 0, mc.Imm(bit%8), b.memory(load.A, int32(load.Type.Bytes())-1-bit/8))
	case single:
		b.emit(mc.BTST, 0, mc.Imm(bit), mc.Reg(b.RegIn(and.A, dataRegs)))
	case mask.Uint() == ir.Mask(8), mask.Uint() == ir.Mask(16):
		t := ir.Int(bits.Len64(mask.Uint()))
		low, ok := b.lowMemory(and.A, t)
		if !ok {
			low = mc.Reg(b.RegIn(and.A, dataRegs))
		}
		b.emit(mc.CMP, sizeOf(t), mc.Imm(0), low)
	default:
		return false
	}
	return true
}

func (b *Backend) overflow(in *ir.Inst) uint8 {
	op, size := mc.CMP, sizeOf(b.Type(in.A))
	if in.Op == ir.SAddOverflow || in.Op == ir.UAddOverflow {
		op = mc.ADD
	}
	to := b.start(b.dataTemp(), in.A)
	b.emit(op, size, b.source(in.B, dataRegs), to)
	if in.Op == ir.SAddOverflow || in.Op == ir.SSubOverflow {
		return mc.VS
	}
	return mc.CS
}
