package models

// Front ends turn a table of pointers to constants into one of 32-bit distances,
// which no linker can lengthen. So in the large model the table and its
// constants share a section, and no layout can part them.

import (
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/isa"
)

// joinDistances follows placement. The symbols are as the module gave them.
func (m *Model) joinDistances(given []isa.Symbol) {
	const shortAddress = 32
	if m.Options.Size != Large || m.Target.AddressBits <= shortAddress {
		return
	}
	mayMove := func(t isa.Target) bool {
		if t.Kind() != isa.SymbolTarget || t.Index() >= len(given) {
			return false
		}
		sym := &given[t.Index()]
		return sym.Defined && sym.Kind == isa.Data && sym.ReadOnly && sym.IsLocal() &&
			sym.Section == "" && sym.Group == "" && sym.Alias == 0 && !sym.Retained
	}
	// Each symbol leads to the one whose section it takes.
	hosts := map[int]int{}
	var hostOf func(i int) int
	hostOf = func(i int) int {
		if next, moves := hosts[i]; moves {
			hosts[i] = hostOf(next)
			return hosts[i]
		}
		return i
	}
	for i := range given {
		for _, ref := range given[i].Refs {
			if isPointer(ref) || 8*ref.Size > shortAddress || !mayMove(isa.SymbolTarget.At(i)) || !mayMove(ref.Target) {
				continue
			}
			host, guest := hostOf(i), hostOf(ref.Target.Index())
			if m.hostRank(guest) > m.hostRank(host) {
				host, guest = guest, host
			}
			if guest != host {
				hosts[guest] = host
			}
		}
	}
	for i := range hosts {
		m.Symbols[i].Section = m.Symbols[hostOf(i)].Section
	}
}

// hostRank orders constants by how much they need the section that they have.
func (m *Model) hostRank(i int) int {
	switch sym := &m.Symbols[i]; {
	case strings.Contains(sym.Section, "data.rel.ro"):
		return 2
	case !elffile.InFamily(sym.Section, ".rodata"):
		return 1
	}
	return 0
}
