package powerpc

// This file makes constants and names symbols. Each reference stays one
// instruction until registers are known; then the code model spells it out.

import (
	"encoding/binary"
	"math"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/isa"
	ppc "github.com/cmodelgen/cmodel/isa/powerpc"
	"github.com/cmodelgen/cmodel/models"
)

// symbolCost is that of a pair, or of one load from the GOT.
const symbolCost = 2

// Materialize returns the instruction that makes c. Integers are zero-extended.
func (b *Backend) Materialize(c *ir.Inst) (isa.Inst, uint8) {
	switch {
	case c.Op == ir.Addr:
		return b.addressOf(c.Target(), c.Int())
	case c.Type.IsInt():
		n := int64(int32(c.Uint()))
		if isShort(n) || uint16(n) == 0 {
			return isa.Inst{Op: mach.Constant, Imm: n}, 1
		}
		return isa.Inst{Op: mach.Constant, Imm: n}, 2
	}
	b.frame.usesGOT = b.frame.usesGOT || b.moves
	load, _ := accessOps(c.Type)
	return isa.Inst{Op: mach.Constant, Imm: c.Int(), Imm2: int32(load)}, symbolCost + 1
}

func (b *Backend) expandConstant(in *isa.Inst) {
	dst, load := in.R[0], isa.Op(in.Imm2)
	if load == 0 {
		b.moveConstant(dst, in.Imm)
		return
	}
	data := binary.BigEndian.AppendUint64(nil, uint64(in.Imm))
	if load == ppc.LFS {
		data = data[wordSize:]
	}
	b.expandAccess(isa.Inst{Op: load, R: [4]isa.Reg{dst}, Target: b.Out.AddConstant(data), Flags: isa.Invariant}, scratchBase)
}

func (b *Backend) moveConstant(dst isa.Reg, n int64) {
	if isShort(n) {
		b.Out.Emit(immediate(ppc.LI, dst, 0, n))
		return
	}
	b.Out.Emit(immediate(ppc.LIS, dst, 0, int64(int16(n>>16))))
	if low := n & math.MaxUint16; low != 0 {
		b.Out.Emit(immediate(ppc.ORI, dst, dst, low))
	}
}

func (b *Backend) addressOf(target isa.Target, offset int64) (isa.Inst, uint8) {
	in := isa.Inst{Op: mach.Address, Target: target, Imm: offset}
	if target.Kind() == isa.SlotTarget {
		return in, 1
	}
	b.frame.usesGOT = b.frame.usesGOT || b.moves
	return in, symbolCost
}

// isNear reports whether an access is better off without a register for the symbol's address, being one
// instruction already or, in small code, likely to become one in the link.
func (b *Backend) isNear(target isa.Target, offset int64) bool {
	const usualSmallData = 8
	if b.moves || target.Kind() != isa.SymbolTarget {
		return false
	}
	cost, ok := b.Model.Cost(&b.Out.Func, models.Address, isa.Inst{R: [4]isa.Reg{ppc.R3}, Target: target, Imm: offset})
	sym, o := &b.Model.Symbols[target.Index()], &b.Model.Options
	return ok && (cost.Insts == 1 || b.Out.ForSize && o.SmallData != 0 && sym.Size > 0 && sym.Size <= usualSmallData)
}

func isAccess(in *isa.Inst) bool { return ppc.IsAccess(in.Op) }

func absorb(in *isa.Inst, r isa.Reg, def *isa.Inst) bool {
	return isAccess(in) && mach.AbsorbBase(in, r, def, ppc.SP)
}

// note returns the cost of a reference, and has the GOT pointer set up if it needs that.
func (b *Backend) note(kind models.Kind, ref isa.Inst) models.Cost {
	cost, ok := b.Model.Cost(&b.Out.Func, kind, ref)
	b.frame.usesGOT = b.frame.usesGOT || ok && cost.Form.NeedsBase
	return cost
}

func (b *Backend) threadAddress(v ir.Value, target isa.Target) {
	in := isa.Inst{Op: threadAddress, R: [4]isa.Reg{ppc.R3}, Target: target}
	b.note(models.Address, in)
	if b.Model.Options.Position != models.PIC || b.Model.Symbols[target.Index()].StaticTLS {
		in.R[0] = b.Def(v)
		b.Emit(in)
		return
	}
	in.Flags = isa.Glued
	b.Emit(in)
	b.Call(isa.Inst{Op: mach.Call, Target: b.Out.Extern(elffile.ThreadLocalHelper)}, ppc.R3.Set(), 0, nil)
	b.Copy(b.Def(v), ppc.R3, ir.I32)
}

// expandAddress keeps offsets out of the GOT, so that a symbol has one slot.
func (b *Backend) expandAddress(in isa.Inst) {
	if b.moves && in.Imm != 0 && in.Target.Kind() != isa.SlotTarget {
		b.Refer(models.Address, isa.Inst{R: in.R, Target: in.Target})
		b.AddOffset(in.R[0], in.R[0], in.Imm)
	} else {
		b.ExpandAddress(in)
	}
}

// expandAccess gives a base to a load or store that names a slot or a symbol,
// or whose offset is too large. It may change spare.
func (b *Backend) expandAccess(in isa.Inst, spare isa.Reg) {
	switch {
	case in.Target.Kind() == isa.SlotTarget:
		in.R[1], in.Imm = b.Out.SlotAddress(in.Target, in.Imm)
	case in.Target == 0:
	case b.moves:
		if in.R[1] = spare; ppc.IsIntegerLoad(in.Op) {
			in.R[1] = in.R[0]
		}
		b.Refer(models.Address, isa.Inst{R: [4]isa.Reg{in.R[1]}, Target: in.Target})
	default:
		b.Refer(models.Access, in)
		return
	}
	high, low := halves(in.Imm)
	if high != 0 {
		b.Out.Emit(immediate(ppc.ADDIS, spare, in.R[1], high))
		in.R[1] = spare
	}
	in.Target, in.Imm = 0, low
	b.Out.Emit(in)
}

// AddOffset emits dst = base + offset. The stack pointer changes in one step.
func (b *Backend) AddOffset(dst, base isa.Reg, offset int64) {
	high, low := halves(offset)
	if high != 0 {
		upper := dst
		if dst == ppc.SP {
			upper = frameScratch
		}
		b.Out.Emit(immediate(ppc.ADDIS, upper, base, high))
		base = upper
	}
	if low != 0 || dst != base {
		b.Out.Emit(immediate(ppc.ADDI, dst, base, low))
	}
}
