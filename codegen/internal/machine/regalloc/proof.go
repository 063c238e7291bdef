package regalloc

// This file checks an allocation without trusting how it was found. It runs
// the new code on facts of the form "this place holds that register of the old
// code", keeps at each join the facts true on every path, and demands one for
// every operand that is read.

import (
	"fmt"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/isa"
)

// location is a physical register, or stands for the home of a spilled value.
type location uint32

type fact struct {
	at    location
	holds isa.Reg
}

// step is an instruction of the old code with the places of its operands, or
// else a move that the allocator added.
type step struct {
	inst     int32
	operands [4]location
	to, from location
}

type proof struct {
	a     *Allocator
	old   []isa.Inst
	roles [][4]isa.Role
	vregs []mach.VReg
	steps [][]step
	// folded lists the spilled values that an instruction reaches in their homes.
	folded map[int32][]int32
	facts  []fact
}

func newProof(a *Allocator) *proof {
	p := &proof{a: a, vregs: a.f.VRegs, steps: make([][]step, len(a.blocks)), folded: map[int32][]int32{}}
	for _, place := range a.code {
		p.old, p.roles = append(p.old, *place.inst), append(p.roles, place.roles)
	}
	return p
}

// home is the same for values that share a slot.
func (p *proof) home(origin int32) location {
	if it := &p.a.intervals[origin]; it.slot != 0 {
		origin = it.owner
	}
	return location(virtual(origin))
}

func (p *proof) add(i int32, s step) {
	b := p.a.code[i].block
	p.steps[b] = append(p.steps[b], s)
}

func (p *proof) inPlace(i, origin int32) {
	p.folded[i] = append(p.folded[i], origin)
}

func (p *proof) spillCode(e edit) {
	s := step{inst: -1, to: location(e.reg), from: p.home(e.origin)}
	if e.stores() {
		s.to, s.from = s.from, s.to
	}
	p.add(e.at, s)
}

// original records where the new instruction in has the operands of the old one.
func (p *proof) original(i int32, in *isa.Inst) {
	old, s := &p.old[i], step{inst: i}
	folded := p.folded[i]
	for k, r := range old.R {
		s.operands[k] = location(in.R[k])
		if !r.IsVirtual() {
			s.operands[k] = location(r)
			continue
		}
		origin := p.a.leader(r)
		inSlot := slices.Contains(folded, origin)
		switch {
		case inSlot || in.Op == isa.Deleted && old.Op != isa.Copy:
			s.operands[k] = p.home(origin)
		case old.Op == isa.Copy && len(folded) > 0:
			// The copy is now a load or a store, which has one allocated register.
			s.operands[k] = location((isa.Regs(in.R[:]...) & p.a.available).First())
		}
	}
	if old.Op == isa.Copy && in.Op == isa.Deleted {
		s.operands = [4]location{}
	}
	p.add(i, s)
}

func (p *proof) check() error {
	entry := make([][]fact, len(p.steps))
	reached, stale := make([]bool, len(p.steps)), make([]bool, len(p.steps))
	for r := range p.a.available.All {
		entry[0] = append(entry[0], fact{location(r), r})
	}
	reached[0], stale[0] = true, true
	passTo := func(succs []int32, pad bool) {
		slices.SortFunc(p.facts, compareFacts)
		for _, succ := range succs {
			switch {
			case p.a.f.Flow[succ].IsPad != pad:
			case !reached[succ]:
				reached[succ], stale[succ], entry[succ] = true, true, slices.Clone(p.facts)
			default:
				if kept := p.stillTrue(entry[succ]); len(kept) < len(entry[succ]) {
					stale[succ], entry[succ] = true, kept
				}
			}
		}
	}
	for slices.Contains(stale, true) {
		for b := range p.steps {
			if !stale[b] {
				continue
			}
			stale[b], p.facts = false, append(p.facts[:0], entry[b]...)
			for _, s := range p.steps[b] {
				if err := p.run(s); err != nil {
					return fmt.Errorf("allocation check: block %d: %w", b, err)
				}
				if s.inst >= 0 && p.a.f.EffectsOf(&p.old[s.inst]).Landing != 0 {
					passTo(p.a.f.Flow[b].Succs, true)
				}
			}
			passTo(p.a.f.Flow[b].Succs, false)
		}
	}
	return nil
}

