package h8300

// This file joins neighbouring instructions, once registers are known.

import (
	"math/bits"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
	h8 "github.com/cmodelgen/cmodel/isa/h8300"
	"github.com/cmodelgen/cmodel/models"
)

// Improve shortens allocated code.
func (b *Backend) Improve() {
	if !b.Optimize {
		return
	}
	b.findLive()
	b.heldAtEnd = workspace.Zeroed(b.heldAtEnd, len(b.Out.Blocks))
	for i := range b.Out.Blocks {
		insts, live := b.Out.Blocks[i].Insts, b.liveOut(i)
		b.liveAfter = workspace.Zeroed(b.liveAfter, len(insts))
		for k := len(insts) - 1; k >= 0; k-- {
			b.liveAfter[k] = live
			b.stepBack(&insts[k], &live)
		}
		if b.Out.Trail != nil {
			b.narrowFacts(i, live.regs)
		}
		b.heldAtEnd[i] = b.heldAtStart(i)
		b.Out.Blocks[i].Insts = b.improveBlock(insts, &b.heldAtEnd[i])
	}
}

// narrowFacts tells debug information that only the live parts of a register are sure to be computed.
func (b *Backend) narrowFacts(block int, atStart parts) {
	narrow := func(list int32, live parts) {
		b.Out.Trail.Narrow(list, b.F, func(r isa.Reg) uint8 {
			return [whole + 1]uint8{lowByte: 1, lowByte | highWord: 1, lowWord: 2, whole: 4}[live.of(r)]
		})
	}
	for k, in := range b.Out.Blocks[block].Insts {
		narrow(b.Out.Trail.Marks[in.Mark].Facts, b.liveAfter[k].regs)
	}
	if block != 0 {
		narrow(*b.Out.Trail.At(b.Out.Blocks[block].Label), atStart)
	}
}

// heldAtStart returns what all ways into a block agree on.
func (b *Backend) heldAtStart(block int) (hs holdings) {
	preds := b.Out.Flow[block].Preds
	if len(preds) == 0 || int(slices.Max(preds)) >= block || b.Out.ReturnsTwice {
		return hs
	}
	hs = b.heldAtEnd[preds[0]]
	for _, pred := range preds[1:] {
		for r, other := range &b.heldAtEnd[pred] {
			if hs[r] != other {
				hs[r] = holding{}
			}
		}
	}
	return hs
}

func (b *Backend) improveBlock(insts []isa.Inst, hs *holdings) []isa.Inst {
	done := b.kept[:0]
	for i := range insts {
		in, live := &insts[i], b.liveAfter[i]
		if i+1 < len(insts) && live.flags == 0 {
			b.addToConstant(in, &insts[i+1])
		}
		if in.Op != isa.Deleted && (live.flags == 0 || in.Op == h8.CMP) {
			mark := in.Mark
			b.reuse(hs, in)
			in.Mark = mark
			if set, ok := b.throughSpare(hs, in, live.regs); ok {
				set.Mark = b.Out.Trail.Beside(mark)
				done = append(done, set)
				b.follow(hs, &done[len(done)-1])
			}
		}
		if in.Op == isa.Deleted {
			continue
		}
		b.follow(hs, in)
		done = append(done, *in)
		var changed isa.Reg
		mark := in.Mark
		if done, changed = b.join(done, live, insts[i+1:]); changed != 0 {
			hs[changed] = holding{}
		}
		if last := &done[len(done)-1]; last.Mark == 0 && in.Flags&isa.Spill == 0 {
			last.Mark = b.Out.Trail.Beside(mark)
		}
	}
	if b.kept = done; len(done) > len(insts) {
		insts = b.Out.Room(len(done))
	}
	return append(insts[:0], done...)
}

// join looks at the last of done and those ahead of it. It returns a register
// that holds something else than it would have, if there is one.
func (b *Backend) join(done []isa.Inst, live liveState, rest []isa.Inst) ([]isa.Inst, isa.Reg) {
	switch in := &done[len(done)-1]; {
	case in.Op == h8.CMP:
		return done, compareByStepping(in, live, &rest[0])
	case len(done) < 2:
	case in.Op == h8.TEST:
		return b.dropTest(done, rest[0].Cond)
	case in.Op == h8.BTST && live.regs.of(in.R[0]) == 0:
		return b.testInMemory(done)
	case in.Op == h8.EXTU && in.Cond == h8.L && live.flags == 0:
		return clearAhead(done), 0
	case in.Op == addConstant && in.Cond == h8.L:
		return b.incrementAfter(done), 0
	case in.Op == h8.MOV && h8.ModeOf(in, 1).IsMemory():
		return done, stepToSecondWord(&done[len(done)-2], in, live.regs)
	case in.Op == h8.MOV && h8.ModeOf(in, 0).IsMemory():
		if in.Cond == h8.B && live.regs.of(in.R[1]) == 0 {
			if joined, r := b.changeInMemory(done); r != 0 {
				return joined, r
			}
		}
		return decrementBefore(done), 0
	}
	return done, 0
}

