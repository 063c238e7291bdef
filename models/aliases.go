package models

// A source may say that an exported function is never preempted, as it does under
// -fno-semantic-interposition. A linker does not know that, and refuses a direct
// reference to it in a shared library. So code names a private alias instead.

import "github.com/cmodelgen/cmodel/isa"

func (m *Model) addAliases() {
	if m.Options.Position != PIC || !m.Target.needsAliases {
		return
	}
	for i := range m.Symbols {
		sym := &m.Symbols[i]
		switch {
		case !sym.Defined || sym.Preemptible || sym.IsLocal() || sym.Visibility != isa.Visible || sym.Kind == isa.ThreadData:
		case sym.Kind != isa.Code || sym.Binding != isa.Global || sym.Group != "" || sym.Alias != 0:
			// Another definition may win in this very library, or a program may copy the variable.
			sym.Preemptible = true
		default:
			if m.aliases == nil {
				m.aliases = make([]isa.Target, len(m.Symbols))
			}
			m.aliases[i] = isa.SymbolTarget.At(len(m.Symbols))
			m.Symbols = append(m.Symbols, isa.Symbol{
				Kind: isa.Code, Binding: isa.Private, Defined: true, Align: sym.Align, Alias: isa.SymbolTarget.At(i),
			})
		}
	}
}

// useAlias leaves a slot to the symbol itself.
func (m *Model) useAlias(site *isa.Site) {
	if i := site.Reference.Target.Index(); i < len(m.aliases) && m.aliases[i] != 0 && m.Target.Form(site).Via != Slot {
		site.Reference.Target = m.aliases[i]
	}
}
