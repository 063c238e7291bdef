package regalloc

// This file tells debug information where values go. A copy that disappears
// leaves its facts with the instruction that last wrote its register, since the
// scheduler keeps that ahead of all readers.

import (
	"cmp"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

type tracer struct {
	*mach.Trail
	// given has the instructions as they were selected.
	given []givenInst
	// made lists the values by the instructions that complete them, last first.
	made []madeValue
	// byReg and bySlot have the last write of each register, and of each spilled value.
	byReg          [isa.FirstVirtual]write
	bySlot         []write
	block          int32
	firstSpillSlot int
}

type givenInst struct {
	mark     uint32
	dst, src isa.Reg // of a copy
	size     uint8
}

type madeValue struct {
	mach.Carried
	inst int32
}

type write struct {
	// block is one more than the block's index.
	block int32
	mark  uint32
	to    mach.Holder
}

// startTrace is called once the references are listed.
func (a *Allocator) startTrace() {
	t := &a.tracer
	t.firstSpillSlot = len(a.f.Slots)
	t.given, t.made, t.bySlot = workspace.Emptied(t.given, len(a.code)), t.made[:0], t.bySlot[:0]
	clear(t.byReg[:])
	for i := range a.code {
		in := a.code[i].inst
		given := givenInst{mark: in.Mark}
		if in.Op == isa.Copy {
			given.dst, given.src, given.size = in.R[0], in.R[1], uint8(a.m.Classes[in.Mode[0]].Size)
		}
		t.given = append(t.given, given)
	}
	for _, c := range t.Carried {
		for _, ref := range slices.Backward(a.intervals[index(c.Reg)].refs) {
			if ref.role&isa.Def != 0 {
				t.made = append(t.made, madeValue{c, ref.inst})
				break
			}
		}
	}
	slices.SortFunc(t.made, func(x, y madeValue) int { return cmp.Or(int(y.inst-x.inst), int(y.Value)-int(x.Value)) })
}

// traceEdit marks spill code.
func (a *Allocator) traceEdit(e edit, in *isa.Inst) {
	t, origin := &a.tracer, &a.intervals[e.origin]
	in.Mark = t.Beside(t.given[e.at].mark)
	size := uint8(a.m.Classes[origin.class].Size)
	fact := mach.Fact{To: mach.Holder(e.reg), From: mach.SlotHolder(origin.slot), Size: size}
	if e.stores() {
		fact.To, fact.From = fact.From, fact.To
	} else {
		t.byReg[e.reg] = write{a.code[e.at].block + 1, in.Mark, fact.To}
	}
	if origin.remake == 0 {
		t.Add(&t.Marks[in.Mark].Facts, fact)
	}
}

// traceInst marks instruction i, which still names its virtual registers.
func (a *Allocator) traceInst(i int32) {
	t, in := &a.tracer, a.code[i].inst
	given := &t.given[i]
	if t.block = a.code[i].block + 1; given.mark == 0 {
		given.mark = t.Beside(0)
	}
	in.Mark = given.mark
	idle := in.Op == isa.Deleted || in.Op == isa.Copy && a.physical(in.R[0]) == a.physical(in.R[1])
	if !idle {
		a.traceWrites(in, given)
	}
	for n := len(t.made); n > 0 && t.made[n-1].inst == i; n-- {
		made := t.made[n-1]
		t.made = t.made[:n-1]
		switch to := a.holderIn(in, made.Reg, isa.Def); {
		case in.Op == mach.Undefined, idle && given.dst == 0:
		case in.Op == isa.Deleted:
			a.traceJoined(made)
		case idle:
			a.credit(t.byReg[to], to, made.Value)
		case to != 0:
			t.Add(&t.Marks[in.Mark].Facts, mach.Fact{To: to, Value: made.Value})
		}
	}
	if in.Op == isa.Copy && idle && in.R[0].IsVirtual() {
		r := a.physical(in.R[0])
		w := t.byReg[r]
		if w.block != t.block {
			w = write{t.block, 0, mach.Holder(r)}
		}
		a.noteSpilledWrite(in.R[0], w)
	}
}

func (a *Allocator) physical(r isa.Reg) isa.Reg {
	if r.IsVirtual() {
		return a.intervals[a.leader(r)].reg
	}
	return r
}

func (a *Allocator) traceWrites(in *isa.Inst, given *givenInst) {
	t, behavior := &a.tracer, a.m.Behavior(in)
	facts := &t.Marks[in.Mark].Facts
	for r := range a.f.EffectsOf(in).Defs.All {
		t.byReg[r] = write{t.block, in.Mark, mach.Holder(r)}
	}
	for k, r := range &in.R {
		if physical := a.physical(r); behavior.Roles[k]&isa.Def != 0 && physical != 0 {
			t.byReg[physical] = write{t.block, in.Mark, mach.Holder(physical)}
			a.noteSpilledWrite(r, t.byReg[physical])
		}
	}
	if in.Target.Kind() == isa.SlotTarget && behavior.Traits&isa.Stores != 0 && in.Target.Index() >= t.firstSpillSlot {
		*t.ofSlot(in.Target) = write{t.block, in.Mark, mach.SlotHolder(in.Target)}
		t.Add(facts, mach.Fact{To: mach.SlotHolder(in.Target)})
	}
	if given.dst != 0 {
		if to, from := a.holderIn(in, given.dst, isa.Def), a.holderIn(in, given.src, isa.Use); to != 0 && from != 0 {
			t.Add(facts, mach.Fact{To: to, From: from, Size: given.size})
		}
	}
}

func (t *tracer) ofSlot(slot isa.Target) *write {
	for len(t.bySlot) <= slot.Index() {
		t.bySlot = append(t.bySlot, write{})
	}
	return &t.bySlot[slot.Index()]
}

func (a *Allocator) noteSpilledWrite(r isa.Reg, w write) {
	if r.IsVirtual() {
		if slot := a.intervals[a.intervals[a.leader(r)].origin].slot; slot != 0 {
			*a.tracer.ofSlot(slot) = w
		}
	}
}

// holderIn returns where in now reads or writes what was the register r, or zero.
func (a *Allocator) holderIn(in *isa.Inst, r isa.Reg, role isa.Role) mach.Holder {
	if !r.IsVirtual() {
		return mach.Holder(r)
	}
	origin, roles := a.leader(r), a.m.Behavior(in).Roles
	for k, other := range &in.R {
		if roles[k]&role != 0 && other.IsVirtual() && a.intervals[a.leader(other)].origin == origin {
			return mach.Holder(a.physical(other))
		}
	}
	if it := &a.intervals[origin]; it.remake == 0 && it.slot != 0 && in.Target == it.slot {
		return mach.SlotHolder(it.slot)
	}
	return 0
}

// traceJoined places a value whose copy has gone because its two sides are one interval.
func (a *Allocator) traceJoined(made madeValue) {
	t := &a.tracer
	switch it := &a.intervals[a.leader(made.Reg)]; {
	case it.reg != 0:
		a.credit(t.byReg[it.reg], mach.Holder(it.reg), made.Value)
	case it.slot != 0 && it.remake == 0:
		a.credit(*t.ofSlot(it.slot), mach.SlotHolder(it.slot), made.Value)
	}
}

// credit gives a value to a write in the current block, or else to what a holder has at the block's start.
func (a *Allocator) credit(w write, atStart mach.Holder, v ir.Value) {
	t := &a.tracer
	if w.block != t.block {
		w = write{to: atStart}
	}
	list := t.At(a.f.Blocks[t.block-1].Label)
	if w.mark != 0 {
		list = &t.Marks[w.mark].Facts
	}
	t.Add(list, mach.Fact{To: w.to, Value: v})
}
