// Package layout gives addresses to sections and symbols, as GNU ld's scripts
// define it, and gathers sections into segments.
package layout

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/linker/internal/bind"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/place"
	"github.com/cmodelgen/cmodel/linker/internal/script"
	"github.com/cmodelgen/cmodel/linker/internal/tables"
)

// Hooks are a CPU's part in this phase.
type Hooks struct {
	Landmarks Landmarks
}

// Landmarks are hidden symbols, each defined if something refers to it and nothing
// else defines it. They are asked for after each layout. A Place with no section is absolute.
type Landmarks map[string]func(*Addresses) obj.Place

// Addresses is the current layout. The addresses themselves are in the sections.
type Addresses struct {
	*tables.Tables
	Options     ldflags.Layout
	Segments    []*segment
	TLS         *segment
	HeadersSize uint64
	// Results are the addresses that assignments gave.
	Results map[*script.Assignment]uint64
	// Err is a fault of the script itself.
	Err error

	hooks                   Hooks
	execStack, hasStackNote bool // of some object
	latest                  map[*bind.Variable]assignment
	relroFit                relroFit
	runs                    map[*place.Item]*run // of this update
	hasMovedRuns            bool
	cursor
}

// cursor is the state of one pass over the plan.
type cursor struct {
	pass int
	dot  uint64
	// nextStart is the location counter as the addresses of sections see it. Unlike
	// dot, which symbols see, it also goes to the stated address of an empty section.
	nextStart  uint64
	current    *place.Output // the section being filled, if any
	previous   *place.Output // the last one that takes memory
	dotMoved   bool          // by an assignment, since that one
	fill       []byte
	lastEnd    uint64 // of the last section, or of the longest so far of an overlay
	firstTLS   *place.Output
	threadEnd  uint64       // of the last thread-local section
	unassigned place.Region // stands for all memory outside MEMORY

	// A pass is repeated if it both read and changed results of the one before.
	lookedAhead, changed bool
	relroStart, relroEnd uint64
	formulas             []formula
	readsCursor          bool // the present assignment does, and so is no formula

	complaints []error  // faults that may go away in another layout
	cautions   []string // warnings, if this layout is the last
}

// New returns a layout that has given no addresses yet.
func New(tb *tables.Tables, options ldflags.Layout, hooks Hooks) *Addresses {
	l := &Addresses{Tables: tb, Options: options, hooks: hooks, cursor: cursor{pass: 1}}
	l.latest, l.Results = map[*bind.Variable]assignment{}, map[*script.Assignment]uint64{}
	for _, o := range l.Objects {
		l.execStack, l.hasStackNote = l.execStack || o.WantsExecStack, l.hasStackNote || o.HasStackNote
	}
	return l
}

// Update gives every section and symbol its address, from the present sizes.
func (l *Addresses) Update() {
	l.Resize()
	l.runs = map[*place.Item]*run{}
	defer l.moveRuns()
	var formulas []formula
	maxPasses := l.passLimit()
	for pass := range maxPasses {
		l.applyFormulas(formulas)
		if l.layOutOnce(); !l.changed || !l.lookedAhead {
			return
		}
		if pass == patientPasses {
			formulas = l.orderFormulas()
		}
	}
	l.fail(obj.Errorf(nil,
		"the script's addresses do not settle in %d passes: some expression depends on its own result", maxPasses))
}

func (l *Addresses) fail(err error) {
	if l.Err == nil {
		l.Err = err
	}
}

func (l *Addresses) complain(at script.Pos, format string, args ...any) {
	l.complaints = append(l.complaints, obj.ScriptErrorf(at, format, args...).OfKind(obj.NoRoom))
}

func (l *Addresses) caution(o *place.Output, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if o.Spec.File != "" {
		text = fmt.Sprintf("%s: warning: %s", o.Spec.Pos, text)
	}
	l.cautions = append(l.cautions, text)
}

func (l *Addresses) set(result *uint64, value uint64) {
	l.changed = l.changed || *result != value
	*result = value
}

func (l *Addresses) layOutOnce() {
	l.dot, l.nextStart, l.previous, l.threadEnd, l.relroStart, l.relroEnd = 0, 0, nil, 0, 0, 0
	l.lookedAhead, l.changed, l.Err, l.complaints, l.cautions = false, false, nil, nil, nil
	l.pass, l.formulas = l.pass+1, l.formulas[:0]
	l.firstTLS = nil
	for _, o := range l.Outputs {
		o.Placed = false
		l.Inherit(o)
		// Offsets from the thread pointer hold only if the block is as aligned as any part of it.
		// What the script states for a part is known from the pass before.
		if o.ThreadLocal() && l.firstTLS == nil {
			l.firstTLS = o
		} else if o.ThreadLocal() {
			l.firstTLS.InputAlign = max(l.firstTLS.InputAlign, o.InputAlign, o.Align)
		}
	}
	for _, r := range l.Regions {
		l.set(&r.Start, l.fixedValue(r.Origin))
		l.set(&r.Capacity, l.fixedValue(r.Length))
		r.Next, r.Highest, r.Last = r.Start, r.Start, nil
	}
	l.unassigned = place.Region{}
	for _, step := range l.Steps {
		if step.Output != nil {
			l.layOutSection(step.Output)
		} else {
			l.run(step.Statement)
		}
	}
	if l.Relocatable {
		return
	}
	l.makeSegments()
	for i := range l.Landmarks {
		sym, at := l.Landmarks[i].Symbol, l.locate(&l.Landmarks[i])
		sym.Section = at.Section
		l.set(&sym.Value, at.Offset)
	}
}

