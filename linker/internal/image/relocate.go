package image

import (
	"debug/elf"
	"sync"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/reach"
)

var relocBuffers = sync.Pool{New: func() any { return new([]obj.Reloc) }}

func (im *Image) relocate(s *obj.Section, out []byte) {
	var detours []reach.Detour
	for i := range s.Relocs {
		if i%obj.PrefetchSize == 0 {
			s.PrefetchTargets(s.Relocs[i:min(i+obj.PrefetchSize, len(s.Relocs))])
		}
		r := &s.Relocs[i]
		row, value := &im.Rows[r.Type], r.Addend+int64(r.Bias)
		if row.To == isa.ToNothing {
			continue
		}
		switch sym := s.Target(r); {
		case r.Route == obj.ByLoader:
		case r.Route != obj.Direct || r.Custom || !row.IsPlain || !sym.IsPlain():
			value = im.Value(s, r)
		case sym.Has(obj.Settled):
			value = im.ValueAt(row, sym.Final+uint64(value), s.Addr+uint64(r.Offset))
		default:
			value = im.ValueAt(row, sym.Address(r.Addend)+uint64(int64(r.Bias)), s.Addr+uint64(r.Offset))
		}
		if !row.Fits(value) {
			if d := im.WriteDetour(s, r, detours, im.Bytes); d != nil {
				detours = append(detours, *d)
				continue
			}
			// Code must test a weak function before it calls it, so such a call never runs.
			sym := s.Target(r)
			if sym.Kind != obj.Undefined || sym.Preemptible || sym.Bind == elf.STB_WEAK && row.To != isa.ToCallee {
				im.noteOverflow(s, r, value)
			}
			value = 0
		}
		row.Put(out[r.Offset:], value)
	}
	if detours != nil {
		im.mu.Lock()
		defer im.mu.Unlock()
		im.detours[s.ID] = detours
	}
}

// relocateUnloaded handles debug information, which has most of the relocations
// of a link and needs no slots: they are decoded only now.
func (im *Image) relocateUnloaded(s *obj.Section, out []byte) error {
	relocs := s.Relocs // if package refit has changed them
	if relocs == nil {
		buffer := relocBuffers.Get().(*[]obj.Reloc)
		defer relocBuffers.Put(buffer)
		var err error
		if relocs, err = im.AppendRelocs((*buffer)[:0], s); err != nil {
			return err
		}
		*buffer = relocs
	}
	gone := s.Tombstone()
	for i := range relocs {
		r := &relocs[i]
		row, sym, value := &im.Rows[r.Type], s.Target(r), gone
		switch {
		case row.To == isa.ToNothing:
			continue
		case sym.Has(obj.Folded):
		case sym.Section != nil && !sym.Section.Live:
			if twin := im.Twins[sym.Section]; twin != nil && twin.Live {
				value = im.ValueFor(s, r, twin.Address(sym.Value+uint64(r.Addend)))
			}
		case row.To == isa.ToSymbol:
			value = im.ValueFor(s, r, sym.Address(r.Addend))
		case row.To == isa.ToDTPOffset, row.To == isa.ToSize:
			value = im.Value(s, r)
		default:
			return s.Errorf(r.Offset, "%s has no meaning in a section that is not loaded", row.Name)
		}
		if !row.Fits(value) {
			im.noteOverflow(s, r, value)
		}
		row.Put(out[r.Offset:], value)
	}
	return nil
}
