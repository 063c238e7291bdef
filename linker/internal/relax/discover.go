package relax

// Some CPUs' objects can be shortened without a site table, since their
// assembler leaves a relocation on every branch.

import (
	"math"
	"math/bits"

	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/linker/internal/offsets"
)

// discover appends those of the object's sections that no table describes.
func (r *reader) discover(sections []*section) ([]*section, error) {
	find := r.hooks.Discover
	// Our own objects leave no relocation on the branches inside a function.
	if find == nil || r.Relax != ldflags.Allow || r.object.Recorded != nil {
		return sections, nil
	}
	for _, s := range r.object.Sections {
		if !s.Live || !s.Allocated() || len(s.Relocs) == 0 || len(s.Data) > math.MaxInt32 || r.orders[s.Index] != 0 {
			continue
		}
		found, err := find(s)
		if err == nil && len(found.Sites) > 0 {
			d := r.draft(s)
			if err = r.adopt(d, found); err == nil {
				sections, err = append(sections, d.section), r.finish(d)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return sections, nil
}

func (r *reader) adopt(d *draft, found Discovery) error {
	d.ranges = []span{{Header: sitetab.Header{Flags: sitetab.Shrinkable, Length: uint32(len(d.data))},
		endSite: int32(len(found.Sites))}}
	d.input.AddendsMove = true
	for _, at := range found.Aligned {
		d.pad(at, 0, d.alignLog2(), 0)
	}
	var reference []byte
	for _, f := range found.Sites {
		var err error
		if reference, _, err = r.target.CPU.Encode(reference[:0], &f.Reference); err != nil {
			return d.input.Errorf(f.Offset, "internal error: %v", err)
		}
		l := r.knownLadder(f.Ladder, reference)
		if l == nil || !l.rungs[f.Rung].suits || bits.OnesCount8(l.rungs[f.Rung].parts) != 1 ||
			len(l.rungs[f.Rung].code) != int(f.Size) && !f.Widens {
			return d.input.Errorf(f.Offset, "internal error: no form of one part suits this instruction")
		}
		t := &l.rungs[f.Rung]
		if f.Widens {
			part := uint8(bits.TrailingZeros8(t.parts))
			d.Cuts = append(d.Cuts, offsets.Cut{At: f.Offset, Size: f.Size, Site: int32(len(d.sites)), Part: part})
		}
		d.sites = append(d.sites, site{
			target: target{symbol: f.Symbol, addend: f.Addend}, ladder: l, firstPart: uint32(len(d.parts)),
			rung: t.shortest, laid: noRung, emitted: f.Rung, widens: f.Widens,
		})
		d.parts = append(d.parts, f.Offset)
		d.claims.Claim(f.Offset, f.Size)
		for i, _ := d.findReloc(f.Offset); i < len(d.relocs) && d.relocs[i].Offset < f.Offset+f.Size; i++ {
			d.replaced[i] = true
		}
	}
	return nil
}
