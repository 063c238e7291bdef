// Package isel drives instruction selection. It owns all that is the same on
// every CPU: the order of blocks, phis, and the sharing of constants.
//
// Code is selected backwards, so that every reader of a value is seen before
// its writer. An instruction is selected only if it has a side effect or a
// reader has asked for its register; one that all readers fold leaves no code.
package isel

import (
	"fmt"

	"github.com/cmodelgen/cmodel/codegen/internal/machine/mach"
	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
	"github.com/cmodelgen/cmodel/internal/workspace"
	"github.com/cmodelgen/cmodel/isa"
)

// Target is one CPU's half of selection.
type Target interface {
	// Class returns the kind of register that holds the legal type t.
	Class(t ir.Type) mach.Class
	// Materialize returns one instruction, with R[0] left zero, that makes the
	// Const or Addr c, and its cost in instructions.
	Materialize(c *ir.Inst) (in isa.Inst, cost uint8)
	// Enter emits the start of the function, which takes in the parameters.
	// It is called last.
	Enter()
	// Select emits, in their order, the instructions for in, which gives v. It
	// never sees a constant, Param, Phi, Pin, Result, Jump, Unreachable, Invoke or LandingPad.
	Select(v ir.Value, in *ir.Inst)
}

// Selector is a workspace that is reused between functions.
type Selector struct {
	Module *ir.Module
	F      *ir.Func
	Graph  *ir.Graph
	Out    *mach.Func
	// Optimize allows tail calls, and the sharing and hoisting of constants.
	Optimize bool
	// AsmPositions says where each text of Out.Asm comes from.
	AsmPositions []ir.Pos

	target Target
	values []value
	regs   []register
	blocks []block
	// names has, for each register, the one that it stands for; mostly itself.
	names []isa.Reg
	// nodes runs parallel to Out.Blocks.
	nodes  []node
	inputs []phiInput
	params []ir.Value
	keys   []uint64
	// exposesFrame says that a callee may be given the address of the frame.
	exposesFrame bool

	// code holds the whole function as chunks, last chunk first.
	code   []isa.Inst
	chunks []chunk
	after  []isa.Inst

	// root is the instruction being selected, and rest what follows it in the current block.
	current    ir.BlockID
	root, tail ir.Value
	rest       []ir.Value
	shared     []isa.Reg
	address    ir.Inst
	calls      int32
	asm        asmState
	err        error

	// These serve debug information. Pos is that of the chunks being selected.
	pos       ir.Pos
	statement statement
	received  []Place
	isNamed   []bool
}

// value is what is known of one ir.Value.
type value struct {
	// reg is zero until a reader asks for it. For a phi, carrier brings the
	// value from the predecessors.
	reg, carrier isa.Reg
	// addressUses counts those of the uses that are the address of a load or store.
	uses, addressUses int32
	block             ir.BlockID
	// epoch changes at each side effect and with each block.
	epoch            int32
	feedsPhi, wanted bool
	// taken says that the code of a later instruction computes it.
	taken bool
}

type chunk struct {
	start, end int32
	pos        ir.Pos
}

// Run selects the code of s.F into s.Out, which must have been reset.
func (s *Selector) Run(target Target) error {
	s.target, s.tail, s.err, s.received, s.statement = target, 0, nil, s.received[:0], statement{}
	s.asm.claims = s.asm.claims[:0]
	size, blocks := len(s.F.Insts), len(s.F.Blocks)
	s.code, s.chunks = workspace.Emptied(s.code, 2*size), workspace.Emptied(s.chunks, size)
	s.names = s.names[:min(len(s.names), int(isa.FirstVirtual))]
	s.nodes, s.Out.VRegs = workspace.Emptied(s.nodes, blocks), workspace.Emptied(s.Out.VRegs, size)
	s.Out.Blocks, s.Out.Flow = workspace.Emptied(s.Out.Blocks, blocks), workspace.Emptied(s.Out.Flow, blocks)
	s.copyFrame()
	s.survey()
	s.orderBlocks()
	for b := len(s.nodes) - 1; b >= 0 && s.err == nil; b-- {
		s.selectBlock(int32(b))
	}
	if s.err != nil {
		return s.err
	}
	s.assemble()
	if s.Out.Trail != nil {
		s.listCarried()
	}
	return nil
}

// copyFrame keeps at -O0 even the slots that nothing uses, since a debugger may look for a variable there.
func (s *Selector) copyFrame() {
	s.Out.Symbol, s.Out.Exceptions = s.F.Symbol, s.F.Exceptions
	s.Out.Externs = append(s.Out.Externs, s.F.Externs...)
	for _, slot := range s.F.Slots {
		s.Out.NewSlot(mach.Slot{Size: slot.Size, Align: slot.Align, Layer: slot.Layer, Used: !s.Optimize && slot.Size > 0})
	}
}

func (s *Selector) selectBlock(b int32) {
	n := &s.nodes[b]
	n.chunks.start, n.size = int32(len(s.chunks)), -int32(len(s.code))
	if s.pos = s.F.Insts[s.F.Terminator(n.source)].Pos; n.edgeTo == ir.NoBlock {
		s.selectInsts(b, n.source)
	} else {
		start := len(s.code)
		s.passPhiInputs(n.source, n.edgeTo)
		s.Jump(isa.LabelTarget.At(int(s.blocks[n.edgeTo].node)))
		s.endChunk(start)
	}
	n.chunks.end, n.size = int32(len(s.chunks)), n.size+int32(len(s.code))
}

