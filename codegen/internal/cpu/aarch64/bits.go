package aarch64

// This file selects logic, shifts, bit fields and extensions.

import (
	"math/bits"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
)

type logicForms struct{ shifted, inverted, immediate isa.Op }

var (
	logicOps = [...]logicForms{{a64.AND, a64.BIC, a64.ANDI}, {a64.ORR, a64.ORN, a64.ORRI}, {a64.EOR, a64.EON, a64.EORI}}
	testing  = logicForms{a64.ANDS, a64.BICS, a64.ANDSI}
)

func (b *Backend) logic(v ir.Value, in *ir.Inst) {
	switch {
	case in.Type == ir.I1 && b.combinesFlags(in):
		b.setIf(v, b.combine(in))
	case in.Op == ir.Xor && in.Type != ir.I1 && b.IsInt(in.B, -1):
		b.emitOperand(a64.ORN, sizeOf(in.Type), b.Def(v), a64.ZR, b.shifted(in.A))
	case in.Op == ir.And && b.maskedField(v, in):
	case in.Op == ir.Or && (b.insertField(v, in.A, in.B) || b.insertField(v, in.B, in.A)):
	case in.Op == ir.Or && in.Flags&ir.Disjoint != 0 && b.addsBetter(in):
		b.sum(&adding, b.Def(v), in.A, in.B)
	default:
		b.bitwise(&logicOps[in.Op-ir.And], b.Def(v), in.A, in.B)
	}
}

func (b *Backend) addsBetter(or *ir.Inst) bool {
	n, ok := b.F.IntValue(or.B)
	return ok && fills(or.Type) && a64.IsAddImmediate(n) && !a64.IsLogicalImmediate(n, sizeOf(or.Type))
}

func (b *Backend) bitwise(forms *logicForms, dst isa.Reg, x, y ir.Value) {
	size := sizeOf(b.Type(x))
	if b.Inst(x).Op == ir.Const || b.Inst(y).Op != ir.Const && b.foldsBetter(x, y) {
		x, y = y, x
	}
	if c := b.Inst(y); c.Op == ir.Const && a64.IsLogicalImmediate(int64(c.Uint()), size) {
		b.Emit(immediate(forms.immediate, size, dst, b.Reg(x), int64(c.Uint())))
	} else if not := b.Complemented(y); not != 0 {
		b.emitOperand(forms.inverted, size, dst, b.Reg(x), b.rotated(not))
	} else {
		b.emitOperand(forms.shifted, size, dst, b.Reg(x), b.rotated(y))
	}
}

// rotated is shifted for logic, which can also rotate its operand.
func (b *Backend) rotated(v ir.Value) operand {
	in := b.Inst(v)
	if in.Op != ir.FunnelLeft && in.Op != ir.FunnelRight || in.A != in.B || b.Free(v, in.Op) == nil {
		return b.shifted(v)
	}
	n, isConst := b.F.IntValue(in.C)
	if !isConst {
		return operand{value: v}
	}
	if in.Op == ir.FunnelLeft {
		n = -n
	}
	return operand{value: in.A, mode: a64.ROR, amount: int(n) & (in.Type.Bits() - 1)}
}

// foldsBetter reports whether logic saves no less with x as its last operand than with y.
func (b *Backend) foldsBetter(x, y ir.Value) bool {
	switch {
	case b.Complemented(y) != 0:
		return false
	case b.Complemented(x) != 0:
		return true
	}
	return b.rotated(x).value != x && (b.rotated(y).value == y || b.Uses(x) <= b.Uses(y))
}

// run returns the position and length of mask, if it is one run of ones.
func run(mask uint64) (position, length int, ok bool) {
	position, length = bits.TrailingZeros64(mask), bits.OnesCount64(mask)
	return position, length, mask != 0 && mask>>position == ir.Mask(length)
}

// masked returns x and its mask if v is a free And with a constant.
func (b *Backend) masked(v ir.Value) (x ir.Value, mask uint64, ok bool) {
	if in := b.Free(v, ir.And); in != nil && b.Inst(in.B).Op == ir.Const {
		return in.A, b.Inst(in.B).Uint(), true
	}
	return 0, 0, false
}

// extract returns the instruction that moves length bits at position to the bottom.
func extract(op isa.Op, size uint8, dst, src isa.Reg, position, length int) isa.Inst {
	in := immediate(op, size, dst, src, int64(position))
	in.Imm2 = int32(min(position+length, widthOf(size)) - 1)
	return in
}

// deposit returns the instruction that moves the lowest length bits to position.
func deposit(op isa.Op, size uint8, dst, src isa.Reg, position, length int) isa.Inst {
	in := immediate(op, size, dst, src, int64(-position&(widthOf(size)-1)))
	in.Imm2 = int32(min(length, widthOf(size)-position) - 1)
	return in
}

