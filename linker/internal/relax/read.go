package relax

// This file reads an object's site tables, and checks them against its code.

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/internal/sitetab"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/ld"
)

// reader holds the state of reading one object.
type reader struct {
	*Engine
	object   *ld.Object
	drafts   []*draft
	draftOf  map[*ld.Section]*draft
	known    map[string]*ladder
	pointers []target
	scratch  []byte
}

// draft is a section that is still being described.
type draft struct {
	*section
	// replaced says of each relocation whether the table stands in for it.
	replaced []bool
	added    []ld.Reloc
}

func (e *Engine) readObject(o *ld.Object) ([]*section, error) {
	r := reader{Engine: e, object: o}
	var err error
	for _, s := range o.Sections {
		if s.Name == sitetab.Section && err == nil {
			err = r.readTable(s)
		}
	}
	var sections []*section
	for _, d := range r.drafts {
		if err == nil {
			err = r.finish(d)
			sections = append(sections, d.section)
		}
	}
	if err != nil {
		return nil, ld.Errorf(o, "%w; compile it again, or link with --no-relax", err)
	}
	return sections, nil
}

func byOffset(a, b ld.Reloc) int { return cmp.Compare(a.Offset, b.Offset) }

func sortedRelocs(relocs []ld.Reloc) []ld.Reloc {
	if !slices.IsSortedFunc(relocs, byOffset) {
		relocs = slices.Clone(relocs)
		slices.SortStableFunc(relocs, byOffset)
	}
	return relocs
}

