package x86

import (
	"math/bits"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/x86"
)

// Class returns the kind of register that holds t.
func (b *Backend) Class(t ir.Type) mach.Class {
	switch {
	case t == ir.I64:
		return general
	case t.IsInt():
		return narrow
	case t == ir.F80:
		return extended
	case t.Bits() > 64:
		return vector
	}
	return float
}

// exactSize returns the size of the integer t.
func exactSize(t ir.Type) x86.Size { return x86.Size(bits.TrailingZeros(uint(t.Bytes()))) }

// sizeOf returns the size of the instructions that compute t, and leave garbage above it.
func sizeOf(t ir.Type) x86.Size { return max(exactSize(t), x86.Long) }

// Select emits the code for in, which gives v.
func (b *Backend) Select(v ir.Value, in *ir.Inst) {
	switch {
	case worksOnLanes(in) && (in.Op != ir.Select || b.Type(in.A) != ir.I1):
		b.selectLanes(v, in)
		return
	case in.Type == ir.F80 && in.Op != ir.Bitcast:
		b.computeExtended(in, 0)
		b.op(x86.FSTPT, 0, b.def(v))
		return
	}
	switch in.Op {
	case ir.Load:
		b.load(v, in.Type, in.A)
	case ir.Store:
		b.store(in)
	case ir.Add:
		b.add(v, in)
	case ir.Sub:
		b.subtract(v, in)
	case ir.Mul:
		b.multiply(v, in)
	case ir.SDiv, ir.UDiv, ir.SRem, ir.URem:
		b.divide(v, in)
	case ir.And, ir.Or, ir.Xor:
		b.logic(v, in)
	case ir.Shl, ir.LShr, ir.AShr:
		b.shift(v, in)
	case ir.Trunc:
		b.truncate(v, in)
	case ir.AnyExt:
		b.Alias(v, b.Reg(in.A))
	case ir.ZExt:
		b.zeroExtend(v, in)
	case ir.SExt:
		b.signExtend(v, in)
	case ir.ICmp, ir.FCmp, ir.SAddOverflow, ir.SSubOverflow, ir.SMulOverflow, ir.UMulOverflow:
		b.setTruth(b.Def(v), b.compare(in), needsParity(in))
	case ir.Select:
		b.choose(v, in)
	case ir.Branch:
		b.branch(in.A)
	case ir.Call:
		b.call(in)
	case ir.Return:
		b.leave(in)
	default:
		b.selectRare(v, in)
	}
}

func (b *Backend) selectRare(v ir.Value, in *ir.Inst) {
	switch in.Op {
	case ir.SMulHigh, ir.UMulHigh:
		b.multiplyHigh(v, in)
	case ir.Builtin, ir.BuiltinEffect:
		b.builtin(v, in)
	case ir.SignBits:
		b.signBits(v, in.A)
	case ir.FunnelLeft, ir.FunnelRight:
		b.funnel(v, in)
	case ir.Abs, ir.ByteSwap, ir.PopCount:
		b.bitOperation(v, in)
	case ir.LeadingZeros, ir.TrailingZeros:
		b.countZeros(v, in)
	case ir.AddPair, ir.SubPair:
		b.pair(in)
	case ir.FAdd, ir.FSub, ir.FMul, ir.FDiv:
		b.floatBinary(b.Def(v), in.Op, in.A, in.B)
	case ir.FNeg, ir.FAbs, ir.CopySign:
		b.changeSign(v, in)
	case ir.Sqrt, ir.Floor, ir.Ceil, ir.FTrunc, ir.RoundEven, ir.Rint, ir.NearbyInt:
		b.floatUnary(v, in)
	case ir.FPTrunc, ir.FPExt, ir.SIToFP, ir.FPToSI:
		b.convert(v, in)
	case ir.Bitcast:
		b.bitcast(v, in)
	case ir.AtomicRMW, ir.CmpXchg, ir.Fence:
		b.atomic(v, in)
	case ir.Alloca, ir.StackSave, ir.StackRestore, ir.FrameAddress, ir.ReturnAddress:
		b.stack(v, in)
	case ir.TableJump:
		b.Emit(isa.Inst{Op: isa.Dispatch, R: [4]isa.Reg{b.Reg(in.C), b.Temp(ir.I64), b.Temp(ir.I64)},
			Target: b.Table(in)})
	case ir.IndirectJump:
		to := b.loaded(in.A, wordBytes)
		if to.Kind == x86.Memory && to.Reg == x86.RIP {
			// A far access may borrow live registers, which a jump could not give back.
			place := to
			to = x86.Reg(b.Temp(ir.I64))
			b.op(x86.MOV, x86.Quad, place, to)
		}
		b.op(x86.JMP, 0, to)
	case ir.VAStart:
		b.startArguments(in.A)
	case ir.InlineAsm:
		b.inlineAsm(in)
	case ir.ThreadAddr:
		b.threadAddress(v, in.Target())
	case ir.ThreadPointer:
		b.op(x86.MOV, x86.Quad, x86.Operand{Kind: x86.Memory, Segment: x86.FS}, b.def(v))
	case ir.StackGuard:
		b.stackGuard(v)
	case ir.RoundingMode:
		b.roundingMode(v)
	case ir.Prefetch:
		b.op(x86.PREFETCHT0, 0, b.memory(in.A))
	case ir.Trap:
		b.op([...]isa.Op{x86.UD2, x86.INT3}[in.Aux], 0)
	default:
		b.Refuse(in)
	}
}

