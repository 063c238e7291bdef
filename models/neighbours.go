package models

// No script, garbage collection or folding can part two functions of one section.
// So a call between them needs no far form, as long as the section itself is small.

import "github.com/cmodelgen/cmodel/isa"

// SectionLimit returns the most code that a section may hold under [Options.NearInSection],
// or zero if no call counts on that. It is half the reach of a call, so that padding may
// grow, and so that a thunk beside the section is in reach if a link replaces the callee.
func (m *Model) SectionLimit() uint64 {
	if !m.callsNeighboursDirectly() {
		return 0
	}
	calls := m.Target.Ladders[m.Target.directCalls]
	call := calls.Example
	call.Target = isa.SymbolTarget.At(0)
	_, cost := m.Target.Describe(&calls.Forms[0], call)
	return uint64(cost.Max+1) / 2
}

func (m *Model) callsNeighboursDirectly() bool {
	return m.Options.NearInSection && m.Options.Size == Large && m.Target.directCalls != 0
}

// isNeighbour reports whether a call from f is sure to stay in f's section.
func (m *Model) isNeighbour(f *isa.Func, callee *isa.Symbol) bool {
	if !m.callsNeighboursDirectly() || f == nil || callee.Kind != isa.Code || !m.bindsHere(callee) {
		return false
	}
	own, body := m.symbol(f, f.Symbol), *callee
	if callee.Alias != 0 && callee.AliasOffset == 0 {
		body = m.symbol(f, callee.Alias)
	}
	return body.Defined && body.Kind == isa.Code && body.Alias == 0 &&
		body.Section == own.Section && body.Group == own.Group && body.Partner == own.Partner
}

// bindsHere reports whether a direct reference to a function leads to this module's definition.
func (m *Model) bindsHere(sym *isa.Symbol) bool {
	// The linker of a library takes an exported name to be preemptible, whatever the source says.
	exported := m.Options.Position == PIC && sym.Visibility == isa.Visible && !m.Target.needsAliases
	return sym.Defined && !sym.Preemptible && (sym.IsLocal() || sym.Binding == isa.Global && !exported)
}
