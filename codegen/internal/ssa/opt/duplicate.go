package opt

// This file gives an edge its own copy of the block that it leads to. That
// threads a branch whose outcome the edge decides, and rotates a loop. The
// block's values pass through slots meanwhile, and promotion repairs the SSA form.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

const (
	maxThreadedSize = 8
	// maxThreadedTotal bounds the instructions in all copies of one block.
	maxThreadedTotal = 48
	maxRotatedSize   = 20
	// maxDuplications keeps the repair, which takes a walk for each slot, linear.
	maxDuplications = 256
	duplicated      = 1
)

// edge leads from one block to another.
type edge struct{ from, to ir.BlockID }

// copySize returns what a copy of b would add, or false if it must not be copied.
func (o *Optimizer) copySize(b ir.BlockID) (size int, ok bool) {
	block := &o.f.Blocks[b]
	for _, v := range block.Insts {
		switch in := o.inst(v); in.Op {
		case ir.Phi, ir.Result, ir.Jump, ir.Branch:
		case ir.Switch:
			size += int(in.B) / 8
		case ir.Call:
			if size += int(in.B) + 2; in.Flags&ir.ReturnsTwice != 0 || o.f.Attrs&ir.NoMerge != 0 {
				return 0, false
			}
		default:
			if size++; effectOf(in) == writesShared || in.Op.IsTerminator() {
				return 0, false
			}
		}
	}
	return size, block.Symbol == 0 && (size <= 1 || !o.forSize())
}

func (o *Optimizer) forSize() bool { return o.f.Attrs&ir.OptimizeSize != 0 }

// isPlainEdge reports whether the edges that leave b may be redirected.
func (o *Optimizer) isPlainEdge(b ir.BlockID) bool {
	op := o.inst(o.f.Terminator(b)).Op
	return op == ir.Jump || op == ir.Branch || op == ir.Switch
}

func (o *Optimizer) isHeader(b ir.BlockID) bool { return o.g.Nodes[b].Loop == b }

// Thread lets each edge that decides the next branch go straight to its outcome.
func (o *Optimizer) Thread() {
	const rounds = 4
	for i := 0; i < rounds && o.threadEdges(); i++ {
		o.Combine()
	}
}

func (o *Optimizer) threadEdges() bool {
	const maxPreds = 64
	o.copies = o.copies[:0]
	for _, b := range o.g.Order {
		block := &o.f.Blocks[b]
		if len(block.Preds) < 2 || len(block.Preds) > maxPreds || o.isHeader(b) || len(o.copies) > maxDuplications {
			continue
		}
		size, ok := o.copySize(b)
		if !ok || size > maxThreadedSize {
			continue
		}
		total := 0
		for _, pred := range block.Preds {
			if total+size <= maxThreadedTotal && o.isPlainEdge(pred) && o.decides(edge{pred, b}, size) {
				o.copies, total = append(o.copies, edge{pred, b}), total+size
			}
		}
	}
	return o.duplicateBlocks()
}

// decides reports whether a block's way out is known on one way in.
func (o *Optimizer) decides(e edge, size int) bool {
	block, end := &o.f.Blocks[e.to], *o.inst(o.f.Terminator(e.to))
	if end.Op == ir.Jump {
		// A block that only gathers values for the phis of a test hides them from it.
		next := block.Succs[0]
		nextSize, ok := o.copySize(next)
		return size == 0 && len(block.Insts) > 1 && ok && nextSize <= maxThreadedSize && !o.isHeader(next) &&
			len(o.f.Blocks[next].Succs) > 1 && len(o.f.Phis(next)) > 0
	}
	o.findGuards(e.from)
	o.addEdgeGuard(e.from, e.to)
	condition := end.A
	if end.Op == ir.Switch {
		condition = end.C
	}
	known := o.valueOn(e, condition, 4)
	return known != 0 && o.inst(o.guarded(known)).Op == ir.Const
}

