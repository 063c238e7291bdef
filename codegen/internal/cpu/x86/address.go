package x86

// This file finds the addressing modes: base + index<<scale + symbol + offset.

import (
	"math/bits"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/x86"
	"github.com/cmodelgen/cmodel/models"
)

// address is a sum that one operand can compute.
type address struct {
	base, index ir.Value
	scale       uint8
	// factor, if not zero, is 3, 5 or 9, and multiplies the index first.
	factor int64
	offset int64
	// target is a symbol or a slot, which stands for the base.
	target isa.Target
	// ofMemory is false for plain arithmetic, which gains nothing from repeating a sum.
	ofMemory bool
}

// reference is a question for the code model.
type reference struct {
	target isa.Target
	base   isa.Reg
	offset int64
}

const (
	maxScale = 3
	maxTerms = 4
)

// memory returns the operand at the address v.
func (b *Backend) memory(v ir.Value) x86.Operand { return b.memoryAt(v, 0) }

// memoryAt returns the operand a few bytes past the address v.
func (b *Backend) memoryAt(v ir.Value, offset int64) x86.Operand {
	if base, more := b.BaseOffset(v); b.Inst(base).Op == ir.ThreadAddr {
		if target := b.Inst(base).Target(); b.reaches(target, x86.RIP, offset+more) {
			return x86.Operand{Kind: x86.Memory, Reg: x86.RIP, Target: target, Value: offset + more}
		}
	}
	a := address{offset: offset, ofMemory: true}
	b.addTerm(&a, v, maxTerms)
	return b.operandFor(&a)
}

// reaches reports whether an operand in memory can name a symbol beside base.
func (b *Backend) reaches(target isa.Target, base isa.Reg, offset int64) bool {
	key := reference{target, base, offset}
	fits, known := b.reachable[key]
	if !known {
		at := x86.Operand{Kind: x86.Memory, Reg: base, Target: target, Value: offset}
		fits = isInt32(offset) && b.Fits(models.Access, x86.New(x86.MOV, x86.Long, at, x86.Reg(x86.RAX)))
		if target.Kind() == isa.SymbolTarget {
			b.reachable[key] = fits
		}
	}
	return fits
}

// addTerm adds v to a, unless there is no room for it.
func (b *Backend) addTerm(a *address, v ir.Value, depth int) bool {
	if a.ofMemory {
		if base, offset := b.BaseOffset(v); a.addOffset(offset) {
			v = base
		}
	}
	before, in := *a, b.Inst(v)
	switch {
	case in.Op == ir.Const && a.addOffset(in.Int()):
		return true
	case in.Op == ir.Addr && b.addTarget(a, in):
		return true
	case depth == 0 || b.Asked(v) || b.Invariant(v):
	case isel.IsSum(in):
		const maxRepeats = 3
		repeats := a.ofMemory && b.Local(v) && (b.Uses(v) <= maxRepeats || b.Invariant(in.A) && b.Inst(in.B).Op == ir.Shl)
		// Its other reader is likely an access too, which leaves the sum with nothing to do.
		repeats = repeats || a.ofMemory && b.Uses(v) == 2 && b.IsAddress(v)
		if (b.Uses(v) == 1 || repeats) && b.addSum(a, in, depth-1) {
			return true
		}
	case in.Op == ir.Shl, in.Op == ir.Mul:
		if b.addProduct(a, v, in) {
			return true
		}
	}
	*a = before
	return a.addRegister(v)
}

func (b *Backend) addSum(a *address, sum *ir.Inst, depth int) bool {
	before := *a
	if b.addTerm(a, sum.A, depth) && b.addTerm(a, sum.B, depth) {
		return true
	}
	// The first term may have taken all the room.
	*a = before
	return a.addRegister(sum.A) && b.addTerm(a, sum.B, depth)
}

