package m68k

// This file joins neighbouring instructions.

import (
	"github.com/cmodelgen/cmodel/isa"
	mc "github.com/cmodelgen/cmodel/isa/m68k"
)

func (b *Backend) combine(liveOut isa.RegSet) {
	b.markLive(liveOut)
	out := b.code[:0]
	for i, in := range b.code {
		dead, mark := b.spare&^b.liveAfter[i], in.Mark
		for len(out) > 0 && isReal(&in) && b.join(&out[len(out)-1], &in, dead) {
			out = out[:len(out)-1]
		}
		if in.Mark = mark; isIdle(&in, dead) {
			continue
		}
		if out = append(out, in); !b.updateInPlace(&out, dead) {
			b.foldStep(&out)
		}
	}
	b.code = out
}

// isIdle reports whether in is a move that changes nothing that is read again.
func isIdle(in *isa.Inst, dead isa.RegSet) bool {
	if in.Op != mc.MOVE || in.Flags&(isa.Glued|isa.Volatile) != 0 {
		return false
	}
	from, to := mc.Operands(in)
	return to.Mode == mc.Direct && (from == to || dead.Has(to.Reg) && (from.Mode <= mc.Based || from.Mode == mc.AbsL))
}

// join tries to make in do the work of last too. The registers in dead are not read again.
func (b *Backend) join(last, in *isa.Inst, dead isa.RegSet) bool {
	if last.Op != mc.MOVE && last.Op != mc.LEA || last.Flags&isa.Glued != 0 {
		return false
	}
	from, via := mc.Operands(last)
	first, second := mc.Operands(in)
	if via.Mode != mc.Direct {
		// A value that was just spilled is still in its register.
		if last.Flags&in.Flags&isa.Spill != 0 && in.Op == mc.MOVE && first == via &&
			from.Mode == mc.Direct && last.Cond == mc.L && in.Cond == mc.L {
			mc.SetOperands(in, from, second)
		}
		return false
	}
	if via.Reg == mc.SP {
		return false
	}
	isWhole := last.Op == mc.LEA || last.Cond == mc.L
	if second == via && isWhole && (in.Op == mc.ADD || in.Op == mc.SUB) && in.Cond == mc.L && in.Flags&isa.Glued == 0 {
		return b.joinSum(last, in)
	}
	if !dead.Has(via.Reg) && !(in.Op == mc.MOVE && second == via) {
		return false
	}
	var joined isa.Inst
	switch isSource := first == via && !mentions(second, via.Reg); {
	case last.Op == mc.LEA && isSource && in.Op == mc.MOVE && in.Cond == mc.L && second == pushed:
		joined = mc.New(mc.PEA, 0, from)
	case last.Op == mc.LEA && isSource && in.Op == mc.MOVE && in.Cond == mc.L && isAddress(second):
		*in = mc.New(mc.LEA, 0, from, second)
		return true
	case last.Op == mc.LEA, !isSized(in), last.Flags&isa.Volatile != 0 && (in.Cond != last.Cond || in.Op != mc.MOVE):
		return false
	case isSource && second.Mode != mc.None:
		source, ok := partOf(from, last.Cond, in.Cond)
		if !ok || !canPair(source, second) || stepsWith(source, second) {
			return false
		}
		joined = mc.New(in.Op, in.Cond, source, second)
	case in.Op == mc.CMP && second == via && isNumber(first) && in.Cond == last.Cond &&
		(from.Mode.IsMemory() || from.Mode == mc.Direct && in.Cond == mc.L):
		joined = mc.New(in.Op, in.Cond, first, from)
	default:
		return false
	}
	if !b.exists(&joined) {
		return false
	}
	*in = flagged(joined, in.Flags&^isa.Spill|last.Flags&isa.Volatile)
	return true
}

// partOf returns the operand for the lowest bytes of one of a greater size.
func partOf(o mc.Operand, size, part uint8) (mc.Operand, bool) {
	switch {
	case part >= size:
		return o, part == size
	case isNumber(o):
		return mc.Imm(truncate(o.Value, part)), true
	case o.Mode == mc.Based:
		o.Value += bytesOf(size) - bytesOf(part)
	}
	return o, o.Mode == mc.Direct || o.Mode == mc.Based
}

// stepsWith reports whether one operand changes a register that the other names.
// A push reads its source first.
func stepsWith(first, second mc.Operand) bool {
	steps := func(o mc.Operand) bool { return o.Mode == mc.PostInc || o.Mode == mc.PreDec }
	return steps(first) && mentions(second, first.Reg) || steps(second) && first == mc.Reg(second.Reg)
}

// joinSum makes a LEA of a copy of an address register and a constant that is added to it.
func (b *Backend) joinSum(last, in *isa.Inst) bool {
	from, to := mc.Operands(last)
	step, _ := mc.Operands(in)
	if in.Op == mc.SUB {
		step.Value = -step.Value
	}
	if last.Op == mc.MOVE && isAddress(from) {
		from = mc.At(from.Reg, 0)
	} else if last.Op == mc.MOVE || from.Mode != mc.Based {
		return false
	}
	if from.Value += step.Value; !isNumber(step) || !fitsWord(step.Value) || !fitsWord(from.Value) {
		return false
	}
	*in = mc.New(mc.LEA, 0, from, to)
	return true
}

