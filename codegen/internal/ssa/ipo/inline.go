package ipo

// This file replaces calls with the bodies of their callees.

import (
	"cmp"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/opt"
	"github.com/cmodelgen/cmodel/isa"
)

// Sizes count instructions, roughly as a CPU will.
const (
	smallSize  = 40
	inLoopSize = 100
	// constantBonus is what an argument that is known may save.
	constantBonus = 8
	// soleCallSize is for a function that disappears with its only call.
	soleCallSize = 1500
	// relaySize is for a function that stays in the object and makes calls itself, so that a copy saves little.
	relaySize = 12
	// maxCopies bounds how often, on average, the instructions of a body have been inlined from one
	// function into the next. A long chain of calls would otherwise take quadratic time.
	maxCopies = 8
	// A caller takes no more once it has this many values, unless it is told to.
	maxCallerValues, maxForcedValues = 12000, 1 << 18
	// maxFrameGrowth bounds the bytes that inlining adds to a frame, whose slots never overlap.
	maxFrameGrowth = 512
)

// adaptable are the attributes in which a callee may differ from its caller.
const adaptable = ir.OptimizeSize | ir.NoUnwind | ir.UnwindTable | ir.KeepFramePointer | ir.KeepFramePointerNonLeaf |
	ir.NoTailCalls | ir.CalledFromAfar | ir.Interrupt | passedOn |
	ir.PreservesMost | ir.LandingPads | ir.SignReturn | ir.SignLeaves | ir.SignWithB

// passedOn are those that guard a callee's objects, and so pass with them to the caller.
const passedOn = ir.StackProtectors | ir.ProbeStack | ir.AsksSizes

// summary is what callers need to know of an optimised function.
type summary struct {
	size                        int
	frame                       int64
	inlinable, readsOnly, calls bool
}

func summarize(f *ir.Func) summary {
	s := summary{inlinable: f.CallFlags&ir.NoInline == 0 && f.Attrs&(ir.Naked|ir.Interrupt) == 0 && !f.Signature.Variadic}
	for _, slot := range f.Slots {
		s.frame += slot.Size
	}
	for _, block := range f.Blocks {
		s.inlinable = s.inlinable && block.Symbol == 0
		for _, v := range block.Insts {
			switch in := &f.Insts[v]; in.Op {
			case ir.Param, ir.Phi, ir.Result, ir.Jump, ir.Return, ir.Unreachable, ir.Trunc, ir.Branch, ir.Try:
			case ir.Call:
				s.size, s.calls = s.size+callSize(in), true
				recurs := f.Insts[f.Args(in)[0]].Op == ir.Addr && f.Insts[f.Args(in)[0]].Target() == f.Symbol
				s.inlinable = s.inlinable && !recurs && in.Flags&(ir.ReturnsTwice|ir.MustTail) == 0
			case ir.Switch:
				s.size += 2 + int(in.B)
			case ir.Alloca, ir.StackSave, ir.FrameAddress, ir.ReturnAddress, ir.IndirectJump:
				s.inlinable = false
			default:
				s.size++
			}
		}
	}
	return s
}

// callSize counts a move for each argument, and the call.
func callSize(call *ir.Inst) int { return int(call.B) }

// Inliner is a workspace for one goroutine.
type Inliner struct {
	*Program
	// OnlyForced leaves every call that has not asked to be inlined.
	OnlyForced bool

	f      *ir.Func
	caller int
	frame  int64
	copier ir.Copier
	insts  []ir.Value
	blocks []ir.BlockID
	edges  []ir.Edge
	// inherited has the edges to landing pads that this round has yet to add. Inputs is indexed by block.
	inherited []inherited
	inputs    []ir.Value
}

// Run inlines into the function f that o is working on, and tells the other
// calls what their callees do. G describes f before and after.
func (n *Inliner) Run(index int, o *opt.Optimizer, f *ir.Func, g *ir.Graph) {
	n.f, n.caller, n.frame = f, index, 0
	// The second round is for calls through what was a parameter.
	for range 2 {
		changed := false
		for _, b := range g.Order {
			changed = n.inlineIn(b, g.Nodes[b].Depth > 0) || changed
		}
		if !changed {
			return
		}
		n.joinPads()
		o.Reshaped()
	}
}

