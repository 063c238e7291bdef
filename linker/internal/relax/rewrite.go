package relax

// This file makes a section's new bytes and relocations.

import (
	"math"
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/offsets"
)

func (e *Engine) rewrite(s *section) {
	// Nothing needs the earlier relocations, which are seldom fewer.
	code, relocs, kept := obj.Plain[byte](e.Job, int(s.size)+offsets.Stretch), s.input.Relocs[:0], s.relocs
	s.Copy(code, s.data)
	code = code[:s.size:s.size]
	keepUpTo := func(end uint32) {
		for ; len(kept) > 0 && kept[0].Offset < end; kept = kept[1:] {
			relocs = append(relocs, kept[0])
			relocs[len(relocs)-1].Offset = s.newOffset(kept[0].Offset)
		}
	}
	for i := range s.sites {
		site := &s.sites[i]
		t := site.form()
		for parts := t.parts | site.pinned&site.ladder.rungs[site.emitted].parts; parts != 0; parts &= parts - 1 {
			part := uint8(bits.TrailingZeros8(parts))
			at := s.partAt(site, part)
			keepUpTo(at)
			at = s.newOffset(at)
			if size := uint32(copy(code[at:], t.codeOf(int(part)))); site.pinned != 0 {
				e.fill(code[:at+size], int(site.sizeOf(t, 1<<part)-size))
			}
			for k := range t.fields {
				if f := &t.fields[k]; f.part == part {
					r := workspace.Extend(&relocs)
					s.aim(r, at+uint32(f.offset), f.kind, &site.target, site.span, s.bias(site, t, f))
				}
			}
		}
	}
	keepUpTo(math.MaxUint32)
	sortNearlySorted(relocs)
	for i := range s.Cuts {
		if c := &s.Cuts[i]; c.Site < 0 {
			e.fill(code[:c.NewAt], int(c.NewSize))
		}
	}
	for i := range s.distances {
		relocs = e.fillDistance(s, code, relocs, &s.distances[i])
	}
	for _, t := range s.tables {
		e.fillTable(s, code, t)
	}
	s.input.SetData(code)
	s.input.Relocs, s.committed, s.stale = relocs, code, false
}

// sortNearlySorted sorts by insertion, as long as that is cheap.
func sortNearlySorted(relocs []obj.Reloc) {
	budget := 8 * len(relocs)
	for i := 1; i < len(relocs); i++ {
		for to := i; to > 0 && relocs[to].Offset < relocs[to-1].Offset; to-- {
			relocs[to], relocs[to-1] = relocs[to-1], relocs[to]
			budget--
		}
		if budget < 0 {
			slices.SortStableFunc(relocs, obj.ByOffset)
			return
		}
	}
}

// fill writes nops behind code, which has room for them.
func (e *Engine) fill(code []byte, gap int) {
	if gap > 0 {
		e.CPU.AppendNops(code, e.target.CPU, gap)
	}
}

// fillDistance leaves to a relocation what it cannot store itself, so that the
// link reports it.
func (e *Engine) fillDistance(s *section, code []byte, relocs []obj.Reloc, d *distance) []obj.Reloc {
	info, at := &e.Rows[d.kind], s.newOffset(d.at)
	value := info.Value(s.Map(uint64(d.to))+uint64(int64(d.bias)), uint64(at))
	if info.From == isa.FromPlace && info.Fits(value) {
		info.Put(code[at:], value)
		return relocs
	}
	span := &s.ranges[d.span]
	to := span.self
	to.offset = int64(d.to - span.start)
	return append(relocs, s.reloc(at, d.kind, to, d.span, d.bias))
}

// fillTable needs no check: sites only shrink, and the assembler has left room for padding to grow.
func (e *Engine) fillTable(s *section, code []byte, t table) {
	entry, order, start := &t.form.Entry, e.Order(), s.Map(uint64(t.at))
	for i := range t.count {
		offset := i * uint32(entry.Size)
		label := int64(t.at) + entry.Get(s.data[t.at+offset:], order)
		entry.Put(code[start+uint64(offset):], order, int64(s.Map(uint64(label))-start))
	}
}