// addOffset keeps the offset small enough to be added to that of any slot.
func (a *address) addOffset(offset int64) bool {
	sum := a.offset + offset
	if !isInt32(offset) || !isInt32(sum) || a.target.Kind() == isa.SlotTarget && !isSlotOffset(sum) {
		return false
	}
	a.offset = sum
	return true
}

func (a *address) addRegister(v ir.Value) bool {
	switch {
	case a.base == 0 && a.target == 0:
		a.base = v
	case a.index == 0:
		a.index = v
	default:
		return false
	}
	return true
}

func (b *Backend) addTarget(a *address, in *ir.Inst) bool {
	if a.target != 0 || a.base != 0 && a.index != 0 {
		return false
	}
	if a.target = in.Target(); !a.addOffset(in.Int()) {
		return false
	}
	if a.base != 0 {
		a.base, a.index = 0, a.base
	}
	return true
}

// addProduct makes the index of v, if that is a multiple of something.
func (b *Backend) addProduct(a *address, v ir.Value, in *ir.Inst) bool {
	n, isConst := b.F.IntValue(in.B)
	if !isConst || a.index != 0 || n <= 0 {
		return false
	}
	factor, scale := int64(1), n
	if in.Op == ir.Mul {
		scale = int64(bits.TrailingZeros64(uint64(n)))
		factor = n >> scale
	}
	switch {
	case scale > maxScale:
		return false
	case factor != 1:
		if !isLeaFactor(factor) || b.Uses(v) != 1 {
			return false
		}
		a.factor = factor
	}
	a.index, a.scale = in.A, uint8(scale)
	if sum := b.Folds(in.A, ir.Add); sum != nil && !b.Asked(in.A) {
		if step, ok := b.F.IntValue(sum.B); ok && isInt32(step) && a.addOffset(step*factor<<scale) {
			a.index = sum.A
		}
	}
	return true
}

func isLeaFactor(n int64) bool { return n == 3 || n == 5 || n == 9 }

// timesFactor returns the address that is r times 3, 5 or 9.
func timesFactor(r isa.Reg, factor int64) x86.Operand {
	return x86.Indexed(r, r, uint8(bits.TrailingZeros64(uint64(factor-1))), 0)
}

func (b *Backend) operandFor(a *address) x86.Operand {
	m := x86.Operand{Kind: x86.Memory, Scale: a.scale, Value: a.offset}
	if a.base != 0 {
		m.Reg = b.Reg(a.base)
	}
	if a.index != 0 {
		m.Index = b.Reg(a.index)
	}
	if a.factor != 0 {
		product := b.Temp(b.Type(a.index))
		b.op(x86.LEA, sizeOf(b.Type(a.index)), timesFactor(m.Index, a.factor), x86.Reg(product))
		m.Index = product
	}
	switch {
	case a.target == 0:
	case a.target.Kind() == isa.SlotTarget:
		m.Target = a.target
		return m
	case m.Index == 0 && a.ofMemory && b.reaches(a.target, x86.RIP, a.offset):
		m.Reg, m.Target = x86.RIP, a.target
	case m.Index != 0 && b.reaches(a.target, x86.RAX, a.offset):
		m.Target = a.target
	default:
		m.Reg, m.Value = b.SymbolBase(a.target, a.offset, true)
	}
	// With no base, the displacement would take four bytes.
	if m.Reg == 0 && m.Scale == 0 {
		m.Reg, m.Index = m.Index, 0
	} else if m.Reg == 0 && m.Scale == 1 {
		m.Reg, m.Scale = m.Index, 0
	}
	return m
}

func (b *Backend) threadAddress(v ir.Value, target isa.Target) {
	cost, _ := b.Model.Cost(&b.Out.Func, models.Address, isa.Inst{R: [4]isa.Reg{x86.RCX}, Target: target})
	b.Emit(isa.Inst{Op: threadAddress, R: [4]isa.Reg{b.Def(v)}, Target: target})
	if cost.Clobbers != 0 {
		b.implicitly(0, cost.Clobbers)
	}
	b.Out.HasCalls = b.Out.HasCalls || cost.Calls
}
