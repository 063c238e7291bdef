package x86

// This file selects arithmetic on vectors. One of 64 bits is the lower half of a
// register, with garbage above it.

import (
	"math"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/x86"
)

var anyVector = ir.Vector(ir.I8, 16)

// byLane has an operation on lanes of each x86.Size, or zero.
type byLane [4]isa.Op

func (ops byLane) of(t ir.Type) isa.Op { return ops[exactSize(t.Elem())] }

// lanewise lists the operations that are one instruction on the same operands,
// and laterLanewise those that came with SSE4.1.
var lanewise, laterLanewise = [ir.NumOps]byLane{
	ir.Add: {x86.PADDB, x86.PADDW, x86.PADDD, x86.PADDQ}, ir.Sub: {x86.PSUBB, x86.PSUBW, x86.PSUBD, x86.PSUBQ},
	ir.And: {x86.PAND, x86.PAND, x86.PAND, x86.PAND}, ir.Or: {x86.POR, x86.POR, x86.POR, x86.POR},
	ir.Xor: {x86.PXOR, x86.PXOR, x86.PXOR, x86.PXOR}, ir.Mul: {x86.Word: x86.PMULLW},
	ir.SMin: {x86.Word: x86.PMINSW}, ir.SMax: {x86.Word: x86.PMAXSW}, ir.UMin: {x86.PMINUB}, ir.UMax: {x86.PMAXUB},
	ir.SAddSat: {x86.PADDSB, x86.PADDSW}, ir.UAddSat: {x86.PADDUSB, x86.PADDUSW},
	ir.SSubSat: {x86.PSUBSB, x86.PSUBSW}, ir.USubSat: {x86.PSUBUSB, x86.PSUBUSW},
}, [ir.NumOps]byLane{
	ir.Mul: {x86.Long: x86.PMULLD}, ir.SMin: {x86.PMINSB, 0, x86.PMINSD}, ir.SMax: {x86.PMAXSB, 0, x86.PMAXSD},
	ir.UMin: {0, x86.PMINUW, x86.PMINUD}, ir.UMax: {0, x86.PMAXUW, x86.PMAXUD},
}

var (
	laneShifts = [ir.NumOps]byLane{
		ir.Shl: {0, x86.PSLLW, x86.PSLLD, x86.PSLLQ}, ir.LShr: {0, x86.PSRLW, x86.PSRLD, x86.PSRLQ},
		ir.AShr: {0, x86.PSRAW, x86.PSRAD},
	}
	equalLanes   = byLane{x86.PCMPEQB, x86.PCMPEQW, x86.PCMPEQD, x86.PCMPEQQ}
	greaterLanes = byLane{x86.PCMPGTB, x86.PCMPGTW, x86.PCMPGTD, x86.PCMPGTQ}
	unpackLow    = byLane{x86.PUNPCKLBW, x86.PUNPCKLWD, x86.PUNPCKLDQ, x86.PUNPCKLQDQ}
	unpackHigh   = byLane{x86.PUNPCKHBW, x86.PUNPCKHWD, x86.PUNPCKHDQ, x86.PUNPCKHQDQ}
)

// oneInstruction returns what computes op on the integer lanes of t, or zero.
func oneInstruction(f *ir.Func, op ir.Op, t ir.Type) isa.Op {
	if later := laterLanewise[op].of(t); later != 0 && f.Attrs&ir.HasSSE41 != 0 {
		return later
	}
	return lanewise[op].of(t)
}

// worksOnLanes reports whether in may compute with vectors, rather than only move them whole.
func worksOnLanes(in *ir.Inst) bool {
	switch in.Op {
	case ir.Reduce, ir.ExtractLane:
		return true
	case ir.Load, ir.Bitcast, ir.Builtin, ir.BuiltinEffect:
		return false
	}
	return in.Type.IsVector()
}

