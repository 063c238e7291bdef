package regalloc

// This file hands out the registers. An interval only ever evicts lighter
// ones, and a spill only makes smaller ones, so the loop ends.

import "github.com/cmodelgen/cmodel/isa"

// unspillable outweighs any interval that could be cut smaller.
const unspillable = 1e30

func (a *Allocator) assign() error {
	a.opened, a.stamp = a.m.CallerSaved, 0
	a.queue.sorted = a.queue.sorted[:0]
	for v := range a.intervals {
		if len(a.intervals[v].segments) > 0 {
			a.priceSaving(&a.intervals[v])
			a.queue.sorted = append(a.queue.sorted, a.rank(int32(v)))
		}
	}
	a.queue.start()
	for v := range a.f.VRegs {
		if a.intervals[v].crowdedOut {
			a.spill(int32(v))
		}
	}
	for v, ok := a.queue.pop(); ok; v, ok = a.queue.pop() {
		it := &a.intervals[v]
		if a.m.Classes[it.class].InMemory && it.level != single {
			a.spill(v)
			continue
		}
		candidates := it.allowed
		a.own = a.own.cover(it.segments...)
		if !it.saves && a.busy.meetsCall(a.own) {
			candidates &^= a.m.CallerSaved
		}
		if it.level != single && !a.worthSaving(it) {
			candidates &= a.opened
		}
		r := a.freeRegister(it, candidates)
		if r == 0 {
			r = a.evictFor(it, candidates)
		}
		switch {
		case r != 0:
			it.reg = r
			a.opened |= r.Set()
			a.busy.take(r, v, a.own)
		case it.level == single:
			return ErrNoRegisters
		case it.maySave() && !it.saves:
			it.saves = true
			a.queue.push(a.rank(v))
		default:
			a.spill(v)
		}
	}
	return nil
}

// rank weighs an interval and returns its key in the queue.
func (a *Allocator) rank(v int32) uint64 {
	it := &a.intervals[v]
	var length int32
	for _, s := range it.segments {
		length += s.end - s.start
	}
	// The padding keeps very short intervals from outweighing all others.
	const padding = 400

	cost := it.cost
	if it.maySave() && !it.saves {
		// That is all that it stands to lose.
		cost = it.saving
	}
	it.weight = max(cost, 0) / float32(length+padding)
	if it.remake != 0 {
		it.weight *= min(float32(it.remake)/2, 2)
	}
	if it.level == single {
		// Among these, the one with fewer registers to choose from wins.
		it.weight = unspillable * float32(65-it.allowed.Len())
	}
	priority := uint32(length)
	if it.hint != 0 && !it.hint.IsVirtual() {
		priority |= 1 << 31
	}
	return key(priority, v)
}

// worthSaving reports whether an interval repays the saving and restoring of
// one more of the caller's registers. One that can be made again, or that rarely
// meets a call, may not.
func (a *Allocator) worthSaving(it *interval) bool {
	if it.remake == 0 {
		return it.saves || !it.maySave() || it.saving > 2*a.blocks[0].weight
	}
	def := a.intervals[it.origin].refs[0].inst
	uses := it.cost
	if it.level == whole {
		uses -= a.blocks[a.code[def].block].weight
	}
	return (uses-a.blocks[0].weight)*float32(it.remake) > 2*a.blocks[0].weight
}

func (a *Allocator) freeRegister(it *interval, candidates isa.RegSet) isa.Reg {
	hint := it.hint
	if hint.IsVirtual() {
		partner := &a.intervals[index(hint)]
		if hint = partner.reg; hint == 0 {
			hint = partner.hint
		}
	}
	if (candidates & a.opened).Has(hint) && a.busy.isClear(hint, a.own) {
		return hint
	}
	if margin := 2 * a.m.Spacing; margin > 0 && len(it.segments) == 1 {
		spaced := segment{start: max(it.segments[0].start-margin, 0), end: min(it.segments[0].end+margin, 2*int32(len(a.code)))}
		a.spaced = a.spaced.cover(spaced)
		if r := a.firstClear(candidates&a.m.CallerSaved, a.spaced); r != 0 {
			return r
		}
	}
	// A register of the caller's costs a save only the first time.
	if r := a.firstClear(candidates&a.opened, a.own); r != 0 {
		return r
	}
	return a.firstClear(candidates&^a.opened, a.own)
}

func (a *Allocator) firstClear(wanted isa.RegSet, f footprint) isa.Reg {
	if wanted == 0 {
		return 0
	}
	for _, r := range a.m.Order {
		set := isa.RegSet(1) << ((r - 1) & 63)
		if wanted&set == 0 {
			continue
		}
		if a.busy.isClear(r, f) {
			return r
		}
		if wanted &^= set; wanted == 0 {
			break
		}
	}
	return 0
}

// evictFor frees the register whose tenants weigh least, if each is lighter than it.
func (a *Allocator) evictFor(it *interval, candidates isa.RegSet) isa.Reg {
	candidates = a.busy.withoutFixed(candidates, a.own)
	var loss [65]float32
	candidates = a.findConflicts(it, candidates, &loss)
	var best isa.Reg
	for r := range candidates.All {
		if best == 0 || loss[r] < loss[best] {
			best = r
		}
	}
	for _, v := range a.conflicts {
		if other := &a.intervals[v]; other.reg == best {
			a.busy.release(best, other.segments)
			other.reg = 0
			a.queue.push(a.rank(v))
		}
	}
	return best
}

// findConflicts lists the intervals in the way, sums their weights by register,
// and returns the candidates that hold none as heavy as it.
func (a *Allocator) findConflicts(it *interval, candidates isa.RegSet, loss *[65]float32) isa.RegSet {
	a.conflicts = a.conflicts[:0]
	a.stamp++
	for _, s := range it.segments {
		for word := range s.words {
			for link := &a.busy.heads[word]; *link != 0; {
				if candidates == 0 {
					return 0
				}
				t := &a.busy.tenants[*link]
				v, other := t.interval, &a.intervals[t.interval]
				if other.reg == 0 {
					// Left in the list, the evicted would make each search longer.
					*link = t.next
					continue
				}
				link = &t.next
				if other.seen == a.stamp || !candidates.Has(other.reg) {
					continue
				}
				other.seen = a.stamp
				if !overlap(it.segments, other.segments) {
					continue
				}
				if other.weight >= it.weight {
					candidates &^= other.reg.Set()
				}
				loss[other.reg] += other.weight
				a.conflicts = append(a.conflicts, v)
			}
		}
	}
	return candidates
}
