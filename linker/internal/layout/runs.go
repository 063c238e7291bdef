package layout

// A layout takes several passes, and most only move the sections of a rule as a whole.
// So a long run of them is walked once, and its addresses are mended when they are read.

import (
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/place"
)

const longRun = 64

// run is how the sections of an item were laid out.
type run struct {
	runTerms
	// start is where it belongs, and written where its sections say that it is.
	start, written uint64
	size, align    uint64
}

// runTerms are what the distances in a run depend on, besides the sizes.
type runTerms struct {
	subAlign uint64
	idle     bool
}

// layOutSections gives addresses to those of an item.
func (l *Addresses) layOutSections(it *place.Item, subAlign uint64) {
	o := l.current
	it.Offset, it.Fill = l.dot-o.Addr, l.fill
	if len(it.Sections) < longRun || len(o.Synthetic) > 0 || l.Relocatable {
		l.walk(it, subAlign)
		return
	}
	r, terms := l.runs[it], runTerms{subAlign, o.Idle}
	if r != nil && r.runTerms == terms && (l.dot-r.start)%r.align == 0 {
		l.set(&r.start, l.dot)
		l.hasMovedRuns = l.hasMovedRuns || r.start != r.written
		l.dot += r.size
		return
	}
	if r != nil {
		l.moveRun(it, r)
	}
	r = &run{runTerms: terms, start: l.dot, written: l.dot}
	r.align = l.walk(it, subAlign)
	r.size, l.runs[it] = l.dot-r.start, r
}

// walk returns the greatest alignment that it applies.
func (l *Addresses) walk(it *place.Item, subAlign uint64) (greatest uint64) {
	o := l.current
	for _, s := range it.Sections {
		align := s.Align
		// The linker's own tables and code need their alignment.
		if o.Spec.SubAlign != nil && (s.Object != nil || subAlign > align) {
			align = subAlign
		}
		if s.Size > 0 || s.Object != nil && !o.Idle && s.Moved == nil {
			if l.Relocatable { // which makes no image, to fill the gaps
				l.skipTo(obj.AlignUp(l.dot, align))
			}
			l.dot, greatest = obj.AlignUp(l.dot, align), max(greatest, align)
		}
		l.set(&s.Addr, l.dot)
		l.dot += s.Size
	}
	return max(greatest, 1)
}

// moveRuns brings the addresses of all sections up to date.
func (l *Addresses) moveRuns() {
	if !l.hasMovedRuns {
		return
	}
	l.hasMovedRuns = false
	for it, r := range l.runs {
		l.moveRun(it, r)
	}
}

func (l *Addresses) moveRun(it *place.Item, r *run) {
	if distance := r.start - r.written; distance != 0 {
		obj.Chunks(l.Job, it.Sections, 1<<12, func(sections []*obj.Section) {
			for _, s := range sections {
				s.Addr += distance
			}
		})
	}
	r.written = r.start
}
