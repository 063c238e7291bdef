package regalloc

// This file numbers the instructions, and lists each register's references.

import (
	"math"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

func (a *Allocator) number() {
	size := 0
	for b := range a.f.Blocks {
		size += len(a.f.Blocks[b].Insts)
	}
	a.code, a.segments = workspace.Emptied(a.code, size)[:size], workspace.Emptied(a.segments, size)
	a.edits, a.copies, a.mentions = a.edits[:0], a.copies[:0], workspace.Emptied(a.mentions, 2*size)
	a.blocks = workspace.Zeroed(a.blocks, len(a.f.Blocks))
	a.intervals = workspace.Zeroed(workspace.Emptied(a.intervals, size), len(a.f.VRegs))
	a.counts = workspace.Zeroed(a.counts, len(a.f.VRegs))
	for b := range a.f.Blocks {
		a.numberBlock(int32(b))
	}
	counts := a.counts
	for i := range a.mentions {
		counts[a.mentions[i].interval]++
	}
	a.refs = workspace.Emptied(a.refs, len(a.mentions))[:len(a.mentions)]
	refs, vregs := a.refs, a.f.VRegs
	for v := range a.intervals {
		it, vreg, self := &a.intervals[v], &vregs[v], int32(v)
		it.refs, refs = refs[:0:counts[v]], refs[counts[v]:]
		it.allowed, it.class, it.remake = vreg.Allowed&a.available, vreg.Class, vreg.Remake
		it.leader, it.next, it.last, it.origin, it.value = self, -1, self, self, self+1
	}
	a.listRefs()
	if a.m.Absorb != nil {
		a.absorbSingleUses()
	}
}

// absorbSingleUses does without the constants that one instruction of their
// own block reads and can make for itself.
func (a *Allocator) absorbSingleUses() {
	for v := range a.intervals {
		it := &a.intervals[v]
		if it.remake == 0 || len(it.refs) != 2 {
			continue
		}
		def, use := &a.code[it.refs[0].inst], &a.code[it.refs[1].inst]
		if def.block == use.block && use.inst.Op != isa.Copy && a.m.Absorb(use.inst, virtual(int32(v)), def.inst) {
			*def.inst, def.roles, it.refs = isa.Inst{}, [4]isa.Role{}, nil
			use.roles = *a.f.Roles(use.inst)
		}
	}
}

func (a *Allocator) numberBlock(b int32) {
	block, flow := &a.blocks[b], &a.f.Flow[b]
	if b > 0 {
		block.first = a.blocks[b-1].end
	}
	block.firstPred, block.lastPred = math.MaxInt32, -1
	block.weight = a.weigh(flow.Frequency)
	for _, pred := range flow.Preds {
		block.firstPred, block.lastPred = min(block.firstPred, pred), max(block.lastPred, pred)
	}
	for loop := flow.Loop; loop >= 0; loop = a.f.Flow[loop].Outer {
		a.blocks[loop].loopEnd = b
	}
	insts := a.f.Blocks[b].Insts
	block.end = block.first + int32(len(insts))
	// Each operand is written down, and kept if it is virtual: that needs no branch.
	n := len(a.mentions)
	mentions := slices.Grow(a.mentions, 4*len(insts))
	mentions = mentions[:cap(mentions)]
	code := a.code[block.first:block.end]
	for k := range insts {
		in, p, i := &insts[k], &code[k], block.first+int32(k)
		p.inst, p.roles, p.block = in, *a.f.Roles(in), b
		n += mentions[n].set(i, in.R[0], p.roles[0])
		n += mentions[n].set(i, in.R[1], p.roles[1])
		if in.R[2]|in.R[3] >= isa.FirstVirtual {
			n += mentions[n].set(i, in.R[2], p.roles[2])
			n += mentions[n].set(i, in.R[3], p.roles[3])
		}
		if in.Op == isa.Copy {
			// Sorted, these keys put frequent copies first.
			a.copies = append(a.copies, uint64(^math.Float32bits(block.weight))<<32|uint64(i))
		}
	}
	a.mentions = mentions[:n]
}

// set fills m, and returns 1 if r is virtual, or else 0.
func (m *mention) set(inst int32, r isa.Reg, role isa.Role) int {
	m.inst, m.role, m.interval = inst, role, index(r)
	return int(uint32(^index(r)) >> 31)
}

// weigh counts an instruction's size as well as its time.
func (a *Allocator) weigh(frequency float32) float32 {
	if a.f.ForSize {
		return 1 + min(frequency, 64)/128
	}
	return frequency + 0.25
}

func (a *Allocator) listRefs() {
	intervals, code, blocks := a.intervals, a.code, a.blocks
	for i := range a.mentions {
		m := &a.mentions[i]
		it, weight := &intervals[m.interval], blocks[code[m.inst].block].weight
		if n := len(it.refs); n > 0 && it.refs[n-1].inst == m.inst {
			it.refs[n-1].role |= m.role
		} else {
			it.refs = it.refs[:n+1]
			it.refs[n] = m.ref
			it.cost += weight
			it.uses++
		}
		if m.role&isa.Def != 0 {
			it.writes += weight
		}
	}
}

// findFixed marks where the code itself occupies physical registers.
func (a *Allocator) findFixed() {
	a.busy.reset(2*len(a.code), a.available)
	var liveUntil [65]int32
	for b := range a.blocks {
		var live isa.RegSet
		for i := a.blocks[b].end - 1; i >= a.blocks[b].first; i-- {
			if in := a.code[i].inst; in.Effects == 0 && mach.Named(in)&a.available == 0 {
				continue
			}
			uses, defs, early := a.fixedAt(i)
			if uses|defs == 0 {
				continue
			}
			if a.m.CallerSaved&^defs == 0 {
				a.busy.markCall(2*i + 1)
				defs &= live | ^a.m.CallerSaved
			}
			for r := range (defs & a.available).All {
				start, end := 2*i+1, 2*i+2
				if live.Has(r) {
					end = liveUntil[r]
				}
				if early.Has(r) {
					start--
				}
				a.busy.fix(r, start, end)
			}
			live &^= defs
			for r := range (uses & a.available &^ live).All {
				liveUntil[r] = 2*i + 1
			}
			live |= uses & a.available
		}
		for r := range live.All {
			a.busy.fix(r, 2*a.blocks[b].first, liveUntil[r])
		}
	}
}

func (a *Allocator) fixedAt(i int32) (uses, defs, early isa.RegSet) {
	p := &a.code[i]
	if (p.roles[0]|p.roles[1]|p.roles[2]|p.roles[3])&isa.Early != 0 {
		for k, r := range &p.inst.R {
			if p.roles[k]&isa.Early != 0 {
				early |= r.Set()
			}
		}
	}
	return a.f.ReadsAs(p.inst, &p.roles), a.f.WritesAs(p.inst, &p.roles), early
}
