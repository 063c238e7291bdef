package opt

// This file replaces base[i] in a loop with a pointer that steps, where the CPU
// cannot add and scale the index for nothing. If the counter is then left with
// nothing to do but end the loop, the pointer does that too. Where indexing
// is free, all that is invariant in the address is added ahead of the loop.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// maxAddressDepth bounds how far behind an address its terms are sought.
const maxAddressDepth = 6

// pointer is a progression that a loop's addresses follow.
type pointer struct {
	affine
	loop loop
	// pays says that stepping is cheaper than indexing, and rebases that indexing wants a new base.
	pays, rebases   bool
	phi, next, base ir.Value
}

// indexed is an address that is pointers[pointer] plus offset.
type indexed struct {
	address ir.Value
	pointer int
	offset  int64
}

// StepPointers is the last pass ahead of the legaliser.
func (o *Optimizer) StepPointers() {
	o.separateLoops()
	if o.caps.LoopPointers != 0 {
		o.replaceIndexes()
	}
	o.countToZero()
}

func (o *Optimizer) replaceIndexes() {
	o.findPointers()
	changed := false
	for i := range o.pointers {
		if p := &o.pointers[i]; p.pays {
			o.makePointer(p)
			changed = true
		} else if p.rebases {
			p.base, changed = o.valueAt(p, o.f.Const(o.f.Pointer, 0)), true
		}
	}
	for _, use := range o.indexed {
		if p := &o.pointers[use.pointer]; p.pays {
			step := o.f.Const(o.f.Pointer, use.offset-p.offset)
			*o.inst(use.address) = ir.Inst{Op: ir.Add, Type: o.f.Pointer, A: p.phi, B: step}
		}
	}
	if changed {
		o.rebase()
		o.sweep()
		for i := range o.pointers {
			o.endByPointer(&o.pointers[i])
		}
	}
}

// rebase makes the addresses that stay indexed start from their new bases.
func (o *Optimizer) rebase() {
	f := o.f
	o.thinned = o.thinned[:0]
	for _, use := range o.indexed {
		if p := &o.pointers[use.pointer]; p.base != 0 {
			scale, step := f.Const(f.Pointer, p.counter.factor), f.Const(f.Pointer, use.offset-p.offset)
			index := f.New(ir.Inst{Op: ir.Mul, Type: f.Pointer, A: p.counter.value, B: scale})
			sum := f.New(ir.Inst{Op: ir.Add, Type: f.Pointer, A: p.base, B: index})
			*o.inst(use.address) = ir.Inst{Op: ir.Add, Type: f.Pointer, A: sum, B: step}
			o.info(use.address).mark = rebased
			o.thinned = append(o.thinned, o.info(use.address).block)
		}
	}
	slices.Sort(o.thinned)
	for _, b := range slices.Compact(o.thinned) {
		for _, v := range o.reopen(b) {
			if sum := o.inst(v).A; o.info(v).mark == rebased {
				o.place(b, o.inst(sum).B)
				o.place(b, sum)
			}
			o.place(b, v)
		}
	}
}

// rebased marks an address whose operands are yet to be placed.
const rebased = -2

// simpleLoop returns the loop that holds b, if it is one that loop can describe.
func (o *Optimizer) simpleLoop(b ir.BlockID) (l loop, ok bool) {
	header := o.g.Nodes[b].Loop
	if header == ir.NoBlock || o.blocks[header].mark == hasInnerLoop || len(o.f.Blocks[header].Preds) != 2 {
		return l, false
	}
	preds := o.f.Blocks[header].Preds
	return loop{preds[0], header, preds[1]}, o.g.Nodes[preds[0]].Depth < o.g.Nodes[header].Depth
}

const hasInnerLoop = 1

func (o *Optimizer) findPointers() {
	o.pointers, o.indexed = o.pointers[:0], o.indexed[:0]
	o.resetBlocks()
	for _, b := range o.g.Order {
		if outer := o.g.Nodes[b].Outer; outer != ir.NoBlock {
			o.blocks[outer].mark = hasInnerLoop
		}
	}
	for _, b := range o.g.Order {
		l, ok := o.simpleLoop(b)
		if !ok {
			continue
		}
		for _, v := range o.f.Blocks[b].Insts {
			switch in := *o.inst(v); in.Op {
			case ir.Load:
				o.noteAddress(in.A, in.Type, l, b)
			case ir.Store:
				o.noteAddress(in.A, o.inst(in.B).Type, l, b)
			}
		}
	}
}

// noteAddress considers an access of type t in the block b.
func (o *Optimizer) noteAddress(address ir.Value, t ir.Type, l loop, b ir.BlockID) {
	var a affine
	if o.inst(address).Op == ir.Phi || !o.accumulate(&a, address, 1, l, maxAddressDepth) ||
		a.terms[0].value == 0 || a.counter.value == 0 {
		return
	}
	_, counts := o.counterOf(a.counter.value, l)
	indexes := o.canIndex(&a, t)
	if !counts && o.caps.Indexing == ir.ScaledIndex && a.stride == 0 {
		// An addition shifts its operand.
		indexes = a.counter.factor > 0 && a.counter.factor&(a.counter.factor-1) == 0
	}
	if !counts && (!indexes || address == a.counter.value || o.caps.Indexing < ir.ScaledIndex) {
		return
	}
	own := len(o.pointers)
	for own > 0 && o.pointers[own-1].loop == l {
		own--
	}
	i := own + slices.IndexFunc(o.pointers[own:], func(p pointer) bool { return p.progression == a.progression })
	if i < own {
		if i = len(o.pointers); i-own == o.caps.LoopPointers {
			return
		}
		o.pointers = append(o.pointers, pointer{affine: a, loop: l})
	}
	p := &o.pointers[i]
	scattered := a.terms[1].value != 0 || a.terms[0].factor != 1
	switch full := o.caps.Indexing == ir.FullIndex; {
	case !o.g.Dominates(b, l.latch):
	case full && indexes:
		p.rebases = p.rebases || scattered || counts && a.offset != p.offset
	case counts:
		p.pays = p.pays || !indexes || a.terms[1].value != 0 || a.offset != p.offset
	default:
		p.rebases = p.rebases || scattered ||
			a.offset != 0 && o.inst(a.terms[0].value).Op != ir.Addr && o.hidesOffset(address)
	}
	o.indexed = append(o.indexed, indexed{address, i, a.offset})
}