// maskedField selects a mask of a shifted value as one bit field.
func (b *Backend) maskedField(v ir.Value, and *ir.Inst) bool {
	mask := b.Inst(and.B)
	if mask.Op != ir.Const {
		return false
	}
	position, length, ok := run(mask.Uint())
	if !ok {
		return false
	}
	source := b.truncated(and.A)
	if x, count, ok := b.ConstantShift(source, ir.LShr); ok && position == 0 {
		b.Emit(extract(a64.UBFM, sizeOf(b.Type(x)), b.Def(v), b.Reg(x), count, length))
		return true
	}
	if x, count, ok := b.ConstantShift(and.A, ir.Shl); ok && count == position {
		b.Emit(deposit(a64.UBFM, sizeOf(and.Type), b.Def(v), b.Reg(x), position, length))
		return true
	}
	return false
}

// truncated returns the wider value whose lower bits v is, or v.
func (b *Backend) truncated(v ir.Value) ir.Value {
	if in := b.Free(v, ir.Trunc); in != nil {
		return in.A
	}
	return v
}

// insertField selects rest | field as a bit-field move, if field is one and
// rest has no bits there.
func (b *Backend) insertField(v, rest, field ir.Value) bool {
	t := b.Type(v)
	x, position, shifted := b.ConstantShift(field, ir.Shl)
	if !shifted {
		x = field
	}
	if !fills(t) || b.Uses(field) > 1 || b.Uses(x) > 1 || b.Inst(rest).Op == ir.Const {
		return false
	}
	x, mask, ok := b.masked(x)
	from, length, isRun := run(mask)
	if !ok || !isRun || from != 0 {
		return false
	}
	covered := mask << position & ir.Mask(t.Bits())
	if b.F.PossibleBits(rest)&covered != 0 {
		return false
	}
	if whole, kept, ok := b.masked(rest); ok && kept|covered == ir.Mask(t.Bits()) {
		rest = whole
	}
	b.MoveTo(b.Def(v), rest)
	b.Emit(deposit(a64.BFM, sizeOf(t), b.Def(v), b.Reg(x), position, length))
	return true
}

func (b *Backend) shift(v ir.Value, in *ir.Inst) {
	size := sizeOf(in.Type)
	n, isConst := b.F.IntValue(in.B)
	if !isConst {
		op := a64.LSLV + isa.Op(in.Op-ir.Shl)
		b.Emit(inst(op, size, b.Def(v), b.Reg(in.A), b.count(in.B, size)))
		return
	}
	width := widthOf(size)
	count := int(n) & (width - 1)
	if in.Op == ir.Shl {
		op, x, length := b.lowField(in.A)
		b.Emit(deposit(op, size, b.Def(v), b.Reg(x), count, length))
		return
	}
	op := a64.UBFM
	if in.Op == ir.AShr {
		op = a64.SBFM
	}
	switch x, left, ok := b.ConstantShift(in.A, ir.Shl); {
	case ok && left <= count:
		b.Emit(extract(op, size, b.Def(v), b.Reg(x), count-left, width-count))
	case ok:
		b.Emit(deposit(op, size, b.Def(v), b.Reg(x), left-count, width-left))
	default:
		extend, x, length := b.lowField(in.A)
		if extend != op || count >= length {
			x, length = in.A, width
		}
		b.Emit(extract(op, size, b.Def(v), b.Reg(x), count, length-count))
	}
}

// lowField describes v as the lowest length bits of x, extended by SBFM or UBFM.
func (b *Backend) lowField(v ir.Value) (op isa.Op, x ir.Value, length int) {
	if in := b.Free(v, ir.SExt); in != nil {
		return a64.SBFM, in.A, b.Type(in.A).Bits()
	}
	if in := b.Free(v, ir.ZExt); in != nil && !b.isClean(in.A) {
		return a64.UBFM, in.A, b.Type(in.A).Bits()
	}
	if x, mask, ok := b.masked(v); ok && mask != 0 && mask&(mask+1) == 0 {
		return a64.UBFM, x, bits.Len64(mask)
	}
	return a64.UBFM, v, 64
}

// count returns the count of a shift, of which the CPU reads only the lowest bits.
func (b *Backend) count(v ir.Value, size uint8) isa.Reg {
	if in := b.Free(v, ir.ZExt); in != nil {
		v = in.A
	}
	read := uint64(widthOf(size) - 1)
	if x, mask, ok := b.masked(v); ok && mask&read == read {
		v = x
	}
	return b.Reg(v)
}

func (b *Backend) funnel(v ir.Value, in *ir.Inst) {
	size := sizeOf(in.Type)
	if n, ok := b.F.IntValue(in.C); ok {
		if n &= int64(widthOf(size) - 1); in.Op == ir.FunnelLeft && n == 0 {
			b.Emit(inst(a64.MOV, size, b.Def(v), b.Reg(in.A)))
			return
		} else if in.Op == ir.FunnelLeft {
			n = int64(widthOf(size)) - n
		}
		code := inst(a64.EXTR, size, b.Def(v), b.Reg(in.A), b.Reg(in.B))
		code.Imm = n
		b.Emit(code)
		return
	}
	count := b.count(in.C, size)
	if in.Op == ir.FunnelLeft {
		left := count
		count = b.Temp(in.Type)
		b.Emit(inst(a64.SUB, size, count, a64.ZR, left))
	}
	b.Emit(inst(a64.RORV, size, b.Def(v), b.Reg(in.A), count))
}

