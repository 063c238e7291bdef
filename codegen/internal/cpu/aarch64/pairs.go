package aarch64

// This file brings together the loads of neighbouring words. They then get
// different registers, and the last pass can join them.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
)

// loadPair is a load still to be selected, which must also give the value of a later one.
type loadPair struct{ first, second ir.Value }

// loadWithPartner selects v and a load that has been left to it, if there is one.
func (b *Backend) loadWithPartner(v ir.Value) bool {
	i := slices.IndexFunc(b.pairs, func(p loadPair) bool { return p.first == v })
	if i < 0 {
		return false
	}
	for _, load := range [...]ir.Value{v, b.pairs[i].second} {
		b.access(a64.LDR, b.Type(load), b.Def(load), b.Inst(load).A, 0)
	}
	b.pairs = slices.Delete(b.pairs, i, i+1)
	return true
}

// leaveToPartner looks just ahead of the load v for one of the word beside it.
func (b *Backend) leaveToPartner(v ir.Value, in *ir.Inst) bool {
	const window = 24
	size := int64(in.Type.Bytes())
	if !b.Optimize || size < 4 || in.HasSideEffect() {
		return false
	}
	base, offset := b.BaseOffset(in.A)
	earlier := b.Earlier()
	for i := len(earlier) - 1; i >= max(len(earlier)-window, 0); i-- {
		first, other := earlier[i], b.Inst(earlier[i])
		if other.Op != ir.Load && other.Op != ir.Store || other.Flags&(ir.Volatile|ir.Atomic) != 0 {
			if other.HasSideEffect() {
				return false
			}
			continue
		}
		otherBase, at := b.BaseOffset(other.A)
		if other.Op == ir.Store {
			distance := offset - at
			if otherBase != base || distance > -size && distance < int64(b.Type(other.B).Bytes()) {
				return false
			}
			continue
		}
		if otherBase == base && other.Type == in.Type && (at == offset-size || at == offset+size) &&
			a64.IsPairOffset(min(at, offset), accessSize(in.Type)) && a64.IsOffset(offset, accessSize(in.Type)) &&
			b.needsRegister(first, earlier[i+1:]) {
			b.Reg(first)
			b.pairs = append(b.pairs, loadPair{first, v})
			return true
		}
	}
	return false
}

// needsRegister reports whether a load has no partner, and is read as it is: by later code, or by one of between.
func (b *Backend) needsRegister(load ir.Value, between []ir.Value) bool {
	reads := func(v ir.Value) bool {
		x, y, _ := b.Inst(v).Direct()
		return (x == load || y == load) && b.Inst(v).Op != ir.SExt && b.Inst(v).Op != ir.Bitcast
	}
	return (b.Asked(load) || slices.ContainsFunc(between, reads)) &&
		!slices.ContainsFunc(b.pairs, func(p loadPair) bool { return p.first == load })
}
