package models

import (
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/mips"
)

// The numbers of the ladders.
const (
	mipsAddress = iota + 1
	mipsAccess
	mipsHalves
	mipsPlainAddress
	mipsPlainAccess
	mipsPlainHalves
	mipsCall
	mipsMovingAddress
	mipsMovingCall
	mipsBranch
	mipsMovingBranch
	mipsMovingSmallAddress
	mipsMovingSmallAccess

	// mipsInMovingWindow leads from a ladder to the position-independent one that has the $gp rung.
	mipsInMovingWindow = mipsMovingSmallAddress - mipsAddress
	// mipsOutsideWindow leads from a ladder to the one that lacks the $gp rung.
	mipsOutsideWindow = mipsPlainAddress - mipsAddress
)

// The parts of a site. One that may stand in a delay slot is a single
// instruction in every form that has it.
const (
	mipsUpper = iota
	mipsMiddle
	mipsLast
	mipsSecondHalf
)

func mipsLadders(cpu *isa.CPU) []*Ladder {
	address := mipsInst(mips.ADDIU, mips.V0, mips.Zero)
	access, double := mipsInst(mips.LW, mips.V0, mips.Zero), mipsInst(mips.LDC1, mips.F0, mips.Zero)
	inWindow := func(build builder) Form {
		return Form{Name: "gp", Via: Window, build: build, Flag: "-mcmodel=small"}
	}
	anywhere := func(build builder) Form {
		return Form{Name: "lui", Via: Absolute, build: build, Flag: "-G auto or a smaller -G"}
	}
	near, far := inWindow(mipsFromGP), anywhere(mipsFromUpper)
	nearHalves, farHalves := inWindow(mipsInHalves(cpu, mipsFromGP)), anywhere(mipsInHalves(cpu, mipsFromUpper))
	jump := Form{Name: "jal", Via: Absolute, build: alone(mipsLast), Flag: "-mcmodel=medium"}
	branch := Form{Name: "direct", build: alone(0)}
	movingSmall := []Form{
		{Name: "gp", Via: Window, build: mipsFromGP},
		{Name: "lui", Via: Absolute, build: mipsFromUpper},
		{Name: "pc-hi-lo", build: mipsFromUpperDistance},
		{Name: "pc32", build: mipsFromWholeDistance, Flag: "-fPIC"},
	}
	return []*Ladder{
		mipsAddress:      {Name: "address", Example: address, Forms: []Form{near, far}},
		mipsAccess:       {Name: "load or store", Example: access, Forms: []Form{near, far}},
		mipsHalves:       {Name: "load or store of a double", Example: double, Forms: []Form{nearHalves, farHalves}},
		mipsPlainAddress: {Name: "address without $gp", Example: address, Forms: []Form{far}},
		mipsPlainAccess:  {Name: "load or store without $gp", Example: access, Forms: []Form{far}},
		mipsPlainHalves:  {Name: "load or store of a double without $gp", Example: double, Forms: []Form{farHalves}},
		mipsCall: {Name: "call", Example: isa.Inst{Op: mips.JAL}, Forms: []Form{
			jump, {Name: "long", Via: Absolute, build: mipsCallThrough(mipsFromUpper), Flag: "-mcmodel=large"},
		}},
		mipsMovingAddress: {Name: "position-independent address", Example: address, Forms: []Form{
			{Name: "lui", Via: Absolute, build: mipsAsOnePart(mipsFromUpper)},
			{Name: "pc-hi-lo", build: mipsFromHere},
			{Name: "pc32", build: mipsFromWord, Flag: "-fPIC"},
		}},
		mipsMovingCall: {Name: "position-independent call", Example: isa.Inst{Op: mips.JAL}, Forms: []Form{
			{Name: "bal", build: mipsBranchTo},
			{Name: "lui", Via: Absolute, build: mipsCallThrough(mipsAsOnePart(mipsFromUpper))},
			{Name: "pc-hi-lo", build: mipsCallThrough(mipsKeepingReturn(mipsFromHere))},
			{Name: "pc32", build: mipsCallThrough(mipsKeepingReturn(mipsFromWord)), Flag: "-fPIC"},
		}},
		mipsBranch: {Name: "branch", Example: isa.Inst{Op: mips.B}, Forms: []Form{
			branch, {Name: "j", Via: Absolute, build: mipsSkip(mipsJump)},
		}},
		mipsMovingBranch: {Name: "position-independent branch", Example: isa.Inst{Op: mips.B}, Forms: []Form{
			branch, {Name: "pc32", build: mipsSkip(mipsMovingJump)},
		}},
		mipsMovingSmallAddress: {Name: "position-independent address, -G auto", Example: address, Forms: movingSmall},
		mipsMovingSmallAccess:  {Name: "position-independent access, -G auto", Example: access, Forms: movingSmall},
	}
}

