package h8300

// This file finds the sites in a section of GNU's.

import (
	"cmp"
	"slices"

	"github.com/cmodelgen/cmodel/isa"
	h8 "github.com/cmodelgen/cmodel/isa/h8300"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/relax"
	"github.com/cmodelgen/cmodel/models"
)

// finder holds the state of one section's search.
type finder struct {
	*link
	s      *obj.Section
	traces *traces
	relocs []obj.Reloc
	found  relax.Discovery
}

func (k *link) discover(s *obj.Section) (relax.Discovery, error) {
	f := finder{link: k, s: s, traces: k.traces[s], relocs: obj.SortedRelocs(s.Relocs)}
	for i := 0; i < len(f.relocs); i++ {
		if in, ok := f.marked(i); ok && f.skipsJump(&in, i) {
			i++
		} else if ok {
			f.addMarked(&in)
		}
	}
	if slices.ContainsFunc(f.relocs, func(r obj.Reloc) bool { return r.Type == h8.Rel32 }) {
		k.sweep(s, f.relocs, f.addUnmarked)
	}
	f.dropOverlaps()
	f.keepAlignment()
	return f.found, nil
}

// marked returns the instruction that relocation i stands in, if its type tells
// where that starts. The prefix of mov.l, ldc and stc is left out: their forms
// differ just as those of mov.w do.
func (f *finder) marked(i int) (decoded, bool) {
	if i >= len(f.relocs) {
		return decoded{}, false
	}
	r := &f.relocs[i]
	back := opcodeBytes(r.Type)
	if back == 0 || back > r.Offset {
		return decoded{}, false
	}
	at, code := r.Offset-back, f.s.Data
	in, ok := f.decode(f.s, at, uint32(len(code)))
	if !ok && r.Type == h8.RelDisp32 && int(at)+8 <= len(code) {
		// A store of a long word may have a bit set that is no part of its base register.
		core := slices.Clone(code[at : at+8])
		core[1] &^= 0x80
		inst, size := f.cpu.Decode(core)
		in, ok = decoded{Inst: inst, at: at, end: at + uint32(size)}, size > 0
	}
	in.reloc = r
	return in, ok && f.takes(&in, r) && h8.RelocOf(&in.Inst) == r.Type
}

func (f *finder) addMarked(in *decoded) {
	switch in.reloc.Type {
	case h8.RelPC8, h8.RelPC16:
		f.addBranch(in)
	case h8.Rel24Jump:
		f.add(in, "call or jump", "@aa:24")
	case h8.Rel16To8:
		f.add(in, "near access", "@aa:16")
	case h8.Rel32To8, h8.Rel32To16:
		f.add(in, "access", "@aa:32")
	case h8.RelDisp32:
		f.add(in, "indexed access", "d:32")
	}
}

// addBranch lets an 8-bit branch grow that cannot reach its label, as GNU as never does.
func (f *finder) addBranch(in *decoded) {
	r, to := in.reloc, f.s.Target(in.reloc)
	row := &relocs[r.Type]
	switch distance := row.Value(to.Value+uint64(r.Addend), uint64(r.Offset)); {
	case r.Type == h8.RelPC8 && to.Section == f.s && !row.Field.Fits(distance) && in.Cond != h8.Never:
		if f.add(in, "branch", "@aa:24") {
			f.found.Sites[len(f.found.Sites)-1].Widens = true
		}
	case r.Type == h8.RelPC16:
		f.add(in, "branch", "16-bit")
	}
}

// addUnmarked takes instructions whose relocation is that of plain data.
func (f *finder) addUnmarked(in *decoded) {
	if !in.runs || in.reloc == nil || in.reloc.Type != h8.Rel32 {
		return
	}
	switch mode := h8.ModeOf(&in.Inst, h8.Addressed(&in.Inst)); {
	case mode == h8.Disp32:
		f.add(in, "indexed access", "d:32")
	case mode == h8.Immediate && in.Op == h8.MOV && f.ignoresFlags(in.end):
		f.add(in, "address, flags unused", "#xx:32")
	}
}

// ignoresFlags reports whether the code at an offset sets every flag before it reads one.
func (f *finder) ignoresFlags(at uint32) bool {
	const furthest = 16
	unset := h8.Flags | h8.Carry | h8.HalfCarry
	for range furthest {
		in, ok := f.decode(f.s, at, uint32(len(f.s.Data)))
		if !ok {
			return false
		}
		b := f.cpu.Behavior(&in.Inst)
		if b.Reads&unset != 0 || b.Traits&(isa.Branches|isa.Calls) != 0 {
			return false
		}
		if unset &^= b.Writes; unset == 0 {
			return true
		}
		at = in.end
	}
	return false
}

// skipsJump adds a conditional branch over a jump, with relocations i and i+1,
// as one branch on the opposite condition.
func (f *finder) skipsJump(skip *decoded, i int) bool {
	if skip.Op != h8.BCC || skip.Cond <= h8.Never || skip.reloc.Type != h8.RelPC8 {
		return false
	}
	jump, ok := f.marked(i + 1)
	to := f.s.Target(skip.reloc)
	if !ok || jump.Op != h8.JMP || jump.at != skip.end || to.Section != f.s ||
		int64(to.Value)+skip.reloc.Addend != int64(jump.end) {
		return false
	}
	both := decoded{Inst: skip.Inst, at: skip.at, end: jump.end, reloc: jump.reloc}
	both.Cond ^= 1
	return f.add(&both, "branch", "@aa:24")
}

// add makes a site of in, which has the named form, unless something depends on that.
func (f *finder) add(in *decoded, ladder, form string) bool {
	if !f.traces.mayChange(in.at, in.end) {
		return false
	}
	number := slices.IndexFunc(f.model.Ladders, func(l *models.Ladder) bool { return l != nil && l.Name == ladder })
	l := f.model.Ladders[number]
	f.found.Sites = append(f.found.Sites, relax.FoundSite{
		Offset: in.at, Size: in.end - in.at, Symbol: in.reloc.Symbol, Addend: in.reloc.Addend,
		Ladder: uint8(number), Rung: uint8(slices.IndexFunc(l.Forms, func(f models.Form) bool {
			return f.Name == form
		})),
		Reference: l.Aim(in.Inst, isa.SymbolTarget.At(0)),
	})
	return true
}

// dropOverlaps leaves alone what two relocations claim.
func (f *finder) dropOverlaps() {
	slices.SortFunc(f.found.Sites, func(a, b relax.FoundSite) int { return cmp.Compare(a.Offset, b.Offset) })
	end, relocs := uint32(0), f.relocs
	f.found.Sites = slices.DeleteFunc(f.found.Sites, func(site relax.FoundSite) bool {
		inside, own := 0, 1
		for ; len(relocs) > 0 && relocs[0].Offset < site.Offset+site.Size; relocs = relocs[1:] {
			if relocs[0].Offset+uint32(f.model.CPU.Relocs[relocs[0].Type].Field.Size) > site.Offset {
				inside++
			}
		}
		if site.Reference.Op == h8.BCC && site.Reference.Reloc == h8.RelPC8 && !site.Widens {
			own++
		}
		clashes := site.Offset < end || inside != own
		end = max(end, site.Offset+site.Size)
		return clashes
	})
}
