package syntax

import (
	"strings"

	"github.com/cmodelgen/cmodel/isa"
)

// Modifiers finds the relocations of a CPU by their syntax.
type Modifiers struct {
	table  isa.RelocTable
	byName map[string][]isa.Reloc
}

// NewModifiers indexes a table. A modifier is a row's Syntax, in lower case and less the symbol: "@got", ":lo12:",
// "%hi()".
func NewModifiers(table isa.RelocTable) *Modifiers {
	m := &Modifiers{table, map[string][]isa.Reloc{}}
	for r := range table {
		if syntax := table[r].Syntax; syntax != "" {
			name := strings.ToLower(strings.Replace(syntax, "%s", "", 1))
			m.byName[name] = append(m.byName[name], isa.Reloc(r))
		}
	}
	return m
}

// Find returns the first relocation that has a modifier and suits a field.
func (m *Modifiers) Find(modifier string, suits func(*isa.RelocInfo) bool) (isa.Reloc, bool) {
	for _, r := range m.byName[modifier] {
		if suits(&m.table[r]) {
			return r, true
		}
	}
	return 0, false
}

// Need is [Modifiers.Find] for a statement that cannot do without.
func (m *Modifiers) Need(modifier string, suits func(*isa.RelocInfo) bool) isa.Reloc {
	r, ok := m.Find(modifier, suits)
	if !ok {
		Lack("no relocation for %s suits this operand", strings.TrimSuffix(modifier, "()"))
	}
	return r
}

// Whole is [Modifiers.Need] for a field of whole bytes.
func (m *Modifiers) Whole(modifier string, size int) isa.Reloc {
	return m.Need(modifier, func(r *isa.RelocInfo) bool {
		return int(r.Field.Size) == size && int(r.Field.Bits) == 8*size
	})
}
