package relax

// This file decides which rung a site takes.

import (
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/models"
)

func (e *Engine) growSpans(s *section, spans []span, margin int64) (grown bool) {
	trusted := margin == 0 && !e.hasSpread
	for i := range spans {
		sites, hasBase := s.sites[spans[i].firstSite:spans[i].endSite], false
		for k := range sites {
			switch site := &sites[k]; {
			case site.sure == site.rung+1 && trusted:
			case site.form().Via == models.Nothing:
				hasBase = true
			case site.rung == site.emitted:
			case margin == 0 && e.surelyReaches(s, site):
				site.sure = site.rung + 1
			default:
				site.sure, grown = 0, e.climb(s, site, margin) || grown
			}
		}
		grown = hasBase && growBase(sites) || grown
	}
	return grown
}

// growBase has a function load its base register, if some site needs that.
func growBase(sites []site) (grown bool) {
	if !slices.ContainsFunc(sites, func(s site) bool { return s.form().NeedsBase }) {
		return false
	}
	for k := range sites {
		if site := &sites[k]; site.form().Via == models.Nothing && site.rung < site.emitted {
			site.advance()
			grown = true
		}
	}
	return grown
}

// advance moves a site to the next rung that can stand for the emitted one.
func (s *site) advance() {
	s.rung++
	s.skipUnsuited()
}

func (s *site) skipUnsuited() {
	for s.rung < s.emitted && !s.form().standsFor(&s.ladder.rungs[s.emitted], s.pinned) {
		s.rung++
	}
}

// surelyReaches spares most sites the search for their target's address: their form spans the whole program.
func (e *Engine) surelyReaches(s *section, site *site) bool {
	t, sym := site.form(), s.input.Object.Symbols[site.symbol]
	in := sym.Section
	if e.CallsByPLT(sym) {
		return e.span <= t.sureReach/2 && e.PLT.Size > 0 && e.PLT.Output != 0 && e.OutputOf(e.PLT).Allocated() &&
			t.alignMask < min(uint64(e.CPU.CodeAlign), s.input.Align) && e.allows(s, site, t)
	}
	if e.span > t.sureReach/2 || in == nil || in.Object == nil || in.Output == 0 || !in.Allocated() {
		return false
	}
	offset := sym.Value + uint64(site.addend+site.offset)
	staysAligned := t.alignMask < min(in.Align, s.input.Align) && (sym.Value|offset)&t.alignMask == 0 &&
		(t.alignMask == 0 || in.Moved == nil || in.Relaxed && t.alignMask < uint64(e.CPU.CodeAlign))
	return offset < t.sureReach/2 && staysAligned && !sym.Preemptible && !sym.IsIndirect() && e.allows(s, site, t)
}

// climb moves a site up to the first rung that reaches, and reports whether it moved.
func (e *Engine) climb(s *section, site *site, margin int64) bool {
	from, address := site.rung, s.address(site)
	if sym := s.input.Object.Symbols[site.symbol]; e.CallsByPLT(sym) {
		address = e.Callee(sym, 0)
	}
	for site.rung < site.emitted && !(e.allows(s, site, site.form()) && e.reaches(s, site, address, margin)) {
		site.advance()
	}
	return site.rung != from
}

// allows reports whether a form could lead to the site's target, at any distance.
func (e *Engine) allows(s *section, site *site, t *template) bool {
	sym, flags := s.input.Object.Symbols[site.symbol], s.ranges[site.span].Flags
	moving := flags&sitetab.PositionIndependent != 0 || e.PIC() || e.IsRebased()
	switch {
	case t.Via == models.Slot:
		return true
	case sym.Preemptible || sym.Kind == obj.Shared || sym.IsIndirect():
		return e.CallsByPLT(sym) && site.addend == 0 && site.offset == 0 && t.isPlainCall()
	case t.Via == models.Absolute:
		return !moving || !sym.Moves()
	case sym.IsUndefined():
		return false
	case t.Via == models.Window && t.fields[0].From == isa.FromSecondBase:
		return flags&sitetab.SmallData != 0 && e.secondLoaded && !moving
	case t.Via == models.Window:
		movesAlong := e.BaseFollows && e.BaseSymbol.Moves() && sym.Moves()
		return flags&sitetab.SmallData != 0 && e.baseLoaded && (!moving || movesAlong)
	}
	return !moving || sym.Moves()
}

// reaches reports whether every field of the site's form holds its value, and
// would if a distance were longer by margin.
func (e *Engine) reaches(s *section, site *site, address uint64, margin int64) bool {
	t := site.form()
	for i := range t.fields {
		f := &t.fields[i]
		if f.To == isa.ToNothing {
			continue
		}
		value, known := e.value(s, site, f, address)
		if !known {
			r := s.reloc(s.newAt(site, f.position), f.kind, site.target, site.span, s.bias(site, t, f))
			value = e.Value(s.input, &r)
		}
		if value < f.lo+margin || value > f.hi-margin || value&f.Mask != 0 || t.Accepts != nil && !t.Accepts(value) {
			return false
		}
	}
	return true
}

// value computes a field of a site's form as the CPU's bus sees it, unless it leads to a slot.
func (e *Engine) value(s *section, site *site, f *field, address uint64) (value int64, known bool) {
	if f.To != isa.ToSymbol && f.To != isa.ToCallee || f.From == isa.FromGOT || f.From == isa.FromGOTPage {
		return 0, false
	}
	address += uint64(int64(s.bias(site, site.form(), f)))
	value = e.ValueAt(f.RelocRow, address, s.input.Addr+uint64(s.newAt(site, f.position)))
	unused := 64 - e.target.AddressBits
	if f.From == isa.FromPlace { // A program counter may be wider than the bus.
		unused = min(unused, 32)
	}
	return value << unused >> unused, true
}
