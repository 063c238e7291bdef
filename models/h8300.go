package models

// H8/300H and H8S in advanced mode. An address of 16 bits is sign-extended, so
// it reaches a window at each end of memory; one of 8 bits reaches the top page.
// A call reaches everywhere, so the models differ in their data alone.

import (
	"github.com/cmodelgen/cmodel/internal/object/elffile"
	"github.com/cmodelgen/cmodel/isa"
	h8 "github.com/cmodelgen/cmodel/isa/h8300"
)

var (
	h8300hTarget = h8Target(h8.H8300H, 24)
	h8300sTarget = h8Target(h8.H8S, 32)
)

func h8Target(cpu *isa.CPU, addressBits uint8) *Target {
	return &Target{
		Name:         cpu.Name,
		CPU:          cpu,
		cpus:         []string{cpu.Name},
		defaultSize:  Large,
		fixedOnly:    true,
		Ladders:      h8Ladders,
		AddressBits:  addressBits,
		SymbolPrefix: "_",
		defaults: func(o *Options) {
			if o.Size == Medium {
				o.SmallData = 8
			}
		},
		section: h8Section,
		choose:  h8Choose,
		branch:  h8ChooseBranch,
	}
}

// h8Section uses the names that GNU ld's own script puts in the windows.
func h8Section(m *Model, sym *isa.Symbol, usual string) (string, bool) {
	switch threshold := m.Options.SmallData; {
	case m.Options.Size == Small, threshold > 0 && sym.Size <= uint64(threshold):
		return ".tiny" + usual[1:], false
	case m.isCandidate(sym):
		return usual + elffile.CandidateMark, true
	}
	return usual, false
}

// h8AddressMode returns the shortest absolute mode that is sure to reach sym.
func h8AddressMode(m *Model, sym *isa.Symbol) h8.Mode {
	// Another object's definition may take the place of a weak one.
	settled := sym.Binding != isa.Weak || m.Options.Size == Small
	switch {
	case sym.Kind != isa.Data:
	case elffile.InFamily(sym.Section, ".eight"):
		return h8.Abs8
	case elffile.InFamily(sym.Section, ".tiny", ".tinydata", ".tinybss", ".tinyrodata") && settled:
		return h8.Abs16
	case m.Options.Size == Small && !sym.Defined && sym.Section == "" && sym.Size > 0:
		// An array of no size may be a bound that the linker defines, anywhere.
		return h8.Abs16
	}
	return h8.Abs32
}

func h8Choose(m *Model, kind Kind, sym *isa.Symbol, ref isa.Inst) (isa.Site, bool) {
	target := h8.Operand{Target: ref.Target, Value: ref.Imm}
	switch kind {
	case Address:
		target.Mode = h8.Immediate
		return isa.Site{Ladder: h8Address, Reference: h8.New(h8.MOV, h8.L, target, h8.Reg(ref.R[0]))}, true
	case Call, TailCall:
		target.Mode = h8.Abs24
		site := h8Longest(h8Jump, h8.New(h8.JSR, h8.B, target))
		if kind == TailCall {
			site.Reference.Op = h8.JMP
		}
		return site, true
	case Access:
		return h8ChooseAccess(m, sym, ref), true
	}
	return isa.Site{}, false
}

func h8Longest(ladder uint8, ref isa.Inst) isa.Site {
	return isa.Site{Ladder: ladder, Rung: uint8(len(h8Ladders[ladder].Forms) - 1), Reference: ref}
}

// h8ChooseAccess adds the symbol to the operand's base register, if it has one.
func h8ChooseAccess(m *Model, sym *isa.Symbol, ref isa.Inst) isa.Site {
	site, mode := h8Longest(h8Absolute, ref), h8.Abs32
	if ref.Imm >= 0 && uint64(ref.Imm) < max(sym.Size, 1) {
		mode = h8AddressMode(m, sym)
	}
	switch {
	case ref.R[h8.Addressed(&ref)] != 0 && mode == h8.Abs32:
		site, mode = h8Longest(h8Displaced, ref), h8.Disp32
	case ref.R[h8.Addressed(&ref)] != 0:
		site.Ladder, site.Rung, mode = h8Displaced, 0, h8.Disp16
	case mode == h8.Abs8 && ref.Cond == h8.B:
		site.Rung = 0
	case mode != h8.Abs32:
		site.Rung, mode = 1, h8.Abs16
	}
	site.Reference = h8WithMode(ref, mode)
	return site
}

func h8ChooseBranch(_ *Model, in isa.Inst) (isa.Site, bool) {
	return isa.Site{Ladder: h8Branch, Reference: in}, in.Op == h8.BCC
}
