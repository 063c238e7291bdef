package aarch64

// This file selects arithmetic on vectors.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
)

// arrangement returns the size of the instructions that compute the vector type t.
func arrangement(t ir.Type) uint8 { return inBytes(t) | accessSize(t.Elem()) }

// inBytes is arrangement, for the instructions to which lanes make no difference.
func inBytes(t ir.Type) uint8 {
	if t.Bits() == 64 {
		return a64.V8B
	}
	return a64.V16B
}

// lanewise lists the operations that are one instruction on the same operands.
var lanewise = [ir.NumOps]isa.Op{
	ir.Add: a64.VADD, ir.Sub: a64.VSUB, ir.Mul: a64.VMUL, ir.And: a64.VAND, ir.Or: a64.VORR, ir.Xor: a64.VEOR,
	ir.SMin: a64.SMIN, ir.SMax: a64.SMAX, ir.UMin: a64.UMIN, ir.UMax: a64.UMAX, ir.Abs: a64.VABS, ir.PopCount: a64.CNT,
	ir.SAddSat: a64.SQADD, ir.UAddSat: a64.UQADD, ir.SSubSat: a64.SQSUB, ir.USubSat: a64.UQSUB,
	ir.FAdd: a64.VFADD, ir.FSub: a64.VFSUB, ir.FMul: a64.VFMUL, ir.FDiv: a64.VFDIV, ir.FMinNum: a64.VFMINNM, ir.FMaxNum: a64.VFMAXNM,
	ir.FNeg: a64.VFNEG, ir.FAbs: a64.VFABS, ir.Sqrt: a64.VFSQRT,
	ir.SIToFP: a64.VSCVTF, ir.UIToFP: a64.VUCVTF, ir.FPToSI: a64.VFCVTZS, ir.FPToUI: a64.VFCVTZU,
}

var (
	resizes    = [ir.NumOps]isa.Op{ir.SExt: a64.SXTL, ir.ZExt: a64.UXTL, ir.Trunc: a64.XTN, ir.FPExt: a64.FCVTL, ir.FPTrunc: a64.FCVTN}
	reductions = [ir.NumOps]isa.Op{ir.Add: a64.ADDV, ir.SMin: a64.SMINV, ir.SMax: a64.SMAXV, ir.UMin: a64.UMINV, ir.UMax: a64.UMAXV}
)

// worksOnLanes reports whether in computes with vectors, rather than only moving them whole.
func worksOnLanes(f *ir.Func, in *ir.Inst) bool {
	switch in.Op {
	case ir.Reduce, ir.ExtractLane:
		return true
	case ir.Load, ir.Bitcast:
		return false
	}
	return in.Type.IsVector() && (in.Op != ir.Select || f.Insts[in.A].Type != ir.I1)
}

func nativeOnLanes(f *ir.Func, in *ir.Inst) bool {
	t := in.Type
	if in.Op == ir.Shuffle {
		return t.Lanes() > 1 && f.Insts[f.Args(in)[0]].Type.Lanes() > 1
	}
	from := f.Insts[in.A].Type
	if from.Lanes() < 2 || from.Elem() == ir.F16 || t.Elem() == ir.F16 {
		return false
	}
	switch in.Op {
	case ir.Reduce:
		return in.B == 0 && reductions[in.Aux] != 0 && (from.Lanes() > 2 || ir.Op(in.Aux) == ir.Add)
	case ir.Mul, ir.SMin, ir.SMax, ir.UMin, ir.UMax:
		return t.Elem() != ir.I64
	case ir.SMulWide, ir.UMulWide:
		return t.Bits() == 128
	case ir.PopCount:
		return t.Elem() == ir.I8
	case ir.Shl, ir.LShr, ir.AShr, ir.ICmp, ir.FCmp, ir.Select, ir.FMA, ir.FMulAdd:
		return true
	}
	return resizes[in.Op] != 0 || lanewise[in.Op] != 0 && t.Bits() == from.Bits()
}

func (b *Backend) selectLanes(v ir.Value, in *ir.Inst) {
	switch t := in.Type; in.Op {
	case ir.BuildVector:
		b.buildVector(v, t, b.F.Args(in))
	case ir.ExtractLane:
		b.extractLane(b.Def(v), t, b.vector(in.A), b.Inst(in.B).Int())
	case ir.InsertLane:
		b.MoveTo(b.Def(v), in.A)
		b.insertLane(b.Def(v), b.Inst(in.C).Int(), in.B)
	case ir.Shuffle:
		b.shuffle(v, in)
	case ir.Reduce:
		b.reduce(v, in)
	case ir.Shl, ir.LShr, ir.AShr:
		b.shiftLanes(v, in)
	case ir.ICmp:
		b.compareIntLanes(b.Def(v), in)
	case ir.FCmp:
		b.compareFloatLanes(b.Def(v), ir.FloatCond(in.Aux), in)
	case ir.Select:
		b.MoveTo(b.Def(v), in.A)
		b.Emit(inst(a64.VBSL, inBytes(t), b.Def(v), b.vector(in.B), b.vector(in.C)))
	case ir.FMA, ir.FMulAdd:
		op, x := a64.FMLA, in.A
		if negation := b.Free(x, ir.FNeg); negation != nil {
			op, x = a64.FMLS, negation.A
		}
		b.MoveTo(b.Def(v), in.C)
		b.Emit(inst(op, arrangement(t), b.Def(v), b.vector(x), b.vector(in.B)))
	case ir.SMulWide, ir.UMulWide:
		b.multiplyWide(a64.SMULL, b.Def(v), in)
	case ir.SExt, ir.ZExt, ir.Trunc, ir.FPExt, ir.FPTrunc:
		b.resizeLanes(v, in)
	default:
		b.computeLanes(v, in)
	}
}

