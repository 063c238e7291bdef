package x86

// This file selects arithmetic on integers.

import (
	"math"
	"math/bits"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/x86"
)

func (b *Backend) add(v ir.Value, in *ir.Inst) {
	size := sizeOf(in.Type)
	x, y := b.commute(in.A, in.B)
	var a address
	if b.foldedLoad(y, 1<<size) == nil && b.addSum(&a, in, maxTerms-1) && b.repaysLea(&a, x, y) {
		b.op(x86.LEA, size, b.operandFor(&a), b.def(v))
		return
	}
	switch n, isConst := b.F.IntValue(y); {
	case isConst && (n == 1 || n == -1):
		b.MoveTo(b.Def(v), x)
		b.op(pick(n == 1, x86.INC, x86.DEC), size, b.def(v))
	case isConst && (n == -math.MinInt8 || n == -math.MinInt32):
		b.update(x86.SUB, size, b.Def(v), x, x86.Imm(-n))
	default:
		b.update(x86.ADD, size, b.Def(v), x, b.source(y, size))
	}
}

// repaysLea reports whether the address a is better than adding y to x: it does
// more, or saves a copy.
func (b *Backend) repaysLea(a *address, x, y ir.Value) bool {
	isOperand := func(v ir.Value) bool { return v == 0 || v == x || v == y }
	switch {
	case a.target != 0:
		return a.index != 0
	case a.base == 0 && a.index == 0:
		return false
	}
	return a.scale != 0 || a.factor != 0 || !isOperand(a.base) || !isOperand(a.index) || !b.Dies(x)
}

func (b *Backend) subtract(v ir.Value, in *ir.Inst) {
	size := sizeOf(in.Type)
	if b.IsInt(in.A, 0) {
		b.MoveTo(b.Def(v), in.B)
		b.op(x86.NEG, size, b.def(v))
		return
	}
	b.update(x86.SUB, size, b.Def(v), in.A, b.source(in.B, size))
}

func (b *Backend) pair(in *ir.Inst) {
	args, adds := b.F.Args(in), in.Op == ir.AddPair
	low, high := b.ResultReg(0, ir.I64), b.ResultReg(1, ir.I64)
	b.update(pick(adds, x86.ADD, x86.SUB), x86.Quad, low, args[0], b.held(args[2]))
	b.update(pick(adds, x86.ADC, x86.SBB), x86.Quad, high, args[1], b.held(args[3]))
}

func (b *Backend) multiply(v ir.Value, in *ir.Inst) {
	if b.partner.first == v {
		b.multiplyWide(b.Inst(b.partner.other).Op == ir.SMulHigh, in.A, in.B)
		b.takeBoth(v)
		return
	}
	size := sizeOf(in.Type)
	x, y := b.commute(in.A, in.B)
	n, isImmediate := b.immediate(y)
	shift := int64(bits.TrailingZeros64(uint64(n)))
	switch {
	case !isImmediate:
		b.update(x86.IMUL, size, b.Def(v), x, b.loaded(y, 1<<size))
	case !isLeaFactor(n>>shift) || shift > 0 && b.Out.ForSize:
		b.op(x86.IMULI, size, x86.Imm(n), b.loaded(x, 1<<size), b.def(v))
	default:
		b.op(x86.LEA, size, timesFactor(b.Reg(x), n>>shift), b.def(v))
		b.shiftBy(x86.SHL, size, b.Def(v), shift)
	}
}

var accumulators = isa.Regs(x86.RAX, x86.RDX)

// multiplyWide leaves a product in RDX and RAX.
func (b *Backend) multiplyWide(signed bool, x, y ir.Value) {
	size := sizeOf(b.Type(x))
	if x, y = b.commute(x, y); b.Inst(y).Op == ir.Const {
		x, y = y, x
	}
	factor := b.loaded(y, 1<<size)
	b.MoveTo(x86.RAX, x)
	b.op(pick(signed, x86.IMULWIDE, x86.MUL), size, factor)
	b.implicitly(x86.RAX.Set(), accumulators)
}

func (b *Backend) multiplyHigh(v ir.Value, in *ir.Inst) {
	if !b.leaveToPartner(v, in) {
		b.multiplyWide(in.Op == ir.SMulHigh, in.A, in.B)
		b.takeBoth(v)
	}
}

func (b *Backend) divide(v ir.Value, in *ir.Inst) {
	if b.leaveToPartner(v, in) {
		return
	}
	size := sizeOf(in.Type)
	divisor := b.loaded(in.B, 1<<size)
	b.MoveTo(x86.RAX, in.A)
	if in.Op == ir.SDiv || in.Op == ir.SRem {
		b.op(pick(size == x86.Quad, x86.CQTO, x86.CLTD), size)
		b.implicitly(x86.RAX.Set(), x86.RDX.Set())
		b.op(x86.IDIV, size, divisor)
	} else {
		b.Emit(isa.Inst{Op: mach.Constant, R: [4]isa.Reg{x86.RDX}})
		b.op(x86.DIV, size, divisor)
	}
	b.implicitly(accumulators, accumulators)
	b.takeBoth(v)
}

