package ld

// What a survey learns of a link. Names are copied, since they point into input files.

import (
	"math"
	"strings"

	"github.com/cmodelgen/cmodel/internal/survey"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/models"
)

func (l *Link) surveyUndefined(symbols []*Symbol) {
	if found := survey.From[survey.Link](l.ctx); found != nil {
		for _, sym := range symbols {
			found.Undefined = append(found.Undefined, strings.Clone(sym.Name))
		}
	}
}

// Survey describes the layout and the tables of a finished link.
func (l *Link) Survey(found *survey.Link) {
	for o := range l.Occupied {
		for s := range o.Sections {
			if s.Object != nil {
				found.Pieces = append(found.Pieces, survey.Piece{Object: s.Object.Name, Name: strings.Clone(s.Name), Output: strings.Clone(o.Name), Size: s.Size})
			}
		}
	}
	found.Base, found.GOT = l.Base(), l.got.Size
	if l.plt != nil {
		found.PLT = l.plt.Size + l.pltSlots.Size
	}
	for _, isle := range l.calls.islands {
		found.Thunks += isle.Size
	}
	found.LoaderRelocs = len(l.pointers) + len(l.relative) + len(l.byName) + len(l.forPLT)
}

// Slack returns how much farther the target of a relocation could move, within
// its field and the bounds of a form. It need not be one of the section's own.
func (l *Link) Slack(s *Section, r *Reloc, form *models.Form, addressBits uint8) (slack uint64, bounded bool) {
	row, unused := &l.rows[r.Type], 64-addressBits
	lo, hi := row.lo, row.hi
	if form.Min != 0 || form.Max != 0 {
		lo, hi = max(lo, form.Min), min(hi, form.Max)
	}
	anywhere := uint64(hi|row.mask)-uint64(lo) >= math.MaxUint64>>unused
	carried := row.To == isa.ToCallee && l.Target.Thunks != nil
	settled := s.Target(r).IsUndefined() || row.From == isa.FromBase && s.Target(r) == l.base
	if row.To == isa.ToNothing || row.To == isa.ToVector || row.threadLocal || anywhere || carried || settled {
		return 0, false
	}
	// As a program grows, a distance grows either way, and an address or an offset upwards.
	switch value := l.Value(s, r) << unused >> unused; {
	case value >= 0 || row.From == isa.FromBase:
		return uint64(max(hi-value, 0)), true
	case row.From == isa.FromZero:
		return uint64(^value), true
	default:
		return uint64(max(value-lo, 0)), true
	}
}

// TargetName names what a relocation leads to.
func (l *Link) TargetName(s *Section, r *Reloc) string {
	name := targetName(s.Target(r), r.Addend)
	if usesSlot(l.rows[r.Type].To) {
		return "the slot of " + name
	}
	return strings.Clone(name)
}