func compareFacts(x, y fact) int {
	if x.at != y.at {
		return int(x.at) - int(y.at)
	}
	return int(x.holds) - int(y.holds)
}

func (p *proof) stillTrue(facts []fact) []fact {
	return slices.DeleteFunc(facts, func(f fact) bool {
		_, found := slices.BinarySearchFunc(p.facts, f, compareFacts)
		return !found
	})
}

func (p *proof) run(s step) error {
	if s.inst < 0 {
		p.move(s.to, s.from)
		return nil
	}
	old, roles := &p.old[s.inst], p.roles[s.inst]
	effects := p.a.f.EffectsOf(old)
	for k, r := range old.R {
		if err := p.checkOperand(s, k, r, roles[k]); err != nil {
			return err
		}
	}
	if old.Op == isa.Copy && p.tracks(old.R[1]) {
		p.copy(old.R[0], old.R[1], s.operands[0], s.operands[1])
		return nil
	}
	for r := range (effects.Uses & p.a.available).All {
		if !slices.Contains(p.facts, fact{location(r), r}) {
			return fmt.Errorf("instruction %d reads register %d, which has been overwritten", s.inst, r)
		}
	}
	if effects.Defs != 0 {
		p.facts = slices.DeleteFunc(p.facts, func(f fact) bool {
			return effects.Defs.Has(isa.Reg(f.at)) || effects.Defs.Has(f.holds)
		})
		for r := range (effects.Defs & p.a.available).All {
			p.facts = append(p.facts, fact{location(r), r})
		}
	}
	for k, r := range old.R {
		if roles[k]&isa.Def != 0 && p.tracks(r) {
			p.define(r, s.operands[k], old.Op == mach.Undefined)
		}
	}
	return nil
}

func (p *proof) tracks(r isa.Reg) bool { return r.IsVirtual() || p.a.available.Has(r) }

func (p *proof) checkOperand(s step, k int, r isa.Reg, role isa.Role) error {
	at := s.operands[k]
	if at == 0 && p.old[s.inst].Op == isa.Copy || !p.tracks(r) {
		return nil
	}
	if r.IsVirtual() && !isa.Reg(at).IsVirtual() && !(p.vregs[index(r)].Allowed & p.a.available).Has(isa.Reg(at)) {
		return fmt.Errorf("operand %d of instruction %d may not be register %d", k, s.inst, at)
	}
	if role&isa.Use != 0 && !slices.Contains(p.facts, fact{at, r}) {
		return fmt.Errorf("instruction %d expects register %d of the old code in place %d", s.inst, r, at)
	}
	for other, otherRole := range p.roles[s.inst] {
		if role&isa.Early != 0 && otherRole != 0 && p.old[s.inst].R[other] != r && s.operands[other] == at {
			return fmt.Errorf("instruction %d writes operand %d before it has read operand %d", s.inst, k, other)
		}
	}
	return nil
}

// define records a write of r. An undefined value changes nothing, and is as
// good as in its home already.
func (p *proof) define(r isa.Reg, at location, undefined bool) {
	p.facts = slices.DeleteFunc(p.facts, func(f fact) bool { return f.holds == r || f.at == at && !undefined })
	p.facts = append(p.facts, fact{at, r})
	if undefined && r.IsVirtual() && at != p.home(p.a.leader(r)) {
		p.facts = append(p.facts, fact{p.home(p.a.leader(r)), r})
	}
}

// copy makes dst another name for src wherever that is, and moves the bits.
func (p *proof) copy(dst, src isa.Reg, to, from location) {
	if dst == src {
		return
	}
	p.facts = slices.DeleteFunc(p.facts, func(f fact) bool { return f.holds == dst })
	p.move(to, from)
	for _, f := range p.facts {
		if f.holds == src {
			p.facts = append(p.facts, fact{f.at, dst})
		}
	}
}

func (p *proof) move(to, from location) {
	if to == from {
		return
	}
	p.facts = slices.DeleteFunc(p.facts, func(f fact) bool { return f.at == to })
	for _, f := range p.facts {
		if f.at == from {
			p.facts = append(p.facts, fact{to, f.holds})
		}
	}
}