// calleeOf returns the optimised function that a call is sure to reach, or nil.
func (n *Inliner) calleeOf(call *ir.Inst) *function {
	address := &n.f.Insts[n.f.Args(call)[0]]
	if address.Op != ir.Addr || address.Target().Kind() != isa.SymbolTarget || address.Int() != 0 {
		return nil
	}
	symbol := address.Target().Index()
	if n.bodies[symbol] == 0 || !n.Final[symbol] {
		return nil
	}
	callee := &n.funcs[n.bodies[symbol]-1]
	if callee.rank == 0 || callee.rank >= n.funcs[n.caller].rank {
		return nil
	}
	<-callee.done
	return callee
}

// suits reports whether a body can stand in for a call.
func (n *Inliner) suits(call *ir.Inst, body *ir.Func) bool {
	alike := func(a, b ir.Part) bool { return a.Type == b.Type && (a.Flags^b.Flags)&ir.ByVal == 0 }
	given := &n.f.Signatures[call.C]
	return slices.EqualFunc(given.Params, body.Signature.Params, alike) &&
		slices.EqualFunc(given.Results, body.Signature.Results, alike) &&
		(body.Personality == n.f.Personality || body.Personality == 0 || n.f.Personality == 0) &&
		n.sharesTarget(call, body) && n.module.Callees[body.Symbol].Verdict == 0
}

// sharesTarget lets a body that must be inlined ask for less than its caller. clang's checking
// wrappers of the C library name no CPU at all.
func (n *Inliner) sharesTarget(call *ir.Inst, body *ir.Func) bool {
	f := n.f
	if (call.Flags|body.CallFlags)&ir.MustInline != 0 {
		return body.Attrs&^(f.Attrs|adaptable) == 0 && body.Reserved&^f.Reserved == 0 && (body.CPU == "" ||
			body.CPU == f.CPU)
	}
	return (body.Attrs^f.Attrs)&^adaptable == 0 && body.Reserved == f.Reserved && body.CPU == f.CPU
}

func (n *Inliner) pays(call *ir.Inst, callee *function, inLoop, cold bool) bool {
	f, symbol := n.f, callee.body.Symbol.Index()
	if (call.Flags|callee.body.CallFlags)&ir.MustInline != 0 {
		return len(f.Insts)+len(callee.body.Insts) <= maxForcedValues
	}
	limit := smallSize
	switch {
	case (f.Attrs&ir.StackProtectors == 0) != (callee.body.Attrs&ir.StackProtectors == 0):
		return false
	case n.OnlyForced, n.frame+callee.frame > maxFrameGrowth:
		return false
	case callee.size <= callSize(call):
		return true
	case len(f.Insts) > maxCallerValues, callee.size > inLoopSize && callee.copied > maxCopies*callee.size:
		return false
	case n.calls[symbol] == 1 && n.Uses[symbol] == opt.Called:
		return callee.size <= soleCallSize && (!cold || callee.size <= smallSize)
	case cold || f.Attrs&ir.OptimizeSize != 0:
		return false
	case inLoop:
		limit = inLoopSize
	case callee.calls && n.pinned[symbol]:
		limit = relaySize
	}
	for _, arg := range f.Args(call)[1:] {
		if f.Insts[arg].Op.IsConstant() {
			limit += constantBonus
		}
	}
	return callee.size <= limit+callSize(call)
}

