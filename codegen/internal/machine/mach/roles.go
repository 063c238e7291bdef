package mach

// This file says which registers an instruction reads and writes. Most passes
// ask that of every instruction, so it is done by tables and masks.

import "github.com/cmodelgen/cmodel/isa"

// maxPseudos bounds the pseudo-instructions of a CPU, with the common ones.
const maxPseudos = 128

// rowIndex puts the pseudo-instructions ahead of the real ones.
func rowIndex(op isa.Op) isa.Op { return op&^Undefined + maxPseudos&(op/Undefined-1) }

func (m *Machine) appendRows(rows []isa.Behavior) []isa.Behavior {
	rows = append(rows, make([]isa.Behavior, maxPseudos+len(m.CPU.Ops))...)
	copy(rows, commonPseudos[:])
	for i, row := range m.Pseudos {
		rows[:maxPseudos][len(commonPseudos)+i] = row
	}
	for op := range isa.Op(len(m.CPU.Ops)) {
		rows[rowIndex(op)] = m.CPU.Ops[op].Behavior
		if op < isa.FirstOp {
			rows[rowIndex(op)] = m.CPU.Behavior(&isa.Inst{Op: op})
		}
	}
	return rows
}

// Roles returns how in uses its operands. The result lasts until the next call.
func (f *Func) Roles(in *isa.Inst) *[4]isa.Role {
	row := &f.rows[rowIndex(in.Op)]
	if row.Traits&(isa.Modal|isa.FixedRoles) == isa.Modal {
		return f.refine(in)
	}
	return &row.Roles
}

// refine stays out of line, so that Roles can be inlined.
//
//go:noinline
func (f *Func) refine(in *isa.Inst) *[4]isa.Role {
	f.refined = f.Machine.CPU.Refine(in, f.rows[rowIndex(in.Op)])
	return &f.refined.Roles
}

// sets is Reg.Set without the shift, which must allow for any count.
var sets = func() (all [isa.FirstVirtual]isa.RegSet) {
	for r := range all {
		all[r] = isa.Reg(r).Set()
	}
	return all
}()

// setIf returns the set of r if the lowest bit of role is set, and else the empty one.
func setIf(role isa.Role, r isa.Reg) isa.RegSet {
	return sets[min(r, isa.FirstVirtual-1)] & -isa.RegSet(role&1)
}

// Writes returns the physical registers that in writes.
func (f *Func) Writes(in *isa.Inst) isa.RegSet { return f.WritesAs(in, f.Roles(in)) }

// WritesAs is Writes for an instruction whose roles are known.
func (f *Func) WritesAs(in *isa.Inst, roles *[4]isa.Role) isa.RegSet {
	if in.Effects|uint32((roles[1]|roles[2]|roles[3])&isa.Def) == 0 {
		return setIf(roles[0]/isa.Def, in.R[0])
	}
	return f.EffectsOf(in).Defs | setIf(roles[0]/isa.Def, in.R[0]) | setIf(roles[1]/isa.Def, in.R[1]) |
		setIf(roles[2]/isa.Def, in.R[2]) | setIf(roles[3]/isa.Def, in.R[3])
}

// ReadsAs returns the physical registers that in reads, given its roles.
func (f *Func) ReadsAs(in *isa.Inst, roles *[4]isa.Role) isa.RegSet {
	return f.EffectsOf(in).Uses | setIf(roles[0]/isa.Use, in.R[0]) | setIf(roles[1]/isa.Use, in.R[1]) |
		setIf(roles[2]/isa.Use, in.R[2]) | setIf(roles[3]/isa.Use, in.R[3])
}

// Named returns the physical registers among the operands of in.
func Named(in *isa.Inst) isa.RegSet {
	const last = isa.FirstVirtual - 1
	return sets[min(in.R[0], last)] | sets[min(in.R[1], last)] | sets[min(in.R[2], last)] | sets[min(in.R[3], last)]
}

// Touches returns the physical registers that in reads and writes, and its behaviour.
func (f *Func) Touches(in *isa.Inst) (uses, defs isa.RegSet, behavior isa.Behavior) {
	row := &f.rows[rowIndex(in.Op)]
	if row.Traits&isa.Modal != 0 {
		f.refine(in)
		row = &f.refined
	}
	return f.ReadsAs(in, &row.Roles), f.WritesAs(in, &row.Roles), *row
}
