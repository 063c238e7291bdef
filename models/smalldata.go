package models

// This file decides which objects are small data, for every CPU that has a
// short way to reach some.

import (
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/isa"
)

// mayBeSmall reports whether anything but its size and section keeps sym out of small data.
func (m *Model) mayBeSmall(sym *isa.Symbol) bool {
	o := &m.Options
	replaceable := !sym.Defined || sym.Binding == isa.Weak || sym.Binding == isa.Common
	return sym.Kind == isa.Data && o.SmallData != 0 && !mayBeNull(sym) &&
		!(o.NoExternSmallData && replaceable) && !(o.NoLocalSmallData && sym.IsLocal()) && !(o.EmbeddedData && sym.ReadOnly)
}

// statesSize reports whether a declaration tells the size of its object. For
// C++'s descriptions of types and its handle of a module, clang makes one up.
func statesSize(sym *isa.Symbol) bool {
	return sym.Size != 0 && !strings.HasPrefix(sym.Name, "_ZTI") && sym.Name != "__dso_handle"
}

// isSmall reports whether sym is small data by the rule of -G N. A section, once
// the source or the model has chosen one, overrides its size.
func (m *Model) isSmall(sym *isa.Symbol) bool {
	if m.Options.Position != Fixed {
		return false
	}
	if sym.Section != "" {
		return sym.Kind == isa.Data && !mayBeNull(sym) && elffile.InFamily(sym.Section, ".sdata", ".sbss")
	}
	if !m.mayBeSmall(sym) || sym.Alias != 0 || !sym.Defined && !statesSize(sym) {
		return false
	}
	if m.Options.Size == Small && m.Target.allSmall {
		return true
	}
	// Other compilers keep string literals where equal ones are joined.
	literal := sym.Mergeable && sym.IsLocal() && isString(sym)
	return int64(sym.Size) <= m.Options.SmallData && !literal
}

// isCandidate reports whether -G auto lets the linker move sym, which this
// module has yet to place, into a window.
func (m *Model) isCandidate(sym *isa.Symbol) bool {
	const largestWindow = 1 << 16
	o := &m.Options
	return o.SmallData == AutoSmallData && !o.NoSmallDataAccess && !o.NoRelax && m.mayBeSmall(sym) && sym.Size <= largestWindow
}

// mayLieInWindow reports whether a reference to sym, which is placed or
// undefined, should be one that the linker can shorten under -G auto.
func (m *Model) mayLieInWindow(sym *isa.Symbol) bool {
	o := &m.Options
	_, isCandidate := elffile.CandidateFamily(sym.Section)
	return o.SmallData == AutoSmallData && !o.NoSmallDataAccess && !o.NoRelax && sym.Kind == isa.Data &&
		(sym.Section == "" || sym.Binding == isa.Weak || isCandidate)
}

// smallDataSection is the placement of a CPU whose small data is .sdata and .sbss.
func smallDataSection(m *Model, sym *isa.Symbol, usual string) (name string, alone bool) {
	switch small := m.isSmall(sym); {
	case small && usual == ".bss":
		return ".sbss", false
	case small:
		return ".sdata", false
	case m.isCandidate(sym):
		return usual + elffile.CandidateMark, true
	}
	return usual, false
}

// MayUseWindow reports whether the Address of a reference has a form that
// measures from the base register, now or after linking.
func (m *Model) MayUseWindow(f *isa.Func, ref isa.Inst) bool {
	site, ok := m.choose(f, Address, ref)
	return ok && m.Target.Ladders[site.Ladder].Forms[0].Via == Window
}
