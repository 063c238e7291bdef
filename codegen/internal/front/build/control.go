package build

// This file builds blocks and their terminators. Until Finish, an edge holds
// the Local of its target in place of a BlockID, so that blocks are numbered in
// the order of the source.

import (
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

type controlState struct {
	// named says that the entry block has its label.
	named bool
	// weighed says that some edges have weights.
	weighed bool
	// current is the label of the block in hand.
	current Local
	idle    []idleInvoke
	labels  []takenLabel
	cases   []ir.Case
	// marks has, for each block, the stamp of the last search that met it.
	marks []uint32
	stamp uint32
}

type takenLabel struct {
	block  Local
	symbol isa.Target
}

func (c *controlState) reset() {
	c.named, c.weighed, c.labels, c.idle = false, false, c.labels[:0], c.idle[:0]
}

// Case is one arm of a switch.
type Case struct {
	Value Value
	To    Local
}

// InBlock reports whether a block has begun and lacks its terminator.
func (b *Builder) InBlock() bool { return b.open && b.control.named }

// Block begins the block l, which is named at pos.
func (b *Builder) Block(l Local, pos ir.Pos) {
	slot := &b.locals[l]
	switch {
	case b.InBlock():
		FailAt(pos, "the block before this one has no terminator")
	case slot.defined:
		FailAt(pos, "%s is defined twice", b.spell(l))
	case slot.value.Type != nil:
		FailAt(slot.pos, "%s is a block, not a value", b.spell(l))
	case b.control.named:
		b.block = b.f.NewBlock()
	}
	b.open, b.control.named, b.control.current = true, true, l
	slot.block, slot.defined, slot.isBlock = b.block, true, true
}

// TakeAddress defines a symbol from [Module.NewLabel] at the block l.
func (b *Builder) TakeAddress(l Local, symbol isa.Target) {
	b.control.labels = append(b.control.labels, takenLabel{l, symbol})
}

func (b *Builder) terminate(in ir.Inst, targets ...Local) Value {
	b.emit(in)
	block := &b.f.Blocks[b.block]
	for _, target := range targets {
		block.Succs = append(block.Succs, ir.BlockID(target))
	}
	b.open = false
	return b.void()
}

// Jump ends the block with a jump.
func (b *Builder) Jump(to Local) Value { return b.terminate(ir.Inst{Op: ir.Jump}, to) }

// Branch ends the block with a choice of two.
func (b *Builder) Branch(condition Value, then, otherwise Local) Value {
	RequireType(condition, b.m.I1, "the condition")
	if then == otherwise {
		return b.Jump(then)
	}
	return b.terminate(ir.Inst{Op: ir.Branch, A: condition.id}, then, otherwise)
}

// Weigh says how often each edge of the last terminator is taken, in the order of the source.
func (b *Builder) Weigh(weights []uint64) {
	// __builtin_expect gives 2000 to 1.
	const rarity = 1000
	succs := b.f.Blocks[b.block].Succs
	if b.open || len(weights) != len(succs) || len(succs) < 2 {
		return
	}
	usual := slices.Max(weights)
	for i, weight := range weights {
		target := &b.locals[succs[i]]
		target.rare, target.usual = target.rare || weight < usual/rarity, target.usual || weight >= usual/rarity
		b.control.weighed = true
	}
}

// Switch ends the block with a choice by the value of x.
func (b *Builder) Switch(x Value, otherwise Local, cases []Case) Value {
	if x.Type.Kind != Int {
		Fail("switch cannot take the type %v", x.Type)
	}
	if len(cases) == 0 {
		return b.Jump(otherwise)
	}
	c, block := &b.control, &b.f.Blocks[b.block]
	c.cases, block.Succs = c.cases[:0], append(block.Succs, ir.BlockID(otherwise))
	for _, arm := range cases {
		RequireType(arm.Value, x.Type, "a case")
		if op := b.f.Insts[arm.Value.id].Op; op != ir.Const && op != ir.WideConst {
			Fail("a case must be a number")
		}
		c.cases = append(c.cases, ir.Case{Value: arm.Value.id, To: ir.BlockID(arm.To)})
		block.Succs = append(block.Succs, ir.BlockID(arm.To))
	}
	b.checkDistinct(c.cases)
	return b.terminate(b.f.WithCases(ir.Inst{Op: ir.Switch, C: x.id}, c.cases...))
}

func (b *Builder) checkDistinct(cases []ir.Case) {
	// Equal constants are one value, unless they are wide.
	order := func(x, y ir.Value) int { return int(x) - int(y) }
	if b.typeOf(cases[0].Value).Bits() > 64 {
		order = func(x, y ir.Value) int { return b.bits(x).Cmp(b.bits(y)) }
	}
	b.values = b.values[:0]
	for _, arm := range cases {
		b.values = append(b.values, arm.Value)
	}
	slices.SortFunc(b.values, order)
	for i, v := range b.values[1:] {
		if order(b.values[i], v) == 0 {
			Fail("the switch has two cases for %v", b.bits(v))
		}
	}
}

// IndirectJump ends the block with a jump to address, which is that of one of targets.
func (b *Builder) IndirectJump(address Value, targets []Local) Value {
	RequireType(address, b.m.Ptr, "the address")
	if len(targets) == 0 {
		return b.Unreachable()
	}
	return b.terminate(ir.Inst{Op: ir.IndirectJump, A: address.id}, targets...)
}

// Unreachable ends a block whose end is never reached.
func (b *Builder) Unreachable() Value { return b.terminate(ir.Inst{Op: ir.Unreachable}) }

// Return ends the block by returning x, whose type may be void.
func (b *Builder) Return(x Value) Value {
	if result := b.fn.Type.Elem; x.Type != result {
		Fail("the function returns %v, not %v", result, x.Type)
	}
	b.values = b.values[:0]
	if b.m.isOddMain(b.fn) {
		b.values = append(b.values, b.exitStatus(x))
	} else if x.Type.Kind != Void {
		b.values = b.appendParts(b.values, x)
	}
	return b.terminate(b.f.WithArgs(ir.Inst{Op: ir.Return}, b.values...))
}

// blockOf returns the block that l, mentioned at pos, names.
func (b *Builder) blockOf(l Local, pos ir.Pos) ir.BlockID {
	switch slot := &b.locals[l]; {
	case !slot.defined:
		FailAt(slot.pos, "the block %s is not defined in this function", b.spell(l))
	case !slot.isBlock:
		FailAt(pos, "%s is a value, not a block", b.spell(l))
	}
	return b.locals[l].block
}

// resolveEdges gives each edge its block, and merges those that are the same.
func (b *Builder) resolveEdges() {
	f, c := b.f, &b.control
	c.marks, c.stamp = workspace.Zeroed(c.marks, len(f.Blocks)), 0
	for _, label := range c.labels {
		f.Blocks[b.blockOf(label.block, b.locals[label.block].pos)].Symbol = label.symbol
	}
	for id := range f.Blocks {
		block, last := &f.Blocks[id], &f.Insts[f.Terminator(ir.BlockID(id))]
		c.stamp++
		kept := block.Succs[:0]
		for _, target := range block.Succs {
			succ := b.blockOf(Local(target), last.Pos)
			if last.Op == ir.IndirectJump && f.Blocks[succ].Symbol == 0 {
				// Simple compilers list every block. One that has no address cannot be meant.
				continue
			}
			if succ == 0 {
				FailAt(last.Pos, "nothing may branch to the entry block")
			}
			b.checkEdge(Local(target), last.Op == ir.Try, last.Pos)
			if c.marks[succ] != c.stamp {
				c.marks[succ], kept = c.stamp, append(kept, succ)
			}
		}
		if block.Succs = kept; len(kept) == 0 && last.Op == ir.IndirectJump {
			*last = ir.Inst{Op: ir.Unreachable, Pos: last.Pos}
		}
		if last.Op == ir.Try {
			block.Succs = slices.Insert(kept, 0, ir.BlockID(id+1))
		}
		if last.Op == ir.Switch {
			cases := f.Cases(last)
			for i := range cases {
				cases[i].To = b.locals[cases[i].To].block
			}
		}
	}
	for _, invoke := range c.idle {
		b.blockOf(invoke.pad, invoke.pos)
		b.checkEdge(invoke.pad, true, invoke.pos)
	}
}