func (s *Selector) selectInsts(b int32, source ir.BlockID) {
	s.routeEdges(b)
	insts := s.F.Blocks[source].Insts
	end := s.selectEnd(source, insts)
	for i := end - 1; i >= 0; i-- {
		v := insts[i]
		in, state := &s.F.Insts[v], &s.values[v]
		if state.reg == 0 && !state.wanted && !in.HasSideEffect() || state.taken {
			continue
		}
		start := len(s.code)
		s.pos = 0
		switch in.Op {
		case ir.Param, ir.LandingPad:
		case ir.Result:
			s.values[in.A].wanted = true
		case ir.Pin:
			s.MoveTo(s.Def(v), in.A)
		case ir.Phi:
			s.Copy(state.reg, s.carrier(v), in.Type)
		default:
			s.selectAt(insts, i)
		}
		s.endChunk(start)
	}
	if s.pos = 0; s.blocks[source].landing != 0 {
		s.land(b, source)
	}
	if b == 0 {
		start := len(s.code)
		s.root = 0
		s.target.Enter()
		s.guardFramePointer()
		s.endChunk(start)
	}
}

// selectEnd selects the way out of a block, and returns the index of the first
// instruction that it has dealt with.
func (s *Selector) selectEnd(source ir.BlockID, insts []ir.Value) int {
	last, start := len(insts)-1, len(s.code)
	switch in := &s.F.Insts[insts[last]]; in.Op {
	case ir.Jump:
		s.Jump(s.Succ(0))
	case ir.Invoke:
		return s.selectInvoke(source, insts)
	case ir.Unreachable:
		if last == 0 || !mayNotReturn(&s.F.Insts[insts[last-1]]) {
			s.target.Select(0, &ir.Inst{Op: ir.Trap})
		}
	case ir.Return:
		if call := s.tailCallIn(insts); call >= 0 {
			last = call
		}
		fallthrough
	default:
		s.selectAt(insts, last)
	}
	branches := start + s.Out.Machine.BranchStart(s.code[start:])
	s.endChunk(branches)
	copies := len(s.code)
	s.passPhiInputs(source, ir.NoBlock)
	s.endChunk(copies)
	s.chunks = append(s.chunks, chunk{int32(start), int32(branches), s.pos})
	return last
}

func mayNotReturn(in *ir.Inst) bool {
	return in.Op == ir.Call || in.Op == ir.Result || in.Op == ir.Trap && in.Aux == 0
}

func (s *Selector) selectAt(insts []ir.Value, i int) {
	s.root, s.rest, s.pos = insts[i], insts[i+1:], s.F.Insts[insts[i]].Pos
	if in := &s.F.Insts[s.root]; in.Op != ir.InlineAsm || !s.passThrough(in) {
		s.target.Select(s.root, in)
	}
	if len(s.after) > 0 {
		s.code = append(s.code, s.after...)
		s.after = s.after[:0]
	}
}

func (s *Selector) endChunk(start int) {
	if len(s.code) > start {
		s.chunks = append(s.chunks, chunk{int32(start), int32(len(s.code)), s.pos})
	}
}

// SymbolBase returns a base and offset for an access to a symbol. If the offset
// fits the access, the base is the symbol's start, which other accesses can share.
func (s *Selector) SymbolBase(target isa.Target, offset int64, fits bool) (isa.Reg, int64) {
	var inBase int64
	if !fits {
		inBase = offset
	}
	s.address = ir.Inst{Op: ir.Addr, Type: s.F.Pointer, A: ir.Value(target), B: ir.Value(inBase), C: ir.Value(inBase >> 32)}
	in, cost := s.target.Materialize(&s.address)
	return s.Remade(s.F.Pointer, in, cost), offset - inBase
}

// WantsFramePointer reports, once all calls are selected, whether the code or
// the function's attributes ask for a linked frame.
func (s *Selector) WantsFramePointer() bool {
	frame, attrs := &s.Out.Frame, s.F.Attrs
	return attrs&ir.Naked == 0 && (frame.Linked || frame.Dynamic || attrs&ir.KeepFramePointer != 0 ||
		attrs&ir.KeepFramePointerNonLeaf != 0 && s.Out.HasCalls)
}

// ReserveFramePointer settles whether the frame is linked through fp. Where callers keep a
// chain of frames, a leaf that adds no link leaves fp alone too.
func (s *Selector) ReserveFramePointer(fp isa.Reg) {
	s.Out.Frame.Linked = s.WantsFramePointer()
	if s.Out.Frame.Linked || s.F.Attrs&ir.KeepFramePointerNonLeaf != 0 {
		s.Out.Reserved |= fp.Set()
	}
}

// Root returns the instruction being selected.
func (s *Selector) Root() *ir.Inst { return s.Inst(s.root) }

// Emit adds an instruction to the code of the one being selected.
func (s *Selector) Emit(in isa.Inst) { s.code = append(s.code, in) }

// Last returns the instruction that was emitted last.
func (s *Selector) Last() *isa.Inst { return &s.code[len(s.code)-1] }

// Jump emits a jump to label. A conditional branch is followed by one.
func (s *Selector) Jump(label isa.Target) { s.Emit(isa.Inst{Op: mach.Jump, Target: label}) }

// Fail refuses the instruction being selected. Selection goes on to the end of
// the block, and its code is thrown away.
func (s *Selector) Fail(format string, args ...any) {
	if s.err != nil {
		return
	}
	pos := s.F.Insts[s.root].Pos
	if pos == 0 {
		pos = s.F.Pos
	}
	s.err = &ir.Unsupported{Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// Refuse fails on an instruction that the CPU has no code for.
func (s *Selector) Refuse(in *ir.Inst) {
	s.Fail("%v of %v is not supported on %s", in.Op, in.Type, s.Out.Machine.CPU.Name)
}
