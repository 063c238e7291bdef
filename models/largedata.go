package models

// On a 64-bit CPU, large data goes to sections of its own, behind all that is small.

import "github.com/cmodelgen/cmodel/isa"

const usualThreshold = 1 << 16

// isLargeData reports whether a symbol may lie beyond short reach on account of
// its size. Another object may give a common symbol any size.
func isLargeData(m *Model, sym *isa.Symbol) bool {
	unknown := !sym.Defined && sym.Size == 0 || sym.Binding == isa.Common || sym.Alias != 0
	return m.hasLargeData() && sym.Kind == isa.Data && (unknown || sym.Size > m.Options.LargeDataThreshold)
}

func (m *Model) hasLargeData() bool { return m.Options.Size == Medium || m.Options.Size == Large }

// IsLargeCommon reports whether a common symbol belongs with the large data.
func (m *Model) IsLargeCommon(sym *isa.Symbol) bool {
	return m.hasLargeData() && sym.Size > m.Options.LargeDataThreshold
}

func largeSection(m *Model, sym *isa.Symbol, usual string) (name string, alone bool) {
	// clang asks for a threshold of zero in the large model. Literals stay where equal ones are joined.
	literal := m.Options.Size == Large && sym.Mergeable && sym.IsLocal() && sym.Size <= usualThreshold
	if usual == ".data.rel.ro" || literal || !isLargeData(m, sym) {
		return usual, false
	}
	return ".l" + usual[1:], false
}
