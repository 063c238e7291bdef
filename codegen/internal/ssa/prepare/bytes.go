package prepare

// This file moves a number in one access where portable code moves it byte by byte, in either order.
// What that leaves unread is for the selector to drop.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// byteWindow is how far apart the accesses of one number may stand.
const byteWindow = 64

// A spelling says where in memory the bytes of a number lie, from the least significant up.
type spelling struct {
	base    storeBase
	offsets [8]int64
	// known has a bit for each byte that has an offset.
	known uint8
	// lowest is the access with the least offset, which is start.
	lowest ir.Value
	start  int64
}

// add notes that an access moves the bytes of the number from the given one on.
func (p *Preparer) add(s *spelling, access ir.Value, first, size int) bool {
	base, offset := p.locate(p.f.Insts[access].A)
	bits := uint8(ir.Mask(size) << first)
	if first+size > len(s.offsets) || s.known&bits != 0 || s.known != 0 && base != s.base {
		return false
	}
	if s.known == 0 || offset < s.start {
		s.lowest, s.start = access, offset
	}
	s.base, s.known = base, s.known|bits
	for i := range size {
		s.offsets[first+i] = offset + int64(i)
	}
	return true
}

// whole returns the type of one access that moves the number, or Void, and whether its bytes then need swapping.
func (s *spelling) whole() (t ir.Type, swapped bool) {
	for n := 2; n <= len(s.offsets); n *= 2 {
		if uint64(s.known) != ir.Mask(n) {
			continue
		}
		swapped = s.offsets[0] != s.start
		for i, offset := range s.offsets[:n] {
			if swapped {
				i = n - 1 - i
			}
			if offset != s.start+int64(i) {
				return ir.Void, false
			}
		}
		return ir.Int(8 * n), swapped
	}
	return ir.Void, false
}

func (p *Preparer) joinBytes(g *ir.Graph) {
	f := p.f
	for _, b := range g.Order {
		insts := f.Blocks[b].Insts
		// P.out gets the new block backwards, from its first change on.
		copied := len(insts)
		for i := len(insts) - 1; i > 0; i-- {
			var room [4]ir.Value
			added, first := room[:0], i
			switch in := &f.Insts[insts[i]]; {
			case in.Op == ir.Or && in.Type > ir.I8 && in.Type <= ir.I64:
				added = p.joinLoads(insts[max(i-byteWindow, 0):i+1], added)
			case in.Op == ir.Store && f.Insts[in.B].Op == ir.Trunc:
				added, first = p.joinSlices(insts[:i+1], added)
			}
			if len(added) == 0 {
				continue
			}
			for _, v := range slices.Backward(insts[i+1 : copied]) {
				p.out = append(p.out, v)
			}
			slices.Reverse(added)
			p.out = append(p.out, added...)
			for _, v := range slices.Backward(insts[first:i]) {
				if f.Insts[v].Op != ir.Store {
					p.out = append(p.out, v)
				}
			}
			copied, i = first, first
		}
		if copied < len(insts) {
			slices.Reverse(p.out)
			p.out = slices.Insert(p.out, 0, insts[:copied]...)
			p.finish(b)
		}
	}
}

// joinLoads appends to added what is to stand for the Or that ends insts, if that is a number from memory.
func (p *Preparer) joinLoads(insts, added []ir.Value) []ir.Value {
	f, root := p.f, insts[len(insts)-1]
	var s spelling
	if !p.spell(&s, insts, root, 0, f.Insts[root].Type.Bytes(), 0) {
		return nil
	}
	t, swapped := s.whole()
	if t == ir.Void {
		return nil
	}
	or, load := f.Insts[root], f.Insts[s.lowest]
	load.Type, load.Pos = t, or.Pos
	then := func(next ir.Inst) {
		added = append(added, f.New(load))
		load, load.A, load.Pos = next, added[len(added)-1], or.Pos
	}
	if swapped {
		then(ir.Inst{Op: ir.ByteSwap, Type: t})
	}
	if t != or.Type {
		then(ir.Inst{Op: ir.ZExt, Type: or.Type})
	}
	f.Insts[root] = load
	return append(added, root)
}

