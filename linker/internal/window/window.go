// Package window chooses the objects that go where short references reach them.
//
// Under -G auto a compiler gives each object a section of its own, and marks
// each reference. A window first takes what must be there, because an unmarked
// reference reaches nowhere else. The rest goes to the objects that save the
// most for each of their bytes. The choice cannot make a program wrong: a marked
// reference is shortened only if it reaches in the final layout.
package window

import (
	"cmp"
	"debug/elf"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/place"
)

// Window is a range of addresses that short references reach.
type Window struct {
	Name string
	// Size is its capacity in bytes.
	Size uint64
	// Relocs are the types that reach nothing else.
	Relocs []isa.Reloc
	// Data, Zeros and Constants are the names by which scripts know what goes
	// there. With no name, that kind of object may not.
	Data, Zeros, Constants string
	// Others are further names of sections that lie there.
	Others []string
	// Closed says that no reference may be turned to the window, so that it
	// takes only what others already reach that way.
	Closed bool
}

// Holds reports whether a section has one of the window's names.
func (w *Window) Holds(s *obj.Section) bool {
	name := s.ScriptName()
	named := func(family string) bool { return family != "" && elffile.InFamily(name, family) }
	return s.Allocated() &&
		(named(w.Data) || named(w.Zeros) || named(w.Constants) || slices.ContainsFunc(w.Others, named))
}

// Use is a marked reference that a window would shorten.
type Use struct {
	Target           *obj.Section
	Saved, LoopDepth int
}

// Choice is what became of one window.
type Choice struct {
	*Window
	// ranked has the candidates, best first.
	ranked []*candidate
	// held is the size of what was there already, and used that of all.
	held, used uint64
}

type candidate struct {
	*obj.Section
	placeAs string
	// gain is the bytes saved, each weighted by the loops around it.
	gain       float64
	references int
	needed     bool
	chosen     bool
}

// A reference counts loopWeight times more for each loop around it, up to maxDepth.
const loopWeight, maxDepth = 8, 6

// Fill moves sections into a window, before they are placed. Those that it
// takes are no candidates for a later one.
func Fill(pl *place.Plan, w *Window, uses func(yield func(Use) bool)) *Choice {
	c := &Choice{Window: w}
	// residents are, in link order, the sections that are or may be in the window.
	var residents []*candidate
	candidates := map[*obj.Section]*candidate{}
	for _, o := range pl.Objects {
		for _, s := range o.Sections {
			if !s.Live {
				continue
			}
			if w.Holds(s) {
				residents, c.held = append(residents, &candidate{Section: s, chosen: true}), c.held+s.Size
			} else if name := placeFor(pl, w, s); name != "" {
				candidates[s] = &candidate{Section: s, placeAs: name}
				residents = append(residents, candidates[s])
			}
		}
	}
	if len(candidates) > 0 {
		markNeeded(pl, w, candidates)
	}
	for use := range uses {
		if target := candidates[use.Target]; target != nil && !w.Closed {
			target.gain += float64(use.Saved) * weight(use.LoopDepth)
			target.references++
		}
	}
	c.rank(residents)
	c.choose(residents)
	for _, r := range c.ranked {
		if !r.chosen {
			continue
		}
		if r.PlaceAs = r.placeAs; r.placeAs == w.Data {
			r.Flags |= elf.SHF_WRITE
			if r.Type == elf.SHT_NOBITS { // No start-up code would clear it there.
				r.Type, r.Data = elf.SHT_PROGBITS, make([]byte, r.Size)
			}
		}
	}
	return c
}

func weight(loopDepth int) float64 {
	w := 1.0
	for range min(loopDepth, maxDepth) {
		w *= loopWeight
	}
	return w
}

// placeFor returns the name under which a section could go into the window, if it may.
func placeFor(pl *place.Plan, w *Window, s *obj.Section) string {
	family, isCandidate := elffile.CandidateFamily(s.Name)
	if s.IsCommon() {
		family, isCandidate = s.Name, true
	}
	name := w.Constants
	if s.Type == elf.SHT_NOBITS {
		name = w.Zeros
	} else if s.Flags&elf.SHF_WRITE != 0 {
		name = w.Data
	}
	if !isCandidate || s.PlaceAs != "" || name == "" || s.Size > w.Size || !pl.MayMove(s, family, name) {
		return ""
	}
	return name
}

func markNeeded(pl *place.Plan, w *Window, candidates map[*obj.Section]*candidate) {
	for _, o := range pl.Objects {
		for _, s := range o.Sections {
			for i := range s.Relocs {
				if r := &s.Relocs[i]; s.Live && reachesOnly(w, r.Type) && candidates[s.Target(r).Section] != nil {
					candidates[s.Target(r).Section].needed = true
				}
			}
		}
	}
}

func reachesOnly(w *Window, kind isa.Reloc) bool { return slices.Contains(w.Relocs, kind) }

func (r *candidate) density() float64 { return r.gain / float64(max(r.Size, 1)) }

func (c *Choice) rank(residents []*candidate) {
	for _, r := range residents {
		if r.needed || r.gain > 0 {
			c.ranked = append(c.ranked, r)
		}
	}
	slices.SortStableFunc(c.ranked, func(a, b *candidate) int {
		switch {
		case a.needed && !b.needed:
			return -1
		case b.needed && !a.needed:
			return 1
		}
		return cmp.Compare(b.density(), a.density())
	})
}

// choose takes candidates by their sizes alone, and then again with less room
// for as long as padding makes them overflow.
func (c *Choice) choose(residents []*candidate) {
	const patientRounds = 16
	room := int64(c.Size) - int64(c.held)
	for round := 0; ; round++ {
		left, optional := room, false
		for _, r := range c.ranked {
			if r.chosen = r.needed || int64(r.Size) <= left; r.chosen {
				left, optional = left-int64(r.Size), optional || !r.needed
			}
		}
		if c.used = extent(residents); c.used <= c.Size || !optional {
			return
		}
		// Each object that goes takes its padding along, so half the excess may do.
		room -= max(left, 0) + int64(c.used-c.Size+1)/2<<min(max(round-patientRounds, 0), 32)
	}
}

// extent returns the room that the chosen sections take: contents first, and then zeros.
func extent(residents []*candidate) (size uint64) {
	for _, zeros := range [...]bool{false, true} {
		start, align := size, uint64(1)
		size = 0
		for _, r := range residents {
			if r.chosen && (r.Type == elf.SHT_NOBITS) == zeros {
				align = max(align, r.Align)
				size = obj.AlignUp(size, max(r.Align, 1)) + r.Size
			}
		}
		size += obj.AlignUp(start, align)
	}
	return size
}