func (b *Backend) computeLanes(v ir.Value, in *ir.Inst) {
	op, size, x, y := lanewise[in.Op], arrangement(in.Type), in.A, in.B
	if in.Op.Is(ir.Logic) {
		size = inBytes(in.Type)
	}
	switch {
	case op == 0:
		b.Refuse(in)
		return
	case (in.Op == ir.Add || in.Op == ir.Sub) && b.sumLanes(v, in),
		(in.Op == ir.FAdd || in.Op == ir.FSub) && b.fuseLanes(v, in):
		return
	case in.Op == ir.Xor && b.isSplat(y, -1):
		op, y = a64.VNOT, 0
	case in.Op == ir.Sub && b.isSplat(x, 0):
		op, x, y = a64.VNEG, y, 0
	}
	code := inst(op, size, b.Def(v), b.vector(x))
	if y != 0 {
		code.R[2] = b.vector(y)
	}
	b.Emit(code)
}

func (b *Backend) resizeLanes(v ir.Value, in *ir.Inst) {
	if in.Op == ir.SExt || in.Op == ir.ZExt {
		b.emitWidening(a64.SXTL, in.Type, []isa.Reg{b.Def(v)}, b.narrowOf(in.A, in.Op == ir.ZExt))
		return
	}
	code, x := converting(resizes[in.Op], arrangement(in.Type), arrangement(b.Type(in.A)), b.Def(v), 0), in.A
	shift := b.Inst(x)
	if in.Op == ir.Trunc && (shift.Op == ir.LShr || shift.Op == ir.AShr) && b.Free(x, shift.Op) != nil {
		if n, ok := b.F.IntValue(b.Splatted(shift.B)); ok && n > 0 && n <= int64(in.Type.Elem().Bits()) {
			code.Op, code.Imm, x = a64.SHRN, n, shift.A
		}
	}
	code.R[1] = b.vector(x)
	b.Emit(code)
}

func (b *Backend) shiftLanes(v ir.Value, in *ir.Inst) {
	size, x := arrangement(in.Type), b.vector(in.A)
	if n, ok := b.F.IntValue(b.Splatted(in.B)); ok && n > 0 && n < int64(in.Type.Elem().Bits()) {
		b.Emit(immediate([...]isa.Op{a64.VSHL, a64.USHR, a64.SSHR}[in.Op-ir.Shl], size, b.Def(v), x, n))
		return
	}
	count := b.vector(in.B)
	if in.Op != ir.Shl {
		count = b.intoTemp(in.Type, inst(a64.VNEG, size, 0, count))
	}
	b.Emit(inst([...]isa.Op{a64.USHL, a64.USHL, a64.SSHL}[in.Op-ir.Shl], size, b.Def(v), x, count))
}

// intoTemp emits code with a new register for a t as its result, and returns that.
func (b *Backend) intoTemp(t ir.Type, code isa.Inst) isa.Reg {
	code.R[0] = b.Temp(t)
	b.Emit(code)
	return code.R[0]
}

var laneComparisons = [ir.ULE + 1]isa.Op{ir.EQ: a64.CMEQ, ir.SGT: a64.CMGT, ir.SGE: a64.CMGE, ir.UGT: a64.CMHI, ir.UGE: a64.CMHS}

func (b *Backend) compareIntLanes(dst isa.Reg, in *ir.Inst) {
	cond, size, x, y := ir.Cond(in.Aux), arrangement(in.Type), b.vector(in.A), b.vector(in.B)
	switch {
	case cond == ir.NE:
		b.Emit(inst(a64.VNOT, inBytes(in.Type), dst, b.intoTemp(in.Type, inst(a64.CMEQ, size, 0, x, y))))
	case laneComparisons[cond] == 0:
		b.Emit(inst(laneComparisons[cond.Swapped()], size, dst, y, x))
	default:
		b.Emit(inst(laneComparisons[cond], size, dst, x, y))
	}
}

var floatLaneComparisons = [ir.Ordered]isa.Op{ir.Equal: a64.FCMEQ, ir.Greater: a64.FCMGT, ir.Greater | ir.Equal: a64.FCMGE}

func (b *Backend) compareFloatLanes(dst isa.Reg, cond ir.FloatCond, in *ir.Inst) {
	part := func(cond ir.FloatCond) isa.Reg {
		r := b.Temp(in.Type)
		b.compareFloatLanes(r, cond, in)
		return r
	}
	switch size := arrangement(in.Type); {
	case cond == 0:
		b.Emit(inst(a64.MOVI64, a64.V2D, dst))
	case cond&ir.Unordered != 0:
		b.Emit(inst(a64.VNOT, inBytes(in.Type), dst, part(cond.Not())))
	case cond&ir.Less == 0:
		b.Emit(inst(floatLaneComparisons[cond], size, dst, b.vector(in.A), b.vector(in.B)))
	case cond&ir.Greater == 0:
		b.Emit(inst(floatLaneComparisons[cond.Swapped()], size, dst, b.vector(in.B), b.vector(in.A)))
	default:
		b.Emit(inst(a64.VORR, inBytes(in.Type), dst, part(ir.Less), part(cond&^ir.Less)))
	}
}

func (b *Backend) reduce(v ir.Value, in *ir.Inst) {
	from, x := b.Type(in.A), b.vector(in.A)
	code := inst(reductions[in.Aux], arrangement(from), 0, x)
	if from.Lanes() == 2 {
		code.Op, code.R[2] = a64.ADDP, x
	}
	b.extractLane(b.Def(v), in.Type, b.intoTemp(ir.F64, code), 0)
}
