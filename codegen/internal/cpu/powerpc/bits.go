package powerpc

// This file selects logic, and all that a rotate and a mask can do.

import (
	"math"
	"math/bits"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	ppc "github.com/cmodelgen/cmodel/isa/powerpc"
)

// field is source, rotated left and then masked.
type field struct {
	source ir.Value
	by     int
	mask   uint32
}

// fieldOf describes in as a field of one of its operands.
func (b *Backend) fieldOf(in *ir.Inst) (f field, ok bool) {
	switch in.Op {
	case ir.Trunc, ir.AnyExt:
		return field{in.A, 0, math.MaxUint32}, true
	case ir.ZExt:
		return field{in.A, 0, uint32(ir.Mask(b.Type(in.A).Bits()))}, true
	case ir.FunnelLeft:
		n, isConst := b.F.IntValue(in.C)
		return field{in.A, int(n), math.MaxUint32}, isConst && in.A == in.B
	case ir.And, ir.Shl, ir.LShr:
		operand := b.Inst(in.B)
		n := uint32(operand.Uint())
		if f = (field{in.A, 0, n}); in.Op == ir.Shl {
			f.by, f.mask = int(n&31), math.MaxUint32<<(n&31)
		} else if in.Op == ir.LShr {
			f.by, f.mask = -int(n&31), math.MaxUint32>>(n&31)
		}
		return f, operand.Op == ir.Const
	}
	return f, false
}

// deepest looks through the operations behind f as far as one mask can serve for them all.
func (b *Backend) deepest(f field) field {
	best := f
	for range 3 {
		in := b.Inst(f.source)
		inner, ok := b.fieldOf(in)
		if !ok || b.Free(f.source, in.Op) == nil || in.Op == ir.ZExt && b.HasCleanTop(in.A) && ppc.IsMask(f.mask) {
			break
		}
		if f = (field{inner.source, f.by + inner.by, f.mask & bits.RotateLeft32(inner.mask, f.by)}); ppc.IsMask(f.mask) {
			best = f
		}
	}
	return best
}

// rotate emits dst = in as one RLWINM, if it is one.
func (b *Backend) rotate(dst isa.Reg, in *ir.Inst) bool {
	f, ok := b.fieldOf(in)
	if !ok {
		return false
	}
	if f = b.deepest(f); ppc.IsMask(f.mask) {
		b.Emit(rotating(ppc.RLWINM, dst, b.Reg(f.source), f.by, f.mask))
	}
	return ppc.IsMask(f.mask)
}

func (b *Backend) shift(v ir.Value, in *ir.Inst) {
	switch {
	case b.rotate(b.Def(v), in):
	case in.Op == ir.FunnelLeft && in.A == in.B:
		b.Emit(isa.Inst{Op: ppc.RLWNM, R: [4]isa.Reg{b.Def(v), b.Reg(in.A), b.Reg(in.C)}, Imm2: -1})
	case in.Op == ir.FunnelLeft:
		by := int(b.Inst(in.C).Int() & 31)
		b.Emit(rotating(ppc.RLWINM, b.Def(v), b.Reg(in.A), by, math.MaxUint32<<by))
		if by != 0 {
			b.Emit(rotating(ppc.RLWIMI, b.Def(v), b.Reg(in.B), by, 1<<by-1))
		}
	case b.Inst(in.B).Op == ir.Const:
		b.Emit(immediate(ppc.SRAWI, b.Def(v), b.Reg(in.A), b.Inst(in.B).Int()&31))
	default:
		b.plainly(v, in)
	}
}

// logicForms are the instructions for And, Or and Xor.
var logicForms = [...]struct{ plain, inverting, inverted, low, high isa.Op }{
	{ppc.AND, ppc.ANDC, ppc.NAND, ppc.ANDI, ppc.ANDIS},
	{ppc.OR, ppc.ORC, ppc.NOR, ppc.ORI, ppc.ORIS},
	{ppc.XOR, ppc.EQV, ppc.EQV, ppc.XORI, ppc.XORIS},
}

