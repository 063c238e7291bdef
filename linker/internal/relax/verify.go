package relax

// --verify reads the output back, and takes nothing from the relocations.

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/reach"
)

// Written is the output, as package image has it.
type Written interface {
	Bytes(*obj.Section) []byte
	DetoursOf(*obj.Section) []reach.Detour
	PatchRoom(*obj.Section) (addr uint64, out []byte)
}

// Check reads back every site, branch and alignment.
func (e *Engine) Check(written Written) error {
	return obj.EachOf(e.Job, e.sections, func(s *section) error { return e.verify(written, s) })
}

func (e *Engine) verify(written Written, s *section) error {
	out := written.Bytes(s.input)
	if detours := written.DetoursOf(s.input); detours != nil {
		// Once checked, each is read as the instruction that it stands for.
		out = slices.Clone(out)
		for i := range detours {
			d := &detours[i]
			start, end, ok := e.Routes.Hooks.Detours.Check(d)
			if !ok {
				return s.input.Errorf(d.Offset, "internal error: a detour misses its target")
			}
			copy(out[start:end], s.input.Data[start:end])
		}
	}
	for i := range s.sites {
		site := &s.sites[i]
		for parts := site.form().parts; parts != 0; parts &= parts - 1 {
			part := bits.TrailingZeros8(parts)
			at := s.newAt(site, position{part: uint8(part)})
			if fault := e.verifyPart(s, site, part, out[at:]); fault != "" && !s.wasRewritten(site, part) &&
				!e.wasMovedAway(written, s, site, part) {
				return s.input.Errorf(at, "internal error: the %s (%s) of %s %s", site.ladder.Name, site.form().Name,
					s.input.Object.Symbols[site.symbol], fault)
			}
		}
	}
	for _, d := range s.distances {
		info, at := &e.target.CPU.Relocs[d.kind], s.newOffset(d.at)
		to := s.input.Addr + s.Map(uint64(d.to)) + uint64(int64(d.bias))
		if !e.holds(out[at:], &info.Field, info.Value(to, s.input.Addr+uint64(at))) {
			return s.input.Errorf(at, "internal error: a branch misses its label")
		}
	}
	for _, span := range s.ranges {
		if at := s.newOffset(span.start); (s.input.Addr+uint64(at))&(1<<span.AlignLog2-1) != 0 {
			return s.input.Errorf(at, "the code has lost its alignment of %d", 1<<span.AlignLog2)
		}
	}
	for i := range s.Cuts {
		if c := &s.Cuts[i]; c.Site < 0 && !c.Aligns(s.input.Addr) {
			return s.input.Errorf(c.NewAt+c.NewSize, "the code has lost its alignment of %d", 1<<c.AlignLog2)
		}
	}
	return s.verifyStub()
}

// wasRewritten reports whether the CPU's own code has made something else of a member.
func (s *section) wasRewritten(site *site, part int) bool {
	given, at, size := s.committed, s.newAt(site, position{part: uint8(part)}), site.laidSize(1<<part)
	if given == nil {
		given = s.data
	}
	return !bytes.Equal(given[at:][:size], s.input.Data[at:][:size]) ||
		slices.ContainsFunc(s.input.Relocs, func(r obj.Reloc) bool { return r.BypassesSlot() && r.Offset-at < size })
}

// wasMovedAway reports whether a member lies in the section's spare room, where
// a CPU may put an instruction to avoid an erratum.
func (e *Engine) wasMovedAway(written Written, s *section, site *site, part int) bool {
	_, room := written.PatchRoom(s.input)
	for ; len(room) >= len(site.form().codeOf(part)) && len(room) > 0; room = room[e.CPU.CodeAlign:] {
		if e.verifyPart(s, site, part, room) == "" {
			return true
		}
	}
	return false
}

// verifyPart returns what is wrong with a member of a site, if anything.
func (e *Engine) verifyPart(s *section, site *site, part int, code []byte) string {
	t, sym := site.form(), s.input.Object.Symbols[site.symbol]
	if !t.matches(part, code) {
		return "is not in that form"
	}
	if sym.Kind != obj.Defined || sym.Preemptible || sym.IsIndirect() {
		return ""
	}
	for i := range t.fields {
		f := &t.fields[i]
		value, known := e.value(s, site, f, s.address(site))
		// The link has found a way: a thunk, round the end of memory, or another spelling of the address.
		indirect := site.rung == site.emitted && !f.Field.Fits(value) &&
			(f.To == isa.ToCallee || f.From == isa.FromPlace || s.leftToTarget(site, f))
		if int(f.part) != part || !known || indirect {
			continue
		}
		if bits := e.target.AddressBits; f.Field.Bits > bits { // The CPU ignores the rest.
			value = value&(1<<bits-1) | f.Field.Get(code[f.offset:], e.Order())&(-1<<bits)
		}
		if !t.Fits(&f.Field, value) || !e.holds(code[f.offset:], &f.Field, value) {
			return "misses it"
		}
	}
	return ""
}

func (e *Engine) holds(code []byte, field *isa.RelocField, value int64) bool {
	want := slices.Clone(code[:field.Size])
	field.Put(want, e.Order(), value)
	return bytes.HasPrefix(code, want)
}

// leftToTarget reports whether the CPU's own code computes and checks a field.
func (s *section) leftToTarget(site *site, f *field) bool {
	at := s.newAt(site, f.position)
	return slices.ContainsFunc(s.input.Relocs, func(r obj.Reloc) bool { return r.Custom && r.Offset == uint32(at) })
}
