package opt

// This file splits aggregates. It rewrites the block copies of a slot, and the
// accesses that straddle its fields, so that each field is loaded and stored
// alone. The slot can then be promoted.

import (
	"cmp"
	"math/bits"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
)

const (
	// maxSplitSize is the size of the largest slot to split.
	maxSplitSize = 128
	// maxFields bounds the loads and stores that replace one block copy.
	maxFields = 16
)

// byteSet is a set of offsets in a slot, up to its end.
type byteSet [maxSplitSize/64 + 1]uint64

func (s *byteSet) add(at int64)      { s[at/64] |= 1 << (at % 64) }
func (s *byteSet) has(at int64) bool { return s[at/64]>>(at%64)&1 != 0 }

// aggregate is the plan for one slot.
type aggregate struct {
	// cuts are where fields start and end, and inside the offsets that lie within a stored scalar.
	cuts, inside byteSet
	// types has the type of the narrowest access at each offset.
	types [maxSplitSize]ir.Type
	// kept slots stay as they are.
	kept bool
}

// slotRange is part of a slot that may be split.
type slotRange struct {
	*aggregate
	start, end int64
}

// rangeAt returns the part of such a slot that size bytes at an address take.
func (o *Optimizer) rangeAt(address ir.Value, size int64) (r slotRange, ok bool) {
	slot, ok := o.slotOf(address)
	if !ok || slot >= len(o.aggregates) || o.aggregates[slot] == nil || o.aggregates[slot].kept {
		return r, false
	}
	start := o.inst(address).Int()
	return slotRange{o.aggregates[slot], start, start + size}, true
}

// fields yields the offset and the type of each field that overlaps r.
func (r slotRange) fields(yield func(at int64, t ir.Type) bool) {
	at := r.start
	for at > 0 && !r.cuts.has(at) {
		at--
	}
	for at < r.end {
		end := at + 1
		for !r.cuts.has(end) {
			end++
		}
		t := r.types[at]
		if int64(t.Bits()) != 8*(end-at) {
			t = ir.Int(8 * int(end-at))
		}
		if !yield(at, t) {
			return
		}
		at = end
	}
}

// splitAggregates reports whether it has changed anything.
func (o *Optimizer) splitAggregates() bool {
	if !o.findAggregates() {
		return false
	}
	o.cutAggregates()
	o.checkAggregates()
	changed := false
	for _, b := range o.g.Order {
		o.current = b
		for _, v := range o.reopen(b) {
			if o.splitAccess(v) {
				changed = true
			} else {
				o.place(b, v)
			}
		}
	}
	return changed
}

// eachRange visits the addresses that a plain access of a known size takes.
func (o *Optimizer) eachRange(in *ir.Inst, visit func(address ir.Value, size int64, t ir.Type)) bool {
	switch effectOf(in) {
	case loads:
		visit(in.A, int64(in.Type.Bytes()), in.Type)
	case stores:
		t := o.inst(in.B).Type
		visit(in.A, int64(t.Bytes()), t)
	case writesBlock:
		size, ok := o.f.IntValue(in.C)
		if !ok || size <= 0 || in.Op == ir.MemSet && o.inst(in.B).Op != ir.Const {
			return false
		}
		if visit(in.A, size, ir.Void); in.Op != ir.MemSet {
			visit(in.B, size, ir.Void)
		}
	default:
		return false
	}
	return true
}

// findAggregates lists the accesses of the small slots that are used only at known offsets.
func (o *Optimizer) findAggregates() bool {
	f := o.f
	kept := workspace.Zeroed(o.vars.escapes, len(f.Slots))
	o.vars.escapes, o.work = kept, o.work[:0]
	keep := func(v *ir.Value) {
		if slot, ok := o.slotOf(*v); ok {
			kept[slot] = true
		}
	}
	for _, b := range o.g.Order {
		for _, v := range f.Blocks[b].Insts {
			in, names := o.inst(v), false
			known := o.eachRange(in, func(address ir.Value, size int64, _ ir.Type) {
				if slot, ok := o.slotOf(address); ok {
					at, whole := o.inst(address).Int(), f.Slots[slot].Size
					names, kept[slot] = true, kept[slot] || whole > maxSplitSize || at < 0 || at > whole-size
				}
			})
			switch {
			case !known:
				f.Operands(in, keep)
			case in.Op == ir.Store:
				keep(&in.B)
			}
			if names {
				o.work = append(o.work, v)
			}
		}
	}
	o.aggregates = workspace.Zeroed(o.aggregates, len(f.Slots))
	found := false
	for _, v := range o.work {
		o.eachRange(o.inst(v), func(address ir.Value, _ int64, _ ir.Type) {
			if slot, ok := o.slotOf(address); ok && !kept[slot] && o.aggregates[slot] == nil {
				o.aggregates[slot], found = new(aggregate), true
			}
		})
	}
	return found
}

