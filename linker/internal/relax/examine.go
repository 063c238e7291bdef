package relax

// An assembler leaves no relocation on a branch within its section. Where the
// author promises that code holds only instructions, decoding them finds those.

import (
	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// examine adds the distances of the unlisted code of a section.
func (r *reader) examine(d *draft) error {
	for i := range d.ranges {
		if d.ranges[i].Flags&sitetab.Unlisted == 0 {
			continue
		}
		if r.hooks.Examine == nil {
			return sitetab.ErrDamaged
		}
		if err := r.examineRange(d, int32(i)); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) examineRange(d *draft, index int32) error {
	start := d.ranges[index].start
	end := start + d.ranges[index].Length
	for at, limit := start, start; at < end; {
		for limit = max(limit, at); limit < end && !d.claims.Has(limit); {
			limit++
		}
		if at == limit {
			at++
			continue
		}
		in, ok := r.hooks.Examine(d.data[at:limit])
		if !ok {
			return brokenPromise(d.input, at, "this is no instruction of the CPU")
		}
		if _, relocated := d.findReloc(at + in.Field); in.Reloc != 0 && !relocated {
			to := int64(at) + int64(in.To)
			if to < int64(start) || to > int64(end) {
				return brokenPromise(d.input, at, "this instruction counts bytes to a place outside it")
			}
			d.distances = append(d.distances,
				distance{at: at + in.Field, to: uint32(to), bias: in.Bias, span: index, kind: in.Reloc})
		}
		at += in.Size
	}
	return nil
}

func brokenPromise(s *obj.Section, at uint32, fault string) error {
	return s.Errorf(at, "the section is marked shrinkable, but %s; move it to another section, or remove the mark",
		fault)
}