// hidesOffset reports whether an address adds its number ahead of the last step, where the access cannot.
func (o *Optimizer) hidesOffset(address ir.Value) bool {
	_, _, last := o.withConstant(address, ir.Add)
	return !last
}

// canIndex reports whether an access of type t scales the counter for nothing.
func (o *Optimizer) canIndex(a *affine, t ir.Type) bool {
	if a.stride != 0 {
		return false
	}
	switch scale := a.counter.factor; o.caps.Indexing {
	case ir.FullIndex:
		return scale == 1 || scale == 2 || scale == 4 || scale == 8
	case ir.ScaledIndex:
		return scale == 1 || scale == int64(t.Bytes())
	case ir.PlainIndex:
		return scale == 1
	}
	return false
}

// compute adds op, on addresses, ahead of the terminator of b.
func (o *Optimizer) compute(b ir.BlockID, op ir.Op, x, y ir.Value) ir.Value {
	return o.computeAs(o.f.Pointer, b, op, x, y)
}

func (o *Optimizer) computeAs(t ir.Type, b ir.BlockID, op ir.Op, x, y ir.Value) ir.Value {
	v := o.f.New(ir.Inst{Op: op, Type: t, A: x, B: y})
	if same := o.fold(v); same != 0 {
		return same
	}
	return o.placeBeforeEnd(b, v)
}

// scaled computes in b a term, which may be wider than an address.
func (o *Optimizer) scaled(b ir.BlockID, t term, stride ir.Value) ir.Value {
	narrowed := func(v ir.Value) ir.Value {
		if o.inst(v).Type == o.f.Pointer {
			return v
		}
		return o.compute(b, ir.Trunc, v, 0)
	}
	v := o.compute(b, ir.Mul, narrowed(t.value), o.f.Const(o.f.Pointer, t.factor))
	if stride != 0 {
		v = o.compute(b, ir.Mul, v, narrowed(stride))
	}
	return v
}

// valueAt computes, ahead of the loop, what p is when its counter is count.
func (o *Optimizer) valueAt(p *pointer, count ir.Value) ir.Value {
	b := p.loop.entry
	sum := o.f.Const(o.f.Pointer, p.offset)
	for _, t := range p.terms {
		if t.value != 0 {
			sum = o.compute(b, ir.Add, o.scaled(b, t, 0), sum)
		}
	}
	return o.compute(b, ir.Add, sum, o.scaled(b, term{count, p.counter.factor}, p.stride))
}

func (o *Optimizer) makePointer(p *pointer) {
	f, l := o.f, p.loop
	c, _ := o.counterOf(p.counter.value, l)
	first := o.valueAt(p, c.first)
	step := o.scaled(l.entry, term{f.Const(f.Pointer, c.step), p.counter.factor}, p.stride)
	p.phi, p.next = o.newCounter(l, first, step)
}

// endByPointer tests p in place of its counter.
func (o *Optimizer) endByPointer(p *pointer) {
	l := p.loop
	end := o.f.Terminator(l.latch)
	if !p.pays || p.stride != 0 || o.inst(end).Op != ir.Branch || o.info(p.phi).uses == 0 || o.info(p.counter.value).uses != 1 {
		return
	}
	c, _ := o.counterOf(p.counter.value, l)
	test := *o.inst(o.inst(end).A)
	if test.Op != ir.ICmp || !ir.Cond(test.Aux).IsEquality() || test.A != c.next || !o.isInvariant(test.B, l) ||
		o.info(c.next).uses != 2 || o.info(o.inst(end).A).uses != 1 ||
		o.inst(c.phi).Type != o.f.Pointer || !o.endsTogether(p, c, test.B) {
		return
	}
	test.A, test.B = p.next, o.valueAt(p, test.B)
	again := o.placeBeforeEnd(l.latch, o.f.New(test))
	o.inst(end).A = again
}

// endsTogether reports whether p reaches its last value no sooner than its
// counter does. Scaling loses the upper bits of a bound, which matters unless
// the loop must access memory all the way there, in steps too short to go round.
func (o *Optimizer) endsTogether(p *pointer, c counter, bound ir.Value) bool {
	const maxScale = 1 << 12
	scale, l := max(p.counter.factor, -p.counter.factor), p.loop
	first, knowsFirst := o.f.IntValue(c.first)
	last, knowsLast := o.f.IntValue(bound)
	switch {
	case scale == 1:
		return true
	case scale <= 0 || scale > maxScale:
		return false
	case knowsFirst && knowsLast && first == 0 && c.step == 1 && uint64(last) <= ir.Mask(o.f.Pointer.Bits())/uint64(scale):
		return true
	}
	// An address comes back only after it has met each multiple of the lowest bit of its step.
	step := c.step * scale
	return step&(2*maxScale-1) != 0 && l.header == l.latch && !o.calls(l.header)
}

func (o *Optimizer) calls(b ir.BlockID) bool {
	return slices.ContainsFunc(o.f.Blocks[b].Insts, func(v ir.Value) bool { return o.inst(v).Op == ir.Call })
}
