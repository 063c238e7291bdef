package mips

// What .set reorder does: it fills delay slots, and keeps apart the instructions
// that the early CPUs would not wait between.

import (
	"slices"
	"strings"

	"github.com/cmodelgen/cmodel/internal/syntax"
	"github.com/cmodelgen/cmodel/isa"
	"github.com/cmodelgen/cmodel/isa/internal/word"
)

// instruction is a form with its operands.
type instruction struct {
	*form
	word   uint32
	reloc  isa.Reloc
	target syntax.Value
	waits  bool
	// reads and writes have the general registers, and above them those of floating point.
	reads, writes uint64
	// fixed says that it cannot move, and unordered that .set noreorder held.
	fixed, unordered bool
}

type pipeline struct {
	// history has the last instructions, latest first. One without a form is none.
	history [3]instruction
	// owed says that reordering has just ended, so the next instruction may still need nops.
	owed bool
	// spare, if set, takes out a nop that only the second instruction of such a stretch can need.
	spare func()
	// issued counts the instructions of this statement, and inSlot says that it follows a branch.
	issued int
	inSlot bool
	used   uint64
}

const generalMask = 1<<32 - 1

func floatMask(name string, n uint8) uint64 {
	if strings.Contains(name, ".d") || strings.HasSuffix(name, "dc1") {
		return 3 << 32 << n
	}
	return 1 << 32 << n
}

func (in *instruction) touch(role isa.Role, mask uint64) {
	if role&isa.Use != 0 {
		in.reads |= mask
	}
	if role&isa.Def != 0 {
		in.writes |= mask
	}
}

func (in *instruction) opcode() uint32 { return in.word >> 26 }

// transfer returns what a coprocessor's instruction does, or -1 for any other.
func (in *instruction) transfer() int {
	if in.opcode()>>2 != 4 || in.Name == "di" || in.Name == "ei" || strings.HasSuffix(in.Name, "pgpr") {
		return -1
	}
	return int(in.word >> posS & 31)
}

func (in *instruction) leavesCoprocessor() bool { return in.transfer()>>2 == 0 }
func (in *instruction) entersCoprocessor() bool { return in.transfer()>>2 == 1 }

func (in *instruction) loadsCoprocessor() bool {
	return strings.HasPrefix(in.Name, "lwc") || strings.HasPrefix(in.Name, "ldc")
}

// usesCoprocessor reports whether in may depend on any register of one, those of floating point aside.
func (in *instruction) usesCoprocessor() bool {
	moves := in.leavesCoprocessor() || in.entersCoprocessor()
	switch {
	case in.opcode() == 0x11:
		return in.Name == "cfc1" || in.Name == "c1" || in.Name == "cop1"
	case moves:
		return !strings.HasPrefix(in.Name, "ctc")
	}
	stores := strings.HasPrefix(in.Name, "swc") || strings.HasPrefix(in.Name, "sdc")
	return stores && !strings.HasSuffix(in.Name, "1") || in.transfer() >= 16 && len(in.Args) > 0
}

func (in *instruction) setsCondition() bool {
	return in.Writes&Condition != 0 || (in.entersCoprocessor() || in.loadsCoprocessor()) && in.writes>>32 == 0
}

func (in *instruction) testsCondition() bool {
	return in.Reads&Condition != 0 || strings.HasPrefix(in.Name, "movf") || strings.HasPrefix(in.Name, "movt")
}

// overwrites reports whether next writes the half of a product that in has read.
func (in *instruction) overwrites(next *instruction) bool {
	if in.Name != "mfhi" && in.Name != "mflo" {
		return false
	}
	return next == nil || next.Writes&HiLo != 0 && (!strings.HasPrefix(next.Name, "mt") || next.Name[2:] == in.Name[2:])
}

// gap returns how many instructions must stand between two. The second is nil if it is not known.
func (p *parser) gap(in, next *instruction) int {
	reads := ^uint64(0)
	if next != nil {
		reads = next.reads
	}
	tests, slow := next == nil || next.testsCondition(), p.level < mips4 && !p.waitsForCoprocessors
	switch {
	case in.form == nil:
	case p.level < mips32 && in.overwrites(next):
		return 2
	case p.level == mips1 && !p.waitsForLoads && in.Traits&isa.Loads != 0 && in.opcode()>>3 == 4,
		slow && in.leavesCoprocessor():
		if next == nil || reads&in.writes&generalMask != 0 {
			return 1
		}
	case slow && in.entersCoprocessor(), p.level == mips1 && in.loadsCoprocessor():
		switch {
		case in.writes>>32 != 0:
			return min(int((reads&in.writes)>>32), 1)
		case tests && in.entersCoprocessor():
			return 2
		case tests || next.usesCoprocessor():
			return 1
		}
	case slow && in.setsCondition() && tests:
		return 1
	}
	return 0
}

// nopsFor returns how many nops must come between some instructions, latest first, and the next.
func (p *parser) nopsFor(history []instruction, next *instruction) (nops int) {
	for i := range min(len(history), 2) {
		nops = max(nops, p.gap(&history[i], next)-i)
	}
	return nops
}