// compareByStepping compares a dead register with a small number by counting it down.
// Only Z will do: INC and DEC leave C alone, and GDB's simulator gets their V wrong.
func compareByStepping(in *isa.Inst, live liveState, reader *isa.Inst) isa.Reg {
	r, x := in.R[0], ir.SignExtend(in.Imm, widthOf(in.Cond))
	if h8.ModeOf(in, 1) != h8.Immediate || in.Target != 0 || in.Cond == h8.B || stepCount(x, 2) != 1 ||
		live.regs.of(r) != 0 || reader.Cond != h8.EQ && reader.Cond != h8.NE {
		return 0
	}
	op := h8.DEC
	if x < 0 {
		op, x = h8.INC, -x
	}
	*in = flagged(h8.New(op, in.Cond, h8.By(int(x)), h8.Reg(r)), isa.Glued)
	return r
}

// dropTest does without a TEST if the instruction ahead has set the flags alike.
func (b *Backend) dropTest(done []isa.Inst, cond uint8) ([]isa.Inst, isa.Reg) {
	test, before := &done[len(done)-1], &done[len(done)-2]
	tested := h8.Get(test, 0)
	same := before.Cond == test.Cond && h8.Get(before, 0) == tested
	// Arithmetic may set V, which a TEST clears.
	ignoresV := cond != h8.GT && cond != h8.LE
	switch before.Op {
	case isa.Copy:
		if test.Cond != h8.L || before.R[0] != tested.Reg && before.R[1] != tested.Reg {
			return done, 0
		}
		*before, same = h8.New(h8.MOV, h8.L, h8.Reg(before.R[1]), h8.Reg(before.R[0])), true
	case h8.MOV, h8.MERGE:
		same = same || before.Cond == test.Cond && h8.Get(before, 1) == tested
	case h8.AND, h8.OR, h8.XOR, h8.NOT, h8.EXTU, h8.EXTS, h8.SHLR, h8.SHAR:
	case h8.ADD, h8.SUB, h8.NEG, h8.SHLL:
		same = same && ignoresV
	case addConstant:
		if same = same && ignoresV; same {
			before.Imm2 = setsFlags
		}
	default:
		same = false
	}
	if !same {
		return done, 0
	}
	before.Flags |= isa.Glued
	return done[:len(done)-1], 0
}

// loadedByte returns the memory from which in loads the low byte of r, if a bit
// instruction can take that operand.
func (b *Backend) loadedByte(in *isa.Inst, r h8.Operand) (h8.Operand, bool) {
	memory := h8.Get(in, 1)
	if in.Op != h8.MOV || in.Cond != h8.B || r.Mode != h8.Direct || h8.Get(in, 0) != r || !memory.Mode.IsMemory() {
		return memory, false
	}
	test := h8.New(h8.BTST, h8.B, h8.By(0), memory)
	if memory.Target != 0 && memory.Reg == 0 {
		_, ok := b.Model.Cost(&b.Out.Func, models.Access, test)
		return memory, ok
	}
	return memory, memory.Mode == h8.Indirect || memory.Mode == h8.Abs8 || memory.Mode > h8.Abs8 && b.isH8S
}

func (b *Backend) testInMemory(done []isa.Inst) ([]isa.Inst, isa.Reg) {
	n := len(done)
	test, r := done[n-1], done[n-1].R[0]
	memory, ok := b.loadedByte(&done[n-2], h8.Get(&test, 0))
	if !ok {
		return done, 0
	}
	h8.Set(&test, 0, memory)
	return append(done[:n-2], flagged(test, done[n-2].Flags)), r
}

