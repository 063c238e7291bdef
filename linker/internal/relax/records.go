package relax

// This file finds the records of an object's site tables, and shares them out to be read.

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// record describes a range of live code.
type record struct {
	sitetab.Record
	table *obj.Section
	// relocs are those of the table, from the record's pointers on.
	relocs []obj.Reloc
	code   *obj.Section
	// order is that in which the object's sections are first described.
	order int32
}

// worthSharing is the size of site tables that repays several workers.
const worthSharing = 64 << 10

func tableSize(o *obj.Object) (size int) {
	for s := range o.Notable {
		if s.Name == sitetab.Section {
			size += len(s.Data)
		}
	}
	return size
}

// readerFor returns an idle reader, which is to be put back.
func (e *Engine) readerFor(o *obj.Object) *reader {
	r := e.readers.Get()
	if r.Engine == nil {
		r.Engine, r.known = e, map[string]*ladder{}
	}
	r.object = o
	return r
}

func (e *Engine) readObject(o *obj.Object, crew obj.Crew) ([]*section, error) {
	if !o.HasSites && e.hooks.Discover == nil {
		return nil, nil
	}
	r := e.readerFor(o)
	defer e.readers.Put(r)
	sections, err := r.readTables(crew)
	if err == nil {
		sections, err = r.discover(sections)
	}
	if _, isPlaced := err.(*obj.Error); err == nil || isPlaced || errors.Is(err, context.Canceled) {
		return sections, err
	}
	cure := "link with --no-relax"
	if e.frozen {
		cure = "link without --verify and --print-relax"
	}
	return nil, obj.Errorf(o, "%w; compile it again, or %s", err, cure)
}

func (r *reader) readTables(crew obj.Crew) ([]*section, error) {
	r.records, r.tableRelocs, r.orders = r.records[:0], r.tableRelocs[:0], workspace.Zeroed(r.orders, len(r.object.ByIndex))
	for s := range r.object.Notable {
		if s.Name != sitetab.Section {
			continue
		}
		if err := r.listRecords(s); err != nil {
			return nil, err
		}
	}
	bySection := r.groupRecords()
	sections := make([]*section, len(bySection))
	weight := func(i int) int { return len(bySection[i][0].code.Data) }
	read := func(i int, crew obj.Crew) (err error) {
		own := r.readerFor(r.object)
		defer r.readers.Put(own)
		sections[i], err = own.readSection(bySection[i], crew)
		return err
	}
	if crew.Size() > 1 {
		return sections, r.Balanced(len(sections), weight, 2*worthSharing, read)
	}
	return sections, crew.Each(len(sections), func(i int) (err error) {
		sections[i], err = r.readSection(bySection[i], crew)
		return err
	})
}

func (r *reader) listRecords(table *obj.Section) error {
	relocs, err := r.AppendRelocs(r.tableRelocs[len(r.tableRelocs):], table)
	if err != nil {
		return sitetab.ErrDamaged
	}
	// The records point into these, so the next table's must go behind them.
	if used := len(r.tableRelocs) + len(relocs); used <= cap(r.tableRelocs) {
		r.tableRelocs = r.tableRelocs[:used]
	} else {
		r.tableRelocs = relocs
	}
	relocs = obj.SortedRelocs(relocs)
	for at := 0; at < len(table.Data); {
		rec := record{table: table}
		if rec.Record, at, err = sitetab.ReadRecord(table.Data, at, r.Order(), r.target.CPU.PointerSize); err != nil {
			return err
		}
		start := r.pointer(table, &relocs, rec.PointersAt)
		anchor := r.object.Symbols[start.symbol]
		code, offset := anchor.Section, anchor.Value+uint64(start.addend)
		if code == nil || !code.Live || code.Object != r.object || !code.Allocated() || anchor.Has(obj.Folded) {
			continue
		}
		if size := uint64(len(code.Data)); size > math.MaxInt32 || offset > size || offset+uint64(rec.Length) > size {
			return sitetab.ErrStale
		}
		r.orders[code.Index] = cmp.Or(r.orders[code.Index], int32(len(r.records)+1))
		rec.relocs, rec.code, rec.order = relocs, code, r.orders[code.Index]
		r.records = workspace.Push(r.records, rec)
	}
	return nil
}