// spell adds the bytes of v to s, from the byte first on. None may lie at end or beyond.
func (p *Preparer) spell(s *spelling, insts []ir.Value, v ir.Value, first, end, depth int) bool {
	const maxDepth = 12
	in := &p.f.Insts[v]
	if end = min(end, first+in.Type.Bytes()); depth == maxDepth || in.Type == ir.I1 {
		return false
	}
	switch depth++; in.Op {
	case ir.Or:
		return p.spell(s, insts, in.B, first, end, depth) && p.spell(s, insts, in.A, first, end, depth)
	case ir.ZExt:
		return p.spell(s, insts, in.A, first, end, depth)
	case ir.Shl:
		count, known := p.f.IntValue(in.B)
		return known && count > 0 && count < 64 && count%8 == 0 && p.spell(s, insts, in.A, first+int(count/8), end, depth)
	case ir.Load:
		return first+in.Type.Bytes() <= end && p.stillHolds(v, insts) && p.add(s, v, first, in.Type.Bytes())
	}
	return false
}

// stillHolds reports whether a load would give the same behind the last of insts.
func (p *Preparer) stillHolds(load ir.Value, insts []ir.Value) bool {
	for _, v := range slices.Backward(insts) {
		if p.f.Insts[v].HasSideEffect() {
			return false
		}
		if v == load {
			return true
		}
	}
	return false
}

// joinSlices appends to added what replaces the stores of one number that end insts, and returns where they start.
func (p *Preparer) joinSlices(insts, added []ir.Value) (_ []ir.Value, first int) {
	f, last := p.f, len(insts)-1
	source, _ := p.sliceOf(f.Insts[insts[last]].B)
	var s, best spelling
	for i := last; i >= max(last-byteWindow, 0); i-- {
		in := &f.Insts[insts[i]]
		if in.Op != ir.Load && !in.HasSideEffect() {
			continue
		}
		if in.Op != ir.Store || in.Flags&(ir.Volatile|ir.Atomic) != 0 {
			break
		}
		if from, at := p.sliceOf(in.B); from != source || !p.add(&s, insts[i], at, f.Insts[in.B].Type.Bytes()) {
			break
		}
		if t, _ := s.whole(); t != ir.Void && i < last {
			best, first = s, i
		}
	}
	// A debugger would see a variable in a slot change late.
	t, swapped := best.whole()
	if t == ir.Void || best.base.isNamed && isa.Target(best.base.value).Kind() == isa.SlotTarget {
		return nil, last
	}
	store := f.Insts[best.lowest]
	store.B, store.Pos = source, f.Insts[insts[last]].Pos
	then := func(op ir.Op) {
		store.B = f.New(ir.Inst{Op: op, Type: t, A: store.B, Pos: store.Pos})
		added = append(added, store.B)
	}
	if t != f.Insts[source].Type {
		then(ir.Trunc)
	}
	if swapped {
		then(ir.ByteSwap)
	}
	return append(added, f.New(store)), first
}

// sliceOf returns the integer of which v is some whole bytes, and the first of those.
func (p *Preparer) sliceOf(v ir.Value) (source ir.Value, first int) {
	f := p.f
	size := f.Insts[v].Type.Bytes()
	for range 4 {
		in := &f.Insts[v]
		if !in.Type.IsInt() || in.Op != ir.Trunc && in.Op != ir.LShr {
			break
		}
		if in.Op == ir.LShr {
			count, known := f.IntValue(in.B)
			if !known || count < 0 || count%8 != 0 || count/8 > int64(in.Type.Bytes()-first-size) {
				break
			}
			first += int(count / 8)
		}
		v = in.A
	}
	return v, first
}