func (n *Inliner) inlineIn(b ir.BlockID, inLoop bool) (changed bool) {
	f := n.f
	cold := f.Blocks[b].Unlikely || f.Insts[f.Terminator(b)].Op == ir.Unreachable && b != 0
	n.insts = append(n.insts[:0], f.Blocks[b].Insts...)
	succs, last := f.Blocks[b].Succs, b
	f.Blocks[b].Insts = f.Blocks[b].Insts[:0]
	for rest := n.insts; len(rest) > 0; rest = rest[1:] {
		if call := &f.Insts[rest[0]]; call.Op == ir.Call {
			callee := n.calleeOf(call)
			if callee != nil && callee.readsOnly {
				call.Flags |= ir.ReadsOnly
			}
			if callee != nil && callee.inlinable && call.Flags&(ir.NoInline|ir.MustTail) == 0 && n.suits(call, callee.body) &&
				n.pays(call, callee, inLoop, cold || call.Flags&ir.Cold != 0) {
				n.frame += callee.frame
				n.funcs[n.caller].copied += callee.copied + callee.size
				last = n.expand(last, *call, callee.body, rest[1:])
				continue
			}
		}
		f.Blocks[last].Insts = append(f.Blocks[last].Insts, rest[0])
	}
	if last == b {
		return false
	}
	f.Blocks[last].Succs = succs
	for _, succ := range succs {
		f.RenamePred(succ, b, last)
	}
	if f.PadOf(last) != ir.NoBlock {
		// That is where its call looks for the Try.
		f.Blocks[succs[0]].Preds[0] = last
	}
	return true
}

// expand ends block b with the body, and returns the block in which the caller
// goes on. The Results that start rest become its phis.
func (n *Inliner) expand(b ir.BlockID, call ir.Inst, body *ir.Func, rest []ir.Value) ir.BlockID {
	f := n.f
	// A caller without a protector may have a reason, such as changing the guard.
	if f.Attrs |= body.Attrs & passedOn &^ ir.StackProtectors; f.Attrs&ir.StackProtectors != 0 {
		f.Attrs |= body.Attrs & ir.StackProtectors
	}
	args := append([]ir.Value{}, f.Args(&call)[1:]...)
	for i, part := range body.Signature.Params {
		if part.Flags&ir.ByVal != 0 {
			object, size := f.NewSlot(max(int64(part.Size), 1), int64(max(part.Align, 1))), f.Const(f.Pointer, int64(part.Size))
			f.Append(b, ir.Inst{Op: ir.MemCopy, Aux: ir.Log2(max(part.Align, 1)), A: object, B: args[i], C: size, Pos: call.Pos})
			args[i] = object
		}
	}
	n.blocks = n.blocks[:0]
	for i := range body.Blocks {
		n.blocks = append(n.blocks, ir.BlockID(i))
	}
	entry := n.copier.Copy(f, body, n.blocks, args)
	n.copier.CopyPoints(call.Pos)
	f.Personality = cmp.Or(f.Personality, body.Personality)
	if call.IsGuarded() {
		n.guard(f.Blocks[b].Preds[0], entry)
	}
	after := f.NewBlock()
	f.Append(b, ir.Inst{Op: ir.Jump, Pos: call.Pos})
	f.Blocks[b].Succs = []ir.BlockID{entry}

	n.blocks = n.blocks[:0]
	for inner := entry; inner < after; inner++ {
		for _, v := range f.Blocks[inner].Insts {
			if in := &f.Insts[v]; in.Op == ir.Call {
				in.Flags &^= ir.Tail
				if !in.IsGuarded() {
					in.Flags |= call.Flags & ir.NoThrow
				}
			}
		}
		if f.Insts[f.Terminator(inner)].Op == ir.Return {
			n.blocks = append(n.blocks, inner)
		}
	}
	for ; f.Insts[rest[0]].Op == ir.Result; rest = rest[1:] {
		result := f.Insts[rest[0]]
		n.edges = n.edges[:0]
		for _, exit := range n.blocks {
			n.edges = append(n.edges, ir.Edge{From: exit, Value: f.Args(&f.Insts[f.Terminator(exit)])[result.B]})
		}
		f.Insts[rest[0]] = f.WithEdges(ir.Inst{Op: ir.Phi, Type: result.Type}, n.edges...)
	}
	for _, exit := range n.blocks {
		end := &f.Insts[f.Terminator(exit)]
		*end = ir.Inst{Op: ir.Jump, Pos: end.Pos}
		f.Blocks[exit].Succs = append(f.Blocks[exit].Succs, after)
	}
	return after
}
