package models

import (
	"math"

	"github.com/cmodelgen/cmodel/isa"
	ppc "github.com/cmodelgen/cmodel/isa/powerpc"
)

// The numbers of the ladders.
const (
	ppcAddress = iota + 1
	ppcAccess
	ppcAddressByGOT
	ppcCall
	ppcInlineCall
	ppcFixedInlineCall
	ppcBase
	ppcBranch
	ppcLocalExec
	ppcInitialExec
	ppcGeneralDynamic
	ppcAddressWithoutGOT
	ppcMovingSmallAddress
	ppcEmbeddedAddress
	ppcEmbeddedAccess
)

// The parts of a site.
const (
	ppcHigh = iota
	ppcLow
	ppcToCount
	ppcJump
)

var (
	ppcAddressExample = ppcInst(ppc.LI, ppc.R3)
	ppcCallExample    = isa.Inst{Op: ppc.BL}

	ppcDirectCall = Form{Name: "direct", build: alone(ppcJump), Flag: "-mcmodel=medium"}
	ppcNearGOT    = Form{Name: "near slot", Via: Slot, NeedsBase: true, build: ppcNearSlot, Flag: "-mcmodel=small"}
	ppcFarGOT     = Form{Name: "far slot", Via: Slot, NeedsBase: true, build: ppcFarSlot, Flag: "-mcmodel=medium"}
)

var (
	ppcSmallData     = Form{Name: "small data", Via: Window, build: ppcFromSmallData, Flag: "-G"}
	ppcSmallConstant = Form{Name: "small constant", Via: Window, build: ppcFromSmallConstants}
	ppcAnywhere      = Form{Name: "absolute", Via: Absolute, build: ppcAbsolute, Flag: "-mcmodel=medium -G0"}
)

var ppcLadders = []*Ladder{
	ppcAddress: {Name: "address", Example: ppcAddressExample, Forms: []Form{
		ppcSmallData, ppcAnywhere,
	}},
	ppcAccess: {Name: "load or store", Example: ppcInst(ppc.LWZ, ppc.R3, ppc.R3), Forms: []Form{
		ppcSmallData, ppcAnywhere,
	}},
	ppcAddressByGOT: {Name: "address by GOT", Example: ppcAddressExample, Forms: []Form{ppcNearGOT, ppcFarGOT}},
	ppcCall: {Name: "call", Example: ppcCallExample, Forms: []Form{
		ppcDirectCall,
		{Name: "stub", Via: Slot, NeedsBase: true, build: ppcByStub},
	}},
	ppcInlineCall: {Name: "inline PLT call", Example: ppcCallExample, Forms: []Form{
		ppcDirectCall,
		{Name: "near slot", Via: Slot, NeedsBase: true, build: ppcInline(0), Min: math.MinInt16, Max: math.MaxInt16},
		{Name: "far slot", Via: Slot, NeedsBase: true, build: ppcInline(ppc.ADDIS), Flag: "-mcmodel=large"},
	}},
	ppcFixedInlineCall: {Name: "inline PLT call, no PIC", Example: ppcCallExample, Forms: []Form{
		ppcDirectCall,
		{Name: "slot", Via: Slot, build: ppcInline(ppc.LIS), Flag: "-mcmodel=large"},
	}},
	ppcBase: {Name: "GOT pointer", Example: ppcInst(ppc.LI, ppc.GOT), Forms: []Form{
		{Name: "unused", Via: Nothing, build: func(dst []isa.Inst, _ isa.Inst) []isa.Inst { return dst }},
		{Name: "relative", build: ppcRelative},
	}},
	ppcBranch: {Name: "conditional branch", Example: isa.Inst{Op: ppc.BC}, Forms: []Form{
		{Name: "direct", build: alone(0)}, {Name: "skip", build: ppcSkip},
	}},
	ppcLocalExec: {Name: "thread-local address in the program", Example: ppcAddressExample, Forms: []Form{
		{Name: "local-exec", Via: Slot, build: ppcThreadOffset},
	}},
	ppcInitialExec: {Name: "thread-local address in a library", Example: ppcAddressExample, Forms: []Form{
		{Name: "initial-exec", Via: Slot, NeedsBase: true, build: ppcThreadSlot},
	}},
	ppcGeneralDynamic: {Name: "thread-local address from a library", Example: ppcAddressExample, Forms: []Form{
		{Name: "general-dynamic", Via: Slot, NeedsBase: true, build: ppcThreadIndex},
	}},
	ppcAddressWithoutGOT: {Name: "address without GOT", Example: ppcAddressExample, Forms: []Form{
		{Name: "absolute", Via: Absolute, build: ppcAbsolute},
		{Name: "relative", build: ppcRelative},
	}},
	ppcMovingSmallAddress: {Name: "address by GOT, -G auto", Example: ppcAddressExample, Forms: []Form{
		{Name: "small data", Via: Window, build: ppcInPlaceOfSlot}, ppcNearGOT, ppcFarGOT,
	}},
	ppcEmbeddedAddress: {Name: "address, EABI", Example: ppcAddressExample, Forms: []Form{
		ppcSmallData, ppcSmallConstant, ppcAnywhere,
	}},
	ppcEmbeddedAccess: {Name: "load or store, EABI", Example: ppcInst(ppc.LWZ, ppc.R3, ppc.R3), Forms: []Form{
		ppcSmallData, ppcSmallConstant, ppcAnywhere,
	}},
}

func ppcInst(op isa.Op, regs ...isa.Reg) isa.Inst {
	in := isa.Inst{Op: op}
	copy(in.R[:], regs)
	return in
}

