package aarch64

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ir"
	"github.com/cmodelgen/cmodel/isa"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
)

// arrangement returns the size of the instructions that compute the vector type t.
func arrangement(t ir.Type) uint8 {
	if t.Bits() == 64 {
		return a64.V8B | accessSize(t.Elem())
	}
	return a64.V16B | accessSize(t.Elem())
}

func (b *Backend) lanes(v ir.Value, in *ir.Inst) {
	switch in.Op {
	case ir.ExtractLane:
		op := a64.MOVLANE
		if in.Type.IsInt() {
			op = a64.UMOV
		}
		b.Emit(immediate(op, accessSize(in.Type), b.Def(v), b.Reg(in.A), b.lane(in.B, b.Type(in.A))))
	case ir.InsertLane:
		b.MoveTo(b.Def(v), in.A)
		b.insertLane(b.Def(v), b.lane(in.C, in.Type), in.B)
	default:
		b.buildVector(b.Def(v), in.Type, b.F.Args(in))
	}
}

func (b *Backend) lane(index ir.Value, t ir.Type) int64 {
	return int64(b.Inst(index).Uint() % uint64(t.Lanes()))
}

func (b *Backend) insertLane(dst isa.Reg, lane int64, v ir.Value) {
	op := a64.INSLANE
	if b.Type(v).IsInt() {
		op = a64.INS
	}
	b.Emit(immediate(op, accessSize(b.Type(v)), dst, b.Reg(v), lane))
}

func (b *Backend) buildVector(dst isa.Reg, t ir.Type, lanes []ir.Value) {
	first := lanes[0]
	switch {
	case !slices.ContainsFunc(lanes, func(v ir.Value) bool { return !b.isInt(v, 0) }):
		b.Emit(inst(a64.MOVI64, a64.V2D, dst))
	case len(lanes) == 1 && t.Elem().IsInt():
		b.Emit(converting(a64.FMOVIN, a64.D, a64.X, dst, b.Reg(first)))
	case len(lanes) == 1:
		b.MoveTo(dst, first)
	case t.Elem().IsInt():
		b.Emit(inst(a64.DUP, arrangement(t), dst, b.Reg(first)))
	default:
		b.Emit(inst(a64.DUPLANE, arrangement(t), dst, b.Reg(first)))
	}
	for lane, v := range lanes {
		if v != first && b.Inst(v).Op != ir.Undef {
			b.insertLane(dst, int64(lane), v)
		}
	}
}
