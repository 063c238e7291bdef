package relax

// This file tells the phase that orders sections what nearness is worth.

import (
	"math"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// Demand is a reference that is better off if its target is within Reach. Addresses are those of the current layout.
type Demand struct {
	From   *obj.Section
	Symbol *obj.Symbol
	Addend int64
	// At and To are the addresses of the reference and of its target.
	At, To, Reach uint64
	// Saves is in bytes. It is zero if no longer form is left.
	Saves int
}

// IsMet reports whether the target is within reach.
func (d *Demand) IsMet() bool { return d.To-d.At+d.Reach <= 2*d.Reach }

// Settle lays the program out until every site reaches.
func (e *Engine) Settle() {
	for grew := e.Shrunk; grew; grew = e.Step() {
		e.Update()
	}
}

// Resettle starts again from the shortest forms, after sections have moved. Nothing must be committed yet.
func (e *Engine) Resettle() {
	e.rounds = 0
	obj.All(e.Job, e.sections, func(s *section) {
		for i := range s.sites {
			s.sites[i].rung, s.sites[i].sure = 0, 0
			s.sites[i].skipUnsuited()
		}
		s.layOut()
		s.input.Size = s.size
	})
	e.Settle()
}

// SiteDemands yields one for each rung of a site that some order of the sections could win or lose.
func (e *Engine) SiteDemands(yield func(Demand) bool) {
	var demands []Demand
	batch := e.batchSize()
	for n, s := range e.sections {
		if n%batch == 0 {
			prefetch(e.sections[n:min(n+batch, len(e.sections))])
		}
		for i := range s.sites {
			demands = e.demandsOf(demands[:0], s, &s.sites[i])
			for _, d := range demands {
				if !yield(d) {
					return
				}
			}
		}
	}
}

func (e *Engine) demandsOf(demands []Demand, s *section, st *site) []Demand {
	if st.label || st.rung == 0 && st.form().nearReach() > e.span {
		return demands
	}
	sym := s.input.Object.Symbols[st.symbol]
	if sym.Section == nil || sym.Section == s.input || sym.Section.Output == 0 || e.CallsByPLT(sym) {
		return demands
	}
	trial, size := *st, 0
	trial.rung = 0
	for trial.skipUnsuited(); ; trial.advance() {
		t, isLast := trial.form(), trial.rung == trial.emitted
		reach := t.nearReach()
		isNear := reach <= e.span && (isLast || e.allows(s, &trial, t))
		// A form that does not depend on the distance ends the climb, if it serves now.
		serves := !isNear && (isLast || trial.rung >= st.rung && e.allows(s, &trial, t) &&
			e.reaches(s, &trial, s.address(st), 0))
		if n := len(demands) - 1; n >= 0 && (isNear || serves) {
			if demands[n].Saves = trial.sizeAs(t) - size; demands[n].Saves <= 0 {
				demands = demands[:n]
			}
		}
		if isNear {
			size = trial.sizeAs(t)
			demands = append(demands, Demand{
				From: s.input, Symbol: sym, Addend: st.addend, Reach: reach,
				At: s.input.Addr + uint64(s.newAt(st, t.fields[0].position)), To: s.address(st),
			})
		}
		if serves || isLast {
			return demands
		}
	}
}

// nearReach returns how far a form reaches either way from its own place, or more than any span.
func (t *template) nearReach() uint64 {
	reach := int64(math.MaxInt64)
	for i := range t.fields {
		if f := &t.fields[i]; isDistance(f.RelocRow) {
			reach = min(reach, -(f.lo + 1), f.hi)
		}
	}
	return uint64(reach)
}

func isDistance(row *obj.RelocRow) bool {
	return (row.To == isa.ToSymbol || row.To == isa.ToCallee) && (row.From == isa.FromPlace || row.From == isa.FromPage)
}

// FieldDemands yields those of the short fields in code that belong to no site.
func (e *Engine) FieldDemands(yield func(Demand) bool) {
	for _, input := range e.LiveSections((*obj.Section).Executable) {
		relocs := input.Relocs
		if s, isRelaxed := input.Moved.(*section); isRelaxed {
			relocs = s.relocs
		}
		for i := range relocs {
			r := &relocs[i]
			row, sym := &e.Rows[r.Type], input.Target(r)
			if reach := uint64(min(-(row.Lo + 1), row.Hi)); reach <= e.span && isDistance(row) &&
				sym.Section != nil && sym.Section != input && sym.Section.Output != 0 && !yield(Demand{
				From: input, Symbol: sym, Addend: r.Addend, Reach: reach,
				At: input.Address(uint64(r.Offset)), To: sym.Address(r.Addend),
			}) {
				return
			}
		}
	}
}