func nativeOnLanes(f *ir.Func, in *ir.Inst) bool {
	t := in.Type
	if in.Op == ir.Shuffle {
		return canShuffle(f, in)
	}
	from := f.Insts[in.A].Type
	if from.Lanes() < 2 || from.Elem() == ir.F16 || t.Elem() == ir.F16 {
		return false
	}
	switch in.Op {
	case ir.Reduce, ir.ExtractLane:
		return false
	case ir.Shl, ir.LShr, ir.AShr, ir.ICmp, ir.FCmp, ir.Select, ir.Abs, ir.ZExt, ir.SExt, ir.Trunc, ir.FPExt,
		ir.FPTrunc, ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FMulAdd, ir.FNeg, ir.FAbs, ir.CopySign, ir.Sqrt:
		return true
	case ir.Floor, ir.Ceil, ir.FTrunc, ir.RoundEven, ir.Rint, ir.NearbyInt:
		return f.Attrs&ir.HasSSE41 != 0
	case ir.SIToFP:
		return from.Elem() == ir.I32
	case ir.FPToSI:
		return t.Elem() == ir.I32
	case ir.Mul:
		return t.Elem() != ir.I8
	case ir.SMulWide, ir.UMulWide:
		return t == ir.Vector(ir.I32, 4)
	case ir.SMin, ir.SMax, ir.UMin, ir.UMax:
		return true
	}
	return oneInstruction(f, in.Op, t) != 0
}

func (b *Backend) selectLanes(v ir.Value, in *ir.Inst) {
	switch t := in.Type; in.Op {
	case ir.ExtractLane:
		b.extractLane(v, in)
	case ir.Select:
		b.chooseFloat(v, in)
	case ir.FAdd, ir.FSub, ir.FMul, ir.FDiv:
		b.floatBinary(b.Def(v), in.Op, in.A, in.B)
	case ir.FMulAdd:
		b.floatBinary(b.Def(v), ir.FMul, in.A, in.B)
		b.op(floatOps[ir.FAdd].of(t), 0, b.sseSource(in.C), b.def(v))
	case ir.FNeg, ir.FAbs, ir.CopySign:
		b.changeSign(v, in)
	case ir.Sqrt, ir.Floor, ir.Ceil, ir.FTrunc, ir.RoundEven, ir.Rint, ir.NearbyInt:
		b.floatUnary(v, in)
	default:
		r := b.computeLanes(in)
		if b.Out.VReg(r).Class > b.Class(t) {
			// As an alias it would claim more than its stack slot may hold.
			r = b.vectorCopy(r)
		}
		b.Alias(v, r)
	}
}

// computeLanes returns a register that holds the value of in.
func (b *Backend) computeLanes(in *ir.Inst) isa.Reg {
	switch t := in.Type; in.Op {
	case ir.BuildVector:
		return b.buildVector(t, b.F.Args(in))
	case ir.InsertLane:
		return b.insertLane(b.vector(in.A), b.Inst(in.C).Int(), in.B)
	case ir.Shuffle:
		args := b.F.Args(in)
		picks := shufflePicks(b.F, in)
		return b.shuffle(picks, args[0], args[1])
	case ir.Shl, ir.LShr, ir.AShr:
		return b.shiftLanes(in)
	case ir.ICmp:
		return b.intMask(ir.Cond(in.Aux), t.Elem(), b.vector(in.A), b.vector(in.B))
	case ir.FCmp:
		return b.floatMask(ir.FloatCond(in.Aux), in.A, in.B)
	case ir.Abs:
		x := b.vector(in.A)
		signs := b.greater(t.Elem(), b.splatConstant(ir.I8, 0), x)
		return b.lanes(lanewise[ir.Sub].of(t), b.lanes(x86.PXOR, x, signs), signs)
	case ir.ZExt, ir.SExt, ir.Trunc, ir.FPExt, ir.FPTrunc, ir.SIToFP, ir.FPToSI:
		return b.convertLanes(in)
	case ir.SMulWide, ir.UMulWide:
		return b.multiplyWords(in)
	}
	op, x, y := oneInstruction(b.F, in.Op, in.Type), in.A, in.B
	switch {
	case op == 0 && in.Op == ir.Mul && in.Type.Elem() == ir.I64:
		return b.multiplyQuads(x, y)
	case op == 0 && in.Op == ir.Mul:
		return b.multiplyLongs(x, y)
	case op == 0:
		first, second := b.vector(x), b.vector(y)
		return b.blend(in.Type, b.intMask(winners[in.Op], in.Type.Elem(), first, second), first, second)
	}
	if in.Op.IsCommutative() {
		x, y = b.commute(x, y)
	}
	right, r := b.sseSource(y), b.vectorCopy(b.vector(x))
	b.op(op, 0, right, x86.Reg(r))
	return r
}

