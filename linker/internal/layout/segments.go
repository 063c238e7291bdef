package layout

// The program headers.

import (
	"cmp"
	"debug/elf"
	"slices"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/place"
)

type segment struct {
	elffile.Segment
	Outputs []*place.Output
	Headers bool // it starts with the file's headers
	// byLoadAddr says that its sections lie as in the loaded image, which is not as they do in memory.
	byLoadAddr bool
}

// Position is where a section starts within the segment.
func (s *segment) Position(o *place.Output) uint64 {
	if s.byLoadAddr {
		return o.LoadAddr - s.LoadAddr
	}
	return o.Addr - s.Addr
}

func permissions(o *place.Output) elf.ProgFlag {
	flags := elf.PF_R
	if o.Writable() {
		flags |= elf.PF_W
	}
	if o.Flags&elf.SHF_EXECINSTR != 0 {
		flags |= elf.PF_X
	}
	return flags
}

func newSegment(kind elf.ProgType, outputs ...*place.Output) *segment {
	s := &segment{Segment: elffile.Segment{Type: kind, Align: 1}}
	for _, o := range outputs {
		s.add(o)
	}
	return s
}

func (s *segment) add(o *place.Output) {
	if len(s.Outputs) == 0 {
		s.Addr, s.LoadAddr = o.Addr, o.LoadAddr
	}
	s.Outputs, s.Flags, s.Align = append(s.Outputs, o), s.Flags|permissions(o), max(s.Align, o.Align)
	if s.MemSize = max(s.MemSize, s.Position(o)+o.Size); !o.Zeroed() {
		s.FileSize = s.MemSize
	}
}

func (l *Addresses) wantsRelro() bool {
	return !l.Options.NoRelro && l.Paged() && l.CPU.PLT != nil && !l.SelfRelocating
}

func (l *Addresses) makeSegments() {
	var loaded, threadLocal []*place.Output
	for _, o := range l.Outputs {
		if o.TakesMemory() {
			loaded = append(loaded, o)
		}
		if o.ThreadLocal() && o.Size > 0 {
			threadLocal = append(threadLocal, o)
		}
	}
	if l.TLS = nil; threadLocal != nil {
		l.TLS = newSegment(elf.PT_TLS, threadLocal...)
		l.TLS.Flags = elf.PF_R
	}
	if l.PHDRS != nil {
		l.Segments = l.statedSegments()
	} else {
		l.Segments = l.usualSegments(loaded)
	}
	// The room only grows, or a segment that comes and goes would never let the layout settle.
	l.set(&l.HeadersSize, max(l.HeadersSize, l.HeaderSize()+uint64(len(l.Segments))*l.SegmentSize()))
	l.loadHeaders(loaded)
	l.moveStatedSegments()
}

func (l *Addresses) usualSegments(loaded []*place.Output) (segments []*segment) {
	around := func(kind elf.ProgType, s *obj.Section) {
		if s != nil && s.Size > 0 && s.Output != 0 {
			seg := newSegment(kind, l.OutputOf(s))
			seg.Addr, seg.LoadAddr = s.Addr, l.OutputOf(s).LoadAddr+s.Addr-l.OutputOf(s).Addr
			seg.FileSize, seg.MemSize, seg.Align = s.Size, s.Size, s.Align
			segments = append(segments, seg)
		}
	}
	// An object may bring a section that the linker has not made. It is known by its name.
	aroundOwnOr := func(kind elf.ProgType, own *obj.Section, name string) {
		if own != nil {
			around(kind, own)
		} else if o := named(loaded, name); o != nil {
			segments = append(segments, newSegment(kind, o))
		}
	}
	if l.hasInterpreter(loaded) {
		segments = append(segments, newSegment(elf.PT_PHDR))
	}
	aroundOwnOr(elf.PT_INTERP, l.Interp, ".interp")
	for _, o := range loaded {
		if kind, ok := l.CPU.Segments[o.Type]; ok {
			segments = append(segments, newSegment(kind, o))
		}
	}
	segments = append(segments, l.loadSegments(loaded)...)
	aroundOwnOr(elf.PT_DYNAMIC, l.Dynamic, ".dynamic")
	for i, o := range loaded {
		if o.Type != elf.SHT_NOTE {
			continue
		}
		if last := segments[len(segments)-1]; i > 0 && last.Type == elf.PT_NOTE && last.Align == o.Align &&
			last.Addr+last.MemSize == o.Addr {
			last.add(o)
		} else {
			segments = append(segments, newSegment(elf.PT_NOTE, o))
		}
	}
	if l.TLS != nil {
		segments = append(segments, l.TLS)
	}
	around(elf.PT_GNU_PROPERTY, l.PropertyNote)
	around(elf.PT_GNU_EH_FRAME, l.FrameIndex)
	if l.wantsStackSegment() {
		segments = append(segments, l.stackSegment())
	}
	if i := slices.IndexFunc(loaded, func(o *place.Output) bool {
		return l.relroStart <= o.Addr && o.Addr < l.relroEnd
	}); i >= 0 {
		relro := newSegment(elf.PT_GNU_RELRO, loaded[i])
		relro.Flags, relro.Align, relro.MemSize = elf.PF_R, 1, l.relroEnd-relro.Addr
		for _, load := range segments {
			if load.Type == elf.PT_LOAD && slices.Contains(load.Outputs, loaded[i]) {
				load.MemSize = max(load.MemSize, l.relroEnd-load.Addr)
				relro.FileSize = min(relro.MemSize, max(load.Addr+load.FileSize, relro.Addr)-relro.Addr)
			}
		}
		segments = append(segments, relro)
	}
	return segments
}

