package models

import "github.com/cmodelgen/cmodel/isa"

// HasShortCalls reports whether a call has a form that reaches only part of an ordinary program,
// so that a linker can save bytes by putting functions near their callers.
func (m *Model) HasShortCalls() bool {
	const ordinaryProgram = 1 << 20
	callee := isa.Symbol{Kind: isa.Code, Visibility: isa.Hidden}
	site, ok := m.Target.choose(m, Call, &callee, isa.Inst{Target: isa.SymbolTarget.At(0)})
	if !ok || site.Rung == 0 || m.Options.NoRelax {
		return false
	}
	_, shortest := m.Target.Describe(&m.Target.Ladders[site.Ladder].Forms[0], site.Reference)
	return shortest.Max < ordinaryProgram
}