// winners has the comparison by which the first operand is the result.
var winners = [ir.NumOps]ir.Cond{ir.SMin: ir.SLT, ir.SMax: ir.SGT, ir.UMin: ir.ULT, ir.UMax: ir.UGT}

var signGatherers = byLane{x86.PMOVMSKB, 0, x86.MOVMSKPS, x86.MOVMSKPD}

func (b *Backend) signBits(v, mask ir.Value) {
	if test := b.Folds(mask, ir.ICmp); test != nil && ir.Cond(test.Aux) == ir.SLT && b.IsInt(b.Splatted(test.B), 0) {
		mask = test.A
	}
	b.op(signGatherers.of(b.Type(mask)), 0, x86.Reg(b.vector(mask)), b.def(v))
}

// vectorCopy returns a new register that holds what r does, and that may be written.
func (b *Backend) vectorCopy(r isa.Reg) isa.Reg {
	copied := b.Temp(anyVector)
	b.Copy(copied, r, anyVector)
	return copied
}

// lanes returns a new register that holds x op y.
func (b *Backend) lanes(op isa.Op, x, y isa.Reg) isa.Reg {
	r := b.vectorCopy(x)
	b.op(op, 0, x86.Reg(y), x86.Reg(r))
	return r
}

// shifted returns a new register that holds x op count.
func (b *Backend) shifted(op isa.Op, x isa.Reg, count int64) isa.Reg {
	r := b.vectorCopy(x)
	b.op(op, 0, x86.Imm(count), x86.Reg(r))
	return r
}

// derived returns a new register, which op writes without reading it.
func (b *Backend) derived(op isa.Op, size x86.Size, operands ...x86.Operand) isa.Reg {
	r := b.Temp(anyVector)
	b.op(op, size, append(operands, x86.Reg(r))...)
	return r
}

// fourLanes returns the immediate that picks the given lanes.
func fourLanes(a, b, c, d int8) int64 {
	return int64(a&3) | int64(b&3)<<2 | int64(c&3)<<4 | int64(d&3)<<6
}

// longs returns a new register with the given 32-bit lanes of x.
func (b *Backend) longs(x isa.Reg, first, second, third, fourth int8) isa.Reg {
	return b.derived(x86.PSHUFD, 0, x86.Imm(fourLanes(first, second, third, fourth)), x86.Reg(x))
}

func (b *Backend) intMask(cond ir.Cond, lane ir.Type, x, y isa.Reg) isa.Reg {
	switch cond {
	case ir.EQ:
		if lane != ir.I64 || b.has(ir.HasSSE41) {
			return b.lanes(equalLanes.of(lane), x, y)
		}
		halves := b.lanes(x86.PCMPEQD, x, y)
		return b.lanes(x86.PAND, b.longs(halves, 1, 0, 3, 2), halves)
	case ir.SGT:
		return b.greater(lane, x, y)
	case ir.UGT:
		sign := b.splatConstant(lane, 1<<(lane.Bits()-1))
		return b.greater(lane, b.lanes(x86.PXOR, x, sign), b.lanes(x86.PXOR, y, sign))
	case ir.SLT, ir.ULT:
		return b.intMask(cond.Swapped(), lane, y, x)
	}
	return b.lanes(x86.PXOR, b.intMask(cond.Not(), lane, x, y), b.splatConstant(ir.I8, math.MaxUint8))
}

func (b *Backend) greater(lane ir.Type, x, y isa.Reg) isa.Reg {
	if lane != ir.I64 || b.has(ir.HasSSE42) {
		return b.lanes(greaterLanes.of(lane), x, y)
	}
	// Where the upper halves are equal, that of y - x is all ones if the lower ones borrow.
	borrows := b.lanes(x86.PAND, b.lanes(x86.PSUBQ, y, x), b.lanes(x86.PCMPEQD, x, y))
	return b.longs(b.lanes(x86.POR, borrows, b.lanes(x86.PCMPGTD, x, y)), 1, 1, 3, 3)
}