// named returns the section of that name, if it has contents.
func named(outputs []*place.Output, name string) *place.Output {
	for _, o := range outputs {
		if o.Name == name && !o.Zeroed() {
			return o
		}
	}
	return nil
}

// hasInterpreter reports whether another program starts this one, and so must find its program headers.
func (l *Addresses) hasInterpreter(loaded []*place.Output) bool {
	return l.Interpreter != "" || !l.IsImage() && named(loaded, ".interp") != nil
}

// wantsStackSegment spares a bare-metal program a segment that nothing asked for:
// tools that make images of ELF files take it for one at address zero.
func (l *Addresses) wantsStackSegment() bool {
	c := &l.Options
	asked := c.ExecStack != ldflags.Default || c.StackSize > 0 || l.hasStackNote
	return l.CPU.PageSize > 1 && !c.NoStackSegment && (asked || !l.HasOwnScript || l.IsDynamic)
}

func (l *Addresses) stackSegment() *segment {
	const stackAlign = 16
	s := &segment{Segment: elffile.Segment{Type: elf.PT_GNU_STACK, Flags: elf.PF_R | elf.PF_W,
		MemSize: l.Options.StackSize, Align: stackAlign}}
	if policy := l.Options.ExecStack; policy == ldflags.Allow || policy == ldflags.Default && l.execStack {
		s.Flags |= elf.PF_X
	}
	return s
}

func (l *Addresses) loadSegments(loaded []*place.Output) (loads []*segment) {
	loaded = slices.Clone(loaded)
	slices.SortStableFunc(loaded, func(a, b *place.Output) int { return cmp.Compare(a.Addr, b.Addr) })
	for _, o := range loaded {
		if len(loads) == 0 || !l.continues(loads[len(loads)-1], o) {
			loads = append(loads, newSegment(elf.PT_LOAD))
		}
		loads[len(loads)-1].add(o)
	}
	return loads
}

// continues reports whether a section may extend a segment.
func (l *Addresses) continues(s *segment, o *place.Output) bool {
	end, page := s.Addr+s.MemSize, uint64(1)
	if l.Paged() {
		page = l.PageSize()
	}
	differs := s.Flags ^ permissions(o)
	switch {
	case o.Addr < end, o.LoadAddr-o.Addr != s.LoadAddr-s.Addr && !o.Zeroed():
		return false
	case page > 1 && (end-1)/page == o.Addr/page: // one page cannot have two mappings
		return true
	case obj.AlignUp(end, max(page, o.Align)) < o.Addr&^(page-1), s.FileSize < s.MemSize && !o.Zeroed():
		return false
	}
	return page == 1 || differs&elf.PF_W == 0 && (differs&elf.PF_X == 0 || !l.SeparatesCode())
}

// loadHeaders puts the file's headers at the start of the first segment, where
// the C library looks for them, if there is room on the page.
func (l *Addresses) loadHeaders(loaded []*place.Output) {
	l.Headers.Live, l.Headers.Flags, l.Headers.Name = true, elf.SHF_ALLOC, "headers"
	i := slices.IndexFunc(l.Segments, func(s *segment) bool {
		return s.Type == elf.PT_LOAD && (len(s.Outputs) > 0 || s.Headers)
	})
	if i < 0 {
		return
	}
	first, page := l.Segments[i], l.PageSize()
	if l.PHDRS != nil {
		l.loadStatedHeaders()
	} else if room, fits := l.roomForHeaders(first); fits && !l.IsImage() {
		symbol := l.Lookup(obj.HeadersSymbol)
		needed := l.IsDynamic || l.hasInterpreter(loaded) || l.Paged() && l.TLS != nil && l.CPU.PLT != nil ||
			symbol != nil && symbol.Has(obj.Required)
		if needed || l.Paged() && room < page && (!l.HasOwnScript || first.LoadAddr == first.Addr) {
			first.addHeaders(room)
		}
	}
	l.set(&l.Headers.Addr, first.Addr)
	for _, s := range l.Segments {
		switch s.Type {
		case elf.PT_LOAD:
			if l.Paged() {
				s.Align = max(s.Align, page)
			}
		case elf.PT_PHDR:
			size := uint64(len(l.Segments)) * l.SegmentSize()
			s.Segment = elffile.Segment{
				Type: elf.PT_PHDR, Flags: elf.PF_R, Offset: l.HeaderSize(), Addr: first.Addr + l.HeaderSize(),
				LoadAddr: first.LoadAddr + l.HeaderSize(), FileSize: size, MemSize: size, Align: l.WordSize(),
			}
			if !first.Headers && len(loaded) > 0 {
				l.complain(loaded[0].Spec.Pos,
					"the loader needs the program headers in memory; start with . = ADDRESS + SIZEOF_HEADERS")
			}
		}
	}
}

// roomForHeaders returns how far a segment must reach down to start with the file.
func (l *Addresses) roomForHeaders(s *segment) (room uint64, fits bool) {
	room = s.Addr - (s.Addr-l.HeadersSize)&^(l.PageSize()-1)
	return room, s.Addr >= l.HeadersSize && s.LoadAddr >= room
}

func (s *segment) addHeaders(room uint64) {
	s.Headers, s.Addr, s.LoadAddr = true, s.Addr-room, s.LoadAddr-room
	s.FileSize, s.MemSize = s.FileSize+room, s.MemSize+room
}