func (o *Optimizer) eachSlotRange(visit func(in *ir.Inst, r slotRange, t ir.Type)) {
	for _, v := range o.work {
		in := o.inst(v)
		o.eachRange(in, func(address ir.Value, size int64, t ir.Type) {
			if r, ok := o.rangeAt(address, size); ok {
				visit(in, r, t)
			}
		})
	}
}

// cutAggregates chooses the fields. A load makes no cut in what is stored whole,
// since its bits are quickly extracted.
func (o *Optimizer) cutAggregates() {
	o.eachSlotRange(func(in *ir.Inst, r slotRange, t ir.Type) {
		for at := r.start + 1; in.Op == ir.Store && at < r.end; at++ {
			r.inside.add(at)
		}
		if old := r.types[r.start]; t != ir.Void && (old == ir.Void || t.Bits() < old.Bits() && !r.inside.has(r.end)) {
			r.types[r.start] = t
		}
	})
	o.eachSlotRange(func(in *ir.Inst, r slotRange, _ ir.Type) {
		for _, at := range [...]int64{r.start, r.end} {
			if in.Op != ir.Load || !r.inside.has(at) {
				r.cuts.add(at)
			}
		}
	})
	const rounds = 3
	for range rounds {
		for _, v := range o.work {
			o.shareCuts(o.inst(v))
		}
	}
	for slot, a := range o.aggregates {
		if a != nil {
			a.cutNaturally(o.f.Slots[slot].Size, int64(o.caps.Word.Bytes()))
		}
	}
}

// shareCuts gives the same fields to both ends of a copy between slots.
func (o *Optimizer) shareCuts(in *ir.Inst) {
	if in.Op != ir.MemCopy && in.Op != ir.MemMove {
		return
	}
	size, _ := o.f.IntValue(in.C)
	to, toOK := o.rangeAt(in.A, size)
	from, fromOK := o.rangeAt(in.B, size)
	for i := int64(0); toOK && fromOK && i < size; i++ {
		if x, y := to.start+i, from.start+i; to.cuts.has(x) || from.cuts.has(y) {
			to.cuts.add(x)
			from.cuts.add(y)
			to.types[x], from.types[y] = cmp.Or(to.types[x], from.types[y]), cmp.Or(from.types[y], to.types[x])
		}
	}
}

// cutNaturally divides the stretches that no scalar fills into ones that an integer does.
func (a *aggregate) cutNaturally(size, word int64) {
	a.cuts.add(size)
	for at, t := range (slotRange{a, 0, size}).fields {
		if t == a.types[at] && (t.Bytes()&(t.Bytes()-1) == 0 || !t.IsInt()) {
			continue
		}
		for end := at + int64(t.Bytes()); at < end; a.cuts.add(at) {
			at += min(1<<ir.Log2(end-at), int64(1)<<bits.TrailingZeros64(uint64(at|word)))
		}
	}
}

// checkAggregates keeps the slots that cannot be split, or would not gain by it.
func (o *Optimizer) checkAggregates() {
	o.eachSlotRange(func(in *ir.Inst, r slotRange, t ir.Type) {
		count, exact, plain := 0, false, t == ir.Void || isPlainScalar(t)
		for at, field := range r.fields {
			count++
			exact = at == r.start && field.Bits() == t.Bits()
			plain = plain && (isPlainScalar(field) || in.Op == ir.MemCopy || in.Op == ir.MemMove)
		}
		r.kept = r.kept || count > maxFields || o.forSize() && count > maxFields/4 || !plain && !(exact && count == 1)
	})
}

func isPlainScalar(t ir.Type) bool { return !t.IsVector() && t.Bits() <= 64 }

