package layout

// What is judged on the final layout only.

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/place"
	"github.com/cmodelgen/cmodel/linker/internal/script"
)

// Freeze judges the final layout, and gives each global symbol its address for good.
func (l *Addresses) Freeze() error {
	if err := l.checkLayout(); err != nil {
		return err
	}
	l.settleSymbols()
	return l.checkProtection()
}

// SettlePartial lays out the sections of an object, which may overlap.
func (l *Addresses) SettlePartial() error {
	l.Update()
	return errors.Join(slices.Concat(l.complaints, l.checkRegions(), []error{l.Err})...)
}

func (l *Addresses) checkLayout() error {
	for _, text := range l.cautions {
		l.Warnf("%s", text)
	}
	errs := slices.Concat(l.complaints, l.checkRegions(), l.checkBarriers())
	for _, s := range l.Synthetic {
		if s.Discarded && s.Size > 0 && !l.IsOptional(s) {
			errs = append(errs, obj.Errorf(nil, "the script discards %s, which this program needs", s.Name))
		}
	}
	highest := uint64(math.MaxUint64)
	if !l.Is64 {
		highest = math.MaxUint32
	}
	var loaded []*place.Output
	for _, o := range l.Outputs {
		if !o.TakesMemory() {
			continue
		}
		loaded = append(loaded, o)
		if start := max(o.Addr, o.LoadAddr); start > highest || o.Size-1 > highest-start {
			errs = append(errs, obj.Errorf(nil, "section %s, with %s at %#x, does not fit the address space%s",
				o.Name, obj.ByteSize(o.Size), start,
				obj.Largest(slices.Collect(o.Sections), "largest in it")).OfKind(obj.NoRoom))
		}
	}
	if errs == nil && !l.Options.NoCheckOverlap {
		errs = overlaps(loaded, "", func(o *place.Output) uint64 { return o.Addr })
		if loaded = slices.DeleteFunc(loaded, (*place.Output).Zeroed); errs == nil {
			errs = overlaps(loaded, " in the loaded image", func(o *place.Output) uint64 { return o.LoadAddr })
		}
	}
	return errors.Join(errs[:min(len(errs), obj.MaxErrors)]...)
}

// checkBarriers acts on NOCROSSREFS.
func (l *Addresses) checkBarriers() (errs []error) {
	for _, s := range l.Scripts {
		for _, barrier := range s.Barriers {
			for _, o := range l.Outputs {
				if slices.Contains(barrier.Sections, o.Name) {
					errs = append(errs, l.crossings(o, barrier)...)
				}
			}
		}
	}
	return errs
}

func (l *Addresses) crossings(from *place.Output, barrier script.Barrier) (errs []error) {
	barred := barrier.Sections
	if barrier.ToFirst {
		barred = barred[:1]
	}
	for s := range from.Sections {
		for i := range s.Relocs {
			sym := s.Target(&s.Relocs[i])
			if to := sym.Section; to != nil && to.Output != 0 && l.OutputOf(to) != from &&
				slices.Contains(barred, l.OutputOf(to).Name) {
				errs = append(errs,
					s.Errorf(s.Relocs[i].Offset, "it refers from %s to %s in %s, which NOCROSSREFS at %s forbids",
						from.Name, sym, l.OutputOf(to).Name, barrier.Pos).About(sym))
				break
			}
		}
	}
	return errs
}

func overlaps(outputs []*place.Output, where string, start func(*place.Output) uint64) (errs []error) {
	slices.SortStableFunc(outputs, func(a, b *place.Output) int { return cmp.Compare(start(a), start(b)) })
	var a *place.Output // of those so far, the one that ends last
	for i, b := range outputs {
		if i == 0 {
			continue
		}
		if before := outputs[i-1]; a == nil || start(before)+before.Size > start(a)+a.Size {
			a = before
		}
		// Sections that share an address are overlays. Their contents must still be loaded apart.
		if isOverlay := where == "" && a.Addr == b.Addr; a.Size > start(b)-start(a) && !isOverlay {
			errs = append(errs, obj.Errorf(nil, "sections %s [%#x, %#x) and %s [%#x, %#x) overlap%s by %s",
				a.Name, start(a), start(a)+a.Size, b.Name, start(b), start(b)+b.Size, where,
				obj.Plural(int(start(a)+a.Size-start(b)), "byte")).OfKind(obj.NoRoom))
		}
	}
	return errs
}

func (l *Addresses) checkRegions() (errs []error) {
	for o := range l.Occupied {
		if _, placed := l.GivenStart(o); l.Regions != nil && o.Region == nil && !placed && o.Spec.Addr == nil &&
			o.Spec.File != "" {
			errs = append(errs, obj.ScriptErrorf(o.Spec.Pos,
				"section %s has no address and suits no region; put > REGION behind it", o.Name))
		}
	}
	for _, r := range l.Regions {
		var inside []*obj.Section
		for _, o := range l.Outputs {
			if !o.TakesMemory() || o.Region != r && (o.LoadRegion != r || o.Zeroed()) {
				continue
			}
			if o.Region == r && o.Addr < r.Start {
				errs = append(errs,
					obj.ScriptErrorf(o.Spec.Pos, "section %s is at %#x, below region %s, which starts at %#x",
						o.Name, o.Addr, r.Name, r.Start).OfKind(obj.NoRoom))
			}
			inside = slices.AppendSeq(inside, o.Sections)
		}
		if used := r.Highest - r.Start; used > r.Capacity {
			errs = append(errs, obj.ScriptErrorf(r.Pos, "region %s is full: it overflowed by %s, with %d used of %d%s",
				r.Name, obj.Plural(int(used-r.Capacity), "byte"), used, r.Capacity,
				obj.Largest(inside, "largest in it")).OfKind(obj.NoRoom))
		}
	}
	return errs
}
