package build

// This file turns allocas into stack slots, where it can.

import (
	"cmp"
	"math/bits"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// maxLateSlot is the largest alloca outside the entry block that may become a
// slot: a slot takes up stack even when its block does not run.
const maxLateSlot = 1024

// Alloca reserves stack for count objects of type t; for one, if count has no type.
func (b *Builder) Alloca(t *Type, count Value, align uint32) Value {
	t.requireSize()
	align = cmp.Or(align, t.align.abi)
	n := uint64(1)
	if count.Type != nil {
		if count.Type.Kind != Int {
			Fail("the number of elements has the type %v, and must be an integer", count.Type)
		}
		in := &b.f.Insts[count.id]
		if in.Op != ir.Const {
			size := b.scale(b.resize(ir.ZExt, b.f.Pointer, count.id), t.size)
			return Value{b.m.Ptr, b.emit(ir.Inst{Op: ir.Alloca, Aux: ir.Log2(align), Type: b.f.Pointer, A: size})}
		}
		n = in.Uint()
	}
	overflow, size := bits.Mul64(n, t.size)
	if b.block != 0 {
		b.lateAllocas++
		return Value{b.m.Ptr, b.emit(ir.Inst{Op: ir.Alloca, Aux: ir.Log2(align), Type: b.f.Pointer, A: b.offset(int64(size))})}
	}
	if overflow != 0 || size > maxObjectSize {
		failTooLarge()
	}
	b.m.requireFits(size)
	return Value{b.m.Ptr, b.variable(int64(size), int64(align), b.contentsOf(t, n))}
}

// settleAllocas turns the small allocas that simple compilers put wherever a
// variable is declared into slots. That is safe if the alloca runs at most
// once, or if its address cannot outlive the next time that it runs.
func (b *Builder) settleAllocas(g *ir.Graph) {
	f := b.f
	escapes, irreducible := b.escapingAllocas(g), g.IsIrreducible(f)
	for _, root := range b.roots {
		// A root has one place, however often its alloca runs.
		escapes[f.Resolve(root.address)] = false
	}
	for _, id := range g.Order {
		kept := f.Blocks[id].Insts[:0]
		for _, v := range f.Blocks[id].Insts {
			in := f.Insts[v]
			if in.Op == ir.Alloca && (!escapes[v] || !irreducible && g.Nodes[id].Loop == ir.NoBlock) {
				if size, ok := f.IntValue(in.A); ok && uint64(size) <= maxLateSlot {
					slot := b.variable(size, int64(in.Align()), ir.Buffer)
					f.Insts[v] = ir.Inst{Op: ir.Alias, Type: in.Type, A: slot}
					b.standIns = append(b.standIns, v)
					continue
				}
			}
			kept = append(kept, v)
		}
		f.Blocks[id].Insts = kept
	}
	b.replaceStandIns(g)
}

// escapingAllocas marks the allocas whose address serves for more than loading and storing.
func (b *Builder) escapingAllocas(g *ir.Graph) []bool {
	f := b.f
	origins, escapes := make([]ir.Value, len(f.Insts)), make([]bool, len(f.Insts))
	for _, id := range g.Order {
		for _, v := range f.Blocks[id].Insts {
			switch in := &f.Insts[v]; in.Op {
			case ir.Alloca:
				origins[v] = v
			case ir.Add:
				origins[v] = origins[in.A]
			}
		}
	}
	for _, id := range g.Order {
		for _, v := range f.Blocks[id].Insts {
			in := &f.Insts[v]
			contained := in.Op == ir.Load || in.Op == ir.Store || in.Op == ir.Add || in.Op == ir.MemSet
			f.Operands(in, func(operand *ir.Value) {
				if !contained || operand != &in.A {
					escapes[origins[*operand]] = true
				}
			})
		}
	}
	return escapes
}
