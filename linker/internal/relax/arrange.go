package relax

// This file puts what the records said of a section in order.

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/offsets"
)

// finish leaves the section laid out with its shortest forms.
func (r *reader) finish(d *draft) error {
	kept := r.relocs[:0]
	for i, replaced := range d.replaced {
		if !replaced {
			kept = append(kept, d.relocs[i])
		}
	}
	r.relocs = kept
	if r.hooks.SeparateBiases != nil {
		r.hooks.SeparateBiases(d.input, kept)
	}
	d.relocs = mergeRelocs(obj.Plain[obj.Reloc](r.Job, len(kept)+len(d.added))[:0], kept, obj.SortedRelocs(d.added))

	promised, err := d.addPadding(r.CPU.CodeAlign, r.promised[:0])
	if err != nil {
		return err
	}
	r.promised = promised
	for i := range d.sites {
		site := &d.sites[i]
		if span := &d.ranges[site.span]; span.Flags&sitetab.Shrinkable == 0 && !covers(promised, span) {
			site.pinned = math.MaxUint8
		}
		if r.frozen {
			site.rung = site.emitted
		}
		if site.pinned != 0 {
			site.skipUnsuited()
			site.laid = noRung
		}
	}
	w := &d.workspace
	w.ranges, w.sites, w.parts, w.distances = d.ranges, d.sites, d.parts, d.distances
	d.ranges, d.sites = obj.ClonePlain(r.Job, d.ranges), r.siteSlab.Clone(d.sites)
	d.parts, d.distances = obj.ClonePlain(r.Job, d.parts), obj.ClonePlain(r.Job, d.distances)
	d.SortCuts()
	if !d.isConsistent(r.Rows) {
		return sitetab.ErrStale
	}
	d.layOut()
	return nil
}

func mergeRelocs(merged, a, b []obj.Reloc) []obj.Reloc {
	for len(a) > 0 && len(b) > 0 {
		if b[0].Offset < a[0].Offset {
			merged, b = append(merged, b[0]), b[1:]
		} else {
			merged, a = append(merged, a[0]), a[1:]
		}
	}
	return append(append(merged, a...), b...)
}

// addPadding adds the cuts that keep code aligned, and returns the ranges that
// may shrink, in order. Code outside them may need all of the section's alignment.
func (d *draft) addPadding(codeAlign uint8, promised []span) ([]span, error) {
	for _, span := range d.ranges {
		if span.Flags&sitetab.Shrinkable != 0 {
			promised = append(promised, span)
		}
	}
	slices.SortStableFunc(promised, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	pad := func(at, size uint32, alignLog2 uint8) {
		if 1<<alignLog2 > uint64(codeAlign) {
			d.pad(at, size, alignLog2, 0)
		}
	}
	end, sectionAlign := uint32(0), d.alignLog2()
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
	if int(end) < len(d.data) {
		pad(end, 0, sectionAlign)
	}
	return promised, nil
}

func (s *section) alignLog2() uint8 {
	return uint8(bits.TrailingZeros64(max(s.input.Align, 1) | 1<<31))
}

// covers reports whether one of the ranges, which are in order, holds inner.
func covers(ranges []span, inner *span) bool {
	i, _ := slices.BinarySearchFunc(ranges, inner.start+1, func(s span, at uint32) int {
		return cmp.Compare(s.start, at)
	})
	return i > 0 && inner.start+inner.Length <= ranges[i-1].start+ranges[i-1].Length
}

// pad adds padding.
func (d *draft) pad(at, size uint32, alignLog2, most uint8) {
	d.Cuts = append(d.Cuts, offsets.Cut{At: at, Size: size, Site: -1, AlignLog2: alignLog2, MaxPadding: most})
	d.claims.Claim(at, size)
}

// isConsistent reports whether sites and padding are clear of each other, and of all that must be kept.
func (d *draft) isConsistent(rows []obj.RelocRow) bool {
	for i := range d.relocs {
		d.claims.Protect(d.relocs[i].Offset, uint32(rows[d.relocs[i].Type].Field.Size))
	}
	for i := range d.distances {
		d.claims.Protect(d.distances[i].at, uint32(rows[d.distances[i].kind].Field.Size))
	}
	for _, t := range d.tables {
		d.claims.Protect(t.at, t.count*uint32(t.form.Entry.Size))
	}
	return d.claims.Allow(d.Cuts)
}