func (b *Backend) bitOperation(v ir.Value, in *ir.Inst) {
	size, x := sizeOf(in.Type), b.Reg(in.A)
	switch {
	case in.Op == ir.ByteSwap && in.Type == ir.I16:
		b.Emit(inst(a64.REV16, size, b.Def(v), x))
	case in.Op == ir.ByteSwap:
		b.Emit(inst(a64.REV, size, b.Def(v), x))
	case in.Op == ir.TrailingZeros:
		reversed := b.Temp(in.Type)
		b.Emit(inst(a64.RBIT, size, reversed, x))
		b.Emit(inst(a64.CLZ, size, b.Def(v), reversed))
	default:
		lanes := b.Temp(ir.F64)
		b.Emit(converting(a64.FMOVIN, size, size, lanes, x))
		b.Emit(inst(a64.CNT, a64.V8B, lanes, lanes))
		b.Emit(inst(a64.ADDV, a64.V8B, lanes, lanes))
		b.Emit(converting(a64.FMOVOUT, a64.W, a64.S, b.Def(v), lanes))
	}
}

func (b *Backend) zeroExtend(v ir.Value, in *ir.Inst) {
	from := b.Type(in.A)
	if b.isClean(in.A) {
		b.Alias(v, b.Reg(in.A))
	} else if x, count, ok := b.ConstantShift(b.truncated(in.A), ir.LShr); ok {
		b.Emit(extract(a64.UBFM, sizeOf(b.Type(x)), b.Def(v), b.Reg(x), count, from.Bits()))
	} else if from == ir.I32 {
		b.Emit(inst(a64.MOV, a64.W, b.Def(v), b.Reg(in.A)))
	} else {
		b.Emit(immediate(a64.ANDI, a64.W, b.Def(v), b.Reg(in.A), int64(ir.Mask(from.Bits()))))
	}
}

func (b *Backend) signExtend(v ir.Value, in *ir.Inst) {
	size, from := sizeOf(in.Type), b.Type(in.A)
	if load := b.Folds(in.A, ir.Load); load != nil {
		b.access(a64.LDRS32+isa.Op(size-a64.W), from, b.Def(v), load.A, 0)
	} else if x, count, ok := b.ConstantShift(in.A, ir.AShr); ok {
		b.Emit(extract(a64.SBFM, size, b.Def(v), b.Reg(x), count, from.Bits()-count))
	} else {
		b.Emit(extract(a64.SBFM, size, b.Def(v), b.Reg(in.A), 0, from.Bits()))
	}
}

// isClean reports whether v's register is zero above the width of v.
func (b *Backend) isClean(v ir.Value) bool {
	const depth = 3
	return b.usedBits(v, depth) <= b.Type(v).Bits()
}

// usedBits returns a number of bits above which v's register is zero. It must
// agree with what each operation above emits.
func (b *Backend) usedBits(v ir.Value, depth int) int {
	const maxPhiInputs = 6
	in := b.Inst(v)
	written := widthOf(sizeOf(in.Type))
	switch depth--; {
	case in.Type == ir.I1:
		return 1
	case in.Op == ir.Const:
		return bits.Len64(in.Uint())
	case in.Op == ir.Load:
		return in.Type.Bits()
	case in.Op == ir.Trunc || in.Op == ir.AnyExt:
		if depth > 0 {
			return b.usedBits(in.A, depth)
		}
	case in.Op == ir.ZExt:
		return b.Type(in.A).Bits()
	case in.Op == ir.Phi && depth > 0 && in.B <= maxPhiInputs:
		most := 0
		for _, edge := range b.F.Edges(in) {
			most = max(most, b.usedBits(edge.Value, depth))
		}
		return most
	case in.Op.Is(ir.IntArithmetic), in.Op == ir.Select, in.Op == ir.SExt:
		return b.computedBits(v, in, written, depth)
	}
	return 64
}

func (b *Backend) computedBits(v ir.Value, in *ir.Inst, written, depth int) int {
	switch {
	case fills(in.Type):
		return bits.Len64(b.F.PossibleBits(v))
	case depth <= 0:
	case in.Op == ir.ByteSwap && b.usedBits(in.A, depth) <= in.Type.Bits():
		return in.Type.Bits()
	case in.Op == ir.And:
		return min(b.usedBits(in.A, depth), b.usedBits(in.B, depth), written)
	case in.Op == ir.Or:
		return min(max(b.usedBits(in.A, depth), b.usedBits(in.B, depth)), written)
	case in.Op == ir.Select && b.Inst(in.B).Op == ir.Const && b.Inst(in.C).Op == ir.Const && b.Inst(in.B).Int()|b.Inst(in.C).Int() >= 0:
		return in.Type.Bits()
	}
	return written
}
