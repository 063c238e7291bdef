package image

// Saying why a reference does not reach, and what would cure it.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/place"
)

type overflow struct {
	section *obj.Section
	reloc   obj.Reloc
	value   int64
}

// cause is what overflows must share to make one message.
type cause struct {
	from, to   *place.Output
	reach      int64
	misaligned bool
}

func (im *Image) noteOverflow(s *obj.Section, r *obj.Reloc, value int64) {
	im.mu.Lock()
	defer im.mu.Unlock()
	im.overflows = append(im.overflows, overflow{s, *r, value})
}

func (im *Image) reportOverflows() error {
	slices.SortFunc(im.overflows, func(a, b overflow) int {
		x, y := a.section, b.section
		return cmp.Or(cmp.Compare(x.Object.Order, y.Object.Order), cmp.Compare(x.Index, y.Index),
			cmp.Compare(a.reloc.Offset, b.reloc.Offset))
	})
	var causes []cause
	byCause := map[cause][]overflow{}
	for _, v := range im.overflows {
		row := &im.Rows[v.reloc.Type]
		c := cause{from: im.OutputOf(v.section), reach: row.Hi | row.Mask,
			misaligned: row.Lo <= v.value && v.value <= row.Hi}
		if target := v.section.Target(&v.reloc).Section; obj.UsesSlot(row.To) {
			c.to = im.OutputOf(im.GOT)
		} else if target != nil {
			c.to = im.OutputOf(target)
		}
		if byCause[c] == nil {
			causes = append(causes, c)
		}
		byCause[c] = append(byCause[c], v)
	}
	return obj.JoinSome(len(causes), obj.OutOfReach, "kinds of reference that do not reach", func(i int) *obj.Error {
		return im.describeOverflows(byCause[causes[i]], causes[i].misaligned)
	})
}

func (im *Image) describeOverflows(list []overflow, misaligned bool) *obj.Error {
	s, r, value := list[0].section, &list[0].reloc, list[0].value
	row, sym := &im.Rows[r.Type], s.Target(r)
	name := obj.TargetName(sym, r.Addend)
	definer := fmt.Sprintf("\n  %s is undefined and weak, so its address is 0", sym)
	if sym.Kind != obj.Undefined {
		definer = fmt.Sprintf("\n  %s is at %#x, defined by %s", name, sym.Address(r.Addend), sym.Object)
	}
	if sym.Section != nil {
		definer += " in " + sym.Section.Name
	}
	if obj.UsesSlot(row.To) {
		name = "the GOT slot of " + name
	}
	var e *obj.Error
	if misaligned {
		e = s.Errorf(r.Offset,
			"%s needs a multiple of %d, "+
				"but %s gives %#x%s\n  align it as its declaration promises",
			row.Name, row.Mask+1, name, value, definer)
	} else {
		e = s.Errorf(r.Offset, "%s is out of range: %s cannot reach it\n  %s%s%s\n  %s", name, row.Name,
			distance(row, value), definer, im.between(s, r), im.advice(s, r))
	}
	if len(list) > 1 {
		objects := slices.CompactFunc(slices.Clone(list), func(a, b overflow) bool {
			return a.section.Object == b.section.Object
		})
		e.Message += fmt.Sprintf("\n  the same holds for %s, in %s:", obj.Plural(len(list)-1, "more reference"),
			obj.Plural(len(objects), "object"))
		for _, v := range objects[:min(len(objects), 5)] {
			e.Message += " " + v.section.Object.Name
		}
	}
	return e.About(sym)
}

func distance(row *obj.RelocRow, value int64) string {
	reach := fmt.Sprintf("%d to %d", row.Lo, row.Hi)
	if row.Lo < 0 && row.Hi < -row.Lo {
		reach += fmt.Sprintf(" (±%s)", obj.ByteSize(uint64(-row.Lo)))
	}
	if row.From == isa.FromZero {
		return fmt.Sprintf("the value is %#x, and the reach is %s", value, reach)
	}
	from := map[isa.RelocOrigin]string{isa.FromGOT: " from the GOT", isa.FromGOTPage: " from the GOT",
		isa.FromBase: " from the small-data base", isa.FromSecondBase: " from the base of small constants"}[row.From]
	return fmt.Sprintf("the distance%s is %d bytes (%s), and the reach is %s", from, value,
		obj.ByteSize(uint64(max(value, -value))), reach)
}

// between lists the largest sections that lie between a reference and its target.
func (im *Image) between(s *obj.Section, r *obj.Reloc) string {
	from, to := s.Addr+uint64(r.Offset), im.Destination(s, r)
	switch im.Rows[r.Type].From {
	case isa.FromZero:
		from = 0
	case isa.FromGOT, isa.FromGOTPage:
		from = im.GOTPointer()
	case isa.FromBase:
		from = im.Base()
	case isa.FromSecondBase:
		from = im.SecondBase()
	}
	var inside []*obj.Section
	for _, o := range im.Outputs {
		for other := range o.Sections {
			if o.TakesMemory() && other.Addr < max(from, to) && other.Addr+other.Size > min(from, to) {
				inside = append(inside, other)
			}
		}
	}
	return obj.Largest(inside, "largest in between")
}

// advice is for a relocation that does not reach.
func (im *Image) advice(s *obj.Section, r *obj.Reloc) string {
	if im.hooks.Advice != nil {
		if text := im.hooks.Advice(im, s, r); text != "" {
			return text
		}
	}
	if s.Executable() {
		if text := im.formAdvice(s, r); text != "" {
			return text
		}
	}
	const medium, large = "-mcmodel=medium", "-mcmodel=large"
	o, row, target := s.Object, &im.Rows[r.Type], s.Target(r).Section
	_, ours := o.Options()
	switch {
	case obj.UsesSlot(row.To) && row.Short && !ours:
		return fmt.Sprintf("to fix it, compile %s with -fPIC rather than -fpic, or with cmodelgen %s", o, large)
	case !s.Executable() || len(o.Lacks(large)) == 0:
		return "to fix it, widen the field or move its target nearer"
	case im.Is64 && row.To == isa.ToSymbol && target != nil && !target.Executable():
		flags := strings.Join(o.Lacks(medium, large), ", or ")
		return fmt.Sprintf("to fix it, compile %s with cmodelgen %s", o.ToCompile(), flags)
	}
	return "to fix it, " + o.Cure("cmodelgen "+large)
}
