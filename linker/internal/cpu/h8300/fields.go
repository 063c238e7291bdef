package h8300

// A relocation of 8 or 16 bits may be a number or an address, and those reach
// different values. This file tells them apart, and checks each for what it is.

import (
	"fmt"
	"slices"

	"github.com/cmodelgen/cmodel/isa"
	h8 "github.com/cmodelgen/cmodel/isa/h8300"
	"github.com/cmodelgen/cmodel/linker/internal/image"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/reach"
	"github.com/cmodelgen/cmodel/linker/internal/tables"
)

// What relocations become once their instruction is known.
const (
	relNumber8 = h8.RelVector + 1 + iota
	relVector
	relOwnVector
	relPage
	relWindow
	relNearJump
)

var relocs = append(slices.Clone(h8.H8S.Relocs),
	row("R_H8_DIR8", 1, 8, isa.CheckEither),
	row("R_H8_DIR8 (@@aa:8)", 1, 8, isa.CheckUnsigned),
	row("R_H8_DIR24R8 (@@aa:8)", 1, 8, isa.CheckUnsigned),
	row("R_H8_DIR8 (@aa:8)", 1, 8, isa.CheckUnsigned),
	row("R_H8_DIR16 (a 16-bit address)", 2, 16, isa.CheckSigned),
	isa.RelocInfo{Name: "R_H8_DIR24R8 (@aa:16)", To: isa.ToSymbol,
		Field: isa.RelocField{Size: 3, Pos: 1, Bits: 15, Shift: 1, Check: isa.CheckEither, Exact: true}},
)

func row(name string, size, bits uint8, check isa.RelocCheck) isa.RelocInfo {
	return isa.RelocInfo{Name: name, To: isa.ToSymbol, Field: isa.RelocField{Size: size, Bits: bits, Check: check}}
}

func isAmbiguous(r obj.Reloc) bool { return r.Type == h8.RelByte || r.Type == h8.RelWord }

func (k *link) classify(_ *tables.Tables, s *obj.Section) error {
	var modes map[uint32]h8.Mode
	if slices.ContainsFunc(s.Relocs, isAmbiguous) &&
		(s.Executable() || slices.ContainsFunc(s.Relocs, marksInstruction)) {
		modes = map[uint32]h8.Mode{}
		k.sweep(s, obj.SortedRelocs(s.Relocs), func(in *decoded) {
			if in.reloc != nil && isAmbiguous(*in.reloc) {
				modes[in.reloc.Offset] = h8.ModeOf(&in.Inst, h8.Addressed(&in.Inst))
			}
		})
	}
	for i := range s.Relocs {
		r := &s.Relocs[i]
		r.Type = k.typeOf(r.Type, modes[r.Offset])
		r.Custom = r.Type == relOwnVector || r.Type == relPage || r.Type == relWindow || isBranch(r.Type)
	}
	return nil
}

func (k *link) typeOf(kind isa.Reloc, mode h8.Mode) isa.Reloc {
	switch {
	case kind == h8.RelVector:
		return relOwnVector
	case kind == h8.RelShortened, mode == h8.Abs8:
		return relPage
	case mode == h8.Vector:
		return relVector
	case kind == h8.RelByte:
		return relNumber8
	case kind == h8.Rel24Jump && !k.isAdvanced():
		return relNearJump
	case k.isAdvanced() && (kind == h8.Rel16To8 || mode == h8.Abs16 || mode == h8.Disp16):
		return relWindow
	}
	return kind
}

const busBits = 24

func isBranch(kind isa.Reloc) bool { return kind == h8.RelPC8 || kind == h8.RelPC16 }

func (k *link) value(_ *reach.Routes, s *obj.Section, r *obj.Reloc) int64 {
	sym := s.Target(r)
	address := int64(int32(sym.Address(r.Addend))) + int64(r.Bias)
	switch {
	case r.Type == h8.RelVector || r.Type == relOwnVector:
		return k.vectorTo(address)
	case isBranch(r.Type):
		return k.wrap(relocs[r.Type].Value(uint64(address), s.Addr+uint64(r.Offset)))
	case sym.IsAbsolute() && address>>8 == 0xff:
		// Manuals give an I/O register's address by its low 16 bits.
		address = int64(int16(address))
	case k.isAdvanced() && address>>busBits == 0:
		// The H8S has no more address lines than the H8/300H, so its manuals spell addresses alike.
		address = address << (64 - busBits) >> (64 - busBits)
	case k.isAdvanced() || address>>k.addressBits == 0:
		address = k.wrap(address)
	}
	if r.Type == relPage {
		return address + pageSize
	}
	return address
}

func (k *link) advice(_ *image.Image, s *obj.Section, r *obj.Reloc) string {
	cure := "write the operand with :32"
	if _, ours := s.Object.Options(); ours {
		cure = s.Object.Cure("cmodelgen -mcmodel=large -G0")
	}
	switch r.Type {
	case relPage:
		return fmt.Sprintf("that counts from the top page, %#x to %#x, which is all that @aa:8 reaches; "+
			"place the target there, or widen the operand",
			k.fromTop(pageSize), k.fromTop(1))
	case relWindow:
		return fmt.Sprintf("a 16-bit address reaches 0 to %#x and %#x to %#x; place the target there, or %s",
			windowSize-1, k.fromTop(windowSize), k.fromTop(1), cure)
	case h8.RelPC8, h8.RelPC16:
		return "GNU as never widens a branch, and --relax only an 8-bit one inside its section: use jmp or jsr, " +
			"which --relax shortens wherever it can"
	case h8.Rel24Jump, relNearJump:
		return "that is all the memory that code can lie in"
	}
	return "to fix it, widen the field or move its target"
}