// takeBoth takes v, and any result that was left to it, from RAX and RDX.
func (b *Backend) takeBoth(v ir.Value) {
	take := func(v ir.Value) {
		op := b.Inst(v).Op
		b.Copy(b.Def(v), pick(op == ir.SDiv || op == ir.UDiv || op == ir.Mul, x86.RAX, x86.RDX), b.Type(v))
	}
	take(v)
	if b.partner.first == v {
		take(b.partner.other)
		b.partner.first = 0
	}
}

var otherResults = [ir.NumOps]ir.Op{
	ir.SDiv: ir.SRem, ir.SRem: ir.SDiv, ir.UDiv: ir.URem, ir.URem: ir.UDiv, ir.SMulHigh: ir.Mul, ir.UMulHigh: ir.Mul,
}

// leaveToPartner looks just ahead of in for an instruction that can give v beside its own result.
func (b *Backend) leaveToPartner(v ir.Value, in *ir.Inst) bool {
	const window = 12
	if b.partner.first != 0 {
		return false
	}
	earlier := b.Earlier()
	for _, first := range earlier[max(len(earlier)-window, 0):] {
		if other := b.Inst(first); other.Op == otherResults[in.Op] && other.A == in.A && other.B == in.B {
			b.Reg(first)
			b.partner.first, b.partner.other = first, v
			return true
		}
	}
	return false
}

func (b *Backend) logic(v ir.Value, in *ir.Inst) {
	size := pick(in.Type == ir.I1, x86.Byte, sizeOf(in.Type))
	x, y := b.commute(in.A, in.B)
	c := b.Inst(y)
	switch {
	case in.Op == ir.Or && in.Flags&ir.Disjoint != 0 && in.Type != ir.I1:
		b.add(v, in)
	case c.Op != ir.Const || in.Type == ir.I1:
		b.update(inPlace[in.Op], size, b.Def(v), x, b.source(y, size))
	case in.Op == ir.And && b.mask(v, x, c.Uint()):
	case in.Op == ir.Xor && c.Int() == -1:
		b.MoveTo(b.Def(v), x)
		b.op(x86.NOT, size, b.def(v))
	default:
		b.update(inPlace[in.Op], size, b.Def(v), x, b.held(y))
	}
}

// mask tries to emit v = x & mask without the whole of a 64-bit operation.
func (b *Backend) mask(v, x ir.Value, mask uint64) bool {
	switch {
	case mask == math.MaxUint8:
		b.op(x86.MOVZXB, x86.Long, b.loaded(x, 1), b.def(v))
	case mask == math.MaxUint16:
		b.op(x86.MOVZXW, x86.Long, b.loaded(x, 2), b.def(v))
	case mask == math.MaxUint32:
		b.op(x86.MOV, x86.Long, b.loaded(x, 4), b.def(v))
	case mask < math.MaxUint32 && b.Type(v) == ir.I64:
		b.update(x86.AND, x86.Long, b.Def(v), x, x86.Imm(int64(int32(mask))))
	default:
		return false
	}
	return true
}

// shiftMask has the bits of a count that a shift reads.
func shiftMask(size x86.Size) int64 { return 8<<max(size, x86.Long) - 1 }

func (b *Backend) shift(v ir.Value, in *ir.Inst) {
	size := exactSize(in.Type)
	if in.Op == ir.Shl || in.Op == ir.LShr && b.isClean(in.A) {
		size = sizeOf(in.Type)
	}
	n, isConst := b.F.IntValue(in.B)
	switch n &= shiftMask(size); {
	case !isConst:
		b.MoveTo(b.Def(v), in.A)
		b.op(inPlace[in.Op], size, b.count(in.B, size), b.def(v))
	case in.Op == ir.Shl && b.moveField(v, in.A, n):
	case in.Op == ir.AShr && b.extendInPlace(v, in, n):
	case n == 0:
		// It must still clear the upper half.
		b.op(x86.MOV, sizeOf(in.Type), b.reg(in.A), b.def(v))
	case in.Op == ir.Shl && n == 1 && !b.Dies(in.A):
		r := b.Reg(in.A)
		b.op(x86.LEA, size, x86.Indexed(r, r, 0, 0), b.def(v))
	default:
		b.MoveTo(b.Def(v), in.A)
		b.shiftBy(inPlace[in.Op], size, b.Def(v), n)
	}
}

// extendInPlace tries to emit v = x << n >> n as a sign extension.
func (b *Backend) extendInPlace(v ir.Value, in *ir.Inst, n int64) bool {
	x, up, ok := b.ConstantShift(in.A, ir.Shl)
	kept := in.Type.Bits() - up
	if !ok || int64(up) != n || n == 0 || !fills(in.Type) || kept != 8 && kept != 16 && kept != 32 {
		return false
	}
	b.op(signExtensions[exactSize(ir.Int(kept))], sizeOf(in.Type), b.reg(x), b.def(v))
	return true
}

