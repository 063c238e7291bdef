package powerpc

// Calls, as far as they can be settled before addresses are known.

import (
	"github.com/cmodelgen/cmodel/internal/ldflags"
	"github.com/cmodelgen/cmodel/isa"
	ppc "github.com/cmodelgen/cmodel/isa/powerpc"
	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/tables"
)

func needsExecutablePLT(s *obj.Section, r *obj.Reloc, why string) error {
	return s.Errorf(r.Offset,
		"this code needs the old executable PLT (bss-plt), which is not supported: %s; "+
			"compile %s with -msecure-plt", why, s.Object)
}

func rewriteCall(tb *tables.Tables, s *obj.Section, r *obj.Reloc, h *habits) error {
	switch sym := s.Target(r); {
	case sym.Name == obj.GOTSymbol:
		return needsExecutablePLT(s, r, "it branches into the GOT")
	case sym.IsUndefinedWeak() && !sym.Preemptible:
		erase(s, r)
	case r.Type == ppc.RelLocalBranch24:
		r.Custom = sym.Preemptible && sym.Kind == obj.Defined && !sym.IsIndirect()
	case r.Type != ppc.RelPLTBranch24:
	case !sym.Preemptible || !tb.PIC():
		r.Addend = 0 // No stub will ask where r30 points.
	case !h.computesPointer || h.loadsPointer:
		return needsExecutablePLT(s, r, "it calls "+sym.String()+" without setting up r30 for a stub")
	}
	return nil
}

// isInline reports whether a relocation is on a member of an inline PLT sequence.
func isInline(r *obj.Reloc) bool {
	return ppc.Relocs[r.Type].To == isa.ToPLTSlot || r.Type == ppc.RelPLTSeq || r.Type == ppc.RelPLTCall
}

// callsDirectly decides for all of an object's inline calls of a symbol at once,
// since only the symbol ties the members together. A thunk carries one that
// turns out too far.
func callsDirectly(tb *tables.Tables, sym *obj.Symbol, h *habits) bool {
	return sym.Section != nil && !sym.Preemptible && !sym.IsIndirect() && !h.hasSites && tb.Relax != ldflags.Forbid &&
		h.inline[sym] == sequences{markedMove: true, markedBranch: true}
}

func rewriteInline(tb *tables.Tables, s *obj.Section, r *obj.Reloc, h *habits) error {
	in, err := instAt(s, r)
	switch {
	case err != nil:
		return err
	case callsDirectly(tb, s.Target(r), h):
		return makeDirect(s, r)
	case in.Op == ppc.LIS && tb.PIC():
		return s.Errorf(r.Offset, "position-independent output cannot call %s through a fixed address; %s",
			s.Target(r), s.Object.Cure("-fPIC"))
	case tb.PIC() || ppc.Relocs[r.Type].To != isa.ToPLTSlot:
	case in.Op == ppc.ADDIS:
		replace(s, r, inst(ppc.LIS, in.R[0]), r.Type)
		r.Custom = true
	default:
		// Slots have fixed addresses here. Only the relaxer's load with no addis goes by r30.
		r.Custom = r.Custom || in.R[1] != ppc.GOT
	}
	return nil
}

// makeDirect turns a member of a sequence into its part of nop, nop, nop, bl.
func makeDirect(s *obj.Section, r *obj.Reloc) error {
	if r.Type != ppc.RelPLTCall {
		erase(s, r)
		return nil
	}
	in, err := instAt(s, r, ppc.BCTRL, ppc.BCTR)
	if r.Addend = 0; in.Op == ppc.BCTR {
		replace(s, r, inst(ppc.B), ppc.RelBranch24)
	} else {
		replace(s, r, inst(ppc.BL), ppc.RelBranch24)
	}
	return err
}