func mipsInst(op isa.Op, regs ...isa.Reg) isa.Inst {
	in := isa.Inst{Op: op}
	copy(in.R[:], regs)
	return in
}

// mipsBase returns the register that holds the upper part of an address: where
// it can, the one that the reference writes, so that references need not wait
// for each other.
func mipsBase(ref isa.Inst) isa.Reg {
	r := ref.R[0]
	if ref.Op == mips.LI || (ref.Op == mips.ADDIU || mips.IsPlainLoad(ref.Op)) && r != ref.R[1] {
		return r
	}
	return mips.AT
}

// mipsFinish appends the reference itself, measured from base. Its own base, if
// that is not $zero, is an index.
func mipsFinish(dst []isa.Inst, ref isa.Inst, base isa.Reg, reloc isa.Reloc) []isa.Inst {
	if ref.Op == mips.LI { // An addition to $zero decodes as this.
		ref.Op, ref.R[1] = mips.ADDIU, mips.Zero
	}
	if index := ref.R[1]; index != mips.Zero {
		dst, base = append(dst, part(mipsMiddle, mipsInst(mips.ADDU, mipsBase(ref), base, index))), mipsBase(ref)
	}
	ref.R[1], ref.Reloc = base, reloc
	return append(dst, part(mipsLast, ref))
}

func mipsFromGP(dst []isa.Inst, ref isa.Inst) []isa.Inst {
	return mipsFinish(dst, ref, mips.GP, mips.RelSmallData)
}

func mipsFromUpper(dst []isa.Inst, ref isa.Inst) []isa.Inst {
	base := mipsBase(ref)
	return mipsFinish(append(dst, part(mipsUpper, aimed(mipsInst(mips.LUI, base), ref, mips.RelHi))), ref, base, mips.RelLo)
}

func mipsInHalves(cpu *isa.CPU, whole builder) builder {
	return func(dst []isa.Inst, ref isa.Inst) []isa.Inst {
		dst = whole(dst, ref)
		first, second := mips.Halves(cpu, dst[len(dst)-1])
		return append(dst[:len(dst)-1], first, part(mipsSecondHalf, second))
	}
}

func mipsAsOnePart(build builder) builder {
	return func(dst []isa.Inst, ref isa.Inst) []isa.Inst {
		start := len(dst)
		dst = build(dst, ref)
		for i := start; i < len(dst); i++ {
			dst[i].Member = mipsUpper
		}
		return dst
	}
}

// mipsFromWord calls over a word that holds the distance from itself to the target.
func mipsFromWord(dst []isa.Inst, ref isa.Inst) []isa.Inst {
	const overWord = 8
	r, nop := ref.R[0], isa.Inst{Op: mips.NOP}
	return append(dst,
		isa.Inst{Op: mips.BAL, Imm: overWord}, nop, aimed(isa.Inst{Op: mips.WORD}, ref, mips.RelPrel32),
		mipsInst(mips.LW, r, mips.RA), nop, mipsInst(mips.ADDU, r, r, mips.RA))
}

// mipsFromHere is for the linker alone: others get its relocations wrong on MIPS I.
func mipsFromHere(dst []isa.Inst, ref isa.Inst) []isa.Inst {
	const toReturn = 4
	r := ref.R[0]
	upper := aimed(mipsInst(mips.LUI, r), ref, mips.RelPrelHi)
	upper.Imm -= toReturn
	return append(dst,
		isa.Inst{Op: mips.BAL, Imm: toReturn}, upper, aimed(mipsInst(mips.ADDIU, r, r), ref, mips.RelPrelLo),
		mipsInst(mips.ADDU, r, r, mips.RA))
}

