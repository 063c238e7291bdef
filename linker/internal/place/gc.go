package place

import (
	"debug/elf"
	"fmt"
	"sync/atomic"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// collectGarbage acts on --gc-sections. Unwind records live as long as their
// code does, and keep only their exception tables and personality routines.
// The members of a group live and die together.
func (pl *Plan) collectGarbage() {
	if !pl.Options.GCSections {
		return
	}
	candidates := pl.LiveSections(func(s *obj.Section) bool { return s.Allocated() && !isFrames(s) })
	c := collector{pl, make([]atomic.Bool, len(pl.sections)), make([]*obj.Section, len(pl.sections))}
	obj.All(pl.Job, pl.Objects, c.linkGroups)
	work := obj.Gather(pl.Job, candidates, 1<<10, func(roots, sections []*obj.Section) []*obj.Section {
		for _, s := range sections {
			if c.isRoot(s) {
				roots = append(roots, s)
			} else {
				c.unreached[s.ID].Store(true)
			}
		}
		return roots
	})
	for _, sym := range pl.Roots() {
		work = c.reach(work, sym.Section)
	}
	for len(work) > 0 {
		work = obj.Gather(pl.Job, work, 1<<8, c.follow)
	}
	obj.All(pl.Job, candidates, func(s *obj.Section) {
		if c.unreached[s.ID].Load() {
			s.Live, pl.State(s).doubtful = false, true
		}
	})
	if pl.Options.PrintGC {
		for _, s := range candidates {
			if !s.Live && s.Size > 0 {
				fmt.Fprintf(&pl.Report, "removing unused section '%s' in file '%s'\n", s.Name, s.Object)
			}
		}
	}
}

type collector struct {
	*Plan
	unreached   []atomic.Bool  // by ID
	nextInGroup []*obj.Section // by ID: a ring of the members that occupy memory, if there are several
}

func (c collector) linkGroups(o *obj.Object) {
	for h := range o.GroupHeaders {
		var first, last *obj.Section
		for s := range o.Members(h) {
			switch {
			case s == nil || !s.Live || !s.Allocated() || isFrames(s):
			case first == nil:
				first, last = s, s
			default:
				c.nextInGroup[last.ID], c.nextInGroup[s.ID], last = s, first, s
			}
		}
	}
}

func (c collector) reach(work []*obj.Section, s *obj.Section) []*obj.Section {
	if s != nil && c.unreached[s.ID].Load() && c.unreached[s.ID].Swap(false) {
		return append(work, s)
	}
	return work
}

// follow appends the sections that some others are the first to reach.
func (c collector) follow(work, sections []*obj.Section) []*obj.Section {
	for _, s := range sections {
		through := func(relocs []obj.Reloc) {
			s.PrefetchTargets(relocs)
			for i := range relocs {
				work = c.reach(work, s.Target(&relocs[i]).Section)
			}
		}
		through(s.Relocs)
		work = c.reach(work, c.nextInGroup[s.ID])
		for d := s.Dependents; d != nil; d = d.NextInLine {
			work = c.reach(work, d)
		}
		for fde := range c.fdesOf(s) {
			through(fde.relocs[1:])
			through(fde.cie.relocs)
		}
	}
	return work
}

func (c collector) isRoot(s *obj.Section) bool {
	switch s.Type {
	case elf.SHT_INIT_ARRAY, elf.SHT_FINI_ARRAY, elf.SHT_PREINIT_ARRAY:
		return true
	case elf.SHT_NOTE:
		if c.nextInGroup[s.ID] == nil {
			return true
		}
	}
	if c.State(s).keep || s.Flags&elffile.FlagRetain != 0 || s.Name == ".init" || s.Name == ".fini" {
		return true
	}
	// The final link may want a whole group, or the bounds of a section.
	if c.Relocatable && (s.Flags&elf.SHF_GROUP != 0 || !isFreelyPlaced(s)) {
		return true
	}
	if obj.IsIdentifier(s.Name) {
		for sym := range c.BoundsOf(s.Name) {
			if sym.Has(obj.Mentioned | obj.SoughtByLibs) {
				return true
			}
		}
	}
	return false
}
