package prepare

// This file joins the stores of constants to neighbouring bytes and half words.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/isa"
)

// A constantStore writes a constant at an offset from a base.
type constantStore struct {
	// index is its place in the block.
	index        int
	offset, size int64
}

// A storeBase is a value, or else a symbol or a slot.
type storeBase struct {
	isNamed bool
	value   ir.Value
}

// maxOpenStores bounds the stores that wait for a neighbour.
const maxOpenStores = 32

// joinStores looks at each run of stores from one base, among which nothing reads memory.
func (p *Preparer) joinStores(g *ir.Graph) {
	f := p.f
	for _, b := range g.Order {
		insts, joined := f.Blocks[b].Insts, false
		var base storeBase
		p.stores = p.stores[:0]
		for i, v := range insts {
			in := &f.Insts[v]
			if in.Op != ir.Store || in.Flags&(ir.Volatile|ir.Atomic) != 0 {
				if len(p.stores) > 0 && (in.Op == ir.Load || in.HasSideEffect()) {
					p.stores = p.stores[:0]
				}
				continue
			}
			from, offset := p.locate(in.A)
			if from != base || len(p.stores) == maxOpenStores {
				base, p.stores = from, p.stores[:0]
			}
			if from.isNamed && isa.Target(from.value).Kind() == isa.SlotTarget {
				continue // a debugger would see a variable change late
			}
			joined = p.joinStore(insts, constantStore{i, offset, int64(f.Insts[in.B].Type.Bytes())}) || joined
		}
		if joined {
			f.Blocks[b].Insts = slices.DeleteFunc(insts, func(v ir.Value) bool { return v == 0 })
		}
	}
}

func (p *Preparer) locate(address ir.Value) (storeBase, int64) {
	in := &p.f.Insts[address]
	if in.Op == ir.Addr {
		return storeBase{true, in.A}, in.Int()
	}
	if in.Op == ir.Add {
		if offset, ok := p.f.IntValue(in.B); ok {
			return storeBase{false, in.A}, offset
		}
	}
	return storeBase{false, address}, 0
}

// joinStore lets a store do the work of earlier ones, which become zero in insts.
func (p *Preparer) joinStore(insts []ir.Value, last constantStore) (joined bool) {
	f := p.f
	p.stores = slices.DeleteFunc(p.stores, func(s constantStore) bool {
		return s.offset < last.offset+last.size && last.offset < s.offset+s.size
	})
	if value := &f.Insts[f.Insts[insts[last.index]].B]; value.Op != ir.Const || !value.Type.IsInt() || value.Type == ir.I1 {
		return false
	}
	for last.size < int64(f.Pointer.Bytes()) {
		ordered := func(s constantStore) (first, second constantStore) {
			if s.offset < last.offset {
				return s, last
			}
			return last, s
		}
		i := slices.IndexFunc(p.stores, func(s constantStore) bool {
			first, second := ordered(s)
			return s.size == last.size && first.offset+s.size == second.offset &&
				int64(f.Insts[insts[first.index]].Align()) >= min(2*s.size, p.needs.JoinedStoreAlign)
		})
		if i < 0 {
			p.stores = append(p.stores, last)
			break
		}
		first, second := ordered(p.stores[i])
		store := f.Insts[insts[first.index]]
		low, high := f.Insts[store.B].Uint(), f.Insts[f.Insts[insts[second.index]].B].Uint()
		if p.module.BigEndian {
			low, high = high, low
		}
		width := 8 * int(last.size)
		store.B = f.Const(ir.Int(2*width), ir.SignExtend(int64(high<<width|low), 2*width))
		store.Pos = f.Insts[insts[last.index]].Pos
		f.Insts[insts[last.index]], insts[p.stores[i].index] = store, 0
		last.offset, last.size, joined = first.offset, 2*last.size, true
		p.stores = slices.Delete(p.stores, i, i+1)
	}
	return joined
}