// mipsFromWholeDistance ends in the reference itself, as the form from $gp does, so
// that either can fill a delay slot.
func mipsFromWholeDistance(dst []isa.Inst, ref isa.Inst) []isa.Inst {
	base := mipsBase(ref)
	dst = mipsFromWord(dst, aimed(mipsInst(mips.ADDIU, base), ref, 0))
	return mipsFinish(dst, aimed(ref, isa.Inst{}, 0), base, 0)
}

// mipsFromUpperDistance is [mipsFromHere] with the lower half left to the reference itself.
func mipsFromUpperDistance(dst []isa.Inst, ref isa.Inst) []isa.Inst {
	base := mipsBase(ref)
	dst = mipsFromHere(dst, aimed(mipsInst(mips.ADDIU, base), ref, 0))
	sum := dst[len(dst)-1]
	sum.Flags = isa.Anchor // It now stands where $ra points.
	dst = mipsFinish(append(dst[:len(dst)-2], sum), ref, base, mips.RelPrelLo)
	dst[len(dst)-1].Flags |= isa.Anchored
	return dst
}

// mipsKeepingReturn saves $ra round a form of address, if it is for a tail call.
func mipsKeepingReturn(address builder) builder {
	return func(dst []isa.Inst, ref isa.Inst) []isa.Inst {
		if ref.Cond == 0 {
			return address(dst, ref)
		}
		return append(address(append(dst, mipsInst(mips.MOVE, mips.AT, mips.RA)), ref), mipsInst(mips.MOVE, mips.RA, mips.AT))
	}
}

// mipsCallThrough makes a call or a jump from a form of address, whose
// reference has a Cond if it is for a jump.
func mipsCallThrough(address builder) builder {
	return func(dst []isa.Inst, ref isa.Inst) []isa.Inst {
		load, jump := aimed(mipsInst(mips.ADDIU, mips.T9, mips.Zero), ref, 0), mipsInst(mips.JALR, mips.T9)
		if ref.Op == mips.J {
			load.Cond, jump.Op = 1, mips.JR
		}
		dst = address(dst, load)
		if last := &dst[len(dst)-1]; last.Member == mipsLast {
			last.Member = mipsMiddle
		}
		return append(dst, part(mipsLast, jump))
	}
}

func mipsBranchTo(dst []isa.Inst, ref isa.Inst) []isa.Inst {
	ref.Op -= mips.J - mips.B
	return append(dst, part(mipsLast, ref))
}

// mipsSkip hops, on the opposite condition, over a jump and into its delay slot.
func mipsSkip(jump builder) builder {
	return func(dst []isa.Inst, ref isa.Inst) []isa.Inst {
		if ref.Op == mips.B {
			return jump(dst, ref)
		}
		start := len(dst)
		dst = jump(append(dst, isa.Inst{Op: mips.Opposite(ref.Op), R: ref.R}, isa.Inst{Op: mips.NOP}), ref)
		dst[start].Imm = 4 * int64(len(dst)-start-1)
		return dst
	}
}

func mipsJump(dst []isa.Inst, ref isa.Inst) []isa.Inst {
	return append(dst, aimed(isa.Inst{Op: mips.J}, ref, 0))
}

// mipsMovingJump has no register to keep $ra in, so it borrows the stack.
func mipsMovingJump(dst []isa.Inst, ref isa.Inst) []isa.Inst {
	push, pop := mipsInst(mips.ADDIU, mips.SP, mips.SP), mipsInst(mips.ADDIU, mips.SP, mips.SP)
	push.Imm, pop.Imm = -8, 8
	dst = mipsFromWord(append(dst, push, mipsInst(mips.SW, mips.RA, mips.SP)), aimed(mipsInst(mips.ADDIU, mips.AT), ref, 0))
	return append(dst, mipsInst(mips.LW, mips.RA, mips.SP), pop, mipsInst(mips.JR, mips.AT))
}