// changeInMemory joins a load, a change of one bit and a store. The CPU still
// reads the byte once and writes it once, so it may be volatile.
func (b *Backend) changeInMemory(done []isa.Inst) ([]isa.Inst, isa.Reg) {
	n := len(done)
	if n < 3 {
		return done, 0
	}
	change, data := &done[n-2], h8.Get(&done[n-1], 1)
	memory, ok := b.loadedByte(&done[n-3], data)
	if !ok || memory != h8.Get(&done[n-1], 0) || memory.Reg == data.Reg ||
		change.Cond != h8.B || h8.Get(change, 0) != data || h8.ModeOf(change, 1) != h8.Immediate {
		return done, 0
	}
	op, mask := h8.BSET, uint8(change.Imm)
	switch change.Op {
	case h8.AND:
		op, mask = h8.BCLR, ^mask
	case h8.XOR:
		op = h8.BNOT
	}
	if !h8.IsLogic(change.Op) || bits.OnesCount8(mask) != 1 {
		return done, 0
	}
	joined := flagged(h8.New(op, h8.B, h8.By(bits.TrailingZeros8(mask)), memory), done[n-1].Flags|done[n-3].Flags)
	return append(done[:n-3], joined), data.Reg
}

// clearAhead clears a register and moves a byte into it, in place of two extensions.
func clearAhead(done []isa.Inst) []isa.Inst {
	n, r := len(done), done[len(done)-1].R[0]
	if n < 3 || done[n-2].Op != h8.EXTU || done[n-2].Cond != h8.W || done[n-2].R[0] != r {
		return done
	}
	move := done[n-3]
	if move.Op == isa.Copy {
		move = h8.New(h8.MOV, h8.B, h8.Reg(move.R[1]), h8.Reg(move.R[0]))
	}
	if move.Op != h8.MOV || move.Cond != h8.B || h8.Get(&move, 0) != h8.Reg(r) || move.R[1] == r {
		return done
	}
	move.Op = h8.MERGE
	return append(done[:n-3], h8.New(h8.CLEAR, h8.L, h8.Reg(r)), move)
}

// incrementAfter lets a recent load step its own pointer.
func (b *Backend) incrementAfter(done []isa.Inst) []isa.Inst {
	const furthest = 8
	n := len(done) - 1
	r := done[n].R[0]
	for i := n - 1; i >= max(n-furthest, 0); i-- {
		in := &done[i]
		isLoad := (in.Op == h8.MOV || in.Op == h8.MERGE) && h8.Get(in, 1) == h8.At(r, 0)
		if isLoad && in.R[0] != r && done[n].Imm == 1<<in.Cond {
			h8.Set(in, 1, h8.Operand{Mode: h8.PostInc, Reg: r})
			return done[:n]
		}
		if in.Effects != 0 || slices.Contains(in.R[:], r) {
			break
		}
	}
	return done
}

func decrementBefore(done []isa.Inst) []isa.Inst {
	n := len(done)
	store, step := done[n-1], &done[n-2]
	r := step.R[0]
	if step.Op != addConstant || step.Cond != h8.L || step.Imm != -1<<store.Cond || h8.Get(&store, 0) != h8.At(r, 0) || store.R[1] == r {
		return done
	}
	h8.Set(&store, 0, h8.Operand{Mode: h8.PreDec, Reg: r})
	return append(done[:n-2], store)
}

// reuseComparisons drops a comparison that only the same one can lead to. The
// blocks have their final order.
func (b *Backend) reuseComparisons() {
	blocks := b.Out.Blocks
	labels := 0
	for i := range blocks {
		labels = max(labels, blocks[i].Label.Index()+1)
	}
	b.entries = workspace.Zeroed(b.entries, labels)
	enter := func(label isa.Target) {
		if label.Kind() == isa.LabelTarget && label.Index() < labels {
			b.entries[label.Index()]++
		}
	}
	for i := range blocks {
		for k := range blocks[i].Insts {
			enter(blocks[i].Insts[k].Target)
		}
	}
	for _, table := range b.Out.Tables {
		for _, label := range table.Labels {
			enter(label)
		}
	}
	var last isa.Inst
	for i := range blocks {
		block := &blocks[i]
		if b.entries[block.Label.Index()] > 0 || block.Symbol != 0 {
			last = isa.Inst{}
		}
		if len(block.Insts) > 0 && (last.Op == h8.CMP || last.Op == h8.TEST) && block.Insts[0].Equals(&last) {
			block.Insts = slices.Delete(block.Insts, 0, 1)
		}
		for _, in := range slices.Backward(block.Insts) {
			if in.Op != h8.BCC && in.Op != mach.Jump {
				last = in
				break
			}
		}
	}
}
