package relax

// Templates. A ladder's forms are encoded once for each distinct reference, so
// that a site costs only a copy.

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/models"
)

// ladder is a ladder of the models, applied to one reference.
type ladder struct {
	*models.Ladder
	reference isa.Inst
	// rungs is indexed as Forms is.
	rungs []template
}

// template is a form in machine code, with its fields zero.
type template struct {
	*models.Form
	// code has the parts in order, each from its start to the next one's.
	// fixed has the bits of code that are in no field.
	code, fixed []byte
	starts      [isa.MaxParts + 1]uint8
	fields      []field
	anchor      position
	// sureReach, if not zero, is a distance within which the form reaches any target that is aligned to alignMask.
	sureReach, alignMask uint64
	// parts is the set of parts that have instructions.
	parts uint8
	// suits is false if the form cannot take the reference.
	suits bool
	// shortest is the first rung that stands for this one, if no part is pinned,
	// and elastic the set of parts that are longer in any such rung.
	shortest, elastic uint8
	heads             [isa.MaxParts]head
	// sizes has that of each set of parts.
	sizes [1 << isa.MaxParts]uint8
}

// head is the code and fixed of a part that fits a word, with a bit for each of its bytes.
// For a longer part, no code starts with it.
type head struct{ code, fixed, bytes uint64 }

const headSize = 8

func (h *head) starts(code []byte) bool {
	return len(code) >= headSize && binary.LittleEndian.Uint64(code)&h.fixed == h.code
}

type position struct{ part, offset uint8 }

type field struct {
	position
	*obj.RelocRow
	// lo and hi bound its value in this form.
	lo, hi   int64
	bias     int32
	kind     isa.Reloc
	anchored bool
}

// ladder returns nil if the number or the reference is not valid.
func (e *Engine) ladder(number uint8, reference []byte) *ladder {
	e.mu.Lock()
	defer e.mu.Unlock()
	key := string(append([]byte{number}, reference...))
	l, known := e.ladders[key]
	if !known {
		l = e.newLadder(number, reference)
		e.ladders[key] = l
	}
	return l
}

func (e *Engine) newLadder(number uint8, reference []byte) *ladder {
	t := e.target
	if int(number) >= len(t.Ladders) || t.Ladders[number] == nil {
		return nil
	}
	ref, ok := t.Reference(t.Ladders[number], reference)
	if !ok {
		return nil
	}
	l := &ladder{Ladder: t.Ladders[number], reference: ref}
	l.rungs = make([]template, len(l.Forms))
	for i := range l.Forms {
		l.rungs[i] = e.newTemplate(&l.Forms[i], ref)
		l.rungs[i].compareWith(l.rungs[:i])
	}
	return l
}

func (t *template) compareWith(lower []template) {
	t.shortest = uint8(len(lower))
	for i := len(lower) - 1; i >= 0; i-- {
		if !lower[i].standsFor(t, 0) {
			continue
		}
		t.shortest = uint8(i)
		for part := uint8(1); part != 0; part <<= 1 {
			if lower[i].sizeOf(part) > t.sizeOf(part) {
				t.elastic |= part
			}
		}
	}
}

func (e *Engine) newTemplate(form *models.Form, ref isa.Inst) template {
	t, cpu := template{Form: form}, e.target.CPU
	insts := private.Of(e.target).Build(form, nil, ref)
	var parts [isa.MaxParts][]byte
	for i := range insts {
		in := &insts[i]
		part := in.Member.Part()
		start := len(parts[part])
		code, offset, err := cpu.Encode(parts[part], in)
		if err != nil {
			return template{Form: form}
		}
		parts[part], t.parts = code, t.parts|1<<part
		if in.Flags&isa.Anchor != 0 {
			t.anchor = position{uint8(part), uint8(start)}
		}
		if in.Target == 0 {
			continue
		}
		kind := cpu.RelocOf(in)
		if cpu.Relocs.Lookup(kind) == nil || start+offset+int(e.Rows[kind].Field.Size) > len(code) {
			return template{Form: form}
		}
		row := &e.Rows[kind]
		lo, hi := form.Range()
		t.fields = append(t.fields, field{
			position: position{uint8(part), uint8(start + offset)}, RelocRow: row,
			lo: max(lo, row.Lo), hi: min(hi, row.Hi),
			kind: kind, bias: int32(in.Imm) + row.LeadAt(len(code)-start-offset), anchored: in.Flags&isa.Anchored != 0,
		})
	}
	for part, code := range parts {
		t.code = append(t.code, code...)
		t.starts[part+1] = uint8(len(t.code))
	}
	t.findFixedBits(e.Order())
	t.findSureReach()
	t.tabulateParts()
	t.suits = len(insts) > 0 || form.Via == models.Nothing
	return t
}

