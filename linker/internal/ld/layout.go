package ld

// Giving addresses to sections, as GNU ld's scripts define it.

import (
	"debug/elf"
	"encoding/binary"

	"github.com/cmodelgen/cmodel/linker/internal/script"
)

// layout is the state of one pass over the plan.
type layout struct {
	dot        uint64
	current    *Output // the section being filled, if any
	previous   *Output // the last one that takes memory
	fill       []byte
	lastEnd    uint64 // of the last section, or of the longest so far of an overlay
	threadEnd  uint64 // of the last thread-local section
	unassigned region // stands for all memory outside MEMORY

	// A pass is repeated if it both read and changed results of the one before.
	lookedAhead, changed bool

	relroStart, relroEnd uint64
	headers              Section // where the file header is, or would be, in memory
	headersSize          uint64
	segments             []*segment
	tls                  *segment

	// err is a fault of the script itself. Complaints may go away in another layout.
	err        error
	complaints []error
}

// patch is a part of an output section that the script fills.
type patch struct {
	offset, size uint64
	pattern      []byte
}

// maxPasses bounds a script whose expressions feed on each other.
const maxPasses = 30

// Layout gives every section and symbol its address, from the present sizes.
func (l *Link) Layout() {
	l.sizeTables()
	for range maxPasses {
		l.layOutOnce()
		if !l.changed || !l.lookedAhead {
			return
		}
	}
	l.fail(Errorf(nil, "the script's addresses do not settle in %d passes: some expression depends on its own result", maxPasses))
}

func (l *Link) fail(err error) {
	if l.layout.err == nil {
		l.layout.err = err
	}
}

func (l *Link) complain(at script.Pos, format string, args ...any) {
	l.complaints = append(l.complaints, scriptErrorf(at, format, args...).as(NoRoom))
}

func (l *Link) set(result *uint64, value uint64) {
	l.changed = l.changed || *result != value
	*result = value
}

func (l *Link) layOutOnce() {
	l.dot, l.previous, l.threadEnd, l.relroStart, l.relroEnd = 0, nil, 0, 0, 0
	l.lookedAhead, l.changed, l.layout.err, l.complaints = false, false, nil, nil
	for _, v := range l.variables {
		v.assigned = false
	}
	var firstTLS *Output
	for _, o := range l.Outputs {
		o.placed = false
		l.inherit(o)
		if o.threadLocal() {
			if firstTLS == nil {
				firstTLS = o
			}
			firstTLS.Align = max(firstTLS.Align, o.Align)
		}
	}
	for _, r := range l.regions {
		l.set(&r.origin, l.eval(r.Origin).n)
		l.set(&r.length, l.eval(r.Length).n)
		r.next, r.highest, r.last = r.origin, r.origin, nil
	}
	l.unassigned = region{}
	for _, step := range l.steps {
		if step.output != nil {
			l.layOutSection(step.output)
		} else {
			l.run(step.Statement)
		}
	}
	l.makeSegments()
	for _, p := range l.provisions {
		at := p.at()
		p.symbol.Section = at.Section
		l.set(&p.symbol.Value, at.Offset)
	}
}

// inherit works out a section's type, flags and alignment.
func (l *Link) inherit(o *Output) {
	t := o.inputs
	for _, s := range o.own {
		if s.Size > 0 {
			t.add(s)
		}
	}
	hasData, busy := false, false // the script puts more than sections in it
	for _, it := range o.items {
		switch s := it.Statement.(type) {
		case *script.Data:
			hasData, busy = true, true
		case *script.Assignment:
			busy = busy || s.Symbol == "." || l.applies[s] != nil
		}
	}
	switch {
	case t.kind == elf.SHT_NULL && hasData:
		t.kind, t.flags = elf.SHT_PROGBITS, elf.SHF_ALLOC
	case t.kind == elf.SHT_NULL && (busy || len(o.own) > 0 || o.spec.Addr == nil) && !isDebug(o.Name):
		t.kind, t.flags = elf.SHT_NOBITS, elf.SHF_ALLOC|elf.SHF_WRITE
	case hasData:
		t.kind = elf.SHT_PROGBITS
	}
	switch o.spec.Kind {
	case script.NoLoad:
		t.kind = elf.SHT_NOBITS
	case script.NoAlloc:
		t.flags &^= elf.SHF_ALLOC
	case script.ReadOnly:
		t.flags &^= elf.SHF_WRITE
	}
	for _, c := range conventions {
		if o.Name == c.array && t.kind == elf.SHT_PROGBITS {
			t.kind = c.kind
		}
	}
	if l.Config.WritableText && t.flags&elf.SHF_ALLOC != 0 {
		t.flags |= elf.SHF_WRITE
	}
	o.Type, o.Flags, o.Align, o.idle = t.kind, t.flags, max(t.align, 1), !t.full && !busy
}

func (l *Link) alignment(e *script.Expr) uint64 {
	if e == nil {
		return 1
	}
	n := max(l.eval(e).n, 1)
	if n&(n-1) != 0 {
		l.complain(e.Pos, "the alignment %#x is not a power of two", n)
		return 1
	}
	return n
}

