package ir

import (
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// A Copier copies code from one function to another. It is a workspace.
type Copier struct {
	to, from *Func
	values   []Value
	blocks   []BlockID
	slots    []isa.Target
	// copy would be allocated if it were a local variable.
	copy  Inst
	debug debugCopier
	// Compact builds its copy in these.
	insts     []Inst
	constants constantTable
}

// Compact returns a copy of f that holds only what its reachable blocks use. G must describe f.
// The copy can be read, but only [Func.Restore] makes it fit to be changed.
func (c *Copier) Compact(f *Func, g *Graph) *Func {
	to := &Func{Header: f.Header, Insts: append(c.insts[:0], Inst{}), constants: c.constants}
	to.Blocks = make([]Block, 0, len(g.Order))
	to.lists, to.edges = make([]Value, 0, len(f.lists)), make([]Edge, 0, len(f.edges))
	to.parts = make([]Part, 0, len(f.parts))
	to.Signatures = make([]Signature, 0, len(f.Signatures))
	to.constants.reset()
	to.Signature = to.copySignature(f.Signature)
	c.Copy(to, f, g.Order, nil)
	if f.Debug != nil {
		c.compactDebug()
	}
	// A label that is never jumped to may still have its address taken.
	for b := range f.Blocks {
		if symbol := f.Blocks[b].Symbol; symbol != 0 && !g.Reachable(BlockID(b)) {
			to.Blocks[to.NewBlock()].Symbol = symbol
		}
	}
	c.insts, to.Insts = to.Insts, slices.Clone(to.Insts)
	c.constants, to.constants.buckets = to.constants, nil
	return to
}

// Restore makes f the function that [Copier.Compact] has given, which must not be used again.
func (f *Func) Restore(kept *Func) {
	// The lists of f's blocks may overlap by now.
	clear(f.Blocks)
	old := *f
	*f = *kept
	f.Insts = append(workspace.Emptied(old.Insts, len(kept.Insts)), kept.Insts...)
	f.Blocks = append(workspace.Emptied(old.Blocks, len(kept.Blocks)), kept.Blocks...)
	f.lists, f.edges = append(old.lists[:0], kept.lists...), append(old.edges[:0], kept.edges...)
	f.Signatures, f.parts = append(old.Signatures[:0], kept.Signatures...), old.parts[:0]
	f.constants.buckets = old.constants.buckets
	f.indexConstants(max(minConstantBuckets, 2<<bits.Len(uint(f.constants.count))))
}

// Copy adds the given blocks of from to another function, and returns the first.
// No other block may be a successor or define an operand. If args is not nil,
// its values stand for the parameters.
func (c *Copier) Copy(to, from *Func, blocks []BlockID, args []Value) BlockID {
	c.to, c.from = to, from
	c.values, c.slots = workspace.Zeroed(c.values, len(from.Insts)), workspace.Zeroed(c.slots, len(from.Slots))
	c.blocks = workspace.Zeroed(c.blocks, len(from.Blocks))
	var size, links int
	for _, b := range blocks {
		source := &from.Blocks[b]
		size, links = size+len(source.Insts), links+len(source.Succs)+len(source.Preds)
	}
	to.Insts = workspace.Reserved(to.Insts, len(to.Insts)+size)
	values, neighbours := make([]Value, size), make([]BlockID, links)
	for _, b := range blocks {
		c.blocks[b] = to.NewBlock()
		source, block := &from.Blocks[b], &to.Blocks[c.blocks[b]]
		block.Symbol, block.Unlikely = source.Symbol, source.Unlikely
		block.Insts = carve(&values, len(source.Insts))
		block.Succs, block.Preds = carve(&neighbours, len(source.Succs)), carve(&neighbours, len(source.Preds))
		for _, v := range source.Insts {
			if in := &from.Insts[v]; in.Op == Param && args != nil {
				c.values[v] = args[in.A]
				continue
			}
			c.values[v] = to.New(Inst{})
			block.Insts = append(block.Insts, c.values[v])
		}
	}
	for _, b := range blocks {
		block := &to.Blocks[c.blocks[b]]
		for _, succ := range from.Blocks[b].Succs {
			block.Succs = append(block.Succs, c.blocks[succ])
		}
		for _, v := range from.Blocks[b].Insts {
			if from.Insts[v].Op != Param || args == nil {
				c.copyInst(c.values[v], &from.Insts[v])
			}
		}
	}
	return c.blocks[blocks[0]]
}

// carve takes an empty list with room for n elements from a pool.
func carve[T any](pool *[]T, n int) []T {
	list := (*pool)[:0:n]
	*pool = (*pool)[n:]
	return list
}

// copyInst makes v a copy of in.
func (c *Copier) copyInst(v Value, in *Inst) {
	if in.HasList() || ops[in.Op].shape == valueC {
		copied := c.listedInst(in)
		c.to.Insts[v] = copied
		return
	}
	x, y, z := in.Direct()
	a, b, last := c.value(x), c.value(y), c.value(z)
	copied := &c.to.Insts[v]
	*copied = *in
	// A field that is no value stays, since both its parts are zero.
	copied.A, copied.B, copied.C = in.A^x^a, in.B^y^b, in.C^z^last
}

// value returns the copy of an operand, and makes it if that is a constant.
func (c *Copier) value(v Value) Value {
	if c.values[v] == 0 && v != 0 {
		c.values[v] = c.constant(&c.from.Insts[v])
	}
	return c.values[v]
}

func (c *Copier) listedInst(in *Inst) Inst {
	to, from := c.to, c.from
	// Constants first, since nothing may be added while operands are visited.
	from.Operands(in, func(v *Value) { c.value(*v) })
	if in.Op == Switch {
		for _, arm := range from.Cases(in) {
			c.values[arm.Value] = c.constant(&from.Insts[arm.Value])
		}
	}
	c.copy = to.withOperandsOf(*in, from)
	in = &c.copy
	to.Operands(in, func(v *Value) { *v = c.values[*v] })
	switch in.Op {
	case Phi:
		for i, edge := range to.Edges(in) {
			to.Edges(in)[i].From = c.blocks[edge.From]
		}
	case Switch, TableJump:
		for i, arm := range to.Cases(in) {
			to.Cases(in)[i] = Case{c.values[arm.Value], c.blocks[arm.To]}
		}
	case Call:
		to.Signatures = append(to.Signatures, to.copySignature(from.Signatures[in.C]))
		in.C = Value(len(to.Signatures) - 1)
	case InlineAsm:
		asm := from.Asms[in.C]
		asm.Operands = slices.Clone(asm.Operands)
		to.Asms = append(to.Asms, asm)
		in.C = Value(len(to.Asms) - 1)
	}
	return *in
}

func (c *Copier) constant(in *Inst) Value {
	to, target := c.to, in.Target()
	switch {
	case in.Op == WideConst:
		return to.WideConst(in.Type, c.from.Words(in))
	case in.Op != Addr:
		return to.intern(in.Op, in.Type, in.A, in.Int())
	case target.Kind() == isa.ExternTarget:
		target = to.Insts[to.Extern(c.from.Externs[target.Index()])].Target()
	case target.Kind() == isa.SlotTarget:
		slot := &c.slots[target.Index()]
		if *slot == 0 {
			*slot = isa.SlotTarget.At(len(to.Slots))
			to.Slots = append(to.Slots, c.from.Slots[target.Index()])
		}
		target = *slot
	}
	return to.Addr(target, in.Int())
}

func (f *Func) copySignature(s Signature) Signature {
	s.Params, s.Results = f.Parts(s.Params...), f.Parts(s.Results...)
	return s
}

// Duplicate returns in with lists of operands that are its own.
func (f *Func) Duplicate(in Inst) Inst { return f.withOperandsOf(in, f) }

func (f *Func) withOperandsOf(in Inst, from *Func) Inst {
	switch ops[in.Op].shape {
	case valueList:
		return f.WithArgs(in, from.Args(&in)...)
	case edgeList:
		return f.WithEdges(in, from.Edges(&in)...)
	case valueC:
		return f.WithCases(in, from.Cases(&in)...)
	}
	return in
}
