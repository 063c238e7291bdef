package relax

// What a survey learns of a link. Names are copied, since they point into input files.

import (
	"strings"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/internal/survey"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/models"
)

// Survey describes a finished link.
func (e *Engine) Survey(found *survey.Link) {
	for site := range e.allSites {
		site.Function, site.Symbol = strings.Clone(site.Function), strings.Clone(site.Symbol)
		found.Sites = append(found.Sites, site)
	}
	for o := range e.Occupied {
		for s := range o.Sections {
			if s.Object != nil {
				piece := survey.Piece{Object: s.Object.Name, Name: strings.Clone(s.Name),
					Output: strings.Clone(o.Name), Size: s.Size}
				piece.IsGuest = !e.HasOwnScript && o.Name == ".text" && elffile.InFamily(s.Name, ".rodata")
				found.Pieces = append(found.Pieces, piece)
			}
		}
	}
	found.Base, found.GOT, found.LoaderRelocs = e.Base(), e.GOT.Size, e.LoaderRelocCount()
	if e.PLT != nil {
		found.PLT = e.PLT.Size + e.PLTSlots.Size
	}
	for _, isle := range e.Islands {
		found.Thunks += isle.Size
	}
	for _, w := range e.windows {
		found.Windows = append(found.Windows, survey.Window{Name: w.Name, Size: w.Size, Used: w.Used()})
	}
	var tightest limit
	var room uint64
	for next := range e.limits {
		slack, bounded := e.Slack(next.section, &next.reloc, next.form, e.target.AddressBits)
		hasDetour := e.Routes.Hooks.Detours != nil && obj.UsesSlot(e.Rows[next.reloc.Type].To) && e.LargeObjects()[next.section.Object]
		if bounded && !hasDetour && (tightest.section == nil || slack < room) && !next.staysInFunction() {
			tightest, room = next, slack
		}
	}
	if tightest.section != nil {
		found.Tightest = &survey.Reference{Symbol: e.TargetName(tightest.section, &tightest.reloc), Room: room}
	}
}

// limit is a field of code that must reach its target for the link to succeed.
type limit struct {
	section *obj.Section
	reloc   obj.Reloc
	form    *models.Form
}

// staysInFunction reports whether a field is a branch that no growth of the program can stretch.
func (l *limit) staysInFunction() bool {
	s, sym := l.section, l.section.Target(&l.reloc)
	return sym.Section == s && s.SymbolAt(uint64(l.reloc.Offset)) == s.SymbolAt(sym.Address(l.reloc.Addend)-s.Addr)
}

// limits yields a site's fields as they were emitted, since a shortened site can grow again.
func (e *Engine) limits(yield func(limit) bool) {
	type place struct {
		section *obj.Section
		offset  uint32
	}
	ofSite := map[place]bool{}
	for _, s := range e.sections {
		for i := range s.sites {
			site := &s.sites[i]
			for _, f := range site.form().fields {
				ofSite[place{s.input, s.newAt(site, f.position)}] = true
			}
			emitted := &site.ladder.rungs[site.emitted]
			for _, f := range emitted.fields {
				r := s.reloc(s.newAt(site, f.position), f.kind, site.target, site.span, s.bias(site, emitted, &f))
				if !site.label && !yield(limit{s.input, r, emitted.Form}) {
					return
				}
			}
		}
	}
	var unknown models.Form
	for o := range e.Occupied {
		for s := range o.Sections {
			for _, r := range s.Relocs {
				if s.Executable() && !ofSite[place{s, r.Offset}] && !yield(limit{s, r, &unknown}) {
					return
				}
			}
		}
	}
}
