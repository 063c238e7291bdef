package models

// MIPS. An address takes two instructions, unless it lies in the 64 KiB window
// around $gp. Position-independent code has no GOT: it finds each distance in a
// word among its instructions, until a linker knows that $gp is set. $at and $t9 are
// scratch for the forms here. The instruction in the delay slot of a call is no part of its form.

import (
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/mips"
)

var mipsTarget, mipselTarget = newMIPS(mips.CPU), newMIPS(mips.CPUEL)

// MIPS32 is the [Options.CPU] that has interlocks and the instructions beyond MIPS I.
const MIPS32 = "mips32"

// mipsWindow is the most small data that the usual $gp reaches.
const mipsWindow = 0x7ff0 + 0x8000

func newMIPS(cpu *isa.CPU) *Target {
	return &Target{
		Name:        cpu.Name,
		CPU:         cpu,
		cpus:        []string{"mips1", "r3000", MIPS32},
		defaultSize: Medium,
		Ladders:     mipsLadders(cpu),
		AddressBits: 32,
		allSmall:    true,
		windowMoves: true,
		defaults:    func(o *Options) { o.SmallData = [...]int64{Small: mipsWindow, Medium: 8, Large: 0}[min(o.Size, Large)] },
		section:     smallDataSection,
		choose:      mipsChoose,
		branch:      mipsBranchSite,
	}
}

func mipsChoose(m *Model, kind Kind, sym *isa.Symbol, ref isa.Inst) (isa.Site, bool) {
	moves := m.Options.Position != Fixed
	site := isa.Site{Reference: ref}
	switch kind {
	case Address:
		site.Ladder, site.Reference = mipsAddress, aimed(mipsInst(mips.ADDIU, ref.R[0], mips.Zero), ref, 0)
	case Access:
		site.Ladder, site.Reference.Reloc = mipsAccess, 0
		if ref.R[1] == 0 {
			site.Reference.R[1] = mips.Zero
		}
		if (ref.Op == mips.LDC1 || ref.Op == mips.SDC1) && m.Options.CPU != MIPS32 {
			site.Ladder = mipsHalves
		}
		// The upper half of an address serves both words only if they share eight aligned bytes.
		if site.Ladder == mipsHalves && (moves || sym.Align < 8 || ref.Imm%8 != 0) {
			return site, false
		}
	case Call, TailCall:
		return mipsChooseCall(m, kind, ref), ref.Imm == 0
	default:
		return site, false
	}
	// Code that names $gp's value is about to load it, or to check it.
	useBase := !m.Options.NoSmallDataAccess && sym.Name != "_gp" && sym.Name != "__gnu_local_gp"
	linkerChooses := useBase && m.mayLieInWindow(sym) && (sym.Size == 0 || isWithin(sym, ref.Imm))
	switch {
	case moves && linkerChooses:
		site.Ladder += mipsInMovingWindow
		site = mipsOnTop(m, site)
	case moves:
		site.Ladder = mipsMovingAddress
		return mipsOnTop(m, site), kind == Address && sym.Kind != isa.ThreadData
	case useBase && m.isSmall(sym) && isWithin(sym, ref.Imm):
	case linkerChooses:
		site.Rung = 1
	default:
		site.Ladder += mipsOutsideWindow
	}
	return site, sym.Kind != isa.ThreadData && ref.Imm == int64(int32(ref.Imm))
}

func mipsOnTop(m *Model, site isa.Site) isa.Site {
	site.Rung = uint8(len(m.Target.Ladders[site.Ladder].Forms) - 1)
	return site
}

// LongCall, as the Cond of a MIPS call, asks for the form that reaches anywhere.
const LongCall = 1

func mipsChooseCall(m *Model, kind Kind, ref isa.Inst) isa.Site {
	site := isa.Site{Ladder: mipsCall, Reference: aimed(isa.Inst{Op: mips.JAL}, ref, 0)}
	if kind == TailCall {
		site.Reference.Op = mips.J
	}
	switch {
	case m.Options.Position != Fixed:
		site.Ladder = mipsMovingCall
	case m.Options.Size != Large && ref.Cond != LongCall:
		return site
	}
	return mipsOnTop(m, site)
}

func mipsBranchSite(m *Model, in isa.Inst) (isa.Site, bool) {
	site := isa.Site{Reference: in, Ladder: mipsBranch}
	if m.Options.Position != Fixed {
		site.Ladder = mipsMovingBranch
	}
	return site, in.Op == mips.B || mips.Opposite(in.Op) != 0
}
