package models

// AArch64. ADRP reaches 4 GiB, and beyond that the stock toolchains have no
// position-independent form. The far form here builds the 64-bit distance from
// an ADR with MOVZ and MOVK. Its members may stand apart, since each measures
// from that anchor. x16 and x17 are scratch: a compiler must not allocate them.

import (
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/isa"
	a64 "github.com/cmodelgen/cmodel/isa/aarch64"
)

var aarch64Target = &Target{
	Name:          "aarch64",
	CPU:           a64.CPU,
	architectures: []string{"arm64"},
	cpus:          []string{"generic"},
	defaultSize:   Small,
	needsAliases:  true,
	sharesBases:   true,
	directCalls:   a64Call,
	Ladders:       a64Ladders,
	jumpTables: []private.TableForm{
		{Entry: isa.RelocField{Size: 2, Bits: 16, Shift: 2, Check: isa.CheckSigned, Exact: true}, Build: a64Dispatch(a64.H)},
		{Entry: isa.RelocField{Size: 4, Bits: 32, Shift: 2, Check: isa.CheckSigned, Exact: true}, Build: a64Dispatch(a64.W)},
	},
	AddressBits: 64,
	section:     a64Section,
	choose:      a64Choose,
	branch:      a64BranchSite,
}

func a64Section(m *Model, sym *isa.Symbol, usual string) (string, bool) {
	name, _ := largeSection(m, sym, usual)
	return name, name != usual && m.Options.LargeDataGOT && sym.IsLocal()
}

// a64TakesGOTSlot reports whether a GOT reference to sym is safe. GNU as turns a
// local symbol into its section and an offset, which GNU ld then drops.
func a64TakesGOTSlot(sym *isa.Symbol) bool {
	own := len(sym.Section) - len(sym.Name) - 1
	return !sym.IsLocal() || sym.Name != "" && own > 0 && sym.Section[own+1:] == sym.Name && sym.Section[:2] == ".l"
}

func a64Choose(m *Model, kind Kind, sym *isa.Symbol, ref isa.Inst) (isa.Site, bool) {
	if sym.Kind == isa.ThreadData {
		site := isa.Site{Reference: aimed(a64Inst(a64.ADR, ref.R[0]), ref, 0), Ladder: threadLocalLadder(m, sym, a64LocalExec)}
		if site.Ladder == a64LocalExec && m.Options.Size != Small {
			site.Rung = 1 // Any variable may lie behind a large one.
		}
		return site, kind == Address && ref.Imm == 0
	}
	large := isLargeData(m, sym)
	far := large || m.Options.Size == Large
	slot := sym.Preemptible || mayBeNull(sym) || sym.Kind == isa.IndirectCode && !sym.IsLocal() ||
		far && mayBeForeign(sym) || large && m.Options.LargeDataGOT && a64TakesGOTSlot(sym)

	site := isa.Site{Reference: ref}
	switch kind {
	case Address:
		site.Ladder, site.Reference = a64Address, aimed(a64Inst(a64.ADR, ref.R[0]), ref, 0)
	case Access:
		site.Ladder, site.Reference = a64Access, a64WithBase(ref)
		if !a64.IsAccess(ref.Op) {
			return site, false
		}
	case Call, TailCall:
		site.Ladder, site.Reference = a64Call, aimed(isa.Inst{Op: a64.BL}, ref, 0)
		if kind == TailCall {
			site.Reference.Op = a64.JUMP
		}
		if !far && !(slot && m.Options.NoPLT) {
			return site, ref.Imm == 0
		}
	default:
		return site, false
	}

	last := uint8(len(a64Ladders[site.Ladder].Forms) - 1)
	switch {
	case slot:
		site.Ladder, site.Rung = site.Ladder+a64ByGOT, last
		return site, ref.Imm == 0
	case far:
		site.Rung = last
		return site, ref.Imm == int64(int32(ref.Imm)) || isWithin(sym, ref.Imm)
	}
	site.Rung = last - 1
	size := uint64(1) << ref.Mode[0]
	aligned := kind != Access || sym.Align >= size && uint64(ref.Imm)%size == 0
	return site, aligned && isWithin(sym, ref.Imm)
}

// a64WithBase gives a load or store the register that will hold its address: a
// load's own, so that loads need not wait for each other.
func a64WithBase(ref isa.Inst) isa.Inst {
	ref.R[1], ref.R[2], ref.Mode[1], ref.Reloc = a64.X16, 0, a64.Offset, 0
	if ref.Op != a64.STR && ref.R[0] <= a64.X30 && ref.R[0] != a64.X17 {
		ref.R[1] = ref.R[0]
	}
	return ref
}

func a64BranchSite(_ *Model, in isa.Inst) (isa.Site, bool) {
	return isa.Site{Reference: in, Ladder: a64Branch}, a64.IsConditionalBranch(in.Op)
}