func (b *Backend) shiftLanes(in *ir.Inst) isa.Reg {
	lane, x, count := in.Type.Elem(), b.vector(in.A), b.Splatted(in.B)
	op := laneShifts[in.Op].of(lane)
	if n, isConst := b.F.IntValue(count); isConst {
		return b.shiftLanesBy(in.Op, lane, x, n&int64(lane.Bits()-1))
	}
	if count != 0 && op != 0 {
		low := x86.Reg(b.Temp(ir.I32))
		b.op(x86.MOVZXB, x86.Long, b.reg(count), low)
		return b.lanes(op, x, b.derived(x86.MOVD, x86.Long, low))
	}
	// Each lane has a count of its own.
	const counts = 16
	b.op(x86.MOVAPS, 0, x86.Reg(x), b.spareSlot(0))
	b.op(x86.MOVAPS, 0, x86.Reg(b.vector(in.B)), b.spareSlot(counts))
	for at := int64(0); at < int64(in.Type.Bytes()); at += int64(lane.Bytes()) {
		b.op(x86.MOVZXB, x86.Long, b.spareSlot(counts+at), x86.Reg(x86.RCX))
		b.op(inPlace[in.Op], exactSize(lane), x86.Reg(x86.RCX), b.spareSlot(at))
	}
	return b.derived(x86.MOVAPS, 0, b.spareSlot(0))
}

func (b *Backend) shiftLanesBy(op ir.Op, lane ir.Type, x isa.Reg, count int64) isa.Reg {
	if op == ir.Shl && count == 1 {
		return b.lanes(lanewise[ir.Add].of(lane), x, x)
	}
	if direct := laneShifts[op].of(lane); direct != 0 {
		return b.shifted(direct, x, count)
	}
	if op == ir.AShr {
		sign := b.splatConstant(lane, 1<<(lane.Bits()-1)>>count)
		flipped := b.lanes(x86.PXOR, b.shiftLanesBy(ir.LShr, lane, x, count), sign)
		return b.lanes(lanewise[ir.Sub].of(lane), flipped, sign)
	}
	kept := pick[uint64](op == ir.Shl, math.MaxUint8<<count, math.MaxUint8>>count)
	return b.lanes(x86.PAND, b.shifted(laneShifts[op][x86.Word], x, count), b.splatConstant(lane, kept))
}

var (
	zeroWidenings = byLane{x86.PMOVZXBW, x86.PMOVZXWD, x86.PMOVZXDQ}
	signWidenings = byLane{x86.PMOVSXBW, x86.PMOVSXWD, x86.PMOVSXDQ}
)

// upperHalfOf returns the vector whose upper half is v, or zero.
func (b *Backend) upperHalfOf(v ir.Value) ir.Value {
	in := b.Free(v, ir.Shuffle)
	if in == nil || !shufflePicks(b.F, in).follow(func(i int8) int8 { return 8 + i }) {
		return 0
	}
	return b.F.Args(in)[0]
}

func (b *Backend) convertLanes(in *ir.Inst) isa.Reg {
	from := b.Type(in.A)
	if in.Op == ir.Trunc {
		size := in.Type.Elem().Bytes()
		return b.shuffle(picksOf(size, in.Type.Lanes(), func(i int) int { return 2 * i }), in.A, in.A)
	}
	source, unpack := in.A, unpackLow
	if whole := b.upperHalfOf(source); whole != 0 && (in.Op == ir.ZExt || in.Op == ir.SExt) {
		source, unpack = whole, unpackHigh
	}
	x, double := b.vector(source), from.Elem() == ir.F64 || in.Type.Elem() == ir.F64
	var op isa.Op
	switch {
	case in.Op == ir.FPExt, in.Op == ir.FPTrunc:
		op = pick(in.Op == ir.FPExt, x86.CVTPS2PD, x86.CVTPD2PS)
	case in.Op == ir.SIToFP:
		op = pick(double, x86.CVTDQ2PD, x86.CVTDQ2PS)
	case in.Op == ir.FPToSI:
		op = pick(double, x86.CVTTPD2DQ, x86.CVTTPS2DQ)
	case b.has(ir.HasSSE41) && source == in.A:
		op = pick(in.Op == ir.ZExt, zeroWidenings, signWidenings).of(from)
	case in.Op == ir.ZExt:
		return b.lanes(unpack.of(from), x, b.splatConstant(ir.I8, 0))
	default:
		return b.lanes(unpack.of(from), x, b.greater(from.Elem(), b.splatConstant(ir.I8, 0), x))
	}
	return b.derived(op, 0, x86.Reg(x))
}