// findFixedBits leaves out those that storing a value clears, and those that it sets.
func (t *template) findFixedBits(order binary.ByteOrder) {
	t.fixed = bytes.Repeat([]byte{math.MaxUint8}, len(t.code))
	set := make([]byte, len(t.code))
	for _, f := range t.fields {
		if at := t.starts[f.part] + f.offset; f.Field.Size > 0 {
			f.Field.Put(t.fixed[at:], order, 0)
			f.Field.Put(set[at:], order, 0)
		}
	}
	for i := range set {
		t.fixed[i] &^= set[i]
	}
}

func (t *template) findSureReach() {
	const rounding = 1 << 13 // to pages, with room for a field's bias
	reach := int64(math.MaxInt64)
	for _, f := range t.fields {
		switch {
		case f.To != isa.ToSymbol && f.To != isa.ToCallee, t.Accepts != nil, (int64(f.bias)+int64(f.Bias))&f.Mask != 0:
			return
		case f.From == isa.FromPlace, f.From == isa.FromPage:
			reach = min(reach, -(f.lo + 1), f.hi)
		case f.From != isa.FromZero || f.lo != math.MinInt64:
			return
		}
		if f.From != isa.FromPage {
			t.alignMask |= uint64(f.Mask)
		}
	}
	t.sureReach = uint64(max(reach-rounding, 0))
}

func (t *template) codeOf(part int) []byte { return t.code[t.starts[part]:t.starts[part+1]] }

// sizeOf takes a set of parts.
func (t *template) sizeOf(parts uint8) uint32 { return uint32(t.sizes[parts]) }

func (t *template) tabulateParts() {
	for part := range isa.MaxParts {
		var code, fixed [headSize]byte
		size, head := len(t.codeOf(part)), &t.heads[part]
		copy(fixed[:copy(code[:], t.codeOf(part))], t.fixed[t.starts[part]:])
		head.fixed, head.bytes = binary.LittleEndian.Uint64(fixed[:]), 1<<size-1
		if head.code = binary.LittleEndian.Uint64(code[:]) & head.fixed; size > headSize {
			head.code, head.fixed = 1, 0
		}
		for others := range 1 << part {
			t.sizes[1<<part|others] = t.sizes[others] + uint8(size)
		}
	}
}

// isPlainCall reports whether the form may lead to a PLT entry in its target's place.
func (t *template) isPlainCall() bool {
	return len(t.fields) == 1 && t.fields[0].To == isa.ToCallee
}

// standsFor reports whether t can take the place of the emitted form.
func (t *template) standsFor(emitted *template, pinned uint8) bool {
	for ; pinned != 0; pinned &= pinned - 1 {
		if part := pinned & -pinned; t.sizeOf(part) > emitted.sizeOf(part) {
			return false
		}
	}
	return t.suits && t.parts&^emitted.parts == 0 && len(t.code) <= len(emitted.code) &&
		(t.Via != models.Slot || emitted.Via == models.Slot)
}

// matches reports whether code starts with a part, whatever its fields hold.
func (t *template) matches(part int, code []byte) bool {
	const step = 4
	start, end := t.starts[part], t.starts[part+1]
	want, fixed := t.code[start:end], t.fixed[start:end]
	if len(code) < len(want) {
		return false
	}
	var differ uint32
	at, order := 0, binary.LittleEndian
	for ; at+step <= len(want); at += step {
		differ |= (order.Uint32(code[at:]) ^ order.Uint32(want[at:])) & order.Uint32(fixed[at:])
	}
	for ; at < len(want); at++ {
		differ |= uint32((code[at] ^ want[at]) & fixed[at])
	}
	return differ == 0
}