// valueOn returns a value that v equals when its block is entered by e, or zero.
func (o *Optimizer) valueOn(e edge, v ir.Value, depth int) ir.Value {
	in := *o.inst(v)
	switch {
	case in.Op.IsConstant() || o.info(v).block != e.to:
		return v
	case in.Op == ir.Phi:
		return o.f.Input(v, e.from).Value
	case depth == 0 || !in.Op.IsPure() || in.Op.Arity() == 0 || in.Op.Arity() == 3:
		return 0
	}
	if in.A = o.valueOn(e, in.A, depth-1); in.A == 0 {
		return 0
	}
	if in.B != 0 {
		if in.B = o.valueOn(e, in.B, depth-1); in.B == 0 {
			return 0
		}
	}
	if in.Op == ir.ICmp && isSmallInt(o.inst(in.A).Type) {
		return o.decide(ir.Cond(in.Aux), in.A, in.B)
	}
	return o.f.Evaluate(&in)
}

// Rotate moves the test at the top of each loop to its bottom, and leaves a copy ahead of it.
func (o *Optimizer) Rotate() {
	o.copies = o.copies[:0]
	for _, b := range o.g.Order {
		block := &o.f.Blocks[b]
		if !o.isHeader(b) || !o.g.Nodes[b].EnteredOnce || !o.isPlainEdge(block.Preds[0]) || len(o.copies) > maxDuplications ||
			o.inst(o.f.Terminator(b)).Op != ir.Branch || !o.exits(b, b) {
			continue
		}
		size, ok := o.copySize(b)
		testsAtBottom := !slices.ContainsFunc(block.Preds[1:], func(latch ir.BlockID) bool { return !o.testsCounter(b, latch) })
		if ok && size <= maxRotatedSize && !testsAtBottom && !slices.ContainsFunc(block.Succs, o.isHeader) {
			o.copies = append(o.copies, edge{block.Preds[0], b})
		}
	}
	if o.duplicateBlocks() {
		o.Combine()
	}
}

// exits reports whether an edge leads from b out of the loop with the given header.
func (o *Optimizer) exits(header, b ir.BlockID) bool {
	return slices.ContainsFunc(o.f.Blocks[b].Succs, func(succ ir.BlockID) bool { return !o.inLoop(header, succ) })
}

// testsCounter reports whether a latch ends its loop in the ordinary way, and not only by failing.
func (o *Optimizer) testsCounter(header, latch ir.BlockID) bool {
	return slices.ContainsFunc(o.f.Blocks[latch].Succs, func(succ ir.BlockID) bool {
		return !o.inLoop(header, succ) && o.inst(o.f.Terminator(succ)).Op != ir.Unreachable
	})
}

// inLoop allows for blocks that are newer than the graph, which lie in no loop of interest.
func (o *Optimizer) inLoop(header, b ir.BlockID) bool {
	return int(b) < len(o.g.Nodes) && o.g.InLoop(header, b)
}

// duplicateBlocks gives each edge in o.copies its own block, and reports whether there are any.
func (o *Optimizer) duplicateBlocks() bool {
	if len(o.copies) == 0 {
		return false
	}
	o.resetBlocks()
	for _, e := range o.copies {
		o.blocks[e.to].mark = duplicated
	}
	o.demotePhis()
	o.demoteValues()
	if o.f.Debug != nil {
		o.noteDemoted()
	}
	for _, e := range o.copies {
		o.f.Redirect(e.from, e.to, o.copyBlock(e.to))
	}
	o.reshaped = true
	o.reanalyze()
	o.promoteSlots()
	o.sweep()
	return true
}

func (o *Optimizer) slotFor(v ir.Value) ir.Value {
	return o.f.NewSlot(int64(o.inst(v).Type.Bytes()), 1)
}