// splitAccess emits what replaces v, if anything does.
func (o *Optimizer) splitAccess(v ir.Value) bool {
	in := *o.inst(v)
	var r slotRange
	var t ir.Type
	o.eachRange(&in, func(address ir.Value, size int64, accessed ir.Type) {
		if found, ok := o.rangeAt(address, size); ok && r.aggregate == nil {
			r, t = found, accessed
		}
	})
	if r.aggregate == nil {
		return false
	}
	o.pos = in.Pos
	for at, field := range r.fields {
		if at == r.start && field.Bits() == t.Bits() {
			return false
		}
	}
	switch in.Op {
	case ir.Load:
		o.replace(v, o.loadFields(in.A, t))
	case ir.Store:
		o.storeFields(in.A, in.B)
	case ir.MemSet:
		pattern := int64(o.inst(in.B).Uint() * (^uint64(0) / 0xff))
		for at, field := range r.fields {
			o.access(ir.Store, ir.Void, in.A, at-r.start, o.f.Const(field, pattern), 0)
		}
	default:
		o.copyFields(&in, r)
	}
	return true
}

// copyFields does all loads ahead of the stores, since the two may overlap.
func (o *Optimizer) copyFields(in *ir.Inst, r slotRange) {
	var values [maxFields]ir.Value
	n := 0
	for at, field := range r.fields {
		values[n] = o.access(ir.Load, field, in.B, at-r.start, 0, in.Aux)
		n++
	}
	for i, value := range values[:n] {
		o.access(ir.Store, ir.Void, in.A, o.bytesOf(values[:i]), value, in.Aux)
	}
}

func (o *Optimizer) bytesOf(values []ir.Value) (size int64) {
	for _, v := range values {
		size += int64(o.inst(v).Type.Bytes())
	}
	return size
}

// access adds a load or a store at an offset from an address with the given alignment.
func (o *Optimizer) access(op ir.Op, t ir.Type, address ir.Value, offset int64, value ir.Value, align uint8) ir.Value {
	if offset != 0 {
		address = o.add(ir.Add, o.f.Pointer, address, o.f.Const(o.f.Pointer, offset))
		align = min(align, uint8(bits.TrailingZeros64(uint64(offset))))
	}
	return o.place(o.current, o.f.New(ir.Inst{Op: op, Aux: align, Type: t, A: address, B: value, Pos: o.pos}))
}

// add adds an instruction to the current block, unless it folds away.
func (o *Optimizer) add(op ir.Op, t ir.Type, a, b ir.Value) ir.Value {
	v := o.f.New(ir.Inst{Op: op, Type: t, A: o.f.Resolve(a), B: b, Pos: o.pos})
	if same := o.fold(v); same != 0 {
		return same
	}
	return o.place(o.current, v)
}

// resized returns the bits of the scalar x as a t: cut off, or filled with zeros.
func (o *Optimizer) resized(x ir.Value, t ir.Type) ir.Value {
	from := o.inst(x).Type
	if from == t {
		return x
	}
	if !from.IsInt() {
		x = o.add(ir.Bitcast, ir.Int(from.Bits()), x, 0)
	}
	if from.Bits() < t.Bits() {
		x = o.add(ir.ZExt, ir.Int(t.Bits()), x, 0)
	} else if from.Bits() > t.Bits() {
		x = o.add(ir.Trunc, ir.Int(t.Bits()), x, 0)
	}
	if !t.IsInt() {
		x = o.add(ir.Bitcast, t, x, 0)
	}
	return x
}

// realigned returns, as an integer of size bytes at one offset, the bits that x has at another.
func (o *Optimizer) realigned(x ir.Value, from, to, size int64) ir.Value {
	own := int64(o.inst(x).Type.Bytes())
	shift := from - to
	if o.Globals.BigEndian {
		shift = to + size - from - own
	}
	wide := ir.Int(8 << bits.Len64(uint64(max(own, size)-1)))
	if x = o.resized(x, wide); shift < 0 {
		return o.add(ir.LShr, wide, x, o.f.Const(wide, -8*shift))
	}
	return o.add(ir.Shl, wide, x, o.f.Const(wide, 8*shift))
}

func (o *Optimizer) loadFields(address ir.Value, t ir.Type) ir.Value {
	size := int64(t.Bytes())
	r, _ := o.rangeAt(address, size)
	whole := ir.Int(8 << bits.Len64(uint64(size-1)))
	sum := o.f.Const(whole, 0)
	for at, field := range r.fields {
		part := o.realigned(o.access(ir.Load, field, address, at-r.start, 0, 0), at, r.start, size)
		sum = o.add(ir.Or, whole, o.resized(part, whole), sum)
	}
	return o.resized(sum, t)
}

func (o *Optimizer) storeFields(address, value ir.Value) {
	r, _ := o.rangeAt(address, int64(o.inst(value).Type.Bytes()))
	for at, field := range r.fields {
		part := o.realigned(value, r.start, at, int64(field.Bytes()))
		o.access(ir.Store, ir.Void, address, at-r.start, o.resized(part, field), 0)
	}
}