// ppcCompleted returns the instruction that finishes ref, from base.
func ppcCompleted(ref isa.Inst, base isa.Reg, reloc isa.Reloc) isa.Inst {
	if ref.R[1], ref.Reloc = base, reloc; ref.Op == ppc.LI {
		ref.Op = ppc.ADDI
	}
	return part(ppcLow, ref)
}

func ppcFromSmallData(dst []isa.Inst, ref isa.Inst) []isa.Inst {
	return append(dst, ppcCompleted(ref, ppc.SmallData, ppc.RelSmallData))
}

func ppcFromSmallConstants(dst []isa.Inst, ref isa.Inst) []isa.Inst {
	return append(dst, ppcCompleted(ref, ppc.R2, ppc.RelSmallConstant))
}

// ppcInPlaceOfSlot has the one part that both forms through the GOT have.
func ppcInPlaceOfSlot(dst []isa.Inst, ref isa.Inst) []isa.Inst {
	return append(dst, part(ppcHigh, ppcCompleted(ref, ppc.SmallData, ppc.RelSmallData)))
}

func ppcAbsolute(dst []isa.Inst, ref isa.Inst) []isa.Inst {
	base := ref.R[1]
	if ref.Op == ppc.LI {
		base = ref.R[0]
	}
	return append(dst, aimed(ppcInst(ppc.LIS, base), ref, ppc.RelAbsHa), ppcCompleted(ref, base, ppc.RelAbsLo))
}

// ppcLoadSlot puts a load from r30 in the place of the addis, since an epilogue
// may have restored r30 by the time of the other load.
func ppcLoadSlot(ref isa.Inst, r, base isa.Reg, reloc isa.Reloc) isa.Inst {
	load := aimed(ppcInst(ppc.LWZ, r, base), ref, reloc)
	if load.Flags = isa.Invariant; base == ppc.GOT {
		return part(ppcHigh, load)
	}
	return part(ppcLow, load)
}

func ppcNearSlot(dst []isa.Inst, ref isa.Inst) []isa.Inst {
	return append(dst, ppcLoadSlot(ref, ref.R[0], ppc.GOT, ppc.RelGOT))
}

func ppcFarSlot(dst []isa.Inst, ref isa.Inst) []isa.Inst {
	r := ref.R[0]
	return append(dst, aimed(ppcInst(ppc.ADDIS, r, ppc.GOT), ref, ppc.RelGOTHa), ppcLoadSlot(ref, r, r, ppc.RelGOTLo))
}

func ppcByStub(dst []isa.Inst, ref isa.Inst) []isa.Inst {
	return append(dst, part(ppcJump, aimed(ref, ref, ppc.RelPLTBranch24)))
}

// ppcInline loads a PLT slot, after the instruction high if that is not zero.
// The lazy resolver tells from r11 which slot that was.
func ppcInline(high isa.Op) builder {
	return func(dst []isa.Inst, ref isa.Inst) []isa.Inst {
		base := ppc.R11
		switch high {
		case ppc.ADDIS:
			dst = append(dst, aimed(ppcInst(high, base, ppc.GOT), ref, ppc.RelPLTHa))
		case ppc.LIS:
			dst = append(dst, aimed(ppcInst(high, base), ref, ppc.RelPLTHa))
		default:
			base = ppc.GOT
		}
		jump := ppc.BCTRL
		if ref.Op == ppc.B {
			jump = ppc.BCTR
		}
		return append(dst, ppcLoadSlot(ref, ppc.R11, base, ppc.RelPLTLo),
			part(ppcToCount, aimed(ppcInst(ppc.MTCTR, ppc.R11), ref, ppc.RelPLTSeq)),
			part(ppcJump, aimed(ppcInst(jump), ref, ppc.RelPLTCall)))
	}
}

// ppcRelative finds its target from the program counter, and changes the link register.
func ppcRelative(dst []isa.Inst, ref isa.Inst) []isa.Inst {
	r := ref.R[0]
	here := ppcInst(ppc.MFLR, r)
	high := part(1, aimed(ppcInst(ppc.ADDIS, r, r), ref, ppc.RelPrelHa))
	low := part(2, aimed(ppcInst(ppc.ADDI, r, r), ref, ppc.RelPrelLo))
	here.Flags, high.Flags, low.Flags = isa.Anchor, isa.Anchored, isa.Anchored
	return append(dst, ppcInst(ppc.GETPC), here, high, low)
}

func ppcSkip(dst []isa.Inst, ref isa.Inst) []isa.Inst {
	const overJump = 8
	skip := aimed(ref, isa.Inst{Imm: overJump}, 0)
	skip.Cond ^= 1
	return append(dst, skip, aimed(isa.Inst{Op: ppc.B}, ref, 0))
}

func ppcThreadOffset(dst []isa.Inst, ref isa.Inst) []isa.Inst {
	return append(dst, aimed(ppcInst(ppc.ADDIS, ref.R[0], ppc.TP), ref, ppc.RelTPHa), ppcCompleted(ref, ref.R[0], ppc.RelTPLo))
}

func ppcThreadSlot(dst []isa.Inst, ref isa.Inst) []isa.Inst {
	r := ref.R[0]
	return append(dst, ppcLoadSlot(ref, r, ppc.GOT, ppc.RelTPSlot), part(ppcLow, aimed(ppcInst(ppc.ADD, r, r, ppc.TP), ref, ppc.RelTLS)))
}

// ppcThreadIndex makes the argument of elffile.ThreadLocalHelper, and marks its call.
func ppcThreadIndex(dst []isa.Inst, ref isa.Inst) []isa.Inst {
	return append(dst, aimed(ppcInst(ppc.ADDI, ppc.R3, ppc.GOT), ref, ppc.RelTLSIndex), aimed(ppcInst(ppc.MARK), ref, ppc.RelTLSIndexCall))
}
