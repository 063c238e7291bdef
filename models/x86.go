package models

// x86-64. A displacement reaches 2 GiB. Beyond that, the far forms add a 64-bit
// distance to the program counter, and so need no base register and keep the flags.
// They change r10 and r11. Where those are live, they save them in the last
// [X86SaveArea] bytes of the red zone; a function without one must reserve them.
// No form of the small and kernel models needs a spare register.
//
// An Access is any instruction whose operand in memory names the target, from RIP.
// At a fixed address, a target that is near may also have a base or an index.

import (
	"github.com/cmodelgen/cmodel/internal/private"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/x86"
)

var x86Target = &Target{
	Name:          "x86_64",
	CPU:           x86.CPU,
	architectures: []string{"amd64", "x86-64"},
	cpus:          []string{"x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"},
	defaultSize:   Small,
	needsAliases:  true,
	directCalls:   x86Call,
	hasKernel:     true,
	Ladders:       x86Ladders,
	jumpTables: []private.TableForm{
		{Entry: isa.RelocField{Size: 2, Bits: 16, Check: isa.CheckSigned}, Build: x86Dispatch(x86.MOVSXW, x86.Word)},
		{Entry: isa.RelocField{Size: 4, Bits: 32, Check: isa.CheckSigned}, Build: x86Dispatch(x86.MOVSXL, x86.Long)},
	},
	AddressBits: 64,
	Scratch:     x86Scratch,
	keeping:     x86Keeping,
	section:     largeSection,
	choose:      x86Choose,
	branch:      x86BranchSite,
}

// x86Spare is how much of their reach the short models leave free for offsets.
const x86Spare = 16 << 20

func x86Choose(m *Model, kind Kind, sym *isa.Symbol, ref isa.Inst) (isa.Site, bool) {
	if sym.Kind == isa.ThreadData {
		return x86ChooseThreadLocal(m, kind, sym, ref)
	}
	o := &m.Options
	fixed, large := o.Position == Fixed, isLargeData(m, sym)
	far := large || o.Size == Large
	slot := sym.Preemptible || large && o.LargeDataGOT && !sym.IsLocal() ||
		!fixed && (mayBeNull(sym) || sym.Kind == isa.IndirectCode || far && mayBeForeign(sym))
	offsetFits := isWithin(sym, ref.Imm) || ref.Imm > -x86Spare && ref.Imm < x86Spare || far && ref.Imm == int64(int32(ref.Imm))

	var site isa.Site
	var form *Form
	switch kind {
	case Address:
		site.Ladder, site.Reference = x86Address, x86.New(x86.LEA, x86.Quad, x86Near(ref), x86.Reg(ref.R[0]))
		switch {
		case slot:
			site.Ladder, form, offsetFits = x86AddressByGOT, either(o.Size == Large, &x86FarSlotAddress, &x86SlotAddress), ref.Imm == 0
		case far:
			form = either(fixed, &x86WideAddress, &x86FarAddress)
		case !fixed || ref.Imm < 0:
			form = &x86NearAddress
		default:
			form = either(o.Size == Kernel, &x86SignedAddress, &x86LowAddress)
		}
	case Access:
		site.Ladder, site.Reference, form = x86Access, ref, &x86NearAccess
		switch {
		case slot || !x86.HasMemory(&ref) || x86.MemoryOf(&ref).Target == 0:
			return site, false
		case ref.R[2] != x86.RIP:
			site.Ladder = x86Indexed
			return site, fixed && !far && offsetFits && (o.Size != Kernel || ref.Imm >= 0)
		case far:
			form = either(fixed, &x86WideAccess, &x86FarAccess)
		}
	case Call, TailCall:
		site.Ladder, form, offsetFits = x86Call, &x86NearCall, ref.Imm == 0
		site.Reference = x86Branching(either(kind == Call, x86.CALL, x86.JMP), 0, x86.Branch32, ref)
		switch {
		case slot && (o.Size == Large || o.NoPLT):
			site.Ladder, form = x86CallByGOT, either(o.Size == Large, &x86FarSlotCall, &x86SlotCall)
		case o.Size == Large:
			form = either(fixed, &x86WideCall, &x86FarCall)
		}
	default:
		return site, false
	}
	site.Rung = x86Ladders[site.Ladder].rungOf(form)
	return site, offsetFits
}

func x86ChooseThreadLocal(m *Model, kind Kind, sym *isa.Symbol, ref isa.Inst) (isa.Site, bool) {
	site := isa.Site{Reference: ref, Ladder: threadLocalLadder(m, sym, x86LocalExec)}
	offsetFits := ref.Imm == 0 || site.Ladder == x86LocalExec && isWithin(sym, ref.Imm)
	switch {
	case kind == Address:
		site.Reference = x86.New(x86.LEA, x86.Quad, x86Near(ref), x86.Reg(ref.R[0]))
		return site, offsetFits
	case kind == Access && site.Ladder == x86LocalExec && ref.R[2] == x86.RIP && ref.Op != x86.LEA:
		site.Ladder = x86ThreadAccess
		return site, offsetFits && x86.MemoryOf(&ref).Segment == 0
	}
	return site, false
}

func x86Keeping(site isa.Site) (isa.Site, bool) {
	if form := &x86Ladders[site.Ladder].Forms[site.Rung]; site.Rung == 0 || form.NoSite {
		return site, true
	}
	switch site.Ladder {
	case x86Address:
		site.Ladder = x86KeepingAddress
	case x86AddressByGOT:
		site.Ladder = x86KeepingAddressByGOT
	case x86Access:
		op := site.Reference.Op
		site.Ladder = x86KeepingAccess
		return site, op != x86.PUSH && op != x86.POP && op != x86.CALL && op != x86.JMP
	}
	return site, true
}

func x86BranchSite(_ *Model, in isa.Inst) (site isa.Site, ok bool) {
	if in.Op != x86.JMP && in.Op != x86.JCC || x86.HasMemory(&in) {
		return site, false
	}
	if x86.ImmediateOf(&in).Kind == x86.Branch32 {
		site.Rung = 1
	}
	// This is x86Branching without its copies, since every branch comes here.
	site.Ladder = x86Branch
	site.Reference = x86.If(in.Cond, in.Op, x86.Quad, x86.Operand{Kind: x86.Branch8, Target: in.Target, Value: in.Imm})
	return site, true
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
