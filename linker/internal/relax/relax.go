// Package relax shortens the references that site tables mark, for every CPU.
//
// Each site starts on the shortest rung of its ladder. After each layout those
// that do not reach are lengthened, never past the rung that the compiler
// emitted. So the rounds end, and two jumps that fit only if both are short are
// found. The inputs stay untouched: a map of the bytes that are gone takes old offsets to
// new ones, and a section's bytes are made when its sites have settled.
package relax

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/reach"
	"github.com/cmodelgen/cmodel/linker/internal/window"
	"github.com/cmodelgen/cmodel/models"
)

// Engine holds the sites of one link. It turns sections into other ordinary sections, with
// ordinary relocations: slots, thunks, range checks and messages are not its concern.
type Engine struct {
	*reach.Routes
	// Shrunk says that it has taken charge of some section.
	Shrunk bool

	hooks  Hooks
	target *models.Target
	// sections are in link order.
	sections []*section
	// frozen says that every site keeps its emitted form.
	frozen bool
	// rounds counts the steps that have lengthened something.
	rounds int
	// span is a little more than that of the program, and hasSpread says that the current layout has changed it.
	span      uint64
	hasSpread bool
	// baseLoaded says that the link has code that sets the small-data base register, and
	// secondLoaded the one of a second area.
	baseLoaded, secondLoaded bool
	windows                  []*window.Choice

	readers  workspace.Pool[reader]
	siteSlab obj.Slab[site]

	mu      sync.Mutex
	ladders map[string]*ladder
}

// After this many rounds, a round that must lengthen any site also lengthens
// those that nearly fail, by a margin that doubles each time. Sites that push
// each other out of reach one by one would otherwise take a round each.
const exactRounds = 16

// Read reads the site tables, gives each site its shortest form, and chooses small data.
// With evenIfFrozen the sites are known even under --no-relax.
func Read(routes *reach.Routes, hooks Hooks, evenIfFrozen bool) (*Engine, error) {
	e := &Engine{Routes: routes, hooks: hooks, frozen: routes.Relax == ldflags.Forbid, ladders: map[string]*ladder{}}
	e.target = e.CPU.Model
	if !e.frozen || evenIfFrozen {
		found := make([][]*section, len(e.Objects))
		weight := func(i int) int { return tableSize(e.Objects[i]) }
		err := e.Balanced(len(found), weight, worthSharing, func(i int, crew obj.Crew) (err error) {
			found[i], err = e.readObject(e.Objects[i], crew)
			return err
		})
		if e.sections = slices.Concat(found...); err != nil {
			return nil, err
		}
	}
	e.fillWindows()
	if e.Shrunk = !e.frozen && len(e.sections) > 0; e.Shrunk {
		for _, s := range e.sections {
			s.input.Moved, s.input.Size, s.input.Relaxed = s, s.size, true
		}
	}
	return e, nil
}

// Step lengthens the sites that do not reach in the current layout, and reports whether there were any.
func (e *Engine) Step() bool {
	if !e.Shrunk {
		return false
	}
	low, high := e.Bounds()
	if e.hasSpread = high-low > e.span; e.hasSpread {
		const headroom = 8
		e.span = max(high-low, high-low+(high-low)/headroom)
	}
	if !e.grow(0) {
		return false
	}
	if e.rounds++; e.rounds > exactRounds {
		e.grow(1 << min(e.rounds-exactRounds, 62))
	}
	obj.All(e.Job, e.sections, func(s *section) {
		if s.grown {
			s.layOut()
			s.input.Size = s.size
		}
	})
	return true
}

// grow leaves the layout as it is, since all sections read it.
func (e *Engine) grow(margin int64) bool {
	const manySites = 1 << 11
	var grown atomic.Bool
	batches := slices.Collect(slices.Chunk(e.sections, e.batchSize()))
	weight := func(i int) (sites int) {
		for _, s := range batches[i] {
			sites += len(s.sites)
		}
		return sites
	}
	obj.Relay(e.Balanced(len(batches), weight, manySites, func(i int, crew obj.Crew) error {
		prefetch(batches[i])
		for _, s := range batches[i] {
			if e.growSection(s, margin, crew) {
				s.grown = true
				grown.Store(true)
			}
		}
		return nil
	}))
	return grown.Load()
}

func (e *Engine) growSection(s *section, margin int64, crew obj.Crew) bool {
	const batchesPerWorker = 8
	if crew.Size() == 1 {
		return e.growSpans(s, s.ranges, margin)
	}
	size := len(s.ranges)/(batchesPerWorker*crew.Size()) + 1
	return slices.Contains(obj.Gather(e.Job, s.ranges, size, func(_ []bool, spans []span) []bool {
		return []bool{e.growSpans(s, spans, margin)}
	}), true)
}

// Commit gives the sections that have changed their bytes, relocations and unwind
// records. It returns them with those tables, to be scanned.
func (e *Engine) Commit() ([]*obj.Section, error) {
	var stale []*section
	var changed []*obj.Section
	for _, s := range e.sections {
		if e.Shrunk && s.stale {
			stale, changed = append(stale, s), append(changed, s.input)
		}
	}
	// A section's code and its unwind records are separate tasks, since one section may be most of the work.
	err := e.Each(2*len(stale), func(i int) error {
		s := stale[i/2]
		if i%2 == 1 {
			return e.RefitFrames(s.input, e.refitFrame)
		}
		if e.rewrite(s); !e.fillStored(s) {
			return obj.Errorf(s.input.Object,
				"a distance in %s has outgrown the field that stores it; link with --no-relax", s.input.Name)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return append(changed, e.RebuildFrames(changed)...), nil
}