func (l *Link) layOutSection(o *Output) {
	spec, outerDot := o.spec, l.dot
	stated, subAlign := l.alignment(spec.Align), l.alignment(spec.SubAlign)
	if spec.SubAlign != nil {
		o.Align = subAlign
	}
	o.Align = max(o.Align, stated)
	start, isFixed := l.Config.SectionStarts[o.Name]
	unaligned := l.dot
	switch {
	case isFixed:
		start = l.written(start)
	case spec.Addr != nil:
		start, isFixed = alignUp(l.eval(spec.Addr).n, stated), true
	case !o.allocated():
	default:
		if o.region != nil {
			unaligned = o.region.next
		}
		if o.threadLocal() { // .tbss does not move the location counter
			unaligned = max(unaligned, l.threadEnd)
		}
		if start = unaligned; !o.idle {
			start = alignUp(start, o.Align)
		}
	}
	l.set(&o.Addr, start)
	o.anchor.Addr, o.patches = start, o.patches[:0]
	l.set(&o.LoadAddr, l.loadAddress(o, isFixed, stated, start-unaligned))
	l.dot, l.fill, l.current = start, l.fillPattern(spec.Fill), o
	for _, it := range o.items {
		l.layOutItem(it, subAlign)
	}
	l.set(&o.Size, l.dot-start)
	l.current, o.placed = nil, true
	if spec.Overlaid {
		l.dot = max(l.dot, l.lastEnd)
	}
	l.lastEnd = l.dot
	// In the default script -Tdata places .bss too, even if there is no data.
	_, onCommandLine := l.Config.SectionStarts[o.Name]
	switch {
	case !o.allocated(), o.idle && (l.custom || !onCommandLine):
		l.dot = outerDot
		return
	case o.zeroed() && o.threadLocal():
		l.threadEnd, l.dot = l.dot, start
	}
	r := l.regionOf(o)
	r.advance(l.dot)
	if o.loadRegion != nil && o.loadRegion != r && !o.zeroed() && spec.At == nil {
		o.loadRegion.advance(o.LoadAddr + o.Size)
	}
	if l.previous = o; o.takesMemory() {
		r.last = o
	}
}

func (l *Link) regionOf(o *Output) *region {
	if o.region == nil {
		return &l.unassigned
	}
	return o.region
}

func (l *Link) loadAddress(o *Output, isFixed bool, stated, padding uint64) uint64 {
	last := l.regionOf(o).last
	switch {
	case o.spec.At != nil:
		return l.eval(o.spec.At).n
	case !o.allocated(), o.loadRegion != nil && o.loadRegion == o.region:
	case o.loadRegion != nil && o.spec.AlignWithInput:
		return o.loadRegion.next + padding
	case o.loadRegion != nil:
		return alignUp(o.loadRegion.next, stated)
	case !isFixed && last != nil:
		return o.Addr + last.LoadAddr - last.Addr
	}
	return o.Addr
}

func (l *Link) layOutItem(it *item, subAlign uint64) {
	o := l.current
	put := func(s *Section) bool {
		align := s.Align
		if o.spec.SubAlign != nil {
			align = subAlign
		}
		if s.Size > 0 || s.Object != nil && !o.idle && s.Moved == nil {
			l.skipTo(alignUp(l.dot, align))
		}
		s.Addr = l.dot
		l.dot += s.Size
		return true
	}
	for _, s := range it.sections {
		s.withIslands(put)
	}
	switch s := it.Statement.(type) {
	case *script.Data:
		w := l.At(make([]byte, 8))
		w.Quad(l.eval(s.Value).n)
		if l.BigEndian {
			w.Bytes = w.Bytes[8-s.Size:]
		}
		o.patches = append(o.patches, patch{l.dot - o.Addr, s.Size, w.Bytes[:s.Size]})
		l.dot += s.Size
	case *script.Fill:
		l.fill = l.fillPattern(s.Value)
	default:
		l.run(s)
	}
}

func (l *Link) skipTo(addr uint64) {
	if o := l.current; l.fill != nil && addr > l.dot {
		o.patches = append(o.patches, patch{l.dot - o.Addr, addr - l.dot, l.fill})
	}
	l.dot = addr
}

func (l *Link) fillPattern(e *script.Expr) []byte {
	switch {
	case e == nil:
		return nil
	case e.Digits != nil:
		return e.Digits
	}
	return binary.BigEndian.AppendUint32(nil, uint32(l.eval(e).n))
}

// run carries out an assignment or assertion.
func (l *Link) run(statement script.Statement) {
	switch s := statement.(type) {
	case *script.Assertion:
		l.eval(s.Expr)
	case *script.Assignment:
		if s.Symbol == "." {
			l.moveDot(s)
		} else if v := l.applies[s]; v != nil {
			l.assign(v, s)
		}
	}
}

func (l *Link) moveDot(a *script.Assignment) {
	to := l.inSection(l.eval(a.Value)).n
	switch {
	case l.current == nil:
		l.dot = to
	case to < l.dot:
		l.complain(a.Pos, "the location counter cannot move back from %#x to %#x: section %s is %s too large here",
			l.dot, to, l.current.Name, plural(int(l.dot-to), "byte"))
	default:
		l.skipTo(to)
	}
}
