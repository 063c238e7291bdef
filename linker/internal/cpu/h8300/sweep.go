package h8300

// This file reads a section forwards, since the bytes in front of a field say
// nothing about the instruction that it belongs to.

import (
	"slices"

	"github.com/cmodelgen/cmodel/isa"
	h8 "github.com/cmodelgen/cmodel/isa/h8300"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
)

// decoded is an instruction of a section.
type decoded struct {
	isa.Inst
	at, end uint32
	// reloc, if any, fills its address or immediate.
	reloc *obj.Reloc
	// runs says that it is known to be code, and not data that looks like some.
	runs bool
}

// marksInstruction reports whether a relocation occurs in instructions alone.
func marksInstruction(r obj.Reloc) bool { return opcodeBytes(r.Type) != 0 }

// opcodeBytes returns how far behind its opcode a relocation's field lies, if
// its type tells. A prefix may come before that.
func opcodeBytes(kind isa.Reloc) uint32 {
	switch kind {
	case h8.RelPC8, h8.Rel24Jump:
		return 1
	case h8.RelPC16, h8.Rel16To8, h8.Rel32To8, h8.Rel32To16:
		return 2
	case h8.RelDisp32:
		return 4
	}
	return 0
}

// decode reads the instruction at an offset, if it ends by limit.
func (k *link) decode(s *obj.Section, at, limit uint32) (decoded, bool) {
	if at >= limit || at%2 != 0 {
		return decoded{}, false
	}
	in, size := k.cpu.Decode(s.Data[at:limit])
	return decoded{Inst: in, at: at, end: at + uint32(size)}, size > 0
}

// takes reports whether r is what GNU as puts on the field of in.
func (k *link) takes(in *decoded, r *obj.Reloc) bool {
	var buffer [longestInst]byte
	aimed := in.Inst
	aimed.Target = isa.SymbolTarget.At(0)
	_, field, err := k.cpu.Encode(buffer[:0], &aimed)
	return err == nil && field > 0 && in.at+uint32(field) == r.Offset &&
		relocs[r.Type].Field.Size == relocs[h8.RelocOf(&aimed)].Field.Size
}

const longestInst = 10

// sweep visits the instructions of a section, as it is now. No instruction runs
// over a label, or over a relocation that is not its own.
func (k *link) sweep(s *obj.Section, relocs []obj.Reloc, visit func(*decoded)) {
	labels, runs := k.traces[s].movedLabels(s), false
	var in decoded
	for at := uint32(0); int(at) < len(s.Data); {
		for ; len(labels) > 0 && labels[0].at <= at; labels = labels[1:] {
			runs = runs || labels[0].at == at && labels[0].uses&entered != 0
		}
		for len(relocs) > 0 && (relocs[0].Offset < at || relocs[0].Type == h8.RelNone) {
			relocs = relocs[1:]
		}
		limit := uint32(len(s.Data))
		if i := slices.IndexFunc(labels[:min(len(labels), longestInst)], label.isNamed); i >= 0 {
			limit = min(limit, labels[i].at)
		}
		var ok bool
		if in, ok = k.decode(s, at, limit); ok && len(relocs) > 0 && relocs[0].Offset < in.end {
			in.reloc = &relocs[0]
			ok = k.takes(&in, in.reloc)
			runs = runs || marksInstruction(relocs[0])
		}
		if !ok {
			at, runs = at+2, false
			continue
		}
		in.runs = runs
		visit(&in)
		at, runs = in.end, runs && k.cpu.Behavior(&in.Inst).Traits&isa.Leaves == 0
	}
}
