package powerpc

// The embedded ABI has three areas of small data: variables around r13, constants around r2, and
// what lies around address zero. R_PPC_EMB_SDA21 leaves the register, too, to the linker.

import (
	"encoding/binary"

	"github.com/cmodelgen/cmodel/internal/object/elffile"
	ppc "github.com/cmodelgen/cmodel/isa/powerpc"
	"github.com/cmodelgen/cmodel/linker/internal/image"
	"github.com/cmodelgen/cmodel/linker/internal/layout"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/reach"
	"github.com/cmodelgen/cmodel/linker/internal/tables"
)

const constantsSymbol = "_SDA2_BASE_"

// An area has the number of its register.
type area uint32

const (
	aroundZero area = 0
	constants  area = 2
	variables  area = 13
)

func areaOf(s *obj.Section) area {
	switch {
	case s == nil, elffile.InFamily(s.Name, ".PPC.EMB.sdata0", ".PPC.EMB.sbss0"):
		return aroundZero
	case elffile.InFamily(s.Name, ".sdata2", ".sbss2", ".gnu.linkonce.s2", ".gnu.linkonce.sb2"):
		return constants
	}
	return variables
}

// constantsBase puts r2 so that its area starts with the lowest of its sections.
func (p *link) constantsBase(l *layout.Addresses) obj.Place {
	lowest := p.copies
	for _, o := range l.Objects {
		for _, s := range o.Sections {
			if s.Live && s.Size > 0 && areaOf(s) == constants && (lowest == p.copies || s.Addr < lowest.Addr) {
				lowest = s
			}
		}
	}
	return obj.Place{Section: lowest, Offset: shortReach}
}

func noteArea(tb *tables.Tables, s *obj.Section, r *obj.Reloc) error {
	// Some assemblers name the low half of the instruction.
	r.Offset, r.Custom = r.Offset&^(instSize-1), true
	return checkArea(tb, s, r, areaOf(s.Target(r).Section))
}

// checkArea refuses a reference whose register no code can have loaded.
func checkArea(tb *tables.Tables, s *obj.Section, r *obj.Reloc, in area) error {
	sym := s.Target(r)
	switch base := tb.Lookup(constantsSymbol); {
	case tb.PIC():
		return s.Errorf(r.Offset, "position-independent output cannot reach %s as small data; %s", sym, s.Object.Cure("-fPIC"))
	case in == constants && (base == nil || !base.Has(obj.Mentioned)):
		return s.Errorf(r.Offset, "%s is reached from r2, but no start-up code loads that with %s", sym, constantsSymbol)
	}
	return nil
}

func areaOffset(rt *reach.Routes, s *obj.Section, r *obj.Reloc) int64 {
	offset := rt.Destination(s, r)
	switch areaOf(s.Target(r).Section) {
	case variables:
		offset -= rt.Base()
	case constants:
		offset -= rt.SecondBase()
	}
	return int64(int32(offset))
}

// finishSmallData puts the register in each instruction that has left it open.
func finishSmallData(im *image.Image, s *obj.Section, out []byte) error {
	const position, field = 16, 31
	for i := range s.Relocs {
		r := &s.Relocs[i]
		if r.Type != ppc.RelAnyArea && r.Type != ppc.RelSmallData && r.Type != ppc.RelSmallConstant {
			continue
		}
		at := r.Offset &^ (instSize - 1)
		if len(s.Data) < int(at)+instSize {
			continue
		}
		word, before := binary.BigEndian.Uint32(out[at:]), binary.BigEndian.Uint32(s.Data[at:])
		if r.Type == ppc.RelAnyArea {
			word = word&^(field<<position) | uint32(areaOf(s.Target(r).Section))<<position
		}
		if movesPair(before) {
			if offset := int16(word); offset < -pairReach || offset >= pairReach {
				return s.Errorf(r.Offset, "%s is %d bytes from its base register, but a paired single's offset has "+
					"12 bits; take its address first", im.TargetName(s, r), offset)
			}
			word = word&^pairFlags | before&pairFlags
		}
		binary.BigEndian.PutUint32(out[at:], word)
	}
	return nil
}

// The Gekko's loads and stores of paired singles keep flags in the upper bits of the usual offset.
const pairReach, pairFlags = 1 << 11, 0xf000

func movesPair(word uint32) bool {
	const load, loadUpdating, store, storeUpdating = 56, 57, 60, 61
	opcode := word >> 26
	return opcode == load || opcode == loadUpdating || opcode == store || opcode == storeUpdating
}
