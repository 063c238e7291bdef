package asmout

// This file follows the members of sites, and writes a function's records for
// the site table.

import (
	"errors"

	"github.com/cmodelgen/cmodel/internal/object/sitetab"
	"github.com/cmodelgen/cmodel/isa"
)

type site struct {
	isa.Site
	partAt           [isa.MaxParts]uint32
	anchor           uint32
	parts, pinned    uint8
	loopDepth, insts uint8
	// recorded says that the linker has a use for the site.
	recorded bool
}

// record is a record of the site table, less what depends on other functions.
type record struct {
	// start is the label of the code that it covers; zero for the whole function.
	start    isa.Target
	length   uint32
	pointers []isa.Target
	body     []byte
	forSize  bool
}

func (e *Encoder) addSite(s *isa.Site, isBranch bool) int {
	ladders := e.w.target.Ladders
	if int(s.Ladder) >= len(ladders) || ladders[s.Ladder] == nil || int(s.Rung) >= len(ladders[s.Ladder].Forms) {
		e.fail(errors.New("a site comes from the model of another CPU"))
		return 0
	}
	form := e.w.target.Form(s)
	recorded := form.NeedsBase || s.Rung > 0 && (!form.NoSite || isBranch && e.shrinks)
	e.shrinks = e.shrinks || recorded && !isBranch
	e.sites = append(e.sites, site{Site: *s, recorded: recorded})
	return len(e.sites) - 1
}

func (e *Encoder) addMember(in *isa.Inst, at uint32) {
	if uint(in.Member.Site()) >= uint(len(e.sites)) {
		e.fail(errors.New("an instruction belongs to a site of another function"))
		return
	}
	s, part := &e.sites[in.Member.Site()], in.Member.Part()
	s.insts++
	if in.Flags&isa.Anchor != 0 {
		s.anchor = at
	}
	if in.Flags&(isa.Pinned|isa.InDelaySlot) != 0 {
		s.pinned |= 1 << part
	}
	if in.Member == e.member {
		return
	}
	if s.parts>>part&1 != 0 {
		e.fail(errors.New("a part of a site has been copied or split"))
	}
	s.parts |= 1 << part
	s.partAt[part], s.loopDepth = at, e.loopDepth
	if s.recorded {
		e.recorded++
	}
}

func (e *Encoder) describe(fragment *Fragment) {
	if e.opaque {
		e.describeFields(fragment)
		return
	}
	e.startRecord()
	for i := range e.sites {
		if s := &e.sites[i]; s.recorded && s.parts != 0 {
			e.describeSite(s)
			fragment.hasSites = true
		}
	}
	for i := range e.fixups {
		f := &e.fixups[i]
		if f.member != 0 && e.sites[f.member.Site()].recorded {
			continue
		}
		if f.resolved && e.labels[f.target.Index()].recorded != f.recorded || e.gasMayHide(f) {
			e.describeField(f, f.at)
		}
	}
	for i := range e.pads {
		e.text = e.pads[i].Append(e.text)
	}
	for _, table := range e.tables {
		entry := sitetab.Entry{Kind: sitetab.Table, Form: table.form, At: e.labels[table.label.Index()].at, Count: uint32(len(table.labels))}
		e.text = entry.Append(e.text)
	}
	e.endRecord(fragment, 0, e.here())
}

// describeFields serves a function whose positions are unknown. It stays as it
// is, but may lead to functions that shrink.
func (e *Encoder) describeFields(fragment *Fragment) {
	for i := range e.fixups {
		if f := &e.fixups[i]; e.gasMayHide(f) && !f.inAsm {
			e.startRecord()
			e.describeField(f, f.at-f.start)
			f.label = isa.LabelTarget.At(len(e.labels) + i)
			e.endRecord(fragment, f.label, f.end-f.start)
		}
	}
}

// gasMayHide reports whether GNU as may resolve a field that leads to other code,
// or fold its bias or its offset into an offset in the section.
func (e *Encoder) gasMayHide(f *fixup) bool {
	if e.w.format != Text {
		return false
	}
	if info := &e.cpu.Relocs[f.kind]; info.From != isa.FromPlace && (f.offset == 0 || info.To.IsSlot()) {
		return false
	}
	t := f.target
	if t.Kind() == isa.ExternTarget {
		t = e.w.byName()[e.f.Externs[t.Index()]]
	}
	sym := e.w.symbol(t)
	return sym != nil && sym.Defined && (sym.Kind == isa.Code || sym.Kind == isa.CodeLabel)
}

func (e *Encoder) startRecord() {
	clear(e.pointerOf)
	e.text, e.pointers = e.text[:0], e.pointers[:0]
}

func (e *Encoder) endRecord(fragment *Fragment, start isa.Target, length uint32) {
	fragment.records = append(fragment.records, record{start, length, cloned(e.pointers), cloned(e.text), e.f.ForSize})
}

func (e *Encoder) describeSite(s *site) {
	ref := &s.Reference
	var err error
	if e.scratch, _, err = e.cpu.Encode(e.scratch[:0], ref); err != nil {
		e.fail(err)
	}
	offset := ref.Imm
	if ref.Target.Kind() == isa.LabelTarget {
		offset += int64(e.labelAt(ref.Target).at)
	}
	entry := sitetab.Entry{
		Kind: sitetab.Site, Target: e.placeOf(ref.Target, offset), Ladder: s.Ladder, Rung: s.Rung, Reference: e.scratch,
		LoopDepth: s.loopDepth, Parts: s.parts, Pinned: s.pinned, PartAt: s.partAt,
	}
	e.text = entry.Append(e.text)
}

func (e *Encoder) describeField(f *fixup, at uint32) {
	entry := sitetab.Entry{Kind: sitetab.Field, Target: e.placeOf(f.target, f.offset), At: at, Reloc: f.kind, Bias: int64(f.bias)}
	e.text = entry.Append(e.text)
}

func (e *Encoder) placeOf(t isa.Target, offset int64) sitetab.Place {
	if t.Kind() == isa.LabelTarget || t == 0 {
		return sitetab.Place{Offset: offset}
	}
	pointer := e.pointerOf[t]
	if pointer == 0 {
		e.checkTarget(t)
		e.pointers = append(e.pointers, t)
		pointer = uint32(len(e.pointers))
		e.pointerOf[t] = pointer
	}
	return sitetab.Place{Pointer: pointer, Offset: offset}
}
