package models

// PowerPC. Position-independent code reaches every symbol through the GOT, from
// r30, and other modules' functions through the secure PLT. r0 and r11 are
// scratch: a compiler must not allocate them.

import (
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/isa"
	ppc "github.com/cmodelgen/cmodel/isa/powerpc"
)

var powerpcTarget = &Target{
	Name:          "powerpc",
	CPU:           ppc.CPU,
	architectures: []string{"ppc", "ppc32"},
	cpus:          []string{"powerpc", "ppc", "generic"},
	defaultSize:   Medium,
	directCalls:   ppcCall,
	windowMoves:   true,
	Ladders:       ppcLadders,
	AddressBits:   32,
	section:       ppcSection,
	choose:        ppcChoose,
	branch: func(_ *Model, in isa.Inst) (isa.Site, bool) {
		return isa.Site{Reference: in, Ladder: ppcBranch}, in.Op == ppc.BC
	},
}

// ppcSection puts all of a small model's own variables in reach of r13. Its
// constants stay out, since glibc and other objects share the 64 KiB.
//
// The EABI has small constants around r2. Only the linker turns references to
// that, since it alone knows whether any code sets the register.
func ppcSection(m *Model, sym *isa.Symbol, usual string) (string, bool) {
	if o := &m.Options; o.Size == Small && o.Position == Fixed && usual != ".rodata" && sym.Binding != isa.Weak {
		return ".s" + usual[1:], false
	}
	if o := &m.Options; o.EABI && usual == ".rodata" && !o.NoSmallDataAccess && m.isSmall(sym) {
		return ".sdata2", false
	}
	return smallDataSection(m, sym, usual)
}

func ppcChoose(m *Model, kind Kind, sym *isa.Symbol, ref isa.Inst) (isa.Site, bool) {
	site := isa.Site{Reference: aimed(ppcInst(ppc.LI, ref.R[0]), ref, 0)}
	switch o := &m.Options; {
	case kind == Base:
		// No form reads another register, so the linker must not take that for unused.
		if site.Ladder, site.Rung = ppcBase, 1; ref.R[0] != ppc.GOT {
			site.Ladder = ppcAddressWithoutGOT
		}
	case sym.Kind == isa.ThreadData:
		site.Ladder = threadLocalLadder(m, sym, ppcLocalExec)
		return site, kind == Address && ref.Imm == 0
	case kind == Call || kind == TailCall:
		return ppcChooseCall(m, kind, sym, ref), ref.Imm == 0
	case o.Position != Fixed:
		site.Ladder = either[uint8](m.mayLieInWindow(sym), ppcMovingSmallAddress, ppcAddressByGOT)
		site.Rung = ppcLadders[site.Ladder].rungOf(either(o.Size == Small, &ppcNearGOT, &ppcFarGOT))
		return site, kind == Address && ref.Imm == 0
	default:
		if site.Ladder = either[uint8](o.EABI, ppcEmbeddedAddress, ppcAddress); kind == Access {
			site.Ladder, site.Reference = either[uint8](o.EABI, ppcEmbeddedAccess, ppcAccess), ref
			if site.Reference.R[1] = ppc.R11; ppc.IsIntegerLoad(ref.Op) && ref.R[0] != ppc.R0 {
				site.Reference.R[1] = ref.R[0]
			}
		}
		if !m.isSmall(sym) || o.NoSmallDataAccess || !isWithin(sym, ref.Imm) {
			site.Rung = ppcLadders[site.Ladder].rungOf(&ppcAnywhere)
		}
		return site, kind == Address || ppc.IsAccess(ref.Op)
	}
	return site, true
}

func ppcChooseCall(m *Model, kind Kind, sym *isa.Symbol, ref isa.Inst) isa.Site {
	o := &m.Options
	site := isa.Site{Reference: aimed(isa.Inst{Op: ppc.BL}, ref, 0), Ladder: ppcCall}
	if kind == TailCall {
		site.Reference.Op = ppc.B
	}
	foreign := sym.Preemptible || mayBeNull(sym) || sym.Kind == isa.IndirectCode
	// A stub needs r30, which a tail call has given back by then.
	inline := o.Size == Large || o.NoPLT && (foreign || mayBeForeign(sym)) || foreign && kind == TailCall && o.Position != Fixed
	switch inline = inline && sym.Name != elffile.ThreadLocalHelper; {
	case inline && o.Position == Fixed:
		site.Ladder, site.Rung = ppcFixedInlineCall, 1
	case inline:
		site.Ladder, site.Rung = ppcInlineCall, 2
	case foreign && o.Position != Fixed:
		site.Rung = 1
	}
	return site
}