// moveField tries to emit v = (word >> down & mask) << up with one shift.
func (b *Backend) moveField(v, field ir.Value, up int64) bool {
	if wider := b.Folds(field, ir.ZExt); wider != nil {
		field = wider.A
	}
	and := b.Folds(field, ir.And)
	if and == nil || !fills(and.Type) || b.Folds(and.A, ir.LShr) == nil || b.Inst(and.B).Op != ir.Const {
		return false
	}
	mask := b.Inst(and.B).Uint()
	word, down, ok := b.ConstantShift(and.A, ir.LShr)
	if !ok || int64(down) < up || mask > math.MaxInt32>>up {
		return false
	}
	r := b.copyOf(word)
	b.shiftBy(x86.SHR, exactSize(and.Type), r, int64(down)-up)
	b.op(x86.AND, x86.Long, x86.Imm(int64(mask<<up)), x86.Reg(r))
	b.Alias(v, r)
	return true
}

func (b *Backend) shiftBy(op isa.Op, size x86.Size, r isa.Reg, count int64) {
	switch {
	case count == 1 && op == x86.SHL:
		b.op(x86.ADD, size, x86.Reg(r), x86.Reg(r))
	case count != 0:
		b.op(op, size, x86.Imm(count), x86.Reg(r))
	}
}

// count puts the count of a shift in RCX.
func (b *Backend) count(v ir.Value, size x86.Size) x86.Operand {
	b.MoveTo(x86.RCX, b.lowBits(v, shiftMask(size)))
	return x86.Reg(x86.RCX)
}

// lowBits returns a value that agrees with v in the bits of mask, which lie in the lowest byte.
func (b *Backend) lowBits(v ir.Value, mask int64) ir.Value {
	for !b.Asked(v) {
		in := b.Free(v, b.Inst(v).Op)
		switch {
		case in == nil:
			return v
		case in.Op.Is(ir.Resize) && b.Type(in.A) != ir.I1:
		case in.Op == ir.And && b.Inst(in.B).Op == ir.Const && b.Inst(in.B).Int()&mask == mask:
		default:
			return v
		}
		v = in.A
	}
	return v
}

func (b *Backend) funnel(v ir.Value, in *ir.Inst) {
	size, left := exactSize(in.Type), in.Op == ir.FunnelLeft
	n, isConst := b.F.IntValue(in.C)
	n &= int64(in.Type.Bits() - 1)
	kept, other := pick(left, in.A, in.B), pick(left, in.B, in.A)
	rotate, double := pick(left, x86.ROL, x86.ROR), pick(left, x86.SHLD, x86.SHRD)
	b.MoveTo(b.Def(v), kept)
	switch {
	case kept == other && isConst:
		b.shiftBy(rotate, size, b.Def(v), n)
	case kept == other:
		b.op(rotate, size, b.count(in.C, size), b.def(v))
	case isConst:
		b.op(double, size, x86.Imm(n), b.reg(other), b.def(v))
	default:
		fill := b.reg(other)
		b.count(in.C, size)
		b.op(double, size, fill, b.def(v))
		b.implicitly(x86.RCX.Set(), 0)
	}
}

func (b *Backend) bitOperation(v ir.Value, in *ir.Inst) {
	size := exactSize(in.Type)
	if in.Op == ir.PopCount {
		b.op(x86.POPCNT, size, b.loaded(in.A, 1<<size), b.def(v))
		return
	}
	b.MoveTo(b.Def(v), in.A)
	switch {
	case in.Op == ir.Abs:
		b.op(x86.NEG, size, b.def(v))
		b.Emit(x86.If(x86.S, x86.CMOVCC, size, b.reg(in.A), b.def(v)))
	case size == x86.Word:
		b.op(x86.ROL, size, x86.Imm(8), b.def(v))
	default:
		b.op(x86.BSWAP, size, b.def(v))
	}
}

func (b *Backend) countZeros(v ir.Value, in *ir.Inst) {
	size, leading, anyForZero := exactSize(in.Type), in.Op == ir.LeadingZeros, in.Flags&ir.ZeroUndefined != 0
	x := b.loaded(in.A, 1<<size)
	// A CPU that lacks TZCNT runs it as BSF.
	if leading && b.has(ir.HasLZCNT) || !leading && (anyForZero || b.has(ir.HasBMI)) {
		b.op(pick(leading, x86.LZCNT, x86.TZCNT), size, x, b.def(v))
		return
	}
	width := int64(in.Type.Bits())
	b.op(pick(leading, x86.BSR, x86.BSF), size, x, b.def(v))
	if !anyForZero {
		forZero := b.Int(in.Type, pick(leading, 2*width-1, width))
		b.Emit(x86.If(x86.E, x86.CMOVCC, x86.Long, x86.Reg(forZero), b.def(v)))
	}
	if leading {
		b.op(x86.XOR, x86.Long, x86.Imm(width-1), b.def(v))
	}
}
