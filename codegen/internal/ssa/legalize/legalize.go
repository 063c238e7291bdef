// Package legalize rewrites a function into what a CPU's selector can take.
//
// There is one walk over the code. An instruction that is not legal is written
// again in simpler ones, of any types, and each of those is treated alike as it
// is emitted. So a rule knows one step only: a vector of soft halves is lanes,
// a half is computed as a float, and a soft float is a call on integers.
package legalize

import (
	"fmt"
	"slices"

	"github.com/cmodelgen/cmodel/codegen/internal/ssa/ir"
)

// Legalizer holds the memory that is reused from one function to the next.
// The zero value is ready; it serves one goroutine.
type Legalizer struct {
	f         *ir.Func
	caps      *ir.Caps
	bigEndian bool
	listSize  int
	err       error

	// block receives the code for the instruction at pos.
	block ir.BlockID
	pos   ir.Pos
	// origins gives, for each block, the block of the input that it is part of.
	origins  []ir.BlockID
	reshaped bool
	phis     []pendingPhi
	// transfer is the slot through which bits move between register files.
	transfer ir.Value

	old, arena, inputs []ir.Value
	edges              []ir.Edge
	parts              []ir.Part
	probe              ir.Inst
	sw                 switchState
	extensions         map[ir.Value]extended
}

// Run makes f legal for caps, and leaves g describing it. G must describe f on
// entry too. An error is an *ir.Unsupported.
func (l *Legalizer) Run(m *ir.Module, f *ir.Func, g *ir.Graph, caps *ir.Caps) error {
	l.f, l.caps, l.bigEndian, l.listSize = f, caps, m.BigEndian, m.VAListSize
	l.err, l.reshaped, l.transfer = nil, false, 0
	l.phis, l.origins = l.phis[:0], l.origins[:0]
	clear(l.extensions)
	for b := range f.Blocks {
		l.origins = append(l.origins, ir.BlockID(b))
	}
	if f.Debug != nil {
		f.SettleOperands(f.Placed(g))
	}
	own := f.Signature
	for _, b := range g.Order {
		if l.rewriteBlock(b, &own); l.err != nil {
			return l.err
		}
	}
	if l.reshaped {
		g.Analyze(f)
	}
	g.EmptyUnreachable(f)
	l.connectPhis(g)
	l.buildWideConstants(g)
	if f.Debug != nil {
		l.splitDebugOperands()
	}
	return l.err
}

// rewriteBlock legalises b. Own is the function's signature as it was given.
func (l *Legalizer) rewriteBlock(b ir.BlockID, own *ir.Signature) {
	f := l.f
	insts := l.reopen(b)
	if b == 0 {
		insts = l.enter(insts)
	}
	for i := 0; i < len(insts) && l.err == nil; i++ {
		v := insts[i]
		in := &f.Insts[v]
		l.pos, l.arena = in.Pos, l.arena[:0]
		if in.Op == ir.Phi {
			l.openPhi(v)
			continue
		}
		f.ResolveOperands(in)
		switch in.Op {
		case ir.Alias, ir.Nop:
		case ir.Call:
			i += l.rewriteCall(insts[i:], own)
		case ir.InlineAsm:
			i += l.rewriteAsm(insts[i:])
		case ir.Return:
			l.rewriteReturn(v, own)
		default:
			if l.takes(in) {
				l.keep(v)
			} else {
				l.replace(v, l.emit(*in))
			}
		}
	}
}

// reopen empties b to receive code, and returns what it held.
func (l *Legalizer) reopen(b ir.BlockID) []ir.Value {
	block := &l.f.Blocks[b]
	l.block, l.old = b, append(l.old[:0], block.Insts...)
	block.Insts = block.Insts[:0]
	return l.old
}

func (l *Legalizer) keep(values ...ir.Value) {
	block := &l.f.Blocks[l.block]
	block.Insts = append(block.Insts, values...)
}

func (l *Legalizer) replace(v, with ir.Value) {
	l.f.Insts[v] = ir.Inst{Op: ir.Alias, Type: l.typeOf(v), A: with}
}

// takes reports whether in, which is not a call or a phi, may stay as it is.
func (l *Legalizer) takes(in *ir.Inst) bool {
	t := in.Type
	if in.Op == ir.Builtin || in.Op == ir.BuiltinEffect {
		return l.native(in)
	}
	if t.IsVector() {
		return l.takesVector(in)
	}
	switch in.Op {
	case ir.Add, ir.Sub:
		return l.isRegisterInt(t)
	case ir.And, ir.Or, ir.Xor, ir.Select, ir.Pin:
		return l.isLegal(t)
	case ir.Shl:
		return l.isRegisterInt(t) && (t >= l.caps.MinInt || l.isConst(in.B))
	case ir.LShr, ir.AShr:
		return l.isRegisterInt(t) && t >= l.caps.MinInt
	case ir.ICmp:
		return l.isRegisterInt(l.typeOf(in.A)) && l.typeOf(in.A) >= l.caps.MinInt
	case ir.FCmp:
		from, cond := l.typeOf(in.A), ir.FloatCond(in.Aux)
		return (from == ir.F32 || from == ir.F64 || from == ir.F80) && l.isLegal(from) && cond != 0 && cond != ir.Always
	case ir.Trunc, ir.SExt, ir.AnyExt:
		return l.isRegisterInt(t) && l.isRegisterInt(l.typeOf(in.A))
	case ir.ZExt:
		return l.isRegisterInt(t) && l.isLegal(l.typeOf(in.A))
	case ir.Load:
		return l.takesAccess(in, t)
	case ir.Store:
		return l.takesAccess(in, l.typeOf(in.B))
	case ir.Mul, ir.SDiv, ir.UDiv, ir.SRem, ir.URem:
		return !l.isConst(in.B) && l.native(in)
	case ir.Bitcast, ir.ExtractLane:
		if l.typeOf(in.A).IsVector() {
			return l.takesVector(in)
		}
		return t != l.typeOf(in.A) && l.native(in)
	case ir.Branch:
		return l.caps.ChainsComparisons || !l.isJunction(in.A, l.block)
	case ir.Alloca:
		return l.typeOf(in.A) == l.f.Pointer
	case ir.AtomicRMW, ir.CmpXchg:
		return in.Aux&ir.Misaligned == 0 && l.native(in)
	case ir.Fence:
		return !l.caps.SingleCore || l.native(in)
	case ir.RoundingMode:
		return len(l.caps.Floats) > 0
	case ir.Switch, ir.VAArg, ir.VACopy, ir.MemCopy, ir.MemMove, ir.MemSet:
		return false
	case ir.ThreadAddr, ir.ThreadPointer, ir.StackSave, ir.StackRestore, ir.FrameAddress, ir.ReturnAddress,
		ir.VAStart, ir.Trap, ir.Result, ir.Jump, ir.TableJump, ir.IndirectJump, ir.Unreachable, ir.Try, ir.LandingPad:
		return true
	}
	return l.native(in)
}

