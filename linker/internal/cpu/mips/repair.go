package mips

// Some references cannot give an address that does not move with the program,
// such as the null of an undefined weak symbol. They are made absolute.

import (
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/mips"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/tables"
)

func (m *link) repair(tb *tables.Tables, s *obj.Section) (err error) {
	for i := 0; i < len(s.Relocs) && err == nil; i++ {
		r := &s.Relocs[i]
		sym := s.Target(r)
		switch null := sym.IsUndefinedWeak(); {
		case isPageLoad(s, r):
			err = m.loadPage(s, r)
		case r.Type == mips.RelHi && sym.Name == distanceSymbol:
			err = m.loadBase(s, r)
		case r.Type == mips.RelSmallData && null: // clang emits this.
			err = m.countFromZero(s, r)
		case r.Type == mips.RelPrel32 && tb.PIC() && s.Executable() && (null || sym.IsAbsolute()):
			err = m.takeWordAsIs(s, r)
		}
	}
	return err
}

func (m *link) decode(s *obj.Section, at uint32) isa.Inst {
	in, _ := m.cpu.Decode(s.Data[min(int(at), len(s.Data)):])
	return in
}

func (m *link) replace(s *obj.Section, at uint32, in isa.Inst) error {
	_, _, err := m.cpu.Encode(s.Edit()[:at], &in)
	return err
}

func (m *link) countFromZero(s *obj.Section, r *obj.Reloc) error {
	in := m.decode(s, r.Offset)
	if in.R[1] != mips.GP {
		return nil
	}
	in.R[1], r.Type = mips.Zero, mips.RelLo
	return m.replace(s, r.Offset, in)
}

// takeWordAsIs drops the addition that ends a position-independent reference,
// where relaxation has not already chosen a form without one.
func (m *link) takeWordAsIs(s *obj.Section, r *obj.Reloc) error {
	const loadAt, sumAt = 4, 12
	load, sum := m.decode(s, r.Offset+loadAt), m.decode(s, r.Offset+sumAt)
	if load.Op != mips.LW || load.R[1] != mips.RA || sum.Op != mips.ADDU ||
		sum.R != [4]isa.Reg{load.R[0], load.R[0], mips.RA} {
		return nil
	}
	r.Type = mips.RelAbs32
	return m.replace(s, r.Offset+sumAt, isa.Inst{Op: mips.NOP})
}