func (b *Backend) logic(v ir.Value, in *ir.Inst) {
	forms, dst, x, y := &logicForms[in.Op-ir.And], b.Def(v), in.A, in.B
	if b.Complemented(x) != 0 {
		x, y = y, x
	}
	n, isConst := uint32(b.Inst(in.B).Uint()), b.Inst(in.B).Op == ir.Const
	switch {
	case in.Op == ir.And && b.rotate(dst, in):
	case in.Op == ir.Or && (b.insert(v, in.A, in.B) || b.insert(v, in.B, in.A)):
	case in.Op == ir.Xor && in.Type != ir.I1 && b.IsInt(in.B, -1):
		b.complement(dst, in.A)
	case isConst && n <= math.MaxUint16:
		b.Emit(immediate(forms.low, dst, b.Reg(in.A), int64(n)))
	case isConst && (uint16(n) == 0 || in.Op != ir.And):
		b.Emit(immediate(forms.high, dst, b.Reg(in.A), int64(n>>16)))
		if uint16(n) != 0 {
			b.Emit(immediate(forms.low, dst, dst, int64(uint16(n))))
		}
	case isConst && !b.InLoop() && !isShort(int64(int32(n))) && b.maskTwice(dst, in.A, n):
	case b.Complemented(y) != 0:
		b.Emit(inst(forms.inverting, dst, b.Reg(x), b.Reg(b.Complemented(y))))
	default:
		b.Emit(inst(forms.plain, dst, b.Reg(x), b.Reg(y)))
	}
}

// maskTwice emits dst = v & mask as two RLWINM, if the mask has two gaps.
func (b *Backend) maskTwice(dst isa.Reg, v ir.Value, mask uint32) bool {
	turn := bits.TrailingZeros32(mask)
	gaps := bits.RotateLeft32(^mask, -turn)
	lowest := bits.RotateLeft32(gaps&^(gaps+gaps&-gaps), turn)
	if !ppc.IsMask(mask | lowest) {
		return false
	}
	b.Emit(rotating(ppc.RLWINM, dst, b.Reg(v), 0, ^lowest))
	b.Emit(rotating(ppc.RLWINM, dst, dst, 0, mask|lowest))
	return true
}

func (b *Backend) complement(dst isa.Reg, v ir.Value) {
	if in := b.Inst(v); in.Op.Is(ir.Logic) && b.Folds(v, in.Op) != nil && b.Inst(in.B).Op != ir.Const {
		b.Emit(inst(logicForms[in.Op-ir.And].inverted, dst, b.Reg(in.A), b.Reg(in.B)))
	} else {
		b.Emit(inst(ppc.NOT, dst, b.Reg(v)))
	}
}

// insert selects rest | part as RLWIMI, if part is a field where rest has no bits.
func (b *Backend) insert(v, rest, part ir.Value) bool {
	in := b.Inst(part)
	f, ok := b.fieldOf(in)
	if !ok || b.Folds(part, in.Op) == nil || in.Op == ir.ZExt && b.HasCleanTop(in.A) || b.Inst(rest).Op == ir.Const {
		return false
	}
	if f = b.deepest(f); !ppc.IsMask(f.mask) || uint32(b.F.PossibleBits(rest))&f.mask != 0 {
		return false
	}
	if and := b.Folds(rest, ir.And); and != nil && in.Type == ir.I32 && b.IsInt(and.B, int64(int32(^f.mask))) {
		rest = and.A
	}
	b.MoveTo(b.Def(v), rest)
	b.Emit(rotating(ppc.RLWIMI, b.Def(v), b.Reg(f.source), f.by, f.mask))
	return true
}

func (b *Backend) zeroExtend(v ir.Value, in *ir.Inst) {
	if b.HasCleanTop(in.A) {
		b.Alias(v, b.Reg(in.A))
	} else {
		b.rotate(b.Def(v), in)
	}
}

func (b *Backend) signExtend(v ir.Value, in *ir.Inst) {
	switch load := b.Folds(in.A, ir.Load); {
	case b.PassedWith(b.Inst(in.A), ir.SignExt):
		b.Alias(v, b.Reg(in.A))
	case b.Type(in.A) == ir.I8:
		b.Emit(inst(ppc.EXTSB, b.Def(v), b.Reg(in.A)))
	case load != nil:
		b.access(ppc.LHA, b.Def(v), load)
	default:
		b.Emit(inst(ppc.EXTSH, b.Def(v), b.Reg(in.A)))
	}
}

func (b *Backend) byteSwap(v ir.Value, in *ir.Inst) {
	dst := b.Def(v)
	if load := b.Folds(in.A, ir.Load); load != nil {
		b.Emit(inst(ppc.LHBRX+isa.Op(in.Type.Bytes()/wordSize), dst, 0, b.Reg(load.A)))
		return
	}
	x := b.Reg(in.A)
	if in.Type == ir.I16 {
		b.Emit(rotating(ppc.RLWINM, dst, x, 8, 0xff00))
	} else {
		b.Emit(rotating(ppc.RLWINM, dst, x, 8, math.MaxUint32))
		b.Emit(rotating(ppc.RLWIMI, dst, x, 24, 0xff000000))
	}
	b.Emit(rotating(ppc.RLWIMI, dst, x, 24, 0xff<<(in.Type.Bits()/2-8)))
}