func (r *reader) readTable(table *ld.Section) error {
	relocs, err := r.link.ReadRelocs(table)
	if err != nil {
		return sitetab.ErrDamaged
	}
	relocs = sortedRelocs(relocs)
	size := r.target.CPU.PointerSize
	for at := 0; at < len(table.Data); {
		var record sitetab.Record
		if record, at, err = sitetab.ReadRecord(table.Data, at, r.link.Order(), size); err != nil {
			return err
		}
		r.pointers = r.pointers[:0]
		for i := range int(record.Pointers) {
			field := record.PointersAt + i*size
			for len(relocs) > 0 && int(relocs[0].Offset) < field {
				relocs = relocs[1:]
			}
			pointer := target{addend: int64(r.link.Word(table.Data[field:]))}
			if len(relocs) > 0 && int(relocs[0].Offset) == field {
				pointer = target{symbol: relocs[0].Symbol, addend: relocs[0].Addend}
			}
			r.pointers = append(r.pointers, pointer)
		}
		if err := r.readRecord(&record); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readRecord(record *sitetab.Record) error {
	anchor := r.object.Symbols[r.pointers[0].symbol]
	code := anchor.Section
	if code == nil || !code.Live || code.Object != r.object || !code.Allocated() {
		return nil
	}
	start := anchor.Value + uint64(r.pointers[0].addend)
	if len(code.Data) > math.MaxInt32 || start > uint64(len(code.Data)) || start+uint64(record.Length) > uint64(len(code.Data)) {
		return sitetab.ErrStale
	}
	r.pointers[0].label = true
	d := r.draft(code)
	d.ranges = append(d.ranges, span{Header: record.Header, start: uint32(start), self: r.pointers[0], firstSite: int32(len(d.sites))})
	var entry sitetab.Entry
	for record.More() {
		err := record.Next(&entry)
		if err == nil {
			err = r.add(d, &entry)
		}
		if err != nil {
			return err
		}
	}
	d.ranges[len(d.ranges)-1].endSite = int32(len(d.sites))
	return nil
}

func (r *reader) draft(code *ld.Section) *draft {
	d := r.draftOf[code]
	if d == nil {
		if r.draftOf == nil {
			r.draftOf, r.known = map[*ld.Section]*draft{}, map[string]*ladder{}
		}
		d = &draft{section: &section{input: code, data: code.Data, relocs: sortedRelocs(code.Relocs)}, replaced: make([]bool, len(code.Relocs))}
		r.draftOf[code], r.drafts = d, append(r.drafts, d)
	}
	return d
}

// add adds an entry to the last range of d.
func (r *reader) add(d *draft, entry *sitetab.Entry) error {
	index := int32(len(d.ranges) - 1)
	span := &d.ranges[index]
	to := r.pointers[entry.Target.Pointer]
	if to.offset = entry.Target.Offset; to.label && uint64(to.offset) > uint64(span.Length) {
		to.label = false
	}
	at, room := span.start+entry.At, uint64(span.Length-entry.At)
	switch entry.Kind {
	case sitetab.Site:
		return r.addSite(d, entry, to)
	case sitetab.Table:
		if int(entry.Form) >= len(r.target.Tables) || uint64(entry.Count)*uint64(r.target.Tables[entry.Form].Entry.Size) > room {
			return sitetab.ErrDamaged
		}
		d.tables = append(d.tables, table{&r.target.Tables[entry.Form], at, entry.Count})
		return nil
	}
	info, bias := r.target.CPU.Relocs.Lookup(entry.Reloc), int32(entry.Bias)
	switch {
	case info == nil || info.Field.Size == 0 || uint64(info.Field.Size) > room || int64(bias) != entry.Bias:
		return sitetab.ErrDamaged
	case !r.replace(d, at, info, to, bias):
		return sitetab.ErrStale
	case to.label:
		d.distances = append(d.distances, distance{at: at, to: span.start + uint32(to.offset), bias: bias, span: index, kind: entry.Reloc})
	default:
		d.added = append(d.added, d.reloc(at, entry.Reloc, to, index, bias))
	}
	return nil
}

var errUnknownForm = errors.New("the site table is damaged, or names a form that only a newer cmodel knows")

func (r *reader) addSite(d *draft, entry *sitetab.Entry, to target) error {
	r.scratch = append(append(r.scratch[:0], entry.Ladder), entry.Reference...)
	l := r.known[string(r.scratch)]
	if l == nil {
		l = r.ladder(entry.Ladder, entry.Reference)
		r.known[string(r.scratch)] = l
	}
	if l == nil || int(entry.Rung) >= len(l.rungs) || !l.rungs[entry.Rung].suits || l.rungs[entry.Rung].parts != entry.Parts {
		return errUnknownForm
	}
	span, t := &d.ranges[len(d.ranges)-1], &l.rungs[entry.Rung]
	for parts := t.parts; parts != 0; parts &= parts - 1 {
		part := bits.TrailingZeros8(parts)
		at := span.start + entry.PartAt[part]
		var same bool
		if same, r.scratch = r.matches(t, part, d.data[at:span.start+span.Length], r.scratch); !same {
			return sitetab.ErrStale
		}
		d.cuts = append(d.cuts, cut{at: at, size: uint32(len(t.code[part])), site: int32(len(d.sites)), part: uint8(part)})
	}
	positionOf := func(p position) uint32 { return span.start + entry.PartAt[p.part] + uint32(p.offset) }
	for i := range t.fields {
		f := &t.fields[i]
		at, bias := positionOf(f.position), f.bias
		if f.anchored {
			bias += int32(at - positionOf(t.anchor))
		}
		if !r.replace(d, at, f.info, to, bias) {
			return sitetab.ErrStale
		}
	}
	d.sites = append(d.sites, site{
		target: to, ladder: l, span: int32(len(d.ranges) - 1), emitted: entry.Rung, pinned: entry.Pinned, loopDepth: entry.LoopDepth,
	})
	return nil
}

// replace drops the relocation of a field, and reports whether the field led to
// the same place as the table does. It has none if the assembler filled it.
func (r *reader) replace(d *draft, at uint32, info *isa.RelocInfo, to target, bias int32) bool {
	sym := r.object.Symbols[to.symbol]
	want := sym.Value + uint64(to.addend+to.offset+int64(bias))
	i, found := slices.BinarySearchFunc(d.relocs, at, func(r ld.Reloc, at uint32) int { return cmp.Compare(r.Offset, at) })
	for found && d.replaced[i] {
		i++
		found = i < len(d.relocs) && d.relocs[i].Offset == at
	}
	switch {
	case found:
		d.replaced[i] = true
		got := r.object.Symbols[d.relocs[i].Symbol]
		same := got == sym || got.Section != nil && got.Section == sym.Section
		partial := r.target.Object.ImplicitAddends || info.To != isa.ToSymbol && info.To != isa.ToCallee
		return same && (partial || uint32(got.Value+uint64(d.relocs[i].Addend)) == uint32(want))
	case to.symbol == 0 || info.Field.Size == 0:
		return true
	}
	field := d.data[at:][:info.Field.Size]
	r.scratch = append(r.scratch[:0], field...)
	info.Field.Put(r.scratch, r.link.Order(), info.Value(want, uint64(at)))
	return sym.Section == d.input && (info.Field.Insert != nil && info.Field.Check == isa.CheckEither || bytes.Equal(r.scratch, field))
}

// finish puts what the records said in order, and lays out the shortest forms.
func (r *reader) finish(d *draft) error {
	kept := make([]ld.Reloc, 0, len(d.added)+len(d.relocs)/2)
	for i, reloc := range d.relocs {
		if !d.replaced[i] {
			kept = append(kept, reloc)
		}
	}
	d.relocs = mergeRelocs(kept, sortedRelocs(d.added))

	promised, err := d.addPadding(r.target.Object.CodeAlign)
	if err != nil {
		return err
	}
	for i := range d.sites {
		site := &d.sites[i]
		if span := &d.ranges[site.span]; span.Flags&sitetab.Shrinkable == 0 && !covers(promised, span) {
			site.pinned = math.MaxUint8
		}
		if r.frozen {
			site.rung = site.emitted
		}
		site.skipUnsuited()
	}
	sortCuts(d.cuts)
	d.index()
	if !d.isConsistent(r.target.CPU.Relocs) {
		return sitetab.ErrStale
	}
	d.layOut()
	return nil
}

func mergeRelocs(a, b []ld.Reloc) []ld.Reloc {
	if len(b) == 0 {
		return a
	}
	merged := make([]ld.Reloc, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		if b[0].Offset < a[0].Offset {
			merged, b = append(merged, b[0]), b[1:]
		} else {
			merged, a = append(merged, a[0]), a[1:]
		}
	}
	return append(append(merged, a...), b...)
}

func sortCuts(cuts []cut) {
	order := func(a, b cut) int {
		if a.at != b.at {
			return cmp.Compare(a.at, b.at)
		}
		return cmp.Or(cmp.Compare(a.size, b.size), cmp.Compare(a.site, b.site), cmp.Compare(a.part, b.part))
	}
	if !slices.IsSortedFunc(cuts, order) {
		slices.SortFunc(cuts, order)
	}
}

// addPadding adds the cuts that keep code aligned, and returns the ranges that
// may shrink, in order. Code outside them may need all of the section's alignment.
func (s *section) addPadding(codeAlign uint8) (promised []span, err error) {
	for _, span := range s.ranges {
		if span.Flags&sitetab.Shrinkable != 0 {
			promised = append(promised, span)
		}
	}
	slices.SortStableFunc(promised, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	pad := func(at, size uint32, alignLog2 uint8) {
		if 1<<alignLog2 > uint64(codeAlign) {
			s.cuts = append(s.cuts, cut{at: at, size: size, site: -1, alignLog2: alignLog2})
		}
	}
	end, sectionAlign := uint32(0), uint8(min(bits.TrailingZeros64(s.input.Align|1<<31), 31))
	for _, span := range promised {
		if span.Padding > span.start || span.start-span.Padding < end || span.AlignLog2 > sectionAlign {
			return nil, sitetab.ErrStale
		}
		if span.start-span.Padding > end {
			pad(end, 0, sectionAlign)
		}
		pad(span.start-span.Padding, span.Padding, span.AlignLog2)
		end = span.start + span.Length
	}
	if int(end) < len(s.data) {
		pad(end, 0, sectionAlign)
	}
	return promised, nil
}

// covers reports whether one of the ranges, which are in order, holds inner.
func covers(ranges []span, inner *span) bool {
	i, _ := slices.BinarySearchFunc(ranges, inner.start+1, func(s span, at uint32) int { return cmp.Compare(s.start, at) })
	return i > 0 && inner.start+inner.Length <= ranges[i-1].start+ranges[i-1].Length
}

// isConsistent reports whether the cuts are clear of each other, and of all that must be kept.
func (s *section) isConsistent(relocs isa.RelocTable) bool {
	for i := 1; i < len(s.cuts); i++ {
		if s.cuts[i-1].at+s.cuts[i-1].size > s.cuts[i].at {
			return false
		}
	}
	for _, r := range s.relocs {
		if s.isCut(r.Offset, uint32(relocs[r.Type].Field.Size)) {
			return false
		}
	}
	for _, d := range s.distances {
		if s.isCut(d.at, uint32(relocs[d.kind].Field.Size)) {
			return false
		}
	}
	return !slices.ContainsFunc(s.tables, func(t table) bool { return s.isCut(t.at, t.count*uint32(t.form.Entry.Size)) })
}

// isCut reports whether a cut touches the inside of a stretch.
func (s *section) isCut(at, size uint32) bool {
	for i := max(int(s.firstCut[at>>stretchLog2])-1, 0); i < len(s.cuts) && s.cuts[i].at < at+max(size, 1); i++ {
		if c := &s.cuts[i]; c.at+c.size > at {
			return true
		}
	}
	return false
}
