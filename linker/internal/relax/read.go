package relax

// This file reads an object's site tables, and checks them against its code.

import (
	"cmp"
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// reader reads one object after another, and keeps its workspace.
type reader struct {
	*Engine
	object *obj.Object
	drafts []*draft
	// spare are drafts of earlier objects.
	spare   []*draft
	draftOf map[*obj.Section]*draft
	known   map[string]*ladder
	// recent is a cache in front of known, for references that fit a number.
	recent [1 << recentLog2]struct {
		key    uint64
		ladder *ladder
	}
	entry    sitetab.Entry
	pointers []target
	relocs   []obj.Reloc
	scratch  []byte
}

const recentLog2 = 8

// draft is a section that is still being described.
type draft struct {
	*section
	// replaced says of each relocation whether the table stands in for it.
	replaced []bool
	added    []obj.Reloc
	// offsets finds the relocations, with the memory of ranks.
	offsets obj.Ranks
	ranks   []obj.Stretch
	marks   []marks
	// clashes is not zero if two things have met in the marks.
	clashes uint64
	// workspace lends its slices to the section until that is finished.
	workspace section
}

func (e *Engine) readObject(o *obj.Object) ([]*section, error) {
	if !o.HasSites && e.hooks.Discover == nil {
		return nil, nil
	}
	r, ok := e.readers.Get().(*reader)
	if !ok {
		r = &reader{Engine: e, draftOf: map[*obj.Section]*draft{}, known: map[string]*ladder{}}
	}
	defer e.readers.Put(r)
	for _, d := range r.drafts {
		delete(r.draftOf, d.input)
	}
	r.object, r.drafts, r.spare = o, r.drafts[:0], append(r.spare, r.drafts...)
	var err error
	for _, s := range o.Sections {
		if s.Name == sitetab.Section && err == nil {
			err = r.readTable(s)
		}
	}
	if err == nil {
		if err := r.discover(); err != nil {
			return nil, err
		}
		for _, d := range r.drafts {
			if err := r.examine(d); err != nil {
				return nil, err
			}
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
		cure := "link with --no-relax"
		if e.frozen {
			cure = "link without --verify and --print-relax"
		}
		return nil, obj.Errorf(o, "%w; compile it again, or %s", err, cure)
	}
	return sections, nil
}

func byOffset(a, b obj.Reloc) int { return cmp.Compare(a.Offset, b.Offset) }

func sortedRelocs(relocs []obj.Reloc) []obj.Reloc {
	for i := 1; i < len(relocs); i++ {
		if relocs[i].Offset < relocs[i-1].Offset {
			return slices.SortedStableFunc(slices.Values(relocs), byOffset)
		}
	}
	return relocs
}

func (r *reader) readTable(table *obj.Section) error {
	relocs, err := r.AppendRelocs(r.relocs[:0], table)
	if err != nil {
		return sitetab.ErrDamaged
	}
	r.relocs, relocs = relocs, sortedRelocs(relocs)
	size := r.target.CPU.PointerSize
	for at := 0; at < len(table.Data); {
		var record sitetab.Record
		if record, at, err = sitetab.ReadRecord(table.Data, at, r.Order(), size); err != nil {
			return err
		}
		r.pointers = r.pointers[:0]
		for i := range int(record.Pointers) {
			field := record.PointersAt + i*size
			for len(relocs) > 0 && int(relocs[0].Offset) < field {
				relocs = relocs[1:]
			}
			pointer := target{addend: int64(r.Word(table.Data[field:]))}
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
	if code == nil || !code.Live || code.Object != r.object || !code.Allocated() || anchor.Has(obj.Folded) {
		return nil
	}
	start := anchor.Value + uint64(r.pointers[0].addend)
	if len(code.Data) > math.MaxInt32 || start > uint64(len(code.Data)) ||
		start+uint64(record.Length) > uint64(len(code.Data)) {
		return sitetab.ErrStale
	}
	r.pointers[0].label = true
	d := r.draft(code)
	d.ranges = append(d.ranges,
		span{Header: record.Header, start: uint32(start), self: r.pointers[0], firstSite: int32(len(d.sites))})
	for record.More() {
		err := record.Next(&r.entry)
		if err == nil {
			err = r.add(d, &r.entry)
		}
		if err != nil {
			return err
		}
	}
	d.ranges[len(d.ranges)-1].endSite = int32(len(d.sites))
	return nil
}

func (r *reader) draft(code *obj.Section) *draft {
	if n := len(r.drafts); n > 0 && r.drafts[n-1].input == code {
		return r.drafts[n-1]
	}
	d := r.draftOf[code]
	if d != nil {
		return d
	}
	if n := len(r.spare); n > 0 {
		d, r.spare = r.spare[n-1], r.spare[:n-1]
	} else {
		d = new(draft)
	}
	w, count := &d.workspace, len(code.Relocs)
	d.section = &section{
		input: code, data: code.Data, relocs: sortedRelocs(code.Relocs),
		sites: emptied(w.sites, count/3), parts: emptied(w.parts, 2*count), distances: emptied(w.distances, count/2),
		stretches: obj.Plain[stretch](r.Job, len(code.Data)/stretchSize+2),
	}
	d.replaced, d.added = zeroed(d.replaced, count), d.added[:0]
	d.marks, d.clashes = zeroed(d.marks, len(d.stretches)), 0
	d.offsets = obj.NewRanks(len(d.data), count, int(r.CPU.CodeAlign), func(n int) []obj.Stretch {
		d.ranks = zeroed(d.ranks, n)
		return d.ranks
	})
	for i := range d.relocs {
		d.offsets.Add(d.relocs[i].Offset)
	}
	d.offsets.Sum()
	r.draftOf[code], r.drafts = d, append(r.drafts, d)
	return d
}

// emptied returns an empty slice with room for so many records, in the old one if that has it.
func emptied[T any](old []T, room int) []T {
	if cap(old) < room {
		old = obj.Allocate[T](room)
	}
	return old[:0]
}

func zeroed[T any](old []T, n int) []T { return append(old[:0], make([]T, n)...) }

// extend returns a new last record, to be written in place. append would first build it on the stack,
// and reading that back in wider pieces stalls the processor.
func extend[T any](list *[]T) *T {
	n := len(*list)
	if n == cap(*list) {
		*list = slices.Grow(*list, 1)
	}
	*list = (*list)[:n+1]
	return &(*list)[n]
}

// add adds an entry to the last range of d.
func (r *reader) add(d *draft, entry *sitetab.Entry) error {
	index := int32(len(d.ranges) - 1)
	span := &d.ranges[index]
	to := r.pointers[entry.Target.Pointer]
	to.offset = entry.Target.Offset
	to.label = to.label && uint64(to.offset) <= uint64(span.Length)
	at, room := span.start+entry.At, uint64(span.Length-entry.At)
	switch entry.Kind {
	case sitetab.Site:
		return r.addSite(d, entry, to)
	case sitetab.Table:
		if forms := private.Of(r.target).Tables; int(entry.Form) >= len(forms) ||
			uint64(entry.Count)*uint64(forms[entry.Form].Entry.Size) > room {
			return sitetab.ErrDamaged
		}
		d.tables = append(d.tables, table{&private.Of(r.target).Tables[entry.Form], at, entry.Count})
		return nil
	case sitetab.Align:
		if entry.AlignLog2 > d.alignLog2() {
			return sitetab.ErrStale
		}
		d.pad(at, entry.Size, entry.AlignLog2, entry.MaxPadding)
		return nil
	case sitetab.Distance:
		return r.addStored(d, entry, to)
	case sitetab.Field:
	default:
		span.Flags &^= sitetab.Shrinkable
		return nil
	}
	bias := int32(entry.Bias)
	if int(entry.Reloc) >= len(r.Rows) || int64(bias) != entry.Bias {
		return sitetab.ErrDamaged
	}
	switch row := &r.Rows[entry.Reloc]; {
	case row.RelocInfo == nil || row.Field.Size == 0 || uint64(row.Field.Size) > room:
		return sitetab.ErrDamaged
	case !(to.label && d.isFilled(at, row, span.start+uint32(to.offset), bias)) && !r.replace(d, at, row, to, bias):
		return sitetab.ErrStale
	case to.label:
		f := extend(&d.distances)
		f.at, f.to, f.bias, f.span, f.kind = at, span.start+uint32(to.offset), bias, index, entry.Reloc
	default:
		d.added = append(d.added, d.reloc(at, entry.Reloc, to, index, bias))
	}
	return nil
}

var errUnknownForm = errors.New("the site table is damaged, or names a form that only a newer cmodel knows")

// knownLadder is [Engine.ladder] without its lock, for what this object has used before.
func (r *reader) knownLadder(number uint8, reference []byte) *ladder {
	const longestKey, mixer = 6, 0x9e3779b97f4a7c15
	key := uint64(len(reference))<<8 | uint64(number)
	for i, b := range reference {
		key |= uint64(b) << (16 + 8*i%48)
	}
	recent := &r.recent[key*mixer>>(64-recentLog2)]
	if recent.key == key && recent.ladder != nil && len(reference) <= longestKey {
		return recent.ladder
	}
	r.scratch = append(append(r.scratch[:0], number), reference...)
	l := r.known[string(r.scratch)]
	if l == nil {
		l = r.ladder(number, reference)
		r.known[string(r.scratch)] = l
	}
	recent.key, recent.ladder = key, l
	return l
}

func (r *reader) addSite(d *draft, entry *sitetab.Entry, to target) error {
	l := r.knownLadder(entry.Ladder, entry.Reference)
	if l == nil || int(entry.Rung) >= len(l.rungs) || !l.rungs[entry.Rung].suits ||
		l.rungs[entry.Rung].parts != entry.Parts {
		return errUnknownForm
	}
	span, t := &d.ranges[len(d.ranges)-1], &l.rungs[entry.Rung]
	site := extend(&d.sites)
	site.addend, site.offset, site.symbol, site.label = to.addend, to.offset, to.symbol, to.label
	site.ladder, site.span, site.firstPart = l, int32(len(d.ranges)-1), uint32(len(d.parts))
	site.rung, site.laid, site.emitted, site.sure = t.shortest, t.shortest, entry.Rung, 0
	site.pinned, site.loopDepth, site.widens = entry.Pinned, entry.LoopDepth, false
	if !r.addParts(d, span, t, &l.rungs[t.shortest], &entry.PartAt) {
		return sitetab.ErrStale
	}
	anchor := span.start + entry.PartAt[t.anchor.part%isa.MaxParts] + uint32(t.anchor.offset)
	for i := range t.fields {
		f := &t.fields[i]
		at, bias := span.start+entry.PartAt[f.part%isa.MaxParts]+uint32(f.offset), f.bias
		if f.anchored {
			bias += sitetab.AnchorBias(at, anchor)
		}
		if n := d.offsets.Before(at); n < len(d.relocs) && !d.replaced[n] {
			own := &d.relocs[n]
			if own.Offset == at && own.Symbol == to.symbol && own.Addend == to.addend+to.offset+int64(bias) {
				d.replaced[n] = true
				continue
			}
		}
		if !r.replace(d, at, f.RelocRow, to, bias) {
			return sitetab.ErrStale
		}
	}
	return nil
}

// addParts adds those of the last site, shortened, and reports whether the code is that of its form.
// The bits of those that lie near the first are gathered, and entered at once.
func (r *reader) addParts(d *draft, span *span, t, shortest *template, partAt *[isa.MaxParts]uint32) bool {
	const lead = 16
	code, start := d.data[:span.start+span.Length], span.start
	base := max(start+min(partAt[bits.TrailingZeros8(t.parts)%isa.MaxParts], span.Length), lead) - lead
	var claimed, inner, gone uint64
	for left := t.parts; left != 0; left &= left - 1 {
		part := bits.TrailingZeros8(left) % isa.MaxParts
		at, head := start+partAt[part], &t.heads[part]
		d.parts = append(d.parts, at)
		own := head.bytes << ((at - base) % stretchSize)
		if at-base <= stretchSize-headSize && own&claimed == 0 && head.starts(code[at:]) && t.elastic>>part&1 == 0 {
			claimed, inner = claimed|own, inner|own&(own-1)
			gone |= own &^ (shortest.heads[part].bytes << ((at - base) % stretchSize))
			continue
		}
		if !r.matches(d, t, part, at, code) {
			return false
		}
		size := t.sizeOf(left & -left)
		if t.elastic&left&-left != 0 {
			d.cuts = append(d.cuts, cut{at: at, size: size, site: int32(len(d.sites) - 1), part: uint8(part)})
		}
		d.mark(at, size, math.MaxUint64)
		d.keep(at, size, shortest.sizeOf(left&-left))
	}
	up, down := base%stretchSize, stretchSize-base%stretchSize
	m, st := d.marks[base/stretchSize:][:2], d.stretches[base/stretchSize:][:2]
	d.clashes |= m[0].claimed&(claimed<<up) | m[1].claimed&(claimed>>down)
	m[0].claimed, m[0].inner, st[0].gone = m[0].claimed|claimed<<up, m[0].inner|inner<<up, st[0].gone|gone<<up
	m[1].claimed, m[1].inner, st[1].gone = m[1].claimed|claimed>>down, m[1].inner|inner>>down, st[1].gone|gone>>down
	return true
}

// matches compares a part of a form with the code at an offset.
func (r *reader) matches(d *draft, t *template, part int, at uint32, code []byte) bool {
	code = code[at:min(len(code), int(at)+len(t.codeOf(part)))]
	return t.matches(part, code) || t.matches(part, r.resolveSkips(d, at, code))
}

// isFilled is a short cut for replace, for a field that the assembler has led to a label.
func (d *draft) isFilled(at uint32, row *obj.RelocRow, label uint32, bias int32) bool {
	return d.offsets.Lacks(at) && row.Holds(d.data[at:], row.Value(uint64(label)+uint64(int64(bias)), uint64(at)))
}

// replace drops the relocation of a field, and reports whether the field led to
// the same place as the table does. It has none if the assembler filled it.
func (r *reader) replace(d *draft, at uint32, info *obj.RelocRow, to target, bias int32) bool {
	sym := r.object.Symbols[to.symbol]
	want := sym.Value + uint64(to.addend+to.offset+int64(bias))
	i, found := d.findReloc(at)
	for found && d.replaced[i] {
		i++
		found = i < len(d.relocs) && d.relocs[i].Offset == at
	}
	switch {
	case found:
		d.replaced[i] = true
		got := r.object.Symbols[d.relocs[i].Symbol]
		same := got == sym || info.To == isa.ToGOT || got.Section != nil && got.Section == sym.Section
		partial := r.CPU.ImplicitAddends || info.To != isa.ToSymbol && info.To != isa.ToCallee
		return same && (partial || uint32(got.Value+uint64(d.relocs[i].Addend)) == uint32(want))
	case to.symbol == 0 || info.Field.Size == 0:
		return true
	}
	return sym.Section == d.input && (info.Holds(d.data[at:], info.Value(want, uint64(at))) ||
		info.Field.Insert != nil && info.Field.Check == isa.CheckEither)
}

// resolveSkips returns a copy of the code at an offset, with its branches to its
// own end filled in. GNU as for the H8 leaves even those to a relocation.
func (r *reader) resolveSkips(d *draft, at uint32, code []byte) []byte {
	code, end := slices.Clone(code), at+uint32(len(code))
	for i, _ := d.findReloc(at); i < len(d.relocs) && d.relocs[i].Offset < end; i++ {
		reloc := &d.relocs[i]
		info, sym := &r.target.CPU.Relocs[reloc.Type], r.object.Symbols[reloc.Symbol]
		inside := uint32(info.Field.Size) <= end-reloc.Offset
		if inside && info.From == isa.FromPlace && sym.Section == d.input &&
			sym.Value+uint64(reloc.Addend) == uint64(end) {
			info.Field.Put(code[reloc.Offset-at:], r.Order(), info.Value(uint64(end), uint64(reloc.Offset)))
			d.replaced[i] = true
		}
	}
	return code
}

// findReloc returns the index of the first relocation at or after an offset.
func (d *draft) findReloc(at uint32) (index int, exact bool) {
	for index = d.offsets.Before(at); index < len(d.relocs); index++ {
		if offset := d.relocs[index].Offset; offset >= at {
			return index, offset == at
		}
	}
	return index, false
}