// updateInPlace tries to join the last three instructions: a load, an operation and a store.
func (b *Backend) updateInPlace(code *[]isa.Inst, dead isa.RegSet) bool {
	n := len(*code)
	if n < 3 {
		return false
	}
	load, in, store := &(*code)[n-3], &(*code)[n-2], &(*code)[n-1]
	if load.Op != mc.MOVE || store.Op != mc.MOVE || !updatesMemory(in.Op) ||
		(load.Flags|in.Flags|store.Flags)&(isa.Volatile|isa.Glued) != 0 || load.Cond != store.Cond || in.Cond > load.Cond {
		return false
	}
	place, via := mc.Operands(load)
	other, changed := mc.Operands(in)
	stored, to := mc.Operands(store)
	if place != to || place.Mode != mc.Based || via.Mode != mc.Direct || !dead.Has(via.Reg) || changed != via || stored != via ||
		mentions(place, via.Reg) || mentions(other, via.Reg) {
		return false
	}
	place, _ = partOf(place, load.Cond, in.Cond)
	joined := mc.New(in.Op, in.Cond, other, place)
	if !b.exists(&joined) {
		return false
	}
	joined.Mark = store.Mark
	*load, *code = joined, (*code)[:n-2]
	return true
}

// maxStepDistance bounds the search for the accesses that a step of their pointer can join.
const maxStepDistance = 24

// foldStep lets accesses to neighbouring memory step their pointer themselves,
// if the last instruction adds their sizes to it. It also lets an access take
// over the step back that comes ahead of it.
func (b *Backend) foldStep(code *[]isa.Inst) {
	insts := *code
	n := len(insts) - 1
	if r, step := stepOf(&insts[n]); r != 0 {
		if b.stepAccesses(insts[max(n-maxStepDistance, 0):n], r, step) {
			*code = insts[:n]
		}
	} else if n > 0 {
		if r, step := stepOf(&insts[n-1]); step < 0 && stepAccess(&insts[n], r, 0, mc.PreDec, false) == -step {
			stepAccess(&insts[n], r, 0, mc.PreDec, true)
			*code = append(insts[:n-1], insts[n])
		}
	}
}

// stepOf returns the address register to which in adds a constant, if it does.
func stepOf(in *isa.Inst) (isa.Reg, int32) {
	if in.Op != mc.ADD && in.Op != mc.LEA || !addressRegs.Has(in.R[2]) {
		return 0, 0
	}
	first, second := mc.Operands(in)
	if second.Mode == mc.Direct && (in.Op == mc.ADD && isNumber(first) && in.Cond == mc.L ||
		in.Op == mc.LEA && first == mc.At(second.Reg, first.Value)) {
		return second.Reg, first.Value
	}
	return 0, 0
}

// stepAccesses works backwards, while the pointer is still step bytes short.
func (b *Backend) stepAccesses(insts []isa.Inst, r isa.Reg, step int32) bool {
	for i := len(insts) - 1; i >= 0 && step != 0; i-- {
		in := &insts[i]
		if uses, defs, _ := b.Out.Touches(in); !(uses | defs).Has(r) {
			continue
		}
		if !isSized(in) {
			return false
		}
		mode, offset, rest := mc.PostInc, step-bytesOf(in.Cond), step-bytesOf(in.Cond)
		if step < 0 {
			mode, offset, rest = mc.PreDec, step, step+bytesOf(in.Cond)
		}
		if rest*step < 0 || stepAccess(in, r, offset, mode, false) == 0 || !b.stepAccesses(insts[:i], r, rest) {
			return false
		}
		stepAccess(in, r, offset, mode, true)
		return true
	}
	return step == 0
}

// stepAccess returns the size of in's access at r + offset, or zero unless that
// is its only use of r. With change, it gives the access the mode.
func stepAccess(in *isa.Inst, r isa.Reg, offset int32, mode mc.Mode, change bool) int32 {
	if !isSized(in) {
		return 0
	}
	first, second := mc.Operands(in)
	switch place := mc.At(r, offset); {
	case first == place && !mentions(second, r) && in.Target == 0:
		first = mc.Operand{Mode: mode, Reg: r}
	case second == place && !mentions(first, r):
		second = mc.Operand{Mode: mode, Reg: r}
	default:
		return 0
	}
	if change {
		mc.SetOperands(in, first, second)
	}
	return bytesOf(in.Cond)
}

// updatesMemory reports whether op can combine a register or a constant into memory.
func updatesMemory(op isa.Op) bool {
	return op == mc.ADD || op == mc.SUB || op == mc.AND || op == mc.OR || op == mc.EOR
}