// native reports whether the types of in are legal, and the CPU has it.
func (l *Legalizer) native(in *ir.Inst) bool {
	l.probe = *in
	legal := in.Type == ir.Void || l.isLegal(in.Type)
	l.f.Operands(&l.probe, func(v *ir.Value) {
		t := l.typeOf(*v)
		legal = legal && t != ir.I1 && l.isLegal(t)
	})
	givesFlag := in.Op.Is(ir.Overflow)
	return legal && (in.Type != ir.I1 || givesFlag) && l.caps.Native(l.f, &l.probe)
}

// has reports whether the CPU has op, on variables of type from, giving type to.
func (l *Legalizer) has(op ir.Op, from, to ir.Type) bool {
	if !l.isLegal(from) {
		return false
	}
	x := l.f.Undef(from)
	in := ir.Inst{Op: op, Type: to, A: x}
	if op.Arity() > 1 {
		in.B = x
	}
	if op.Arity() > 2 {
		in.C = x
	}
	return l.native(&in)
}

// lower emits what stands for in, which the selector does not take.
func (l *Legalizer) lower(in ir.Inst) ir.Value {
	switch in.Op {
	case ir.Load:
		return l.lowerLoad(in)
	case ir.Store:
		l.lowerStore(in)
	case ir.MemCopy, ir.MemMove, ir.MemSet:
		l.lowerBlockMove(in)
	case ir.AtomicRMW:
		return l.lowerAtomicRMW(in)
	case ir.CmpXchg:
		return l.lowerCmpXchg(in)
	case ir.Fence:
		l.compilerBarrier()
	case ir.Builtin, ir.BuiltinEffect:
		return l.fail(in.Type, "this intrinsic needs registers that the function may not use")
	case ir.Prefetch:
	case ir.Pin:
		pieces := l.pieces(in.A)
		return l.build(in.Type, func(i int) ir.Value { return l.unary(ir.Pin, pieces[i]) })
	case ir.RoundingMode:
		// Software always rounds to nearest.
		return l.f.Const(ir.I32, 1)
	case ir.Alloca:
		in.A = l.resize(ir.ZExt, in.A, l.f.Pointer)
		return l.put(in)
	case ir.VAArg:
		return l.lowerVAArg(in)
	case ir.VACopy:
		l.lowerVACopy(in)
	case ir.Branch:
		l.lowerBranch(in.A)
	case ir.Switch:
		l.lowerSwitch(in)
	case ir.Bitcast:
		return l.lowerBitcast(in.A, in.Type)
	case ir.BuildVector, ir.ExtractLane, ir.InsertLane, ir.Shuffle, ir.Reduce:
		return l.lowerLaneOp(in)
	default:
		return l.lowerArithmetic(in)
	}
	return 0
}

func (l *Legalizer) lowerArithmetic(in ir.Inst) ir.Value {
	switch op := in.Op; {
	case op == ir.Select && l.typeOf(in.A) == ir.I1:
		yes, no := l.pieces(in.B), l.pieces(in.C)
		return l.build(in.Type, func(i int) ir.Value { return l.choose(in.A, yes[i], no[i]) })
	case in.Type.IsVector():
		return l.lowerVector(in)
	case op.Is(ir.Resize):
		return l.lowerResize(op, in.A, in.Type)
	case op.Is(ir.FloatConversion):
		return l.lowerConversion(op, in.A, in.Type)
	case op == ir.FCmp:
		return l.lowerFloatCompare(ir.FloatCond(in.Aux), in.A, in.B)
	case op.Is(ir.FloatArithmetic):
		return l.lowerFloat(in)
	}
	return l.lowerInteger(in)
}

// fail records the first error, and returns a value with which to go on.
func (l *Legalizer) fail(t ir.Type, format string, args ...any) ir.Value {
	if l.err == nil {
		l.err = &ir.Unsupported{Pos: l.pos, Message: fmt.Sprintf(format, args...)}
	}
	return l.f.Undef(t)
}

func (l *Legalizer) refuse(op ir.Op, t ir.Type) ir.Value {
	return l.fail(t, "%v of %v is not supported", op, t)
}

// temp returns room for n values, which lasts while one instruction of the
// input is rewritten.
func (l *Legalizer) temp(n int) []ir.Value {
	start := len(l.arena)
	l.arena = slices.Grow(l.arena, n)[:start+n]
	return l.arena[start : start+n : start+n]
}
