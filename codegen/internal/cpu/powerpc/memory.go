package powerpc

// This file selects loads, stores and atomics.

import (
	"github.com/cmodelgen/cmodel/codegen/internal/machine/isel"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
	ppc "github.com/cmodelgen/cmodel/isa/powerpc"
)

// accessOps returns the load and the store of t.
func accessOps(t ir.Type) (load, store isa.Op) {
	switch t {
	case ir.I8, ir.I1:
		return ppc.LBZ, ppc.STB
	case ir.I16:
		return ppc.LHZ, ppc.STH
	case ir.F32:
		return ppc.LFS, ppc.STFS
	case ir.F64:
		return ppc.LFD, ppc.STFD
	}
	return ppc.LWZ, ppc.STW
}

func (b *Backend) load(v ir.Value, in *ir.Inst) {
	op, _ := accessOps(in.Type)
	b.fence(in.Flags & ir.Sequential)
	b.access(op, b.Def(v), in)
	b.fence(in.Flags & ir.Acquire)
}

func (b *Backend) store(in *ir.Inst) {
	b.fence(in.Flags & ir.Release)
	_, op := accessOps(b.Type(in.B))
	if value := b.Inst(in.B); value.Op == ir.Const && value.Type != ir.F64 {
		_, op = accessOps(ir.Int(value.Type.Bits()))
		b.access(op, b.Int(ir.I32, value.Int()), in)
	} else {
		b.access(op, b.Reg(in.B), in)
	}
}

func (b *Backend) fence(ordering ir.Flags) {
	if ordering != 0 {
		b.Emit(inst(ppc.SYNC))
	}
}

// access emits op on data, at the address of the load or store in.
func (b *Backend) access(op isa.Op, data isa.Reg, in *ir.Inst) {
	code := inst(op, data)
	code.Flags = isel.AccessFlags(in.Flags)
	base, offset := b.BaseOffset(in.A)
	switch def := b.Inst(base); {
	case def.Op == ir.Addr && def.Target().Kind() == isa.SlotTarget:
		code.R[1], code.Target, code.Imm = ppc.SP, def.Target(), def.Int()+offset
	case def.Op == ir.Addr && b.isNear(def.Target(), def.Int()+offset):
		code.R[1], code.Target, code.Imm = ppc.SP, def.Target(), def.Int()+offset
	case def.Op == ir.Const:
		high, low := halves(def.Int() + offset)
		code.R[1], code.Imm = b.Int(ir.I32, high<<16), low
	case def.Op == ir.Addr:
		offset += def.Int()
		code.R[1], code.Imm = b.SymbolBase(def.Target(), offset, isShort(offset))
	case offset == 0 && isel.IsSum(def) && b.OnlyAddresses(base) && !b.Invariant(base) && (b.Local(base) || b.Uses(base) <= 2):
		code.Op, code.R[1], code.R[2] = ppc.Indexed(op), b.Reg(def.A), b.Reg(def.B)
	case isShort(offset):
		code.R[1], code.Imm = b.Reg(base), offset
	case b.Uses(in.A) == 1 && !b.Invariant(in.A):
		high, low := halves(offset)
		code.R[1], code.Imm = b.word(), low
		b.Emit(immediate(ppc.ADDIS, code.R[1], b.Reg(base), high))
	default:
		code.R[1] = b.Reg(in.A)
	}
	b.Emit(code)
}

// atomic keeps its loop as one pseudo-instruction until the end, since a spill
// inside it could make it fail for ever.
func (b *Backend) atomic(v ir.Value, in *ir.Inst) {
	code := isa.Inst{Op: atomicRMW, Cond: in.Aux, R: [4]isa.Reg{b.Def(v), b.Reg(in.A), b.Reg(in.B)}}
	if in.Op == ir.CmpXchg {
		code.Op, code.R[3] = compareExchange, b.Reg(in.C)
	}
	b.fence(in.Flags & ir.Release)
	b.Emit(code)
	b.fence(in.Flags & ir.Acquire)
}

var rmwOps = [...]isa.Op{ir.RMWAdd: ppc.ADD, ir.RMWSub: ppc.SUBF, ir.RMWAnd: ppc.AND, ir.RMWNand: ppc.NAND, ir.RMWOr: ppc.OR, ir.RMWXor: ppc.XOR}

func (b *Backend) expandAtomic(in *isa.Inst) {
	f, old, address, stored := b.Out, in.R[0], in.R[1], in.R[2]
	retry, done := f.NewLabel(), f.NewLabel()
	f.StartBlock(retry)
	f.Emit(inst(ppc.LWARX, old, 0, address))
	if in.Op == compareExchange {
		f.Emit(inst(ppc.CMPW, old, in.R[2]))
		f.Emit(isa.Inst{Op: ppc.BC, Cond: ppc.NE, Target: done})
		f.StartBlock(f.NewLabel())
		stored = in.R[3]
	} else if operation := ir.RMW(in.Cond); operation != ir.RMWXchg {
		f.Emit(inst(rmwOps[operation], scratch, stored, old))
		stored = scratch
	}
	f.Emit(inst(ppc.STWCX, stored, 0, address))
	f.Emit(isa.Inst{Op: ppc.BC, Cond: ppc.NE, Target: retry})
	f.StartBlock(done)
}