// demotePhis turns the phis of the marked blocks into loads of what their predecessors store.
func (o *Optimizer) demotePhis() {
	f := o.f
	for _, b := range o.g.Order {
		if o.blocks[b].mark != duplicated {
			continue
		}
		for _, phi := range slices.Clone(f.Phis(b)) {
			in, slot := *o.inst(phi), o.slotFor(phi)
			for _, input := range f.Edges(&in) {
				o.placeBeforeEnd(input.From, f.New(ir.Inst{Op: ir.Store, A: slot, B: input.Value}))
			}
			*o.inst(phi) = ir.Inst{Op: ir.Load, Type: in.Type, A: slot}
		}
	}
}

// demoteValues has other blocks load the values of the marked ones, which store them last.
func (o *Optimizer) demoteValues() {
	f := o.f
	for i := range o.values {
		o.values[i].mark = 0
	}
	o.work = o.work[:0]
	isForeign := func(v ir.Value, b ir.BlockID) bool {
		home := o.info(v).block
		return !o.inst(v).Op.IsConstant() && home != b && o.blocks[home].mark == duplicated
	}
	reload := func(v ir.Value) ir.Value {
		if o.info(v).mark == 0 {
			o.values[v].mark, o.work = int32(o.slotFor(v)), append(o.work, v)
		}
		return f.New(ir.Inst{Op: ir.Load, Type: o.inst(v).Type, A: ir.Value(o.values[v].mark)})
	}
	mayReadForeign := func(in *ir.Inst) bool {
		x, y, z := in.Direct()
		marks := o.blocks[o.info(x).block].mark | o.blocks[o.info(y).block].mark | o.blocks[o.info(z).block].mark
		return marks != 0 || in.HasList()
	}
	var operands []ir.Value
	for _, b := range o.g.Order {
		for _, v := range o.reopen(b) {
			if in := o.inst(v); in.Op != ir.Phi && mayReadForeign(in) {
				operands = operands[:0]
				f.Operands(o.inst(v), func(operand *ir.Value) { operands = append(operands, *operand) })
				for i, operand := range operands {
					if isForeign(operand, b) {
						operands[i] = o.place(b, reload(operand))
					}
				}
				rest := operands
				f.Operands(o.inst(v), func(operand *ir.Value) { *operand, rest = rest[0], rest[1:] })
			}
			o.place(b, v)
		}
	}
	for _, b := range o.g.Order {
		o.old = append(o.old[:0], f.Phis(b)...)
		for _, phi := range o.old {
			for i, input := range f.Edges(o.inst(phi)) {
				if isForeign(input.Value, input.From) {
					load := o.placeBeforeEnd(input.From, reload(input.Value))
					f.Edges(o.inst(phi))[i].Value = load
				}
			}
		}
	}
	for _, v := range o.work {
		o.placeBeforeEnd(o.values[v].block, f.New(ir.Inst{Op: ir.Store, A: ir.Value(o.values[v].mark), B: v}))
	}
}

// copyBlock copies b, which has no phis, and whose values only it and its successors' phis read.
func (o *Optimizer) copyBlock(b ir.BlockID) ir.BlockID {
	f := o.f
	twin := f.NewBlock()
	f.Blocks[twin].Succs = append(f.Blocks[twin].Succs, f.Blocks[b].Succs...)
	f.Blocks[twin].Unlikely = f.Blocks[b].Unlikely
	translate := func(v *ir.Value) {
		if state := o.info(*v); state.block == b && !o.inst(*v).Op.IsConstant() {
			*v = ir.Value(state.mark)
		}
	}
	for _, v := range f.Blocks[b].Insts {
		in := f.Duplicate(*o.inst(v))
		f.Operands(&in, translate)
		again := o.place(twin, f.New(in))
		o.info(v).mark = int32(again)
		o.follower.noteTwin(twin, v, again)
	}
	for _, succ := range f.Blocks[b].Succs {
		for _, phi := range f.Phis(succ) {
			value := f.Input(phi, b).Value
			translate(&value)
			f.AddInput(phi, ir.Edge{From: twin, Value: value})
		}
	}
	return twin
}