func (p *parser) remember(in instruction) {
	copy(p.history[1:], p.history[:])
	p.history[0] = in
}

func (p *parser) nop() instruction { return instruction{form: &p.forms["nop"][0], fixed: true} }

func (p *parser) pad(nops int) {
	for range nops {
		p.host.Pad(p.bytes(0))
		p.remember(p.nop())
	}
}

// Settle implements [syntax.Parser].
func (p *parser) Settle() {
	if !p.noReorder || p.owed {
		p.pad(p.nopsFor(p.history[:], nil))
	}
	p.history, p.owed, p.spare = [3]instruction{}, false, nil
}

// setReorder starts or ends a stretch in which the text is taken as it stands.
func (p *parser) setReorder(reorders bool) {
	if p.noReorder == reorders {
		p.owed = !reorders
		p.history[0].fixed = true
	}
	if reorders && p.spare != nil {
		p.spare()
		p.spare = nil
	}
	p.noReorder = !reorders
}

func (p *parser) startStatement() {
	last := &p.history[0]
	p.issued, p.inSlot = 0, p.noReorder && last.form != nil && last.Traits&isa.Delayed != 0
}

func (p *parser) endStatement() {
	switch {
	case p.issued <= 1:
	case p.inSlot:
		p.host.Warn("this makes several instructions, and only the first is in the delay slot")
	case p.noMacro:
		p.host.Warn("this makes several instructions, in spite of .set nomacro")
	}
}

func (p *parser) issue(in *instruction, o []written) {
	if p.softFloat && (in.opcode() == 0x11 || (in.reads|in.writes)>>32 != 0) {
		syntax.Fail("%s needs hardware floating point: use .set hardfloat", in.Name)
	}
	if in.Traits&isa.Calls != 0 && in.writes == 0 && len(in.Args) < 3 && (len(in.Args) == 1 || in.Args[0] != &rd) {
		in.writes = 1 << 31
	}
	if in.Traits&isa.Calls != 0 &&
		(in.reads&in.writes != 0 || in.opcode() == 0 && in.word>>posD&31 == in.word>>posS&31) {
		syntax.Fail("%s cannot read the register that it links in", in.Name)
	}
	spare := p.spare
	switch p.spare = nil; {
	case p.owed:
		nops := p.nopsFor(p.history[:], in)
		if p.pad(nops); nops == 0 && p.gap(&p.history[0], nil) > 1 {
			p.spare = p.host.Reserve(word.Size)
		}
	case spare != nil:
		if p.gap(&p.history[1], in) < 2 {
			spare()
		}
	case !p.noReorder && p.alwaysPads:
		p.pad(p.nopsFor(p.history[:], nil))
	case !p.noReorder:
		p.pad(p.nopsFor(p.history[:], in))
	}
	p.issued, p.owed, p.used = p.issued+1, false, p.used|in.reads|in.writes
	in.fixed, in.unordered = p.noReorder, p.noReorder
	fills := !p.noReorder && in.Traits&isa.Delayed != 0
	swaps := fills && !p.keepsOrder && p.maySwap(in)
	p.emit(in, o)
	switch slot := p.history[0]; {
	case swaps:
		p.host.Swap(word.Size)
		slot.fixed, p.history[0] = true, *in
		p.remember(slot)
	case fills:
		p.remember(*in)
		p.host.Emit(p.bytes(0))
		p.remember(p.nop())
	default:
		p.remember(*in)
	}
	if branch := &p.history[1]; branch.form != nil && branch.isUnconditional() {
		p.history = [3]instruction{}
	}
}

func (in *instruction) isUnconditional() bool {
	return in.Traits&isa.Delayed != 0 &&
		(in.Traits&isa.Leaves != 0 || in.Traits&isa.Calls != 0 && !strings.Contains(in.Name, "zal"))
}

func (in *instruction) isLikely() bool {
	return strings.HasSuffix(in.Name, "l") && !strings.HasSuffix(in.Name, "al")
}

// maySwap reports whether the last instruction can go in the slot of a branch.
func (p *parser) maySwap(branch *instruction) bool {
	last := &p.history[0]
	switch {
	case last.form == nil, last.fixed, p.history[1].unordered, p.noMove, p.host.Labelled(), branch.isLikely():
	case strings.HasSuffix(branch.Name, ".hb"), last.Traits&isa.Ordered != 0 && !last.mayMove():
	case branch.reads&last.writes != 0, branch.writes&(last.reads|last.writes) != 0:
	case branch.testsCondition() && last.setsCondition():
	default:
		return p.nopsFor(p.history[1:], branch) == 0 && p.nopsFor([]instruction{*last, *branch}, nil) == 0
	}
	return false
}

// mayMove reports whether an instruction that the compiler keeps in place may still go in a slot.
func (in *instruction) mayMove() bool {
	return slices.Contains([]string{"add", "sub", "addi", "ll", "sc", "rfe"}, in.Name)
}