// pointer reads one in a table, and passes over the relocations ahead of it.
func (r *reader) pointer(table *obj.Section, relocs *[]obj.Reloc, at int) target {
	rest := *relocs
	for len(rest) > 0 && int(rest[0].Offset) < at {
		rest = rest[1:]
	}
	if *relocs = rest; len(rest) > 0 && int(rest[0].Offset) == at {
		return target{symbol: rest[0].Symbol, addend: rest[0].Addend}
	}
	return target{addend: int64(r.Word(table.Data[at:]))}
}

// groupRecords returns those of each section.
func (r *reader) groupRecords() (groups [][]record) {
	records := r.records
	for i := 1; i < len(records); i++ {
		if records[i].order < records[i-1].order {
			slices.SortStableFunc(records, func(a, b record) int { return cmp.Compare(a.order, b.order) })
			break
		}
	}
	for len(records) > 0 {
		n := 1
		for n < len(records) && records[n].order == records[0].order {
			n++
		}
		groups, records = workspace.Push(groups, records[:n]), records[n:]
	}
	return groups
}

func (r *reader) readSection(records []record, crew obj.Crew) (_ *section, err error) {
	d := r.draft(records[0].code)
	if crew.Size() > 1 {
		err = r.readTogether(d, records, crew)
	} else {
		err = r.readRecords(d, records)
	}
	if err == nil {
		err = r.examine(d)
	}
	if err != nil {
		return nil, err
	}
	return d.section, r.finish(d)
}

// readTogether gives each worker some of the records and a draft of its own, and then joins those.
func (r *reader) readTogether(d *draft, records []record, crew obj.Crew) error {
	const mostDrafts = 4 // each costs bits for the whole section
	shares, readers := shareRecords(records, min(crew.Size(), mostDrafts)), []*reader{r}
	for range shares[1:] {
		other := r.readerFor(r.object)
		defer r.readers.Put(other)
		readers = append(readers, other)
	}
	err := crew.Each(len(shares), func(i int) error {
		own := readers[i]
		if i > 0 {
			own.start(d.input, d.relocs).finder = d.finder
		}
		return own.readRecords(&own.work, shares[i])
	})
	for i := 1; i < len(readers) && err == nil; i++ {
		d.join(&readers[i].work)
	}
	return err
}

// shareRecords divides them into runs with about as much code.
func shareRecords(records []record, count int) [][]record {
	shares, size, sofar := make([][]record, count), len(records[0].code.Data), 0
	for i := range shares {
		n := 0
		for ; n < len(records) && (sofar < size*(i+1)/count || i == count-1); n++ {
			sofar += int(records[n].Length)
		}
		shares[i], records = records[:n], records[n:]
	}
	return shares
}

// join appends what another draft says of later records.
func (d *draft) join(other *draft) {
	spans, sites, parts := int32(len(d.ranges)), int32(len(d.sites)), uint32(len(d.parts))
	for i := range other.ranges {
		other.ranges[i].firstSite += sites
		other.ranges[i].endSite += sites
	}
	for i := range other.sites {
		other.sites[i].span += spans
		other.sites[i].firstPart += parts
	}
	for i := range other.distances {
		other.distances[i].span += spans
	}
	for i := range other.stored {
		other.stored[i].span += spans
	}
	for _, c := range other.Cuts {
		if c.Site >= 0 {
			c.Site += sites
		}
		d.Cuts = append(d.Cuts, c)
	}
	for i, replaced := range other.replaced {
		d.replaced[i] = d.replaced[i] || replaced
	}
	d.ranges, d.sites = append(d.ranges, other.ranges...), append(d.sites, other.sites...)
	d.parts, d.distances = append(d.parts, other.parts...), append(d.distances, other.distances...)
	d.tables, d.stored = append(d.tables, other.tables...), append(d.stored, other.stored...)
	d.added = append(d.added, other.added...)
	d.Join(&d.claims, &other.Table, &other.claims)
}
