package relax

// This file reads the entries of site tables, and checks them against its code.

import (
	"errors"
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/offsets"
)

// reader reads one object after another, and keeps its workspace.
type reader struct {
	*Engine
	object *obj.Object
	// records are the object's, with the memory of tableRelocs. orders has those of its sections, by index.
	records     []record
	tableRelocs []obj.Reloc
	orders      []int32
	work        draft
	known       map[string]*ladder
	// recent is a cache in front of known, for references that fit a number.
	recent [1 << recentLog2]struct {
		key    uint64
		ladder *ladder
	}
	entry    sitetab.Entry
	pointers []target
	promised []span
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
	// finder finds the relocations, with the memory of ranks.
	finder obj.Ranks
	ranks  []obj.Stretch
	claims offsets.Claims
	// workspace lends its slices to the section until that is finished.
	workspace section
}

func (r *reader) readRecords(d *draft, records []record) error {
	for i := range records {
		rec := &records[i]
		r.pointers = r.pointers[:0]
		for n := range int(rec.Pointers) {
			*workspace.Extend(&r.pointers) = r.pointer(rec.table, &rec.relocs, rec.PointersAt+n*r.target.CPU.PointerSize)
		}
		self := &r.pointers[0]
		self.label = true
		start := uint32(r.object.Symbols[self.symbol].Value + uint64(self.addend))
		d.ranges = append(d.ranges, span{Header: rec.Header, start: start, self: *self, firstSite: int32(len(d.sites))})
		for rec.More() {
			err := rec.Next(&r.entry)
			if err == nil {
				err = r.add(d, &r.entry)
			}
			if err != nil {
				return err
			}
		}
		d.ranges[len(d.ranges)-1].endSite = int32(len(d.sites))
	}
	return nil
}

// draft starts on a section, and indexes its relocations.
func (r *reader) draft(code *obj.Section) *draft {
	d := r.start(code, obj.SortedRelocs(code.Relocs))
	d.finder = obj.NewRanks(len(d.data), len(d.relocs), int(r.CPU.CodeAlign), func(n int) []obj.Stretch {
		d.ranks = workspace.Zeroed(d.ranks, n)
		return d.ranks
	})
	for i := range d.relocs {
		d.finder.Add(d.relocs[i].Offset)
	}
	d.finder.Sum()
	return d
}

func (r *reader) start(code *obj.Section, relocs []obj.Reloc) *draft {
	d, w, count := &r.work, &r.work.workspace, len(relocs)
	d.section = &section{
		Table: offsets.New(r.Job, len(code.Data)), input: code, data: code.Data, relocs: relocs,
		ranges: w.ranges[:0], sites: workspace.Emptied(w.sites, count/3), parts: workspace.Emptied(w.parts, 2*count),
		distances: workspace.Emptied(w.distances, count/2),
	}
	d.replaced, d.added = workspace.Zeroed(d.replaced, count), d.added[:0]
	d.claims.Reset(&d.Table)
	return d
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
		f := workspace.Extend(&d.distances)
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
	site := workspace.Extend(&d.sites)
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
		if n := d.finder.Before(at); n < len(d.relocs) && !d.replaced[n] {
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
		own, isNear := head.bytes<<((at-base)%offsets.Stretch), at-base <= offsets.Stretch-headSize
		if isNear && own&claimed == 0 && head.starts(code[at:]) && t.elastic>>part&1 == 0 {
			claimed, inner = claimed|own, inner|own&(own-1)
			gone |= own &^ (shortest.heads[part].bytes << ((at - base) % offsets.Stretch))
			continue
		}
		if !r.matches(d, t, part, at, code) {
			return false
		}
		size := t.sizeOf(left & -left)
		if t.elastic&left&-left != 0 {
			d.Cuts = append(d.Cuts, offsets.Cut{At: at, Size: size, Site: int32(len(d.sites) - 1), Part: uint8(part)})
		}
		d.claims.Claim(at, size)
		d.Keep(at, size, shortest.sizeOf(left&-left))
	}
	d.Enter(&d.claims, offsets.Cluster{Start: base, Claimed: claimed, Inner: inner, Gone: gone})
	return true
}

// matches compares a part of a form with the code at an offset.
func (r *reader) matches(d *draft, t *template, part int, at uint32, code []byte) bool {
	code = code[at:min(len(code), int(at)+len(t.codeOf(part)))]
	return t.matches(part, code) || t.matches(part, r.resolveSkips(d, at, code))
}

// isFilled is a short cut for replace, for a field that the assembler has led to a label.
func (d *draft) isFilled(at uint32, row *obj.RelocRow, label uint32, bias int32) bool {
	return d.finder.Lacks(at) && row.Holds(d.data[at:], row.Value(uint64(label)+uint64(int64(bias)), uint64(at)))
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
	for index = d.finder.Before(at); index < len(d.relocs); index++ {
		if offset := d.relocs[index].Offset; offset >= at {
			return index, offset == at
		}
	}
	return index, false
}
