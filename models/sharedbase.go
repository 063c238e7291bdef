package models

// The distance between two objects of one section is known. So where an address takes
// many instructions, a function that uses several objects needs the address of only one.

import (
	"strings"

	"github.com/cmodelgen/cmodel/isa"
)

// sharedSpan is how far every load and store reaches from its base register.
const sharedSpan = 1 << 12

// A sharedBase leads to an object from another.
type sharedBase struct {
	symbol isa.Target
	offset uint32
}

// SharedBase returns the symbol from which code had best measure a target, and the distance.
// It counts on a module's data being written in the order of its symbols.
func (m *Model) SharedBase(t isa.Target) (base isa.Target, offset int64) {
	if i := t.Index(); t.Kind() == isa.SymbolTarget && i < len(m.bases) && m.bases[i].symbol != 0 {
		return m.bases[i].symbol, int64(m.bases[i].offset)
	}
	return t, 0
}

// findBases follows placement. Only local symbols take part, since a link may replace any other.
func (m *Model) findBases() {
	if m.Options.Size != Large || !m.Target.sharesBases || m.Options.DataSections {
		return
	}
	// A run is the data from a base on. The padding in it is known while none is more aligned than that.
	type run struct {
		base        isa.Target
		size, align uint64
	}
	runs := map[string]run{}
	m.bases = make([]sharedBase, len(m.Symbols))
	for i := range m.Symbols {
		sym := &m.Symbols[i]
		merged := strings.HasPrefix(sym.Section, ".rodata.str") || strings.HasPrefix(sym.Section, ".rodata.cst")
		if sym.Kind != isa.Data || !sym.Defined || sym.Alias != 0 || sym.Group != "" || sym.Partner != 0 || merged {
			continue
		}
		r := runs[sym.Section]
		offset := r.size + -r.size&(sym.Align-1)
		switch {
		case sym.Align <= r.align && offset+min(sym.Size, sharedSpan) < sharedSpan:
			if r.size = offset + sym.Size; sym.IsLocal() {
				m.bases[i] = sharedBase{r.base, uint32(offset)}
			}
		case sym.IsLocal() && sym.Size < sharedSpan:
			r = run{isa.SymbolTarget.At(i), sym.Size, sym.Align}
		default:
			r = run{}
		}
		runs[sym.Section] = r
	}
}