// alignment rounds up to a power of two.
func (l *Addresses) alignment(e *script.Expr) uint64 {
	if e == nil {
		return 1
	}
	n := max(l.fixedValue(e), 1)
	if n > math.MaxInt64 {
		l.complain(e.Pos, "the alignment %#x is larger than any address", n)
		return 1
	}
	return 1 << bits.Len64(n-1)
}

// chooseStart returns where a section would start, and the alignment that is applied to that.
func (l *Addresses) chooseStart(o *place.Output, stated uint64) (start, align uint64) {
	if o == l.firstTLS {
		stated = o.Align
	}
	if start, ok := l.GivenStart(o); ok {
		l.nextStart = start
		return start, stated
	}
	if o.Spec.Addr != nil {
		l.nextStart = l.addressAt(l.nextStart, o.Spec.Addr)
		return l.nextStart, stated
	}
	start = l.regionOf(o).Next
	if o.ThreadLocal() { // .tbss does not move the location counter
		start = max(start, l.threadEnd)
	}
	return start, o.Align
}

// staysAside reports whether the sections behind o are placed as if it were not there.
func (l *Addresses) staysAside(o *place.Output) bool {
	_, isGiven := l.GivenStart(o)
	return o.IsOrphan && (isGiven || !o.Allocated()) || isUnplacedDebug(o)
}

// isUnplacedDebug reports whether o is debug information with no stated address. Its offsets must count from zero.
func isUnplacedDebug(o *place.Output) bool {
	return o.Spec.Addr == nil && !o.Allocated() && obj.IsDebug(o.Name)
}

func (l *Addresses) layOutSection(o *place.Output) {
	spec, outerDot, outerStart := o.Spec, l.dot, l.nextStart
	stated, subAlign := l.alignment(spec.Align), l.alignment(spec.SubAlign)
	align := max(o.InputAlign, stated)
	if o.HasInputs {
		align = max(align, subAlign)
	}
	l.set(&o.Align, align)
	unaligned, align := l.chooseStart(o, stated)
	_, isGiven := l.GivenStart(o)
	if l.staysAside(o) && !isGiven {
		unaligned = 0
	}
	start := obj.AlignUp(unaligned, align)
	if start != unaligned && !o.Idle && (l.Options.WarnSectionAlign || spec.Addr != nil || isGiven) {
		l.caution(o, "alignment moves the start of section %s from %#x to %#x", o.Name, unaligned, start)
	}
	l.set(&o.Addr, start)
	l.fillSection(o, subAlign)
	end := l.dot
	if !o.Idle {
		l.nextStart = start
	}
	l.set(&o.StatedLoadAddr, l.loadAddress(o, stated, align, start-unaligned))
	o.LoadAddr, o.Placed = o.StatedLoadAddr, true
	if l.staysAside(o) {
		l.dot, l.nextStart = outerDot, outerStart
		return
	}
	l.noteLoadOffset(o)
	// In the default script -Tdata places .bss too, even if there is no data.
	placesNext := isGiven && !l.HasOwnScript
	switch {
	case spec.Overlaid:
		end = max(end, l.lastEnd)
	case o.Idle && !placesNext:
		l.dot, l.lastEnd = outerDot, end
		return
	case o.Zeroed() && o.ThreadLocal():
		l.threadEnd, end = end, start
	}
	l.dot, l.nextStart, l.lastEnd = end, end, end
	// What an option adds to a user's script belongs to no region, not even the default one.
	isAdded := isGiven && l.HasOwnScript && spec.File == ""
	if (o.Allocated() || o.Loaded || placesNext) && !isAdded {
		l.takeRoom(o)
	}
}

// takeRoom advances the section's regions.
func (l *Addresses) takeRoom(o *place.Output) {
	r := l.regionOf(o)
	r.Advance(l.dot)
	if o.LoadRegion != nil && o.LoadRegion != r && (o.Loaded || o.Spec.AlignWithInput) {
		size := o.Size
		if o.Zeroed() && o.ThreadLocal() {
			size = 0
		}
		o.LoadRegion.Advance(o.LoadAddr + size)
	}
	if o.Allocated() {
		l.previous, l.dotMoved = o, false
	}
}

func (l *Addresses) regionOf(o *place.Output) *place.Region {
	if o.Region == nil {
		return &l.unassigned
	}
	return o.Region
}

// loadAddress takes the alignment that the script states, the one that the address got, and the padding from that.
func (l *Addresses) loadAddress(o *place.Output, stated, applied, padding uint64) uint64 {
	last := l.regionOf(o).Last
	switch {
	case o.Spec.At != nil:
		return l.fixedValue(o.Spec.At)
	case o.LoadRegion != nil && o.Spec.AlignWithInput:
		return o.LoadRegion.Next + padding
	case o.LoadRegion != nil && o.LoadRegion == o.Region:
		return obj.AlignUp(o.LoadRegion.Next, applied)
	case o.LoadRegion != nil:
		return obj.AlignUp(o.LoadRegion.Next, stated)
	case last == nil, !o.Allocated():
		return o.Addr
	case o.Size > 0 && o.Addr+o.Size <= last.Addr:
		if last.LoadAddr != last.Addr && !o.Zeroed() {
			l.caution(o, "section %s lies below %s, so it is loaded at its own address", o.Name, last.Name)
		}
		return o.Addr
	}
	return obj.AlignUp(o.Addr+last.LoadAddr-last.Addr, applied)
}

// noteLoadOffset lets later sections of the region keep o's distance between address and load address.
func (l *Addresses) noteLoadOffset(o *place.Output) {
	r := l.regionOf(o)
	switch {
	case !o.Allocated(), o.Zeroed() && o.ThreadLocal(), o.LoadRegion != nil:
	case o.Size > 0, r.Last == nil && o.Addr != o.LoadAddr, r.Last != nil && l.nextStart >= r.Last.Addr:
		r.Last = o
	}
}
