package relax

import (
	"math"
	"math/bits"

	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/offsets"
)

// section is an input section that a site table describes. All offsets but
// those called new are offsets in the input.
type section struct {
	offsets.Table
	input *obj.Section
	// committed is what the link was last given in the place of data.
	data, committed []byte
	// relocs are those that no site replaces, in order of offset.
	relocs    []obj.Reloc
	ranges    []span
	sites     []site
	distances []distance
	tables    []table
	stored    []stored
	callers   []caller // of a stub
	// parts has the offsets of those of each site in turn.
	parts []uint32

	size uint64
	// grown says that a site has changed since layOut, and stale since rewrite.
	grown, stale bool
}

// span is the code of one record.
type span struct {
	sitetab.Header
	start uint32
	// self leads to start.
	self target
	// firstSite and endSite bound its sites.
	firstSite, endSite int32
}

// target is a symbol and an addend, as a relocation has them, and an offset from there.
type target struct {
	addend, offset int64
	symbol         uint32
	// label says that the offset lies in the record's own code, and so shrinks with it.
	label bool
}

type site struct {
	target
	ladder    *ladder
	firstPart uint32
	span      int32
	// laid is the rung that it had when the section was laid out.
	rung, laid, emitted uint8
	pinned              uint8
	loopDepth           uint8
	// widens says that the input has the first form, and emitted is only a limit.
	widens bool
	// sure is one more than a rung at which it has been found to reach anywhere in the program.
	sure uint8
}

const noRung = math.MaxUint8

func (s *site) form() *template { return &s.ladder.rungs[s.rung] }

// sizeOf returns the bytes that a set of parts takes in a form, with the nops that fill those that are pinned.
func (s *site) sizeOf(t *template, parts uint8) uint32 {
	if s.pinned == 0 {
		return t.sizeOf(parts)
	}
	return t.sizeOf(parts&^s.pinned) + s.ladder.rungs[s.emitted].sizeOf(parts&s.pinned)
}

func (s *site) laidSize(parts uint8) uint32 { return s.sizeOf(&s.ladder.rungs[s.laid], parts) }

func (s *site) sizeAs(t *template) int { return int(s.sizeOf(t, math.MaxUint8)) }

// distance is a field of fixed width that leads to a label.
type distance struct {
	at, to uint32
	bias   int32
	span   int32
	kind   isa.Reloc
}

type table struct {
	form      *private.TableForm
	at, count uint32
}

func (s *section) layOut() {
	for i := range s.sites {
		if site := &s.sites[i]; site.laid != site.rung {
			s.resize(site)
		}
	}
	s.size = s.LayOut(func(c *offsets.Cut) uint32 { return s.sites[c.Site].laidSize(1 << c.Part) })
	s.grown, s.stale = false, true
}

// resize gives a site's parts the sizes of its rung.
func (s *section) resize(site *site) {
	site.laid = site.rung
	if site.widens { // No form is shorter than the one in the input.
		return
	}
	emitted, starts := &site.ladder.rungs[site.emitted], s.parts[site.firstPart:]
	for i, left := 0, emitted.parts; left != 0; i, left = i+1, left&(left-1) {
		s.Keep(starts[i], emitted.sizeOf(left&-left), site.laidSize(left&-left))
	}
}

func (s *section) newOffset(at uint32) uint32 { return uint32(s.Map(uint64(at))) }

// partAt returns the offset of a part of a site.
func (s *section) partAt(site *site, part uint8) uint32 {
	return s.parts[int(site.firstPart)+bits.OnesCount8(site.ladder.rungs[site.emitted].parts&(1<<part-1))]
}

// newAt returns the new offset of a position in one of a site's forms.
func (s *section) newAt(site *site, p position) uint32 {
	return s.newOffset(s.partAt(site, p.part)) + uint32(p.offset)
}

// bias returns what a field adds to its target in the current layout.
func (s *section) bias(site *site, t *template, f *field) int32 {
	if f.anchored {
		return f.bias + sitetab.AnchorBias(s.newAt(site, f.position), s.newAt(site, t.anchor))
	}
	return f.bias
}

// address returns where a site's target is in the current layout.
func (s *section) address(site *site) uint64 {
	if site.label {
		return s.input.Addr + s.Map(uint64(s.ranges[site.span].start)+uint64(site.offset))
	}
	return s.input.Object.Symbols[site.symbol].Address(site.addend) + uint64(site.offset)
}

// reloc returns a relocation at a new offset, for a target in a record's code or beyond.
func (s *section) reloc(at uint32, kind isa.Reloc, to target, span int32, bias int32) (r obj.Reloc) {
	s.aim(&r, at, kind, &to, span, bias)
	return r
}

// aim is reloc in place.
func (s *section) aim(r *obj.Reloc, at uint32, kind isa.Reloc, to *target, span int32, bias int32) {
	r.Offset, r.Type, r.Symbol, r.Addend, r.Bias = at, kind, to.symbol, to.addend, bias
	r.Custom, r.Route = false, obj.Direct
	switch {
	case to.label:
		start := uint64(s.ranges[span].start)
		r.Bias += int32(s.Map(start+uint64(to.offset)) - s.Map(start))
	case bits.Len64(uint64(max(to.offset, -to.offset))) < 31:
		r.Bias += int32(to.offset)
	default: // An object of this size is neither merged nor shortened.
		r.Addend += to.offset
	}
}