// op emits an instruction.
func (b *Backend) op(op isa.Op, size x86.Size, operands ...x86.Operand) {
	b.Emit(x86.New(op, size, operands...))
}

// implicitly says which registers the last instruction leaves unsaid.
func (b *Backend) implicitly(uses, defs isa.RegSet) {
	b.Last().Effects = b.Out.AddEffects(isa.Effects{Uses: uses, Defs: defs})
}

func (b *Backend) reg(v ir.Value) x86.Operand { return x86.Reg(b.Reg(v)) }
func (b *Backend) def(v ir.Value) x86.Operand { return x86.Reg(b.Def(v)) }

// copyOf returns a new register that holds v, and that may be written.
func (b *Backend) copyOf(v ir.Value) isa.Reg {
	r := b.Temp(b.Type(v))
	b.MoveTo(r, v)
	return r
}

// update emits dst = x op y.
func (b *Backend) update(op isa.Op, size x86.Size, dst isa.Reg, x ir.Value, y x86.Operand) {
	b.MoveTo(dst, x)
	b.op(op, size, y, x86.Reg(dst))
}

// commute orders the operands of a commutative operation: the first is to be
// overwritten, and the second may be an immediate or lie in memory.
func (b *Backend) commute(x, y ir.Value) (ir.Value, ir.Value) {
	if b.rightness(x) > b.rightness(y) {
		return y, x
	}
	return x, y
}

// rightness grows with what an operand gains by not being overwritten.
func (b *Backend) rightness(v ir.Value) int {
	switch in := b.Inst(v); {
	case in.Op == ir.Const && (!in.Type.IsInt() || isInt32(in.Int())):
		return 4
	case in.Op == ir.Const && b.InLoop():
		// It can stay in a register.
		return 4
	case b.Folds(v, ir.Load) != nil && (!in.Type.IsVector() || b.foldedLoad(v, 16) != nil):
		return 3
	case !b.Dies(v), in.Op.IsConstant():
		return 2
	case b.continuesPhi(v):
		// The result may well come round to it.
		return 0
	}
	return 1
}

// continuesPhi reports whether v is a phi, or has been made of one by the operation being selected.
func (b *Backend) continuesPhi(v ir.Value) bool {
	const maxSteps = 4
	for range maxSteps {
		in := b.Inst(v)
		if in.Op != b.Root().Op || !in.Op.IsCommutative() {
			return in.Op == ir.Phi
		}
		if v = in.A; b.Inst(in.B).Op == ir.Phi || b.Inst(in.B).Op == in.Op && b.Inst(in.A).Op != ir.Phi {
			v = in.B
		}
	}
	return false
}

// spareSlot returns room for two vectors, which lasts while one instruction is selected.
func (b *Backend) spareSlot(offset int64) x86.Operand {
	if b.spare == 0 {
		b.spare = b.Out.NewSlot(mach.Slot{Size: 32, Align: 16})
	}
	return inSlot(b.spare, offset)
}

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
