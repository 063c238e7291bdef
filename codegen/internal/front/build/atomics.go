package build

// This file builds atomic updates and fences.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// Ordering returns the flags of the atomic ordering that LLVM calls name, or zero.
func Ordering(name string) ir.Flags {
	switch name {
	case "unordered", "monotonic":
		return ir.Atomic
	case "acquire":
		return ir.Atomic | ir.Acquire
	case "release":
		return ir.Atomic | ir.Release
	case "acq_rel":
		return ir.Atomic | ir.Acquire | ir.Release
	case "seq_cst":
		return ir.Atomic | ir.Acquire | ir.Release | ir.Sequential
	}
	return 0
}

var rmwNames = [...]string{
	ir.RMWXchg: "xchg", ir.RMWAdd: "add", ir.RMWSub: "sub", ir.RMWAnd: "and", ir.RMWNand: "nand", ir.RMWOr: "or",
	ir.RMWXor: "xor", ir.RMWSMax: "max", ir.RMWSMin: "min", ir.RMWUMax: "umax", ir.RMWUMin: "umin",
	ir.RMWFAdd: "fadd", ir.RMWFSub: "fsub", ir.RMWFMax: "fmax", ir.RMWFMin: "fmin",
	ir.RMWUIncWrap: "uinc_wrap", ir.RMWUDecWrap: "udec_wrap", ir.RMWUSubCond: "usub_cond", ir.RMWUSubSat: "usub_sat",
	ir.RMWFMaximum: "fmaximum", ir.RMWFMinimum: "fminimum",
}

// checkUpdate checks an access that both reads and writes, and returns its Aux.
func (b *Builder) checkUpdate(t *Type, address Value, a *Access) uint8 {
	a.Flags |= ir.Atomic
	if b.checkAccess(t, address, a); t.Kind == Vector {
		Fail("an atomic update of a vector is not supported")
	}
	if int(a.Align) < t.ssa.Bytes() {
		return ir.Misaligned
	}
	return 0
}

// AtomicRMW applies the operation that LLVM calls name, and returns the old value.
func (b *Builder) AtomicRMW(name string, address, x Value, a Access) Value {
	i := slices.Index(rmwNames[:], name)
	if i < 0 {
		Fail("atomicrmw %s is not supported", name)
	}
	aux := b.checkUpdate(x.Type, address, &a) | uint8(i)
	if op := ir.RMW(i); op != ir.RMWXchg && (op >= ir.RMWFAdd) != (x.Type.Kind == Float) {
		Fail("atomicrmw %s cannot take the type %v", name, x.Type)
	}
	return Value{x.Type, b.emit(ir.Inst{Op: ir.AtomicRMW, Aux: aux, Flags: a.Flags, Type: x.Type.ssa, A: address.id, B: x.id})}
}

// CmpXchg stores replacement if memory holds expected. It returns the old value
// and whether it stored. The flags are those of both orderings.
func (b *Builder) CmpXchg(address, expected, replacement Value, a Access) Value {
	t := expected.Type
	RequireType(replacement, t, "the new value")
	aux := b.checkUpdate(t, address, &a)
	if t.Kind == Float {
		Fail("cmpxchg cannot take the type %v", t)
	}
	old := b.emit(ir.Inst{Op: ir.CmpXchg, Aux: aux, Flags: a.Flags, Type: t.ssa, A: address.id, B: expected.id, C: replacement.id})
	return b.fromParts(b.m.Struct([]*Type{t, b.m.I1}, false), []ir.Value{old, b.compare(ir.EQ, old, expected.id)})
}

// Fence orders the accesses around it.
func (b *Builder) Fence(ordering ir.Flags) Value {
	b.emit(ir.Inst{Op: ir.Fence, Flags: ordering})
	return b.void()
}
